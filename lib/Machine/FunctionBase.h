// What a function has besides its code: the tables that the code refers to, and
// its frame. Translation fills them for the graph, and selection hands them on
// to the machine code.

#ifndef GFXGEN_MACHINE_FUNCTIONBASE_H
#define GFXGEN_MACHINE_FUNCTIONBASE_H

#include "Machine/Aliases.h"
#include "Machine/ModuleInfo.h"
#include "Target/Target.h"

namespace gfxgen {

enum class SymbolPart : uint8_t {
  Abs32Lo,
  Abs32Hi,
  Rel32Lo,
  Rel32Hi,
  GotLo,
  GotHi
};

struct SymbolUse {
  GlobalSymbol Global;
  SymbolPart Part = SymbolPart::Abs32Lo;
  int64_t Addend = 0;
};

/// The sources of a chain's jump start with its address and EXEC. One that
/// reallocates has three more: its vector registers, and EXEC and the address
/// for when it cannot have those.
enum class ChainKind : uint8_t { None, Plain, Reallocating };

/// The vector registers of a function without attributes.
inline unsigned usualVgprs(const Target &Machine) {
  return std::min(Machine.vgprBudget(Machine.wavesPerEuForGroup(LargestGroup)),
                  Machine.limits().AddressableVgprs);
}

struct CallSite {
  RegisterSet Clobbered;
  WaitPolicy Waits;
  uint32_t ResultsInFlight = ~0U; ///< As in Resources.
  ChainKind Chain = ChainKind::None;
  unsigned ReachedVgprs = 0, ReachedAgprs = 0; ///< As in Resources.
};

struct FunctionBase {
  explicit FunctionBase(const FunctionInfo &Info)
      : Info(Info), Machine(*Info.Machine), Abi(*Info.Abi),
        IsEntryPoint(Info.IsEntryPoint),
        Waits(waitPolicy(Abi, Info.AllCallersKnown)) {}

  const FunctionInfo &Info;
  const Target &Machine;
  const Convention &Abi;
  const bool IsEntryPoint;
  WaitPolicy Waits;

  std::vector<SymbolUse> Symbols;
  std::vector<CallSite> Calls;
  std::vector<llvm::StringRef> AsmTexts;
  std::vector<SourceLocation> Locations{1};
  std::vector<std::optional<VariableSlot>> VariableSlots;
  AliasTable Aliases;

  Resources Uses;
  unsigned ResultRegisters = 0; ///< How many its result fills.
  bool HasCalls = false;        ///< Other than tail calls.
  /// It has calls, or allocas of unknown size, so the frame needs a pointer of
  /// its own.
  bool MovesStackPointer = false;
  /// The prologue enables all lanes, and leaves EXEC in Abi.EntryLanes.
  bool WidensExec = false;
  /// The registers in which an entry point receives its inputs.
  uint16_t InputRegisters[NumInputs] = {};

  Operand symbol(const SymbolUse &Use) {
    Symbols.push_back(Use);
    return Operand::make(OperandKind::Symbol, Symbols.size() - 1);
  }
  /// The registers that this function must leave as it found them.
  RegisterSet preserved() const {
    return Abi.preserved(ResultRegisters,
                         Info.AllCallersKnown && !Info.IsRecursive);
  }
  /// The register that points at the frame. An entry point's is at zero.
  unsigned frameRegister() const {
    return MovesStackPointer ? Abi.FramePointer : Abi.StackPointer;
  }
  /// Adds an object to the frame and returns its offset.
  uint64_t addFrameObject(uint64_t Bytes, unsigned Align) {
    uint64_t Offset = llvm::alignTo(Uses.FrameBytes, Align);
    Uses.FrameBytes = Offset + Bytes;
    return Offset;
  }
};

} // namespace gfxgen

#endif
