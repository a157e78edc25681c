#include "Target/Conventions.h"

#include <bit>

namespace gfxgen {

#include "Generated/Conventions.inc"

RegisterSet Convention::preserved(unsigned ResultRegisters,
                                  bool ToKnownCallers) const {
  auto Words = PreservedWords;
  for (size_t Index = 0; ToKnownCallers && Index != Words.size(); ++Index)
    Words[Index] &= ~FreeIfKnownWords[Index];
  auto Kept = std::bit_cast<RegisterSet>(Words);
  for (unsigned Index = 0; Index != ResultRegisters; ++Index)
    Kept.reset(Results.First + Index);
  return Kept;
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
    if (Each.isCallableFrom(Caller) && !Each.IsChained)
      return &Each;
  return nullptr;
}

} // namespace gfxgen
