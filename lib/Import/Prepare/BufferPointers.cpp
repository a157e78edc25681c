// A buffer fat pointer is a resource and a 32-bit offset. Its arithmetic
// becomes arithmetic on the offset, and its accesses become buffer intrinsics.
// What merely moves one stays: translation sees 160 bits.
//
// In registers the resource comes first, as calling conventions want it. As an
// integer, and so in memory, the offset comes first.

#include "Import/Errors.h"
#include "Import/MemoryAccess.h"
#include "Import/Prepare/Blocks.h"
#include "Import/Prepare/Steps.h"
#include "Target/AddressSpace.h"
#include "Target/Target.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;

namespace gfxgen {
namespace {

constexpr unsigned ResourceBits = 128, OffsetBits = 32;
constexpr unsigned PointerBits = ResourceBits + OffsetBits;

bool isFat(const Type *T) {
  return T->isPtrOrPtrVectorTy() &&
         T->getPointerAddressSpace() == addrspace::BufferPointer;
}
bool isFat(const Value *V) { return isFat(V->getType()); }

bool holdsFat(const Type *T) {
  return isFat(T) || (!T->isEmptyTy() && any_of(T->subtypes(), holdsFat));
}

bool needsRewriting(const Instruction &I) {
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (Call && Call->getIntrinsicID() == Intrinsic::amdgcn_load_to_lds)
    return isFat(Call->getArgOperand(0));
  if (Call)
    return isFat(Call) &&
           is_contained<Intrinsic::ID>(
               {Intrinsic::amdgcn_make_buffer_rsrc, Intrinsic::ptrmask},
               Call->getIntrinsicID());
  return isa<GetElementPtrInst, AddrSpaceCastInst, PtrToIntInst, PtrToAddrInst,
             IntToPtrInst, ICmpInst, LoadInst, StoreInst, AtomicRMWInst,
             AtomicCmpXchgInst>(I) &&
         (holdsFat(I.getType()) ||
          any_of(I.operand_values(),
                 [](const Value *V) { return holdsFat(V->getType()); }));
}

Intrinsic::ID intrinsicOf(AtomicRMWInst::BinOp Op) {
  using namespace Intrinsic;
  static constexpr std::pair<AtomicRMWInst::BinOp, ID> Known[] = {
      {AtomicRMWInst::Xchg, amdgcn_raw_ptr_buffer_atomic_swap},
      {AtomicRMWInst::Add, amdgcn_raw_ptr_buffer_atomic_add},
      {AtomicRMWInst::Sub, amdgcn_raw_ptr_buffer_atomic_sub},
      {AtomicRMWInst::And, amdgcn_raw_ptr_buffer_atomic_and},
      {AtomicRMWInst::Or, amdgcn_raw_ptr_buffer_atomic_or},
      {AtomicRMWInst::Xor, amdgcn_raw_ptr_buffer_atomic_xor},
      {AtomicRMWInst::Max, amdgcn_raw_ptr_buffer_atomic_smax},
      {AtomicRMWInst::Min, amdgcn_raw_ptr_buffer_atomic_smin},
      {AtomicRMWInst::UMax, amdgcn_raw_ptr_buffer_atomic_umax},
      {AtomicRMWInst::UMin, amdgcn_raw_ptr_buffer_atomic_umin},
      {AtomicRMWInst::UIncWrap, amdgcn_raw_ptr_buffer_atomic_inc},
      {AtomicRMWInst::UDecWrap, amdgcn_raw_ptr_buffer_atomic_dec},
      {AtomicRMWInst::USubCond, amdgcn_raw_ptr_buffer_atomic_cond_sub_u32},
      {AtomicRMWInst::USubSat, amdgcn_raw_ptr_buffer_atomic_sub_clamp_u32},
      {AtomicRMWInst::FAdd, amdgcn_raw_ptr_buffer_atomic_fadd},
      {AtomicRMWInst::FMax, amdgcn_raw_ptr_buffer_atomic_fmax},
      {AtomicRMWInst::FMin, amdgcn_raw_ptr_buffer_atomic_fmin}};
  for (auto [Operation, Id] : Known)
    if (Operation == Op)
      return Id;
  llvm_unreachable("the other operations have become loops");
}

/// The pointer from which one is computed by offsets alone, also round a loop.
const Value *rootOf(const Value *Pointer) {
  const auto Strip = [](const Value *V) {
    for (unsigned Steps = 16; Steps && isa<GetElementPtrInst>(V); --Steps)
      V = cast<GetElementPtrInst>(V)->getPointerOperand();
    return V;
  };
  Pointer = Strip(Pointer);
  if (const auto *Phi = dyn_cast<PHINode>(Pointer);
      Phi && Phi->getNumIncomingValues() == 2)
    for (const unsigned Side : {0, 1})
      if (Strip(Phi->getIncomingValue(Side)) == Phi)
        return Strip(Phi->getIncomingValue(!Side));
  return Pointer;
}

/// Pointers into one buffer differ only in their offsets.
void compareOffsets(ICmpInst &Compare) {
  if (!Compare.getOperand(0)->getType()->isPointerTy() || Compare.isSigned() ||
      rootOf(Compare.getOperand(0)) != rootOf(Compare.getOperand(1)))
    return;
  IrBuilder B(&Compare);
  for (Use &Each : Compare.operands())
    Each = B.CreatePtrToInt(Each, B.getIntNTy(OffsetBits));
}

struct Parts {
  Value *Resource;
  Value *Offset;
};

/// Rewrites one instruction.
class Rewriter {
public:
  Rewriter(Instruction &I, const Target &Machine)
      : B(&I), I(I), Layout(I.getDataLayout()), Machine(Machine) {}

