// Flat, global, scratch and buffer instructions. One line makes a record for each
// way of addressing: GLOBAL_LOAD_DWORD, FLAT_LOAD_DWORD and so on.

class VectorAddress<list<OperandClass> also = []> : Operand<VAddr, AnySize, [Vgpr] # also>;

def ByFlat : Addressing<"flat_", FLAT, FlatSegment,
    [InVgpr<VAddr, B64>, Missing<SAddr>, Bitfield<Offset>], []>;
// VAddr is a 64-bit address, or an unsigned 32-bit offset from SAddr.
def ByGlobal : Addressing<"global_", VMEM, GlobalSegment,
    [VectorAddress<>, Operand<SAddr, B64, [Sgpr, Absent]>, Bitfield<Offset>], [IsGlobal]>;
def ByScratch : Addressing<"scratch_", VMEM, ScratchSegment,
    [VectorAddress<[Absent]>, Operand<SAddr, B32, [Sgpr, Absent]>, Bitfield<Offset>], [IsScratch]>;

// VAddr holds the index, the offset or both, as the flags Idxen and Offen say.
defvar BufferAddress = [VectorAddress<[Absent]>, Operand<SAddr, B32, [Sgpr, Inline, Absent]>,
                        Bitfield<Offset>, Operand<Resource, Dwords<4>, [Sgpr]>];
def ByBuffer : Addressing<"buffer_", VMEM, Mubuf, BufferAddress, [IsBuffer]> {
  let ResultReplacesData = true;
}
def ByTypedBuffer : Addressing<"tbuffer_", VMEM, Mtbuf, BufferAddress # [Bitfield<DataFormat>], [IsBuffer]>;

// Loads.
foreach way = [ByFlat, ByGlobal, ByScratch, ByBuffer] in {
  def way.Name#_LOAD_UBYTE : Load<way, 1, [GFX9<0x10>, GFX10<0x8>, GFX11<0x10, "load_u8">]>;
  def way.Name#_LOAD_SBYTE : Load<way, 1, [GFX9<0x11>, GFX10<0x9>, GFX11<0x11, "load_i8">]>;
  def way.Name#_LOAD_USHORT : Load<way, 1, [GFX9<0x12>, GFX10<0xa>, GFX11<0x12, "load_u16">]>;
  def way.Name#_LOAD_SSHORT : Load<way, 1, [GFX9<0x13>, GFX10<0xb>, GFX11<0x13, "load_i16">]>;
  def way.Name#_LOAD_DWORD : Load<way, 1, [GFX9<0x14>, GFX10<0xc>, GFX11<0x14, "load_b32">]>;
  def way.Name#_LOAD_DWORDX2 : Load<way, 2, [GFX9<0x15>, GFX10<0xd>, GFX11<0x15, "load_b64">]>;
  def way.Name#_LOAD_DWORDX3 : Load<way, 3, [GFX9<0x16>, GFX10<0xf>, GFX11<0x16, "load_b96">]>;
  def way.Name#_LOAD_DWORDX4 : Load<way, 4, [GFX9<0x17>, GFX10<0xe>, GFX11<0x17, "load_b128">]>;
  def way.Name#_LOAD_UBYTE_D16 : LoadHalf<way, [GFX9<0x20>, GFX11<0x1e, "load_d16_u8">]>;
  def way.Name#_LOAD_UBYTE_D16_HI : LoadHalf<way, [GFX9<0x21>, GFX11<0x21, "load_d16_hi_u8">]>;
  def way.Name#_LOAD_SBYTE_D16 : LoadHalf<way, [GFX9<0x22>, GFX11<0x1f, "load_d16_i8">]>;
  def way.Name#_LOAD_SBYTE_D16_HI : LoadHalf<way, [GFX9<0x23>, GFX11<0x22, "load_d16_hi_i8">]>;
  def way.Name#_LOAD_SHORT_D16 : LoadHalf<way, [GFX9<0x24>, GFX11<0x20, "load_d16_b16">]>;
  def way.Name#_LOAD_SHORT_D16_HI : LoadHalf<way, [GFX9<0x25>, GFX11<0x23, "load_d16_hi_b16">]>;
}

