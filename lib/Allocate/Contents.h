// Which physical registers are known to hold a constant, or the same as
// another, as a walk goes through the blocks in order. A move that would change
// nothing is left out.

#ifndef GFXGEN_ALLOCATE_CONTENTS_H
#define GFXGEN_ALLOCATE_CONTENTS_H

#include "Machine/Function.h"

namespace gfxgen {

class RegisterContents {
public:
  explicit RegisterContents(const MachineFunction &MF);

  void enterBlock(uint32_t Index);
  /// For any instruction but a move of the kind below.
  void noteWrites(const Inst &I);
  /// Notes a move of one dword, and returns whether it is needed.
  bool noteMove(Operand To, Operand From);

private:
  struct Content {
    Operand Source;
    uint32_t WrittenAt = 0;
    uint32_t ScopeEnd = 0; ///< Up to which block it holds.
  };

  bool holds(Operand To, Operand From) const;
  void noteWriteOfExec(const Inst &I);

  const MachineFunction &MF;
  std::array<Content, RegisterSet().size()> Contents;
  std::vector<bool> IsHeader;
  bool HasModes; ///< Whole quads or the whole wave may run.
  uint32_t Block = 0, Now = 0, BlockStart = 0;
  /// Nothing is known from before the first, and no vector from before the
  /// second.
  uint32_t Forgotten = 0, VectorsForgotten = 0;
  bool HasOtherLanes = false; ///< Than those that the block started with.
};

} // namespace gfxgen

#endif
