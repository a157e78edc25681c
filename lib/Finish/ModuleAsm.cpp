// A module's own assembly becomes an object, whose sections and symbols join
// those of the functions. Statements in functions may use all that it defines.

#include "Finish/Assembler.h"
#include "Finish/Finish.h"
#include "Machine/Syntax.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;

namespace gfxgen {

static std::string macrosIn(StringRef Text) {
  std::string Macros;
  unsigned Depth = 0;
  for (const StringRef Line : split(Text, '\n')) {
    Depth += Line.ltrim().starts_with(".macro");
    if (Depth || Line.ltrim().starts_with(".purgem"))
      (Macros += Line) += '\n';
    Depth -= Depth && Line.ltrim().starts_with(".endm");
  }
  return Macros;
}

Error assembleModuleAsm(ModuleInfo &Module) {
  if (!Module.Assembly || Module.Assembly->OfModule.empty())
    return Error::success();
  AsmScope &Scope = *Module.Assembly;
  raw_svector_ostream Bytes(Scope.ModuleObject);
  if (Error Failure =
          writeObject(*Module.Machine, Scope.OfModule + '\n', Bytes))
    return createStringError("bad module-level assembly: " +
                             toString(std::move(Failure)));

  const auto File =
      cantFail(object::ELF64LEObjectFile::create({Scope.ModuleObject, ""}));
  bool HasContents = any_of(File.sections(), [](object::ELFSectionRef Part) {
    return Part.getSize() && Part.getType() != ELF::SHT_STRTAB &&
           Part.getType() != ELF::SHT_SYMTAB;
  });
  std::string Constants;
  raw_string_ostream OS(Constants);
  for (const object::ELFSymbolRef Symbol : File.symbols()) {
    const StringRef Name = cantFail(Symbol.getName());
    const bool IsLocal = Symbol.getBinding() == ELF::STB_LOCAL;
    const bool IsConstant =
        cantFail(Symbol.getFlags()) & object::SymbolRef::SF_Absolute;
    HasContents |= !IsLocal || !IsConstant;
    if (!IsConstant) {
      if (const auto [Entry, IsNew] = Scope.Globals.try_emplace(Name); IsNew)
        Entry->second.Name = Entry->first();
    } else if (!Name.starts_with(".")) {
      printSymbol(OS << ".set ", Name);
      OS << ", " << int64_t(cantFail(Symbol.getValue())) << '\n';
    }
  }
  // Code must not be assembled again with each statement.
  Scope.ModuleDefinitions = HasContents ? Constants + macrosIn(Scope.OfModule)
                                        : Scope.OfModule + '\n';
  if (!HasContents)
    Scope.ModuleObject.clear();
  return Error::success();
}

} // namespace gfxgen
