// A processor in the modes that a function is compiled for.

#ifndef GFXGEN_TARGET_TARGET_H
#define GFXGEN_TARGET_TARGET_H

#include "Target/InstrInfo.h"
#include "Target/Opcodes.h"
#include "Target/Operand.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <vector>

namespace gfxgen {

struct FeatureSet {
  uint64_t Words[2] = {};

  bool has(Feature Which) const {
    return Words[unsigned(Which) / 64] >> (unsigned(Which) % 64) & 1;
  }
  void set(Feature Which, bool On) {
    uint64_t Bit = uint64_t(1) << (unsigned(Which) % 64);
    uint64_t &Word = Words[unsigned(Which) / 64];
    Word = On ? Word | Bit : Word & ~Bit;
  }
  bool operator==(const FeatureSet &) const = default;
};

struct ProcessorInfo {
  FeatureSet Features;
  Limits Figures;
  uint32_t NameOffset;
  uint32_t AliasesOffset; ///< Of a list with commas.
  uint32_t FirstInfo;     ///< In tables::InfoOfOpcode.
  uint16_t FirstCode;     ///< In tables::ScalarCodes.
  uint8_t Elf;            ///< EF_AMDGPU_MACH
  uint8_t GenericVersion;

  llvm::StringRef name() const { return tables::Strings + NameOffset; }
};

/// The processor's own name, if Name is another of its names.
llvm::StringRef usualProcessorName(llvm::StringRef Name);

struct RegisterInfo {
  uint32_t NameOffset;
  uint16_t Number, Size;
  bool IsFile, HasHalves;

  llvm::StringRef name() const { return tables::Strings + NameOffset; }
};

struct ModeInfo {
  uint32_t Spelling, Opposite;
  Feature Which, Needs;
  bool ByDefault, ByDefaultUnderHsa;
};

namespace tables {
extern const InstrInfo Infos[];
extern const uint16_t InfoOfOpcode[];
extern const uint8_t ScalarCodes[];
extern const Opcode OpcodesOfJobs[];
extern const uint16_t FirstJob[]; ///< By processor and wave size.
std::span<const ProcessorInfo> processors();
std::span<const RegisterInfo> registers();
std::span<const ModeInfo> modes();
} // namespace tables

/// The register or file that holds a register number, or null.
const RegisterInfo *findRegister(unsigned Number);
/// Reads `v7`, `s[4:7]`, `vcc` or `exec_lo`.
std::optional<Operand> parseRegister(llvm::StringRef Text);

/// What the user said about a mode. The order is that of the ELF flags.
enum class Setting : uint8_t { Unsupported, Any, Off, On };

class Target {
public:
  static constexpr uint8_t NoCode = 0xff;

  /// Features is a list as -mattr takes it, in which the last word on a mode
  /// counts. Words that name no mode are skipped: the processor decides what
  /// instructions there are.
  static llvm::Expected<Target> create(llvm::StringRef Cpu,
                                       llvm::StringRef Features = "",
                                       bool UnderHsa = true);

  const ProcessorInfo &processor() const { return *Processor; }
  unsigned processorIndex() const { return Index; }
  /// Whether its processor is in a set with a bit for each.
  bool isAmong(uint64_t Processors) const { return Processors >> Index & 1; }
  llvm::StringRef name() const { return Processor->name(); }
  const Limits &limits() const { return Processor->Figures; }

