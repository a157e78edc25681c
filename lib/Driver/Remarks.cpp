// Reports each kernel's resources in the words that llc uses.

#include "Driver/Compile.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace gfxgen {

void remarkOnResources(const Module &M, const CompiledModule &Result) {
  constexpr const char *Pass = "kernel-resource-usage";
  LLVMContext &Context = M.getContext();
  if (!Context.getDiagHandlerPtr()->isAnalysisRemarkEnabled(Pass))
    return;
  for (const KernelResources &Kernel : Result.Kernels) {
    const Function *F = M.getFunction(Kernel.Name);
    if (!F)
      F = M.getFunction("\1" + Kernel.Name);
    if (!F)
      continue;
    const auto Remark = [&](StringRef Key, StringRef Label, auto Value) {
      OptimizationRemarkAnalysis Line(Pass, Key, F);
      Line << Label << DiagnosticInfoOptimizationBase::Argument(Key, Value);
      Context.diagnose(Line);
    };
    Remark("FunctionName", "Function Name: ", StringRef(Kernel.Name));
    Remark("NumSGPR", "    TotalSGPRs: ", Kernel.Sgprs);
    Remark("NumVGPR", "    VGPRs: ", Kernel.Vgprs);
    Remark("NumAGPR", "    AGPRs: ", Kernel.Agprs);
    Remark("ScratchSize",
           "    ScratchSize [bytes/lane]: ", Kernel.ScratchBytes);
    Remark("DynamicStack", "    Dynamic Stack: ",
           StringRef(Kernel.DynamicStack ? "True" : "False"));
    Remark("Occupancy", "    Occupancy [waves/SIMD]: ", Kernel.Occupancy);
    Remark("SGPRSpill", "    SGPRs Spill: ", Kernel.SpilledSgprs);
    Remark("VGPRSpill", "    VGPRs Spill: ", Kernel.SpilledVgprs);
    Remark("BytesLDS", "    LDS Size [bytes/block]: ", Kernel.LdsBytes);
  }
}

} // namespace gfxgen
