#include "Import/MemoryAccess.h"
#include "Target/AddressSpace.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Metadata.h"

using namespace llvm;

namespace gfxgen {

static constexpr StringRef LastUseKind = "amdgpu.last.use";

void registerMetadataKinds(LLVMContext &Context) {
  Context.getMDKindID(LastUseKind);
  Context.getMDKindID("amdgpu.uniform");
}

uint8_t spacesOf(unsigned AddressSpace) {
  switch (AddressSpace) {
  case addrspace::Flat:
    return space::Flat;
  case addrspace::Lds:
    return space::Lds;
  case addrspace::Region: // All groups see it, and it is counted with LDS.
    return space::Global | space::Lds;
  case addrspace::Private:
    return space::Private;
  default:
    return space::Global;
  }
}

/// A fence orders all that is shared, unless its annotations name some spaces.
static uint8_t spacesOrderedBy(const Instruction &Fence) {
  uint8_t Named = 0;
  auto AddTag = [&](const MDNode &Tag) {
    if (Tag.getNumOperands() != 2 ||
        !Tag.getOperand(0).equalsStr("amdgpu-synchronize-as"))
      return;
    Named |= Tag.getOperand(1).equalsStr("local")    ? space::Lds
             : Tag.getOperand(1).equalsStr("global") ? space::Global
                                                     : space::Flat;
  };
  if (const MDNode *Tags = Fence.getMetadata(LLVMContext::MD_mmra)) {
    AddTag(*Tags);
    for (const MDOperand &Tag : Tags->operands())
      if (auto *Node = dyn_cast_or_null<MDNode>(Tag))
        AddTag(*Node);
  }
  return Named ? Named : uint8_t(space::Flat);
}

static Ordering translate(AtomicOrdering Order) {
  switch (Order) {
  case AtomicOrdering::NotAtomic:
    return Ordering::NotAtomic;
  case AtomicOrdering::Acquire:
    return Ordering::Acquire;
  case AtomicOrdering::Release:
    return Ordering::Release;
  case AtomicOrdering::AcquireRelease:
    return Ordering::AcquireRelease;
  case AtomicOrdering::SequentiallyConsistent:
    return Ordering::Sequential;
  default:
    return Ordering::Monotonic;
  }
}

StringRef scopeName(const Instruction &Atomic) {
  return *Atomic.getContext().getSyncScopeName(*getAtomicSyncScopeID(&Atomic));
}

std::optional<Scope> parseScope(StringRef Name) {
  if (Name == "one-as")
    return Scope::System;
  Name.consume_back("-one-as");
  return StringSwitch<std::optional<Scope>>(Name)
      .Case("singlethread", Scope::Thread)
      .Case("wavefront", Scope::Wave)
      .Case("workgroup", Scope::Group)
      // The next wider scope serves for a cluster.
      .Cases({"cluster", "agent"}, Scope::Agent)
      .Case("", Scope::System)
      .Default(std::nullopt);
}

AtomicOrdering orderingOf(const Instruction &I) {
  switch (I.getOpcode()) {
  case Instruction::Load:
    return cast<LoadInst>(I).getOrdering();
  case Instruction::Store:
    return cast<StoreInst>(I).getOrdering();
  case Instruction::AtomicRMW:
    return cast<AtomicRMWInst>(I).getOrdering();
  case Instruction::AtomicCmpXchg:
    return cast<AtomicCmpXchgInst>(I).getMergedOrdering();
  default:
    return cast<FenceInst>(I).getOrdering();
  }
}

unsigned addressOperand(const Instruction &I) {
  return isa<StoreInst>(I) ? StoreInst::getPointerOperandIndex() : 0;
}

MemoryAccess describeAccess(const Instruction &I) {
  MemoryAccess Access;
  Access.Spaces = isa<FenceInst>(I) ? spacesOrderedBy(I)
                                    : spacesOf(I.getOperand(addressOperand(I))
                                                   ->getType()
                                                   ->getPointerAddressSpace());
  Access.Volatile = I.isVolatile();
  AtomicOrdering Order = orderingOf(I);
  Access.Order = translate(Order);
  if (Order == AtomicOrdering::Unordered) {
    Access.Reach = Scope::Thread;
  } else if (Order != AtomicOrdering::NotAtomic) {
    StringRef Name = scopeName(I);
    Access.Reach = parseScope(Name).value_or(Scope::System);
    Access.OneSpace = Name.ends_with("one-as");
  }

  if (auto *Load = dyn_cast<LoadInst>(&I)) {
    unsigned Number = Load->getPointerAddressSpace();
    Access.Invariant =
        Number == addrspace::Constant || Number == addrspace::Constant32;
  }
  if (I.hasMetadataOtherThanDebugLoc()) {
    Access.Nontemporal = I.hasMetadata(LLVMContext::MD_nontemporal);
    if (isa<LoadInst>(I)) {
      Access.Invariant |= I.hasMetadata(LLVMContext::MD_invariant_load);
      Access.LastUse = I.hasMetadata(LastUseKind);
    }
  }
  return Access;
}

} // namespace gfxgen
