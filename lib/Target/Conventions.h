// The calling conventions of td/Conventions.td.

#ifndef GFXGEN_TARGET_CONVENTIONS_H
#define GFXGEN_TARGET_CONVENTIONS_H

#include "Target/Inputs.h"

#include <array>
#include <bitset>

namespace gfxgen {

/// Indexed by physical register: scalar, vector, then accumulation registers.
using RegisterSet = std::bitset<reg::Count>;

struct RegisterRun {
  uint16_t First = 0, Count = 0;

  unsigned end() const { return First + Count; }
};

enum class ArgumentsFrom : uint8_t { Registers, KernargSegment };
enum class ReturnKind : uint8_t { EndProgram, Jump, FallThrough };
/// Who waits for what is in flight when control passes.
enum class Waiter : uint8_t { Nobody, Callee, CallerIfKnown };
enum class IeeeSetting : uint8_t { IeeeOn, IeeeOff, IeeeOfCaller };
enum class ByValCopy : uint8_t { AmongArguments, InCallersFrame };

struct Convention {
  char Name[32];
  uint16_t LlvmNumber;
  bool IsEntryPoint;
  ArgumentsFrom Source;
  ReturnKind Return;
  Waiter WaitsForArguments, WaitsForResults;
  IeeeSetting Ieee;
  ByValCopy ByVal;
  bool BooleansOnStack, IsChained, RunsWholeWave;
  RegisterRun InRegArguments, Arguments, InRegResults, Results;
  uint16_t StackDescriptor, ReturnAddress, StackPointer, FramePointer;
  uint16_t EntryLanes;
  unsigned StackAlign, CodeAlign;
  /// Where a callee finds each input; empty if it gets none.
  RegisterRun Inputs[NumInputs];
  RegisterRun ReservedForInputs;
  std::array<uint64_t, (reg::Count + 63) / 64> PreservedWords, FreeIfKnownWords;
  uint32_t Callers; ///< A bit for each convention, by position.

  /// Less those that a result of so many registers fills.
  RegisterSet preserved(unsigned ResultRegisters,
                        bool ToKnownCallers = false) const;
  bool isCallableFrom(const Convention &Caller) const;
};

/// Null if no record describes it.
const Convention *findConvention(unsigned LlvmNumber);
/// A convention that Caller may call, if there is one.
const Convention *findCallableFrom(const Convention &Caller);

} // namespace gfxgen

#endif
