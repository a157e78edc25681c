// Lays the operands of an instruction out in the fields of an encoding.

#ifndef GFXGEN_GEN_LAYOUT_H
#define GFXGEN_GEN_LAYOUT_H

#include "Model.h"

#include <optional>

namespace gfxgen::gen {

/// A field as its record gives it, or a choice between two lists of parts.
struct Part {
  const Record *Def;
  bool IsChoice = false;
  Requirement Test;
  std::vector<Part> Yes, No;

  Field Shape{};
  std::optional<Role> Of, SameAs;
  uint16_t Accepts = 0; ///< 0 for no restriction.
  int64_t Size = -1, Page = -1;
  int64_t Unused = 0;
};

struct Encoding {
  Encoding(const Model &M, const Record *Def);

  const Record *Def;
  Requirement Applies;
  Conditions Tested; ///< Every condition on which it depends.
  std::vector<Part> Parts;
  int64_t First, Last, Origin;
  llvm::StringRef Prefix, Suffix;
  Form Head{};
};

/// What is to be laid out.
struct LayoutRequest {
  const Record *Spelling;
  llvm::ArrayRef<OperandInfo> Operands; ///< As their records allow them.
  Conditions Facts;
  int64_t Number;
};

/// The form, or nothing if the encoding has no place for an operand.
std::optional<FormData> layOut(const Encoding &E, const LayoutRequest &Request);

} // namespace gfxgen::gen

#endif
