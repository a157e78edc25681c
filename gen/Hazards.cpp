#include "Hazards.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/TableGen/Error.h"

using namespace llvm;

namespace gfxgen::gen {
namespace {

std::vector<const Record *> without(const Model &M, StringRef Class,
                                    const Record *Def, StringRef List) {
  std::vector<const Record *> Result = M.listed(Def, List);
  erase_if(Result, [&](const Record *R) { return R->isSubClassOf(Class); });
  return Result;
}

/// Whether an operand could be one of the role's registers.
bool mayHold(const Model &M, const OperandInfo &Operand,
             const HazardRole &Role) {
  const int64_t Vgprs = M.records().getDef("V0")->getValueAsInt("Number");
  const int64_t Agprs = M.records().getDef("A0")->getValueAsInt("Number");
  const int64_t End = Role.First + Role.Count;
  return (Operand.accepts(accept::Sgpr | accept::Vcc) && Role.First < Vgprs) ||
         (Operand.accepts(accept::Vgpr | accept::LowVgpr) &&
          Role.First < Agprs && End > Vgprs) ||
         (Operand.accepts(accept::Agpr) && End > Agprs);
}

} // namespace

InstructionTest::InstructionTest(const Model &M, const Record *Def)
    : Facts{M.conditions(without(M, "Instruction", Def, "When")),
            M.conditions(without(M, "Instruction", Def, "Unless"))} {
  for (const Record *Condition : Def->getValueAsListOfDefs("When"))
    if (Condition->isSubClassOf("Instruction") &&
        std::exchange(Only, Condition))
      PrintFatalError(Def, "nothing is two instructions at once");
  for (const Record *Condition : Def->getValueAsListOfDefs("Unless"))
    if (Condition->isSubClassOf("Instruction"))
      Except.push_back(Condition);
}

bool InstructionTest::isMetBy(const Instruction &I, const Processor &P) const {
  return (!Only || Only == I.Def) && Facts.isMetBy(I.on(P).Is | P.Has) &&
         !is_contained(Except, I.Def);
}

std::vector<const Record *> hazardsOf(const Model &M, const Processor &P) {
  std::vector<const Record *> Result = M.all("Hazard");
  erase_if(Result, [&](const Record *Def) {
    Requirement Needs{M.conditions(without(M, "Mode", Def, "When")),
                      M.conditions(without(M, "Mode", Def, "Unless"))};
    for (const Record *Mode : Def->getValueAsListOfDefs("When"))
      if (Mode->isSubClassOf("Mode"))
        Needs.When |= M.conditions(Mode->getValueAsDef("Needs"));
    return !Needs.isMetBy(P.Has);
  });
  return Result;
}

uint8_t HazardSet::readModes(const Record *Def, StringRef List) const {
  uint8_t Result = HazardInfo::None;
  for (const Record *Mode : Def->getValueAsListOfDefs(List))
    if (Mode->isSubClassOf("Mode") &&
        std::exchange(Result, M.indexOf(Mode)) != HazardInfo::None)
      PrintFatalError(Def, List + " has room for only one mode");
  return Result;
}

uint8_t HazardSet::indexOf(const Record *Def, StringRef Member) const {
  const Record *Other = Def->getValueAsOptionalDef(Member);
  if (!Other)
    return HazardInfo::None;
  auto Found = find(Defs, Other);
  if (Found == Defs.end())
    PrintFatalError(Def,
                    P.Name + " has this hazard but not " + Other->getName());
  return Found - Defs.begin();
}

HazardInfo HazardSet::read(const Record *Def) const {
  HazardInfo Info{};
  int64_t Distance = Def->getValueAsInt("Distance");
  if (Distance < 1 || Distance > HazardInfo::Forever)
    PrintFatalError(Def, "a distance lies between 1 and Forever");
  Info.Distance = Distance;
  Info.IsStage = Def->getValueAsListInit("Before")->empty();
  const Record *Remedy = M.records().getDef("S_NOP");
  if (const Record *Fix = Def->getValueAsOptionalDef("Fix")) {
    Remedy = Fix->getValueAsDef("Inserts");
    Info.RemedyOperand = Fix->getValueAsInt("Value");
    for (auto [Index, Other] : enumerate(Defs))
      if (Other->getValueAsOptionalDef("Fix") == Fix)
        Info.Cures |= uint64_t(1) << Index;
  } else if (!Info.IsStage && Distance == HazardInfo::Forever) {
    PrintFatalError(Def, "a hazard that lasts for ever needs a Fix");
  }
  if (!M.instruction(Remedy).isOn(P))
    PrintFatalError(Def, "its remedy " + Remedy->getName() + " is missing on " +
                             P.Name);
  Info.Remedy = Opcode(M.indexOf(Remedy));
  Info.Mode = readModes(Def, "When");
  Info.NotMode = readModes(Def, "Unless");
  Info.Follows = indexOf(Def, "Follows");
  Info.Together = indexOf(Def, "Together");
  auto Link =
      StringSwitch<std::optional<HazardLink>>(Def->getValueAsString("Link"))
          .Case("Same", HazardLink::Same)
          .Case("Any", HazardLink::Any)
          .Case("Inherit", HazardLink::Inherit)
          .Case("Consume", HazardLink::Consume)
          .Default(std::nullopt);
  if (!Link)
    PrintFatalError(Def,
                    "Link is \"Same\", \"Any\", \"Inherit\" or \"Consume\"");
  if (*Link != HazardLink::Same && Info.Follows == HazardInfo::None)
    PrintFatalError(Def, "Link means nothing without Follows");
  Info.Link = *Link;
  Info.SameRegister = Def->getValueAsBit("SameRegister");
  Info.InPairs = Def->getValueAsBit("InPairs");
  Info.ExceptRepeats = Def->getValueAsBit("ExceptRepeats");
  Info.OpenAtEntry = Def->getValueAsBit("OpenAtEntry");
  Info.ClosedAtCalls = Def->getValueAsBit("ClosedAtCalls");
  Info.OnlyDual = Def->getValueAsBit("OnlyDual");
  return Info;
}

void HazardSet::addParties(unsigned Hazard, StringRef List,
                           HazardRole::Part Part) {
  HazardInfo &Info = Infos[Hazard];
  for (const Record *Any : Defs[Hazard]->getValueAsListOfDefs(List)) {
    const Record *Touch = Any->getValueAsDef("Registers");
    const Record *Among = Touch->getValueAsDef("Among");
    Party &Side =
        Parties.emplace_back(Party{InstructionTest(M, Any),
                                   {},
                                   Touch->getValueAsBit("Read"),
                                   Touch->getValueAsBit("Written"),
                                   Touch->getValueAsBit("OnlyImplicit")});
    for (const Record *Name : Touch->getValueAsListOfDefs("Roles"))
      Side.Roles.push_back(Role(M.indexOf(Name)));
    HazardRole &Role = Side.Role;
    Role.First = Among->getValueAsInt("First");
    Role.Count = Among->getValueAsInt("Count");
    Role.Distance = Any->getValueAsInt("Distance");
    if (!Role.Distance)
      Role.Distance = Defs[Hazard]->getValueAsInt("Distance");
    Role.Hazard = Hazard;
    Role.Plays = Part;
    Role.MinSize = Touch->getValueAsInt("MinSize");
    Role.OnlyModified = Touch->getValueAsBit("OnlyModified");
    Role.OnlyReplaced = Touch->getValueAsBit("OnlyReplaced");
    bool Inherits =
        Part == HazardRole::Starts && Info.Link == HazardLink::Inherit;
    if (!Role.Count && Info.SameRegister && Part != HazardRole::Clears &&
        !Inherits)
      PrintFatalError(Defs[Hazard], List + " names no registers, so "
                                           "SameRegister must be false");
    if (Part == HazardRole::Starts) {
      Info.Distance = std::max(Info.Distance, Role.Distance);
      Info.First = Inherits ? Infos[Info.Follows].First : Role.First;
      Info.Count = Inherits ? Infos[Info.Follows].Count : Role.Count;
    }
  }
}

HazardSet::HazardSet(const Model &M, const Processor &P)
    : M(M), P(P), Defs(hazardsOf(M, P)) {
  if (Defs.size() > MaxHazards)
    PrintFatalError(P.Def,
                    "a processor may have " + Twine(MaxHazards) + " hazards");
  for (const Record *State : M.all("State"))
    StateRegisters.push_back(
        State->getValueAsDef("Holder")->getValueAsInt("Number"));
  for (const Record *Def : Defs) {
    Infos.push_back(read(Def));
    std::vector<InstructionTest> &Tests = Counted.emplace_back();
    for (const Record *Any : Def->getValueAsListOfDefs("Counts"))
      Tests.emplace_back(M, Any);
  }
  for (auto [List, Part] : {std::pair("Before", HazardRole::Ends),
                            std::pair("ClearedBy", HazardRole::Clears),
                            std::pair("After", HazardRole::Starts)})
    for (unsigned Hazard = 0; Hazard != Defs.size(); ++Hazard)
      addParties(Hazard, List, Part);
}

void HazardSet::addRoles(const Party &Side, const Realization &R,
                         std::vector<HazardRole> &Roles) const {
  HazardRole Role = Side.Role;
  if (!Role.Count)
    return Roles.push_back(Role);
  for (auto [Index, Operand] : enumerate(R.Operands))
    if ((Index < R.Info.NumDefs ? Side.Written : Side.Read) &&
        !Side.OnlyImplicit && mayHold(M, Operand, Role) &&
        (Side.Roles.empty() || is_contained(Side.Roles, Operand.Name)))
      Role.Operands |= 1U << Index;
  if (Role.Operands)
    Roles.push_back(Role);
  if (!Side.Roles.empty() || Role.OnlyModified || Role.OnlyReplaced ||
      Role.MinSize > 1)
    return;
  unsigned States =
      (Side.Read ? R.Info.Reads : 0) | (Side.Written ? R.Info.Writes : 0);
  Role.Operands = 0;
  for (auto [Index, Register] : enumerate(StateRegisters))
    if ((States >> Index & 1) && Register - Role.First < Role.Count) {
      Role.Implicit = Register;
      Roles.push_back(Role);
    }
}

std::vector<HazardRole> HazardSet::describe(const Instruction &I,
                                            InstrDependencies &Result) const {
  std::vector<HazardRole> Roles;
  for (const Party &Side : Parties)
    if (Side.Test.isMetBy(I, P))
      addRoles(Side, I.on(P), Roles);
  for (const HazardRole &Role : Roles)
    (Role.Plays == HazardRole::Starts ? Result.Starts
     : Role.Plays == HazardRole::Ends ? Result.Ends
                                      : Result.Clears) |= uint64_t(1)
                                                          << Role.Hazard;
  for (auto [Index, Tests] : enumerate(Counted))
    if (Infos[Index].Distance != HazardInfo::Forever &&
        (Tests.empty() || any_of(Tests, [&](const InstructionTest &Test) {
           return Test.isMetBy(I, P);
         })))
      Result.Passes |= uint64_t(1) << Index;
  return Roles;
}

} // namespace gfxgen::gen
