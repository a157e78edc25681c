// Rewrites the rare intrinsics that are a constant, or a few ordinary
// instructions.

#include "Import/Prepare/Blocks.h"
#include "Import/Prepare/Steps.h"
#include "Target/Opcodes.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace llvm;

namespace gfxgen {
namespace {

Value *alwaysTrue(IrBuilder &B, IntrinsicInst &) { return B.getTrue(); }

Value *zeroOrNothing(IrBuilder &, IntrinsicInst &Call) {
  return Call.use_empty() ? nullptr : Constant::getNullValue(Call.getType());
}

Value *stackAddress(IrBuilder &B, IntrinsicInst &Call) {
  return B.CreateAddrSpaceCast(B.CreateStackSave(), Call.getType());
}

Value *variadic(IrBuilder &B, IntrinsicInst &Call) {
  return expandVariadic(B, Call);
}

Value *isConstant(IrBuilder &B, IntrinsicInst &Call) {
  auto *Known = dyn_cast<Constant>(Call.getArgOperand(0));
  return B.getInt1(Known && Known->isManifestConstant());
}

/// LLVM's own analysis would add a quarter to the program's size.
Value *objectSize(IrBuilder &, IntrinsicInst &Call) {
  const DataLayout &Layout = Call.getDataLayout();
  const Value *Pointer = Call.getArgOperand(0);
  APInt Offset(Layout.getIndexTypeSizeInBits(Pointer->getType()), 0);
  const Value *Object =
      Pointer->stripAndAccumulateConstantOffsets(Layout, Offset, true);
  std::optional<TypeSize> Size;
  if (const auto *Variable = dyn_cast<AllocaInst>(Object))
    Size = Variable->getAllocationSize(Layout);
  else if (const auto *Global = dyn_cast<GlobalVariable>(Object);
           Global && Global->hasDefinitiveInitializer())
    Size = Layout.getTypeAllocSize(Global->getValueType());
  Type *Result = Call.getType();
  if (Size && Size->isFixed() && isUIntN(Result->getIntegerBitWidth(), *Size))
    return ConstantInt::get(Result, Size->getFixedValue() -
                                        Offset.getLimitedValue(*Size));
  return constantArgument(Call, 1) ? Constant::getNullValue(Result)
                                   : Constant::getAllOnesValue(Result);
}

Value *loadRelative(IrBuilder &B, IntrinsicInst &Call) {
  Value *Base = Call.getArgOperand(0);
  Value *Entry = B.CreatePtrAdd(Base, Call.getArgOperand(1));
  return B.CreatePtrAdd(Base, B.CreateLoad(B.getInt32Ty(), Entry));
}

Value *carrylessProduct(IrBuilder &B, IntrinsicInst &Call) {
  Type *Ty = Call.getType();
  Value *Zero = Constant::getNullValue(Ty), *Product = nullptr;
  emitLoop(B,
           {Zero, Call.getArgOperand(0), Call.getArgOperand(1), B.getInt32(0)},
           [&](MutableArrayRef<Value *> Carried) {
             Value *&X = Carried[1], *&Y = Carried[2], *&Done = Carried[3];
             Value *IsOdd = B.CreateTrunc(Y, Ty->getWithNewBitWidth(1));
             Product = Carried[0] =
                 B.CreateXor(Carried[0], B.CreateSelect(IsOdd, X, Zero));
             X = B.CreateShl(X, 1);
             Y = B.CreateLShr(Y, 1);
             Done = B.CreateAdd(Done, B.getInt32(1));
             return B.CreateICmpEQ(Done, B.getInt32(Ty->getScalarSizeInBits()));
           });
  return Product;
}

/// By squaring; a constant exponent needs no loop.
Value *integerPower(IrBuilder &B, IntrinsicInst &Call) {
  Value *Base = Call.getArgOperand(0), *Exponent = Call.getArgOperand(1);
  Value *One = ConstantFP::get(Call.getType(), 1.0), *Power = One;
  if (auto *Known = dyn_cast<ConstantInt>(Exponent)) {
    for (APInt Left = Known->getValue().abs(); !Left.isZero();) {
      if (Left[0])
        Power = Power == One ? Base : B.CreateFMul(Power, Base);
      Left.lshrInPlace(1);
      if (!Left.isZero())
        Base = B.CreateFMul(Base, Base);
    }
    return Known->isNegative() ? B.CreateFDiv(One, Power) : Power;
  }
  Value *Count =
      B.CreateBinaryIntrinsic(Intrinsic::abs, Exponent, B.getFalse());
  emitLoop(B, {One, Base, Count}, [&](MutableArrayRef<Value *> Carried) {
    Value *&Product = Carried[0], *&Square = Carried[1], *&Left = Carried[2];
    Value *IsOdd = B.CreateTrunc(Left, B.getInt1Ty());
    Power = Product =
        B.CreateSelect(IsOdd, B.CreateFMul(Product, Square), Product);
    Square = B.CreateFMul(Square, Square);
    Left = B.CreateLShr(Left, 1);
    return B.CreateIsNull(Left);
  });
  Value *Reciprocal = B.CreateFDiv(One, Power);
  return B.CreateSelect(B.CreateIsNeg(Exponent), Reciprocal, Power);
}

Value *fractionAndWhole(IrBuilder &B, IntrinsicInst &Call) {
  Value *X = Call.getArgOperand(0);
  Value *Whole = B.CreateUnaryIntrinsic(Intrinsic::trunc, X);
  Value *IsWhole = B.CreateFCmpOEQ(X, Whole); // Infinities too.
  Value *Fraction = B.CreateSelect(IsWhole, ConstantFP::getZero(X->getType()),
                                   B.CreateFSub(X, Whole));
  Value *Both = B.CreateInsertValue(PoisonValue::get(Call.getType()),
                                    B.CreateCopySign(Fraction, X), 0);
  return B.CreateInsertValue(Both, Whole, 1);
}

/// Whoever names the instruction knows that it works on the memory.
template <AtomicRMWInst::BinOp Op>
Value *nativeUpdate(IrBuilder &B, IntrinsicInst &Call) {
  LLVMContext &Context = B.getContext();
  Instruction *Update = B.CreateAtomicRMW(
      Op, Call.getArgOperand(0), Call.getArgOperand(1), std::nullopt,
      AtomicOrdering::Monotonic, Context.getOrInsertSyncScopeID("agent"));
  Update->setMetadata("amdgpu.no.fine.grained.memory",
                      MDNode::get(Context, {}));
  return Update;
}

/// IR cannot call such a function directly, though that is all that this does.
Value *wholeWaveCall(IrBuilder &B, IntrinsicInst &Call) {
  SmallVector<Value *> Args(Call.args());
  Value *Callee = std::exchange(Args[0], PoisonValue::get(B.getInt1Ty()));
  CallInst *Direct = B.CreateCall(
      FunctionType::get(Call.getType(),
                        map_to_vector(Args, std::mem_fn(&Value::getType)),
                        false),
      Callee, Args);
  Direct->setCallingConv(CallingConv::AMDGPU_Gfx_WholeWave);
  Direct->setAttributes(Call.getAttributes()
                            .removeParamAttributes(B.getContext(), 0)
                            .removeFnAttributes(B.getContext()));
  Direct->setConvergent();
  return Direct;
}

/// The waves of each group meet, and then one of them speaks for it.
Value *clusterBarrier(IrBuilder &B, IntrinsicInst &) {
  const auto Wait = [&](uint32_t Barrier) {
    return B.CreateIntrinsic(Intrinsic::amdgcn_s_barrier_wait,
                             {B.getInt16(Barrier)});
  };
  Value *IsFirst = B.CreateIntrinsic(Intrinsic::amdgcn_s_barrier_signal_isfirst,
                                     {B.getInt32(hw::GroupBarrier)});
  Wait(hw::GroupBarrier);
  emitIf(B, IsFirst, [&]() -> Value * {
    B.CreateIntrinsic(Intrinsic::amdgcn_s_barrier_signal,
                      {B.getInt32(hw::ClusterBarrier)});
    return nullptr;
  });
  return Wait(hw::ClusterBarrier);
}

/// Works at twice the width, and rounds down.
template <bool Signed, bool Saturating, bool Divides>
Value *fixedPoint(IrBuilder &B, IntrinsicInst &Call) {
  Type *Narrow = Call.getType();
  const unsigned Width = Narrow->getScalarSizeInBits();
  Type *Wide = Narrow->getWithNewBitWidth(2 * Width);
  Value *X = B.CreateIntCast(Call.getArgOperand(0), Wide, Signed);
  Value *Y = B.CreateIntCast(Call.getArgOperand(1), Wide, Signed);
  const uint64_t Scale = constantArgument(Call, 2);
  X = Divides ? B.CreateShl(X, Scale) : B.CreateMul(X, Y);
  Value *Result = Divides  ? (Signed ? B.CreateSDiv(X, Y) : B.CreateUDiv(X, Y))
                  : Signed ? B.CreateAShr(X, Scale)
                           : B.CreateLShr(X, Scale);
  if (Divides && Signed) {
    Value *Inexact = B.CreateICmpNE(B.CreateMul(Result, Y), X);
    Value *RoundedUp = B.CreateAnd(Inexact, B.CreateIsNeg(B.CreateXor(X, Y)));
    Result = B.CreateSub(Result, B.CreateZExt(RoundedUp, Wide));
  }
  auto Limit = [&](Intrinsic::ID Op, const APInt &Bound) {
    Result = B.CreateBinaryIntrinsic(
        Op, Result,
        B.CreateIntCast(ConstantInt::get(Narrow, Bound), Wide, Signed));
  };
  if (Saturating && Signed) {
    Limit(Intrinsic::smin, APInt::getSignedMaxValue(Width));
    Limit(Intrinsic::smax, APInt::getSignedMinValue(Width));
  } else if (Saturating) {
    Limit(Intrinsic::umin, APInt::getMaxValue(Width));
  }
  return B.CreateTrunc(Result, Narrow);
}

ArrayRef<IntrinsicRewrite> scalarRewrites() {
  using namespace Intrinsic;
  static constexpr IntrinsicRewrite Table[] = {
      {Intrinsic::memcpy, expandMemoryIntrinsic, memset_inline},
      {experimental_memset_pattern, expandMemoryIntrinsic},
      {vacopy, variadic, vastart},
      {allow_runtime_check, alwaysTrue},
      {allow_ubsan_check, alwaysTrue},
      {experimental_widenable_condition, alwaysTrue},
      {public_type_test, alwaysTrue},
      {type_test, alwaysTrue},
      {codeview_annotation, zeroOrNothing},
      {eh_unwind_init, zeroOrNothing},
      {get_dynamic_area_offset, zeroOrNothing},
      {pseudoprobe, zeroOrNothing},
      {seh_scope_begin, zeroOrNothing, seh_try_end},
      {xray_customevent, zeroOrNothing, xray_typedevent},
      {stackaddress, stackAddress},
      {is_constant, isConstant},
      {objectsize, objectSize},
      {load_relative, loadRelative},
      {clmul, carrylessProduct},
      {Intrinsic::powi, integerPower},
      {Intrinsic::modf, fractionAndWhole},
      {fptrunc_round, truncateWithRounding},
      {amdgcn_flat_atomic_fmax_num, nativeUpdate<AtomicRMWInst::FMax>},
      {amdgcn_global_atomic_fmax_num, nativeUpdate<AtomicRMWInst::FMax>},
      {amdgcn_flat_atomic_fmin_num, nativeUpdate<AtomicRMWInst::FMin>},
      {amdgcn_global_atomic_fmin_num, nativeUpdate<AtomicRMWInst::FMin>},
      {amdgcn_call_whole_wave, wholeWaveCall},
      {amdgcn_s_cluster_barrier, clusterBarrier},
      {smul_fix, fixedPoint<true, false, false>},
      {umul_fix, fixedPoint<false, false, false>},
      {smul_fix_sat, fixedPoint<true, true, false>},
      {umul_fix_sat, fixedPoint<false, true, false>},
      {sdiv_fix, fixedPoint<true, false, true>},
      {udiv_fix, fixedPoint<false, false, true>},
      {sdiv_fix_sat, fixedPoint<true, true, true>},
      {udiv_fix_sat, fixedPoint<false, true, true>}};
  return Table;
}

} // namespace

Rewrite findRewrite(Intrinsic::ID Id) {
  static const auto ById = [] {
    DenseMap<Intrinsic::ID, Rewrite> Map(128);
    for (const auto Table : {scalarRewrites(), vectorRewrites()})
      for (const IntrinsicRewrite &Row : Table)
        for (const Intrinsic::ID Each : seq_inclusive(Row.First, Row.Last))
          Map[Each] = Row.By;
    return Map;
  }();
  return VPIntrinsic::isVPIntrinsic(Id) ? expandPredicated : ById.lookup(Id);
}

} // namespace gfxgen
