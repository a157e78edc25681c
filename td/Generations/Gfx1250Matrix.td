// The matrix products of gfx125x, and the loads that transpose their factors (CDNA5 ISA 7.12).

//===-- Encodings ----------------------------------------------------------===//

// The bits that would ask to keep a factor for the next product stay clear. So do those that
// negate a factor of floats, which the manual forbids.
def DeepWmma : Family;
def SparseDeepWmma : Family;
def MixedWmma : Family;
def NibbleWmma : Family;

class FactorsAt<int lo> : If<[], [
    Const<!add(lo, 24), 8, 0xcc>, Op<!add(lo, 16), 8>, VectorDst<lo>,
    AnySource<Src0, !add(lo, 32)>, AnySource<Src1, !add(lo, 41)>]>;
class ProductAt<int lo> : If<[], [FactorsAt<lo>, AnySource<Src2, !add(lo, 50)>]>;
// `Control` says to negate the addend (1), to drop its sign (2), or both.
class AddendBits<int lo> : If<[], [
    Slice<Control, !add(lo, 63), 1, 0>,
    Slice<Control, !add(lo, 10), 1, 1,
          Format<[Piece<"neg_lo:[0,0,1]", 1, 1, 1>, Piece<"neg_hi:[0,0,1]", 1, 1, 2>]>>]>;
defvar FactorSigns = [SourceBits<Neg, 61, "neg_lo">, ClampBit];

def VOP3P_DeepWmma : Encoding<DeepWmma, 8,
    [ProductAt<0>, Const<59, 2, 3>, If<[Clamps], FactorSigns, [AddendBits<0>]>]>;
def VOP3P_SparseDeepWmma : Encoding<SparseDeepWmma, 8,
    [FactorsAt<0>, AnySource<Src3, 50>, PagedAs<Src3, Src2>, Const<59, 2, 3>] # FactorSigns>;

// Cbsz and Blgp give the formats of the factors, as on gfx950. Two of 4 bits have fixed ones.
class Labelled<string label, list<string> names>
    : Choices<[Piece<"", 0, 0>] # !foreach(i, !range(names), Piece<label # names[i], !add(i, 1), !add(i, 1)>)>;
defvar LaterFormats = ["BF8", "FP6", "BF6", "FP4"];
class FormatsAt<int lo> : If<[], [
    Unsigned<Cbsz, !add(lo, 11), 3, Labelled<"matrix_a_fmt:MATRIX_FMT_", LaterFormats>>,
    Slice<Blgp, !add(lo, 59), 2, 0>,
    Slice<Blgp, !add(lo, 14), 1, 2, Labelled<"matrix_b_fmt:MATRIX_FMT_", LaterFormats>>]>;
class NibblesAt<int lo> : If<[], [Const<!add(lo, 14), 1, 1>, Const<!add(lo, 59), 2, 3>]>;

def VOP3P_MixedWmma : Encoding<MixedWmma, 8, [ProductAt<0>, FormatsAt<0>, AddendBits<0>]>;
def VOP3P_NibbleWmma : Encoding<NibbleWmma, 8, [ProductAt<0>, NibblesAt<0>, AddendBits<0>]>;

// Two dwords that load the scales come first. For each scale, `Imm` has a bit that picks the
// upper lanes, and then two bits for each of their formats.
class WithBlockScales<int loader, Part formats> : Family {
  list<Part> Parts = [
      Const<16, 16, loader>, Const<50, 9, 0x100>, ProductAt<64>, AnySource<Src3, 32>, AnySource<Src4, 41>, formats,
      Slice<Imm, 11, 1, 0>, Slice<Imm, 59, 1, 1>, Slice<Imm, 61, 2, 2>,
      Slice<Imm, 8, 2, 4, Format<[
          Piece<"matrix_a_scale:MATRIX_SCALE_ROW1", 1, 1, 0x1>, Piece<"matrix_b_scale:MATRIX_SCALE_ROW1", 1, 1, 0x2>,
          Piece<"matrix_a_scale_fmt:MATRIX_SCALE_FMT_E5M3", 1, 1, 0xc>,
          Piece<"matrix_a_scale_fmt:MATRIX_SCALE_FMT_E4M3", 2, 2, 0xc>,
          Piece<"matrix_b_scale_fmt:MATRIX_SCALE_FMT_E5M3", 1, 1, 0x30>,
          Piece<"matrix_b_scale_fmt:MATRIX_SCALE_FMT_E4M3", 2, 2, 0x30>]>>,
      AddendBits<64>];
}
def MixedBy32 : WithBlockScales<0xcc35, FormatsAt<64>>;
def MixedBy16 : WithBlockScales<0xcc3a, FormatsAt<64>>;
def NibblesBy32 : WithBlockScales<0xcc35, NibblesAt<64>>;
def NibblesBy16 : WithBlockScales<0xcc3a, NibblesAt<64>>;
foreach family = !instances<WithBlockScales>() in
  def VOP3PX2_#family : Encoding<family, 16, family.Parts>;

