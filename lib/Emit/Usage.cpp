// Sums registers and stack through the call graph.

#include "Emit/CompiledFunction.h"

#include "Emit/Figures.h"
#include "Support/Errors.h"
#include "Target/Target.h"

using namespace llvm;

namespace gfxgen {
namespace {

/// What a stack of unknown size gets where the loader cannot be told of it.
constexpr uint64_t AssumedCallStack = 16384;

void include(Usage &Total, const Usage &Part) {
  Total.Sgprs = std::max(Total.Sgprs, Part.Sgprs);
  Total.Vgprs = std::max(Total.Vgprs, Part.Vgprs);
  Total.Agprs = std::max(Total.Agprs, Part.Agprs);
  Total.StackBytes = std::max(Total.StackBytes, Part.StackBytes);
  Total.UsesVcc |= Part.UsesVcc;
  Total.UsesFlatScratch |= Part.UsesFlatScratch;
  Total.DynamicStack |= Part.DynamicStack;
  Total.ReachesUnknown |= Part.ReachesUnknown;
}

/// The stack of a cycle is counted for one trip round it.
void sumCycle(ArrayRef<uint32_t> Cycle,
              MutableArrayRef<CompiledFunction> Functions) {
  Usage Total;
  uint64_t Frames = 0;
  for (const uint32_t Member : Cycle) {
    const FunctionInfo &Info = *Functions[Member].Info;
    const Resources &Own = Functions[Member].Own;
    include(Total,
            {Own.Sgprs, Own.Vgprs, Own.Agprs, Own.StackArgumentBytes,
             Own.UsesVcc, Own.UsesFlatScratch,
             Own.HasDynamicAlloca || Info.IsRecursive || Info.CallsUnknown,
             Info.CallsUnknown});
    Frames = SaturatingAdd(Frames, Own.FrameBytes);
    for (const uint32_t Callee : Info.Callees)
      include(Total, Functions[Callee].Total);
  }
  Total.StackBytes = SaturatingAdd(Total.StackBytes, Frames);
  for (const uint32_t Member : Cycle)
    Functions[Member].Total = Total;
}

/// Code of another object may use all that a function without attributes gets.
Usage foreignUsage(const Target &Machine) {
  const unsigned Waves = Machine.wavesPerEuForGroup(LargestGroup);
  Usage Foreign;
  Foreign.Sgprs = Machine.sgprBudget(Waves);
  Foreign.Vgprs = usualVgprs(Machine);
  Foreign.UsesVcc = Foreign.UsesFlatScratch = true;
  return Foreign;
}

Error checkLimits(const CompiledFunction &Function) {
  const FunctionInfo &Info = *Function.Info;
  const Target &Machine = *Info.Machine;
  const uint64_t MaxStack =
      uint64_t(Figures(Machine)[Figure::MaxScratchBlocks]) *
      Machine.limits().ScratchGranule / Machine.waveSize();
  if (Function.Total.StackBytes > MaxStack)
    return createStringError(
        "it needs " + Twine(Function.Total.StackBytes) +
        " bytes of stack for each lane, over the limit of " + Twine(MaxStack));
  if (Info.VgprBlock &&
      Function.vgprCount() > hw::MaxVgprBlocks * Info.VgprBlock)
    return createStringError("it needs " + Twine(Function.vgprCount()) +
                             " vector registers, more than " +
                             Twine(hw::MaxVgprBlocks) + " blocks of " +
                             Twine(Info.VgprBlock));
  const unsigned MaxVgprs =
      Machine.vgprBudget(Machine.wavesPerEuForGroup(Info.MaxGroupSize));
  if (Info.IsEntryPoint && Function.vgprCount() > MaxVgprs)
    return createStringError("it needs " + Twine(Function.vgprCount()) +
                             " vector registers, over the limit of " +
                             Twine(MaxVgprs) + " for groups of " +
                             Twine(Info.MaxGroupSize) + " lanes");
  return Error::success();
}

} // namespace

unsigned CompiledFunction::sgprCount() const {
  const Target &Machine = *Info->Machine;
  return std::max(Total.Sgprs +
                      Machine.extraSgprs(Total.UsesVcc, Total.UsesFlatScratch),
                  Machine.limits().FixedSgprs);
}

unsigned CompiledFunction::vgprCount() const {
  return Info->Machine->totalVgprs(Total.Vgprs, Total.Agprs);
}

unsigned CompiledFunction::occupancy() const {
  return std::min(Info->MaxWaves,
                  Info->Machine->occupancy(sgprCount(), vgprCount()));
}

Error sumUsage(const ModuleInfo &Info,
               MutableArrayRef<CompiledFunction> Functions) {
  for (const auto &Cycle : Info.Cycles)
    sumCycle(Cycle, Functions);
  Usage AnyCallee, AnyChained;
  for (const CompiledFunction &Function : Functions)
    if (Function.Info && Function.Info->AddressTaken &&
        !Function.Info->IsEntryPoint)
      include(Function.Info->Abi->IsChained ? AnyChained : AnyCallee,
              Function.Total);

  const bool LoaderGrowsStack =
      Info.Loader == Platform::Hsa && Info.CodeObjectVersion >= 5;
  for (CompiledFunction &Function : Functions) {
    if (!Function.Info)
      continue;
    Usage &Total = Function.Total;
    const Target &Machine = *Function.Info->Machine;
    // The wave is launched with what the whole chain needs.
    if (Function.Info->Chains && Function.Info->IsEntryPoint) {
      include(Total, AnyChained);
      Total.DynamicStack = true;
    }
    if (Total.ReachesUnknown) {
      const uint64_t Stack =
          SaturatingAdd(Total.StackBytes, AnyCallee.StackBytes);
      include(Total, AnyCallee);
      Usage Foreign = foreignUsage(Machine);
      if (const unsigned Block = Function.Info->VgprBlock)
        Foreign.Vgprs = std::min(Foreign.Vgprs, hw::MaxVgprBlocks * Block);
      if (Machine.has(Feature::UnifiedRegisters))
        Foreign.Vgprs -=
            std::min<unsigned>(Foreign.Vgprs, alignTo(Total.Agprs, 4));
      include(Total, Foreign);
      Total.StackBytes = Stack;
    }
    if (Total.DynamicStack && !LoaderGrowsStack && Function.Info->IsEntryPoint)
      Total.StackBytes = SaturatingAdd(Total.StackBytes, AssumedCallStack);
    if (Error Failure = checkLimits(Function))
      return inFunction(Function.Info->Symbol.Name, std::move(Failure));
  }
  return Error::success();
}

} // namespace gfxgen
