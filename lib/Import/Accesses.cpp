#include "Import/Accesses.h"

#include "Import/Atomics.h"
#include "Import/MemoryAccess.h"
#include "Target/Accesses.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace gfxgen {

static bool reachesGlobal(const Value *Pointer) {
  unsigned Space = Pointer->getType()->getPointerAddressSpace();
  return Space != addrspace::Lds && Space != addrspace::Private;
}

/// Whether this wave, or another that it hears from, may change global memory
/// here, apart from the waves of its group that it meets at a barrier.
static bool mayChangeGlobalMemory(const Instruction &I) {
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return reachesGlobal(Store->getPointerOperand());
  if (isa<FenceInst>(I))
    return describeAccess(I).Reach > Scope::Group;
  if (const auto *Call = dyn_cast<CallInst>(&I)) {
    Intrinsic::ID Id = Call->getIntrinsicID();
    return Id != Intrinsic::amdgcn_s_barrier &&
           Id != Intrinsic::amdgcn_wave_barrier && !Call->onlyReadsMemory() &&
           !Call->onlyAccessesInaccessibleMemory() &&
           !Call->isLifetimeStartOrEnd();
  }
  return I.isAtomic();
}

/// Whether stores of one wave may become visible to another here.
static bool maySynchronise(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  if (!Call)
    return I.isAtomic();
  return !Call->hasFnAttr(Attribute::NoSync) && !Call->onlyReadsMemory() &&
         !Call->onlyAccessesInaccessibleMemory();
}

void MemoryLowering::findFirstWrite(const SourceFlow &Origins) {
  if (!G.Info.IsKernel || !G.Info.Optimise)
    return;
  // The first instruction of a kind, and the first block that may run after it.
  struct Point {
    const Instruction *At = nullptr;
    uint32_t NextBlock = NoBlock;
  } Write, Sync;
  uint32_t LastSyncIn = 0, Outermost = 0;
  bool WritesThenSyncs = false;
  for (auto [Index, Block] : enumerate(G.Shape.Blocks)) {
    if (Block.Loop != NoLoop && G.Shape.Loops[Block.Loop].Depth == 1)
      Outermost = G.Shape.Loops[Block.Loop].Header;
    if (Block.Kind != BlockKind::Source)
      continue;
    const uint32_t Next = Block.Loop == NoLoop ? Index + 1 : Outermost;
    for (const Instruction &I : *Origins.of(Block)) {
      if (!isa<CallInst, LoadInst, StoreInst, FenceInst, AtomicRMWInst,
               AtomicCmpXchgInst>(I))
        continue;
      if (!Write.At && mayChangeGlobalMemory(I))
        Write = {&I, Next};
      if (!maySynchronise(I))
        continue;
      if (!Sync.At && !Write.At)
        Sync = {&I, Next};
      LastSyncIn = Index;
      WritesThenSyncs |= Write.At != nullptr;
    }
    // Another wave may write and reach a barrier while ours stands at the first
    // one, wherever that is in the code.
    if (Sync.At && (WritesThenSyncs || LastSyncIn >= Write.NextBlock))
      Write = Sync;
    if (Write.At && (!Sync.At || Write.At == Sync.At))
      break;
  }
  FirstWrite = Write.At;
  FirstWrittenBlock = Write.NextBlock;
}

void MemoryLowering::enterBlock() {
  MemoryWritten |= B.Block >= FirstWrittenBlock;
  if (ArrayRef<uint32_t>(G.Shape.Blocks[B.Block].Preds) !=
      ArrayRef(B.Block - 1))
    LastJoin = G.Nodes.size() - 1;
}

/// Whether all that the function does with a pointer is to load through it.
bool MemoryLowering::isOnlyRead(const Argument &Arg) {
  const auto [Entry, IsNew] = OnlyRead.try_emplace(&Arg, true);
  if (!IsNew || Arg.onlyReadsMemory())
    return Entry->second;
  SmallSetVector<const Value *, 16> Derived;
  Derived.insert(&Arg);
  for (size_t Next = 0; Next != Derived.size(); ++Next) {
    for (const User *Each : Derived[Next]->users()) {
      if (isa<GetElementPtrInst, PHINode, SelectInst>(Each))
        Derived.insert(Each);
      else if (!isa<LoadInst>(Each) || !cast<LoadInst>(Each)->isSimple())
        return Entry->second = false;
    }
  }
  return true;
}

