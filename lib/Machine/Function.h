// A function of machine instructions, and what the passes learn about it.

#ifndef GFXGEN_MACHINE_FUNCTION_H
#define GFXGEN_MACHINE_FUNCTION_H

#include "Machine/FunctionBase.h"
#include "Machine/Inst.h"
#include "Support/Copy.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Allocator.h"

#include <optional>
#include <vector>

namespace gfxgen {

enum class Bank : uint8_t { Scalar, Vector, Accumulator };

struct VirtualRegister {
  static constexpr uint16_t Anywhere = 0xffff;
  Bank File;
  uint8_t Size;
  uint16_t Fixed = Anywhere; ///< The physical register that it must get.
  bool IsMask = false;
  bool IsVariable = false; ///< Carries a value from block to block.
  /// Its lanes hold spilled scalars, so it is live everywhere.
  bool HoldsLanes = false;
  /// A vector register whose inactive lanes matter too. It follows the wave's
  /// graph, and a copy under another EXEC does not hold the same value.
  bool IsWholeWave = false;

  bool isFixed() const { return Fixed != Anywhere; }
};

/// Blocks are in layout order. A block runs into the next one unless it ends
/// in a jump or a return, and its branches are its last instructions.
struct MachineBlock {
  std::vector<Inst *> Insts;
  /// Where the wave may go next. This graph governs scalar registers, waits
  /// and hazards.
  llvm::SmallVector<uint32_t, 2> Succs;
  /// Where a lane may go next. This graph governs vector registers.
  llvm::SmallVector<uint32_t, 2> LaneSuccs;
  uint32_t LoopDepth = 0;
  /// The first later block at which lanes may wait while this one runs, or 0.
  uint32_t FirstWaiting = 0;
  /// The later blocks before this one lie in its loop, and are reached only
  /// through it.
  uint32_t ScopeEnd = 0;
};

/// Inline assembly that no record expresses.
struct AssembledCode {
  llvm::ArrayRef<uint32_t> Words;
  uint64_t Hazards; ///< Those that it may start.

  /// A word, and the number of a label in the function or of its symbol.
  struct Link {
    uint32_t Word, Index;
  };
  llvm::SmallVector<Link, 0> Labels, Branches, Addresses;
};

/// A scalar register that is given a constant in one block, and only read.
struct HeldConstant {
  uint64_t Value;
  Operand Register;
  uint32_t Block;
};

struct MachineFunction : FunctionBase {
  explicit MachineFunction(FunctionBase Base) : FunctionBase(std::move(Base)) {}

  std::vector<MachineBlock> Blocks;
  std::vector<VirtualRegister> Registers;
  std::vector<HeldConstant> Constants; ///< Until they are shared.
  std::vector<AssembledCode> RawCode;  ///< By the Extra of a RAW_CODE.
  /// Scalar registers that nothing else uses, for branches beyond 128 KB.
  std::optional<uint16_t> LongBranchPair;
  /// The rule behind each instruction, if firings are counted.
  llvm::DenseMap<const Inst *, const char *> Origins;
  llvm::BumpPtrAllocator Arena;

  /// A new instruction whose operands are all None, in no block yet.
  Inst *allocate(Opcode Op, unsigned NumDefs, unsigned NumOperands) {
    Inst *New = allocateHead(Op, NumDefs, NumOperands);
    std::uninitialized_default_construct_n(New->begin(), NumOperands);
    return New;
  }
  Inst *create(Opcode Op, llvm::ArrayRef<Operand> Defs,
               llvm::ArrayRef<Operand> Sources) {
    Inst *New = allocateHead(Op, Defs.size(), Defs.size() + Sources.size());
    copyFew(Sources, copyFew(Defs, New->begin()));
    return New;
  }
  Inst *create(Job What, llvm::ArrayRef<Operand> Defs,
               llvm::ArrayRef<Operand> Sources) {
    return create(Machine.opcode(What), Defs, Sources);
  }
  Operand newRegister(Bank File, unsigned Size,
                      unsigned Fixed = VirtualRegister::Anywhere) {
    Registers.emplace_back() = {File, uint8_t(Size), uint16_t(Fixed)};
    return Operand::virt(Registers.size() - 1, Size);
  }
  /// Whether an instruction may write vector registers in inactive lanes.
  bool writesInactiveLanes(const Inst &I) const {
    return I.Op == Opcode::INLINE_ASM
               ? mayIgnoreExec(AsmTexts[I.Extra])
               : Machine.info(I.Op).is(trait::IgnoresExec);
  }
  bool writesExec(const Inst &I) const {
    return Machine.info(I.Op).Writes & state::UsesExec ||
           llvm::any_of(I.defs(), [](Operand Def) {
             return Def.overlaps(Operand::phys(reg::EXEC, 2));
           });
  }
  Bank bankOf(Operand Reg) const {
    if (Reg.isVirt())
      return Registers[Reg.Value].File;
    return Reg.Value >= reg::A0   ? Bank::Accumulator
           : Reg.Value >= reg::V0 ? Bank::Vector
                                  : Bank::Scalar;
  }

private:
  Inst *allocateHead(Opcode Op, unsigned NumDefs, unsigned NumOperands) {
    void *Memory = Arena.Allocate(sizeof(Inst) + NumOperands * sizeof(Operand),
                                  alignof(Inst));
    return new (Memory) Inst{Op, uint8_t(NumDefs), uint8_t(NumOperands)};
  }
  bool mayIgnoreExec(llvm::StringRef Assembly) const;

  /// The names of the instructions that ignore EXEC, once assembly has asked.
  mutable std::vector<llvm::StringRef> IgnoringExec;
};

} // namespace gfxgen

#endif
