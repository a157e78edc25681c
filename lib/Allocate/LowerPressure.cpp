// An order that needs few registers: compute each value only when a later one
// demands it, but do at once whatever frees registers. Of the matrix products
// that can run, the one that needs the fewest new factors comes next. That
// interleaves the chains of accumulators, so that a factor dies early.

#include "Allocate/Schedule.h"

using namespace llvm;

namespace gfxgen {
namespace {

/// The source's order stays unless the new one saves this many registers.
constexpr int32_t WorthwhileGain = 4;
/// A value with more readers left than this is not about to die.
constexpr uint32_t FewReaders = 2;
/// With fewer than this live, scalars are computed well before they are read.
constexpr int32_t FewScalars = 56;
/// How many products to look at for the next one, and how many to compare.
constexpr size_t ProductWindow = 512, MostCompared = 64;
/// For how many products a reloaded factor stays in its registers.
constexpr uint32_t ReloadServes = 4;
/// Fewer reloads are worth so many more registers for accumulators.
constexpr int32_t RoomForSums = 16;
/// The most bundles that run early together, to free registers.
constexpr size_t LongestSlice = 24;

enum class Strategy : uint8_t {
  /// Only what lowers the pressure comes before it is demanded. That leaves
  /// arithmetic between the products, where it can hide.
  Lazy,
  Eager,
  /// Products too wait until they are demanded, and whole expressions come
  /// early if they free registers. It serves where each product is scaled.
  ByResults,
  /// What the block does not compute is reloaded, and is best used up at once.
  Spilling
};

class PressureScheduler {
public:
  PressureScheduler(DependenceGraph &Code, Strategy How)
      : Code(Code), How(How), Nodes(Code.size()),
        StaleAt(How == Strategy::Spilling ? Code.Values.size() : 0) {
    Counter.reset(Code);
    Order.reserve(Code.size());
  }
  void run();

  std::vector<uint32_t> Order;
  int32_t Peak = 0;

private:
  static constexpr uint32_t None = DependenceGraph::None;

  struct Node {
    uint32_t PredsLeft = 0, SuccsLeft = 0;
    uint32_t PredsToDemand = 0;
    uint32_t Depth = 0; ///< The longest chain before it.
    /// One more than the last product, and effect, that it depends on.
    uint32_t AfterProduct = 0, AfterEffect = 0;
    bool IsDone = false;
  };

  void emit(uint32_t Index);
  bool emitSliceIfFree(uint32_t Root);
  void emitWhatIsFree();
  uint32_t deepestPredOf(uint32_t Index) const;
  void demand(uint32_t Root);
  int32_t costOf(uint32_t Product) const;
  bool demandBestProduct();
  void layPipelines(uint32_t First);
  void orderProducts(uint32_t First);
  void orderRegion(uint32_t First);

