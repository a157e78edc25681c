// One scan of each function finds the work of all the steps. Only a function
// that a step has changed is scanned again.

#include "Import/Prepare/Prepare.h"

#include "Graph/Operations.h"
#include "Import/Errors.h"
#include "Import/Handlers.h"
#include "Import/MemoryAccess.h"
#include "Import/Prepare/Steps.h"
#include "Import/Prepare/TypeSurvey.h"
#include "Import/TargetCache.h"
#include "Import/Vectors.h"
#include "Support/Options.h"
#include "Target/AddressSpace.h"
#include "Target/Conventions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace gfxgen {
namespace {

/// Which step rewrites an instruction into simpler ones.
enum class Expansion : uint8_t {
  Intrinsic,
  Long,
  WaveReduction,
  Constrained,
  Variadic,
  Invoke,
  Fill
};

/// A store of zeros, or of nothing in particular.
bool fills(const Instruction &I) {
  const auto *Store = dyn_cast<StoreInst>(&I);
  return Store && !Store->isAtomic() &&
         isa<ConstantAggregateZero, UndefValue>(Store->getValueOperand());
}

Value *replaceWithMemSet(IrBuilder &B, StoreInst &Store) {
  return B.CreateMemSet(
      Store.getPointerOperand(), B.getInt8(0),
      Store.getDataLayout().getTypeStoreSize(Store.getAccessType()),
      Store.getAlign(), Store.isVolatile());
}

/// Its callers test for the processor, so it is not reached on this one.
void replaceBodyWithTrap(Function &F) {
  for (BasicBlock &Block : F)
    Block.dropAllReferences();
  F.erase(F.begin(), F.end());
  IrBuilder B(BasicBlock::Create(F.getContext(), "", &F));
  B.CreateIntrinsic(Intrinsic::trap, {});
  B.CreateUnreachable();
}

bool namesInstructions(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee ? Callee->isTargetIntrinsic() : Call && Call->isInlineAsm();
}

/// Nothing unwinds on this hardware.
void replaceWithCall(InvokeInst &Invoke) {
  CallInst *Call = CallInst::Create(
      Invoke.getFunctionType(), Invoke.getCalledOperand(),
      SmallVector<Value *>(Invoke.args()), "", Invoke.getIterator());
  Call->setAttributes(Invoke.getAttributes());
  Call->setCallingConv(Invoke.getCallingConv());
  Call->setDebugLoc(Invoke.getDebugLoc());
  Invoke.getUnwindDest()->removePredecessor(Invoke.getParent());
  BranchInst::Create(Invoke.getNormalDest(), Invoke.getIterator());
  Invoke.replaceAllUsesWith(Call);
  Invoke.eraseFromParent();
}

class FunctionPreparer {
public:
  FunctionPreparer(Function &F, const Target &Machine, const Options &Opts)
      : F(F), Machine(Machine), Optimise(Opts.OptLevel > 0 && !F.hasOptNone()),
        Survey(F.getDataLayout()) {}

  Error run(PendingAtomics &Pending) {
    if (F.hasFnAttribute(Attribute::StrictFP))
      Rounding = findRounding(F);
    if (Error Problem = expandAll())
      return Problem;
    if (const Convention *Abi = findConvention(F.getCallingConv());
        Abi && !StackSteps.empty()) {
      lowerDynamicStack(StackSteps, Abi->StackAlign);
      cantFail(expandAll());
    }
    // A variable's address may be kept in another variable.
    while (Optimise && promoteVariables(Variables))
      scan();
    for (BinaryOperator *Product : Products)
      reduceStrength(*Product);
    for (GetElementPtrInst *Address : Indexings)
      reduceStrength(*Address, Machine);
    if (Optimise)
      for (BasicBlock &Block : F)
        shareCounters(Block);
    if (!FlatAccesses.empty())
      inferAddressSpaces(FlatAccesses);
    if (Error Problem = expandAtomics(Pending))
      return Problem;
    return Oddities & TypeSurvey::Fat ? expandBufferPointers(F, Machine)
                                      : Error::success();
  }

private:
  Error expandAll() {
    for (scan(); !Expansions.empty() && Survey.Refusal.empty(); scan())
      if (Error Problem = expand())
        return Problem;
    return Survey.Refusal.empty() ? Error::success()
                                  : createStringError(Survey.Refusal);
  }

  void scan() {
    Expansions.clear();
    Variables.clear();
    FlatAccesses.clear();
    Products.clear();
    Indexings.clear();
    Atomics.clear();
    StackSteps.clear();
    for (const Argument &Arg : F.args())
      Oddities |= Survey.of(&Arg);
    for (BasicBlock &Block : F)
      for (Instruction &I : Block)
        visit(I);
  }

