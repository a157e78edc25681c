// Expands memcpy, memmove and memset: there is no library to call. Short ones
// become straight-line code and others loops, in the widest accesses.

#include "Import/Prepare/Blocks.h"
#include "Import/Prepare/Steps.h"
#include "Target/AddressSpace.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gfxgen {
namespace {

constexpr unsigned WidestAccess = 16;
constexpr unsigned LongestUnrolled = 256;
/// A copy that may go in any order stays straight for longer, since a loop
/// would take each trip's addresses out of the scalar registers.
constexpr unsigned LongestStraightCopy = 1024;
/// Loads are started this many bytes ahead of the stores that need them.
constexpr unsigned BytesInFlight = 64;

class Expander {
public:
  Expander(IrBuilder &B, AnyMemIntrinsic &Call)
      : B(B), Call(Call), Transfer(dyn_cast<AnyMemTransferInst>(&Call)),
        Widest(Call.isAtomic() ? Call.getElementSizeInBytes() : WidestAccess) {}

  void run() {
    auto *Known = dyn_cast<ConstantInt>(Call.getLength());
    const bool InAnyOrder = Transfer && !mayOverlap() && !Call.isAtomic();
    if (Known && Known->getValue().ule(InAnyOrder ? LongestStraightCopy
                                                  : LongestUnrolled))
      return emitUnrolled(0, Known->getZExtValue());
    if (!mayOverlap())
      return emitLoops(/*Downwards=*/false);
    auto Copy = [&](bool Downwards) -> Value * {
      emitLoops(Downwards);
      return nullptr;
    };
    emitIf(
        B, sourceIsBelowDestination(), [&] { return Copy(true); },
        [&] { return Copy(false); });
  }

private:
  static unsigned memoryOf(unsigned Space) {
    return Space == addrspace::Lds || Space == addrspace::Private ||
                   Space == addrspace::Flat
               ? Space
               : unsigned(addrspace::Global);
  }

  bool mayOverlap() const {
    if (!isa<AnyMemMoveInst>(Call))
      return false;
    unsigned From = memoryOf(Transfer->getSourceAddressSpace());
    unsigned To = memoryOf(Call.getDestAddressSpace());
    return From == To || From == addrspace::Flat || To == addrspace::Flat;
  }

  Value *sourceIsBelowDestination() {
    Value *From = Transfer->getRawSource(), *To = Call.getRawDest();
    if (From->getType() != To->getType()) {
      From = B.CreateAddrSpaceCast(From, B.getPtrTy(addrspace::Flat));
      To = B.CreateAddrSpaceCast(To, B.getPtrTy(addrspace::Flat));
    }
    return B.CreateICmpULT(From, To);
  }

  Type *typeOf(unsigned Bytes) {
    if (Bytes <= 4 || Call.isAtomic())
      return B.getIntNTy(8 * Bytes);
    return FixedVectorType::get(B.getInt32Ty(), Bytes / 4);
  }

  Value *address(Value *Base, Value *Offset) {
    auto *Known = dyn_cast<Constant>(Offset);
    if (Known && Known->isNullValue())
      return Base;
    return B.CreatePtrAdd(Base, Offset, "",
                          GEPNoWrapFlags::inBounds() |
                              GEPNoWrapFlags::noUnsignedWrap());
  }

  /// What belongs at Offset, which is a multiple of Step.
  Value *read(Value *Offset, uint64_t Step, unsigned Bytes) {
    if (!Transfer)
      return repeat(cast<AnyMemSetInst>(Call).getValue(), Bytes);
    LoadInst *Load = B.CreateAlignedLoad(
        typeOf(Bytes), address(Transfer->getRawSource(), Offset),
        commonAlignment(Transfer->getSourceAlign().valueOrOne(), Step),
        Call.isVolatile());
    if (Call.isAtomic())
      Load->setAtomic(AtomicOrdering::Unordered);
    return Load;
  }

  void write(Value *Data, Value *Offset, uint64_t Step) {
    StoreInst *Store = B.CreateAlignedStore(
        Data, address(Call.getRawDest(), Offset),
        commonAlignment(Call.getDestAlign().valueOrOne(), Step),
        Call.isVolatile());
    if (Call.isAtomic())
      Store->setAtomic(AtomicOrdering::Unordered);
  }

  Value *repeat(Value *Byte, unsigned Bytes) {
    Type *Whole = typeOf(Bytes);
    Type *Word = Whole->getScalarType();
    Value *Data = B.CreateZExt(Byte, Word);
    if (Bytes > 1)
      Data = B.CreateMul(
          Data, B.getInt(APInt::getSplat(Word->getIntegerBitWidth(), {8, 1})));
    return Whole == Word ? Data : B.CreateVectorSplat(Bytes / 4, Data);
  }

