// Builds IR in the middle of a block: control flow, and vectors by element.

#ifndef GFXGEN_IMPORT_PREPARE_BLOCKS_H
#define GFXGEN_IMPORT_PREPARE_BLOCKS_H

#include "llvm/IR/IRBuilder.h"

namespace gfxgen {

using IrBuilder = llvm::IRBuilder<>;

/// A variable has a fixed place in the frame only while it is in the entry
/// block. This moves those that a split at Split would take out of it.
void keepVariablesBefore(llvm::Instruction &Split);

/// Each of these splits the builder's block at its insertion point, and leaves
/// the builder after what it adds. Splitting moves the rest of the block, so
/// callers take the instructions of a function from last to first.

/// Runs Then or Else. If they give values, returns the one that was computed.
/// Else may be empty; the value is then poison on that path.
llvm::Value *emitIf(IrBuilder &B, llvm::Value *Condition,
                    llvm::function_ref<llvm::Value *()> Then,
                    llvm::function_ref<llvm::Value *()> Else = nullptr);

/// Runs Body until it returns true. Body receives the values that the loop
/// carries, which start as Initial, and replaces them with the next ones.
void emitLoop(
    IrBuilder &B, llvm::ArrayRef<llvm::Value *> Initial,
    llvm::function_ref<llvm::Value *(llvm::MutableArrayRef<llvm::Value *>)>
        Body);

/// Runs Body for each multiple of Step below Count, which is one too.
void emitCountedLoop(IrBuilder &B, llvm::Value *Count,
                     llvm::function_ref<void(llvm::Value *Index)> Body,
                     unsigned Step = 1);

llvm::Value *buildVector(IrBuilder &B, llvm::Type *Vector,
                         llvm::function_ref<llvm::Value *(unsigned)> ElementAt);

/// What I gives, from a copy of it for each element.
llvm::Value *scalarise(IrBuilder &B, llvm::Instruction &I);

inline int64_t constantArgument(const llvm::CallBase &Call, unsigned Index) {
  return llvm::cast<llvm::ConstantInt>(Call.getArgOperand(Index))
      ->getSExtValue();
}

/// Makes Result, if there is one, take the place of Old.
void replaceAndErase(llvm::Instruction &Old, llvm::Value *Result);

} // namespace gfxgen

#endif
