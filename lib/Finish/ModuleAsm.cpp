// A module's own assembly becomes an object, whose sections and symbols join
// those of the functions. Statements in functions may use all that it defines.

#include "Finish/Assembler.h"
#include "Finish/Finish.h"
#include "Machine/Syntax.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCSymbol.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;

namespace gfxgen {

/// The definitions that hold at the end of the text.
static std::string macrosIn(StringRef Text, MCContext &Context) {
  constexpr StringLiteral Directive = ".macro";
  std::string Macros;
  StringSet<> Seen;
  for (StringRef Line : split(Text, '\n')) {
    if (Line = Line.ltrim(); !Line.consume_front(Directive))
      continue;
    const StringRef Name = getToken(Line, " \t,").first;
    const MCAsmMacro *Macro = Context.lookupMacro(Name);
    if (!Macro || !Seen.insert(Name).second)
      continue;
    // Its name and body are parts of the text that defined it.
    Macros += (Directive + " " +
               StringRef(Macro->Name.begin(),
                         Macro->Body.end() - Macro->Name.begin()) +
               "\n.endm\n")
                  .str();
  }
  return Macros;
}

/// An object cannot hold a second name for a symbol that it lacks.
static Error refuseAliases(const MCContext &Context) {
  for (const auto &Entry : Context.getSymbols())
    if (const MCSymbol *Symbol = Entry.second.Symbol;
        Symbol && Symbol->isVariable() && Symbol->isUndefined())
      return createStringError("'" + Symbol->getName() +
                               "' stands for a symbol that it does not define: "
                               "make that an alias in the IR");
  return Error::success();
}

Error assembleModuleAsm(ModuleInfo &Module) {
  if (!Module.Assembly || Module.Assembly->OfModule.empty())
    return Error::success();
  AsmScope &Scope = *Module.Assembly;
  raw_svector_ostream Bytes(Scope.ModuleObject);
  std::string Macros;
  const auto Inspect = [&](MCContext &Context) {
    Macros = macrosIn(Scope.OfModule, Context);
    return refuseAliases(Context);
  };
  if (Error Failure =
          writeObject(*Module.Machine, Scope.OfModule + '\n', Bytes, Inspect))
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
  Scope.ModuleDefinitions =
      HasContents ? Constants + Macros : Scope.OfModule + '\n';
  if (!HasContents)
    Scope.ModuleObject.clear();
  return Error::success();
}

} // namespace gfxgen
