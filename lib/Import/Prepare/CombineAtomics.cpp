// Lanes that update one address are served one after the other by the memory.
// Combining their operands first leaves one update for the whole wave, from
// whose result each lane works out the value that it would have seen.

#include "Import/Prepare/Blocks.h"
#include "Import/Prepare/Prepare.h"
#include "Import/Prepare/Steps.h"
#include "Target/AddressSpace.h"
#include "Target/Target.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;

namespace gfxgen {
namespace {

std::optional<APInt> identityOf(AtomicRMWInst::BinOp Op, unsigned Width) {
  switch (Op) {
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Sub:
  case AtomicRMWInst::Or:
  case AtomicRMWInst::Xor:
  case AtomicRMWInst::UMax:
    return APInt::getZero(Width);
  case AtomicRMWInst::And:
  case AtomicRMWInst::UMin:
    return APInt::getAllOnes(Width);
  case AtomicRMWInst::Max:
    return APInt::getSignedMinValue(Width);
  case AtomicRMWInst::Min:
    return APInt::getSignedMaxValue(Width);
  default:
    return std::nullopt;
  }
}

/// The combined operand of all lanes, and of the lanes below each.
struct Sums {
  Value *Total;
  Value *Below;
};

/// Visits the active lanes in a uniform loop.
Sums scanLanes(IrBuilder &B, Value *Active, AtomicRMWInst::BinOp Join,
               Value *Identity, Value *Operand, bool WantsBelow) {
  Type *Data = Operand->getType();
  SmallVector<Value *, 3> Initial{Active, Identity};
  if (WantsBelow)
    Initial.push_back(Identity);
  Sums Result{};
  emitLoop(B, Initial, [&](MutableArrayRef<Value *> Carried) {
    Value *&Left = Carried[0], *&Total = Carried[1];
    Value *Lane = B.CreateTrunc(
        B.CreateBinaryIntrinsic(Intrinsic::cttz, Left, B.getTrue()),
        B.getInt32Ty());
    if (Carried.size() == 3)
      Result.Below = Carried[2] = B.CreateIntrinsic(
          Intrinsic::amdgcn_writelane, Data, {Total, Lane, Carried[2]});
    Result.Total = Total = buildAtomicRMWValue(
        Join, B, Total,
        B.CreateIntrinsic(Intrinsic::amdgcn_readlane, Data, {Operand, Lane}));
    Left = B.CreateAnd(
        Left, B.CreateAdd(Left, Constant::getAllOnesValue(Left->getType())));
    return B.CreateIsNull(Left);
  });
  return Result;
}

/// The operand combined with itself Count times.
Value *times(IrBuilder &B, Value *Count, AtomicRMWInst::BinOp Join,
             Value *Identity, Value *Operand) {
  if (Join == AtomicRMWInst::Xor)
    Count = B.CreateAnd(Count, 1);
  if (Join != AtomicRMWInst::Add)
    return B.CreateSelect(B.CreateIsNull(Count), Identity, Operand);
  Count = B.CreateZExtOrTrunc(Count, Operand->getType());
  auto *Known = dyn_cast<ConstantInt>(Operand);
  return Known && Known->isOne() ? Count : B.CreateMul(Count, Operand);
}

/// Likewise, once for each active lane.
Value *timesActive(IrBuilder &B, Value *Active, AtomicRMWInst::BinOp Join,
                   Value *Identity, Value *Operand) {
  return Join == AtomicRMWInst::Add || Join == AtomicRMWInst::Xor
             ? times(B, B.CreateUnaryIntrinsic(Intrinsic::ctpop, Active), Join,
                     Identity, Operand)
             : Operand;
}

class Combiner {
public:
  Combiner(AtomicRMWInst &Atomic, unsigned WaveSize, const APInt &Identity)
      : B(&Atomic), Atomic(Atomic), Operand(Atomic.getValOperand()),
        Identity(B.getInt(Identity)),
        Join(Atomic.getOperation() == AtomicRMWInst::Sub
                 ? AtomicRMWInst::Add
                 : Atomic.getOperation()),
        Active(B.CreateIntrinsic(Intrinsic::amdgcn_ballot,
                                 B.getIntNTy(WaveSize), B.getTrue())) {}

  void run(bool OperandIsUniform) {
    Value *Rank = countLanesBelow();
    Sums All = OperandIsUniform ? repeatOperand(Rank)
                                : scanLanes(B, Active, Join, Identity, Operand,
                                            !Atomic.use_empty());
    Value *IsFirst = B.CreateIsNull(Rank);
    if (Atomic.use_empty()) {
      emitIf(B, IsFirst, [&]() -> Value * {
        moveAtomicHere(All.Total);
        return nullptr;
      });
      return;
    }
    SmallVector<Use *> Uses(make_pointer_range(Atomic.uses()));
    Value *Old = emitIf(B, IsFirst, [&] { return moveAtomicHere(All.Total); });
    Old =
        B.CreateIntrinsic(Intrinsic::amdgcn_readfirstlane, Old->getType(), Old);
    Value *Seen = buildAtomicRMWValue(Atomic.getOperation(), B, Old, All.Below);
    for (Use *U : Uses)
      U->set(Seen);
  }

private:
  Value *moveAtomicHere(Value *Total) {
    Atomic.moveBefore(B.GetInsertPoint());
    Atomic.setOperand(1, Total);
    return &Atomic;
  }

