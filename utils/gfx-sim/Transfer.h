// What all memory instructions share: checked access to the four kinds of
// memory, the movement of data to and from registers, and the atomics.

#ifndef GFXSIM_TRANSFER_H
#define GFXSIM_TRANSFER_H

#include "Machine.h"

namespace gfxsim {

struct Location {
  Space Where;
  /// For scratch, the offset in the lane's own part.
  U64 Address;

  Location operator+(U64 Offset) const { return {Where, Address + Offset}; }
};

/// Each reports a fault if the access is not allowed.
void loadBytes(Wave &W, unsigned Lane, Location At, void *To, unsigned Size);
void storeBytes(Wave &W, unsigned Lane, Location At, const void *From,
                unsigned Size, Access Kind = Access::Store);
void loadThroughScalarCache(Wave &W, U64 Address, void *To, unsigned Size);

/// Gives memory's new value from its old one and the instruction's two data.
using AtomicFn = U64 (*)(U64 Old, U64 Data, U64 Other);

struct AtomicOp {
  AtomicFn Apply = nullptr;
  unsigned Bytes = 0;
};

/// Takes the part of any generation's mnemonic that names operation and type.
std::optional<AtomicOp> findAtomic(llvm::StringRef Name);

/// What one lane moves between its registers and one place in memory.
struct Transfer {
  Access Kind = Access::Load;
  U8 Bytes = 4;
  bool Signed = false;
  /// For a 16-bit access, the half of the register that it uses.
  Halves Half = BothHalves;
  AtomicFn Apply = nullptr;
  /// For a compare-and-swap, Data is the new value and Other the expected one.
  Operand Result, Data, Other;

  /// Reads the width from the words of a mnemonic, such as "ubyte_d16_hi".
  bool parseWidth(llvm::StringRef Words);
  /// Records the registers, once they are set.
  void declare(Binder &B);
  /// Takes data registers in which a compare-and-swap's expected value follows
  /// the new one.
  void bindAtomic(AtomicOp Op, Operand Registers, bool Compares);
  /// The part that moves the Nth word, or the Nth of packed halves.
  Transfer piece(unsigned N, bool Halves) const;
  /// With no location, as beyond a buffer's end, loads zero and stores nothing.
  void run(Wave &W, unsigned Lane, std::optional<Location> At) const;
};

/// The fields of a buffer descriptor.
struct BufferDescriptor {
  U64 Base, Records;
  U32 Stride;
  bool Swizzled, AddsLane = false;
  unsigned IndexStride = 32, ElementBytes = 4, RangeMode;

  BufferDescriptor(const Wave &W, unsigned FirstSgpr);

  /// gfx8 and gfx125x count a buffer's size in bytes, whatever its stride.
  U64 bytes(const Processor &Cpu) const {
    return Cpu.Generation == 8 || Cpu.has(Cdna5)
               ? Records
               : Records * std::max(Stride, 1u);
  }
  /// A shader's descriptors are made up. Each gets memory of its own, without
  /// bounds.
  U64 madeUpBase() const;
};

/// Counts an access to LDS or GDS.
void countDataShareAccess(Wave &W, const Instruction &I);
void readM0Early(Binder &B);
/// Arrives at a barrier in LDS, once the wave's earlier copies have finished.
void arriveAfterCopies(Wave &W, unsigned Lane, U32 Address);

/// Whether a vector atomic returns the old value.
bool returnsOldValue(const Statement &S);

} // namespace gfxsim

#endif
