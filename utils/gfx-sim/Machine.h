// The state of a run: the machine, its current group, and that group's waves.

#ifndef GFXSIM_MACHINE_H
#define GFXSIM_MACHINE_H

#include "CodeObject.h"
#include "Decoder.h"
#include "Hazards.h"
#include "Memory.h"
#include "Simulator.h"
#include "Timing.h"
#include "Waits.h"

#include "llvm/ADT/Twine.h"

namespace gfxsim {

constexpr unsigned MaxLanes = 64, MaxGroupSize = 1024, MaxNamedBarriers = 16;
/// One VGPR.
using Row = std::array<U32, MaxLanes>;

/// What a descriptor or a shader's registers declare.
struct Resources {
  unsigned WaveSize = 64;
  unsigned Sgprs = 0, Vgprs = 0, Agprs = 0;
  /// The VGPRs that a shader part receives or returns.
  unsigned PassedVgprs = 0;
  U32 LdsBytes = 0, ScratchBytes = 0;
  unsigned NamedBarriers = 0;
  /// Where the LDS that the launch sizes starts.
  U32 LaunchLds = ~0u;
  /// The MODE register at launch.
  U32 Mode = 0;
  /// Whether a group's waves may be served by different first-level caches.
  bool SpansCaches = false;
};

/// Merged stages are geometry and hull shaders, which also run the stage
/// before.
enum class Stage { Compute, Vertex, Merged, Pixel };

enum class Space : U8 { Global, Lds, Scratch, Gds };

/// Bytes that a store wrote, for as long as it may be unfinished.
struct StoreRecord {
  const Wave *Writer;
  const Instruction *I;
  U64 Step, Begin, End;
  Space Where;

  Counter counter() const {
    if (I->is(AsyncCopy | TensorCopy))
      return I->is(AsyncCopy) ? Counter::Async : Counter::Tensor;
    if (Where == Space::Lds)
      return I->is(Ds | Flat) ? Counter::Lds : Counter::Load;
    return I->Writes.empty() ? Counter::Store : Counter::Load;
  }
};

struct NamedBarrier {
  U32 Members = 0, Signals = 0, Completions = 0;
};

struct Group {
  std::vector<U8> Lds;
  std::vector<ByteHistory> LdsHistory;
  unsigned Waves = 0, Running = 0, Arrived = 0;
  U32 BarriersPassed = 0, FirstEpoch = 0, ClusterSignals = 0;
  /// By number. The first stands for none, and never completes.
  std::array<NamedBarrier, MaxNamedBarriers + 1> NamedBarriers;
  /// Stores that were unfinished when their wave last reached a barrier.
  std::vector<StoreRecord> Unpublished;
  std::optional<GroupClock> Clock; ///< If the run is timed.
};

/// What a shader did besides storing to memory, by a name that does not depend
/// on the order in which it did so.
using Outputs = std::map<std::string, std::string>;

struct Machine {
  const CodeObject &Object;
  const Processor &Cpu;
  const Options &Settings;
  const Resources Limits;
  Memory Global;
  /// Empty until it is touched.
  std::vector<U8> GdsBytes;
  std::array<U64, 16> StreamoutRegisters = {};
  Decoder Code;
  /// By a function's address: whether a call of it has shown one.
  llvm::DenseMap<U64, bool> HasLongResult;
  Outputs Recorded;
  /// Set when a shader runs.
  std::optional<Stage> ShaderStage;
  /// Where a shader part falls off its end.
  U64 PartEnd = 0;
  std::function<void(Wave &)> OnPartEnd;
  U32 Epoch = 0;
  const Instruction *Current = nullptr;
  Outcome Result;

  Machine(const CodeObject &Object, const Options &Settings,
          const Resources &Limits);

