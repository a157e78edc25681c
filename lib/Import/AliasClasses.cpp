#include "Import/AliasClasses.h"

#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace gfxgen {

/// Where a pointer starts that each trip of a loop moves on.
static const Value *startOfMoving(const Value *Pointer) {
  const auto *Phi = dyn_cast<PHINode>(Pointer);
  if (!Phi || Phi->getNumIncomingValues() != 2)
    return nullptr;
  for (const unsigned Back : {0, 1})
    if (const auto *Next = dyn_cast<GEPOperator>(Phi->getIncomingValue(Back));
        Next && Next->getPointerOperand() == Phi)
      return Phi->getIncomingValue(!Back);
  return nullptr;
}

const Value *underlyingObject(const Value *Pointer) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(Pointer);
      Call && Call->getIntrinsicID() == Intrinsic::amdgcn_make_buffer_rsrc)
    Pointer = Call->getArgOperand(0);
  constexpr unsigned LongestChain = 32;
  for (unsigned Step = 0; Step != LongestChain; ++Step)
    if (const auto *Sum = dyn_cast<GEPOperator>(Pointer))
      Pointer = Sum->getPointerOperand();
    else if (const Value *Start = startOfMoving(Pointer))
      Pointer = Start;
    else
      break;
  return Pointer;
}

static AliasClass::Kind kindOf(const Value *Object) {
  if (!Object || !Object->getType()->isPointerTy())
    return AliasClass::Unknown;
  if (const auto *Arg = dyn_cast<Argument>(Object))
    return Arg->hasNoAliasAttr() ? AliasClass::Exclusive : AliasClass::Argument;
  if (isa<AllocaInst>(Object))
    return AliasClass::Exclusive;
  // All LDS variables of unknown size share one address.
  const auto *Variable = dyn_cast<GlobalVariable>(Object);
  return Variable && Variable->hasInitializer() &&
                 !Variable->getValueType()->isEmptyTy()
             ? AliasClass::Variable
             : AliasClass::Unknown;
}

std::optional<uint64_t> AliasClassifier::setOf(const MDNode *List) {
  uint64_t Set = 0;
  for (const MDOperand &Each : List->operands()) {
    const auto *Scope = dyn_cast_or_null<MDNode>(Each);
    if (!Scope || Scope->getNumOperands() < 2)
      return std::nullopt;
    const unsigned Bit = Scopes.try_emplace(Scope, Scopes.size()).first->second;
    if (Bit >= 64)
      return std::nullopt;
    const auto [Domain, IsNew] = Domains.try_emplace(
        dyn_cast_or_null<MDNode>(Scope->getOperand(1)), Domains.size());
    if (IsNew)
      Table.Domains.push_back(0);
    Table.Domains[Domain->second] |= uint64_t(1) << Bit;
    Set |= uint64_t(1) << Bit;
  }
  return Set;
}

uint16_t AliasClassifier::classOf(const Instruction &Access,
                                  const Value *Object) {
  AliasClass New{kindOf(Object)};
  const MDNode *Own = Access.getMetadata(LLVMContext::MD_alias_scope);
  const MDNode *Others = Access.getMetadata(LLVMContext::MD_noalias);
  if (!New.ObjectKind && !Own && !Others)
    return 0;
  const auto [Entry, IsNew] =
      Known.try_emplace({New.ObjectKind ? Object : nullptr, Own, Others});
  if (!IsNew || Table.Classes.size() > UINT16_MAX)
    return Entry->second;
  if (New.ObjectKind)
    New.Object = Objects.try_emplace(Object, Objects.size()).first->second;
  New.Scopes = Own ? setOf(Own).value_or(0) : 0;
  New.Excluded = Others ? setOf(Others).value_or(0) : 0;
  if (New.Scopes)
    Table.ScopesAreLocal = Intrinsic::getDeclarationIfExists(
        Access.getModule(), Intrinsic::experimental_noalias_scope_decl);
  Table.Classes.push_back(New);
  return Entry->second = Table.Classes.size() - 1;
}

} // namespace gfxgen
