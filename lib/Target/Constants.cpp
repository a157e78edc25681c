// Which constants have a code of their own, and which fit a literal.

#include "Target/Target.h"

#include "llvm/Support/MathExtras.h"

#include <array>

namespace gfxgen {
namespace {

constexpr unsigned FirstFloatCode = 240;

// 0.5, 1, 2 and 4 with their negatives, then 1/(2 pi). A double is given by its
// high half, which cannot hold the last.
constexpr std::array<uint32_t, 9> Halves = {
    0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4400, 0xc400, 0x3118};
constexpr std::array<uint32_t, 9> Floats = {0x3f000000, 0xbf000000, 0x3f800000,
                                            0xbf800000, 0x40000000, 0xc0000000,
                                            0x40800000, 0xc0800000, 0x3e22f983};
constexpr std::array<uint32_t, 8> Doubles = {0x3fe00000, 0xbfe00000, 0x3ff00000,
                                             0xbff00000, 0x40000000, 0xc0000000,
                                             0x40100000, 0xc0100000};

std::optional<uint8_t> floatCode(std::span<const uint32_t> Table,
                                 uint32_t Bits) {
  for (unsigned Index = 0; Index != Table.size(); ++Index)
    if (Table[Index] == Bits)
      return FirstFloatCode + Index;
  return std::nullopt;
}

bool is64Bit(OperandType Type) {
  return Type == OperandType::B64 || Type == OperandType::F64;
}

} // namespace

std::optional<uint8_t> Target::inlineCode(Operand Constant, OperandType Type) {
  using enum OperandType;
  if (!Constant.isImm())
    return std::nullopt;
  if (Constant.Value == 0)
    return 128;
  if (Constant.Kind == OperandKind::ImmHi)
    return is64Bit(Type) ? floatCode(Doubles, Constant.Value) : std::nullopt;
  if (Type == Mixed)
    Type = Constant.Mods & mod::Half ? F16 : F32;
  int32_t Value =
      is16Bit(Type) ? int16_t(Constant.Value) : int32_t(Constant.Value);
  if (Type != Tuple && Value >= -16 && Value <= 64)
    return Value >= 0 ? 128 + Value : 192 - Value;
  switch (Type) {
  case F16:
    return floatCode(Halves, uint16_t(Value));
  case V2F16:
    return floatCode(Halves, Value);
  case B32:
  case F32:
  case V2B16:
  case V2F32:
    return floatCode(Floats, Value);
  default:
    return std::nullopt;
  }
}

unsigned Target::classifyConstant(Operand Constant, OperandType Type) {
  if (Type == OperandType::Immediate)
    return accept::Bits;
  if (isInlineConstant(Constant, Type))
    return accept::Inline;
  // A double's literal is its high half. Instructions differ in how they extend
  // a 64-bit integer's, so only one with a clear sign bit is safe.
  if (Constant.Kind == OperandKind::ImmHi)
    return Type == OperandType::F64 ? accept::Literal : 0;
  auto Value = int32_t(Constant.Value);
  if (Type == OperandType::F64 || Type == OperandType::Tuple ||
      Type == OperandType::Mixed || (Type == OperandType::B64 && Value < 0))
    return 0;
  return accept::Literal | (llvm::isInt<16>(Value) ? accept::Short : 0) |
         (llvm::isUInt<16>(Constant.Value) ? accept::UShort : 0);
}

} // namespace gfxgen
