#include "Import/Values.h"

#include "llvm/IR/Constants.h"

using namespace llvm;

namespace gfxgen {

static unsigned partsOfScalar(unsigned Bits) {
  return Bits <= 64 ? 1 : divideCeil(Bits, 32);
}

unsigned ValueMapper::bitsOfOther(Type *Scalar) const {
  return Scalar->isPointerTy()
             ? Layout.getPointerSizeInBits(Scalar->getPointerAddressSpace())
             : Scalar->getScalarSizeInBits();
}

unsigned ValueMapper::partCount(Type *Ty) const {
  if (auto *Array = dyn_cast<ArrayType>(Ty))
    return Array->getNumElements() * partCount(Array->getElementType());
  if (auto *Struct = dyn_cast<StructType>(Ty)) {
    unsigned Count = 0;
    for (Type *Member : Struct->elements())
      Count += partCount(Member);
    return Count;
  }
  unsigned Bits = bitsOf(Ty);
  return Bits ? numElements(Ty) * partsOfScalar(Bits) : 0;
}

Parts ValueMapper::keep(Parts Kept) {
  Ref *Copy = State.Arena.Allocate<Ref>(Kept.size());
  return {Copy, copyFew(Kept, Copy)};
}

void ValueMapper::define(const Value *V, Parts Defined) {
  Type *Ty = V->getType();
  if (isa<ScalableVectorType, TargetExtType>(Ty))
    refuse("the type " + spell(Ty) + " is not supported");
  Values[V] = keep(Defined);
}

void ValueMapper::addFilled(Type *Ty, bool Zero, Refs &Out) {
  if (auto *Array = dyn_cast<ArrayType>(Ty)) {
    for (uint64_t Count = elementsToVisit(*Array); Count; --Count)
      addFilled(Array->getElementType(), Zero, Out);
  } else if (auto *Struct = dyn_cast<StructType>(Ty)) {
    for (Type *Member : Struct->elements())
      addFilled(Member, Zero, Out);
  } else if (unsigned Bits = bitsOf(Ty)) {
    unsigned Size = Bits > 32 && Bits <= 64 ? 2 : 1;
    Out.append(partCount(Ty), Bits == 1 ? B.boolean(false)
                              : Zero    ? B.constant(0, Size)
                                        : B.undefined(Size));
  }
}

Refs ValueMapper::undefined(Type *Ty) {
  Refs Out;
  addFilled(Ty, false, Out);
  return Out;
}

void ValueMapper::addConstant(const Constant &C, Refs &Out) {
  Type *Ty = C.getType();
  auto AddBits = [&](const APInt &Bits, unsigned Copies) {
    for (Integer Each = Ints.constant(Bits); Copies; --Copies)
      appendFew(Out, Each.Parts);
  };
  if (isa<ScalableVectorType, TargetExtType>(Ty))
    refuse("the type " + spell(Ty) + " is not supported");
  if (const auto *Int = dyn_cast<ConstantInt>(&C)) {
    AddBits(Int->getValue(), numElements(Ty));
  } else if (const auto *Float = dyn_cast<ConstantFP>(&C)) {
    AddBits(Float->getValue().bitcastToAPInt(), numElements(Ty));
  } else if (isa<UndefValue>(C) || C.isNullValue()) {
    addFilled(Ty, !isa<UndefValue>(C), Out);
  } else if (const auto *Data = dyn_cast<ConstantDataSequential>(&C)) {
    for (uint64_t Index = 0; Index != Data->getNumElements(); ++Index)
      AddBits(Data->getElementType()->isIntegerTy()
                  ? Data->getElementAsAPInt(Index)
                  : Data->getElementAsAPFloat(Index).bitcastToAPInt(),
              1);
  } else if (isa<ConstantAggregate>(C)) {
    for (const Value *Member : C.operands())
      addConstant(cast<Constant>(*Member), Out);
  } else if (isa<GlobalValue, ConstantExpr>(C)) {
    append_range(Out, State.TranslateConstant(C));
  } else {
    append_range(Out, refuse("a constant such as a block's address is not "
                             "supported",
                             Ty));
  }
}

Parts ValueMapper::newPartsOf(const Value *V) {
  Refs Out;
  const auto *C = dyn_cast<Constant>(V);
  if (C)
    addConstant(*C, Out);
  else // A phi's value from a block that cannot be reached.
    Out = undefined(V->getType());
  if (!C && State.Slice) {
    for (Ref &Part : Out) {
      const bool IsBool = G[Part].IsBool;
      Part = B.add(Op::detach, G[Part].Size, Part);
      G[Part].IsBool = IsBool;
    }
  }
  Parts Kept = keep(Out);
  // An address is computed in a block, which may not dominate the next use.
  if (C && isShared(V) &&
      none_of(Kept, [&](Ref Part) { return G[Part].InBlock; }))
    Values[V] = Kept;
  return Kept;
}

Integer ValueMapper::element(const Value *V, unsigned Index) {
  unsigned Bits = bitsOf(V->getType()), Count = partsOfScalar(Bits);
  Parts All = partsOf(V);
  return {All.size() == Count ? All : All.slice(Index * Count, Count), Bits};
}

Refs ValueMapper::split(Ref Value) {
  Refs Words;
  for (unsigned Index = 0, Size = G[Value].Size; Index != Size; ++Index)
    Words.push_back(B.word(Value, Index));
  return Words;
}

Refs ValueMapper::toWords(Parts Given, unsigned Bits) {
  const unsigned Count = partsOfScalar(Bits), NumElts = Given.size() / Count;
  auto Element = [&](unsigned Elt) {
    return Integer(Given.slice(Elt * Count, Count), Bits);
  };
  Refs Words;
  if (Bits % 32 == 0 || NumElts == 1) {
    for (unsigned Elt = 0; Elt != NumElts; ++Elt)
      appendFew(Words, Ints.toWords(Element(Elt)));
    return Words;
  }
  if (Bits == 8 || Bits == 16) {
    Words.assign(Given.begin(), Given.end());
    for (unsigned Width = Bits; Width != 32; Width *= 2) {
      for (size_t Index = 0; Index < Words.size(); Index += 2)
        Words[Index / 2] = Index + 1 == Words.size()
                               ? Words[Index]
                               : B(Width == 8 ? Op::pack_bytes : Op::pack,
                                   Words[Index], Words[Index + 1]);
      Words.truncate(divideCeil(Words.size(), 2));
    }
    return Words;
  }
  Words.assign(divideCeil(Bits * NumElts, 32), B.constant(0));
  for (unsigned Elt = 0; Elt != NumElts; ++Elt) {
    unsigned Position = Elt * Bits;
    Integer Shifted =
        Ints.binary(Instruction::Shl,
                    Ints.resize(Element(Elt), alignTo(Bits + 31, 32), false),
                    Ints.constant(Position % 32, alignTo(Bits + 31, 32)));
    for (auto [Word, Part] :
         zip(drop_begin(Words, Position / 32), Ints.toWords(Shifted)))
      Word = B(Op::or_i32, Word, Part);
  }
  return Words;
}

Refs ValueMapper::fromWords(Parts Words, Type *Ty) {
  const unsigned Bits = bitsOf(Ty);
  Refs Out;
  for (unsigned Elt = 0, NumElts = numElements(Ty); Elt != NumElts; ++Elt) {
    const unsigned Shift = Elt * Bits % 32;
    const unsigned Spanned = divideCeil(Shift + Bits, 32);
    Parts Holding = Words.slice(Elt * Bits / 32, Spanned);
    Integer Element = Ints.fromWords(Holding, Shift ? Spanned * 32 : Bits);
    if (Shift)
      Element = Ints.resize(Ints.binary(Instruction::LShr, Element,
                                        Ints.constant(Shift, Element.Bits)),
                            Bits, false);
    appendFew(Out, Element.Parts);
  }
  return Out;
}

std::string spell(const Type *Ty) {
  std::string Text;
  raw_string_ostream(Text) << *Ty;
  return Text;
}

void ValueMapper::refuse(const Twine &Reason) {
  if (!State.Refusal.empty())
    return;
  State.Refusal = Reason.str();
  State.Culprit = State.Current;
}

Refs ValueMapper::refuse(const Twine &Reason, Type *Result) {
  refuse(Reason);
  return undefined(Result);
}

void forEachLeaf(Type *Ty, function_ref<void(Type *)> Visit) {
  if (auto *Array = dyn_cast<ArrayType>(Ty))
    for (uint64_t Count = elementsToVisit(*Array); Count; --Count)
      forEachLeaf(Array->getElementType(), Visit);
  else if (auto *Struct = dyn_cast<StructType>(Ty))
    for (Type *Member : Struct->elements())
      forEachLeaf(Member, Visit);
  else if (!Ty->isVoidTy())
    Visit(Ty);
}

/// Each member of a structure starts at a dword of its own.
Refs ValueMapper::membersFromWords(Parts Words, Type *Struct) {
  Refs Members;
  forEachLeaf(Struct, [&](Type *Leaf) {
    const unsigned Size = divideCeil(bitsOf(Leaf) * numElements(Leaf), 32);
    append_range(Members, fromWords(Words.take_front(Size), Leaf));
    Words = Words.drop_front(Size);
  });
  return Members;
}

Ref ValueMapper::ballot(Ref Condition, unsigned Bits) {
  Ref Mask =
      B(Machine.waveSize() == 32 ? Op::ballot_i32 : Op::ballot_i64, Condition);
  return Ints.resize({Mask, Machine.waveSize()}, Bits, false).value();
}

Ref ValueMapper::instruction(const ChosenInstruction &What, unsigned Size,
                             Parts Sources) {
  G.Chosen.push_back(What);
  const bool HasEffect =
      Machine.info(What.Op).is(trait::Stores | trait::SideEffects) ||
      !What.Memory.isSimple();
  return B.add(HasEffect ? Op::effect : Op::instruction, Size, Sources,
               G.Chosen.size() - 1);
}

} // namespace gfxgen
