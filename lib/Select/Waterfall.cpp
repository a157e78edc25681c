#include "Select/Emitter.h"

using namespace llvm;

namespace gfxgen {

Waterfall::Waterfall(Emitter &Out, ArrayRef<Operand *> Shared) : Out(Out) {
  if (Shared.empty())
    return;
  Entered = Out.compute(Job::MaskMove, Out.Machine.exec());
  Out.continueInNewBlock();
  Head = Out.currentBlock();
  ++Out.MF.Blocks.back().LoopDepth;
  Out.MF.Blocks.back().ScopeEnd = 0;
  Operand Agree;
  for (Operand *Value : Shared) {
    const Operand Own = *Value;
    *Value = Out.inBank(Bank::Scalar, Own);
    for (unsigned Word = 0, Step; Word != Own.Size; Word += Step) {
      Step = std::min(2U, Own.Size - Word);
      Operand Same =
          Out.compute(Step == 1 ? Job::VectorEquals : Job::VectorPairEquals,
                      {Value->slice(Word, Step), Own.slice(Word, Step)});
      Agree = Agree.isNone() ? Same : Out.compute(Job::MaskAnd, {Agree, Same});
    }
  }
  Remaining = Out.compute(Job::AndSaveExec, Agree);
}

void Waterfall::end() const {
  if (!Head)
    return;
  const Operand Exec = Out.Machine.exec();
  Out.append(Job::MaskXor, Exec, {Exec, Remaining});
  Out.append(Job::BranchIfLanes, {}, Operand::block(Head));
  const uint32_t Last = Out.currentBlock();
  Out.continueInNewBlock();
  // The lanes whose turn has not come go round again.
  Out.MF.Blocks[Last].LaneSuccs.push_back(Head);
  Out.append(Job::MaskMove, Exec, Entered);
}

} // namespace gfxgen
