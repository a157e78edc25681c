// Copies lists of a few items, such as operands.

#ifndef GFXGEN_SUPPORT_COPY_H
#define GFXGEN_SUPPORT_COPY_H

#include "llvm/ADT/ArrayRef.h"

namespace gfxgen {

/// Like llvm::copy, without the call of memcpy that would take most of the
/// time.
template <typename T> T *copyFew(llvm::ArrayRef<T> From, T *To) {
  for (const T &Each : From) {
    *To++ = Each;
    asm("" : "+r"(To)); // Keeps the compiler from making that call itself.
  }
  return To;
}

/// Likewise for llvm::append_range.
void appendFew(auto &To, const auto &From) {
  for (const auto &Each : From)
    To.push_back(Each);
}

} // namespace gfxgen

#endif
