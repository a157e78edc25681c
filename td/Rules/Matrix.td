// Matrix products, dot products, 8-bit floats and loads into LDS.

defvar WholeWave = [Unshared, AlwaysDivergent];

//===-- MFMA ---------------------------------------------------------------===//

// The intrinsic has the instruction's name and its operands in their order.
class IntrinsicOf<Instruction instruction> {
  string Name = "llvm.amdgcn." # !subst("_", ".", !tolower(!substr(!cast<string>(instruction), 2)));
  list<ValueType> Arguments = !foreach(source, instruction.Sources,
      !if(!eq(source.Type, Immediate), i32, Words<source.Type.Size>));
}

foreach instruction = !filter(i, !instances<Instruction>("^V_S?MFMA"), !ne(i.Sources[0].Type.Size, 0)) in
  def !tolower(!cast<string>(instruction))
      : Direct<IntrinsicOf<instruction>.Name, Words<instruction.Results[0].Type.Size>,
               IntrinsicOf<instruction>.Arguments, instruction, WholeWave>;

//===-- WMMA ---------------------------------------------------------------===//

// What an instruction's operands are in one wave size.
class InWave<Instruction instruction, int lanes> {
  list<ValueType> Types = !foreach(source, instruction.Sources,
      Words<!if(!eq(lanes, 32), source.Type.Size, source.Type.SizeInWave64)>);
  ValueType Sum = Types[2];
  list<ValueType> Index = !if(!eq(!size(Types), 4), [Words<1>], []<ValueType>);
  string Intrinsic = !subst(".spread", "", IntrinsicOf<instruction>.Name);
  string Name = !tolower(!cast<string>(instruction)) # "_wave" # lanes;
}
class WaveRule<int lanes, dag pattern, dag result> : OnVectors<pattern, result> {
  let When = !if(!eq(lanes, 32), [Wave32], []<Condition>);
  let Unless = !if(!eq(lanes, 32), []<Condition>, [Wave32]);
}

// The sparse kinds have an index after the addend.
multiclass OfFloats<Instruction instruction, int lanes> {
  defvar wave = InWave<instruction, lanes>;
  defvar index = !if(!empty(wave.Index), (?), (? $index));
  def "" : Operation<wave.Sum, wave.Types[0...2] # wave.Index, wave.Intrinsic, WholeWave>;
  defvar op = !cast<Operation>(NAME);
  def : WaveRule<lanes, !con((op $a, $b, $c), index), !con((instruction $a, $b, $c), index)>;
}

// The last argument picks the half of each register. The other half keeps the
// addend's, as the `tied` kind asks.
multiclass IntoHalves<Instruction instruction, int lanes> {
  defvar wave = InWave<instruction, lanes>;
  def "" : Operation<wave.Sum, wave.Types # [i1], "", WholeWave> {
    let From = [wave.Intrinsic, wave.Intrinsic # ".tied"];
  }
  defvar op = !cast<Operation>(NAME);
  def : WaveRule<lanes, (op $a, $b, $c, 0), (instruction $a, $b, $c)>;
  def : WaveRule<lanes, (op $a, $b, $c, 1), (HighHalf (instruction $a, $b, $c))>;
}

// Each factor follows a bit that says whether it is signed, and the last argument
// says whether to saturate. The bits of `choice` are these three.
class SignedProduct<Operation op, Instruction instruction, int choice, dag rest> {
  defvar first = !and(choice, 1);
  defvar second = !and(!srl(choice, 1), 1);
  defvar clamp = !srl(choice, 2);
  dag Pattern = !con((op first, $a, second, $b), rest, (op clamp));
  defvar product = !con(!if(first, (instruction (Neg $a)), (instruction $a)),
                        !if(second, (instruction (Neg $b)), (instruction $b)), rest);
  dag Result = !if(clamp, (Clamp product), product);
}
multiclass OfIntegers<Instruction instruction, int lanes> {
  defvar wave = InWave<instruction, lanes>;
  def "" : Operation<wave.Sum, [i1, wave.Types[0], i1, wave.Types[1], wave.Sum] # wave.Index # [i1],
                     wave.Intrinsic, WholeWave>;
  foreach choice = 0...7 in {
    defvar rule = SignedProduct<!cast<Operation>(NAME), instruction, choice,
                                !if(!empty(wave.Index), (? $c), (? $c, $index))>;
    def : WaveRule<lanes, rule.Pattern, rule.Result>;
  }
}

