#include "Import/Inputs.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gfxgen {

StringRef nameIn(const CallInst &Call, unsigned Index) {
  const auto *Node = cast<MDNode>(
      cast<MetadataAsValue>(Call.getArgOperand(Index))->getMetadata());
  return cast<MDString>(Node->getOperand(0))->getString();
}

/// Whether it reads FLAT_SCRATCH by name, or is assembly that may depend on it.
static bool namesScratch(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  if (!Call)
    return false;
  if (const auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand()))
    return Asm->getAsmString().contains("scratch");
  const Intrinsic::ID Id = Call->getIntrinsicID();
  return (Id == Intrinsic::read_register ||
          Id == Intrinsic::read_volatile_register) &&
         nameIn(*Call, 0).contains("scratch");
}

/// Whether a flat pointer to private memory may be made here or in a callee.
static bool mayReachScratchFlat(const Function &F, const FunctionInfo &Info) {
  auto CastsPrivate = [](const Value *V) {
    const auto *Cast = dyn_cast<AddrSpaceCastOperator>(V);
    const auto *Call = dyn_cast<IntrinsicInst>(V);
    return (Cast && Cast->getSrcAddressSpace() == addrspace::Private) ||
           (Call && Call->getType()->isPointerTy() && Call->arg_size() == 1 &&
            Call->getArgOperand(0)->getType()->isPointerTy());
  };
  if (Info.HasCalls)
    return true;
  if (F.hasFnAttribute("amdgpu-no-flat-scratch-init"))
    return false;
  return any_of(F, [&](const BasicBlock &Block) {
    return any_of(Block, [&](const Instruction &I) {
      return CastsPrivate(&I) || namesScratch(I);
    });
  });
}

/// The operation that gives an input on this processor, if no register does.
std::optional<Op> InputLowering::computation(Input Which) const {
  const Op Code = Op(describe(Which).Operation);
  return Code != Op::nothing && B.Rules.supports(Code) ? std::optional(Code)
                                                       : std::nullopt;
}

void InputLowering::receive(Input Which, unsigned Register) {
  const InputInfo &Info = describe(Which);
  const Ref Value = inputRegister(Register, Info.Dwords);
  G[Value].Known.TrailingZeros = Info.TrailingZeros;
  Arrived[unsigned(Which)] = Value;
}

/// Gives the leading `inreg` arguments the user SGPRs from Next on, as far as
/// those reach (AMDGPUUsage, "Preloaded Kernel Arguments").
void InputLowering::preloadArguments(unsigned &Next) {
  if (!Machine.has(Feature::KernargPreload) || G.Info.Loader != Platform::Hsa)
    return;
  for (auto [Arg, Offset] : zip(Source.args(), G.Info.Kernargs.Offsets)) {
    Type *Ty = Arg.getType();
    const unsigned End = divideCeil(Offset + Layout.getTypeStoreSize(Ty), 4);
    if (!Arg.hasInRegAttr() || Arg.hasByRefAttr() || Ty->isAggregateType() ||
        Next + End > Machine.limits().MaxUserSgprs)
      break;
    ++NumPreloaded;
    if (Arg.use_empty())
      continue;
    G.Uses.PreloadedWords = End;
    const unsigned First = Offset / 4, Step = (First | End) % 2 ? 1 : 2;
    Refs Words;
    for (unsigned Word = First; Word != End; Word += Step)
      append_range(Words, split(inputRegister(Next + Word, Step)));
    Words[0] = B(Op::lshr_i32, Words[0], B.constant(Offset % 4 * 8));
    define(&Arg, fromWords(Words, Ty));
  }
  Next += G.Uses.PreloadedWords;
}

void InputLowering::receiveInKernel() {
  InputSet &Enabled = G.Uses.Inputs = G.Info.Needs;
  if (mayReachScratchFlat(Source, G.Info))
    Enabled.add(Input::FlatScratchInit);
  unsigned SystemSgprs = 0;
  for (const Input Which : reverse(allInputs())) {
    const InputInfo &Info = describe(Which);
    if (Info.Always)
      Enabled.add(Which);
    if (!Machine.isAmong(Info.Processors))
      Enabled.remove(Which);
    if (!Enabled.has(Which))
      continue;
    Enabled.Bits |= Info.Implies.Bits;
    SystemSgprs += Info.Arrives == Arrival::InSystemSgprs;
  }

  const auto Place = [&](Arrival Kind, unsigned &Next) {
    for (const Input Which : allInputs()) {
      if (describe(Which).Arrives != Kind)
        continue;
      G.InputRegisters[unsigned(Which)] = Next;
      if (!Enabled.has(Which) || computation(Which))
        continue;
      if (G.Info.Needs.has(Which) || Kind == Arrival::InVgprs)
        receive(Which, Next);
      Next += describe(Which).Dwords;
    }
  };
  unsigned &Next = G.Uses.Sgprs;
  Place(Arrival::InUserSgprs, Next);
  preloadArguments(Next);
  if (Machine.has(Feature::UserSgprInitFault) && Machine.waveSize() == 32)
    Next = std::max(Next, Machine.limits().MaxUserSgprs - SystemSgprs);
  G.Uses.UserSgprs = Next;
  Place(Arrival::InSystemSgprs, Next);
  if (const Ref Kernargs = Arrived[unsigned(Input::KernargPtr)])
    Arrived[unsigned(Input::ImplicitArgPtr)] =
        Memory.offsetBy(Kernargs, G.Info.Kernargs.ImplicitOffset);

  unsigned NextVector = reg::V0;
  if (Machine.has(Feature::PackedItemIds) && Enabled.has(Input::ItemIdY))
    Packed = inputRegister(NextVector++, 1);
  else
    Place(Arrival::InVgprs, NextVector);
  G.Uses.Vgprs = NextVector - reg::V0;
}

