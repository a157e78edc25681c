#include "Timing.h"

#include "Processor.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace gfxsim {

// docs/simulator.md lists these figures. Times are in slots.
constexpr unsigned AccessLatency[NumCounters] = {200, 200, 200, 32,  40,
                                                 16,  200, 20,  200, 200};
constexpr unsigned JumpSlots = 4;
constexpr unsigned VectorLatency = 5, TranscendentalLatency = 10;
constexpr unsigned LdsBytesPerClock = 128, MemoryBytesPerClock = 64;
/// More than any counter holds.
constexpr size_t RememberedAccesses = 64;

GroupClock::GroupClock(const Processor &Cpu, unsigned NumWaves,
                       unsigned WaveSize)
    : WaveSize(WaveSize), Slot(Cpu.Generation < 10 ? 4 : 1), Waves(NumWaves),
      Running(NumWaves) {
  if (Cpu.Generation >= 10)
    for (WaveState &W : Waves)
      W.ReadyAt.resize(NumRegisters);
}

/// Returns false if the wave must wait first, and has moved its time on.
bool GroupClock::issue(unsigned Index, const Instruction &I) {
  WaveState &W = Waves[Index];
  Simd &Own = Simds[Index % NumSimds];
  U64 *Unit = I.is(Valu) ? &Own.Vector : I.is(Salu) ? &Own.Scalar : nullptr;
  U64 Start = std::max({W.Now, Unit ? *Unit : 0, I.Passes ? Own.Matrix : 0});
  if (!W.ReadyAt.empty())
    for (const RegisterRange &Range : I.Reads)
      Start = std::max(Start, W.ReadyAt[Range.First]);
  if (std::exchange(W.Now, Start) != Start)
    return false;

  // RDNA runs a wave of 64 lanes in two halves.
  const unsigned Halves = I.is(Valu) && Slot == 1 ? WaveSize / 32 : 1;
  W.Now += U64(I.Cycles) * Halves * Slot;
  if (Unit)
    *Unit = W.Now;
  if (I.Passes)
    Own.Matrix = Start + U64(I.Passes) * Slot;
  if (I.is(Matrix))
    InProducts += (I.Passes ? Own.Matrix : W.Now) - Start;
  if (!W.ReadyAt.empty() && I.is(Valu))
    for (const RegisterRange &Range : I.Writes)
      std::fill_n(&W.ReadyAt[Range.First], Range.Count,
                  Start + (I.is(Transcendental) ? TranscendentalLatency
                                                : VectorLatency));
  return true;
}

/// The data passes through LDS or the first cache, one access at a time.
void GroupClock::access(unsigned Index, const Event &E) {
  WaveState &W = Waves[Index];
  U64 Start = W.Now;
  if (E.On != Counter::Scalar && E.On != Counter::Export &&
      E.On != Counter::Translation) {
    unsigned Words = 0;
    for (const RegisterRange &Range : E.I->Writes)
      Words += Range.Count;
    for (const RegisterRange &Range : E.I->Reads)
      Words += Range.Use == Role::StoreData ? Range.Count : 0;
    // RDNA's four SIMDs are those of two compute units.
    ComputeUnit &Own = Units[Slot == 1 ? Index % NumSimds / 2 : 0];
    const bool IsLds = E.On == Counter::Lds;
    U64 &Path = IsLds ? Own.Lds : Own.Memory;
    Start = std::max(Start, Path);
    Path = Start + std::max(Words, 1U) * 4 * WaveSize /
                       (IsLds ? LdsBytesPerClock : MemoryBytesPerClock);
  }
  auto &Recent = W.Finishes[int(E.On)];
  Recent.push_front({E.Number, Start + U64(AccessLatency[int(E.On)]) * Slot});
  if (Recent.size() > RememberedAccesses)
    Recent.pop_back();
}

void GroupClock::releaseBarrier(U64 Now) {
  LastArrival = std::max(LastArrival, Now);
  if (Arrived == 0 || Arrived < Running)
    return;
  Arrived = 0;
  ++BarriersPassed;
  LastRelease = LastArrival;
}

/// Returns whether the event is over.
bool GroupClock::replay(unsigned Index, const Event &E) {
  WaveState &W = Waves[Index];
  switch (E.What) {
  case Step::Issue:
    return issue(Index, *E.I);
  case Step::Jump:
    W.Now += U64(JumpSlots) * Slot;
    break;
  case Step::Access:
    access(Index, E);
    break;
  case Step::Await:
    for (auto [Number, Finish] : W.Finishes[int(E.On)])
      if (Number == E.Number)
        W.Now = std::max(W.Now, Finish);
    break;
  case Step::Signal:
    ++Arrived;
    releaseBarrier(W.Now);
    break;
  case Step::Meet:
    W.Now = std::max(W.Now, LastRelease);
    break;
  case Step::End:
    W.Ended = true;
    --Running;
    releaseBarrier(W.Now);
  }
  return true;
}

void GroupClock::advance() {
  for (;;) {
    WaveState *First = nullptr;
    for (WaveState &W : Waves) {
      if (W.Ended)
        continue;
      if (W.Trace.empty())
        return;
      const Event &Next = W.Trace.front();
      if ((Next.What != Step::Meet || Next.Number <= BarriersPassed) &&
          (!First || W.Now < First->Now))
        First = &W;
    }
    if (!First)
      return;
    if (replay(First - Waves.data(), First->Trace.front()))
      First->Trace.pop_front();
  }
}

U64 GroupClock::elapsed() const {
  U64 Last = 0;
  for (const WaveState &W : Waves)
    Last = std::max(Last, W.Now);
  for (const Simd &Each : Simds)
    Last = std::max(Last, Each.Matrix);
  return Last;
}

U64 GroupClock::matrixTime() const {
  return InProducts / std::min<size_t>(Waves.size(), NumSimds);
}

} // namespace gfxsim
