// Emits the atomics table, for the compiler and for the manual.

#include "AtomicTable.h"
#include "Emitter.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/TableGen/Error.h"

#include <map>

using namespace llvm;

namespace gfxgen::gen {
namespace {

/// Of a record from a multiclass, the line that asked for it.
std::string placeOf(const Record *Def) {
  return SrcMgr.getFormattedLocationNoOffset(Def->getLoc().back());
}

uint64_t wordOf(const FactSets &Sets, unsigned Word) {
  return (Sets >> 64 * Word & FactSets(UINT64_MAX)).to_ullong();
}

void emitTable(const Model &M, raw_ostream &OS) {
  Table Rows;
  std::vector<std::string> FirstRows;
  std::string Names;
  DenseMap<const Record *, size_t> NameOffsets;
  for (const Processor &P : M.processors()) {
    AtomicTable Answers(M, P);
    std::vector<std::string> Run;
    for (const AtomicRule &Rule : Answers.rules()) {
      if (NameOffsets.try_emplace(Rule.Def, Names.size()).second)
        Names += placeOf(Rule.Def) + '\0';
      Run.push_back(
          braces(Rule.Operations, Rule.Types, Rule.Spaces,
                 "AtomicAnswer(" + utostr(unsigned(Rule.Answer)) + ")",
                 Rule.Does ? "Opcode::" + Rule.Does->name().str() : "{}",
                 NameOffsets[Rule.Def],
                 braces(wordOf(Rule.Holds, 0), wordOf(Rule.Holds, 1))));
    }
    FirstRows.push_back(utostr(Rows.add(Run)));
  }
  Rows.write(OS, "AtomicRow AtomicRows");
  OS << "const uint16_t FirstAtomicRow[] = {" << join(FirstRows, ",") << "};\n";
  OS << "constexpr std::pair<Opcode, Opcode> GdsTwins[] = {";
  for (const Record *Def : M.all("InGdsAs"))
    OS << "{Opcode::" << Def->getValueAsDef("InLds")->getName()
       << ", Opcode::" << Def->getName() << "},";
  OS << "};\n";
  OS << "const char AtomicRecordNames[] = \"";
  OS.write_escaped(Names) << "\";\n";
}

template <typename Key, typename Value>
using InOrder = MapVector<Key, Value, std::map<Key, unsigned>>;

/// Writes docs/atomic-table.md. Processors that agree everywhere share a
/// column, and operations that agree on all processors share a row.
class Manual {
public:
  void write(const Model &M, raw_ostream &OS) {
    InOrder<std::vector<std::string>, std::vector<StringRef>> Columns;
    for (const Processor &P : M.processors())
      Columns[cellsOf(AtomicTable(M, P))].push_back(P.Name);

    OS << "# Native atomics by processor\n\n"
          "Generated from `td/Atomics.td`; [atomics.md](atomics.md) says how, "
          "and explains the hints.\n\n"
          "`yes` is one instruction, `loop` a compare-and-swap loop, and "
          "`widen` the same operation on 32 bits.\nA letter is one instruction "
          "under its condition below, and a loop otherwise. `dispatch` tests "
          "a flat\naddress and uses the instruction of its space. Private "
          "atomics are a load and a store. A 64-bit flat\natomic first tests "
          "for a private address, unless `!noalias.addrspace` rules that out."
          "\n\n| Operation | Type | Space |";
    for (const auto &[Cells, Names] : Columns)
      OS << ' ' << join(Names, " ") << " |";
    OS << "\n|---|---|---|";
    for (size_t Column = 0; Column < Columns.size(); ++Column)
      OS << "---|";
    OS << '\n';

    std::vector<Row> Rows;
    for (auto [Index, Case] : enumerate(Cases)) {
      Row &R = Rows.emplace_back(
          Row{std::string(AtomicOperationNames[Case.Operation]),
              std::string(AtomicTypeNames[unsigned(Case.Type)]),
              std::string(AtomicSpaceNames[unsigned(Case.Space)])});
      for (const auto &[Cells, Names] : Columns)
        R.push_back(Cells[Index]);
    }
    for (unsigned Key : {2, 1, 0})
      Rows = merge(Rows, Key);
    for (const Row &R : Rows)
      OS << "| " << join(R, " | ") << " |\n";

    OS << "\n| Condition | Needs any one of |\n|---|---|\n";
    for (auto [Index, Text] : enumerate(Legend))
      OS << "| " << letter(Index) << " | " << Text << " |\n";
  }

private:
  using Row = std::vector<std::string>;

  static char letter(size_t Index) { return char('A' + Index); }

  /// Joins the rows that differ only in one column.
  static std::vector<Row> merge(ArrayRef<Row> Rows, unsigned Column) {
    InOrder<Row, Row> Groups;
    for (Row R : Rows) {
      std::string Own = std::exchange(R[Column], "");
      Groups[R].push_back(Own);
    }
    std::vector<Row> Merged;
    for (const auto &[Rest, Own] : Groups)
      Merged.emplace_back(Rest)[Column] = join(Own, ", ");
    return Merged;
  }

  std::string conditionOf(const FactSets &Sets) {
    constexpr unsigned Given = 1U << unsigned(AtomicFact::NeverPrivate);
    Row Ways;
    for (unsigned Facts :
         leastFacts(Given, [&](unsigned Facts) { return Sets[Facts]; }))
      Ways.push_back(atomicFactsText(Facts));
    if (Ways.front().empty())
      return "yes";
    std::string Text = join(Ways, "; ");
    if (!is_contained(Legend, Text))
      Legend.push_back(Text);
    return {letter(find(Legend, Text) - Legend.begin())};
  }

  Row cellsOf(const AtomicTable &Answers) {
    Row Cells;
    Cases.clear();
    forEachCase(Answers.rules().back(), [&](AtomicCase Case) {
      if (Case.Space == AtomicSpace::Private)
        return;
      Cases.push_back(Case);
      const FactSets &Native = Answers.factsFor(Case, AtomicAnswer::Native);
      const FactSets &Dispatch = Answers.factsFor(Case, AtomicAnswer::Dispatch);
      bool Widens = Answers.factsFor(Case, AtomicAnswer::Widen).any();
      Cells.push_back(Native.any()     ? conditionOf(Native)
                      : Dispatch.any() ? "dispatch " + conditionOf(Dispatch)
                      : Widens         ? "widen"
                                       : "loop");
    });
    return Cells;
  }

  std::vector<AtomicCase> Cases;
  Row Legend;
};

const Emitter ForCompiler("Atomics.inc", emitTable);
const Emitter ForManual("atomic-table.md", [](const Model &M, raw_ostream &OS) {
  Manual().write(M, OS);
});

} // namespace
} // namespace gfxgen::gen
