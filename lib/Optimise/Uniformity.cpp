// One sweep in block order settles everything outside loops. Each outermost
// loop is swept again until what its back edges and exits carry stops changing.

#include "Optimise/Uniformity.h"

#include "Target/AddressSpace.h"
#include "Target/Target.h"

#include "llvm/ADT/DenseMap.h"

#include <queue>

using namespace llvm;

namespace gfxgen {
namespace {

/// Beyond both, a loop is given up on. Only long chains of phis get so far.
constexpr unsigned FewSweeps = 16, ManyVisits = 1 << 20;

class UniformityAnalysis {
public:
  UniformityAnalysis(Graph &G, const RuleSet &Rules)
      : G(G), Shape(G.Shape), Rules(Rules), Exits(Shape.Loops.size()) {
    Plan.Blocks.resize(Shape.size());
    Plan.LoopDiverges.resize(Shape.Loops.size());
  }
  WavePlan run();

private:
  bool anyLoopLeft(uint32_t From, uint32_t To, auto Holds) const {
    for (uint32_t Loop = Shape.Blocks[From].Loop;
         Loop != NoLoop && !Shape.Loops[Loop].contains(To);
         Loop = Shape.Loops[Loop].Parent)
      if (Holds(Loop))
        return true;
    return false;
  }
  void forEachLoopLeft(uint32_t From, uint32_t To, auto Visit) const {
    anyLoopLeft(From, To, [&](uint32_t Loop) {
      Visit(Loop);
      return false;
    });
  }
  bool escapes(Ref Value, uint32_t User) const;
  Uniformity uniformityAt(Ref Value, uint32_t User) const;
  Uniformity uniformityOf(Ref Value) const;
  bool leavesWaiting(uint32_t Block, uint32_t Succ) const;
  void sweepBlock(uint32_t Block);
  void sweepBranch(uint32_t Block);
  void assumeDivergent(const FlowLoop &Loop);
  void findReconvergence();
  void detachEscapingValues();