// Stores.
foreach way = [ByFlat, ByGlobal, ByScratch, ByBuffer] in {
  def way.Name#_STORE_BYTE : Store<way, 1, [GFX9<0x18>, GFX11<0x18, "store_b8">]>;
  def way.Name#_STORE_BYTE_D16_HI : Store<way, 1, [GFX9<0x19>, GFX11<0x24, "store_d16_hi_b8">]>;
  def way.Name#_STORE_SHORT : Store<way, 1, [GFX9<0x1a>, GFX11<0x19, "store_b16">]>;
  def way.Name#_STORE_SHORT_D16_HI : Store<way, 1, [GFX9<0x1b>, GFX11<0x25, "store_d16_hi_b16">]>;
  def way.Name#_STORE_DWORD : Store<way, 1, [GFX9<0x1c>, GFX11<0x1a, "store_b32">]>;
  def way.Name#_STORE_DWORDX2 : Store<way, 2, [GFX9<0x1d>, GFX11<0x1b, "store_b64">]>;
  def way.Name#_STORE_DWORDX3 : Store<way, 3, [GFX9<0x1e>, GFX10<0x1f>, GFX11<0x1c, "store_b96">]>;
  def way.Name#_STORE_DWORDX4 : Store<way, 4, [GFX9<0x1f>, GFX10<0x1e>, GFX11<0x1d, "store_b128">]>;
}

// Atomics on integers.
foreach way = [ByFlat, ByGlobal, ByBuffer] in {
  def way.Name#_ATOMIC_SWAP : AtomicOp<way, 1, [GFX9<0x40>, GFX10<0x30>, GFX11<0x33, "atomic_swap_b32">]>;
  def way.Name#_ATOMIC_CMPSWAP : CompareAndSwap<way, 1, [GFX9<0x41>, GFX10<0x31>, GFX11<0x34, "atomic_cmpswap_b32">]>;
  def way.Name#_ATOMIC_ADD : AtomicOp<way, 1, [GFX9<0x42>, GFX10<0x32>, GFX11<0x35, "atomic_add_u32">]>;
  def way.Name#_ATOMIC_SUB : AtomicOp<way, 1, [GFX9<0x43>, GFX10<0x33>, GFX11<0x36, "atomic_sub_u32">]>;
  def way.Name#_ATOMIC_SMIN : AtomicOp<way, 1, [GFX9<0x44>, GFX10<0x35>, GFX11<0x38, "atomic_min_i32">]>;
  def way.Name#_ATOMIC_UMIN : AtomicOp<way, 1, [GFX9<0x45>, GFX10<0x36>, GFX11<0x39, "atomic_min_u32">]>;
  def way.Name#_ATOMIC_SMAX : AtomicOp<way, 1, [GFX9<0x46>, GFX10<0x37>, GFX11<0x3a, "atomic_max_i32">]>;
  def way.Name#_ATOMIC_UMAX : AtomicOp<way, 1, [GFX9<0x47>, GFX10<0x38>, GFX11<0x3b, "atomic_max_u32">]>;
  def way.Name#_ATOMIC_AND : AtomicOp<way, 1, [GFX9<0x48>, GFX10<0x39>, GFX11<0x3c, "atomic_and_b32">]>;
  def way.Name#_ATOMIC_OR : AtomicOp<way, 1, [GFX9<0x49>, GFX10<0x3a>, GFX11<0x3d, "atomic_or_b32">]>;
  def way.Name#_ATOMIC_XOR : AtomicOp<way, 1, [GFX9<0x4a>, GFX10<0x3b>, GFX11<0x3e, "atomic_xor_b32">]>;
  def way.Name#_ATOMIC_INC : AtomicOp<way, 1, [GFX9<0x4b>, GFX10<0x3c>, GFX11<0x3f, "atomic_inc_u32">]>;
  def way.Name#_ATOMIC_DEC : AtomicOp<way, 1, [GFX9<0x4c>, GFX10<0x3d>, GFX11<0x40, "atomic_dec_u32">]>;
  def way.Name#_ATOMIC_SWAP_X2 : AtomicOp<way, 2, [GFX9<0x60>, GFX10<0x50>, GFX11<0x41, "atomic_swap_b64">]>;
  def way.Name#_ATOMIC_CMPSWAP_X2 : CompareAndSwap<way, 2, [GFX9<0x61>, GFX10<0x51>, GFX11<0x42, "atomic_cmpswap_b64">]>;
  def way.Name#_ATOMIC_ADD_X2 : AtomicOp<way, 2, [GFX9<0x62>, GFX10<0x52>, GFX11<0x43, "atomic_add_u64">]>;
  def way.Name#_ATOMIC_SUB_X2 : AtomicOp<way, 2, [GFX9<0x63>, GFX10<0x53>, GFX11<0x44, "atomic_sub_u64">]>;
  def way.Name#_ATOMIC_SMIN_X2 : AtomicOp<way, 2, [GFX9<0x64>, GFX10<0x55>, GFX11<0x45, "atomic_min_i64">]>;
  def way.Name#_ATOMIC_UMIN_X2 : AtomicOp<way, 2, [GFX9<0x65>, GFX10<0x56>, GFX11<0x46, "atomic_min_u64">]>;
  def way.Name#_ATOMIC_SMAX_X2 : AtomicOp<way, 2, [GFX9<0x66>, GFX10<0x57>, GFX11<0x47, "atomic_max_i64">]>;
  def way.Name#_ATOMIC_UMAX_X2 : AtomicOp<way, 2, [GFX9<0x67>, GFX10<0x58>, GFX11<0x48, "atomic_max_u64">]>;
  def way.Name#_ATOMIC_AND_X2 : AtomicOp<way, 2, [GFX9<0x68>, GFX10<0x59>, GFX11<0x49, "atomic_and_b64">]>;
  def way.Name#_ATOMIC_OR_X2 : AtomicOp<way, 2, [GFX9<0x69>, GFX10<0x5a>, GFX11<0x4a, "atomic_or_b64">]>;
  def way.Name#_ATOMIC_XOR_X2 : AtomicOp<way, 2, [GFX9<0x6a>, GFX10<0x5b>, GFX11<0x4b, "atomic_xor_b64">]>;
  def way.Name#_ATOMIC_INC_X2 : AtomicOp<way, 2, [GFX9<0x6b>, GFX10<0x5c>, GFX11<0x4c, "atomic_inc_u64">]>;
  def way.Name#_ATOMIC_DEC_X2 : AtomicOp<way, 2, [GFX9<0x6c>, GFX10<0x5d>, GFX11<0x4d, "atomic_dec_u64">]>;
  def way.Name#_ATOMIC_COND_SUB_U32 : AtomicOp<way, 1, [GFX12<0x50>]>;
}
foreach way = [ByGlobal, ByBuffer] in {
  def way.Name#_ATOMIC_CSUB : AtomicOp<way, 1, [GFX103<0x34>, GFX11<0x37, "atomic_csub_u32">, GFX12<0x37, "atomic_sub_clamp_u32">], [NeedsResult]>;
}
def GLOBAL_ATOMIC_ORDERED_ADD_B64 : AtomicOp<ByGlobal, 2, [GFX12<0x73>]>;
def FLAT_ATOMIC_CSUB : AtomicOp<ByFlat, 1, [GFX12<0x37, "atomic_sub_clamp_u32">], [NeedsResult]>;

