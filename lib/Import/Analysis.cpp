#include "Import/Analysis.h"

#include "Import/Debug/Debug.h"
#include "Import/Errors.h"
#include "Import/TargetCache.h"
#include "Support/Options.h"
#include "Target/Target.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace llvm;

namespace gfxgen {
namespace {

Platform platformOf(const Triple &Name) {
  switch (Name.getOS()) {
  case Triple::AMDHSA:
    return Platform::Hsa;
  case Triple::AMDPAL:
    return Platform::Pal;
  case Triple::Mesa3D:
    return Platform::Mesa;
  default:
    return Platform::Unknown;
  }
}

Expected<unsigned> codeObjectVersion(const Module &M, const Options &Opts) {
  uint64_t Version = Opts.CodeObjectVersion;
  if (const auto *Flag = mdconst::dyn_extract_or_null<ConstantInt>(
          M.getModuleFlag("amdhsa_code_object_version")))
    Version = Flag->getLimitedValue() / 100;
  if (Version < 4 || Version > 6)
    return createStringError("code object version " + Twine(Version) +
                             " is not supported: use 4, 5 or 6");
  return Version;
}

FloatMode floatModeOf(const Function &F, const Convention &Abi) {
  const auto Keeps = [](DenormalMode Mode) {
    return !Mode.inputsAreZero() || !Mode.outputsAreZero();
  };
  const auto Flag = [&](StringRef Name, bool Default) {
    const Attribute Given = F.getFnAttribute(Name);
    return Given.isValid() ? Given.getValueAsString() == "true" : Default;
  };
  const DenormalMode Of32 = F.getDenormalMode(APFloat::IEEEsingle());
  const DenormalMode Of64 = F.getDenormalMode(APFloat::IEEEdouble());
  return {Of32,
          Of64,
          Keeps(Of32),
          Keeps(Of64),
          Of32 == DenormalMode::getIEEE(),
          Flag("amdgpu-ieee", Abi.Ieee != IeeeSetting::IeeeOff),
          Flag("amdgpu-ieee", Abi.Ieee == IeeeSetting::IeeeOn),
          Flag("amdgpu-dx10-clamp", true),
          F.hasFnAttribute(Attribute::StrictFP) ||
              Intrinsic::getDeclarationIfExists(F.getParent(),
                                                Intrinsic::set_rounding) ||
              Intrinsic::getDeclarationIfExists(F.getParent(),
                                                Intrinsic::amdgcn_s_setreg)};
}

/// In the order of their numbers in the text.
void nameGlobals(Module &M) {
  unsigned Count = 0;
  for (GlobalValue &Global :
       concat<GlobalValue>(M.globals(), M.aliases(), M.functions()))
    if (!Global.hasName())
      Global.setName("__unnamed_" + Twine(++Count));
}

Error describeShader(FunctionInfo &Info, const Function &F) {
  Info.FallsThrough = Info.Abi->Return == ReturnKind::FallThrough &&
                      !F.getReturnType()->isVoidTy() &&
                      !F.getReturnType()->isEmptyTy();
  Info.ReturnsHelperLanes = F.hasFnAttribute("amdgpu-ps-wqm-outputs");
  unsigned Colour = 1, Depth = 0;
  if (Error Failure = readNumbers(F, "amdgpu-color-export", {&Colour, 1}))
    return Failure;
  if (Error Failure = readNumbers(F, "amdgpu-depth-export", {&Depth, 1}))
    return Failure;
  Info.ExportsColour = Colour;
  Info.ExportsDepth = Depth;
  return readNumbers(F, "amdgpu-git-ptr-high", {&Info.PalTableHigh, 1});
}

Error readLaunchModes(FunctionInfo &Info, const Function &F) {
  const Target &Machine = *Info.Machine;
  unsigned Cluster[3] = {};
  if (Error Failure = readNumbers(F, "amdgpu-cluster-dims", Cluster))
    return Failure;
  if (count(Cluster, 0U) != 3 && !Machine.has(Feature::Clusters))
    return inFunction(F, "\"amdgpu-cluster-dims\" asks for clusters, which " +
                             Machine.name() + " lacks");
  if (Error Failure = readNumbers(F, "amdgpu-dynamic-vgpr-block-size",
                                  {&Info.VgprBlock, 1}))
    return Failure;
  if (Info.VgprBlock &&
      (!Machine.has(Job::AllocateVgprs) || Machine.waveSize() != 32 ||
       (Info.IsKernel ? Info.Loader == Platform::Hsa
                      : Info.IsEntryPoint &&
                            F.getCallingConv() != CallingConv::AMDGPU_CS) ||
       (Info.VgprBlock != hw::SmallVgprBlock &&
        Info.VgprBlock != hw::LargeVgprBlock)))
    return inFunction(
        F,
        "\"amdgpu-dynamic-vgpr-block-size\" needs a processor "
        "with s_alloc_vgpr, waves of 32 lanes, compute code for a loader other "
        "than HSA, and blocks of " +
            Twine(hw::SmallVgprBlock) + " or " + Twine(hw::LargeVgprBlock) +
            " registers");
  return Error::success();
}

Error describe(FunctionInfo &Info, const Function &F, const Options &Opts) {
  const CallingConv::ID Convention = F.getCallingConv();
  F.arg_begin(); // LLVM makes arguments on first use, which must not be a race.
  Info.Symbol = symbolOf(F);
  Info.IsDefined = !F.isDeclarationForLinker();
  Info.Abi = findConvention(Convention);
  if (Info.Abi) {
    Info.IsKernel = Info.Abi->Source == ArgumentsFrom::KernargSegment;
    Info.IsEntryPoint = Info.Abi->IsEntryPoint;
  }
  if (!Info.IsDefined)
    return Error::success();
  if (!Info.Abi)
    return inFunction(F, "calling convention " + Twine(Convention) +
                             " is not supported");
  Info.IsExact = F.isDefinitionExact();
  Info.Place = placementOf(F);
  Info.Mode = floatModeOf(F, *Info.Abi);
  Info.Optimise = Opts.OptLevel > 0 && !F.hasOptNone();
  constexpr StringLiteral Listing = "+DumpCode";
  Info.WantsListing = StringRef(Opts.Features).contains_insensitive(Listing) ||
                      F.getFnAttribute("target-features")
                          .getValueAsString()
                          .contains_insensitive(Listing);
  if (Error Failure = readLaunchModes(Info, F))
    return Failure;
  Info.IsGraphics =
      !Info.Abi->IsChained &&
      !is_contained({CallingConv::AMDGPU_KERNEL, CallingConv::AMDGPU_CS,
                     CallingConv::C, CallingConv::Fast, CallingConv::Cold},
                    Convention);
  Info.IsShaderFunction =
      !Info.IsEntryPoint && Info.Abi->Ieee != IeeeSetting::IeeeOn;
  Info.Shader = findStage(Convention);
  return Info.Shader ? describeShader(Info, F) : Error::success();
}

Error listFunctions(SourceModule &Info, const TargetCache &Targets,
                    const Options &Opts) {
  Info.Functions.reserve(Info.Source->size());
  Info.Indices.reserve(Info.Source->size());
  for (const Function &F : *Info.Source) {
    if (F.isIntrinsic())
      continue;
    Info.Indices[&F] = Info.Sources.size();
    Info.Sources.push_back(&F);
    FunctionInfo &Own = Info.Functions.emplace_back();
    Own.Machine = &Targets.of(F);
    Own.Loader = Info.Loader;
    if (Error Failure = describe(Own, F, Opts))
      return Failure;
  }
  return Error::success();
}

Error checkWaveSizes(const FunctionInfo &Caller, const SourceModule &Info) {
  for (const uint32_t Index : Caller.Callees) {
    const FunctionInfo &Callee = Info.Functions[Index];
    if (Callee.IsDefined &&
        Callee.Machine->waveSize() != Caller.Machine->waveSize())
      return createStringError(
          "it runs in waves of " + Twine(Caller.Machine->waveSize()) +
          " lanes, but its callee '" + Callee.Symbol.Name + "' in waves of " +
          Twine(Callee.Machine->waveSize()));
  }
  return Error::success();
}

} // namespace

Error readNumbers(const Function &F, StringRef Attribute,
                  std::span<unsigned> Values) {
  const StringRef Text = F.getFnAttribute(Attribute).getValueAsString();
  if (Text.empty())
    return Error::success();
  size_t Count = 0;
  for (const StringRef Number : split(Text, ',')) {
    if (Count == Values.size() || Number.trim().getAsInteger(0, Values[Count]))
      return inFunction(F, "cannot read the attribute \"" + Attribute +
                               "\"=\"" + Text + "\"");
    ++Count;
  }
  return Error::success();
}

Expected<SourceModule> analyseModule(Module &M, const TargetCache &Targets,
                                     const Options &Opts) {
  nameGlobals(M);
  const Triple &Name = M.getTargetTriple();
  SourceModule Info;
  Info.Source = &M;
  Info.Triple = join_items('-', Name.getArchName(), Name.getVendorName(),
                           Name.getOSName(), Name.getEnvironmentName());
  Info.Loader = platformOf(Name);
  Info.Machine = &Targets.ofModule();
  if (Error Failure =
          codeObjectVersion(M, Opts).moveInto(Info.CodeObjectVersion))
    return Failure;

  if (Error Failure = listFunctions(Info, Targets, Opts))
    return Failure;
  buildCallGraph(Info, Opts.Threads);
  for (FunctionInfo &Function : Info.Functions) {
    if (Error Failure = checkWaveSizes(Function, Info))
      return inFunction(Function.Symbol.Name, std::move(Failure));
    if (Function.IsKernel && Function.IsDefined)
      if (Error Failure = layOutKernargs(Function, Info))
        return Failure;
  }
  for (const auto Step : {layOutLds, budgetRegisters, describeGlobals,
                          readMetadata, readDebugInfo, gatherAsmScope})
    if (Error Failure = Step(Info))
      return Failure;
  return Info;
}

} // namespace gfxgen
