// What inline assembly can name besides its operands.

#ifndef GFXGEN_MACHINE_ASMSCOPE_H
#define GFXGEN_MACHINE_ASMSCOPE_H

#include "Machine/Globals.h"

#include "llvm/ADT/StringMap.h"

namespace gfxgen {

struct AsmScope {
  std::string OfModule;
  /// What that assembles to, if it has code, data or symbols to export.
  llvm::SmallString<0> ModuleObject;
  /// Its constants and macros, which the statements may use.
  std::string ModuleDefinitions;
  std::string Definitions; ///< The statements that define more of those.
  llvm::StringMap<GlobalSymbol> Globals;
};

/// Whether later statements may depend on this one.
inline bool definesForAssembler(llvm::StringRef Text) {
  return Text.contains(".set") || Text.contains(".equ") ||
         Text.contains(".macro") || Text.contains(".purgem") ||
         Text.contains('=');
}

} // namespace gfxgen

#endif
