// Halves of a dual instruction, which a wave of 32 lanes issues in one cycle.

def DualX : Family;
def DualY : Family;

// Each half has its sources in a dword of its own. The second result's lowest
// bit is the opposite of the first's.
class DualHalf<Family family, string slot, list<Part> head, int lo, list<Part> rest>
    : Encoding<family, 8, head # [AnySource<Src0, lo>] # rest # [Unprinted<MaskIn, Vcc>]> {
  let Slot = slot;
  let IsGeneral = false;
}
multiclass DualHalves<Family family, string slot, list<Part> head, int lo> {
  defvar second = !add(lo, 9);
  def _Plain : DualHalf<family, slot, head, lo, [VgprSource<Src1, second>, Same<Src2, Dst, Vgpr>]> {
    let Last = 0;
  }
  def _AddConstant : DualHalf<family, slot, head, lo, [VgprSource<Src1, second>, Implied<Src2, Literal>]> {
    let First = 1;
    let Last = 1;
    let Origin = 0;
  }
  def _MulConstant : DualHalf<family, slot, head, lo, [Implied<Src1, Literal>, VgprSource<Src2, second>]> {
    let First = 2;
    let Last = 2;
    let Origin = 0;
  }
  def _Binary : DualHalf<family, slot, head, lo, [VgprSource<Src1, second>]> {
    let First = 3;
    let Origin = 0;
  }
}
defm VOPD_X : DualHalves<DualX, "X", [Const<26, 6, 0x32>, Op<22, 4>, Code<Dst, 56, 8, [Vgpr]>], 0>;
defm VOPD_Y : DualHalves<DualY, "Y", [Op<17, 5>, Code<Dst, 49, 7, [Vgpr], shift = 1>], 32>;

class SecondHalfOnly<Instruction of, string name, list<At> numbers>
    : Variant<of, name, DualY, numbers> {
  let Mnemonic = "v_dual_" # name;
  let Prefix = "v_dual_";
}
multiclass EitherHalf<Instruction of, string name, list<At> numbers> {
  def : SecondHalfOnly<of, name, numbers>;
  def : SecondHalfOnly<of, name, numbers> { let Encodings = DualX; }
}

defm : EitherHalf<V_FMA_F32, "fmac_f32", [GFX11<0>]>;
defm : EitherHalf<V_FMA_F32, "fmaak_f32", [GFX11<1>]>;
defm : EitherHalf<V_FMA_F32, "fmamk_f32", [GFX11<2>]>;
defm : EitherHalf<V_MUL_F32, "mul_f32", [GFX11<3>]>;
defm : EitherHalf<V_ADD_F32, "add_f32", [GFX11<4>]>;
defm : EitherHalf<V_SUB_F32, "sub_f32", [GFX11<5>]>;
defm : EitherHalf<V_SUBREV_F32, "subrev_f32", [GFX11<6>]>;
defm : EitherHalf<V_MUL_LEGACY_F32, "mul_dx9_zero_f32", [GFX11<7>]>;
defm : EitherHalf<V_MOV_B32, "mov_b32", [GFX11<8>]>;
defm : EitherHalf<V_CNDMASK_B32, "cndmask_b32", [GFX11<9>]>;
defm : EitherHalf<V_MAX_F32, "max_f32", [GFX11<10>, GFX12<10, "max_num_f32">]>;
defm : EitherHalf<V_MIN_F32, "min_f32", [GFX11<11>, GFX12<11, "min_num_f32">]>;
def : SecondHalfOnly<V_ADD_U32, "add_nc_u32", [GFX11<16>]>;
def : SecondHalfOnly<V_LSHLREV_B32, "lshlrev_b32", [GFX11<17>]>;
def : SecondHalfOnly<V_AND_B32, "and_b32", [GFX11<18>]>;

//===-- Limits -------------------------------------------------------------===//

defvar DualChapter = "RDNA3 ISA 7.6, RDNA4 ISA 7.8";

def DualResults : DifferentBanks<"one result is even and the other odd", [Dst], 2>, Source<DualChapter> {
  let Bytes = 8;
}
def DualSources : DifferentBanks<"each of four banks has one port for each source", [Src0, Src1], 4>,
                  Source<DualChapter>;
def DualAddends : DifferentBanks<"the port of the addends tells only odd from even", [Src2], 2>,
                  Source<DualChapter> {
  let Bytes = 8;
}
def DualScalars : DualLimit<"two scalars in all, and one SGPR in each half">, Source<DualChapter> {
  let Scalars = 2;
  let SgprsOfHalf = 1;
}
def DualParity : DifferentBanks<"of two sources of equal parity, one may miss its interlock", [Src0, Src1], 2>,
                 Provided<[DualInterlockFault]>, Source<"LLVM's pull request 220348">;
def DualOverwrite : DualLimit<"X must not overwrite a source of Y">, Provided<[Gfx12]>,
                    Source<"RDNA4 ISA 7.8"> {
  let XSparesY = true;
}
