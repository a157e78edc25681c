// Made-up arguments and memory, on which real kernels end soon and store
// something.

#ifndef GFXSIM_SYNTHETIC_H
#define GFXSIM_SYNTHETIC_H

#include "Simulator.h"

namespace gfxsim {

/// Takes a scalar or vector type as OpenCL or LLVM spells it.
Content contentOfType(llvm::StringRef TypeName);

/// The middle of a region of 16 GiB whose address says what it holds.
U64 madeUpPointer(Content Kind, size_t Index);

/// Eight bytes that hold values of one kind.
U64 madeUpData(Content Kind, U64 Hash);

/// Between 1/16 and 4, mostly positive, with every bit of the fraction in use.
double madeUpReal(U64 Hash);

U32 madeUpWord(U64 Seed, U64 Address);

/// Whether an address seems to be small made-up integers taken for a pointer,
/// which need not have the alignment that the program promises.
bool isWildPointer(U64 Address);

/// Fields lists the types of a by-value argument's parts, or gives a pointer's
/// type. If it is empty, the metadata's type serves.
Argument makeUpArgument(const ArgumentInfo &Info, llvm::StringRef Fields,
                        size_t Index, U64 Seed);

} // namespace gfxsim

#endif
