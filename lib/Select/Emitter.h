// Appends instructions to a machine function, copying operands into the
// registers that the instructions' records demand.

#ifndef GFXGEN_SELECT_EMITTER_H
#define GFXGEN_SELECT_EMITTER_H

#include "Machine/Function.h"

namespace gfxgen {

class Emitter {
public:
  explicit Emitter(MachineFunction &MF) : MF(MF), Machine(MF.Machine) {}

  MachineFunction &MF;
  const Target &Machine;
  uint32_t Location = 0;
  /// The condition that SCC holds, by the caller's numbering; 0 for none.
  uint32_t InScc = 0;

  /// The caller's block, and the first later one that it does not dominate.
  uint32_t Scope = 0, ScopeEnd = 0;

  uint32_t LoopDepth = 0;
  /// A register that equals EXEC, if one is known.
  Operand ExecCopy;

  uint32_t startBlock();
  /// Starts a block into which the lanes of the current one run.
  void continueInNewBlock();
  uint32_t currentBlock() const { return MF.Blocks.size() - 1; }

  /// With the operands as given.
  Inst *append(Opcode Op, llvm::ArrayRef<Operand> Defs,
               llvm::ArrayRef<Operand> Sources);
  Inst *append(Job What, llvm::ArrayRef<Operand> Defs,
               llvm::ArrayRef<Operand> Sources) {
    return append(Machine.opcode(What), Defs, Sources);
  }
  /// With the sources made to fit. A vector register where only a scalar one
  /// fits must hold the same value in all lanes.
  Inst *emit(Opcode Op, llvm::ArrayRef<Operand> Defs,
             llvm::ArrayRef<Operand> Sources, uint32_t Flags = 0);
  /// Likewise, into a new register.
  Operand compute(Job What, llvm::ArrayRef<Operand> Sources);

  Operand newMask();
  Operand newResult(const OperandInfo &Info);
  void copy(Operand To, Operand From);
  void forgetM0() { InM0 = {}; }
  void copyConstant(Operand To, uint64_t Value);
  /// The operand itself, or a copy of it.
  Operand inBank(Bank File, Operand Value);
  /// An immediate if one can hold it, and otherwise scalar registers.
  Operand constant(uint64_t Value, unsigned Size);
  Operand vectorConstant(uint64_t Value, unsigned Size) {
    return cachedCopy(Bank::Vector, Size,
                      Size == 1 ? Operand::imm(Value).imm64() : Value, {});
  }
  /// Dwords of a value, copied if they are not aligned for a tuple.
  Operand part(Operand Whole, unsigned First, unsigned Size);
  bool isAligned(Operand Part) const {
    return !Part.isVirt() ||
           Part.Offset % Machine.tupleAlignment(isScalar(Part), Part.Size) == 0;
  }
  bool isScalar(Operand Value) const {
    return Value.isReg() && MF.bankOf(Value) == Bank::Scalar;
  }
  bool isVector(Operand Value) const {
    return Value.isReg() && MF.bankOf(Value) == Bank::Vector;
  }

private:
  /// A recent copy of a constant or of another bank's register.
  struct Copy {
    uint64_t Key = 0;
    Operand Held;
    uint32_t LastUse = 0;
    uint32_t ScopeEnd = 0;
    bool IsConstant = false;
  };
  class Legaliser;

  bool fitsFormWithConstant(const InstrInfo &Info,
                            llvm::ArrayRef<Operand> Sources) const;
  Copy &entryFor(Bank File, uint64_t Key);
  bool isRecent(const Copy &Entry) const;
  bool hasContended(Operand Scalar);
  Operand cachedCopy(Bank File, unsigned Size, uint64_t Constant,
                     Operand Register);

  Operand InM0; ///< What this block last copied there.
  std::array<Copy, 256> Copies;
  uint32_t Clock = 1, BlockStart = 1, LastCall = 0;
};

/// A loop that runs the code within it once for each distinct value of some
/// operands, which it needs in scalar registers. With none, there is no loop.
class Waterfall {
public:
  /// Replaces each operand by the first active lane's value, and leaves active
  /// only the lanes that agree with it.
  Waterfall(Emitter &Out, llvm::ArrayRef<Operand *> Shared);
  void end() const;

private:
  Emitter &Out;
  uint32_t Head = 0;
  Operand Entered, Remaining;
};

} // namespace gfxgen

#endif
