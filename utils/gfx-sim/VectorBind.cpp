// Decodes the forms of vector ALU instructions: plain, SDWA, DPP, packed,
// mixed-precision and dual-issue.

#include "Vector.h"

#include "llvm/ADT/SmallSet.h"

using namespace llvm;

namespace gfxsim {
namespace {

constexpr Slice LowWord{0, 16}, HighWord{16, 16};

const VectorOp *findOp(StringRef Name) {
  if (const VectorOp *Op = findIntegerOp(Name))
    return Op;
  if (const VectorOp *Op = findFloatOp(Name))
    return Op;
  return findConversion(Name);
}

/// An SDWA selector such as BYTE_2.
std::optional<Slice> sdwaSlice(const Statement &S, StringRef Modifier) {
  std::optional<StringRef> Text = S.modifier(Modifier);
  if (!Text)
    return std::nullopt;
  if (*Text == "DWORD")
    return Slice();
  U8 Width = Text->starts_with("BYTE") ? 8 : 16;
  return Slice{U8((Text->back() - '0') * Width), Width};
}

/// Decodes one statement into the parts of an instruction.
class VectorBinder {
public:
  VectorBinder(Binder &B, const Statement &S, VectorForm &F)
      : B(B), S(S), F(F) {}

  bool bind() {
    std::string Canonical = canonicalName(S.Mnemonic);
    StringRef Name = StringRef(Canonical).drop_front(2);
    if (Canonical[0] == 's' || Name.consume_front("s_"))
      return bindOnScalars(Name);
    if (Name.starts_with("cmp"))
      return bindComparison(Name);
    if (Name.consume_front("pk_"))
      return bindPacked(Name);
    if (Name.contains("_mix"))
      return bindMixed(Name);
    if (Name.starts_with("dot"))
      return bindDot(Name);
    if (Name.starts_with("interp_"))
      return bindInterpolation(Name);
    if (Name.starts_with("swap_"))
      return bindSwap(Name);
    if (Name == "mqsad_u32_u8")
      return bindFourSums(Name);
    return bindPlain(Name);
  }

private:
  Binder &B;
  const Statement &S;
  VectorForm &F;
  unsigned NextOperand = 0;

  VectorPart &start(const VectorOp &Op) {
    VectorPart &P = F.Parts.emplace_back();
    P.Op = &Op;
    P.Clamp = S.has("clamp");
    P.OutputScale = float(S.number("mul", 1)) / S.number("div", 1);
    if (Op.Flags & IsTranscendental)
      B.I.Properties |= Transcendental;
    if (Op.Flags & (IsTranscendental | Slow) || Op.Result == Type::F64)
      B.I.Cycles = 4;
    return P;
  }

  static void setSign(Source &Src, Type T, bool Abs, bool Neg) {
    U32 Sign = T == Type::PackedF16 ? 0x80008000
               : bitsOf(T) == 16    ? 0x8000
                                    : 0x80000000;
    Src.Clear = Abs ? Sign : 0;
    Src.Flip = Neg ? Sign : 0;
  }

  void bindDestination(VectorPart &P, U32 Selects) {
    Operand Op = S[NextOperand++];
    if (std::optional<Slice> Bits = sdwaSlice(S, "dst_sel")) {
      StringRef Unused = S.modifier("dst_unused").value_or("");
      P.Bits = *Bits;
      if (Bits->Width == 32 && bitsOf(P.Op->Result) == 16)
        P.Bits = LowWord;
      else if (Unused == "UNUSED_PRESERVE")
        P.Rest = VectorPart::Preserve;
      else if (Unused == "UNUSED_SEXT")
        P.Rest = VectorPart::SignExtend;
      if (Bits->Width < 32)
        B.I.Properties |= ShiftsResult;
    } else if (bitsOf(P.Op->Result) == 16) {
      bool High = Op.Half == HighHalf || field(Selects, P.Op->NumSources, 1);
      P.Bits = High ? HighWord : LowWord;
      if (B.Cpu.Generation > 9 || keepsOtherHalfOnGfx9(*P.Op))
        P.Rest = VectorPart::Preserve;
      if (High)
        B.I.Properties |= ShiftsResult;
    }
    P.Destination = B.write(Op);
  }

