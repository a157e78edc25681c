#include "Import/Atomics.h"
#include "Import/MemoryAccess.h"
#include "Target/Accesses.h"
#include "Target/AddressSpace.h"

#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace gfxgen {
namespace {

/// One record, as it applies to one processor.
struct AtomicRow {
  uint32_t Operations; ///< These three are sets, one bit for each member.
  uint16_t Types;
  uint8_t Spaces;
  AtomicAnswer Answer;
  Opcode Instruction;
  uint16_t Record; ///< An offset into AtomicRecordNames.
  uint64_t FactSets[AtomicFactSets / 64];

  bool covers(AtomicCase Case) const {
    return (Operations >> Case.Operation & Types >> unsigned(Case.Type) &
            Spaces >> unsigned(Case.Space) &
            FactSets[Case.Facts / 64] >> Case.Facts % 64 & 1) != 0;
  }
};

// AtomicRows, AtomicRecordNames, and FirstAtomicRow by processor. The last row
// of a processor covers every case.
#include "Generated/Atomics.inc"

AtomicType typeOf(const Instruction &I) {
  auto *Update = dyn_cast<AtomicRMWInst>(&I);
  Type *Data = I.getOperand(1)->getType();
  uint64_t Bits = I.getDataLayout().getTypeSizeInBits(Data);
  if (!Update || !Update->isFloatingPointOperation())
    return AtomicType(unsigned(AtomicType::I8) + Log2_64(Bits / 8));
  Type *Element = Data->getScalarType();
  if (Bits == 16)
    return Element->isHalfTy() ? AtomicType::Half : AtomicType::Bfloat;
  if (Data == Element)
    return Bits == 32 ? AtomicType::Float : AtomicType::Double;
  if (Bits == 64)
    return AtomicType::Vector64;
  return Element->isHalfTy()     ? AtomicType::HalfPair
         : Element->isBFloatTy() ? AtomicType::BfloatPair
                                 : AtomicType::Vector32;
}

AtomicSpace spaceOf(const Instruction &I) {
  switch (I.getOperand(0)->getType()->getPointerAddressSpace()) {
  case addrspace::Flat:
    return AtomicSpace::Flat;
  case addrspace::Lds:
  case addrspace::Region:
    return AtomicSpace::Lds;
  case addrspace::Private:
    return AtomicSpace::Private;
  case addrspace::BufferPointer:
    return AtomicSpace::Buffer;
  default:
    return AtomicSpace::Global;
  }
}

bool excludesPrivate(const Instruction &I) {
  const MDNode *Ranges = I.getMetadata(LLVMContext::MD_noalias_addrspace);
  for (unsigned K = 0; Ranges && K + 1 < Ranges->getNumOperands(); K += 2) {
    auto Bound = [&](unsigned Index) {
      return mdconst::extract<ConstantInt>(Ranges->getOperand(Index))
          ->getValue();
    };
    if (ConstantRange(Bound(K), Bound(K + 1))
            .contains(APInt(Bound(K).getBitWidth(), addrspace::Private)))
      return true;
  }
  return false;
}

uint8_t factsOf(const Instruction &I) {
  const Function &F = *I.getFunction();
  Type *Element = I.getOperand(1)->getType()->getScalarType();
  uint8_t Facts = 0;
  auto Note = [&](AtomicFact Fact, bool Holds) {
    Facts |= Holds << unsigned(Fact);
  };
  // Asking for a kind of metadata by name registers the name. prepareModule
  // has done that by the time that threads share the context.
  Note(AtomicFact::NoFineGrainedMemory,
       I.hasMetadata("amdgpu.no.fine.grained.memory"));
  Note(AtomicFact::NoRemoteMemory, I.hasMetadata("amdgpu.no.remote.memory"));
  Note(AtomicFact::IgnoresDenormalMode,
       I.hasMetadata("amdgpu.ignore.denormal.mode"));
  Note(AtomicFact::WithinAgent, parseScope(scopeName(I)) != Scope::System);
  Note(AtomicFact::FlushesDenormals,
       Element->isFloatingPointTy() &&
           F.getDenormalMode(Element->getFltSemantics()) ==
               DenormalMode::getPreserveSign());
  Note(AtomicFact::NeverPrivate, excludesPrivate(I));
  Note(AtomicFact::ResultUnused, I.use_empty());
  return Facts;
}

} // namespace

AtomicCase classifyAtomic(const Instruction &I) {
  auto *Update = dyn_cast<AtomicRMWInst>(&I);
  std::string_view Name =
      Update ? AtomicRMWInst::getOperationName(Update->getOperation())
             : I.getOpcodeName();
  return {
      uint8_t(find(AtomicOperationNames, Name) - AtomicOperationNames.begin()),
      typeOf(I), spaceOf(I), factsOf(I)};
}

AtomicChoice chooseAtomic(const Target &Machine, AtomicCase Case) {
  const auto Load = [&](unsigned Space) {
    return routeTo(Machine, Space).exactly(Machine, Direction::Reading, 4)->Op;
  };
  // Where flat instructions reach global memory, their atomics do too.
  if (Case.Space == AtomicSpace::Global &&
      Load(addrspace::Global) == Load(addrspace::Flat)) {
    Case.Space = AtomicSpace::Flat;
    Case.Facts |= 1 << unsigned(AtomicFact::NeverPrivate);
    if (const AtomicChoice Flat = chooseAtomic(Machine, Case);
        Flat.Answer != AtomicAnswer::Dispatch)
      return Flat;
    Case.Space = AtomicSpace::Global;
  }
  const AtomicRow *Row = &AtomicRows[FirstAtomicRow[Machine.processorIndex()]];
  while (!Row->covers(Case))
    ++Row;
  return {Row->Answer, Row->Instruction, &AtomicRecordNames[Row->Record]};
}

Opcode nativeAtomic(const Target &Machine, const Instruction &I) {
  const Opcode Op = chooseAtomic(Machine, classifyAtomic(I)).Instruction;
  if (I.getOperand(0)->getType()->getPointerAddressSpace() == addrspace::Region)
    for (const auto &[InLds, InGds] : GdsTwins)
      if (InLds == Op)
        return InGds;
  return Op;
}

} // namespace gfxgen