  Error run() {
    if (isa<AddrSpaceCastInst>(I) && !isa<ConstantData>(I.getOperand(0)) &&
        I.getOperand(0)->getType() != B.getPtrTy(addrspace::BufferResource))
      return errorAt(I, "a buffer fat pointer can only be cast from a buffer "
                        "resource, and to nothing");
    replaceAndErase(I, replacement());
    return Error::success();
  }

private:
  Value *replacement() {
    Value *First = I.getOperand(0);
    switch (I.getOpcode()) {
    case Instruction::GetElementPtr:
      return advance(cast<GetElementPtrInst>(I));
    case Instruction::AddrSpaceCast:
      return isa<ConstantData>(First) ? Constant::getNullValue(I.getType())
                                      : join({First, B.getInt32(0)});
    case Instruction::PtrToInt:
    case Instruction::PtrToAddr:
      return B.CreateZExtOrTrunc(toBits(forMemory(First)), I.getType());
    case Instruction::IntToPtr:
      return fromMemory(B.CreateIntToPtr(First, I.getType()));
    case Instruction::ICmp: {
      Value *Left = toBits(forMemory(First));
      return B.CreateICmp(cast<ICmpInst>(I).getPredicate(), Left,
                          toBits(forMemory(I.getOperand(1))));
    }
    case Instruction::Call:
      return replaceCall(cast<IntrinsicInst>(I));
    default:
      return isFat(I.getOperand(addressOperand(I))) ? accessBuffer()
                                                    : movePointer();
    }
  }

  Parts split(Value *Pointer) {
    Value *Bits = B.CreatePtrToInt(Pointer, B.getIntNTy(PointerBits));
    Value *Resource =
        B.CreateIntToPtr(B.CreateTrunc(Bits, B.getIntNTy(ResourceBits)),
                         B.getPtrTy(addrspace::BufferResource));
    return {Resource,
            B.CreateTrunc(B.CreateLShr(Bits, ResourceBits), B.getInt32Ty())};
  }

  Value *join(Parts P) {
    Type *Whole = B.getIntNTy(PointerBits);
    Value *High = B.CreateShl(B.CreateZExt(P.Offset, Whole), ResourceBits);
    return B.CreateIntToPtr(
        B.CreateOr(High, B.CreatePtrToInt(P.Resource, Whole)),
        B.getPtrTy(addrspace::BufferPointer));
  }

  /// Rotates the bits of each fat pointer in a value.
  Value *rotateLeft(Value *V, unsigned Distance) {
    Type *Ty = V->getType();
    if (isFat(Ty)) {
      Value *Bits = B.CreatePtrToInt(V, Layout.getIntPtrType(Ty));
      Value *High = B.CreateShl(Bits, Distance);
      return B.CreateIntToPtr(
          B.CreateOr(High, B.CreateLShr(Bits, PointerBits - Distance)), Ty);
    }
    if (holdsFat(Ty))
      forEachMember(Ty, [&](unsigned Index, Type *, uint64_t) {
        Value *Member = rotateLeft(B.CreateExtractValue(V, Index), Distance);
        V = B.CreateInsertValue(V, Member, Index);
      });
    return V;
  }
  Value *forMemory(Value *V) { return rotateLeft(V, OffsetBits); }
  Value *fromMemory(Value *V) { return rotateLeft(V, ResourceBits); }

  /// A value that is no aggregate, as an integer of whole bytes.
  Value *toBits(Value *V) {
    Type *Data = V->getType();
    if (Data->isPtrOrPtrVectorTy())
      V = B.CreatePtrToInt(V, Layout.getIntPtrType(Data));
    V = B.CreateBitCast(V, B.getIntNTy(Layout.getTypeSizeInBits(Data)));
    return B.CreateZExt(V, B.getIntNTy(storedBits(Data)));
  }