  /// Only the instructions that can select a half leave the other alone.
  bool keepsOtherHalfOnGfx9(const VectorOp &Op) const {
    if (B.Cpu.Generation == 8 || S.Mnemonic.contains("legacy"))
      return false;
    return Op.NumSources == 3 || S.Mnemonic.starts_with("v_cvt_pk") ||
           S.Mnemonic == "v_add_i16" || S.Mnemonic == "v_sub_i16";
  }

  void bindSources(VectorPart &P, U32 Selects, bool Accumulating) {
    for (unsigned N = 0; N < P.Op->NumSources; ++N) {
      Source &Src = P.Sources[N];
      Type T = P.Op->Sources[N];
      if (Accumulating && N == 2) {
        Src.Op = B.read(P.Destination, T, Role::Accumulator);
        Src.Bits = P.Bits;
        continue;
      }
      Src.Op =
          B.read(S[NextOperand++], T, N == 2 ? Role::Accumulator : Role::Plain);
      if (std::optional<Slice> Bits = sdwaSlice(S, N ? "src1_sel" : "src0_sel"))
        Src.Bits = *Bits;
      else if (Src.Op.Half == HighHalf ||
               (field(Selects, N, 1) && bitsOf(T) == 16))
        Src.Bits = HighWord;
      setSign(Src, T, Src.Op.Abs, Src.Op.Neg);
    }
  }

  VectorPart &bindOrdinary(const VectorOp &Op, U32 Selects, bool Accumulating) {
    VectorPart &P = start(Op);
    bindDestination(P, Selects);
    if (Op.Flags & WritesMask)
      P.MaskOut = B.write(S[NextOperand++]);
    bindSources(P, Selects, Accumulating);
    if (Op.Flags & ReadsMask)
      P.MaskIn = B.read(NextOperand < S.Operands.size() ? S[NextOperand]
                                                        : B.laneMask(Vcc),
                        B.WaveSize == 64 ? Type::Unsigned64 : Type::Int32,
                        Op.Flags & WritesMask ? Role::CarryIn : Role::Mask);
    return P;
  }

  bool bindPlain(StringRef Name) {
    if (Name.starts_with("movrel") && !Name.contains("_2_")) {
      StringRef Which = Name.drop_front(6).split('_').first;
      F.IndexedByM0 = Which.contains('s') | Which.contains('d') << 3;
      B.read(Operand::registers(M0), Type::Int32, Role::Implicit);
    }
    if (F.IndexedByM0 || Name.starts_with("accvgpr_"))
      Name = "mov_b32";
    if (S.Mnemonic.starts_with("v_mad_nc_"))
      Name = S.Mnemonic.drop_front(2);
    if (B.Cpu.Generation == 8 && (Name == "sin_f32" || Name == "cos_f32"))
      Name = Name[0] == 's' ? "near_sin_f32" : "near_cos_f32";
    // There the clamp bit selects another format (CDNA5 7.6.3).
    const bool IsE5m3 = B.Cpu.has(Cdna5) && S.has("clamp") &&
                        Name.contains("fp8") && Name.contains("f32");
    const auto [Before, After] = Name.split("fp8");
    const VectorOp *Op =
        IsE5m3 ? findOp((Before + "e5m3" + After).str()) : findOp(Name);
    // The older 16-bit encodings differ only in clearing the other half.
    if (!Op && Name.contains("_legacy_"))
      Op = findOp(
          (Name.split("_legacy").first + Name.split("_legacy").second).str());
    if (!Op)
      return false;
    U32 Selects = S.list("op_sel");
    VectorPart &P = bindOrdinary(*Op, Selects, Op->Flags & Accumulates);
    P.Control = S.number("bitop3");
    P.Clamp &= !IsE5m3;
    // LLVM's supportsMinMaxDenormModes
    P.IgnoresDenormalMode = B.Cpu.Generation == 8 && (Name.starts_with("min") ||
                                                      Name.starts_with("max") ||
                                                      Name.starts_with("med3"));
    if (Name.contains("fp8") || Name.contains("bf8"))
      P.Control = B.Cpu.hasCdna3ByteFloats();
    if (Name.starts_with("cvt_sr_") && !Name.contains("_pk_")) {
      P.Bits = {U8(8 * S.number("byte_sel", Selects >> 2)), 8};
      P.Rest = VectorPart::Preserve;
    } else if (S.has("byte_sel")) {
      P.Sources[0].Bits = {U8(8 * S.number("byte_sel")), 8};
    }
    return true;
  }