  void visit(Instruction &I) {
    unsigned Found = Survey.of(I.getType());
    for (const Value *Operand : I.operand_values())
      Found |= Survey.of(Operand);
    Oddities |= Found;
    if (Found & TypeSurvey::Large && fills(I))
      return note(I, Expansion::Fill);
    if (Found & TypeSurvey::Huge)
      Survey.Refusal = "a value of more than " + utostr(TypeSurvey::MaxBytes) +
                       " bytes is not supported";
    if (Found & TypeSurvey::Wide && isLongArithmetic(I))
      return note(I, Expansion::Long);
    switch (I.getOpcode()) {
    case Instruction::Load:
      return visitAccess(I, I.getOperand(0), cast<LoadInst>(I).isAtomic());
    case Instruction::Store:
      return visitAccess(I, I.getOperand(1), cast<StoreInst>(I).isAtomic());
    case Instruction::AtomicRMW:
    case Instruction::AtomicCmpXchg:
      return visitAccess(I, I.getOperand(0), true);
    case Instruction::Fence:
      return Atomics.push_back(&I);
    case Instruction::Alloca:
      if (cast<AllocaInst>(I).isStaticAlloca())
        Variables.push_back(cast<AllocaInst>(&I));
      else if (!I.use_empty() &&
               !cast<AllocaInst>(I).getAllocatedType()->isScalableTy() &&
               I.getType()->getPointerAddressSpace() == addrspace::Private)
        StackSteps.push_back(&I);
      return;
    case Instruction::UDiv:
    case Instruction::SDiv:
    case Instruction::URem:
    case Instruction::SRem:
      // The float estimate in the usual expansion holds only to nearest.
      if (Rounding.value_or(RoundingKnown::Nearest) != RoundingKnown::Nearest &&
          !isa<Constant>(I.getOperand(1)) &&
          I.getType()->getScalarSizeInBits() > 1)
        note(I, Expansion::Long);
      return;
    case Instruction::Mul:
    case Instruction::Shl:
      if (Optimise && I.getType()->isIntegerTy())
        Products.push_back(cast<BinaryOperator>(&I));
      return;
    case Instruction::GetElementPtr:
      if (Optimise && I.getNumOperands() == 2 &&
          isa<PHINode, BinaryOperator>(I.getOperand(1)) &&
          I.getOperand(1)->getType()->isIntegerTy(64))
        Indexings.push_back(cast<GetElementPtrInst>(&I));
      return;
    case Instruction::ExtractElement:
    case Instruction::InsertElement:
      if (Optimise && mayIndexRegisters(I, Machine))
        Atomics.push_back(&I);
      return;
    case Instruction::FRem:
      if (!(Found & TypeSurvey::Wide))
        note(I, Expansion::Long);
      return;
    case Instruction::Call:
      return visitCall(cast<CallInst>(I));
    case Instruction::VAArg:
      return note(I, Expansion::Variadic);
    case Instruction::Invoke:
      return note(I, Expansion::Invoke);
    default:
      return;
    }
  }

  void visitAccess(Instruction &I, const Value *Address, bool IsAtomic) {
    unsigned Space = cast<PointerType>(Address->getType())->getAddressSpace();
    if (Space == addrspace::Flat && Optimise && !I.isVolatile())
      FlatAccesses.push_back(&I);
    if (IsAtomic)
      Atomics.push_back(&I);
  }

  void visitCall(CallInst &Call) {
    const Function *Callee = Call.getCalledFunction();
    if (!Callee || !Callee->isIntrinsic()) {
      if (Call.getFunctionType()->isVarArg())
        note(Call, Expansion::Variadic);
      return;
    }
    const Handler How = handlerOf(Callee->getIntrinsicID()).How;
    if (How == Handler::AsStackPointer)
      StackSteps.push_back(&Call);
    if (How != Handler::Expanded ||
        (Callee->getIntrinsicID() == Intrinsic::amdgcn_s_cluster_barrier &&
         !Machine.has(Feature::Clusters)))
      return;
    if (dependsOnRounding(*Callee, F)) {
      note(Call, Expansion::Constrained);
    } else if (findRewrite(Callee->getIntrinsicID())) {
      note(Call, Expansion::Intrinsic);
    } else if (isWaveReduction(*Callee)) {
      if (Optimise && Call.getType()->isIntegerTy() &&
          Call.getType()->getIntegerBitWidth() <= 64)
        Atomics.push_back(&Call);
      else
        note(Call, Expansion::WaveReduction);
    }
  }

