// What the records say about an instruction on one processor. gfx-tblgen fills
// these structures, so this header includes nothing that it generates.

#ifndef GFXGEN_TARGET_INSTRINFO_H
#define GFXGEN_TARGET_INSTRINFO_H

#include <cstdint>
#include <span>

namespace gfxgen {

enum class Opcode : uint16_t;
enum class Role : uint8_t;
enum class Unit : uint8_t;

/// How an instruction reads a constant. A packed type reads all 32 bits of one;
/// a constant for both lanes takes `mod::HiFromLo`.
enum class OperandType : uint8_t {
  B16,
  F16,
  B32,
  F32,
  B64,
  F64,
  V2B16,
  V2F16,
  V2F32,
  Mixed,
  LaneMask,
  Tuple,
  Immediate
};

inline bool is16Bit(OperandType Type) {
  return Type == OperandType::B16 || Type == OperandType::F16;
}

/// What an operand is, or may be. An operand is in several classes at once.
namespace accept {
enum : uint16_t {
  Sgpr = 1 << 0,
  Vgpr = 1 << 1,
  Agpr = 1 << 2,
  Inline = 1 << 3,
  Literal = 1 << 4,
  Bits = 1 << 5, ///< A number in a field of the instruction.
  Label = 1 << 6,
  Absent = 1 << 7,
  Vcc = 1 << 8,
  LowVgpr = 1 << 9,
  Short = 1 << 10,
  UShort = 1 << 11,
};
} // namespace accept

inline constexpr uint8_t NoOperand = 0xff;

struct OperandInfo {
  static constexpr uint8_t NotFixed = 0;
  Role Name;
  OperandType Type;
  uint8_t Sizes[2]; ///< In dwords, in wave32 and wave64; 0 when it varies.
  uint16_t Accepts; ///< From `accept::`, in the general encodings.
  uint16_t Mods;    ///< From `mod::`, in the general encodings.
  uint8_t Fixed;    ///< The scalar register that it must be.
  uint8_t TiedTo;   ///< Of a source, the result whose register it shares.

  bool accepts(unsigned Classes) const { return Accepts & Classes; }
  bool isTied() const { return TiedTo != NoOperand; }
};

namespace tables {
extern const OperandInfo Operands[];
extern const char Strings[];
} // namespace tables

struct InstrInfo {
  uint64_t Traits; ///< From `trait::`.
  uint32_t NameOffset;
  uint32_t Flags;               ///< Those of `flag::` that it can encode.
  int32_t MinOffset, MaxOffset; ///< The range of its Offset operand.
  uint16_t FirstOperand;
  uint16_t FirstForm;
  uint16_t Latency, Passes, ReadsEarly; ///< See td/Timing.td.
  /// If CanSwap, the same with sources 0 and 1 exchanged. Of a conditional
  /// branch, the one with the opposite condition.
  Opcode Swapped;
  /// Of a comparison, those that leave in EXEC the lanes for which it is false,
  /// and true. Otherwise the instruction itself.
  Opcode IntoExec[2];
  Unit RunsOn;
  uint8_t NumDefs;
  uint8_t NumOperands; ///< Results included, optional sources not.
  uint8_t NumOptional;
  uint8_t NumForms;
  uint8_t Reads, Writes; ///< From `state::`.
  uint8_t ConstantBus;
  bool Available;
  bool CanSwap;
  /// Source 0 may be a literal if source 1 is a vector register and there are
  /// no modifiers.
  bool ShortFormTakesLiteral;
  /// Operands may have a Select or Sext modifier, if none is a literal.
  bool HasSdwa;
  bool CanPair; ///< It can be half of a dual instruction.
  bool HasTie;  ///< A source shares the register of a result.

  const char *name() const { return tables::Strings + NameOffset; }
  /// Whether it has any of these traits.
  bool is(uint64_t Mask) const { return Traits & Mask; }
  const OperandInfo &operand(unsigned Index) const {
    return tables::Operands[FirstOperand + Index];
  }
  const OperandInfo &source(unsigned Index) const {
    return operand(NumDefs + Index);
  }
  std::span<const OperandInfo> operands() const {
    return {&operand(0), NumOperands};
  }
  /// The position among all operands, or -1.
  int indexOf(Role Name) const {
    for (unsigned Index = 0; Index != NumOperands; ++Index)
      if (operand(Index).Name == Name)
        return Index;
    return -1;
  }
  bool offsetFits(int64_t Offset) const {
    return Offset >= MinOffset && Offset <= MaxOffset;
  }
};

} // namespace gfxgen

#endif
