// The part of a function that decides whether the operands of its atomics are
// uniform. Leaving a value out only makes it count as divergent, which is safe.

#ifndef GFXGEN_IMPORT_SLICE_H
#define GFXGEN_IMPORT_SLICE_H

#include "Import/Translate.h"

#include "llvm/ADT/DenseSet.h"

namespace gfxgen {

/// The atomics, and what they and the branches are computed from, apart from
/// the results of long computations: those are seldom uniform.
llvm::DenseSet<const llvm::Value *> findSlice(const llvm::Function &F,
                                              const AtomicNodes &Atomics);

} // namespace gfxgen

#endif
