// gfx8, Volcanic Islands and Polaris, as a difference from gfx9. The sources are AMD's GCN3
// manual, and AMDGPUUsage for what the runtime does.

//===-- Processors ---------------------------------------------------------===//

def Gfx81 : Isa<Gfx8>;

def Gcn3 : Design<Vega, Gfx8, add = [AperturesInMemory, TrapNeedsQueue, SeparateStages],
    remove = [Sdwa, SupportsXnack, ShortGatherFault]>;

// llc's sgpr-init-bug. VCC and flat scratch take the last six.
def SgprInitFault : LlvmFault<"a wave must be launched with 96 scalar registers", "sgpr-init-bug">;
def Tonga : Design<Gcn3, ?, add = [SgprInitFault], limits = [Is<FixedSgprs, 96>, Is<AddressableSgprs, 90>]>;
def Stoney : Design<Gcn3, Gfx81, add = [SupportsXnack]>;

def gfx801 : Processor<Gcn3, 0x28, add = [SupportsXnack, FastFma]>, AlsoCalled<["carrizo"]>;
def gfx802 : Processor<Tonga, 0x29>, AlsoCalled<["iceland", "tonga"]>;
def gfx803 : Processor<Gcn3, 0x2a>, AlsoCalled<["fiji", "polaris10", "polaris11"]>;
def gfx805 : Processor<Tonga, 0x3c>, AlsoCalled<["tongapro"]>;
def gfx810 : Processor<Stoney, 0x2b>, AlsoCalled<["stoney"]>;

def : ChangeFeatures<Gfx8, ["gcn3-encoding", "mimg-r128", "sdwa", "trig-reduced-range", "unpacked-d16-vmem",
                            "volcanic-islands"]>;
def : ChangeFeatures<Gfx81, ["image-gather4-d16-bug", "image-store-d16-bug"], ["unpacked-d16-vmem"]>;
def : ChangeFeatures<SgprInitFault, ["sgpr-init-bug"]>;

//===-- Instructions -------------------------------------------------------===//

