// Emits the tables of processors, registers, instructions and forms. They refer
// to each other by index, so that loading them takes no relocation.

#include "Emitter.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gfxgen::gen {
namespace {

class TableWriter {
public:
  explicit TableWriter(const Model &M) : M(M) {}
  void write(raw_ostream &OS);

private:
  unsigned intern(StringRef Text);
  std::string addForm(const FormData &F);
  unsigned addInfo(const Instruction &I, const Realization &R);
  unsigned addCodes(const Processor &P);
  std::string addProcessor(const Processor &P);
  std::string addFormat(const Record *Def);
  std::string addRegister(const Record *Def);
  std::string addMode(const Record *Def);

  const Model &M;
  StringMap<unsigned> Offsets;
  std::string Strings;
  unsigned StringBytes = 0;
  Table Operands, Fields, FormOperands, Forms, Infos, InfoOfOpcode, Codes,
      Pieces;
  DenseMap<const Realization *, unsigned> InfoOf;
};

unsigned TableWriter::intern(StringRef Text) {
  auto [Entry, IsNew] = Offsets.try_emplace(Text, StringBytes);
  if (IsNew) {
    raw_string_ostream OS(Strings);
    (OS << '"').write_escaped(Text) << "\\0\"\n";
    StringBytes += Text.size() + 1;
  }
  return Entry->second;
}

std::string TableWriter::addForm(const FormData &F) {
  std::vector<std::string> FieldRows, OperandRows;
  for (const Field &Part : F.Fields)
    FieldRows.push_back(braces(Part.Value, Part.Format,
                               enumerator("FieldKind", Part.Kind),
                               enumerator("FieldLayout", Part.Layout),
                               Part.Operand, Part.Lo, Part.Width, Part.Shift));
  for (const FormOperand &Operand : F.Operands)
    OperandRows.push_back(braces(Operand.Accepts, Operand.Mods, Operand.Size,
                                 Operand.SameAs, Operand.Page));
  const Form &Head = F.Head;
  return braces(braces(Head.Bits[0], Head.Bits[1], Head.Bits[2], Head.Bits[3]),
                intern(F.Mnemonic), Head.Flags, Fields.add(FieldRows),
                FormOperands.add(OperandRows), FieldRows.size(),
                OperandRows.size(), Head.Bytes, Head.IsGeneral,
                Head.NamesHalves, enumerator("DualSlot", Head.Slot));
}

unsigned TableWriter::addInfo(const Instruction &I, const Realization &R) {
  auto [Entry, IsNew] = InfoOf.try_emplace(&R);
  if (!IsNew)
    return Entry->second;
  std::vector<std::string> OperandRows, FormRows;
  for (const OperandInfo &Operand : R.Operands)
    OperandRows.push_back(braces(enumerator("Role", Operand.Name),
                                 enumerator("OperandType", Operand.Type),
                                 braces(Operand.Sizes[0], Operand.Sizes[1]),
                                 Operand.Accepts, Operand.Mods, Operand.Fixed,
                                 Operand.TiedTo));
  for (const FormData &F : R.Forms)
    FormRows.push_back(addForm(F));
  const InstrInfo &Info = R.Info;
  Entry->second = Infos.add(braces(
      Info.Traits, intern(I.name()), Info.Flags, Info.MinOffset, Info.MaxOffset,
      Operands.add(OperandRows), Forms.add(FormRows), Info.Latency, Info.Passes,
      Info.ReadsEarly, enumerator("Opcode", Info.Swapped),
      braces(enumerator("Opcode", Info.IntoExec[0]),
             enumerator("Opcode", Info.IntoExec[1])),
      enumerator("Unit", Info.RunsOn), Info.NumDefs, Info.NumOperands,
      Info.NumOptional, FormRows.size(), Info.Reads, Info.Writes,
      Info.ConstantBus, Info.Available, Info.CanSwap,
      Info.ShortFormTakesLiteral, Info.HasSdwa, Info.CanPair, Info.HasTie));
  return Entry->second;
}

unsigned TableWriter::addCodes(const Processor &P) {
  std::vector<std::string> Row(256, "255");
  for (const Record *Reg : M.all("Register")) {
    int64_t Code = numberOn(P, M.numbers(Reg, "Codes")).Number;
    int64_t Number = Reg->getValueAsInt("Number");
    if (Code < 0 || Number >= 256)
      continue;
    int64_t Count = Reg->getValueAsInt("Size");
    if (Number == 0)
      Count = M.limit(P, "AddressableSgprs");
    else if (!Reg->getValueAsBit("IsFile") && !Reg->getValueAsBit("HasHalves"))
      Count = 1;
    for (int64_t Index = 0; Index != Count; ++Index)
      Row[Number + Index] = std::to_string(Code + Index);
  }
  return Codes.add(Row);
}

std::string TableWriter::addProcessor(const Processor &P) {
  uint64_t Features[2] = {};
  for (auto [Index, Feature] : enumerate(M.all("Feature")))
    Features[Index / 64] |= uint64_t(M.has(P, Feature)) << (Index % 64);
  std::string Limits;
  for (const Record *Limit : M.all("Limit"))
    Limits += std::to_string(P.Limits.at(Limit)) + ",";
  std::vector<std::string> Row;
  for (const Instruction &I : M.instructions())
    Row.push_back(std::to_string(addInfo(I, I.on(P))));
  return braces(braces(braces(Features[0], Features[1])), braces(Limits),
                intern(P.Name),
                intern(join(P.Def->getValueAsListOfStrings("Aliases"), ",")),
                InfoOfOpcode.add(Row), addCodes(P), P.Def->getValueAsInt("Elf"),
                P.Def->getValueAsInt("GenericVersion"));
}

std::string TableWriter::addFormat(const Record *Def) {
  std::vector<std::string> Rows;
  std::vector<StringRef> AtZero;
  for (const Record *Piece : Def->getValueAsListOfDefs("Pieces")) {
    if (Piece->getValueAsInt("Min") <= 0 && Piece->getValueAsInt("Max") >= 0)
      AtZero.push_back(Piece->getValueAsString("Text"));
    Rows.push_back(braces(
        intern(Piece->getValueAsString("Text")), Piece->getValueAsInt("Min"),
        Piece->getValueAsInt("Max"), uint32_t(Piece->getValueAsInt("Tested")),
        uint32_t(Piece->getValueAsInt("Shown")), Piece->getValueAsInt("Add")));
  }
  if (AtZero.size() != 1)
    AtZero.push_back(
        Def->getValueAsString(AtZero.empty() ? "Otherwise" : "Separator"));
  unsigned Separator = intern(Def->getValueAsString("Separator"));
  return braces(Separator, intern(Def->getValueAsString("Otherwise")),
                Pieces.add(Rows), Rows.size(), Def->getValueAsBit("IsClosed"),
                all_of(AtZero, std::mem_fn(&StringRef::empty)));
}

std::string TableWriter::addRegister(const Record *Def) {
  return braces(intern(Def->getValueAsString("Spelling")),
                Def->getValueAsInt("Number"), Def->getValueAsInt("Size"),
                Def->getValueAsBit("IsFile"), Def->getValueAsBit("HasHalves"));
}

std::string TableWriter::addMode(const Record *Def) {
  unsigned Spelling = intern(Def->getValueAsString("Spelling"));
  return braces(Spelling, intern(Def->getValueAsString("Opposite")),
                enumerator("Feature", M.indexOf(Def)),
                enumerator("Feature", M.indexOf(Def->getValueAsDef("Needs"))),
                Def->getValueAsBit("ByDefault"),
                Def->getValueAsBit("ByDefaultUnderHsa"));
}

void TableWriter::write(raw_ostream &OS) {
  auto WriteList = [&](StringRef Type, StringRef Name, const auto &Items,
                       auto Add) {
    OS << "std::span<const " << Type << "> " << Name
       << "() {\n  static constexpr " << Type << " All[] = {\n";
    for (const auto &Item : Items)
      OS << (this->*Add)(Item) << ",\n";
    OS << "  };\n  return All;\n}\n\n";
  };
  WriteList("ProcessorInfo", "processors", M.processors(),
            &TableWriter::addProcessor);
  WriteList("RegisterInfo", "registers", M.all("Register"),
            &TableWriter::addRegister);
  WriteList("ModeInfo", "modes", M.all("Mode"), &TableWriter::addMode);

  OS << "const NumberFormat Formats[] = {\n";
  for (const Record *Format : M.formats())
    OS << addFormat(Format) << ",\n";
  OS << "};\n\n";
  Pieces.write(OS, "FormatPiece Pieces");
  Operands.write(OS, "OperandInfo Operands");
  Fields.write(OS, "Field Fields");
  FormOperands.write(OS, "FormOperand FormOperands");
  Forms.write(OS, "Form Forms");
  Infos.write(OS, "InstrInfo Infos");
  InfoOfOpcode.write(OS, "uint16_t InfoOfOpcode");
  Codes.write(OS, "uint8_t ScalarCodes");
  OS << "const char Strings[] =\n" << Strings << ";\n\n";

  for (const Record *Modifier : M.all("Modifier"))
    if (!Modifier->isAnonymous())
      OS << "static_assert(mod::" << Modifier->getName()
         << " == " << Modifier->getValueAsInt("Mask") << ");\n";
}

const Emitter Tables("Tables.inc", [](const Model &M, raw_ostream &OS) {
  TableWriter(M).write(OS);
});

} // namespace
} // namespace gfxgen::gen
