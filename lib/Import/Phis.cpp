#include "Import/Phis.h"

#include "Graph/Facts.h"

#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace gfxgen {

/// Up to this many predecessors, searching a phi's list is fastest.
constexpr unsigned ShortPhi = 16;

template <typename Visitor>
void PhiLowering::forEachPhi(uint32_t Index, Visitor Visit) {
  const FlowBlock &Block = G.Shape.Blocks[Index];
  auto VisitPhisOf = [&](uint32_t Origin) {
    for (const PHINode &Phi : Origins.Blocks[Origin]->phis())
      if (!State.leavesOut(Phi))
        Visit(&Phi, Phi.getType());
  };
  if (Block.Kind == BlockKind::Source)
    VisitPhisOf(Block.Origin);
  for_each(Block.Carried, VisitPhisOf);
  if (Block.CarriesSelector)
    Visit(nullptr, Type::getInt32Ty(Source.getContext()));
  if (Block.Kind == BlockKind::Exit && !Source.getReturnType()->isVoidTy())
    Visit(resultKey(), Source.getReturnType());
}

const Value *PhiLowering::listedValue(const PHINode &Phi) {
  const BasicBlock *From = Origins.of(G.Shape.Blocks[B.Block]);
  if (Phi.getNumIncomingValues() > ShortPhi) {
    const BasicBlock *Holder = Phi.getParent();
    if (PhiPositions.try_emplace({Holder, nullptr}).second)
      for (auto [Position, Pred] : enumerate(Phi.blocks()))
        PhiPositions[{Holder, Pred}] = Position;
    unsigned Position = PhiPositions.lookup({Holder, From});
    if (Phi.getIncomingBlock(Position) == From)
      return Phi.getIncomingValue(Position);
  }
  int Position = Phi.getBasicBlockIndex(From);
  return Position < 0 ? nullptr : Phi.getIncomingValue(Position);
}

Ref PhiLowering::selector() {
  const FlowBlock &Block = G.Shape.Blocks[B.Block];
  if (Block.Kind == BlockKind::Edge && Block.Selector != FlowBlock::NoSelector)
    return B.constant(Block.Selector);
  return Collected.at({Block.Hub, nullptr}).front();
}

/// The value that the current block hands to a phi.
Parts PhiLowering::incoming(const Value *Phi, Type *Ty) {
  const FlowBlock &Block = G.Shape.Blocks[B.Block];
  if (!Phi)
    return keep(selector());
  const Value *Listed = nullptr;
  if (Block.Hub != NoBlock) {
    if (auto Found = Collected.find({Block.Hub, Phi}); Found != Collected.end())
      return Found->second;
  } else if (Phi != resultKey()) {
    Listed = listedValue(cast<PHINode>(*Phi));
  } else if (auto *Return = dyn_cast<ReturnInst>(&Origins.of(Block)->back())) {
    Listed = Return->getReturnValue();
  }
  const SaveAndRestore Freezing(B.Freezes, Frozen.contains(Phi));
  return Listed ? partsOf(Listed) : keep(undefined(Ty));
}

/// Elements that the processor works on in pairs stay in pairs across blocks,
/// and narrow ones stay in their dwords unless they were computed one by one.
unsigned PhiLowering::bundleSize(const Value *Key, Type *Ty) const {
  if (numElements(Ty) % 2)
    return 1;
  if (Operators.packedOperation(operationsOfInstruction(Instruction::FAdd),
                                Ty) != Op::nothing)
    return 2;
  const auto *Phi = dyn_cast_or_null<PHINode>(Key);
  const unsigned Bits = bitsOf(Ty);
  if (!Phi || (Bits != 8 && Bits != 16) || numElements(Ty) * Bits % 32 ||
      Phi->getNumIncomingValues() > ShortPhi)
    return 1;
  const bool IsPacked = all_of(Phi->incoming_values(), [](const Value *Given) {
    return isa<Constant, Argument, LoadInst, PHINode, BitCastInst,
               ShuffleVectorInst, CallInst>(Given);
  });
  return IsPacked ? 32 / Bits : 1;
}

