// An instruction as LLVM's disassembler spells it, taken apart. The text is
// the one form that means the same on every generation.

#ifndef GFXSIM_STATEMENT_H
#define GFXSIM_STATEMENT_H

#include "Numbers.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace gfxsim {

/// One numbering for all registers. SGPR n is n.
enum Register : U16 {
  NumSgprs = 106,
  Vcc = 106,
  Ttmp0 = 108,
  M0 = 124,
  Exec = 126,
  FlatScratch = 128,
  XnackMask = 130,
  NumScalarRegisters = 132,
  Vgpr0 = 256,
  Agpr0 = Vgpr0 + 1024,
  NumRegisters = Agpr0 + 256,
};

std::string registerName(unsigned Reg);

/// Where flat addresses reach LDS and scratch: 4 GiB each.
constexpr U64 SharedAperture = 0x0002'0000'0000'0000;
constexpr U64 PrivateAperture = 0x0003'0000'0000'0000;
/// On gfx125x, the top six bits of each flat address of scratch.
constexpr U64 GlobalScratchAperture = 0x1000'0000'0000'0000;

/// The halves of a register that an operand names.
enum Halves : U8 { LowHalf = 1, HighHalf = 2, BothHalves = 3 };

struct Operand {
  enum Kinds : U8 {
    Absent, ///< Also "off" and "null": reads as zero, and drops a write.
    Scalar,
    Vector,
    Integer, ///< An inline constant.
    Real,    ///< An inline constant; Value holds it as a double.
    Literal,
    Aperture,
    Scc,
    VccZero,
    ExecZero,
    FlatScratchBase, ///< From the bit in Value on.
  };
  Kinds Kind = Absent;
  Halves Half = BothHalves;
  bool Neg = false, Abs = false, SignExtend = false;
  bool IsLongLiteral = false; ///< It has 64 bits of its own.
  U8 Count = 0;
  U16 Reg = 0;
  U64 Value = 0;

  bool isRegister() const { return Kind == Scalar || Kind == Vector; }
  bool isConstant() const { return Kind >= Integer && Kind <= Aperture; }
  explicit operator bool() const { return Kind != Absent; }

  static Operand registers(unsigned First, unsigned Count = 1) {
    return {.Kind = First >= Vgpr0 ? Vector : Scalar,
            .Count = U8(Count),
            .Reg = U16(First)};
  }
  static Operand integer(U64 Value) {
    return {.Kind = Integer, .Value = Value};
  }
};

struct Statement {
  /// Without the suffix that names the encoding.
  llvm::StringRef Mnemonic;
  llvm::SmallVector<Operand, 6> Operands;
  /// An image's non-sequential address registers, which take one absent
  /// operand's place in Operands.
  llvm::SmallVector<Operand, 4> AddressList;
  llvm::SmallVector<std::pair<llvm::StringRef, llvm::StringRef>, 6> Modifiers;
  /// The instruction's first eight bytes, for immediates printed as prose.
  U64 Encoding = 0;

  /// The text must outlive the statement.
  Statement(llvm::StringRef Text, U64 Encoding);

  std::optional<llvm::StringRef> modifier(llvm::StringRef Name) const;
  bool has(llvm::StringRef Name) const { return modifier(Name).has_value(); }
  I64 number(llvm::StringRef Name, I64 Default = 0) const;
  /// Packs a list such as op_sel:[0,1], its first element lowest.
  U32 list(llvm::StringRef Name, U32 Default = 0, unsigned BitsEach = 1) const;
  U16 immediate16() const { return Encoding; }
  /// An absent operand beyond the last.
  Operand operator[](size_t Index) const {
    return Index < Operands.size() ? Operands[Index] : Operand();
  }
};

} // namespace gfxsim

#endif
