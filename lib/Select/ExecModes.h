// Changes of EXEC within a block, following the plan in LanePlan.h: WQM, whole
// waves and kills. Whenever EXEC gains lanes a new block starts, so that no
// copy or reload that was made for fewer lanes is used again.

#ifndef GFXGEN_SELECT_EXECMODES_H
#define GFXGEN_SELECT_EXECMODES_H

#include "Select/Control.h"

namespace gfxgen {

class ExecModes {
public:
  ExecModes(ValueEmitter &Values, ControlEmitter &Control)
      : Values(Values), Control(Control) {}

  LaneMode mode() const { return Mode; }
  void emitFirstLanes();
  void enterMode(LaneMode Wanted);
  void finishNodeInMode(Ref Value);
  void copyAllLanes(Operand To, Operand From);
  void stopHelpers();
  /// At a return. The end of a program needs no mask.
  void leave();
  Operand emitLaneOperation(Ref Value);
  void emitEarlyExit();

private:
  Operand copyOfExec();
  bool isNearEnd(Ref Value) const;
  void endWaveIfDead(Ref Kill);
  void emitKill(Ref Value);

  ValueEmitter &Values;
  ControlEmitter &Control;
  const Graph &G = Values.G;
  const WavePlan &Plan = Values.Plan;
  const Target &Machine = G.Machine;
  const uint32_t &Block = Values.Block;
  MachineFunction &MF = Values.MF;
  Emitter &Out = Values.Out;
  const Operand Exec = Machine.exec();

  LaneMode Mode = LaneMode::Usual;
  Operand UsualLanes;     ///< EXEC, while another mode holds.
  size_t FirstInMode = 0; ///< The first register made in that mode.
  Operand Live;           ///< The lanes that are neither killed nor helpers.
  bool HelpersRun = false;
  uint32_t LastExportIn = NoBlock;
  std::vector<Inst *> EarlyExits;
};

} // namespace gfxgen

#endif
