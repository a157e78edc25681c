// The scalar ALU's integer instructions.

#include "Machine.h"

using namespace llvm;

namespace gfxsim {
namespace {

/// An operation's inputs, zero-extended from Bits.
struct Inputs {
  U64 A, B;
  unsigned Bits;
  bool &Scc;

  I64 a() const { return signedField(A, 0, Bits); }
  I64 b() const { return signedField(B, 0, Bits); }
  unsigned shift() const { return B & (Bits - 1); }
  U64 carry(U64 Sum) const {
    Scc = Sum >> 32;
    return Sum;
  }
  U64 overflow(I64 Sum) const {
    Scc = Sum != I32(Sum);
    return Sum;
  }
  U64 pick(bool First) const {
    Scc = First;
    return First ? A : B;
  }
};

enum Shape : U8 {
  Plain = 0,
  /// SCC says whether the result is not zero.
  TestsResult = 1,
  /// The second source has 32 bits, whatever the first has.
  NarrowB = 2,
  /// Both sources have 32 bits.
  NarrowSources = 4,
  /// The destination is also the last source.
  ReadsDestination = 8,
};

struct ScalarOp {
  /// Without "s_" and the type, whose letter tells signed from unsigned only
  /// where that matters.
  StringLiteral Name;
  unsigned Flags;
  U64 (*Compute)(Inputs);
};

U64 quadMask(U64 Mask) {
  U64 Quads = 0;
  forEachLane(Mask, [&](unsigned Lane) { Quads |= 1u << Lane / 4; });
  return Quads;
}

U64 doubleEachBit(U64 Bits) {
  U64 Doubled = 0;
  forEachLane(Bits, [&](unsigned Bit) { Doubled |= U64(3) << 2 * Bit; });
  return Doubled;
}

U64 leadingZeros(U64 Value, unsigned Bits) {
  return Value ? std::countl_zero(Value) - (64 - Bits) : -1;
}

U64 trailingZeros(U64 Value) { return Value ? std::countr_zero(Value) : -1; }

U64 extractSigned(Inputs X) {
  return signedField(X.a() >> X.shift(), 0,
                     std::min<unsigned>(field(X.B, 16, 7), 64));
}

#define OP(Name, Flags, Value)                                                 \
  {Name, Flags, [](Inputs X) -> U64 { return Value; }}

constexpr ScalarOp ScalarOps[] = {
    OP("mov_b", Plain, X.A),
    OP("cmov_b", ReadsDestination, X.Scc ? X.A : X.B),
    OP("cselect_b", Plain, X.Scc ? X.A : X.B),
    OP("add_u", Plain, X.Bits == 64 ? X.A + X.B : X.carry(X.A + X.B)),
    OP("sub_u", Plain, X.Bits == 64 ? X.A - X.B : X.carry(X.A - X.B)),
    OP("addc_u", Plain, X.carry(X.A + X.B + X.Scc)),
    OP("subb_u", Plain, X.carry(X.A - X.B - X.Scc)),
    OP("add_i", Plain, X.overflow(X.a() + X.b())),
    OP("sub_i", Plain, X.overflow(X.a() - X.b())),
    OP("lshl1_add_u", Plain, X.carry((X.A << 1) + X.B)),
    OP("lshl2_add_u", Plain, X.carry((X.A << 2) + X.B)),
    OP("lshl3_add_u", Plain, X.carry((X.A << 3) + X.B)),
    OP("lshl4_add_u", Plain, X.carry((X.A << 4) + X.B)),
    OP("mul_i", Plain, X.A *X.B),
    OP("mul_u", Plain, X.A *X.B),
    OP("mul_hi_u", Plain, X.A *X.B >> 32),
    OP("mul_hi_i", Plain, X.a() * X.b() >> 32),
    OP("min_i", Plain, X.pick(X.a() < X.b())),
    OP("min_u", Plain, X.pick(X.A < X.B)),
    OP("max_i", Plain, X.pick(X.a() > X.b())),
    OP("max_u", Plain, X.pick(X.A > X.B)),
    OP("abs_i", TestsResult, std::abs(X.a())),
    OP("absdiff_i", TestsResult, std::abs(I64(I32(X.A - X.B)))),
    OP("and_b", TestsResult, X.A & X.B),
    OP("or_b", TestsResult, X.A | X.B),
    OP("xor_b", TestsResult, X.A ^ X.B),
    OP("nand_b", TestsResult, ~(X.A & X.B)),
    OP("nor_b", TestsResult, ~(X.A | X.B)),
    OP("xnor_b", TestsResult, ~(X.A ^ X.B)),
    OP("andn1_b", TestsResult, ~X.A & X.B),
    OP("andn2_b", TestsResult, X.A & ~X.B),
    OP("orn1_b", TestsResult, ~X.A | X.B),
    OP("orn2_b", TestsResult, X.A | ~X.B),
    OP("not_b", TestsResult, ~X.A),
    OP("lshl_b", TestsResult | NarrowB, X.A << X.shift()),
    OP("lshr_b", TestsResult | NarrowB, X.A >> X.shift()),
    OP("ashr_i", TestsResult | NarrowB, X.a() >> X.shift()),
    OP("bfe_u", TestsResult | NarrowB,
       field(X.A, X.shift(), field(X.B, 16, 7))),
    OP("bfe_i", TestsResult | NarrowB, extractSigned(X)),
    OP("bfm_b", NarrowSources, lowBits(X.A &(X.Bits - 1)) << X.shift()),
    OP("brev_b", Plain, reverseBits(X.A) >> (64 - X.Bits)),
    OP("bcnt0_i32_b", TestsResult, X.Bits - std::popcount(X.A)),
    OP("bcnt1_i32_b", TestsResult, std::popcount(X.A)),
    OP("ff0_i32_b", Plain, trailingZeros(~X.A &lowBits(X.Bits))),
    OP("ff1_i32_b", Plain, trailingZeros(X.A)),
    OP("flbit_i32_b", Plain, leadingZeros(X.A, X.Bits)),
    OP("flbit_i", Plain, leadingZeros(X.a() < 0 ? ~X.a() : X.A, 32)),
    OP("flbit_i32_i", Plain, leadingZeros(X.a() < 0 ? ~X.A : X.A, 64)),
    OP("sext_i32_i8", Plain, I8(X.A)),
    OP("sext_i32_i16", Plain, I16(X.A)),
    OP("bitset0_b", ReadsDestination | NarrowSources,
       X.B & ~(U64(1) << (X.A & (X.Bits - 1)))),
    OP("bitset1_b", ReadsDestination | NarrowSources,
       X.B | U64(1) << (X.A & (X.Bits - 1))),
    OP("wqm_b", TestsResult, wholeQuads(X.A)),
    OP("quadmask_b", TestsResult, quadMask(X.A)),
    OP("bitreplicate_b64_b", Plain, doubleEachBit(X.A)),
    OP("pack_ll_b32_b16", Plain, U16(X.A) | X.B << 16),
    OP("pack_lh_b32_b16", Plain, U16(X.A) | (X.B & 0xffff0000)),
    OP("pack_hl_b32_b16", Plain, X.A >> 16 | X.B << 16),
    OP("pack_hh_b32_b16", Plain, X.A >> 16 | (X.B & 0xffff0000)),
    OP("cmp_eq_i", TestsResult, X.A == X.B),
    OP("cmp_lg_i", TestsResult, X.A != X.B),
    OP("cmp_lt_i", TestsResult, X.a() < X.b()),
    OP("cmp_le_i", TestsResult, X.a() <= X.b()),
    OP("cmp_gt_i", TestsResult, X.a() > X.b()),
    OP("cmp_ge_i", TestsResult, X.a() >= X.b()),
    OP("cmp_eq_u", TestsResult, X.A == X.B),
    OP("cmp_lg_u", TestsResult, X.A != X.B),
    OP("cmp_lt_u", TestsResult, X.A < X.B),
    OP("cmp_le_u", TestsResult, X.A <= X.B),
    OP("cmp_gt_u", TestsResult, X.A > X.B),
    OP("cmp_ge_u", TestsResult, X.A >= X.B),
    OP("bitcmp0_b", TestsResult | NarrowB, !field(X.A, X.shift(), 1)),
    OP("bitcmp1_b", TestsResult | NarrowB, field(X.A, X.shift(), 1)),
};

#undef OP

struct ScalarForm : Form {
  const ScalarOp *Op;
  unsigned Bits;
  Operand Destination, A, B;
  /// For the instructions that write EXEC: gets its old or its new value.
  Operand Copy;
};

U64 compute(Wave &W, const ScalarForm &F) {
  U64 Value = F.Op->Compute({W.read(F.A), W.read(F.B), F.Bits, W.Scc});
  if (F.Op->Flags & TestsResult)
    W.Scc = Value & lowBits(F.Bits);
  W.write(F.Destination, Value);
  return Value;
}

void execute(Wave &W, const Instruction &I) {
  compute(W, I.form<ScalarForm>());
}

void executeSaveExec(Wave &W, const Instruction &I) {
  const auto &F = I.form<ScalarForm>();
  U64 Old = W.read(F.Destination);
  compute(W, F);
  W.write(F.Copy, Old);
}

void executeWriteExec(Wave &W, const Instruction &I) {
  const auto &F = I.form<ScalarForm>();
  W.write(F.Copy, compute(W, F));
}

/// s_movrels and s_movreld, which add M0 to a register's number.
template <bool IndexesDestination>
void executeRelative(Wave &W, const Instruction &I) {
  const auto &F = I.form<ScalarForm>();
  Operand From = F.A, To = F.Destination;
  Operand &Indexed = IndexesDestination ? To : From;
  U64 Reg = U64(Indexed.Reg) + W.Scalars[M0];
  if (Reg + Indexed.Count <= std::min<unsigned>(W.M.Limits.Sgprs, NumSgprs)) {
    Indexed.Reg = Reg;
    W.Waits.check(I, {Indexed.Reg, Indexed.Count}, IndexesDestination);
  } else if (IndexesDestination) {
    return W.M.fault("register-limit", "M0 indexes beyond the declared SGPRs");
  } else {
    From = Operand::integer(junk(W.M.Settings.Seed, Reg));
  }
  W.write(To, W.read(From));
}

bool removeWord(std::string &Name, StringRef Word, size_t Keep = 0) {
  size_t At = Name.find(Word);
  if (At != std::string::npos)
    Name.erase(At + Keep, Word.size() - Keep);
  return At != std::string::npos;
}

} // namespace

bool bindScalar(Binder &B) {
  StringRef Stem = B.Name.drop_front(2);
  unsigned Bits = Stem.consume_back("64") ? 64 : 32;
  if (Bits == 32)
    Stem.consume_back("32");
  std::string Name = Stem.str();
  bool Saves = removeWord(Name, "_saveexec"),
       WritesExec = removeWord(Name, "_wrexec");
  bool FromIndexed = removeWord(Name, "movrels", 3),
       ToIndexed = removeWord(Name, "movreld", 3);
  bool Short = removeWord(Name, "movk", 3) || removeWord(Name, "cmpk", 3) ||
               removeWord(Name, "addk", 3) || removeWord(Name, "mulk", 3);
  if (Name.ends_with("mov_i"))
    Name.back() = 'b';
  const ScalarOp *Op = findByName(ScalarOps, Name);
  if (!Op)
    return false;

  auto &F = B.makeForm<ScalarForm>();
  F.Op = Op;
  F.Bits = Bits;
  B.I.Properties = Salu;
  B.I.Execute = execute;
  bool Compares = StringRef(Name).contains("cmp");
  Operand Destination = Compares ? Operand() : B.S[0];
  Operand First = B.S[!Compares], Second = B.S[!Compares + 1];
  if (Short) {
    U16 Constant = B.S.immediate16();
    (Compares ? Second : First) =
        Operand::integer(Name.back() == 'u' ? Constant : I16(Constant));
  }
  if (Op->Flags & ReadsDestination || (Short && !Compares && Name != "mov_b"))
    Second = Destination;
  if (Saves || WritesExec) {
    F.Copy = B.write(Destination);
    Second = Destination = Operand::registers(Exec, Bits / 32);
    B.I.Execute = Saves ? executeSaveExec : executeWriteExec;
  }
  if (FromIndexed || ToIndexed) {
    B.read(Operand::registers(M0), Type::Int32, Role::Implicit);
    B.I.Properties |= ReadsM0Early;
    B.I.Execute = ToIndexed ? executeRelative<true> : executeRelative<false>;
  }
  Type Full = Bits == 32           ? Type::Int32
              : Name.back() == 'i' ? Type::Signed64
                                   : Type::Unsigned64;
  F.A = B.read(First, Op->Flags & NarrowSources ? Type::Int32 : Full);
  F.B = B.read(Second,
               Op->Flags & (NarrowSources | NarrowB) ? Type::Int32 : Full);
  F.Destination = B.write(Destination);
  return true;
}

} // namespace gfxsim