/// A driver may vouch that all lanes load a descriptor from one address.
Ref MemoryLowering::shareAddress(const Value *Pointer, Ref Address) {
  const auto *I = dyn_cast<Instruction>(Pointer);
  const Node &N = G[Address];
  const Node &Low = N.Code == Op::pair ? G[N.Args[0]] : N;
  if (!I || !I->hasMetadata() || (Low.Code == Op::input && Low.Imm < reg::V0))
    return Address;
  if (!I->getMetadata("amdgpu.uniform"))
    return Address;
  Refs Words = split(Address);
  for (Ref &Word : Words)
    if (!G[Word].isConstant())
      Word = B(Op::readfirstlane, Word);
  return B.tuple(Words);
}

Location MemoryLowering::locate(Ref Pointer, unsigned Space, Align Alignment,
                                MemoryAccess Memory) {
  Location Where{splitOffset(Pointer)};
  if (Space == addrspace::Constant32) {
    if (!Where.At.BaseIsValid)
      Where.At = {Pointer};
    Where.At.Base = widenConstantPointer(Where.At.Base);
    Space = addrspace::Constant;
  }
  if (G[Where.At.Base].isConstant() && G[Where.At.Base].Size == 1)
    Where.At = {B.constant(0), G[Where.At.Base].signedConstant()};
  const unsigned BaseZeros =
      std::min<unsigned>(G[Where.At.Base].Known.TrailingZeros, 6);
  Alignment = std::max(
      Alignment, commonAlignment(Align(1U << BaseZeros), Where.At.Offset));
  Access &What = Where.What;
  What.Space = Space;
  What.Align = std::min<uint64_t>(Alignment.value(), 64);
  What.Memory = Memory;
  What.Memory.Spaces = spacesOf(Space);
  What.Memory.Invariant |= Space == addrspace::Constant;
  What.MayBeScalar = What.Memory.Spaces == space::Global && Memory.isSimple() &&
                     (What.Memory.Invariant || !MemoryWritten);
  return Where;
}

Location MemoryLowering::locate(const Instruction &I, const Value *Pointer,
                                Align Alignment) {
  const Value *Object = underlyingObject(Pointer);
  const auto *Arg = dyn_cast<Argument>(Object);
  const auto *Variable = dyn_cast<GlobalVariable>(Object);
  const bool Restricted = Arg && Arg->hasNoAliasAttr();

  MemoryAccess Memory = describeAccess(I);
  Memory.Alias = Aliases.classOf(I, Object);
  Memory.Invariant |= isa<LoadInst>(I) &&
                      ((Restricted && G.Info.IsKernel && isOnlyRead(*Arg)) ||
                       (Variable && Variable->isConstant()));
  const unsigned Space = Pointer->getType()->getPointerAddressSpace();
  const bool IsInGds = Space == addrspace::Region;
  if (IsInGds ? !Machine.has(Feature::GlobalDataShare)
              : bitsOf(Pointer->getType()) > 64) {
    refuse("memory in address space " + Twine(Space) + " is not supported" +
           (IsInGds ? " on " + Machine.name() : Twine()));
    return locate(B.undefined(2), addrspace::Global, Alignment, Memory);
  }
  Location Where = locate(scalarOf(Pointer), Space, Alignment, Memory);
  if (G.Info.Shader && Where.What.Space == addrspace::Constant)
    Where.At.Base = shareAddress(Pointer, Where.At.Base);
  return Where;
}

Location advance(Location Where, uint64_t Bytes) {
  Where.At.Offset += Bytes;
  Where.What.Align = commonAlignment(Align(Where.What.Align), Bytes).value();
  return Where;
}

/// The widest access that can move the bytes from Done on, within one dword if
/// it is not of whole dwords.
Location MemoryLowering::nextPiece(Location Where, uint64_t Done,
                                   uint64_t Total, bool Store) {
  Where = advance(Where, Done);
  const uint64_t Most = Done % 4 ? 2 - Done % 2 : 16;
  Where.What.Bytes =
      routeTo(Machine, Where.What.Space)
          .atMost(Machine, Store ? Direction::Writing : Direction::Reading,
                  std::min(Most, Total - Done), Where.What.Align)
          ->Bytes;
  if (Where.What.Memory.Order != Ordering::NotAtomic &&
      Where.What.Bytes != Total && Where.What.Space != addrspace::Private)
    refuse("an atomic access of " + Twine(Total) + " bytes with alignment " +
           Twine(Where.What.Align) + " is not supported");
  return Where;
}