// Atomics on floats.
foreach way = [ByFlat, ByGlobal, ByBuffer] in {
  def way.Name#_ATOMIC_ADD_F64 : AtomicOp<way, 2, [GFX90A<0x4f>]>;
  def way.Name#_ATOMIC_MIN_F64 : AtomicOp<way, 2, [GFX90A<0x50>, GFX10<0x5f, "atomic_fmin_x2">, GFX11<Gone>]>;
  def way.Name#_ATOMIC_MAX_F64 : AtomicOp<way, 2, [GFX90A<0x51>, GFX10<0x60, "atomic_fmax_x2">, GFX11<Gone>]>;
  def way.Name#_ATOMIC_FMIN : AtomicOp<way, 1, [GFX10<0x3f>, GFX11<0x51, "atomic_min_f32">, GFX12<0x51, "atomic_min_num_f32">]>;
  def way.Name#_ATOMIC_FMAX : AtomicOp<way, 1, [GFX10<0x40>, GFX11<0x52, "atomic_max_f32">, GFX12<0x52, "atomic_max_num_f32">]>;
}
foreach way = [ByGlobal, ByBuffer] in {
  def way.Name#_ATOMIC_ADD_F32 : AtomicOp<way, 1, [GFX908<0x4d>, GFX11<0x56>], [FloatAddWithoutResult]>;
  def way.Name#_ATOMIC_PK_ADD_F16 : AtomicOp<way, 1, [GFX908<0x4e>, GFX12<0x59>], [FloatAddWithoutResult]>;
}
foreach way = [ByFlat, ByGlobal] in {
  def way.Name#_ATOMIC_PK_ADD_BF16 : AtomicOp<way, 1, [GFX940<0x52>, GFX12<0x5a>]>;
}
def FLAT_ATOMIC_ADD_F32 : AtomicOp<ByFlat, 1, [GFX940<0x4d>, GFX11<0x56>]>;
def FLAT_ATOMIC_PK_ADD_F16 : AtomicOp<ByFlat, 1, [GFX940<0x4e>, GFX12<0x59>]>;
def BUFFER_ATOMIC_PK_ADD_BF16 : AtomicOp<ByBuffer, 1, [GFX950<0x52>, GFX12<0x5a>]>;

