// Moves a value that only one side of a branch wants into that side, and one
// that would wait for a load past the loads of later blocks. Users come first
// in a backward walk, so a whole expression follows its root.

#include "Optimise/Optimise.h"
#include "Target/AddressSpace.h"

using namespace llvm;

namespace gfxgen {
namespace {

/// A load is better started early, unless a block's loads take this many
/// registers.
constexpr unsigned ManyLoadedWords = 32;
/// How far up the dominator tree to look for a block that covers all uses.
constexpr unsigned LongestClimb = 32;
/// With this many values for the loops after it, a block gives some back.
constexpr unsigned ManyInvariants = 64;
/// So many loaded dwords may stay in flight across later blocks' loads.
constexpr unsigned MostDeferred = 64;

class Sinker {
public:
  explicit Sinker(Graph &G);
  void run();

private:
  /// For which block's global load a value would wait.
  enum class Wait : uint8_t { None, Earlier, Own };
  struct Span {
    uint32_t First = NoBlock, Last = 0;
  };
  struct Place {
    uint32_t Conditions = 0;   ///< How many branches may pass it by.
    std::vector<Ref> Arrivals; ///< Last first.
    /// The dwords of global loads in this block and all later ones, and those
    /// of them whose users have left.
    uint32_t Loaded = 0, Deferred = 0;
    uint32_t VectorWords = 0; ///< Of its own vector loads.
    uint32_t Kept =
        0; ///< The other dwords that its deferred values keep alive.
  };

  void noteUse(Ref Value, uint32_t Block) {
    Uses[Value] = {std::min(Uses[Value].First, Block),
                   std::max(Uses[Value].Last, Block)};
  }
  Wait waitOf(Ref Value) const;
  void surveyLoads(uint32_t Block);
  bool takesMoreRegisters(Ref Value) const;
  bool defersWait(Ref Value, uint32_t Home);
  uint32_t homeOf(Ref Value);
  bool holdsManyInvariants(uint32_t Block) const;
  uint32_t homeInOuterLoop(Ref Value) const;
  void sinkFrom(uint32_t Block);

