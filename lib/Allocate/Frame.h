// Adds the code with which a function starts and leaves.

#ifndef GFXGEN_ALLOCATE_FRAME_H
#define GFXGEN_ALLOCATE_FRAME_H

#include "Allocate/Allocate.h"

namespace gfxgen {

class FrameBuilder {
public:
  FrameBuilder(MachineFunction &MF, const Allocation &Found,
               const RegisterSet &Written)
      : MF(MF), Abi(MF.Abi), Found(Found), Written(Written) {}
  void run();

private:
  /// A vector register that the function keeps for its caller.
  struct Save {
    unsigned Reg;
    uint32_t Offset;
  };

  void add(auto Op, llvm::ArrayRef<Operand> Defs,
           llvm::ArrayRef<Operand> Sources) {
    Code.push_back(MF.create(Op, Defs, Sources));
  }
  Operand stackBytes() {
    MF.Uses.FrameBytes = llvm::alignTo(MF.Uses.FrameBytes, Abi.StackAlign);
    return Operand::imm(MF.Uses.FrameBytes * MF.Machine.stackScale());
  }
  void noteUse(unsigned First, unsigned Count);
  void noteReach();
  void planSaves();
  void findTemporaries(const Inst &At);
  void moveVectors(llvm::ArrayRef<Save> Saves, bool Stores);
  void moveAllVectors(bool Stores, const Inst *Jump = nullptr);
  void moveScalars(bool Stores);
  void setUpCallee();
  void leave(MachineBlock &Exit);
  void finishChain(Inst &Jump);

  // Launch.cpp
  Operand waveOffset();
  void loadScalars(Operand To, Operand Base, uint32_t Offset);
  void findShaderScratch();
  void allocateVgprs();
  void setUpKernel();

  MachineFunction &MF;
  const Convention &Abi;
  const Allocation &Found;
  RegisterSet Written;
  const Operand StackPointer = Operand::phys(Abi.StackPointer);
  std::vector<Inst *> Code;
  llvm::SmallVector<Save> Saves, HolderSaves, InactiveSaves;
  /// Three scalar registers that are free where the code is being added.
  unsigned Temporaries = 0;
};

} // namespace gfxgen

#endif
