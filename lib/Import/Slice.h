// The part of a function that decides whether the operands of its atomics are
// uniform. Leaving a value out only makes it count as divergent, which is safe.

#ifndef GFXGEN_IMPORT_SLICE_H
#define GFXGEN_IMPORT_SLICE_H

#include "Import/Translate.h"
#include "Import/ValueSet.h"

namespace gfxgen {

/// The atomics and what they are computed from, apart from the results of long
/// computations: those are seldom uniform. If that takes a phi, the same for
/// the branches.
ValueSet findSlice(const llvm::Function &F, const AtomicNodes &Atomics);

} // namespace gfxgen

#endif
