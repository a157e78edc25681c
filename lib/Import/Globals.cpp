// Describes a module's symbols, variables and aliases, and turns initialisers
// into bytes and addresses.

#include "Import/Analysis.h"

#include "Support/Errors.h"
#include "Target/AddressSpace.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace gfxgen {
namespace {

constexpr uint64_t MaxInitialisedBytes = 1ULL << 31;

Error unsupported(const Constant &C) {
  std::string Text;
  raw_string_ostream OS(Text);
  C.printAsOperand(OS);
  return createStringError("no relocation can express '" + Text + "'");
}

/// A global's address plus a number, or the number alone.
struct SymbolAddress {
  const GlobalValue *Base = nullptr;
  int64_t Offset = 0;
};

/// Address 0 is usable in the small address spaces, so their null is -1.
int64_t nullIn(unsigned Space) {
  return -is_contained({addrspace::Lds, addrspace::Private, addrspace::Region},
                       Space);
}

std::optional<SymbolAddress> evaluate(const Constant &C,
                                      const DataLayout &Layout);

std::optional<SymbolAddress> evaluateCast(const ConstantExpr &Cast,
                                          SymbolAddress Source,
                                          const DataLayout &Layout) {
  Type *From = Cast.getOperand(0)->getType(), *To = Cast.getType();
  if (Cast.getOpcode() == Instruction::AddrSpaceCast) {
    const int64_t FromNull = nullIn(From->getPointerAddressSpace());
    const int64_t ToNull = nullIn(To->getPointerAddressSpace());
    if (!Source.Base && Source.Offset == FromNull)
      return SymbolAddress{nullptr, ToNull};
    if (FromNull || ToNull)
      return std::nullopt; // Apertures are known only at run time.
  }
  const uint64_t FromBits = Layout.getTypeSizeInBits(From);
  if (FromBits >= Layout.getTypeSizeInBits(To) || FromBits >= 64)
    return Source;
  if (Source.Base)
    return std::nullopt;
  return SymbolAddress{
      nullptr, int64_t(Source.Offset & maskTrailingOnes<uint64_t>(FromBits))};
}

std::optional<SymbolAddress> evaluate(const Constant &C,
                                      const DataLayout &Layout) {
  if (const auto *Global = dyn_cast<GlobalValue>(&C))
    return SymbolAddress{Global};
  if (isa<ConstantPointerNull, UndefValue>(C))
    return SymbolAddress();
  if (C.getType()->isVectorTy() || Layout.getTypeSizeInBits(C.getType()) > 64)
    return std::nullopt;
  if (const auto *Number = dyn_cast<ConstantInt>(&C))
    return SymbolAddress{nullptr, Number->getSExtValue()};
  const auto *Expression = dyn_cast<ConstantExpr>(&C);
  const std::optional<SymbolAddress> Left =
      Expression ? evaluate(*Expression->getOperand(0), Layout) : std::nullopt;
  if (!Left)
    return std::nullopt;
  if (Expression->isCast())
    return evaluateCast(*Expression, *Left, Layout);
  if (const auto *Step = dyn_cast<GEPOperator>(Expression)) {
    APInt Offset(Layout.getIndexTypeSizeInBits(C.getType()), 0);
    if (!Step->accumulateConstantOffset(Layout, Offset))
      return std::nullopt;
    return SymbolAddress{Left->Base, int64_t(uint64_t(Left->Offset) +
                                             uint64_t(Offset.getSExtValue()))};
  }
  const std::optional<SymbolAddress> Right =
      evaluate(*Expression->getOperand(1), Layout);
  if (!Right)
    return std::nullopt;
  const uint64_t A = Left->Offset, B = Right->Offset;
  if (Expression->getOpcode() == Instruction::Add &&
      !(Left->Base && Right->Base))
    return SymbolAddress{Left->Base ? Left->Base : Right->Base, int64_t(A + B)};
  if (Expression->getOpcode() == Instruction::Sub &&
      (!Right->Base || Right->Base == Left->Base))
    return SymbolAddress{Right->Base ? nullptr : Left->Base, int64_t(A - B)};
  return std::nullopt;
}

bool isBlank(const Constant &C) {
  return C.isNullValue() || isa<UndefValue>(C);
}

/// Writes one initialiser over zeros.
class Flattener {
public:
  Flattener(const SourceModule &Info, char *Bytes,
            std::vector<StoredAddress> &Addresses)
      : Info(Info), Layout(Info.Source->getDataLayout()), Bytes(Bytes),
        Addresses(Addresses) {}
  Error write(const Constant &C, uint64_t Offset);

private:
  void writeBits(const APInt &Bits, uint64_t Offset) {
    StoreIntToMemory(Bits, reinterpret_cast<uint8_t *>(&Bytes[Offset]),
                     divideCeil(Bits.getBitWidth(), 8));
  }
  Error writeVector(const Constant &C, uint64_t Offset);
  Error writeAddress(const Constant &C, uint64_t Offset);

