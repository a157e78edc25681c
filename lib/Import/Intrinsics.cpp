#include "Import/Intrinsics.h"

#include "Import/Handlers.h"

using namespace llvm;

namespace gfxgen {

/// The lanes in which a comparison holds.
Ref IntrinsicLowering::compareLanes(const CallInst &Call) {
  const auto Which = CmpInst::Predicate(numberIn(Call, 2));
  const Integer X = integerOf(Call.getArgOperand(0));
  const Integer Y = integerOf(Call.getArgOperand(1));
  Type *Compared = Call.getArgOperand(0)->getType();
  Ref Holds = NoRef;
  if (!Compared->isFloatingPointTy() && CmpInst::isIntPredicate(Which))
    Holds = Ints.compare(Which, X, Y);
  if (Compared->isFloatingPointTy() && CmpInst::isFPPredicate(Which))
    Holds = Operators.applyToScalars(
        operationsOfPredicate(Which), Type::getInt1Ty(Source.getContext()),
        {Compared, Compared}, {X.value(), Y.value()}, 0);
  return ballot(Holds ? Holds : B.boolean(Which == CmpInst::FCMP_TRUE),
                bitsOf(Call.getType()));
}

/// A product whose factors may be given in more dwords than their formats fill.
/// Its first two vectors are the factors, and its first two numbers the
/// formats.
std::optional<Refs> IntrinsicLowering::mixedProduct(const CallInst &Call) {
  constexpr unsigned BitsOfFormat[] = {8, 8, 6, 6, 4}, ElementsOfFactor = 2048;
  const Op Code = operationsOfIntrinsic(Call.getIntrinsicID()).front();
  if (!B.Rules.supports(Code))
    return std::nullopt;
  SmallVector<uint64_t> Formats;
  for (const Use &Given : Call.args())
    if (!Given->getType()->isVectorTy() && Formats.size() != 2)
      Formats.insert(Formats.begin(), numberIn(Call, Given.getOperandNo()));
  Refs Args;
  for (const Use &Given : Call.args()) {
    if (Args.size() == describe(Code).NumArgs)
      break;
    Refs Words = wordsOf(Given);
    if (Given->getType()->isVectorTy() && !Formats.empty()) {
      const uint64_t Format = Formats.pop_back_val();
      if (Format >= std::size(BitsOfFormat))
        return std::nullopt;
      const unsigned Dwords =
          BitsOfFormat[Format] * ElementsOfFactor / Machine.waveSize() / 32;
      if (Words.size() < Dwords)
        return std::nullopt;
      Words.truncate(Dwords);
    }
    Args.push_back(B.tuple(Words));
  }
  return fromWords(split(B.build(Code, Args)), Call.getType());
}

/// A product with a flag before each factor of floats, which says to negate it.
/// The hardware cannot, so the operation sees negated factors and clear flags.
std::optional<Refs> IntrinsicLowering::negatingProduct(const CallInst &Call) {
  const Op Code = operationsOfIntrinsic(Call.getIntrinsicID()).front();
  if (!B.Rules.supports(Code) || (!numberIn(Call, 0) && !numberIn(Call, 2)))
    return byOperation(Call);
  Refs Args;
  bool Negates = false;
  for (const auto [Wanted, Given] :
       zip(ArrayRef(describe(Code).Args, describe(Code).NumArgs),
           Call.args())) {
    if (Given->getType()->isIntegerTy(1)) {
      Negates = numberIn(Call, Given.getOperandNo());
      Args.push_back(B.boolean(false));
      continue;
    }
    Refs Words = wordsOf(Given);
    if (Words.size() != Wanted.Size)
      return std::nullopt;
    if (std::exchange(Negates, false))
      for (Ref &Word : Words)
        Word = B(Op::xor_i32, Word,
                 B.constant(bitsOf(Given->getType()) == 16 ? 0x80008000
                                                           : 0x80000000));
    Args.push_back(B.tuple(Words));
  }
  if (Layout.getTypeStoreSize(Call.getType()) !=
      4 * uint64_t(describe(Code).Result.Size))
    return std::nullopt;
  return fromWords(split(B.build(Code, Args)), Call.getType());
}

/// Reads or writes a register that `llvm.read_register` names.
Refs IntrinsicLowering::namedRegister(const CallInst &Call) {
  const StringRef Name = nameIn(Call, 0);
  const bool Writes = Call.arg_size() == 2;
  Type *Ty = Writes ? Call.getArgOperand(1)->getType() : Call.getType();
  StringRef Whole = Name;
  const bool High = Whole.consume_back("_hi");
  const bool Half = High || Whole.consume_back("_lo");
  for (const RegisterInfo &Info : tables::registers()) {
    const unsigned Size = Half ? 1 : Info.Size;
    if (Info.name() != Whole || Info.IsFile || (Half && !Info.HasHalves) ||
        Size * 32 != bitsOf(Ty) || Ty->isVectorTy() ||
        Info.Number == reg::VCC ||
        Machine.scalarCode(Info.Number) == Target::NoCode)
      continue;
    G.Uses.UsesFlatScratch |= Info.Number == reg::FlatScratch;
    if (Writes) {
      B.noteWrite(Info.Number);
      return {B.add(Op::write_register, 0, scalarOf(Call.getArgOperand(1)),
                    Info.Number + High)};
    }
    if (Info.Number != reg::EXEC)
      return {B.add(Op::read_register, Size, {}, Info.Number + High)};
    Ref Mask = ballot(B.boolean(true), 64);
    return {Half ? B.word(Mask, High) : Mask};
  }
  return refuse(Machine.name() + " has no register '" + Name + "' of type " +
                    spell(Ty),
                Call.getType());
}

std::optional<Refs> IntrinsicLowering::byOperation(const CallInst &Call) {
  const Intrinsic::ID Id = Call.getIntrinsicID();
  const std::span<const Op> Candidates = operationsOfIntrinsic(Id);
  if (Candidates.empty()) {
    if (const BufferIntrinsic *Buffer = findBufferIntrinsic(Id))
      return Resources.bufferIntrinsic(Call, *Buffer);
    const ImageIntrinsic *Image = findImageIntrinsic(Id);
    G.UsesGraphics |= Image != nullptr;
    return Image ? Resources.imageIntrinsic(Call, *Image) : std::nullopt;
  }
  std::optional<Refs> Result = Operators.applyToWhole(Candidates, Call);
  if (!Result)
    Result = Operators.applyToWords(Candidates, Call);
  if (!Result && !Call.getType()->isStructTy())
    Result = Operators.applyToElements(Candidates, Call);
  return Result;
}

/// An operation that only reads LDS has its alias class as its number.
std::optional<Refs> IntrinsicLowering::withAliasClass(const CallInst &Call) {
  const size_t First = G.Nodes.size();
  std::optional<Refs> Result = byOperation(Call);
  const Value *Pointer = Call.arg_empty() ? nullptr : Call.getArgOperand(0);
  if (Pointer && Pointer->getType()->isPointerTy() &&
      Pointer->getType()->getPointerAddressSpace() == addrspace::Lds &&
      Call.onlyReadsMemory())
    for (Node &N : drop_begin(G.Nodes, First))
      if (hasProperty(N.Code, property::ReadsLds))
        N.Imm = Memory.Aliases.classOf(Call, underlyingObject(Pointer));
  return Result;
}

std::optional<Refs> IntrinsicLowering::dispatch(const CallInst &Call) {
  const Intrinsic::ID Id = Call.getIntrinsicID();
  const auto Argument = [&] { return scalarOf(Call.getArgOperand(0)); };
  const auto [How, Detail] = handlerOf(Id);
  switch (How) {
  case Handler::ByOperation:
  case Handler::Expanded:
  case Handler::NeedsInput:
    return withAliasClass(Call);
  case Handler::Ignored:
    return undefined(Call.getType());
  case Handler::Identity:
    return Refs(partsOf(Call.getArgOperand(0)));
  case Handler::ReadsInput:
    return Inputs.intrinsic(Input(Detail));
  case Handler::ReducesByOpcode:
  case Handler::ReducesByIntrinsic:
    if (auto Result = Operators.applyToWhole(operationsOfIntrinsic(Id), Call))
      return Result;
    return Numbers.reduce(Call, Detail, How == Handler::ReducesByIntrinsic);
  case Handler::OnIntegers:
    if (auto Result = byOperation(Call))
      return Result;
    return Numbers.integerIntrinsic(Call);
  case Handler::OnFloats:
    if (auto Result = Operators.applyToWhole(operationsOfIntrinsic(Id), Call))
      return Result;
    return Numbers.floatIntrinsic(Call);
  case Handler::AsMixedProduct:
    return mixedProduct(Call);
  case Handler::AsNegatingProduct:
    return negatingProduct(Call);
  case Handler::AsBallot:
    return Refs{ballot(Argument(), bitsOf(Call.getType()))};
  case Handler::AsLaneComparison:
    return Refs{compareLanes(Call)};
  case Handler::AsWaveSize:
    return Refs{B.constant(Machine.waveSize())};
  case Handler::AsStaticLdsSize:
    if (!G.Info.IsEntryPoint)
      return std::nullopt;
    return Refs{B.constant(G.Info.LdsBytes)};
  case Handler::AsNonNullCast:
    return Memory.castPointers(Call, true);
  case Handler::AsStackPointer:
    G.MovesStackPointer = true;
    G.Uses.HasDynamicAlloca |= Call.arg_size();
    return Refs{Call.arg_size() ? B(Op::set_stack_top, Argument())
                                : B(Op::stack_top)};
  case Handler::AsReturnAddress:
    return Refs{Calls.returnAddress() && !G[Argument()].constant()
                    ? Calls.returnAddress()
                    : B.constant(0, 2)};
  case Handler::AsNamedRegister:
    return namedRegister(Call);
  case Handler::AsGroupBarrier:
    if (G.Info.MaxGroupSize > Machine.waveSize() || !G.Info.Optimise)
      return byOperation(Call);
    [[fallthrough]];
  case Handler::AsWaveBarrier:
    // No instruction, but no access is scheduled across it.
    instruction({Opcode::FENCE,
                 0,
                 {space::Flat, Ordering::AcquireRelease, Scope::Wave}},
                0, {});
    return Refs();
  case Handler::AsKill:
    if (!G.Abi.IsEntryPoint)
      refuse("only an entry point can kill or demote lanes");
    return Argument() == B.boolean(true) ? Refs() : byOperation(Call);
  case Handler::AsFirstLanes:
    return Shader.chooseFirstLanes(Call);
  case Handler::AsWholeWave:
    if (G.Abi.Return == ReturnKind::Jump || G.Info.FallsThrough || B.Block)
      return refuse("llvm.amdgcn.init.whole.wave must be in the entry block of "
                    "a function that does not return",
                    Call.getType());
    return Refs{Calls.enableAllLanes()};
  case Handler::AsChain:
    Calls.translateChain(Call);
    return Refs();
  case Handler::AsCooperativeAtomic:
    return cooperativeAtomic(Call);
  case Handler::AsLaneCount:
    return countLanes(Call);
  case Handler::AsOrderedCount:
    return orderedCount(Call);
  case Handler::AsExport:
    return Shader.exportValues(Call);
  case Handler::AsRelocation:
    return Shader.relocatedConstant(Call);
  case Handler::AsImplicitBuffer:
    return Shader.implicitBuffer(Call.getType());
  case Handler::AsConstantLoad:
    return Resources.constantBufferLoad(Call);
  case Handler::AsDescriptor:
    return Resources.makeDescriptor(Call);
  }
  llvm_unreachable("each handler has a case");
}

Refs IntrinsicLowering::intrinsic(const CallInst &Call) {
  if (std::optional<Refs> Result = dispatch(Call))
    return std::move(*Result);
  return refuse("the intrinsic " + Call.getCalledFunction()->getName() +
                    " is not supported on " + Machine.name(),
                Call.getType());
}

} // namespace gfxgen