Ref MemoryLowering::addAccess(Op Code, unsigned Size, const Location &Where,
                              Parts Data) {
  G.Accesses.push_back(Where.What);
  G.Accesses.back().Offset = Where.At.Offset;
  G.Accesses.back().BaseIsValid = Where.At.BaseIsValid;
  Refs Args{Where.At.Base};
  appendFew(Args, Data);
  if (Where.Descriptor) {
    Args.resize(access::Descriptor);
    Args.append({Where.Descriptor, Where.Index, Where.ScalarOffset});
  }
  const Ref New = B.add(Code, Size, Args, G.Accesses.size() - 1);
  const MemoryAccess &Memory = Where.What.Memory;
  if (!Memory.isSimple())
    B.LastEffect = New;
  for (auto [Bit, Last] : enumerate(LastStore))
    if (Code == Op::store && Memory.Spaces >> Bit & 1)
      Last = New;
  return New;
}

Ref MemoryLowering::loadOrReuse(unsigned Size, const Location &Where) {
  const Access &What = Where.What;
  if (!ReusesLoads || !What.Memory.isSimple() || Where.Descriptor)
    return addAccess(Op::load, Size, Where, {});
  Ref Barrier = std::max(LastJoin, B.LastEffect);
  for (auto [Bit, Last] : enumerate(LastStore))
    if (!What.Memory.Invariant && What.Memory.Spaces >> Bit & 1)
      Barrier = std::max(Barrier, Last);
  Ref &Recent = RecentLoads[{Where.At.Base, Where.At.Offset}];
  if (const Node &N = G[Recent];
      Recent > Barrier && G.Shape.inScope(N.Block, B.Block)) {
    const Access &Old = G.Accesses[N.Imm];
    // Each inlined copy of a function names the same memory by other scopes.
    MemoryAccess Wanted = What.Memory;
    Wanted.Alias = Old.Memory.Alias;
    if (Old.Bytes == What.Bytes && Old.Space == What.Space &&
        Old.Memory == Wanted)
      return Old.SignExtends == What.SignExtends
                 ? Recent
                 : B(What.SignExtends ? Op::sbfe : Op::ubfe, Recent,
                     B.constant(0), B.constant(What.Bytes * 8));
  }
  return Recent = addAccess(Op::load, Size, Where, {});
}

/// A piece of less than a dword is extended as its access says.
Ref MemoryLowering::loadPiece(Location Where) {
  const unsigned Bits = Where.What.Bytes * 8;
  if (Bits >= 32)
    return loadOrReuse(Bits / 32, Where);
  const unsigned Skipped = Where.What.Align >= 4 ? 0 : Where.At.Offset & 3;
  const bool Signed = Where.What.SignExtends;
  // The scalar unit loads whole dwords, but a buffer may end inside one.
  if (Where.What.MayBeScalar && Where.What.Memory.Invariant &&
      !Where.Descriptor && Skipped * 8 + Bits <= 32 &&
      (Where.What.Align >= 4 || G[Where.At.Base].Known.TrailingZeros >= 2)) {
    Where.At.Offset -= Skipped;
    Where.What.Bytes = Where.What.Align = 4;
    Where.What.SignExtends = false;
    return B(Signed ? Op::sbfe : Op::ubfe, loadPiece(Where),
             B.constant(Skipped * 8), B.constant(Bits));
  }
  Ref Value = loadOrReuse(1, Where);
  G[Value].Known = {uint8_t(Signed ? 0 : 32 - Bits), 0,
                    uint8_t(32 - Bits + Signed)};
  return Value;
}

Refs MemoryLowering::loadWords(const Location &Where, uint64_t Bytes) {
  Refs Words;
  for (uint64_t Done = 0; Done != Bytes;) {
    Location Piece = nextPiece(Where, Done, Bytes, false);
    Piece.What.SignExtends &= Piece.What.Bytes == Bytes;
    Ref Value = loadPiece(Piece);
    if (Done % 4)
      Words.back() = B(Op::or_i32, Words.back(),
                       B(Op::shl_i32, Value, B.constant(Done % 4 * 8)));
    else
      appendFew(Words, split(Value));
    Done += Piece.What.Bytes;
  }
  return Words;
}

void MemoryLowering::storeWords(const Location &Where, Parts Words,
                                uint64_t Bytes) {
  for (uint64_t Done = 0; Done != Bytes;) {
    Location Piece = nextPiece(Where, Done, Bytes, true);
    Ref Data = B.tuple(Words.slice(Done / 4, divideCeil(Piece.What.Bytes, 4)));
    if (Done % 4)
      Data = B(Op::lshr_i32, Data, B.constant(Done % 4 * 8));
    if (G[Data].Code != Op::undefined || !Piece.What.Memory.isSimple())
      addAccess(Op::store, 0, Piece, Data);
    Done += Piece.What.Bytes;
  }
}

