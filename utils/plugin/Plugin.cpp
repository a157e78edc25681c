// Makes clang and llc hand their AMD GPU modules to gfxgen. The plugin holds no
// LLVM of its own: it takes every LLVM symbol from its host.

#include "Driver/Compile.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace {

/// clang reads its options before it loads a plugin, so this cannot be one.
bool mayFallBack() { return StringRef(std::getenv("GFXGEN_FALLBACK")) == "1"; }

gfxgen::Options optionsOf(const TargetMachine &Host, CodeGenFileType Kind) {
  gfxgen::Options Opts;
  if (!Host.getTargetCPU().starts_with("generic"))
    Opts.Processor = Host.getTargetCPU();
  Opts.Features = Host.getTargetFeatureString();
  Opts.OptLevel = unsigned(Host.getOptLevel());
  Opts.Output = Kind == CodeGenFileType::AssemblyFile
                    ? gfxgen::FileType::Assembly
                    : gfxgen::FileType::Object;
  return Opts;
}

/// Returns whether LLVM's own code generator is to be left out.
bool generateCode(Module &M, TargetMachine &Host, CodeGenFileType Kind,
                  raw_pwrite_stream &OS) {
  if (!Host.getTargetTriple().isAMDGCN())
    return false;
  // LLVM must get the module as it came.
  const std::unique_ptr<Module> Copy = mayFallBack() ? CloneModule(M) : nullptr;
  Expected<gfxgen::CompiledModule> Result =
      gfxgen::compile(Copy ? *Copy : M, optionsOf(Host, Kind));
  if (!Result) {
    const std::string Message =
        "gfxgen: " + toString(Result.takeError()) +
        (Copy ? "; falling back to LLVM's code generator" : "");
    M.getContext().diagnose(
        DiagnosticInfoGeneric(Message, Copy ? DS_Warning : DS_Error));
    return !Copy;
  }
  gfxgen::remarkOnResources(M, *Result);
  if (Kind != CodeGenFileType::Null)
    OS.write(Result->Bytes.data(), Result->Bytes.size());
  return true;
}

} // namespace

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "gfxgen", GFXGEN_VERSION, nullptr,
          generateCode};
}
