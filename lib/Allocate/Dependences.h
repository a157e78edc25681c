// The dependence graph of one block: the one model of the order that its
// instructions must keep, of how long they take and of the registers they need.

#ifndef GFXGEN_ALLOCATE_DEPENDENCES_H
#define GFXGEN_ALLOCATE_DEPENDENCES_H

#include "Allocate/Pressure.h"

namespace gfxgen {

/// Instructions that move as one: mostly a single one, but also those between
/// which SCC is live, and a tied instruction with the copy that prepares it.
struct Bundle {
  uint32_t First, End; ///< In the block.
  uint32_t FirstPred = 0, FirstSucc = 0, FirstRead = 0, FirstCopy = 0;
  Demand Defines;
  uint16_t Latency = 0;
  uint16_t Issue = 0, VectorIssue = 0; ///< Its instructions; the VALU's.
  uint16_t Kinds = 0;                  ///< As in the mask of a sched.barrier.
  uint8_t Passes = 0, ReadsEarly = 0;
  uint8_t AddendReads = 0; ///< Of a product, how many of its first reads.
  bool IsLoad : 1 = false; ///< Its result arrives late.
  bool IsVectorLoad : 1 = false;
  bool LoadsHalf : 1 = false; ///< It may start before the other half is there.
  bool IsProduct : 1 = false;
  bool ReadsMemory : 1 = false;  ///< That can change.
  bool HasEffect : 1 = false;    ///< On memory, or beyond the program.
  bool Synchronises : 1 = false; ///< A fence, a barrier or its wait.
  /// Keeps its order among its kind: it has an effect, or names a register
  /// that is fixed.
  bool Stays : 1 = false;
  /// It reads what an earlier block or iteration may still be loading.
  bool AwaitsPrefetch : 1 = false;
  bool SetsVariable : 1 = false; ///< In a loop.
  bool EndsRegion : 1 = false;   ///< Nothing moves across it.
  bool IsPinned : 1 = false;     ///< Nor across this, once a pipeline is laid.

  bool isBoundary() const { return EndsRegion || IsPinned; }
};

struct Dependence {
  uint32_t Other : 31;
  uint32_t Waits : 1; ///< For a result, and not only to keep an order.
};

/// A copy within a bank mostly costs neither time nor a register. So it is no
/// node: its source and result are one value, and it goes before its first use.
class DependenceGraph {
public:
  static constexpr uint32_t None = ~0U;

  /// One dword.
  struct Value {
    uint32_t Writer = None;
    uint32_t Readers = 0; ///< And one more if it outlives the block.
    bool IsVector = false;
  };

  uint32_t size() const { return Bundles.size() - 1; }
  const Bundle &operator[](uint32_t Index) const { return Bundles[Index]; }
  const Inst &lastOf(uint32_t Index) const {
    return *Insts[Bundles[Index].End - 1];
  }
  /// In the order of the source.
  llvm::ArrayRef<Dependence> predsOf(uint32_t Index) const {
    return partOf(Preds, &Bundle::FirstPred, Index);
  }
  /// After findSuccessors.
  llvm::ArrayRef<Dependence> succsOf(uint32_t Index) const {
    return partOf(Succs, &Bundle::FirstSucc, Index);
  }
  llvm::ArrayRef<uint32_t> readsOf(uint32_t Index) const {
    return partOf(Reads, &Bundle::FirstRead, Index);
  }
  void findSuccessors();
  void pin(uint32_t Index) { Bundles[Index].IsPinned = true; }
  /// Puts the block's instructions into Order.
  void apply(MachineBlock &Block);

  std::vector<uint32_t> Order;
  std::vector<Value> Values;
  Demand AtStart;
  uint32_t NumLoads = 0;
  bool HasProducts = false, HasPipeline = false;

private:
  friend class DependenceFinder;

  struct Copy {
    uint32_t Position;
    uint32_t Parent, Source; ///< The copy and the bundle that it comes after.
  };

  template <typename T>
  llvm::ArrayRef<T> partOf(const std::vector<T> &All, uint32_t Bundle::*Start,
                           uint32_t Index) const {
    return {All.data() + Bundles[Index].*Start,
            All.data() + Bundles[Index + 1].*Start};
  }