  Value *fromBits(Value *Bits, Type *Data) {
    Bits = B.CreateTrunc(Bits, B.getIntNTy(Layout.getTypeSizeInBits(Data)));
    if (!Data->isPtrOrPtrVectorTy())
      return B.CreateBitCast(Bits, Data);
    return B.CreateIntToPtr(B.CreateBitCast(Bits, Layout.getIntPtrType(Data)),
                            Data);
  }

  unsigned storedBits(Type *Data) const {
    return Layout.getTypeStoreSizeInBits(Data);
  }

  Value *advance(GetElementPtrInst &Gep) {
    Parts P = split(Gep.getPointerOperand());
    SmallMapVector<Value *, APInt, 4> Scales;
    APInt Fixed(OffsetBits, 0);
    Gep.collectOffset(Layout, OffsetBits, Scales, Fixed);
    for (auto &[Index, Scale] : Scales)
      P.Offset = B.CreateAdd(
          P.Offset, B.CreateMul(B.CreateSExtOrTrunc(Index, B.getInt32Ty()),
                                B.getInt(Scale)));
    return join({P.Resource, B.CreateAdd(P.Offset, B.getInt(Fixed))});
  }

  Value *replaceCall(IntrinsicInst &Call) {
    if (Call.getIntrinsicID() == Intrinsic::ptrmask) {
      Parts P = split(Call.getArgOperand(0));
      return join({P.Resource, B.CreateAnd(P.Offset, Call.getArgOperand(1))});
    }
    if (Call.getIntrinsicID() == Intrinsic::amdgcn_load_to_lds) {
      Parts P = split(Call.getArgOperand(0));
      return B.CreateIntrinsic(Intrinsic::amdgcn_raw_ptr_buffer_load_lds,
                               {P.Resource, Call.getArgOperand(1),
                                Call.getArgOperand(2), P.Offset, B.getInt32(0),
                                Call.getArgOperand(3), Call.getArgOperand(4)});
    }
    return join({B.CreateIntrinsic(B.getPtrTy(addrspace::BufferResource),
                                   Call.getIntrinsicID(),
                                   SmallVector<Value *>(Call.args())),
                 B.getInt32(0)});
  }

  /// A load or store of fat pointers in other memory.
  Value *movePointer() {
    Instruction *Copy = I.clone();
    if (isa<StoreInst>(I))
      Copy->setOperand(0, forMemory(I.getOperand(0)));
    return fromMemory(B.Insert(Copy));
  }

  Value *callIntrinsic(Intrinsic::ID Id, Type *Result, ArrayRef<Value *> Data,
                       uint64_t Offset = 0) {
    SmallVector<Value *, 6> Arguments(Data);
    // The intrinsics know no scope. A volatile one reaches the whole system.
    bool Coherent = I.isVolatile() || I.isAtomic();
    Arguments.append({Address.Resource,
                      B.CreateAdd(Address.Offset, B.getInt32(Offset)),
                      B.getInt32(0), B.getInt32(Coherent ? VolatileBit : 0)});
    CallInst *Call = B.CreateIntrinsic(Result, Id, Arguments);
    Call->copyMetadata(
        I, {LLVMContext::MD_nontemporal, LLVMContext::MD_invariant_load});
    return Call;
  }

  /// Calls Visit with the type and first bit of each access that moves Data.
  void forEachPiece(Type *Data, uint64_t Offset,
                    function_ref<void(Type *, unsigned)> Visit) {
    const Align Known = commonAlignment(getLoadStoreAlignment(&I), Offset);
    const unsigned Widest = Known >= 4 || Machine.has(Feature::UnalignedAccess)
                                ? 128
                                : 8 * Known.value();
    for (unsigned At = 0, End = storedBits(Data); At < End;) {
      unsigned Bits = std::min(Widest, bit_floor(End - At));
      Visit(Bits <= 32 ? static_cast<Type *>(B.getIntNTy(Bits))
                       : FixedVectorType::get(B.getInt32Ty(), Bits / 32),
            At);
      At += Bits;
    }
  }

  /// Calls Visit with the number, type and byte offset of each member.
  void forEachMember(Type *Aggregate,
                     function_ref<void(unsigned, Type *, uint64_t)> Visit) {
    if (Aggregate->isEmptyTy())
      return;
    if (auto *Struct = dyn_cast<StructType>(Aggregate)) {
      for (auto [Index, Member] : enumerate(Struct->elements()))
        Visit(Index, Member,
              Layout.getStructLayout(Struct)->getElementOffset(Index));
      return;
    }
    Type *Element = Aggregate->getArrayElementType();
    for (unsigned Index = 0; Index < Aggregate->getArrayNumElements(); ++Index)
      Visit(Index, Element, Index * Layout.getTypeAllocSize(Element));
  }

