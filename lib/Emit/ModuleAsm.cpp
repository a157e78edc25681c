// Adds the object of a module's own assembly to its image. In the assembly that
// is written, the module's text stands for all of that.

#include "Emit/Contents.h"

#include "Machine/Syntax.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELFObjectFile.h"

#include <map>

using namespace llvm;
using namespace llvm::ELF;

namespace gfxgen {
namespace {

class ObjectJoiner {
public:
  ObjectJoiner(Image &Object, const AsmScope &Scope)
      : Object(Object), Scope(Scope),
        File(cantFail(
            object::ELF64LEObjectFile::create({Scope.ModuleObject, ""}))) {}
  Error run();

private:
  Error addSection(object::ELFSectionRef Part);
  Error addSymbol(object::ELFSymbolRef Source);
  Error addRelocations(object::ELFSectionRef List);

  Image &Object;
  const AsmScope &Scope;
  const object::ELF64LEObjectFile File;
  DenseMap<uint64_t, size_t> ChunkOf; ///< By the index of a section.
  std::map<object::SymbolRef, uint32_t> SymbolOf;
};

Error ObjectJoiner::addSection(object::ELFSectionRef Part) {
  const StringRef Name = cantFail(Part.getName());
  if (Part.getFlags() & (SHF_GROUP | SHF_LINK_ORDER))
    return createStringError(
        "the section '" + Name +
        "' is in a group or linked to another, which is not supported");
  const SectionKind Kind{
      Part.getType(), uint32_t(Part.getFlags()),
      uint32_t(File.getSection(Part.getRawDataRefImpl())->sh_entsize)};
  ChunkOf[Part.getIndex()] = Object.Chunks.size();
  Chunk &Piece = Object.append(Object.section(Name, Kind), NoIndex,
                               Part.getAlignment().value(), Part.getSize());
  Piece.IsImplied = true;
  if (Kind.Type != SHT_NOBITS)
    Piece.Bytes = arrayRefFromStringRef<char>(cantFail(Part.getContents()));
  return Error::success();
}

Error ObjectJoiner::addSymbol(object::ELFSymbolRef Source) {
  const auto &Entry = *cantFail(File.getSymbol(Source.getRawDataRefImpl()));
  const StringRef Name = cantFail(Source.getName());
  const auto Known = Scope.Globals.find(Name);
  const bool IsSection = Entry.getType() == STT_SECTION;
  if (Entry.getType() == STT_FILE)
    return Error::success();
  const uint32_t Index = SymbolOf[Source] =
      IsSection
          ? Object.localLabel("module_asm" + Twine(unsigned(Entry.st_shndx)))
      : Known != Scope.Globals.end() ? Object.symbol(Known->second)
                                     : Object.symbol(Name);
  Symbol &New = Object.Symbols[Index];
  const bool IsInIr = New.Type != STT_NOTYPE;
  if (Entry.getVisibility() != STV_DEFAULT)
    New.Visibility = Entry.getVisibility();
  if (Entry.isUndefined()) {
    New.Binding =
        Entry.getBinding() == STB_WEAK ? uint8_t(STB_WEAK) : New.Binding;
    return Error::success();
  }
  if (IsInIr)
    return createStringError("it defines '" + Name + "', as the IR does too");
  New.Binding = Entry.getBinding();
  New.Type = IsSection ? uint8_t(STT_NOTYPE) : Entry.getType();
  New.Value = Entry.st_value;
  New.Size = Entry.st_size;
  New.IsImplied = true;
  if (const auto Home = ChunkOf.find(Entry.st_shndx); Home != ChunkOf.end()) {
    New.Section = Object.Chunks[Home->second].Section;
    New.Value += Object.Chunks[Home->second].Offset;
  } else {
    New.Special = Entry.st_shndx;
  }
  if (New.Visibility != Entry.getVisibility()) {
    raw_string_ostream OS(Object.Preamble);
    printSymbol(
        OS << (New.Visibility == STV_HIDDEN ? "\t.hidden\t" : "\t.protected\t"),
        Name);
    OS << '\n';
  }
  return Error::success();
}

Error ObjectJoiner::addRelocations(object::ELFSectionRef List) {
  for (const object::ELFRelocationRef Use : List.relocations()) {
    const auto Target = SymbolOf.find(*Use.getSymbol());
    if (Use.getType() == R_AMDGPU_REL16 || Target == SymbolOf.end())
      return createStringError("a branch must stay within its section, and an "
                               "address must have a symbol");
    Object.Chunks[ChunkOf.at(cantFail(List.getRelocatedSection())->getIndex())]
        .Relocations.push_back({Use.getOffset(), uint32_t(Use.getType()),
                                Target->second, cantFail(Use.getAddend())});
  }
  return Error::success();
}

Error ObjectJoiner::run() {
  Object.Preamble += "\t.text\n" + Scope.OfModule + '\n';
  for (const object::ELFSectionRef Part : File.sections())
    if (!is_contained<uint32_t>(
            {SHT_NULL, SHT_STRTAB, SHT_SYMTAB, SHT_RELA, SHT_GROUP},
            Part.getType()))
      if (Error Failure = addSection(Part))
        return Failure;
  for (const object::ELFSymbolRef Source : File.symbols())
    if (Error Failure = addSymbol(Source))
      return Failure;
  for (const object::ELFSectionRef List : File.sections())
    if (Error Failure = addRelocations(List))
      return Failure;
  return Error::success();
}

} // namespace

Error addModuleAsm(Image &Object, const ModuleInfo &Info) {
  if (!Info.Assembly || Info.Assembly->ModuleObject.empty())
    return Error::success();
  if (Error Failure = ObjectJoiner(Object, *Info.Assembly).run())
    return createStringError("bad module-level assembly: " +
                             toString(std::move(Failure)));
  return Error::success();
}

} // namespace gfxgen
