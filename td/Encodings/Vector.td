// Encodings of the vector unit.
//
// An instruction's number is its opcode in the long encoding, VOP3. The range in
// which that lies says which short encoding it has, if any.

def Vop : Family;
def VopCarry : Family; // With a lane mask as a second result.
def Vopc : Family;
def Vopcx : Family; // A comparison whose result is EXEC.

class VectorDst<int lo> : Code<Dst, lo, 8, [Vgpr, Sgpr, Agpr]>;
class AnySource<Role role, int lo> : Code<role, lo, 9, [Vgpr, Agpr, Sgpr, Inline, Literal]>;
class VgprSource<Role role, int lo> : Code<role, lo, 8, [Vgpr]>;

// From gfx11 on, the top bit of a short encoding's 16-bit register is the half.
def LowRegisters : If<[Gfx11, Has16BitOperand],
    !foreach(role, [Dst, Src0, Src1, Src2], Only<role, [LowVgpr, Sgpr, Inline, Literal]>)>;

// The places of the three short encodings in the numbering.
class InVopc { int First = 0; int Last = 0xff; }
class InVop2 { int First = 0x100; int Last = 0x13f; }
class InOldVop1 { int First = 0x140; int Last = 0x1bf; }
class InVop1 { int First = 0x180; int Last = 0x1ff; }

defvar Vop1Head = [Const<25, 7, 0x3f>, Op<9, 8>, VectorDst<17>];
defvar Vop2Head = [Op<25, 6>, VectorDst<17>, Implied<MaskOut, Vcc>];
defvar VopcHead = [Const<25, 7, 0x3e>, Op<17, 8>];

class ShortEncoding<Family family, list<Part> parts, string suffix = "_e32">
    : Encoding<family, 4, parts # [LowRegisters]> {
  let Suffix = suffix;
  let IsGeneral = false;
}

// Instructions with nothing but a short encoding have no suffix.
def VopShort : Family;

foreach family = [Vop, VopShort] in {
  defvar suffix = !if(!eq(family, Vop), "_e32", "");
  defvar parts = Vop1Head # [AnySource<Src0, 0>];
  def VOP1_Gfx9_#family : ShortEncoding<family, parts, suffix>, InOldVop1 { let Unless = [Gfx10]; }
  def VOP1_#family : ShortEncoding<family, parts, suffix>, InVop1 { let When = [Gfx10]; }
}
foreach family = [Vop, VopCarry] in
  def VOP2_#family : ShortEncoding<family,
      Vop2Head # [AnySource<Src0, 0>, VgprSource<Src1, 9>, Implied<MaskIn, Vcc>]>, InVop2;
def VOPC : ShortEncoding<Vopc,
    VopcHead # [Implied<MaskOut, Vcc>, AnySource<Src0, 0>, VgprSource<Src1, 9>]>, InVopc;
def VOPCX : ShortEncoding<Vopcx, VopcHead # [AnySource<Src0, 0>, VgprSource<Src1, 9>]>, InVopc;

def Vop1Literal : Family;
def VOP1_Literal : Encoding<Vop1Literal, 12, Vop1Head # [Const<0, 9, WideLiteralCode>] # WideLiteral>, InVop1 {
  let Suffix = "_e32";
}

// Variants of multiply-add: into the addend, or with a literal addend or factor.
def VopAccumulate : Family;
def VopAccumulateDot : Family;
def VopAddConstant : Family;
def VopMulConstant : Family;

defvar IntoAddend = Vop2Head # [AnySource<Src0, 0>, VgprSource<Src1, 9>, Same<Src2, Dst, Vgpr>];

def VOP2_Accumulate : ShortEncoding<VopAccumulate, IntoAddend>, InVop2;
def VOP2_Dot_Gfx9 : ShortEncoding<VopAccumulateDot, IntoAddend>, InVop2 { let Unless = [Gfx10]; }
def VOP2_Dot : ShortEncoding<VopAccumulateDot, IntoAddend, "">, InVop2 { let When = [Gfx10]; }
def VOP2_AddConstant : ShortEncoding<VopAddConstant,
    Vop2Head # [AnySource<Src0, 0>, VgprSource<Src1, 9>, Implied<Src2, Literal>], "">, InVop2;
def VOP2_MulConstant : ShortEncoding<VopMulConstant,
    Vop2Head # [AnySource<Src0, 0>, Implied<Src1, Literal>, VgprSource<Src2, 9>], "">, InVop2;

//===-- VOP3 ---------------------------------------------------------------===//

class LongSource<Role role, int lo> : If<[Gfx10], [AnySource<role, lo>],
    [Code<role, lo, 9, [Vgpr, Agpr, Sgpr, Inline]>]>;
