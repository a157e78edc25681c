// Instruction sets, features, modes and limits.

def Gfx9 : Isa<?>;
def Gfx906 : Isa<Gfx9>;
def Gfx908 : Isa<Gfx906>;
def Gfx90a : Isa<Gfx908>;
def Gfx940 : Isa<Gfx90a>;
def Gfx950 : Isa<Gfx940>;
def Gfx10 : Isa<Gfx9>;
def Gfx103 : Isa<Gfx10>;
def Gfx11 : Isa<Gfx103>;
def Gfx115 : Isa<Gfx11>;
def Gfx12 : Isa<Gfx115>;
// Generations/ has the rest of these.
def Gfx8 : EarlierIsa<Gfx9>;
def Gfx1250 : Isa<Gfx12>;

class GFX9<int n, string s = ""> : At<Gfx9, n, s>;
class GFX906<int n, string s = ""> : At<Gfx906, n, s>;
class GFX908<int n, string s = ""> : At<Gfx908, n, s>;
class GFX90A<int n, string s = ""> : At<Gfx90a, n, s>;
class GFX940<int n, string s = ""> : At<Gfx940, n, s>;
class GFX950<int n, string s = ""> : At<Gfx950, n, s>;
class GFX10<int n, string s = ""> : At<Gfx10, n, s>;
class GFX103<int n, string s = ""> : At<Gfx103, n, s>;
class GFX11<int n, string s = ""> : At<Gfx11, n, s>;
class GFX115<int n, string s = ""> : At<Gfx115, n, s>;
class GFX12<int n, string s = ""> : At<Gfx12, n, s>;

// Registers and launch.
def KeepsOtherHalf : Feature<"a 16-bit load keeps the rest of its register, which SRAM ECC would clear">;
def Accumulators : Feature<"accumulation registers">;
def UnifiedRegisters : Feature<"vector and accumulation registers share one file">;
def NullRegister : Feature<"a scalar register that reads 0 and drops writes">;
def ArchitectedScratch : Feature<"the hardware sets up scratch; the stack uses scratch instructions">;
def ArchitectedGroupIds : Feature<"group ids arrive in trap temporaries">;
def PackedItemIds : Feature<"the three work-item ids arrive in one register">;
def KernargPreload : Feature<"kernel arguments can arrive in scalar registers">;
def ShortProgramCounter : Feature<"reading the program counter gives 48 bits, without their sign">;
def TwoPassWaves : Feature<"a wave of 64 lanes may run a vector instruction as two halves">;
def AperturesInMemory : Feature<"the runtime, and no register, says where LDS and private memory lie among flat addresses">;
def TrapNeedsQueue : Feature<"the trap handler must be given the queue's address">;
def SeparateStages : Feature<"no wave runs two stages of the graphics pipeline">;
def OnlyWave32 : Feature<"waves cannot have 64 lanes">;
def Clusters : Feature<"groups can be launched in clusters">;
def IeeeModeBit : Feature<"the mode register has the IEEE and DX10 clamp bits">;

// Arithmetic.
def Sdwa : Feature<"operands that select a byte or a word">;
def MadMix : Feature<"unfused multiply-add of mixed precision">;
def FmaMix : Feature<"fused multiply-add of mixed precision">;
def FastFma : Feature<"single-precision fused multiply-add at full rate">;
def DotProducts : Feature<"dot products of packed values">;
def Fp8 : Feature<"conversions and products of 8-bit floats">;
def Xf32 : Feature<"matrix products of reduced-precision floats">;
def RowBroadcast : Feature<"DPP can broadcast between rows and shift the wave">;
def RowShare : Feature<"DPP can share and exchange lanes within a row">;
def HalfWavePermutes : Feature<"a permutation through LDS stays within 32 lanes">;