  const SourceModule &Info;
  const DataLayout &Layout;
  char *Bytes;
  std::vector<StoredAddress> &Addresses;
};

/// The elements of a vector are packed, whatever their width.
Error Flattener::writeVector(const Constant &C, uint64_t Offset) {
  const auto &Type = *cast<FixedVectorType>(C.getType());
  const uint64_t Width = Layout.getTypeSizeInBits(Type.getElementType());
  APInt Packed(Width * Type.getNumElements(), 0);
  for (unsigned Index = 0; Index != Type.getNumElements(); ++Index) {
    const Constant *Element = C.getAggregateElement(Index);
    if (!Element || (Width % 8 && !isa<ConstantInt, UndefValue>(Element)))
      return unsupported(C);
    if (Width % 8 == 0) {
      if (Error Failure = write(*Element, Offset + Index * Width / 8))
        return Failure;
    } else if (const auto *Number = dyn_cast<ConstantInt>(Element)) {
      Packed.insertBits(Number->getValue(), Index * Width);
    }
  }
  if (Width % 8)
    writeBits(Packed, Offset);
  return Error::success();
}

Error Flattener::writeAddress(const Constant &C, uint64_t Offset) {
  const std::optional<SymbolAddress> Value = evaluate(C, Layout);
  const uint64_t Width = Layout.getTypeSizeInBits(C.getType());
  if (!Value || (Value->Base && Width != 32 && Width != 64))
    return unsupported(C);
  if (!Value->Base) {
    writeBits(APInt(64, Value->Offset).zextOrTrunc(Width), Offset);
    return Error::success();
  }
  const auto *Variable = dyn_cast<GlobalVariable>(Value->Base);
  if (is_contained({addrspace::Lds, addrspace::Region},
                   Value->Base->getAddressSpace()) &&
      !(Variable && Info.isLoaderPlaced(*Variable)))
    return createStringError("the address of the LDS variable '" +
                             Value->Base->getName() +
                             "' differs from kernel to kernel");
  Addresses.push_back(
      {Offset, unsigned(Width / 8), symbolOf(*Value->Base), Value->Offset});
  return Error::success();
}

Error Flattener::write(const Constant &C, uint64_t Offset) {
  if (isBlank(C))
    return Error::success();
  if (const auto *Data = dyn_cast<ConstantDataSequential>(&C)) {
    copy(Data->getRawDataValues(), &Bytes[Offset]);
  } else if (C.getType()->isVectorTy()) {
    return writeVector(C, Offset);
  } else if (const auto *Number = dyn_cast<ConstantInt>(&C)) {
    writeBits(Number->getValue(), Offset);
  } else if (const auto *Real = dyn_cast<ConstantFP>(&C)) {
    writeBits(Real->getValue().bitcastToAPInt(), Offset);
  } else if (isa<ConstantAggregate>(C)) {
    auto *Struct = dyn_cast<StructType>(C.getType());
    for (const auto [Index, Part] : enumerate(C.operands())) {
      const uint64_t Start =
          Struct ? Layout.getStructLayout(Struct)->getElementOffset(Index)
                 : Index * Layout.getTypeAllocSize(Part->getType());
      if (Error Failure = write(*cast<Constant>(Part), Offset + Start))
        return Failure;
    }
  } else {
    return writeAddress(C, Offset);
  }
  return Error::success();
}

Error setContents(VariableInfo &Variable, const Constant &Value,
                  SourceModule &Info) {
  if (isBlank(Value))
    return Error::success();
  if (const auto *Data = dyn_cast<ConstantDataSequential>(&Value)) {
    Variable.Bytes = Data->getRawDataValues();
    return Error::success();
  }
  char *Bytes = Info.Arena.Allocate<char>(Variable.Size);
  std::fill_n(Bytes, Variable.Size, 0);
  Variable.Bytes = {Bytes, Variable.Size};
  return Flattener(Info, Bytes, Variable.Addresses).write(Value, 0);
}

DataKind kindOf(const GlobalVariable &Variable, uint64_t Size,
                Align Alignment) {
  const Constant &Value = *Variable.getInitializer();
  const StringRef Named = Variable.getSection();
  if (Variable.hasCommonLinkage())
    return DataKind::Common;
  if (isBlank(Value) &&
      (Named.empty() ? !Variable.isConstant()
                     : Named == ".bss" || Named.starts_with(".bss.")))
    return DataKind::Zeros;
  if (!Variable.isConstant())
    return DataKind::Writable;
  if (Value.needsRelocation())
    return DataKind::Relocated;
  if (!Variable.hasGlobalUnnamedAddr() || !Named.empty() ||
      Variable.hasComdat())
    return DataKind::ReadOnly;
  if (const auto *Text = dyn_cast<ConstantDataArray>(&Value);
      Text && Text->isCString())
    return DataKind::MergeableString;
  return is_contained({4U, 8U, 16U, 32U}, Size) && Alignment.value() <= Size
             ? DataKind::MergeableConstant
             : DataKind::ReadOnly;
}

/// Lists constructors or destructors where the linker collects them.
Error addCallList(SourceModule &Info, const Constant &List, StringRef Section,
                  DataKind Kind) {
  constexpr uint64_t DefaultPriority = 65535, PointerBytes = 8;
  for (const Value *Operand : List.operands()) {
    const auto *Entry = dyn_cast<ConstantStruct>(Operand);
    if (!Entry || Entry->getOperand(1)->isNullValue())
      continue;
    const auto *Priority = dyn_cast<ConstantInt>(Entry->getOperand(0));
    Placement Place{.Section = Section, .Alignment = PointerBytes};
    if (Priority && Priority->getZExtValue() < DefaultPriority)
      Place.Section =
          StringSaver(Info.Arena)
              .save(Section + "." + Twine(Priority->getZExtValue()));
    Info.Variables.push_back({{}, Place, Kind, PointerBytes});
    if (Error Failure =
            setContents(Info.Variables.back(), *Entry->getOperand(1), Info))
      return Failure;
  }
  return Error::success();
}

/// Total counts the bytes that the variables so far take in the file.
Error addVariable(SourceModule &Info, const GlobalVariable &Variable,
                  uint64_t &Total) {
  const DataLayout &Layout = Variable.getDataLayout();
  const unsigned Space = Variable.getAddressSpace();
  const auto Add = [&](DataKind Kind, Align Alignment) -> VariableInfo & {
    Info.Variables.push_back(
        {symbolOf(Variable), placementOf(Variable), Kind,
         Layout.getTypeAllocSize(Variable.getValueType())});
    Info.Variables.back().Place.Alignment = Alignment.value();
    return Info.Variables.back();
  };
  if (Variable.getName() == "llvm.global_ctors" && Variable.hasInitializer())
    return addCallList(Info, *Variable.getInitializer(), ".init_array",
                       DataKind::Constructor);
  if (Variable.getName() == "llvm.global_dtors" && Variable.hasInitializer())
    return addCallList(Info, *Variable.getInitializer(), ".fini_array",
                       DataKind::Destructor);
  if (Space == addrspace::Lds && Info.isLoaderPlaced(Variable) &&
      !Variable.use_empty() && Variable.getValueType()->isSized())
    Add(DataKind::Lds, Variable.getAlign().value_or(Align(4)));
  if (Space == addrspace::Lds || Space == addrspace::Region ||
      Variable.isDeclarationForLinker() ||
      Variable.getSection() == "llvm.metadata" ||
      (Variable.hasAppendingLinkage() &&
       Variable.getName().starts_with("llvm.")))
    return Error::success();
  if (Variable.isThreadLocal())
    return createStringError("thread-local variables are not supported");

  const Align Alignment = Layout.getPreferredAlign(&Variable);
  VariableInfo &New = Add(DataKind::Zeros, Alignment);
  New.Kind = kindOf(Variable, New.Size, Alignment);
  if (New.Kind != DataKind::Zeros && New.Kind != DataKind::Common)
    Total = SaturatingAdd(alignTo(Total, Alignment), New.Size);
  if (Total > MaxInitialisedBytes)
    return createStringError("it brings the initialised data to " +
                             Twine(Total) + " bytes, over the limit of " +
                             Twine(MaxInitialisedBytes));
  return setContents(New, *Variable.getInitializer(), Info);
}

Error addAlias(SourceModule &Info, const GlobalAlias &Alias) {
  const DataLayout &Layout = Alias.getDataLayout();
  SymbolAddress Target{&Alias};
  while (const auto *Link = dyn_cast<GlobalAlias>(Target.Base)) {
    const std::optional<SymbolAddress> Next =
        evaluate(*Link->getAliasee(), Layout);
    if (!Next || !Next->Base)
      return unsupported(*Link->getAliasee());
    Target = {Next->Base, Target.Offset + Next->Offset};
  }
  if (Target.Base->getAddressSpace() == addrspace::Lds)
    return Error::success();
  Info.Aliases.push_back(
      {symbolOf(Alias), symbolOf(*Target.Base), Target.Offset});
  if (Alias.getValueType()->isSized())
    Info.Aliases.back().Size = Layout.getTypeAllocSize(Alias.getValueType());
  return Error::success();
}

} // namespace

