// Matrix multiplication: CDNA's MFMA and SMFMAC (CDNA3 7.1) and RDNA's WMMA
// and SWMMAC, which gfx125x extends (CDNA5 7.12).

#include "Machine.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace llvm;

namespace gfxsim {
namespace {

struct Element {
  StringLiteral Name;
  unsigned Bits;
  /// Variant is the signedness of an "iu" type, or the kind of an 8-bit float.
  double (*Decode)(U64 Bits, bool Variant);
};

constexpr Element Elements[] = {
    {"f64", 64, [](U64 X, bool) { return std::bit_cast<double>(X); }},
    {"f32", 32,
     [](U64 X, bool) -> double { return std::bit_cast<float>(U32(X)); }},
    {"xf32", 32,
     [](U64 X, bool) -> double {
       return std::bit_cast<float>(U32(X) & ~0x1fffu);
     }},
    {"f16", 16, [](U64 X, bool) { return fromHalf(X); }},
    {"bf16", 16, [](U64 X, bool) -> double { return fromBfloat(X); }},
    {"fp8", 8,
     [](U64 X, bool Cdna3) -> double { return ByteFloat{4, Cdna3}.decode(X); }},
    {"bf8", 8,
     [](U64 X, bool Cdna3) -> double { return ByteFloat{5, Cdna3}.decode(X); }},
    {"fp6", 6, [](U64 X, bool) -> double { return Fp6.decode(X); }},
    {"bf6", 6, [](U64 X, bool) -> double { return Bf6.decode(X); }},
    {"fp4", 4, [](U64 X, bool) -> double { return Fp4.decode(X); }},
    {"i32", 32, [](U64 X, bool) -> double { return I32(X); }},
    {"i8", 8, [](U64 X, bool) -> double { return I8(X); }},
    {"iu8", 8,
     [](U64 X, bool Signed) -> double { return Signed ? I8(X) : I64(X); }},
    {"iu4", 4,
     [](U64 X, bool Signed) -> double {
       return Signed ? signedField(X, 0, 4) : I64(X);
     }},
};

/// The Item'th element of one lane's part of a matrix.
struct Place {
  unsigned Lane, Item;
};

/// The scales that blocks of a row of A, or of a column of B, share.
struct BlockScales {
  Operand Op;
  unsigned BlockSize = 32;
  /// Which byte of a lane has them on gfx950; which 16 lanes on gfx125x.
  unsigned Select = 0;
  double (*Decode)(U8) = fromScale;

  double get(Wave &W, unsigned Lines, unsigned Line, unsigned Column) const {
    if (!Op)
      return 1;
    const unsigned Block = Column / BlockSize;
    if (!W.M.Cpu.has(Cdna5))
      return Decode(W.readBits(Op, Line + Block * Lines,
                               Op.isRegister() ? 8 * Select : 23, 8));
    if (Op.Kind == Operand::Vector)
      return Decode(W.readBits(Op, Lines == 16 ? Line + 16 * Select : Line,
                               8 * Block, 8));
    return Op.Kind == Operand::Integer && Op.Value == 0 ? 1
                                                        : Decode(W.read(Op));
  }
};

struct MatrixOperand {
  Operand Op;
  const Element *Type = nullptr;
  bool Variant = false, Absolute = false;
  /// Whether a lane's even and odd elements are negated.
  std::array<bool, 2> Negated = {};
  BlockScales Scales;

