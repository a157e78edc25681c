// Intrinsics on memory whose instruction depends on more than their types: on
// an ordering, an address space or the shader's stage.

#include "Import/Intrinsics.h"

#include "Import/MemoryAccess.h"
#include "Target/AddressSpace.h"

#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace llvm;

namespace gfxgen {

/// The arguments: address, value if it is a store, ordering as in C, and scope.
std::optional<Refs> IntrinsicLowering::cooperativeAtomic(const CallInst &Call) {
  constexpr Ordering Orders[] = {
      Ordering::Monotonic, Ordering::Acquire,        Ordering::Acquire,
      Ordering::Release,   Ordering::AcquireRelease, Ordering::Sequential};
  const bool Stores = Call.getType()->isVoidTy();
  const uint64_t Order = numberIn(Call, 1 + Stores);
  const StringRef Name = nameIn(Call, 2 + Stores);
  const std::optional<Scope> Reach = parseScope(Name);
  if (!Machine.has(Feature::CooperativeAtomics) || !Reach ||
      Order >= std::size(Orders))
    return std::nullopt;
  const Value *Pointer = Call.getArgOperand(0);
  const unsigned Space = Pointer->getType()->getPointerAddressSpace();
  Type *Ty = Stores ? Call.getArgOperand(1)->getType() : Call.getType();
  const Location Where = Memory.locate(
      scalarOf(Pointer), Space, Align(Layout.getTypeStoreSize(Ty)),
      {spacesOf(Space), Orders[Order], *Reach, Name.ends_with("one-as")});
  if (!Stores)
    return Memory.loadValue(Where, Ty);
  Memory.storeValue(Where, partsOf(Call.getArgOperand(1)), Ty);
  return Refs();
}

std::optional<Refs> IntrinsicLowering::countLanes(const CallInst &Call) {
  const Value *Pointer = Call.getArgOperand(0);
  const unsigned Space = Pointer->getType()->getPointerAddressSpace();
  if (Space == addrspace::Lds)
    return byOperation(Call);
  const Op Code = Call.getIntrinsicID() == Intrinsic::amdgcn_ds_append
                      ? Op::gds_append
                      : Op::gds_consume;
  if (Space != addrspace::Region || !B.Rules.supports(Code))
    return std::nullopt;
  return Refs{B(Code, scalarOf(Pointer))};
}

/// The arguments: address, value, three that say nothing, index, release, done.
std::optional<Refs> IntrinsicLowering::orderedCount(const CallInst &Call) {
  const int Kind = G.Info.Shader ? G.Info.Shader->OrderedKind : 0;
  if (!B.Rules.supports(Op::ordered_count))
    return std::nullopt;
  if (Kind < 0 || numberIn(Call, 7) > numberIn(Call, 6))
    return refuse(
        Kind < 0 ? Twine("an ") + G.Abi.Name + " shader has no ordered counters"
                 : Twine("an ordered count that is done must also release"),
        Call.getType());
  const bool Swaps = Call.getIntrinsicID() == Intrinsic::amdgcn_ds_ordered_swap;
  const Refs Args{scalarOf(Call.getArgOperand(0)),
                  scalarOf(Call.getArgOperand(1)),
                  B.constant(numberIn(Call, 5)),
                  B.constant(numberIn(Call, 6)),
                  B.constant(numberIn(Call, 7)),
                  B.constant(Swaps),
                  B.constant(Kind)};
  return Refs{B.build(Op::ordered_count, Args)};
}

} // namespace gfxgen