  bool bindComparison(StringRef Name) {
    auto [Kind, Rest] = Name.split('_');
    U32 Predicate = 0;
    const VectorOp *Op = findComparison(Rest, Predicate);
    if (!Op)
      return false;
    VectorPart &P = start(*Op);
    P.Control = Predicate;
    P.WritesExec = Kind == "cmpx";
    if (S.Operands.size() == 3)
      P.MaskOut = B.write(S[NextOperand++]);
    if (P.WritesExec)
      B.write(B.laneMask(Exec));
    bindSources(P, S.list("op_sel"), false);
    return true;
  }

  bool bindOnScalars(StringRef Name) {
    if (!Name.contains("f16") && !Name.contains("f32"))
      return false;
    B.I.Execute = executeOnScalars;
    if (B.Name[0] == 's')
      B.I.Properties = Salu;
    return Name.starts_with("cmp") ? bindComparison(Name) : bindPlain(Name);
  }

  /// Narrows a source of a packed operation to one of its two elements.
  static void selectElement(Source &Src, unsigned Bits, bool High) {
    if (Bits == 16)
      Src.Bits = High ? HighWord : LowWord;
    else if (Src.Op.isRegister())
      Src.Op = Operand::registers(Src.Op.Reg + High);
    else if (High)
      Src.Op = Operand::integer(
          Src.Op.Kind == Operand::Integer && I32(Src.Op.Value) < 0 ? ~0u : 0);
  }

  bool bindPacked(StringRef Name) {
    const VectorOp *Op = findOp(Name);
    if (!Op)
      return false;
    Operand Destination = B.write(S[0]), Sources[3];
    bool Moves = Name == "mov_b32";
    for (unsigned N = 0; N < (Moves ? 2 : Op->NumSources); ++N)
      Sources[N] = B.read(N == 2 && Op->Flags & Accumulates ? S[0] : S[N + 1],
                          Op->Sources[0]);
    unsigned Bits = bitsOf(Op->Result);
    for (bool High : {false, true}) {
      VectorPart &P = start(*Op);
      P.Destination =
          Operand::registers(Destination.Reg + (High && Bits == 32));
      if (Bits == 16) {
        P.Bits = High ? HighWord : LowWord;
        P.Rest = VectorPart::Preserve;
      }
      // The move takes one element from each of its two sources.
      U32 Selects = Moves  ? S.list("op_sel") >> High
                    : High ? S.list("op_sel_hi", 7)
                           : S.list("op_sel");
      U32 Negated = S.list(High ? "neg_hi" : "neg_lo");
      for (unsigned N = 0; N < Op->NumSources; ++N) {
        P.Sources[N].Op = Sources[Moves ? High : N];
        // An inline constant is that of a float, with the bfloat in its high
        // half.
        if (Op->Sources[N] == Type::BF16 && Sources[N].Kind == Operand::Real)
          P.Sources[N].Op.Value <<= 16;
        // On gfx125x one scalar serves both floats (CDNA5 7.7.1).
        bool Repeats = Bits == 32 && B.Cpu.has(Cdna5) &&
                       P.Sources[N].Op.Kind != Operand::Vector;
        selectElement(P.Sources[N], Bits, !Repeats && field(Selects, N, 1));
        setSign(P.Sources[N], Op->Sources[N], false, field(Negated, N, 1));
      }
    }
    return true;
  }