// Memory and graphics.
def GlobalDataShare : Feature<"GDS, a small memory that all compute units share">;
def CooperativeAtomics : Feature<"the lanes of a wave load or store a cache line at once">;
def MsaaLoads : Feature<"loads of four samples of a pixel at once">;
def StatusWords : Feature<"buffer loads can report whether the memory is resident">;
def RayTracing : Feature<"tests of rays against the nodes of a bounding-volume hierarchy">;
def Graphics : Feature<"exports and interpolation">;
def Images : Feature<"image loads, stores, atomics and plain samples">;
def ExtendedImages : Feature<"gathers, and samples with modifiers">;
def AddressTail : Feature<"the last of an image instruction's separate addresses may be a tuple">;
def OnlySeparateAddresses : Feature<"an image instruction cannot take all its addresses as one tuple">;
def CompressedExports : Feature<"exports of two 16-bit values in each register">;
def SharedScratch : Feature<"other lanes can reach a lane's private memory by its flat address">;
def ScratchWithoutAddress : Feature<"a scratch access may have no address register">;
def ScratchWithBothAddresses : Feature<"a scratch access may add a scalar and a vector address">;

// What the pipelines leave to software; Hazards.td has the distances.
def FewInterlocks : Feature<"scalar registers, DPP sources and store data are not interlocked">;
def LimitedForwarding : Feature<"scalar, partial and transcendental results are not forwarded">;
def LateDotResults : Feature<"a dot product's result is forwarded only to another of its kind">;
def LateMatrixResults : Feature<"a matrix product's result takes one wait state more">;

// Hardware faults. Those that are hazards are described in Hazards.td.
class Fault<string summary, string name, string where>
    : Feature<summary>, KnownAs<name>, Source<where>;
class LlvmFault<string summary, string name> : Fault<summary, name, "llc -mattr=help">;

def BarrierNeedsDrain : Fault<"nothing may be in flight at a barrier",
    "no back-off-barrier", "llc -mattr=help">;
def MemorySgprFault : LlvmFault<"a scalar write can overtake a vector memory instruction's read",
    "vmem-to-scalar-write-hazard">;
def ScalarLoadSgprFault : LlvmFault<"a vector write can overtake a scalar load's read",
    "smem-to-vector-write-hazard">;
def ExecReadFault : LlvmFault<"a vector write of EXEC can overtake a scalar read", "vcmpx-exec-war-hazard">;
def LdsBranchFault : LlvmFault<"accesses to LDS and to memory race across a branch", "lds-branch-vmem-war-hazard">;
def LdsAlignmentFault : LlvmFault<"a misaligned flat access of several dwords fails in LDS", "lds-misaligned-bug">;
def AtomicModeFault : Fault<"an atomic can see a later denormal mode",
    "FPAtomicToDenormModeHazard", "Mesa's aco_insert_NOPs.cpp">;
def PermlaneFault : LlvmFault<"a permutation of lanes can miss a vector write of EXEC", "vcmpx-permlane-hazard">;
def TransUseFault : LlvmFault<"a transcendental result can be read too early", "valu-trans-use-hazard">;
def ImageClauseFault : LlvmFault<"an image instruction with separate addresses fails in a clause", "nsa-clause-bug">;
def ImageAfterLaneFault : Fault<"an image instruction with separate addresses fails after v_writelane",
    "waNsaCannotFollowWritelane", "Mesa's aco_insert_NOPs.cpp">;
def ExportPriorityFault : LlvmFault<"a wave must lower its priority after exporting", "required-export-priority">;
def WideProductFault : LlvmFault<"a 64-bit product can overwrite a source before it is read", "mad-intra-fwd-bug">;
def ShiftCountFault : Fault<"a 64-bit shift fails if its count is in the wave's last register",
    "Shift64HighRegBug", "LLVM's GCNHazardRecognizer.cpp, and its pull request 183839">;
def MaskWriteFault : Fault<"a write of a lane mask can race with a vector read of it",
    "VALUMaskWriteHazard", "Mesa's aco_insert_NOPs.cpp">;
