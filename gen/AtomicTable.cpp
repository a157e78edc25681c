#include "AtomicTable.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TableGen/Error.h"

using namespace llvm;

namespace gfxgen::gen {
namespace {

/// In the order of the enumerations.
constexpr std::string_view AnswerNames[] = {
    "Native", "Dispatch", "CheckPrivate", "Widen", "Plain", "Loop"};
constexpr std::string_view FactRecords[] = {
    "NoFineGrainedMemory", "NoRemoteMemory",   "WithinAgent",
    "IgnoresDenormalMode", "FlushesDenormals", "NeverPrivate",
    "ResultUnused"};
static_assert(std::size(FactRecords) == AtomicFactNames.size());

unsigned indexIn(ArrayRef<std::string_view> Names, StringRef Name,
                 const Record *Def) {
  const auto *Found = find(Names, std::string_view(Name));
  if (Found == Names.end())
    PrintFatalError(Def, "'" + Name + "' is none of: " + join(Names, ", "));
  return Found - Names.begin();
}

uint32_t setOf(const Record *Def, StringRef Field,
               ArrayRef<std::string_view> Names) {
  uint32_t Set = 0;
  for (StringRef Name : Def->getValueAsListOfStrings(Field))
    Set |= 1U << indexIn(Names, Name, Def);
  return Set ? Set : maskTrailingOnes<uint32_t>(Names.size());
}

const FactSets &setsWith(AtomicFact Fact) {
  static const auto All = [] {
    std::array<FactSets, AtomicFactNames.size()> Sets;
    for (unsigned Bit = 0; Bit < Sets.size(); ++Bit)
      for (unsigned Facts = 0; Facts < AtomicFactSets; ++Facts)
        Sets[Bit][Facts] = Facts >> Bit & 1;
    return Sets;
  }();
  return All[unsigned(Fact)];
}

/// The same combinations, each with one fact made true or false.
FactSets withFact(const FactSets &Sets, AtomicFact Fact, bool Holds) {
  FactSets With = Sets & setsWith(Fact), Without = Sets & ~setsWith(Fact);
  unsigned Distance = 1U << unsigned(Fact);
  return Holds ? With | Without << Distance : Without | With >> Distance;
}

FactSets evaluate(const Model &M, const Processor &P, const Init *Premise,
                  const Record *Def) {
  const FactSets Never, Always = ~Never;
  if (auto *Dag = dyn_cast<DagInit>(Premise)) {
    FactSets All = Always, Any;
    for (const Init *Part : Dag->getArgs()) {
      FactSets Holds = evaluate(M, P, Part, Def);
      All &= Holds;
      Any |= Holds;
    }
    const FactSets Results[] = {All, Any, ~Any};
    return Results[indexIn({"allOf", "anyOf", "noneOf"},
                           Dag->getOperator()->getAsString(), Def)];
  }
  if (auto *Leaf = dyn_cast<DefInit>(Premise)) {
    const Record *Named = Leaf->getDef();
    if (Named->isSubClassOf("AtomicFact"))
      return setsWith(AtomicFact(indexIn(FactRecords, Named->getName(), Def)));
    if (Named->isSubClassOf("Instruction"))
      return M.instruction(Named).isOn(P) ? Always : Never;
    if (Named->isSubClassOf("Processor"))
      return Named == P.Def ? Always : Never;
    if (Named->isSubClassOf("Isa") ||
        (Named->isSubClassOf("Feature") && !Named->isSubClassOf("Mode")))
      return M.has(P, Named) ? Always : Never;
  }
  PrintFatalError(Def, "a premise cannot depend on " + Premise->getAsString());
}

AtomicSpace spaceOf(const Model &M, const Instruction &I, const Record *Def) {
  if (M.holds("IsAtomic", I.Is))
    for (auto [Condition, Space] : {std::pair{"FLAT", AtomicSpace::Flat},
                                    {"LDS", AtomicSpace::Lds},
                                    {"IsGlobal", AtomicSpace::Global},
                                    {"IsBuffer", AtomicSpace::Buffer}})
      if (M.holds(Condition, I.Is))
        return Space;
  PrintFatalError(Def, I.name() + " is no global, flat, buffer or LDS atomic");
}

AtomicRule readRule(const Model &M, const Processor &P, const Record *Def) {
  AtomicRule Rule{
      Def,
      AtomicAnswer(indexIn(AnswerNames, Def->getValueAsString("Answer"), Def)),
      nullptr,
      setOf(Def, "Operations", AtomicOperationNames),
      setOf(Def, "Types", AtomicTypeNames),
      setOf(Def, "Spaces", AtomicSpaceNames),
      evaluate(M, P, Def->getValueAsDag("Premise"), Def)};
  if (Rule.Answer == AtomicAnswer::Native) {
    Rule.Does = &M.instruction(Def->getValueAsDef("Does"));
    Rule.Spaces = 1U << unsigned(spaceOf(M, *Rule.Does, Def));
    if (!Rule.Does->isOn(P))
      Rule.Holds.reset();
  }
  return Rule;
}

bool covers(const AtomicRule &Rule, AtomicCase Case) {
  return Rule.Operations >> Case.Operation & Rule.Types >> unsigned(Case.Type) &
         Rule.Spaces >> unsigned(Case.Space) & 1;
}

} // namespace

void forEachCase(const AtomicRule &Rule, function_ref<void(AtomicCase)> Visit) {
  auto Members = [](uint32_t Set) {
    return make_filter_range(seq<uint8_t>(bit_width(Set)),
                             [Set](uint8_t Bit) { return Set >> Bit & 1; });
  };
  for (uint8_t Operation : Members(Rule.Operations))
    for (uint8_t Type : Members(Rule.Types))
      if (AtomicOperationNames[Operation].starts_with('f') ==
          (AtomicType(Type) > AtomicType::I64))
        for (uint8_t Space : Members(Rule.Spaces))
          Visit({Operation, AtomicType(Type), AtomicSpace(Space), 0});
}

unsigned AtomicTable::cellIndex(AtomicCase Case) {
  return (Case.Operation * AtomicTypeNames.size() + unsigned(Case.Type)) *
             AtomicSpaceNames.size() +
         unsigned(Case.Space);
}

AtomicTable::AtomicTable(const Model &M, const Processor &P)
    : On(P), Cells(cellIndex({AtomicOperationNames.size()})) {
  std::vector<const Record *> Loops = M.all("LoopOtherwise");
  if (Loops.size() != 1)
    PrintFatalError("there must be exactly one LoopOtherwise record");
  for (const Record *Def : M.all("Atomic"))
    if (AtomicRule Rule = readRule(M, P, Def);
        Rule.Holds.any() && Def != Loops[0])
      Rules.push_back(Rule);
  Rules.push_back(readRule(M, P, Loops[0]));

  for (const AtomicRule &Rule : Rules)
    forEachCase(Rule, [&](AtomicCase Case) { enter(Rule, Case); });
  for (const AtomicRule &Rule : Rules)
    forEachCase(Rule, [&](AtomicCase Case) { prove(Rule, Case); });
}

void AtomicTable::fail(const AtomicRule &Rule, AtomicCase Case,
                       const FactSets &Facts, const Twine &Why) const {
  while (!Facts[Case.Facts])
    ++Case.Facts;
  PrintFatalError(Rule.Def, "on " + On.Name + ", " + atomicCaseText(Case) +
                                (Case.Facts ? " with " : "") +
                                atomicFactsText(Case.Facts) + " " + Why);
}

void AtomicTable::enter(const AtomicRule &Rule, AtomicCase Case) {
  Cell &Answers = Cells[cellIndex(Case)];
  FactSets Taken;
  for (const FactSets &Facts : Answers)
    Taken |= Facts;
  if (Rule.Answer == AtomicAnswer::Loop) {
    Answers[unsigned(Rule.Answer)] = ~Taken;
    return;
  }
  if ((Taken & Rule.Holds).any())
    for (const AtomicRule &Earlier : ArrayRef(Rules.data(), &Rule)) {
      FactSets Both = Earlier.Holds & Rule.Holds;
      if (covers(Earlier, Case) && Both.any() &&
          (Earlier.Answer != Rule.Answer || Earlier.Does != Rule.Does)) {
        PrintNote(Earlier.Def->getLoc(), "the other answer is here");
        fail(Rule, Case, Both, "has two answers");
      }
    }
  Answers[unsigned(Rule.Answer)] |= Rule.Holds;
}

void AtomicTable::prove(const AtomicRule &Rule, AtomicCase Case) const {
  FactSets Facts = Rule.Holds & factsFor(Case, Rule.Answer);
  auto Require = [&](const FactSets &Faulty, const char *Otherwise) {
    if (Faulty.any())
      fail(Rule, Case, Faulty, Otherwise);
  };
  auto RequireThat = [&](bool Holds, const char *Otherwise) {
    Require(Holds ? FactSets() : Facts, Otherwise);
  };
  auto NotNative = [&](AtomicCase Piece) {
    return ~factsFor(Piece, AtomicAnswer::Native);
  };
  unsigned Bits = AtomicTypeBits[unsigned(Case.Type)];
  StringRef Operation = AtomicOperationNames[Case.Operation];

  switch (Rule.Answer) {
  case AtomicAnswer::Native:
    RequireThat(Bits >= 32, "is narrower than any instruction");
    return Require(withFact(Facts, AtomicFact::ResultUnused, true) &
                       NotNative(Case),
                   "is not native, though it is with its result used");
  case AtomicAnswer::Dispatch:
    return Require(
        Facts & NotNative({Case.Operation, Case.Type, AtomicSpace::Global}),
        "gains nothing by dispatch: it is not native in global memory");
  case AtomicAnswer::CheckPrivate:
    return Require(Facts & setsWith(AtomicFact::NeverPrivate),
                   "would be checked for ever");
  case AtomicAnswer::Widen:
    return RequireThat(
        Bits < 32 && is_contained({"cmpxchg", "and", "or", "xor"}, Operation),
        "cannot be widened");
  case AtomicAnswer::Plain:
    return RequireThat(Case.Space == AtomicSpace::Private,
                       "would lose updates as a plain access");
  case AtomicAnswer::Loop:
    RequireThat(Operation != "cmpxchg", "has no instruction");
    AtomicCase Swap{0, Bits == 64 ? AtomicType::I64 : AtomicType::I32,
                    Case.Space};
    return Require(withFact(Facts, AtomicFact::ResultUnused, false) &
                       NotNative(Swap),
                   "needs a compare-and-swap that is not native");
  }
}

} // namespace gfxgen::gen
