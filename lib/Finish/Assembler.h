// LLVM's assembler, for inline assembly that no record expresses.

#ifndef GFXGEN_FINISH_ASSEMBLER_H
#define GFXGEN_FINISH_ASSEMBLER_H

#include "Machine/FunctionBase.h"

namespace llvm {
class MCContext;
} // namespace llvm

namespace gfxgen {

/// A statement, and what it shares with others.
struct AsmSource {
  llvm::StringRef Text;
  /// Earlier statements, of which only the macros and constants count.
  llvm::StringRef Definitions;
  llvm::ArrayRef<llvm::StringRef> OwnLabels;   ///< Others branch to these,
  llvm::ArrayRef<llvm::StringRef> OtherLabels; ///< and it may branch to these.
};

struct AsmObject {
  struct Branch {
    uint32_t Word, OtherLabel;
  };
  struct Address {
    uint32_t Word;
    std::string Symbol;
    SymbolPart Part;
    int64_t Addend;
  };

  std::vector<uint32_t> Words;
  std::vector<uint32_t> OwnLabels; ///< The word at which each stands.
  std::vector<Branch> Branches;
  std::vector<Address> Addresses;
};

/// `Inspect` sees what the text has defined, which an object does not all show.
llvm::Error writeObject(
    const Target &T, llvm::StringRef Text, llvm::raw_pwrite_stream &Object,
    llvm::function_ref<llvm::Error(llvm::MCContext &)> Inspect = nullptr);
llvm::Expected<AsmObject> assemble(const Target &T, const AsmSource &Source);

} // namespace gfxgen

#endif