def SgprReadFault : Fault<"a write of a scalar register can race with a vector read of its pair",
    "VALUReadSGPRHazard", "Mesa's aco_insert_NOPs.cpp">;
def PartialForwardingFault : Fault<"results are forwarded wrongly across a write of EXEC",
    "VALUPartialForwardingHazard", "Mesa's README-ISA.md">;
def BranchDistanceFault : LlvmFault<"a branch over one particular distance goes astray", "offset-3f-bug">;
def IndexesSource : HardwareConstant<1>; // Modes of s_set_gpr_idx_on (CDNA3 ISA 6.6).
def IndexesResult : HardwareConstant<8>;
def FaultyBranchDistance : HardwareConstant<0x3f>; // In dwords.
def UserSgprInitFault : LlvmFault<"a wave of 32 lanes must be launched with at least 16 scalar registers filled",
    "user-sgpr-init16-bug">;
def ShortGatherFault : LlvmFault<"a gather of 16-bit values needs room for four registers", "image-gather4-d16-bug">;
def FlatOffsetFault : LlvmFault<"a flat access to global memory ignores its offset", "flat-segment-offset-bug">;
def TrapFault : LlvmFault<"the trap to the runtime may do nothing", "priv-enabled-trap2-nop-bug">;
def ByteFloatFault : LlvmFault<"an 8-bit float is widened reliably only with SDWA", "cvt-fp8-vop1-bug">;
def PackedSelectFault : Fault<"the low lane of packed floats can miss the high half of a later source",
    "PkF32InvalidOpSel", "ROCm/rocMLIR pull request 2459">;
def DualInterlockFault : Fault<"a dual instruction can miss one of two sources of equal parity",
    "vopd-interlock-hazard", "LLVM's pull request 220348">;
def DualDppFault : Fault<"a dual instruction can read a stale result of DPP",
    "VOPD-reads-DPP hazard", "ROCm/aotriton issue 183">;

def SupportsXnack : Feature<"can replay memory instructions after a page fault">;
def SupportsSramEcc : Feature<"can correct errors in its memories">;
def SupportsWave32 : Feature<"can run waves of 32 lanes">;
def SupportsTgSplit : Feature<"can spread a group over compute units">;
def WorkgroupProcessors : Feature<"compute units come in pairs that share LDS">;

// Code must be safe under the first two unless they are switched off.
def Xnack : Mode<"xnack", SupportsXnack, true, "memory instructions may be replayed">;
def SramEcc : Mode<"sramecc", SupportsSramEcc, true, "16-bit loads may write the whole register">;
def Wave32 : Mode<"wavefrontsize32", SupportsWave32, true, "waves have 32 lanes"> {
  let Opposite = "wavefrontsize64";
}
def CuMode : Mode<"cumode", WorkgroupProcessors, false, "a group stays on one compute unit of a pair">;
def TgSplit : Mode<"tgsplit", SupportsTgSplit, false, "a group may span compute units">;
def PreciseMemory : Mode<"precise-memory", Everywhere, false, "each access ends before the next instruction, so that a fault names it">;
def PackedSingles : Mode<"packed-fp32-ops", Everywhere, true, "two floats may share an instruction, where there is one">;
def NamedHalves : Mode<"real-true16", Everywhere, true, "assembly may name half of a vector register, where an encoding can">;
let ByDefaultUnderHsa = true in {
  def UnalignedAccess : Mode<"unaligned-access-mode", Everywhere, false, "the driver lets global accesses have any alignment">;
  // The triple chooses this one, so it has no spelling.
  def Hsa : Mode<"", Everywhere, false, "the HSA runtime loads the code">;
  def TrapHandler : Mode<"trap-handler", Everywhere, false, "s_trap enters a handler">;
}

