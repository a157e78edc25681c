// How LLVM's values and constants map to the graph's, and to dwords.

#ifndef GFXGEN_IMPORT_VALUES_H
#define GFXGEN_IMPORT_VALUES_H

#include "Import/Analysis.h"
#include "Import/Integers.h"
#include "Import/ValueSet.h"
#include "Target/AddressSpace.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

namespace gfxgen {

/// The graph's values for an LLVM value: those of each scalar in it, in order,
/// as Integer lays them out.
using Parts = llvm::ArrayRef<Ref>;

using PartsMap = llvm::DenseMap<const llvm::Value *, Parts, NearbyValues>;

/// What all the steps of one function's translation share.
struct ImportState {
  const SourceModule &Module;
  Builder &B;
  const llvm::Function &Source;
  /// A copy, since it caches layouts and functions compile on threads.
  const llvm::DataLayout Layout = Source.getDataLayout();
  IntegerBuilder Ints{B};
  PartsMap Values{unsigned(B.G.Nodes.capacity() / 2)};
  llvm::BumpPtrAllocator Arena;
  /// For a global or an expression, which take code.
  std::function<Refs(const llvm::Constant &)> TranslateConstant;

  /// If set, other instructions are left out, and count as divergent.
  std::optional<ValueSet> Slice;
  const llvm::Instruction *Current = nullptr, *Culprit = nullptr;
  std::string Refusal;

  bool leavesOut(const llvm::Instruction &I) const {
    return Slice && !Slice->contains(&I);
  }
};

/// The base of each step: a view of that state.
class ValueMapper {
public:
  ValueMapper(ImportState &State) : State(State) {}

protected:
  /// Notes the first reason why the function cannot be compiled.
  void refuse(const llvm::Twine &Reason);
  Refs refuse(const llvm::Twine &Reason, llvm::Type *Result);

  Parts partsOf(const llvm::Value *V) {
    const auto Found = Values.find(V);
    return Found != Values.end() && isShared(V) ? Found->second : newPartsOf(V);
  }
  Ref scalarOf(const llvm::Value *V) { return partsOf(V).front(); }
  Integer integerOf(const llvm::Value *V) {
    return {partsOf(V), bitsOf(V->getType())};
  }
  Integer element(const llvm::Value *V, unsigned Index);
  Parts keep(Parts Values);
  void define(const llvm::Value *V, Parts Values);
  void addFilled(llvm::Type *Ty, bool Zero, Refs &Out);
  Refs undefined(llvm::Type *Ty);

  /// Of a scalar, or of a vector's element.
  unsigned bitsOf(llvm::Type *Ty) const {
    Ty = Ty->getScalarType();
    if (auto *Int = llvm::dyn_cast<llvm::IntegerType>(Ty))
      return Int->getBitWidth();
    return Ty->isFloatTy() ? 32 : Ty->isDoubleTy() ? 64 : bitsOfOther(Ty);
  }
  static unsigned numElements(llvm::Type *Ty) {
    auto *Vector = llvm::dyn_cast<llvm::FixedVectorType>(Ty);
    return Vector ? Vector->getNumElements() : 1;
  }
  unsigned partCount(llvm::Type *Ty) const;

  /// The bits of a scalar or vector as they lie in memory.
  Refs toWords(Parts Values, unsigned ElementBits);
  Refs toWords(Parts Values, llvm::Type *Ty) {
    return toWords(Values.take_front(partCount(Ty)), bitsOf(Ty));
  }
  Refs fromWords(Parts Words, llvm::Type *Ty);
  Refs wordsOf(const llvm::Value *V) {
    return toWords(partsOf(V), V->getType());
  }
  Refs membersFromWords(Parts Words, llvm::Type *Struct);
  Refs split(Ref Value);

  Ref ballot(Ref Condition, unsigned Bits);
  Ref instruction(const ChosenInstruction &What, unsigned Size, Parts Sources);
  Ref inputRegister(unsigned Register, unsigned Size) {
    return B.add(Op::input, Size, {}, Register);
  }

  ImportState &State;
  Builder &B = State.B;
  Graph &G = B.G;
  IntegerBuilder &Ints = State.Ints;
  const Target &Machine = G.Machine;
  const SourceModule &Module = State.Module;
  const llvm::Function &Source = State.Source;
  const llvm::DataLayout &Layout = State.Layout;
  PartsMap &Values = State.Values;

private:
  /// A constant has other parts where it is frozen.
  bool isShared(const llvm::Value *V) const {
    return !B.Freezes || !llvm::isa<llvm::Constant>(V);
  }
  Parts newPartsOf(const llvm::Value *V);
  unsigned bitsOfOther(llvm::Type *Scalar) const;
  void addConstant(const llvm::Constant &C, Refs &Out);
};

/// A type as LLVM IR spells it.
std::string spell(const llvm::Type *Ty);
/// An array of no bytes may have more elements than there is time to visit.
inline uint64_t elementsToVisit(const llvm::ArrayType &Array) {
  return Array.isEmptyTy() ? 0 : Array.getNumElements();
}
/// Calls Visit for each scalar and vector in a type.
void forEachLeaf(llvm::Type *Ty, llvm::function_ref<void(llvm::Type *)> Visit);
/// An argument that the intrinsic requires to be a constant.
inline uint64_t numberIn(const llvm::CallInst &Call, unsigned Index) {
  return llvm::cast<llvm::ConstantInt>(Call.getArgOperand(Index))
      ->getZExtValue();
}

} // namespace gfxgen

#endif
