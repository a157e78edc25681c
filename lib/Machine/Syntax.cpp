#include "Machine/Syntax.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

#include <charconv>

using namespace llvm;

namespace gfxgen {
namespace {

/// Gathers the many short pieces of a line, for each of which a stream would
/// check its room and call memcpy.
class LineWriter {
public:
  explicit LineWriter(raw_ostream &OS) : OS(OS) {}
  LineWriter(const LineWriter &) = delete;
  ~LineWriter() { flush(); }

  raw_ostream &flush() { return OS.write(Bytes, std::exchange(Size, 0)); }
  LineWriter &operator<<(char C) {
    *reserve() = C;
    ++Size;
    return *this;
  }
  LineWriter &operator<<(const char *Text) {
    for (; *Text; ++Text)
      *this << *Text;
    return *this;
  }
  template <int Base = 10> void number(auto Value) {
    char *Next = reserve();
    Size = std::to_chars(Next, Next + LongestPiece, Value, Base).ptr - Bytes;
  }
  /// The length of a register's number cannot be predicted, so do not branch.
  void index(unsigned Value) {
    if (Value > 99)
      return number(Value);
    char *Next = reserve();
    Next[0] = char('0' + Value / 10);
    Next[Value > 9] = char('0' + Value % 10);
    Size += 1 + (Value > 9);
  }

private:
  static constexpr size_t Room = 128, LongestPiece = 12;
  char *reserve() {
    if (Size > Room)
      flush();
    return Bytes + Size;
  }

  raw_ostream &OS;
  size_t Size = 0;
  char Bytes[Room + LongestPiece];
};

void printHex(LineWriter &OS, uint32_t Value) {
  (OS << "0x").number<16>(Value);
}

/// Writes Template with Value in place of "{}", "{x}" or "{8}".
void fill(LineWriter &OS, const char *Template, int32_t Value) {
  for (; *Template; ++Template) {
    if (*Template != '{') {
      OS << *Template;
    } else if (*++Template == 'x') {
      printHex(OS, Value);
      ++Template;
    } else if (*Template == '8') {
      OS.flush() << format_hex_no_prefix(uint32_t(Value), 8);
      ++Template;
    } else {
      OS.number(Value);
    }
  }
}

/// Calls Begin first, unless the format has no text for that value.
void printFormatted(LineWriter &OS, unsigned Index, uint32_t Value,
                    auto Begin) {
  const NumberFormat &Format = tables::Formats[Index];
  if (!Value && Format.IsSilentAtZero)
    return;
  bool Matched = false, Begun = false;
  const auto Print = [&](uint32_t Text, int32_t Number) {
    if (!tables::Strings[Text])
      return;
    if (!std::exchange(Begun, true))
      Begin();
    fill(OS, tables::Strings + Text, Number);
  };
  for (const FormatPiece &Piece : Format.pieces()) {
    if (!Piece.appliesTo(Value))
      continue;
    if (std::exchange(Matched, true))
      Print(Format.Separator, 0);
    Print(Piece.Text, extractBits(Value, Piece.Shown) + Piece.Add);
  }
  if (!Matched)
    Print(Format.Otherwise, Value);
}

void writeRegister(LineWriter &OS, unsigned Number, unsigned Size) {
  const RegisterInfo *Reg = findRegister(Number);
  if (!Reg) {
    OS.flush() << "<register " << Number << '>';
    return;
  }
  unsigned First = Number - Reg->Number;
  OS << tables::Strings + Reg->NameOffset;
  if (!Reg->IsFile) {
    OS << (Size >= Reg->Size ? "" : First ? "_hi" : "_lo");
  } else if (Size == 1) {
    OS.index(First);
  } else {
    (OS << '[').index(First);
    (OS << ':').index(First + Size - 1);
    OS << ']';
  }
}

/// Assembly names a register within its page.
void printInPage(LineWriter &OS, unsigned Number, unsigned Size) {
  if (Number < reg::V0 + hw::VgprsInPage || Number >= reg::A0)
    return writeRegister(OS, Number, Size);
  writeRegister(OS, reg::V0 + (Number - reg::V0) % hw::VgprsInPage, Size);
  writeRegister(OS << " /*", Number, Size);
  OS << "*/";
}

class InstPrinter {
public:
  InstPrinter(raw_ostream &OS, const Match &M, ReferencePrinter PrintReference)
      : OS(OS), M(M), PrintReference(PrintReference) {}
  void print();

private:
  void separate(FieldLayout Layout);
  void printField(const Field &F);
  void printList(std::span<const Field> List);
  void printGroup(std::span<const Field> Group);
  void printOperand(unsigned Index);
  void printValue(unsigned Index);
  void printReference(Operand Op) {
    OS.flush();
    PrintReference(Op);
  }

