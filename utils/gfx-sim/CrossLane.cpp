// Instructions that move values between lanes.

#include "Vector.h"

using namespace llvm;

namespace gfxsim {
namespace {

struct DppPattern {
  StringLiteral Name;
  /// The lane that lane N reads; negative for none.
  int (*From)(int N, int Amount);
};

constexpr DppPattern DppPatterns[] = {
    {"quad_perm",
     [](int N, int Lanes) { return (N & ~3) | (Lanes >> N % 4 * 3 & 3); }},
    {"dpp8",
     [](int N, int Lanes) { return (N & ~7) | (Lanes >> N % 8 * 3 & 7); }},
    {"row_shl", [](int N, int By) { return N % 16 + By < 16 ? N + By : -1; }},
    {"row_shr", [](int N, int By) { return N % 16 >= By ? N - By : -1; }},
    {"row_ror", [](int N, int By) { return (N & ~15) | ((N - By) & 15); }},
    {"wave_shl", [](int N, int) { return N < 63 ? N + 1 : -1; }},
    {"wave_shr", [](int N, int) { return N - 1; }},
    {"wave_rol", [](int N, int) { return (N + 1) & 63; }},
    {"wave_ror", [](int N, int) { return (N - 1) & 63; }},
    {"row_mirror", [](int N, int) { return N ^ 15; }},
    {"row_half_mirror", [](int N, int) { return N ^ 7; }},
    {"row_bcast", [](int N, int Lane) { return (N & ~Lane) - 1; }},
    {"row_share", [](int N, int Lane) { return (N & ~15) | Lane; }},
    {"row_newbcast", [](int N, int Lane) { return (N & ~15) | Lane; }},
    {"row_xmask", [](int N, int Mask) { return N ^ Mask; }},
};

/// A permutation within groups of lanes, whose width is a power of two.
struct GroupPattern {
  StringLiteral Name;
  /// The lane that lane N reads.
  unsigned (*From)(unsigned N, U64 Amount, U64 Width);
};

constexpr GroupPattern GroupPatterns[] = {
    {"_bcast_b32",
     [](unsigned N, U64 Lane, U64 Width) -> unsigned {
       return N - N % Width + Lane % Width;
     }},
    {"_up_b32",
     [](unsigned N, U64 By, U64 Width) -> unsigned {
       return N % Width >= By ? N - By : N;
     }},
    {"_down_b32",
     [](unsigned N, U64 By, U64 Width) -> unsigned {
       return N % Width + By < Width ? N + By : N;
     }},
    // It may read an earlier group, but not a later one.
    {"_xor_b32",
     [](unsigned N, U64 Mask, U64 Width) -> unsigned {
       return (N ^ Mask) / Width > N / Width ? N : N ^ Mask;
     }},
};

struct LaneForm : Form {
  Operand Destination, Source, Select, SelectHigh;
  /// The lanes of the source row are those of the destination's, xor this.
  unsigned OtherRow = 0;
  bool ReadsInactive = false, ZeroIfMissing = false;
  const GroupPattern *InGroups = nullptr;
};

void readLane(Wave &W, const Instruction &I) {
  const auto &F = I.form<LaneForm>();
  unsigned Lane = F.Select ? W.read(F.Select) : std::countr_zero(W.exec());
  W.write(F.Destination, W.read(F.Source, Lane % W.Size));
}

void writeLane(Wave &W, const Instruction &I) {
  const auto &F = I.form<LaneForm>();
  W.vector(F.Destination.Reg)[W.read(F.Select) % W.Size] = W.read(F.Source);
}

void permute(Wave &W, const Instruction &I) {
  const auto &F = I.form<LaneForm>();
  const Row Old = W.vector(F.Source.Reg);
  if (F.OtherRow >= W.Size)
    return;
  forEachLane(W.exec(), [&](unsigned N) {
    unsigned InRow = N;
    if (F.SelectHigh)
      InRow = W.read(N & 8 ? F.SelectHigh : F.Select) >> N % 8 * 4;
    else if (F.Select)
      InRow = W.read(F.Select, N);
    unsigned From = ((N & ~15) ^ F.OtherRow) | InRow % 16;
    if (F.ReadsInactive || field(W.exec(), From, 1))
      W.vector(F.Destination.Reg)[N] = Old[From];
    else if (F.ZeroIfMissing)
      W.vector(F.Destination.Reg)[N] = 0;
  });
}

void permuteGroups(Wave &W, const Instruction &I) {
  const auto &F = I.form<LaneForm>();
  const Row Old = W.vector(F.Source.Reg);
  const U64 Width = std::clamp<U64>(W.read(F.SelectHigh), 1, W.Size);
  forEachLane(W.exec(), [&](unsigned N) {
    W.vector(F.Destination.Reg)[N] =
        Old[F.InGroups->From(N, W.read(F.Select), Width) % W.Size];
  });
}

/// Exchanges the odd rows of one register with the even rows of another.
void swapRows(Wave &W, const Instruction &I) {
  const auto &F = I.form<LaneForm>();
  Row &First = W.vector(F.Destination.Reg), &Second = W.vector(F.Source.Reg);
  const Row OldFirst = First, OldSecond = Second;
  forEachLane(W.exec(), [&](unsigned N) {
    if (N & F.OtherRow)
      First[N] = OldSecond[N ^ F.OtherRow];
    else
      Second[N] = OldFirst[N ^ F.OtherRow];
  });
}

} // namespace

std::optional<LaneShuffle> parseShuffle(const Statement &S) {
  const auto *Pattern =
      find_if(DppPatterns, [&](const DppPattern &P) { return S.has(P.Name); });
  if (Pattern == std::end(DppPatterns))
    return std::nullopt;
  bool Listed = Pattern->Name == "quad_perm" || Pattern->Name == "dpp8";
  int Amount = Listed ? S.list(Pattern->Name, 0, 3) : S.number(Pattern->Name);
  U32 Rows = S.number("row_mask", 15), Banks = S.number("bank_mask", 15);
  LaneShuffle Shuffle;
  Shuffle.ZeroIfMissing = S.has("bound_ctrl") || Pattern->Name == "dpp8";
  Shuffle.ReadsInactive = S.has("fi");
  for (int N = 0; N < int(MaxLanes); ++N) {
    int From = Pattern->From(N, Amount);
    Shuffle.From[N] = From < 0 ? LaneShuffle::NoLane : From;
    if (!field(Rows, N / 16, 1) || !field(Banks, N / 4 % 4, 1))
      Shuffle.Enabled &= ~(U64(1) << N);
  }
  return Shuffle;
}

bool bindCrossLane(Binder &B) {
  StringRef Name = B.Name;
  bool Permutes = Name.consume_front("v_permlane");
  if (Permutes ? Name.contains("idx_gen") : !Name.ends_with("lane_b32"))
    return false;
  auto &F = B.makeForm<LaneForm>();
  B.I.Properties = Valu | (Permutes ? Permlane : LaneAccess);
  F.Destination = B.write(B.S[0]);
  F.Source = B.read(B.S[1]);
  F.Select =
      B.read(B.S[2], Type::Int32, Permutes ? Role::Plain : Role::LaneSelect);
  F.SelectHigh = B.read(B.S[3]);
  F.InGroups = findByName(GroupPatterns, Name);
  if (F.InGroups) {
    B.I.Execute = permuteGroups;
  } else if (!Permutes) {
    B.I.Execute = Name == "v_writelane_b32" ? writeLane : readLane;
  } else if (Name.contains("swap")) {
    B.read(F.Destination);
    B.write(F.Source);
    F.OtherRow = Name.starts_with("16") ? 16 : 32;
    B.I.Execute = swapRows;
  } else {
    F.OtherRow = Name.starts_with("x16") ? 16 : Name.starts_with("64") ? 32 : 0;
    F.ReadsInactive = B.S.list("op_sel") & 1 || F.OtherRow == 32;
    F.ZeroIfMissing = B.S.list("op_sel") & 2;
    B.I.Execute = permute;
  }
  return true;
}

} // namespace gfxsim