  Graph &G;
  std::vector<Span> Uses;
  std::vector<Place> Places;
  std::vector<bool> HasInnerLoop; ///< By loop.
  std::vector<Wait> Waits;        ///< By node.
  uint32_t NextWrite = NoBlock;
};

Sinker::Sinker(Graph &G)
    : G(G), Uses(G.Nodes.size()), Places(G.Blocks.size() + 1),
      HasInnerLoop(G.Shape.Loops.size()), Waits(G.Nodes.size()) {
  for (const FlowLoop &Loop : G.Shape.Loops)
    if (Loop.Parent != NoLoop)
      HasInnerLoop[Loop.Parent] = true;
  for (uint32_t Index = 1; Index != G.Blocks.size(); ++Index) {
    const FlowBlock &Block = G.Shape.Blocks[Index];
    const bool IsSide = Block.Preds.size() == 1 &&
                        Block.Preds[0] == Block.Dominator &&
                        G.Shape.Blocks[Block.Dominator].Succs.size() == 2;
    Places[Index].Conditions = Places[Block.Dominator].Conditions + IsSide;
  }
}

/// A chain from an earlier block ends where this one's other results join it,
/// as they would stay in registers.
Sinker::Wait Sinker::waitOf(Ref Value) const {
  const uint32_t Block = G[Value].Block;
  bool Follows = false, Joins = false;
  for (Ref Arg : G.args(Value)) {
    const Node &From = G[Arg];
    const bool IsOwn = From.InBlock && From.Block == Block;
    if (Waits[Arg] == Wait::None)
      Joins |= IsOwn && From.Code != Op::get;
    else if (Waits[Arg] == Wait::Own && IsOwn)
      return Wait::Own;
    else
      Follows |= G.Shape.Blocks[From.Block].Loop == G.Shape.Blocks[Block].Loop;
  }
  return Follows && !Joins ? Wait::Earlier : Wait::None;
}

void Sinker::surveyLoads(uint32_t Block) {
  Place &Own = Places[Block];
  for (Ref Value : G.Blocks[Block].Nodes)
    if (const Node &N = G[Value]; N.Code == Op::load) {
      const Access &What = G.Accesses[N.Imm];
      Own.VectorWords += What.MayBeScalar ? 0 : N.Size;
      if (What.Space == addrspace::Global) {
        Waits[Value] = Wait::Own;
        Own.Loaded += N.Size;
      }
    } else {
      Waits[Value] = waitOf(Value);
    }
}

bool Sinker::takesMoreRegisters(Ref Value) const {
  unsigned Words = 0;
  for (Ref Arg : G.args(Value))
    if (G[Arg].InBlock && Uses[Arg].Last < Uses[Value].First)
      Words += G[Arg].Size;
  return Words > G[Value].Size;
}

/// A wait for a load is best put off past the loads of the blocks in between.
bool Sinker::defersWait(Ref Value, uint32_t Home) {
  Place &Own = Places[G[Value].Block];
  const Place &Next = Places[G[Value].Block + 1];
  if (Waits[Value] == Wait::None || G[Value].Code == Op::load ||
      Next.Loaded <= Places[Home + 1].Loaded)
    return false;
  uint32_t Kept = Own.Kept;
  for (Ref Arg : G.args(Value))
    if (Waits[Value] == Wait::Earlier && Waits[Arg] == Wait::None &&
        G[Arg].InBlock && Uses[Arg].Last < Home)
      Kept += G[Arg].Size;
  const uint32_t Deferred = Next.Deferred + Own.Loaded - Next.Loaded + Kept;
  if (Deferred - Places[Home].Deferred > MostDeferred)
    return false;
  Own.Deferred = Deferred;
  Own.Kept = Kept;
  return true;
}

uint32_t Sinker::homeOf(Ref Value) {
  const uint32_t Own = G[Value].Block;
  auto [Home, Last] = Uses[Value];
  if (Home <= Own || !G.Shape.inScope(Own, Last))
    return Own;
  for (unsigned Steps = 0;
       !G.Shape.inScope(Home, Last) ||
       G.Shape.Blocks[Home].Loop != G.Shape.Blocks[Own].Loop;
       Home = G.Shape.Blocks[Home].Dominator)
    if (++Steps == LongestClimb)
      return Own;
  return defersWait(Value, Home) ||
                 (Places[Home].Conditions != Places[Own].Conditions &&
                  !takesMoreRegisters(Value))
             ? Home
             : Own;
}

bool Sinker::holdsManyInvariants(uint32_t Block) const {
  const std::vector<Ref> &Nodes = G.Blocks[Block].Nodes;
  return G.Shape.Loops.size() > 1 && Nodes.size() >= ManyInvariants &&
         count_if(Nodes, [&](Ref Value) {
           return Uses[Value].Last > Block &&
                  G.Shape.depth(Uses[Value].Last) > G.Shape.depth(Block);
         }) >= ManyInvariants;
}

/// A value that only one block of an outer loop wants saves little by standing
/// before that loop, and takes a register from the loops within it.
uint32_t Sinker::homeInOuterLoop(Ref Value) const {
  const Node &N = G[Value];
  const auto [Home, Last] = Uses[Value];
  if (Home != Last || Home <= N.Block || N.Size != 1 || N.IsBool ||
      !G.Shape.inScope(N.Block, Home))
    return N.Block;
  const uint32_t Loop = G.Shape.Blocks[Home].Loop;
  const auto IsItsOwn = [&](Ref Arg) {
    return G[Arg].InBlock && G[Arg].Uses < 4;
  };
  return Loop != NoLoop && HasInnerLoop[Loop] &&
                 count_if(G.args(Value), IsItsOwn) < 2
             ? Home
             : N.Block;
}

void Sinker::sinkFrom(uint32_t Index) {
  GraphBlock &Block = G.Blocks[Index];
  Places[Index].Loaded += Places[Index + 1].Loaded;
  Places[Index].Deferred = Places[Index + 1].Deferred;
  const bool SinksLoads = Places[Index].VectorWords >= ManyLoadedWords;
  const bool SinksInvariants = holdsManyInvariants(Index);
  noteUse(Block.Condition, Index);
  for (Ref Value : reverse(Block.Nodes)) {
    Node &N = G[Value];
    const bool IsLoad =
        N.Code == Op::load && G.Accesses[N.Imm].Memory.isSimple();
    const bool IsPure =
        N.Code != Op::input &&
        !hasProperty(N.Code, property::Effect | property::Unshared);
    if (!IsLoad && N.Code != Op::set &&
        (N.Code == Op::load || hasProperty(N.Code, property::Effect)))
      NextWrite = Index;
    uint32_t Home = IsPure || (IsLoad && SinksLoads) ? homeOf(Value) : Index;
    if (Home == Index && IsPure && SinksInvariants)
      Home = homeInOuterLoop(Value);
    if (Home != Index && (IsPure || Home <= NextWrite))
      Places[N.Block = Home].Arrivals.push_back(Value);
    // What may read other lanes needs its arguments in all that had them.
    const bool ReadsLanes =
        !IsPure && !IsLoad && N.Code != Op::store && N.Code != Op::set;
    for (Ref Arg : G.args(Value)) {
      noteUse(Arg, N.Block);
      if (ReadsLanes)
        Uses[Arg].First = 0;
    }
  }
  erase_if(Block.Nodes, [&](Ref Value) { return G[Value].Block != Index; });
}

void Sinker::run() {
  for (uint32_t Block = 0; Block != G.Blocks.size(); ++Block)
    surveyLoads(Block);
  for (uint32_t Block = G.Blocks.size(); Block--;)
    sinkFrom(Block);
  for (auto [Block, Where] : zip(G.Blocks, Places))
    Block.Nodes.insert(Block.Nodes.begin(), Where.Arrivals.rbegin(),
                       Where.Arrivals.rend());
}

} // namespace

void sinkNodes(Graph &G) {
  if (any_of(G.Blocks, [](const GraphBlock &Block) { return Block.Condition; }))
    Sinker(G).run();
}

} // namespace gfxgen
