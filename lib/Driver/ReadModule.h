// Turns the bytes of a file into a verified module.

#ifndef GFXGEN_DRIVER_READMODULE_H
#define GFXGEN_DRIVER_READMODULE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <memory>

namespace llvm {
class DataLayout;
class LLVMContext;
class Module;
} // namespace llvm

namespace gfxgen {

/// Reads bitcode, or text that a zero byte follows. Triple, unless it is empty,
/// replaces the module's own. Only for a program that holds an LLVM of its own,
/// since it sets one of LLVM's options.
llvm::Expected<std::unique_ptr<llvm::Module>>
readModule(llvm::MemoryBufferRef Input, llvm::StringRef Triple,
           llvm::LLVMContext &Context);

/// The first step of that: nothing is verified, and the bodies in bitcode are
/// still to be materialised.
llvm::Expected<std::unique_ptr<llvm::Module>>
openModule(llvm::MemoryBufferRef Input, llvm::StringRef Triple,
           llvm::LLVMContext &Context);

/// That of amdgcn, which replaces a module's own.
const llvm::DataLayout &targetLayout();

} // namespace gfxgen

#endif
