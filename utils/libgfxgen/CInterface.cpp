#include "gfxgen.h"

#include "Driver/CommandLine.h"
#include "Driver/Compile.h"
#include "Driver/ReadModule.h"
#include "KeptContext.h"

#include "llvm/IR/Module.h"

using namespace llvm;
using namespace gfxgen;

namespace {

/// What the pointers of a result point into.
struct OwningResult : GfxgenResult {
  std::string Message;
  CompiledModule Compiled;
  std::vector<GfxgenKernel> KernelViews;
  std::vector<const char *> WarningViews;
};

Expected<CompiledModule> compileIn(LLVMContext &Context, StringRef Ir,
                                   const CommandLine &Line) {
  const std::string Terminated(Ir);
  Expected<std::unique_ptr<Module>> M =
      readModule({Terminated, "input"}, Line.Triple, Context);
  if (!M)
    return M.takeError();
  return compile(**M, Line.Compile);
}

Expected<CompiledModule> compileBytes(StringRef Ir,
                                      ArrayRef<const char *> Arguments) {
  Expected<CommandLine> Line = parseCommandLine(Arguments);
  if (!Line)
    return Line.takeError();
  if (Line->Input || !Line->Output.empty() || !Line->PrintAfter.empty() ||
      !Line->Remarks.empty() || Line->TimePasses || Line->TimeTrace ||
      !Line->TraceFile.empty() || Line->Stats || Line->Help || Line->Version)
    return createStringError(
        "the library takes no option that names a file or prints");
  Expected<CompiledModule> Result = compileIn(keptContext(), Ir, *Line);
  if (!Result) {
    dropKeptContext();
    return Result;
  }
  chargeKeptContext(Ir.size());
  for (std::string &Message : Line->Warnings)
    Result->Warnings.push_back({std::move(Message)});
  return Result;
}

} // namespace

const GfxgenResult *gfxgen_compile(const void *Ir, size_t Size,
                                   const char *const *Options,
                                   size_t OptionCount) {
  auto *Result = new OwningResult();
  if (Error Failure = compileBytes({static_cast<const char *>(Ir), Size},
                                   {Options, OptionCount})
                          .moveInto(Result->Compiled)) {
    Result->Message = toString(std::move(Failure));
    Result->Error = Result->Message.c_str();
    return Result;
  }
  for (const KernelResources &Kernel : Result->Compiled.Kernels)
    Result->KernelViews.push_back({Kernel.Name.c_str(), Kernel.Sgprs,
                                   Kernel.Vgprs, Kernel.Agprs, Kernel.LdsBytes,
                                   Kernel.ScratchBytes, Kernel.DynamicStack,
                                   Kernel.Occupancy});
  for (const Warning &Each : Result->Compiled.Warnings)
    Result->WarningViews.push_back(Each.Message.c_str());
  Result->Warnings = Result->WarningViews.data();
  Result->WarningCount = Result->WarningViews.size();
  Result->Assembly = Result->Compiled.Assembly.data();
  Result->AssemblySize = Result->Compiled.Assembly.size();
  Result->Bytes = Result->Compiled.Bytes.data();
  Result->Size = Result->Compiled.Bytes.size();
  Result->Kernels = Result->KernelViews.data();
  Result->KernelCount = Result->KernelViews.size();
  return Result;
}

void gfxgen_free(const GfxgenResult *Result) {
  delete static_cast<const OwningResult *>(Result);
}

const char *gfxgen_version() { return GFXGEN_VERSION; }
