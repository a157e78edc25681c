#include "Machine/Function.h"

#include "Target/Target.h"

using namespace llvm;

namespace gfxgen {

bool MachineFunction::mayIgnoreExec(StringRef Assembly) const {
  if (IgnoringExec.empty())
    for (unsigned Index = 0; Index != NumOpcodes; ++Index)
      if (const InstrInfo &Info = Machine.info(Opcode(Index));
          Info.Available && Info.is(trait::IgnoresExec))
        IgnoringExec.push_back(Info.name());
  return any_of(IgnoringExec, [&](StringRef Name) {
    return Assembly.contains_insensitive(Name);
  });
}

} // namespace gfxgen
