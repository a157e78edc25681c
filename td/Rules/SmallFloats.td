// Conversions of floats of 8, 6 and 4 bits, and stochastic rounding.

multiclass NarrowsPair<Instruction instruction> {
  def "" : Operation<i32, [f32, f32, i32, i1], IntrinsicOf<instruction>.Name>;
  defvar pair = !cast<Operation>(NAME);
  def : OnVectors<(pair $a, $b, $old, 0), (instruction $a, $b, $old)>;
  def : OnVectors<(pair $a, $b, $old, 1), (HighHalf (instruction $a, $b, $old))>;
}

multiclass NarrowsAtRandom<ValueType from, Instruction instruction> {
  def "" : Operation<i32, [from, i32, i32, i32], IntrinsicOf<instruction>.Name>;
  defvar narrow = !cast<Operation>(NAME);
  defvar rounded = (instruction $a, $seed, $old);
  def : OnVectors<(narrow $a, $seed, $old, 0), rounded>;
  def : OnVectors<(narrow $a, $seed, $old, 1), (OddByte rounded)>;
  def : OnVectors<(narrow $a, $seed, $old, 2), (UpperBytes rounded)>;
  def : OnVectors<(narrow $a, $seed, $old, 3), (OddByte (UpperBytes rounded))>;
}

multiclass EightBits<Instruction widen, Instruction widenPair, Instruction narrowPair,
                     Instruction narrowAtRandom> {
  def _widen : Operation<f32, [i32, i32], IntrinsicOf<widen>.Name>;
  def _widen_pair : Operation<Words<2>, [i32, i1], IntrinsicOf<widenPair>.Name>;
  defm _narrow_pair : NarrowsPair<narrowPair>;
  defm _narrow : NarrowsAtRandom<f32, narrowAtRandom>;

  defvar one = !cast<Operation>(NAME # "_widen");
  def : OnVectors<(one $a, 0), (widen $a)>, Except<[ByteFloatFault]>;
  def : OnVectors<(one $a, 0), (widen (ByteOf<0> $a))>, Provided<[ByteFloatFault]>;
  foreach byte = 1...3 in {
    def : OnVectors<(one $a, byte), (widen (ByteOf<byte> $a))>, Provided<[Sdwa]>;
    def : OnVectors<(one $a, byte), (widen (V_LSHRREV_B32 !mul(8, byte), $a))>, Except<[Sdwa]>;
  }

  defvar two = !cast<Operation>(NAME # "_widen_pair");
  def : OnVectors<(two $a, 0), (widenPair $a)>;
  def : OnVectors<(two $a, 1), (widenPair (V_LSHRREV_B32 16, $a))>;
}
defm fp8 : EightBits<V_CVT_F32_FP8, V_CVT_PK_F32_FP8, V_CVT_PK_FP8_F32, V_CVT_SR_FP8_F32>;
defm bf8 : EightBits<V_CVT_F32_BF8, V_CVT_PK_F32_BF8, V_CVT_PK_BF8_F32, V_CVT_SR_BF8_F32>;

def : OnVectors<(f32_to_bf16 $a), (V_CVT_PK_BF16_F32 $a, $a)>;
def : OnVectors<(pack (f32_to_bf16 $a), (f32_to_bf16 $b)), (V_CVT_PK_BF16_F32 $a, $b)>, Priority<2>;

//===-- With a scale -------------------------------------------------------===//

// The intrinsic has the instruction's data in their order. An old value that is
// partly replaced goes before them, and the numbers of the parts after them.
class DataOf<Instruction instruction> {
  defvar data = !filter(source, instruction.Sources, !and(!ne(source.Name, Imm), !ne(source.Name, Old)));
  list<ValueType> Types = !foreach(source, data, Words<source.Type.Size>);
  dag Data = !dag(Then, ?, !foreach(source, data, !cast<string>(source.Name)));
  ValueType Result = Words<instruction.Results[0].Type.Size>;
  string Intrinsic = IntrinsicOf<instruction>.Name;
}

multiclass OfParts<Instruction instruction, list<ValueType> parts, dag pattern, dag number> {
  defvar shape = DataOf<instruction>;
  defvar keeps = !gt(!size(instruction.Sources), !add(!size(shape.Types), 1));
  defvar old = !if(keeps, (? $old), (?));
  defvar data = !setdagop(shape.Data, instruction);
  def "" : Operation<shape.Result, !if(keeps, [Words<1>], []<ValueType>) # shape.Types # parts, shape.Intrinsic>;
  defvar op = !cast<Operation>(NAME);
  def : OnVectors<!con((op), old, !setdagop(data, op), pattern), !con(data, number, old)>;
}

foreach instruction = !instances<Instruction>("^V_CVT_(SCALEF32|SR_B?F16)") in {
  defvar name = !tolower(!cast<string>(instruction));
  defvar family = instruction.Encodings;
  defvar byte = (? Between<0, 3>:$byte);
  if !eq(family, Vop) then
    def name#"" : Direct<DataOf<instruction>.Intrinsic, DataOf<instruction>.Result,
                         DataOf<instruction>.Types, instruction>;
  else if !eq(family, FromByteToHalf) then
    defm name : OfParts<instruction, [i32, i1], !con(byte, (? imm:$half)),
                        (? (or_i32 $byte, (shl_i32 $half, 2)))>;
  else if !or(!eq(family, FromByte), !eq(family, ToByte)) then
    defm name : OfParts<instruction, [i32], byte, (? $byte)>;
  else
    defm name : OfParts<instruction, [i1], (? imm:$half), (? $half)>;
}