void InputLowering::loadKernelArguments() {
  for (auto [Arg, Offset] : zip(Source.args(), G.Info.Kernargs.Offsets)) {
    if (Arg.use_empty() || Arg.getArgNo() < NumPreloaded)
      continue;
    const Ref Slot = Memory.offsetBy(read(Input::KernargPtr), Offset);
    if (Arg.hasByRefAttr())
      define(&Arg,
             Memory.castPointer(Slot, addrspace::Constant,
                                Arg.getType()->getPointerAddressSpace(), true));
    else
      define(&Arg, Memory.loadValue(
                       Memory.locate(Slot, addrspace::Constant, Align(1)),
                       Arg.getType()));
  }
}

void InputLowering::receiveInCallee() {
  for (const Input Which : allInputs()) {
    const RegisterRun Run = G.Abi.Inputs[unsigned(Which)];
    if (!Run.Count || !G.Info.Needs.has(Which) || computation(Which))
      continue;
    if (describe(Which).PackedBits)
      Packed = inputRegister(Run.First, 1);
    else
      receive(Which, Run.First);
  }
}

void InputLowering::passOn(InputSet Wanted, const Convention &Abi,
                           Transfer &Plan, Refs &Args) {
  bool PassedPacked = false;
  for (const Input Which : allInputs()) {
    const RegisterRun Run = Abi.Inputs[unsigned(Which)];
    Ref Value = Arrived[unsigned(Which)];
    if (!Run.Count || !Wanted.has(Which) || !G.Info.Needs.has(Which))
      continue;
    if (describe(Which).PackedBits)
      Value = std::exchange(PassedPacked, true) ? NoRef : packedItemIds();
    if (!Value)
      continue;
    Plan.Arguments.push_back(
        {.File = Run.First < reg::V0 ? Bank::Scalar : Bank::Vector,
         .Size = uint8_t(Run.Count),
         .Register = Run.First});
    Args.push_back(Value);
  }
}

Ref InputLowering::packedItemIds() {
  if (Packed)
    return Packed;
  Ref All = B.constant(0);
  for (const Input Which : allInputs())
    if (const Ref Alone = Arrived[unsigned(Which)];
        Alone && describe(Which).PackedBits)
      All = B(Op::or_i32, All,
              B(Op::shl_i32, Alone, B.constant(describe(Which).packedAt())));
  return All;
}

Ref InputLowering::itemId(Input Which) {
  const InputInfo &Info = describe(Which);
  const unsigned Required = G.Info.RequiredSize[Info.Dimension];
  const unsigned Bits = Log2_32_Ceil(Required ? Required : G.Info.MaxGroupSize);
  if (!Bits)
    return B.constant(0);
  if (const Ref Alone = Arrived[unsigned(Which)]) {
    G[Alone].Known.LeadingZeros = G[Alone].Known.SignBits = 32 - Bits;
    return Alone;
  }
  if (!Packed)
    return B.undefined(1);
  return B(Op::ubfe, Packed, B.constant(Info.packedAt()),
           B.constant(std::min<unsigned>(Bits, Info.PackedBits)));
}

std::optional<Refs> InputLowering::intrinsic(Input Which) {
  if (!Machine.isAmong(describe(Which).Processors))
    return std::nullopt;
  return Refs{read(Which)};
}

Ref InputLowering::askRuntime(Op Code, Parts Offsets) {
  const Input Source = Module.runtimeInput();
  const bool FromQueue = Source == Input::QueuePtr;
  const unsigned Size = describe(Code).Result.Size;
  const Ref Base = Arrived[unsigned(Source)];
  if (!Base || !G.Info.Needs.has(Source) || G.Info.Loader != Platform::Hsa) {
    refuse("on " + Machine.name() +
           ", flat pointers to LDS or private memory and calls of the trap "
           "handler need a kernel for HSA or a function that one can call");
    return B.undefined(Size);
  }
  if (FromQueue && Code == Op::runtime_queue)
    return Base;
  const uint64_t Offset = G[Offsets[FromQueue]].constant();
  if (!FromQueue && G.Info.IsKernel &&
      Offset + 4 * Size > G.Info.Kernargs.ImplicitSize)
    refuse("\"amdgpu-implicitarg-num-bytes\" leaves out an argument that " +
           Machine.name() + " needs");
  return B.tuple(Memory.loadWords(Memory.locate(Memory.offsetBy(Base, Offset),
                                                addrspace::Constant, Align(4)),
                                  4 * Size));
}

Ref InputLowering::read(Input Which) {
  if (describe(Which).PackedBits && !G.Info.Shader)
    return itemId(Which);
  if (const std::optional<Op> Code = computation(Which))
    return B(*Code);
  if (const Ref Value = Arrived[unsigned(Which)])
    return Value;
  // A callee has no kernel arguments, and neither has a kernel without any.
  const Input Asked = Which == Input::KernargPtr ? Input::DispatchPtr : Which;
  if (!G.Info.IsKernel && !G.Abi.Inputs[unsigned(Asked)].Count)
    refuse(Twine("a function with the ") + G.Abi.Name +
           " convention has no dispatch to ask about");
  return B.constant(0, describe(Which).Dwords);
}

} // namespace gfxgen
