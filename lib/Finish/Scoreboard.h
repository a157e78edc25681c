// What is still open for each register at a point of the wave's program: an
// access in flight, or the first half of a hazard.

#ifndef GFXGEN_FINISH_SCOREBOARD_H
#define GFXGEN_FINISH_SCOREBOARD_H

#include "Machine/Function.h"
#include "Target/Target.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/bit.h"

namespace gfxgen {

/// The positions of the set bits, lowest first.
class Members {
public:
  explicit Members(uint64_t Set) : Set(Set) {}
  Members begin() const { return *this; }
  Members end() const { return Members(0); }
  unsigned operator*() const { return llvm::countr_zero(Set); }
  void operator++() { Set &= Set - 1; }
  bool operator==(const Members &) const = default;

private:
  uint64_t Set;
};

/// Each channel has a clock, and a time at which each slot is due. Clocks only
/// advance, so a channel is never cleared: a slot is open while its time lies
/// above the channel's floor.
class Scoreboard {
public:
  /// The slots below this are the registers.
  static constexpr unsigned FirstFreeSlot = RegisterSet().size();
  static constexpr unsigned NumSlots = FirstFreeSlot + 40;

  Scoreboard(const Target &T, uint64_t Used);

  /// Skips the vector registers that the processor lacks, which have no slots.
  unsigned next(unsigned Slot) const {
    return ++Slot == reg::A0 - Gap ? reg::A0 : Slot;
  }

  /// The channels in which something may be open.
  uint64_t live() const { return Live; }
  /// The ticks until the last of some slots is due, at least 1; or 0 if none is
  /// open.
  unsigned remaining(unsigned Index, unsigned First, unsigned Count) const {
    const Channel &C = Channels[Index];
    if (C.Latest <= C.Floor)
      return 0;
    Time Last = 0;
    for (unsigned At = placeOf(First), End = placeOf(First + Count); At < End;
         ++At)
      Last = std::max(Last, C.Due[At]);
    return C.remaining(Last);
  }
  /// The same for all slots.
  unsigned remaining(unsigned Index) const {
    return Channels[Index].remaining(Channels[Index].Latest);
  }

  /// Opens a slot for at least that many ticks.
  void open(unsigned Index, unsigned Slot, unsigned Ticks) {
    Channel &C = Channels[Index];
    if (C.Due.empty())
      C.Due.resize(placeOf(NumSlots));
    Time &Due = C.Due[placeOf(Slot)];
    if (Due <= C.BlockStart)
      Opened.push_back(Index * KeyStride + Slot);
    Due = std::max(Due, C.Clock + Ticks);
    C.Latest = std::max(C.Latest, Due);
    Live |= uint64_t(1) << Index;
  }
  /// Opens every slot that is open in another channel.
  void inherit(unsigned Index, unsigned From, unsigned Ticks);
  /// Advances the clock, which closes nothing.
  void tick(unsigned Index, unsigned Ticks = 1) {
    Channels[Index].Clock += Ticks;
  }
  /// Closes the slots that have at most that many ticks to go.
  void close(unsigned Index, unsigned Ticks) {
    Channel &C = Channels[Index];
    C.Floor = std::max(C.Floor, C.Clock + Ticks);
    if (C.Latest <= C.Floor)
      closeAll(Index);
  }
  void closeSlot(unsigned Index, unsigned Slot) {
    if (Channel &C = Channels[Index]; !C.Due.empty())
      C.Due[placeOf(Slot)] = 0;
  }
  void closeAll(unsigned Index) {
    Channel &C = Channels[Index];
    C.Floor = C.Clock = std::max({C.Clock, C.Floor, C.Latest});
    Live &= ~(uint64_t(1) << Index);
  }

  /// Writes the block's new instructions, and returns whether they differ.
  using Rewriter =
      llvm::function_ref<bool(unsigned Block, std::vector<Inst *> &)>;

  /// Runs Rewrite on each block, with all open that any predecessor leaves
  /// open, until that changes no more. Then each block gets its last rewriting.
  void rewrite(MachineFunction &MF, Rewriter Rewrite);

private:
  using Time = uint64_t;
  struct Channel {
    std::vector<Time> Due; ///< Empty until a slot is opened.
    Time Clock = 0, Floor = 0, Latest = 0, BlockStart = 0;

    unsigned remaining(Time When) const {
      return When <= Floor ? 0 : When > Clock ? When - Clock : 1;
    }
  };
  struct Entry {
    uint32_t Key : 17; ///< The channel and the slot.
    uint32_t Ticks : 15;
  };
  static constexpr unsigned KeyStride = 2048;
  static_assert(NumSlots <= KeyStride);
  using State = llvm::SmallVector<Entry, 0>;

  unsigned placeOf(unsigned Slot) const {
    return Slot < reg::A0 ? Slot : Slot - Gap;
  }
  void restore(const State &Saved);
  void save(State &Saved);
  static bool merge(State &Into, const State &From, State &Scratch);

  unsigned Gap;
  uint64_t Used, Live = 0;
  llvm::SmallVector<Channel, 16> Channels;
  llvm::SmallVector<uint32_t, 64> Opened; ///< Since the block began.
};

/// How a function is left at an instruction.
enum class Departure : uint8_t { None, Call, TailCall, Return };

inline Departure departureAt(const Target &T, const Inst &I) {
  const InstrInfo &Info = T.info(I.Op);
  if (Info.is(trait::IsCall))
    return Departure::Call;
  // Only a jump out of the function lists the registers that it passes on.
  if (!Info.is(trait::IsJump) || !Info.is(trait::Variadic))
    return Departure::None;
  return I.Extra ? Departure::TailCall : Departure::Return;
}

/// Whether the block is the end of a shader part, and runs into the next part.
bool fallsOffEnd(const MachineFunction &MF, unsigned Block);

} // namespace gfxgen

#endif