// No access takes half a register, and private memory is always a buffer.
foreach name = ["LOAD_UBYTE_D16", "LOAD_UBYTE_D16_HI", "LOAD_SBYTE_D16", "LOAD_SBYTE_D16_HI",
                "LOAD_SHORT_D16", "LOAD_SHORT_D16_HI", "STORE_BYTE_D16_HI", "STORE_SHORT_D16_HI"] in
  def : Drop<Gfx8, !foreach(way, ["FLAT_", "GLOBAL_", "BUFFER_"], !cast<Instruction>(way # name))>;
def : Drop<Gfx8, !instances<Instruction>("^DS_.*_D16")>;
def : Drop<Gfx8, !instances<Instruction>("^SCRATCH_")>;
// These exist, but selections serve.
def : Drop<Gfx8, [V_MOVRELS_B32, V_MOVRELD_B32, S_SET_GPR_IDX_ON, S_SET_GPR_IDX_OFF]>;
// These exist, but need a loop that repeats them after a fault.
def : Drop<Gfx8, !instances<Instruction>("^DS_GWS_")>;
def : Drop<Gfx8, !instances<Instruction>("^GLOBAL_LOAD_LDS_")>;
// These exist, but all but gfx810 give each channel a register of its own.
def : Drop<Gfx8, !instances<Instruction>("_FORMAT_D16_XY")>;

def : Drop<Gfx8, [S_ANDN1_SAVEEXEC_B64, S_ORN1_SAVEEXEC_B64, S_ANDN1_WREXEC_B64, S_ANDN2_WREXEC_B64,
    S_BITREPLICATE_B64_B32, S_LSHL1_ADD_U32, S_LSHL2_ADD_U32, S_LSHL3_ADD_U32, S_LSHL4_ADD_U32,
    S_MUL_HI_I32, S_MUL_HI_U32, S_PACK_HH_B32_B16, S_PACK_LH_B32_B16, S_PACK_LL_B32_B16]>;
def : Drop<Gfx8, !instances<Instruction>("^V_(PK_|(MIN|MED|MAX)3_.16|CVT_(PK)?NORM_.16_F16)")>;
def : Drop<Gfx8, [V_ADD_U32, V_ADD_U32_DPP, V_SUB_U32, V_SUBREV_U32, V_ADD_I32, V_SUB_I32, V_ADD_I16,
    V_SUB_I16, V_ADD3_U32, V_ADD_LSHL_U32, V_LSHL_ADD_U32, V_XAD_U32, V_AND_OR_B32, V_LSHL_OR_B32,
    V_OR3_B32, V_MAD_I32_I16, V_MAD_U32_U16, V_PACK_B32_F16, V_SAT_PK_U8_I16, V_SWAP_B32]>;
def : Drop<Gfx8, [SharedBase, SharedLimit, PrivateBase, PrivateLimit, PopsExitingWaveId]>;
def : Renumber<Gfx8, TTMP0, 112>;

def : Respell<Gfx8, V_ADD_CO_U32, "v_add_u32">;
def : Respell<Gfx8, V_SUB_CO_U32, "v_sub_u32">;
def : Respell<Gfx8, V_SUBREV_CO_U32, "v_subrev_u32">;
def : Respell<Gfx8, V_ADDC_CO_U32, "v_addc_u32">;
def : Respell<Gfx8, V_SUBB_CO_U32, "v_subb_u32">;
def : Respell<Gfx8, V_SUBBREV_CO_U32, "v_subbrev_u32">;
def : Renumber<Gfx8, V_MAD_F16, 0x1ea>;
def : Renumber<Gfx8, V_MAD_U16, 0x1eb>;
def : Renumber<Gfx8, V_MAD_I16, 0x1ec>;
def : Renumber<Gfx8, V_FMA_F16, 0x1ee>;
def : Renumber<Gfx8, V_DIV_FIXUP_F16, 0x1ef>;
def : Renumber<Gfx8, V_INTERP_P2_F16, 0x276>;
def : Adjust<[Gfx8], [], [SelectsHalves]>;

// With 16 banks of LDS, an interpolation reads its source twice, and that of 16 bits
// needs another instruction.
def : Adjust<[Gfx81, Vintrp], [EarlyClobber]>;
def : Drop<Gfx81, [V_INTERP_P1LL_F16]>;

//===-- Memory -------------------------------------------------------------===//

// Global memory is reached through flat addresses, which have no offset.
class Gfx8Flat<Family family> : Encoding<family, 8, [
    Const<26, 6, 0x37>, Op<18, 7>, DataRegister<Dst, 56, 55>, Code<VAddr, 32, 8, [Vgpr], size = 2>,
    DataRegister<Data, 40, 55>, Unsigned<Offset, 0, 0, OffsetText>, Gfx9Policy<16, 17, 25>]> {
  let When = [Gfx8];
}
def FlatGfx8_Flat : Gfx8Flat<FlatSegment>;
def FlatGfx8_Global : Gfx8Flat<GlobalSegment> { let Prefix = "flat_"; }
def : Withdraw<Gfx8, [FlatGfx9_Flat, FlatGfx9_Global, FlatGfx9_GlobalScalar]>;

class ThroughFlat<Alignment aligned> : GlobalRoute<aligned> {
  let Modes = [InVectorRegisters];
  let Offsets = NoOffsets;
}
def : Reaches<GlobalMemory, ThroughFlat<AsListed>>, Provided<[Gfx8]>;
def : Reaches<GlobalMemory, ThroughFlat<Unaligned>>, Provided<[Gfx8, UnalignedAccess]>;
def : Reaches<FlatMemory, FlatRoute<NoOffsets>>, Provided<[Gfx8]>;

// The base of a private access is checked against the buffer's size.
def CheckedStackRoute : Route<i32, StackBufferRoute.Forms, StackBufferRoute.Modes> {
  let Offsets = NonNegativeBase;
  let Wraps = false;
}
def : Reaches<PrivateMemory, CheckedStackRoute>, Provided<[Gfx8]>;

// A scalar load has one field for a register or an offset.
def SMEM_Register_Gfx8 : Encoding<Smem, 8,
    [SmemHead, Code<VAddr, 32, 7, [Sgpr]>, Unsigned<Offset, 0, 0, OffsetText>, SmemPolicy]>, Provided<[Gfx8]>;
def : Withdraw<Gfx8, [SMEM_Register]>;
def OneOffsetRoute : Route<i32, !filter(form, ScalarBufferRoute.Forms, !and(!ge(form.Bytes, 4), !ne(form.Bytes, 12))),
                           ScalarBufferRoute.Modes> {
  let Offsets = ZeroBase;
  let OffsetUnit = 4;
  let Wraps = false;
  let Descriptor = SAddr;
}
def : Reaches<ScalarBufferMemory, OneOffsetRoute>, Provided<[Gfx8]>;

def : Adjust<[Gfx8, LDS, Loads], [BoundedByM0]>, Except<[CrossesLanes, InGds]>;
def : Adjust<[Gfx8, LDS, Stores], [BoundedByM0]>, Except<[CrossesLanes, InGds]>;

def VmCnt_Gfx8 : Counter<S_WAITCNT, 0x000f, [Gfx8]> { let Replaces = VmCnt_Gfx9; }

//===-- Launch -------------------------------------------------------------===//

// FLAT_SCRATCH holds a lane's size, and the wave's offset in units of 256 bytes.
def : Prologue<[(S_MOV_B32 (Lo FlatScratch), (Hi FlatScratchInit)),
                (S_ADD_U32 (Lo FlatScratchInit), (Lo FlatScratchInit), ScratchWaveOffset),
                (S_LSHR_B32 (Hi FlatScratch), (Lo FlatScratchInit), 8)]>, Provided<[Gfx8]>;

// A scratch descriptor also says that the lanes are interleaved by dwords.
def : ShaderHardware<[Gfx8]> {
  let ScratchFormat = 0xc80000;
  let PixelsMustExport = true;
}

let When = [AperturesInMemory] in {
  def PrivateBaseArgument : HiddenArgument<"private_base", 192, 4>;
  def SharedBaseArgument : HiddenArgument<"shared_base", 196, 4>;
  def : Rewrite<(private_base), (pair 0, (runtime_dword PrivateBaseArgument.Offset, 0x44))>;
  def : Rewrite<(shared_base), (pair 0, (runtime_dword SharedBaseArgument.Offset, 0x40))>;
}

// The handler takes the queue from s[0:1]. It never returns, so whatever lives there is lost.
def SopQueue : Family;
def SOP1_Queue : Encoding<SopQueue, 4, [Const<23, 9, 0x17d>, Op<8, 8>, Word<"s[0:1]", "Positional">,
                                        Code<Src0, 0, 8, [Sgpr]>]> {
  let Prefix = "s_";
}
def S_PASS_QUEUE : Instruction<SALU, SopQueue, [], [Operand<Src0, B64, [Sgpr]>], [At<Gfx8, 1, "mov_b64">],
                               [SideEffects, IsBoundary]> {
  let Prefix = "s_";
}
def trap_in_queue : Operation<void, [i64], "", [Effect]>;
def : Rewrite<(trap), (trap_in_queue (runtime_queue 200))>, Provided<[TrapNeedsQueue, Hsa, TrapHandler]>;
def : Rule<(trap_in_queue $queue), (Then (S_WAITCNT 0), (S_PASS_QUEUE $queue), (S_TRAP 2))>;

//===-- Arithmetic ---------------------------------------------------------===//

// A result overflows if its sign is not that of $a, and `other` is negative too.
class OnOverflow<dag result, dag other> {
  dag Value = (select_i32 (slt_i32 (and_i32 (xor_i32 $a, result), other), 0),
                          (xor_i32 (ashr_i32 result, 31), 0x80000000), result);
}

let When = [Gfx8] in {
  // Every addition has a carry.
  def : OnVectors<(add_i32 $a, $b), (V_ADD_CO_U32 $a, $b)>;
  def : OnVectors<(sub_i32 $a, $b), (V_SUB_CO_U32 $a, $b)>, Fallback;
  def : OnVectors<(uadd_sat_i32 $a, $b), (Clamp (V_ADD_CO_U32 $a, $b))>;
  def : OnVectors<(usub_sat_i32 $a, $b), (Clamp (V_SUB_CO_U32 $a, $b))>;
  def : OnVectors<(abs_i32 $a), (V_MAX_I32 $a, (V_SUB_CO_U32 0, $a))>;
  def : OnVectors<(lo (add_i64 $a, $b)), (V_ADD_CO_U32 (Lo $a), (Lo $b))>;
  def : OnVectors<(lo (sub_i64 $a, $b)), (V_SUB_CO_U32 (Lo $a), (Lo $b))>;
  def : Rewrite<(sadd_sat_i32 $a, $b), OnOverflow<(add_i32 $a, $b), (xor_i32 $b, (add_i32 $a, $b))>.Value>;
  def : Rewrite<(ssub_sat_i32 $a, $b), OnOverflow<(sub_i32 $a, $b), (xor_i32 $a, $b)>.Value>;

  // The instructions take at most 256 turns.
  def : Rewrite<(sin_f32 $a), (sin_turns_f32 (fract_f32 Turns))>;
  def : Rewrite<(cos_f32 $a), (cos_turns_f32 (fract_f32 Turns))>;

  // v_max keeps a denormal whatever the mode says.
  def : OnVectors<(canonicalize_f16 $a), (V_MUL_F16 AsHalf<"1">, $a)>;
  def : OnVectors<(canonicalize_f32 $a), (V_MUL_F32 AsFloat<"1">, $a)>;
  def : OnVectors<(canonicalize_f64 $a), (V_MUL_F64 AsDouble<"1">, $a)>;
}
