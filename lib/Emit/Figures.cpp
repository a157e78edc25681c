#include "Emit/Figures.h"

#include "Emit/CompiledFunction.h"
#include "Target/Target.h"

#include "llvm/TargetParser/TargetParser.h"

using namespace llvm;

namespace gfxgen {
namespace {

struct WordField {
  uint32_t Address, Plus;
  uint16_t Name, FirstAvailability;
  Figure Source;
  uint8_t Lsb, Width;
  bool OnlyIfSet;
};

struct IsaFigure {
  Figure Which;
  uint32_t Value;
};

constexpr unsigned AccumGranule = 4;

/// A bit that keeps denormal inputs, and one that keeps denormal results.
uint32_t denormalField(DenormalMode Mode) {
  return (Mode.inputsAreZero() ? 0 : 1) | (Mode.outputsAreZero() ? 0 : 2);
}

/// Hardware counts registers in blocks, and leaves the first one out.
uint32_t blocksOf(uint32_t Count, uint32_t Granule) {
  return divideCeil(std::max(Count, 1U), Granule) - 1;
}

} // namespace

#include "Generated/CodeObjectTables.inc"

const HardwareStage &HardwareStage::of(unsigned CallingConvention) {
  for (const HardwareStage &Stage : Stages)
    if (Stage.Convention == CallingConvention)
      return Stage;
  return of(0);
}

Figures::Figures(const Target &Machine) : Machine(Machine) {
  for (const auto &[Which, Value] : IsaFigures[Machine.processorIndex()])
    set(Which, Value);
}

Figures::Figures(const CompiledFunction &Function, const ModuleInfo &Info)
    : Figures(*Function.Info->Machine) {
  setRegisters(Function);
  setMemory(Function, Info);
  setInputs(Function);
  setModes(Function);
  set(Figure::PrefetchLines,
      std::min<uint64_t>(divideCeil(Function.Code.Bytes.size(),
                                    (*this)[Figure::CacheLineBytes]),
                         (*this)[Figure::MaxPrefetchLines]));
  if (Info.Loader == Platform::Mesa) {
    const AMDGPU::IsaVersion Version = AMDGPU::getIsaVersion(Machine.name());
    set(Figure::IsaMajor, Version.Major);
    set(Figure::IsaMinor, Version.Minor);
    set(Figure::IsaStepping, Version.Stepping);
  }
}

void Figures::setRegisters(const CompiledFunction &Function) {
  const Usage &Total = Function.Total;
  const unsigned Allotted =
      std::max({Function.vgprCount(), Function.Info->MinVgprs, 1U});
  set(Figure::VgprCount, Function.vgprCount());
  set(Figure::NextFreeVgpr, Allotted);
  set(Figure::VgprBlocks, blocksOf(Allotted, Machine.vgprCountGranule()));
  set(Figure::AccumBlocks, blocksOf(Total.Vgprs, AccumGranule));
  set(Figure::AccumOffset, ((*this)[Figure::AccumBlocks] + 1) * AccumGranule);
  set(Figure::SgprCount, Function.sgprCount());
  set(Figure::NextFreeSgpr, Function.sgprCount() ? Total.Sgprs : 1);
  set(Figure::SgprBlocks,
      blocksOf(Function.sgprCount(), (*this)[Figure::SgprsInBlock]));
  set(Figure::ReservesVcc, Total.UsesVcc);
  set(Figure::ReservesFlatScratch, Total.UsesFlatScratch);
  set(Figure::SpilledSgprs, Function.Own.SpilledSgprs);
  set(Figure::SpilledVgprs, Function.Own.SpilledVgprs);
}

void Figures::setMemory(const CompiledFunction &Function,
                        const ModuleInfo &Info) {
  const FunctionInfo &Source = *Function.Info;
  const Usage &Total = Function.Total;
  const Limits &Units = Machine.limits();
  const uint32_t LdsBlocks = divideCeil(Source.LdsBytes, Units.LdsGranule);
  set(Figure::GroupBytes, Source.LdsBytes);
  set(Figure::GroupBlocks, LdsBlocks);
  set(Figure::AllottedGroupBytes, LdsBlocks * Units.LdsGranule);
  set(Figure::PixelLdsBlocks,
      divideCeil(LdsBlocks, (*this)[Figure::LdsBlocksInPixelBlock]));
  const uint32_t Barriers = Source.NamedBarrierBytes / hw::NamedBarrierBytes;
  set(Figure::NamedBarrierBlocks,
      divideCeil(Barriers, hw::NamedBarriersInBlock));
  set(Figure::PrivateBytes, Total.StackBytes);
  set(Figure::ScratchBlocks,
      divideCeil(Total.StackBytes * Machine.waveSize(), Units.ScratchGranule));
  // This bit also fills a register, so it must be as the code expects.
  set(Figure::HasScratch,
      Source.IsKernel && !Machine.has(Feature::ArchitectedScratch)
          ? Function.Own.Inputs.has(Input::ScratchWaveOffset)
          : Total.StackBytes || Total.DynamicStack ||
                Function.Own.Inputs.has(Input::ScratchWaveOffset));
  set(Figure::HasDynamicStack,
      Total.DynamicStack && Info.CodeObjectVersion >= 5);
  set(Figure::KernargBytes, Source.Kernargs.Size);
  set(Figure::KernargAlignmentLog2,
      Log2_32(std::max(Source.Kernargs.Alignment, 16U)));
}

void Figures::setInputs(const CompiledFunction &Function) {
  const Resources &Own = Function.Own;
  for (const Input Which : allInputs())
    set(Figure(describe(Which).Figure), Own.Inputs.has(Which));
  set(Figure::LastItemId,
      Own.Inputs.has(Input::ItemIdZ) ? 2 : Own.Inputs.has(Input::ItemIdY));
  set(Figure::UserSgprCount, Own.UserSgprs);
  set(Figure::PreloadedWords, Own.PreloadedWords);
  set(Figure::PixelInputsEnabled, Own.PixelInputsEnabled);
  set(Figure::PixelInputsAllocated, Own.PixelInputsAllocated);
}

void Figures::setModes(const CompiledFunction &Function) {
  const FloatMode &Mode = Function.Info->Mode;
  set(Figure::DenormMode32, denormalField(Mode.Of32));
  set(Figure::DenormMode64, denormalField(Mode.Of64));
  set(Figure::InIeeeMode, Mode.Ieee);
  set(Figure::InDx10ClampMode, Mode.Dx10Clamp);
  set(Figure::InWave32, Machine.waveSize() == 32);
  set(Figure::WaveSizeLog2, Log2_32(Machine.waveSize()));
  set(Figure::InWgpMode, Machine.has(Feature::WorkgroupProcessors) &&
                             !Machine.has(Feature::CuMode));
  set(Figure::InTgSplitMode, Machine.has(Feature::TgSplit));
  set(Figure::HasTrapHandler, Machine.has(Feature::TrapHandler));
  set(Figure::InXnackMode, Machine.xnack());
}

void Figures::forEachWord(
    WordLayout Layout,
    function_ref<void(uint32_t Address, uint32_t Bits)> Visit) const {
  const ArrayRef<WordField> Rows(Fields + Layout.First, Layout.Count);
  uint32_t Bits = 0;
  for (const WordField &Row : Rows) {
    if (Availability[Row.FirstAvailability + Machine.processorIndex()])
      Bits |= (((*this)[Row.Source] + Row.Plus) &
               maskTrailingOnes<uint32_t>(Row.Width))
              << Row.Lsb;
    if (&Row != &Rows.back() && (&Row + 1)->Address == Row.Address)
      continue;
    if (Bits || !Row.OnlyIfSet)
      Visit(Row.Address, std::exchange(Bits, 0));
  }
}

void Figures::forEachName(WordLayout Layout,
                          function_ref<void(const NamedValue &)> Visit) const {
  for (const WordField &Row : ArrayRef(Fields + Layout.First, Layout.Count))
    if (FieldNames[Row.Name] &&
        Availability[Row.FirstAvailability + Machine.processorIndex()])
      Visit({FieldNames + Row.Name, (*this)[Row.Source] + Row.Plus, Row.Lsb,
             Row.Width});
}

} // namespace gfxgen
