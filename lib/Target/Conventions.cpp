#include "Target/Conventions.h"

namespace gfxgen {

#include "Generated/Conventions.inc"

RegisterSet Convention::preserved(bool ToKnownCallers) const {
  RegisterSet Set;
  for (size_t Index = std::size(PreservedWords); Index--;)
    Set = Set << 64 |
          RegisterSet(PreservedWords[Index] &
                      ~(ToKnownCallers ? FreeIfKnownWords[Index] : 0));
  return Set;
}

bool Convention::isCallableFrom(const Convention &Caller) const {
  return Callers >> (&Caller - Conventions) & 1;
}

const Convention *findConvention(unsigned LlvmNumber) {
  for (const Convention &Each : Conventions)
    if (Each.LlvmNumber == LlvmNumber)
      return &Each;
  return nullptr;
}

const Convention *findCallableFrom(const Convention &Caller) {
  for (const Convention &Each : Conventions)
    if (Each.isCallableFrom(Caller))
      return &Each;
  return nullptr;
}

} // namespace gfxgen
