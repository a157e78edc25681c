// Kernel descriptors and launch registers (AMDGPUUsage, "Kernel Descriptor").

// Between functions stands s_nop. After the last, the prefetcher reads ahead:
// it gets whole cache lines of an instruction that does no harm.
def CodeFill : IsaFigure<[GFX9<0xbf800000>]>;
def CodeEnd : IsaFigure<[GFX9<0xbf800000>, GFX10<0xbf9f0000>]>;
def CodeEndLines : IsaFigure<[GFX9<0>, GFX90A<16>, GFX10<3>]>;
def CacheLineBytes : IsaFigure<[GFX9<64>, GFX11<128>]>;
def MaxPrefetchLines : IsaFigure<[GFX9<0>, GFX11<63>, GFX12<255>]>;
def MaxScratchBlocks : IsaFigure<[GFX9<0x1fff>, GFX11<0x7fff>, GFX12<0x3ffff>]>;
def SgprsInBlock : IsaFigure<[GFX9<8>]>;
def OrdersMemory : IsaFigure<[GFX9<0>, GFX10<1>]>;
def MakesProgress : IsaFigure<[GFX9<0>, GFX10<1>]>;
def LdsBlocksInPixelBlock : IsaFigure<[GFX9<1>, GFX11<2>]>;

// DWARF's numbers for registers (AMDGPUUsage, "Register Identifier"). The
// scalar ones come in two runs.
def DwarfPc : IsaFigure<[GFX9<16>]>;
def DwarfFirstSgpr : IsaFigure<[GFX9<32>]>;
def DwarfLowSgprs : IsaFigure<[GFX9<64>]>;
def DwarfFirstHighSgpr : IsaFigure<[GFX9<1088>]>;

// A count "in blocks" of registers is one less than the number of blocks.
foreach name = [
    "GroupBytes", "GroupBlocks", "AllottedGroupBytes", "PixelLdsBlocks",
    "PrivateBytes", "ScratchBlocks", "HasScratch", "HasDynamicStack",
    "KernargBytes", "KernargAlignmentLog2",
    "NextFreeVgpr", "VgprCount", "VgprBlocks", "AccumOffset", "AccumBlocks",
    "NextFreeSgpr", "SgprCount", "SgprBlocks", "UserSgprCount", "PreloadedWords",
    "ReservesVcc", "ReservesFlatScratch", "SpilledSgprs", "SpilledVgprs",
    "LastItemId", "PixelInputsEnabled", "PixelInputsAllocated",
    "DenormMode32", "DenormMode64", "InIeeeMode", "InDx10ClampMode",
    "InWave32", "WaveSizeLog2", "InWgpMode", "InTgSplitMode", "InXnackMode",
    "HasTrapHandler", "NamedBarrierBlocks",
    "PrefetchLines", "IsaMajor", "IsaMinor", "IsaStepping"] in
  def name : Figure;

defvar RegisterBlocks = [Put<VgprBlocks, 0, 6>,
                         Put<SgprBlocks, 6, 4, unless = [Gfx10]>];

defvar FloatModes = [
  PutFixed<0, 12, 2, "float_round_mode_32">,
  PutFixed<0, 14, 2, "float_round_mode_16_64">,
  Put<DenormMode32, 16, 2, "float_denorm_mode_32">,
  Put<DenormMode64, 18, 2, "float_denorm_mode_16_64">,
  Put<InDx10ClampMode, 21, 1, "dx10_clamp", [IeeeModeBit]>,
  Put<InIeeeMode, 23, 1, "ieee_mode", [IeeeModeBit]>];

class WgpModeAt<int lsb>
    : Put<InWgpMode, lsb, 1, "workgroup_processor_mode", [WorkgroupProcessors]>;
class MemoryOrderedAt<int lsb> : Put<OrdersMemory, lsb, 1, "memory_ordered", [Gfx10]>;

defvar ComputeRsrc1 = RegisterBlocks # FloatModes # [
  WgpModeAt<29>, MemoryOrderedAt<30>,
  Put<MakesProgress, 31, 1, "forward_progress", [Gfx10]>];

