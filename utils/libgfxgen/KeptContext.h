// Making a context and its common types and attributes is a large part of a
// small module's time, so a thread keeps one from call to call.

#ifndef GFXGEN_LIBGFXGEN_KEPTCONTEXT_H
#define GFXGEN_LIBGFXGEN_KEPTCONTEXT_H

#include "llvm/IR/LLVMContext.h"

namespace gfxgen {

/// The thread's own. It only ever grows, so each use ends with one of the two
/// functions below, when no module is left in it.
llvm::LLVMContext &keptContext();

/// Drops it once it has read enough.
void chargeKeptContext(size_t BytesRead);

/// For a module that failed, and may have left it in disorder.
void dropKeptContext();

} // namespace gfxgen

#endif
