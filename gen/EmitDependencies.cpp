// Emits the tables of wait counters, events and hazards.

#include "Emitter.h"
#include "Hazards.h"

#include "llvm/TableGen/Error.h"

#include <set>

using namespace llvm;

namespace gfxgen::gen {
namespace {

class DependencyWriter {
public:
  explicit DependencyWriter(const Model &M);
  void write(raw_ostream &OS);

private:
  struct Event {
    const Record *Def;
    InstructionTest Test;
    bool Happens[2];
  };

  std::vector<const Record *> limited(StringRef Class, size_t Room) const;
  std::vector<std::string> counterRows(ArrayRef<const Record *> Own,
                                       const Processor &P) const;
  std::vector<std::string> queueRows(ArrayRef<const Record *> Own,
                                     uint32_t &Uncounted) const;
  unsigned addInstruction(const Instruction &I, const Processor &P,
                          const HazardSet &Set, uint32_t Uncounted);
  std::string addProcessor(const Processor &P);

  const Model &M;
  std::vector<const Record *> AllCounters, AllQueues, EventDefs;
  std::vector<Event> Events;
  std::vector<std::pair<InstructionTest, uint32_t>> Awaited;
  Table Counters, Queues, Hazards, Roles, Instrs, OfOpcode;
  StringMap<unsigned> KnownInstrs; ///< By their bytes, which is quicker.
};

std::vector<const Record *> DependencyWriter::limited(StringRef Class,
                                                      size_t Room) const {
  std::vector<const Record *> Defs = M.all(Class);
  if (Defs.size() > Room)
    PrintFatalError(Defs[Room], "the tables have room for " + Twine(Room) +
                                    " records of class " + Class);
  return Defs;
}

DependencyWriter::DependencyWriter(const Model &M)
    : M(M), AllCounters(M.all("Counter")),
      AllQueues(limited("Queue", MaxQueues)),
      EventDefs(limited("Event", MaxEvents)) {
  for (const Record *Def : EventDefs)
    Events.push_back({Def,
                      InstructionTest(M, Def),
                      {Def->getValueAsBit("WithoutResult"),
                       Def->getValueAsBit("WithResult")}});
  for (const Record *Def : M.all("Awaits")) {
    uint32_t Set = 0;
    for (const Record *Event : Def->getValueAsListOfDefs("Events"))
      Set |= 1U << (find(EventDefs, Event) - EventDefs.begin());
    Awaited.emplace_back(InstructionTest(M, Def), Set);
  }
}

std::vector<std::string>
DependencyWriter::counterRows(ArrayRef<const Record *> Own,
                              const Processor &P) const {
  if (Own.size() > MaxCounters)
    PrintFatalError(P.Def, "too many counters");
  std::vector<std::string> Rows;
  for (const Record *Def : Own) {
    const Record *Wait = Def->getValueAsDef("Wait");
    if (!M.instruction(Wait).isOn(P))
      PrintFatalError(Def, Wait->getName() + " is missing on " + P.Name);
    const Record *Carrier = Def->getValueAsOptionalDef("CarriedIn");
    int64_t Idle = 0;
    for (const Record *Other : Own) {
      if (Other->getValueAsDef("Wait") != Wait)
        continue;
      if (Idle & Other->getValueAsInt("Mask"))
        PrintFatalError(Other,
                        "it shares bits with another counter on " + P.Name);
      Idle |= Other->getValueAsInt("Mask");
    }
    const Record *Joint = Wait, *Partner = Wait;
    int64_t Shift = 0;
    for (const Record *Each : M.all("JointWait")) {
      if (Each->getValueAsDef("High") != Def ||
          !M.instruction(Each->getValueAsDef("Wait")).isOn(P))
        continue;
      Joint = Each->getValueAsDef("Wait");
      Partner = Each->getValueAsDef("Low")->getValueAsDef("Wait");
      Shift = Each->getValueAsInt("Shift");
    }
    Rows.push_back(braces(enumerator("Opcode", M.indexOf(Wait)),
                          Def->getValueAsInt("Mask"), Idle,
                          Def->getValueAsBit("DrainedAtCalls"),
                          Carrier ? Carrier->getValueAsInt("Mask") : 0,
                          enumerator("Opcode", M.indexOf(Joint)),
                          enumerator("Opcode", M.indexOf(Partner)), Shift));
  }
  return Rows;
}

std::vector<std::string>
DependencyWriter::queueRows(ArrayRef<const Record *> Own,
                            uint32_t &Uncounted) const {
  std::vector<std::string> Rows;
  for (const Record *Def : AllQueues) {
    uint32_t Members = 0;
    for (auto [Index, Event] : enumerate(EventDefs))
      Members |= uint32_t(Event->getValueAsDef("In") == Def) << Index;
    std::vector<const Record *> Choices = Def->getValueAsListOfDefs("Counters");
    for (const Record *Counter : Own)
      replace(Choices, Counter->getValueAsOptionalDef("Replaces"), Counter);
    auto Chosen = find_if(Choices, [&](const Record *Choice) {
      return is_contained(Own, Choice);
    });
    bool Counted = Chosen != Choices.end();
    if (!Counted)
      Uncounted |= std::exchange(Members, 0);
    const size_t Counter = Counted ? find(Own, *Chosen) - Own.begin() : 0;
    const auto *Later = find(Own, Def->getValueAsOptionalDef("ImpliedBy"));
    Rows.push_back(braces(
        Members, Counter, Later != Own.end() ? Later - Own.begin() : Counter,
        Def->getValueAsBit("InOrder"), Def->getValueAsBit("HoldsSources")));
  }
  return Rows;
}

unsigned DependencyWriter::addInstruction(const Instruction &I,
                                          const Processor &P,
                                          const HazardSet &Set,
                                          uint32_t Uncounted) {
  InstrDependencies D{};
  std::vector<HazardRole> Own;
  if (!I.on(P).Forms.empty()) {
    Own = Set.describe(I, D);
    for (auto [Index, E] : enumerate(Events))
      for (unsigned HasResult : {0, 1})
        if (E.Happens[HasResult] && E.Test.isMetBy(I, P))
          D.Events[HasResult] |= 1U << Index;
    for (const auto &[Test, Which] : Awaited)
      if (Test.isMetBy(I, P))
        D.Awaits |= Which;
  }
  if ((D.Events[0] | D.Events[1]) & Uncounted)
    PrintFatalError(I.Def, "no counter of " + P.Name + " counts " + I.name());

  SmallVector<uint64_t, 32> Key = {D.Passes, D.Events[0], D.Events[1],
                                   D.Awaits};
  for (const HazardRole &R : Own)
    Key.append({R.Operands | uint64_t(R.First) << 32 | uint64_t(R.Count) << 48,
                R.Distance | uint64_t(R.Hazard) << 16 |
                    uint64_t(R.Plays) << 24 | uint64_t(R.Implicit) << 32 |
                    uint64_t(R.MinSize) << 40 | uint64_t(R.OnlyModified) << 48 |
                    uint64_t(R.OnlyReplaced) << 49});
  auto [Entry, IsNew] = KnownInstrs.try_emplace(StringRef(
      reinterpret_cast<const char *>(Key.data()), Key.size_in_bytes()));
  if (!IsNew)
    return Entry->second;
  std::vector<std::string> Rows;
  Rows.reserve(Own.size());
  for (const HazardRole &R : Own)
    Rows.push_back(braces(R.Operands, R.First, R.Count, R.Distance, R.Hazard,
                          enumerator("HazardRole::Part", R.Plays), R.Implicit,
                          R.MinSize, R.OnlyModified, R.OnlyReplaced));
  return Entry->second =
             Instrs.add(braces(D.Starts, D.Ends, D.Passes, D.Clears,
                               braces(D.Events[0], D.Events[1]), D.Awaits,
                               Roles.add(Rows), Rows.size()));
}

std::string dualLimits(const Model &M, const Processor &P, unsigned Bytes) {
  constexpr StringRef Ports[] = {"Dst", "Src0", "Src1", "Src2"};
  int64_t Banks[std::size(Ports)] = {}, Scalars = 0, SgprsOfHalf = 0;
  bool XSparesY = false;
  for (const Record *Def : M.all("DualLimit")) {
    if (!M.requirement(Def).isMetBy(P.Has) ||
        !is_contained<int64_t>({0, Bytes}, Def->getValueAsInt("Bytes")))
      continue;
    auto Tighten = [&](int64_t &Limit, StringRef Field) {
      if (int64_t Own = Def->getValueAsInt(Field))
        Limit = Limit ? std::min(Limit, Own) : Own;
    };
    for (const Record *Port : Def->getValueAsListOfDefs("Ports")) {
      const StringRef *Found = find(Ports, Port->getName());
      if (Found == std::end(Ports) ||
          !isPowerOf2_64(Def->getValueAsInt("Banks")))
        PrintFatalError(Def, "a port is Dst or one of three sources, and its "
                             "banks are a power of two");
      Tighten(Banks[Found - Ports], "Banks");
    }
    Tighten(Scalars, "Scalars");
    Tighten(SgprsOfHalf, "SgprsOfHalf");
    XSparesY |= Def->getValueAsBit("XSparesY");
  }
  return braces(Bytes, Banks[0], braces(Banks[1], Banks[2], Banks[3]), Scalars,
                SgprsOfHalf, XSparesY);
}

std::string dualLimits(const Model &M, const Processor &P) {
  std::set<unsigned> Lengths;
  for (const Instruction &I : M.instructions())
    for (const FormData &F : I.on(P).Forms)
      if (F.Head.Slot != DualSlot::None)
        Lengths.insert(F.Head.Bytes);
  if (Lengths.size() > std::extent_v<decltype(ProcessorDependencies::Dual)>)
    PrintFatalError(P.Def, "its dual instructions have too many lengths");
  std::string Rows;
  for (const unsigned Bytes : Lengths)
    Rows += dualLimits(M, P, Bytes) + ",";
  return "{" + Rows + "}";
}

std::string DependencyWriter::addProcessor(const Processor &P) {
  std::vector<const Record *> Own = AllCounters;
  erase_if(Own, [&](const Record *Def) {
    return !M.requirement(Def).isMetBy(P.Has);
  });
  for (const Record *Counter : std::vector(Own))
    erase(Own, Counter->getValueAsOptionalDef("Replaces"));
  uint32_t Uncounted = 0;
  unsigned FirstQueue = Queues.add(queueRows(Own, Uncounted));
  HazardSet Set(M, P);
  std::vector<std::string> HazardRows, Row;
  for (const HazardInfo &H : Set.hazards())
    HazardRows.push_back(braces(
        H.Cures, H.First, H.Count, H.Distance, enumerator("Opcode", H.Remedy),
        H.RemedyOperand, H.Mode, H.NotMode, H.Follows, H.Together,
        enumerator("HazardLink", H.Link), H.SameRegister, H.InPairs,
        H.ExceptRepeats, H.OpenAtEntry, H.ClosedAtCalls, H.IsStage,
        H.OnlyDual));
  for (const Instruction &I : M.instructions())
    Row.push_back(std::to_string(addInstruction(I, P, Set, Uncounted)));
  return braces(OfOpcode.add(Row), Counters.add(counterRows(Own, P)),
                FirstQueue, Hazards.add(HazardRows), Own.size(),
                AllQueues.size(), HazardRows.size(), dualLimits(M, P));
}

void DependencyWriter::write(raw_ostream &OS) {
  OS << "const ProcessorDependencies DependenciesOfProcessor[] = {\n";
  for (const Processor &P : M.processors())
    OS << addProcessor(P) << ",\n";
  OS << "};\n\nstd::span<const EventInfo> events() {\n"
     << "  static constexpr EventInfo All[] = {\n";
  for (const Event &E : Events) {
    int64_t Drains = 0;
    for (const Record *Drain : E.Def->getValueAsListOfDefs("Drains"))
      Drains |= Drain->getValueAsInt("Mask");
    OS << braces(find(AllQueues, E.Def->getValueAsDef("In")) -
                     AllQueues.begin(),
                 Drains, E.Def->getValueAsBit("IfInvariant"),
                 E.Def->getValueAsBit("WritesInOrder"), E.Happens[1])
       << ",\n";
  }
  OS << "  };\n  return All;\n}\n\n";
  Counters.write(OS, "CounterInfo Counters");
  Queues.write(OS, "QueueInfo Queues");
  Hazards.write(OS, "HazardInfo Hazards");
  Roles.write(OS, "HazardRole HazardRoles");
  Instrs.write(OS, "InstrDependencies Dependencies");
  OfOpcode.write(OS, "uint16_t DependenciesOfOpcode");
}

const Emitter Tables("Dependencies.inc", [](const Model &M, raw_ostream &OS) {
  DependencyWriter(M).write(OS);
});

} // namespace
} // namespace gfxgen::gen
