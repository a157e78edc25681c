// LLVM's assembler, for inline assembly that no record expresses.

#ifndef GFXGEN_FINISH_ASSEMBLER_H
#define GFXGEN_FINISH_ASSEMBLER_H

#include "llvm/Support/Error.h"

#include <vector>

namespace gfxgen {

class Target;

/// The dwords of code that refers to nothing outside itself.
llvm::Expected<std::vector<uint32_t>> assemble(const Target &T,
                                               llvm::StringRef Text);

} // namespace gfxgen

#endif