  bool bindMixed(StringRef Name) {
    bool Bfloats = Name.ends_with("bf16");
    StringRef Result = Name.contains("mix_") ? "_f32"
                       : Bfloats             ? "_bf16"
                                             : "_f16";
    const VectorOp *Op = findOp((Name.take_front(7) + Result).str());
    if (!Op)
      return false;
    VectorPart &P = start(*Op);
    bindDestination(P, Name.contains("mixhi") << 3);
    for (unsigned N = 0; N < 3; ++N) {
      Source &Src = P.Sources[N];
      Src.Widens = field(S.list("op_sel_hi"), N, 1);
      Src.IsBfloat = Bfloats;
      Src.Op = B.read(S[N + 1], Src.Widens && !Bfloats ? Type::F16 : Type::F32);
      if (Src.Widens)
        Src.Bits = field(S.list("op_sel"), N, 1) ? HighWord : LowWord;
      setSign(Src, Type::F32, Src.Op.Abs, Src.Op.Neg);
    }
    return true;
  }

  bool bindDot(StringRef Name) {
    bool Accumulating = Name[4] == 'c';
    const VectorOp *Op =
        findOp((Name.take_front(4) + Name.drop_front(4 + Accumulating)).str());
    if (!Op)
      return false;
    B.I.Properties |= Dot;
    U32 Selects = S.list("op_sel"), NegLow = S.list("neg_lo"),
        NegHigh = S.list("neg_hi");
    VectorPart &P = bindOrdinary(*Op, Selects, Accumulating);
    P.Control = NegLow;
    for (unsigned N = 0; N < 2 && Name.starts_with("dot2"); ++N) {
      Source &Src = P.Sources[N];
      if (Name.ends_with("bf16") && Src.Op.Kind == Operand::Real)
        Src.Op.Value >>= 16;
      Src.LowFrom = 16 * field(Selects, N, 1);
      Src.HighFrom = 16 * field(S.list("op_sel_hi", 7), N, 1);
      Src.Clear = Src.Op.Abs ? 0x80008000 : 0;
      Src.Flip = Src.Op.Neg
                     ? 0x80008000
                     : field(NegLow, N, 1) << 15 | field(NegHigh, N, 1) << 31;
    }
    if (Op->Result == Type::F32 && (NegLow | NegHigh) & 4)
      setSign(P.Sources[2], Type::F32, false, NegLow & 4);
    return true;
  }

  /// Steps from the first vertex toward the second (p10), then the third (p2),
  /// with the parameters spread over the lanes of a quad.
  bool bindInterpolation(StringRef Name) {
    if (B.Cpu.Generation < 11)
      return false;
    bool First = Name.contains("p10"), Halves = Name.contains("f16");
    U32 Selects = S.list("op_sel");
    VectorPart &P = bindOrdinary(
        *findOp(Halves && !First ? "fma_mix_f16" : "fma_f32"), Selects, false);
    P.RoundsTowardZero = Name.contains("rtz");
    P.Sources[0].QuadLane = First ? 1 : 2;
    if (First)
      P.Sources[2].QuadLane = 0;
    for (auto [N, Src] : enumerate(P.Sources)) {
      Src.Widens = Halves && Src.QuadLane;
      if (Src.Widens && field(Selects, N, 1))
        Src.Bits = HighWord;
    }
    B.I.ExportLimit = S.number("wait_exp");
    return true;
  }

