#include "Select/Choose.h"

#include "Optimise/Graphics.h"
#include "Select/Narrowing.h"
#include "Support/Errors.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gfxgen {
namespace {

class Chooser : Absorber, Selection {
public:
  using Absorber::Absorber;
  Expected<Selection> run(const WavePlan &Plan);

private:
  void need(Ref Value) { Needed[Value] = true; }
  void needParts(Ref Value);
  void needInScc(Ref Value);
  void needForLanes(Ref Tested, const WavePlan &Plan);
  void needInputsOf(const Rule &Chosen, const Ref *Bound);
  void needInputsOfAccess(Ref Value);
  void needInputsOfBuiltin(Ref Value);
};

void Chooser::needParts(Ref Value) {
  if (!isBuiltInPlace(Value))
    return need(Value);
  for (Ref Part : G.args(Value))
    needParts(Part);
}

void Chooser::needInScc(Ref Value) {
  RuleMatch M = newMatch();
  if (const Rule *Test = testFor(Value, M))
    needInputsOf(*Test, M.Bound);
  else
    need(Value);
}

void Chooser::needForLanes(Ref Tested, const WavePlan &Plan) {
  const SmallVector<LaneTest, 2> Tests = findLaneTests(*this, Plan);
  if (Tests.empty())
    need(Tested);
  for (const LaneTest &Test : Tests) {
    if (Test.Sources.empty())
      need(Test.Passes.Value);
    for (const Source &From : Test.Sources)
      need(From.Value);
  }
}

void Chooser::needInputsOf(const Rule &Chosen, const Ref *Bound) {
  if (Chosen.Result.Kind == ArgKind::Bound)
    need(Bound[Chosen.Result.Value]);
  for (const RuleStep &Step : Chosen.steps()) {
    const Selects Parts = Step.Kind == StepKind::Instruction
                              ? selectsOf(Chosen, Step, Bound)
                              : Selects::Nothing;
    for (auto [Index, Arg] : enumerate(argsOf(Step))) {
      if (Arg.Kind != ArgKind::Bound)
        continue;
      const Ref Value = Bound[Arg.Value];
      if (Step.Kind == StepKind::IntoScc) {
        needInScc(Value);
      } else if (Arg.Part != ArgPart::Whole) {
        need(halfOf(Value, Arg.Part));
      } else if (Step.Kind == StepKind::Instruction) {
        Source From =
            absorb(Value, Machine.info(opcodeOf(Step)).source(Index), Parts);
        need(From.Value);
        need(From.HighElement);
      } else {
        need(Value);
      }
    }
  }
}

void Chooser::needInputsOfAccess(Ref Value) {
  RuleMatch M = newMatch();
  for (Ref Part : ArrayRef(M.Bound, absorbAddress(Value, M).NumBound))
    need(Part);
  for (unsigned Index : {access::Data, access::Data1})
    needParts(G.arg(Value, Index));
  for (unsigned Index :
       {access::Descriptor, access::Index, access::ScalarOffset})
    need(G.arg(Value, Index));
}

void Chooser::needInputsOfBuiltin(Ref Value) {
  const Node &N = G[Value];
  if (isAccess(N))
    return needInputsOfAccess(Value);
  const bool CopiesArgs =
      N.Code == Op::set || N.Code == Op::tuple || N.Code == Op::detach;
  const ChosenInstruction *What = chosenFor(G, Value);
  for (auto [Index, Arg] : enumerate(G.args(Value))) {
    if (CopiesArgs ||
        (What && isBuiltFor(Arg, Machine.info(What->Op).source(Index))))
      needParts(Arg);
    else
      need(Arg);
  }
}

/// An intrinsic's rules take only some constants, or only one wave size.
std::string whyNoRule(const Graph &G, Ref Value, const Target &Machine) {
  if (const char *Name = intrinsicOf(G[Value].Code)) {
    auto Spell = [&](Ref Arg) {
      return G[Arg].isConstant() ? itostr(G[Arg].signedConstant()) : "_";
    };
    return formatv("the intrinsic {0}({1}) is not supported on {2} with these "
                   "types and constants, in waves of {3} lanes",
                   Name, join(map_to_vector(G.args(Value), Spell), ", "),
                   Machine.name(), Machine.waveSize());
  }
  return formatv("no rule gives instructions for '{0}' on {1}",
                 nameOf(G[Value].Code), Machine.name());
}

Expected<Selection> Chooser::run(const WavePlan &Plan) {
  Needed.resize(G.Nodes.size());
  Choices.reserve(G.Nodes.size());
  BoundValues.reserve(2 * G.Nodes.size());
  for (Block = G.Blocks.size(); Block--;) {
    if (Ref Tested = G.Blocks[Block].Condition) {
      Tested = absorbNegation(Tested).Value;
      if (Plan.Blocks[Block].BranchDiverges)
        needForLanes(Tested, Plan);
      else
        needInScc(Tested);
    }
    for (Ref Value : reverse(G.Blocks[Block].Nodes)) {
      const Node &N = G[Value];
      Needed[Value] |=
          hasProperty(N.Code, property::Effect) || N.Code == Op::load;
      if (!Needed[Value])
        continue;
      RuleMatch M = newMatch();
      const Rule *Chosen = matchSelection(M, N, G.args(Value).data());
      Choices.emplace_back() = {Chosen, uint32_t(BoundValues.size())};
      if (Chosen) {
        appendFew(BoundValues, ArrayRef(M.Bound, Chosen->NumBound));
        needInputsOf(*Chosen, M.Bound);
      } else if (hasProperty(N.Code, property::Builtin)) {
        needInputsOfBuiltin(Value);
      } else {
        return errorAt(G.Locations[G.location(Value)],
                       whyNoRule(G, Value, Machine));
      }
    }
  }
  return std::move(static_cast<Selection &>(*this));
}

} // namespace

Expected<Selection> chooseRules(const Graph &G, const RuleSet &Rules,
                                const WavePlan &Plan) {
  return Chooser(G, Rules).run(Plan);
}

} // namespace gfxgen