  Graph &G;
  const Flow &Shape;
  const RuleSet &Rules;
  WavePlan Plan;
  std::vector<SmallVector<uint32_t, 2>> Exits; ///< By loop.
  std::priority_queue<uint32_t, std::vector<uint32_t>, std::greater<>> Waiting;
  size_t Visits = 0;
  bool Changed = false, AnyLoopDiverges = false;
};

/// Whether lanes may see, in block User, the value of different iterations.
bool UniformityAnalysis::escapes(Ref Value, uint32_t User) const {
  return AnyLoopDiverges && G[Value].Block != User &&
         anyLoopLeft(G[Value].Block, User,
                     [&](uint32_t Loop) { return Plan.LoopDiverges[Loop]; });
}

Uniformity UniformityAnalysis::uniformityAt(Ref Value, uint32_t User) const {
  const Node &N = G[Value];
  if (N.Varies == Uniformity::Divergent || escapes(Value, User))
    return Uniformity::Divergent;
  // A mask is in scalar registers, whichever unit made it.
  return N.IsBool && N.Varies == Uniformity::Uniform ? Uniformity::Scalar
                                                     : N.Varies;
}

Uniformity UniformityAnalysis::uniformityOf(Ref Value) const {
  const Node &N = G[Value];
  if (hasProperty(N.Code, property::AlwaysScalar))
    return Uniformity::Scalar;
  if (hasProperty(N.Code, property::AlwaysDivergent))
    return Uniformity::Divergent;
  Uniformity OfArgs = Uniformity::Scalar;
  for (Ref Arg : G.args(Value))
    OfArgs = std::max(OfArgs, uniformityAt(Arg, N.Block));
  auto ByBank = [](bool IsScalar) {
    return IsScalar ? Uniformity::Scalar : Uniformity::Divergent;
  };
  switch (N.Code) {
  case Op::get:
    return G.Variables[N.Imm].Varies;
  case Op::input:
    return ByBank(N.Imm < reg::V0);
  case Op::inline_asm:
    for (auto [Arg, Where] : zip(G.args(Value), G.Transfers[N.Imm].Arguments))
      if (Where.VectorIfDivergent &&
          uniformityAt(Arg, N.Block) == Uniformity::Divergent)
        return Uniformity::Divergent;
    return Uniformity::Scalar;
  case Op::result: {
    const Place &Where = G.Transfers[G[N.Args[0]].Imm].Results[N.Imm];
    return Where.VectorIfDivergent ? G[N.Args[0]].Varies
                                   : ByBank(Where.File == Bank::Scalar);
  }
  case Op::select_i32:
    // Getting a vector comparison into SCC costs more than selecting by it.
    return std::max(OfArgs, G[N.Args[0]].Varies);
  case Op::prefer_scalar:
    return ByBank(OfArgs != Uniformity::Divergent);
  case Op::instruction:
  case Op::effect:
    return Uniformity::Divergent;
  case Op::load: {
    const Access &What = G.Accesses[N.Imm];
    if (What.Memory.Spaces & space::Private)
      return Uniformity::Divergent;
    // A descriptor may give each lane a place of its own.
    if (What.Space == addrspace::BufferResource)
      return ByBank(What.MayBeScalar && OfArgs != Uniformity::Divergent);
    return What.MayBeScalar && What.Bytes >= 4 && What.Align >= 4
               ? OfArgs
               : std::max(OfArgs, Uniformity::Uniform);
  }
  default:
    return Rules.hasScalarForm(N.Code) ? OfArgs
                                       : std::max(OfArgs, Uniformity::Uniform);
  }
}

bool UniformityAnalysis::leavesWaiting(uint32_t Block, uint32_t Succ) const {
  const WaveBlock &Wave = Plan.Blocks[Block];
  return Succ > Wave.FirstWaiting ||
         (Wave.BranchDiverges &&
          Succ == *max_element(Shape.Blocks[Block].Succs));
}

void UniformityAnalysis::sweepBranch(uint32_t Block) {
  WaveBlock &Wave = Plan.Blocks[Block];
  const auto &Succs = Shape.Blocks[Block].Succs;
  Wave.BranchDiverges =
      uniformityAt(G.Blocks[Block].Condition, Block) == Uniformity::Divergent;
  for (uint32_t Succ : Succs) {
    forEachLoopLeft(Block, Succ, [&](uint32_t Loop) {
      if (!Plan.LoopDiverges[Loop] &&
          (Wave.BranchDiverges ||
           Shape.Loops[Loop].contains(Wave.FirstWaiting)))
        Plan.LoopDiverges[Loop] = AnyLoopDiverges = Changed = true;
    });
    if (leavesWaiting(Block, Succ))
      Waiting.push(Succ);
  }
}

void UniformityAnalysis::sweepBlock(uint32_t Block) {
  WaveBlock &Wave = Plan.Blocks[Block];
  for (; !Waiting.empty() && Waiting.top() == Block; Waiting.pop())
    Wave.Gathers = true;
  if (uint32_t Loop = Shape.Blocks[Block].Loop;
      Shape.isHeader(Block) && Plan.LoopDiverges[Loop])
    for (uint32_t Exit : Exits[Loop])
      Waiting.push(Exit);
  Wave.FirstWaiting = Waiting.empty() ? NoBlock : Waiting.top();

  for (Ref Value : G.Blocks[Block].Nodes) {
    Node &N = G[Value];
    if (N.Varies == Uniformity::Divergent && N.Code != Op::set)
      continue; // An earlier sweep has settled it.
    if (N.Code == Op::get && Wave.Gathers)
      G.Variables[N.Imm].Varies = Uniformity::Divergent;
    N.Varies = uniformityOf(Value);
    if (N.Code == Op::set && N.Varies > G.Variables[N.Imm].Varies) {
      G.Variables[N.Imm].Varies = N.Varies;
      Changed |= G.Variables[N.Imm].Block <= Block;
    }
  }
  Visits += G.Blocks[Block].Nodes.size() + 1;
  sweepBranch(Block);
}

void UniformityAnalysis::assumeDivergent(const FlowLoop &Loop) {
  for (uint32_t Block = Loop.Header; Block <= Loop.Latch; ++Block)
    for (const Ref Value : G.Blocks[Block].Nodes)
      if (G[Value].Code == Op::get)
        G.Variables[G[Value].Imm].Varies = Uniformity::Divergent;
}

/// All lanes that left a block's dominator arrive at it, and so it reconverges,
/// if no edge from between the two passes over it.
void UniformityAnalysis::findReconvergence() {
  SmallVector<std::pair<uint32_t, uint32_t>> OpenEdges;
  for (auto [Index, Block] : enumerate(Shape.Blocks)) {
    while (!OpenEdges.empty() && OpenEdges.back().second <= Index)
      OpenEdges.pop_back();
    WaveBlock &Wave = Plan.Blocks[Index];
    Wave.Reconverges =
        Wave.Gathers &&
        (OpenEdges.empty() || OpenEdges.back().first < Block.Dominator);
    for (uint32_t Succ : Block.Succs)
      Plan.Blocks[Succ].EnteredDirectly |= !leavesWaiting(Index, Succ);
    if (!Block.Succs.empty())
      OpenEdges.push_back({Index, *max_element(Block.Succs)});
  }
}

void UniformityAnalysis::detachEscapingValues() {
  DenseMap<Ref, Ref> Copies;
  auto Add = [&](Op Code, ArrayRef<Ref> Args, unsigned Size, uint32_t Block) {
    return G.derive(Code, Size, Args, Block, Uniformity::Divergent);
  };
  const Ref Zero = G.createConstant(0, 1), One = G.createConstant(1, 1);
  std::vector<Ref> Nodes;
  auto Detached = [&](Ref Value, uint32_t User) {
    const Node N = G[Value];
    if ((N.Varies == Uniformity::Divergent && !N.IsBool) ||
        !escapes(Value, User))
      return Value;
    Ref &Copy = Copies[Value];
    if (!Copy) {
      Copy = N.IsBool ? Add(Op::select_i32, {Value, One, Zero}, 1, N.Block)
                      : Add(Op::detach, Value, N.Size, N.Block);
      G.Blocks[N.Block].Nodes.push_back(Copy);
    }
    if (!N.IsBool)
      return Copy;
    return Nodes.emplace_back(Add(Op::ne_i32, {Copy, Zero}, 1, User));
  };
  for (auto [Index, Block] : enumerate(G.Blocks)) {
    Nodes.clear();
    for (Ref Value : Block.Nodes) {
      for (unsigned Arg = 0; Arg != G[Value].NumArgs; ++Arg)
        if (const Ref Old = G.arg(Value, Arg); escapes(Old, Index))
          G.setArg(Value, Arg, Detached(Old, Index));
      Nodes.push_back(Value);
    }
    G.redirect(Block.Condition, Detached(Block.Condition, Index));
    if (Nodes.size() != Block.Nodes.size())
      Block.Nodes = Nodes;
  }
}

WavePlan UniformityAnalysis::run() {
  for (auto [Index, Block] : enumerate(Shape.Blocks))
    for (uint32_t Succ : Block.Succs)
      forEachLoopLeft(Index, Succ,
                      [&](uint32_t Loop) { Exits[Loop].push_back(Succ); });
  for (uint32_t Block = 0; Block != Shape.size(); ++Block) {
    if (!Shape.isHeader(Block)) {
      sweepBlock(Block);
      continue;
    }
    const FlowLoop &Loop = Shape.Loops[Shape.Blocks[Block].Loop];
    const size_t Before = Visits;
    for (unsigned Sweeps = 0; Changed || !Sweeps; ++Sweeps) {
      Changed = false;
      if (Sweeps > FewSweeps && Visits - Before > ManyVisits)
        assumeDivergent(Loop);
      for (Block = Loop.Header; Block <= Loop.Latch; ++Block)
        sweepBlock(Block);
    }
    Block = Loop.Latch;
  }
  findReconvergence();
  if (AnyLoopDiverges)
    detachEscapingValues();
  return std::move(Plan);
}

} // namespace

WavePlan analyseUniformity(Graph &G, const RuleSet &Rules) {
  return UniformityAnalysis(G, Rules).run();
}

} // namespace gfxgen
