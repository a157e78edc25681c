// Arguments, results and calls, as the records of td/Conventions.td place them.

#include "Translate/Translator.h"

#include "llvm/IR/Constants.h"

using namespace llvm;

namespace gfxgen {

/// Hands out a convention's registers in order, and then the stack.
class Translator::Assigner {
public:
  Assigner(const Context &Ctx, const Convention &Abi, RegisterRun InReg,
           RegisterRun Ordinary)
      : Abi(Abi), InReg(InReg), Ordinary(Ordinary),
        SkipsDescriptor(Ctx.usesBufferScratch() && !Abi.IsEntryPoint) {}

  /// The next register, or nothing if the dword goes on the stack.
  std::optional<Place> next(bool WantsScalar) {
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

void forEachLeaf(Type *Ty, function_ref<void(Type *)> Visit) {
  if (auto *Array = dyn_cast<ArrayType>(Ty))
    for (uint64_t Count = Array->getNumElements(); Count; --Count)
      forEachLeaf(Array->getElementType(), Visit);
  else if (auto *Struct = dyn_cast<StructType>(Ty))
    for (Type *Member : Struct->elements())
      forEachLeaf(Member, Visit);
  else if (!Ty->isVoidTy())
    Visit(Ty);
}

/// Elements of 16 bits travel in pairs; any other has registers of its own.
unsigned Translator::registerCount(Type *Ty) {
  unsigned Count = 0;
  forEachLeaf(Ty, [&](Type *Leaf) {
    Count += bitsOf(Leaf) == 16 ? divideCeil(lanesOf(Leaf), 2)
                                : lanesOf(Leaf) * divideCeil(bitsOf(Leaf), 32);
  });
  return Count;
}

Refs Translator::toRegisters(Parts Given, Type *Ty, AttributeSet Attributes) {
  const bool Signed = Attributes.hasAttribute(Attribute::SExt);
  const bool Extends = Signed || Attributes.hasAttribute(Attribute::ZExt);
  Refs Out;
  forEachLeaf(Ty, [&](Type *Leaf) {
    Parts Own = Given.take_front(partCount(Leaf));
    Given = Given.drop_front(Own.size());
    if (Leaf->isVectorTy() && bitsOf(Leaf) == 16)
      return append_range(Out, toWords(Own, Leaf));
    for (size_t Count = Own.size() / lanesOf(Leaf); !Own.empty();
         Own = Own.drop_front(Count)) {
      Integer Element(Own.take_front(Count), bitsOf(Leaf));
      append_range(
          Out, Ints.toWords(Extends ? Ints.clean(Element, Signed) : Element));
    }
  });
  return Out;
}

Refs Translator::fromRegisters(Parts &Registers, Type *Ty) {
  Refs Out;
  auto Take = [&](Type *Piece) {
    append_range(Out, fromWords(Registers, Piece));
    Registers = Registers.drop_front(registerCount(Piece));
  };
  forEachLeaf(Ty, [&](Type *Leaf) {
    if (bitsOf(Leaf) == 16)
      return Take(Leaf);
    for (unsigned Lane = 0; Lane != lanesOf(Leaf); ++Lane)
      Take(Leaf->getScalarType());
  });
  return Out;
}

bool Translator::returnsInMemory(Type *Ty, const Convention &Abi) {
  return !Abi.IsEntryPoint && registerCount(Ty) > Abi.Results.Count;
}

Translator::Location Translator::stackSlot(Ref Pointer, Align Alignment) {
  return locate(Pointer, addrspace::Private, Alignment, {});
}

Refs Translator::transfer(Op Code, Transfer Plan, Parts Args) {
  if (Args.size() + Plan.Results.size() + Plan.Clobbers.size() > 250) {
    refuse("more than 250 registers cannot be passed at once");
    Args = {};
  }
  G.Transfers.push_back(std::move(Plan));
  Ref Whole = B.add(Code, 0, Args, G.Transfers.size() - 1);
  Refs Results;
  for (auto [Index, Where] : enumerate(G.Transfers.back().Results))
    Results.push_back(B.add(Op::result, Where.Size, Whole, Index));
  return Results;
}

void Translator::receiveArguments() {
  const Convention &Abi = Ctx.Abi;
  Assigner Places(Ctx, Abi, Abi.InRegArguments, Abi.Arguments);
  auto Receive = [&](bool InReg) {
    if (std::optional<Place> Where = Places.next(InReg))
      return inputRegister(Where->Register, 1);
    Ref Slot = frameAddress(Places.stack(4, Align(4)), 4);
    return loadWords(stackSlot(Slot, Align(4)), 4).front();
  };
  if (Source.isVarArg())
    refuse("a function with variable arguments is not supported");
  if (returnsInMemory(Source.getReturnType(), Abi))
    ResultPointer = Receive(false);
  for (const Argument &Arg : Source.args()) {
    if (Arg.hasByValAttr()) {
      uint64_t Offset =
          Places.stack(Layout.getTypeAllocSize(Arg.getParamByValType()),
                       Arg.getParamAlign().value_or(
                           Layout.getABITypeAlign(Arg.getParamByValType())));
      define(&Arg, frameAddress(Offset, 4));
      continue;
    }
    Refs Registers;
    for (unsigned Count = registerCount(Arg.getType()); Count; --Count)
      Registers.push_back(Receive(Arg.hasInRegAttr()));
    Parts Rest = Registers;
    define(&Arg, fromRegisters(Rest, Arg.getType()));
  }
  Ctx.addFrameObject(Places.StackBytes, 4);
}

void Translator::translateReturn(Parts Returned) {
  const Convention &Abi = Ctx.Abi;
  Type *Ty = Source.getReturnType();
  Transfer Plan;
  Refs Args;
  if (Abi.Return == ReturnKind::Jump) {
    Plan.Arguments.push_back(
        {.File = Bank::Scalar, .Size = 2, .Register = Abi.ReturnAddress});
    Args.push_back(ReturnAddress);
  }
  if (ResultPointer) {
    storeValue(stackSlot(ResultPointer, Align(4)), Returned, Ty);
  } else {
    Assigner Places(Ctx, Abi, Abi.InRegResults, Abi.Results);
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

void Translator::passInputs(const CallInst &Call, const Convention &Abi,
                            Transfer &Plan, Refs &Args) {
  const auto *Callee = dyn_cast<Function>(
      Call.getCalledOperand()->stripPointerCastsAndAliases());
  InputSet Wanted =
      Callee ? Ctx.Module.of(*Callee).Needs : ModuleInfo::allCalleeInputs();
  Wanted.Bits &= Ctx.Info.Needs.Bits;
  if (Ctx.usesBufferScratch() &&
      Ctx.Abi.StackDescriptor != Abi.StackDescriptor) {
    Plan.Arguments.push_back(
        {.File = Bank::Scalar, .Size = 4, .Register = Abi.StackDescriptor});
    Args.push_back(B.add(Op::read_register, 4, {}, Ctx.Abi.StackDescriptor));
  }
  Ref ItemIds = NoRef;
  for (auto [Index, Run] : enumerate(Abi.Inputs)) {
    if (!Run.Count || !Wanted.has(Input(Index)))
      continue;
    if (Run.First < reg::V0 && Inputs[Index]) {
      Plan.Arguments.push_back({.File = Bank::Scalar,
                                .Size = uint8_t(Run.Count),
                                .Register = Run.First});
      Args.push_back(Inputs[Index]);
    } else if (Run.First >= reg::V0) {
      ItemIds = packedItemIds();
    }
  }
  if (ItemIds) {
    Plan.Arguments.push_back(
        {.Register = Abi.Inputs[unsigned(Input::ItemIdX)].First});
    Args.push_back(ItemIds);
  }
}

CallSite Translator::describeCall(const Function *Callee,
                                  const Convention &Abi) {
  const FunctionInfo *Known = Callee ? &Ctx.Module.of(*Callee) : nullptr;
  CallSite Site{Callee, Known && Known->Compiled ? Known->Compiled->Clobbered
                                                 : ~Abi.preserved()};
  Site.Clobbered.set(Abi.ReturnAddress).set(Abi.ReturnAddress + 1);
  Site.Waits = waitPolicy(Abi, Known && Known->AllCallersKnown);
  return Site;
}

Refs Translator::translateCall(const CallInst &Call) {
  const auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
  const std::string Name =
      Callee ? ("'" + Callee->getName() + "'").str() : "a function pointer";
  const Convention *Abi =
      findConvention(Callee ? Callee->getCallingConv() : Call.getCallingConv());
  Type *Ty = Call.getType();
  if (!Abi)
    return refuse("the calling convention of " + Name + " is not supported",
                  Ty);
  if (Abi->IsEntryPoint)
    return refuse("cannot call " + Name + ", an " + Abi->Name +
                      " entry point: move its body into a function that both "
                      "can call",
                  Ty);
  if (!Abi->isCallableFrom(Ctx.Abi))
    return refuse(Twine("an ") + Ctx.Abi.Name + " function cannot call " +
                      Name + ", whose convention is " + Abi->Name +
                      " and assumes IEEE mode: make the callee amdgpu_gfx",
                  Ty);
  if (Call.getFunctionType()->isVarArg())
    return refuse("a call with variable arguments is not supported", Ty);
  Ctx.HasCalls = Ctx.MovesStackPointer = true;

  Transfer Plan;
  Refs Args{scalarOf(Call.getCalledOperand())};
  if (G[Args[0]].Size != 2)
    return refuse("a function pointer must have 64 bits", Ty);
  Plan.Arguments.push_back({.File = Bank::Scalar, .Size = 2});
  passInputs(Call, *Abi, Plan, Args);

  Assigner Places(Ctx, *Abi, Abi->InRegArguments, Abi->Arguments);
  auto Pass = [&](Ref Word, bool InReg) {
    if (std::optional<Place> Where = Places.next(InReg)) {
      Plan.Arguments.push_back(*Where);
      Args.push_back(Word);
    } else {
      storeWords(stackSlot(stackAddress(Places.stack(4, Align(4))), Align(4)),
                 Word, 4);
    }
  };
  Ref ResultSlot = NoRef;
  if (returnsInMemory(Ty, *Abi)) {
    ResultSlot =
        frameAddress(Ctx.addFrameObject(Layout.getTypeAllocSize(Ty), 16), 16);
    Pass(ResultSlot, false);
  }
  for (auto [Index, Arg] : enumerate(Call.args())) {
    if (Type *Copied = Call.getParamByValType(Index)) {
      const uint64_t Bytes = Layout.getTypeAllocSize(Copied);
      const Align Alignment =
          Call.getParamAlign(Index).value_or(Layout.getABITypeAlign(Copied));
      Location From =
          locate(scalarOf(Arg), Arg->getType()->getPointerAddressSpace(),
                 Alignment, {});
      Location To =
          stackSlot(stackAddress(Places.stack(Bytes, Alignment)), Align(4));
      for (uint64_t Done = 0; Done < Bytes; Done += 16) {
        uint64_t Step = std::min<uint64_t>(16, Bytes - Done);
        storeWords(advance(To, Done), loadWords(advance(From, Done), Step),
                   Step);
      }
      continue;
    }
    AttributeSet Attributes = Call.getParamAttributes(Index);
    if (Callee && Index < Callee->arg_size() && !Attributes.hasAttributes())
      Attributes = Callee->getAttributes().getParamAttrs(Index);
    for (Ref Word : toRegisters(partsOf(Arg), Arg->getType(), Attributes))
      Pass(Word, Call.paramHasAttr(Index, Attribute::InReg));
  }

  Assigner ResultPlaces(Ctx, *Abi, Abi->InRegResults, Abi->Results);
  for (unsigned Count = ResultSlot ? 0 : registerCount(Ty); Count; --Count)
    Plan.Results.push_back(*ResultPlaces.next(false));
  Plan.Clobbers.push_back(
      {.File = Bank::Scalar, .Size = 2, .Register = Abi->ReturnAddress});
  Plan.Index = Ctx.MF.Calls.size();
  Ctx.MF.Calls.push_back(describeCall(Callee, *Abi));
  Refs Results = transfer(Op::call, std::move(Plan), Args);
  if (ResultSlot)
    return loadValue(stackSlot(ResultSlot, Align(16)), Ty);
  Parts Rest = Results;
  return fromRegisters(Rest, Ty);
}

} // namespace gfxgen
