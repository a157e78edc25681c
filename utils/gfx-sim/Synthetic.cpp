#include "Synthetic.h"

#include "llvm/ADT/StringSwitch.h"

#include <cstring>

using namespace llvm;

namespace gfxsim {

constexpr unsigned RegionShift = 34, ContentShift = 42;
constexpr U32 MadeUpLdsBytes = 8192;

Content contentOfType(StringRef TypeName) {
  TypeName.consume_back("*");
  if (TypeName.ends_with("*") || TypeName == "ptr")
    return Content::Pointers;
  TypeName.consume_front("unsigned ") || TypeName.consume_front("u");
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
      .Default(Content::Mixed);
}

U64 madeUpPointer(Content Kind, size_t Index) {
  // A negative index stays in the region, and a positive one soon carries
  // into the address's high word.
  return (U64(Kind) + 1) << ContentShift | U64(Index % 256) << RegionShift |
         ((U64(1) << 33) - 256);
}

/// Between 1/16 and 4, mostly positive, with every bit of the fraction in use.
static double madeUpReal(U64 Hash) {
  U64 Sign = field(Hash, 60, 2) == 0, Exponent = 1019 + field(Hash, 52, 8) % 6;
  return std::bit_cast<double>(Sign << 63 | Exponent << 52 |
                               field(Hash, 0, 52));
}

/// Eight bytes of content.
static U64 madeUpData(Content Kind, U64 Hash) {
  U64 Other = mix(Hash, 0);
  switch (Kind) {
  case Content::Bytes:
    return Hash;
  case Content::Shorts:
    return Hash & 0x003f003f003f003f;
  case Content::Mixed:
  case Content::Integers:
    return Hash & 0x0000000f0000000f;
  case Content::Longs:
    return Hash & 15;
  case Content::Halves:
    return (Hash & 0x87ff07ff07ff07ff) | 0x3800380038003800;
  case Content::Floats:
    return std::bit_cast<U64>(
        std::array{float(madeUpReal(Hash)), float(madeUpReal(Other))});
  case Content::Doubles:
    return std::bit_cast<U64>(madeUpReal(Hash));
  case Content::Pointers:
    return madeUpPointer(Content::Mixed, 128 + Hash % 128);
  }
  llvm_unreachable("unknown content");
}

U32 madeUpWord(U64 Seed, U64 Address) {
  U64 Tag = (Address >> ContentShift) - 1;
  Content Kind = Tag <= U64(Content::Pointers) ? Content(Tag) : Content::Mixed;
  // Unknown content is of one kind throughout a run, and another in the next.
  if (Kind == Content::Mixed && Seed % 2)
    Kind = Content::Floats;
  return madeUpData(Kind, mix(Seed, Address / 8)) >> Address % 8 * 8;
}

Argument makeUpArgument(const ArgumentInfo &Info, size_t Index, U64 Seed) {
  if (Info.Kind == "dynamic_shared_pointer")
    return {.Kind = Argument::Lds, .Size = MadeUpLdsBytes};
  Content Kind = contentOfType(Info.TypeName);
  Argument Made{.Bytes = std::vector<U8>(Info.Size)};
  for (size_t At = 0; At < Info.Size; At += 8) {
    U64 Hash = mix(Seed, Index << 20 | At), Value = madeUpData(Kind, Hash);
    if (Info.Kind != "by_value")
      Value = madeUpPointer(Kind, Index);
    else if (Kind == Content::Mixed || Kind == Content::Integers ||
             Kind == Content::Longs)
      Value = 1 + Hash % 16;
    std::memcpy(&Made.Bytes[At], &Value, std::min<size_t>(8, Info.Size - At));
  }
  return Made;
}

} // namespace gfxsim