  bool bindFourSums(StringRef Name) {
    for (unsigned N = 0; N < 4; ++N) {
      NextOperand = 0;
      VectorPart &P = bindOrdinary(*findOp(Name), 0, false);
      P.Control = N;
      P.Destination = Operand::registers(P.Destination.Reg + N);
      P.Sources[2].Op = Operand::registers(P.Sources[2].Op.Reg + N);
    }
    return true;
  }

  bool bindSwap(StringRef Name) {
    const VectorOp *Move = findOp(("mov" + Name.drop_front(4)).str());
    for (unsigned To : {0, 1}) {
      VectorPart &P = start(*Move);
      NextOperand = To;
      bindDestination(P, 0);
      NextOperand = 1 - To;
      bindSources(P, 0, false);
    }
    return true;
  }
};

/// SGPRs and literals reach the vector ALU over a bus of one or two values.
void checkConstantBus(Binder &B) {
  SmallSet<unsigned, 4> Values;
  for (const RegisterRange &Range : B.I.Reads)
    if (!Range.isVector())
      Values.insert(Range.First);
  bool HasLiteral = any_of(B.S.Operands, [](const Operand &Op) {
    return Op.Kind == Operand::Literal;
  });
  bool WideShift = B.Name.contains("rev_") && B.Name.ends_with("64");
  unsigned Limit = B.Cpu.isGcn() || WideShift ? 1 : 2;
  // A 16-bit inline constant is printed as a literal would be.
  if (Values.size() + (HasLiteral && !B.Name.contains("16")) > Limit)
    B.refuse("constant-bus",
             "more than " + Twine(Limit) + " SGPRs and literals are read");
}

/// The two halves of a dual instruction read their sources at once, from
/// register banks that must differ (RDNA3 7.6).
void checkBanks(Binder &B, const VectorPart &X, const VectorPart &Y) {
  if (B.WaveSize != 32)
    B.refuse("illegal-instruction", "dual issue needs waves of 32 lanes");
  const auto Range = [](const Operand &Op) {
    return RegisterRange{Op.Reg, Op.Count};
  };
  if (Range(X.Destination).overlaps(Range(Y.Destination)))
    B.refuse("register-bank",
             "both halves write " + registerName(Y.Destination.Reg));
  bool BothMove = X.Op->NumSources == 1 && Y.Op->NumSources == 1;
  if (BothMove && B.Cpu.Generation >= 12)
    return;
  for (unsigned N = 0; N < 3; ++N) {
    const Operand &First = X.Sources[N].Op, &Second = Y.Sources[N].Op;
    unsigned Banks = N == 2 && !isLongDual(B.S) ? 2 : 4;
    // Only the first half can have doubles, which take two banks.
    if (First.Kind == Operand::Vector && Second.Kind == Operand::Vector &&
        unsigned(Second.Reg - First.Reg) % Banks < First.Count &&
        (B.Cpu.Generation < 12 || First.Reg != Second.Reg ||
         First.Count != Second.Count))
      B.refuse("register-bank", registerName(First.Reg) + " and " +
                                    registerName(Second.Reg) +
                                    " are in the same bank");
  }
}

} // namespace

bool bindVector(Binder &B, const Statement *Second) {
  auto &F = B.makeForm<VectorForm>();
  B.I.Properties = Valu;
  B.I.Execute = executeVector;
  if (B.Name == "v_nop" || B.Name == "v_pipeflush" || B.Name == "v_clrexcp")
    return true;
  if (!VectorBinder(B, B.S, F).bind() ||
      (Second && !VectorBinder(B, *Second, F).bind()))
    return false;
  F.Shuffle = parseShuffle(B.S);
  if (F.Shuffle)
    B.I.Properties |= Dpp;
  if (Second) {
    B.I.Properties |= Dual;
    checkBanks(B, F.Parts[0], F.Parts[1]);
  }
  if (B.I.is(Valu))
    checkConstantBus(B);
  return true;
}

} // namespace gfxsim
