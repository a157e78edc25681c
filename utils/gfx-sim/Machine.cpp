// Runs the waves of a group, interleaved in a seeded order.

#include "Machine.h"
#include "Synthetic.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

#include <cstring>

using namespace llvm;

namespace gfxsim {

Machine::Machine(const CodeObject &Object, const Options &Settings,
                 const Resources &Limits)
    : Object(Object), Cpu(*Object.Cpu), Settings(Settings), Limits(Limits),
      Global(Settings.Seed), Code(*this) {
  for (const Section &S : Object.Sections)
    Global.map(S.Address, S.Size, S.Bytes, Memory::Rest::Zeros, S.Writable);
}

void Machine::fault(StringRef Rule, const Twine &Message) {
  if (stopped() || ignores(Rule))
    return;
  std::string Text = Message.str();
  if (Current)
    Text = Object.describe(Current->Address) + ": " +
           (Current->Text.empty() ? "" : "'" + Current->Text + "': ") + Text;
  Result.Fault = {Rule.str(), Text};
}

std::string Machine::describe(const Instruction &I) const {
  return "'" + I.Text + "' at " + Object.describe(I.Address);
}

std::string hexWord(U32 Word) { return utohexstr(byteswap(Word), true, 8); }

/// What LDS holds before it is written.
static U32 undefinedLdsWord(const Machine &M, U64 Address) {
  if (!M.synthetic())
    return junk(M.Settings.Seed, Address);
  // Made-up launches read much that was never written. Compilers lay a kernel's
  // variables out differently, so there the junk must not depend on the
  // address.
  if (!M.ShaderStage)
    Address -= std::min<U64>(Address, M.Limits.LaunchLds);
  return madeUpWord(*M.Settings.SyntheticSeed, Address);
}

/// Lists what changed in the LDS that the launch sizes, over earlier groups'.
static void recordLds(Machine &M, const Group &G) {
  for (U64 At = M.Limits.LaunchLds; At < M.Limits.LdsBytes; At += 4)
    if (U32 Word = support::endian::read32le(&G.Lds[At]);
        Word != undefinedLdsWord(M, At))
      M.Recorded["lds+" + utohexstr(At - M.Limits.LaunchLds, true, 12)] =
          hexWord(Word);
}

Wave::Wave(Machine &M, Group &G, unsigned Index)
    : M(M), G(G), Index(Index), Size(M.Limits.WaveSize), Mode(M.Limits.Mode),
      Vectors(std::max(M.Limits.Vgprs + M.Limits.Agprs, M.Limits.PassedVgprs)),
      Waits(*this), Hazards(*this, M.Cpu) {
  U64 Seed = mix(M.Settings.Seed, U64(M.Epoch) << 8 | Index), Place = 0;
  for (U32 &Word : Scalars)
    Word = junk(Seed, Place++);
  for (Row &Lanes : Vectors) {
    U32 First = junk(Seed, Place++);
    for (unsigned Lane = 0; Lane < MaxLanes; ++Lane)
      Lanes[Lane] = (First + Lane * 0x9e3779b9) | 0x04040404;
  }
}

void Wave::setWorkItemId(unsigned Lane, std::array<U32, 3> Block,
                         unsigned Axes) {
  U32 Item = Index * Size + Lane, Packed = 0;
  for (unsigned Axis = 0; Axis < Axes; Item /= Block[Axis++]) {
    Packed |= Item % Block[Axis] << 10 * Axis;
    if (!M.Cpu.has(PackedWorkItemIds))
      vector(Vgpr0 + Axis)[Lane] = Item % Block[Axis];
  }
  if (M.Cpu.has(PackedWorkItemIds))
    vector(Vgpr0)[Lane] = Packed;
}

void Wave::joinCluster(std::array<U32, 3> Id, std::array<U32, 3> Shape) {
  U32 Fields = 0, Place = 0, Groups = 1;
  for (unsigned Axis = 0; Axis < 3; Groups *= Shape[Axis++]) {
    U32 Within = Id[Axis] % Shape[Axis];
    Fields |= (Within | (Shape[Axis] - 1) << 12) << 4 * Axis;
    Place += Within * Groups;
    Id[Axis] /= Shape[Axis];
  }
  setGroupId(Id);
  Scalars[Ttmp0 + 6] = Fields | (Groups - 1) << 24;
  ClusterStatus = (1 + Id[0] % 15) << 6 | Place << 21;
}

static void releaseBarrier(Machine &M, Group &G) {
  if (G.Arrived == 0 || G.Arrived < G.Running)
    return;
  G.Arrived = 0;
  ++G.BarriersPassed;
  ++M.Epoch;
}

void Wave::forgetFinishedStores() {
  erase_if(RecentStores, [&](const StoreRecord &R) {
    return !Waits.inFlight(R.Step, R.counter());
  });
}

void Wave::noteUnpublishedStores() {
  forgetFinishedStores();
  erase_if(G.Unpublished,
           [&](const StoreRecord &R) { return R.Writer == this; });
  append_range(G.Unpublished, RecentStores);
}

void Wave::signalBarrier() {
  noteUnpublishedStores();
  SignalledBarrier = G.BarriersPassed + 1;
  ++G.Arrived;
  trace(GroupClock::Step::Signal);
  releaseBarrier(M, G);
}

void Wave::end() {
  Ended = true;
  trace(GroupClock::Step::End);
  --G.Running;
  releaseBarrier(M, G);
}

static bool canRun(const Wave &W) {
  return !W.Ended && W.AwaitedBarrier <= W.G.BarriersPassed &&
         W.AwaitedCompletions <=
             W.G.NamedBarriers[W.JoinedBarrier].Completions &&
         W.AwaitedClusterSignals <= W.G.ClusterSignals;
}

/// What a debugger needs to find variables.
static void inspect(const Wave &W, std::string &Text) {
  const std::string Name = "wave " + utostr(W.Index);
  Text += Name + " scalars ";
  for (const U32 Word : W.Scalars)
    Text += hexWord(Word);
  for (unsigned Lane = 0; Lane != W.Size; ++Lane) {
    Text += "\n" + Name + " lane " + utostr(Lane) + " scratch ";
    for (const Row &Words : W.Scratch)
      Text += hexWord(Words[Lane]);
  }
  Text += '\n';
}

static void runWave(Wave &W, U64 Quantum) {
  Machine &M = W.M;
  const Instruction *I = nullptr;
  for (; Quantum && canRun(W) && !M.stopped(); --Quantum) {
    if (W.Pc == M.PartEnd && M.PartEnd) {
      W.Waits.checkIdle();
      M.OnPartEnd(W);
      finishExports(W, false);
      return W.end();
    }
    if (!I || W.Pc != I->Address + I->Size)
      I = M.Code.fetch(W.Pc, W.VgprMsbs);
    else if (I->Next && I->Next->VgprMsbs == W.VgprMsbs)
      I = I->Next;
    else
      I = I->Next = M.Code.fetch(W.Pc, W.VgprMsbs);
    if (!I)
      return;
    M.Current = I;
    if (M.Settings.Inspect == W.Pc)
      inspect(W, M.Result.Inspected);
    if (M.Result.Executed == M.Settings.MaxSteps)
      return M.fault("step-limit",
                     "still running after " + Twine(M.Settings.MaxSteps) +
                         " instructions; --max-steps raises the limit");
    ++M.Result.Executed;
    ++W.Steps;
    W.Pc += I->Size;
    if (I->ExportLimit)
      W.Waits.wait(Counter::Export, *I->ExportLimit);
    // LLVM's feature waits-before-system-scope-stores
    if (I->is(SystemStore))
      W.Waits.checkMemoryIdle("system-store");
    W.Waits.check(*I);
    W.Hazards.check(*I);
    if (M.Cpu.has(Cdna5) && I->is(Vmem | Smem))
      W.Waits.translate(*I);
    W.trace(GroupClock::Step::Issue, I);
    const U32 Awaited = W.AwaitedBarrier;
    I->Execute(W, *I);
    if (W.AwaitedBarrier != Awaited)
      W.trace(GroupClock::Step::Meet, nullptr, W.AwaitedBarrier);
  }
}

void Machine::runGroup(unsigned NumWaves, function_ref<void(Wave &)> Prepare) {
  Group G;
  G.Waves = G.Running = NumWaves;
  G.FirstEpoch = ++Epoch;
  // Padded for loads that are widened to their alignment.
  G.Lds.resize(alignTo(Limits.LdsBytes, 16));
  for (size_t At = 0; At < G.Lds.size(); At += 4) {
    U32 Word = undefinedLdsWord(*this, At);
    std::memcpy(&G.Lds[At], &Word, 4);
  }
  if (synthetic())
    G.LdsHistory.resize(G.Lds.size());
  if (Settings.IsTimed)
    G.Clock.emplace(Cpu, NumWaves, Limits.WaveSize);
  std::deque<Wave> Waves;
  for (unsigned Index = 0; Index < NumWaves; ++Index)
    Prepare(Waves.emplace_back(*this, G, Index));

  for (U64 Turn = 0; G.Running && !stopped(); ++Turn) {
    U64 Choice = mix(Settings.Seed, U64(G.FirstEpoch) << 40 | Turn);
    unsigned Tried = 0, First = Choice % NumWaves;
    while (Tried < NumWaves && !canRun(Waves[(First + Tried) % NumWaves]))
      ++Tried;
    if (Tried == NumWaves)
      return fault("deadlock",
                   "every wave waits at a barrier that none can complete");
    // To compare two compilations, the order must not depend on the number of
    // instructions. Then only a wave that seems to spin is interrupted.
    U64 Quantum =
        synthetic() || NumWaves == 1 ? 1 << 18 : 1 << (Choice >> 32) % 9;
    runWave(Waves[(First + Tried) % NumWaves], Quantum);
    if (G.Clock)
      G.Clock->advance();
  }
  if (G.Clock && G.Clock->elapsed() > Result.Cycles) {
    Result.Cycles = G.Clock->elapsed();
    Result.MatrixCycles = G.Clock->matrixTime();
  }
  if (Settings.ListStores)
    recordLds(*this, G);
}

Outcome Machine::finish() {
  if (!Settings.ListStores)
    return std::move(Result);
  std::string &Text = Result.Stores;
  // Compilers lay variables out differently, so those go by name.
  const Symbol *Variable = nullptr;
  U64 Expected = 0;
  std::string *Line = nullptr;
  Global.forEachChanged([&](U64 Address, U32 Word) {
    if (Variable && Address - Variable->Address >= Variable->Size) {
      Variable = nullptr;
      Line = nullptr;
    }
    if (!Variable && Object.sectionAt(Address))
      Variable = Object.symbolAt(Address);
    U64 Offset = Address - (Variable ? Variable->Address : 0);
    if (!Line || Address != Expected || Offset % 32 == 0)
      Line = &Recorded[(Variable ? Variable->Name + "+" : "") +
                       utohexstr(Offset, true, 12)];
    *Line += hexWord(Word);
    Expected = Address + 4;
  });
  for (size_t At = 0; At < GdsBytes.size(); At += 4)
    if (U32 Word = support::endian::read32le(&GdsBytes[At]))
      Recorded["gds+" + utohexstr(At, true, 12)] = hexWord(Word);
  for (const auto &[Place, Value] : Recorded)
    Text.append(Place).append(" ").append(Value).append("\n");
  return std::move(Result);
}

} // namespace gfxsim
