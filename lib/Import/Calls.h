// Arguments, results and calls, as the records of td/Conventions.td place them.

#ifndef GFXGEN_IMPORT_CALLS_H
#define GFXGEN_IMPORT_CALLS_H

#include "Import/Inputs.h"
#include "Import/Registers.h"

namespace gfxgen {

class CallLowering : RegisterMapper {
public:
  CallLowering(ImportState &State, MemoryLowering &Memory,
               InputLowering &Inputs)
      : RegisterMapper(State), Memory(Memory), Inputs(Inputs) {}

  void receiveArguments();
  Refs translateCall(const llvm::CallInst &Call);
  void translateReturn(Parts Returned);
  /// NoRef in an entry point.
  Ref returnAddress() const { return ReturnAddress; }

  // Chains.cpp
  void translateChain(const llvm::CallInst &Call);
  /// Returns whether a lane was active before.
  Ref enableAllLanes();

private:
  /// A call whose arguments have their places, but are not yet there.
  struct PlannedCall {
    Transfer Plan;
    Refs Args;
    llvm::SmallVector<std::pair<uint64_t, Ref>, 0> StackWords;
    uint64_t StackBytes = 0;
  };
  bool returnsInMemory(llvm::Type *Ty, const Convention &Abi);
  unsigned resultRegisters(llvm::Type *Ty, const Convention &Abi);
  Location stackSlot(Ref Pointer, llvm::Align Align);
  void copyBytes(Ref To, const Location &From, uint64_t Bytes);
  const Convention *conventionOf(const llvm::CallInst &Call);
  /// Callee is null if it is not known.
  void passInputs(const llvm::Function *Callee, const Convention &Abi,
                  PlannedCall &Out);
  void passArguments(const llvm::CallInst &Call, const Convention &Abi,
                     Ref ResultSlot, PlannedCall &Out);
  CallSite describeCall(const llvm::CallInst &Call, const Convention &Abi);

  // TailCalls.cpp
  bool isUniformOnEntry(Ref Value) const;
  const char *whyNoTailCall(const llvm::CallInst &Call, const Convention &Abi,
                            const PlannedCall &Planned) const;
  bool planTailCall(const llvm::CallInst &Call, const Convention &Abi,
                    PlannedCall &Planned);

  MemoryLowering &Memory;
  InputLowering &Inputs;
  Ref ReturnAddress = NoRef, EntryLanes = NoRef, ResultPointer = NoRef;
  uint64_t ArgumentStackBytes = 0;
  std::optional<PlannedCall> TailCall; ///< It takes the place of the return.
};

} // namespace gfxgen

#endif
