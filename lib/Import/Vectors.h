// Moves elements between vectors and aggregates, which are only lists of
// values here. An index that is not constant becomes selections, shifts
// within a dword, or indexed moves if it is read from the first lane just
// before.

#ifndef GFXGEN_IMPORT_VECTORS_H
#define GFXGEN_IMPORT_VECTORS_H

#include "Import/Values.h"

namespace gfxgen {

/// Whether indexed moves would suit this extraction or insertion, if its index
/// were uniform.
bool mayIndexRegisters(const llvm::Instruction &I, const Target &Machine);

class VectorLowering : ValueMapper {
public:
  using ValueMapper::ValueMapper;

  Refs extractElement(const llvm::User &U);
  Refs insertElement(const llvm::User &U);
  Refs shuffle(const llvm::User &U);
  Refs extractValue(const llvm::ExtractValueInst &I);
  Refs insertValue(const llvm::InsertValueInst &I);
  /// In a chain of insertions, defines I by changing the parts of the value
  /// before it, which nothing else reads. False for any other instruction.
  bool insertInPlace(const llvm::Instruction &I);

private:
  Ref registerIndex(const llvm::User &U);
  Integer selectByBits(llvm::SmallVectorImpl<Integer> &Left, Ref Index,
                       unsigned Bit);
  bool isIndexedByShifts(llvm::Type *Vector) const;
  Ref extractField(const llvm::Value *Vector, Ref Index);
  Refs insertField(const llvm::Value *Vector, const Integer &New, Ref Index);
  unsigned firstPartOf(llvm::Type *Aggregate,
                       llvm::ArrayRef<unsigned> Indices) const;
};

} // namespace gfxgen

#endif