// Accesses that convert their data.
foreach way = [ByBuffer, ByTypedBuffer] in {
  def way.Name#_LOAD_FORMAT_X : Load<way, 1, [GFX9<0x0>]>;
  def way.Name#_LOAD_FORMAT_XY : Load<way, 2, [GFX9<0x1>]>;
  def way.Name#_LOAD_FORMAT_XYZ : Load<way, 3, [GFX9<0x2>]>;
  def way.Name#_LOAD_FORMAT_XYZW : Load<way, 4, [GFX9<0x3>]>;
  def way.Name#_STORE_FORMAT_X : Store<way, 1, [GFX9<0x4>]>;
  def way.Name#_STORE_FORMAT_XY : Store<way, 2, [GFX9<0x5>]>;
  def way.Name#_STORE_FORMAT_XYZ : Store<way, 3, [GFX9<0x6>]>;
  def way.Name#_STORE_FORMAT_XYZW : Store<way, 4, [GFX9<0x7>]>;
}
def BUFFER_LOAD_FORMAT_D16_X : Load<ByBuffer, 1, [GFX9<0x8>, GFX10<0x80>, GFX11<0x8, "load_d16_format_x">]>;
def BUFFER_LOAD_FORMAT_D16_XY : Load<ByBuffer, 1, [GFX9<0x9>, GFX10<0x81>, GFX11<0x9, "load_d16_format_xy">]>;
def BUFFER_LOAD_FORMAT_D16_XYZ : Load<ByBuffer, 2, [GFX9<0xa>, GFX10<0x82>, GFX11<0xa, "load_d16_format_xyz">]>;
def BUFFER_LOAD_FORMAT_D16_XYZW : Load<ByBuffer, 2, [GFX9<0xb>, GFX10<0x83>, GFX11<0xb, "load_d16_format_xyzw">]>;
def BUFFER_STORE_FORMAT_D16_X : Store<ByBuffer, 1, [GFX9<0xc>, GFX10<0x84>, GFX11<0xc, "store_d16_format_x">]>;
def BUFFER_STORE_FORMAT_D16_XY : Store<ByBuffer, 1, [GFX9<0xd>, GFX10<0x85>, GFX11<0xd, "store_d16_format_xy">]>;
def BUFFER_STORE_FORMAT_D16_XYZ : Store<ByBuffer, 2, [GFX9<0xe>, GFX10<0x86>, GFX11<0xe, "store_d16_format_xyz">]>;
def BUFFER_STORE_FORMAT_D16_XYZW : Store<ByBuffer, 2, [GFX9<0xf>, GFX10<0x87>, GFX11<0xf, "store_d16_format_xyzw">]>;
def TBUFFER_LOAD_FORMAT_D16_X : Load<ByTypedBuffer, 1, [GFX9<0x8>, GFX11<0x8, "load_d16_format_x">]>;
def TBUFFER_LOAD_FORMAT_D16_XY : Load<ByTypedBuffer, 1, [GFX9<0x9>, GFX11<0x9, "load_d16_format_xy">]>;
def TBUFFER_LOAD_FORMAT_D16_XYZ : Load<ByTypedBuffer, 2, [GFX9<0xa>, GFX11<0xa, "load_d16_format_xyz">]>;
def TBUFFER_LOAD_FORMAT_D16_XYZW : Load<ByTypedBuffer, 2, [GFX9<0xb>, GFX11<0xb, "load_d16_format_xyzw">]>;
def TBUFFER_STORE_FORMAT_D16_X : Store<ByTypedBuffer, 1, [GFX9<0xc>, GFX11<0xc, "store_d16_format_x">]>;
def TBUFFER_STORE_FORMAT_D16_XY : Store<ByTypedBuffer, 1, [GFX9<0xd>, GFX11<0xd, "store_d16_format_xy">]>;
def TBUFFER_STORE_FORMAT_D16_XYZ : Store<ByTypedBuffer, 2, [GFX9<0xe>, GFX11<0xe, "store_d16_format_xyz">]>;
def TBUFFER_STORE_FORMAT_D16_XYZW : Store<ByTypedBuffer, 2, [GFX9<0xf>, GFX11<0xf, "store_d16_format_xyzw">]>;