/// Visits the scalars and vectors of a type, with their offsets.
template <typename Visitor>
void MemoryLowering::forEachMember(Type *Ty, uint64_t Offset, Visitor &Visit) {
  if (auto *Struct = dyn_cast<StructType>(Ty)) {
    for (auto [Member, At] :
         zip(Struct->elements(),
             Layout.getStructLayout(Struct)->getMemberOffsets()))
      forEachMember(Member, Offset + At, Visit);
  } else if (auto *Array = dyn_cast<ArrayType>(Ty)) {
    uint64_t Stride = Layout.getTypeAllocSize(Array->getElementType());
    for (uint64_t Index : seq(elementsToVisit(*Array)))
      forEachMember(Array->getElementType(), Offset + Index * Stride, Visit);
  } else if (bitsOf(Ty)) {
    Visit(Ty, Offset, divideCeil(bitsOf(Ty) * numElements(Ty), 8));
  }
}

Refs MemoryLowering::loadValue(const Location &Where, Type *Ty) {
  Refs Out;
  auto Visit = [&](Type *Member, uint64_t Offset, uint64_t Bytes) {
    appendFew(Out, fromWords(loadWords(advance(Where, Offset), Bytes), Member));
  };
  forEachMember(Ty, 0, Visit);
  return Out;
}

void MemoryLowering::storeValue(const Location &Where, Parts Stored, Type *Ty) {
  auto Visit = [&](Type *Member, uint64_t Offset, uint64_t Bytes) {
    Parts Own = Stored.take_front(partCount(Member));
    Stored = Stored.drop_front(Own.size());
    Refs Words = toWords(Own, Member);
    if (unsigned Bits = bitsOf(Member) * numElements(Member); Bits % 8)
      Words.back() = B(Op::and_i32, Words.back(),
                       B.constant(maskTrailingOnes<uint32_t>(Bits % 32)));
    storeWords(advance(Where, Offset), Words, Bytes);
  };
  forEachMember(Ty, 0, Visit);
}

Refs MemoryLowering::load(const LoadInst &I) {
  Location Where = locate(I, I.getPointerOperand(), I.getAlign());
  Type *Ty = I.getType();
  Where.What.SignExtends = (Ty->isIntegerTy(8) || Ty->isIntegerTy(16)) &&
                           I.hasOneUse() && isa<SExtInst>(I.user_back());
  const MDNode *Range = Ty->isIntegerTy(32) && !B.Freezes
                            ? I.getMetadata(LLVMContext::MD_range)
                            : nullptr;
  // What holds only unless this load is poison must not reach another.
  const SaveAndRestore Alone(ReusesLoads, ReusesLoads && !Range);
  Refs Out = loadValue(Where, Ty);
  if (Range && G[Out[0]].Code == Op::load)
    G[Out[0]].Known.LeadingZeros =
        getConstantRangeFromMetadata(*Range).getUnsignedMax().countl_zero();
  return Out;
}

void MemoryLowering::store(const StoreInst &I) {
  const Value *Stored = I.getValueOperand();
  storeValue(locate(I, I.getPointerOperand(), I.getAlign()), partsOf(Stored),
             Stored->getType());
}

Refs MemoryLowering::atomic(const Instruction &I, AtomicNodes *Atomics) {
  const auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I);
  const Value *Operand = I.getOperand(Swap ? 2 : 1);
  Location Where =
      locate(I, I.getOperand(0),
             Swap ? Swap->getAlign() : cast<AtomicRMWInst>(I).getAlign());
  Refs Data{B.tuple(wordsOf(Operand))};
  if (Swap)
    Data.push_back(B.tuple(wordsOf(Swap->getCompareOperand())));
  const unsigned Size = G[Data[0]].Size;
  Where.What.Bytes = Size * 4;
  Where.What.Fixed = nativeAtomic(Machine, I);
  Ref Old = addAccess(Op::atomic, Size, Where, Data);
  if (Atomics)
    (*Atomics)[&I] = Old;
  Refs Out = fromWords(split(Old), Operand->getType());
  if (Swap)
    Out.push_back(B(Size == 1 ? Op::eq_i32 : Op::eq_i64, Old, Data[1]));
  return Out;
}

} // namespace gfxgen