//===-- Dense products -----------------------------------------------------===//

def LongProduct : Kind<"is a matrix product that takes twice as long as most">;
class DeepProduct<int result, DataType factors, int number, list<Kind> kinds = []>
    : WMMA<result, factors, [GFX1250<number>]> {
  let Encodings = DeepWmma;
  let Sources = [InVgpr<Src0, factors>, InVgpr<Src1, factors>, Tied<Src2, Dwords<result>, [Vgpr, Inline], Dst>,
                 Bitfield<Control>];
  let Kinds = kinds;
}

def V_WMMA_F32_16X16X4_F32 : DeepProduct<8, Dwords<2>, 0x5d>;
def V_WMMA_F32_16X16X32_F16 : DeepProduct<8, Dwords<8>, 0x60>;
def V_WMMA_F16_16X16X32_F16 : DeepProduct<4, Dwords<8>, 0x61>;
def V_WMMA_F32_16X16X32_BF16 : DeepProduct<8, Dwords<8>, 0x62>;
def V_WMMA_BF16_16X16X32_BF16 : DeepProduct<4, Dwords<8>, 0x63>;
def V_WMMA_BF16F32_16X16X32_BF16 : DeepProduct<4, Dwords<8>, 0x64> {
  let Sources = [InVgpr<Src0, Dwords<8>>, InVgpr<Src1, Dwords<8>>, InVgpr<Src2, Dwords<8>>, Bitfield<Control>];
}
defvar ByteFormats = ["FP8_FP8", "FP8_BF8", "BF8_FP8", "BF8_BF8"];
foreach i = 0...3 in {
  defvar formats = ByteFormats[i];
  def V_WMMA_F32_16X16X64_#formats : DeepProduct<8, Dwords<8>, !add(0x6a, i)>;
  def V_WMMA_F16_16X16X64_#formats : DeepProduct<4, Dwords<8>, !add(0x6e, i)>;
  def V_WMMA_F32_16X16X128_#formats : DeepProduct<8, Dwords<16>, !add(0x80, i), [LongProduct]>;
  def V_WMMA_F16_16X16X128_#formats : DeepProduct<4, Dwords<16>, !add(0x84, i), [LongProduct]>;
}

// The intrinsics have a modifier before the addend and, unless they are of bytes, before
// each factor.
def AddendModifier : Between<0, 3>;
foreach instruction = !instances<DeepProduct>() in {
  defvar name = !tolower(!cast<string>(instruction));
  defvar types = IntrinsicOf<instruction>.Arguments;
  defvar ofBytes = !match(name, "8$");
  def name : Operation<Words<instruction.Results[0].Type.Size>,
                       !if(ofBytes, [types[0], types[1]], [i1, types[0], i1, types[1]]) # [i16, types[2]],
                       IntrinsicOf<instruction>.Name, WholeWave>;
  if !not(ofBytes) then
    def : Handles<AsNegatingProduct, [!substr(IntrinsicOf<instruction>.Name, 5)]>;
  defvar op = !cast<Operation>(name);
  def : OnVectors<!con(!if(ofBytes, (op $a, $b), (op 0, $a, 0, $b)), (? AddendModifier:$sign, $c)),
                  (instruction $a, $b, $c, $sign)>;
}

def V_WMMA_I32_16X16X64_IU8 : WMMA<8, Integers<8>, [GFX1250<0x72>], [Clamps]> {
  let Encodings = DeepWmma;
  let Kinds = [LongProduct];
}
def deep_product_iu8 : Operation<Words<8>, [i1, Words<8>, i1, Words<8>, Words<8>, i1, i1, i1],
                                 IntrinsicOf<V_WMMA_I32_16X16X64_IU8>.Name, WholeWave>;