  Value *countLanesBelow() {
    Value *Count = B.CreateIntrinsic(
        Intrinsic::amdgcn_mbcnt_lo,
        {B.CreateTrunc(Active, B.getInt32Ty()), B.getInt32(0)});
    if (Active->getType()->isIntegerTy(32))
      return Count;
    return B.CreateIntrinsic(
        Intrinsic::amdgcn_mbcnt_hi,
        {B.CreateTrunc(B.CreateLShr(Active, 32), B.getInt32Ty()), Count});
  }

  Sums repeatOperand(Value *Rank) {
    return {timesActive(B, Active, Join, Identity, Operand),
            Atomic.use_empty() ? nullptr
                               : times(B, Rank, Join, Identity, Operand)};
  }

  IrBuilder B;
  AtomicRMWInst &Atomic;
  Value *Operand;
  Value *Identity;
  AtomicRMWInst::BinOp Join; ///< How two operands become one.
  Value *Active;
};

std::optional<AtomicRMWInst::BinOp> operationOf(const Function &Reduction) {
  Intrinsic::ID Id = Reduction.getIntrinsicID();
  if (Id < Intrinsic::amdgcn_wave_reduce_add ||
      Id > Intrinsic::amdgcn_wave_reduce_xor)
    return std::nullopt;
  StringRef Name = Intrinsic::getBaseName(Id).rsplit('.').second;
  for (unsigned Op = 0; Op <= AtomicRMWInst::LAST_BINOP; ++Op)
    if (AtomicRMWInst::getOperationName(AtomicRMWInst::BinOp(Op)) == Name)
      return AtomicRMWInst::BinOp(Op);
  return std::nullopt;
}

} // namespace

void expandWaveReduction(IntrinsicInst &Call, unsigned WaveSize,
                         bool IsUniform) {
  IrBuilder B(&Call);
  Type *Data = Call.getType();
  AtomicRMWInst::BinOp Op = *operationOf(*Call.getCalledFunction());
  Value *Identity = Data->isIntegerTy()
                        ? B.getInt(*identityOf(Op, Data->getIntegerBitWidth()))
                    : Op == AtomicRMWInst::FAdd || Op == AtomicRMWInst::FSub
                        ? ConstantFP::getZero(Data, Op == AtomicRMWInst::FAdd)
                        : ConstantFP::getQNaN(Data);
  Value *Active = B.CreateIntrinsic(Intrinsic::amdgcn_ballot,
                                    B.getIntNTy(WaveSize), B.getTrue());
  Value *Operand = Call.getArgOperand(0);
  // A sum of floats rounds at each step.
  if (!IsUniform || !Data->isIntegerTy())
    return replaceAndErase(
        Call, scanLanes(B, Active, Op, Identity, Operand, false).Total);
  if (Op == AtomicRMWInst::Sub) {
    Operand = B.CreateNeg(Operand);
    Op = AtomicRMWInst::Add;
  }
  replaceAndErase(Call, timesActive(B, Active, Op, Identity, Operand));
}

bool isWaveReduction(const Function &Declaration) {
  Type *Data = Declaration.getReturnType();
  std::optional<AtomicRMWInst::BinOp> Op = operationOf(Declaration);
  return Op && (AtomicRMWInst::isFPOperation(*Op) ? Data->isFloatingPointTy()
                                                  : Data->isIntegerTy());
}

bool mayCombineAcrossWave(const Instruction &I) {
  const auto *Atomic = dyn_cast<AtomicRMWInst>(&I);
  if (!Atomic || Atomic->isVolatile())
    return false;
  const Type *Data = Atomic->getType();
  // The helper lanes of a pixel shader are active, but must not take part.
  return (Data->isIntegerTy(32) || Data->isIntegerTy(64)) &&
         identityOf(Atomic->getOperation(), 32) &&
         is_contained({addrspace::Global, addrspace::Lds},
                      Atomic->getPointerAddressSpace()) &&
         !is_contained({CallingConv::AMDGPU_PS, CallingConv::AMDGPU_Gfx,
                        CallingConv::AMDGPU_Gfx_WholeWave},
                       I.getFunction()->getCallingConv());
}

Error combineAtomics(ArrayRef<Instruction *> Pending, const Graph &G,
                     const AtomicNodes &Nodes, const Target &Machine) {
  for (Instruction *I : Pending) {
    const Ref Update = Nodes.lookup(I);
    auto IsUniform = [&](unsigned Arg) {
      return Update && G[G[Update].Args[Arg]].Varies != Uniformity::Divergent;
    };
    if (isa<ExtractElementInst, InsertElementInst>(I)) {
      IrBuilder B(I);
      Use &Index = I->getOperandUse(I->getNumOperands() - 1);
      if (IsUniform(0) && !IsUniform(1))
        Index =
            B.CreateIntrinsic(Intrinsic::amdgcn_readfirstlane, B.getInt32Ty(),
                              B.CreateZExtOrTrunc(Index, B.getInt32Ty()));
      continue;
    }
    auto *Atomic = dyn_cast<AtomicRMWInst>(I);
    if (!Atomic) {
      expandWaveReduction(cast<IntrinsicInst>(*I), Machine.waveSize(),
                          IsUniform(0));
      continue;
    }
    if (IsUniform(0))
      Combiner(*Atomic, Machine.waveSize(),
               *identityOf(Atomic->getOperation(),
                           Atomic->getType()->getIntegerBitWidth()))
          .run(IsUniform(1));
    if (Error Problem = expandAtomic(*Atomic, Machine))
      return Problem;
  }
  return Error::success();
}

} // namespace gfxgen
