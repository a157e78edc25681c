// LLVM declares many intrinsics more loosely than its manual defines them, and
// its verifier lets the difference through. The later steps count on the
// manual, so such calls are refused here.

#include "Import/Prepare/Prepare.h"

#include "Import/Errors.h"
#include "Target/AddressSpace.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace gfxgen {
namespace {

/// Says what the call lacks; null if nothing.
using Complaint = const char *;

ElementCount lengthOf(const Type *Ty) {
  const auto *Vector = dyn_cast<VectorType>(Ty);
  return Vector ? Vector->getElementCount() : ElementCount::getFixed(0);
}

Complaint needSameLength(const Type *A, const Type *B) {
  return lengthOf(A) == lengthOf(B)
             ? nullptr
             : "its operands and results must have the same length";
}

Complaint needElements(const Type *Ty, bool Floats) {
  if (Floats)
    return Ty->isFPOrFPVectorTy() ? nullptr : "it works on floats";
  return Ty->isIntOrIntVectorTy() ? nullptr : "it works on integers";
}

Complaint needLaneMask(const Type *Ty) {
  return Ty->isIntegerTy(32) || Ty->isIntegerTy(64)
             ? nullptr
             : "it gives an i32 or an i64";
}

Complaint checkImage(FunctionType *Ty) {
  const Type *Result = Ty->getReturnType();
  if (any_of(Ty->params(), std::mem_fn(&Type::isAggregateType)))
    return "no operand may be a structure or an array";
  if (Result->isAggregateType() && (Result->getNumContainedTypes() != 2 ||
                                    Result->subtypes()[0]->isAggregateType() ||
                                    !Result->subtypes()[1]->isIntegerTy(32)))
    return "it gives a texel, or a texel and an i32";
  return nullptr;
}

Complaint checkTypes(Intrinsic::ID Id, FunctionType *Ty);

/// It takes the types of what it does without its mask and length.
Complaint checkPredicated(Intrinsic::ID Id, FunctionType *Ty) {
  const auto Opcode = VPIntrinsic::getFunctionalOpcodeForVP(Id);
  const auto Plain = VPIntrinsic::getFunctionalIntrinsicIDForVP(Id);
  if (Opcode &&
      (Instruction::isUnaryOp(*Opcode) || Instruction::isBinaryOp(*Opcode)))
    return needElements(Ty->getReturnType(),
                        *Instruction::getOpcodeName(*Opcode) == 'f');
  if (Opcode == Instruction::FCmp || Opcode == Instruction::ICmp)
    return Ty->getParamType(0)->isFPOrFPVectorTy() ==
                   (Opcode == Instruction::FCmp)
               ? nullptr
               : "it does not compare such elements";
  if (Opcode || !Plain || VPIntrinsic::getMemoryPointerParamPos(Id))
    return nullptr;
  if (VPReductionIntrinsic::isVPReduction(Id))
    return checkTypes(*Plain, Ty);
  SmallVector<Type *> Overloads;
  auto *Bare =
      FunctionType::get(Ty->getReturnType(), Ty->params().drop_back(2), false);
  if (!Intrinsic::getIntrinsicSignature(*Plain, Bare, Overloads))
    return "it must take the types of its form without a mask";
  return needSameLength(Ty->getReturnType(), Ty->getParamType(0));
}

Complaint checkTypes(Intrinsic::ID Id, FunctionType *Ty) {
  using namespace Intrinsic;
  Type *Result = Ty->getReturnType();
  switch (Id) {
  case amdgcn_icmp:
  case amdgcn_fcmp:
    if (Ty->getParamType(0)->isVectorTy())
      return "it does not compare vectors";
    return needLaneMask(Result);
  case amdgcn_ballot:
    return needLaneMask(Result);
  case fptosi_sat:
  case fptoui_sat:
    return needSameLength(Result, Ty->getParamType(0));
  case Intrinsic::frexp:
    return needSameLength(Result->subtypes()[0], Result->subtypes()[1]);
  case Intrinsic::ldexp:
  case experimental_constrained_ldexp:
  case Intrinsic::powi:
  case experimental_constrained_powi:
    return Ty->getParamType(1)->isVectorTy()
               ? needSameLength(Result, Ty->getParamType(1))
               : nullptr;
  case experimental_cttz_elts:
    return Result->isVectorTy() ? "it gives one integer"
                                : needElements(Ty->getParamType(0), false);
  case experimental_vector_histogram_add:
  case experimental_vector_histogram_uadd_sat:
  case experimental_vector_histogram_umax:
  case experimental_vector_histogram_umin:
    return Ty->getParamType(0)->isPtrOrPtrVectorTy() &&
                   !Ty->getParamType(1)->isVectorTy()
               ? nullptr
               : "it takes a vector of pointers and one integer";
  case stacksave:
  case stackrestore:
    return (Id == stacksave ? Result : Ty->getParamType(0))
                       ->getPointerAddressSpace() == addrspace::Private
               ? nullptr
               : "the stack is in address space 5";
  case vector_partial_reduce_fadd:
    if (!Result->isVectorTy() || !Ty->getParamType(1)->isVectorTy() ||
        Result->getScalarType() != Ty->getParamType(1)->getScalarType() ||
        !lengthOf(Ty->getParamType(1)).isKnownMultipleOf(lengthOf(Result)))
      return "it adds a whole number of vectors of its result's type";
    return nullptr;
  default:
    break;
  }
  if (VPIntrinsic::isVPIntrinsic(Id))
    return checkPredicated(Id, Ty);
  if (StringRef Name = getBaseName(Id);
      Name.consume_front("llvm.vector.reduce."))
    return needElements(Result, Name.starts_with("f"));
  if (getBaseName(Id).starts_with("llvm.amdgcn.image.") &&
      !getBaseName(Id).contains("bvh"))
    return checkImage(Ty);
  return Result->isEmptyTy() ? "its result has no room for a value" : nullptr;
}

bool namesRegister(const CallBase &Call) {
  const auto *Node = dyn_cast<MDNode>(
      cast<MetadataAsValue>(Call.getArgOperand(0))->getMetadata());
  return Node && Node->getNumOperands() &&
         isa_and_nonnull<MDString>(Node->getOperand(0));
}

} // namespace

Error checkIntrinsics(const Module &M) {
  for (const Function &F : M) {
    const Intrinsic::ID Id = F.getIntrinsicID();
    if (!Id || F.use_empty())
      continue;
    const Complaint OfTypes = checkTypes(Id, F.getFunctionType());
    if (!OfTypes && Id != Intrinsic::read_register &&
        Id != Intrinsic::read_volatile_register &&
        Id != Intrinsic::write_register)
      continue;
    for (const User *Each : F.users())
      if (const auto *Call = dyn_cast<CallBase>(Each);
          Call && Call->getCalledOperand() == &F &&
          (OfTypes || !namesRegister(*Call)))
        return inFunction(
            *Call->getFunction(),
            errorAt(*Call, "invalid call of " + F.getName() + ": " +
                               (OfTypes ? OfTypes
                                        : "it needs a node with the name of a "
                                          "register, as in !{!\"m0\"}")));
  }
  return Error::success();
}

} // namespace gfxgen
