// The pipeline, from top to bottom.

#include "Driver/Compile.h"

#include "Allocate/Allocate.h"
#include "Allocate/Schedule.h"
#include "Driver/CallOrder.h"
#include "Driver/Passes.h"
#include "Driver/ReadModule.h"
#include "Driver/Requests.h"
#include "Emit/Contents.h"
#include "Emit/Encode.h"
#include "Finish/Finish.h"
#include "Finish/MemoryModel.h"
#include "Import/Errors.h"
#include "Import/Prepare/Prepare.h"
#include "Import/Simplify/Simplify.h"
#include "Import/TargetCache.h"
#include "Import/Translate.h"
#include "Machine/Branches.h"
#include "Optimise/Graphics.h"
#include "Optimise/Optimise.h"
#include "Select/Select.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gfxgen {
namespace {

/// Refuses what no pass would look at, and so would be dropped in silence.
Error checkModule(Module &M) {
  const Triple &Name = M.getTargetTriple();
  if (!Name.isAMDGCN())
    return createStringError("the module is for '" + Name.str() +
                             "', and not for amdgcn");
  if (M.getDataLayoutStr() != targetLayout().getStringRepresentation())
    M.setDataLayout(targetLayout());
  if (!M.ifunc_empty())
    return createStringError("the ifunc '" + M.ifunc_begin()->getName() +
                             "' is not supported");
  for (const Function &F : M)
    if (F.hasPrefixData() || F.hasPrologueData())
      return inFunction(F, "prefix and prologue data are not supported");
  return checkIntrinsics(M);
}

/// Combining atomics changes the control flow, and needs to know what is
/// uniform. So their functions are translated once just for that analysis.
Error combinePending(Module &, const PendingAtomics &Pending,
                     const SourceModule &Module) {
  for (const auto &[F, Atomics] : Pending) {
    const FunctionInfo &Info = Module.of(*F);
    const RuleSet Rules(*Info.Machine, Info.Mode);
    Expected<SourceFlow> Flow = buildFlow(*F);
    if (!Flow)
      return inFunction(*F, Flow.takeError());
    AtomicNodes Nodes;
    for (const Instruction *Atomic : Atomics)
      Nodes[Atomic] = NoRef;
    Expected<Graph> G =
        translate(Info, Module, Rules, std::move(*Flow), &Nodes);
    if (!G)
      return inFunction(*F, G.takeError());
    analyseUniformity(*G, Rules);
    if (Error Failure = combineAtomics(Atomics, *G, Nodes, G->Machine))
      return inFunction(*F, std::move(Failure));
  }
  return Error::success();
}

Error checkPrintedPasses(const PassLog &Log) {
  for (const std::string &Pass : Log.PrintAfter)
    if (Pass != "all" && Log.printable().size() > 2 &&
        !is_contained(Log.printable(), Pass))
      return createStringError("no pass '" + Pass + "' ran; these did: " +
                               join(Log.printable(), ", "));
  return Error::success();
}

Expected<CompiledModule> writeModule(const SourceModule &Info,
                                     const Options &Opts,
                                     MutableArrayRef<CompiledFunction> All) {
  if (Error Failure = sumUsage(Info, All))
    return Failure;
  const auto Write = [&](bool AsText, SmallVectorImpl<char> &Bytes) {
    Image Object(AsText);
    Object.WantsComments = AsText && Opts.VerboseAssembly;
    Object.FunctionSections = Opts.FunctionSections;
    Object.DataSections = Opts.DataSections;
    Error Failure = buildImage(Object, Info, All);
    if (!Failure)
      (AsText ? writeAssembly : writeElf)(Object, Bytes);
    return Failure;
  };
  CompiledModule Result;
  if (Error Failure = Write(Opts.Output == FileType::Assembly, Result.Bytes))
    return Failure;
  if (Opts.KeepsAssembly)
    if (Error Failure = Write(true, Result.Assembly))
      return Failure;
  Result.Warnings = findUnmetRequests(Info, All);
  if (Opts.ListsStackUsage)
    Result.StackUsage = listStackUsage(Info, All);
  for (const CompiledFunction &F : All)
    if (F.Info && F.Info->IsEntryPoint)
      Result.Kernels.push_back({std::string(F.Info->Symbol.spelling()),
                                F.sgprCount(), F.Total.Vgprs, F.Total.Agprs,
                                F.Own.SpilledSgprs, F.Own.SpilledVgprs,
                                F.Info->LdsBytes, uint32_t(F.Total.StackBytes),
                                F.Total.DynamicStack, F.occupancy()});
  return Result;
}

} // namespace

