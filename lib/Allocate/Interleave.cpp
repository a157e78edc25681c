// Keeps the order until an instruction would wait, and fills that time with
// later ones that are ready. Where waiting takes an instruction of its own,
// this shortens the code too. A matrix unit is given a product whenever it is
// free, and all other work hides behind the passes. The wave arrives at a
// barrier as soon as it can, so that the others need not wait for its products.

#include "Allocate/Schedule.h"

#include "llvm/ADT/BitVector.h"

using namespace llvm;

namespace gfxgen {
namespace {

/// How many bundles ahead to look.
constexpr uint32_t ShortWindow = 56, WindowAmongProducts = 256;
/// Among products, how far arithmetic may move if that takes a register, and
/// how far if that is one of the last.
constexpr uint32_t Far = 96, Near = 32;
/// Arithmetic is better kept for the passes of products than spent on a load's
/// whole latency, of which other waves cover the most.
constexpr uint32_t LoadDiscount = 4;

/// Whether most of it could hide behind the passes of products.
bool isArithmeticScarce(const DependenceGraph &Code) {
  uint32_t Passes = 0, Arithmetic = 0;
  for (uint32_t Index : Code.Order) {
    Passes += Code[Index].Passes;
    Arithmetic += Code[Index].VectorIssue;
  }
  return Arithmetic < 3 * Passes;
}

class Interleaver {
public:
  Interleaver(Timeline &Line, Demand Limit, bool KeepsClauses)
      : Line(Line), Code(*Line.Code), Limit(Limit), KeepsClauses(KeepsClauses),
        States(Code.size()), Ready(Code.size()),
        ReadyProducts(Code.HasProducts ? Code.size() : 0),
        ReadyBarriers(ReadyProducts) {}
  void run();

private:
  /// By position.
  struct State {
    uint32_t PredsLeft = 0, ReadyAt = 0;
    uint32_t NotBefore = 0; ///< The cursor from which its registers fit.
  };

  uint32_t startOf(uint32_t At) const {
    return std::max(States[At].ReadyAt,
                    Code[Code.Order[At]].Passes ? MatrixFreeAt : 0);
  }
  void release(uint32_t At);
  void issue(uint32_t Index);
  uint32_t charge(uint32_t Cursor, uint32_t At);
  bool fill(uint32_t Cursor, const BitVector &Among);
  void waitFor(uint32_t Cursor);