  DependenceGraph &Code;
  const Strategy How;
  LiveCounter Counter;
  std::vector<Node> Nodes;
  /// If the block spills: by value, after how many products it must be
  /// reloaded.
  std::vector<uint32_t> StaleAt;
  uint32_t ProductsDone = 0;
  std::vector<uint32_t> Candidates, Stack;
  std::vector<uint32_t> Products; ///< Of the region, the last first.
  uint32_t End = 0;               ///< Of the region.
  Demand Live;
  bool FollowsPipeline = false;
};

void PressureScheduler::emit(uint32_t Index) {
  Nodes[Index].IsDone = true;
  Order.push_back(Index);
  if (Code[Index].IsProduct && !StaleAt.empty()) {
    ++ProductsDone;
    for (uint32_t Value : Code.readsOf(Index))
      StaleAt[Value] = ProductsDone + ReloadServes;
  }
  Peak = std::max(Peak, (Live += Counter.retire(Index)).Vectors);
  for (Dependence Succ : Code.succsOf(Index))
    if (!--Nodes[Succ.Other].PredsLeft || How == Strategy::ByResults)
      Candidates.push_back(Succ.Other);
  for (Dependence Pred : Code.predsOf(Index))
    if (--Nodes[Pred.Other].SuccsLeft - 1 < FewReaders)
      for (Dependence Succ : Code.succsOf(Pred.Other))
        Candidates.push_back(Succ.Other);
}

/// Runs a bundle with the few that it still waits for, if together they end
/// more values than they begin.
bool PressureScheduler::emitSliceIfFree(uint32_t Root) {
  SmallVector<uint32_t, LongestSlice> Slice{Root};
  for (size_t Next = 0; Next != Slice.size(); ++Next) {
    const Bundle &B = Code[Slice[Next]];
    if (B.IsProduct || B.Stays || B.AwaitsPrefetch ||
        Code.predsOf(Slice[Next]).size() > LongestSlice)
      return false;
    for (Dependence Pred : Code.predsOf(Slice[Next])) {
      if (Nodes[Pred.Other].IsDone || is_contained(Slice, Pred.Other))
        continue;
      if (Slice.size() == LongestSlice)
        return false;
      Slice.push_back(Pred.Other);
    }
  }
  int32_t Change = 0;
  for (uint32_t Member : Slice)
    Change += Counter.retire(Member).Vectors;
  for (uint32_t Member : Slice)
    Counter.recall(Member);
  if (Change >= 0)
    return false;
  sort(Slice);
  for (uint32_t Member : Slice)
    emit(Member);
  return true;
}

void PressureScheduler::emitWhatIsFree() {
  const bool Lazily = How == Strategy::Lazy;
  for (size_t Next = 0; Next != Candidates.size() && !FollowsPipeline; ++Next) {
    const uint32_t Index = Candidates[Next];
    const Bundle &B = Code[Index];
    if (Index >= End || Nodes[Index].IsDone ||
        (How == Strategy::ByResults && emitSliceIfFree(Index)) ||
        Nodes[Index].PredsLeft ||
        (Lazily && (B.AwaitsPrefetch || B.IsProduct || B.HasEffect)))
      continue;
    const Demand Change = Counter.retire(Index);
    Counter.recall(Index);
    if (Change.Vectors < 0 ||
        (!Change.Vectors &&
         (Lazily ? !B.VectorIssue &&
                       (Change.Scalars <= 0 || Live.Scalars < FewScalars)
                 : Change.Scalars <= 0)))
      emit(Index);
  }
  Candidates.clear();
}

/// Of those that are still to come.
uint32_t PressureScheduler::deepestPredOf(uint32_t Index) const {
  std::pair Best(0U, 0U);
  for (Dependence Pred : Code.predsOf(Index))
    if (!Nodes[Pred.Other].IsDone)
      Best = std::max(Best, {Nodes[Pred.Other].Depth, uint32_t(Pred.Other)});
  return Best.second;
}

/// The latest predecessor first: it mostly heads the longest chain.
void PressureScheduler::demand(uint32_t Root) {
  for (Stack.assign(1, Root); !Stack.empty();) {
    const uint32_t Index = Stack.back();
    Node &Top = Nodes[Index];
    if (Top.IsDone) {
      Stack.pop_back();
    } else if (Top.PredsLeft && How == Strategy::ByResults &&
               Code.predsOf(Index).size() <= LongestSlice) {
      Stack.push_back(deepestPredOf(Index));
    } else if (Top.PredsLeft) {
      Stack.push_back(Code.predsOf(Index)[--Top.PredsToDemand].Other);
    } else {
      emit(Index);
      emitWhatIsFree();
    }
  }
}

/// The dwords of factors that it brings to life, less those that it ends.
int32_t PressureScheduler::costOf(uint32_t Product) const {
  int32_t Cost = 0;
  for (uint32_t Value :
       Code.readsOf(Product).drop_front(Code[Product].AddendReads)) {
    const uint32_t Writer = Code.Values[Value].Writer;
    Cost += Writer != None ? !Nodes[Writer].IsDone
                           : !StaleAt.empty() && StaleAt[Value] <= ProductsDone;
    Cost -= Counter.readersLeft(Value) == 1;
  }
  return Cost;
}

/// Returns whether any product can run without a further effect.
bool PressureScheduler::demandBestProduct() {
  const auto IsPast = [&](uint32_t After) {
    return !After || Nodes[After - 1].IsDone;
  };
  while (!Products.empty() && Nodes[Products.back()].IsDone)
    Products.pop_back();
  std::pair Best(INT32_MAX, None);
  size_t Compared = 0;
  for (uint32_t Index : reverse(ArrayRef(Products).take_back(ProductWindow))) {
    const Node &Own = Nodes[Index];
    if (Own.IsDone || !IsPast(Own.AfterProduct) || !IsPast(Own.AfterEffect))
      continue;
    Best = std::min(Best, {costOf(Index), Index});
    if (++Compared == MostCompared)
      break;
  }
  if (Compared)
    demand(Best.second);
  return Compared;
}

/// Each step of a pipeline takes the first instructions of its kinds that stand
/// before it and are still to come.
void PressureScheduler::layPipelines(uint32_t First) {
  SmallDenseMap<uint64_t, uint32_t> Cursors; // By mask.
  FollowsPipeline = true;
  for (uint32_t Step = First; Step != End; ++Step) {
    const Inst &I = Code.lastOf(Step);
    if (I.Op != Opcode::SCHED_GROUP)
      continue;
    uint32_t &Next = Cursors.try_emplace(I[0].Value, First).first->second;
    for (uint32_t Left = I[1].Value; Left && Next != Step; ++Next) {
      if (Nodes[Next].IsDone || !Code[Next].Issue ||
          !(Code[Next].Kinds & I[0].Value))
        continue;
      demand(Next);
      Code.pin(Next);
      --Left;
    }
  }
  FollowsPipeline = false;
}

void PressureScheduler::orderProducts(uint32_t First) {
  Products.clear();
  for (uint32_t Index = End; Index-- != First;)
    if (Code[Index].IsProduct)
      Products.push_back(Index);
  for (uint32_t Index = First; Index != End && !Products.empty(); ++Index) {
    const Bundle &B = Code[Index];
    while (B.IsProduct && !Nodes[Index].IsDone && demandBestProduct())
      ;
    if (!B.HasEffect)
      continue;
    for (Dependence Pred : Code.predsOf(Index))
      while (Code[Pred.Other].IsLoad && !Code[Pred.Other].IsVectorLoad &&
             !Nodes[Pred.Other].IsDone && demandBestProduct())
        ;
    demand(Index);
  }
}

void PressureScheduler::orderRegion(uint32_t First) {
  if (Code.HasPipeline)
    layPipelines(First);
  for (uint32_t Index = First; Index != End; ++Index)
    if (!Nodes[Index].PredsLeft)
      Candidates.push_back(Index);
  emitWhatIsFree();
  if (Code.HasProducts && How != Strategy::ByResults)
    orderProducts(First);
  bool HasLoaded = false;
  for (uint32_t Index = First, Settled = First; Index != End; ++Index) {
    // The loads that an effect waits for are better demanded by their users.
    if (Code[Index].HasEffect && std::exchange(HasLoaded, false)) {
      for (uint32_t Earlier = Index; Earlier != Settled;)
        demand(--Earlier);
      Settled = Index;
    }
    HasLoaded |= Code[Index].ReadsMemory;
    const ArrayRef<Dependence> Succs = Code.succsOf(Index);
    if (Succs.empty() || Succs.front().Other >= End || Code[Index].HasEffect)
      demand(Index);
  }
}

void PressureScheduler::run() {
  for (uint32_t Index = 0; Index != Code.size(); ++Index) {
    Node &Own = Nodes[Index];
    Own.PredsLeft = Own.PredsToDemand = Code.predsOf(Index).size();
    Own.SuccsLeft = Code.succsOf(Index).size();
    if (How == Strategy::ByResults)
      for (Dependence Pred : Code.predsOf(Index))
        Own.Depth = std::max(Own.Depth, Nodes[Pred.Other].Depth + 1);
    if (!Code.HasProducts)
      continue;
    for (Dependence Pred : Code.predsOf(Index)) {
      const Bundle &B = Code[Pred.Other];
      const Node &Earlier = Nodes[Pred.Other];
      const uint32_t After = Pred.Other + 1;
      Own.AfterProduct = std::max(Own.AfterProduct,
                                  B.IsProduct ? After : Earlier.AfterProduct);
      Own.AfterEffect =
          std::max(Own.AfterEffect, B.HasEffect ? After : Earlier.AfterEffect);
    }
  }
  Peak = (Live = Code.AtStart).Vectors;
  for (uint32_t First = 0; First != Code.size(); First = End) {
    while (End != Code.size() && !Code[End].EndsRegion)
      ++End;
    orderRegion(First);
    if (End != Code.size())
      emit(End++);
  }
}

} // namespace

int32_t lowerPressure(DependenceGraph &Code, int32_t Budget) {
  Code.findSuccessors();
  LiveCounter Counter;
  Counter.reset(Code);
  int32_t Live = Code.AtStart.Vectors, Peak = Live;
  for (uint32_t Index : Code.Order)
    Peak = std::max(Peak, Live += Counter.retire(Index).Vectors);

  // Takes the new order if it needs at most that many registers.
  const auto Try = [&](Strategy How, int32_t Most) {
    PressureScheduler Scheduler(Code, How);
    Scheduler.run();
    if (Scheduler.Peak > Most)
      return false;
    Code.Order = std::move(Scheduler.Order);
    Peak = Scheduler.Peak;
    return true;
  };
  if (Code.HasPipeline) {
    Try(Strategy::Lazy, INT32_MAX);
    return Peak;
  }
  if (!Code.HasProducts || !Try(Strategy::Lazy, Peak + WorthwhileGain) ||
      Peak > Budget)
    Try(Strategy::Eager, Peak - WorthwhileGain);
  if (Peak > Budget && !Try(Strategy::ByResults, Budget) && Code.HasProducts)
    Try(Strategy::Spilling, Peak + RoomForSums);
  return Peak;
}

} // namespace gfxgen
