// The forward pass: emits each needed node by its rule, or as a builtin.

#include "Select/Select.h"

#include "Select/Choose.h"
#include "Select/Transfers.h"

using namespace llvm;

namespace gfxgen {
namespace {

class Selector : ValueEmitter {
public:
  using ValueEmitter::ValueEmitter;
  void run(Selection Picked);

private:
  Operand stackAddress(unsigned Register);
  Operand emitIndexed(Ref Value);
  Operand emitBuiltin(Ref Value);
  bool fillsInactiveLanes(Ref Value) const;
  void emitInputs(const Selection &Picked);

  ControlEmitter Control{*this};
  ExecModes Modes{*this, Control};
  SmallVector<Operand> Results; ///< Of the latest transfer.
};

Operand Selector::stackAddress(unsigned Register) {
  if (Machine.stackScale() == 1) {
    Operand Copy = MF.newRegister(Bank::Scalar, 1);
    Out.copy(Copy, Operand::phys(Register));
    return Copy;
  }
  return Out.compute(
      Job::ScalarShiftRight,
      {Operand::phys(Register), Operand::imm(Log2_32(Machine.stackScale()))});
}

Operand Selector::emitIndexed(Ref Value) {
  const Node &N = G[Value];
  const bool Writes = N.Code == Op::insert_indexed;
  SmallVector<Operand, 2> Sources;
  for (const Ref Arg : reverse(G.args(Value).drop_front()))
    Sources.push_back(Out.inBank(Bank::Vector, operandOf(Arg)));
  const Operand Result = MF.newRegister(Bank::Vector, N.Size);
  Out.copy(Operand::phys(reg::M0), operandOf(N.Args[0]));
  Out.emit(Machine.opcode(Writes ? Job::IndexedWrite : Job::IndexedRead),
           Result, Sources);
  // The indexing mode keeps its own bits in M0.
  Out.forgetM0();
  return Result;
}

Operand Selector::emitBuiltin(Ref Value) {
  const Node &N = G[Value];
  auto NewRegister = [&] {
    return N.IsBool ? Out.newMask() : MF.newRegister(bankFor(N.Varies), N.Size);
  };
  auto CopyOf = [&](Operand From) {
    Operand To = NewRegister();
    Out.copy(To, From);
    return To;
  };
  switch (N.Code) {
  case Op::lo:
  case Op::hi:
  case Op::slice:
    return Out.part(operandOf(N.Args[0]), N.Code == Op::hi ? 1 : N.Imm, N.Size);
  case Op::pair:
    if (G[N.Args[0]].InBlock && G[N.Args[1]].InBlock)
      return joinOperands({operandOf(N.Args[0]), operandOf(N.Args[1])},
                          bankFor(N.Varies));
    [[fallthrough]];
  case Op::tuple:
  case Op::detach: {
    Operand Whole = NewRegister();
    copyArgsInto(Whole, Value);
    return Whole;
  }
  case Op::extract_indexed:
  case Op::insert_indexed:
    return emitIndexed(Value);
  case Op::prefer_scalar:
    return Out.inBank(bankFor(N.Varies), operandOf(N.Args[0]));
  case Op::get:
    return CopyOf(Control.variableRegister(N.Imm));
  case Op::set:
    Control.emitSet(N);
    return {};
  case Op::input:
    return Operands[Value];
  case Op::read_register:
    return CopyOf(Operand::phys(N.Imm, N.Size));
  case Op::trap_temporary:
    return CopyOf(Operand::phys(reg::TTMP0 + G[N.Args[0]].constant()));
  case Op::write_register:
    Out.copy(Operand::phys(N.Imm, G[N.Args[0]].Size),
             Out.inBank(Bank::Scalar, operandOf(N.Args[0])));
    return {};
  case Op::symbol: {
    Operand Address = NewRegister();
    Out.append(N.Size == 1 ? Machine.opcode(Job::ScalarMove)
                           : Opcode::PC_ADDRESS,
               Address, Operand::make(OperandKind::Symbol, N.Imm));
    return Address;
  }
  case Op::frame_base:
    return stackAddress(MF.frameRegister());
  case Op::stack_top:
    return stackAddress(MF.Abi.StackPointer);
  case Op::set_stack_top:
    Out.emit(Machine.opcode(Job::ScalarMultiply),
             Operand::phys(MF.Abi.StackPointer),
             {operandOf(N.Args[0]), Operand::imm(Machine.stackScale())});
    return {};
  case Op::load:
  case Op::store:
  case Op::atomic:
    return emitAccess(*this, Value);
  case Op::instruction:
  case Op::effect:
    return emitChosen(*this, Value);
  case Op::result:
    return Results[N.Imm];
  case Op::call:
  case Op::leave:
  case Op::inline_asm:
    Results = emitTransfer(*this, Modes, Value);
    return {};
  default:
    return Modes.emitLaneOperation(Value);
  }
}

bool Selector::fillsInactiveLanes(Ref Value) const {
  return any_of(G.Nodes, [&](const Node &N) {
    return N.Code == Op::set_inactive && N.Args[1] == Value;
  });
}

/// All inputs arrive at once, and then move to registers that can go anywhere.
void Selector::emitInputs(const Selection &Picked) {
  SmallVector<Ref> Inputs;
  SmallVector<Operand> Arrivals;
  for (Ref Value : G.Blocks.front().Nodes) {
    const Node &N = G[Value];
    if (N.Code != Op::input || !Picked.Needed[Value])
      continue;
    Inputs.push_back(Value);
    Arrivals.push_back(MF.newRegister(bankFor(N.Varies), N.Size, N.Imm));
  }
  Out.append(Opcode::ENTRY, Arrivals, {});
  for (Bank File : {Bank::Scalar, Bank::Vector}) {
    if (File == Bank::Vector)
      Modes.emitFirstLanes();
    for (auto [Value, Arrival] : zip(Inputs, Arrivals)) {
      if (MF.bankOf(Arrival) != File)
        continue;
      Operands[Value] = MF.newRegister(File, Arrival.Size);
      if (File == Bank::Vector && MF.Abi.IsChained && fillsInactiveLanes(Value))
        Modes.copyAllLanes(Operands[Value], Arrival);
      else
        Out.copy(Operands[Value], Arrival);
    }
  }
}

void Selector::run(Selection Picked) {
  MF.Registers.reserve(Picked.Choices.size() * 3 / 2);
  MF.Blocks.reserve(G.Blocks.size() * 3 / 2);
  for (Block = 0; Block != G.Blocks.size(); ++Block) {
    Control.emitEntry();
    MF.Blocks.back().Insts.reserve(G.Blocks[Block].Nodes.size() + 4);
    if (!Block)
      emitInputs(Picked);
    if (Block == Plan.Lanes.FirstWithoutHelpers)
      Modes.stopHelpers();
    for (Ref Value : G.Blocks[Block].Nodes) {
      if (!Picked.Needed[Value])
        continue;
      const auto [Chosen, FirstBound] = Picked.Choices.back();
      Picked.Choices.pop_back();
      Out.Location = G.location(Value);
      if (!Plan.Lanes.Modes.empty())
        Modes.enterMode(Plan.Lanes.Modes[Value]);
      Operands[Value] =
          Chosen ? runRule(*Chosen, Picked.BoundValues.data() + FirstBound,
                           G[Value])
                 : emitBuiltin(Value);
      if (G.UsesGraphics)
        Modes.finishNodeInMode(Value);
    }
    Modes.enterMode(LaneMode::Usual);
    Out.Location = G.Blocks[Block].Location;
    Control.emitExit();
  }
  Modes.emitEarlyExit();
  Control.resolveLabels();
}

} // namespace

Expected<MachineFunction>
selectInstructions(Graph &&Source, const RuleSet &Rules, const WavePlan &Plan) {
  const Graph G(std::move(Source));
  Expected<Selection> Picked = chooseRules(G, Rules, Plan);
  if (!Picked)
    return Picked.takeError();
  MachineFunction MF(G);
  Selector(G, Rules, Plan, MF).run(std::move(*Picked));
  return MF;
}

} // namespace gfxgen