foreach choice = 0...7 in
  def : OnVectors<SignedProduct<deep_product_iu8, V_WMMA_I32_16X16X64_IU8, choice, (? $c, $keepA, $keepB)>.Pattern,
                  SignedProduct<deep_product_iu8, V_WMMA_I32_16X16X64_IU8, choice, (? $c)>.Result>;

//===-- Sparse products ----------------------------------------------------===//

class SparseDeepProduct<int result, int index, int number, list<Modifier> signs = []>
    : Vector<SparseDeepWmma, [VectorResult<Dwords<result>>],
             [InVgpr<Src0, DataType<"Tuple", 8, signs>>, InVgpr<Src1, DataType<"Tuple", 16, signs>>,
              Tied<Src2, Dwords<result>, [Vgpr], Dst>, InVgpr<Src3, Dwords<index>>],
             [GFX1250<number>], Product # !if(!empty(signs), []<Trait>, [Clamps])>;

def V_SWMMAC_F32_16X16X64_F16 : SparseDeepProduct<8, 1, 0x65>;
def V_SWMMAC_F32_16X16X64_BF16 : SparseDeepProduct<8, 1, 0x66>;
def V_SWMMAC_F16_16X16X64_F16 : SparseDeepProduct<4, 1, 0x67>;
def V_SWMMAC_BF16_16X16X64_BF16 : SparseDeepProduct<4, 1, 0x68>;
def V_SWMMAC_BF16F32_16X16X64_BF16 : SparseDeepProduct<8, 1, 0x69>;
foreach i = 0...3 in {
  defvar formats = ByteFormats[i];
  def V_SWMMAC_F32_16X16X128_#formats : SparseDeepProduct<8, 2, !add(0x73, i)>;
  def V_SWMMAC_F16_16X16X128_#formats : SparseDeepProduct<4, 2, !add(0x77, i)>;
}
foreach instruction = !instances<SparseDeepProduct>() in {
  defvar name = !tolower(!cast<string>(instruction));
  defvar types = IntrinsicOf<instruction>.Arguments;
  defvar ofBytes = !match(name, "8$");
  def name : Operation<types[2], !if(ofBytes, [types[0], types[1]], [i1, types[0], i1, types[1]]) # types[2...3],
                       IntrinsicOf<instruction>.Name, WholeWave>;
  if !not(ofBytes) then
    def : Handles<AsNegatingProduct, [!substr(IntrinsicOf<instruction>.Name, 5)]>;
  defvar op = !cast<Operation>(name);
  def : OnVectors<!con(!if(ofBytes, (op $a, $b), (op 0, $a, 0, $b)), (? $c, $index)), (instruction $a, $b, $c, $index)>;
}

def V_SWMMAC_I32_16X16X128_IU8 : SparseDeepProduct<8, 2, 0x7b, [Neg]>;
def sparse_product_iu8 : Operation<Words<8>, [i1, Words<8>, i1, Words<16>, Words<8>, Words<2>, i1, i1, i1],
                                   IntrinsicOf<V_SWMMAC_I32_16X16X128_IU8>.Name, WholeWave>;
foreach choice = 0...7 in
  def : OnVectors<SignedProduct<sparse_product_iu8, V_SWMMAC_I32_16X16X128_IU8, choice,
                                (? $c, $index, $keepA, $keepB)>.Pattern,
                  SignedProduct<sparse_product_iu8, V_SWMMAC_I32_16X16X128_IU8, choice, (? $c, $index)>.Result>;

//===-- Products of 8, 6 and 4 bits ----------------------------------------===//

// A scale of `scales` dwords has a byte for each 32 or 16 elements. The constant 0 stands for none.
class SmallProduct<Family family, int result, list<int> factors, int number, list<Operand> formats, int scales>
    : Vector<family, [VectorResult<Dwords<result>>],
             [InVgpr<Src0, Dwords<factors[0]>>, InVgpr<Src1, Dwords<factors[1]>>,
              Tied<Src2, Dwords<result>, [Vgpr, Inline], Dst>, Bitfield<Control>] # formats #
             !if(scales, [Operand<Src3, Dwords<scales>, [Vgpr, Inline]>, Operand<Src4, Dwords<scales>, [Vgpr, Inline]>,
                          Bitfield<Imm>], []<Operand>),
             [GFX1250<number>], Product> {
  let Kinds = [LongProduct];
}
class MixedProduct<Family family, int scales> : SmallProduct<family, 8, [0, 0], 0x33, [Bitfield<Cbsz>, Bitfield<Blgp>], scales>;
class NibbleProduct<Family family, int scales> : SmallProduct<family, 16, [16, 8], 0x88, [], scales>;

