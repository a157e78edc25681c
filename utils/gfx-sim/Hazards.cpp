#include "Hazards.h"

#include "Machine.h"

using namespace llvm;

namespace gfxsim {

void classifyHazards(Instruction &I, const Processor &Cpu, unsigned WaveSize) {
  for (auto [Index, Rule] : enumerate(hazardRules())) {
    if (!Rule.Applies(Cpu, WaveSize))
      continue;
    I.OpensHazards |= U64(Rule.Opens(I)) << Index;
    I.TripsHazards |= U64(Rule.MayTrip(I)) << Index;
    I.ClearsHazards |= U64(Rule.Clears && Rule.Clears(I)) << Index;
  }
}

static bool within(Gap Between, Gap Window) {
  return Between.States < Window.States && Between.Valus < Window.Valus &&
         Between.Transcendentals < Window.Transcendentals;
}

Gap HazardTracker::since(const Trigger &T) const {
  return {Now.States - T.At.States, Now.Valus - T.At.Valus,
          Now.Transcendentals - T.At.Transcendentals};
}

void HazardTracker::open(const Instruction &I) {
  forEachLane(I.OpensHazards, [&](unsigned Index) {
    std::vector<Trigger> &List = Open[Index];
    Gap Window = hazardRules()[Index].Window;
    if (!field(Armed, Index, 1))
      List.clear();
    // Of an instruction in a loop, only the latest run matters.
    if (List.size() >= 16)
      erase_if(List, [&](const Trigger &T) {
        return T.I == &I || !within(since(T), Window);
      });
    List.push_back({&I, Now});
  });
  Armed |= I.OpensHazards;
}

void HazardTracker::findHazard(const Instruction &I) {
  forEachLane(I.TripsHazards & Armed, [&](unsigned Index) {
    const HazardRule &Rule = hazardRules()[Index];
    if (!within(since(Open[Index].back()), Rule.Window))
      Armed &= ~(U64(1) << Index);
    for (const Trigger &T : reverse(Open[Index])) {
      if (!within(since(T), Rule.Window))
        return;
      if (Rule.Trips({*T.I, I, since(T), W.M.Cpu}))
        return W.M.fault("hazard", Twine(Rule.Name) + ": follows " +
                                       W.M.describe(*T.I) + " after " +
                                       Twine(since(T).States) + " wait states");
    }
  });
}

void HazardTracker::extendClause(const Instruction &I) {
  if (!W.M.Object.MayReplay || (I.is(Vmem) && W.M.Cpu.Generation > 9))
    return Clause.clear();
  if (!Clause.empty() && Clause.back()->is(Smem) != I.is(Smem))
    Clause.clear();
  // A run matters from its first load on. That load alone can be replayed,
  // even if it overwrites its own address.
  if (Clause.empty() && I.Writes.empty())
    return;
  Clause.push_back(&I);
  if (Clause.size() == 1)
    return;
  auto Check = [&](const Instruction &Writer, const Instruction &Reader) {
    for (const RegisterRange &Written : Writer.Writes)
      for (const RegisterRange &Read : Reader.Reads)
        if (Written.overlaps(Read))
          W.M.fault("xnack-replay",
                    "this run of memory instructions could not be replayed: " +
                        W.M.describe(Writer) + " overwrites " +
                        registerName(std::max(Written.First, Read.First)) +
                        ", which the run reads");
  };
  if (Clause.size() == 2)
    Check(*Clause[0], *Clause[0]);
  for (const Instruction *Member : Clause)
    Check(I, *Member);
}

} // namespace gfxsim