  void note(Instruction &I, Expansion Step) {
    Expansions.emplace_back(&I, Step);
  }

  Value *rewrite(Instruction &I, Expansion Step) {
    IrBuilder B(&I);
    if (isa<FPMathOperator>(I) && Step == Expansion::Intrinsic)
      B.setFastMathFlags(I.getFastMathFlags());
    if (Step == Expansion::Variadic)
      return expandVariadic(B, I);
    if (Step == Expansion::Fill)
      return replaceWithMemSet(B, cast<StoreInst>(I));
    auto &Call = cast<IntrinsicInst>(I);
    if (Step == Expansion::Intrinsic)
      return findRewrite(Call.getIntrinsicID())(B, Call);
    if (!Rounding)
      Rounding = findRounding(F);
    return relaxConstrained(B, Call, *Rounding);
  }

  Error expand() {
    for (auto [I, Step] : reverse(Expansions)) {
      if (Step == Expansion::Long)
        expandLongArithmetic(*I, Workspace);
      else if (Step == Expansion::WaveReduction)
        expandWaveReduction(*cast<IntrinsicInst>(I), Machine.waveSize(), false);
      else if (Step == Expansion::Invoke)
        replaceWithCall(*cast<InvokeInst>(I));
      else if (Value *New = rewrite(*I, Step); New != I)
        replaceAndErase(*I, New);
      else
        return errorAt(*I,
                       "the intrinsic " +
                           cast<CallInst>(I)->getCalledOperand()->getName() +
                           " is not supported" +
                           (Step == Expansion::Constrained
                                ? " where the rounding may not be to nearest"
                                : ""));
    }
    return Error::success();
  }

  Error expandAtomics(PendingAtomics &Pending) {
    for (Instruction *I : reverse(Atomics)) {
      if (isa<CallInst, ExtractElementInst, InsertElementInst>(I) ||
          (Optimise && mayCombineAcrossWave(*I)))
        Pending[&F].push_back(I);
      else if (Error Problem = expandAtomic(*I, Machine))
        return Problem;
    }
    return Error::success();
  }

  Function &F;
  const Target &Machine;
  bool Optimise;
  TypeSurvey Survey;
  std::optional<RoundingKnown> Rounding;
  AllocaInst *Workspace = nullptr;

  SmallVector<std::pair<Instruction *, Expansion>> Expansions;
  SmallVector<AllocaInst *> Variables;
  SmallVector<Instruction *> FlatAccesses;
  SmallVector<BinaryOperator *> Products;
  SmallVector<GetElementPtrInst *> Indexings;
  SmallVector<Instruction *> Atomics; ///< Fences and wave reductions too.
  SmallVector<Instruction *> StackSteps;
  unsigned Oddities = 0;
};

} // namespace

Error prepareModule(Module &M, const TargetCache &Targets, const Options &Opts,
                    PendingAtomics &Pending) {
  registerMetadataKinds(M.getContext());
  TypeSurvey Survey(M.getDataLayout());
  for (const GlobalValue &Global : M.global_values()) {
    Survey.of(&Global);
    if (const auto *Variable = dyn_cast<GlobalVariable>(&Global))
      Survey.of(Variable->getValueType());
    if (!Survey.Refusal.empty())
      return inGlobal(Global.getName(), createStringError(Survey.Refusal));
  }
  for (Function &F : M)
    if (!F.isDeclaration() && Targets.isForAnotherProcessor(F) &&
        any_of(instructions(F), namesInstructions))
      replaceBodyWithTrap(F);
  if (Error Problem = expandPrintf(M))
    return Problem;
  addConstructorKernels(M);
  for (Function &F : make_early_inc_range(M))
    if (F.isVarArg() && !F.isIntrinsic())
      fixVariadicSignature(F);
  inlineAlways(M);
  for (Function &F : M) {
    if (F.isIntrinsic() && !F.getIntrinsicID() && !F.use_empty() &&
        operationsNamedBy(F.getName()).empty()) {
      Error Problem =
          createStringError("LLVM has no intrinsic '" + F.getName() + "'");
      if (auto *Call = dyn_cast<Instruction>(F.user_back()))
        return inFunction(*Call->getFunction(), std::move(Problem));
      return Problem;
    }
    if (F.isDeclaration())
      continue;
    if (Error Problem = FunctionPreparer(F, Targets.of(F), Opts).run(Pending))
      return inFunction(F, std::move(Problem));
  }
  return Error::success();
}

} // namespace gfxgen
