// The atomic operations of LDS, buffers, images and global memory.

#include "Floats.h"
#include "Transfer.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gfxsim {
namespace {

struct NamedAtomic {
  StringLiteral Name;
  AtomicFn Apply;
};

template <class T> using BitsOf = std::conditional_t<sizeof(T) == 4, U32, U64>;

/// Runs an operation on values of type T.
template <class T, class Fn>
constexpr NamedAtomic atomic(StringLiteral Name, Fn) {
  return {
      Name, [](U64 Old, U64 Data, U64 Other) -> U64 {
        auto As = [](U64 Bits) { return std::bit_cast<T>(BitsOf<T>(Bits)); };
        return std::bit_cast<BitsOf<T>>(T(Fn()(As(Old), As(Data), As(Other))));
      }};
}

#define OP(Name, Value)                                                        \
  atomic<T>(Name, []([[maybe_unused]] T Old, T Data,                           \
                     [[maybe_unused]] T Other) { return Value; })

template <class T>
constexpr NamedAtomic IntegerAtomics[] = {
    OP("swap", Data),
    OP("cmpswap", Old == Other ? Data : Old),
    OP("add", Old + Data),
    OP("sub", Old - Data),
    OP("rsub", Data - Old),
    OP("and", Old &Data),
    OP("or", Old | Data),
    OP("xor", Old ^ Data),
    OP("mskor", (Old & ~Data) | Other),
    OP("umin", std::min(Old, Data)),
    OP("umax", std::max(Old, Data)),
    OP("smin", std::min<std::make_signed_t<T>>(Old, Data)),
    OP("smax", std::max<std::make_signed_t<T>>(Old, Data)),
    OP("inc", Old >= Data ? 0 : Old + 1),
    OP("dec", Old == 0 || Old > Data ? Data : Old - 1),
    OP("csub", Old < Data ? 0 : Old - Data),
    OP("cond_sub", Old < Data ? Old : Old - Data),
    OP("wrap", Old >= Data ? Old - Data : Old + Other),
};

template <class T>
constexpr NamedAtomic FloatAtomics[] = {
    OP("add", Old + Data),
    OP("min", pickNumber<false>(Old, Data, false)),
    OP("max", pickNumber<true>(Old, Data, false)),
    OP("cmpswap", Old == Other ? Data : Old),
};

#undef OP

template <auto Decode, auto Encode> U64 addPairs(U64 Old, U64 Data, U64) {
  return Encode(Decode(Old) + Decode(Data)) |
         U32(Encode(Decode(Old >> 16) + Decode(Data >> 16))) << 16;
}

/// Adds the high word if the low one, a count of 12 bits, says that it is this
/// wave's turn.
U64 addInTurn(U64 Old, U64 Data, U64) {
  if (U32(Old) != U32(Data))
    return Old;
  return ((Old >> 32) + (Data >> 32)) << 32 | field(Old + 1, 0, 12);
}

} // namespace

std::optional<AtomicOp> findAtomic(StringRef Name) {
  if (Name == "ordered_add_b64")
    return AtomicOp{addInTurn, 8};
  if (Name == "pk_add_f16")
    return AtomicOp{addPairs<fromHalf, toHalf>, 4};
  if (Name == "pk_add_bf16")
    return AtomicOp{addPairs<fromBfloat, toBfloat>, 4};

  bool Wide = Name.consume_back("_x2") || Name.ends_with("64");
  // The older mnemonics have the type's letter in front, the newer at the end.
  auto [Stem, Suffix] = Name.rsplit('_');
  char Letter = 'u';
  if (Suffix.ends_with("32") || Suffix.ends_with("64") ||
      Suffix.ends_with("int") || Suffix == "flt")
    Letter = Suffix[0];
  else if (Stem = Name; Stem.consume_front("f"))
    Letter = 'f';

  std::string Operation = Stem.str();
  if (Stem == "storexchg")
    Operation = "swap";
  else if (Stem == "cmpst" || Stem == "cmpstore")
    Operation = "cmpswap";
  else if (Stem == "sub_clamp")
    Operation = "csub";
  else if (Letter != 'f' && (Stem == "min" || Stem == "max"))
    Operation.insert(0, Letter == 'i' ? "s" : "u");

  const NamedAtomic *Found =
      Letter == 'f'
          ? findByName(Wide ? FloatAtomics<double> : FloatAtomics<float>,
                       Operation)
          : findByName(Wide ? IntegerAtomics<U64> : IntegerAtomics<U32>,
                       Operation);
  if (!Found)
    return std::nullopt;
  return AtomicOp{Found->Apply, Wide ? 8u : 4u};
}

} // namespace gfxsim