class MaskResult<int lo> : If<[NullRegister],
    [If<[Gfx11], [Maybe<MaskOut, lo, 7, [Sgpr], 124, "null">],
                 [Maybe<MaskOut, lo, 7, [Sgpr], 125, "null">]>],
    [Code<MaskOut, lo, 7, [Sgpr]>]>;

// One bit for each source, from bit `lo` on.
class SourceBits<Modifier modifier, int lo, string name = ""> : If<[],
    !foreach(i, [0, 1, 2], Has<SourceRoles[i], modifier, !add(lo, i), name>)>;

def Vop3Head : If<[Gfx10], [Const<26, 6, 0x35>], [Const<26, 6, 0x34>]>;
def LongSources : If<[], [LongSource<Src0, 32>, LongSource<Src1, 41>, LongSource<Src2, 50>]>;
def ClampBit : If<[Clamps], [Bit<Clamp, 15, "clamp">]>;
class ScaleBits<int lo> : If<[Scales],
    [Flags<OutputScale, lo, Names<["", "mul:2", "mul:4", "div:2"]>>]>;
def OpSel : If<[], [SourceBits<LoFromHi, 11, "op_sel">, Has<Dst, LoFromHi, 14, "op_sel">,
                    Has<MaskOut, LoFromHi, 14, "op_sel">]>;
def HalfBits : If<[SelectsHalves], [OpSel], unless = [Gfx8]>;
// A fixed mask, as in v_div_fmas, is not encoded.
def MaskSource : If<[FixedMask], [], [Code<MaskIn, 50, 9, [Sgpr]>]>;

class LongEncoding<Family family, list<Part> results, list<Part> modifiers,
                   int first, int last, string suffix>
    : Encoding<family, 8, [Vop3Head, Op<16, 10>] # results #
               [LongSources, MaskSource, SourceBits<Neg, 61>] # modifiers #
               [ClampBit, ScaleBits<59>]> {
  let First = first;
  let Last = last;
  let Suffix = suffix;
  let Origin = 0;
}

multiclass LongEncodings<Family family, list<Part> results, list<Part> modifiers> {
  let Unless = [Gfx10] in {
    def _Gfx9_Promoted : LongEncoding<family, results, modifiers, 0, 0x1bf, "_e64">;
    def _Gfx9 : LongEncoding<family, results, modifiers # [HalfBits], 0x1c0, 0x3ff, "">;
  }
  let When = [Gfx10] in {
    def _FromVop2 : LongEncoding<family, results, modifiers, 0, 0x13f, "_e64">;
    def _Low : LongEncoding<family, results, modifiers # [HalfBits], 0x140, 0x17f, "">;
    def _FromVop1 : LongEncoding<family, results, modifiers, 0x180, 0x1ff, "_e64">;
    def _High : LongEncoding<family, results, modifiers # [HalfBits], 0x200, 0x3ff, "">;
  }
  // From gfx11 on, the instructions that have a short encoding select halves too.
  // LLVM's assembler does not take this for gfx12.
  let When = [Gfx11, Has16BitOperand], Unless = [Gfx12], NamesHalves = true in {
    def _HalvesOfVop2 : LongEncoding<family, results, modifiers # [OpSel], 0, 0x13f, "_e64">;
    def _HalvesOfVop1 : LongEncoding<family, results, modifiers # [OpSel], 0x180, 0x1ff, "_e64">;
  }
}
defm VOP3 : LongEncodings<Vop, [VectorDst<0>], [SourceBits<Abs, 8>]>;
defm VOP3B : LongEncodings<VopCarry, [VectorDst<0>, MaskResult<8>], []>;
defm VOP3C : LongEncodings<Vopc, [MaskResult<0>], [SourceBits<Abs, 8>]>;
def VOP3X : LongEncoding<Vopcx, [Const<0, 8, EXEC.Number>], [SourceBits<Abs, 8>], 0, 0xff, "_e64">;

// Instructions that give the bits of op_sel a meaning of their own.
class Vop3With<Family family, list<Part> controls> : Encoding<family, 8,
    [Vop3Head, Op<16, 10>, VectorDst<0>, LongSources] # controls>;

def VopPermlane : Family;
def VopIntoHalf : Family;
def VopIntoByte : Family;
def VopTable : Family;

def VOP3_Permlane : Vop3With<VopPermlane, [Flags<PermlaneControl, 11,
    Names<["", "op_sel:[1,0]", "op_sel:[0,1]", "op_sel:[1,1]"]>>]>;
