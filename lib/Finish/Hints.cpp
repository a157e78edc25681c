// Adds s_delay_alu, which lets another wave run while a result is on its way,
// and s_clause, which keeps other waves out of a run of loads.

#include "Finish/Finish.h"
#include "Target/Form.h"
#include "Target/Target.h"

#include <array>

using namespace llvm;

namespace gfxgen {
namespace {

/// The results of the last few instructions of a pipeline, newest first.
class Pipeline {
public:
  explicit Pipeline(unsigned Depth) : Depth(std::min(Depth, MaxDepth)) {}

  void push(const Inst &I) {
    std::copy_backward(Results.begin(), Results.end() - 1, Results.end());
    Results[0] = {};
    Count = std::min(Count + 1, Depth);
    join(I);
  }
  /// Adds the results of the other half of a dual instruction.
  void join(const Inst &I) {
    for (Operand Op : I.defs())
      Results[0][Results[0][0].isPhys()] = Op;
  }
  /// How many instructions back the nearest source of I was made, or 0.
  unsigned distanceTo(const Inst &I) const {
    for (unsigned Age = 0; Age != Count; ++Age)
      for (Operand Op : I.uses())
        if (Op.overlaps(Results[Age][0]) || Op.overlaps(Results[Age][1]))
          return Age + 1;
    return 0;
  }
  /// Forgets the result at that distance and all before it.
  void retire(unsigned Distance) { Count = std::min(Count, Distance - 1); }

private:
  static constexpr unsigned MaxDepth = 4;
  std::array<std::array<Operand, 2>, MaxDepth> Results;
  unsigned Depth, Count = 0;
};

class HintWriter {
public:
  HintWriter(MachineFunction &MF, std::vector<Inst *> &Out)
      : MF(MF), T(MF.Machine), L(T.limits()), Out(Out), Vector(L.VectorDelays),
        Transcendental(L.TranscendentalDelays) {}
  void rewrite(ArrayRef<Inst *> Insts);

private:
  size_t addVector(ArrayRef<Inst *> Rest);
  size_t addOthers(ArrayRef<Inst *> Rest);
  void delay(unsigned Producer, uint32_t Location);
  uint64_t clauseKind(const Inst &I) const;

  MachineFunction &MF;
  const Target &T;
  const Limits &L;
  std::vector<Inst *> &Out;
  Pipeline Vector, Transcendental;
  Inst *HalfUsed = nullptr; ///< A delay with room for a second producer.
  unsigned Since = 0;       ///< The instructions that have followed it.
};

void HintWriter::delay(unsigned Producer, uint32_t Location) {
  if (HalfUsed && Since <= L.DelayReach) {
    (*std::exchange(HalfUsed, nullptr))[0].Value |=
        depositBits(Since, hw::DelaySkipBits) |
        depositBits(Producer, hw::SecondDelayBits);
    return;
  }
  HalfUsed = MF.create(Job::Delay, {}, Operand::imm(Producer));
  HalfUsed->Location = Location;
  Out.push_back(HalfUsed);
  Since = 0;
}

/// Adds one vector instruction or a pair, and returns how many that is.
size_t HintWriter::addVector(ArrayRef<Inst *> Rest) {
  bool IsPair = (Rest[0]->Flags & flag::PairedWithNext) && Rest.size() > 1 &&
                T.info(Rest[1]->Op).CanPair;
  ArrayRef<Inst *> Issued = Rest.take_front(IsPair ? 2 : 1);
  // Producers are numbered from 1: the vector unit's, then the others.
  for (auto [Source, Base] :
       {std::pair(&Transcendental, L.VectorDelays), std::pair(&Vector, 0U)}) {
    unsigned Nearest = ~0U;
    for (const Inst *I : Issued)
      Nearest = std::min(Nearest, Source->distanceTo(*I) - 1);
    if (Nearest == ~0U)
      continue;
    delay(Base + Nearest + 1, Rest[0]->Location);
    Source->retire(Nearest + 1);
  }
  bool IsSlow = T.info(Rest[0]->Op).is(trait::Transcendental);
  (IsSlow ? Transcendental : Vector).push(*Rest[0]);
  if (IsPair)
    Vector.join(*Rest[1]);
  appendFew(Out, Issued);
  ++Since;
  return Issued.size();
}

/// Loads with the same kind may share a clause; 0 for none.
uint64_t HintWriter::clauseKind(const Inst &I) const {
  const InstrInfo &Info = T.info(I.Op);
  bool HasSeparateAddresses = I.NumOperands > Info.NumOperands;
  if (Info.RunsOn != Unit::VMEM || !Info.NumDefs || Info.is(trait::Stores) ||
      (HasSeparateAddresses && T.has(Feature::ImageClauseFault)))
    return 0;
  return Info.Traits & (trait::IsGlobal | trait::IsScratch | trait::IsBuffer |
                        trait::IsImage | trait::Samples);
}

/// Adds one other instruction or a run of loads, and returns how many that is.
size_t HintWriter::addOthers(ArrayRef<Inst *> Rest) {
  size_t Count = 1;
  if (uint64_t Kind = clauseKind(*Rest[0]))
    while (Count < std::min<size_t>(Rest.size(), L.LongestClause) &&
           clauseKind(*Rest[Count]) == Kind)
      ++Count;
  if (Count >= L.ShortestClause)
    Out.push_back(MF.create(Job::Clause, {}, Operand::imm(Count - 1)));
  appendFew(Out, Rest.take_front(Count));
  ++Since;
  // What sends registers elsewhere waits for all results, and so may a wait.
  if (T.info(Rest[0]->Op).RunsOn != Unit::SALU) {
    Vector.retire(1);
    Transcendental.retire(1);
    HalfUsed = nullptr;
  }
  return Count;
}

void HintWriter::rewrite(ArrayRef<Inst *> Insts) {
  while (!Insts.empty())
    Insts = Insts.drop_front(L.VectorDelays &&
                                     T.info(Insts[0]->Op).RunsOn == Unit::VALU
                                 ? addVector(Insts)
                                 : addOthers(Insts));
}

} // namespace

void insertHints(MachineFunction &MF) {
  if (!MF.Machine.has(Job::Clause))
    return;
  std::vector<Inst *> Insts;
  for (MachineBlock &Block : MF.Blocks) {
    Insts.clear();
    HintWriter(MF, Insts).rewrite(Block.Insts);
    if (Insts.size() != Block.Insts.size())
      Block.Insts = Insts;
  }
}

} // namespace gfxgen
