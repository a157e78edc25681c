// Memory instructions. One that needs in scalar registers a descriptor that
// differs between lanes runs in a waterfall.

#include "Machine/Sources.h"
#include "Select/Values.h"
#include "Target/AddressSpace.h"

using namespace llvm;

namespace gfxgen {

/// An atomic whose result nothing reads returns none, if it has the choice.
static Operand newResult(MachineFunction &MF, const Node &N,
                         const InstrInfo &Info) {
  if (!N.Size || (!N.Uses && Info.operand(0).accepts(accept::Absent)))
    return {};
  return MF.newRegister(Info.operand(0).accepts(accept::Vgpr) ? Bank::Vector
                                                              : Bank::Scalar,
                        N.Size);
}

static void fillData(ValueEmitter &Values, Ref Value, SourcesByRole &Sources) {
  const Graph &G = Values.G;
  const Ref Data = G.arg(Value, access::Data);
  const Ref More = G.arg(Value, access::Data1);
  if (More && !Sources.has(Role::Data1)) {
    const unsigned Half = G[Data].Size;
    const Operand Both = Values.MF.newRegister(Bank::Vector, 2 * Half);
    Values.copyInto(Both.slice(0, Half), Data);
    Values.copyInto(Both.slice(Half, Half), More);
    Sources[Role::Data] = Both;
    return;
  }
  if (Data)
    Sources[G[Value].Code == Op::load ? Role::Old : Role::Data] =
        Values.inVectors(Data);
  if (More)
    Sources[Role::Data1] = Values.inVectors(More);
}

/// A 64-bit address, for the later parts of an access that has no offsets.
static Operand advanced(Emitter &Out, Operand Address, unsigned Bytes) {
  const Operand Sum = Out.MF.newRegister(Bank::Vector, 2),
                Carry = Out.newMask();
  Out.emit(Out.Machine.opcode(Job::VectorAddLow), {Sum.slice(0), Carry},
           {Operand::imm(Bytes), Address.slice(0)});
  Out.emit(Out.Machine.opcode(Job::VectorAddHigh),
           {Sum.slice(1), Out.newMask()},
           {Operand::imm(0), Address.slice(1), Carry});
  return Sum;
}

Operand emitAccess(ValueEmitter &Values, Ref Value) {
  const Graph &G = Values.G;
  MachineFunction &MF = Values.MF;
  const Node &N = G[Value];
  const Access &What = G.Accesses[N.Imm];
  AccessForm Form = formOf(G, N);
  const InstrInfo &Info = G.Machine.info(Form.Op);
  SourcesByRole Sources(Info);
  SmallVector<Operand *, 2> Shared;
  const auto FillScalar = [&](Role Name, unsigned Index) {
    if (const Ref Arg = G.arg(Value, Index)) {
      Sources[Name] = Values.operandOf(Arg);
      if (G[Arg].Varies == Uniformity::Divergent)
        Shared.push_back(&Sources[Name]);
    }
  };

  RuleMatch M = Values.newMatch();
  const AddressMode &Mode = Values.absorbAddress(Value, M);
  M.Rules.fire(Mode);
  for (unsigned Index = 0; Index != Mode.NumBound; ++Index)
    Sources[Mode.Roles[Index]] = Values.operandOf(M.Bound[Index]);
  if (Mode.Frame)
    Sources[*Mode.Frame] = Operand::phys(MF.frameRegister());
  if (Sources.has(Role::Resource))
    Sources[Role::Resource] = Operand::phys(MF.Abi.StackDescriptor, 4);
  FillScalar(routeOf(G, N).Descriptor, access::Descriptor);
  FillScalar(Role::SAddr, access::ScalarOffset);
  Operand &PerLane = Sources[Role::VAddr];
  uint32_t Flags = What.Flags | (PerLane.isNone() ? 0 : flag::Offen);
  if (const Ref Index = G.arg(Value, access::Index)) {
    Flags |= flag::Idxen;
    const Operand First = Values.operandOf(Index);
    PerLane = PerLane.isNone()
                  ? First
                  : Values.joinOperands({First, PerLane}, Bank::Vector);
  }
  if (Sources.has(Role::DataFormat))
    Sources[Role::DataFormat] = Operand::imm(What.Format);
  fillData(Values, Value, Sources);

  uint32_t Offset = What.Offset;
  if (What.PairStride) {
    const unsigned Unit = pairUnit(What, G.Machine);
    Offset = Offset / Unit | (Offset + What.PairStride) / Unit << 8;
  }
  if (What.Space == addrspace::Region)
    Values.Out.copy(Operand::phys(reg::M0), Operand::imm(G.Info.GdsBytes));
  const Waterfall Loop(Values.Out, Shared);
  const Operand Result = newResult(MF, N, Info);
  const Operand Start = PerLane;
  for (unsigned Done = 0;; Form = formOf(G, N, Done)) {
    if (Done && !Info.MaxOffset)
      PerLane = advanced(Values.Out, Start, Done);
    else
      Sources[Role::Offset] = Operand::imm(Offset + Done);
    const Operand Part = Form.Bytes == What.Bytes
                             ? Result
                             : Result.slice(Done / 4, Form.Bytes / 4);
    Values.Out
        .emit(Form.Op, {&Part, Info.NumDefs}, Sources.inOrder(),
              Flags & Info.Flags)
        ->Memory = What.Memory;
    Done += Form.Bytes;
    if (Done == What.Bytes)
      break;
  }
  Loop.end();
  return Result;
}

Operand emitChosen(ValueEmitter &Values, Ref Value) {
  const Graph &G = Values.G;
  Emitter &Out = Values.Out;
  const Node &N = G[Value];
  const ChosenInstruction &What = G.Chosen[N.Imm];
  const InstrInfo &Info = G.Machine.info(What.Op);
  SmallVector<Operand, 16> Sources(N.NumArgs);
  SmallVector<Operand *> Shared;
  for (auto [Index, Arg] : enumerate(G.args(Value))) {
    Sources[Index] = Values.isBuiltFor(Arg, Info.source(Index))
                         ? Values.inVectors(Arg)
                         : Values.operandOf(Arg);
    if (G[Arg].Varies == Uniformity::Divergent && !G[Arg].IsBool &&
        !Info.source(Index).accepts(accept::Vgpr))
      Shared.push_back(&Sources[Index]);
  }
  const Waterfall Loop(Out, Shared);
  const Operand Result = newResult(Values.MF, N, Info);
  Out.emit(What.Op, {&Result, Info.NumDefs}, Sources, What.Flags)->Memory =
      What.Memory;
  // A later round reads the coordinates in the lanes of earlier ones.
  if (!Shared.empty() && Info.is(trait::NeedsQuads))
    Out.append(Opcode::KEEP_ALIVE, {}, Sources);
  Loop.end();
  return Result;
}

} // namespace gfxgen
