// Made-up arguments and memory, on which real kernels end soon and store
// something.

#ifndef GFXSIM_SYNTHETIC_H
#define GFXSIM_SYNTHETIC_H

#include "Simulator.h"

namespace gfxsim {

/// What made-up memory is meant to be read as.
enum class Content : U8 {
  Mixed,
  Bytes,
  Shorts,
  Integers,
  Longs,
  Halves,
  Floats,
  Doubles,
  Pointers
};

/// Takes a scalar or vector type as OpenCL or LLVM spells it.
Content contentOfType(llvm::StringRef TypeName);

/// The start of a region of 16 GiB whose address says what it holds.
U64 madeUpPointer(Content Kind, size_t Index);

U32 madeUpWord(U64 Seed, U64 Address);

Argument makeUpArgument(const ArgumentInfo &Info, size_t Index, U64 Seed);

} // namespace gfxsim

#endif
