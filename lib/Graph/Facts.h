// Bounds on a node's bits, from those of its arguments alone.

#ifndef GFXGEN_GRAPH_FACTS_H
#define GFXGEN_GRAPH_FACTS_H

#include "Graph/Graph.h"

namespace gfxgen {

Facts factsOfConstant(uint64_t Value, unsigned Size);
Facts commonFacts(Facts A, Facts B);
Facts deriveFacts(const Graph &G, const Node &N);

/// Bits of a dword, extended to a whole one.
struct BitField {
  Ref Word;
  unsigned First = 0, Width = 32;
  bool IsSigned = false;
};
/// What a mask, a shift or an extraction leaves; for any other value, itself.
BitField fieldOf(const Graph &G, Ref Value);

} // namespace gfxgen

#endif
