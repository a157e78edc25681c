#include "Transfer.h"

#include "Synthetic.h"

#include "llvm/ADT/StringExtras.h"

#include <cstring>

using namespace llvm;

namespace gfxsim {
namespace {

/// Made-up memory has no end, and each byte of it has a history.
constexpr U64 MaxSyntheticBytes = 32 << 20;

std::string hex(U64 Value) { return "0x" + utohexstr(Value, true); }

/// Compilers widen a load to its alignment, which cannot cross into another
/// page. So a load that starts in bounds may end within such a block.
bool staysInBlock(U64 Address, unsigned Size, U64 LastGood, unsigned Block) {
  return (Address + Size - 1) / Block == LastGood / Block;
}

void noteAccess(Wave &W, ByteHistory &History, Access Kind, U16 Item,
                bool Changes, Location At) {
  Machine &M = W.M;
  if (History.races(Kind, {M.Epoch, Item}, W.G.FirstEpoch, Changes) &&
      !M.Result.Doubt)
    M.Result.Doubt = {"data-race", M.describe(*M.Current) +
                                       " races with another work-item for " +
                                       (At.Where == Space::Lds ? "LDS " : "") +
                                       "address " + hex(At.Address)};
}

void checkPublished(Wave &W, Location At, unsigned Size) {
  auto Overlaps = [&](const StoreRecord &R) {
    return R.Where == At.Where && R.Begin < At.Address + Size &&
           At.Address < R.End;
  };
  auto CounterOf = [&](const StoreRecord &R) {
    return W.Waits.nameOf(R.counter());
  };
  for (const StoreRecord &R : W.G.Unpublished)
    if (R.Writer != &W && Overlaps(R))
      return W.M.fault(
          "missing-wait",
          "reads what another wave wrote by " + W.M.describe(*R.I) +
              ", which reached the barrier with no wait on " + CounterOf(R));
  if (At.Where == Space::Lds && W.LoadsIntoLds)
    for (const StoreRecord &R : W.RecentStores)
      // Tensor copies stay in order.
      if (!R.I->is(Ds | Flat) &&
          !(R.I->is(TensorCopy) && W.M.Current->is(TensorCopy)) &&
          Overlaps(R) && W.Waits.inFlight(R.Step, R.counter()))
        return W.M.fault("missing-wait",
                         Twine("LDS is read before a wait on ") + CounterOf(R) +
                             " covers " + W.M.describe(*R.I));
}

void recordStore(Wave &W, Location At, unsigned Size) {
  bool Shared =
      W.G.Waves > 1 && (At.Where == Space::Lds || W.M.Limits.SpansCaches);
  if (!Shared && !W.LoadsIntoLds)
    return;
  std::vector<StoreRecord> &Recent = W.RecentStores;
  if (!Recent.empty() && Recent.back().Step == W.Steps) {
    if (Recent.back().End == At.Address && Recent.back().Where == At.Where) {
      Recent.back().End += Size;
      return;
    }
  } else if (Recent.size() == Recent.capacity()) {
    W.forgetFinishedStores();
    Recent.reserve(2 * Recent.size());
  }
  Recent.push_back(
      {&W, W.M.Current, W.Steps, At.Address, At.Address + Size, At.Where});
}

/// An atomic of another wave counts only if a barrier has come since. Otherwise
/// a vector load might miss it too, as the load that starts a compare-and-swap
/// loop is allowed to.
bool isStale(const Wave &W, const Memory::Page &Page, unsigned At) {
  Accessor Updater = Page.Updaters ? Page.Updaters[At / 4] : Accessor();
  return Page.Stale[At] ||
         (Updater.Epoch >= W.G.FirstEpoch &&
          (Updater.Epoch < W.M.Epoch || Updater.Item == W.Index));
}

/// Moves bytes in either direction; Item is the work-item that does.
void accessGlobal(Wave &W, U16 Item, U64 Address, U8 *Data, unsigned Size,
                  Access Kind, bool Scalar) {
  Machine &M = W.M;
  Memory::Page *Page = nullptr;
  if (M.synthetic() && isWildPointer(Address) && !M.Result.Doubt &&
      !M.Global.hasRegionAt(Address))
    M.Result.Doubt = {"wild-pointer",
                      M.describe(*M.Current) +
                          " takes made-up integers for the address " +
                          hex(Address)};
  for (unsigned N = 0; N < Size; ++N) {
    unsigned At = (Address + N) % Memory::PageSize;
    if (!Page || At == 0)
      Page = &M.Global.pageAt(Address + N);
    if (!Page->Mapped[At] &&
        (Kind != Access::Load || N == 0 ||
         !staysInBlock(Address, Size, Address + N - 1, Scalar ? 64 : 16)))
      return M.fault("out-of-bounds", "the " + Twine(Size) + " bytes at " +
                                          hex(Address) +
                                          " are not inside a buffer");
    if (M.synthetic() && Page->Writable[At]) {
      if (!Page->History)
        Page->History = std::make_unique<ByteHistory[]>(Memory::PageSize);
      noteAccess(W, Page->History[At], Kind, Item, Page->Bytes[At] != Data[N],
                 {Space::Global, Address});
    }
    if (Kind == Access::Load) {
      if (Scalar && isStale(W, *Page, At) && !M.Result.Doubt)
        M.fault("stale-scalar-load",
                "this dispatch has stored to " + hex(Address + N) +
                    ", and the scalar cache does not see stores");
      Data[N] = Page->Bytes[At];
      continue;
    }
    if (!Page->Writable[At])
      return M.fault("read-only", hex(Address + N) + " is read-only");
    // As it is no race, a made-up launch's store of the same value is not
    // stale.
    if (std::exchange(Page->Bytes[At], Data[N]) == Data[N] && M.synthetic())
      continue;
    Page->Stored = true;
    if (Kind == Access::Store) {
      Page->Stale[At] = true;
      continue;
    }
    if (!Page->Updaters)
      Page->Updaters = std::make_unique<Accessor[]>(Memory::PageSize / 4);
    Page->Updaters[At / 4] = {M.Epoch, U16(W.Index)};
  }
  if (M.synthetic() && M.Global.bytesTouched() > MaxSyntheticBytes)
    M.fault("memory-limit", "more than 32 MiB of made-up memory are touched");
}

void accessLds(Wave &W, U16 Item, U64 Address, U8 *Data, unsigned Size,
               Access Kind) {
  U64 Declared = W.M.Limits.LdsBytes;
  // A shader's addresses come from made-up inputs. Like the hardware, ignore
  // those beyond the end.
  if (Address + Size > Declared && W.M.ShaderStage)
    return;
  if (Address + Size > Declared &&
      (Kind != Access::Load || Address >= Declared ||
       !staysInBlock(Address, Size, Address, 16)))
    return W.M.fault("lds-limit", "the " + Twine(Size) +
                                      " bytes at LDS address " + hex(Address) +
                                      " are beyond the " + Twine(Declared) +
                                      " that are declared");
  U8 *Bytes = &W.G.Lds[Address];
  if (W.M.synthetic())
    for (unsigned N = 0; N < Size; ++N)
      noteAccess(W, W.G.LdsHistory[Address + N], Kind, Item,
                 Bytes[N] != Data[N], {Space::Lds, Address});
  Kind == Access::Load ? std::memcpy(Data, Bytes, Size)
                       : std::memcpy(Bytes, Data, Size);
}

void accessScratch(Wave &W, unsigned Lane, U64 Address, U8 *Data, unsigned Size,
                   Access Kind) {
  U64 Declared = alignTo(W.M.Limits.ScratchBytes, 4);
  if (Address >= Declared || Address + Size > Declared)
    return W.M.fault("scratch-limit",
                     "the " + Twine(Size) + " bytes at scratch offset " +
                         hex(Address) + " are beyond the " +
                         Twine(W.M.Limits.ScratchBytes) + " that are declared");
  while (W.Scratch.size() * 4 < Address + Size) {
    U32 Junk = junk(W.M.Settings.Seed, W.Scratch.size());
    W.Scratch.emplace_back().fill(Junk);
  }
  for (unsigned N = 0; N < Size; ++N) {
    U8 &Byte = reinterpret_cast<U8 *>(
        &W.Scratch[(Address + N) / 4][Lane])[(Address + N) % 4];
    Kind == Access::Load ? Data[N] = Byte : Byte = Data[N];
  }
}

void accessGds(Machine &M, U64 Address, U8 *Data, unsigned Size, Access Kind) {
  constexpr size_t Capacity = 64 << 10;
  if (Address + Size > Capacity)
    return M.fault("gds-limit", hex(Address) + " is beyond the end of GDS");
  M.GdsBytes.resize(Capacity);
  Kind == Access::Load ? std::memcpy(Data, &M.GdsBytes[Address], Size)
                       : std::memcpy(&M.GdsBytes[Address], Data, Size);
}

void access(Wave &W, unsigned Lane, Location At, U8 *Data, unsigned Size,
            Access Kind) {
  U16 Item = W.Index * W.Size + Lane;
  if (At.Where == Space::Global)
    accessGlobal(W, Item, At.Address, Data, Size, Kind, false);
  else if (At.Where == Space::Lds)
    accessLds(W, Item, At.Address, Data, Size, Kind);
  else if (At.Where == Space::Gds)
    accessGds(W.M, At.Address, Data, Size, Kind);
  else
    accessScratch(W, Lane, At.Address, Data, Size, Kind);
}

/// Reads the old value for an atomic, which is no plain load to race with.
U64 peek(Wave &W, unsigned Lane, Location At, unsigned Size) {
  U64 Value = 0;
  if (At.Where == Space::Global)
    std::memcpy(
        &Value,
        &W.M.Global.pageAt(At.Address).Bytes[At.Address % Memory::PageSize],
        Size);
  else if (At.Where != Space::Lds)
    loadBytes(W, Lane, At, &Value, Size);
  else if (At.Address + Size <= W.G.Lds.size())
    std::memcpy(&Value, &W.G.Lds[At.Address], Size);
  return Value;
}

} // namespace

void loadBytes(Wave &W, unsigned Lane, Location At, void *To, unsigned Size) {
  if (!W.G.Unpublished.empty() || W.LoadsIntoLds)
    checkPublished(W, At, Size);
  access(W, Lane, At, static_cast<U8 *>(To), Size, Access::Load);
}

void storeBytes(Wave &W, unsigned Lane, Location At, const void *From,
                unsigned Size, Access Kind) {
  if (At.Where == Space::Global || At.Where == Space::Lds)
    recordStore(W, At, Size);
  access(W, Lane, At, static_cast<U8 *>(const_cast<void *>(From)), Size, Kind);
}

void loadThroughScalarCache(Wave &W, U64 Address, void *To, unsigned Size) {
  U16 Item = std::popcount(W.exec()) > 1
                 ? Accessor::Several
                 : W.Index * W.Size + std::countr_zero(W.exec()) % W.Size;
  accessGlobal(W, Item, Address, static_cast<U8 *>(To), Size, Access::Load,
               true);
}

bool Transfer::parseWidth(StringRef Words) {
  struct Width {
    StringLiteral Name;
    U8 Bytes;
    bool Signed = false;
  };
  static constexpr Width Widths[] = {
      {"byte", 1},     {"ubyte", 1},    {"sbyte", 1, true},
      {"b8", 1},       {"u8", 1},       {"i8", 1, true},
      {"short", 2},    {"ushort", 2},   {"sshort", 2, true},
      {"b16", 2},      {"u16", 2},      {"i16", 2, true},
      {"dword", 4},    {"dwordx2", 8},  {"dwordx3", 12},
      {"dwordx4", 16}, {"dwordx8", 32}, {"dwordx16", 64},
      {"b32", 4},      {"b64", 8},      {"b96", 12},
      {"b128", 16},    {"b256", 32},    {"b512", 64}};
  for (StringRef Word : split(Words, '_')) {
    if (const Width *Found = findByName(Widths, Word)) {
      Bytes = Found->Bytes;
      Signed = Found->Signed;
    } else if (Word == "d16" || Word == "hi") {
      Half = Word == "hi" ? HighHalf : LowHalf;
    } else {
      return false;
    }
  }
  return true;
}

void Transfer::declare(Binder &B) {
  Result.Half = Half;
  if (Kind == Access::Store && Bytes <= 2)
    Data.Half = Half == HighHalf ? HighHalf : LowHalf;
  B.write(Result);
  B.read(Data, Type::Int32, Role::StoreData);
  B.read(Other, Type::Int32, Role::StoreData);
  if (Kind != Access::Load)
    B.I.Properties |= Stores | (Kind == Access::Atomic ? Atomic : 0);
}

void Transfer::bindAtomic(AtomicOp Op, Operand Registers, bool Compares) {
  Kind = Access::Atomic;
  Bytes = Op.Bytes;
  Apply = Op.Apply;
  Data = Operand::registers(Registers.Reg, Bytes / 4);
  if (Compares)
    Other = Operand::registers(Data.Reg + Data.Count, Data.Count);
}

Transfer Transfer::piece(unsigned N, bool Halves) const {
  Transfer Piece = *this;
  Piece.Bytes = Halves ? 2 : std::min<U8>(Bytes, 4);
  if (Halves)
    Piece.Half = N % 2 || Half == HighHalf ? HighHalf : LowHalf;
  Piece.Data.Reg += Halves ? N / 2 : N;
  Piece.Result.Reg += Halves ? N / 2 : N;
  return Piece;
}

void Transfer::run(Wave &W, unsigned Lane, std::optional<Location> At) const {
  U32 Words[4] = {};
  unsigned NumWords = (Bytes + 3) / 4;
  if (At && Kind == Access::Load) {
    loadBytes(W, Lane, *At, Words, Bytes);
  } else if (At && Kind == Access::Store) {
    for (unsigned N = 0; N < NumWords; ++N)
      Words[N] = W.vector(Data.Reg + N)[Lane] >> (Half == HighHalf ? 16 : 0);
    storeBytes(W, Lane, *At, Words, Bytes);
  } else if (At) {
    if (At->Address % Bytes)
      return W.M.fault("misaligned-access", "the atomic's address " +
                                                hex(At->Address) +
                                                " is not aligned");
    U64 Old = peek(W, Lane, *At, Bytes);
    U64 New = Apply(Old, W.read(Data, Lane), W.read(Other, Lane));
    storeBytes(W, Lane, *At, &New, Bytes, Access::Atomic);
    std::memcpy(Words, &Old, sizeof(Old));
  }
  if (!Result)
    return;
  if (Signed)
    Words[0] = signedField(Words[0], 0, 8 * Bytes);
  U32 Old = W.vector(Result.Reg)[Lane];
  if (Half != BothHalves)
    Words[0] = Half == HighHalf ? Words[0] << 16 | U16(Old)
                                : (Old & 0xffff0000) | U16(Words[0]);
  for (unsigned N = 0; N < NumWords; ++N)
    W.vector(Result.Reg + N)[Lane] = Words[N];
}

BufferDescriptor::BufferDescriptor(const Wave &W, unsigned FirstSgpr) {
  U64 Low = W.pair(FirstSgpr), High = W.pair(FirstSgpr + 2);
  if (W.M.Cpu.has(Cdna5)) { // CDNA5 9.6
    constexpr U32 Scales[] = {1, 4, 8, 32};
    Base = SignExtend64<57>(Low);
    Records = Low >> 57 | field(High, 0, 38) << 7;
    Stride = field(High, 44, 14) * Scales[field(High, 58, 2)];
    Swizzled = field(High, 60, 1);
    RangeMode = field(High, 61, 1);
    return;
  }
  Base = SignExtend64<48>(Low);
  Stride = field(Low, 48, 14);
  Swizzled = Low >> (W.M.Cpu.Generation >= 11 ? 62 : 63);
  Records = U32(High);
  ElementBytes = W.M.Cpu.Generation == 8 ? 2 << field(High, 51, 2) : 4;
  IndexStride = 8 << field(High, 53, 2);
  AddsLane = field(High, 55, 1);
  RangeMode = field(High, 60, 2);
}

U64 BufferDescriptor::madeUpBase() const {
  U64 Hash = mix(field(Base, 0, 48), 0);
  return madeUpPointer(Content::Unknown, Hash) + (Hash >> 56 << 24);
}

bool returnsOldValue(const Statement &S) {
  return S.has("glc") || S.has("sc0") ||
         S.modifier("th").value_or("").contains("RETURN");
}

} // namespace gfxsim
