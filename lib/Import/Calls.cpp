#include "Import/Calls.h"

#include "Import/Callee.h"

using namespace llvm;

namespace gfxgen {

namespace {

/// Hands out a convention's registers in order, and then the stack.
class Assigner {
public:
  Assigner(const Target &Machine, const Convention &Abi, RegisterRun InReg,
           RegisterRun Ordinary)
      : Abi(Abi), InReg(InReg), Ordinary(Ordinary),
        SkipsDescriptor(Machine.usesBufferScratch() && !Abi.IsEntryPoint) {}

  /// The next register, or nothing if the dword goes on the stack.
  std::optional<Place> next(bool WantsScalar, bool IsBoolean = false) {
    if (IsBoolean && Abi.BooleansOnStack)
      return std::nullopt;
    for (; WantsScalar && InReg.Count; --InReg.Count, ++InReg.First)
      if (!isReserved(InReg.First))
        return take(InReg, Bank::Scalar);
    if (Ordinary.Count)
      return take(Ordinary, Bank::Vector);
    return std::nullopt;
  }
  uint64_t stack(uint64_t Bytes, Align Alignment) {
    uint64_t Offset = alignTo(StackBytes, std::max(Alignment, Align(4)));
    StackBytes = Offset + alignTo(Bytes, 4);
    return Offset;
  }

  uint64_t StackBytes = 0;

private:
  bool isReserved(unsigned Register) const {
    return (SkipsDescriptor && Register - Abi.StackDescriptor < 4) ||
           Register - Abi.ReservedForInputs.First < Abi.ReservedForInputs.Count;
  }
  static Place take(RegisterRun &Run, Bank File) {
    --Run.Count;
    return {.File = File, .Register = Run.First++};
  }