  bool stopped() const { return Result.Fault.has_value(); }
  bool synthetic() const { return Settings.SyntheticSeed.has_value(); }
  bool ignores(llvm::StringRef Rule) const {
    return llvm::is_contained(Settings.IgnoredRules, Rule);
  }
  /// Stops the run at the current instruction. Only the first fault is kept.
  void fault(llvm::StringRef Rule, const llvm::Twine &Message);
  /// As "'s_nop 0' at function+0x10".
  std::string describe(const Instruction &I) const;

  /// Runs one group to its end. Prepare sets up each wave's registers.
  void runGroup(unsigned Waves, llvm::function_ref<void(Wave &)> Prepare);
  /// Completes Result.
  Outcome finish();
};

/// The registers at a call, to compare with those at its return.
struct CallFrame {
  U64 Callee, ReturnAddress;
  std::array<U32, NumScalarRegisters> Scalars;
  std::vector<Row> Vectors;
};

struct ExportState {
  /// By target and channel: the lanes that exported, and what.
  std::map<std::string, std::pair<U64, Row>> Values;
  /// The pixels that were not killed.
  U64 ValidLanes = ~U64(0);
  /// The export that must be the last of the colours or positions, and whether
  /// one is still missing.
  const Instruction *Done = nullptr;
  bool Owed = false;
};

struct Wave {
  Machine &M;
  Group &G;
  const unsigned Index, Size;
  U64 Pc = 0;
  std::array<U32, NumScalarRegisters> Scalars;
  bool Scc = true;
  U32 Mode;
  /// That field of MODE on gfx125x. Elsewhere its bits mean something else.
  U8 VgprMsbs = 0;
  /// Keeps what is written to it; operations raise no flags.
  U32 TrapStatus = 0;
  /// IB_STS2, which says where in a cluster the group is.
  U32 ClusterStatus = 0;
  /// The VGPRs, then the AGPRs.
  std::vector<Row> Vectors;
  /// Word n of each lane's scratch. Grows as it is touched.
  std::vector<Row> Scratch;

  bool Ended = false;
  /// The wave runs only once the group has passed this many barriers.
  U32 AwaitedBarrier = 0, SignalledBarrier = 0;
  /// Likewise for the named barrier that it has joined, and the cluster's.
  U32 JoinedBarrier = 0, AwaitedCompletions = 0, SeenCompletions = 0;
  U32 AwaitedClusterSignals = 0;
  U64 Steps = 0;
  WaitTracker Waits;
  HazardTracker Hazards;
  std::vector<StoreRecord> RecentStores;
  bool LoadsIntoLds = false;
  std::vector<CallFrame> Calls;
  const Instruction *LastGetPc = nullptr;
  U64 LastGetPcStep = 0;
  unsigned Priority = 0;
  ExportState Exports;

  Wave(Machine &M, Group &G, unsigned Index);

  Row &vector(unsigned Reg) {
    return Vectors[Reg < Agpr0 ? Reg - Vgpr0 : Reg - Agpr0 + M.Limits.Vgprs];
  }
  U64 pair(unsigned Reg) const {
    return Scalars[Reg] | U64(Scalars[Reg + 1]) << 32;
  }
  void setPair(unsigned Reg, U64 Value) {
    Scalars[Reg] = Value;
    Scalars[Reg + 1] = Value >> 32;
  }
  U64 laneMask(unsigned Reg) const {
    return Size == 64 ? pair(Reg) : Scalars[Reg];
  }
  U64 exec() const { return laneMask(Exec); }