GlobalSymbol symbolOf(const GlobalValue &Global) {
  GlobalSymbol Symbol{Global.getName()};
  const bool Verbatim = Symbol.Name.consume_front("\1");
  if (Global.hasLocalLinkage())
    Symbol.Binding = Global.hasPrivateLinkage() && !Verbatim ? Linkage::Private
                                                             : Linkage::Local;
  else if (Global.isWeakForLinker() && !Global.hasCommonLinkage())
    Symbol.Binding = Linkage::Weak;
  if (!Global.hasDefaultVisibility())
    Symbol.Seen = Global.hasHiddenVisibility() ? Visibility::Hidden
                                               : Visibility::Protected;
  if (!Global.isDeclarationForLinker())
    Symbol.Kind = Global.getValueType()->isFunctionTy() ? SymbolKind::Code
                                                        : SymbolKind::Data;
  return Symbol;
}

Placement placementOf(const GlobalObject &Object) {
  const Comdat *Shared = Object.getComdat();
  const auto *F = dyn_cast<Function>(&Object);
  return {Object.getSection(),
          Shared && Shared->getSelectionKind() != Comdat::NoDeduplicate
              ? Shared->getName()
              : "",
          Shared != nullptr, F ? F->getAlign().valueOrOne().value() : 1};
}

Error describeGlobals(SourceModule &Info) {
  uint64_t Total = 0;
  for (const GlobalVariable &Variable : Info.Source->globals())
    if (Error Failure = addVariable(Info, Variable, Total))
      return inGlobal(Variable.getName(), std::move(Failure));
  for (const GlobalAlias &Alias : Info.Source->aliases())
    if (Error Failure = addAlias(Info, Alias))
      return inGlobal(Alias.getName(), std::move(Failure));
  return Error::success();
}

} // namespace gfxgen