void PhiLowering::setPhis(uint32_t Succ) {
  const FlowBlock &Block = G.Shape.Blocks[Succ];
  if (Block.Preds.size() == 1) {
    forEachPhi(Succ, [&](const Value *Phi, Type *Ty) {
      Parts Only = incoming(Phi, Ty);
      Values[Phi] = Only;
    });
    return;
  }
  if (FirstVariable[Succ] == ~0U)
    FirstVariable[Succ] = G.Variables.size();
  uint32_t Variable = FirstVariable[Succ];
  forEachPhi(Succ, [&](const Value *Phi, Type *Ty) {
    Parts Given = incoming(Phi, Ty);
    const unsigned Step = bundleSize(Phi, Ty);
    Refs Bundles;
    if (Step > 1 && bitsOf(Ty) < 32) {
      Bundles = toWords(Given, Ty);
    } else if (Step > 1) {
      for (; !Given.empty(); Given = Given.drop_front(Step))
        Bundles.push_back(B.build(Op::pair, Given.take_front(Step)));
    }
    for (Ref Bundle : Step > 1 ? Parts(Bundles) : Given) {
      if (Variable == G.Variables.size())
        G.Variables.push_back({G[Bundle].Size, G[Bundle].IsBool,
                               Uniformity::Scalar, Succ, G[Bundle].Known});
      Facts &Known = G.Variables[Variable].Known;
      Known = commonFacts(Known, G[Bundle].Known);
      B.add(Op::set, 0, Bundle, Variable++);
    }
  });
}

/// What stays true of a loop's phi, given what is known of its first value.
Facts PhiLowering::factsInLoop(const Value *V, Facts First) const {
  using namespace PatternMatch;
  const auto *Phi = dyn_cast_or_null<PHINode>(V);
  if (!Phi || Phi->getNumIncomingValues() != 2 || Frozen.contains(Phi) ||
      !(Phi->getType()->isIntegerTy(32) || Phi->getType()->isIntegerTy(64)))
    return {};
  for (const Value *Next : Phi->incoming_values())
    if (const APInt *Step; match(Next, m_Add(m_Specific(Phi), m_APInt(Step))))
      return {uint8_t(First.LeadingZeros && Step->isNonNegative() &&
                      cast<Instruction>(Next)->hasNoSignedWrap()),
              uint8_t(std::min<unsigned>(First.TrailingZeros,
                                         Step->countr_zero()))};
  return {};
}

void PhiLowering::getPhis() {
  const FlowBlock &Block = G.Shape.Blocks[B.Block];
  if (Block.Preds.size() < 2)
    return;
  uint32_t Next = FirstVariable[B.Block];
  forEachPhi(B.Block, [&](const Value *Phi, Type *Ty) {
    const unsigned Step = bundleSize(Phi, Ty);
    Refs Got;
    for (unsigned Count = partCount(Ty) / Step; Count; --Count, ++Next) {
      Ref Bundle = B.add(Op::get, G.Variables[Next].Size, {}, Next);
      G[Bundle].IsBool = G.Variables[Next].IsBool;
      const Facts Known = G.Variables[Next].Known;
      if (!G[Bundle].IsBool && G.Info.Optimise)
        G[Bundle].Known = !G.Shape.isHeader(B.Block) ? Known
                          : Block.Kind == BlockKind::Source
                              ? factsInLoop(Phi, Known)
                              : Facts();
      if (Step == 1)
        Got.push_back(Bundle);
      else
        Got.append(split(Bundle));
    }
    if (Step > 1 && bitsOf(Ty) < 32)
      Got = fromWords(Got, Ty);
    if (Block.Kind == BlockKind::Hub)
      Collected[{B.Block, Phi}] = keep(Got);
    else
      define(Phi, Got);
  });
}

} // namespace gfxgen
