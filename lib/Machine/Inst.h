// Machine instructions and their operands, before and after allocation.

#ifndef GFXGEN_MACHINE_INST_H
#define GFXGEN_MACHINE_INST_H

#include "Target/Opcodes.h"

#include <cstdint>
#include <span>

namespace gfxgen {

enum class OperandKind : uint8_t {
  None,  ///< An optional operand left out: `off`, `null`, an unused result.
  Virt,  ///< Dwords [Offset, Offset + Size) of virtual register Value.
  Phys,  ///< Size registers, from number Value on.
  Imm,   ///< A constant's bits; a 64-bit operand sign-extends them.
  ImmHi, ///< The high half of a 64-bit constant whose low half is zero.
  Block, ///< An index into MachineFunction::Blocks.
  Symbol ///< An index into MachineFunction::Symbols, as a 32-bit literal.
};

/// What an operand does to its value on the way into the instruction.
namespace mod {
enum : uint16_t {
  Neg = 1 << 0, ///< Of a packed operand, negates the low lane.
  Abs = 1 << 1,
  NegHi = 1 << 2,
  LoFromHi = 1 << 3, ///< The low lane, or a 16-bit operand, is the high half.
  HiFromLo = 1 << 4, ///< The high lane of a packed operand is the low half.
  Sext = 1 << 5,     ///< Sign-extends the selected bytes.
  /// Sub-dword selection: 0 is all, 1 to 4 are the bytes, 5 and 6 the words.
  SelectShift = 6,
  SelectMask = 7 << SelectShift,
  Half = 1 << 9, ///< A source of mixed precision is a 16-bit float.
};
} // namespace mod

struct Operand {
  uint32_t Value = 0;
  OperandKind Kind : 4 = OperandKind::None;
  uint16_t Offset : 6 = 0;
  uint16_t Size : 6 = 0; ///< In dwords.
  uint16_t Mods = 0;

  // Not an aggregate, which GCC 12 cannot initialise with these bit-fields.
  Operand() = default;

  static Operand make(OperandKind Kind, uint32_t Value, unsigned Size = 1) {
    Operand New;
    New.Value = Value;
    New.Kind = Kind;
    New.Size = Size;
    return New;
  }
  static Operand virt(uint32_t Reg, unsigned Size) {
    return make(OperandKind::Virt, Reg, Size);
  }
  static Operand phys(unsigned Reg, unsigned Size = 1) {
    return make(OperandKind::Phys, Reg, Size);
  }
  static Operand imm(uint32_t Bits, unsigned Size = 1) {
    return make(OperandKind::Imm, Bits, Size);
  }
  static Operand block(uint32_t Index) {
    return make(OperandKind::Block, Index);
  }

  bool isNone() const { return Kind == OperandKind::None; }
  bool isVirt() const { return Kind == OperandKind::Virt; }
  bool isPhys() const { return Kind == OperandKind::Phys; }
  bool isReg() const { return isVirt() || isPhys(); }
  bool isImm() const {
    return Kind == OperandKind::Imm || Kind == OperandKind::ImmHi;
  }
  /// The value of a constant, as a 64-bit operand sees it.
  uint64_t imm64() const {
    return Kind == OperandKind::ImmHi ? uint64_t(Value) << 32
                                      : uint64_t(int64_t(int32_t(Value)));
  }
  /// Count dwords of a register or a constant, from dword First on.
  Operand slice(unsigned First, unsigned Count = 1) const {
    if (isImm())
      return Count == Size ? *this : imm(uint32_t(imm64() >> (32 * First)));
    Operand Part = *this;
    Part.Size = Count;
    if (isVirt())
      Part.Offset += First;
    else
      Part.Value += First;
    return Part;
  }
  /// Whether both are physical registers, with some in common.
  bool overlaps(Operand Other) const {
    return isPhys() && Other.isPhys() && Value < Other.Value + Other.Size &&
           Other.Value < Value + Size;
  }
  bool operator==(const Operand &) const = default;
};
static_assert(sizeof(Operand) == 8);

/// Address spaces as a set.
namespace space {
enum : uint8_t { Global = 1, Lds = 2, Private = 4, Flat = 7 };
} // namespace space

/// The flags of a SOFT_WAIT: the kinds of access that must be complete.
namespace drain {
enum : uint32_t { VectorLoads = 1, VectorStores = 2, Lds = 4 };
} // namespace drain

enum class Ordering : uint8_t {
  NotAtomic,
  Monotonic,
  Acquire,
  Release,
  AcquireRelease,
  Sequential
};
enum class Scope : uint8_t { Thread, Wave, Group, Agent, System };

/// What the source program says about a memory access or a fence.
struct MemoryAccess {
  uint8_t Spaces = 0; ///< What it may touch; for a fence, what it orders.
  Ordering Order = Ordering::NotAtomic;
  Scope Reach = Scope::System;
  bool OneSpace : 1 = false; ///< A "one-as" scope.
  bool Volatile : 1 = false;
  bool Nontemporal : 1 = false;
  bool LastUse : 1 = false;
  bool Invariant : 1 = false; ///< No store can change what it reads.

  bool isSimple() const { return Order == Ordering::NotAtomic && !Volatile; }
  bool operator==(const MemoryAccess &) const = default;
};

/// The operands follow the instruction in memory: results, then sources, both
/// in the order of the instruction's record.
struct Inst {
  Opcode Op;
  uint8_t NumDefs;
  uint8_t NumOperands; ///< Results included.
  uint32_t Flags = 0;  ///< From `flag::`, the one-bit fields.
  /// Of a call or inline assembly, its table entry. Of a load or store, 0 or a
  /// number for its object: accesses with different numbers never meet.
  uint32_t Extra = 0;
  uint32_t Location = 0; ///< In MachineFunction::Locations; 0 for none.
  MemoryAccess Memory;

  Operand *begin() { return reinterpret_cast<Operand *>(this + 1); }
  const Operand *begin() const {
    return reinterpret_cast<const Operand *>(this + 1);
  }
  Operand &operator[](unsigned Index) { return begin()[Index]; }
  const Operand &operator[](unsigned Index) const { return begin()[Index]; }

  std::span<Operand> operands() { return {begin(), NumOperands}; }
  std::span<Operand> defs() { return {begin(), NumDefs}; }
  std::span<Operand> uses() { return operands().subspan(NumDefs); }
  std::span<const Operand> operands() const { return {begin(), NumOperands}; }
  std::span<const Operand> defs() const { return {begin(), NumDefs}; }
  std::span<const Operand> uses() const { return operands().subspan(NumDefs); }
};

} // namespace gfxgen

#endif
