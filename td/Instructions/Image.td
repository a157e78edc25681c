// Image instructions. Their sources are the descriptors, the channels, the
// dimension, the data, and the addresses: one tuple, or separate registers for as
// many operands as the processor accepts.

class Image<list<Operand> results, Operand sampler, Operand data, list<At> numbers, list<Trait> traits>
    : Instruction<VMEM, Mimg, results,
                  [Operand<Resource, Dwords<8>, [Sgpr]>, sampler, Bitfield<DMask>, Bitfield<Dim>, data,
                   InVgpr<Addr0, AnySize>], numbers, [IsImage, Variadic] # traits> {
  let Optional = !foreach(role, !tail(AddressRoles), Operand<role, AnySize, [Vgpr, Absent]>);
  let Reads = [UsesExec];
  let Needs = [Images];
}

// A load that reports failure leaves its result as it was, and so takes it as data.
defvar UnlessLoaded = Tied<Data, AnySize, [Vgpr, Absent], Dst>;

class ImageLoad<list<At> numbers, list<Trait> traits = []>
    : Image<[Loaded<0>], Missing<Sampler>, UnlessLoaded, numbers, [Loads] # traits>;
class ImageStore<list<At> numbers> : Image<[], Missing<Sampler>, Stored<0>, numbers, [Stores]>;
class ImageAtomic<list<At> numbers, list<Trait> traits = []>
    : Image<[Returned<0>], Missing<Sampler>, Tied<Data, AnySize, [Vgpr, Agpr], Dst>, numbers,
            [Loads, Stores, IsAtomic] # traits>;
class Sample<list<At> numbers, list<Trait> traits = []>
    : Image<[Loaded<0>], Operand<Sampler, Dwords<4>, [Sgpr]>, UnlessLoaded, numbers,
            [Loads, Samples] # traits>;

def IMAGE_LOAD : ImageLoad<[GFX9<0x0>]>;
def IMAGE_LOAD_MIP : ImageLoad<[GFX9<0x1>]>;
def IMAGE_GET_RESINFO : ImageLoad<[GFX9<0xe>, GFX11<0x17>], [QueriesImage]>;
def IMAGE_MSAA_LOAD : ImageLoad<[GFX10<0x80>, GFX11<0x18>], [Samples]> { let Needs = [MsaaLoads]; }
def IMAGE_STORE : ImageStore<[GFX9<0x8>, GFX11<0x6>]>;
def IMAGE_STORE_MIP : ImageStore<[GFX9<0x9>, GFX11<0x7>]>;

def IMAGE_ATOMIC_SWAP : ImageAtomic<[GFX9<0x10>, GFX10<0xf>, GFX11<0xa>]>;
def IMAGE_ATOMIC_CMPSWAP : ImageAtomic<[GFX9<0x11>, GFX10<0x10>, GFX11<0xb>], [CompareSwap]>;
def IMAGE_ATOMIC_ADD : ImageAtomic<[GFX9<0x12>, GFX10<0x11>, GFX11<0xc>, GFX12<0xc, "image_atomic_add_uint">]>;
def IMAGE_ATOMIC_SUB : ImageAtomic<[GFX9<0x13>, GFX10<0x12>, GFX11<0xd>, GFX12<0xd, "image_atomic_sub_uint">]>;
def IMAGE_ATOMIC_SMIN : ImageAtomic<[GFX9<0x14>, GFX11<0xe>, GFX12<0xe, "image_atomic_min_int">]>;
def IMAGE_ATOMIC_UMIN : ImageAtomic<[GFX9<0x15>, GFX11<0xf>, GFX12<0xf, "image_atomic_min_uint">]>;
def IMAGE_ATOMIC_SMAX : ImageAtomic<[GFX9<0x16>, GFX11<0x10>, GFX12<0x10, "image_atomic_max_int">]>;
def IMAGE_ATOMIC_UMAX : ImageAtomic<[GFX9<0x17>, GFX11<0x11>, GFX12<0x11, "image_atomic_max_uint">]>;
def IMAGE_ATOMIC_AND : ImageAtomic<[GFX9<0x18>, GFX11<0x12>]>;
def IMAGE_ATOMIC_OR : ImageAtomic<[GFX9<0x19>, GFX11<0x13>]>;
def IMAGE_ATOMIC_XOR : ImageAtomic<[GFX9<0x1a>, GFX11<0x14>]>;
def IMAGE_ATOMIC_INC : ImageAtomic<[GFX9<0x1b>, GFX11<0x15>, GFX12<0x15, "image_atomic_inc_uint">]>;
def IMAGE_ATOMIC_DEC : ImageAtomic<[GFX9<0x1c>, GFX11<0x16>, GFX12<0x16, "image_atomic_dec_uint">]>;
def IMAGE_ATOMIC_FMIN : ImageAtomic<[GFX10<0x1e>, GFX11<Gone>]>;
def IMAGE_ATOMIC_FMAX : ImageAtomic<[GFX10<0x1f>, GFX11<Gone>]>;
def IMAGE_ATOMIC_ADD_FLT : ImageAtomic<[GFX12<0x83>]>;
def IMAGE_ATOMIC_MIN_FLT : ImageAtomic<[GFX12<0x84>]>;
def IMAGE_ATOMIC_MAX_FLT : ImageAtomic<[GFX12<0x85>]>;
def IMAGE_ATOMIC_PK_ADD_F16 : ImageAtomic<[GFX12<0x86>]>;
def IMAGE_ATOMIC_PK_ADD_BF16 : ImageAtomic<[GFX12<0x87>]>;

