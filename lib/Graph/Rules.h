// The tables and matchers made from the rules in td/rules.

#ifndef GFXGEN_GRAPH_RULES_H
#define GFXGEN_GRAPH_RULES_H

#include "Graph/Graph.h"

namespace gfxgen {

struct FloatMode;

enum class StepKind : uint8_t {
  Operation,    ///< Code is an Op. Selection only folds it, on constants.
  Instruction,  ///< Code is an Opcode.
  IntoScc,      ///< Puts a uniform boolean into SCC.
  IntoRegister, ///< Copies to physical register Code.
  Tuple
};

enum class ArgKind : uint8_t { Bound, Step, Constant, Register, None };
enum class ArgPart : uint8_t { Whole, Low, High, SecondResult, ThirdResult };

struct RuleArg {
  ArgKind Kind;
  ArgPart Part;
  uint16_t Mods;
  uint64_t Value; ///< An index, the constant's bits or a register's number.
};

struct RuleStep {
  StepKind Kind;
  uint8_t NumArgs;
  uint16_t Code;
  uint16_t CodeInWave64; ///< Differs for operations on lane masks.
  uint16_t FirstArg;
  uint32_t Flags; ///< An instruction's `flag::` bits, or a node's hints.
};

extern const RuleArg RuleArgs[];
extern const RuleStep RuleSteps[];

struct Rule {
  static constexpr unsigned MaxSteps = 64;
  uint16_t FirstStep;
  uint8_t NumSteps;
  uint8_t NumBound;
  uint32_t OriginOffset;
  RuleArg Result;

  /// Its file, line, operation and number.
  const char *origin() const;
  std::span<const RuleStep> steps() const {
    return {RuleSteps + FirstStep, NumSteps};
  }
};

inline std::span<const RuleArg> argsOf(const RuleStep &Step) {
  return {RuleArgs + Step.FirstArg, Step.NumArgs};
}

/// Which rules hold for a processor in a floating-point mode.
class RuleSet {
public:
  RuleSet(const Target &Machine, const FloatMode &Mode);

  /// If not null, it collects the origin of each record that fires.
  std::vector<const char *> *Fired = nullptr;
  void fire(const auto &Record) const {
    if (Fired)
      Fired->push_back(Record.origin());
  }

  bool holds(unsigned Condition) const { return Conditions[Condition]; }
  /// Whether the scalar unit can do this for any scalar arguments.
  bool hasScalarForm(Op Code) const {
    return Supports[unsigned(Code)].OnScalarUnit & Processor;
  }
  /// Whether some rule rewrites or selects this operation.
  bool supports(Op Code) const {
    return Supports[unsigned(Code)].Anywhere & Processor;
  }

private:
  static constexpr unsigned MaxConditions = 256;
  /// Sets of processors, a bit for each.
  struct Support {
    uint64_t Anywhere, OnScalarUnit;
  };
  static const Support Supports[];

  uint64_t Processor;
  bool Conditions[MaxConditions];
};

/// The state of matching one node, which need not be in the graph yet.
struct RuleMatch {
  static constexpr unsigned MaxBound = OperationInfo::MaxArgs;

  const Graph &G;
  const RuleSet &Rules;
  uint32_t Block = 0;
  Ref Bound[MaxBound];

  RuleMatch(const Graph &G, const RuleSet &Rules, uint32_t Block)
      : G(G), Rules(Rules), Block(Block) {}

  /// Whether computing Value again, as part of the root, makes it dead. A
  /// move between lanes stays put where a kill could take its source lane.
  bool absorbs(Ref Value) const {
    return G[Value].Uses == 1 && G[Value].Block == Block &&
           !(G.Blocks[Block].KillsLanes &&
             hasProperty(G[Value].Code, property::Unshared));
  }
  /// Whether a boolean comes from a vector comparison under the root's EXEC.
  bool isZeroWhenInactive(Ref Value) const {
    const Node &N = G[Value];
    return N.Block == Block && !G.Blocks[Block].ChangesExec &&
           N.Varies != Uniformity::Scalar && N.NumArgs == 2 &&
           !G[N.Args[1]].IsBool;
  }
  /// Whether Value's arguments still hold their values at the root.
  bool seesThrough(Ref Value) const {
    return G[Value].Block == Block ||
           !G.Shape.leavesLoop(G[Value].Block, Block);
  }
};

/// Each returns the most specific rule that matches, or null.
const Rule *matchRewrite(RuleMatch &M, const Node &Root, const Ref *Args);
const Rule *matchSelection(RuleMatch &M, const Node &Root, const Ref *Args);
const Rule *matchTest(RuleMatch &M, const Node &Root, const Ref *Args);

/// The value of an operation on constants, if that can be worked out.
std::optional<uint64_t> fold(Op Code, uint64_t A, uint64_t B = 0,
                             uint64_t C = 0);

} // namespace gfxgen

#endif