  const Convention &Abi;
  RegisterRun InReg, Ordinary;
  bool SkipsDescriptor;
};

} // namespace

/// Every caller must have the registers, even in the largest group.
bool CallLowering::returnsInMemory(Type *Ty, const Convention &Abi) {
  return !Abi.IsEntryPoint &&
         registerCount(Ty) >
             std::min<unsigned>(Abi.Results.Count, usualVgprs(Machine));
}

unsigned CallLowering::resultRegisters(Type *Ty, const Convention &Abi) {
  return returnsInMemory(Ty, Abi) ? 0 : registerCount(Ty);
}

Location CallLowering::stackSlot(Ref Pointer, Align Alignment) {
  return Memory.locate(Pointer, addrspace::Private, Alignment);
}

void CallLowering::receiveArguments() {
  const Convention &Abi = G.Abi;
  if (Abi.Return == ReturnKind::Jump)
    ReturnAddress = inputRegister(Abi.ReturnAddress, 2);
  Inputs.receiveInCallee();
  Assigner Places(Machine, Abi, Abi.InRegArguments, Abi.Arguments);
  auto Receive = [&](bool InReg, bool IsBoolean = false) {
    const std::optional<Place> Where = Places.next(InReg, IsBoolean);
    if (Abi.IsChained && (!Where || InReg != (Where->File == Bank::Scalar)))
      refuse("its arguments do not fit the registers");
    if (Where)
      return inputRegister(Where->Register, 1);
    Ref Slot = Memory.frameAddress(Places.stack(4, Align(4)), 4);
    return Memory.loadWords(stackSlot(Slot, Align(4)), 4).front();
  };
  if (Source.isVarArg())
    refuse("a function with variable arguments is not supported");
  if (returnsInMemory(Source.getReturnType(), Abi))
    ResultPointer = Receive(false);
  G.ResultRegisters = resultRegisters(Source.getReturnType(), Abi);
  SmallVector<const Argument *> Overaligned;
  for (const Argument &Arg : Source.args()) {
    if (Abi.RunsWholeWave && !Arg.getArgNo()) {
      define(&Arg, enableAllLanes());
      continue;
    }
    if (Arg.hasByValAttr() && Abi.ByVal == ByValCopy::AmongArguments) {
      uint64_t Offset =
          Places.stack(Layout.getTypeAllocSize(Arg.getParamByValType()),
                       Arg.getParamAlign().value_or(
                           Layout.getABITypeAlign(Arg.getParamByValType())));
      define(&Arg, Memory.frameAddress(Offset, 4));
      if (Arg.getPointerAlignment(Layout) > Abi.StackAlign)
        Overaligned.push_back(&Arg);
      continue;
    }
    Refs Registers;
    forEachLeaf(Arg.getType(), [&](Type *Leaf) {
      for (unsigned Count = registerCount(Leaf); Count; --Count)
        Registers.push_back(Receive(Arg.hasInRegAttr(), Leaf->isIntegerTy(1)));
    });
    Parts Rest = Registers;
    define(&Arg, fromRegisters(Rest, Arg.getType()));
  }
  ArgumentStackBytes = Places.StackBytes;
  G.addFrameObject(ArgumentStackBytes, 4);
  // The caller's copy is aligned only as far as the stack is.
  for (const Argument *Arg : Overaligned) {
    const uint64_t Bytes = Layout.getTypeAllocSize(Arg->getParamByValType());
    const Ref Copy =
        Memory.frameObject(Bytes, Arg->getPointerAlignment(Layout));
    copyBytes(Copy, stackSlot(scalarOf(Arg), Align(4)), Bytes);
    define(Arg, Copy);
  }
}

void CallLowering::translateReturn(Parts Returned) {
  const Convention &Abi = G.Abi;
  Type *Ty = Source.getReturnType();
  if (TailCall) {
    transfer(Op::leave, std::move(TailCall->Plan), TailCall->Args);
    return;
  }
  Transfer Plan;
  Refs Args;
  if (Abi.Return == ReturnKind::Jump) {
    Plan.Arguments.push_back(
        {.File = Bank::Scalar, .Size = 2, .Register = Abi.ReturnAddress});
    Args.push_back(ReturnAddress);
  }
  if (Abi.RunsWholeWave) {
    Plan.Arguments.push_back({.File = Bank::Scalar,
                              .Size = uint8_t(Machine.maskSize()),
                              .Register = Abi.EntryLanes});
    Args.push_back(EntryLanes);
  }
  if (ResultPointer) {
    Memory.storeValue(stackSlot(ResultPointer, Align(4)), Returned, Ty);
  } else {
    Assigner Places(Machine, Abi, Abi.InRegResults, Abi.Results);
    for (Ref Word :
         toRegisters(Returned, Ty, Source.getAttributes().getRetAttrs())) {
      std::optional<Place> Where = Places.next(false);
      if (!Where)
        return refuse("the result does not fit the convention's registers");
      Plan.Arguments.push_back(*Where);
      Args.push_back(Word);
    }
  }
  transfer(Op::leave, std::move(Plan), Args);
}

void CallLowering::passInputs(const Function *Callee, const Convention &Abi,
                              PlannedCall &Out) {
  if (Machine.usesBufferScratch() &&
      G.Abi.StackDescriptor != Abi.StackDescriptor) {
    Out.Plan.Arguments.push_back(
        {.File = Bank::Scalar, .Size = 4, .Register = Abi.StackDescriptor});
    Out.Args.push_back(B.add(Op::read_register, 4, {}, G.Abi.StackDescriptor));
  }
  Inputs.passOn(Callee ? Module.of(*Callee).Needs : calleeInputs(), Abi,
                Out.Plan, Out.Args);
}

CallSite CallLowering::describeCall(const CallInst &Call,
                                    const Convention &Abi) {
  const Function *Callee = knownCallee(Call);
  const FunctionInfo *Known = Callee ? &Module.of(*Callee) : nullptr;
  CallSite Site{~Abi.preserved(resultRegisters(Call.getType(), Abi)),
                waitPolicy(Abi, Known && Known->AllCallersKnown)};
  if (Known && Known->Compiled) {
    Site.Clobbered = Known->Compiled->Clobbered;
    Site.ResultsInFlight = Known->Compiled->ResultsInFlight;
    Site.ReachedVgprs = Known->Compiled->ReachedVgprs;
    Site.ReachedAgprs = Known->Compiled->ReachedAgprs;
  } else {
    Site.ReachedVgprs = G.Info.VgprBlock
                            ? G.Info.MaxVgprs
                            : std::max(usualVgprs(Machine), G.Info.MaxVgprs);
  }
  Site.Clobbered.set(Abi.ReturnAddress).set(Abi.ReturnAddress + 1);
  return Site;
}

/// Null, after a refusal, if the call is not allowed.
const Convention *CallLowering::conventionOf(const CallInst &Call) {
  const Function *Callee = knownCallee(Call);
  const Convention *Abi =
      findConvention(Callee ? Callee->getCallingConv() : Call.getCallingConv());
  if (Abi && Abi->isCallableFrom(G.Abi) && !Abi->IsChained &&
      !Call.getFunctionType()->isVarArg())
    return Abi;
  const std::string Name =
      Callee ? ("'" + Callee->getName() + "'").str() : "a function pointer";
  const Convention *Allowed = findCallableFrom(G.Abi);
  if (!Abi)
    refuse("the calling convention of " + Name + " is not supported");
  else if (Abi->IsEntryPoint)
    refuse("cannot call " + Name + ", an " + Abi->Name +
           " entry point: move its body into a function that both can call");
  else if (Abi->IsChained)
    refuse("only llvm.amdgcn.cs.chain can reach " + Name);
  else if (Abi->isCallableFrom(G.Abi))
    refuse("a call with variable arguments is not supported");
  else
    refuse(Twine("the convention ") + G.Abi.Name + " cannot call " + Name +
           ", whose convention is " + Abi->Name +
           (Abi->Ieee == IeeeSetting::IeeeOn && G.Abi.Ieee != Abi->Ieee
                ? " and assumes IEEE mode"
                : "") +
           (Allowed ? Twine(": make the callee ") + Allowed->Name : Twine()));
  return nullptr;
}

void CallLowering::copyBytes(Ref To, const Location &From, uint64_t Bytes) {
  const Location Copy = stackSlot(To, Align(4));
  for (uint64_t Done = 0; Done < Bytes; Done += 16) {
    const uint64_t Step = std::min<uint64_t>(16, Bytes - Done);
    Memory.storeWords(advance(Copy, Done),
                      Memory.loadWords(advance(From, Done), Step), Step);
  }
}

void CallLowering::passArguments(const CallInst &Call, const Convention &Abi,
                                 Ref ResultSlot, PlannedCall &Out) {
  const Function *Callee = knownCallee(Call);
  Assigner Places(Machine, Abi, Abi.InRegArguments, Abi.Arguments);
  auto Pass = [&](Ref Word, bool InReg, bool IsBoolean = false) {
    if (std::optional<Place> Where = Places.next(InReg, IsBoolean)) {
      Out.Plan.Arguments.push_back(*Where);
      Out.Args.push_back(Word);
    } else {
      // llc's code takes such a boolean's whole byte, even if it is signext.
      if (IsBoolean && Abi.BooleansOnStack)
        Word = B(Op::and_i32, Word, B.constant(1));
      Out.StackWords.emplace_back(Places.stack(4, Align(4)), Word);
    }
  };
  if (ResultSlot)
    Pass(ResultSlot, false);
  for (auto [Index, Arg] : enumerate(Call.args())) {
    if (Abi.RunsWholeWave && !Index)
      continue;
    // The callee's own attributes say where it looks.
    const AttributeSet Attributes =
        Callee && Callee->getFunctionType() == Call.getFunctionType()
            ? Callee->getAttributes().getParamAttrs(Index)
            : Call.getParamAttributes(Index);
    const bool InReg = Attributes.hasAttribute(Attribute::InReg);
    Type *Copied = Call.getParamByValType(Index);
    if (!Copied) {
      const Refs Words = toRegisters(partsOf(Arg), Arg->getType(), Attributes);
      Parts Rest = Words;
      forEachLeaf(Arg->getType(), [&](Type *Leaf) {
        for (unsigned Count = registerCount(Leaf); Count; --Count)
          Pass(Rest.consume_front(), InReg, Leaf->isIntegerTy(1));
      });
      continue;
    }
    const uint64_t Bytes = Layout.getTypeAllocSize(Copied);
    const Align Alignment =
        Attributes.getAlignment().value_or(Layout.getABITypeAlign(Copied));
    const Ref Copy =
        Abi.ByVal == ByValCopy::AmongArguments
            ? Memory.stackAddress(Places.stack(Bytes, Alignment))
            : Memory.frameObject(Bytes, std::max(Alignment, Align(4)));
    copyBytes(Copy,
              Memory.locate(scalarOf(Arg),
                            Arg->getType()->getPointerAddressSpace(),
                            Call.getParamAlign(Index).value_or(Alignment)),
              Bytes);
    if (Abi.ByVal == ByValCopy::InCallersFrame)
      Pass(Copy, InReg);
  }
  Out.StackBytes = Places.StackBytes;
}

Refs CallLowering::translateCall(const CallInst &Call) {
  Type *Ty = Call.getType();
  const Convention *Abi = conventionOf(Call);
  if (!Abi)
    return undefined(Ty);
  PlannedCall Planned;
  Transfer &Plan = Planned.Plan;
  Planned.Args = {scalarOf(Call.getCalledOperand())};
  if (G[Planned.Args[0]].Size != 2)
    return refuse("a function pointer must have 64 bits", Ty);
  Plan.Arguments.push_back({.File = Bank::Scalar, .Size = 2});
  passInputs(knownCallee(Call), *Abi, Planned);
  const Ref ResultSlot =
      returnsInMemory(Ty, *Abi)
          ? Memory.frameObject(Layout.getTypeAllocSize(Ty), Align(16))
          : NoRef;
  passArguments(Call, *Abi, ResultSlot, Planned);
  Plan.Index = G.Calls.size();
  G.Calls.push_back(describeCall(Call, *Abi));
  if (planTailCall(Call, *Abi, Planned))
    return undefined(Ty);

  G.HasCalls = G.MovesStackPointer = true;
  G.Uses.StackArgumentBytes =
      std::max(G.Uses.StackArgumentBytes, Planned.StackBytes);
  for (auto [Offset, Word] : Planned.StackWords)
    Memory.storeWords(stackSlot(Memory.stackAddress(Offset), Align(4)), Word,
                      4);
  Assigner ResultPlaces(Machine, *Abi, Abi->InRegResults, Abi->Results);
  for (unsigned Count = resultRegisters(Ty, *Abi); Count; --Count)
    Plan.Results.push_back(*ResultPlaces.next(false));
  Plan.Clobbers.push_back(
      {.File = Bank::Scalar, .Size = 2, .Register = Abi->ReturnAddress});
  Refs Results = transfer(Op::call, std::move(Plan), Planned.Args);
  if (ResultSlot)
    return Memory.loadValue(stackSlot(ResultSlot, Align(16)), Ty);
  Parts Rest = Results;
  return fromRegisters(Rest, Ty);
}

} // namespace gfxgen