// The letters name further addresses: c a value to compare, d or cd derivatives,
// l a level, lz level 0, b a bias, cl a clamp and o offsets; g16 has 16-bit
// derivatives. Without a level or derivatives, the quad supplies them.
def IMAGE_SAMPLE : Sample<[GFX9<0x20>, GFX11<0x1b>], [NeedsQuads]>;
let Needs = [ExtendedImages] in {
  def IMAGE_SAMPLE_CL : Sample<[GFX9<0x21>, GFX11<0x40>], [NeedsQuads]>;
  def IMAGE_SAMPLE_D : Sample<[GFX9<0x22>, GFX11<0x1c>]>;
  def IMAGE_SAMPLE_D_CL : Sample<[GFX9<0x23>, GFX11<0x41>]>;
  def IMAGE_SAMPLE_L : Sample<[GFX9<0x24>, GFX11<0x1d>]>;
  def IMAGE_SAMPLE_B : Sample<[GFX9<0x25>, GFX11<0x1e>], [NeedsQuads]>;
  def IMAGE_SAMPLE_B_CL : Sample<[GFX9<0x26>, GFX11<0x42>], [NeedsQuads]>;
  def IMAGE_SAMPLE_LZ : Sample<[GFX9<0x27>, GFX11<0x1f>]>;
  def IMAGE_SAMPLE_C : Sample<[GFX9<0x28>, GFX11<0x20>], [NeedsQuads]>;
  def IMAGE_SAMPLE_C_CL : Sample<[GFX9<0x29>, GFX11<0x43>], [NeedsQuads]>;
  def IMAGE_SAMPLE_C_D : Sample<[GFX9<0x2a>, GFX11<0x21>]>;
  def IMAGE_SAMPLE_C_D_CL : Sample<[GFX9<0x2b>, GFX11<0x44>]>;
  def IMAGE_SAMPLE_C_L : Sample<[GFX9<0x2c>, GFX11<0x22>]>;
  def IMAGE_SAMPLE_C_B : Sample<[GFX9<0x2d>, GFX11<0x23>], [NeedsQuads]>;
  def IMAGE_SAMPLE_C_B_CL : Sample<[GFX9<0x2e>, GFX11<0x45>], [NeedsQuads]>;
  def IMAGE_SAMPLE_C_LZ : Sample<[GFX9<0x2f>, GFX11<0x24>]>;
  def IMAGE_SAMPLE_O : Sample<[GFX9<0x30>, GFX11<0x25>], [NeedsQuads]>;
  def IMAGE_SAMPLE_CL_O : Sample<[GFX9<0x31>, GFX11<0x46>], [NeedsQuads]>;
  def IMAGE_SAMPLE_D_O : Sample<[GFX9<0x32>, GFX11<0x26>]>;
  def IMAGE_SAMPLE_D_CL_O : Sample<[GFX9<0x33>, GFX11<0x47>]>;
  def IMAGE_SAMPLE_L_O : Sample<[GFX9<0x34>, GFX11<0x27>]>;
  def IMAGE_SAMPLE_B_O : Sample<[GFX9<0x35>, GFX11<0x28>], [NeedsQuads]>;
  def IMAGE_SAMPLE_B_CL_O : Sample<[GFX9<0x36>, GFX11<0x48>], [NeedsQuads]>;
  def IMAGE_SAMPLE_LZ_O : Sample<[GFX9<0x37>, GFX11<0x29>]>;
  def IMAGE_SAMPLE_C_O : Sample<[GFX9<0x38>, GFX11<0x2a>], [NeedsQuads]>;
  def IMAGE_SAMPLE_C_CL_O : Sample<[GFX9<0x39>, GFX11<0x49>], [NeedsQuads]>;
  def IMAGE_SAMPLE_C_D_O : Sample<[GFX9<0x3a>, GFX11<0x2b>]>;
  def IMAGE_SAMPLE_C_D_CL_O : Sample<[GFX9<0x3b>, GFX11<0x4a>]>;
  def IMAGE_SAMPLE_C_L_O : Sample<[GFX9<0x3c>, GFX11<0x2c>]>;
  def IMAGE_SAMPLE_C_B_O : Sample<[GFX9<0x3d>, GFX11<0x2d>], [NeedsQuads]>;
  def IMAGE_SAMPLE_C_B_CL_O : Sample<[GFX9<0x3e>, GFX11<0x4b>], [NeedsQuads]>;
  def IMAGE_SAMPLE_C_LZ_O : Sample<[GFX9<0x3f>, GFX11<0x2e>]>;
  def IMAGE_GATHER4 : Sample<[GFX9<0x40>, GFX11<0x2f>], [NeedsQuads]>;
  def IMAGE_GATHER4_CL : Sample<[GFX9<0x41>, GFX11<0x60>], [NeedsQuads]>;
  def IMAGE_GATHER4_L : Sample<[GFX9<0x44>, GFX11<0x30>]>;
  def IMAGE_GATHER4_B : Sample<[GFX9<0x45>, GFX11<0x31>], [NeedsQuads]>;
  def IMAGE_GATHER4_B_CL : Sample<[GFX9<0x46>, GFX11<0x61>], [NeedsQuads]>;
  def IMAGE_GATHER4_LZ : Sample<[GFX9<0x47>, GFX11<0x32>]>;
  def IMAGE_GATHER4_C : Sample<[GFX9<0x48>, GFX11<0x33>], [NeedsQuads]>;
  def IMAGE_GATHER4_C_CL : Sample<[GFX9<0x49>, GFX11<0x62>], [NeedsQuads]>;
  def IMAGE_GATHER4_C_L : Sample<[GFX9<0x4c>, GFX11<0x63>]>;
  def IMAGE_GATHER4_C_B : Sample<[GFX9<0x4d>, GFX11<0x64>], [NeedsQuads]>;
  def IMAGE_GATHER4_C_B_CL : Sample<[GFX9<0x4e>, GFX11<0x65>], [NeedsQuads]>;
  def IMAGE_GATHER4_C_LZ : Sample<[GFX9<0x4f>, GFX11<0x34>]>;
  def IMAGE_GATHER4_O : Sample<[GFX9<0x50>, GFX11<0x35>], [NeedsQuads]>;
  def IMAGE_GATHER4_CL_O : Sample<[GFX9<0x51>, GFX11<Gone>], [NeedsQuads]>;
  def IMAGE_GATHER4_L_O : Sample<[GFX9<0x54>, GFX11<Gone>]>;
  def IMAGE_GATHER4_B_O : Sample<[GFX9<0x55>, GFX11<Gone>], [NeedsQuads]>;
  def IMAGE_GATHER4_B_CL_O : Sample<[GFX9<0x56>, GFX11<Gone>], [NeedsQuads]>;
  def IMAGE_GATHER4_LZ_O : Sample<[GFX9<0x57>, GFX11<0x36>]>;
  def IMAGE_GATHER4_C_O : Sample<[GFX9<0x58>, GFX11<Gone>], [NeedsQuads]>;
  def IMAGE_GATHER4_C_CL_O : Sample<[GFX9<0x59>, GFX11<Gone>], [NeedsQuads]>;
  def IMAGE_GATHER4_C_L_O : Sample<[GFX9<0x5c>, GFX11<Gone>]>;
  def IMAGE_GATHER4_C_B_O : Sample<[GFX9<0x5d>, GFX11<Gone>], [NeedsQuads]>;
  def IMAGE_GATHER4_C_B_CL_O : Sample<[GFX9<0x5e>, GFX11<Gone>], [NeedsQuads]>;
  def IMAGE_GATHER4_C_LZ_O : Sample<[GFX9<0x5f>, GFX11<0x37>]>;
  def IMAGE_GET_LOD : Sample<[GFX9<0x60>, GFX11<0x38>], [NeedsQuads, QueriesImage]>;
  def IMAGE_SAMPLE_CD : Sample<[GFX9<0x68>, GFX11<Gone>]>;
  def IMAGE_SAMPLE_CD_CL : Sample<[GFX9<0x69>, GFX11<Gone>]>;
  def IMAGE_SAMPLE_C_CD : Sample<[GFX9<0x6a>, GFX11<Gone>]>;
  def IMAGE_SAMPLE_C_CD_CL : Sample<[GFX9<0x6b>, GFX11<Gone>]>;
  def IMAGE_SAMPLE_CD_O : Sample<[GFX9<0x6c>, GFX11<Gone>]>;
  def IMAGE_SAMPLE_CD_CL_O : Sample<[GFX9<0x6d>, GFX11<Gone>]>;
  def IMAGE_SAMPLE_C_CD_O : Sample<[GFX9<0x6e>, GFX11<Gone>]>;
  def IMAGE_SAMPLE_C_CD_CL_O : Sample<[GFX9<0x6f>, GFX11<Gone>]>;
  def IMAGE_SAMPLE_D_G16 : Sample<[GFX10<0xa2>, GFX11<0x39>]>;
  def IMAGE_SAMPLE_D_CL_G16 : Sample<[GFX10<0xa3>, GFX11<0x5f>]>;
  def IMAGE_SAMPLE_C_D_G16 : Sample<[GFX10<0xaa>, GFX11<0x3a>]>;
  def IMAGE_SAMPLE_C_D_CL_G16 : Sample<[GFX10<0xab>, GFX11<0x54>]>;
  def IMAGE_SAMPLE_D_O_G16 : Sample<[GFX10<0xb2>, GFX11<0x3b>]>;
  def IMAGE_SAMPLE_D_CL_O_G16 : Sample<[GFX10<0xb3>, GFX11<0x55>]>;
  def IMAGE_SAMPLE_C_D_O_G16 : Sample<[GFX10<0xba>, GFX11<0x3c>]>;
  def IMAGE_SAMPLE_C_D_CL_O_G16 : Sample<[GFX10<0xbb>, GFX11<0x56>]>;
  def IMAGE_SAMPLE_CD_G16 : Sample<[GFX10<0xe8>, GFX11<Gone>]>;
  def IMAGE_SAMPLE_CD_CL_G16 : Sample<[GFX10<0xe9>, GFX11<Gone>]>;
  def IMAGE_SAMPLE_C_CD_G16 : Sample<[GFX10<0xea>, GFX11<Gone>]>;
  def IMAGE_SAMPLE_C_CD_CL_G16 : Sample<[GFX10<0xeb>, GFX11<Gone>]>;
  def IMAGE_SAMPLE_CD_O_G16 : Sample<[GFX10<0xec>, GFX11<Gone>]>;
  def IMAGE_SAMPLE_CD_CL_O_G16 : Sample<[GFX10<0xed>, GFX11<Gone>]>;
  def IMAGE_SAMPLE_C_CD_O_G16 : Sample<[GFX10<0xee>, GFX11<Gone>]>;
  def IMAGE_SAMPLE_C_CD_CL_O_G16 : Sample<[GFX10<0xef>, GFX11<Gone>]>;
}
