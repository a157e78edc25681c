// Does for IR straight from a front end the part of LLVM's optimiser that later
// passes rely on. Each step is one sweep over a function.

#ifndef GFXGEN_IMPORT_SIMPLIFY_SIMPLIFY_H
#define GFXGEN_IMPORT_SIMPLIFY_SIMPLIFY_H

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace gfxgen {

/// Inlines calls, takes the steps below, and drops what is then unused.
void simplifyModule(llvm::Module &M);

/// CSE: replaces arithmetic by an equal instruction that dominates it.
void removeRepeats(llvm::Function &F);

// Each further step needs all blocks to be reachable, and leaves what it has
// replaced to removeDeadCode.

/// Splits phis of aggregates, and hands what was inserted to what extracts it.
void forwardElements(llvm::Function &F);
/// Copies the test at the top of a loop before it and to its end. Returns
/// whether any block has become unreachable by that.
bool rotateLoops(llvm::Function &F);
/// Sparse conditional constant propagation. Blocks may become unreachable.
void propagateConstants(llvm::Function &F);
/// Removes unreachable blocks and phis of one value, and joins straight lines.
void cleanFlow(llvm::Function &F);
/// Simplifies integer arithmetic and selections by the bits that are known.
void combineInstructions(llvm::Function &F);
void removeDeadCode(llvm::Function &F);

// These count uses, and so need no dead code.

/// Moves an instruction into the one later block that reads it.
void sinkToUses(llvm::Function &F);
/// Makes two neighbouring products of one factor a vector.
void pairProducts(llvm::Function &F);

} // namespace gfxgen

#endif
