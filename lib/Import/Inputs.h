// What a function finds in its registers besides arguments, as td/Inputs.td
// describes it, and a kernel's arguments in memory.

#ifndef GFXGEN_IMPORT_INPUTS_H
#define GFXGEN_IMPORT_INPUTS_H

#include "Import/Accesses.h"

namespace gfxgen {

/// The string in an argument of metadata: a register or a scope.
llvm::StringRef nameIn(const llvm::CallInst &Call, unsigned Index);

class InputLowering : ValueMapper {
public:
  InputLowering(ImportState &State, MemoryLowering &Memory)
      : ValueMapper(State), Memory(Memory) {}

  void receiveInKernel();
  void loadKernelArguments();
  void receiveInCallee();
  Ref read(Input Which);
  Ref askRuntime(Op Code, Parts Offsets);
  /// Nothing if the processor has no such input.
  std::optional<Refs> intrinsic(Input Which);
  /// Adds those that a callee wants to the arguments of a call.
  void passOn(InputSet Wanted, const Convention &Abi, Transfer &Plan,
              Refs &Args);

private:
  std::optional<Op> computation(Input Which) const;
  void receive(Input Which, unsigned Register);
  void preloadArguments(unsigned &Next);
  Ref itemId(Input Which);
  Ref packedItemIds();

  MemoryLowering &Memory;
  Ref Arrived[NumInputs] = {};
  Ref Packed = NoRef;        ///< The work-item ids, if they share a register.
  unsigned NumPreloaded = 0; ///< Of the kernel's arguments.
};

} // namespace gfxgen

#endif
