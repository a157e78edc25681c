// Conversions with a scale, and CDNA4's with stochastic rounding to 16 bits
// (CDNA4 7.3, CDNA5 7.6.3). The mnemonic says all:
// v_cvt_[scale[f32]_][sr_][count_]to_from.

#include "Floats.h"
#include "Machine.h"

using namespace llvm;

namespace gfxsim {
namespace {

struct Format {
  StringLiteral Name;
  int Bits, FractionBits, LowestExponent;
  Type OfConstants;
  float (*Decode)(U32);
  U32 (*Encode)(double);
};

template <auto Kind> constexpr Format small(StringLiteral Name, int Bits) {
  return {Name,
          Bits,
          Bits - 1 - int(Kind.ExponentBits),
          2 - (1 << (Kind.ExponentBits - 1)),
          Type::Int32,
          [](U32 X) { return Kind.decode(X); },
          [](double X) -> U32 { return Kind.encode(X); }};
}

constexpr Format Formats[] = {
    {"f32", 32, 23, -126, Type::F32,
     [](U32 X) { return std::bit_cast<float>(X); },
     [](double X) { return std::bit_cast<U32>(float(X)); }},
    {"f16", 16, 10, -14, Type::F16, [](U32 X) -> float { return fromHalf(X); },
     [](double X) -> U32 { return toHalf(X); }},
    {"bf16", 16, 7, -126, Type::BF16, [](U32 X) { return fromBfloat(X); },
     [](double X) -> U32 { return toBfloat(X); }},
    small<ByteFloat{4, false}>("fp8", 8),
    small<ByteFloat{5, false}>("bf8", 8),
    small<Fp6>("fp6", 6),
    small<Bf6>("bf6", 6),
    small<Fp4>("fp4", 4),
};

struct ConversionForm : Form {
  const Format *To, *From;
  unsigned Count = 1;
  /// With two sources, the values come from each in turn.
  SmallVector<Operand, 2> Sources;
  Operand Destination, Random, Scale;
  /// Where the values begin, if they fill only part of a register.
  unsigned SourceShift = 0, ResultShift = 0;
  /// Set where the scale is a byte that may lie in another lane.
  std::optional<unsigned> ScaleSelect;
};

/// Adds a random fraction of the last place that the format keeps, and
/// truncates.
double roundAtRandom(double Value, const Format &To, U32 Random) {
  if (!std::isfinite(Value))
    return Value;
  int Place = std::max(std::ilogb(Value), To.LowestExponent) - To.FractionBits;
  double Units = std::ldexp(std::fabs(Value), -Place) + Random * 0x1p-32;
  return std::copysign(std::ldexp(std::floor(Units), Place), Value);
}

/// Both halves of the wave take their scales from the 16 lanes of one (CDNA5
/// tables 36 and 37).
U8 selectedScale(Wave &W, const ConversionForm &F, unsigned Lane,
                 unsigned Select) {
  const auto Bit = [&](unsigned N) { return unsigned(field(Select, N, 1)); };
  unsigned Half = Bit(0), Byte = Lane / 16;
  if (F.From->Bits < 8)
    Byte = Bit(2) ? 2 * Byte + Bit(1) : Byte + 2 * Bit(1);
  else if (Bit(3))
    Half = Bit(1);
  else
    Byte = 2 * Bit(1) + Bit(2);
  return W.readBits(F.Scale, 16 * Half + Lane % 16, 8 * Byte, 8);
}

void convertLane(Wave &W, const ConversionForm &F, unsigned Lane) {
  double Scale = F.ScaleSelect
                     ? fromScale(selectedScale(W, F, Lane, *F.ScaleSelect))
                 : F.Scale ? fromScale(W.readBits(F.Scale, Lane, 23, 8))
                           : 1;
  U32 Seed = W.read(F.Random, Lane), Results[32];
  for (unsigned N = 0; N < F.Count; ++N) {
    // On gfx125x each half of the random word serves one value.
    const bool InHalves = W.M.Cpu.has(Cdna5);
    const U32 Random = InHalves ? field(Seed, N % 2 * 16, 16) << 16 : Seed;
    if (!InHalves || N % 2)
      Seed = nextRandom(Seed);
    const Operand &Source = F.Sources[N % F.Sources.size()];
    float Given = F.From->Decode(W.readBits(
        Source, Lane, F.SourceShift + N / F.Sources.size() * F.From->Bits,
        F.From->Bits));
    if (F.From->Bits == 32 && !field(W.Mode, DenormSingle, 1))
      Given = flushed(Given);
    Given = Source.Abs ? std::fabs(Given) : Given;
    Given = Source.Neg ? -Given : Given;
    double Value = F.To->Bits > F.From->Bits ? Given * Scale : Given / Scale;
    Results[N] =
        F.To->Encode(F.Random ? roundAtRandom(Value, *F.To, Random) : Value);
  }
  for (unsigned N = 0; N < F.Count; ++N)
    W.writeBits(F.Destination, Lane, F.ResultShift + N * F.To->Bits, F.To->Bits,
                Results[N]);
}

void execute(Wave &W, const Instruction &I) {
  forEachLane(W.exec(), [&](unsigned Lane) {
    convertLane(W, I.form<ConversionForm>(), Lane);
  });
}

} // namespace

bool bindScaledConversion(Binder &B) {
  StringRef Name = B.Name;
  if (!Name.consume_front("v_cvt_"))
    return false;
  bool SelectsScale = Name.consume_front("scale_"),
       Scales = SelectsScale || Name.consume_front("scalef32_"),
       AtRandom = Name.consume_front("sr_");
  if (!Scales && !(AtRandom && (Name == "f16_f32" || Name == "bf16_f32")))
    return false;
  auto &F = B.makeForm<ConversionForm>();
  bool TwoSources = Name.consume_front("2xpk16_");
  if (TwoSources || Name.consume_front("pk32_"))
    F.Count = 32;
  else if (Name.consume_front("pk16_"))
    F.Count = 16;
  else if (Name.consume_front("pk8_"))
    F.Count = 8;
  else if (Name.consume_front("pk_"))
    F.Count = 2;
  F.To = findByName(Formats, Name.split('_').first);
  F.From = findByName(Formats, Name.split('_').second);
  if (!F.To || !F.From)
    return false;
  TwoSources |= F.Count == 2 && F.From->Bits == 32 && !AtRandom;

  B.I.Properties = Valu;
  B.I.Execute = execute;
  unsigned Next = 0;
  F.Destination = B.write(B.S[Next++]);
  while (F.Sources.size() != 1u + TwoSources)
    F.Sources.push_back(B.read(B.S[Next++], F.From->OfConstants));
  if (AtRandom)
    F.Random = B.read(B.S[Next++]);
  F.Scale = B.read(B.S[Next], Type::F32);

  // The syntax of op_sel depends on the number of sources, and its bits do not.
  unsigned Selects = field(B.S.Encoding, 11, 4);
  if (SelectsScale)
    F.ScaleSelect = Selects;
  unsigned Read = F.Count * F.From->Bits, Written = F.Count * F.To->Bits;
  if (Read < 32)
    F.SourceShift = Read * (Selects % (32 / Read));
  if (Written < 32) {
    F.ResultShift = Written * (Selects >> (Written == 8 ? 2 : 3));
    B.read(F.Destination);
  }
  if (F.ResultShift)
    B.I.Properties |= ShiftsResult;
  return true;
}

} // namespace gfxsim
