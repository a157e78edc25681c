// v_perm_pk16_b*_u4, with which each lane looks up 16 indices of four bits in
// a table of 16 elements.

#include "Machine.h"

using namespace llvm;

namespace gfxsim {
namespace {

struct LookupForm : Form {
  Operand Destination, TableHigh, TableLow, Indices;
  unsigned ElementBits = 0, LowBits = 0;
};

void execute(Wave &W, const Instruction &I) {
  const auto &F = I.form<LookupForm>();
  forEachLane(W.exec(), [&](unsigned Lane) {
    const unsigned __int128 High = W.read(F.TableHigh, Lane),
                            Table =
                                High << F.LowBits | W.read(F.TableLow, Lane);
    const U64 Indices = W.read(F.Indices, Lane);
    for (unsigned N = 0; N < 16; ++N)
      W.writeBits(F.Destination, Lane, N * F.ElementBits, F.ElementBits,
                  Table >> field(Indices, 4 * N, 4) * F.ElementBits);
  });
}

} // namespace

bool bindTableLookup(Binder &B) {
  StringRef Name = B.Name;
  if (!Name.consume_front("v_perm_pk16_b"))
    return false;
  auto &F = B.makeForm<LookupForm>();
  B.I.Properties = Valu;
  B.I.Execute = execute;
  F.ElementBits = Name.front() - '0';
  F.LowBits = F.ElementBits == 4 ? 32 : 64;
  F.Destination = B.write(B.S[0]);
  F.TableHigh =
      B.read(B.S[1], F.ElementBits == 8 ? Type::Unsigned64 : Type::Int32);
  F.TableLow = B.read(B.S[2], F.LowBits == 64 ? Type::Unsigned64 : Type::Int32);
  F.Indices = B.read(B.S[3], Type::Unsigned64);
  return true;
}

} // namespace gfxsim
