#include "Layout.h"

#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/TableGen/Error.h"

using namespace llvm;

namespace gfxgen::gen {
namespace {

template <typename Enum>
Enum named(const Record *Def, StringRef Member, ArrayRef<StringRef> Names) {
  const StringRef *Found = find(Names, Def->getValueAsString(Member));
  if (Found == Names.end())
    PrintFatalError(Def, "unknown " + Member);
  return Enum(Found - Names.begin());
}

Part readField(const Model &M, const Record *Def) {
  Part P{Def};
  Field &F = P.Shape;
  F.Operand = NoOperand;
  F.Kind = named<FieldKind>(Def, "Kind",
                            {"Constant", "Opcode", "Code", "Unsigned", "Signed",
                             "Distance", "IsAgpr", "IsScalar", "IsPresent",
                             "IsOneOf", "Has", "Lacks", "Selection", "Flags",
                             "Text"});
  F.Layout = named<FieldLayout>(
      Def, "Layout",
      {"Hidden", "Positional", "Named", "Listed", "Grouped", "Joined"});
  F.Value = Def->getValueAsInt("Value");
  F.Format = M.indexOf(Def->getValueAsDef("Text"));
  F.Lo = Def->getValueAsInt("Lo");
  F.Width = Def->getValueAsInt("Width");
  F.Shift = Def->getValueAsInt("Shift");
  if (F.Kind == FieldKind::Flags) {
    F.Width = F.Width ? F.Width : popcount(F.Value);
    F.Shift = countr_zero(F.Value);
  }
  if (const Record *Of = Def->getValueAsOptionalDef("Of"))
    P.Of = Role(M.indexOf(Of));
  if (const Record *Same = Def->getValueAsOptionalDef("SameAs"))
    P.SameAs = Role(M.indexOf(Same));
  P.Accepts = acceptMask(Def->getValueAsListOfDefs("Accepts"));
  P.Size = Def->getValueAsInt("Size");
  P.Page = Def->getValueAsInt("Page");
  P.Unused = Def->getValueAsInt("Unused");
  return P;
}

std::vector<Part> readParts(const Model &M, ArrayRef<const Record *> List,
                            Encoding &E) {
  std::vector<Part> Parts;
  for (const Record *Def : List) {
    if (Def->isSubClassOf("If")) {
      Parts.push_back({Def, true, M.requirement(Def),
                       readParts(M, Def->getValueAsListOfDefs("Yes"), E),
                       readParts(M, Def->getValueAsListOfDefs("No"), E)});
      E.Tested |= Parts.back().Test.When | Parts.back().Test.Unless;
      continue;
    }
    Parts.push_back(readField(M, Def));
    const Field &F = Parts.back().Shape;
    if (F.Lo + F.Width > 8 * E.Head.Bytes || F.Lo % 32 + F.Width > 32)
      PrintFatalError(E.Def, "the field at bit " + Twine(unsigned(F.Lo)) +
                                 " does not fit its dword");
  }
  return Parts;
}

class FormBuilder {
public:
  FormBuilder(const Encoding &E, const LayoutRequest &Request)
      : E(E), Request(Request), Placed(Request.Operands.size()) {
    Result.Head = E.Head;
    for (const OperandInfo &Info : Request.Operands)
      Result.Operands.push_back({Info.Accepts, 0, 0, Info.TiedTo});
  }

  std::optional<FormData> build();

private:
  void add(ArrayRef<Part> Parts);
  void add(const Part &P);
  bool bind(const Part &P, Field &F);
  void claim(const Field &F);
  void fix(const Field &F, uint64_t Value);
  uint8_t indexOf(Role Name) const;
  void dropIdleLists();

