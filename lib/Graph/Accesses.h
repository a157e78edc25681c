// Which instruction a load or store node becomes, once spreads are known.

#ifndef GFXGEN_GRAPH_ACCESSES_H
#define GFXGEN_GRAPH_ACCESSES_H

#include "Graph/Graph.h"
#include "Target/Accesses.h"

namespace gfxgen {

inline bool isAccess(const Node &N) {
  return N.Code == Op::load || N.Code == Op::store || N.Code == Op::atomic;
}

inline Route routeOf(const Graph &G, const Node &N, const Target &Machine) {
  return N.Code == Op::load && N.Varies == Spread::Scalar
             ? Route::Scalar
             : vectorRoute(Machine, G.Accesses[N.Imm].Space);
}

inline Direction directionOf(const Node &N, const Access &What) {
  if (N.Code == Op::store)
    return What.PairStride ? Direction::StorePair : Direction::Store;
  return What.PairStride    ? Direction::LoadPair
         : What.SignExtends ? Direction::SignedLoad
                            : Direction::Load;
}

/// A scalar load of a width that has no instruction is made of single dwords.
inline Opcode opcodeOf(const Graph &G, const Node &N, const Target &Machine) {
  const Access &What = G.Accesses[N.Imm];
  if (N.Code == Op::atomic)
    return What.Atomic;
  const Route Way = routeOf(G, N, Machine);
  const AccessForm *Form =
      findAccess(Machine, Way, directionOf(N, What), What.Bytes);
  return (Form ? Form : findAccess(Machine, Way, Direction::Load, 4))->Op;
}

} // namespace gfxgen

#endif
