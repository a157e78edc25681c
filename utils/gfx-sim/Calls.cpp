// Checks that a function returns with the registers that it must preserve.

#include "Machine.h"

using namespace llvm;

namespace gfxsim {
namespace {

constexpr unsigned StackPointer = 32, FramePointer = 33;
/// Calls nested deeper than any stack allows are a runaway.
constexpr size_t MaxDepth = 1 << 14;

bool preservedByC(unsigned Sgpr) {
  return Sgpr >= 96 || (Sgpr >= StackPointer && Sgpr % 16 < 8);
}

bool preservedByGfx(unsigned Sgpr) {
  return (Sgpr >= 4 && Sgpr < 30) || Sgpr == FramePointer || Sgpr >= 64;
}

bool preservedVector(unsigned Reg, const Processor &Cpu) {
  if (Reg >= Agpr0)
    return Cpu.has(UnifiedFile) && Reg - Agpr0 >= 32;
  return Reg - Vgpr0 >= 40 && Reg - Vgpr0 < 256 && Reg % 16 >= 8;
}

std::optional<unsigned> changedSgpr(const Wave &W, const CallFrame &Frame,
                                    bool (*Preserved)(unsigned)) {
  for (unsigned Reg = 0; Reg < NumSgprs; ++Reg)
    if (Preserved(Reg) && W.Scalars[Reg] != Frame.Scalars[Reg])
      return Reg;
  return std::nullopt;
}

/// Names a register that should have survived the call and did not.
std::optional<std::string> findClobber(Wave &W, const CallFrame &Frame) {
  for (unsigned Reg : {StackPointer, unsigned(Exec), Exec + W.Size / 64})
    if (W.Scalars[Reg] != Frame.Scalars[Reg])
      return registerName(Reg);
  // A compiler that sees every caller of a function may agree on less with
  // them, and the object does not say which of the two conventions it follows.
  const Symbol *Callee = W.M.Object.symbolAt(Frame.Callee);
  if (!Callee || !Callee->Exported)
    return std::nullopt;
  std::optional<unsigned> Sgpr = changedSgpr(W, Frame, preservedByC);
  if (Sgpr && changedSgpr(W, Frame, preservedByGfx))
    return registerName(*Sgpr);

  // An amdgpu_gfx result may fill v0 to v135, and the object does not say how
  // far. One that reaches the preserved registers has filled those below them,
  // though a later call may find the same values there.
  unsigned Vgprs = W.M.Limits.Vgprs;
  bool &HasLongResult = W.M.HasLongResult[Frame.Callee];
  for (unsigned N = 32; N < std::min(Vgprs, 40U); ++N)
    HasLongResult |= W.Vectors[N] != Frame.Vectors[N] &&
                     !changedSgpr(W, Frame, preservedByGfx);
  for (unsigned N = 0; N < W.Vectors.size(); ++N) {
    unsigned Reg = N < Vgprs ? Vgpr0 + N : Agpr0 + N - Vgprs;
    if (W.Vectors[N] == Frame.Vectors[N])
      continue;
    if (preservedVector(Reg, W.M.Cpu) && !(HasLongResult && Reg < Vgpr0 + 136))
      return registerName(Reg);
    for (unsigned Lane = 0; Lane < W.Size; ++Lane)
      if (!field(W.exec(), Lane, 1) &&
          W.Vectors[N][Lane] != Frame.Vectors[N][Lane])
        return "inactive lanes of " + registerName(Reg);
  }
  return std::nullopt;
}

} // namespace

void Wave::enterFunction(U64 Callee, U64 ReturnAddress) {
  if (Calls.size() == MaxDepth)
    return M.fault("call-depth",
                   "calls are nested " + Twine(MaxDepth) + " deep");
  Calls.push_back({Callee, ReturnAddress, Scalars, Vectors});
}

void Wave::leaveFunction(U64 Target) {
  if (Calls.empty() || Calls.back().ReturnAddress != Target)
    return;
  if (std::optional<std::string> Clobber = findClobber(*this, Calls.back()))
    M.fault("preserved-register", "the call of " +
                                      M.Object.describe(Calls.back().Callee) +
                                      " returns without restoring " + *Clobber);
  Calls.pop_back();
}

} // namespace gfxsim