  /// The bytes from Begin to End, behind Start if that is given.
  void emitUnrolled(uint64_t Begin, uint64_t End, Value *Start = nullptr) {
    uint64_t Batch = mayOverlap() || Start || End - Begin > LongestUnrolled
                         ? LongestUnrolled
                         : BytesInFlight;
    SmallVector<std::tuple<Value *, uint64_t, Value *>, 16> Pending;
    for (uint64_t At = Begin; At < End;) {
      unsigned Bytes = std::min<uint64_t>(Widest, bit_floor(End - At));
      Value *Offset =
          Start ? B.CreateNUWAdd(Start, ConstantInt::get(Start->getType(), At))
                : B.getInt64(At);
      const uint64_t Step = Start ? At | LongestUnrolled : At;
      Pending.emplace_back(Offset, Step, read(Offset, Step, Bytes));
      At += Bytes;
      if (At < End && (At - Begin) % Batch)
        continue;
      for (auto [Place, Multiple, Data] : Pending)
        write(Data, Place, Multiple);
      Pending.clear();
    }
  }

  /// Length bytes in trips of Bytes each, the lowest at Begin if that is given.
  void emitRun(Value *Begin, Value *Length, unsigned Bytes, bool Downwards) {
    Type *Index = Length->getType();
    if (auto *Known = dyn_cast<ConstantInt>(Length);
        Known && Known->getValue().isIntN(32))
      Length = B.getInt32(Known->getZExtValue());
    Value *Last =
        Downwards
            ? B.CreateSub(Length, ConstantInt::get(Length->getType(), Bytes))
            : nullptr;
    const auto Trip = [&](Value *Offset) {
      if (Downwards)
        Offset = B.CreateSub(Last, Offset);
      Offset = B.CreateZExt(Offset, Index);
      if (Begin)
        Offset = B.CreateNUWAdd(Begin, Offset);
      if (Bytes > Widest)
        emitUnrolled(0, Bytes, Offset);
      else
        write(read(Offset, Bytes, Bytes), Offset, Bytes);
    };
    emitCountedLoop(B, Length, Trip, Bytes);
  }

  void emitLoops(bool Downwards) {
    // The length is unsigned, but an index is sign-extended.
    Value *Length = B.CreateZExtOrTrunc(
        Call.getLength(),
        Call.getDataLayout().getIndexType(Call.getRawDest()->getType()));
    // With a known length, each trip has many loads in flight.
    const unsigned Trip =
        isa<ConstantInt>(Length) && Transfer && !Call.isAtomic()
            ? LongestUnrolled
            : Widest;
    Value *Rest = B.CreateAnd(Length, Trip - 1);
    Value *Whole = B.CreateSub(Length, Rest);
    auto EmitRest = [&] {
      if (auto *Known = dyn_cast<ConstantInt>(Length))
        emitUnrolled(cast<ConstantInt>(Whole)->getZExtValue(),
                     Known->getZExtValue());
      else if (!Call.isAtomic())
        emitRun(Whole, Rest, 1, Downwards);
    };
    if (Downwards)
      EmitRest();
    emitRun(nullptr, Whole, Trip, Downwards);
    if (!Downwards)
      EmitRest();
  }

  IrBuilder &B;
  AnyMemIntrinsic &Call;
  AnyMemTransferInst *Transfer; ///< Null for a memset.
  unsigned Widest;
};

void expandPattern(IrBuilder &B, MemSetPatternInst &Call) {
  const DataLayout &Layout = Call.getDataLayout();
  Type *Pattern = Call.getValue()->getType();
  Align Alignment = commonAlignment(Call.getDestAlign().valueOrOne(),
                                    Layout.getTypeAllocSize(Pattern));
  Value *Count = B.CreateZExtOrTrunc(
      Call.getLength(), Layout.getIndexType(Call.getRawDest()->getType()));
  emitCountedLoop(B, Count, [&](Value *Index) {
    B.CreateAlignedStore(Call.getValue(),
                         B.CreateInBoundsGEP(Pattern, Call.getRawDest(), Index),
                         Alignment, Call.isVolatile());
  });
}

} // namespace

Value *expandMemoryIntrinsic(IrBuilder &B, IntrinsicInst &Call) {
  if (auto *Pattern = dyn_cast<MemSetPatternInst>(&Call))
    expandPattern(B, *Pattern);
  else
    Expander(B, cast<AnyMemIntrinsic>(Call)).run();
  return nullptr;
}

} // namespace gfxgen
