// The forms of an instruction: its encodings, with roles resolved to operands.
// The encoder, the printer, the parser and the verifier all read these.

#ifndef GFXGEN_TARGET_FORM_H
#define GFXGEN_TARGET_FORM_H

#include "Target/InstrInfo.h"

#include "llvm/Support/MathExtras.h"

namespace gfxgen {

/// What a field holds; td/Schema/Encoding.td has a class for each.
enum class FieldKind : uint8_t {
  Constant,
  Opcode,
  Code,
  Unsigned,
  Signed,
  Distance,
  IsAgpr,
  IsScalar,
  IsPresent,
  IsOneOf,
  Has,
  Lacks,
  Selection,
  Flags,
  Text
};

enum class FieldLayout : uint8_t {
  Hidden,
  Positional,
  Named,
  Listed,
  Grouped,
  Joined
};

/// The half of a dual instruction that a form describes.
enum class DualSlot : uint8_t { None, X, Y };

/// The bits of Value that Mask selects, moved together.
inline uint32_t extractBits(uint32_t Value, uint32_t Mask) {
  if (llvm::isShiftedMask_32(Mask))
    return (Value & Mask) >> llvm::countr_zero(Mask);
  uint32_t Result = 0;
  for (uint32_t Bit = 1; Mask; Mask &= Mask - 1, Bit <<= 1)
    Result |= Value & Mask & -Mask ? Bit : 0;
  return Result;
}

/// The bits of Value, spread over those of Mask.
inline uint32_t depositBits(uint32_t Value, uint32_t Mask) {
  uint32_t Result = 0;
  for (; Mask; Mask &= Mask - 1, Value >>= 1)
    Result |= Value & 1 ? Mask & -Mask : 0;
  return Result;
}

struct Field {
  uint32_t Value;
  uint16_t Format;
  FieldKind Kind;
  FieldLayout Layout;
  uint8_t Operand;
  uint8_t Lo, Width, Shift;
};

struct FormOperand {
  static constexpr uint8_t Unpaged = 254, NoField = 255;
  uint16_t Accepts;
  uint16_t Mods;
  uint8_t Size; ///< Where the type leaves it open and the form does not.
  uint8_t SameAs;
  uint8_t Page = NoField; ///< Which of the mode's pages its field counts in.
};

struct FormatPiece {
  uint32_t Text;
  int32_t Min, Max;
  uint32_t Tested, Shown;
  int32_t Add;

  bool appliesTo(uint32_t Value) const {
    auto Part = int32_t(extractBits(Value, Tested));
    return Part >= Min && Part <= Max;
  }
};

namespace tables {
extern const FormatPiece Pieces[];
} // namespace tables

struct NumberFormat {
  uint32_t Separator, Otherwise;
  uint16_t FirstPiece, NumPieces;
  bool IsClosed; ///< A value that no piece names is illegal.
  bool IsSilentAtZero;

  std::span<const FormatPiece> pieces() const {
    return {tables::Pieces + FirstPiece, NumPieces};
  }
};

namespace tables {
extern const Field Fields[];
extern const FormOperand FormOperands[];
extern const NumberFormat Formats[];
} // namespace tables

struct Form {
  static constexpr unsigned MaxWords = 5;
  static constexpr unsigned FixedWords = 4;

  uint32_t Bits[FixedWords]; ///< What does not depend on the operands.
  uint32_t Mnemonic;
  uint32_t Flags;
  uint16_t FirstField;
  uint16_t FirstOperand;
  uint8_t NumFields;
  uint8_t NumOperands; ///< Optional ones included.
  uint8_t Bytes;       ///< Less a literal.
  bool IsGeneral;
  bool NamesHalves; ///< 16-bit registers are written `v0.l` and `v0.h`.
  DualSlot Slot;

  const char *mnemonic() const { return tables::Strings + Mnemonic; }
  std::span<const Field> fields() const {
    return {tables::Fields + FirstField, NumFields};
  }
  const FormOperand &operand(unsigned Index) const {
    return tables::FormOperands[FirstOperand + Index];
  }
};

namespace tables {
extern const Form Forms[];
} // namespace tables

/// Shortest first.
inline std::span<const Form> formsOf(const InstrInfo &Info) {
  return {tables::Forms + Info.FirstForm, Info.NumForms};
}

/// Whether a number fits a field and, where the field's format lists the legal
/// values, is among them.
bool fitsField(const Field &F, uint32_t Value);

/// Whether an instruction takes that number as the operand of that name: a DPP
/// control or an export target, for example.
bool acceptsNumber(const InstrInfo &Info, Role Name, uint32_t Value);

} // namespace gfxgen

#endif