  Timeline &Line;
  DependenceGraph &Code;
  const Demand Limit;
  const bool KeepsClauses;
  const bool SavesArithmetic = Code.HasProducts && isArithmeticScarce(Code);
  std::vector<State> States;
  /// By position, those that may move up.
  BitVector Ready, ReadyProducts, ReadyBarriers;
  /// Without products, this counts vector instructions.
  uint32_t Now = 0;
  uint32_t MatrixFreeAt = 0, NextStart = 0;
  bool IsPrefetchDue = false; ///< Something has waited for one already.
};

void Interleaver::release(uint32_t At) {
  const Bundle &B = Code[Code.Order[At]];
  if (!Code.HasProducts && (B.Stays || B.IsLoad || B.ReadsMemory))
    return;
  if (B.IsVectorLoad && KeepsClauses)
    return;
  Ready.set(At);
  if (B.Passes)
    ReadyProducts.set(At);
  if (Code.HasProducts && B.Synchronises)
    ReadyBarriers.set(At);
}

void Interleaver::issue(uint32_t Index) {
  const Bundle &B = Code[Index];
  const uint32_t At = Line.Positions[Index], Start = std::max(Now, startOf(At));
  Now = Start + (Code.HasProducts ? B.Issue : B.VectorIssue);
  Ready.reset(At);
  IsPrefetchDue |= B.AwaitsPrefetch;
  if (B.Passes) {
    MatrixFreeAt = Start + B.Passes;
    ReadyProducts.reset(At);
  }
  if (Code.HasProducts)
    ReadyBarriers.reset(At);
  const uint32_t Latency =
      B.Latency / (B.IsLoad && SavesArithmetic ? LoadDiscount : 1);
  for (Dependence Succ : Code.succsOf(Index)) {
    const uint32_t Position = Line.Positions[Succ.Other];
    State &Later = States[Position];
    const Bundle &User = Code[Succ.Other];
    // The matrix unit forwards a result to the next product's addend.
    if (Succ.Waits && !(B.Passes && User.Passes))
      Later.ReadyAt =
          std::max(Later.ReadyAt, Start + Latency / (User.LoadsHalf ? 2 : 1) +
                                      (B.IsLoad ? 0 : User.ReadsEarly));
    if (!--Later.PredsLeft)
      release(Position);
  }
}

/// Returns 0, or the cursor from which to try again.
uint32_t Interleaver::charge(uint32_t Cursor, uint32_t At) {
  const uint32_t Index = Code.Order[At];
  const Bundle &B = Code[Index];
  if (B.AwaitsPrefetch && !IsPrefetchDue)
    return Cursor + 1;
  const bool IsArithmetic = !B.IsLoad && !B.IsProduct;
  // While the old value is still wanted, the new one would need a copy.
  if (IsArithmetic && B.SetsVariable)
    return Line.charge(Cursor, Index, {});
  if (!Code.HasProducts || (IsArithmetic && At <= Cursor + Near))
    return Line.charge(Cursor, Index, Limit);
  const bool IsTooFar = IsArithmetic && At > Cursor + Far;
  const uint32_t Later = Line.charge(
      Cursor, Index,
      {Limit.Scalars, IsTooFar ? 0 : Limit.Vectors - RoomForNeighbours});
  return Later && IsArithmetic ? std::min(Later, At - (IsTooFar ? Far : Near))
                               : Later;
}

/// Runs the first that can start now. If none can, NextStart says when one may.
bool Interleaver::fill(uint32_t Cursor, const BitVector &Among) {
  const uint32_t End =
      std::min(Cursor + (Code.HasProducts ? WindowAmongProducts : ShortWindow),
               Line.boundaryFrom(Cursor));
  for (int At = Cursor;
       uint32_t(At) + 1 < End && (At = Among.find_first_in(At + 1, End)) > 0;) {
    if (States[At].NotBefore > Cursor)
      continue;
    if (const uint32_t Start = startOf(At); Start > Now) {
      NextStart = std::min(NextStart, Start);
      continue;
    }
    const uint32_t Index = Code.Order[At];
    States[At].NotBefore = charge(Cursor, At);
    if (!States[At].NotBefore) {
      issue(Index);
      Line.append(Index, 0);
      return true;
    }
  }
  return false;
}

void Interleaver::waitFor(uint32_t Cursor) {
  for (;;) {
    NextStart = startOf(Cursor);
    const bool IsDue = NextStart <= Now;
    if (Code.HasProducts && MatrixFreeAt <= Now &&
        !(IsDue && Code[Code.Order[Cursor]].Passes) &&
        fill(Cursor, ReadyProducts))
      continue;
    if (Code.HasProducts && fill(Cursor, ReadyBarriers))
      continue;
    if (IsDue)
      return;
    if (fill(Cursor, Ready))
      continue;
    if (!Code.HasProducts)
      return;
    Now = NextStart;
  }
}

void Interleaver::run() {
  Code.findSuccessors();
  for (uint32_t At = 0; At != Code.size(); ++At) {
    States[At].PredsLeft = Code.predsOf(Code.Order[At]).size();
    if (!States[At].PredsLeft)
      release(At);
  }
  for (uint32_t Cursor = 0; Cursor != Code.size(); ++Cursor) {
    const uint32_t Index = Code.Order[Cursor];
    if (Line.isDone(Index))
      continue;
    if (!KeepsClauses || !Cursor || !Code[Index].IsVectorLoad ||
        !Code[Code.Order[Cursor - 1]].IsVectorLoad)
      waitFor(Cursor);
    issue(Index);
    Line.appendInTurn(Index, 0);
  }
}

} // namespace

void fillStalls(Timeline &Line, Demand Limit, bool KeepsClauses) {
  Interleaver(Line, Limit, KeepsClauses).run();
}

} // namespace gfxgen
