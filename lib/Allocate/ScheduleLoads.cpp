// Moves loads up, with the instructions that compute their addresses.
//
// Most code keeps its order until an instruction would wait for a load, and
// then first starts the later loads that can start. A load from memory also
// passes long arithmetic, if that takes few registers. Among matrix products,
// few other waves hide a wait: there a load starts a latency or more ahead, and
// a prefetch from memory as soon as it can.

#include "Allocate/Schedule.h"

using namespace llvm;

namespace gfxgen {
namespace {

/// How many bundles ahead to look for loads, and for prefetches.
constexpr uint32_t LoadWindow = 320, PrefetchWindow = 2000;
/// Waiting this long, in the records' cycles, is not worth a search.
constexpr uint32_t ShortStall = 12;
/// Without products or a wait, a load moves at least this far, and raises the
/// block's pressure by no more than this.
constexpr uint32_t LeastLead = 48;
constexpr int32_t FewRegisters = 4;
/// A block with so many loads from LDS is treated like one with products.
constexpr uint32_t ManyLoads = 16;
/// Among products, a longer computation of an address is left where it is.
constexpr size_t LongestSlice = 48;
/// Beside a matrix unit, loads from LDS start so many latencies ahead, which
/// lets the barrier after them come before the last products.
constexpr uint32_t LeadOverPasses = 4;
/// Without products, prefetches leave these registers to the loads from LDS.
constexpr int32_t LdsShare = 8;
/// The registers that a clause of prefetches loads, where they start together.
constexpr int32_t ClauseSize = 32;

class LoadScheduler {
public:
  LoadScheduler(Timeline &Line, Demand Limit)
      : Line(Line), Code(*Line.Code), Limit(Limit), LoadsLeft(Code.NumLoads),
        Marks(Code.size()) {}
  void run(bool InClauses);

private:
  /// Loads that start in order.
  struct Queue {
    bool OfVectorLoads, InClauses;
    uint32_t Least, Window; ///< How far they move.
    int32_t Vectors;        ///< The pressure that they may reach.
    uint32_t Lead = 1;      ///< In latencies, unless they are from memory.
    uint32_t Head = 0, NotBefore = 0; ///< Positions.
  };

  bool awaitsLoad(uint32_t Index, bool FromMemory = false) const {
    return !Code[Index].LoadsHalf &&
           any_of(Code.predsOf(Index), [&](Dependence Pred) {
             return Pred.Waits && Line.isDone(Pred.Other) &&
                    (!FromMemory || Code[Pred.Other].IsVectorLoad) &&
                    Line.ResultAt[Pred.Other] > Now + ShortStall;
           });
  }
  uint32_t issue(uint32_t Index);
  void findSlice(uint32_t Load, size_t Longest);
  uint32_t tryToHoist(uint32_t Cursor, Demand Within);
  void startLoads(uint32_t Cursor);
  uint32_t obstacleInSlice(uint32_t Cursor) const;
  void completeClause(uint32_t Cursor, uint32_t End);
  void advance(Queue &Loads, uint32_t Cursor);
  void findTimes();

