// Wait counters, and what counts on them (the manuals' "Data Dependency Resolution").

def VmCnt_Gfx9 : Counter<S_WAITCNT, 0xc00f, [], [Gfx11]>;
def ExpCnt_Gfx9 : Counter<S_WAITCNT, 0x0070, [], [Gfx11]>;
def LgkmCnt_Gfx9 : Counter<S_WAITCNT, 0x0f00, [], [Gfx10]>;
def LgkmCnt_Gfx10 : Counter<S_WAITCNT, 0x3f00, [Gfx10], [Gfx11]>;
def VmCnt_Gfx11 : Counter<S_WAITCNT, 0xfc00, [Gfx11], [Gfx12]>;
def ExpCnt_Gfx11 : Counter<S_WAITCNT, 0x0007, [Gfx11], [Gfx12]> { let CarriedIn = ExportsInFlight; }
def LgkmCnt_Gfx11 : Counter<S_WAITCNT, 0x03f0, [Gfx11], [Gfx12]>;

def LoadCnt : Counter<S_WAIT_LOADCNT, 0x3f, [Gfx12]>;
def SampleCnt : Counter<S_WAIT_SAMPLECNT, 0x3f, [Gfx12]>;
def BvhCnt : Counter<S_WAIT_BVHCNT, 0x7, [Gfx12]>;
def ExpCnt : Counter<S_WAIT_EXPCNT, 0x7, [Gfx12]> { let CarriedIn = ExportsInFlight; }
def DsCnt : Counter<S_WAIT_DSCNT, 0x3f, [Gfx12]>;
def KmCnt : Counter<S_WAIT_KMCNT, 0x1f, [Gfx12]>;

// Stores write no register, so they stay in flight across calls.
let DrainedAtCalls = false in {
  def VsCnt : Counter<S_WAITCNT_VSCNT, 0x3f, [Gfx10], [Gfx12]>;
  def StoreCnt : Counter<S_WAIT_STORECNT, 0x3f, [Gfx12]>;
}

def : JointWait<S_WAIT_LOADCNT_DSCNT, LoadCnt, 8, DsCnt>;
def : JointWait<S_WAIT_STORECNT_DSCNT, StoreCnt, 8, DsCnt>;

defvar LoadCounters = [LoadCnt, VmCnt_Gfx11, VmCnt_Gfx9];
defvar SharedCounters = [LgkmCnt_Gfx11, LgkmCnt_Gfx10, LgkmCnt_Gfx9];
defvar ExportCounters = [ExpCnt, ExpCnt_Gfx11, ExpCnt_Gfx9];

def VectorQueue : Queue<LoadCounters, true>;
def SampleQueue : Queue<[SampleCnt], true>;
def RayQueue : Queue<[BvhCnt], true>;
def StoreQueue : Queue<[StoreCnt, VsCnt] # LoadCounters, false>;
def LdsQueue : Queue<[DsCnt] # SharedCounters, true>;
def ScalarQueue : Queue<[KmCnt] # SharedCounters, false>;
def AttributeQueue : Queue<ExportCounters, true>;
def ExportQueue : Queue<ExportCounters, false> { let HoldsSources = true; }
// A flat access counts on two counters, and either half may finish out of turn.
// An invalidation is not counted on every processor.
def StrayVectorQueue : Queue<LoadCounters, false>;
def StrayLdsQueue : Queue<[DsCnt] # SharedCounters, false>;

def DrainLoads : Drain<1>;
def DrainStores : Drain<2>;
def DrainLds : Drain<4>;
def DrainScalar : Drain<8>;
def DrainVariableScalarLoads : Drain<16>;

let WithoutResult = false in {
  def VectorLoad : Event<VectorQueue, [VMEM], [Samples, TracesRays, Gfx12], [DrainLoads]> {
    let WritesInOrder = true;
  }
  def SampledLoad : Event<VectorQueue, [VMEM, Samples], [Gfx12], [DrainLoads]>;
  def TracedRay : Event<VectorQueue, [TracesRays], [Gfx12], [DrainLoads]>;
  def SplitLoad : Event<VectorQueue, [VMEM, Gfx12], [Samples, TracesRays], [DrainLoads]>;
  def SplitSample : Event<SampleQueue, [VMEM, Samples, Gfx12], [], [DrainLoads]>;
  def SplitRay : Event<RayQueue, [TracesRays, Gfx12], [], [DrainLoads]>;
  def FlatLoad : Event<StrayVectorQueue, [FLAT], [], [DrainLoads]>;
}
let WithResult = false in {
  // With one counter, loads and stores finish in one order.
  def StoreAmongLoads : Event<VectorQueue, [VMEM, Stores], [Gfx10], [DrainStores]>;
  def VectorStore : Event<StoreQueue, [VMEM, Stores, Gfx10], [], [DrainStores]>;
  def FlatStore : Event<StoreQueue, [FLAT], [], [DrainStores]>;
  def LoadIntoLds : Event<VectorQueue, [WritesLds], [], [DrainLoads, DrainLds]>;
  def WriteBack : Event<StoreQueue, [WritesBack], [], [DrainStores]>;
  def Invalidation : Event<StrayVectorQueue, [Invalidates, Gfx12], [], [DrainLoads]>;
}
def FlatLdsHalf : Event<StrayLdsQueue, [FLAT], [], [DrainLds]>;
def LdsAccess : Event<LdsQueue, [LDS], [LoadsAttribute, InGds, CountedApart], [DrainLds]> { let WritesInOrder = true; }
// GDS is out of turn with LDS, and its data leave the wave as an export's do.
def GdsAccessed : Event<StrayLdsQueue, [InGds], [], [DrainLds]>;
def GdsData : Event<ExportQueue, [InGds]>;
def ScalarAccess : Event<ScalarQueue, [SMEM], [], [DrainScalar]>;
def VariableScalarLoad : Event<ScalarQueue, [SMEM, Loads], [], [DrainVariableScalarLoads]> {
  let IfInvariant = false;
}
def SentMessage : Event<ScalarQueue, [SendsMessage], [], [DrainScalar]>;
def AttributeLoad : Event<AttributeQueue, [LoadsAttribute]>;
def ExportedData : Event<ExportQueue, [Export]>;

// Nothing orders the scalar cache against a later store, or a load into LDS
// against a later access to it.
def : Awaits<[VMEM, Stores], [VariableScalarLoad], [IsScratch]>;
def : Awaits<[FLAT, Stores], [VariableScalarLoad]>;
def : Awaits<[LDS], [LoadIntoLds]>;
def : Awaits<[FLAT], [LoadIntoLds]>;

// A load in flight could bring stale data back into the cache.
def : Awaits<[Invalidates], [VectorLoad, SampledLoad, TracedRay, FlatLoad], [Gfx940, Gfx12]>;

// A wave that is parked at a barrier cannot take a fault.
def : Awaits<[IsBarrier, BarrierNeedsDrain],
             [VectorLoad, SampledLoad, FlatLoad, StoreAmongLoads, FlatStore, LoadIntoLds,
              FlatLdsHalf, LdsAccess, GdsAccessed, ScalarAccess, SentMessage, ExportedData]>;

// The message that ends a geometry wave must follow its stores.
def : Awaits<[SendsMessage], [StoreAmongLoads]>;
