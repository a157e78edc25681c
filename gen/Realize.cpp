// Works out what each instruction is on each processor: its forms, and from
// them what its operands may be.

#include "Layout.h"

#include "llvm/Support/MathExtras.h"
#include "llvm/TableGen/Error.h"

#include <array>
#include <map>

using namespace llvm;

namespace gfxgen::gen {
namespace {

class Realizer {
public:
  explicit Realizer(const Model &M);
  void realize(Instruction &I);
  void checkDistinct(const Processor &P) const;

private:
  struct Adjustment {
    Requirement Applies;
    Conditions Gains, Loses;
  };
  struct Timing {
    Requirement Applies;
    uint16_t InstrInfo::*Figure;
    uint16_t Cycles;
    std::vector<const Record *> Among;
  };
  /// What tells two processors apart, as far as one instruction cares.
  struct Context {
    Conditions Facts;
    std::vector<std::pair<int64_t, StringRef>> Numbers;
    int64_t ConstantBus;
    bool operator==(const Context &) const = default;
  };

  Realization describe(const Instruction &I) const;
  OperandInfo describe(const Instruction &I, const Record *Operand) const;
  void addForms(const Record *Spelling, Numbering At, const Conditions &Facts,
                Realization &R) const;
  void summarise(const Instruction &I, const Context &Where,
                 Realization &R) const;
  template <typename Mask> Mask bitsOf(ArrayRef<const Record *> List) const {
    Mask Result = 0;
    for (const Record *Def : List)
      Result |= Mask(1) << M.indexOf(Def);
    return Result;
  }

