// Sends each intrinsic where td/Intrinsics.td says. Most are named by an
// operation's record; the others have results or arguments that a record's
// signature cannot describe.

#ifndef GFXGEN_IMPORT_INTRINSICS_H
#define GFXGEN_IMPORT_INTRINSICS_H

#include "Import/Calls.h"
#include "Import/NumericIntrinsics.h"
#include "Import/Resources.h"
#include "Import/Shaders.h"

namespace gfxgen {

class IntrinsicLowering : ValueMapper {
public:
  IntrinsicLowering(ImportState &State, OperatorLowering &Operators,
                    MemoryLowering &Memory, InputLowering &Inputs,
                    CallLowering &Calls)
      : ValueMapper(State), Operators(Operators), Memory(Memory),
        Inputs(Inputs), Calls(Calls) {}

  Refs intrinsic(const llvm::CallInst &Call);

private:
  std::optional<Refs> dispatch(const llvm::CallInst &Call);
  std::optional<Refs> byOperation(const llvm::CallInst &Call);
  std::optional<Refs> withAliasClass(const llvm::CallInst &Call);
  std::optional<Refs> mixedProduct(const llvm::CallInst &Call);
  std::optional<Refs> negatingProduct(const llvm::CallInst &Call);
  Ref compareLanes(const llvm::CallInst &Call);
  Refs namedRegister(const llvm::CallInst &Call);

  // AtomicIntrinsics.cpp
  std::optional<Refs> cooperativeAtomic(const llvm::CallInst &Call);
  std::optional<Refs> countLanes(const llvm::CallInst &Call);
  std::optional<Refs> orderedCount(const llvm::CallInst &Call);

  OperatorLowering &Operators;
  MemoryLowering &Memory;
  InputLowering &Inputs;
  CallLowering &Calls;
  NumericLowering Numbers{State, Operators};
  ResourceLowering Resources{State, Memory};
  ShaderLowering Shader{State};
};

} // namespace gfxgen

#endif
