// Adds nodes to a graph. Each is folded, rewritten by the rules of td/rules and
// shared with an equal one in scope as it is made, so no pass does that later.

#ifndef GFXGEN_GRAPH_BUILDER_H
#define GFXGEN_GRAPH_BUILDER_H

#include "Graph/Rules.h"

#include <functional>

namespace gfxgen {

class Builder {
public:
  Builder(Graph &G, const RuleSet &Rules, size_t ExpectedNodes);

  Graph &G;
  const RuleSet &Rules;
  uint32_t Block = 0;
  uint32_t Location = 0;
  bool Hoists = false;    ///< Puts what does not change in a loop before it.
  bool Freezes = false;   ///< Gives zero for what is undefined.
  Ref LastEffect = NoRef; ///< The latest node that may write, stores apart.
  /// Gives the values of runtime_dword and runtime_queue.
  std::function<Ref(Op, llvm::ArrayRef<Ref>)> AskRuntime;

  Ref constant(uint64_t Value, unsigned Size = 1);
  Ref boolean(bool Value) const { return Booleans[Value]; }
  Ref undefined(unsigned Size);

  /// An operation of a fixed signature.
  Ref build(Op Code, llvm::ArrayRef<Ref> Args, unsigned Flags = 0);
  template <typename... Refs> Ref operator()(Op Code, Refs... Args) {
    return build(Code, {Ref(Args)...});
  }
  /// A node as given, shared if its operation allows that.
  Ref add(Op Code, unsigned Size, llvm::ArrayRef<Ref> Args, uint32_t Imm = 0,
          unsigned Flags = 0);

  /// The values side by side in one.
  Ref tuple(llvm::ArrayRef<Ref> Parts);
  /// One dword of a value of any size.
  Ref word(Ref Value, unsigned Index);

  /// Says that the program itself writes a register, which may be EXEC.
  void noteWrite(unsigned Register);

  /// Fails if the rewrites went round in a cycle, and so were given up.
  llvm::Error finish() const;

private:
  Ref applyRule(const Rule &Applied, const RuleMatch &M, unsigned Size,
                bool IsBool);
  Ref withoutKnownBits(Ref Value, uint32_t Mask);
  Ref narrowed(Ref Value);
  uint32_t homeFor(llvm::ArrayRef<Ref> Args) const;
  bool isSame(const Node &A, const Node &B) const;
  bool raise(Ref Old, Ref New);
  Ref &slotFor(const Node &Key);
  Ref &slotInTable(const Node &Key);
  void growTable();

  struct Entry {
    Ref Value = NoRef;
    uint32_t Hash = 0; ///< Saves a cache miss on each other node that is met.
  };
  /// These two hold the latest node of each key. The first keys whose newest
  /// argument is a node are found by that node, which is mostly in the cache.
  std::vector<std::array<Ref, 2>> FirstUsers;
  /// For the others, with open addressing.
  std::vector<Entry> Table;
  size_t TableEntries = 0;
  Ref Booleans[2];
  /// The rewrites in progress. Once it is full, it stays so.
  static constexpr size_t MaxNesting = 128;
  llvm::SmallVector<const Rule *, 16> Nesting;
};

} // namespace gfxgen

#endif
