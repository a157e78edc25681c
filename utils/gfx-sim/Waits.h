// A wave's wait counters. Results are computed at once, but an access counts as
// unfinished until a wait proves that it has finished on any hardware.

#ifndef GFXSIM_WAITS_H
#define GFXSIM_WAITS_H

#include "Instruction.h"

#include <vector>

namespace gfxsim {

/// Named after gfx12's counters. Earlier generations share one between several.
enum class Counter : U8 {
  Load,
  Store,
  Sample,
  Lds,
  Scalar,
  Export,
  Ray,
  Translation,
  Async,
  Tensor
};
constexpr unsigned NumCounters = 10;

/// Accesses on one counter finish in order only within one of these.
enum class Queue : U8 {
  Unordered,
  Memory,
  Lds,
  Colour,
  Position,
  Parameter,
  ParameterLoad,
  AsyncStore,
  Tensor,
  Gds
};
constexpr unsigned NumQueues = 10;

class WaitTracker {
public:
  explicit WaitTracker(Wave &W) : W(W) {}

  /// Counts an access. Unless it Binds, it only takes a place in the queue, as
  /// a flat access does on the counter of the memory that it did not reach.
  void issue(const Instruction &I, Counter C, Queue Q, bool Binds = true);
  /// On gfx125x an access may be replayed until its addresses are translated,
  /// and holds its sources so long.
  void translate(const Instruction &I);
  /// Waits until at most Limit accesses are counted.
  void wait(Counter C, unsigned Limit);

  /// Reports a use of a register that an unfinished access owns.
  void check(const Instruction &I) {
    if (!Owners)
      return;
    for (const RegisterRange &Range : I.Reads)
      check(I, Range, false);
    for (const RegisterRange &Range : I.Writes)
      check(I, Range, true);
  }
  void check(const Instruction &I, const RegisterRange &Range, bool Writing) {
    for (unsigned Reg = Range.First; Reg < Range.end(); ++Reg)
      if (Owned[Reg])
        return findConflict(I, Range, Writing);
  }
  /// Reports any access to memory, or message, that is unfinished.
  void checkMemoryIdle(llvm::StringRef Rule);
  /// Reports any access that still owns a register.
  void checkIdle();

  /// Whether the access that the wave issued as its Step'th instruction is
  /// unfinished, as far as one counter goes.
  bool inFlight(U64 Step, Counter C) const;
  const char *nameOf(Counter C) const;

private:
  struct Pending {
    const Instruction *I;
    U64 Step;
    Counter Own; ///< As gfx12 has it.
    Queue Q;
    bool Binds;
    bool HoldsSources; ///< And not its results.

    llvm::ArrayRef<RegisterRange> owned() const {
      return HoldsSources ? llvm::ArrayRef<RegisterRange>(I->Reads) : I->Writes;
    }
  };

  Wave &W;
  std::vector<Pending> Counted[NumCounters];
  /// How many unfinished accesses own each register, and all registers.
  U16 Owned[NumRegisters] = {};
  unsigned Owners = 0;

  Counter physical(Counter C) const;
  unsigned capacity(Counter C) const;
  void settleTranslations(const Pending &Finished);
  void own(const Pending &P, int Change);
  void findConflict(const Instruction &I, const RegisterRange &Range,
                    bool Writing);
};

} // namespace gfxsim

#endif
