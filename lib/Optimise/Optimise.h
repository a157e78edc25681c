// Passes over the graph.

#ifndef GFXGEN_OPTIMISE_OPTIMISE_H
#define GFXGEN_OPTIMISE_OPTIMISE_H

#include "Graph/Rules.h"

namespace gfxgen {

/// Drops the nodes and variables that no effect depends on, and counts uses.
void removeDeadNodes(Graph &G);

/// Narrows loads to the dwords that are read. Needs each node's uses.
void trimLoads(Graph &G);

/// Moves nodes into the side of a branch that uses them.
void sinkNodes(Graph &G);

/// Sets a variable to its most common constant once, ahead of the branches.
void hoistCommonConstants(Graph &G);

/// Joins loads, and stores, of neighbouring bytes. Needs each node's
/// uniformity.
void mergeAccesses(Graph &G);

/// Makes permutations of moved bytes, and dot products of sums of their
/// products. Needs each node's uniformity.
void combineBytes(Graph &G, const RuleSet &Rules);

/// Moves into the base whatever part of an offset its instruction cannot hold,
/// and leaves the scalar terms of an address to the scalar unit.
void fitOffsets(Graph &G);

/// Loads two 16-bit values into one register. Offsets must be final.
void loadIntoHalves(Graph &G);

} // namespace gfxgen

#endif
