// Finds the sequences that the hardware does not interlock, on the path that a
// wave really takes.

#ifndef GFXSIM_HAZARDS_H
#define GFXSIM_HAZARDS_H

#include "Instruction.h"

#include <limits>
#include <vector>

namespace gfxsim {

/// What lies between two instructions, or since a wave's start.
struct Gap {
  static constexpr U32 Any = std::numeric_limits<U32>::max();
  U32 States = Any, Valus = Any, Transcendentals = Any;
};

/// The two instructions of a possible hazard.
struct Pair {
  const Instruction &First, &Second;
  Gap Between;
  const Processor &Cpu;
};

struct HazardRule {
  const char *Name;
  bool (*Applies)(const Processor &, unsigned WaveSize);
  bool (*Opens)(const Instruction &);
  bool (*MayTrip)(const Instruction &);
  bool (*Trips)(const Pair &);
  /// The hazard is over once any of these distances is reached,
  Gap Window;
  /// or at an instruction for which this holds.
  bool (*Clears)(const Instruction &) = nullptr;
};

llvm::ArrayRef<HazardRule> hazardRules();

/// Works out which rules concern an instruction.
void classifyHazards(Instruction &I, const Processor &Cpu, unsigned WaveSize);

class HazardTracker {
public:
  explicit HazardTracker(Wave &W) : W(W), Open(hazardRules().size()) {}

  void check(const Instruction &I) {
    Armed &= ~I.ClearsHazards;
    if (I.TripsHazards & Armed)
      findHazard(I);
    if (I.is(Smem | Vmem))
      extendClause(I);
    else
      Clause.clear();
    Now.States += I.WaitStates;
    Now.Valus += I.is(Valu);
    Now.Transcendentals += I.is(Transcendental);
    if (I.OpensHazards)
      open(I);
  }

private:
  struct Trigger {
    const Instruction *I;
    Gap At;
  };

  Wave &W;
  Gap Now{0, 0, 0};
  /// By rule, oldest first. Only those of the armed rules count.
  std::vector<std::vector<Trigger>> Open;
  U64 Armed = 0;
  /// The memory instructions that would be replayed together.
  std::vector<const Instruction *> Clause;

  Gap since(const Trigger &T) const;
  void open(const Instruction &I);
  void findHazard(const Instruction &I);
  void extendClause(const Instruction &I);
};

} // namespace gfxsim

#endif
