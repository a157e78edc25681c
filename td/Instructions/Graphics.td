// Exports and interpolation.

// Exports have no blanket side effect: their unit and LastExport order them.
class Exports<Family family, int count, list<At> numbers, list<Trait> traits = []>
    : Instruction<Export, family, [],
                  [Bitfield<Destination>] # SourceList<!listsplat(B32, count), [Vgpr, Absent]>.List,
                  numbers, traits> {
  let Reads = [UsesExec];
}

let Needs = [Graphics] in {
  def EXP : Exports<Exp, 4, [GFX9<0>, GFX12<0, "export">]>;
  def EXP_DONE : Exports<Exp, 4, [GFX9<0, "exp">, GFX12<0, "export">], [LastExport]>;
}
let Needs = [CompressedExports] in {
  def EXP_COMPR : Exports<ExpCompressed, 2, [GFX9<0, "exp">]>;
  def EXP_COMPR_DONE : Exports<ExpCompressed, 2, [GFX9<0, "exp">], [LastExport]>;
}

// Interpolation from LDS, at the primitive that M0 names.
class Interpolate<Family family, DataType result, list<Operand> sources, list<At> numbers>
    : Vector<family, [VectorResult<result>], sources, numbers> {
  let Reads = [UsesExec, UsesM0, UsesMode];
  let Needs = [Graphics];
}
defvar AtCoordinate = [InVgpr<Src0, F32>, Bitfield<Attribute>];

def V_INTERP_P1_F32 : Interpolate<Vintrp, F32, AtCoordinate, [GFX9<0>, GFX11<Gone>]>;
def V_INTERP_P2_F32 : Interpolate<Vintrp, F32, AtCoordinate # [Keeps<F32>], [GFX9<1>, GFX11<Gone>]>;
def V_INTERP_MOV_F32 : Interpolate<Vintrp, F32, [Bitfield<Imm>, Bitfield<Attribute>], [GFX9<2>, GFX11<Gone>]>;
def V_INTERP_P1LL_F16 : Interpolate<VintrpHalf, F32, AtCoordinate, [GFX9<0x274>, GFX10<0x342>, GFX11<Gone>]>;
def V_INTERP_P2_F16 : Interpolate<VintrpHalf, F16, AtCoordinate # [InVgpr<Src1, F32>],
    [GFX9<0x277>, GFX10<0x35a>, GFX11<Gone>]>;

// Interpolation in registers. The load puts a primitive's three values into the
// lanes of each quad, from which the others read them.
def LDS_PARAM_LOAD : Instruction<LDS, LdsDirect, [VectorResult<B32>], [Bitfield<Attribute>],
    [GFX11<0>, GFX12<0, "ds_param_load">], [LoadsAttribute, NeedsQuads]> {
  let Reads = [UsesExec, UsesM0];
}

// Loads the value at the address in M0 into every lane.
def LDS_DIRECT_LOAD : Instruction<LDS, LdsDirect, [VectorResult<B32>], [],
    [GFX11<1>, GFX12<1, "ds_direct_load">], [LoadsAttribute, Loads]> {
  let Reads = [UsesExec, UsesM0];
}

class InterpolateInQuad<DataType result, list<DataType> sources, int number, list<Trait> traits = []>
    : Vector<Vinterp, [VectorResult<result>], SourceList<sources, [Vgpr]>.List, [GFX11<number>],
             [CrossesLanes, Clamps] # traits>;

def V_INTERP_P10_F32 : InterpolateInQuad<F32, [F32, F32, F32], 0>;
def V_INTERP_P2_F32_INREG : InterpolateInQuad<F32, [F32, F32, F32], 1> { let Mnemonic = "v_interp_p2_f32"; }
def V_INTERP_P10_F16_F32 : InterpolateInQuad<F32, [F16, F32, F16], 2, [SelectsHalves]>;
def V_INTERP_P2_F16_F32 : InterpolateInQuad<F16, [F16, F32, F32], 3, [SelectsHalves]>;
def V_INTERP_P10_RTZ_F16_F32 : InterpolateInQuad<F32, [F16, F32, F16], 4, [SelectsHalves]>;
def V_INTERP_P2_RTZ_F16_F32 : InterpolateInQuad<F16, [F16, F32, F32], 5, [SelectsHalves]>;
