// The hazards of one processor, and the part that each instruction plays.

#ifndef GFXGEN_GEN_HAZARDS_H
#define GFXGEN_GEN_HAZARDS_H

#include "Model.h"

#include "Target/Dependencies.h"

namespace gfxgen::gen {

/// The conditions of a record, among which an instruction may stand.
struct InstructionTest {
  InstructionTest(const Model &M, const Record *Def);
  bool isMetBy(const Instruction &I, const Processor &P) const;

  Requirement Facts;
  const Record *Only = nullptr;
  std::vector<const Record *> Except;
};

/// The hazards that the processor has in some mode, in the order written.
std::vector<const Record *> hazardsOf(const Model &M, const Processor &P);

class HazardSet {
public:
  HazardSet(const Model &M, const Processor &P);

  llvm::ArrayRef<HazardInfo> hazards() const { return Infos; }
  /// Fills in the sets of hazards, and returns the roles.
  std::vector<HazardRole> describe(const Instruction &I,
                                   InstrDependencies &Result) const;

private:
  /// An `Any` record in one of a hazard's lists.
  struct Party {
    InstructionTest Test;
    HazardRole Role;
    bool Read, Written, OnlyImplicit;
    std::vector<gfxgen::Role> Roles;
  };

  HazardInfo read(const Record *Def) const;
  uint8_t readModes(const Record *Def, llvm::StringRef List) const;
  uint8_t indexOf(const Record *Def, llvm::StringRef Member) const;
  void addParties(unsigned Hazard, llvm::StringRef List, HazardRole::Part Part);
  void addRoles(const Party &Side, const Realization &R,
                std::vector<HazardRole> &Roles) const;

  const Model &M;
  const Processor &P;
  std::vector<const Record *> Defs;
  std::vector<HazardInfo> Infos;
  std::vector<Party> Parties;
  std::vector<std::vector<InstructionTest>> Counted;
  std::vector<unsigned> StateRegisters;
};

} // namespace gfxgen::gen

#endif
