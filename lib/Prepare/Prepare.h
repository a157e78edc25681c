// Rewrites the rare constructs of a module into ones that translation knows.

#ifndef GFXGEN_PREPARE_PREPARE_H
#define GFXGEN_PREPARE_PREPARE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace gfxgen {

class Target;
struct Options;

/// The target that a function is compiled for. It outlives prepareModule.
using TargetLookup =
    llvm::function_ref<llvm::Expected<const Target &>(const llvm::Function &)>;

/// Afterwards the module has no memory intrinsic, no division or float
/// conversion wider than 64 bits, no call that must be inlined, and only
/// atomics that are one instruction. When optimising, small private variables
/// are values, and flat accesses whose address space is known name it.
llvm::Error prepareModule(llvm::Module &M, TargetLookup TargetOf,
                          const Options &Opts);

} // namespace gfxgen

#endif
