// The barrier instructions: the group's barrier and, on gfx125x, the named
// barriers and the cluster's (CDNA5 5.6).

#include "Machine.h"

using namespace llvm;

namespace gfxsim {
namespace {

/// Named barriers count from 1. The others, such as the trap handler's, do
/// nothing.
constexpr int GroupBarrier = -1, ClusterBarrier = -3;

struct BarrierForm : Form {
  Operand Destination, Id;
};

int barrierId(const Wave &W, const Instruction &I) {
  const Operand &Id = I.form<BarrierForm>().Id;
  if (!W.M.Cpu.has(Cdna5))
    return GroupBarrier;
  return Id.isRegister() ? int(field(W.read(Id), 0, 5)) : I32(Id.Value);
}

/// Null if the instruction is to do nothing, as in a group of one wave.
NamedBarrier *namedBarrier(Wave &W, int Id) {
  if (Id > int(W.M.Limits.NamedBarriers)) {
    W.M.fault("barrier-limit", "barrier " + Twine(Id) + " is beyond the " +
                                   Twine(W.M.Limits.NamedBarriers) +
                                   " that are declared");
    return nullptr;
  }
  return Id > 0 && W.G.Waves > 1 ? &W.G.NamedBarriers[Id] : nullptr;
}

/// Zero outside a cluster.
unsigned groupsInCluster(const Wave &W) {
  const auto &Shape = W.M.Settings.Cluster;
  return Shape ? (*Shape)[0] * (*Shape)[1] * (*Shape)[2] : 0;
}

void takeMemberCount(Wave &W, const Instruction &I, NamedBarrier &Barrier) {
  const Operand &Id = I.form<BarrierForm>().Id;
  if (U32 Count = field(W.read(Id), 16, 7); Count && Id.isRegister())
    Barrier.Members = Count;
}

void completeIfMet(Wave &W, NamedBarrier &Barrier) {
  if (Barrier.Signals == 0 || Barrier.Signals != Barrier.Members)
    return;
  Barrier.Signals = 0;
  ++Barrier.Completions;
  ++W.M.Epoch;
}

template <bool SaysIfFirst> void signal(Wave &W, const Instruction &I) {
  const int Id = barrierId(W, I);
  if (Id == GroupBarrier) {
    if (SaysIfFirst)
      W.Scc = !W.G.Arrived;
    W.signalBarrier();
  } else if (Id == ClusterBarrier) {
    ++W.G.ClusterSignals;
  } else if (NamedBarrier *Barrier = namedBarrier(W, Id)) {
    if (SaysIfFirst)
      W.Scc = !Barrier->Signals;
    takeMemberCount(W, I, *Barrier);
    W.noteUnpublishedStores();
    ++Barrier->Signals;
    completeIfMet(W, *Barrier);
  }
}

void wait(Wave &W, const Instruction &I) {
  const int Id = W.M.Cpu.has(Cdna5) ? I16(I.Immediate) : GroupBarrier;
  if (Id == GroupBarrier) {
    W.AwaitedBarrier = W.SignalledBarrier;
  } else if (Id == ClusterBarrier && groupsInCluster(W) > 1) {
    W.M.fault("unimplemented", "gfx-sim runs one group at a time, so none can "
                               "wait for the others of its cluster");
  } else if (Id == ClusterBarrier) {
    W.AwaitedClusterSignals += groupsInCluster(W);
  } else if (Id >= 0 && W.JoinedBarrier) {
    // Whatever the number, it is the joined barrier. A wave remembers only
    // whether that has completed since its last wait.
    W.AwaitedCompletions = W.SeenCompletions = std::max(
        W.SeenCompletions + 1, W.G.NamedBarriers[W.JoinedBarrier].Completions);
  }
}

void signalAndWait(Wave &W, const Instruction &) {
  W.signalBarrier();
  W.AwaitedBarrier = W.SignalledBarrier;
}

void initialise(Wave &W, const Instruction &I) {
  if (NamedBarrier *Barrier = namedBarrier(W, barrierId(W, I))) {
    takeMemberCount(W, I, *Barrier);
    Barrier->Signals = 0;
  }
}

void listenTo(Wave &W, unsigned Id) {
  W.JoinedBarrier = Id;
  W.AwaitedCompletions = W.SeenCompletions = W.G.NamedBarriers[Id].Completions;
}

void join(Wave &W, const Instruction &I) {
  const int Id = barrierId(W, I);
  if (Id == 0 || namedBarrier(W, Id))
    listenTo(W, Id);
}

void leave(Wave &W, const Instruction &I) {
  NamedBarrier *Barrier = namedBarrier(W, W.JoinedBarrier);
  W.Scc = Barrier && --Barrier->Members == 0;
  if (Barrier)
    completeIfMet(W, *Barrier);
  listenTo(W, 0);
  W.Waits.issue(I, Counter::Scalar, Queue::Unordered);
}

/// No wave sleeps.
void wake(Wave &W, const Instruction &I) { namedBarrier(W, barrierId(W, I)); }

void readState(Wave &W, const Instruction &I) {
  const auto &F = I.form<BarrierForm>();
  const int Id = barrierId(W, I);
  const auto Pack = [](U32 Signals, U32 Members) {
    return field(Signals, 0, 7) << 16 | field(Members, 0, 7) << 4 | 1;
  };
  U32 State = 0;
  if (!W.M.Cpu.has(Cdna5) && I32(W.read(F.Id)) != GroupBarrier)
    W.M.fault("unimplemented", "here gfx-sim has no barrier but the group's");
  else if (Id == GroupBarrier)
    State = Pack(W.G.Arrived, W.G.Running);
  else if (Id == ClusterBarrier && groupsInCluster(W))
    State = Pack(0, groupsInCluster(W));
  else if (const NamedBarrier *Barrier = namedBarrier(W, Id))
    State = Pack(Barrier->Signals, Barrier->Members);
  W.write(F.Destination, W.M.Limits.NamedBarriers / 4 << 24 | State);
  W.Waits.issue(I, Counter::Scalar, Queue::Unordered);
}

struct BarrierOp {
  StringLiteral Name;
  void (*Execute)(Wave &, const Instruction &);
};

constexpr BarrierOp BarrierOps[] = {
    {"s_barrier", signalAndWait},
    {"s_barrier_signal", signal<false>},
    {"s_barrier_signal_isfirst", signal<true>},
    {"s_barrier_wait", wait},
    {"s_barrier_init", initialise},
    {"s_barrier_join", join},
    {"s_barrier_leave", leave},
    {"s_wakeup_barrier", wake},
    {"s_get_barrier_state", readState},
};

} // namespace

bool bindBarrier(Binder &B) {
  const BarrierOp *Op = findByName(BarrierOps, B.Name);
  if (!Op)
    return false;
  auto &F = B.makeForm<BarrierForm>();
  B.I.Execute = Op->Execute;
  const bool HasResult = Op->Execute == readState;
  if (HasResult)
    F.Destination = B.write(B.S[0]);
  F.Id = B.read(B.S[HasResult]);
  return true;
}

} // namespace gfxsim