def VOP3_IntoHalf : Vop3With<VopIntoHalf, [Bit<HighHalf, 14, "op_sel:[0,0,1]">]>;
def VOP3_IntoByte : Vop3With<VopIntoByte, [If<[Gfx12],
    [Flags<ByteSelect, 13, UnlessZero<"byte_sel:{}">>],
    [Flags<ByteSelect, 13,
           Names<["", "op_sel:[0,0,1,0]", "op_sel:[0,0,0,1]", "op_sel:[0,0,1,1]"]>>]>]>;

// Conversions whose number `Imm` picks a byte or a half of their first source, of
// their result, or of both. Its bit i is bit `places[i]` of op_sel. The syntax has
// an entry for each of so many sources, and then the result's.
class PicksPart<list<int> places, int sources> : Family {
  defvar entries = !range(sources) # [3];
  defvar last = !sub(!size(places), 1);
  defvar text = Names<[""] # !foreach(value, !range(1, !shl(2, last)),
      "op_sel:[" # !interleave(!foreach(entry, entries,
          !foldl(0, !range(places), set, i,
                 !if(!eq(places[i], entry), !and(!srl(value, i), 1), set))), ",") # "]")>;
  list<Part> Controls = !foreach(i, !range(places),
      Slice<Imm, !add(11, places[i]), 1, i, !if(!eq(i, last), text, Silent)>);
}
def FromHalf : PicksPart<[0], 2>;
def FromByte : PicksPart<[0, 1], 2>;
def FromByteToHalf : PicksPart<[0, 1, 3], 2>;
def TwoToHalf : PicksPart<[3], 2>;
def ThreeToHalf : PicksPart<[3], 3>;
def ToByte : PicksPart<[2, 3], 3>;
foreach family = !instances<PicksPart>() in
  def VOP3_#family : Vop3With<family, family.Controls>;

// An exchange of rows names its two results, and has two of DPP's controls.
def VopSwapRows : Family;
def VOP1_SwapRows : ShortEncoding<VopSwapRows, Vop1Head # [AnySource<Src0, 0>]>, InOldVop1;
def VOP3_SwapRows : Encoding<VopSwapRows, 8, [
    Vop3Head, Op<16, 10>, VectorDst<0>, LongSource<Src0, 32>,
    Bit<BoundZero, 12, "bound_ctrl:1">, Bit<FetchInactive, 11, "fi:1">]> {
  let Suffix = "_e64";
}

// The truth table lies where other instructions have their modifiers.
def VOP3_Table : Vop3With<VopTable, [
    Slice<Imm, 61, 3, 0>, Slice<Imm, 8, 3, 3>,
    Slice<Imm, 59, 2, 6, Format<[Piece<"", 0, 0>, Piece<"bitop3:{}", 1, 10>], "", "bitop3:{x}">>]>;

//===-- SDWA and DPP -------------------------------------------------------===//

class SelectionNames<string name> : Names<!foreach(part,
    ["BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"], name # ":" # part)>;

class SdwaSource<Role role, int lo, int controls> : If<[], [
    Code<role, lo, 8, [Vgpr, Sgpr, Inline]>, Has<role, Sext, !add(controls, 3)>,
    Has<role, Neg, !add(controls, 4)>, Has<role, Abs, !add(controls, 5)>,
    IsScalar<role, !add(controls, 7)>]>;

defvar SdwaSources = [SdwaSource<Src0, 32, 48>, SdwaSource<Src1, 9, 56>, Implied<MaskIn, Vcc>];
defvar SdwaResult = [If<[Clamps], [Bit<Clamp, 45, "clamp">]>, ScaleBits<46>,
                     Selection<Dst, 40, SelectionNames<"dst_sel">>, Word<"dst_unused:UNUSED_PAD">];

class SdwaEncoding<Family family, list<Part> parts, list<Condition> when = [],
                   list<Condition> unless = []>
    : Encoding<family, 8, [Const<0, 9, 0xf9>] # parts # [
          Selection<Src0, 48, SelectionNames<"src0_sel">>,
          Selection<Src1, 56, SelectionNames<"src1_sel">>]> {
  let When = [Sdwa] # when;
  let Unless = [NoSdwa, Has64BitOperand] # unless;
  let Suffix = "_sdwa";
  let IsGeneral = false;
}

