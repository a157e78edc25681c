#include "Graph/Graph.h"

#include "Graph/Facts.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace gfxgen {

void GraphBlock::insert(ArrayRef<std::pair<uint32_t, Ref>> Additions) {
  std::vector<Ref> Old = std::exchange(Nodes, {});
  Nodes.reserve(Old.size() + Additions.size());
  for (auto [Position, Value] : enumerate(Old)) {
    while (!Additions.empty() && Additions.front().first == Position)
      Nodes.push_back(Additions.consume_front().second);
    Nodes.push_back(Value);
  }
}

Ref Graph::create(Op Code, unsigned Size, ArrayRef<Ref> Args, uint32_t Imm,
                  uint32_t Block) {
  // The arguments may be another node's, which move if Nodes grows.
  Ref First = NoRef, Second = NoRef, Third = NoRef;
  if (Args.size() > Node::InlineArgs) {
    First = LongArgs.size();
    append_range(LongArgs, Args);
  } else if (!Args.empty()) {
    First = Args[0];
    Second = Args.size() > 1 ? Args[1] : NoRef;
    Third = Args.size() > 2 ? Args[2] : NoRef;
  }
  Node &New = Nodes.emplace_back();
  New.Code = Code;
  New.Size = Size;
  New.NumArgs = Args.size();
  New.IsBool = describe(Code).Result.Type == ValueType::Bool;
  New.InBlock = true;
  UsesGraphics |= hasProperty(Code, property::PlansLanes);
  New.Imm = Imm;
  New.Block = Block;
  New.Args[0] = First;
  New.Args[1] = Second;
  New.Args[2] = Third;
  return Nodes.size() - 1;
}

Ref Graph::createConstant(uint64_t Value, unsigned Size) {
  Node &New = Nodes.emplace_back();
  New.Code = Op::constant;
  New.Size = Size;
  New.Args[0] = Value;
  New.Args[1] = Size == 1 ? 0 : Value >> 32;
  New.Known = factsOfConstant(New.constant(), Size);
  return Nodes.size() - 1;
}

Ref Graph::derive(Op Code, unsigned Size, ArrayRef<Ref> Args, uint32_t Block,
                  Uniformity Varies, uint32_t Imm) {
  for (Ref Arg : Args)
    count(Arg, 1);
  const Ref New = create(Code, Size, Args, Imm, Block);
  Nodes[New].Varies = Varies;
  return New;
}

void Graph::replace(Ref Value, Op Code, ArrayRef<Ref> Args, uint32_t Imm) {
  for (Ref Arg : args(Value))
    count(Arg, -1);
  const Node New = Nodes[derive(Code, 0, Args, 0, Uniformity::Scalar)];
  Nodes.pop_back();
  Node &Old = Nodes[Value];
  Old.Code = Code;
  Old.NumArgs = New.NumArgs;
  Old.Imm = Imm;
  copy(New.Args, Old.Args);
}

static void printArgument(raw_ostream &Out, const Graph &G, Ref Value) {
  if (G[Value].isConstant())
    Out << "0x" << utohexstr(G[Value].constant(), true);
  else if (G[Value].InBlock)
    Out << '%' << Value;
  else
    Out << nameOf(G[Value].Code);
}

static void printNode(raw_ostream &Out, const Graph &G, Ref Value) {
  static constexpr const char *SpreadNames[] = {"scalar", "uniform",
                                                "divergent"};
  const Node &N = G[Value];
  Out << "  ";
  if (N.Size)
    Out << '%' << Value << ':' << SpreadNames[unsigned(N.Varies)] << " = ";
  Out << nameOf(N.Code);
  if (N.Code == Op::load || N.Code == Op::store || N.Code == Op::atomic) {
    const Access &A = G.Accesses[N.Imm];
    Out << "<space " << unsigned(A.Space) << ", " << unsigned(A.Bytes)
        << " bytes at " << A.Offset << '>';
  } else if (hasProperty(N.Code, property::Numbered)) {
    Out << '<' << N.Imm << '>';
  }
  ListSeparator Comma(",");
  for (Ref Arg : G.args(Value)) {
    Out << Comma << ' ';
    printArgument(Out, G, Arg);
  }
  Out << '\n';
}

void Graph::print(raw_ostream &Out) const {
  for (auto [Index, Block] : enumerate(Blocks)) {
    Out << "block" << Index << ":\n";
    for (Ref Value : Block.Nodes)
      printNode(Out, *this, Value);
    const auto &Succs = Shape.Blocks[Index].Succs;
    if (Succs.size() == 2) {
      Out << "  if ";
      printArgument(Out, *this, Block.Condition);
      Out << " block" << Succs[0] << " else block" << Succs[1] << '\n';
    } else if (!Succs.empty()) {
      Out << "  goto block" << Succs[0] << '\n';
    }
  }
}

} // namespace gfxgen
