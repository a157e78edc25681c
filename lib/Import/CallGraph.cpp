// Scans each function once for its calls, orders the functions callees first,
// and hands the inputs that callees read up to their callers.

#include "Import/Analysis.h"

#include "Import/Callee.h"
#include "Import/Handlers.h"
#include "Support/Cycles.h"
#include "Support/Threads.h"
#include "Target/AddressSpace.h"
#include "Target/Target.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace gfxgen {
namespace {

/// What a function whose code we cannot see may read.
InputSet inputsAllowedBy(const Function &F) {
  InputSet Inputs;
  for (const Input Which : allInputs())
    if (calleeInputs().has(Which) &&
        !F.hasFnAttribute(describe(Which).RuledOutBy))
      Inputs.add(Which);
  return Inputs;
}

bool namesAccumulators(const InlineAsm &Asm) {
  for (const StringRef Constraint : split(Asm.getConstraintString(), ','))
    if (Constraint.contains('{') ? Constraint.contains_insensitive("{a")
                                 : Constraint.contains('a'))
      return true;
  return false;
}

void noteCall(const CallBase &Call, FunctionInfo &Caller,
              const SourceModule &Info) {
  if (const auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand())) {
    Caller.HasAsm = true;
    Caller.NamesAgprs |= namesAccumulators(*Asm);
    return;
  }
  const Function *Direct = knownCallee(Call);
  if (Direct && Direct->isIntrinsic()) {
    const auto [How, Detail] = handlerOf(Direct->getIntrinsicID());
    if (How == Handler::ReadsInput || How == Handler::NeedsInput)
      Caller.Needs.add(Input(Detail));
    Caller.Chains |= How == Handler::AsChain;
    return;
  }
  Caller.HasCalls = true;
  if (Direct) {
    Caller.Callees.push_back(Info.Indices.at(Direct));
  } else {
    Caller.HasIndirectCalls = true;
    Caller.Needs.Bits |= calleeInputs().Bits;
  }
}

/// Whether it converts between flat addresses and those of a segment, or may
/// be expanded to code that does.
bool needsAperture(const User &U) {
  if (isa<AddrSpaceCastOperator>(U))
    return is_contained<unsigned>(
        {addrspace::Lds, addrspace::Private},
        U.getOperand(0)->getType()->getPointerAddressSpace());
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(U) &&
      U.getOperand(0)->getType()->getPointerAddressSpace() == addrspace::Flat)
    return true;
  const auto *Call = dyn_cast<CallBase>(&U);
  return Call &&
         is_contained<Intrinsic::ID>(
             {Intrinsic::amdgcn_is_shared, Intrinsic::amdgcn_is_private,
              Intrinsic::amdgcn_addrspacecast_nonnull, Intrinsic::memmove},
             Call->getIntrinsicID());
}

bool asksRuntime(const Function &F, const Target &Machine) {
  SmallVector<const User *> Open(make_pointer_range(instructions(F)));
  SmallPtrSet<const Value *, 16> Seen;
  while (!Open.empty()) {
    const User &U = *Open.pop_back_val();
    const auto *Call = dyn_cast<CallBase>(&U);
    if ((Machine.has(Feature::AperturesInMemory) && needsAperture(U)) ||
        (Machine.has(Feature::TrapNeedsQueue) && Call &&
         is_contained<Intrinsic::ID>({Intrinsic::trap, Intrinsic::ubsantrap},
                                     Call->getIntrinsicID())))
      return true;
    for (const Value *Part : U.operands())
      if (isa<ConstantExpr, ConstantAggregate>(Part) &&
          Seen.insert(Part).second)
        Open.push_back(cast<User>(Part));
  }
  return false;
}

void scan(FunctionInfo &Caller, Outline &Found, const SourceModule &Info) {
  const Function &F = Info.sourceOf(Caller);
  Caller.AddressTaken =
      F.hasAddressTaken() || (Caller.Abi && Caller.Abi->IsChained);
  Caller.AllCallersKnown =
      F.hasLocalLinkage() && !Caller.AddressTaken && !Caller.IsEntryPoint;
  if (!Caller.IsEntryPoint && (!Caller.IsDefined || F.isInterposable()))
    Caller.Needs = inputsAllowedBy(F);
  if (!Caller.IsDefined)
    return;
  for (const BasicBlock &Block : F)
    for (const Instruction &I : Block) {
      ++Found.NumInstructions;
      if (const auto *Call = dyn_cast<CallBase>(&I))
        noteCall(*Call, Caller, Info);
      else if (isa<FreezeInst>(I))
        Found.Freezes.push_back(&I);
    }
  if (Caller.Machine->dependsOnRuntime() && asksRuntime(F, *Caller.Machine))
    Caller.Needs.add(Info.runtimeInput());
  sort(Caller.Callees);
  Caller.Callees.erase(unique(Caller.Callees), Caller.Callees.end());
  if (!Caller.IsKernel)
    Caller.Needs.Bits &= calleeInputs().Bits;
}

void findCycles(SourceModule &Info) {
  forEachCycle(
      Info.Functions.size(),
      [&](uint32_t Index) { return ArrayRef(Info.Functions[Index].Callees); },
      [&](ArrayRef<uint32_t> Cycle) {
        if (Info.Functions[Cycle.front()].IsDefined)
          Info.Cycles.emplace_back(Cycle);
        for (const uint32_t Member : Cycle)
          Info.Functions[Member].IsRecursive =
              Cycle.size() > 1 ||
              is_contained(Info.Functions[Member].Callees, Member);
      });
}

} // namespace

void buildCallGraph(SourceModule &Info, unsigned Threads) {
  Info.Outlines.resize(Info.Functions.size());
  forEachIndex(Info.Functions.size(), Threads, [&](size_t Index) {
    scan(Info.Functions[Index], Info.Outlines[Index], Info);
  });
  findCycles(Info);
  for (const auto &Cycle : Info.Cycles) {
    uint32_t Needs = 0;
    for (const uint32_t Member : Cycle) {
      FunctionInfo &Caller = Info.Functions[Member];
      Needs |= Caller.Needs.Bits;
      Caller.CallsUnknown = Caller.HasIndirectCalls;
      for (const uint32_t Index : Caller.Callees) {
        const FunctionInfo &Callee = Info.Functions[Index];
        Needs |= Callee.Needs.Bits;
        Caller.CallsUnknown |=
            !Callee.IsDefined || Info.sourceOf(Callee).isInterposable();
      }
    }
    for (const uint32_t Member : Cycle)
      Info.Functions[Member].Needs.Bits = Needs;
  }
}

} // namespace gfxgen
