// Works out the plan that LanePlan.h describes.

#include "Optimise/Graphics.h"

#include "Support/Errors.h"
#include "Target/AddressSpace.h"

using namespace llvm;

namespace gfxgen {

std::vector<bool> findTrunk(const Flow &Shape) {
  std::vector<bool> Trunk(Shape.size());
  uint32_t Furthest = 0;
  for (auto [Index, Block] : enumerate(Shape.Blocks)) {
    Trunk[Index] = Furthest <= Index && Block.Loop == NoLoop;
    for (uint32_t Succ : Block.Succs)
      Furthest = std::max(Furthest, Succ);
  }
  return Trunk;
}

namespace {

class LanePlanner {
public:
  LanePlanner(Graph &G, WavePlan &Plan)
      : G(G), Wave(Plan), Lanes(Plan.Lanes), Trunk(findTrunk(G.Shape)),
        ShadesPixels(G.Info.Shader && G.Info.Shader->shadesPixels()) {}
  Error run();

private:
  bool needsHelpers(Ref Value) const;
  bool excludesHelpers(Ref Value) const;
  bool ignoresExec(Ref Value) const;
  bool isWidened(Ref Value) const {
    return Lanes.Modes[Value] >= LaneMode::WholeQuads;
  }
  void widenSources();
  void copyEscapingValues();
  void endHelpersAfter(Ref Value);
  std::vector<bool> findLostResults() const;
  std::vector<bool> findReached(ArrayRef<Ref> Starts, bool Forwards) const;
  void containLostResults();
  void releaseHelpers(uint32_t Index);

