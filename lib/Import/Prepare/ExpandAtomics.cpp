// Carries out the answers of td/Atomics.td. Whatever atomic an answer is made
// of keeps the ordering, scope, volatility and hints, and is looked up in turn.

#include "Import/Atomics.h"
#include "Import/Errors.h"
#include "Import/MemoryAccess.h"
#include "Import/Prepare/Blocks.h"
#include "Import/Prepare/Steps.h"
#include "Target/AddressSpace.h"
#include "Target/Target.h"

#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;

namespace gfxgen {
namespace {

/// Where a value of 8 or 16 bits lies in its aligned word. For a wider value,
/// the word is the value itself.
struct Word {
  Value *Address;
  IntegerType *Bits;
  Value *Shift = nullptr;
};

/// Rewrites one atomicrmw or cmpxchg.
class AtomicExpander {
public:
  AtomicExpander(Instruction &Atomic, SmallVectorImpl<Instruction *> &Pieces)
      : B(&Atomic), Atomic(Atomic), Update(dyn_cast<AtomicRMWInst>(&Atomic)),
        Address(Atomic.getOperand(0)), Data(Atomic.getOperand(1)->getType()),
        Narrow(B.getIntNTy(Atomic.getDataLayout().getTypeSizeInBits(Data))),
        Pieces(Pieces) {}

  void run(AtomicAnswer Answer) { replaceAndErase(Atomic, resultOf(Answer)); }

private:
  Value *resultOf(AtomicAnswer Answer) {
    switch (Answer) {
    case AtomicAnswer::Dispatch:
      return ifInside(addrspace::Lds, [&] {
        return ifInside(addrspace::Private,
                        [&] { return repeatIn(addrspace::Global); });
      });
    case AtomicAnswer::CheckPrivate:
      return ifInside(addrspace::Private,
                      [&] { return repeatIn(addrspace::Flat); });
    case AtomicAnswer::Plain:
      return plain();
    case AtomicAnswer::Widen:
      return Update ? widenBitwise() : widenCompareAndSwap();
    default:
      return loop();
    }
  }

  Value *ifInside(unsigned Space, function_ref<Value *()> Otherwise) {
    Value *Inside = B.CreateIntrinsic(Space == addrspace::Lds
                                          ? Intrinsic::amdgcn_is_shared
                                          : Intrinsic::amdgcn_is_private,
                                      Address);
    return emitIf(B, Inside, [&] { return repeatIn(Space); }, Otherwise);
  }

  /// Gives no value if none is needed, which some instructions depend on.
  Value *repeatIn(unsigned Space) {
    Value *Cast = B.CreateAddrSpaceCast(Address, B.getPtrTy(Space));
    Instruction *Piece = Pieces.emplace_back(B.Insert(Atomic.clone()));
    Piece->setOperand(0, Cast);
    if (Space == addrspace::Flat)
      Piece->setMetadata(LLVMContext::MD_noalias_addrspace,
                         MDBuilder(B.getContext())
                             .createRange(APInt(32, addrspace::Private),
                                          APInt(32, addrspace::Private + 1)));
    return Atomic.use_empty() ? nullptr : Piece;
  }

  Value *pair(Value *Old, Value *Succeeded) {
    Value *Result = PoisonValue::get(Atomic.getType());
    return B.CreateInsertValue(B.CreateInsertValue(Result, Old, 0), Succeeded,
                               1);
  }

  Value *updated(Value *Old) {
    return buildAtomicRMWValue(Update->getOperation(), B, Old,
                               Update->getValOperand());
  }

  Align alignment() const {
    return Update ? Update->getAlign()
                  : cast<AtomicCmpXchgInst>(Atomic).getAlign();
  }

  Value *plain() {
    bool Volatile = Atomic.isVolatile();
    Value *Old = B.CreateAlignedLoad(Data, Address, alignment(), Volatile);
    Value *Equal = Update ? nullptr : B.CreateICmpEQ(Old, Atomic.getOperand(1));
    Value *New = Update ? updated(Old)
                        : B.CreateSelect(Equal, Atomic.getOperand(2), Old);
    B.CreateAlignedStore(New, Address, alignment(), Volatile);
    return Update ? Old : pair(Old, Equal);
  }