Expected<CompiledModule> compile(Module &M, const Options &Opts, PassLog &Log) {
  Passes Whole(Log, Opts.Verify);
  if (Error Failure = checkModule(M))
    return Failure;
  Expected<TargetCache> Targets =
      Whole.make("prepare", TargetCache::create, M, Opts);
  if (!Targets)
    return Targets.takeError();
  applyOptions(M, Opts);
  if (Opts.Simplify && Opts.OptLevel)
    Whole("simplify", simplifyModule, M);
  PendingAtomics Pending;
  Whole("prepare", prepareModule, M, *Targets, Opts, Pending);
  Expected<SourceModule> Module =
      Whole.make("analyse", analyseModule, M, *Targets, Opts);
  if (!Module)
    return Module.takeError();
  Whole("inline-asm", assembleModuleAsm, *Module);
  Whole("combine-atomics", combinePending, M, Pending, *Module);

  const auto CompileFunction = [&](const FunctionInfo &Info,
                                   PassLog &Log) -> Expected<CompiledFunction> {
    const TimeTraceScope Event("function", Info.Symbol.Name);
    const Target &Machine = *Info.Machine;
    RuleSet Rules(Machine, Info.Mode);
    std::vector<const char *> Fired;
    if (Log.Counts)
      Rules.Fired = &Fired;
    Passes Run(Log, Opts.Verify);
    Expected<SourceFlow> Flow =
        Run.make("flow", buildFlow, Module->sourceOf(Info));
    if (!Flow)
      return Flow.takeError();

    Expected<Graph> G = Run.make("translate", translate, Info, *Module, Rules,
                                 std::move(*Flow), nullptr);
    if (!G)
      return G.takeError();
    Run("dead-nodes", removeDeadNodes, *G);
    Run("trim-loads", trimLoads, *G);
    if (Info.Optimise) {
      Run("sink", sinkNodes, *G);
      Run("common-constants", hoistCommonConstants, *G);
    }
    WavePlan Plan;
    Run(
        "uniformity", [&](Graph &G) { Plan = analyseUniformity(G, Rules); },
        *G);
    if (Info.Optimise) {
      Run("merge-accesses", mergeAccesses, *G);
      Run("bytes", combineBytes, *G, Rules);
    }
    Run("fit-offsets", fitOffsets, *G);
    if (Info.Optimise)
      Run("half-loads", loadIntoHalves, *G);
    if (G->UsesGraphics) {
      Run("exports", placeExports, *G);
      Run("lanes", planLanes, *G, Plan);
    }

    Expected<MachineFunction> MF =
        Run.make("select", selectInstructions, std::move(*G), Rules, Plan);
    if (!MF)
      return MF.takeError();
    Log.count(Fired, "select");
    Run("packed-selects", avoidPackedSelects, *MF);
    if (Info.Optimise) {
      Run("share-constants", shareConstants, *MF);
      Run("schedule", schedule, *MF);
    }
    Allocation Found;
    Run(
        "allocate",
        [&](MachineFunction &MF) {
          return allocateRegisters(MF).moveInto(Found);
        },
        *MF);
    if (Opts.Verify)
      Run("check-allocation", checkAllocation, *MF, Found);
    Run(
        "frame",
        [&](MachineFunction &MF) {
          buildFrame(MF, Found, applyAllocation(MF, Found));
        },
        *MF);

    Run("branches", simplifyBranches, *MF, Info.Abi->StackPointer);
    Run("inline-asm", expandInlineAsm, *MF);
    Run("memory-model", applyMemoryModel, *MF);
    Run("faults", avoidFaults, *MF);
    if (Opts.OptLevel)
      Run("pairs", pairInstructions, *MF);
    Run("waits", insertWaits, *MF);
    Run("export-priority", setExportPriority, *MF);
    Run("hazards", fixHazards, *MF);
    Run("pages", setPages, *MF);
    if (Opts.OptLevel)
      Run("hints", insertHints, *MF);
    Run("preload", addPreloadHeader, *MF);

    const TextKind Text = Opts.Output == FileType::Assembly ? TextKind::Assembly
                          : Info.WantsListing               ? TextKind::Listing
                          : Opts.KeepsAssembly              ? TextKind::Assembly
                                                            : TextKind::None;
    Expected<EncodedFunction> Code = Run.make(
        "encode", encodeFunction, *MF, Text, &Info - Module->Functions.data());
    if (!Code)
      return Code.takeError();
    return CompiledFunction{&Info, std::move(*Code), MF->Uses};
  };

  std::vector<CompiledFunction> Functions(Module->Functions.size());
  if (Error Failure = compileCalleesFirst(*Module, Functions, Opts.Threads, Log,
                                          CompileFunction))
    return Failure;
  if (Error Failure = checkPrintedPasses(Log))
    return Failure;
  return Whole.make("write", writeModule, *Module, Opts, Functions);
}

Expected<CompiledModule> compile(Module &M, const Options &Opts) {
  PassLog Log;
  return compile(M, Opts, Log);
}

std::vector<StringRef> supportedProcessors() { return processorNames(); }

} // namespace gfxgen
