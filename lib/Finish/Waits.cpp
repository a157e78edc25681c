// Inserts waits for memory, exports and messages.
//
// Each queue is a channel of the scoreboard. An access opens its registers, and
// one slot for its kind of event. Every later access of an ordered queue ticks
// the clock, so a slot's age is how many accesses a wait may leave in flight.

#include "Finish/Finish.h"
#include "Finish/Scoreboard.h"
#include "Target/Dependencies.h"
#include "Target/Form.h"
#include "Target/Target.h"

#include <array>

using namespace llvm;

namespace gfxgen {
namespace {

/// More than any counter holds, and the ticks for which an access is opened.
constexpr unsigned Horizon = 64;

/// A wait also serves this many later instructions.
constexpr size_t WaitReach = 3;

unsigned slotOf(unsigned Event) { return Scoreboard::FirstFreeSlot + Event; }

/// Loads into LDS have a further slot for each of a few alias classes. The
/// first is for all others.
constexpr unsigned FirstAliasSlot = Scoreboard::FirstFreeSlot + MaxEvents;
constexpr unsigned AliasSlots = Scoreboard::NumSlots - FirstAliasSlot;

/// Whether it is assembly that may do anything, and not just arithmetic.
bool isOpaque(const Inst &I) {
  return I.Op == Opcode::RAW_CODE && !I.Memory.Invariant;
}

class WaitInserter {
public:
  WaitInserter(MachineFunction &MF);
  void run();

private:
  static constexpr uint8_t NoWait = 0xff;

  bool visit(unsigned Block, std::vector<Inst *> &Insts);
  void enter();
  void require(const Inst &I);
  void requireWithPartner(ArrayRef<Inst *> Rest);
  void requireDeparture(const Inst &I, Departure How);
  void requireSlots(uint64_t Queues, unsigned First, unsigned Count);
  void requireEvents(uint32_t Events, bool Fully);
  void requireLoadsIntoLds(const MemoryAccess &Access);
  void forgetAliasClasses();
  unsigned aliasSlotOf(const MemoryAccess &Access);
  void requireDrained();
  void requireRegisters(const Inst *Except = nullptr);
  void widenLdsWait();
  void requireForNeighbours(ArrayRef<Inst *> Rest);
  void carryWaits(Inst &I);
  bool flush(std::vector<Inst *> &Insts, uint32_t Location);
  void joinWaits(std::vector<Inst *> &Insts, size_t Start);
  void settle(unsigned Counter, unsigned Limit);
  void issue(const Inst &I);
  void issueCall(const Inst &I, const CallSite &Site, bool Returns);
  void open(uint32_t Events, std::span<const Operand> Results,
            const MemoryAccess &Access = {});
  uint32_t eventsOf(const Inst &I) const;
  uint32_t eventsInFlight() const;

  MachineFunction &MF;
  const Target &T;
  Dependencies Table;
  std::span<const CounterInfo> Counters;
  std::span<const QueueInfo> Queues;
  std::span<const EventInfo> Events = tables::events();
  uint32_t AllEvents = 0, Undrained = 0, SkippedIfInvariant = 0, WithResult = 0;
  uint32_t Carried = 0;  ///< The flags that hold a wait.
  uint32_t Implied = 0;  ///< The counters that a wait on another may settle.
  uint32_t Replayed = 0; ///< Their events, until which an access may restart.
  uint64_t HoldingSources = 0;
  uint32_t IntoLds = 0; ///< The events of loads into LDS.
  SmallVector<MemoryAccess, AliasSlots> InAliasSlots{MemoryAccess()};
  Scoreboard Board;

  /// The most that may stay in flight on each counter, for the next
  /// instruction.
  std::array<uint8_t, MaxCounters> Limits;
  bool MustWait = false;

