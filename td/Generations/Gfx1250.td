// gfx1250 and gfx1251, as a difference from gfx12. The sources are AMD's CDNA5 manual, and
// AMDGPUUsage for the memory model.

//===-- Processors ---------------------------------------------------------===//

def Cdna5 : Design<Rdna4, Gfx1250, add = [OnlyWave32, SupportsXnack, SupportsSramEcc, Clusters, CooperativeAtomics,
                                          SharedScratch],
    remove = [Graphics, Images, ExtendedImages, MsaaLoads, RayTracing, WorkgroupProcessors,
              ShortProgramCounter, SgprReadFault],
    limits = [Is<VgprFile, 512>, Is<VgprGranule, 8>, Is<VgprCountGranule, 8>, Is<TupleAlignment, 2>,
              Is<SimdsPerCu, 4>, Is<LdsBytes, 327680>, Is<LdsGranule, 2048>,
              Is<AddressableVgprs, 1024>, Is<NamedBarriers, 16>]>;

def gfx1250 : Processor<Cdna5, 0x49>;
def gfx1251 : Processor<Cdna5, 0x5a>;

def : ChangeFeatures<Gfx1250,
    ["1024-addressable-vgprs", "45-bit-num-records-buffer-resource", "64-bit-literals", "add-min-max-insts",
     "add-sub-u64-insts", "addressablelocalmemorysize327680", "ashr-pk-insts", "bf16-cvt-insts",
     "bf16-pk-insts", "bf16-trans-insts", "bitop3-insts", "clusters", "cvt-pk-f16-f32-inst",
     "flat-buffer-global-fadd-f64-inst", "fma-mix-bf16-insts", "fmacf64-inst", "fp8e5m3-insts",
     "gfx10_a-encoding", "gfx1250-insts", "globally-addressable-scratch", "kernarg-preload",
     "lds-barrier-arrive-atomic", "lshl-add-u64-inst", "mad-u32-inst", "max-hard-clause-length-63",
     "mcast-load-insts", "min3-max3-pkf16", "minimum3-maximum3-pkf16", "permlane16-swap",
     "pk-add-min-max-insts", "prng-inst", "s-wakeup-barrier-inst", "setprio-inc-wg-inst",
     "setreg-vgpr-msb-fixup", "tanh-insts", "tensor-cvt-lut-insts", "transpose-load-f4f6-insts",
     "vgpr-align2", "vmem-pref-insts", "wait-xcnt"],
    ["addressablelocalmemorysize65536", "bvh-dual-bvh-8-insts", "dot9-insts", "dot10-insts", "dot11-insts",
     "nsa-encoding", "partial-nsa-encoding", "waits-before-system-scope-stores"]>;

//===-- Instructions -------------------------------------------------------===//

def : Drop<Gfx1250, !instances<Instruction>("^(T?BUFFER_.*_FORMAT_|IMAGE_|DS_BVH_|V_INTERP_)")>;
def : Drop<Gfx1250, !instances<Instruction>("^V_(DOT[24]_(F|BF)|WMMA_.*_SPREAD|SWMMAC_)")>;
def : Drop<Gfx1250, [GLOBAL_ATOMIC_ORDERED_ADD_B64, LDS_DIRECT_LOAD, LDS_PARAM_LOAD, S_WAIT_BVHCNT,
                     S_WAIT_EVENT, S_WAIT_EXPCNT, S_WAIT_SAMPLECNT]>;
def : Drop<Gfx1250, [V_AND_B32]>, OfVariant<"v_dual_and_b32">;
def : Withdraw<Gfx1250, [BvhCnt, ExpCnt, SampleCnt]>;

def : Respell<Gfx1250, S_GETPC_B64, "s_get_pc_i64">;
def : Respell<Gfx1250, S_SETPC_B64, "s_set_pc_i64">;
def : Respell<Gfx1250, S_SWAPPC_B64, "s_swap_pc_i64">;
def : Respell<Gfx1250, GLOBAL_LOAD_TR_B128, "global_load_tr16_b128">;
def : Respell<Gfx1250, GLOBAL_LOAD_TR_B64, "global_load_tr8_b64">;

