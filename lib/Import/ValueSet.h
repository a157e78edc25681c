// Sets and maps of LLVM's values that a walk over a function fills.

#ifndef GFXGEN_IMPORT_VALUESET_H
#define GFXGEN_IMPORT_VALUESET_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Value.h"

namespace gfxgen {

/// Instructions mostly lie in memory in their order, and so do their entries
/// with this hash, where LLVM's own would touch a new cache line for each.
struct NearbyValues : llvm::DenseMapInfo<const llvm::Value *> {
  static unsigned getHashValue(const llvm::Value *V) {
    const auto Address = reinterpret_cast<uintptr_t>(V);
    return (Address >> 6) + (Address >> 12) * 0x9e3779b1;
  }
};

using ValueSet = llvm::DenseSet<const llvm::Value *, NearbyValues>;

} // namespace gfxgen

#endif
