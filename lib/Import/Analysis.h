// Finds the facts of a module, which later passes read in place of its IR.

#ifndef GFXGEN_IMPORT_ANALYSIS_H
#define GFXGEN_IMPORT_ANALYSIS_H

#include "Machine/ModuleInfo.h"
#include "Target/Target.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/Allocator.h"

#include <span>

namespace llvm {
class DILocalScope;
class DILocation;
} // namespace llvm

namespace gfxgen {

class TargetCache;
struct Options;

/// What translation needs to know of a function before it starts. The scan for
/// calls finds it, since each walk over a large function misses the cache.
struct Outline {
  size_t NumInstructions = 0;
  std::vector<const llvm::Instruction *> Freezes;
};

/// A module's facts, and the way between them and its IR.
struct SourceModule : ModuleInfo {
  const llvm::Module *Source = nullptr;
  std::vector<const llvm::Function *> Sources; ///< As Functions.
  std::vector<Outline> Outlines;               ///< Likewise.
  llvm::DenseMap<const llvm::Function *, uint32_t> Indices;
  /// By variable, and the index of a function that uses it.
  llvm::DenseMap<std::pair<const llvm::GlobalVariable *, uint32_t>, uint32_t>
      LdsAddresses;
  /// A scope of the source, and the call at which it was inlined.
  using InlinedScope =
      std::pair<const llvm::DILocalScope *, const llvm::DILocation *>;
  /// The number of each one's file, and its entry in Debug.
  llvm::DenseMap<InlinedScope, std::pair<uint32_t, uint32_t>> Scopes;
  /// The addresses of the source's variables, as their entries number them.
  llvm::DenseMap<const llvm::Function *, std::vector<const llvm::Value *>>
      VariableStorage;
  llvm::BumpPtrAllocator Arena; ///< For the strings that the IR does not hold.

  const FunctionInfo &of(const llvm::Function &F) const {
    return Functions[Indices.at(&F)];
  }
  const llvm::Function &sourceOf(const FunctionInfo &Info) const {
    return *Sources[&Info - Functions.data()];
  }
  const Outline &outlineOf(const FunctionInfo &Info) const {
    return Outlines[&Info - Functions.data()];
  }
  /// Whether the loader places this LDS variable, so that code takes its
  /// address from a SymbolPart::Abs32Lo relocation and not from ldsAddress.
  bool isLoaderPlaced(const llvm::GlobalVariable &Variable) const;
  /// The same for every entry point that reaches User.
  uint32_t ldsAddress(const llvm::GlobalVariable &Variable,
                      const llvm::Function &User) const {
    return LdsAddresses.at({&Variable, Indices.at(&User)});
  }
};

/// Names the globals that have no name, and takes the steps below in order.
llvm::Expected<SourceModule>
analyseModule(llvm::Module &M, const TargetCache &Targets, const Options &Opts);

/// Finds callees and cycles, and the inputs that each function needs.
void buildCallGraph(SourceModule &Info, unsigned Threads);
llvm::Error layOutKernargs(FunctionInfo &Kernel, const SourceModule &Info);
llvm::Error layOutLds(SourceModule &Info);
/// Sets group sizes, waves and register budgets.
llvm::Error budgetRegisters(SourceModule &Info);
llvm::Error describeGlobals(SourceModule &Info);
/// Reads what the loader is to be told of the module and its kernels.
llvm::Error readMetadata(SourceModule &Info);
llvm::Error gatherAsmScope(SourceModule &Info);

GlobalSymbol symbolOf(const llvm::GlobalValue &Global);
Placement placementOf(const llvm::GlobalObject &Object);
/// Reads an attribute such as "1,256" into Values. What it leaves out, or all
/// of them if it is absent, keep the values they have.
llvm::Error readNumbers(const llvm::Function &F, llvm::StringRef Attribute,
                        std::span<unsigned> Values);

} // namespace gfxgen

#endif