defvar ComputeRsrc2 = [
  Put<HasScratch, 0, 1, "enable_private_segment", [ArchitectedScratch]>,
  Put<HasScratch, 0, 1, "system_sgpr_private_segment_wavefront_offset",
        unless = [ArchitectedScratch]>,
  Put<UserSgprCount, 1, 5, "user_sgpr_count">,
  Put<GroupIdX, 7, 1, "system_sgpr_workgroup_id_x">,
  Put<GroupIdY, 8, 1, "system_sgpr_workgroup_id_y">,
  Put<GroupIdZ, 9, 1, "system_sgpr_workgroup_id_z">,
  Put<LastItemId, 11, 2, "system_vgpr_workitem_id">];

// Under HSA the command processor fills in the trap handler's bit and the size of LDS.
// On gfx125x that bit counts user SGPRs from 32 on, and no launch here has so many.
defvar ComputeRsrc2WithLds = ComputeRsrc2 # [Put<HasTrapHandler, 6, 1, unless = [Gfx1250]>, Put<GroupBlocks, 15, 9>];

defvar ComputeRsrc3 = [
  Put<AccumBlocks, 0, 6, "", [UnifiedRegisters]>,
  Put<InTgSplitMode, 16, 1, "tg_split", [SupportsTgSplit]>,
  Put<PrefetchLines, 4, 8, "inst_pref_size", [Gfx11]>];

defvar CodeProperties = [
  Put<ScratchDescriptor, 0, 1, "user_sgpr_private_segment_buffer",
        unless = [ArchitectedScratch]>,
  Put<DispatchPtr, 1, 1, "user_sgpr_dispatch_ptr">,
  Put<QueuePtr, 2, 1, "user_sgpr_queue_ptr">,
  Put<KernargPtr, 3, 1, "user_sgpr_kernarg_segment_ptr">,
  Put<DispatchId, 4, 1, "user_sgpr_dispatch_id">,
  Put<FlatScratchInit, 5, 1, "user_sgpr_flat_scratch_init",
        unless = [ArchitectedScratch]>,
  Put<InWave32, 10, 1, "wavefront_size32", [SupportsWave32]>];

// The assembler works out the counts in blocks from these.
defvar RegisterDirectives = [
  PutName<NextFreeVgpr, "next_free_vgpr">,
  PutName<NextFreeSgpr, "next_free_sgpr">,
  PutName<AccumOffset, "accum_offset", [UnifiedRegisters]>,
  PutName<ReservesVcc, "reserve_vcc">,
  PutName<ReservesFlatScratch, "reserve_flat_scratch",
             unless = [ArchitectedScratch]>];

def KernelDescriptor : WordLayout<[
  WholeWord<0, GroupBytes, "group_segment_fixed_size">,
  WholeWord<4, PrivateBytes, "private_segment_fixed_size">,
  WholeWord<8, KernargBytes, "kernarg_size">,
  WordAt<56, CodeProperties # [Put<HasDynamicStack, 11, 1, "uses_dynamic_stack">,
      Put<PreloadedWords, 16, 7, "user_sgpr_kernarg_preload_length", [KernargPreload]>]>,
  WordAt<52, ComputeRsrc2>,
  WordAt<48, RegisterDirectives # ComputeRsrc1>,
  WordAt<44, ComputeRsrc3>]>;

// amd_kernel_code_t, which stands before a kernel's code under Mesa.
def KernelHeader : WordLayout<[
  WordAt<0, [PutFixed<1, 0, 32>]>, // Version 1.2
  WordAt<4, [PutFixed<2, 0, 32>]>,
  WordAt<8, [PutFixed<1, 0, 16>, Put<IsaMajor, 16, 16>]>,
  WordAt<12, [Put<IsaMinor, 0, 16>, Put<IsaStepping, 16, 16>]>,
  WordAt<16, [PutFixed<256, 0, 32>]>, // The offset of the code
  WordAt<48, ComputeRsrc1>,
  WordAt<52, ComputeRsrc2WithLds>,
  WordAt<56, CodeProperties # [
    PutFixed<1, 17, 2>, // Scratch is interleaved in dwords.
    PutFixed<1, 19, 1>, // Pointers have 64 bits.
    Put<HasDynamicStack, 20, 1>, Put<InXnackMode, 22, 1>]>,
  WholeWord<60, PrivateBytes>,
  WholeWord<64, GroupBytes>,
  WholeWord<72, KernargBytes>,
  WordAt<84, [Put<SgprCount, 0, 16>, Put<VgprCount, 16, 16>]>,
  WordAt<100, [Put<KernargAlignmentLog2, 0, 8>, PutFixed<4, 8, 8>,
             PutFixed<4, 16, 8>, Put<WaveSizeLog2, 24, 8>]>,
  WordAt<104, [PutFixed<0xffffffff, 0, 32>]>]>; // No calling convention

