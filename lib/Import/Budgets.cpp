// Works out how many registers each function may use, so that the largest group
// of any entry point that reaches it can still be launched.

#include "Import/Analysis.h"

#include "Import/Errors.h"
#include "Target/Target.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace gfxgen {
namespace {

/// Attributes are hints, and yield to what any code needs. A call needs the
/// registers that its convention names and some that it preserves; even the
/// largest group leaves those.
constexpr unsigned FewestSgprs = 24, FewestSgprsForCalls = 72;
constexpr unsigned FewestVgprs = 8, FewestVgprsForCalls = 64;
/// Where a product must write them, its result needs this many.
constexpr unsigned FewestAgprs = 32;

Error readGroupSize(FunctionInfo &Info, const Function &F) {
  const bool IsGraphics = Info.IsEntryPoint && !Info.IsKernel &&
                          F.getCallingConv() != CallingConv::AMDGPU_CS;
  Info.MaxGroupSize = IsGraphics ? Info.Machine->waveSize() : LargestGroup;
  unsigned Sizes[] = {1, Info.MaxGroupSize};
  if (Error Failure = readNumbers(F, "amdgpu-flat-work-group-size", Sizes))
    return Failure;
  if (Sizes[0] && Sizes[0] <= Sizes[1] && Sizes[1] <= LargestGroup)
    std::tie(Info.MinGroupSize, Info.MaxGroupSize) = {Sizes[0], Sizes[1]};
  const MDNode *Required = F.getMetadata("reqd_work_group_size");
  if (Info.IsEntryPoint && Required && Required->getNumOperands() == 3)
    for (const auto [Size, Operand] :
         zip(Info.RequiredSize, Required->operands()))
      if (const auto *Number =
              mdconst::dyn_extract_or_null<ConstantInt>(Operand))
        Size = Number->getLimitedValue(UINT32_MAX);
  return Error::success();
}

/// The waves on a SIMD when LDS and barriers alone limit the groups.
unsigned wavesThatFit(const FunctionInfo &Info, unsigned GroupSize) {
  const Target &Machine = *Info.Machine;
  const Limits &Has = Machine.limits();
  const unsigned Simds = Machine.simdsPerGroup();
  const unsigned Units = Simds / Has.SimdsPerCu;
  const unsigned GroupWaves = divideCeil(GroupSize, Machine.waveSize());
  unsigned Groups = Has.MaxWaves * Simds / GroupWaves;
  if (GroupWaves > 1)
    Groups = std::min(Groups, Has.GroupsPerCu * Units);
  if (Info.LdsBytes)
    Groups = std::min<unsigned>(
        Groups, Has.LdsBytes * Units / alignTo(Info.LdsBytes, Has.LdsGranule));
  return std::clamp<unsigned>(divideCeil(Groups * GroupWaves, Simds), 1,
                              Has.MaxWaves);
}

Error readWaves(FunctionInfo &Info, const Function &F) {
  const Target &Machine = *Info.Machine;
  const unsigned Most = Machine.limits().MaxWaves;
  Info.MinWaves = Machine.wavesPerEuForGroup(Info.MaxGroupSize);
  Info.MaxWaves =
      std::max({wavesThatFit(Info, Info.MinGroupSize),
                wavesThatFit(Info, Info.MaxGroupSize), Info.MinWaves});
  unsigned Asked[] = {Info.MinWaves, Most};
  if (Error Failure = readNumbers(F, "amdgpu-waves-per-eu", Asked))
    return Failure;
  if (!Asked[1])
    Asked[1] = Most;
  if (Asked[0] > Asked[1] || Asked[1] < Info.MinWaves)
    return Error::success();
  if (Asked[1] < Info.MaxWaves) {
    Info.MaxWaves = Asked[1];
    if (Machine.vgprBudget(Asked[1] + 1) < Machine.vgprBudget(Asked[1]))
      Info.MinVgprs = Machine.vgprBudget(Asked[1] + 1) + 1;
  }
  Info.MinWaves = std::clamp(Asked[0], Info.MinWaves, Info.MaxWaves);
  return Error::success();
}

/// What the entry points that reach a function ask of it.
struct Demand {
  unsigned MinGroupSize = LargestGroup, MaxGroupSize = 0;
  unsigned MinWaves = 0, MaxWaves = 0;

