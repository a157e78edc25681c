// A divergent branch switches off the lanes that do not take its near side. A
// comparison can do that itself (v_cmpx), so that no mask is made.

#ifndef GFXGEN_SELECT_NARROWING_H
#define GFXGEN_SELECT_NARROWING_H

#include "Optimise/Uniformity.h"
#include "Select/Absorb.h"

namespace gfxgen {

/// One of the tests that a lane must pass to go on.
struct LaneTest {
  Condition Passes;
  /// If there are sources, the comparison that narrows EXEC by them.
  Opcode Compare;
  llvm::SmallVector<Source, 2> Sources;
};

/// Whether lanes for a block that gathers need a mask of their own. At the end
/// of the program it does not matter which are active.
inline bool needsMask(const Graph &G, uint32_t Target) {
  return G.Shape.Blocks[Target].Kind != BlockKind::Exit ||
         !G.Info.endsProgram();
}
/// Whether each branch to it must also note which lanes it sends.
inline bool collectsLanes(const Graph &G, const WavePlan &Plan,
                          uint32_t Target) {
  return needsMask(G, Target) && !Plan.Blocks[Target].Reconverges;
}

/// The tests of the branch that ends the absorber's block; none if a mask does
/// the work.
llvm::SmallVector<LaneTest, 2> findLaneTests(const Absorber &From,
                                             const WavePlan &Plan);

} // namespace gfxgen

#endif
