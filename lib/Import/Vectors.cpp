#include "Import/Vectors.h"

#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace gfxgen {

bool mayIndexRegisters(const Instruction &I, const Target &Machine) {
  // Selections cost less for fewer dwords.
  constexpr unsigned FewestWords = 8, MostWords = 32;
  const auto *Vector = dyn_cast<FixedVectorType>(I.getOperand(0)->getType());
  if (!Vector || isa<Constant>(I.getOperand(0)) ||
      isa<Constant>(I.getOperand(I.getNumOperands() - 1)))
    return false;
  const unsigned Bits = Vector->getScalarSizeInBits(),
                 Words = Bits / 32 * Vector->getNumElements();
  return (Bits == 32 || Bits == 64) && Words >= FewestWords &&
         Words <= MostWords && Machine.has(Job::IndexedRead);
}

/// The number of an element's first dword, if indexed moves can reach it. An
/// index that is out of range must touch no other register.
Ref VectorLowering::registerIndex(const User &U) {
  using namespace PatternMatch;
  const auto *I = dyn_cast<Instruction>(&U);
  const Value *Read = U.getOperand(U.getNumOperands() - 1);
  Value *Index = nullptr;
  if (!I || Read != I->getPrevNode() ||
      !match(Read,
             m_Intrinsic<Intrinsic::amdgcn_readfirstlane>(m_Value(Index))) ||
      !mayIndexRegisters(*I, Machine))
    return NoRef;
  Type *Ty = U.getOperand(0)->getType();
  const unsigned Last = numElements(Ty) - 1, Step = bitsOf(Ty) / 32;
  // There must be room for the old tuple, the new one and what lives beside
  // them.
  if (G.Info.MaxVgprs < 3 * Step * numElements(Ty))
    return NoRef;
  const Ref Own = Ints.resize(integerOf(Index), 32, false).value();
  const Ref Safe =
      B(isMask_32(Last) ? Op::and_i32 : Op::umin_i32, Own, B.constant(Last));
  return B(Op::readfirstlane, B(Op::mul_i32, Safe, B.constant(Step)));
}

/// Each bit of the index, from the given one on, halves the candidates.
Integer VectorLowering::selectByBits(SmallVectorImpl<Integer> &Left, Ref Index,
                                     unsigned Bit) {
  for (; Left.size() > 1; Bit *= 2) {
    Ref IsSet =
        B(Op::ne_i32, B(Op::and_i32, Index, B.constant(Bit)), B.constant(0));
    for (size_t Even = 0; Even < Left.size(); Even += 2)
      Left[Even / 2] = Even + 1 == Left.size()
                           ? Left[Even]
                           : Ints.select(IsSet, Left[Even + 1], Left[Even]);
    Left.truncate(divideCeil(Left.size(), 2));
  }
  return Left.front();
}

bool VectorLowering::isIndexedByShifts(Type *Vector) const {
  return (bitsOf(Vector) == 8 || bitsOf(Vector) == 16) &&
         numElements(Vector) > 2;
}

/// Selects the 32 or 64 bits that hold the element, and shifts it down.
Ref VectorLowering::extractField(const Value *Vector, Ref Index) {
  Refs Words = wordsOf(Vector);
  const unsigned Bits = bitsOf(Vector->getType()),
                 Step = Words.size() == 1 ? 1 : 2;
  Words.resize(alignTo(Words.size(), Step), Words.back());
  SmallVector<Integer, 4> Holders;
  for (size_t First = 0; First != Words.size(); First += Step)
    Holders.push_back(
        Ints.fromWords(Parts(Words).slice(First, Step), 32 * Step));
  const Ref Holder = selectByBits(Holders, Index, 32 * Step / Bits).value(),
            Position = B(Op::mul_i32, Index, B.constant(Bits));
  return Step == 1 ? B(Op::lshr_i32, Holder, Position)
                   : B(Op::lo, B(Op::lshr_i64, Holder, Position));
}

Refs VectorLowering::insertField(const Value *Vector, const Integer &New,
                                 Ref Index) {
  Refs Words = wordsOf(Vector);
  const Ref Position = B(Op::mul_i32, Index, B.constant(New.Bits)),
            Holder = B(Op::lshr_i32, Position, B.constant(5)),
            Moved = B(Op::shl_i32, New.value(), Position),
            Field = B(Op::shl_i32, B.constant((1U << New.Bits) - 1), Position);
  for (auto [Number, Word] : enumerate(Words)) {
    const Ref Mask =
        Words.size() == 1
            ? Field
            : B(Op::select_i32, B(Op::eq_i32, Holder, B.constant(Number)),
                Field, B.constant(0));
    Word = B(Op::or_i32, B(Op::and_i32, Moved, Mask),
             B(Op::and_i32, B(Op::xor_i32, Mask, B.constant(~0U)), Word));
  }
  return fromWords(Words, Vector->getType());
}