  /// The value of anything but a VGPR.
  U64 read(const Operand &Op) const {
    switch (Op.Kind) {
    case Operand::Scalar:
      return Op.Count > 1 ? pair(Op.Reg) : Scalars[Op.Reg];
    case Operand::Scc:
      return Scc;
    case Operand::FlatScratchBase:
      return flatScratchBase() >> Op.Value;
    case Operand::VccZero:
      return !laneMask(Vcc);
    case Operand::ExecZero:
      return !exec();
    default:
      return Op.Value;
    }
  }
  /// One lane's value of any operand of up to 64 bits.
  U64 read(const Operand &Op, unsigned Lane) {
    if (Op.Kind != Operand::Vector)
      return read(Op);
    return vector(Op.Reg)[Lane] |
           (Op.Count > 1 ? U64(vector(Op.Reg + 1)[Lane]) << 32 : 0);
  }
  /// Up to 32 of one lane's bits of a tuple, or those of a constant.
  U32 readBits(const Operand &Op, unsigned Lane, unsigned First,
               unsigned Count) {
    if (!Op.isRegister())
      return field(Op.Value, First % 64, Count);
    unsigned Words = First % 32 + Count > 32 ? 2 : 1;
    return field(read(Operand::registers(Op.Reg + First / 32, Words), Lane),
                 First % 32, Count);
  }
  void writeBits(const Operand &Op, unsigned Lane, unsigned First,
                 unsigned Count, U32 Value) {
    unsigned Reg = Op.Reg + First / 32, Room = 32 - First % 32;
    setField(vector(Reg)[Lane], First % 32, std::min(Count, Room), Value);
    if (Count > Room)
      setField(vector(Reg + 1)[Lane], 0, Count - Room, Value >> Room);
  }
  void write(const Operand &Op, U64 Value) {
    if (Op.Count > 1)
      setPair(Op.Reg, Value);
    else if (Op)
      Scalars[Op.Reg] = Value;
  }

  /// Not zero for the first wave, so that code which forgets it fails.
  U32 scratchOffset() const { return (Index + 1) << 24; }

  /// From gfx12 on, the ids of group and wave are in trap temporaries.
  void setGroupId(std::array<U32, 3> Id) {
    Scalars[Ttmp0 + 7] = Id[2] << 16 | Id[1];
    Scalars[Ttmp0 + 8] = Index << 25;
    Scalars[Ttmp0 + 9] = Id[0];
  }

  /// There they hold the cluster's ids, and another its shape (CDNA5 2.3.1).
  void joinCluster(std::array<U32, 3> Id, std::array<U32, 3> Shape);
  /// The flat address of the first lane's scratch (CDNA5 6.10).
  U64 flatScratchBase() const {
    return GlobalScratchAperture | (ScratchBase + scratchOffset()) >> 7 << 2;
  }

  /// Gives a lane the first Axes of its ids in a group of that size.
  void setWorkItemId(unsigned Lane, std::array<U32, 3> Block, unsigned Axes);

  template <typename... Details> void trace(Details... Event) {
    if (G.Clock)
      G.Clock->record(Index, Event...);
  }

  void forgetFinishedStores();
  void noteUnpublishedStores();
  void signalBarrier();
  void end();
  void enterFunction(U64 Callee, U64 ReturnAddress);
  /// Checks the preserved registers, if a jump to Target is a return.
  void leaveFunction(U64 Target);
};

/// Fields of the MODE register.
enum ModeBit : unsigned {
  RoundSingle = 0,
  RoundDouble = 2,
  DenormSingle = 4,
  DenormDouble = 6,
  Dx10Clamp = 8,
  IeeeMode = 9,
  FirstVgprMsb = 12,
  MultiGroupReplay = 25,
  IndexingOn = 27,
};

inline U32 modeFromRsrc1(U32 Rsrc1) {
  return field(Rsrc1, 12, 8) | field(Rsrc1, 21, 1) << Dx10Clamp |
         field(Rsrc1, 23, 1) << IeeeMode;
}

/// Reports an instruction that the processor would get wrong.
void checkRestrictions(Machine &M, const Binder &B);

/// A word as its bytes would be listed in memory.
std::string hexWord(U32 Word);

/// Records a wave's exports, and reports it if it ends without one marked done.
void finishExports(Wave &W, bool EndsProgram);

} // namespace gfxsim

#endif
