// What the records say about wait counters and hazards. gfx-tblgen fills these
// structures; td/Schema/Dependency.td explains them.

#ifndef GFXGEN_TARGET_DEPENDENCIES_H
#define GFXGEN_TARGET_DEPENDENCIES_H

#include "Target/InstrInfo.h"

namespace gfxgen {

enum class Feature : uint8_t;

inline constexpr unsigned MaxCounters = 12;
inline constexpr unsigned MaxQueues = 16;
inline constexpr unsigned MaxEvents = 32;
inline constexpr unsigned MaxHazards = 64;

struct CounterInfo {
  Opcode Wait;
  uint16_t Mask;
  uint16_t Idle; ///< The operand of Wait that waits for nothing.
  bool DrainedAtCalls;
  uint32_t CarriedIn; ///< From `flag::`, or 0.
  /// Unless the shift is 0, Joint does for Wait and Partner together.
  Opcode Joint, Partner;
  uint8_t JointShift;
};

struct QueueInfo {
  uint32_t Events;
  uint8_t Counter;
  uint8_t ImpliedBy; ///< Counter again, if no other.
  bool InOrder;
  bool HoldsSources;
};

struct EventInfo {
  uint8_t Queue;
  uint8_t Drains; ///< From `drain::`.
  bool IfInvariant;
  bool WritesInOrder;
  bool HasResult;
};

enum class HazardLink : uint8_t { Same, Any, Inherit, Consume };

struct HazardInfo {
  static constexpr uint8_t None = 0xff;
  static constexpr uint16_t Forever = 0x7fff;

  uint64_t Cures;        ///< The hazards that its remedy ends.
  uint16_t First, Count; ///< The registers for which it can be open.
  uint16_t Distance;     ///< The longest.
  Opcode Remedy;         ///< S_NOP for wait states.
  uint16_t RemedyOperand;
  uint8_t Mode, NotMode; ///< Features that must be on and off, or None.
  uint8_t Follows, Together;
  HazardLink Link;
  bool SameRegister, InPairs, ExceptRepeats, OpenAtEntry, ClosedAtCalls;
  bool IsStage, OnlyDual;
};

/// The part that an instruction plays in a hazard.
struct HazardRole {
  enum Part : uint8_t { Ends, Clears, Starts };

  uint32_t Operands; ///< One bit each; the last stands for all further ones.
  uint16_t First, Count; ///< Registers; none for a role regardless of them.
  uint16_t Distance;
  uint8_t Hazard;
  Part Plays;
  uint8_t Implicit; ///< A register with no operand, or 0.
  uint8_t MinSize;
  bool OnlyModified, OnlyReplaced;
};

struct InstrDependencies {
  uint64_t Starts, Ends; ///< Sets of hazards, as are the next two.
  uint64_t Passes, Clears;
  uint32_t Events[2]; ///< Without a result, and with one.
  uint32_t Awaits;
  uint16_t FirstRole;
  uint8_t NumRoles; ///< In the order of their parts.
};

/// The strictest of a processor's DualLimit records; 0 stands for no limit.
struct DualLimits {
  uint8_t Bytes; ///< Of the encoding; 0 if the processor has none such.
  uint8_t ResultBanks, SourceBanks[3];
  uint8_t Scalars, SgprsOfHalf;
  bool XSparesY;
};

/// Hazards are numbered for each processor; queues and events for all.
struct ProcessorDependencies {
  uint32_t FirstInstr;
  uint16_t FirstCounter, FirstQueue, FirstHazard;
  uint8_t NumCounters, NumQueues, NumHazards;
  DualLimits Dual[2]; ///< Shortest first.
};

namespace tables {
extern const CounterInfo Counters[];
extern const QueueInfo Queues[];
extern const HazardInfo Hazards[];
extern const HazardRole HazardRoles[];
extern const InstrDependencies Dependencies[];
extern const uint16_t DependenciesOfOpcode[];
extern const ProcessorDependencies DependenciesOfProcessor[];
std::span<const EventInfo> events();
} // namespace tables

class Dependencies {
public:
  explicit Dependencies(unsigned ProcessorIndex)
      : Own(tables::DependenciesOfProcessor[ProcessorIndex]) {}

  const InstrDependencies &of(Opcode Op) const {
    return tables::Dependencies[tables::DependenciesOfOpcode[Own.FirstInstr +
                                                             unsigned(Op)]];
  }
  std::span<const CounterInfo> counters() const {
    return {tables::Counters + Own.FirstCounter, Own.NumCounters};
  }
  std::span<const QueueInfo> queues() const {
    return {tables::Queues + Own.FirstQueue, Own.NumQueues};
  }
  std::span<const HazardInfo> hazards() const {
    return {tables::Hazards + Own.FirstHazard, Own.NumHazards};
  }
  std::span<const DualLimits> dual() const { return Own.Dual; }
  static std::span<const HazardRole> roles(const InstrDependencies &Instr) {
    return {tables::HazardRoles + Instr.FirstRole, Instr.NumRoles};
  }

private:
  const ProcessorDependencies &Own;
};

} // namespace gfxgen

#endif