foreach lanes = [32, 64] in
  foreach instruction = !instances<Instruction>("^V_(WMMA|SWMMAC)") in {
    defvar name = InWave<instruction, lanes>.Name;
    if !match(name, "_iu") then
      defm name : OfIntegers<instruction, lanes>;
    else if !match(name, "f16_16x16x16_b?f16_wave") then
      defm name : IntoHalves<instruction, lanes>;
    else
      defm name : OfFloats<instruction, lanes>;
  }

//===-- Dot products -------------------------------------------------------===//

multiclass Saturating<Operation op, dag product> {
  def : OnVectors<(op $a, $b, $c, 0), product>;
  def : OnVectors<(op $a, $b, $c, 1), (Clamp product)>;
}
multiclass DotProduct<string intrinsic, ValueType sum, Instruction instruction> {
  def "" : Operation<sum, [Words<1>, Words<1>, sum, i1], "llvm.amdgcn." # intrinsic>;
  defm : Saturating<!cast<Operation>(NAME), (instruction $a, $b, $c)>;
}
defm fdot2 : DotProduct<"fdot2", f32, V_DOT2_F32_F16>;
defm fdot2_bfloat : DotProduct<"fdot2.f32.bf16", f32, V_DOT2_F32_BF16>;
defm sdot2 : DotProduct<"sdot2", i32, V_DOT2_I32_I16>;
defm udot2 : DotProduct<"udot2", i32, V_DOT2_U32_U16>;
defm sdot4 : DotProduct<"sdot4", i32, V_DOT4_I32_I8>;
defm udot4 : DotProduct<"udot4", i32, V_DOT4_U32_U8>;
defm sdot8 : DotProduct<"sdot8", i32, V_DOT8_I32_I4>;
defm udot8 : DotProduct<"udot8", i32, V_DOT8_U32_U4>;
defm : Saturating<sdot4, (V_DOT4_I32_IU8 (Neg $a), (Neg $b), $c)>;
defm : Saturating<sdot8, (V_DOT8_I32_IU4 (Neg $a), (Neg $b), $c)>;

multiclass MixedSigns<Operation op, Instruction instruction> {
  foreach choice = 0...7 in {
    defvar rule = SignedProduct<op, instruction, choice, (? $c)>;
    def : OnVectors<rule.Pattern, rule.Result>;
  }
}
foreach name = ["sudot4", "sudot8"] in
  def name : Operation<i32, [i1, i32, i1, i32, i32, i1], "llvm.amdgcn." # name>;
defm : MixedSigns<sudot4, V_DOT4_I32_IU8>;
defm : MixedSigns<sudot8, V_DOT8_I32_IU4>;

def fdot2_to_half : Direct<"llvm.amdgcn.fdot2.f16.f16", f16, [Words<1>, Words<1>, f16], V_DOT2_F16_F16>;
def fdot2_to_bfloat : Direct<"llvm.amdgcn.fdot2.bf16.bf16", Words<1>, [Words<1>, Words<1>, Words<1>],
                             V_DOT2_BF16_BF16>;
foreach instruction = !instances<Instruction>("^V_DOT4_F32") in
  def !tolower(!cast<string>(instruction))
      : Direct<IntrinsicOf<instruction>.Name, f32, [i32, i32, f32], instruction>;

//===-- Small floats -------------------------------------------------------===//

