// A decoded instruction: how to execute it, and what the checks ask of it.

#ifndef GFXSIM_INSTRUCTION_H
#define GFXSIM_INSTRUCTION_H

#include "Statement.h"

#include "llvm/ADT/ArrayRef.h"

#include <bitset>
#include <memory>

namespace gfxsim {

struct Processor;
struct Wave;

/// How an operand's bits are read, which decides what a constant expands to.
enum class Type : U8 {
  None,
  Int16,
  Int32,
  Unsigned64,
  Signed64,
  F16,
  BF16,
  F32,
  F64,
  PackedF16
};

constexpr unsigned bitsOf(Type T) {
  switch (T) {
  case Type::Int16:
  case Type::F16:
  case Type::BF16:
    return 16;
  case Type::Unsigned64:
  case Type::Signed64:
  case Type::F64:
    return 64;
  default:
    return 32;
  }
}

/// What an instruction is, for the checks. Several may hold.
enum Property : U32 {
  Salu = 1 << 0, ///< Scalar arithmetic; not branches, waits or messages.
  Valu = 1 << 1,
  Smem = 1 << 2,
  Vmem = 1 << 3, ///< Buffer, image, global, scratch and flat.
  Ds = 1 << 4,
  Export = 1 << 5,
  Branch = 1 << 6,
  Flat = 1 << 7, ///< May reach LDS too.
  Sampler = 1 << 8,
  Transcendental = 1 << 9,
  Dpp = 1 << 10,
  Dot = 1 << 11,
  Matrix = 1 << 12,
  LaneAccess = 1 << 13, ///< v_readlane, v_readfirstlane and v_writelane.
  Permlane = 1 << 14,
  ParameterLoad = 1 << 15,
  /// Reads M0 earlier in the pipeline than scalar results arrive.
  ReadsM0Early = 1 << 16,
  /// Writes a result anywhere but at the bottom of its register.
  ShiftsResult = 1 << 17,
  Stores = 1 << 18,
  Atomic = 1 << 19,
  Image = 1 << 20,
  Wait = 1 << 21,
  SaluWritesExec = 1 << 22,
  RayTest = 1 << 23,
  Dual = 1 << 24,
  /// A store at the scope of the system that cannot be atomic.
  SystemStore = 1 << 25,
  /// Counted on asynccnt.
  AsyncCopy = 1 << 26,
  TensorCopy = 1 << 27,
  Prefetch = 1 << 28,
  Gds = 1 << 29,
};

/// Why an instruction reads a register, where a hazard depends on it.
enum class Role : U8 {
  Plain,
  LaneSelect,
  CarryIn,
  Mask,
  StoreData,
  Accumulator,
  Implicit
};

struct RegisterRange {
  U16 First;
  U8 Count;
  Halves Half = BothHalves;
  Role Use = Role::Plain;

  unsigned end() const { return First + Count; }
  bool isVector() const { return First >= Vgpr0; }
  bool overlaps(const RegisterRange &Other) const {
    return First < Other.end() && Other.First < end();
  }
};

/// Numbered SGPRs and VCC.
using SgprSet = std::bitset<Ttmp0>;

/// The part of a decoded instruction that only its own family understands.
struct Form {
  virtual ~Form() = default;
};

struct Instruction {
  void (*Execute)(Wave &, const Instruction &) = nullptr;
  U32 Properties = 0;
  U8 Size = 0;
  U8 WaitStates = 1;
  /// Issue time in the cycle model.
  U8 Cycles = 1;
  /// The length of an MFMA, from which its hazards follow.
  U8 Passes = 0;
  /// On gfx125x, how many vector instructions can issue while a product runs.
  U8 CoexecutionSlots = 0;
  /// The wait on the export counter that interpolation has built in.
  std::optional<U8> ExportLimit;
  /// The MODE bits under which its VGPRs were numbered.
  U8 VgprMsbs = 0;
  U16 Immediate = 0;
  U64 Address = 0;
  /// One bit for each hazard rule that this instruction can start, complete
  /// or end.
  U64 OpensHazards = 0, TripsHazards = 0, ClearsHazards = 0;
  U64 PairsReadByValu = 0;
  SgprSet MasksRead, SgprsWritten;
  /// The instruction that follows in memory, once it has been decoded.
  mutable const Instruction *Next = nullptr;
  /// Without the EXEC mask that every vector instruction reads.
  llvm::SmallVector<RegisterRange, 4> Reads;
  llvm::SmallVector<RegisterRange, 2> Writes;
  std::unique_ptr<Form> Details;
  /// The mnemonic, respelt so that one name serves all generations.
  std::string Name;
  std::string Text;

  bool is(U32 AnyOf) const { return Properties & AnyOf; }
  template <class T> const T &form() const {
    return static_cast<const T &>(*Details);
  }
};

/// Gives one statement its meaning. Each family of instructions has a bind
/// function that returns false for a name that it does not know.
struct Binder {
  const Processor &Cpu;
  unsigned WaveSize;
  llvm::StringRef ImageShape;
  const Statement &S;
  Instruction &I;
  llvm::StringRef Name;
  /// Set when the instruction is known but may not be executed.
  std::string Rule, Complaint;

  /// Records a read, and expands a constant to the bits that it stands for.
  Operand read(Operand Op, Type As = Type::Int32, Role Use = Role::Plain);
  Operand write(Operand Op);
  /// VCC or EXEC, as wide as the wave.
  Operand laneMask(Register Reg) const {
    return Operand::registers(Reg, WaveSize / 32);
  }
  void refuse(llvm::StringRef BrokenRule, const llvm::Twine &Why);

  template <class T> T &makeForm() {
    I.Details = std::make_unique<T>();
    return static_cast<T &>(*I.Details);
  }
};

/// Respells a mnemonic of any generation as the semantic tables do.
std::string canonicalName(llvm::StringRef Mnemonic);

/// Completes the numbers of the VGPRs with the bits that MODE holds.
void addVgprMsbs(Statement &S, U8 Msbs);

bool bindScalar(Binder &B);
bool bindControl(Binder &B);
bool bindBarrier(Binder &B);
bool bindScalarMemory(Binder &B);
/// Second is the other half of a dual-issue instruction.
bool bindVector(Binder &B, const Statement *Second);
bool bindCrossLane(Binder &B);
bool bindScaledConversion(Binder &B);
bool bindTableLookup(Binder &B);
bool bindMatrix(Binder &B);
bool bindTransposingLoad(Binder &B);
bool bindRays(Binder &B);
bool bindLds(Binder &B);
bool bindGdsCounter(Binder &B);
bool bindTensor(Binder &B);
bool bindVectorMemory(Binder &B);
bool bindImage(Binder &B);
bool bindGraphics(Binder &B);

/// The entry of a semantic table with this name, or null.
template <class Table>
auto findByName(const Table &Entries, llvm::StringRef Name) {
  for (const auto &Entry : Entries)
    if (llvm::StringRef(Entry.Name) == Name)
      return &Entry;
  return decltype(&*std::begin(Entries))(nullptr);
}

} // namespace gfxsim

#endif