  /// When the block's accesses to LDS are sure to be over, by Now, and how many
  /// are.
  SmallVector<uint32_t, 32> LdsDoneAt;
  size_t LdsDone = 0;
  unsigned LdsCounter = 0;
  uint32_t Now = 0;
};

WaitInserter::WaitInserter(MachineFunction &MF)
    : MF(MF), T(MF.Machine), Table(T.processorIndex()),
      Counters(Table.counters()), Queues(Table.queues()),
      Board(T, (uint64_t(1) << Queues.size()) - 1) {
  Limits.fill(NoWait);
  for (const CounterInfo &Counter : Counters)
    Carried |= Counter.CarriedIn;
  for (auto [Index, Queue] : enumerate(Queues)) {
    AllEvents |= Queue.Events;
    HoldingSources |= uint64_t(Queue.HoldsSources) << Index;
    if (Queue.Events && Queue.ImpliedBy != Queue.Counter) {
      Implied |= 1U << Queue.Counter;
      Replayed |= Queue.Events;
    }
    if (!Counters[Queue.Counter].DrainedAtCalls)
      Undrained |= Queue.Events;
  }
  for (auto [Index, Event] : enumerate(Events)) {
    if (Event.Drains == drain::Lds && Queues[Event.Queue].InOrder &&
        AllEvents >> Index & 1)
      LdsCounter = Queues[Event.Queue].Counter;
    SkippedIfInvariant |= uint32_t(!Event.IfInvariant) << Index;
    IntoLds |= uint32_t(Event.Drains == (drain::VectorLoads | drain::Lds))
               << Index;
    if (Event.HasResult && !Queues[Event.Queue].HoldsSources)
      WithResult |= 1U << Index;
  }
}

void WaitInserter::requireSlots(uint64_t Among, unsigned First,
                                unsigned Count) {
  for (unsigned Queue : Members(Among & Board.live()))
    if (unsigned Ticks = Board.remaining(Queue, First, Count)) {
      uint8_t &Limit = Limits[Queues[Queue].Counter];
      Limit = std::min<unsigned>(Limit, Horizon - Ticks);
      MustWait = true;
    }
}

/// Fully: with nothing later in flight either, as the memory model has it.
void WaitInserter::requireEvents(uint32_t Which, bool Fully) {
  for (unsigned Event : Members(Which)) {
    unsigned Queue = Events[Event].Queue;
    requireSlots(uint64_t(1) << Queue, slotOf(Event), 1);
    if (Fully && Board.remaining(Queue, slotOf(Event), 1))
      Limits[Queues[Queue].Counter] = 0;
  }
}

unsigned WaitInserter::aliasSlotOf(const MemoryAccess &Access) {
  const size_t Index = find(InAliasSlots, Access) - InAliasSlots.begin();
  if (!Access.Alias || Index == AliasSlots)
    return FirstAliasSlot;
  if (Index == InAliasSlots.size())
    InAliasSlots.push_back(Access);
  return FirstAliasSlot + Index;
}

void WaitInserter::requireLoadsIntoLds(const MemoryAccess &Access) {
  for (auto [Index, Load] : enumerate(InAliasSlots))
    if (MF.Aliases.mayAlias(Load, Access))
      requireSlots(~0ULL, FirstAliasSlot + Index, 1);
}

void WaitInserter::forgetAliasClasses() {
  for (unsigned Queue : Members(Board.live()))
    if (unsigned Ticks = Board.remaining(Queue, FirstAliasSlot, AliasSlots))
      Board.open(Queue, FirstAliasSlot, Ticks);
}

void WaitInserter::requireDrained() {
  requireEvents(AllEvents & ~Undrained, /*Fully=*/true);
}

/// Waits for every register but the sources of Except.
void WaitInserter::requireRegisters(const Inst *Except) {
  if (!Except)
    return requireSlots(~0ULL, 0, Scoreboard::FirstFreeSlot);
  requireSlots(HoldingSources, 0, Scoreboard::FirstFreeSlot);
  RegisterSet Spared;
  for (Operand Op : Except->uses())
    for (unsigned Part = 0; Op.isPhys() && Part != Op.Size; ++Part)
      Spared.set(Op.Value + Part);
  for (unsigned Reg = 0; Board.live() && Reg != Spared.size();
       Reg = Board.next(Reg))
    if (!Spared[Reg])
      requireSlots(~0ULL, Reg, 1);
}

void WaitInserter::requireDeparture(const Inst &I, Departure How) {
  for (Operand Own : {I[0], I.uses()[0]})
    requireSlots(~0ULL, Own.Value, Own.Size);
  if (How != Departure::Return) {
    const CallSite &Site = MF.Calls[I.Extra - (How == Departure::TailCall)];
    if (!Site.Waits.AtEntry)
      requireRegisters();
  } else if (MF.Waits.BeforeReturn) {
    requireDrained();
  } else {
    // The caller waits for the results, and knows of no other register.
    requireRegisters(&I);
  }
}

uint32_t WaitInserter::eventsOf(const Inst &I) const {
  bool HasResult = I.NumDefs && I[0].isPhys();
  return Table.of(I.Op).Events[HasResult] &
         ~(I.Memory.Invariant ? SkippedIfInvariant : 0);
}

uint32_t WaitInserter::eventsInFlight() const {
  uint32_t Result = 0;
  for (unsigned Event : Members(AllEvents))
    if (Board.remaining(Events[Event].Queue, slotOf(Event), 1))
      Result |= 1U << Event;
  return Result;
}

void WaitInserter::require(const Inst &I) {
  const InstrInfo &Info = T.info(I.Op);
  if (Info.RunsOn == Unit::Pseudo) {
    if (isOpaque(I))
      requireRegisters();
    else if (I.Op == Opcode::RAW_CODE)
      for (Operand Op : I.operands())
        requireSlots(~0ULL, Op.Value, Op.isPhys() ? Op.Size : 0);
    for (unsigned Event : Members(I.Op == Opcode::SOFT_WAIT ? AllEvents : 0))
      if (Events[Event].Drains & I.Flags)
        requireEvents(1U << Event, /*Fully=*/true);
    return;
  }
  if (Departure How = departureAt(MF.Machine, I); How != Departure::None)
    return requireDeparture(I, How);

  // A load of half a register does not read the half that it keeps.
  const bool KeepsHalf = Info.HasTie && Info.RunsOn == Unit::LDS &&
                         Info.is(trait::Loads) &&
                         Info.operand(I.NumOperands - 1).Name == Role::Old;
  for (Operand Op : I.uses().first(I.uses().size() - KeepsHalf))
    if (Op.isPhys())
      requireSlots(~HoldingSources, Op.Value, Op.Size);
  // A load may follow another of its kind into the same register.
  uint64_t Blocking = ~0ULL;
  if (Info.is(trait::Loads))
    for (unsigned Event : Members(eventsOf(I))) {
      unsigned Queue = Events[Event].Queue;
      if (Events[Event].WritesInOrder &&
          !(eventsInFlight() & Queues[Queue].Events & WithResult &
            ~(1U << Event)))
        Blocking &= ~(uint64_t(1) << Queue);
    }
  for (Operand Op : I.defs())
    if (Op.isPhys())
      requireSlots(Blocking, Op.Value, Op.Size);
  if (Info.Writes & state::UsesExec)
    requireSlots(HoldingSources, reg::EXEC, 2);
  if ((Info.Reads | Info.Writes) & state::UsesVcc)
    requireSlots(~HoldingSources, reg::VCC, 2);
  uint32_t Awaited = Table.of(I.Op).Awaits;
  // A replay of earlier accesses would repeat this one too.
  if (!I.Memory.isSimple() && eventsOf(I) & Replayed)
    Awaited |= Replayed;
  if (Awaited & IntoLds && I.Memory.Alias && !I.Memory.Invariant) {
    requireLoadsIntoLds(I.Memory);
    Awaited &= ~IntoLds;
  }
  requireEvents(Awaited, /*Fully=*/false);
}

/// For the first of these. Nothing may come between the halves of a pair.
void WaitInserter::requireWithPartner(ArrayRef<Inst *> Rest) {
  require(*Rest[0]);
  if ((Rest[0]->Flags & flag::PairedWithNext) && Rest.size() > 1)
    require(*Rest[1]);
}

/// Notes that at most Limit accesses are in flight on a counter.
void WaitInserter::settle(unsigned Counter, unsigned Limit) {
  for (unsigned Queue : Members(Board.live())) {
    if (Queues[Queue].Counter != Counter && Queues[Queue].ImpliedBy != Counter)
      continue;
    if (!Limit)
      Board.closeAll(Queue);
    else if (Queues[Queue].InOrder)
      Board.close(Queue, Horizon - Limit);
  }
}

/// A wait for LDS also covers the later accesses that are long over, which
/// saves each of them a wait of its own.
void WaitInserter::widenLdsWait() {
  while (LdsDone != LdsDoneAt.size() && LdsDoneAt[LdsDone] <= Now)
    ++LdsDone;
  if (LdsDone && Limits[LdsCounter] != NoWait)
    Limits[LdsCounter] =
        std::min<size_t>(Limits[LdsCounter], LdsDoneAt.size() - LdsDone);
}

/// One wait does for instructions that follow closely. That delays only the few
/// between them, so none of those may start a load or a product.
void WaitInserter::requireForNeighbours(ArrayRef<Inst *> Rest) {
  const auto IsPlain = [&](const InstrInfo &Info) {
    return Info.RunsOn != Unit::Pseudo && Info.RunsOn != Unit::Branch &&
           !Info.is(trait::SideEffects | trait::IsCall | trait::IsJump) &&
           !(Info.Flags & Carried);
  };
  for (size_t Index = 0; Index + 1 < Rest.size() && Index != WaitReach;
       ++Index) {
    const InstrInfo &Passed = T.info(Rest[Index]->Op);
    if (!IsPlain(Passed) || Passed.is(trait::Loads | trait::IsMatrix) ||
        (Passed.RunsOn == Unit::LDS && Passed.NumDefs) ||
        !IsPlain(T.info(Rest[Index + 1]->Op)))
      return;
    require(*Rest[Index + 1]);
  }
}

/// Moves the waits that I can do by itself into its flags.
void WaitInserter::carryWaits(Inst &I) {
  for (auto [Index, Counter] : enumerate(Counters)) {
    if (!(T.info(I.Op).Flags & Counter.CarriedIn))
      continue;
    unsigned Idle = extractBits(~0U, Counter.CarriedIn), Limit = Idle;
    if (Limits[Index] != NoWait) {
      Limit =
          std::min<unsigned>(std::exchange(Limits[Index], NoWait), Idle - 1);
      settle(Index, Limit);
    }
    I.Flags =
        (I.Flags & ~Counter.CarriedIn) | depositBits(Limit, Counter.CarriedIn);
  }
}

/// Adds the waits that have been required, one for each instruction that waits.
bool WaitInserter::flush(std::vector<Inst *> &Insts, uint32_t Location) {
  if (!std::exchange(MustWait, false))
    return false;
  size_t Start = Insts.size();
  for (auto [Index, Counter] : enumerate(Counters)) {
    unsigned Limit = std::exchange(Limits[Index], NoWait);
    if (Limit == NoWait)
      continue;
    Limit = std::min(Limit, extractBits(~0U, Counter.Mask) - 1);
    settle(Index, Limit);
    auto Shared = std::find_if(Insts.begin() + Start, Insts.end(),
                               [&](Inst *I) { return I->Op == Counter.Wait; });
    Inst *Wait = Shared != Insts.end()
                     ? *Shared
                     : Insts.emplace_back(MF.create(
                           Counter.Wait, {}, Operand::imm(Counter.Idle)));
    Wait->Location = Location;
    uint32_t &Bits = (*Wait)[0].Value;
    Bits = (Bits & ~Counter.Mask) | depositBits(Limit, Counter.Mask);
  }
  if (Insts.size() > Start + 1)
    joinWaits(Insts, Start);
  return true;
}

void WaitInserter::joinWaits(std::vector<Inst *> &Insts, size_t Start) {
  const auto Find = [&](Opcode Op) {
    return std::ranges::find(Insts.begin() + Start, Insts.end(), Op, &Inst::Op);
  };
  for (const CounterInfo &Counter : Counters) {
    const auto High = Find(Counter.Wait), Low = Find(Counter.Partner);
    if (!Counter.JointShift || High == Insts.end() || Low == Insts.end())
      continue;
    Inst &Wait = **High;
    Wait.Op = Counter.Joint;
    Wait[0].Value = Wait[0].Value << Counter.JointShift | (**Low)[0].Value;
    Insts.erase(Low);
  }
}

void WaitInserter::open(uint32_t Which, std::span<const Operand> Results,
                        const MemoryAccess &Access) {
  for (unsigned Event : Members(Which)) {
    unsigned Queue = Events[Event].Queue;
    Board.open(Queue, slotOf(Event), Horizon);
    if (IntoLds >> Event & 1)
      Board.open(Queue, aliasSlotOf(Access), Horizon);
    if (!(WithResult >> Event & 1) && !Queues[Queue].HoldsSources)
      continue;
    for (Operand Op : Results)
      for (unsigned Part = 0; Op.isPhys() && Part != Op.Size; ++Part)
        Board.open(Queue, Op.Value + Part, Horizon);
  }
}

void WaitInserter::issueCall(const Inst &I, const CallSite &Site,
                             bool Returns) {
  if (Site.Waits.AtEntry || Site.Waits.BeforeReturn)
    for (auto [Index, Counter] : enumerate(Counters))
      if (Counter.DrainedAtCalls)
        settle(Index, 0);
  uint32_t Left = Site.Waits.BeforeReturn ? Undrained : AllEvents;
  uint32_t Loading = Left & WithResult & Site.ResultsInFlight;
  open(Left, {});
  if (Returns)
    open(Loading, I.defs().subspan(1));
  else
    MF.Uses.ResultsInFlight |= Loading;
}

void WaitInserter::issue(const Inst &I) {
  if (uint32_t Own = eventsOf(I)) {
    for (unsigned Event : Members(Own)) {
      const QueueInfo &Queue = Queues[Events[Event].Queue];
      if (Queue.InOrder)
        Board.tick(Events[Event].Queue);
      open(1U << Event, Queue.HoldsSources ? I.uses() : I.defs(), I.Memory);
      if (Queue.HoldsSources && T.info(I.Op).Reads & state::UsesExec)
        open(1U << Event, std::array{Operand::phys(reg::EXEC, 2)});
    }
    return;
  }
  switch (departureAt(MF.Machine, I)) {
  case Departure::Call:
    return issueCall(I, MF.Calls[I.Extra], /*Returns=*/true);
  case Departure::TailCall:
    return issueCall(I, MF.Calls[I.Extra - 1], /*Returns=*/false);
  case Departure::Return:
    for (unsigned Queue : Members(Board.live()))
      if (Board.remaining(Queue, 0, Scoreboard::FirstFreeSlot))
        MF.Uses.ResultsInFlight |= eventsInFlight() & Queues[Queue].Events;
    return;
  case Departure::None:
    break;
  }
  if (isOpaque(I)) {
    open(AllEvents, {});
    open(AllEvents & WithResult, I.defs());
  } else if (T.info(I.Op).RunsOn == Unit::Sequencer) {
    for (auto [Index, Counter] : enumerate(Counters))
      if (Counter.Wait == I.Op && (I[0].Value & Counter.Mask) != Counter.Mask)
        settle(Index, extractBits(I[0].Value, Counter.Mask));
  }
}

/// A caller may have left anything in flight.
void WaitInserter::enter() {
  open(AllEvents, {});
  if (!MF.Waits.AtEntry)
    return;
  for (auto [Index, Counter] : enumerate(Counters))
    if (Counter.DrainedAtCalls)
      Limits[Index] = 0;
  MustWait = true;
}

bool WaitInserter::visit(unsigned Block, std::vector<Inst *> &Insts) {
  if (Block == 0 && !MF.IsEntryPoint)
    enter();
  bool Changed = false;
  LdsDoneAt.clear();
  LdsDone = 0;
  ArrayRef<Inst *> Old = MF.Blocks[Block].Insts;
  for (auto [Index, I] : enumerate(Old)) {
    if (Board.live())
      requireWithPartner(Old.drop_front(Index));
    // What a soft wait needs joins the next instruction's wait.
    if (I->Op == Opcode::SOFT_WAIT) {
      Changed = true;
      continue;
    }
    const InstrInfo &Info = T.info(I->Op);
    if (MustWait && MF.Info.Optimise)
      requireForNeighbours(Old.drop_front(Index));
    if (MustWait)
      widenLdsWait();
    Now += std::max<uint32_t>(Info.Passes, 1);
    if (Info.RunsOn == Unit::LDS && !Info.is(trait::LoadsAttribute))
      LdsDoneAt.push_back(Now + Info.Latency);
    if (Info.Flags & Carried)
      carryWaits(*I);
    if (Implied && MustWait) {
      for (unsigned Counter : Members(Implied))
        Limits[Counter] = NoWait;
      Changed |= flush(Insts, I->Location);
      requireWithPartner(Old.drop_front(Index));
    }
    Changed |= flush(Insts, I->Location);
    Insts.push_back(I);
    issue(*I);
    if (T.has(Feature::PreciseMemory) &&
        T.info(I->Op).is(trait::Loads | trait::Stores))
      requireEvents(I->Op == Opcode::RAW_CODE ? AllEvents : eventsOf(*I),
                    /*Fully=*/true);
  }
  if (MF.Aliases.ScopesAreLocal &&
      any_of(MF.Blocks[Block].Succs, [&](uint32_t To) { return To <= Block; }))
    forgetAliasClasses();
  if (fallsOffEnd(MF, Block) && MF.Waits.BeforeReturn)
    requireRegisters();
  return flush(Insts, 0) || Changed;
}

void WaitInserter::run() {
  MF.Uses.ResultsInFlight = 0;
  Board.rewrite(MF, [&](unsigned Block, std::vector<Inst *> &Insts) {
    return visit(Block, Insts);
  });
}

} // namespace

void insertWaits(MachineFunction &MF) { WaitInserter(MF).run(); }

} // namespace gfxgen