  const Model &M;
  std::vector<const Record *> Traits;
  DenseMap<const Record *, std::vector<Encoding>> EncodingsOf;
  DenseMap<const Record *, Conditions> TestedBy;
  std::vector<Timing> Timings;
  std::vector<Adjustment> Adjustments;
  Conditions TestedForAll;
};

Realizer::Realizer(const Model &M) : M(M), Traits(M.all("Trait")) {
  for (const Record *Def : M.all("Encoding")) {
    const Record *Family = Def->getValueAsDef("For");
    TestedBy[Family] |= EncodingsOf[Family].emplace_back(M, Def).Tested;
  }
  for (auto [Class, Figure] : {std::pair("Latency", &InstrInfo::Latency),
                               std::pair("MatrixPasses", &InstrInfo::Passes),
                               std::pair("ReadsEarly", &InstrInfo::ReadsEarly)})
    for (const Record *Def : M.all(Class)) {
      Timings.push_back({M.requirement(Def), Figure,
                         uint16_t(Def->getValueAsInt("Cycles")),
                         Def->getValueAsListOfDefs("Among")});
      TestedForAll |= Timings.back().Applies.When;
    }
  for (const Record *Def : M.all("Adjust")) {
    Adjustments.push_back({M.requirement(Def),
                           M.conditions(Def->getValueAsListOfDefs("Gains")),
                           M.conditions(Def->getValueAsListOfDefs("Loses"))});
    const Requirement &Applies = Adjustments.back().Applies;
    TestedForAll |= Applies.When | Applies.Unless;
  }
}

OperandInfo Realizer::describe(const Instruction &I,
                               const Record *Operand) const {
  static constexpr StringRef Readings[] = {
      "B16",   "F16",   "B32",   "F32",      "B64",   "F64",      "V2B16",
      "V2F16", "V2F32", "Mixed", "LaneMask", "Tuple", "Immediate"};
  const Record *Type = Operand->getValueAsDef("Type");
  const StringRef *Reading = find(Readings, Type->getValueAsString("Reading"));
  if (Reading == std::end(Readings))
    PrintFatalError(Type, "unknown Reading");
  OperandInfo Info{Role(M.indexOf(Operand->getValueAsDef("Name"))),
                   OperandType(Reading - Readings),
                   {uint8_t(Type->getValueAsInt("Size")),
                    uint8_t(Type->getValueAsInt("SizeInWave64"))},
                   acceptMask(Operand->getValueAsListOfDefs("Accepts")),
                   0,
                   OperandInfo::NotFixed,
                   NoOperand};
  for (const Record *Modifier : Type->getValueAsListOfDefs("Modifiers"))
    Info.Mods |= Modifier->getValueAsInt("Mask");
  if (const Record *Fixed = Operand->getValueAsOptionalDef("Fixed"))
    Info.Fixed = Fixed->getValueAsInt("Number");
  if (const Record *Result = Operand->getValueAsOptionalDef("TiedTo")) {
    for (unsigned Index = 0; Index != I.NumDefs; ++Index)
      if (I.Operands[Index]->getValueAsDef("Name") == Result)
        Info.TiedTo = Index;
    if (!Info.isTied())
      PrintFatalError(I.Def, "an operand is tied to " + Result->getName() +
                                 ", which is not a result");
  }
  return Info;
}

/// The part that is the same on all processors.
Realization Realizer::describe(const Instruction &I) const {
  Realization R;
  for (const Record *Operand : I.Operands)
    R.Operands.push_back(describe(I, Operand));
  InstrInfo &Info = R.Info;
  Info.RunsOn = Unit(M.indexOf(I.Def->getValueAsDef("RunsOn")));
  Info.HasTie = any_of(
      R.Operands, [](const OperandInfo &Operand) { return Operand.isTied(); });
  Info.NumDefs = I.NumDefs;
  Info.NumOperands = I.Operands.size() - I.NumOptional;
  Info.NumOptional = I.NumOptional;
  Info.Reads = bitsOf<uint8_t>(I.Def->getValueAsListOfDefs("Reads"));
  Info.Writes = bitsOf<uint8_t>(I.Def->getValueAsListOfDefs("Writes"));
  Info.CanSwap = I.Mirror && !M.holds("Branch", I.Is);
  Info.Swapped = Opcode(I.Mirror ? M.indexOf(I.Mirror) : I.Index);
  for (auto [Op, Field] :
       zip(Info.IntoExec, std::array{"WhereFalse", "WhereTrue"}))
    Op = Opcode(I.Narrowing ? M.indexOf(I.Narrowing->getValueAsDef(Field))
                            : I.Index);
  Info.Available = M.holds("Pseudo", I.Is);
  return R;
}

void Realizer::addForms(const Record *Spelling, Numbering At,
                        const Conditions &Facts, Realization &R) const {
  const StringRef Prefix = Spelling->getValueAsString("Prefix");
  std::string Mnemonic =
      At.Spelling.empty() ? Spelling->getValueAsString("Mnemonic").str()
      : At.Spelling.starts_with(Prefix) ? At.Spelling.str()
                                        : (Prefix + At.Spelling).str();
  if (Mnemonic.empty())
    Mnemonic = Spelling->getName().lower();
  size_t Before = R.Forms.size();
  auto Family = EncodingsOf.find(Spelling->getValueAsDef("Encodings"));
  if (Family != EncodingsOf.end())
    for (const Encoding &E : Family->second) {
      if (At.Number < E.First || At.Number > E.Last ||
          !E.Applies.isMetBy(Facts))
        continue;
      if (auto Form = layOut(E, {Spelling, R.Operands, Facts, At.Number})) {
        Form->Mnemonic = Mnemonic + E.Suffix.str();
        if (!E.Prefix.empty())
          Form->Mnemonic.replace(0, Prefix.size(), E.Prefix);
        R.Forms.push_back(std::move(*Form));
      }
    }
  if (R.Forms.size() == Before)
    PrintFatalError(Spelling, "no encoding has the number " + Twine(At.Number) +
                                  " and a place for each operand of " +
                                  Mnemonic);
}

/// Fills in what follows from the forms.
void Realizer::summarise(const Instruction &I, const Context &Where,
                         Realization &R) const {
  InstrInfo &Info = R.Info;
  for (const Record *Trait : Traits)
    if (M.holds(Trait, R.Is))
      Info.Traits |= bitsOf<uint64_t>(Trait);
  for (const auto &[When, Figure, Cycles, Among] : Timings)
    if (When.isMetBy((Where.Facts & ~I.Is) | R.Is) &&
        (Among.empty() || is_contained(Among, I.Def)))
      Info.*Figure = std::max(Info.*Figure, Cycles);
  Info.ConstantBus = M.holds("OneScalarSource", I.Is) ? 1 : Where.ConstantBus;
  if (M.holds("BoundedByM0", R.Is))
    Info.Reads |= bitsOf<uint8_t>(M.records().getDef("UsesM0"));
  if (R.Forms.empty())
    return;
  Info.Available = true;
  // Of two forms of one size, the special one is the better where it fits,
  // unless it is there to select bytes.
  auto Selects = [](const FormData &F) {
    return any_of(F.Fields, [](const Field &Part) {
      return Part.Kind == FieldKind::Selection;
    });
  };
  auto Rank = [&](const FormData &F) {
    return std::tuple(F.Head.Slot, Selects(F), F.Head.Bytes, F.Head.IsGeneral,
                      F.Encoding->getID());
  };
  sort(R.Forms,
       [&](const FormData &A, const FormData &B) { return Rank(A) < Rank(B); });
  if (none_of(R.Forms, [](const FormData &F) { return F.Head.IsGeneral; }))
    R.Forms.front().Head.IsGeneral = true;
  for (OperandInfo &Operand : R.Operands)
    Operand.Accepts = Operand.Mods = 0;

  auto Offset = Role(M.indexOf(M.records().getDef("Offset")));
  for (const FormData &F : R.Forms) {
    Info.CanPair |= F.Head.Slot != DualSlot::None;
    Info.HasSdwa |= Selects(F) && !M.holds("NoSdwa", R.Is);
    if (F.Head.Bytes == 4 && Info.NumOperands > Info.NumDefs &&
        none_of(F.Operands, [](const FormOperand &Operand) {
          return Operand.Accepts == accept::Vcc || Operand.SameAs != NoOperand;
        }))
      Info.ShortFormTakesLiteral |=
          (F.Operands[Info.NumDefs].Accepts & accept::Literal) &&
          Info.NumOperands - Info.NumDefs <= 2;
    if (!F.Head.IsGeneral)
      continue;
    Info.Flags |= F.Head.Flags;
    for (auto [Operand, Taken] : zip(R.Operands, F.Operands)) {
      Operand.Accepts |= Taken.Accepts;
      Operand.Mods |= Taken.Mods;
    }
    for (const Field &Part : F.Fields) {
      bool Signed = Part.Kind == FieldKind::Signed;
      if ((!Signed && Part.Kind != FieldKind::Unsigned) ||
          R.Operands[Part.Operand].Name != Offset)
        continue;
      Info.MinOffset = Signed ? minIntN(Part.Width) : 0;
      Info.MaxOffset = std::max<int64_t>(
          Info.MaxOffset, Signed ? maxIntN(Part.Width) : maxUIntN(Part.Width));
    }
  }
}

void Realizer::realize(Instruction &I) {
  struct Spelling {
    const Record *Def;
    std::vector<const Record *> Numbers;
    Conditions Needs;
  };
  std::vector<Spelling> Spellings;
  Conditions Tested = TestedForAll;
  auto AddSpelling = [&](const Record *Def) {
    Spellings.push_back({Def, M.numbers(Def, "Numbers"),
                         M.conditions(Def->getValueAsListOfDefs("Needs"))});
    Tested |= TestedBy.lookup(Def->getValueAsDef("Encodings"));
  };
  AddSpelling(I.Def);
  for_each(I.Variants, AddSpelling);

  const Realization Common = describe(I);
  std::vector<Context> Seen;
  for (const Processor &P : M.processors()) {
    Context Where{(P.Has & Tested) | I.Is, {}, M.limit(P, "ConstantBus")};
    for (const Spelling &S : Spellings) {
      Numbering At = numberOn(P, S.Numbers);
      bool Present = (P.Has & S.Needs) == S.Needs;
      Where.Numbers.emplace_back(Present ? At.Number : -1, At.Spelling);
    }
    auto Found = find(Seen, Where);
    I.RealizationOf.push_back(Found - Seen.begin());
    if (Found != Seen.end())
      continue;
    Realization &R = I.Realizations.emplace_back(Common);
    R.Is = I.Is;
    for (const Adjustment &Change : Adjustments)
      if (Change.Applies.isMetBy(Where.Facts))
        R.Is = (R.Is | Change.Gains) & ~Change.Loses;
    // A variant is no use where the instruction itself is missing.
    for (auto [S, At] : zip(Spellings, Where.Numbers))
      if (At.first >= 0 && Where.Numbers.front().first >= 0)
        addForms(S.Def, {At.first, At.second}, Where.Facts, R);
    summarise(I, Where, R);
    Seen.push_back(std::move(Where));
  }
}

void Realizer::checkDistinct(const Processor &P) const {
  std::map<std::array<uint32_t, Form::FixedWords>, const Instruction *> Owners;
  for (const Instruction &I : M.instructions()) {
    for (const FormData &F : I.on(P).Forms) {
      if (F.Head.Slot == DualSlot::Y)
        continue; // Its bits mean nothing without a first half.
      if (!F.Encoding->getValueAsString("Prefix").empty() ||
          I.Def->getValueAsBit("SharesBits"))
        continue;
      auto [Entry, IsNew] = Owners.emplace(std::to_array(F.Head.Bits), &I);
      if (!IsNew && Entry->second != &I)
        PrintFatalError(I.Def, I.name() + " has the encoding of " +
                                   Entry->second->name() + " on " + P.Name);
    }
    if (I.Mirror && I.isOn(P) && !M.instruction(I.Mirror).isOn(P))
      PrintFatalError(I.Def, "its mirror " + I.Mirror->getName() +
                                 " is missing on " + P.Name);
  }
}

} // namespace

void realize(const Model &M, MutableArrayRef<Instruction> Instructions) {
  Realizer R(M);
  for (Instruction &I : Instructions)
    R.realize(I);
  for (const Processor &P : M.processors())
    R.checkDistinct(P);
}

} // namespace gfxgen::gen