multiclass EightBits<Instruction widen, Instruction widenPair, Instruction narrowPair,
                     Instruction narrowAtRandom> {
  def _widen : Operation<f32, [i32, i32], IntrinsicOf<widen>.Name>;
  def _widen_pair : Operation<Words<2>, [i32, i1], IntrinsicOf<widenPair>.Name>;
  def _narrow_pair : Operation<i32, [f32, f32, i32, i1], IntrinsicOf<narrowPair>.Name>;
  def _narrow : Operation<i32, [f32, i32, i32, i32], IntrinsicOf<narrowAtRandom>.Name>;

  defvar one = !cast<Operation>(NAME # "_widen");
  def : OnVectors<(one $a, 0), (widen $a)>;
  foreach byte = 1...3 in
    def : OnVectors<(one $a, byte), (widen (V_LSHRREV_B32 !mul(8, byte), $a))>;

  defvar two = !cast<Operation>(NAME # "_widen_pair");
  def : OnVectors<(two $a, 0), (widenPair $a)>;
  def : OnVectors<(two $a, 1), (widenPair (V_LSHRREV_B32 16, $a))>;

  defvar pair = !cast<Operation>(NAME # "_narrow_pair");
  def : OnVectors<(pair $a, $b, $old, 0), (narrowPair $a, $b, $old)>;
  def : OnVectors<(pair $a, $b, $old, 1), (HighHalf (narrowPair $a, $b, $old))>;

  defvar narrow = !cast<Operation>(NAME # "_narrow");
  defvar rounded = (narrowAtRandom $a, $seed, $old);
  def : OnVectors<(narrow $a, $seed, $old, 0), rounded>;
  def : OnVectors<(narrow $a, $seed, $old, 1), (OddByte rounded)>;
  def : OnVectors<(narrow $a, $seed, $old, 2), (UpperBytes rounded)>;
  def : OnVectors<(narrow $a, $seed, $old, 3), (OddByte (UpperBytes rounded))>;
}
defm fp8 : EightBits<V_CVT_F32_FP8, V_CVT_PK_F32_FP8, V_CVT_PK_FP8_F32, V_CVT_SR_FP8_F32>;
defm bf8 : EightBits<V_CVT_F32_BF8, V_CVT_PK_F32_BF8, V_CVT_PK_BF8_F32, V_CVT_SR_BF8_F32>;

def : OnVectors<(f32_to_bf16 $a), (V_CVT_PK_BF16_F32 $a, $a)>;

def bitop3 : Direct<"llvm.amdgcn.bitop3", i32, [i32, i32, i32, i32], V_BITOP3_B32>;
def prng : Direct<"llvm.amdgcn.prng.b32", i32, [i32], V_PRNG_B32>;

//===-- LDS ----------------------------------------------------------------===//

// The arguments are the source, the place in LDS, the bytes, an offset for both
// addresses, and the cache policy.
def load_to_lds : Operation<void, [Words<2>, Words<1>, i32, i32, i32], "", [Effect]> {
  let From = ["llvm.amdgcn.global.load.lds", "llvm.amdgcn.load.to.lds"];
}
multiclass LoadsToLds<int bytes, Instruction instruction> {
  defvar plain = (instruction $from, Omitted, $offset);
  foreach policy = 0...3 in {
    defvar first = !if(!and(policy, 1), (Glc plain), plain);
    defvar both = !if(!and(policy, 2), (Slc first), first);
    def : Rule<(load_to_lds $from, $to, bytes, $offset, policy), (Then (Into<M0> $to), both)>;
    def : Rule<(load_to_lds $from, $to, bytes, $offset, !add(policy, Sc1.Mask)),
               (Then (Into<M0> $to), (Sc1 both))>, Provided<[Gfx940]>;
    defvar withDlc = (load_to_lds $from, $to, bytes, $offset, !add(policy, Dlc.Mask));
    def : Rule<withDlc, (Then (Into<M0> $to), (Dlc both))>, Provided<[Gfx10]>;
    def : Rule<withDlc, (Then (Into<M0> $to), both)>, Except<[Gfx10]>;
  }
}
defm : LoadsToLds<1, GLOBAL_LOAD_LDS_UBYTE>;
defm : LoadsToLds<2, GLOBAL_LOAD_LDS_USHORT>;
defm : LoadsToLds<4, GLOBAL_LOAD_LDS_DWORD>;
defm : LoadsToLds<12, GLOBAL_LOAD_LDS_DWORDX3>;
defm : LoadsToLds<16, GLOBAL_LOAD_LDS_DWORDX4>;

// Loads that transpose a matrix on the way.
multiclass Transposed<string intrinsic, Instruction instruction> {
  def "" : Operation<Words<instruction.Results[0].Type.Size>, [Words<1>], "llvm.amdgcn." # intrinsic,
                     [Effect, AlwaysDivergent]>;
  def : OnVectors<(!cast<Operation>(NAME) $address), (instruction $address, Omitted, 0)>;
}
defm transposed4 : Transposed<"ds.read.tr4.b64", DS_READ_B64_TR_B4>;
defm transposed6 : Transposed<"ds.read.tr6.b96", DS_READ_B96_TR_B6>;
defm transposed8 : Transposed<"ds.read.tr8.b64", DS_READ_B64_TR_B8>;
defm transposed16 : Transposed<"ds.read.tr16.b64", DS_READ_B64_TR_B16>;
