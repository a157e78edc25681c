// An assembler reads a module from top to bottom, so a statement sees what
// those before it define. Functions are compiled in any order, so that is
// gathered here.

#include "Import/Analysis.h"
#include "Target/AddressSpace.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace gfxgen {

Error gatherAsmScope(SourceModule &Info) {
  const StringRef Own = StringRef(Info.Source->getModuleInlineAsm()).trim();
  if (Own.empty() &&
      none_of(Info.Functions, std::mem_fn(&FunctionInfo::HasAsm)))
    return Error::success();
  Info.Assembly = std::make_unique<AsmScope>(AsmScope{Own.str()});
  AsmScope &Scope = *Info.Assembly;
  for (const GlobalValue &Global : Info.Source->global_values())
    // LDS is laid out anew for each kernel, and has no symbols.
    if (Global.getAddressSpace() != addrspace::Lds &&
        !Global.getName().starts_with("llvm."))
      Scope.Globals[symbolOf(Global).spelling()] = symbolOf(Global);
  for (FunctionInfo &Function : Info.Functions) {
    Function.Assembly = &Scope;
    Function.EarlierAsm = Scope.Definitions.size();
    if (!Function.HasAsm)
      continue;
    for (const Instruction &I : instructions(Info.sourceOf(Function)))
      if (const auto *Call = dyn_cast<CallBase>(&I))
        if (const auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand());
            Asm && definesForAssembler(Asm->getAsmString()))
          (Scope.Definitions += '\n') += Asm->getAsmString();
  }
  return Error::success();
}

} // namespace gfxgen
