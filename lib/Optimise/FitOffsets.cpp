// Makes every access's offset one that its instruction can hold, and gathers
// the scalar terms of its address.

#include "Graph/Accesses.h"
#include "Optimise/Optimise.h"

#include "llvm/ADT/DenseMap.h"

using namespace llvm;

namespace gfxgen {
namespace {

constexpr unsigned DeepestSum = 4;

/// A pointer as the sum of a scalar and an unsigned dword. Either may be
/// absent.
struct Terms {
  Ref Scalar = NoRef, Narrow = NoRef;
  uint32_t NarrowHome = 0; ///< The block that widens it.
};

class OffsetFitter {
public:
  explicit OffsetFitter(Graph &G) : G(G) {}
  void run(uint32_t Index);

private:
  int64_t excessOf(Ref Value) const;
  Ref derive(Op Code, unsigned Size, Ref X, Ref Y, uint32_t Home);
  Ref add(Ref X, Ref Y, uint32_t Block) {
    return derive(G[X].Size == 2 ? Op::add_i64 : Op::add_i32, G[X].Size, X, Y,
                  Block);
  }
  int roomIn(Ref Value, unsigned Depth) const;
  Terms termsOf(Ref Value);
  void regroup(Ref Access);
  Ref rebase(Ref Base, int64_t Excess, uint32_t Block);

