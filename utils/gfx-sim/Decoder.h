// Decodes instructions when they are first reached, and keeps them.

#ifndef GFXSIM_DECODER_H
#define GFXSIM_DECODER_H

#include "Instruction.h"

#include "llvm/ADT/DenseMap.h"

#include <deque>

namespace gfxsim {

struct Machine;

class Decoder {
public:
  explicit Decoder(Machine &M);
  ~Decoder();

  /// Reports a fault and returns null if the instruction may not be executed.
  const Instruction *fetch(U64 Address, U8 VgprMsbs = 0);

private:
  struct Disassembler;

  Machine &M;
  std::unique_ptr<Disassembler> Llvm;
  std::deque<Instruction> Storage;
  /// By the VGPR MSBs, and then by address.
  std::array<llvm::DenseMap<U64, const Instruction *>, 256> Decoded;
  /// Before gfx10, VCC and its like occupy the top of the declared SGPRs.
  unsigned SgprsUsed = 0, SpecialSgprs = 0;

  void bind(Binder &B, const Statement *Second);
  void checkRegisters(Binder &B, const RegisterRange &Range);
};

} // namespace gfxsim

#endif
