// Loads that transpose a matrix: each lane's address names a run of elements,
// and other lanes receive them. The manuals do not say which. CDNA's patterns
// are those of AMD's emulator rocjitsu. RDNA4's are those that its users have
// measured in waves of 32.

#include "Transfer.h"

using namespace llvm;

namespace gfxsim {
namespace {

struct Pattern {
  StringLiteral Name;
  unsigned ElementBits, RunLength;
  /// The lane whose run has a lane's Nth element. The receiving lane's number
  /// gives the place in the run.
  unsigned (*From)(unsigned Lane, unsigned N);
};

unsigned fromEightLanes(unsigned Lane, unsigned N) {
  return (Lane & 24) + Lane / 32 * 4 + N;
}

unsigned fromTwoQuads(unsigned Lane, unsigned N) {
  return (Lane & 16) + Lane / 8 % 2 * 4 + (Lane / 32 + N / 4) * 8 + N % 4;
}

unsigned fromFourQuads(unsigned Lane, unsigned N) {
  return (Lane & 32) + Lane / 16 % 2 * 4 + N / 4 * 8 + N % 4;
}

unsigned fromTwoOctets(unsigned Lane, unsigned N) {
  return (Lane & 32) + Lane / 16 % 2 * 8 + N / 8 * 16 + N % 8;
}

constexpr Pattern Patterns[] = {
    {"ds_load_b64_tr_b16", 16, 4,
     [](unsigned Lane, unsigned N) {
       return (Lane & 48) + Lane / 4 % 4 + 4 * N;
     }},
    {"ds_load_b64_tr_b8", 8, 8,
     [](unsigned Lane, unsigned N) {
       return (Lane & 48) + Lane / 8 % 2 + 2 * N;
     }},
    {"ds_load_b96_tr_b6", 6, 16, fromFourQuads},
    {"ds_load_b64_tr_b4", 4, 16, fromTwoOctets},
    // In a wave of 64, the upper lanes get the later half of the elements.
    {"global_load_tr_b128", 16, 8, fromEightLanes},
    {"global_load_tr_b64", 8, 8, fromTwoQuads},
    {"ds_load_tr16_b128", 16, 8, fromEightLanes},
    {"ds_load_tr8_b64", 8, 8, fromTwoQuads},
    {"ds_load_tr6_b96", 6, 16, fromFourQuads},
    {"ds_load_tr4_b64", 4, 16, fromTwoOctets},
    {"global_load_tr16_b128", 16, 8, fromEightLanes},
    {"global_load_tr8_b64", 8, 8, fromEightLanes},
    {"global_load_tr6_b96", 6, 16, fromFourQuads},
    {"global_load_tr4_b64", 4, 16, fromTwoOctets},
};

struct TransposeForm : Form {
  const Pattern *Shape;
  Operand Result, Address, Base;
  I64 Displacement;
  unsigned Scale;
};

void transpose(Wave &W, const TransposeForm &F, Space Where) {
  unsigned Bits = F.Shape->ElementBits, Length = F.Shape->RunLength;
  std::array<unsigned __int128, MaxLanes> Runs = {};
  const bool IsCdna5 = W.M.Cpu.has(Cdna5);
  for (unsigned Lane = 0; Lane < (Where == Space::Lds ? W.Size : 32); ++Lane) {
    U64 Address = W.read(F.Address, Lane);
    // There a lane's offset has a sign.
    if (IsCdna5 && F.Base)
      Address = I64(I32(Address)) * F.Scale;
    Address += W.read(F.Base) + F.Displacement;
    if (Where == Space::Lds && !IsCdna5 && Bits != 6 && Address % 8)
      W.M.fault("misaligned-access",
                "a transposing load needs an aligned address");
    loadBytes(W, Lane, {Where, Where == Space::Lds ? U32(Address) : Address},
              &Runs[Lane], Bits * Length / 8);
  }
  for (unsigned Lane = 0; Lane < W.Size; ++Lane)
    for (unsigned N = 0; N < F.Result.Count * 32 / Bits; ++N)
      W.writeBits(F.Result, Lane, N * Bits, Bits,
                  Runs[F.Shape->From(Lane, N)] >> Lane % Length * Bits);
}

void execute(Wave &W, const Instruction &I) {
  if (W.exec() == lowBits(W.Size))
    transpose(W, I.form<TransposeForm>(),
              I.is(Ds) ? Space::Lds : Space::Global);
  else if (W.exec())
    W.M.fault("inactive-lanes", "a transposing load needs all lanes");
  if (I.is(Ds))
    W.Waits.issue(I, Counter::Lds, Queue::Lds);
  else
    W.Waits.issue(I, Counter::Load, Queue::Memory);
}

} // namespace

bool bindTransposingLoad(Binder &B) {
  const Pattern *Shape = findByName(Patterns, B.Name);
  if (!Shape)
    return false;
  auto &F = B.makeForm<TransposeForm>();
  B.I.Properties = B.Name.starts_with("ds_") ? Ds : Vmem;
  B.I.Execute = execute;
  F.Shape = Shape;
  F.Result = B.write(B.S[0]);
  F.Address = B.read(B.S[1]);
  F.Base = B.read(B.S[2]);
  F.Displacement = B.S.number("offset");
  F.Scale = B.S.has("scale_offset") ? 4 * F.Result.Count : 1;
  return true;
}

} // namespace gfxsim
