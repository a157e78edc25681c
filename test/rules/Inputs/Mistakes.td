// Mistakes that a user might make in a file of GFXGEN_EXTRA_TD, and that the
// generator accepts. Each has a constant that no other kernel uses.

include "GfxGen.td"

// CHECK-DAG: Mistakes.td:[[@LINE+1]]: error: this rule for sub_i32 is wrong on gfx900: for $a = {{.*}} it gives {{.*}}, but the pattern is
def : OnVectors<(sub_i32 (xor_i32 $a, 0x1234), $b), (V_SUB_U32 $b, (V_XOR_B32 0x1234, $a))>, Priority<1>;

// CHECK-DAG: Mistakes.td:[[@LINE+1]]: error: this rewrite for lshr_i32 is wrong for $a =
def : Rewrite<(lshr_i32 (add_i32 $a, 0x1234), 2), (add_i32 (lshr_i32 $a, 2), 0x48d)>;

// CHECK-DAG: Mistakes.td:[[@LINE+1]]: error: this rewrite for ugt_i32 is wrong for $a = 0x5eed1234:
def : Rewrite<(ugt_i32 $a, 0x5eed1234), (ugt_i32 $a, 0x5eed1233)>;

// CHECK-DAG: Mistakes.td:[[@LINE+1]]: error: this rewrite for fadd_f32 is wrong for $a =
def : Rewrite<(fadd_f32 (fneg_f32 (fabs_f32 $a)), 0), (fneg_f32 (fabs_f32 $a))>;

// A subtraction of a constant has become an addition by then.
// CHECK-DAG: Mistakes.td:[[@LINE+1]]: error: this rule for sub_i32 never fires
def : OnScalars<(sub_i32 $a, 0x1234), (S_SUB_I32 $a, 0x1234)>;

// CHECK-DAG: Mistakes.td:[[@LINE+1]]: error: this rewrite for umin_i32 can never fire: no constants meet its conditions
def : Rewrite<(umin_i32 $a, Between<0x1234, 0x1235>:$k), (umin_i32 $k, $a)>, Where<(ult_i32 $k, 7)>;

// CHECK-DAG: Mistakes.td:[[@LINE+1]]: error: this rewrite for add_i32 is wrong on {{.*}} these rewrites never end: {{.*}}Mistakes.td:[[@LINE+1]]
def : Rewrite<(add_i32 $a, -4321), (sub_i32 $a, 4321)>, Priority<5>;

// CHECK-DAG: Mistakes.td:[[@LINE+1]]: error: this atomic nand of i32 is wrong on gfx900: with {{.*}} in memory
def : Native<"nand", "i32", GLOBAL_ATOMIC_AND>;

// CHECK-DAG: Mistakes.td:[[@LINE+1]]: error: this rule for lerp is wrong on {{.*}} by llc's code
def : OnVectors<(lerp $a, $b, 0x1234), (V_LERP_U8 $a, 0x1234, $b)>;

// Its value is right, but later divisions would flush their denormals.
// CHECK-DAG: Mistakes.td:[[@LINE+1]]: error: this rule for xor_i32 is wrong on gfx900: it leaves the bits 0x30 of the MODE register changed
def : OnVectors<(xor_i32 $a, 0x4321), (Then (S_SETREG_IMM32_B32 0x901, 0), (V_XOR_B32 0x4321, $a))>, Priority<1>;

// It takes a sum for its first term.
// CHECK-DAG: Mistakes.td:[[@LINE+1]]: error: this addressing mode is wrong on gfx906
def Forgetful : AddressMode<(address (Shared (add_i32 $VAddr, divergent)))>;
def ForgetfulRoute : Route<i32, LdsRoute.Forms, [Forgetful, InVectorRegisters]>;
def : Reaches<LdsMemory, ForgetfulRoute>, OnlyOn<[gfx906]>;

// These two are right.
def : Rewrite<(sub_i32 (add_i32 $a, $b), $b), (Then $a)>, Priority<1>;
def : OnVectors<(sub_i32 (or_i32 $a, 0x1234), $b), (V_SUB_U32 (V_OR_B32 0x1234, $a), $b)>, Priority<1>;

// CHECK: 1 proved, {{[0-9]+}} executed, 0 compared with llc, 11 wrong
