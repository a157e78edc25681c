// Instructions that move values between lanes and between register files.

def V_READFIRSTLANE_B32 : Vector<VopShort, [ScalarResult<B32>], [InVgpr<Src0, B32>],
    [GFX9<0x142>, GFX10<0x182>], [CrossesLanes]>;

// These two work on inactive lanes as well.
let Reads = []<State> in {
  def V_READLANE_B32 : Vector<Vop, [ScalarResult<B32>], [InVgpr<Src0, B32>, InScalar<Src1, B32>],
      [GFX9<0x289>, GFX10<0x360>], [CrossesLanes, SelectsLane]>;
  // M0 as the lane does not count against the constant bus.
  def V_WRITELANE_B32 : Vector<Vop, [VectorResult<B32>],
      [InScalar<Src0, B32>, InScalar<Src1, B32>, Keeps<B32>],
      [GFX9<0x28a>, GFX10<0x361>], [CrossesLanes, SelectsLane, IgnoresExec]>;
}

// A lane that the controls leave out keeps the last source.
defvar DppOperands = [Bitfield<Control>, Bitfield<RowMask>, Bitfield<BankMask>, Bitfield<BoundCtrl>,
                      Keeps<B32>];
def V_MOV_B32_DPP : Vector<VopDpp, [VectorResult<B32>], [InVgpr<Src0, B32>] # DppOperands,
    [GFX9<1>], [CrossesLanes, IsDpp]>;

// The steps of reductions and scans, with the first source from another lane.
foreach plain = [V_ADD_U32, V_AND_B32, V_OR_B32, V_XOR_B32, V_MIN_I32, V_MAX_I32, V_MIN_U32, V_MAX_U32,
                 V_ADD_F32, V_MIN_F32, V_MAX_F32] in {
  defvar type = plain.Results[0].Type;
  def plain#_DPP : Vector<Vop2Dpp, plain.Results, [InVgpr<Src0, type>, InVgpr<Src1, type>] # DppOperands,
                          plain.Numbers, [CrossesLanes, IsDpp]> {
    let Mnemonic = !tolower(!cast<string>(plain));
  }
}

def V_MOV_B32_DPP8 : Vector<VopDpp8, [VectorResult<B32>], [InVgpr<Src0, B32>, Bitfield<Control>],
    [GFX10<1, "v_mov_b32_dpp">], [CrossesLanes, IsDpp]>;

class Permlane<list<Operand> selectors, list<At> numbers>
    : Vector<VopPermlane, [VectorResult<B32>], [InVgpr<Src0, B32>] # selectors # [Keeps<B32>],
             numbers, [CrossesLanes, IsPermlane]>;
defvar UniformSelectors = SourceList<[B32, B32, B32], [Sgpr, Inline, Literal]>.List[1...2];

def V_PERMLANE16_B32 : Permlane<UniformSelectors, [GFX10<0x377>, GFX11<0x25b>]>;
def V_PERMLANEX16_B32 : Permlane<UniformSelectors, [GFX10<0x378>, GFX11<0x25c>]>;
def V_PERMLANE16_VAR_B32 : Permlane<[InVgpr<Src1, B32>], [GFX12<0x30f>]>;
def V_PERMLANEX16_VAR_B32 : Permlane<[InVgpr<Src1, B32>], [GFX12<0x310>]>;
def V_PERMLANE64_B32 : Vector<VopShort, [VectorResult<B32>], [InVgpr<Src0, B32>],
    [GFX11<0x1e7>], [CrossesLanes, IsPermlane]>;

// Exchanges between two registers: each result is tied to the source in its place.
class Exchange<list<At> numbers, list<Trait> traits = []>
    : Vector<VopShort, [VectorResult<B32>, InVgpr<Src0, B32>],
             [Keeps<B32>, Tied<Src1, B32, [Vgpr], Src0>], numbers, traits>;

def V_SWAP_B32 : Exchange<[GFX9<0x191>, GFX10<0x1e5>]>;
// The odd rows or the upper half of the first, with the even or lower of the second.
let Encodings = VopSwapRows in {
  def V_PERMLANE16_SWAP_B32 : Exchange<[GFX950<0x199>], [CrossesLanes, IsPermlane]>;
  def V_PERMLANE32_SWAP_B32 : Exchange<[GFX950<0x19a>], [CrossesLanes, IsPermlane]>;
}

// No base instruction set has 64-bit literals; Generations/ gives these numbers.
defvar LiteralHalves = [Bitfield<Src0>, Bitfield<Src1>];
def S_MOV_B64_LITERAL : Instruction<SALU, Sop1Literal, [ScalarResult<B64>], LiteralHalves, []> {
  let Mnemonic = "s_mov_b64";
}
def V_MOV_B64_LITERAL : Vector<Vop1Literal, [VectorResult<B64>], LiteralHalves, []> {
  let Mnemonic = "v_mov_b64";
}

def InAgpr : Operand<Src0, B32, [Agpr]>;
def AgprResult : Operand<Dst, B32, [Agpr]>;
def V_ACCVGPR_READ_B32 : Vector<Vop3p, [VectorResult<B32>], [InAgpr], [GFX908<0x58>]>;
def V_ACCVGPR_WRITE_B32 : Vector<Vop3p, [AgprResult], [Operand<Src0, B32, [Vgpr, Inline]>], [GFX908<0x59>]>;
def V_ACCVGPR_MOV_B32 : Vector<VopShort, [AgprResult], [InAgpr], [GFX90A<0x192>]>;

// gfx9 has a mode in place of these two, in which an ordinary move is indexed.
let Reads = [UsesExec, UsesM0], SharesBits = true in {
  def V_MOVRELS_B32 : Vector<Vop, [VectorResult<B32>], [InVgpr<Src0, AnySize>],
      [GFX9<0x141, "v_mov_b32">, GFX10<0x1c3, "v_movrels_b32">], [IndexedByM0]>;
  def V_MOVRELD_B32 : Vector<Vop, [VectorResult<AnySize>], [InVgpr<Src0, B32>, Tied<Old, AnySize, [Vgpr], Dst>],
      [GFX9<0x141, "v_mov_b32">, GFX10<0x1c2, "v_movreld_b32">], [IndexedByM0]>;
}
def S_SET_GPR_IDX_ON : Instruction<SALU, SopcIndex, [], [InScalar<Src0, B32>, Bitfield<Imm>],
                                   [GFX9<0x11>, GFX10<Gone>], [SideEffects]>;
def S_SET_GPR_IDX_OFF : Bare<[GFX9<0x1c>, GFX10<Gone>]>;
