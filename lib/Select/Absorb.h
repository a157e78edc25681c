// What an instruction takes in for free. Choosing rules and emitting them ask
// the same questions here, so they agree.

#ifndef GFXGEN_SELECT_ABSORB_H
#define GFXGEN_SELECT_ABSORB_H

#include "Graph/Accesses.h"

namespace gfxgen {

/// An operand, less the nodes that its modifiers stand for.
struct Source {
  Ref Value;
  Ref HighElement = NoRef; ///< If the halves of a packed operand come apart.
  uint16_t Mods = 0;
};

/// Which parts of registers an instruction's sources may be: high halves by
/// op_sel, where an operand has that, or bytes and words by SDWA.
enum class Selects : uint8_t { Nothing, Halves, Fields };

struct Condition {
  Ref Value;
  bool Negated = false;
};

class Absorber {
public:
  Absorber(const Graph &G, const RuleSet &Rules)
      : G(G), Rules(Rules), Machine(G.Machine) {}

  const Graph &G;
  const RuleSet &Rules;
  const Target &Machine;
  uint32_t Block = 0; ///< Of the node that absorbs.

  RuleMatch newMatch() const { return {G, Rules, Block}; }
  Opcode opcodeOf(const RuleStep &Step) const {
    return Opcode(Machine.maskSize() == 1 ? Step.Code : Step.CodeInWave64);
  }
  Selects selectsOf(const Rule &Chosen, const RuleStep &Step,
                    const Ref *Bound) const;
  Source absorb(Ref Value, const OperandInfo &Info, Selects Parts) const;
  Condition absorbNegation(Ref Value) const;
  const AddressMode &absorbAddress(Ref Access, RuleMatch &M) const {
    return matchAddress(M, routeOf(G, G[Access]), G.args(Access).data());
  }
  /// The node that holds a half of a value: the half itself, or the whole.
  Ref halfOf(Ref Value, ArgPart Half) const {
    return canSee(Value, Op::pair) ? G[Value].Args[Half == ArgPart::High]
                                   : Value;
  }
  /// Whether a tuple's parts are better copied straight to where it is wanted.
  bool isBuiltInPlace(Ref Value) const {
    return (canSee(Value, Op::pair) || canSee(Value, Op::tuple)) &&
           (G[Value].Uses == 1 || G[Value].isScalar());
  }
  /// Likewise, as a source of an instruction that the importer chose.
  bool isBuiltFor(Ref Value, const OperandInfo &Info) const {
    const Node &N = G[Value];
    return (N.isConstant() ? N.Size == 2
                           : N.Uses == 1 && isBuiltInPlace(Value)) &&
           Info.accepts(accept::Vgpr) && !Info.accepts(accept::Sgpr);
  }
  /// The rule that puts a boolean straight into SCC, or null.
  const Rule *testFor(Ref Value, RuleMatch &M) const;

private:
  bool canSee(Ref Value, Op Code) const {
    return G[Value].Code == Code && !G.Shape.leavesLoop(G[Value].Block, Block);
  }
  Source absorbSigns(Source From, Op Negate, Op Magnitude) const;
  std::pair<Ref, bool> holderOf(Ref Half) const;
  Source absorbWidening(Source From) const;
  Source absorbElements(Ref Value, const OperandInfo &Info) const;
  Source absorbField(Ref Value) const;
  Source absorbHighHalf(Source From, const OperandInfo &Info,
                        Selects Parts) const;
};

} // namespace gfxgen

#endif
