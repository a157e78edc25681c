// The jumps of llvm.amdgcn.cs.chain, and functions that enable all lanes.

#include "Import/Calls.h"

using namespace llvm;

namespace gfxgen {

Ref CallLowering::enableAllLanes() {
  G.WidensExec = true;
  if (!EntryLanes)
    EntryLanes = inputRegister(G.Abi.EntryLanes, Machine.maskSize());
  return B(Machine.maskSize() == 1 ? Op::lanes_in_i32 : Op::lanes_in_i64,
           EntryLanes);
}

/// The arguments: callee, EXEC, scalars, vectors and a flag. With the flag, a
/// number of vector registers follows, and the EXEC and callee for when the
/// wave cannot have so many.
void CallLowering::translateChain(const CallInst &Call) {
  const Convention *Abi = findConvention(CallingConv::AMDGPU_CS_Chain);
  if (!Abi || !Abi->isCallableFrom(G.Abi))
    return refuse(Twine("the convention ") + G.Abi.Name +
                  " cannot jump to a chained function");
  const bool Reallocates = numberIn(Call, 4);
  if (numberIn(Call, 4) > 1 || Call.arg_size() != (Reallocates ? 8U : 5U))
    return refuse(
        "llvm.amdgcn.cs.chain takes the flag 0, or 1 and three more arguments");
  if (Reallocates &&
      (!Machine.has(Job::AllocateVgprs) || Machine.waveSize() != 32))
    return refuse("a chain can change its vector registers only with "
                  "s_alloc_vgpr, in waves of 32 lanes");

  PlannedCall Planned;
  Transfer &Plan = Planned.Plan;
  const std::pair<unsigned, unsigned> Controls[] = {
      {0, 2}, {1, Machine.maskSize()}, {5, 1}, {6, Machine.maskSize()}, {7, 2}};
  for (const auto &[Index, Size] :
       ArrayRef(Controls).take_front(Reallocates ? 5 : 2)) {
    const Value *Given = Call.getArgOperand(Index);
    if (!Given->getType()->isIntOrPtrTy() ||
        bitsOf(Given->getType()) != 32 * Size)
      return refuse("argument " + Twine(Index + 1) +
                    " of llvm.amdgcn.cs.chain must have " + Twine(32 * Size) +
                    " bits");
    Plan.Arguments.push_back({.File = Bank::Scalar, .Size = uint8_t(Size)});
    Planned.Args.push_back(scalarOf(Given));
  }
  passInputs(nullptr, *Abi, Planned);
  for (const Bank File : {Bank::Scalar, Bank::Vector}) {
    const Value *Given = Call.getArgOperand(File == Bank::Scalar ? 2 : 3);
    RegisterRun Run =
        File == Bank::Scalar ? Abi->InRegArguments : Abi->Arguments;
    const Refs Words = toRegisters(partsOf(Given), Given->getType(), {});
    if (Words.size() > Run.Count)
      return refuse("the arguments of the chain do not fit the registers");
    for (const Ref Word : Words) {
      Plan.Arguments.push_back({.File = File, .Register = Run.First++});
      Planned.Args.push_back(Word);
    }
  }
  // An entry point fills the scratch descriptor only if it may be needed.
  G.MovesStackPointer |= G.IsEntryPoint && Machine.usesBufferScratch();
  Plan.IsTailCall = true;
  Plan.Index = G.Calls.size();
  G.Calls.push_back({{},
                     waitPolicy(*Abi, false),
                     0,
                     Reallocates ? ChainKind::Reallocating : ChainKind::Plain});
  transfer(Op::call, std::move(Plan), Planned.Args);
}

} // namespace gfxgen
