// Finds the rare types among a function's values.

#ifndef GFXGEN_IMPORT_PREPARE_TYPESURVEY_H
#define GFXGEN_IMPORT_PREPARE_TYPESURVEY_H

#include "Target/AddressSpace.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Constants.h"

namespace gfxgen {

class TypeSurvey {
public:
  /// A value is split into dwords, each of which costs time and a register.
  static constexpr uint64_t LargeBytes = 1024, MaxBytes = 1 << 17;
  enum Finding : uint8_t {
    Wide = 1, ///< A number of more than 64 bits.
    Fat = 2,  ///< A buffer fat pointer.
    Large = 4,
    Huge = 8
  };

  explicit TypeSurvey(const llvm::DataLayout &Layout) : Layout(Layout) {}

  /// The findings anywhere in a type.
  unsigned of(llvm::Type *Ty) {
    const auto *Int = llvm::dyn_cast<llvm::IntegerType>(Ty);
    const auto *Pointer = llvm::dyn_cast<llvm::PointerType>(Ty);
    const bool IsUsual =
        Int       ? Int->getBitWidth() <= 64
        : Pointer ? Pointer->getAddressSpace() < addrspace::BufferPointer
                  : Ty->isFloatTy() || Ty->isDoubleTy() || Ty->isVoidTy() ||
                        Ty->isLabelTy();
    return IsUsual ? 0 : examine(Ty);
  }
  /// With the fat pointers from which a constant is computed.
  unsigned of(const llvm::Value *V) {
    return of(V->getType()) |
           (llvm::isa<llvm::ConstantExpr, llvm::ConstantAggregate>(V)
                ? examine(llvm::cast<llvm::Constant>(*V))
                : 0);
  }

  /// Why a type that was seen cannot be compiled; otherwise empty.
  std::string Refusal;

private:
  unsigned examine(llvm::Type *Ty);
  unsigned examine(const llvm::Constant &C);

  const llvm::DataLayout &Layout;
  llvm::SmallDenseMap<llvm::Type *, unsigned, 16> Types;
  llvm::SmallPtrSet<const llvm::Constant *, 8> Constants;
};

} // namespace gfxgen

#endif