  Value *load(Type *Data, uint64_t Offset) {
    if (Data->isAggregateType()) {
      Value *Whole = PoisonValue::get(Data);
      forEachMember(Data, [&](unsigned Index, Type *Member, uint64_t At) {
        Whole = B.CreateInsertValue(Whole, load(Member, Offset + At), Index);
      });
      return Whole;
    }
    Value *Bits = B.getIntN(storedBits(Data), 0);
    forEachPiece(Data, Offset, [&](Type *Piece, unsigned At) {
      Value *Part = toBits(callIntrinsic(Intrinsic::amdgcn_raw_ptr_buffer_load,
                                         Piece, {}, Offset + At / 8));
      Bits = B.CreateOr(B.CreateShl(B.CreateZExt(Part, Bits->getType()), At),
                        Bits);
    });
    return fromBits(Bits, Data);
  }

  void store(Value *Data, uint64_t Offset) {
    if (Data->getType()->isAggregateType())
      return forEachMember(
          Data->getType(), [&](unsigned Index, Type *, uint64_t At) {
            store(B.CreateExtractValue(Data, Index), Offset + At);
          });
    Value *Bits = toBits(Data);
    forEachPiece(Data->getType(), Offset, [&](Type *Piece, unsigned At) {
      callIntrinsic(Intrinsic::amdgcn_raw_ptr_buffer_store, B.getVoidTy(),
                    fromBits(B.CreateLShr(Bits, At), Piece), Offset + At / 8);
    });
  }

  Value *update(AtomicRMWInst &Atomic) {
    Value *Operand = Atomic.getValOperand();
    Intrinsic::ID Id = intrinsicOf(Atomic.getOperation());
    if (Atomic.isFloatingPointOperation())
      return callIntrinsic(Id, Operand->getType(), Operand);
    Value *Bits = toBits(Operand);
    Value *Old = callIntrinsic(Id, Bits->getType(), Bits);
    return fromBits(Old, Operand->getType());
  }

  Value *compareAndSwap(AtomicCmpXchgInst &Atomic) {
    Value *Expected = toBits(Atomic.getCompareOperand());
    Value *Old = callIntrinsic(Intrinsic::amdgcn_raw_ptr_buffer_atomic_cmpswap,
                               Expected->getType(),
                               {toBits(Atomic.getNewValOperand()), Expected});
    Value *Result = B.CreateInsertValue(
        PoisonValue::get(Atomic.getType()),
        fromBits(Old, Atomic.getCompareOperand()->getType()), 0);
    return B.CreateInsertValue(Result, B.CreateICmpEQ(Old, Expected), 1);
  }

  Value *accessBuffer() {
    Address = split(I.getOperand(addressOperand(I)));
    AtomicOrdering Order = orderingOf(I);
    if (isReleaseOrStronger(Order))
      B.CreateFence(AtomicOrdering::Release, *getAtomicSyncScopeID(&I));
    Value *Result = nullptr;
    if (isa<LoadInst>(I))
      Result = fromMemory(load(I.getType(), 0));
    else if (isa<StoreInst>(I))
      store(forMemory(I.getOperand(0)), 0);
    else if (auto *Atomic = dyn_cast<AtomicRMWInst>(&I))
      Result = update(*Atomic);
    else
      Result = compareAndSwap(cast<AtomicCmpXchgInst>(I));
    if (isAcquireOrStronger(Order))
      B.CreateFence(AtomicOrdering::Acquire, *getAtomicSyncScopeID(&I));
    return Result;
  }

  IrBuilder B;
  Instruction &I;
  const DataLayout &Layout;
  const Target &Machine;
  Parts Address{};
};

} // namespace

Error expandBufferPointers(Function &F, const Target &Machine) {
  // The casts that the rewriting adds must stay as they are.
  const auto FindAll = [&] {
    return to_vector(
        make_pointer_range(make_filter_range(instructions(F), needsRewriting)));
  };
  SetVector<Constant *> Expressions;
  for (Instruction &I : instructions(F))
    for (Value *Operand : I.operand_values())
      if (isa<ConstantExpr, ConstantAggregate>(Operand))
        Expressions.insert(cast<Constant>(Operand));
  convertUsersOfConstantsToInstructions(Expressions.getArrayRef(), &F,
                                        /*RemoveDeadConstants=*/false,
                                        /*IncludeSelf=*/true);
  for (Instruction *I : FindAll())
    if (IrBuilder B(I);
        I->getType()->isVectorTy() && !I->mayReadOrWriteMemory())
      replaceAndErase(*I, scalarise(B, *I));
  for (Instruction *I : FindAll())
    if (auto *Compare = dyn_cast<ICmpInst>(I))
      compareOffsets(*Compare);
  for (Instruction *I : FindAll())
    if (Error Problem = Rewriter(*I, Machine).run())
      return Problem;
  return Error::success();
}

} // namespace gfxgen
