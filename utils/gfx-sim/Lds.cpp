// The data-share instructions.

#include "Transfer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

using namespace llvm;

namespace gfxsim {
namespace {

struct LdsForm : Form {
  /// Two for the instructions with two addresses.
  SmallVector<Transfer, 2> Moves;
  U32 Offsets[2] = {};
  /// Absent where the address is M0 plus the lane's number of words.
  Operand Address;
  Operand Result, Data;
};

/// M0 has the base of the wave's part of GDS, above its size.
Location gdsLocation(Wave &W, U32 Offset, unsigned Size) {
  const U32 Window = W.Scalars[M0];
  if (U64(Offset) + Size > U16(Window))
    W.M.fault("gds-limit", "the " + Twine(Size) + " bytes at GDS offset " +
                               Twine(Offset) + " are beyond the " +
                               Twine(Window & 0xffff) + " that M0 allows");
  return {Space::Gds, U64(Window >> 16) + Offset};
}

void transferGds(Wave &W, const LdsForm &F) {
  forEachLane(W.exec(), [&](unsigned Lane) {
    const U32 Base = W.read(F.Address, Lane);
    for (auto [N, Move] : enumerate(F.Moves))
      Move.run(W, Lane, gdsLocation(W, Base + F.Offsets[N], Move.Bytes));
  });
}

/// A barrier in LDS has a count of 29 bits, below a phase and the count that
/// it starts from (CDNA5 11.2.2).
U64 arrive(U64 Old, U64 Arrivals, U64) {
  constexpr unsigned CountBits = 29;
  U32 State = Old - Arrivals;
  if (field(State, CountBits - 1, 1))
    setField(State, 0, CountBits, field(Old, 32, 16));
  return Make_64(Hi_32(Old), State);
}

void arriveAsynchronously(Wave &W, const Instruction &I) {
  const auto &F = I.form<LdsForm>();
  forEachLane(W.exec(), [&](unsigned Lane) {
    arriveAfterCopies(W, Lane, W.read(F.Address, Lane) + F.Offsets[0]);
  });
  W.Waits.issue(I, Counter::Async, Queue::Memory);
}

void transfer(Wave &W, const LdsForm &F) {
  forEachLane(W.exec(), [&](unsigned Lane) {
    U32 Base =
        F.Address ? W.read(F.Address, Lane) : U16(W.Scalars[M0]) + 4 * Lane;
    for (size_t N = 0; N < F.Moves.size(); ++N) {
      Location At{Space::Lds, U32(Base + F.Offsets[N])};
      // In WGP mode, these processors mishandle what others merely do slowly.
      unsigned Size = F.Moves[N].Bytes;
      if (W.M.Cpu.has(Rdna1Hazards) && W.M.Limits.SpansCaches && Size > 4 &&
          At.Address % std::bit_ceil(Size))
        W.M.fault("misaligned-access",
                  "this processor needs wide LDS accesses aligned");
      if (W.M.Cpu.Generation == 8 && At.Address + Size > W.Scalars[M0])
        W.M.fault("lds-limit",
                  "on this processor M0 limits the addresses in LDS");
      F.Moves[N].run(W, Lane, At);
    }
  });
}

unsigned swizzledLane(unsigned Lane, U16 Pattern) {
  unsigned Mask = field(Pattern, 0, 5), InHalf = Lane % 32, From;
  if (Pattern >= 0xe000) {
    From =
        (reverseBits(U8(InHalf)) >> 3 >> std::popcount(Mask)) | (InHalf & Mask);
  } else if (Pattern >= 0xc000) {
    unsigned By =
        field(Pattern, 10, 1) ? -field(Pattern, 5, 5) : field(Pattern, 5, 5);
    From = (InHalf & Mask) | ((InHalf + By) & ~Mask);
  } else if (Pattern >= 0x8000) {
    From = (InHalf & ~3) | field(Pattern, Lane % 4 * 2, 2);
  } else {
    From = ((InHalf & Mask) | field(Pattern, 5, 5)) ^ field(Pattern, 10, 5);
  }
  return (Lane & 32) | From % 32;
}

/// The lane that a permute's address names. On gfx10 and gfx11 each half of a
/// wave of 64 is on its own.
unsigned addressedLane(Wave &W, const LdsForm &F, unsigned Lane) {
  unsigned Generation = W.M.Cpu.Generation;
  unsigned Span = Generation == 10 || Generation == 11 ? 32 : W.Size;
  return (Lane & -Span) | (W.read(F.Address, Lane) + F.Offsets[0]) / 4 % Span;
}

template <class Fn>
void gather(Wave &W, const LdsForm &F, U64 Readable, Fn From) {
  const Row Old = W.vector(F.Data.Reg);
  forEachLane(W.exec(), [&](unsigned Lane) {
    unsigned Source = From(Lane);
    W.vector(F.Result.Reg)[Lane] = field(Readable, Source, 1) ? Old[Source] : 0;
  });
}

void swizzle(Wave &W, const LdsForm &F) {
  gather(W, F, W.exec(),
         [&](unsigned Lane) { return swizzledLane(Lane, F.Offsets[0]); });
}

template <bool ReadsInactive> void pull(Wave &W, const LdsForm &F) {
  gather(W, F, ReadsInactive ? ~U64(0) : W.exec(),
         [&](unsigned Lane) { return addressedLane(W, F, Lane); });
}

void push(Wave &W, const LdsForm &F) {
  Row New = {};
  forEachLane(W.exec(), [&](unsigned Lane) {
    New[addressedLane(W, F, Lane)] = W.read(F.Data, Lane);
  });
  forEachLane(W.exec(),
              [&](unsigned Lane) { W.vector(F.Result.Reg)[Lane] = New[Lane]; });
}

/// ds_append and ds_consume, which move a counter by the number of lanes.
template <int Sign> void count(Wave &W, const LdsForm &F) {
  Location At{Space::Lds, U16(W.Scalars[M0]) + F.Offsets[0]};
  U32 Old = 0;
  if (W.M.Current->is(Gds)) {
    At = gdsLocation(W, F.Offsets[0], 4);
    loadBytes(W, 0, At, &Old, 4);
  } else if (At.Address + 4 <= W.G.Lds.size()) {
    Old = support::endian::read32le(&W.G.Lds[At.Address]);
  }
  U32 New = Old + Sign * std::popcount(W.exec());
  storeBytes(W, 0, At, &New, 4, Access::Atomic);
  forEachLane(W.exec(),
              [&](unsigned Lane) { W.vector(F.Result.Reg)[Lane] = Old; });
}

template <void (*Action)(Wave &, const LdsForm &)>
void execute(Wave &W, const Instruction &I) {
  Action(W, I.form<LdsForm>());
  countDataShareAccess(W, I);
}

struct LaneOp {
  StringLiteral Name;
  void (*Execute)(Wave &, const Instruction &);
};

constexpr LaneOp LaneOps[] = {
    {"swizzle_b32", execute<swizzle>},
    {"bpermute_b32", execute<pull<false>>},
    {"bpermute_fi_b32", execute<pull<true>>},
    {"permute_b32", execute<push>},
    {"append", execute<count<1>>},
    {"consume", execute<count<-1>>},
};

bool bindTransfer(Binder &B, LdsForm &F, StringRef Name) {
  SmallVector<StringRef> Words(split(Name, '_'));
  auto Take = [&](StringRef Word) {
    size_t Before = Words.size();
    erase(Words, Word);
    return Words.size() != Before;
  };
  bool Two = Take("2addr"), Strided = Take("stride64"), ByLane = Take("addtid"),
       Returns = Take("rtn");
  Transfer Move;
  Move.Kind = Take("load")    ? Access::Load
              : Take("store") ? Access::Store
                              : Access::Atomic;
  if (Move.Kind == Access::Atomic) {
    std::optional<AtomicOp> Op = Name.starts_with("atomic_barrier_arrive")
                                     ? AtomicOp{arrive, 8}
                                     : findAtomic(join(Words, "_"));
    if (!Op)
      return false;
    Move.Apply = Op->Apply;
    Move.Bytes = Op->Bytes;
  } else if (!Move.parseWidth(join(Words, "_"))) {
    return false;
  }

  unsigned Next = 0;
  if (Returns || Move.Kind == Access::Load)
    Move.Result = B.S[Next++];
  if (B.Cpu.Generation == 8)
    B.read(Operand::registers(M0), Type::Int32, Role::Implicit);
  if (ByLane)
    readM0Early(B);
  else
    F.Address = B.read(B.S[Next++]);
  Move.Data = B.S[Next];
  Move.Other = B.S[Next + 1];
  // Before gfx11 the expected value comes first.
  if (Name.starts_with("cmpst_"))
    std::swap(Move.Data, Move.Other);
  Move.declare(B);
  F.Moves.push_back(Move);
  if (Two) {
    U32 Unit = Move.Bytes * (Strided ? 64 : 1);
    F.Offsets[0] = B.S.number("offset0") * Unit;
    F.Offsets[1] = B.S.number("offset1") * Unit;
    Move.Data = Move.Other;
    Move.Result.Reg += Move.Bytes / 4;
    F.Moves.push_back(Move);
  }
  return true;
}

} // namespace

void countDataShareAccess(Wave &W, const Instruction &I) {
  W.Waits.issue(I, Counter::Lds, I.is(Gds) ? Queue::Gds : Queue::Lds);
  // GDS fetches its operands as an export does.
  if (I.is(Gds))
    W.Waits.issue(I, Counter::Export, Queue::Gds);
}

void readM0Early(Binder &B) {
  B.read(Operand::registers(M0), Type::Int32, Role::Implicit);
  B.I.Properties |= ReadsM0Early;
}

void arriveAfterCopies(Wave &W, unsigned Lane, U32 Address) {
  const Transfer Arrival{.Kind = Access::Atomic,
                         .Bytes = 8,
                         .Apply = arrive,
                         .Data = Operand::integer(1)};
  Arrival.run(W, Lane, Location{Space::Lds, Address});
  // From here on, the barrier and not a counter may guard what they wrote.
  const auto IsCopy = [&](const StoreRecord &R) {
    return R.Writer == &W && R.I->is(AsyncCopy | TensorCopy);
  };
  erase_if(W.RecentStores, IsCopy);
  erase_if(W.G.Unpublished, IsCopy);
}

bool bindLds(Binder &B) {
  StringRef Name = B.Name;
  if (!Name.consume_front("ds_"))
    return false;
  auto &F = B.makeForm<LdsForm>();
  B.I.Properties = Ds;
  B.I.Execute = execute<transfer>;
  F.Offsets[0] = B.S.immediate16();
  if (B.S.has("gds")) {
    B.I.Properties |= Gds;
    B.I.Execute = execute<transferGds>;
    readM0Early(B);
  }
  if (Name.starts_with("atomic_async_barrier_arrive")) {
    B.I.Properties |= AsyncCopy;
    B.I.Execute = arriveAsynchronously;
    F.Address = B.read(B.S[0]);
    return true;
  }
  const LaneOp *Op = findByName(LaneOps, Name);
  if (!Op)
    return bindTransfer(B, F, Name);
  B.I.Execute = Op->Execute;
  F.Result = B.write(B.S[0]);
  F.Data = F.Address = B.read(B.S[1]);
  if (B.S[2])
    F.Data = B.read(B.S[2]);
  if (!F.Data)
    readM0Early(B);
  return true;
}

} // namespace gfxsim
