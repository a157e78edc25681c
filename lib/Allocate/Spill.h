// Moves values out of a register file that is too full: scalars into the lanes
// of vector registers, and vectors into the accumulation registers or the
// frame. What is cheap to compute is computed again.

#ifndef GFXGEN_ALLOCATE_SPILL_H
#define GFXGEN_ALLOCATE_SPILL_H

#include "Allocate/Allocate.h"
#include "Allocate/Assign.h"

#include "llvm/ADT/Sequence.h"

namespace gfxgen {

/// Where a spilled unit's value is kept.
struct Home {
  enum : uint8_t {
    Register,
    Constant,
    Recomputed,
    Lane,
    /// Accumulation registers for a vector register, and the reverse. An
    /// instruction that can reach the home uses it directly.
    OtherFile,
    Frame,
    FirstLaneOfFrame
  } Kind = Register;
  uint8_t Word = 0; ///< Of the virtual register.
  /// The bits, place in Recipes, lane, virtual register or offset.
  uint32_t Where = 0;

  bool operator==(const Home &) const = default;
};

/// What lasts from one round of spilling to the next.
struct SpillState {
  Allocation &Result;
  /// How many accumulation registers may be homes.
  unsigned Agprs;
  /// With this many lanes taken, further scalars go to the frame.
  unsigned MaxLanes;
  /// Two holders through which they pass: for the value and for its offset.
  Operand Temporaries[2];
  /// By unit: it lives only from a reload to its use, or up to its store.
  std::vector<bool> IsMinimal;

  /// Adds lane holders until they have that many lanes.
  void reserveLanes(MachineFunction &MF, unsigned Lanes);
};

/// What one round has decided.
struct SpillPlan {
  std::vector<Home> Homes; ///< By unit.
  std::vector<const Inst *> Recipes;
  /// By bank and point: how many more values fit. Empty if that is not known.
  std::vector<int32_t> Room[3];
};

/// One round: picks columns, then rewrites the code.
class Spiller {
public:
  Spiller(MachineFunction &MF, const Groups &All, SpillState &State);

  /// Keeps in accumulation registers what would mostly be moved there and back.
  void followAccumulators();
  /// Picks the columns that cost least until at most Limit less Margin are live
  /// at once. Does nothing if Limit is never passed, unless Forced.
  void relievePressure(const BankRules &Rules, unsigned Limit, unsigned Margin,
                       bool Forced);
  void pickGroup(uint32_t Leader);
  bool isOutsideHotLoops(uint32_t Leader);
  unsigned peakPressure(Bank File) const;
  bool hasPicked() const { return !Picked.empty(); }
  /// Whether a loop would pay for the pressure outside it.
  bool burdensLoop() const { return BurdensLoop; }
  /// With Reuse, a reload may come early, and serve later uses, if there is
  /// room.
  void rewrite(bool Reuse);

private:
  struct ColumnFacts {
    float Cost = 0;  ///< Of its reads and writes.
    float Moves = 0; ///< What it would cost in the other file.
    const Inst *Recipe = nullptr;
    uint32_t NumUnits = 0, Depth = 0;
    uint32_t RecipesUsing = 0;
    Bank File = Bank::Scalar;
    bool CanSpill = false, IsWholeWave = false;
    bool MeetsAgprs = false; ///< It is copied to or from one.
    /// Some instruction reads, or names, it and the next as one operand.
    bool ReadWithNext = false, NamedWithNext = false;
    bool IsPicked = false, ToOtherFile = false;
  };
  /// Neighbouring columns that are picked together.
  struct Tuple {
    uint32_t First, End;
    auto columns() const { return llvm::seq(First, End); }
  };
  struct Candidate;

  void surveyColumns();
  void surveyOperands(const Inst &I, const MachineBlock &Block);
  void surveyRecipe(const Inst &I, const MachineBlock &Block);
  bool isConstant(uint32_t Column) const {
    return Columns[Column].NumUnits == 1 && Live.Units[Column].IsConstant;
  }
  bool isWorthRecomputing(uint32_t Column) const;
  Tuple tupleAt(uint32_t First, bool ToOtherFile) const;
  bool reserveAgprs(Tuple Wanted, Point LiveAt);
  void pick(uint32_t Column, bool ToOtherFile);
  std::vector<int32_t> pressureSteps(Bank File) const;
  std::vector<Candidate> findCandidates(Bank File, bool ToOtherFile) const;
  void sweep(Bank File, std::vector<int32_t> Steps, int32_t Target,
             bool ToOtherFile);
  Home newSlot(Bank File, unsigned Size);
  void findHomes();

  MachineFunction &MF;
  const Groups &All;
  const Liveness &Live;
  SpillState &State;
  std::vector<ColumnFacts> Columns;
  std::vector<uint32_t> Picked;
  std::vector<int32_t> AgprsInUse; ///< By point.
  SpillPlan Plan;
  uint32_t DeepestLoop = 0;
  bool BurdensLoop = false;
};

/// Whether an operand in one of the two vector files could be in the other.
bool takesOtherFile(const MachineFunction &MF, const Inst &I, unsigned Index);

/// Adds the stores and reloads for the units that have a home.
void insertSpillCode(MachineFunction &MF, const Liveness &Live,
                     SpillState &State, SpillPlan &Plan);

/// Gives each innermost loop its own copies of the vector registers that it
/// only reads, so that they can be spilled outside it alone.
void copyIntoLoops(MachineFunction &MF);

/// Where no instruction moves between accumulation registers, sends the copies
/// that are left through a vector register. Returns whether there were any.
bool separateAgprCopies(MachineFunction &MF, const Groups &All);

/// A load or store of Value at Offset from Base, or from the start of scratch
/// if Base is None. Index, if any, holds a further offset.
Inst *frameAccess(MachineFunction &MF, bool Stores, Operand Value, Operand Base,
                  Operand Index, uint32_t Offset);
uint32_t maxFrameOffset(const MachineFunction &MF);

} // namespace gfxgen

#endif