// Mesa takes the spill counts as if they were registers 4 and 8.
defvar SpillCounts = [WholeWord<4, SpilledSgprs>, WholeWord<8, SpilledVgprs>];

class ScratchRing<int address> : WordAt<address, [Put<ScratchBlocks, 12, 18>]>;
class Wave32Switch<int address, int lsb>
    : WordAt<address, [Put<InWave32, lsb, 1>], onlyIfSet = true>;

// Addresses are in bytes; PAL's metadata counts them in words.
class GraphicsStage<int convention, string palName, int rsrc1, list<Put> modes = [],
                    list<WordAt> palMore = [], list<WordAt> more = []>
    : HardwareStage<convention, palName,
        [WordAt<rsrc1, RegisterBlocks>, ScratchRing<0x286e8>] # more # SpillCounts,
        [WordAt<rsrc1, RegisterBlocks # FloatModes # modes>,
         WordAt<!add(rsrc1, 4), [Put<HasScratch, 0, 1>]>] # more # palMore>;

defvar StagesEnabled = 0x28b54;

def : GraphicsStage<87, "vs", 0xb128, [MemoryOrderedAt<27>],
                    [Wave32Switch<StagesEnabled, 23>]>;
def : GraphicsStage<88, "gs", 0xb228, [MemoryOrderedAt<25>, WgpModeAt<27>],
                    [Wave32Switch<StagesEnabled, 22>]>;
def : GraphicsStage<89, "ps", 0xb028, [MemoryOrderedAt<25>], [Wave32Switch<0x286d8, 15>],
                    [WordAt<0xb02c, [Put<PixelLdsBlocks, 8, 8>]>,
                     WholeWord<0x286cc, PixelInputsEnabled>,
                     WholeWord<0x286d0, PixelInputsAllocated>]>;
def : GraphicsStage<93, "hs", 0xb428, [MemoryOrderedAt<24>, WgpModeAt<26>],
                    [Wave32Switch<StagesEnabled, 21>]>;
def : GraphicsStage<95, "ls", 0xb528>;
def : GraphicsStage<96, "es", 0xb328>;

defvar ComputeRegisters = [WordAt<0xb848, ComputeRsrc1>, WordAt<0xb84c, ComputeRsrc2WithLds>];
def : HardwareStage<0, "cs", ComputeRegisters # [ScratchRing<0xb860>] # SpillCounts,
                  ComputeRegisters # [Wave32Switch<0xb800, 15>]>;

// From version 3 on, PAL's metadata has keys in place of registers. A field of
// one bit is a boolean.
def PalStageKeys : WordLayout<[WordAt<0, [
  PutFixed<0, 0, 1, ".debug_mode">,
  Put<MakesProgress, 1, 1, ".forward_progress">,
  Put<InIeeeMode, 2, 1, ".ieee_mode", [IeeeModeBit]>,
  Put<OrdersMemory, 3, 1, ".mem_ordered">,
  Put<HasScratch, 4, 1, ".scratch_en">,
  Put<InWgpMode, 5, 1, ".wgp_mode">,
  PutName<AllottedGroupBytes, ".lds_size">]>]>;

def PalComputeKeys : WordLayout<[WordAt<0, [
  PutName<NoFigure, ".excp_en">, Put<HasTrapHandler, 0, 1, ".trap_present">]>]>;

// The bits of the two pixel-input masks, from the lowest.
defvar PixelInputNames = [
  "persp_sample", "persp_center", "persp_centroid", "persp_pull_model",
  "linear_sample", "linear_center", "linear_centroid", "line_stipple_tex",
  "pos_x_float", "pos_y_float", "pos_z_float", "pos_w_float",
  "front_face", "ancillary", "sample_coverage", "pos_fixed_pt"];
def PalPixelInputKeys : WordLayout<[WordAt<0, !foreach(index, !range(PixelInputNames),
  PutFixed<0, index, 1, !strconcat(".", PixelInputNames[index], "_ena")>)>]>;