  LineWriter OS;
  const Match &M;
  ReferencePrinter PrintReference;
  bool AfterOperand = false;
};

void InstPrinter::separate(FieldLayout Layout) {
  if (Layout == FieldLayout::Joined)
    return;
  bool IsOperand = Layout != FieldLayout::Named;
  if (IsOperand && AfterOperand)
    OS << ',';
  OS << ' ';
  AfterOperand |= IsOperand;
}

void InstPrinter::printValue(unsigned Index) {
  auto [Op, Classes, Code] = M.Operands[Index];
  if (Op.isPhys())
    printInPage(OS, Op.Value, M.Info->is(trait::IndexedByM0) ? 1 : Op.Size);
  else if (!Op.isImm())
    printReference(Op);
  else if (Code == MatchedOperand::LiteralCode)
    printHex(OS, literalBits(Op, M.Info->operand(Index).Type));
  else if (const auto *Float =
               std::ranges::find(InlineFloats, Code, &InlineFloat::Code);
           Float != std::end(InlineFloats))
    OS << Float->Text;
  else
    OS.number(int16_t(Op.Value));
}

void InstPrinter::printOperand(unsigned Index) {
  Operand Op = M.Operands[Index].Op;
  if (!Op.Mods && !M.Chosen->NamesHalves)
    return printValue(Index);
  // Modifiers that the form prints in lists do not go around the operand.
  unsigned Mods = Op.Mods;
  if (Mods)
    for (const Field &F : M.Chosen->fields())
      if (F.Layout == FieldLayout::Listed && F.Operand == Index)
        Mods &= ~F.Value;
  bool Abs = Mods & mod::Abs;
  // A minus sign would become part of a constant.
  bool SpellsNeg = (Mods & mod::Neg) && !Abs && !Op.isPhys();
  bool Sext = Mods & mod::Sext;
  if (Mods & mod::Neg)
    OS << (SpellsNeg ? "neg(" : "-");
  if (Sext || Abs)
    OS << (Sext ? "sext(" : "|");
  printValue(Index);
  if (M.Chosen->NamesHalves && is16Bit(M.Info->operand(Index).Type) &&
      (M.Operands[Index].Classes & accept::Vgpr))
    OS << (Op.Mods & mod::LoFromHi ? ".h" : ".l");
  if (Abs || SpellsNeg || Sext)
    OS << (Abs ? '|' : ')');
}

void InstPrinter::printField(const Field &F) {
  if (F.Kind == FieldKind::Code && !M.Operands[F.Operand].Op.isNone()) {
    separate(F.Layout);
    return printOperand(F.Operand);
  }
  if (F.Kind == FieldKind::Distance) {
    separate(F.Layout);
    if (Operand Op = M.Operands[F.Operand].Op; Op.isImm())
      OS.number(Op.Value);
    else
      printReference(Op);
    return;
  }
  uint32_t Value = M.valueOf(F);
  if (F.Kind == FieldKind::Flags)
    Value = (Value & F.Value) >> F.Shift;
  printFormatted(OS, F.Format, Value, [&] { separate(F.Layout); });
}

void InstPrinter::printList(std::span<const Field> List) {
  if (none_of(List, [&](const Field &F) {
        return M.Operands[F.Operand].Op.Mods & F.Value;
      }))
    return;
  printFormatted(OS << ' ', List.front().Format, 0, [] {});
  OS << ":[";
  interleave(
      List, [&](const Field &F) { OS.number(M.valueOf(F)); },
      [&] { OS << ','; });
  OS << ']';
}

void InstPrinter::printGroup(std::span<const Field> Group) {
  size_t Count = count_if(Group, [&](const Field &F) {
    return !M.Operands[F.Operand].Op.isNone();
  });
  separate(FieldLayout::Grouped);
  OS << (Count > 1 ? "[" : "");
  interleave(
      Group.first(Count), [&](const Field &F) { printOperand(F.Operand); },
      [&] { OS << ", "; });
  OS << (Count > 1 ? "]" : "");
}

void InstPrinter::print() {
  std::span<const Field> Rest = M.Chosen->fields();
  while (!Rest.empty()) {
    const Field &F = Rest.front();
    bool InRun =
        F.Layout == FieldLayout::Listed || F.Layout == FieldLayout::Grouped;
    size_t Count = 1;
    while (InRun && Count != Rest.size() && Rest[Count].Layout == F.Layout &&
           Rest[Count].Format == F.Format)
      ++Count;
    if (F.Layout == FieldLayout::Listed)
      printList(Rest.first(Count));
    else if (F.Layout == FieldLayout::Grouped)
      printGroup(Rest.first(Count));
    else if (F.Layout != FieldLayout::Hidden)
      printField(F);
    Rest = Rest.subspan(Count);
  }
}

} // namespace

void printAssembly(raw_ostream &OS, const Match &M,
                   ReferencePrinter PrintReference) {
  InstPrinter(OS << M.Chosen->mnemonic(), M, PrintReference).print();
}

void printRegister(raw_ostream &OS, unsigned Number, unsigned Size) {
  LineWriter Line(OS);
  writeRegister(Line, Number, Size);
}

void printSymbol(raw_ostream &OS, StringRef Name) {
  const auto IsPlain = [](char C) {
    return isAlnum(C) || C == '_' || C == '.';
  };
  const StringRef Stem = Name.ltrim('.');
  if (!Stem.empty() && !isDigit(Stem.front()) && all_of(Name, IsPlain)) {
    OS << Name;
    return;
  }
  OS << '"';
  for (const char C : Name) {
    if (C == '"' || C == '\\')
      OS << '\\';
    OS << C;
  }
  OS << '"';
}

void printSymbolUse(raw_ostream &OS, const SymbolUse &Use) {
  static constexpr const char *Parts[] = {"@abs32@lo",      "@abs32@hi",
                                          "@rel32@lo",      "@rel32@hi",
                                          "@gotpcrel32@lo", "@gotpcrel32@hi"};
  printSymbol(OS, Use.Global.spelling());
  OS << Parts[unsigned(Use.Part)];
  if (Use.Addend)
    OS << (Use.Addend > 0 ? "+" : "") << Use.Addend;
}

} // namespace gfxgen