def SDWA_VOP1_Gfx9 : SdwaEncoding<Vop, Vop1Head # SdwaSources # SdwaResult, unless = [Gfx10]>, InOldVop1;
// The conversions from 8-bit floats select only in their source.
def VopFromPart : Family;
def SDWA_FromPart : Encoding<VopFromPart, 8, [Const<0, 9, 0xf9>] # Vop1Head #
    [Code<Src0, 32, 8, [Vgpr, Sgpr, Inline]>, IsScalar<Src0, 55>, Const<40, 3, 6>,
     Selection<Src0, 48, SelectionNames<"src0_sel">>]>, InOldVop1 {
  let Suffix = "_sdwa";
  let IsGeneral = false;
}
def SDWA_VOP1 : SdwaEncoding<Vop, Vop1Head # SdwaSources # SdwaResult, [Gfx10]>, InVop1;
foreach family = [Vop, VopCarry] in
  def SDWA_VOP2_#family : SdwaEncoding<family, Vop2Head # SdwaSources # SdwaResult>, InVop2;
def SDWA_VOPC_Vcc : SdwaEncoding<Vopc, VopcHead # [Implied<MaskOut, Vcc>] # SdwaSources>, InVopc;
def SDWA_VOPC : SdwaEncoding<Vopc,
    VopcHead # [Code<MaskOut, 40, 7, [Sgpr]>, Const<47, 1, 1>] # SdwaSources>, InVopc;

class RowControl<string name, int first, int last> : Piece<name # ":{}", first, last, shown = 0xf>;
class FixedControl<string text, int value> : Piece<text, value, value>;
class DppControl<list<Piece> own> : Unsigned<Control, 40, 9, Choices<own # [
    Piece<"quad_perm:[{},", 0, 0xff, shown = 0x3>, Piece<"{},", 0, 0xff, shown = 0xc>,
    Piece<"{},", 0, 0xff, shown = 0x30>, Piece<"{}]", 0, 0xff, shown = 0xc0>,
    RowControl<"row_shl", 0x101, 0x10f>, RowControl<"row_shr", 0x111, 0x11f>,
    RowControl<"row_ror", 0x121, 0x12f>,
    FixedControl<"row_mirror", 0x140>, FixedControl<"row_half_mirror", 0x141>]>>;

defvar WaveControls = [
    FixedControl<"wave_shl:1", 0x130>, FixedControl<"wave_rol:1", 0x134>,
    FixedControl<"wave_shr:1", 0x138>, FixedControl<"wave_ror:1", 0x13c>,
    FixedControl<"row_bcast:15", 0x142>, FixedControl<"row_bcast:31", 0x143>];

def VopDpp : Family;
def Vop2Dpp : Family;
def VopDpp8 : Family;

defvar DppControls = [
    If<[RowShare],
       [DppControl<[RowControl<"row_share", 0x150, 0x15f>, RowControl<"row_xmask", 0x160, 0x16f>]>],
       [If<[Gfx90a], [DppControl<WaveControls # [RowControl<"row_newbcast", 0x150, 0x15f>]>],
                     [DppControl<WaveControls>]>]>,
    Unsigned<RowMask, 60, 4, Always<"row_mask:{x}">>,
    Unsigned<BankMask, 56, 4, Always<"bank_mask:{x}">>,
    Unsigned<BoundCtrl, 51, 1, UnlessZero<"bound_ctrl:1">>,
    If<[Gfx10], [Bit<FetchInactive, 50, "fi:1">]>];
defvar DppSource = [Const<0, 9, 0xfa>, VgprSource<Src0, 32>];

def DPP : Encoding<VopDpp, 8, Vop1Head # DppSource # DppControls>;
def DPP_VOP2 : Encoding<Vop2Dpp, 8, Vop2Head # DppSource # [VgprSource<Src1, 9>] # DppControls>, InVop2 {
  let Suffix = "_dpp";
}

def DPP8 : Encoding<VopDpp8, 8, Vop1Head # [
    Const<0, 9, 0xe9>, VgprSource<Src0, 32>,
    Unsigned<Control, 40, 24, Format<!foreach(lane, !range(8),
        Piece<!cond(!eq(lane, 0): "dpp8:[{}", !eq(lane, 7): "{}]", true: "{}"),
              0, 7, !shl(7, !mul(3, lane))>), ",">>]>;

//===-- Packed and matrix instructions -------------------------------------===//

def Vop3p : Family;
def Vop3pMix : Family;
def Mfma : Family;
def ScaledMfma : Family;
def SparseMfma : Family;
def Wmma : Family;
def SparseWmma : Family;

def Vop3pHead : If<[], [If<[Gfx10], [Const<23, 9, 0x198>], [Const<23, 9, 0x1a7>]>,
                        Op<16, 7>, VectorDst<0>]>;
defvar HighElementBits = [59, 60, 14];

