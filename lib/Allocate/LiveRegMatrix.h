// Which registers of one bank are taken at each point, with a bit for each. A
// word holds one register at a run of points, so most segments lie in one word.

#ifndef GFXGEN_ALLOCATE_LIVEREGMATRIX_H
#define GFXGEN_ALLOCATE_LIVEREGMATRIX_H

#include "Allocate/Liveness.h"

#include <bit>

namespace gfxgen {

/// A set of the first Count registers of one bank.
template <unsigned Count> struct BankBits {
  static constexpr unsigned Size = Count;
  std::array<uint64_t, Size / 64> Words{};

  static BankBits of(const RegisterSet &All, unsigned First) {
    BankBits Part;
    const auto Whole =
        std::bit_cast<std::array<uint64_t, RegisterSet().size() / 64>>(All);
    std::copy_n(&Whole[First / 64],
                std::min(Part.Words.size(), Whole.size() - First / 64),
                Part.Words.begin());
    return Part;
  }
  template <typename Smaller> Smaller start() const {
    Smaller Part;
    std::copy_n(Words.begin(), Part.Words.size(), Part.Words.begin());
    return Part;
  }
  bool has(unsigned Reg) const { return Words[Reg / 64] >> Reg % 64 & 1; }
  void add(unsigned Reg) { Words[Reg / 64] |= uint64_t(1) << Reg % 64; }
  void remove(unsigned Reg) { Words[Reg / 64] &= ~(uint64_t(1) << Reg % 64); }
  BankBits &operator|=(const BankBits &Other) {
    for (unsigned Index = 0; Index != Words.size(); ++Index)
      Words[Index] |= Other.Words[Index];
    return *this;
  }
  /// The registers that are Distance, below 64, before one of these or the end.
  BankBits movedDown(unsigned Distance) const {
    if (!Distance)
      return *this;
    BankBits Moved;
    for (unsigned Index = 0; Index != Words.size(); ++Index)
      Moved.Words[Index] =
          Words[Index] >> Distance |
          (Index + 1 == Words.size() ? ~uint64_t(0) : Words[Index + 1])
              << (64 - Distance);
    return Moved;
  }
  unsigned count() const {
    unsigned Sum = 0;
    for (uint64_t Word : Words)
      Sum += std::popcount(Word);
    return Sum;
  }
  /// One more than the highest register that is not in the set.
  unsigned endOfAbsent() const {
    for (unsigned Index = Words.size(); Index--;)
      if (~Words[Index])
        return Index * 64 + std::bit_width(~Words[Index]);
    return 0;
  }
  /// The first multiple of Align, a power of two, that is not in the set and
  /// that Accepts; or Size.
  unsigned firstAbsent(unsigned Align, auto Accepts) const {
    uint64_t Multiples = ~uint64_t(0);
    if (Align > 1)
      Multiples /= (1U << Align) - 1;
    for (unsigned Index = 0; Index != Words.size(); ++Index)
      for (uint64_t Left = ~Words[Index] & Multiples; Left; Left &= Left - 1)
        if (const unsigned Reg = Index * 64 + std::countr_zero(Left);
            Accepts(Reg))
          return Reg;
    return Size;
  }
};

using BankSet = BankBits<reg::A0 - reg::V0>;
/// Enough for most functions, and quicker.
using PageSet = BankBits<hw::VgprsInPage>;

template <typename Set> class LiveRegMatrix {
public:
  /// Registers from NumRegs on are not recorded, and must not be asked about.
  LiveRegMatrix(Point NumPoints, unsigned NumRegs)
      : NumRegs(NumRegs), Full(NumPoints / Run + 1),
        Words(Full.size() * NumRegs) {}

  /// Some of the registers that are taken at a point: those of long lives.
  const Set &takenAround(Point At) const { return Full[At / Run]; }
  bool isTaken(Point At, unsigned Reg) const {
    return Words[size_t(At / Run) * NumRegs + Reg] >> At % Run & 1;
  }
  bool isFree(const Segment &Span, unsigned Reg) const {
    return allRuns(Span, [&](size_t Index, uint64_t Points) {
      return !(Words[Index * NumRegs + Reg] & Points);
    });
  }
  void take(const Segment &Span, unsigned Reg) {
    if (Reg >= NumRegs)
      return;
    allRuns(Span, [&](size_t Index, uint64_t Points) {
      uint64_t &Word = Words[Index * NumRegs + Reg];
      Word |= Points;
      if (Word == AllPoints)
        Full[Index].add(Reg);
      return true;
    });
  }
  void take(Point At, const Set &Regs) {
    uint64_t *Row = Words.data() + size_t(At / Run) * NumRegs;
    for (unsigned Reg = 0; Reg != NumRegs; ++Reg)
      Row[Reg] |= uint64_t(Regs.has(Reg)) << At % Run;
  }

private:
  static constexpr unsigned Run = 64;
  static constexpr uint64_t AllPoints = ~uint64_t(0);

  /// Whether Holds(Index, Points) for each run that Span meets.
  static bool allRuns(const Segment &Span, auto Holds) {
    const Point Last = Span.End - 1;
    uint64_t Points = AllPoints << Span.Start % Run;
    for (size_t Index = Span.Start / Run; Index < Last / Run; ++Index)
      if (!Holds(Index, std::exchange(Points, AllPoints)))
        return false;
    return Holds(Last / Run, Points & AllPoints >> (Run - 1 - Last % Run));
  }

  const unsigned NumRegs;
  std::vector<Set> Full;       ///< By run: those taken at all of its points.
  std::vector<uint64_t> Words; ///< By run, then by register.
};

} // namespace gfxgen

#endif
