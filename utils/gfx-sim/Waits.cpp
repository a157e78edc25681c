#include "Waits.h"

#include "HazardTerms.h"
#include "Machine.h"

using namespace llvm;

namespace gfxsim {

Counter WaitTracker::physical(Counter C) const {
  unsigned Generation = W.M.Cpu.Generation;
  if (Generation >= 12)
    return C;
  if (C == Counter::Sample || C == Counter::Ray ||
      (C == Counter::Store && Generation <= 9))
    return Counter::Load;
  return C == Counter::Scalar ? Counter::Lds : C;
}

const char *WaitTracker::nameOf(Counter C) const {
  static constexpr const char *Names[2][NumCounters] = {
      {"vmcnt", "vscnt", "", "lgkmcnt", "", "expcnt", "", "", "", ""},
      {"loadcnt", "storecnt", "samplecnt", "dscnt", "kmcnt", "expcnt", "bvhcnt",
       "xcnt", "asynccnt", "tensorcnt"}};
  return Names[W.M.Cpu.Generation >= 12][int(physical(C))];
}

unsigned WaitTracker::capacity(Counter C) const {
  if (C == Counter::Export || C == Counter::Ray)
    return 7;
  if (C == Counter::Scalar)
    return 31;
  return (C == Counter::Lds ? W.M.Cpu.isGcn() : W.M.Cpu.Generation == 8) ? 15
                                                                         : 63;
}

void WaitTracker::own(const Pending &P, int Change) {
  if (!P.Binds)
    return;
  for (const RegisterRange &Range : P.owned()) {
    for (unsigned Reg = Range.First; Reg < Range.end(); ++Reg)
      Owned[Reg] += Change;
    Owners += Change;
  }
}

void WaitTracker::issue(const Instruction &I, Counter C, Queue Q, bool Binds) {
  const Counter Own = C;
  if (Binds)
    W.trace(GroupClock::Step::Access, &I, W.Steps, Own);
  C = physical(C);
  std::vector<Pending> &List = Counted[int(C)];
  // An unordered access with no result can never matter to a register, and
  // would pile up in a loop.
  const Pending New{&I,
                    W.Steps,
                    Own,
                    Q,
                    Binds,
                    I.is(Export) || (I.is(Gds) && C == Counter::Export) ||
                        C == Counter::Translation};
  if (Q == Queue::Unordered && New.owned().empty())
    erase_if(List, [&](const Pending &P) { return P.I == &I && P.Q == Q; });
  List.push_back(New);
  own(List.back(), 1);
  // The wave stalls rather than overflow a counter.
  if (List.size() > capacity(C))
    wait(C, capacity(C));
}

void WaitTracker::translate(const Instruction &I) {
  if (!field(W.Mode, MultiGroupReplay, 1) &&
      W.M.Object.Os == OperatingSystem::Hsa)
    W.M.fault(
        "hazard",
        "replay-mode: code that counts on xcnt must set REPLAY_MODE first");
  // The hardware finishes one unit's translations before it starts the other's
  // (LLVM's SIInsertWaitcnts.cpp).
  const std::vector<Pending> &List = Counted[int(Counter::Translation)];
  if (!List.empty() && List.back().I->is(Smem) != I.is(Smem))
    wait(Counter::Translation, 0);
  // Vector accesses are translated in order, so this one's result comes after
  // the translation of those whose sources it overwrites.
  const auto Overwritten = find_if(reverse(List), [&](const Pending &P) {
    return I.is(Vmem) && terms::overlap(I.Writes, P.I->Reads, terms::vgpr);
  });
  if (Overwritten != List.rend())
    wait(Counter::Translation, Overwritten - List.rbegin());
  // llc overwrites the sources of these at once.
  issue(I, Counter::Translation, I.is(Smem) ? Queue::Unordered : Queue::Memory,
        !I.is(AsyncCopy | Prefetch));
}

/// An access that has finished is translated, as are those before it in its
/// queue.
void WaitTracker::settleTranslations(const Pending &Finished) {
  erase_if(Counted[int(Counter::Translation)], [&](const Pending &P) {
    bool IsDone =
        P.Step == Finished.Step ||
        (P.Step < Finished.Step && P.Q == Queue::Memory && Finished.Q == P.Q);
    if (IsDone)
      own(P, -1);
    return IsDone;
  });
}

void WaitTracker::wait(Counter C, unsigned Limit) {
  std::vector<Pending> &List = Counted[int(physical(C))];
  if (List.size() <= Limit)
    return;
  // Were an access unfinished, all later ones of its queue would be too. So it
  // has finished if those alone reach the limit.
  unsigned Later[NumQueues] = {};
  auto Kept = List.end();
  for (Pending &P : reverse(List)) {
    if (Later[int(P.Q)] < Limit) {
      Later[int(P.Q)] += P.Q != Queue::Unordered;
      *--Kept = P;
      continue;
    }
    own(P, -1);
    if (C != Counter::Translation && C != Counter::Lds)
      settleTranslations(P);
    if (P.Binds)
      W.trace(GroupClock::Step::Await, P.I, P.Step, P.Own);
  }
  List.erase(List.begin(), Kept);
}

/// Whether a load's result is sure to arrive after that of an earlier one.
static bool overwritesInOrder(const Instruction &Earlier, Queue Q,
                              const Instruction &Later, const Processor &Cpu) {
  constexpr U32 Path = Vmem | Ds | Gds | Sampler | RayTest | ParameterLoad;
  if (Q == Queue::Unordered ||
      (Earlier.Properties & Path) != (Later.Properties & Path))
    return false;
  return Q != Queue::Memory || Cpu.Generation < 12;
}

void WaitTracker::findConflict(const Instruction &I, const RegisterRange &Range,
                               bool Writing) {
  for (unsigned C = 0; C < NumCounters; ++C)
    for (const Pending &P : Counted[C])
      for (const RegisterRange &Held : P.owned()) {
        if (!P.Binds || !Held.overlaps(Range) || (P.HoldsSources && !Writing))
          continue;
        if (P.I->is(Gds) && !Held.isVector())
          continue;
        // A later access of the same unit is translated later.
        if (Counter(C) == Counter::Translation && I.is(Vmem | Smem) &&
            (I.is(Vmem) || P.I->is(Vmem)))
          continue;
        // To the ALU, a 16-bit load owns the whole register.
        if (!(Held.Half & Range.Half) && !I.is(Valu))
          continue;
        if (Writing && !P.HoldsSources &&
            overwritesInOrder(*P.I, P.Q, I, W.M.Cpu))
          continue;
        return W.M.fault("missing-wait",
                         registerName(std::max(Held.First, Range.First)) +
                             " is " + (Writing ? "overwritten" : "read") +
                             " before a wait on " + nameOf(Counter(C)) +
                             " covers " + W.M.describe(*P.I));
      }
}

void WaitTracker::checkIdle() {
  for (unsigned C = 0; C < NumCounters; ++C)
    for (const Pending &P : Counted[C])
      if (P.Binds && !P.owned().empty() && Counter(C) != Counter::Translation)
        return W.M.fault("missing-wait",
                         Twine("the part ends before a wait on ") +
                             nameOf(Counter(C)) + " covers " +
                             W.M.describe(*P.I));
}

void WaitTracker::checkMemoryIdle(StringRef Rule) {
  for (Counter C : {Counter::Load, Counter::Store, Counter::Sample,
                    Counter::Ray, Counter::Scalar})
    for (const Pending &P : Counted[int(C)])
      if (P.Binds)
        return W.M.fault("missing-wait", Rule + ": no wait on " + nameOf(C) +
                                             " covers " + W.M.describe(*P.I));
}

bool WaitTracker::inFlight(U64 Step, Counter C) const {
  return any_of(Counted[int(physical(C))],
                [&](const Pending &P) { return P.Step == Step; });
}

} // namespace gfxsim