def VOP3P : Encoding<Vop3p, 8,
    [Vop3pHead, LongSources, SourceBits<LoFromHi, 11, "op_sel">] #
    !foreach(i, [0, 1, 2], Lacks<SourceRoles[i], HiFromLo, HighElementBits[i], "op_sel_hi">) #
    [SourceBits<Neg, 61, "neg_lo">, SourceBits<NegHi, 8, "neg_hi">, ClampBit,
     // There a scalar source of packed floats is one register for both halves.
     If<[Gfx1250, Has64BitOperand], !foreach(role, [Src0, Src1, Src2], Only<role, [Vgpr]>)>]>;

def VOP3P_Mix : Encoding<Vop3pMix, 8,
    [Vop3pHead, LongSources, SourceBits<LoFromHi, 11, "op_sel">] #
    !foreach(i, [0, 1, 2], Has<SourceRoles[i], Half, HighElementBits[i], "op_sel_hi">) #
    [SourceBits<Neg, 61>, SourceBits<Abs, 8>, ClampBit]>;

defvar MatrixFactors = [
    Vop3pHead, Code<Src0, 32, 9, [Vgpr, Agpr]>, IsAgpr<Src0, 59>,
    Code<Src1, 41, 9, [Vgpr, Agpr]>, IsAgpr<Src1, 60>,
    If<[UnifiedRegisters], [IsAgpr<Dst, 15>], [Only<Dst, [Agpr]>, Only<Src2, [Agpr]>]>];
class AddendCode<int lo> : Code<Src2, lo, 9, [Vgpr, Agpr, Inline]>;
defvar MatrixBroadcast = [Unsigned<Cbsz, 8, 3, UnlessZero<"cbsz:{}">>,
                          Unsigned<Abid, 11, 4, UnlessZero<"abid:{}">>];

def VOP3P_Mfma : Encoding<Mfma, 8,
    MatrixFactors # [AddendCode<50>] # MatrixBroadcast # [
    If<[Gfx940, DoubleMatrix],
       [Unsigned<Blgp, 61, 3, Format<[Piece<"neg:[{}", 1, 7, shown = 1>, Piece<"{}", 1, 7, shown = 2>,
                                      Piece<"{}]", 1, 7, shown = 4>], ",">>],
       [Unsigned<Blgp, 61, 3, UnlessZero<"blgp:{}">>]>]>;
// Two dwords that load the scales, and then the product. `Imm` picks a byte of
// each scale.
def VOP3P_ScaledMfma : Encoding<ScaledMfma, 16, [
    Const<16, 16, 0xd3ac>, Const<87, 9, 0x1a7>, Op<80, 7>, Const<75, 4, 1>,
    VectorDst<64>, IsAgpr<Dst, 79>, Code<Src0, 96, 9, [Vgpr, Agpr]>, IsAgpr<Src0, 123>,
    Code<Src1, 105, 9, [Vgpr, Agpr]>, IsAgpr<Src1, 124>, AddendCode<114>,
    Code<Src3, 32, 9, [Vgpr]>, Code<Src4, 41, 9, [Vgpr]>,
    Slice<Imm, 11, 1, 0>, Slice<Imm, 59, 1, 1>, Slice<Imm, 12, 1, 2>,
    Slice<Imm, 60, 1, 3, Format<[
        Piece<"op_sel:[{},", 1, 3, tested = 5, shown = 1>, Piece<"{},0] ", 1, 3, tested = 5, shown = 4>,
        Piece<"op_sel_hi:[{},", 0, 15, shown = 2>, Piece<"{},0]", 0, 15, shown = 8>], "">>,
    Unsigned<Cbsz, 72, 3, UnlessZero<"cbsz:{}">>, Unsigned<Blgp, 125, 3, UnlessZero<"blgp:{}">>]>;
def VOP3P_SparseMfma : Encoding<SparseMfma, 8,
    MatrixFactors # [Code<Src3, 50, 9, [Vgpr]>] # MatrixBroadcast>;

def VOP3P_Wmma : Encoding<Wmma, 8, [
    Vop3pHead, LongSources, Const<59, 2, 3>, Const<14, 1, 1>,
    If<[SelectsHalves], [Bit<HighHalf, 13, "op_sel:[0,0,1]">]>,
    SourceBits<Neg, 61, "neg_lo">, ClampBit]>;
def VOP3P_SparseWmma : Encoding<SparseWmma, 8, [
    Vop3pHead, LongSource<Src0, 32>, LongSource<Src1, 41>, LongSource<Src3, 50>,
    Const<59, 2, 3>, Const<14, 1, 1>, SourceBits<Neg, 61, "neg_lo">, ClampBit]>;
