// Walks the blocks in the order of the flow graph, in which every value is
// defined before it is used, and hands each instruction to its translation.

#include "Import/Debug/Debug.h"
#include "Import/Errors.h"
#include "Import/Frozen.h"
#include "Import/InlineAsm.h"
#include "Import/Intrinsics.h"
#include "Import/MemoryAccess.h"
#include "Import/Phis.h"
#include "Import/Prepare/Steps.h"
#include "Import/Slice.h"
#include "Import/Symbols.h"
#include "Import/Vectors.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace gfxgen {
namespace {

constexpr size_t UsualBlockNodes = 16;

class Translator : ValueMapper {
public:
  Translator(ImportState &State, const SourceFlow &Origins,
             AtomicNodes *Atomics)
      : ValueMapper(State), Origins(Origins), Atomics(Atomics) {}
  Error run();

private:
  void translateBlock();
  void translateInstruction(const Instruction &I);
  Refs translateOperator(const User &U, unsigned Opcode);
  Ref branchCondition();

  const SourceFlow &Origins;
  AtomicNodes *Atomics;
  const ValueSet Frozen = findFrozenValues(Module.outlineOf(G.Info).Freezes);
  const MDNode *LastLocation = nullptr;

  OperatorLowering Operators{State};
  VectorLowering Vectors{State};
  MemoryLowering Memory{State};
  SymbolLowering Symbols{State, Memory};
  InputLowering Inputs{State, Memory};
  CallLowering Calls{State, Memory, Inputs};
  ShaderLowering Shader{State};
  AsmLowering Asm{State, Memory};
  IntrinsicLowering Intrinsics{State, Operators, Memory, Inputs, Calls};
  PhiLowering Phis{State, Operators, Origins, Frozen};
};

Refs Translator::translateOperator(const User &U, unsigned Opcode) {
  if (Instruction::isBinaryOp(Opcode) || Instruction::isUnaryOp(Opcode))
    return Operators.arithmetic(U, Opcode);
  if (Instruction::isCast(Opcode))
    return Opcode == Instruction::AddrSpaceCast ? Memory.castPointers(U)
                                                : Operators.convert(U, Opcode);
  switch (Opcode) {
  case Instruction::GetElementPtr:
    return Memory.elementAddresses(cast<GEPOperator>(U));
  case Instruction::ICmp:
  case Instruction::FCmp:
    return Operators.compare(cast<CmpInst>(U));
  case Instruction::Select:
    return Operators.select(U);
  case Instruction::ExtractElement:
  case Instruction::InsertElement:
    // It waits to hear whether its index and its elements are uniform.
    if (Atomics && Atomics->contains(&U))
      (*Atomics)[&U] =
          B.add(Op::detach, 1,
                {integerOf(U.getOperand(U.getNumOperands() - 1)).Parts.front(),
                 partsOf(U.getOperand(0)).front()});
    return Opcode == Instruction::ExtractElement ? Vectors.extractElement(U)
                                                 : Vectors.insertElement(U);
  case Instruction::ShuffleVector:
    return Vectors.shuffle(U);
  case Instruction::ExtractValue:
    return Vectors.extractValue(cast<ExtractValueInst>(U));
  case Instruction::InsertValue:
    return Vectors.insertValue(cast<InsertValueInst>(U));
  case Instruction::Freeze:
    if (!B.Freezes)
      refuse("a 'freeze' was added after the module's analysis");
    return Refs(partsOf(U.getOperand(0)));
  case Instruction::Alloca:
    return {Memory.allocate(cast<AllocaInst>(U))};
  case Instruction::Load:
    return Memory.load(cast<LoadInst>(U));
  case Instruction::Store:
    Memory.store(cast<StoreInst>(U));
    return {};
  case Instruction::AtomicRMW:
  case Instruction::AtomicCmpXchg:
    return Memory.atomic(cast<Instruction>(U), Atomics);
  case Instruction::Fence:
    instruction({Opcode::FENCE, 0, describeAccess(cast<Instruction>(U))}, 0,
                {});
    return {};
  case Instruction::Call: {
    const auto &Call = cast<CallInst>(U);
    // A reduction that waits to hear whether its operand is uniform.
    if (Atomics && Call.getIntrinsicID() &&
        isWaveReduction(*Call.getCalledFunction())) {
      const Ref Operand = scalarOf(Call.getArgOperand(0));
      (*Atomics)[&Call] = B.add(Op::detach, G[Operand].Size, Operand);
      Refs Words = wordsOf(Call.getArgOperand(0));
      for (Ref &Word : Words)
        Word = B(Op::readfirstlane, Word);
      return fromWords(Words, Call.getType());
    }
    if (Call.getIntrinsicID())
      return Intrinsics.intrinsic(Call);
    if (const auto Named =
            operationsNamedBy(Call.getCalledOperand()->getName());
        !Named.empty()) {
      if (std::optional<Refs> Result = Operators.applyToWhole(Named, Call))
        return std::move(*Result);
      return refuse(Twine("the operation ") + nameOf(Named[0]) +
                        " is not supported on " + Machine.name() +
                        " with these types",
                    U.getType());
    }
    return Call.isInlineAsm() ? Asm.inlineAsm(Call) : Calls.translateCall(Call);
  }
  default:
    return refuse(Twine("'") + Instruction::getOpcodeName(Opcode) +
                      "' is not supported",
                  U.getType());
  }
}

void Translator::translateInstruction(const Instruction &I) {
  State.Current = &I;
  if (const MDNode *Where = I.getDebugLoc().getAsMDNode();
      Where && std::exchange(LastLocation, Where) != Where) {
    B.Location = G.Locations.size();
    G.Locations.push_back(sourceLocation(Module, *I.getDebugLoc().get()));
  }
  if (I.isTerminator() || isa<PHINode>(I))
    return;
  B.Freezes = Frozen.contains(&I);
  if (!State.leavesOut(I) && !Vectors.insertInPlace(I))
    if (const Refs Result = translateOperator(I, I.getOpcode()); !I.use_empty())
      define(&I, Result);
  B.Freezes = false;
  Memory.pass(I);
}

Ref Translator::branchCondition() {
  const FlowBlock &Block = G.Shape.Blocks[B.Block];
  if (Block.Hub != NoBlock)
    return B(Op::ule_i32, Phis.selector(), B.constant(Block.Selector));
  const Instruction *End = Origins.of(Block)->getTerminator();
  if (const auto *Branch = dyn_cast<BranchInst>(End))
    return scalarOf(Branch->getCondition());

  Integer Tested = integerOf(cast<SwitchInst>(End)->getCondition());
  Ref Matches = B.boolean(false);
  for (auto [Low, High] :
       ArrayRef(Origins.Cases).slice(Block.FirstCase, Block.NumCases)) {
    APInt First = Low ? Low->getValue() : APInt::getZero(Tested.Bits);
    Ref InRange =
        Low == High
            ? Ints.compare(CmpInst::ICMP_EQ, Tested, Ints.constant(First))
            : Ints.compare(
                  CmpInst::ICMP_ULE,
                  Ints.binary(Instruction::Add, Tested, Ints.constant(-First)),
                  Ints.constant(High->getValue() - First));
    Matches = B(Op::or_i1, Matches, InRange);
  }
  return Matches;
}

void Translator::translateBlock() {
  const FlowBlock &Block = G.Shape.Blocks[B.Block];
  G.Blocks[B.Block].Nodes.reserve(UsualBlockNodes);
  Memory.enterBlock();
  Phis.getPhis();
  if (Block.Kind == BlockKind::Source) {
    for (const Instruction &I : *Origins.of(Block)) {
      translateInstruction(I);
      if (!State.Refusal.empty())
        return;
    }
    G.Blocks[B.Block].Location = B.Location;
  }
  if (Block.Kind == BlockKind::Exit && G.Info.Shader)
    Shader.returnFromShader(Phis.result());
  else if (Block.Kind == BlockKind::Exit)
    Calls.translateReturn(Phis.result());
  if (Block.Succs.size() == 2)
    G.Blocks[B.Block].Condition = branchCondition();
  for (uint32_t Succ : Block.Succs)
    Phis.setPhis(Succ);
}

Error Translator::run() {
  State.TranslateConstant = [&](const Constant &C) -> Refs {
    if (const auto *Global = dyn_cast<GlobalValue>(&C))
      return {Symbols.addressOf(*Global)};
    return translateOperator(C, cast<ConstantExpr>(C).getOpcode());
  };
  B.AskRuntime = [&](Op Code, ArrayRef<Ref> Offsets) {
    return Inputs.askRuntime(Code, Offsets);
  };
  // A function that makes calls has a frame pointer anyway.
  G.MovesStackPointer =
      !G.Info.IsEntryPoint &&
      Source.getFnAttribute("frame-pointer").getValueAsString() == "all";
  G.addFrameObject(4 * uint64_t(G.Info.trapSavedVgprs()), 4);
  Memory.findFirstWrite(Origins);
  if (G.Abi.Source == ArgumentsFrom::KernargSegment) {
    Inputs.receiveInKernel();
    Inputs.loadKernelArguments();
  } else if (G.Info.Shader) {
    Shader.receiveShaderArguments();
  } else {
    Calls.receiveArguments();
  }
  for (B.Block = 0; B.Block != G.Shape.size() && State.Refusal.empty();
       ++B.Block)
    translateBlock();
  findVariableSlots(G, Module,
                    [&](const Value *V) { return Values.lookup(V); });
  if (State.Refusal.empty())
    return B.finish();
  return State.Culprit ? errorAt(*State.Culprit, State.Refusal)
                       : createStringError(State.Refusal);
}

} // namespace

Expected<Graph> translate(const FunctionInfo &Info, const SourceModule &Module,
                          const RuleSet &Rules, SourceFlow Origins,
                          AtomicNodes *Atomics) {
  Graph G(Info, std::move(Origins.Shape));
  const Function &Source = Module.sourceOf(Info);
  Builder B(G, Rules, Module.outlineOf(Info).NumInstructions);
  B.Hoists = Info.Optimise;
  ImportState State{Module, B, Source};
  if (Atomics)
    State.Slice = findSlice(Source, *Atomics);
  if (Error Failure = Translator(State, Origins, Atomics).run())
    return Failure;
  return G;
}

} // namespace gfxgen