  Graph &G;
  const WavePlan &Wave;
  LanePlan &Lanes;
  const std::vector<bool> Trunk;
  const bool ShadesPixels;
  /// Nodes that must run in a wider mode, and have yet to pass that on.
  SmallVector<std::pair<Ref, LaneMode>> Work;
};

bool LanePlanner::needsHelpers(Ref Value) const {
  if (const ChosenInstruction *What = chosenFor(G, Value)) {
    const InstrInfo &Info = G.Machine.info(What->Op);
    return ShadesPixels &&
           (Info.is(trait::NeedsQuads) ||
            (Info.RunsOn == Unit::Export &&
             exportWantsHelpers(G[G.args(Value)[0]].constant())));
  }
  // The next part takes derivatives of what this one returns.
  if (G[Value].Code == Op::leave)
    return ShadesPixels && G.Info.ReturnsHelperLanes;
  return G[Value].Code == Op::with_helpers;
}

bool LanePlanner::excludesHelpers(Ref Value) const {
  const Node &N = G[Value];
  if (const ChosenInstruction *What = chosenFor(G, Value)) {
    const InstrInfo &Info = G.Machine.info(What->Op);
    return Info.RunsOn == Unit::Export ||
           (Info.is(trait::Stores) && Info.RunsOn != Unit::Pseudo);
  }
  if (N.Code == Op::store)
    return G.Accesses[N.Imm].Space != addrspace::Private;
  return N.Code == Op::atomic || N.Code == Op::call ||
         hasProperty(N.Code, property::WritesMemory);
}

/// Booleans and values from vector registers reach the scalar unit by EXEC.
bool LanePlanner::ignoresExec(Ref Value) const {
  const Node &N = G[Value];
  if (N.Code == Op::result || N.Code == Op::input)
    return true;
  return N.Varies == Uniformity::Scalar && !N.IsBool &&
         !hasProperty(N.Code, property::Effect) &&
         all_of(G.args(Value), [&](Ref Arg) {
           return G[Arg].Varies == Uniformity::Scalar && !G[Arg].IsBool;
         });
}

/// Passes each mode back to all that its value comes from, as far as that has a
/// meaning in inactive lanes.
void LanePlanner::widenSources() {
  std::vector<SmallVector<Ref, 2>> Sets(G.Variables.size());
  for (const GraphBlock &Block : G.Blocks)
    for (Ref Value : Block.Nodes)
      if (G[Value].Code == Op::set)
        Sets[G[Value].Imm].push_back(Value);
  while (!Work.empty()) {
    const auto [Value, Mode] = Work.pop_back_val();
    const Node &N = G[Value];
    const bool IsMerged = N.Code == Op::get && Wave.Blocks[N.Block].Gathers;
    if (!N.InBlock || Lanes.Modes[Value] >= Mode || IsMerged ||
        excludesHelpers(Value) || N.Code == Op::detach)
      continue;
    Lanes.Modes[Value] = Mode;
    G.Blocks[N.Block].ChangesExec = true;
    ArrayRef<Ref> Sources = G.args(Value);
    if (N.Code == Op::get)
      Sources = Sets[N.Imm];
    for (Ref Source : Sources.drop_front(N.Code == Op::set_inactive))
      Work.push_back({Source, Mode});
  }
}

/// A widened node in a loop overwrites its value in the lanes that have left.
void LanePlanner::copyEscapingValues() {
  DenseMap<Ref, Ref> Copies;
  for (auto [Index, Block] : enumerate(G.Blocks)) {
    for (Ref User : Block.Nodes) {
      for (unsigned Arg = 0; Arg != G[User].NumArgs; ++Arg) {
        const Ref Value = G.args(User)[Arg];
        const Node N = G[Value];
        if (isWidened(User) || !isWidened(Value) || N.IsBool ||
            N.Varies != Uniformity::Divergent ||
            !G.Shape.leavesLoop(N.Block, Index))
          continue;
        Ref &Copy = Copies[Value];
        if (!Copy) {
          Copy = G.derive(Op::detach, N.Size, Value, N.Block,
                          Uniformity::Divergent);
          G.Blocks[N.Block].Nodes.push_back(Copy);
          Lanes.Modes.push_back(LaneMode::Usual);
        }
        G.setArg(User, Arg, Copy);
      }
    }
  }
}

void LanePlanner::endHelpersAfter(Ref Value) {
  Lanes.HasHelpers = true;
  uint32_t Block = G[Value].Block;
  if (Trunk[Block]) {
    Lanes.LastWithHelpers = Value;
    G.Blocks[Block].ChangesExec = true;
    return;
  }
  while (Block != Trunk.size() && !Trunk[Block])
    ++Block;
  Lanes.FirstWithoutHelpers = Block;
}

/// If the block's branch leaves a loop, helpers take that way.
void LanePlanner::releaseHelpers(uint32_t Index) {
  const auto &Succs = G.Shape.Blocks[Index].Succs;
  const bool LeavesIfTrue = G.Shape.leavesLoop(Index, Succs[0]);
  if (!LeavesIfTrue && !G.Shape.leavesLoop(Index, Succs[1]))
    return;
  GraphBlock &Block = G.Blocks[Index];
  const auto Add = [&](Op Code, ArrayRef<Ref> Args) {
    const Ref New = G.derive(Code, G[Block.Condition].Size, Args, Index,
                             Uniformity::Divergent);
    Lanes.Modes.resize(G.Nodes.size());
    return Block.Nodes.emplace_back(New);
  };
  const Ref Live = Add(Op::is_live, {});
  G.redirect(Block.Condition,
             LeavesIfTrue
                 ? Add(Op::or_i1, {Block.Condition, Add(Op::not_i1, Live)})
                 : Add(Op::and_i1, {Block.Condition, Live}));
}

/// The values that mean nothing in helpers, whichever path leads to them.
std::vector<bool> LanePlanner::findLostResults() const {
  std::vector<bool> Lost(G.Nodes.size());
  // By variable: whether each value that it is set to is lost. A loop's header
  // comes before its latch, so a change takes another round.
  std::vector<std::optional<bool>> Held(G.Variables.size());
  const auto IsLost = [&](Ref Value) -> bool { return Lost[Value]; };
  for (bool Changed = true; std::exchange(Changed, false);) {
    for (const GraphBlock &Block : G.Blocks) {
      for (Ref Value : Block.Nodes) {
        const Node &N = G[Value];
        const ArrayRef<Ref> Args = G.args(Value);
        if (N.Code == Op::set && Held[N.Imm].value_or(true)) {
          Changed |= Held[N.Imm] && !IsLost(Args[0]);
          Held[N.Imm] = IsLost(Args[0]);
        }
        if (excludesHelpers(Value))
          Lost[Value] = true;
        else if (N.Varies != Uniformity::Divergent || isWidened(Value))
          continue;
        else if (N.Code == Op::get)
          Lost[Value] = Held[N.Imm].value_or(false);
        else if (N.Code == Op::and_i1 || N.Code == Op::or_i1)
          Lost[Value] = all_of(Args, IsLost);
        else if (Args.size() == 3 && G[Args[0]].IsBool)
          Lost[Value] = Lost[Args[0]] || (Lost[Args[1]] && Lost[Args[2]]);
        else if (N.Code == Op::load || N.Code == Op::result ||
                 !hasProperty(N.Code, property::Unshared))
          Lost[Value] = any_of(Args, IsLost);
      }
    }
  }
  return Lost;
}

/// All that the nodes lead to, or all that they come from.
std::vector<bool> LanePlanner::findReached(ArrayRef<Ref> Starts,
                                           bool Forwards) const {
  // The variables follow the nodes, and all of private memory comes last.
  const size_t Count = G.Nodes.size();
  const Ref Private = Count + G.Variables.size();
  std::vector<SmallVector<Ref, 2>> Next(Private + 1);
  const auto Link = [&](Ref From, Ref To) {
    Next[Forwards ? From : To].push_back(Forwards ? To : From);
  };
  for (const GraphBlock &Block : G.Blocks)
    for (const Ref Value : Block.Nodes) {
      for (const Ref Arg : G.args(Value))
        if (Arg)
          Link(Arg, Value);
      if (G[Value].Code == Op::set)
        Link(Value, Count + G[Value].Imm);
      if (G[Value].Code == Op::get)
        Link(Count + G[Value].Imm, Value);
      if (G[Value].Code == Op::store && !excludesHelpers(Value))
        Link(Value, Private);
      if (G[Value].Code == Op::load &&
          G.Accesses[G[Value].Imm].Space == addrspace::Private)
        Link(Private, Value);
    }
  std::vector<bool> Reached(Next.size());
  for (SmallVector<Ref> Open(Starts); !Open.empty();)
    if (const Ref Value = Open.pop_back_val(); !Reached[Value]) {
      Reached[Value] = true;
      append_range(Open, Next[Value]);
    }
  return Reached;
}

/// Helpers get no result from an atomic or a call. They must neither load from
/// an address that comes from one, nor wait in a loop for it to be right.
void LanePlanner::containLostResults() {
  SmallVector<Ref> Results, Wanted;
  for (const GraphBlock &Block : G.Blocks) {
    for (const Ref Value : Block.Nodes)
      if (G[Value].Uses && excludesHelpers(Value))
        Results.push_back(Value);
      else if (needsHelpers(Value) || isWidened(Value) ||
               G[Value].Code == Op::with_any_helpers ||
               G[Value].Code == Op::kill || G[Value].Code == Op::demote)
        Wanted.push_back(Value);
    if (Block.Condition)
      Wanted.push_back(Block.Condition);
  }
  if (Results.empty())
    return;
  const std::vector<bool> Lost = findLostResults();
  // If only some paths lose the address, helpers load only what they need.
  const std::vector<bool> MayBeLost = findReached(Results, true),
                          Needed = findReached(Wanted, false);
  for (const GraphBlock &Block : G.Blocks)
    for (Ref Value : Block.Nodes)
      if (G[Value].Code == Op::load &&
          (Lost[Value] || (MayBeLost[Value] && !Needed[Value] &&
                           G[Value].Varies == Uniformity::Divergent)))
        Lanes.Modes[Value] = LaneMode::Exact;
  for (auto [Index, Block] : enumerate(G.Blocks))
    if (Block.Condition && Lost[Block.Condition])
      releaseHelpers(Index);
}

Error LanePlanner::run() {
  Ref LastWithHelpers = NoRef;
  bool NeedsHelpers = false;
  for (auto [Index, Block] : enumerate(G.Blocks)) {
    for (Ref Value : Block.Nodes) {
      const Op Code = G[Value].Code;
      if (!hasProperty(Code, property::Builtin))
        continue;
      const bool Needs = needsHelpers(Value);
      NeedsHelpers |= Needs;
      if (Needs || Code == Op::with_any_helpers)
        LastWithHelpers = Value;
      if (Code == Op::kill || Code == Op::demote) {
        Lanes.KillsInBranches |= !Trunk[Index];
        Block.ChangesExec = Block.KillsLanes = true;
      }
      if (Code == Op::in_whole_wave || Code == Op::in_whole_quads)
        Work.push_back({G[Value].Args[0], Code == Op::in_whole_wave
                                              ? LaneMode::WholeWave
                                              : LaneMode::WholeQuads});
      if ((Code == Op::start_mask || Code == Op::start_count) &&
          (std::exchange(Lanes.Start, Value) || Index))
        return errorAt(G.Locations[G.location(Value)],
                       "llvm.amdgcn.init.exec must be called once, in the "
                       "entry block");
    }
  }
  if (NeedsHelpers)
    endHelpersAfter(LastWithHelpers);
  if (!NeedsHelpers && Work.empty())
    return Error::success();

  Lanes.Modes.resize(G.Nodes.size());
  if (!Work.empty()) {
    widenSources();
    copyEscapingValues();
  }
  for (const GraphBlock &Block : G.Blocks) {
    for (Ref Value : Block.Nodes) {
      if (excludesHelpers(Value))
        Lanes.Modes[Value] = LaneMode::Exact;
      else if (ignoresExec(Value))
        Lanes.Modes[Value] = LaneMode::Any;
    }
  }
  if (NeedsHelpers)
    containLostResults();
  return Error::success();
}

} // namespace

Error planLanes(Graph &G, WavePlan &Plan) { return LanePlanner(G, Plan).run(); }

} // namespace gfxgen