def GroupBarrier : HardwareConstant<0xffffffff>; // Numbers of split barriers (CDNA5 ISA 5.6.3).
def ClusterBarrier : HardwareConstant<0xfffffffd>;
// A named barrier is a variable of LDS whose address has its number, from 1 on.
def NamedBarrierBytes : HardwareConstant<16>;
def FirstNamedBarrier : HardwareConstant<0x802010>;
def NamedBarriersInBlock : HardwareConstant<4>;
// A wave with dynamic vector registers starts with one block of them. The trap handler saves the
// others at the start of its scratch (RDNA4 ISA 3.3.3; AMDGPUUsage, "Frame Pointer").
def SmallVgprBlock : HardwareConstant<16>;
def LargeVgprBlock : HardwareConstant<32>;
def MaxVgprBlocks : HardwareConstant<8>;
def VgprBlocksInAddress : HardwareConstant<0x38>;

def AddressableSgprs : Limit<102, "scalar registers that code can name">, InFile<"S0">;
def AddressableVgprs : Limit<256, "vector registers that code can name">, InFile<"V0">;
def AddressableAgprs : Limit<0, "accumulation registers that code can name">, InFile<"A0">;
def SgprFile : Limit<800, "scalar registers of a SIMD; 0 if they never limit occupancy">, MayBeZero;
def SgprGranule : Limit<16, "the unit in which scalar registers are allotted">;
def FixedSgprs : Limit<0, "scalar registers that every wave must be allotted; 0 for those that it needs">, MayBeZero;
def TrapSgprs : Limit<16, "scalar registers that a wave leaves for the trap handler">, MayBeZero;
def XnackSgprs : Limit<4, "scalar registers allotted beyond those named, under xnack">, MayBeZero;
def FlatScratchSgprs : Limit<6, "scalar registers allotted beyond those named, with flat scratch">, MayBeZero;
def VgprFile : Limit<256, "vector registers of a SIMD, for waves of 64 lanes">;
def VgprGranule : Limit<4, "the unit in which vector registers are allotted to 64 lanes">;
def VgprCountGranule : Limit<4, "the unit in which descriptors count vector registers of 64 lanes">;
def TupleAlignment : Limit<1, "the alignment of tuples of vector registers">, Within<1, 4>;
def MaxWaves : Limit<10, "waves on a SIMD">, Within<1, 64>;
def SimdsPerCu : Limit<4, "SIMDs of a compute unit">;
def GroupsPerCu : Limit<16, "groups of several waves on a compute unit">;
def MaxUserSgprs : Limit<16, "scalar registers that a launch can fill">, Within<1, 32>;
def LdsBytes : Limit<65536, "LDS of a compute unit, and the most that a group can have">;
def LdsGranule : Limit<512, "the unit in which LDS is allotted, in bytes">;
def GdsBytes : Limit<65535, "the most GDS that M0 can allow">;
def NamedBarriers : Limit<0, "barriers that a group can have besides its own">;
def ScratchGranule : Limit<1024, "the unit in which a wave's scratch is allotted, in bytes">;
def ShortestClause : Limit<3, "the fewest loads that are worth an s_clause">;
def LongestClause : Limit<32, "the most instructions in a clause">, Within<1, 64>;
def VectorDelays : Limit<0, "how many vector results back s_delay_alu can name">, Within<0, 4>;
def TranscendentalDelays : Limit<0, "how many transcendental results back s_delay_alu can name">, Within<0, 3>;
def DelayReach : Limit<5, "how many instructions on the second delay of s_delay_alu can apply">, Within<1, 5>;
def LongestNop : Limit<8, "the most wait states in one s_nop">, Within<1, 128>;
def PairReach : Limit<256, "how many elements the two offsets of a paired LDS access can span">, Within<1, 256>;
def FarPairStep : Limit<64, "the most elements that each step of those offsets can count">;
def ConstantBus : Limit<1, "scalar registers and literals that a vector instruction can read">;
