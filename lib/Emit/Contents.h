// The steps that fill an image.

#ifndef GFXGEN_EMIT_CONTENTS_H
#define GFXGEN_EMIT_CONTENTS_H

#include "Emit/CompiledFunction.h"
#include "Emit/Image.h"

#include "llvm/Support/Error.h"

namespace gfxgen {

using FunctionList = llvm::ArrayRef<CompiledFunction>;

/// Takes all the steps below. The image points into Functions.
llvm::Error buildImage(Image &Object, const ModuleInfo &Info,
                       FunctionList Functions);

/// As "amdgcn-amd-amdhsa--NAME:xnack-".
std::string targetId(const ModuleInfo &Info);
/// The comments on registers, scratch and occupancy that tools look for.
std::string resourceComments(const CompiledFunction &Function,
                             const ModuleInfo &Info);
llvm::Error addModuleAsm(Image &Object, const ModuleInfo &Info);
llvm::Error addGlobals(Image &Object, const ModuleInfo &Info);
void addHsaMetadata(Image &Object, const ModuleInfo &Info,
                    FunctionList Functions);
llvm::Error addPalMetadata(Image &Object, const ModuleInfo &Info,
                           FunctionList Functions);

} // namespace gfxgen

#endif