  llvm::ArrayRef<Inst *> Insts;
  std::vector<Bundle> Bundles; ///< And one more.
  std::vector<Dependence> Preds, Succs;
  std::vector<uint32_t> Reads, CopiesRead;
  std::vector<Copy> Copies;
};

/// Counts the registers that are live as bundles run.
class LiveCounter {
public:
  void reset(const DependenceGraph &Code);
  /// Counts a bundle's reads as done, and returns how it changes the pressure.
  Demand retire(uint32_t Index) {
    Demand Change = (*Code)[Index].Defines;
    for (uint32_t Value : Code->readsOf(Index)) {
      const bool Dies = !--Left[Value], IsVector = Code->Values[Value].IsVector;
      Change += {-(Dies && !IsVector), -(Dies && IsVector)};
    }
    return Change;
  }
  void recall(uint32_t Index) {
    for (uint32_t Value : Code->readsOf(Index))
      ++Left[Value];
  }
  uint32_t readersLeft(uint32_t Value) const { return Left[Value]; }

private:
  const DependenceGraph *Code = nullptr;
  std::vector<uint32_t> Left;
};

class DependenceFinder {
public:
  DependenceFinder(const MachineFunction &MF, const PressureEstimate &Pressure);
  void build(uint32_t Block, DependenceGraph &Into);

private:
  static constexpr uint32_t None = DependenceGraph::None;
  /// Marks the number of a copy, among those of bundles.
  static constexpr uint32_t IsCopy = 1U << 31;

  /// The numbers go on from block to block, so old ones need no clearing.
  struct UnitState {
    uint32_t Value = 0, WrittenAt = 0;
    uint32_t ReadAt = 0; ///< First, in this region and since that write.
  };
  /// What loops carry in a unit.
  struct Carried {
    uint32_t GotAs = None;  ///< Of a variable, the unit that it is copied to.
    uint32_t LoadDepth = 0; ///< The depth of the loop that loads it.
  };
  struct AccessKind {
    MemoryAccess Memory;
    bool OrdersAll = false;
    /// Of a load, it is a vector one. Of an effect, the program may count the
    /// vector loads around it.
    bool Counts = false;
    bool operator==(const AccessKind &) const = default;
  };
  struct Accesses {
    AccessKind Kind;
    llvm::SmallVector<uint32_t, 4> Bundles;
  };

  void surveyLoops();
  bool isVariable(Operand Reg) const {
    return Reg.isVirt() && MF.Registers[Reg.Value].IsVariable;
  }
  bool isGet(const Inst &I) const {
    return I.Op == Opcode::COPY && isVariable(I[1]);
  }
  bool sharesValue(const Inst &I) const;
  void findJoins();
  uint32_t valueOf(uint32_t Unit, bool IsVector);
  void setValue(uint32_t Unit, uint32_t Value);
  uint32_t ownerOf(const UnitState &State) const {
    return State.WrittenAt > BlockStart
               ? Owners[State.WrittenAt - BlockStart - 1]
               : None;
  }
  void noteRead(UnitState &State, uint32_t Position) const;
  bool overwrites(const UnitState &State, uint32_t First) const;
  void noteSet(const Inst &Set);
  bool deferCopy(uint32_t Position);
  void addPred(uint32_t Other, bool Waits);
  void addRead(Operand Use, uint32_t Position);
  void addWrite(const Inst &I, Operand Def, uint32_t Position);
  void addTiming(const Inst &I, const InstrInfo &Info);
  void addState(const Inst &I, const InstrInfo &Info);
  Accesses &listFor(llvm::SmallVectorImpl<Accesses> &Lists, AccessKind Kind);
  bool conflict(const AccessKind &Effect, const AccessKind &Load) const;
  void addMemory(const Inst &I, const InstrInfo &Info);
  void addBundle(uint32_t First, uint32_t End);
  void keepCarriedInPlace();
  void obeyMasks();
  void mergeLateEdges();
  void countValues();

  const MachineFunction &MF;
  const PressureEstimate &Pressure;
  std::vector<UnitState> Units;
  std::vector<Carried> InLoops; ///< Empty unless the function has products.
  uint32_t BlockStart = 0, RegionStart = 0, FirstValue = 1;

  // Of the current block.
  DependenceGraph *Code = nullptr;
  uint32_t LoopDepth = 0, EstimateEnd = 0, Current = 0;
  std::vector<uint8_t> JoinsNext;
  std::vector<uint32_t> Owners, Escaping, Kept, LastReaders, M0Readers;
  /// Pairs of a value and the bundle that computes its next iteration's.
  std::vector<std::pair<uint32_t, uint32_t>> Replaced;
  std::vector<std::pair<uint32_t, uint32_t>> LateEdges; ///< To, and from.
  llvm::SmallVector<Accesses, 4> Loads, Effects;
  uint32_t LastStaying = None, LastM0Write = None;
  bool HasMasks = false;
};

} // namespace gfxgen

#endif