// Loads with a status word. One that fails leaves the registers as they were.
foreach name = ["UBYTE", "USHORT", "DWORD", "DWORDX2", "DWORDX3", "DWORDX4",
                "FORMAT_X", "FORMAT_XY", "FORMAT_XYZ", "FORMAT_XYZW"] in {
  defvar plain = !cast<Instruction>("BUFFER_LOAD_" # name);
  defvar size = !add(plain.Results[0].Type.Size, 1);
  def plain#_TFE : Access<ByBuffer, [Loaded<size>], [Keeps<Dwords<size>>], plain.Numbers,
                          [Loads, ReportsStatus]> {
    let Mnemonic = "buffer_load_" # !tolower(name);
    let Needs = [StatusWords];
  }
}

// Loads of a 16 by 16 matrix that transpose it on the way.
class LoadTransposed<int size, list<At> numbers>
    : Access<ByGlobal, [VectorResult<Spread<size>>], [], numbers, [Loads, CrossesLanes]>;
def GLOBAL_LOAD_TR_B128 : LoadTransposed<4, [GFX12<0x57>]>;
def GLOBAL_LOAD_TR_B64 : LoadTransposed<2, [GFX12<0x58>]>;

// Loads into LDS, at the address in M0 plus the offset plus a dword or four for each lane.
def GLOBAL_LOAD_LDS_UBYTE : LoadToLds<ByGlobal, [GFX9<0x10, "load_ubyte">, GFX940<0x26, "load_lds_ubyte">, GFX10<0x8>, GFX11<Gone>]>;
def GLOBAL_LOAD_LDS_USHORT : LoadToLds<ByGlobal, [GFX9<0x12, "load_ushort">, GFX940<0x28, "load_lds_ushort">, GFX10<0xa>, GFX11<Gone>]>;
def GLOBAL_LOAD_LDS_DWORD : LoadToLds<ByGlobal, [GFX9<0x14, "load_dword">, GFX940<0x2a, "load_lds_dword">, GFX10<0xc>, GFX11<Gone>]>;
def GLOBAL_LOAD_LDS_DWORDX3 : LoadToLds<ByGlobal, [GFX950<0x7e>]>;
def GLOBAL_LOAD_LDS_DWORDX4 : LoadToLds<ByGlobal, [GFX950<0x7d>]>;
def BUFFER_LOAD_LDS_UBYTE : LoadToLds<ByBuffer, [GFX9<0x10, "load_ubyte">, GFX10<0x8>, GFX11<Gone>]>;
def BUFFER_LOAD_LDS_USHORT : LoadToLds<ByBuffer, [GFX9<0x12, "load_ushort">, GFX10<0xa>, GFX11<Gone>]>;
def BUFFER_LOAD_LDS_DWORD : LoadToLds<ByBuffer, [GFX9<0x14, "load_dword">, GFX10<0xc>, GFX11<Gone>]>;
def BUFFER_LOAD_LDS_DWORDX3 : LoadToLds<ByBuffer, [GFX950<0x16, "load_dwordx3">]>;
def BUFFER_LOAD_LDS_DWORDX4 : LoadToLds<ByBuffer, [GFX950<0x17, "load_dwordx4">]>;

// Cache control.
class CacheOp<Family family, Trait effect, list<At> numbers>
    : Instruction<VMEM, family, [], [], numbers, [SideEffects, effect]> {
  let Reads = [UsesExec];
}
def BUFFER_WBINVL1 : CacheOp<BufferCache, Invalidates, [GFX9<0x3e>, GFX940<Gone>, GFX10<Gone>]>;
def BUFFER_WBINVL1_VOL : CacheOp<BufferCache, Invalidates, [GFX9<0x3f>, GFX940<Gone>, GFX10<Gone>]>;
def BUFFER_WBL2 : CacheOp<BufferCache, WritesBack, [GFX90A<0x28>]>;
def BUFFER_INVL2 : CacheOp<BufferCache, Invalidates, [GFX90A<0x29>, GFX940<Gone>]>;
def BUFFER_INV : CacheOp<BufferCache, Invalidates, [GFX940<0x29>]>;
def BUFFER_GL0_INV : CacheOp<BufferCache, Invalidates, [GFX10<0x71>, GFX11<0x2b>, GFX12<Gone>]>;
def BUFFER_GL1_INV : CacheOp<BufferCache, Invalidates, [GFX10<0x72>, GFX11<0x2c>, GFX12<Gone>]>;
def GLOBAL_INV : CacheOp<GlobalCache, Invalidates, [GFX12<0x2b>]>;
def GLOBAL_WB : CacheOp<GlobalCache, WritesBack, [GFX12<0x2c>]>;
