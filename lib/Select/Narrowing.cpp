#include "Select/Narrowing.h"

using namespace llvm;

namespace gfxgen {

constexpr size_t MostTests = 8;

/// Fills in the comparison, if one instruction makes the test's mask.
static void findComparison(const Absorber &From, LaneTest &Test) {
  const Ref Value = Test.Passes.Value;
  RuleMatch M = From.newMatch();
  const Rule *Chosen =
      matchSelection(M, From.G[Value], From.G.args(Value).data());
  if (!Chosen || Chosen->NumSteps != 1)
    return;
  const RuleStep &Step = Chosen->steps().front();
  const auto IsPlain = [](const RuleArg &Arg) {
    return Arg.Kind == ArgKind::Bound && Arg.Part == ArgPart::Whole &&
           !Arg.Mods;
  };
  if (Step.Kind != StepKind::Instruction || !all_of(argsOf(Step), IsPlain))
    return;
  const Opcode Op = From.opcodeOf(Step);
  Test.Compare = From.Machine.info(Op).IntoExec[!Test.Passes.Negated];
  if (Test.Compare == Op || !From.Machine.has(Test.Compare))
    return;
  for (auto [Index, Arg] : enumerate(argsOf(Step)))
    Test.Sources.push_back(From.absorb(
        M.Bound[Arg.Value], From.Machine.info(Test.Compare).source(Index),
        Selects::Nothing));
}

SmallVector<LaneTest, 2> findLaneTests(const Absorber &From,
                                       const WavePlan &Plan) {
  const Graph &G = From.G;
  const GraphBlock &Block = G.Blocks[From.Block];
  const auto &Succs = G.Shape.Blocks[From.Block].Succs;
  const Opcode Sample =
      G.Machine.info(G.Machine.opcode(Job::VectorEquals)).IntoExec[true];
  if (!G.Info.Optimise || !G.Machine.has(Sample) || Block.ChangesExec ||
      collectsLanes(G, Plan, std::max(Succs[0], Succs[1])))
    return {};
  SmallVector<LaneTest, 2> Tests;
  SmallVector<Condition, 4> Pending{{Block.Condition, Succs[0] > Succs[1]}};
  while (!Pending.empty()) {
    const auto [Value, Negated] = Pending.pop_back_val();
    const Node &N = G[Value];
    const bool IsOwn = N.InBlock && From.newMatch().absorbs(Value);
    if (IsOwn && N.Code == Op::not_i1) {
      Pending.push_back({N.Args[0], !Negated});
    } else if (IsOwn && N.Code == (Negated ? Op::or_i1 : Op::and_i1) &&
               Tests.size() + Pending.size() < MostTests) {
      Pending.append({{N.Args[1], Negated}, {N.Args[0], Negated}});
    } else {
      Tests.push_back({{Value, Negated}});
      if (IsOwn)
        findComparison(From, Tests.back());
    }
  }
  if (all_of(Tests, [](const LaneTest &Test) { return Test.Sources.empty(); }))
    return {};
  return Tests;
}

} // namespace gfxgen
