// Looks processors and modes up, and works out budgets from their limits.

#include "Target/Target.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace gfxgen {

const RegisterInfo *findRegister(unsigned Number) {
  for (const RegisterInfo &Reg : tables::registers())
    if (Number - Reg.Number < Reg.Size)
      return &Reg;
  return nullptr;
}

std::optional<Operand> parseRegister(StringRef Text) {
  for (const RegisterInfo &Reg : tables::registers()) {
    StringRef Rest = Text;
    if (!Rest.consume_front(Reg.name()))
      continue;
    if (!Reg.IsFile) {
      if (Rest.empty())
        return Operand::phys(Reg.Number, Reg.Size);
      if (Reg.HasHalves && (Rest == "_lo" || Rest == "_hi"))
        return Operand::phys(Reg.Number + (Rest == "_hi"));
      continue;
    }
    bool IsRange = Rest.consume_front("[") && Rest.consume_back("]");
    auto [From, To] =
        IsRange && Rest.contains(':') ? Rest.split(':') : std::pair(Rest, Rest);
    unsigned First, Last;
    if (!From.getAsInteger(10, First) && !To.getAsInteger(10, Last) &&
        First <= Last && Last < Reg.Size && Last - First < 32)
      return Operand::phys(Reg.Number + First, Last - First + 1);
  }
  return std::nullopt;
}

StringRef usualProcessorName(StringRef Name) {
  for (const ProcessorInfo &P : tables::processors())
    if (const StringRef Aliases = tables::Strings + P.AliasesOffset;
        !Name.empty() && Aliases.contains(Name) &&
        is_contained(split(Aliases, ','), Name))
      return P.name();
  return Name;
}

Target::Target(unsigned Index, bool UnderHsa)
    : Processor(&tables::processors()[Index]),
      InfoOfOpcode(tables::InfoOfOpcode + Processor->FirstInfo),
      Features(Processor->Features), Index(Index) {
  for (const ModeInfo &Mode : tables::modes())
    Features.set(Mode.Which,
                 (UnderHsa ? Mode.ByDefaultUnderHsa : Mode.ByDefault) &&
                     has(Mode.Needs));
}

Error Target::apply(StringRef Word) {
  bool On = !Word.consume_front("-");
  Word.consume_front("+");
  for (const ModeInfo &Mode : tables::modes()) {
    bool IsOpposite = Word == tables::Strings + Mode.Opposite;
    if (!IsOpposite && Word != tables::Strings + Mode.Spelling)
      continue;
    // Of a mode with two spellings, only "+" chooses: front ends write both.
    bool HasOpposite = tables::Strings[Mode.Opposite] != 0;
    if (HasOpposite && !On)
      break;
    if (has(Mode.Needs)) {
      Features.set(Mode.Which, On && !IsOpposite);
      Chosen.set(Mode.Which, true);
    } else if (HasOpposite && !IsOpposite) {
      return createStringError(name() + " does not support +" + Word);
    }
  }
  return Error::success();
}

Expected<Target> Target::create(StringRef Cpu, StringRef Features,
                                bool UnderHsa) {
  Cpu = usualProcessorName(Cpu);
  std::span<const ProcessorInfo> All = tables::processors();
  auto Found =
      find_if(All, [&](const ProcessorInfo &P) { return P.name() == Cpu; });
  if (Found == All.end())
    return createStringError(
        "unknown processor '" + Cpu + "'; this build has " +
        join(map_range(All, [](const ProcessorInfo &P) { return P.name(); }),
             ", "));
  Target Result(Found - All.begin(), UnderHsa);
  for (StringRef Word : split(Features, ','))
    if (Word.size() > 1)
      if (Error Failure = Result.apply(Word))
        return Failure;
  if (Result.has(Feature::OnlyWave32) && !Result.has(Feature::Wave32))
    return createStringError(Cpu + " has only waves of 32 lanes");
  Result.MaskSize = Result.has(Feature::Wave32) ? 1 : 2;
  return Result;
}

Setting Target::setting(Feature Mode) const {
  if (Chosen.has(Mode))
    return has(Mode) ? Setting::On : Setting::Off;
  bool Supported = any_of(tables::modes(), [&](const ModeInfo &Info) {
    return Info.Which == Mode && has(Info.Needs);
  });
  return Supported ? Setting::Any : Setting::Unsupported;
}

unsigned Target::vgprBudget(unsigned WavesPerEu) const {
  unsigned Addressable = limits().AddressableVgprs;
  if (has(Feature::UnifiedRegisters))
    Addressable += limits().AddressableAgprs;
  unsigned Share = scaled(limits().VgprFile) / std::max(WavesPerEu, 1U);
  return std::min(Addressable, alignDown(Share, vgprGranule()));
}

unsigned Target::sgprBudget(unsigned WavesPerEu) const {
  const Limits &L = limits();
  if (!L.SgprFile)
    return L.AddressableSgprs;
  unsigned Share = L.SgprFile / std::clamp(WavesPerEu, 1U, L.MaxWaves);
  return std::min(L.AddressableSgprs,
                  alignDown(Share - L.TrapSgprs, L.SgprGranule) -
                      extraSgprs(true, true));
}

unsigned Target::extraSgprs(bool UsesVcc, bool UsesFlatScratch) const {
  UsesFlatScratch |= has(Feature::ArchitectedScratch);
  return std::max({UsesVcc ? 2U : 0U, xnack() ? limits().XnackSgprs : 0,
                   UsesFlatScratch ? limits().FlatScratchSgprs : 0});
}

unsigned Target::totalVgprs(unsigned Vgprs, unsigned Agprs) const {
  if (Agprs && has(Feature::UnifiedRegisters))
    return alignTo(Vgprs, 4) + Agprs;
  return std::max(Vgprs, Agprs);
}

unsigned Target::occupancy(unsigned Sgprs, unsigned Vgprs) const {
  const Limits &L = limits();
  unsigned Allotted = alignTo(std::max(Vgprs, 1U), vgprGranule());
  unsigned Waves = std::min(L.MaxWaves, scaled(L.VgprFile) / Allotted);
  if (L.SgprFile)
    Waves = std::min(Waves, L.SgprFile / std::max(Sgprs, 1U));
  return std::max(Waves, 1U);
}

unsigned Target::simdsPerGroup() const {
  bool Paired = has(Feature::WorkgroupProcessors) && !has(Feature::CuMode);
  return limits().SimdsPerCu * (Paired ? 2 : 1);
}

unsigned Target::wavesPerEuForGroup(unsigned GroupSize) const {
  return divideCeil(divideCeil(GroupSize, waveSize()), simdsPerGroup());
}

std::vector<llvm::StringRef> processorNames() {
  std::vector<llvm::StringRef> Names;
  for (const ProcessorInfo &Processor : tables::processors())
    Names.push_back(Processor.name());
  return Names;
}

} // namespace gfxgen