  const Encoding &E;
  const LayoutRequest &Request;
  FormData Result;
  std::vector<bool> Placed;
  uint32_t Claimed[Form::MaxWords] = {};
  uint64_t OpcodeBits = 0; ///< Those of the number that have a field.
  std::optional<unsigned> Overlap;
};

uint8_t FormBuilder::indexOf(Role Name) const {
  for (auto [Index, Info] : enumerate(Request.Operands))
    if (Info.Name == Name)
      return Index;
  return NoOperand;
}

void FormBuilder::claim(const Field &F) {
  // One bit tells the register file of several operands.
  if (F.Kind == FieldKind::IsAgpr || !F.Width)
    return;
  uint32_t Mask = maskTrailingOnes<uint32_t>(F.Width) << (F.Lo % 32);
  if (Claimed[F.Lo / 32] & Mask)
    Overlap = F.Lo;
  Claimed[F.Lo / 32] |= Mask;
}

void FormBuilder::fix(const Field &F, uint64_t Value) {
  if (!Value)
    return;
  if (F.Lo / 32 >= Form::FixedWords)
    PrintFatalError(E.Def, "constant bits lie beyond the fourth dword");
  Result.Head.Bits[F.Lo / 32] |= (Value & maskTrailingOnes<uint32_t>(F.Width))
                                 << (F.Lo % 32);
}

/// Ties a field to its operand. False if it has nothing to say about it.
bool FormBuilder::bind(const Part &P, Field &F) {
  F.Operand = indexOf(*P.Of);
  if (F.Operand == NoOperand)
    return false;
  FormOperand &Operand = Result.Operands[F.Operand];
  if (F.Kind >= FieldKind::Has) {
    uint16_t Allowed = Request.Operands[F.Operand].Mods & F.Value;
    Operand.Mods |= Allowed;
    return Allowed || F.Layout != FieldLayout::Hidden;
  }
  if (P.Accepts) {
    Operand.Accepts &= P.Accepts;
    // A bare restriction gives the operand no place.
    if (F.Width || F.Layout != FieldLayout::Hidden || P.SameAs || F.Value)
      Placed[F.Operand] = true;
  }
  if (P.Size >= 0)
    Operand.Size = P.Size;
  if (P.Page >= 0)
    Operand.Page = P.Page;
  if (P.SameAs)
    Operand.SameAs = indexOf(*P.SameAs);
  return F.Width || F.Layout != FieldLayout::Hidden;
}

void FormBuilder::add(const Part &P) {
  Field F = P.Shape;
  if (P.Of && !bind(P, F))
    return fix(F, P.Unused);
  claim(F);
  if (F.Kind == FieldKind::Constant)
    return fix(F, F.Value);
  if (F.Kind == FieldKind::Opcode) {
    Result.OpcodeFields.push_back(F);
    OpcodeBits |= maskTrailingOnes<uint64_t>(F.Width) << F.Shift;
    return fix(F, (Request.Number - E.Origin) >> F.Shift);
  }
  if (F.Kind == FieldKind::Flags)
    Result.Head.Flags |= F.Value;
  Result.Fields.push_back(F);
}

void FormBuilder::add(ArrayRef<Part> Parts) {
  for (const Part &P : Parts)
    if (P.IsChoice)
      add(P.Test.isMetBy(Request.Facts) ? P.Yes : P.No);
    else
      add(P);
}

/// Removes the lists of modifiers that no operand can have.
void FormBuilder::dropIdleLists() {
  std::vector<Field> Fields = std::exchange(Result.Fields, {});
  for (const Field &F : Fields) {
    auto IsLiveMember = [&](const Field &Other) {
      return Other.Layout == FieldLayout::Listed && Other.Format == F.Format &&
             (Result.Operands[Other.Operand].Mods & Other.Value);
    };
    if (F.Layout != FieldLayout::Listed || any_of(Fields, IsLiveMember))
      Result.Fields.push_back(F);
    else
      fix(F, F.Kind == FieldKind::Lacks);
  }
}

std::optional<FormData> FormBuilder::build() {
  add(E.Parts);
  for (auto [Index, Operand] : enumerate(Result.Operands)) {
    const OperandInfo &Info = Request.Operands[Index];
    bool SharesPlace = Info.isTied() || Info.Fixed != OperandInfo::NotFixed ||
                       any_of(Request.Operands, [&](const OperandInfo &Other) {
                         return Other.TiedTo == Index;
                       });
    if (!Placed[Index] && !SharesPlace)
      Operand.Accepts &= accept::Absent;
    if (!Operand.Accepts)
      return std::nullopt;
  }
  if (Overlap)
    PrintFatalError(E.Def, "two fields overlap at bit " + Twine(*Overlap) +
                               " for " + Request.Spelling->getName());
  if ((Request.Number - E.Origin) & ~OpcodeBits)
    PrintFatalError(Request.Spelling, "the number " + Twine(Request.Number) +
                                          " does not fit the opcode field of " +
                                          E.Def->getName());
  dropIdleLists();
  Result.Encoding = E.Def;
  Result.Spelling = Request.Spelling;
  Result.Number = Request.Number;
  return std::move(Result);
}

} // namespace

Encoding::Encoding(const Model &M, const Record *Def)
    : Def(Def), Applies(M.requirement(Def)),
      Tested(Applies.When | Applies.Unless), First(Def->getValueAsInt("First")),
      Last(Def->getValueAsInt("Last")), Origin(Def->getValueAsInt("Origin")),
      Prefix(Def->getValueAsString("Prefix")),
      Suffix(Def->getValueAsString("Suffix")) {
  int64_t Bytes = Def->getValueAsInt("Bytes");
  Head.Bytes = Bytes;
  Head.IsGeneral = Def->getValueAsBit("IsGeneral");
  Head.NamesHalves = Def->getValueAsBit("NamesHalves");
  Head.Slot = named<DualSlot>(Def, "Slot", {"", "X", "Y"});
  if (Bytes % 4 || !Bytes || Bytes > 4 * Form::MaxWords)
    PrintFatalError(Def, "an encoding has one to five dwords");
  Parts = readParts(M, Def->getValueAsListOfDefs("Parts"), *this);
}

std::optional<FormData> layOut(const Encoding &E,
                               const LayoutRequest &Request) {
  return FormBuilder(E, Request).build();
}

} // namespace gfxgen::gen
