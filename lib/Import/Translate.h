// One walk from LLVM IR to the graph.

#ifndef GFXGEN_IMPORT_TRANSLATE_H
#define GFXGEN_IMPORT_TRANSLATE_H

#include "Graph/Rules.h"
#include "Import/Analysis.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Constants.h"

namespace gfxgen {

/// The unsigned values from Low to High; a null Low stands for zero.
struct CaseRange {
  const llvm::ConstantInt *Low, *High;
};

/// A function's flow, with what the numbers in it stand for.
struct SourceFlow {
  Flow Shape;
  std::vector<const llvm::BasicBlock *> Blocks{nullptr};
  std::vector<CaseRange> Cases;

  const llvm::BasicBlock *of(const FlowBlock &Block) const {
    return Blocks[Block.Origin];
  }
};

llvm::Expected<SourceFlow> buildFlow(const llvm::Function &Source);

/// The node of each atomic update.
using AtomicNodes = llvm::MapVector<const llvm::Value *, Ref>;

/// Vectors, aggregates and wide integers are split, and the calling convention
/// is applied. With Atomics, only what decides the uniformity of its keys is
/// translated.
llvm::Expected<Graph> translate(const FunctionInfo &Info,
                                const SourceModule &Module,
                                const RuleSet &Rules, SourceFlow Origins,
                                AtomicNodes *Atomics);

} // namespace gfxgen

#endif
