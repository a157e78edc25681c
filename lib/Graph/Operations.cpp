#include "Graph/Operations.h"

namespace gfxgen {

#define GFXGEN_OPERATION_TABLES
#include "Generated/Operations.inc"

const char *nameOf(Op Code) {
  return OperationNames + describe(Code).NameOffset;
}

} // namespace gfxgen
