// Makes every access's offset one that its instruction can hold. The excess is
// rounded, so that neighbouring accesses share the new base.

#include "Graph/Accesses.h"
#include "Optimise/Optimise.h"

#include "llvm/ADT/DenseMap.h"

using namespace llvm;

namespace gfxgen {
namespace {

class OffsetFitter {
public:
  OffsetFitter(Graph &G, const Target &Machine) : G(G), Machine(Machine) {}
  void run(GraphBlock &Block);

private:
  int64_t excessOf(const Node &N) const;
  Ref addNode(Op Code, ArrayRef<Ref> Args, uint32_t Block);
  Ref rebase(Ref Base, int64_t Excess, uint32_t Block);

  Graph &G;
  const Target &Machine;
  std::vector<Ref> Nodes;
  DenseMap<std::pair<Ref, int64_t>, Ref> Rebased;
};

int64_t OffsetFitter::excessOf(const Node &N) const {
  const Access &What = G.Accesses[N.Imm];
  const Node &Base = G[N.Args[0]];
  const Route Way = routeOf(G, N, Machine);
  // The hardware picks the aperture, or checks the sign, before it adds.
  if ((Way == Route::Flat &&
       (!What.BaseIsValid || Machine.has(Feature::FlatOffsetFault))) ||
      (Way == Route::Scratch && !What.BaseIsValid &&
       !Base.Known.LeadingZeros) ||
      (Way == Route::Scalar && What.Offset % 4))
    return What.Offset;
  const InstrInfo &Info = Machine.info(opcodeOf(G, N, Machine));
  int64_t Least = Way == Route::Global ? Info.MinOffset : 0;
  int64_t Span = int64_t(Info.MaxOffset) + 1, Extent = 0;
  if (What.PairStride) {
    Span = int64_t(What.Bytes / 2) * Machine.limits().PairReach;
    Extent = What.PairStride;
  } else if (Way == Route::Scalar) {
    Extent = What.Bytes;
  }
  if (What.Offset >= Least && What.Offset < Span - Extent)
    return 0;
  // A small negative excess is an inline constant.
  const int64_t Kept =
      What.Offset & ((What.Offset < 0 && !Least ? 64 : Span) - 1);
  const bool MayLeaveObject =
      What.Offset < 0 && (Way == Route::Flat || Way == Route::Scratch);
  return MayLeaveObject || Kept + Extent >= Span ? What.Offset
                                                 : What.Offset - Kept;
}

Ref OffsetFitter::addNode(Op Code, ArrayRef<Ref> Args, uint32_t Block) {
  Ref New = G.create(Code, G[Args[0]].Size, Args, 0, Block);
  G[New].Varies = std::max(G[Args[0]].Varies, G[Args[1]].Varies);
  G[New].Uses = 2;
  G[Args[0]].Uses = UINT8_MAX;
  Nodes.push_back(New);
  return New;
}

Ref OffsetFitter::rebase(Ref Base, int64_t Excess, uint32_t Block) {
  if (Ref Known = Rebased.lookup({Base, Excess}))
    return Known;
  const Node N = G[Base];
  const uint64_t Sum = Excess + (N.isConstant() ? N.constant() : 0);
  Ref Result = G.createConstant(Sum, N.Size);
  if (!N.isConstant()) {
    const Op Add = N.Size == 2 ? Op::add_i64 : Op::add_i32;
    const bool First = G[N.Args[0]].Varies == Spread::Scalar;
    // Adding to the scalar term keeps the address in two parts.
    if (N.Code == Op::add_i64 && N.Varies != Spread::Scalar &&
        G[N.Args[!First]].Varies == Spread::Scalar &&
        G[N.Args[First]].Known.LeadingZeros >= 32 &&
        !G.Shape.leavesLoop(N.Block, Block))
      Result = addNode(
          Add, {N.Args[First], rebase(N.Args[!First], Excess, Block)}, Block);
    else
      Result = addNode(Add, {Base, Result}, Block);
  }
  return Rebased[{Base, Excess}] = Result;
}

void OffsetFitter::run(GraphBlock &Block) {
  Nodes.clear();
  Rebased.clear();
  for (Ref Value : Block.Nodes) {
    if (int64_t Excess = isAccess(G[Value]) ? excessOf(G[Value]) : 0) {
      Ref Base = rebase(G[Value].Args[0], Excess, G[Value].Block);
      G[Value].Args[0] = Base;
      G.Accesses[G[Value].Imm].Offset -= Excess;
    }
    Nodes.push_back(Value);
  }
  if (!Rebased.empty())
    Block.Nodes = Nodes;
}

} // namespace

void fitOffsets(Graph &G, const Target &Machine) {
  OffsetFitter Fitter(G, Machine);
  for (GraphBlock &Block : G.Blocks)
    Fitter.run(Block);
}

} // namespace gfxgen