  double get(Wave &W, Place At) const {
    U64 Bits = Op.Value;
    if (Op.isRegister())
      Bits = Type->Bits == 64
                 ? W.read(Operand::registers(Op.Reg + 2 * At.Item, 2), At.Lane)
                 : W.readBits(Op, At.Lane, At.Item * Type->Bits, Type->Bits);
    double Value = Type->Decode(Bits & lowBits(Type->Bits), Variant);
    Value = Absolute ? std::fabs(Value) : Value;
    return Negated[At.Item % 2] ? -Value : Value;
  }
};

struct MatrixForm : Form {
  /// Blocks products of an M by K and a K by N matrix.
  unsigned M = 0, N = 0, K = 0, Blocks = 1;
  MatrixOperand A, B, C;
  Operand D;
  const Element *ResultType = nullptr;
  /// For a sparse A: which two of every four columns it holds.
  Operand SparseIndex;
  /// MFMA's broadcasts between blocks of A, and its permutation of B's lanes.
  unsigned BroadcastSize = 0, BroadcastFrom = 0, LanePattern = 0;
  bool HighHalves = false, Clamp = false, HasMixedFormats = false;
};

Place resultPlace(const Wave &W, const MatrixForm &F, unsigned Block,
                  unsigned I, unsigned J) {
  unsigned Generation = W.M.Cpu.Generation, Groups = W.Size / 16;
  if (Generation == 11)
    return {J + 16 * (I % Groups),
            F.C.Type->Bits == 16 ? I / Groups * 2 + F.HighHalves : I / Groups};
  if (Generation == 12)
    return Groups == 2 ? Place{J + I / 8 % 2 * 16, I % 8 + I / 16 * 8}
                       : Place{J + I / 8 * 16 + I / 4 % 2 * 32, I % 4};
  if (F.C.Type->Bits == 64)
    return {J + 4 * Block + 16 * (I % 4), I / 4};
  // A lane holds four rows of a column. Such groups fill the lanes, and then
  // further registers.
  unsigned Group = (Block * F.M + I) / 4, SideBySide = 64 / F.M;
  return {J + F.M * (Group % SideBySide), Group / SideBySide * 4 + I % 4};
}

/// Where column Column of row Line of A lies, and likewise for B transposed.
Place inputPlace(const Wave &W, const MatrixForm &F,
                 const MatrixOperand &Factor, unsigned Block, unsigned Line,
                 unsigned Column, unsigned Columns, unsigned ResultLane) {
  // On gfx11 every 16 lanes have their own copy.
  if (W.M.Cpu.Generation == 11)
    return {Line + (ResultLane & ~15), Column};
  // The two halves of the wave take turns along a line (CDNA5 7.12.6.1).
  if (W.M.Cpu.has(Cdna5) && F.HasMixedFormats) {
    const unsigned Run = Factor.Type->Bits == 8 ? 16 : 32;
    return {Line % 16 + Column / Run % 2 * 16,
            Line / 16 * Columns / 2 + Column / (2 * Run) * Run + Column % Run};
  }
  // On gfx950 eight registers are two matrices of four, one after the other.
  unsigned Depth = Columns >> (W.M.Cpu.has(Cdna4) && Factor.Op.Count == 8);
  unsigned PerLane =
      std::max(Depth * F.M * F.Blocks / W.Size, 32 / Factor.Type->Bits);
  return {Line + F.M * (Block + F.Blocks * (Column % Depth / PerLane)),
          Column % PerLane + Column / Depth * PerLane};
}

unsigned permutedLane(unsigned Lane, unsigned Pattern) {
  if (Pattern >= 4)
    return Lane % 16 + 16 * (Pattern - 4);
  return Pattern == 3 ? (Lane + 16) % 64
         : Pattern    ? Lane % 32 + 32 * (Pattern - 1)
                      : Lane;
}

/// An element of A, and the row of B that it meets.
struct Term {
  double Factor;
  unsigned Row;
};

SmallVector<Term, 128> rowOfA(Wave &W, const MatrixForm &F, unsigned Block,
                              unsigned I, unsigned ResultLane) {
  bool Sparse = bool(F.SparseIndex);
  unsigned Columns = F.K >> Sparse;
  unsigned FromBlock =
      Sparse || !F.BroadcastSize
          ? Block
          : (Block & ~lowBits(F.BroadcastSize)) + F.BroadcastFrom;
  SmallVector<Term, 128> Terms;
  for (unsigned Column = 0; Column < Columns; ++Column) {
    Place InA = inputPlace(W, F, F.A, FromBlock % F.Blocks, I, Column, Columns,
                           ResultLane);
    unsigned Row = Column;
    if (Sparse) {
      unsigned IndexBits = 2 * F.A.Op.Count * 32 / F.A.Type->Bits;
      // On gfx125x the indices fill their operand, and a key shifts out half.
      unsigned First =
          W.M.Cpu.has(Cdna5)
              ? F.BroadcastFrom % 2 * IndexBits / 2
              : (F.BroadcastSize ? 0 : F.BroadcastFrom * IndexBits) % 32;
      Row = Column / 2 * 4 +
            field(W.read(F.SparseIndex, InA.Lane) >> First, 2 * InA.Item, 2);
    }
    Terms.push_back({F.A.get(W, InA) * F.A.Scales.get(W, F.M, I, Column), Row});
  }
  return Terms;
}

/// One column after another.
std::vector<double> wholeB(Wave &W, const MatrixForm &F, unsigned Block,
                           unsigned ResultLane) {
  std::vector<double> Values;
  for (unsigned J = 0; J < F.N; ++J)
    for (unsigned Row = 0; Row < F.K; ++Row) {
      Place InB = inputPlace(W, F, F.B, Block, J, Row, F.K, ResultLane);
      InB.Lane = permutedLane(InB.Lane, F.LanePattern);
      Values.push_back(F.B.get(W, InB) * F.B.Scales.get(W, F.N, J, Row));
    }
  return Values;
}

double product(Wave &W, const MatrixForm &F, ArrayRef<Term> A,
               ArrayRef<double> B, unsigned J, Place Result) {
  const bool IsSingle = F.A.Type->Name == "f32";
  double Sum = F.C.get(W, Result);
  for (unsigned Column = 0; Column < A.size(); ++Column) {
    double X = A[Column].Factor, Y = B[J * F.K + A[Column].Row];
    Sum = IsSingle ? std::fma(float(X), float(Y), float(Sum))
                   : std::fma(X, Y, Sum);
  }
  return Sum;
}

U64 encode(const MatrixForm &F, double Value) {
  StringRef Type = F.ResultType->Name;
  if (Type == "i32")
    return I64(F.Clamp ? std::clamp<double>(Value, INT32_MIN, INT32_MAX)
                       : Value);
  if (Type == "f64")
    return std::bit_cast<U64>(Value);
  return Type == "f16"    ? toHalf(Value)
         : Type == "bf16" ? toBfloat(Value)
                          : std::bit_cast<U32>(float(Value));
}

/// Every lane takes part, whatever EXEC holds.
void execute(Wave &W, const Instruction &Inst) {
  const auto &F = Inst.form<MatrixForm>();
  std::vector<Row> Result(&W.vector(F.D.Reg), &W.vector(F.D.Reg) + F.D.Count);
  unsigned Bits = F.ResultType->Bits;
  for (unsigned Block = 0; Block < F.Blocks; ++Block) {
    std::array<std::vector<double>, MaxLanes / 16> Copies;
    for (unsigned I = 0; I < F.M; ++I) {
      const unsigned Lane = resultPlace(W, F, Block, I, 0).Lane;
      const auto A = rowOfA(W, F, Block, I, Lane);
      std::vector<double> &B = Copies[W.M.Cpu.Generation == 11 ? Lane / 16 : 0];
      if (B.empty())
        B = wholeB(W, F, Block, Lane);
      for (unsigned J = 0; J < F.N; ++J) {
        Place At = resultPlace(W, F, Block, I, J);
        U64 Value = encode(F, product(W, F, A, B, J, At));
        unsigned Bit = At.Item * Bits;
        setField(Result[Bit / 32][At.Lane], Bit % 32, std::min(Bits, 32u),
                 Value);
        if (Bits == 64)
          Result[Bit / 32 + 1][At.Lane] = Value >> 32;
      }
    }
  }
  copy(Result, &W.vector(F.D.Reg));
}

/// How many steps of four cycles the matrix unit takes.
unsigned passes(const Processor &Cpu, const MatrixForm &F) {
  if (F.M == 4)
    return F.C.Type->Bits == 64 ? 4 : 2;
  if (F.HasMixedFormats)
    return F.M / 2 >> (F.A.Type->Bits < 8 && F.B.Type->Bits < 8);
  bool Doubled = Cpu.has(ForwardingHazards) && F.Blocks == 1 &&
                 F.A.Type->Name != "f32" && F.A.Type->Name != "f64";
  return F.M / 2 >> Doubled;
}

/// WMMA names the format of a factor, and MFMA numbers it.
const Element *mixedFormat(const Statement &S, StringRef ByName,
                           StringRef ByNumber) {
  static constexpr StringLiteral Formats[8] = {"fp8", "bf8", "fp6", "bf6",
                                               "fp4", "",    "",    ""};
  if (std::optional<StringRef> Name = S.modifier(ByName))
    return findByName(Elements, Name->take_back(3).lower());
  return findByName(Elements, Formats[S.number(ByNumber)]);
}

/// As llc counts them; the manual's table is in CDNA5 7.12.1.
unsigned coexecutionSlots(const MatrixForm &F) {
  if (F.A.Type->Name == "f32")
    return 0;
  const bool IsLong =
      F.A.Type->Name == "iu8" ||
      (F.HasMixedFormats && std::max(F.A.Type->Bits, F.B.Type->Bits) == 8);
  return (IsLong ? 8 : 4) >> bool(F.SparseIndex);
}

BlockScales bindScales(Binder &B, unsigned Factor) {
  if (!B.Cpu.has(Cdna5))
    return {.Op = B.read(B.S[4 + Factor], Type::F32),
            .Select = unsigned(field(B.S.list("op_sel"), Factor, 1) +
                               2 * field(B.S.list("op_sel_hi", 7), Factor, 1))};
  // They are read before the product starts, so its hazards spare them.
  BlockScales Scales{B.read(B.S[4 + Factor], Type::Int32, Role::Implicit),
                     B.Name.contains("scale16") ? 16u : 32u};
  const std::string Modifier = Factor ? "matrix_b_scale" : "matrix_a_scale";
  Scales.Select = B.S.modifier(Modifier) == "MATRIX_SCALE_ROW1";
  const StringRef Format = B.S.modifier(Modifier + "_fmt").value_or("");
  if (Format.ends_with("E5M3"))
    Scales.Decode = [](U8 X) -> double { return fromE5m3(X); };
  else if (Format.ends_with("E4M3"))
    Scales.Decode = [](U8 X) -> double {
      return ByteFloat{4, false}.decode(X & 0x7f);
    };
  return Scales;
}

/// For integers the bits that would negate say which factors have a sign.
void bindSigns(Binder &B, MatrixForm &F) {
  const U32 Low = B.S.list("neg_lo") | B.S.list("neg"),
            High = B.S.list("neg_hi");
  for (auto [N, Input] : enumerate(std::array{&F.A, &F.B, &F.C})) {
    if (F.C.Type->Name == "i32") {
      Input->Variant = field(Low, N, 1);
      continue;
    }
    const bool IsPacked = Input != &F.C && Input->Type->Bits == 16;
    Input->Variant = B.Cpu.hasCdna3ByteFloats();
    Input->Negated = {bool(field(Low, N, 1)),
                      bool(field(IsPacked ? High : Low, N, 1))};
    Input->Absolute = Input == &F.C && field(High, N, 1);
  }
}

/// Reads what follows "v_mfma_", such as "f32_32x32x4_2b_f16".
bool parseShape(StringRef Name, const Statement &S, MatrixForm &F) {
  auto [Result, Rest] = Name.split('_');
  if (Rest.consumeInteger(10, F.M) || !Rest.consume_front("x") ||
      Rest.consumeInteger(10, F.N) || !Rest.consume_front("x") ||
      Rest.consumeInteger(10, F.K))
    return false;
  const bool Narrows = Result == "bf16f32";
  F.C.Type = findByName(Elements, Narrows ? "f32" : Result);
  F.ResultType = findByName(Elements, Narrows ? "bf16" : Result);
  for (StringRef Word : split(Rest, '_'))
    if (const Element *Type = findByName(Elements, Word)) {
      F.A.Type = F.A.Type ? F.A.Type : Type;
      F.B.Type = Type;
    }
  F.HasMixedFormats = Rest == "_f8f6f4" || Rest == "_f4";
  if (F.HasMixedFormats) {
    F.A.Type = Rest == "_f4" ? findByName(Elements, "fp4")
                             : mixedFormat(S, "matrix_a_fmt", "cbsz");
    F.B.Type =
        Rest == "_f4" ? F.A.Type : mixedFormat(S, "matrix_b_fmt", "blgp");
  }
  return F.A.Type && F.B.Type && F.C.Type;
}

} // namespace

bool bindMatrix(Binder &B) {
  auto [Family, Shape] = B.Name.drop_front(2).split('_');
  auto &F = B.makeForm<MatrixForm>();
  bool Sparse = Family == "smfmac" || Family == "swmmac";
  bool Scales =
      Shape.consume_front("scale_") || Shape.consume_front("scale16_");
  if ((Family != "mfma" && Family != "wmma" && !Sparse) ||
      !parseShape(Shape, B.S, F))
    return false;
  B.I.Properties = Valu | Matrix;
  B.I.Execute = execute;
  F.D = B.write(B.S[0]);
  F.A.Op = B.read(B.S[1]);
  F.B.Op = B.read(B.S[2]);
  StringRef ResultType = F.C.Type->Name;
  F.C.Op = B.read(B.S[Sparse ? 0 : 3],
                  ResultType == "f64"    ? Type::F64
                  : ResultType == "f16"  ? Type::F16
                  : ResultType == "bf16" ? Type::BF16
                                         : Type::F32,
                  Role::Accumulator);
  if (Sparse)
    F.SparseIndex = B.read(B.S[3]);
  if (Scales) {
    F.A.Scales = bindScales(B, 0);
    F.B.Scales = bindScales(B, 1);
  }
  bindSigns(B, F);
  if (B.Cpu.Generation > 9) {
    F.BroadcastFrom = B.S.number("index_key");
    F.HighHalves = B.S.list("op_sel") & 4;
    F.Clamp = B.S.has("clamp");
    B.I.Cycles = 16;
    if (B.Cpu.has(Cdna5))
      B.I.CoexecutionSlots = coexecutionSlots(F);
    return true;
  }
  F.Blocks = F.D.Count * 32 * 64 / (F.C.Type->Bits * F.M * F.M);
  if (!F.HasMixedFormats) {
    F.BroadcastSize = B.S.number("cbsz");
    F.BroadcastFrom = B.S.number("abid");
    F.LanePattern = B.S.number("blgp");
  }
  B.I.Passes = passes(B.Cpu, F);
  return true;
}

} // namespace gfxsim
