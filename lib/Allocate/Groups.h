// Coalescing. Registers joined by copies form a group if no dword of it ever
// has to hold two different values. The widest register leads the group, and
// each of its units heads a column: the units that share that physical
// register.

#ifndef GFXGEN_ALLOCATE_GROUPS_H
#define GFXGEN_ALLOCATE_GROUPS_H

#include "Allocate/Liveness.h"

namespace gfxgen {

class Groups {
public:
  Groups(const MachineFunction &MF, Liveness &Live);

  struct Member {
    uint32_t Leader;
    uint32_t Offset; ///< Of the register's first dword in the leader.
  };

  Member memberOf(uint32_t Reg) const { return Members[Reg]; }
  bool leads(uint32_t Reg) const { return Members[Reg].Leader == Reg; }
  uint32_t columnOf(Operand Reg) const {
    return Live.FirstUnit[Members[Reg.Value].Leader] +
           Members[Reg.Value].Offset + Reg.Offset;
  }
  llvm::ArrayRef<Segment> segmentsOf(uint32_t Column) const {
    return {Columns[Column].Data, Columns[Column].Size};
  }

  const MachineFunction &MF;
  Liveness &Live;

private:
  struct Column {
    Segment *Data;
    uint32_t Size, Capacity;
  };

  Member find(uint32_t Reg);
  void tryToJoin(Operand A, Operand B);
  static bool interfere(const Column &A, const Column &B);
  void merge(Column &Into, Column &From);

  std::vector<Member> Members;
  std::vector<Column> Columns;
  std::vector<Segment> Scratch;
  llvm::BumpPtrAllocator Arena;
};

} // namespace gfxgen

#endif
