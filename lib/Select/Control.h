// Branches and EXEC between blocks, following the wave's plan. A block that
// gathers lanes has a mask of those that wait for it, which its dominator
// starts. No block's body runs without an active lane.

#ifndef GFXGEN_SELECT_CONTROL_H
#define GFXGEN_SELECT_CONTROL_H

#include "Select/Narrowing.h"
#include "Select/Values.h"

namespace gfxgen {

class ControlEmitter {
public:
  explicit ControlEmitter(ValueEmitter &Values);

  /// The latest block that killed lanes, and the lanes that are left.
  uint32_t LastKillIn = 0;
  Operand Running;

  void emitEntry();
  void emitExit();
  void emitBranch(Job Op, uint32_t Target);
  Operand variableRegister(uint32_t Variable);
  void emitSet(const Node &N);
  void protectWaitingLanes();
  void resolveLabels();

private:
  bool collectsLanes(uint32_t Target) const {
    return gfxgen::collectsLanes(G, Plan, Target);
  }
  void setLanesOfMask(const Node &N);
  void gatherLanes();
  Operand openJoins();
  void addWaitingLanes(uint32_t Target, Operand Lanes);
  void emitJump(uint32_t Target, uint32_t Limit);
  void emitUniformBranch();
  void narrowByTests(llvm::ArrayRef<LaneTest> Tests, Operand Saved);
  void narrowByMask(Operand Saved);
  void emitDivergentBranch(Operand Saved);

  ValueEmitter &Values;
  const Graph &G = Values.G;
  const WavePlan &Plan = Values.Plan;
  const Target &Machine = G.Machine;
  const uint32_t &Block = Values.Block;
  MachineFunction &MF = Values.MF;
  Emitter &Out = Values.Out;
  const Operand Exec = Machine.exec();

  std::vector<Operand> Variables;
  /// What a boolean variable holds in the lanes that are still to arrive.
  struct Preset {
    Ref Everywhere = NoRef;
    Ref Lately = NoRef; ///< In the lanes that have passed this block:
    uint32_t Block = 0;
  };
  llvm::DenseMap<uint32_t, Preset> Presets;
  struct Label {
    uint32_t MachineBlock = NoBlock;
    Operand Waiting; ///< The lanes that wait here,
    /// or those that came to its branch, of which a mask tells them apart.
    Operand Chooser;
    bool WaitsIfSet = false;
    Operand ExecCopy; ///< As the block's own lanes leave it.
    /// The joins that this block opens, as a list.
    uint32_t FirstOpened = NoBlock, NextOpened = NoBlock;
  };
  std::vector<Label> Labels; ///< By block of the graph.
  /// Branches and lane edges that still name blocks of the graph.
  std::vector<Inst *> OpenBranches;
  std::vector<uint32_t> OpenLaneEdges;
  /// From a machine block to a block of the graph.
  std::vector<std::pair<uint32_t, uint32_t>> ProtectingEdges;
};

} // namespace gfxgen

#endif
