// The instructions on lane masks, at a processor's wave size.

#ifndef GFXGEN_MACHINE_MASKS_H
#define GFXGEN_MACHINE_MASKS_H

#include "Target/Target.h"

namespace gfxgen {

struct MaskOpcodes {
  explicit MaskOpcodes(const Target &Machine) : Size(Machine.maskSize()) {}

  unsigned Size;
  Operand Exec = Operand::phys(reg::EXEC, Size);
  Opcode Move = pick(Opcode::S_MOV_B32, Opcode::S_MOV_B64);
  Opcode And = pick(Opcode::S_AND_B32, Opcode::S_AND_B64);
  Opcode AndNot = pick(Opcode::S_ANDN2_B32, Opcode::S_ANDN2_B64);
  Opcode Or = pick(Opcode::S_OR_B32, Opcode::S_OR_B64);
  Opcode Xor = pick(Opcode::S_XOR_B32, Opcode::S_XOR_B64);
  Opcode Select = pick(Opcode::S_CSELECT_B32, Opcode::S_CSELECT_B64);
  Opcode Lowest = pick(Opcode::S_BFM_B32, Opcode::S_BFM_B64);
  Opcode WholeQuads = pick(Opcode::S_WQM_B32, Opcode::S_WQM_B64);
  /// These four also give the old EXEC.
  Opcode Restrict =
      pick(Opcode::S_AND_SAVEEXEC_B32, Opcode::S_AND_SAVEEXEC_B64);
  Opcode Exclude =
      pick(Opcode::S_ANDN1_SAVEEXEC_B32, Opcode::S_ANDN1_SAVEEXEC_B64);
  Opcode Extend = pick(Opcode::S_OR_SAVEEXEC_B32, Opcode::S_OR_SAVEEXEC_B64);
  Opcode Invert = pick(Opcode::S_XOR_SAVEEXEC_B32, Opcode::S_XOR_SAVEEXEC_B64);

private:
  Opcode pick(Opcode InWave32, Opcode InWave64) const {
    return Size == 1 ? InWave32 : InWave64;
  }
};

/// What the first of Size registers of a bank must be a multiple of.
inline unsigned tupleAlignment(const Target &Machine, bool IsScalar,
                               unsigned Size) {
  if (Size == 1)
    return 1;
  return IsScalar ? (Size == 2 ? 2 : 4) : Machine.limits().TupleAlignment;
}

} // namespace gfxgen

#endif
