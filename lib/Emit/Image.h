// A code object as sections, symbols and chunks. The ELF writer and the
// assembly writer both start from it, so they cannot disagree on the layout.

#ifndef GFXGEN_EMIT_IMAGE_H
#define GFXGEN_EMIT_IMAGE_H

#include "Machine/Globals.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/Allocator.h"

#include <forward_list>
#include <string>
#include <vector>

namespace gfxgen {

constexpr uint32_t NoIndex = UINT32_MAX;

struct Symbol {
  llvm::StringRef Name;
  uint8_t Binding = llvm::ELF::STB_GLOBAL;
  uint8_t Type = llvm::ELF::STT_NOTYPE;
  uint8_t Visibility = llvm::ELF::STV_DEFAULT;
  uint32_t Section = NoIndex;
  /// Without a section: undefined, common or LDS. The value of the last two is
  /// their alignment.
  uint16_t Special = llvm::ELF::SHN_UNDEF;
  uint32_t AliasOf = NoIndex;
  uint64_t Value = 0;
  uint64_t Size = 0;
  bool IsImplied = false; ///< Its chunk's text defines it.

  bool isLocal() const { return Binding == llvm::ELF::STB_LOCAL; }
  /// Whether it stays out of the symbol table where it can.
  bool isTemporary() const { return isLocal() && Name.starts_with(".L"); }
};

struct Relocation {
  uint64_t Offset; ///< In its chunk.
  uint32_t Type;
  uint32_t Target;
  int64_t Addend;

  unsigned size() const {
    return Type == llvm::ELF::R_AMDGPU_ABS64 ||
                   Type == llvm::ELF::R_AMDGPU_REL64
               ? 8
               : 4;
  }
};

struct SectionKind {
  uint32_t Type = llvm::ELF::SHT_PROGBITS;
  uint32_t Flags = 0;
  uint32_t EntrySize = 0;
};

struct Section {
  llvm::StringRef Name;
  llvm::StringRef Group; ///< The name of its comdat.
  SectionKind Kind;
  uint64_t Alignment = 1;
  uint64_t Size = 0;
};

struct Chunk {
  uint32_t Section;
  uint32_t Label; ///< The symbol that it defines, if any.
  uint64_t Alignment;
  uint64_t Offset;
  uint64_t Size;
  llvm::ArrayRef<char> Bytes;          ///< Zeros fill the rest of Size.
  std::vector<Relocation> Relocations; ///< In order of offset.
  /// Assembly that stands for the bytes; without it they are printed as data.
  llvm::StringRef Text;
  uint64_t DataBeforeText = 0; ///< So many bytes that Text leaves out.
  llvm::StringRef Comments;
  bool IsImplied = false; ///< The preamble has its text.
};

class Image {
public:
  explicit Image(bool WantsText) : WantsText(WantsText) {}

  const bool WantsText;
  bool WantsComments = false;
  bool FunctionSections = false, DataSections = false; ///< As in Options.
  std::string Preamble;                                ///< Of the assembly.
  uint8_t OsAbi = 0;
  uint8_t AbiVersion = 0;
  uint32_t Flags = 0;
  bool AddendsInPlace = false; ///< SHT_REL, in place of SHT_RELA.
  uint32_t CodeFill = 0;       ///< The instruction between functions.
  std::vector<Section> Sections;
  std::vector<Symbol> Symbols;
  std::vector<Chunk> Chunks; ///< In the order of the assembly.

  /// These find their entry, or add it.
  uint32_t section(llvm::StringRef Name, SectionKind Kind,
                   llvm::StringRef Group = {});
  uint32_t symbol(llvm::StringRef Name);
  uint32_t symbol(const GlobalSymbol &Global);
  uint32_t localLabel(const llvm::Twine &Name); ///< With .L before Name.
  uint32_t sectionFor(const GlobalSymbol &Global, const Placement &Place,
                      llvm::StringRef Usual, SectionKind Kind);

  /// Places Size bytes at the end of a section, and defines Label there.
  Chunk &append(uint32_t Section, uint32_t Label, uint64_t Alignment,
                uint64_t Size);
  /// The same for a copy of Bytes.
  Chunk &append(uint32_t Section, uint32_t Label, uint64_t Alignment,
                llvm::StringRef Bytes);
  Chunk &appendNote(llvm::StringRef Owner, uint32_t Type, uint32_t SectionFlags,
                    std::string Contents);
  llvm::StringRef save(llvm::StringRef Text) { return Text.copy(Arena); }

private:
  llvm::BumpPtrAllocator Arena;
  std::forward_list<std::string> Notes; ///< Too large to copy.
  llvm::StringMap<uint32_t> SectionIndices, SymbolIndices;
};

void writeElf(const Image &Object, llvm::SmallVectorImpl<char> &Out);
void writeAssembly(const Image &Object, llvm::SmallVectorImpl<char> &Out);

} // namespace gfxgen

#endif