Refs VectorLowering::extractElement(const User &U) {
  const Value *Vector = U.getOperand(0);
  const unsigned NumElts = numElements(Vector->getType());
  if (const auto *Known = dyn_cast<ConstantInt>(U.getOperand(1)))
    return Known->uge(NumElts)
               ? undefined(U.getType())
               : Refs(Parts(element(Vector, Known->getZExtValue()).Parts));

  if (const Ref First = registerIndex(U)) {
    const Ref Whole = B.tuple(wordsOf(Vector));
    Refs Words;
    for (unsigned Word = 0; Word != bitsOf(U.getType()) / 32; ++Word)
      Words.push_back(B.add(Op::extract_indexed, 1,
                            {B(Op::add_i32, First, B.constant(Word)), Whole}));
    return fromWords(Words, U.getType());
  }
  Ref Index = Ints.resize(integerOf(U.getOperand(1)), 32, false).value();
  if (isIndexedByShifts(Vector->getType()))
    return {extractField(Vector, Index)};
  SmallVector<Integer, 16> Elements;
  for (unsigned Elt = 0; Elt != NumElts; ++Elt)
    Elements.push_back(element(Vector, Elt));
  return Refs(Parts(selectByBits(Elements, Index, 1).Parts));
}

Refs VectorLowering::insertElement(const User &U) {
  const Integer New = integerOf(U.getOperand(1));
  const unsigned NumElts = numElements(U.getType()), Count = New.Parts.size();
  Refs Out(partsOf(U.getOperand(0)));
  if (const auto *Known = dyn_cast<ConstantInt>(U.getOperand(2))) {
    if (!Known->uge(NumElts))
      copy(New.Parts, Out.begin() + Known->getZExtValue() * Count);
    return Out;
  }
  if (const Ref First = registerIndex(U)) {
    Ref Whole = B.tuple(wordsOf(U.getOperand(0)));
    for (auto [Word, Part] : enumerate(wordsOf(U.getOperand(1))))
      Whole = B.add(Op::insert_indexed, G[Whole].Size,
                    {B(Op::add_i32, First, B.constant(Word)), Whole, Part});
    return fromWords(split(Whole), U.getType());
  }
  Ref Index = Ints.resize(integerOf(U.getOperand(2)), 32, false).value();
  if (isIndexedByShifts(U.getType()))
    return insertField(U.getOperand(0), New, Index);
  for (unsigned Elt = 0; Elt != NumElts; ++Elt)
    copy(Ints.select(B(Op::eq_i32, Index, B.constant(Elt)), New,
                     element(U.getOperand(0), Elt))
             .Parts,
         Out.begin() + Elt * Count);
  return Out;
}

Refs VectorLowering::shuffle(const User &U) {
  const auto *I = dyn_cast<ShuffleVectorInst>(&U);
  Type *Element = U.getType()->getScalarType();
  const unsigned Count = partCount(Element);
  Refs Both(partsOf(U.getOperand(0))), Out;
  append_range(Both, partsOf(U.getOperand(1)));
  for (int Elt :
       I ? I->getShuffleMask() : cast<ConstantExpr>(U).getShuffleMask()) {
    if (Elt < 0)
      addFilled(Element, false, Out);
    else
      append_range(Out, Parts(Both).slice(Elt * Count, Count));
  }
  return Out;
}

unsigned VectorLowering::firstPartOf(Type *Ty,
                                     ArrayRef<unsigned> Indices) const {
  unsigned First = 0;
  for (unsigned Index : Indices) {
    if (auto *Struct = dyn_cast<StructType>(Ty)) {
      for (Type *Earlier : Struct->elements().take_front(Index))
        First += partCount(Earlier);
      Ty = Struct->getElementType(Index);
    } else {
      Ty = Ty->getArrayElementType();
      First += Index * partCount(Ty);
    }
  }
  return First;
}

Refs VectorLowering::extractValue(const ExtractValueInst &I) {
  const Value *Aggregate = I.getAggregateOperand();
  return Refs(partsOf(Aggregate).slice(
      firstPartOf(Aggregate->getType(), I.getIndices()),
      partCount(I.getType())));
}

Refs VectorLowering::insertValue(const InsertValueInst &I) {
  Refs Out(partsOf(I.getAggregateOperand()));
  copy(partsOf(I.getInsertedValueOperand()),
       Out.begin() + firstPartOf(I.getType(), I.getIndices()));
  return Out;
}

bool VectorLowering::insertInPlace(const Instruction &I) {
  const auto *Member = dyn_cast<InsertValueInst>(&I);
  if (!Member && !isa<InsertElementInst>(I))
    return false;
  const Value *Old = I.getOperand(0);
  const auto *Known = Member ? nullptr : dyn_cast<ConstantInt>(I.getOperand(2));
  if (!isa<InsertElementInst, InsertValueInst>(Old) || !Old->hasOneUse() ||
      !(Member || (Known && !Known->uge(numElements(I.getType())))))
    return false;
  const Parts All = partsOf(Old), New = partsOf(I.getOperand(1));
  copy(New, const_cast<Ref *>(All.data()) +
                (Member ? firstPartOf(I.getType(), Member->getIndices())
                        : Known->getZExtValue() * New.size()));
  Values[&I] = All;
  return true;
}

} // namespace gfxgen
