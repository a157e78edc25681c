// All passes, on a module that may come in shards.

#ifndef GFXGEN_DRIVER_PIPELINE_H
#define GFXGEN_DRIVER_PIPELINE_H

#include "Driver/Compile.h"

#include "llvm/ADT/ArrayRef.h"

namespace gfxgen {

llvm::Expected<CompiledModule>
runPipeline(llvm::ArrayRef<llvm::Module *> Shards, const Options &Opts,
            PassLog &Log);

} // namespace gfxgen

#endif