def : Renumber<Gfx1250, S_SET_VGPR_MSB, 0x6>;
def : Renumber<Gfx1250, S_MOV_B64_LITERAL, 0x1>;
def : Renumber<Gfx1250, V_MOV_B64_LITERAL, 0x19d>;

// These come from CDNA 2 to 4.
def : Renumber<Gfx1250, V_MOV_B64, 0x19d>;
def : Renumber<Gfx1250, V_LSHL_ADD_U64, 0x252>;
def : Renumber<Gfx1250, V_BITOP3_B32, 0x234>;
def : Renumber<Gfx1250, V_PRNG_B32, 0x1cb>;
def : Renumber<Gfx1250, V_ASHR_PK_I8_I32, 0x290>;
def : Renumber<Gfx1250, V_ASHR_PK_U8_I32, 0x291>;
def : Renumber<Gfx1250, V_CVT_PK_BF16_F32, 0x36d>;
def : Renumber<Gfx1250, V_PK_FMA_F32, 0x1f>;
def : Renumber<Gfx1250, V_PK_MUL_F32, 0x28>;
def : Renumber<Gfx1250, V_PK_ADD_F32, 0x29>;
def : Renumber<Gfx1250, DS_ADD_F64, 0x54>;
def : Renumber<Gfx1250, DS_ADD_F64, 0x74>, OfVariant<"ds_add_rtn_f64">;
foreach way = ["FLAT", "GLOBAL", "BUFFER"] in {
  def : Renumber<Gfx1250, !cast<Instruction>(way # "_ATOMIC_ADD_F64"), 0x55>;
  def : Renumber<Gfx1250, !cast<Instruction>(way # "_ATOMIC_MIN_F64"), 0x5b, "atomic_min_num_f64">;
  def : Renumber<Gfx1250, !cast<Instruction>(way # "_ATOMIC_MAX_F64"), 0x5c, "atomic_max_num_f64">;
}

class GFX1250<int n, string s = ""> : At<Gfx1250, n, s>;
def S_GET_SHADER_CYCLES_U64 : SOP<B64, [], [GFX1250<0x6>], [SideEffects]>;
def S_WAIT_XCNT : SOPP<SoppHex, [GFX1250<0x45>]>;

def : Rule<(cycles), (S_GET_SHADER_CYCLES_U64)>, Provided<[Gfx1250]>;

include "Generations/Gfx1250Arithmetic.td"
include "Generations/Gfx1250Matrix.td"

//===-- Waits and hazards --------------------------------------------------===//

// An access may be replayed until its address is translated, and reads its sources again then.
// A call or a return waits for that by itself.
def XCnt : Counter<S_WAIT_XCNT, 0x3f, [Gfx1250]> { let DrainedAtCalls = false; }
class Translations<bit inOrder, Counter later> : Queue<[XCnt], inOrder> {
  let HoldsSources = true;
  let ImpliedBy = later;
}
def LoadTranslations : Translations<true, LoadCnt>;
def FlatTranslations : Translations<false, LoadCnt>;
def StoreTranslations : Translations<true, StoreCnt>;
def ScalarTranslations : Translations<false, KmCnt>;
let WithoutResult = false in {
  def LoadTranslation : Event<LoadTranslations, [Gfx1250, VMEM]>;
  def FlatLoadTranslation : Event<FlatTranslations, [Gfx1250, FLAT]>;
}
let WithResult = false in {
  def StoreTranslation : Event<StoreTranslations, [Gfx1250, VMEM, Stores]>;
  def FlatStoreTranslation : Event<StoreTranslations, [Gfx1250, FLAT]>;
}
def ScalarTranslation : Event<ScalarTranslations, [Gfx1250, SMEM]>;

// A replay must not repeat an atomic, so none joins earlier accesses. Nor does a prefetch.
defvar VectorTranslations = [LoadTranslation, FlatLoadTranslation, StoreTranslation, FlatStoreTranslation];
def : Awaits<[IsAtomic], VectorTranslations, [LDS]>;
def : Awaits<[S_PREFETCH_DATA], VectorTranslations>;
// Cache operations are not in order with accesses.
foreach unit = [VMEM, FLAT, SMEM] in
  def : Awaits<[Gfx1250, unit], [Invalidation]>;
def : Awaits<[Gfx1250, WritesBack], [SplitLoad, FlatLoad, VectorStore, FlatStore]>;

// A product and a transcendental run beside the vector instructions that follow them.
class AfterProduct<int distance, Touch touch> {
  list<Any> Of = [Any<[IsMatrix], touch>, Lasting<!add(distance, 4), [LongProduct], touch>];
}
class BesideProducts<Touch touch> : Any<[VALU], touch, [IsMatrix]>;
class BesideTrans<Touch touch> : Any<[VALU], touch, [Transcendental]>;
class InCdna5<string name, string section> : InManual<name, "CDNA5 ISA " # section # ", and llc for the distances">;

let When = [Gfx1250], Counts = [Any<[VALU]>], Fix = Remedy<V_NOP> in {
  def TransResult : Hazard<"a transcendental result, then another unit's read",
      [Any<[Transcendental], Writing<AnyVector>>], [BesideTrans<Reading<AnyVector>>], 1>,
      InCdna5<"TRANSCoexecutionHazard", "5.7.2">;
  def TransSource : Hazard<"a transcendental's source, then another unit's write",
      [Any<[Transcendental], Reading<AnyVector>>], [BesideTrans<Writing<AnyVector>>], 1>,
      InCdna5<"TRANSCoexecutionHazard", "5.7.2">;
  def DeepResultAsFactor : Hazard<"a matrix product, then another with its result as a factor",
      AfterProduct<5, Writing<AnyVector>>.Of, [Any<[IsMatrix], Reading<AnyVector, Factors>>], 5>,
      InCdna5<"WMMACoexecutionHazard", "7.12.1">;
  def DeepResult : Hazard<"a matrix product, then another unit's use of its result",
      AfterProduct<4, Writing<AnyVector>>.Of, [BesideProducts<Using<AnyVector>>], 4>,
      InCdna5<"WMMACoexecutionHazard", "7.12.1">;
  def DeepFactor : Hazard<"a matrix product, then another unit's write of a factor",
      AfterProduct<4, Reading<AnyVector, Factors>>.Of, [BesideProducts<Writing<AnyVector>>], 4>,
      InCdna5<"WMMACoexecutionHazard", "7.12.1">;
  let SameRegister = false, ClosedAtCalls = false, OpenAtEntry = true, Counts = [Any<[V_NOP]>] in
    def ValuToMode : Hazard<"a vector instruction, then a write of the mode",
        [Any<[VALU], unless = [V_NOP]>], [Any<[SALU], Writing<TheMode>>], 2>, InLlvm<"SetRegMode">;
}
def : Withdraw<Gfx1250, [WmmaResult]>;

//===-- Memory model -------------------------------------------------------===//

// A group has one cache, and an agent several of the second level.
def OneCache : Coherence<> { let AwaitsAcquire = true; }
def : MemoryModel<Gfx1250> {
  let Group = OneCache;
  let Agent = InScope<ScopeDev, [CacheStep<GLOBAL_WB, [ScopeDev]>]>;
  let System = InScope<ScopeSys, [CacheStep<GLOBAL_WB, [ScopeSys]>]>;
  let VolatileLoad = [ScopeSys];
  let VolatileStore = [ScopeSys];
  let NontemporalLoad = [ThNt];
  let NontemporalStore = [ThNt];
  let LastUseLoad = [ThLu];
  let HintField = [TemporalHint];
  let VolatileKeepsHints = true;
}

//===-- Addresses ----------------------------------------------------------===//

// A lane's offset from a scalar address has a sign.
class SignedOffsets<Alignment aligned> : GlobalRoute<aligned> {
  let Modes = [
      InScalarRegisters,
      AddressMode<(address (Shared (add_i64 scalar:$SAddr, (Shared (pair HighZeros<1>:$VAddr, 0)))))>,
      AddressMode<(address (Shared (add_i64 scalar:$SAddr, (Shared (pair $VAddr, (Shared (ashr_i32 $VAddr, 31)))))))>,
      InVectorRegisters];
}
def : Reaches<GlobalMemory, SignedOffsets<AsListed>>, Provided<[Gfx1250]>;
def : Reaches<GlobalMemory, SignedOffsets<Unaligned>>, Provided<[Gfx1250, UnalignedAccess]>;

// A buffer's offsets are summed in 45 bits, so a constant cannot bring a negative base back.
def WideBufferRoute : Route<i32, BufferRoute.Forms, BufferRoute.Modes> {
  let Offsets = NonNegativeBase;
  let Wraps = false;
}
def : Reaches<BufferMemory, WideBufferRoute>, Provided<[Gfx1250]>;

// The flat address of private memory is global: the wave's base, the lane from bit 52 on, and
// the offset.
def ScratchBase : Aperture<"src_flat_scratch_base_lo", 230, 230> { let Codes = [GFX1250<230>]; }
def scratch_base : Operation<i64, [], "", [AlwaysScalar]>;
def : Rule<(scratch_base), (S_MOV_B64 ScratchBase)>, Provided<[Gfx1250]>;
def WriteToScratchBase : Hazard<"a write of s102 or s103, then a read of the scratch base",
    Each<[SALU, VALU], Writing<Registers<102, 2>>>.Of,
    Each<[SALU, VALU], Reading<Registers<ScratchBase.Number, 2>>>.Of, Forever>,
    InLlvm<"ScratchBaseForwardingHazard"> {
  let When = [Gfx1250];
  let Fix = Remedy<S_WAITCNT_DEPCTR, !and(AwaitSaluResults.Value, AwaitValuSgprs.Value)>;
  let SameRegister = false;
  let OpenAtEntry = true;
  let ClosedAtCalls = false;
}

def cluster_status : Operation<i32, [], "", [AlwaysScalar]>;
// The bits of IB_STS2 that are zero outside a cluster.
def : Rule<(cluster_status), (S_GETREG_B32 !or(HardwareField<28, 4>.Value, !shl(6, 6)))>, Provided<[Gfx1250]>;

// In a cluster the usual registers have its id, and ttmp6 its size and the group's place in it.
defvar ClusterIds = [(trap_temporary 9), (ubfe (trap_temporary 7), 0, 16), (ubfe (trap_temporary 7), 16, 16)];
class InClusters<int axis> {
  dag Place = (ubfe (trap_temporary 6), !mul(4, axis), 4);
  dag Last = (ubfe (trap_temporary 6), !add(12, !mul(4, axis)), 4);
  dag GroupId = (select_i32 (eq_i32 (cluster_status), 0), ClusterIds[axis],
                            (add_i32 (mul_i32 ClusterIds[axis], (add_i32 Last, 1)), Place));
}

let When = [Gfx1250] in {
  def : Rewrite<(private_to_flat $address),
                (add_i64 (scratch_base), (pair $address, (shl_i32 (mbcnt_lo -1, 0), 20)))>;
  def : Rewrite<(flat_to_private $address), (sub_i32 (lo $address), (lo (scratch_base)))>;
  def : Rewrite<(is_private $address), (ult_i32 (xor_i32 (hi $address), (hi (scratch_base))), 0x4000000)>;

  // A buffer's base has 57 bits and its size 45. The stride and the flags come last.
  def : Rewrite<(descriptor_low $base, $stride, $records, $flags),
                (pair (lo $base), (or_i32 (hi $base), (shl_i32 (lo $records), 25)))>;
  def : Rewrite<(descriptor_high $base, $stride, $records, $flags),
                (pair (fshr_i32 (hi $records), (lo $records), 7),
                      (or_i32 (or_i32 (lshr_i32 (hi $records), 7), (shl_i32 (and_i32 $stride, 0xffff), 12)),
                              (shl_i32 $flags, 28)))>;
}

//===-- Launch -------------------------------------------------------------===//

let When = [ArchitectedGroupIds, Gfx1250] in {
  def : Rewrite<(group_id_x), InClusters<0>.GroupId>;
  def : Rewrite<(group_id_y), InClusters<1>.GroupId>;
  def : Rewrite<(group_id_z), InClusters<2>.GroupId>;
}

// REPLAY_MODE, without which the hardware replays in a way that XCnt does not cover.
def : Prologue<[(S_SETREG_IMM32_B32 !or(HardwareField<1, 1>.Value, !shl(25, 6)), 1)]>, Provided<[Gfx1250]>;

include "Generations/Gfx1250Transfers.td"