  Graph &G;
  /// One vector instruction for a whole sum beats the scalar unit's three.
  const bool Regroups = G.Info.Optimise && !G.Machine.has(Job::VectorPairAdd);
  uint32_t Current = 0;
  std::vector<Ref> Nodes;
  DenseMap<Ref, Terms> Split;
  DenseMap<Ref, Ref> Regrouped;
  DenseMap<std::pair<Ref, int64_t>, Ref> Rebased;
};

int64_t OffsetFitter::excessOf(Ref Value) const {
  const Node &N = G[Value];
  const Access &What = G.Accesses[N.Imm];
  if (!What.Offset || What.OffsetIsFinal)
    return 0;
  const Route &Way = routeOf(G, N);
  if (Way.Offsets == BaseRule::ZeroBase) {
    const Node &Base = G[G.arg(Value, access::Base)];
    const bool IsAlone =
        Base.isConstant() && !Base.constant() &&
        What.Offset % Way.OffsetUnit == 0 &&
        G.Machine.info(formOf(G, N).Op).offsetFits(What.Offset);
    return IsAlone ? 0 : What.Offset;
  }
  if (Way.Offsets != BaseRule::AnyBase && !What.BaseIsValid &&
      (Way.Offsets != BaseRule::NonNegativeBase ||
       !G[G.arg(Value, access::Base)].Known.LeadingZeros))
    return What.Offset;
  const AccessForm Form = formOf(G, N);
  const InstrInfo &Info = G.Machine.info(Form.Op);
  if (!What.PairStride)
    return What.Offset -
           Way.heldOffset(Info, What.Offset, Info.MaxOffset + 1,
                          Form.Bytes == What.Bytes ? 0 : What.Bytes);
  const int64_t Unit = pairUnit(What, G.Machine);
  const int64_t Held = Way.heldOffset(
      Info, What.Offset, Unit * G.Machine.limits().PairReach, What.PairStride);
  return What.Offset - (Held - Held % Unit);
}

Ref OffsetFitter::derive(Op Code, unsigned Size, Ref X, Ref Y, uint32_t Home) {
  return (Home == Current ? Nodes : G.Blocks[Home].Nodes)
      .emplace_back(G.derive(Code, Size, {X, Y}, Home,
                             std::max(G[X].Varies, G[Y].Varies)));
}

/// How far the one narrow term of a sum can be shifted; 64 if all its terms are
/// scalar, and less than 0 if it is no such sum.
int OffsetFitter::roomIn(Ref Value, unsigned Depth) const {
  const Node &N = G[Value];
  if (N.InBlock && G.Shape.leavesLoop(N.Block, Current))
    return -1;
  if (N.isScalar())
    return 64;
  if (!Depth || !N.InBlock)
    return -1;
  if (N.Code == Op::pair && N.Known.LeadingZeros >= 32)
    return roomIn(N.Args[0], 0) == 64 ? -1 : N.Known.LeadingZeros - 32;
  if (N.Code == Op::shl_i64 && G[N.Args[1]].isConstant() &&
      !G[N.Args[0]].isScalar())
    return roomIn(N.Args[0], Depth - 1) - int(G[N.Args[1]].constant() % 64);
  if (N.Code != Op::add_i64)
    return -1;
  const int A = roomIn(N.Args[0], Depth - 1), B = roomIn(N.Args[1], Depth - 1);
  return (A == 64) != (B == 64) ? std::min(A, B) : -1;
}

/// Each new node goes into the block of the one that it stands for.
Terms OffsetFitter::termsOf(Ref Value) {
  const Node N = G[Value];
  if (N.isScalar())
    return {Value};
  if (N.Code == Op::pair)
    return {NoRef, N.Args[0], N.Block};
  if (const auto Found = Split.find(Value); Found != Split.end())
    return Found->second;
  Terms Own = termsOf(N.Args[0]);
  if (N.Code == Op::shl_i64) {
    if (Own.Scalar)
      Own.Scalar = derive(Op::shl_i64, 2, Own.Scalar, N.Args[1], N.Block);
    Own.Narrow = derive(Op::shl_i32, 1, Own.Narrow, N.Args[1], Own.NarrowHome);
  } else {
    const auto [Scalar, Narrow, Home] = termsOf(N.Args[1]);
    Own.Scalar = Own.Scalar && Scalar ? add(Own.Scalar, Scalar, N.Block)
                                      : std::max(Own.Scalar, Scalar);
    Own.Narrow = std::max(Own.Narrow, Narrow);
    Own.NarrowHome = std::max(Own.NarrowHome, Home);
  }
  return Split[Value] = Own;
}

/// An access adds a scalar and a narrow term by itself.
void OffsetFitter::regroup(Ref Access) {
  const Ref Base = G.arg(Access, access::Base);
  if (G[Base].Code != Op::add_i64 || G[Base].isScalar() ||
      roomIn(Base, DeepestSum) < 0 || roomIn(Base, 2) >= 0 ||
      G.Machine.info(formOf(G, G[Access]).Op).indexOf(Role::SAddr) < 0)
    return;
  Ref &Sum = Regrouped[Base];
  if (!Sum) {
    const auto [Scalar, Narrow, Home] = termsOf(Base);
    const Ref Wide = derive(Op::pair, 2, Narrow, G.createConstant(0, 1), Home);
    G[Wide].Known.LeadingZeros = 32;
    Sum = add(Scalar, Wide, G[Base].Block);
  }
  G.setArg(Access, access::Base, Sum);
}

Ref OffsetFitter::rebase(Ref Base, int64_t Excess, uint32_t Block) {
  if (Ref Known = Rebased.lookup({Base, Excess}))
    return Known;
  const Node N = G[Base];
  const uint64_t Sum = Excess + (N.isConstant() ? N.constant() : 0);
  Ref Result = G.createConstant(Sum, N.Size);
  if (!N.isConstant()) {
    const bool First = N.Code == Op::add_i64 && G[N.Args[0]].isScalar();
    // Adding to the scalar term keeps the address in two parts.
    if (N.Code == Op::add_i64 && !N.isScalar() &&
        G[N.Args[!First]].isScalar() &&
        G[N.Args[First]].Known.LeadingZeros >= 32 &&
        !G.Shape.leavesLoop(N.Block, Block))
      Result = add(N.Args[First], rebase(N.Args[!First], Excess, Block), Block);
    else
      Result = add(Base, Result, Block);
  }
  return Rebased[{Base, Excess}] = Result;
}

void OffsetFitter::run(uint32_t Index) {
  GraphBlock &Block = G.Blocks[Current = Index];
  Nodes.clear();
  Rebased.clear();
  for (Ref Value : Block.Nodes) {
    if (Regroups && isAccess(G[Value]))
      regroup(Value);
    if (int64_t Excess = isAccess(G[Value]) ? excessOf(Value) : 0) {
      G.setArg(Value, access::Base,
               rebase(G.arg(Value, access::Base), Excess, G[Value].Block));
      G.Accesses[G[Value].Imm].Offset -= Excess;
    }
    Nodes.push_back(Value);
  }
  if (Nodes.size() != Block.Nodes.size())
    Block.Nodes = Nodes;
}

} // namespace

void fitOffsets(Graph &G) {
  OffsetFitter Fitter(G);
  for (uint32_t Block = 0; Block != G.Blocks.size(); ++Block)
    Fitter.run(Block);
}

} // namespace gfxgen
