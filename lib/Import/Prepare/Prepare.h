// Rewrites the rare constructs of a module into ones that translation knows.

#ifndef GFXGEN_IMPORT_PREPARE_PREPARE_H
#define GFXGEN_IMPORT_PREPARE_PREPARE_H

#include "Import/Translate.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/Error.h"

namespace llvm {
class Instruction;
class Module;
} // namespace llvm

namespace gfxgen {

class TargetCache;
struct Options;

/// By function, and last first: the atomics, wave reductions and indexed
/// elements that wait for combineAtomics.
using PendingAtomics =
    llvm::MapVector<const llvm::Function *, std::vector<llvm::Instruction *>>;

/// Refuses the calls of intrinsics that LLVM's verifier accepts although they
/// have no meaning. It comes before any step that looks at a call.
llvm::Error checkIntrinsics(const llvm::Module &M);

/// Afterwards the module has no memory intrinsic, no division or float
/// conversion wider than 64 bits, nothing variadic or constrained, no access
/// through a buffer fat pointer, and only atomics that are one instruction or
/// pending. When optimising, small private variables are values, and flat
/// accesses whose address space is known name it.
llvm::Error prepareModule(llvm::Module &M, const TargetCache &Targets,
                          const Options &Opts, PendingAtomics &Pending);

/// Lets one lane do for all each atomic whose address is uniform in G, which is
/// the graph of their function with its uniformity analysed, expands the
/// reductions, and marks uniform indices with readfirstlane.
llvm::Error combineAtomics(llvm::ArrayRef<llvm::Instruction *> Atomics,
                           const Graph &G, const AtomicNodes &Nodes,
                           const Target &Machine);

} // namespace gfxgen

#endif
