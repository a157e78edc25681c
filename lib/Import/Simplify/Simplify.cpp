#include "Import/Simplify/Simplify.h"

#include "Import/Prepare/Steps.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace gfxgen {
namespace {

/// In instructions. A larger function stays a call, and so do all of a
/// function's calls once inlining has added this much to the module.
constexpr size_t LargestInlined = 2000, MostGrowth = 200'000;

class ModuleSimplifier {
public:
  void run(Module &M);

private:
  bool shouldInline(const CallInst &Call);
  void inlineInto(Function &F);
  void finish(Function &F);

  DenseSet<const Function *> Entered;
  /// Of the finished functions that can be inlined.
  DenseMap<const Function *, size_t> Sizes;
  size_t Growth = 0;
};

bool mayChange(const Function &F) {
  return !F.isDeclaration() && !F.hasOptNone() &&
         all_of(F, [](const BasicBlock &Block) {
           return !Block.hasAddressTaken() &&
                  isa<BranchInst, SwitchInst, ReturnInst, UnreachableInst>(
                      Block.back());
         });
}

void simplifyFunction(Function &F) {
  cleanFlow(F);
  forwardElements(F);
  if (rotateLoops(F))
    cleanFlow(F);
  propagateConstants(F);
  cleanFlow(F);
  combineInstructions(F);
  removeDeadCode(F);
}

std::vector<CallInst *> callsIn(Function &F) {
  std::vector<CallInst *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I); Call && !isa<IntrinsicInst>(Call))
      Calls.push_back(Call);
  return Calls;
}

/// Whether the callee's arithmetic means the same inside the caller.
bool sharesFloatMode(const Function &Caller, const Function &Callee) {
  const auto Agrees = [&](const fltSemantics &Type) {
    const DenormalMode Own = Caller.getDenormalMode(Type);
    return Own.mergeCalleeMode(Callee.getDenormalMode(Type)) == Own;
  };
  return Agrees(APFloat::IEEEsingle()) && Agrees(APFloat::IEEEdouble()) &&
         Caller.hasFnAttribute(Attribute::StrictFP) ==
             Callee.hasFnAttribute(Attribute::StrictFP);
}

bool ModuleSimplifier::shouldInline(const CallInst &Call) {
  const Function *Callee = Call.getCalledFunction();
  const auto Size = Sizes.find(Callee);
  if (Size == Sizes.end() || Call.isNoInline() || Call.hasOperandBundles() ||
      Call.isMustTailCall() || Growth + Size->second > MostGrowth ||
      !sharesFloatMode(*Call.getFunction(), *Callee))
    return false;
  Growth += Size->second;
  return true;
}

void ModuleSimplifier::inlineInto(Function &F) {
  const std::vector<CallInst *> Calls = callsIn(F);
  const size_t Before = Growth;
  // A call splits its block, which costs as much as follows it there.
  for (CallInst *Call : reverse(Calls))
    if (shouldInline(*Call))
      inlineCall(*Call, *Call->getCalledFunction());
  if (Growth != Before)
    simplifyFunction(F);
}

/// Whether all that is read through a pointer to the hidden arguments is the
/// shape of the grid, which comes first.
bool readsOnlyGrid(const Value &Pointer, uint64_t Offset,
                   const DataLayout &Layout, unsigned Depth = 4) {
  constexpr uint64_t GridBytes = 24;
  return all_of(Pointer.users(), [&](const User *Reader) {
    if (isa<LoadInst>(Reader))
      return Offset + Layout.getTypeStoreSize(Reader->getType()) <= GridBytes;
    const auto *Step = dyn_cast<GEPOperator>(Reader);
    APInt More(Layout.getIndexTypeSizeInBits(Pointer.getType()), 0);
    return Step && Depth && Step->accumulateConstantOffset(Layout, More) &&
           More.ult(GridBytes) &&
           readsOnlyGrid(*Step, Offset + More.getZExtValue(), Layout,
                         Depth - 1);
  });
}

/// The runtime starts a service, such as the heap, for each kernel whose
/// attributes do not rule it out.
void ruleOutServices(Function &Kernel) {
  bool ReadsHidden = false;
  for (const Instruction &I : instructions(Kernel)) {
    const auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || Call->isInlineAsm())
      continue;
    const bool IsHidden =
        Call->getIntrinsicID() == Intrinsic::amdgcn_implicitarg_ptr;
    if (!Call->getIntrinsicID() ||
        (IsHidden && !readsOnlyGrid(*Call, 0, Kernel.getDataLayout())))
      return;
    ReadsHidden |= IsHidden;
  }
  for (const char *Promise :
       {"amdgpu-no-completion-action", "amdgpu-no-default-queue",
        "amdgpu-no-heap-ptr", "amdgpu-no-hostcall-ptr",
        "amdgpu-no-multigrid-sync-arg"})
    Kernel.addFnAttr(Promise);
  if (!ReadsHidden)
    Kernel.addFnAttr("amdgpu-no-implicitarg-ptr");
}

void ModuleSimplifier::finish(Function &F) {
  inlineInto(F);
  sinkToUses(F);
  pairProducts(F);
  if (F.getCallingConv() == CallingConv::AMDGPU_KERNEL &&
      !F.hasFnAttribute(Attribute::SanitizeAddress))
    ruleOutServices(F);
  if (const size_t Size = F.getInstructionCount();
      !F.isVarArg() && canInline(F) && Size <= LargestInlined)
    Sizes[&F] = Size;
}

void dropUnused(Module &M) {
  SmallVector<GlobalObject *> Unused;
  DenseSet<const GlobalObject *> Dropped;
  const auto Consider = [&](GlobalObject &Global) {
    Global.removeDeadConstantUsers();
    if (Global.use_empty() && Global.isDiscardableIfUnused() &&
        !Global.hasComdat() && Dropped.insert(&Global).second)
      Unused.push_back(&Global);
  };
  for_each(M, Consider);
  while (!Unused.empty()) {
    auto *F = cast<Function>(Unused.pop_back_val());
    SmallVector<Function *> Callees;
    for (const CallInst *Call : callsIn(*F))
      if (Function *Callee = Call->getCalledFunction())
        Callees.push_back(Callee);
    F->eraseFromParent();
    for_each(make_pointee_range(Callees), Consider);
  }
  for_each(M.globals(), Consider);
  for (GlobalObject *Variable : Unused)
    Variable->eraseFromParent();
}

/// Callees first. A function is simplified before its calls are followed, since
/// a library chooses among its routines by constants.
void ModuleSimplifier::run(Module &M) {
  SmallVector<std::pair<Function *, bool>> Stack;
  for (Function &F : reverse(M))
    if (!F.isDiscardableIfUnused() || F.hasAddressTaken())
      Stack.emplace_back(&F, false);
  while (!Stack.empty()) {
    const auto [F, CalleesAreDone] = Stack.pop_back_val();
    if (CalleesAreDone) {
      finish(*F);
    } else if (Entered.insert(F).second && mayChange(*F)) {
      removeRepeats(*F);
      simplifyFunction(*F);
      Stack.emplace_back(F, true);
      for (const CallInst *Call : callsIn(*F))
        if (Function *Callee = Call->getCalledFunction())
          Stack.emplace_back(Callee, false);
    }
  }
  dropUnused(M);
}

} // namespace

void simplifyModule(Module &M) { ModuleSimplifier().run(M); }

} // namespace gfxgen
