// Drops the dwords at either end of a load that nothing reads. A vector of
// three is often loaded as one of four, whose last dword may lie beyond its
// buffer.

#include "Graph/Accesses.h"
#include "Optimise/Optimise.h"

#include <bit>

using namespace llvm;

namespace gfxgen {

static bool isPart(const Node &N) {
  return N.Code == Op::slice || N.Code == Op::lo || N.Code == Op::hi;
}

static unsigned firstWordOf(const Node &Part) {
  return Part.Code == Op::hi ? 1 : Part.Imm;
}

void trimLoads(Graph &G, const Target &Machine) {
  struct Reading {
    uint8_t Words = 0, Parts = 0;
    bool IsTrimmed = false;
  };
  std::vector<Reading> Readings(G.Accesses.size());
  std::vector<Ref> Parts;
  for (const GraphBlock &Block : G.Blocks) {
    for (Ref Value : Block.Nodes) {
      const Node &N = G[Value];
      if (!isPart(N) || G[N.Args[0]].Code != Op::load)
        continue;
      Reading &Read = Readings[G[N.Args[0]].Imm];
      Read.Words |= 1 << firstWordOf(N);
      Read.Parts = SaturatingAdd<uint8_t>(Read.Parts, 1);
      Parts.push_back(Value);
    }
  }
  for (Ref Value : Parts) {
    const Ref Whole = G[Value].Args[0];
    Node &Load = G[Whole];
    Access &What = G.Accesses[Load.Imm];
    Reading &Read = Readings[Load.Imm];
    const unsigned First = std::countr_zero(Read.Words);
    const unsigned Size = std::bit_width(Read.Words) - First;
    const unsigned Align =
        commonAlignment(llvm::Align(What.Align), First * 4).value();
    const AccessForm *Form = findAccess(
        Machine, vectorRoute(Machine, What.Space), Direction::Load, Size * 4);
    if (Size != Load.Size && Read.Parts == Load.Uses &&
        Load.Uses != UINT8_MAX && What.Memory.isSimple() && Form &&
        Form->Align <= Align) {
      Read.IsTrimmed = true;
      Load.Size = Size;
      What.Offset += First * 4;
      What.Bytes = Size * 4;
      What.Align = Align;
    }
    if (Read.IsTrimmed)
      G.replace(Value, Op::slice, Whole, firstWordOf(G[Value]) - First);
  }
}

} // namespace gfxgen