  Word findWord() {
    if (Narrow->getBitWidth() >= 32)
      return {Address, Narrow};
    if (alignment() >= 4)
      return {Address, B.getInt32Ty(), B.getInt32(0)};
    Value *Byte = B.CreateAnd(B.CreatePtrToInt(Address, B.getInt32Ty()), 3);
    return {B.CreatePtrAdd(Address, B.CreateNeg(Byte)), B.getInt32Ty(),
            B.CreateShl(Byte, 3)};
  }

  Value *extract(const Word &W, Value *Whole) {
    if (W.Shift)
      Whole = B.CreateTrunc(B.CreateLShr(Whole, W.Shift), Narrow);
    return B.CreateBitOrPointerCast(Whole, Data);
  }

  /// Part in its place in the word, with zeros around it.
  Value *place(const Word &W, Value *Part) {
    Part = B.CreateBitOrPointerCast(Part, Narrow);
    return W.Shift ? B.CreateShl(B.CreateZExt(Part, W.Bits), W.Shift) : Part;
  }

  Value *neighbourMask(const Word &W) {
    return B.CreateNot(place(W, Constant::getAllOnesValue(Narrow)));
  }

  /// The swap checks this guess, so it need not be an atomic load.
  Value *guess(const Word &W) {
    return B.CreateAlignedLoad(W.Bits, W.Address,
                               Align(W.Bits->getBitWidth() / 8));
  }

  template <typename AtomicInst> Value *addPiece(AtomicInst *Piece) {
    Piece->setVolatile(Atomic.isVolatile());
    Piece->copyMetadata(Atomic);
    return Pieces.emplace_back(Piece);
  }

  /// The old word, and whether it was the expected one.
  std::pair<Value *, Value *> swap(const Word &W, Value *Expected, Value *New) {
    AtomicOrdering Order = orderingOf(Atomic);
    Value *Both = addPiece(B.CreateAtomicCmpXchg(
        W.Address, Expected, New, std::nullopt, Order,
        AtomicCmpXchgInst::getStrongestFailureOrdering(Order),
        *getAtomicSyncScopeID(&Atomic)));
    Value *Old = B.CreateExtractValue(Both, 0);
    return {Old, B.CreateExtractValue(Both, 1)};
  }

  Value *loop() {
    Word W = findWord();
    Value *Neighbours = W.Shift ? neighbourMask(W) : nullptr;
    Value *Result = nullptr;
    emitLoop(B, guess(W), [&](MutableArrayRef<Value *> Carried) {
      Value *New = place(W, updated(extract(W, Carried[0])));
      if (Neighbours)
        New = B.CreateOr(New, B.CreateAnd(Carried[0], Neighbours));
      auto [Old, Succeeded] = swap(W, Carried[0], New);
      Result = Carried[0] = Old;
      return Succeeded;
    });
    return extract(W, Result);
  }

  /// The operand is padded with bits that leave the neighbours as they are.
  Value *widenBitwise() {
    Word W = findWord();
    Value *Operand = place(W, Update->getValOperand());
    if (Update->getOperation() == AtomicRMWInst::And)
      Operand = B.CreateOr(Operand, neighbourMask(W));
    Value *Old = addPiece(
        B.CreateAtomicRMW(Update->getOperation(), W.Address, Operand, Align(4),
                          Update->getOrdering(), Update->getSyncScopeID()));
    return Atomic.use_empty() ? nullptr : extract(W, Old);
  }

  /// Tries again for as long as only a neighbour made the swap fail.
  Value *widenCompareAndSwap() {
    Word W = findWord();
    Value *Mask = neighbourMask(W);
    Value *Expected = place(W, Atomic.getOperand(1));
    Value *New = place(W, Atomic.getOperand(2));
    std::pair<Value *, Value *> Last;
    emitLoop(B, B.CreateAnd(guess(W), Mask),
             [&](MutableArrayRef<Value *> Carried) {
               Value *Neighbours = Carried[0];
               Value *Before = B.CreateOr(Neighbours, Expected);
               Last = swap(W, Before, B.CreateOr(Neighbours, New));
               Carried[0] = B.CreateAnd(Last.first, Mask);
               return B.CreateICmpEQ(Carried[0], Neighbours);
             });
    return pair(extract(W, Last.first), Last.second);
  }