  /// Returns whether that changed anything.
  bool include(const Demand &Other) {
    const Demand Before = *this;
    MinGroupSize = std::min(MinGroupSize, Other.MinGroupSize);
    MaxGroupSize = std::max(MaxGroupSize, Other.MaxGroupSize);
    MinWaves = std::max(MinWaves, Other.MinWaves);
    MaxWaves = std::max(MaxWaves, Other.MaxWaves);
    return *this != Before;
  }
  bool operator==(const Demand &) const = default;
};

void handDown(SourceModule &Info) {
  const uint32_t Unknown = Info.Functions.size();
  std::vector<Demand> Demands(Unknown + 1);
  std::vector<uint32_t> Work;
  const auto Give = [&](uint32_t Index, const Demand &Wanted) {
    if (Demands[Index].include(Wanted))
      Work.push_back(Index);
  };
  for (const auto [Index, F] : enumerate(Info.Functions))
    if (F.IsDefined && (!F.AllCallersKnown ||
                        Info.sourceOf(F).hasFnAttribute("amdgpu-waves-per-eu")))
      Give(Index, {F.MinGroupSize, F.MaxGroupSize, F.MinWaves, F.MaxWaves});
  while (!Work.empty()) {
    const uint32_t Index = Work.back();
    Work.pop_back();
    if (Index == Unknown) {
      for (const auto [Callee, F] : enumerate(Info.Functions))
        if (F.isOpenToUnknownCallers())
          Give(Callee, Demands[Index]);
      continue;
    }
    for (const uint32_t Callee : Info.Functions[Index].Callees)
      Give(Callee, Demands[Index]);
    if (Info.Functions[Index].reachesUnknown())
      Give(Unknown, Demands[Index]);
  }
  for (const auto [F, Wanted] : zip(Info.Functions, Demands))
    if (Wanted.MaxGroupSize && !F.IsEntryPoint)
      std::tie(F.MinGroupSize, F.MaxGroupSize, F.MinWaves, F.MaxWaves) =
          std::tie(Wanted.MinGroupSize, Wanted.MaxGroupSize, Wanted.MinWaves,
                   Wanted.MaxWaves);
}

Error setBudget(FunctionInfo &Info, const Function &F, bool ReservesAgprs) {
  const Target &Machine = *Info.Machine;
  const Limits &Has = Machine.limits();
  unsigned AskedSgprs = 0, AskedVgprs = 0;
  if (Error Failure = readNumbers(F, "amdgpu-num-sgpr", {&AskedSgprs, 1}))
    return Failure;
  if (Error Failure = readNumbers(F, "amdgpu-num-vgpr", {&AskedVgprs, 1}))
    return Failure;
  const bool IsUnified = Machine.has(Feature::UnifiedRegisters);
  unsigned Sgprs = Machine.sgprBudget(Info.MinWaves);
  unsigned Vgprs = Machine.vgprBudget(Info.MinWaves);
  if (AskedSgprs > Machine.extraSgprs(true, true))
    Sgprs = std::min(Sgprs, AskedSgprs - Machine.extraSgprs(true, true));
  if (AskedVgprs && AskedVgprs < Vgprs)
    Vgprs = std::min(Vgprs, IsUnified ? 2 * AskedVgprs : AskedVgprs);
  if (Info.VgprBlock)
    Vgprs = std::min(Vgprs, hw::MaxVgprBlocks * Info.VgprBlock);
  // A caller in another object reserves no more than the convention names.
  if (!Info.IsEntryPoint && !F.hasLocalLinkage() &&
      Has.AddressableVgprs > hw::VgprsInPage)
    Vgprs = std::min<unsigned>(Vgprs, hw::VgprsInPage);
  const bool MeetsCalls = Info.meetsCalls();
  Info.MaxSgprs =
      std::max(Sgprs, MeetsCalls ? FewestSgprsForCalls : FewestSgprs);
  Vgprs = std::max(Vgprs, MeetsCalls ? FewestVgprsForCalls : FewestVgprs);
  Info.MaxVgprs = std::min<unsigned>(
      IsUnified && ReservesAgprs ? alignTo(Vgprs / 2, 4) : Vgprs,
      Has.AddressableVgprs);
  unsigned Agprs[] = {0, Has.AddressableAgprs};
  if (!MeetsCalls && !ReservesAgprs && Has.AddressableAgprs)
    if (Error Failure = readNumbers(F, "amdgpu-agpr-alloc", Agprs))
      return Failure;
  if (IsUnified && Agprs[0])
    Info.MaxVgprs = std::min<unsigned>(
        Info.MaxVgprs, Vgprs - std::min<unsigned>(alignTo(Agprs[0], 4),
                                                  alignDown(Vgprs / 2, 4)));
  Info.MaxAgprs =
      std::min({IsUnified ? Vgprs - Info.MaxVgprs : Vgprs,
                std::max({Agprs[0], Agprs[1], IsUnified ? 0 : FewestAgprs}),
                Has.AddressableAgprs});
  return Error::success();
}

} // namespace

Error budgetRegisters(SourceModule &Info) {
  // A shared file is split once for a kernel and all of its callees.
  bool CallsNameAgprs = false;
  for (FunctionInfo &F : Info.Functions) {
    if (!F.IsDefined)
      continue;
    if (Error Failure = readGroupSize(F, Info.sourceOf(F)))
      return Failure;
    if (Error Failure = readWaves(F, Info.sourceOf(F)))
      return Failure;
    CallsNameAgprs |= F.NamesAgprs && F.meetsCalls();
  }
  handDown(Info);
  for (FunctionInfo &F : Info.Functions)
    if (F.IsDefined)
      if (Error Failure =
              setBudget(F, Info.sourceOf(F),
                        F.meetsCalls() ? CallsNameAgprs : F.NamesAgprs))
        return Failure;
  return Error::success();
}

} // namespace gfxgen
