// The GDS instructions that a wave performs once, and not for each lane:
// ds_ordered_count, and gfx11's streamout registers.

#include "Transfer.h"

using namespace llvm;

namespace gfxsim {
namespace {

struct CounterForm : Form {
  Operand Result, Data;
};

void returnToAllLanes(Wave &W, unsigned Reg, U32 Value) {
  forEachLane(W.exec(), [&](unsigned Lane) { W.vector(Reg)[Lane] = Value; });
}

/// The offset has the counter's number, the operation and, from gfx10 on, how
/// many counters it moves. Waves take their turns as they come.
void orderedCount(Wave &W, const Instruction &I) {
  const auto &F = I.form<CounterForm>();
  const unsigned Counters = W.M.Cpu.isGcn() ? 1 : field(I.Immediate, 14, 2) + 1;
  const U64 First = field(W.Scalars[M0], 16, 16) + field(I.Immediate, 2, 6);
  const auto Update = [&](unsigned Lane, U64 Counter) {
    U32 Old = 0;
    loadBytes(W, Lane, {Space::Gds, 4 * Counter}, &Old, 4);
    const U32 New =
        W.read(F.Data, Lane) + (field(I.Immediate, 12, 1) ? 0 : Old);
    storeBytes(W, Lane, {Space::Gds, 4 * Counter}, &New, 4);
    return Old;
  };
  if (Counters > 1)
    forEachLane(W.exec() & lowBits(Counters), [&](unsigned Lane) {
      W.vector(F.Result.Reg)[Lane] = Update(Lane, First + Lane);
    });
  else if (W.exec())
    returnToAllLanes(W, F.Result.Reg,
                     Update(std::countr_zero(W.exec()), First));
  countDataShareAccess(W, I);
}

/// Eight registers of 32 bits come before eight of 64.
template <int Sign> void addToRegister(Wave &W, const Instruction &I) {
  const auto &F = I.form<CounterForm>();
  const unsigned Number = field(I.Immediate, 2, 4);
  U64 &Register = W.M.StreamoutRegisters[Number];
  const U64 Old = Register;
  if (W.exec())
    Register += Sign * I64(W.read(F.Data, std::countr_zero(W.exec())));
  returnToAllLanes(W, F.Result.Reg, Old);
  if (Number >= 8)
    returnToAllLanes(W, F.Result.Reg + 1, Old >> 32);
  countDataShareAccess(W, I);
}

} // namespace

bool bindGdsCounter(Binder &B) {
  const bool IsOrdered = B.Name == "ds_ordered_count";
  if (!IsOrdered && !B.Name.ends_with("_gs_reg_rtn"))
    return false;
  auto &F = B.makeForm<CounterForm>();
  B.I.Properties = Ds | Gds;
  B.I.Execute = IsOrdered                ? orderedCount
                : B.Name.contains("add") ? addToRegister<1>
                                         : addToRegister<-1>;
  F.Result = B.write(B.S[0]);
  F.Data = B.read(B.S[1]);
  if (IsOrdered)
    readM0Early(B);
  return true;
}

} // namespace gfxsim
