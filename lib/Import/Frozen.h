// `freeze` has no node. Instead, all that may flow into one is translated so
// that it cannot be poison: an undefined value is zero, and nothing is assumed
// that only poison would excuse. All readers then see one value, and what the
// graph knows of it is true.

#ifndef GFXGEN_IMPORT_FROZEN_H
#define GFXGEN_IMPORT_FROZEN_H

#include "Import/ValueSet.h"

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace gfxgen {

/// The `freeze` instructions, and those whose poison reaches one.
ValueSet findFrozenValues(llvm::ArrayRef<const llvm::Instruction *> Freezes);

} // namespace gfxgen

#endif
