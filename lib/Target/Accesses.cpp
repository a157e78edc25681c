#include "Target/Accesses.h"

#include "Memory/AddressSpace.h"

namespace gfxgen {

#include "Generated/Accesses.inc"

const AccessForm *findAccess(const Target &Machine, Route Way, Direction Kind,
                             unsigned Bytes) {
  if (Bytes >= std::size(ColumnOfBytes))
    return nullptr;
  const AccessForm &Form =
      AccessForms[unsigned(Way)][unsigned(Kind)][ColumnOfBytes[Bytes]];
  return Form.Align && Machine.has(Form.Op) ? &Form : nullptr;
}

Route vectorRoute(const Target &Machine, unsigned AddressSpace) {
  switch (AddressSpace) {
  case addrspace::Flat:
    return Route::Flat;
  case addrspace::Lds:
    return Route::Lds;
  case addrspace::Private:
    return Machine.has(Feature::ArchitectedScratch) ? Route::Scratch
                                                    : Route::Buffer;
  default:
    return Route::Global;
  }
}

} // namespace gfxgen