def V_WMMA_F32_16X16X128_F8F6F4 : MixedProduct<MixedWmma, 0>;
def V_WMMA_SCALE_F32_16X16X128_F8F6F4 : MixedProduct<MixedBy32, 1>;
def V_WMMA_SCALE16_F32_16X16X128_F8F6F4 : MixedProduct<MixedBy16, 2>;
def V_WMMA_F32_32X16X128_F4 : NibbleProduct<NibbleWmma, 0>;
def V_WMMA_SCALE_F32_32X16X128_F4 : NibbleProduct<NibblesBy32, 1>;
def V_WMMA_SCALE16_F32_32X16X128_F4 : NibbleProduct<NibblesBy16, 2>;

def : Handles<AsMixedProduct, ["amdgcn.wmma.f32.16x16x128.f8f6f4", "amdgcn.wmma.scale.f32.16x16x128.f8f6f4",
                               "amdgcn.wmma.scale16.f32.16x16x128.f8f6f4"]>;

foreach instruction = !instances<SmallProduct>() in {
  defvar name = !tolower(!cast<string>(instruction));
  defvar mixed = !isa<MixedProduct>(instruction);
  defvar scaled = !match(name, "scale");
  defvar sum = Words<instruction.Results[0].Type.Size>;
  defvar scale = [i32, i32, Words<!if(!match(name, "scale16"), 2, 1)>];
  def name : Operation<sum, !if(mixed, [i32, Words<0>, i32, Words<0>], [Words<16>, Words<8>]) # [i16, sum] #
                            !if(scaled, scale # scale, []<ValueType>),
                       IntrinsicOf<instruction>.Name, WholeWave>;
  defvar op = !cast<Operation>(name);
  def : OnVectors<
      !con(!if(mixed, (op Between<0, 4>:$aFormat, $a, Between<0, 4>:$bFormat, $b), (op $a, $b)),
           (? AddendModifier:$sign, $c),
           !if(scaled, (? Between<0, 1>:$aRow, Between<0, 2>:$aKind, $aScale,
                          Between<0, 1>:$bRow, Between<0, 2>:$bKind, $bScale), (?))),
      !con((instruction $a, $b, $c, $sign), !if(mixed, (? $aFormat, $bFormat), (?)),
           !if(scaled, (? $aScale, $bScale, (or_i32 (or_i32 $aRow, (shl_i32 $bRow, 1)),
                                                    (or_i32 (shl_i32 $aKind, 2), (shl_i32 $bKind, 4)))), (?)))>;
}

//===-- Transposing loads --------------------------------------------------===//

def DS_LOAD_TR4_B64 : Load<InLds, 2, [GFX1250<0xfa>], [CrossesLanes]>;
def DS_LOAD_TR6_B96 : Load<InLds, 3, [GFX1250<0xfb>], [CrossesLanes]>;
def DS_LOAD_TR16_B128 : Load<InLds, 4, [GFX1250<0xfc>], [CrossesLanes]>;
def DS_LOAD_TR8_B64 : Load<InLds, 2, [GFX1250<0xfd>], [CrossesLanes]>;
defm load_transposed4 : Transposed<"ds.load.tr4.b64", DS_LOAD_TR4_B64>;
defm load_transposed6 : Transposed<"ds.load.tr6.b96", DS_LOAD_TR6_B96>;
defm load_transposed8 : Transposed<"ds.load.tr8.b64", DS_LOAD_TR8_B64>;
defm load_transposed16 : Transposed<"ds.load.tr16.b128", DS_LOAD_TR16_B128>;

def GLOBAL_LOAD_TR4_B64 : LoadTransposed<2, [GFX1250<0x73>]>;
def GLOBAL_LOAD_TR6_B96 : LoadTransposed<3, [GFX1250<0x74>]>;
foreach instruction = [GLOBAL_LOAD_TR4_B64, GLOBAL_LOAD_TR6_B96] in {
  defvar name = !tolower(!cast<string>(instruction));
  def name#"" : Operation<Words<instruction.Results[0].Type.Size>, [i64], "llvm.amdgcn." # !subst("_", ".", name),
                          [Effect, AlwaysDivergent]>;
  def : OnVectors<(!cast<Operation>(name) $address), (instruction (VAddr $address))>;
}