  Timeline &Line;
  const DependenceGraph &Code;
  const Demand Limit;
  uint32_t LoadsLeft;
  struct Mark {
    uint32_t BlockedIn = 0, InSlice = 0; ///< The last search that found so.
  };
  std::vector<Mark> Marks;
  SmallVector<uint32_t, 16> Slice;
  std::vector<uint32_t> Times; ///< By position, if no load were waited for.
  uint32_t Now = 0, Search = 0, Slices = 0;
};

/// Returns when what it loads arrives.
uint32_t LoadScheduler::issue(uint32_t Index) {
  for (Dependence Pred : Code.predsOf(Index))
    if (Pred.Waits && !Code[Index].LoadsHalf)
      Now = std::max(Now, Line.ResultAt[Pred.Other]);
  const Bundle &B = Code[Index];
  Now += std::max<uint32_t>(B.Issue, B.Passes);
  LoadsLeft -= B.IsLoad;
  return B.IsLoad ? Now + B.Latency : 0;
}

/// The load, and all that must still come before it.
void LoadScheduler::findSlice(uint32_t Load, size_t Longest) {
  Slice.assign(1, Load);
  ++Slices;
  for (size_t Next = 0; Next != Slice.size() && Next != Longest; ++Next)
    for (Dependence Pred : Code.predsOf(Slice[Next]))
      if (!Line.isDone(Pred.Other) &&
          std::exchange(Marks[Pred.Other].InSlice, Slices) != Slices)
        Slice.push_back(Pred.Other);
  sort(Slice, [&](uint32_t A, uint32_t B) {
    return Line.Positions[A] < Line.Positions[B];
  });
}

uint32_t LoadScheduler::tryToHoist(uint32_t Cursor, Demand Within) {
  if (uint32_t Later = Line.charge(Cursor, Slice, Within))
    return Later;
  for (uint32_t Member : Slice)
    Line.append(Member, issue(Member));
  return 0;
}

void LoadScheduler::startLoads(uint32_t Cursor) {
  ++Search;
  const uint32_t End = std::min(Cursor + LoadWindow, Line.boundaryFrom(Cursor));
  for (uint32_t At = Cursor; At != End && LoadsLeft; ++At) {
    const uint32_t Index = Code.Order[At];
    if (Line.isDone(Index))
      continue;
    if (Code[Index].Stays || awaitsLoad(Index) ||
        any_of(Code.predsOf(Index), [&](Dependence Pred) {
          return Marks[Pred.Other].BlockedIn == Search;
        })) {
      Marks[Index].BlockedIn = Search;
    } else if (Code[Index].IsLoad) {
      findSlice(Index, SIZE_MAX);
      if (tryToHoist(Cursor, Limit))
        return;
    }
  }
}

/// Returns 0, or the first cursor from which the slice may move.
uint32_t LoadScheduler::obstacleInSlice(uint32_t Cursor) const {
  for (uint32_t Member : reverse(Slice)) {
    const Bundle &B = Code[Member];
    if (B.Stays || B.IsProduct || B.AwaitsPrefetch ||
        (B.IsLoad && Member != Slice.back()))
      return Line.Positions[Member] + 1;
  }
  if (Slice.size() > LongestSlice)
    return Line.Positions[Slice.front()] + 1;
  for (uint32_t Member : Slice)
    if (awaitsLoad(Member))
      return Cursor + ShortStall;
  return 0;
}

/// Adds to a prefetch's slice those of the next ones. The wave will wait for
/// the last, so starting only the first would take registers for nothing.
void LoadScheduler::completeClause(uint32_t Cursor, uint32_t End) {
  SmallVector<uint32_t, 16> All(Slice);
  int32_t Size = Code[Slice.back()].Defines.Vectors;
  for (uint32_t At = Line.Positions[Slice.back()] + 1;
       At < End && Size < ClauseSize && All.size() < 2 * LongestSlice; ++At) {
    const uint32_t Index = Code.Order[At];
    if (!Code[Index].IsVectorLoad || Line.isDone(Index))
      continue;
    findSlice(Index, LongestSlice + 1);
    if (obstacleInSlice(Cursor))
      break;
    append_range(All, Slice);
    Size += Code[Index].Defines.Vectors;
  }
  std::ranges::sort(All, {},
                    [&](uint32_t Index) { return Line.Positions[Index]; });
  Slice.assign(All.begin(), unique(All));
}

void LoadScheduler::advance(Queue &Loads, uint32_t Cursor) {
  if (Loads.Head < Cursor) {
    Loads.Head = Cursor;
    Loads.NotBefore = 0;
  }
  if (Loads.NotBefore > Cursor)
    return;
  const uint32_t End =
      std::min(Cursor + Loads.Window, Line.boundaryFrom(Cursor));
  for (; Loads.Head < End; ++Loads.Head) {
    const uint32_t Index = Code.Order[Loads.Head];
    const Bundle &B = Code[Index];
    if (!B.IsLoad || B.IsVectorLoad != Loads.OfVectorLoads ||
        Line.isDone(Index))
      continue;
    if (!B.IsVectorLoad &&
        Times[Loads.Head] > Times[Cursor] + Loads.Lead * B.Latency)
      return;
    if (Loads.Head < Cursor + Loads.Least)
      continue;
    findSlice(Index, LongestSlice + 1);
    Loads.NotBefore = obstacleInSlice(Cursor);
    if (Loads.NotBefore)
      return;
    if (Loads.InClauses)
      completeClause(Cursor, End);
    Loads.NotBefore = tryToHoist(Cursor, {Limit.Scalars, Loads.Vectors});
    if (Loads.NotBefore)
      return;
  }
}

void LoadScheduler::findTimes() {
  uint32_t Time = 0, MatrixFreeAt = 0;
  for (uint32_t Index : Code.Order) {
    const Bundle &B = Code[Index];
    if (B.Passes)
      MatrixFreeAt = (Time = std::max(Time, MatrixFreeAt)) + B.Passes;
    // The loads themselves move, so they hide nothing.
    Times.push_back(std::exchange(Time, Time + (B.IsLoad ? 0 : B.Issue)));
  }
}

void LoadScheduler::run(bool InClauses) {
  const bool IsDense =
      Code.HasProducts ||
      (Code.NumLoads >= ManyLoads && count_if(Code.Order, [&](uint32_t Index) {
                                       return Code[Index].IsLoad &&
                                              !Code[Index].IsVectorLoad;
                                     }) >= ManyLoads);
  const uint32_t Lead = Code.HasProducts && !InClauses ? LeadOverPasses : 1;
  Queue Near{false, false, 0, PrefetchWindow, Limit.Vectors, Lead};
  Queue Far{true, InClauses, 0, PrefetchWindow,
            Limit.Vectors - (Code.HasProducts ? 0 : LdsShare)};
  if (IsDense)
    findTimes();
  else
    Far = {true, false, LeastLead, LoadWindow,
           std::min(Limit.Vectors, Line.Peak.Vectors + FewRegisters)};
  for (uint32_t Cursor = 0; Cursor != Code.size(); ++Cursor) {
    const size_t Length = Line.length();
    if (LoadsLeft && Cursor + Far.Least < Code.size())
      advance(Far, Cursor);
    if (IsDense) {
      Line.gatherLoads(Length);
      advance(Near, Cursor);
    }
    const uint32_t Index = Code.Order[Cursor];
    if (Line.isDone(Index))
      continue;
    if (LoadsLeft && awaitsLoad(Index, /*FromMemory=*/Code.HasProducts))
      startLoads(Cursor);
    Line.appendInTurn(Index, issue(Index));
  }
}

} // namespace

void startLoadsEarly(Timeline &Line, Demand Limit, bool InClauses) {
  LoadScheduler(Line, Limit).run(InClauses);
}

} // namespace gfxgen
