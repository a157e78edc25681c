#include "Synthetic.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <cstring>

using namespace llvm;

namespace gfxsim {

constexpr unsigned RegionShift = 34, ContentShift = 42;
constexpr U32 MadeUpLdsBytes = 8192;

Content contentOfType(StringRef TypeName) {
  if (TypeName.ends_with("*") || TypeName == "ptr")
    return Content::Pointers;
  if (!TypeName.consume_front("unsigned "))
    TypeName.consume_front("u");
  return StringSwitch<Content>(TypeName.starts_with("i")
                                   ? TypeName
                                   : TypeName.rtrim("0123456789"))
      .Cases({"char", "bool", "i8"}, Content::Bytes)
      .Cases({"short", "i16"}, Content::Shorts)
      .Case("i32", Content::Integers)
      .StartsWith("int", Content::Integers)
      .Cases({"long", "size_t", "i64"}, Content::Longs)
      .Case("half", Content::Halves)
      .Case("float", Content::Floats)
      .Case("double", Content::Doubles)
      .Default(Content::Unknown);
}

U64 madeUpPointer(Content Kind, size_t Index) {
  // A negative index stays in the region, and a positive one soon carries
  // into the address's high word.
  return (U64(Kind) + 1) << ContentShift | U64(Index % 256) << RegionShift |
         ((U64(1) << 33) - 256);
}

double madeUpReal(U64 Hash) {
  U64 Sign = field(Hash, 60, 2) == 0, Exponent = 1019 + field(Hash, 52, 8) % 6;
  return std::bit_cast<double>(Sign << 63 | Exponent << 52 |
                               field(Hash, 0, 52));
}

U64 madeUpData(Content Kind, U64 Hash) {
  // Integers bound loops and divide, so they are small and never zero.
  switch (Kind) {
  case Content::Bytes:
    return Hash;
  case Content::Shorts:
    return (Hash & 0x003f003f003f003f) + 0x0001000100010001;
  case Content::Unknown:
  case Content::Integers:
    return (Hash & 0x0000000f0000000f) + 0x0000000100000001;
  case Content::Longs:
    return (Hash & 15) + 1;
  case Content::Halves:
    return (Hash & 0x87ff07ff07ff07ff) | 0x3800380038003800;
  case Content::Floats:
    return std::bit_cast<U64>(
        std::array{float(madeUpReal(Hash)), float(madeUpReal(mix(Hash, 0)))});
  case Content::Doubles:
    return std::bit_cast<U64>(madeUpReal(Hash));
  case Content::Pointers:
    return madeUpPointer(Content::Unknown, 128 + Hash % 128);
  }
  llvm_unreachable("unknown content");
}

/// Content of unknown type is of one kind throughout a run, and of another in
/// the next. Two of the kinds also serve as aligned pointers.
static U64 guessedData(U64 Seed, U64 Hash) {
  switch (Seed % 5) {
  case 0:
    return (Hash & 0x0000000100000001) + 0x0000000100000001;
  case 1:
    return madeUpData(Content::Floats, Hash) & ~U64(15);
  case 2:
    return (Hash & 0x0000007000000070) + 0x0000002000000020;
  case 3:
    return madeUpData(Content::Integers, Hash);
  default:
    return madeUpData(Content::Longs, Hash);
  }
}

U32 madeUpWord(U64 Seed, U64 Address) {
  U64 Hash = mix(Seed, Address / 8), Tag = (Address >> ContentShift) - 1;
  // Drivers keep descriptors and tables of aligned pointers in the upper half.
  if (I64(Address) < 0)
    return U32(madeUpData(Content::Floats, Hash) >> Address % 8 * 8) & ~0xffu;
  Content Kind = Tag <= U64(Content::Pointers) ? Content(Tag) : Content::Floats;
  return (Kind == Content::Unknown ? guessedData(Seed, Hash)
                                   : madeUpData(Kind, Hash)) >>
         Address % 8 * 8;
}

bool isWildPointer(U64 Address) { return Address >> 32 <= 17; }

/// Small sizes end soon, larger ones give more lanes work, and tiled kernels
/// need whole tiles.
static U64 madeUpSize(U64 Seed, U64 Hash) {
  return Seed % 3 == 1 ? 1 + Hash % 16 : Seed % 3 == 2 ? 1 + Hash % 100 : 128;
}

static size_t sizeOf(Content Kind) {
  switch (Kind) {
  case Content::Bytes:
    return 1;
  case Content::Shorts:
  case Content::Halves:
    return 2;
  case Content::Longs:
  case Content::Doubles:
  case Content::Pointers:
    return 8;
  default:
    return 4;
  }
}

Argument makeUpArgument(const ArgumentInfo &Info, StringRef Fields,
                        size_t Index, U64 Seed) {
  if (Info.Kind == "dynamic_shared_pointer")
    return {.Kind = Argument::Lds, .Size = MadeUpLdsBytes};
  if (Fields.empty())
    Fields = Info.TypeName;
  SmallVector<StringRef> Types(split(Fields, ','));
  Argument Made{.Bytes = std::vector<U8>(Info.Size)};
  // The last type repeats, as in a vector.
  for (size_t At = 0, N = 0; At < Info.Size; ++N) {
    StringRef Type = Types[std::min(N, Types.size() - 1)];
    Content Kind =
        Info.Kind == "by_value" ? contentOfType(Type) : Content::Pointers;
    if (Kind == Content::Unknown && Info.Size == 8)
      Kind = Content::Longs;
    U64 Hash = mix(Seed, Index << 20 | N), Value = madeUpData(Kind, Hash);
    if (Kind == Content::Pointers)
      Value = madeUpPointer(Type.consume_back("*") ? contentOfType(Type)
                                                   : Content::Unknown,
                            Index + 64 * N);
    else if (Kind == Content::Bytes)
      Value &= 1; // It may be a bool.
    else if (Kind == Content::Integers || Kind == Content::Longs ||
             Kind == Content::Unknown)
      Value = madeUpSize(Seed, Hash);
    size_t Size = sizeOf(Kind);
    At = alignTo(At, Size);
    if (At < Info.Size)
      std::memcpy(&Made.Bytes[At], &Value,
                  std::min<size_t>(Size, Info.Size - At));
    At += Size;
  }
  return Made;
}

} // namespace gfxsim
