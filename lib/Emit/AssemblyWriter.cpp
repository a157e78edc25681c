// Writes an image as text that llvm-mc assembles to the same bytes.

#include "Emit/Image.h"
#include "Machine/Syntax.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace llvm::ELF;

namespace gfxgen {
namespace {

class AssemblyWriter {
public:
  AssemblyWriter(const Image &Object, SmallVectorImpl<char> &Out)
      : Object(Object), OS(Out) {}
  void write();

private:
  raw_ostream &directive(StringRef Name, const Symbol &About);
  void switchTo(uint32_t Index);
  void printAttributes(const Symbol &About);
  void printAddress(const Symbol &Base, int64_t Addend,
                    StringRef Modifier = "");
  void printBytes(const Chunk &Piece, uint64_t From, uint64_t To);
  void printData(const Chunk &Piece);
  void printChunk(const Chunk &Piece);
  void printUnplaced(const Symbol &About);

  const Image &Object;
  raw_svector_ostream OS;
  uint32_t Current = NoIndex;
};

raw_ostream &AssemblyWriter::directive(StringRef Name, const Symbol &About) {
  printSymbol(OS << '\t' << Name << '\t', About.Name);
  return OS;
}

StringRef typeName(uint32_t Type) {
  switch (Type) {
  case SHT_NOBITS:
    return "nobits";
  case SHT_INIT_ARRAY:
    return "init_array";
  case SHT_FINI_ARRAY:
    return "fini_array";
  default:
    return "progbits";
  }
}

void AssemblyWriter::switchTo(uint32_t Index) {
  if (std::exchange(Current, Index) == Index)
    return;
  const Section &Next = Object.Sections[Index];
  if (Next.Name == ".text" && Next.Group.empty()) {
    OS << "\t.text\n";
    return;
  }
  printSymbol(OS << "\t.section\t", Next.Name);
  OS << ",\"";
  constexpr std::pair<uint32_t, char> Letters[] = {
      {SHF_ALLOC, 'a'}, {SHF_EXECINSTR, 'x'}, {SHF_WRITE, 'w'},
      {SHF_MERGE, 'M'}, {SHF_STRINGS, 'S'},   {SHF_GROUP, 'G'}};
  for (const auto &[Flag, Letter] : Letters)
    if (Next.Kind.Flags & Flag)
      OS << Letter;
  OS << "\",@" << typeName(Next.Kind.Type);
  if (Next.Kind.Flags & SHF_MERGE)
    OS << ',' << Next.Kind.EntrySize;
  if (!Next.Group.empty()) {
    printSymbol(OS << ',', Next.Group);
    OS << ",comdat";
  }
  OS << '\n';
}

void AssemblyWriter::printAttributes(const Symbol &About) {
  if (About.Visibility != STV_DEFAULT)
    directive(About.Visibility == STV_HIDDEN ? ".hidden" : ".protected", About)
        << '\n';
  if (!About.isLocal())
    directive(About.Binding == STB_WEAK ? ".weak" : ".globl", About) << '\n';
  if (About.Type == STT_AMDGPU_HSA_KERNEL)
    directive(".amdgpu_hsa_kernel", About) << '\n';
  else if (About.Type != STT_NOTYPE)
    directive(".type", About)
        << (About.Type == STT_FUNC ? ",@function\n" : ",@object\n");
}

void AssemblyWriter::printAddress(const Symbol &Base, int64_t Addend,
                                  StringRef Modifier) {
  printSymbol(OS, Base.Name);
  OS << Modifier;
  if (Addend)
    OS << (Addend > 0 ? "+" : "") << Addend;
  OS << '\n';
}

void AssemblyWriter::printBytes(const Chunk &Piece, uint64_t From,
                                uint64_t To) {
  const StringRef Bytes =
      toStringRef(Piece.Bytes).slice(From, To).rtrim(StringRef("", 1));
  const uint64_t Words = std::min(divideCeil(Bytes.size(), 4), (To - From) / 4);
  if (Piece.Alignment >= 4 && From % 4 == 0 && Words) {
    for (uint64_t Word = 0; Word != Words; ++Word, From += 4) {
      char Padded[4] = {};
      copy(toStringRef(Piece.Bytes).substr(From, 4), Padded);
      OS << "\t.long\t" << support::endian::read32le(Padded) << '\n';
    }
    printBytes(Piece, From, To);
    return;
  }
  if (!Bytes.empty()) {
    OS << "\t.ascii\t\"";
    OS.write_escaped(Bytes) << "\"\n";
  }
  if (From + Bytes.size() != To)
    OS << "\t.zero\t" << To - From - Bytes.size() << '\n';
}

void AssemblyWriter::printData(const Chunk &Piece) {
  uint64_t Done = 0;
  for (const Relocation &Use : Piece.Relocations) {
    printBytes(Piece, Done, Use.Offset);
    OS << (Use.size() == 8 ? "\t.quad\t" : "\t.long\t");
    printAddress(Object.Symbols[Use.Target], Use.Addend,
                 Use.Type == R_AMDGPU_REL64 ? "@rel64" : "");
    Done = Use.Offset + Use.size();
  }
  printBytes(Piece, Done, Piece.Size);
}

void AssemblyWriter::printChunk(const Chunk &Piece) {
  // A note's directive chooses its own section.
  if (Object.Sections[Piece.Section].Kind.Type == SHT_NOTE) {
    OS << Piece.Text;
    return;
  }
  switchTo(Piece.Section);
  const Symbol *Label =
      Piece.Label == NoIndex || Object.Symbols[Piece.Label].IsImplied
          ? nullptr
          : &Object.Symbols[Piece.Label];
  if (Label)
    printAttributes(*Label);
  if (Piece.Alignment > 1)
    OS << "\t.p2align\t" << Log2_64(Piece.Alignment) << '\n';
  if (Label) {
    printSymbol(OS, Label->Name);
    OS << ":\n";
  }
  if (Piece.Text.empty())
    printData(Piece);
  printBytes(Piece, 0, Piece.DataBeforeText);
  OS << Piece.Text;
  if (Label &&
      (Label->Type == STT_FUNC || Label->Type == STT_AMDGPU_HSA_KERNEL)) {
    // Tools look for this label, and it keeps the size right after an edit.
    OS << ".Lfunc_end" << Piece.Label << ":\n";
    directive(".size", *Label) << ", .Lfunc_end" << Piece.Label << '-';
    printAddress(*Label, 0);
  } else if (Label && Label->Type == STT_OBJECT) {
    directive(".size", *Label) << ", " << Piece.Size << '\n';
  }
  OS << Piece.Comments;
}

void AssemblyWriter::printUnplaced(const Symbol &About) {
  printAttributes(About);
  if (About.AliasOf != NoIndex) {
    const Symbol &Base = Object.Symbols[About.AliasOf];
    directive(".set", About) << ", ";
    printAddress(Base, About.Value - Base.Value);
    directive(".size", About) << ", " << About.Size << '\n';
  } else if (About.Special != SHN_UNDEF) {
    directive(About.Special == SHN_COMMON ? ".comm" : ".amdgpu_lds", About)
        << ", " << About.Size << ", "
        << (About.Special == SHN_COMMON ? Log2_64(About.Value) : About.Value)
        << '\n';
  }
}

void AssemblyWriter::write() {
  OS << Object.Preamble;
  for (const Symbol &About : Object.Symbols)
    if (About.Section == NoIndex && !About.IsImplied)
      printUnplaced(About);
  for (const Chunk &Piece : Object.Chunks)
    if (!Piece.IsImplied)
      printChunk(Piece);
  for (const Symbol &About : Object.Symbols)
    if (About.AliasOf != NoIndex)
      printUnplaced(About);
}

} // namespace

void writeAssembly(const Image &Object, SmallVectorImpl<char> &Out) {
  AssemblyWriter(Object, Out).write();
}

} // namespace gfxgen
