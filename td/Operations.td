// The operations of the graph. Those of the target's own intrinsics stand beside
// their rules, in Rules/Intrinsics.td.

//===-- Structure ----------------------------------------------------------===//

// An operation whose signature depends on its use.
class Structural<list<Property> properties = []>
    : Operation<void, [], "", [Builtin] # properties>;

def nothing : Structural;
def constant : Structural;
def undefined : Structural;
def tuple : Structural;
def slice : Structural<[Numbered]>;          // From that dword on.
// One dword of a tuple in vector registers, by an index that all lanes share.
def extract_indexed : Structural<[Unshared]>; // The index, then the tuple,
def insert_indexed : Structural<[Unshared]>;  // and the new dword.
def get : Structural<[Numbered, Unshared]>;  // Of that variable.
def set : Structural<[Numbered, Effect]>;
def input : Structural<[Numbered]>;          // That register, on entry.
def symbol : Structural<[Numbered, AlwaysScalar]>;
def read_register : Structural<[Numbered, Effect, AlwaysScalar]>;
def write_register : Structural<[Numbered, Effect]>;
// These three have an `Access`, and the arguments of `access::`.
def load : Structural<[Unshared]>;
def store : Structural<[Effect]>;
def atomic : Structural<[Effect, AlwaysDivergent]>;
// These two have a `ChosenInstruction`.
def instruction : Structural<[Numbered, Unshared]>;
def effect : Structural<[Numbered, Effect]>;
// These three have a `Transfer`, and a `result` node for each of its results.
def call : Structural<[Numbered, Effect]>;
def leave : Structural<[Numbered, Effect]>;
def inline_asm : Structural<[Numbered, Effect]>;
def result : Structural<[Numbered, Unshared]>;
// Each lane's own copy of a value, which survives a loop that lanes leave at
// different times.
def detach : Structural<[Unshared, AlwaysDivergent]>;

def lo : Operation<i32, [i64], "", [Builtin]>;
def hi : Operation<i32, [i64], "", [Builtin]>;
def pair : Operation<i64, [i32, i32], "", [Builtin]>;
// Moves a value that all lanes share to the scalar unit.
def prefer_scalar : Operation<i32, [i32], "", [Builtin]>;
def pack : Operation<i32, [i32, i32]>;       // The low 16 bits of each.
def pack_bytes : Operation<i32, [i32, i32]>; // The low bytes, and junk above.

// As addresses of private memory.
def frame_base : Operation<i32, [], "", [Builtin, AlwaysScalar]> { let LeadingZeros = 8; }
def stack_top : Operation<i32, [], "", [Builtin, Unshared, AlwaysScalar]> { let LeadingZeros = 8; }
def set_stack_top : Operation<void, [i32], "", [Builtin, Effect]>;
// What HSA's runtime tells a kernel: a dword at the first offset of the implicit arguments or,
// before version 5 of the code object, at the second of the queue; and the queue's address.
def runtime_dword : Operation<i32, [i32, i32], "", [Builtin]>;
def runtime_queue : Operation<i64, [i32], "", [Builtin]>;
// The trap temporary of that constant number, which the launch has filled.
def trap_temporary : Operation<i32, [i32], "", [Builtin, AlwaysScalar]>;

//===-- Booleans and integers ----------------------------------------------===//

def not_i1 : Operation<i1, [i1]>;
def ballot_i32 : Operation<i32, [i1], "", [Unshared, AlwaysScalar]>;
def ballot_i64 : Operation<i64, [i1], "", [Unshared, AlwaysScalar]>;
// The reverse: each lane's bit of a mask.
def lanes_in_i32 : Operation<i1, [i32], "llvm.amdgcn.inverse.ballot", [AlwaysDivergent]>;
def lanes_in_i64 : Operation<i1, [i64], "llvm.amdgcn.inverse.ballot", [AlwaysDivergent]>;

foreach type = [i1, i32, i64] in {
  def select_#type : Operation<type, [i1, type, type]>;
  foreach name = ["and", "or", "xor"] in
    def name#_#type : Operation<type, [type, type], name, [Commutative]>;
}

foreach type = [i32, i64] in {
  foreach name = ["add", "mul"] in
    def name#_#type : Operation<type, [type, type], name, [Commutative]>;
  foreach name = ["sub", "udiv", "urem", "sdiv", "srem"] in
    def name#_#type : Operation<type, [type, type], name>;
  // The amount counts modulo the width.
  foreach name = ["shl", "lshr", "ashr"] in
    def name#_#type : Operation<type, [type, i32], name>;
  foreach name = ["fshl", "fshr"] in
    def name#_#type : Operation<type, [type, type, type], "llvm." # name>;
  foreach name = ["umulh", "smulh"] in
    def name#_#type : Operation<type, [type, type], "", [Commutative]>;
  foreach name = ["eq", "ne"] in
    def name#_#type : Operation<i1, [type, type], "icmp " # name, [Commutative]>;
  foreach name = ["ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"] in
    def name#_#type : Operation<i1, [type, type], "icmp " # name>;
  def abs_#type : Operation<type, [type], "llvm.abs", [SignExtends]>;
  def cttz_#type : Operation<i32, [type], "", [Builtin]>; // Only of constants, in rules.
}

def umul_wide : Operation<i64, [i32, i32], "", [Commutative]>;
def smul_wide : Operation<i64, [i32, i32], "", [Commutative]>;
foreach name = ["umin", "umax"] in
  def name#_i32 : Operation<i32, [i32, i32], "llvm." # name, [Commutative, ZeroExtends]>;
foreach name = ["smin", "smax"] in
  def name#_i32 : Operation<i32, [i32, i32], "llvm." # name, [Commutative, SignExtends]>;