  bool has(Feature Which) const { return Features.has(Which); }
  bool has(Opcode Op) const { return info(Op).Available; }
  bool has(Job What) const { return has(opcode(What)); }
  Opcode opcode(Job What) const {
    return tables::OpcodesOfJobs[tables::FirstJob[2 * Index + MaskSize - 1] +
                                 unsigned(What)];
  }
  const InstrInfo &info(Opcode Op) const {
    return tables::Infos[InfoOfOpcode[unsigned(Op)]];
  }
  Setting setting(Feature Mode) const;
  /// Whether memory instructions may be replayed.
  bool xnack() const { return has(Feature::Xnack); }
  unsigned waveSize() const { return 32 * MaskSize; }
  /// The dwords of a lane mask.
  unsigned maskSize() const { return MaskSize; }
  bool dependsOnRuntime() const {
    return has(Feature::AperturesInMemory) || has(Feature::TrapNeedsQueue);
  }
  /// Scratch is reached through a descriptor, and the stack pointer then counts
  /// the bytes of all lanes.
  bool usesBufferScratch() const { return !has(Feature::ArchitectedScratch); }
  unsigned stackScale() const { return usesBufferScratch() ? waveSize() : 1; }
  bool issuesPairs() const {
    return has(Feature::Wave32) && info(opcode(Job::VectorMove)).CanPair;
  }
  Operand exec() const { return Operand::phys(reg::EXEC, MaskSize); }
  /// What the first of Size registers of a bank must be a multiple of.
  unsigned tupleAlignment(bool IsScalar, unsigned Size) const {
    return Size == 1   ? 1
           : !IsScalar ? limits().TupleAlignment
           : Size == 2 ? 2
                       : 4;
  }
  /// In dwords; 0 when it varies.
  unsigned sizeOf(const OperandInfo &Info) const {
    return Info.Sizes[MaskSize - 1];
  }
  /// The code of a scalar register in an operand field, or NoCode.
  uint8_t scalarCode(unsigned Number) const {
    return tables::ScalarCodes[Processor->FirstCode + Number];
  }

  /// The code of a constant that needs no literal.
  static std::optional<uint8_t> inlineCode(Operand Constant, OperandType Type);
  static bool isInlineConstant(Operand Constant, OperandType Type) {
    return inlineCode(Constant, Type).has_value();
  }
  /// The classes (`accept::`) of a constant. With neither Inline nor Literal
  /// among them, it must come in a register.
  static unsigned classifyConstant(Operand Constant, OperandType Type);

  /// The unit in which vector registers are allotted at this wave size.
  unsigned vgprGranule() const { return scaled(limits().VgprGranule); }
  /// The unit in which descriptors count them.
  unsigned vgprCountGranule() const {
    return scaled(limits().VgprCountGranule);
  }
  /// The most vector registers with which that many waves fit a SIMD. With
  /// unified registers, accumulation registers come out of the same budget.
  unsigned vgprBudget(unsigned WavesPerEu) const;
  /// The most numbered scalar registers, likewise.
  unsigned sgprBudget(unsigned WavesPerEu) const;
  /// Scalar registers that a wave is allotted beyond the numbered ones.
  unsigned extraSgprs(bool UsesVcc, bool UsesFlatScratch) const;
  /// What vector and accumulation registers together take from the file.
  unsigned totalVgprs(unsigned Vgprs, unsigned Agprs) const;
  /// The waves that fit a SIMD, given the totals above.
  unsigned occupancy(unsigned Sgprs, unsigned Vgprs) const;
  /// The SIMDs over which a group's waves are spread.
  unsigned simdsPerGroup() const;
  /// The waves that each SIMD must hold for a group of that many lanes to run.
  unsigned wavesPerEuForGroup(unsigned GroupSize) const;

  bool operator==(const Target &) const = default;

private:
  Target(unsigned Index, bool UnderHsa);
  llvm::Error apply(llvm::StringRef Word);
  /// A figure for waves of 64 lanes, at this wave size.
  unsigned scaled(unsigned Figure) const { return Figure * 2 / MaskSize; }

  const ProcessorInfo *Processor;
  const uint16_t *InfoOfOpcode;
  FeatureSet Features;
  FeatureSet Chosen; ///< The modes that the user set either way.
  uint16_t Index;
  uint8_t MaskSize = 2;
};

std::vector<llvm::StringRef> processorNames();

} // namespace gfxgen

#endif