  IrBuilder B;
  Instruction &Atomic;
  AtomicRMWInst *Update; ///< Null for a cmpxchg.
  Value *Address;
  Type *Data;
  IntegerType *Narrow; ///< As wide as Data.
  SmallVectorImpl<Instruction *> &Pieces;
};

Error checkAccess(const Instruction &I, const Target &Machine) {
  Type *Data = isa<LoadInst, StoreInst>(I) ? getLoadStoreType(&I)
                                           : I.getOperand(1)->getType();
  uint64_t Bits = I.getDataLayout().getTypeSizeInBits(Data);
  if (Bits < 8 || Bits > 64 || !isPowerOf2_64(Bits))
    return errorAt(I, Twine(I.getOpcodeName()) + " of " + Twine(Bits) +
                          " bits cannot be atomic");
  Align Alignment = isa<LoadInst, StoreInst>(I) ? getLoadStoreAlignment(&I)
                    : isa<AtomicRMWInst>(I)
                        ? cast<AtomicRMWInst>(I).getAlign()
                        : cast<AtomicCmpXchgInst>(I).getAlign();
  if (Alignment < Bits / 8)
    return errorAt(I, Twine(I.getOpcodeName()) + " of " + Twine(Bits / 8) +
                          " bytes aligned to " + Twine(Alignment.value()) +
                          " cannot be atomic");
  if (I.getOperand(addressOperand(I))->getType()->getPointerAddressSpace() ==
          addrspace::Region &&
      !Machine.has(Feature::GlobalDataShare))
    return errorAt(I, Machine.name() + " has no GDS (address space 2)");
  return Error::success();
}

/// The optimiser writes an update that changes nothing as `or 0`. As an
/// addition, it is native on every kind of memory.
void preferAddition(Instruction &I) {
  auto *Update = dyn_cast<AtomicRMWInst>(&I);
  if (!Update ||
      !is_contained({AtomicRMWInst::Or, AtomicRMWInst::Xor, AtomicRMWInst::Sub},
                    Update->getOperation()))
    return;
  auto *Operand = dyn_cast<ConstantInt>(Update->getValOperand());
  if (Operand && Operand->isZero() && Operand->getBitWidth() >= 32)
    Update->setOperation(AtomicRMWInst::Add);
}

} // namespace

Error expandAtomic(Instruction &I, const Target &Machine) {
  if (!parseScope(scopeName(I)))
    return errorAt(I, "unknown synchronisation scope \"" + scopeName(I) + "\"");
  if (isa<FenceInst>(I))
    return Error::success();
  if (Error Problem = checkAccess(I, Machine))
    return Problem;
  if (Use &Address = I.getOperandUse(addressOperand(I));
      Machine.has(Feature::SharedScratch) &&
      parseScope(scopeName(I)) != Scope::Thread &&
      Address->getType()->getPointerAddressSpace() == addrspace::Private) {
    IrBuilder B(&I);
    Address.set(B.CreateAddrSpaceCast(Address, B.getPtrTy(addrspace::Flat)));
  }
  if (isa<LoadInst, StoreInst>(I))
    return Error::success();

  SmallVector<Instruction *, 4> Pending{&I};
  while (!Pending.empty()) {
    Instruction &Atomic = *Pending.pop_back_val();
    preferAddition(Atomic);
    remarkOnAtomic(Atomic, Machine);
    AtomicChoice Choice = chooseAtomic(Machine, classifyAtomic(Atomic));
    if (Choice.Answer != AtomicAnswer::Native)
      AtomicExpander(Atomic, Pending).run(Choice.Answer);
  }
  return Error::success();
}

} // namespace gfxgen