foreach name = ["uadd", "usub", "sadd", "ssub"] in
  def name#_sat_i32 : Operation<i32, [i32, i32], "llvm." # name # ".sat">;
def ctpop_i32 : Operation<i32, [i32], "llvm.ctpop", [ZeroExtends]> { let LeadingZeros = 26; }
def bswap_i32 : Operation<i32, [i32], "llvm.bswap">;
def bitreverse_i32 : Operation<i32, [i32], "llvm.bitreverse">;
// How far the first set bit is from that end, or -1.
def first_high : Operation<i32, [i32]>;
def first_low : Operation<i32, [i32]>;
// A field at a constant offset, of a constant width below 32.
def ubfe : Operation<i32, [i32, i32, i32]>;
def sbfe : Operation<i32, [i32, i32, i32]>;

//===-- Floating point -----------------------------------------------------===//

class Arithmetic<ValueType type, int count, string from, list<Property> properties = []>
    : Operation<type, !listsplat(type, count), from, [Quiet] # properties>;

// Without the packed ones, vectors are taken apart.
foreach type = [f16, f32, f64, v2f16, v2f32] in let IsOptional = !or(!eq(type, v2f16), !eq(type, v2f32)) in {
  def fadd_#type : Arithmetic<type, 2, "fadd", [Commutative]>;
  def fsub_#type : Arithmetic<type, 2, "fsub">;
  def fmul_#type : Arithmetic<type, 2, "fmul", [Commutative]>;
  def fma_#type : Arithmetic<type, 3, "llvm.fma", [Commutative]>;
  def fmuladd_#type : Arithmetic<type, 3, "llvm.fmuladd", [Commutative]>;
}

defvar FloatPredicates = ["oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                          "uno", "ueq", "ugt", "uge", "ult", "ule", "une"];

foreach type = [f16, f32, f64] in {
  def fneg_#type : Operation<type, [type], "fneg", [OnlySign]>;
  def fabs_#type : Operation<type, [type], "llvm.fabs", [OnlySign]>;
  def copysign_#type : Operation<type, [type, type], "llvm.copysign", [OnlySign]>;
  foreach name = ["floor", "ceil", "trunc", "sqrt", "canonicalize"] in
    def name#_#type : Arithmetic<type, 1, "llvm." # name>;
  def rint_#type : Arithmetic<type, 1, ""> {
    let From = ["llvm.rint", "llvm.nearbyint", "llvm.roundeven"];
  }
  foreach name = ["min", "max"] in {
    def name#num_#type : Arithmetic<type, 2, "llvm." # name # "num", [Commutative]>;
    def name#imumnum_#type : Arithmetic<type, 2, "llvm." # name # "imumnum", [Commutative]>;
    def name#imum_#type : Arithmetic<type, 2, "llvm." # name # "imum", [Commutative]>;
    // The hardware's: in IEEE mode, a signalling NaN wins.
    def f#name#_#type : Arithmetic<type, 2, "", [Commutative]>;
  }
  def quieten_#type : Arithmetic<type, 1, "">;
  foreach name = FloatPredicates in
    def name#_#type : Operation<i1, [type, type], "fcmp " # name>;
  def is_class_#type : Operation<i1, [type, i32]> {
    let From = ["llvm.is.fpclass", "llvm.amdgcn.class"];
  }
}

// These only look at bits, so bfloat must not be widened and rounded.
def fneg_bf16 : Operation<bf16, [bf16], "fneg">;
def fabs_bf16 : Operation<bf16, [bf16], "llvm.fabs">;
def copysign_bf16 : Operation<bf16, [bf16, bf16], "llvm.copysign">;
def is_class_bf16 : Operation<i1, [bf16, i32], "llvm.is.fpclass">;

// Half and bfloat are widened to float for these.
foreach type = [f32, f64] in {
  def fdiv_#type : Arithmetic<type, 2, "fdiv">;
  def round_#type : Arithmetic<type, 1, "llvm.round">;
  def ldexp_#type : Operation<type, [type, i32], "llvm.ldexp", [Quiet]>;
}
foreach name = ["exp", "exp2", "exp10", "log", "log2", "log10", "sin", "cos"] in
  def name#_f32 : Arithmetic<f32, 1, "llvm." # name>;
def pow_f32 : Arithmetic<f32, 2, "llvm.pow">;

class Conversion<ValueType from, ValueType to> : Operation<to, [from], "", [Quiet]>;
def f16_to_f32 : Conversion<f16, f32>;
def f32_to_f16 : Conversion<f32, f16>;
def f32_to_f64 : Conversion<f32, f64>;
def f64_to_f32 : Conversion<f64, f32>;
def i16_to_f16 : Conversion<i32, f16>; // Of the low half.
def u16_to_f16 : Conversion<i32, f16>;
def f32_to_bf16 : Conversion<f32, i16>;
// An inexact result has its last bit set, so that it can be rounded again.
def f64_to_odd_f32 : Conversion<f64, f32>;
def i64_to_odd_f64 : Conversion<i64, f64>;
def u64_to_odd_f64 : Conversion<i64, f64>;
foreach float = [f32, f64] in {
  foreach sign = ["i", "u"] in {
    def sign#"32_to_"#float : Conversion<i32, float>;
    def sign#"64_to_"#float : Conversion<i64, float>;
    def float#_to_#sign#"32" : Operation<i32, [float]>; // Saturates; 0 for NaN.
    def float#_to_#sign#"64" : Operation<i64, [float]>;
  }
}

// In a loop over types: `Typed<"fadd", type>.Op` is `fadd_f32` and so on.
class Typed<string name, ValueType type> {
  Operation Op = !cast<Operation>(name # "_" # type);
}
