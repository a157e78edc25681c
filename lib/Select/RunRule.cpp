// Emits the steps of a rule that has matched.

#include "Select/Values.h"

using namespace llvm;

namespace gfxgen {
namespace {

class RuleRunner {
public:
  RuleRunner(ValueEmitter &S, const Rule &Chosen, const Ref *Bound,
             const Node &Root)
      : S(S), Out(S.Out), Chosen(Chosen), Bound(Bound), Root(Root) {}

  Operand run() {
    for (auto [Index, Step] : enumerate(Chosen.steps()))
      runStep(Step, Index);
    return Root.Size ? resolve(Chosen.Result, Root.Size) : Operand();
  }

private:
  /// Not an Operand, so that the unused entries cost nothing.
  union StepValue {
    StepValue() {}
    Operand Results[3];
    uint64_t Constant;
  };

  std::optional<uint64_t> constantOf(const RuleArg &Arg) const {
    uint64_t Value = Arg.Value;
    if (Arg.Kind == ArgKind::Bound && !S.G[Bound[Value]].InBlock)
      Value = S.G[Bound[Value]].constant();
    else if (Arg.Kind == ArgKind::Step &&
             Chosen.steps()[Value].Kind == StepKind::Operation)
      Value = Values[Value].Constant;
    else if (Arg.Kind != ArgKind::Constant)
      return std::nullopt;
    return Arg.Part == ArgPart::High ? Value >> 32 : Value;
  }

  Operand resolve(const RuleArg &Arg, unsigned Size) {
    const bool IsHalf = Arg.Part == ArgPart::Low || Arg.Part == ArgPart::High;
    Operand Value;
    if (Arg.Kind == ArgKind::None)
      return Value;
    if (Arg.Kind == ArgKind::Register)
      return Operand::phys(Arg.Value, Size);
    if (Arg.Kind == ArgKind::Bound && !IsHalf)
      return S.operandOf(Bound[Arg.Value]);
    if (std::optional<uint64_t> Constant = constantOf(Arg))
      return Out.constant(*Constant, IsHalf ? 1 : Size);
    if (Arg.Kind == ArgKind::Bound)
      Value = S.operandOf(S.halfOf(Bound[Arg.Value], Arg.Part));
    else
      Value =
          Values[Arg.Value].Results[Arg.Part == ArgPart::ThirdResult
                                        ? 2
                                        : Arg.Part == ArgPart::SecondResult];
    return IsHalf && Value.Size > 1 ? Value.slice(Arg.Part == ArgPart::High)
                                    : Value;
  }

  Operand sourceFor(const RuleArg &Arg, const OperandInfo &Info,
                    Selects Parts) {
    std::optional<uint64_t> Constant = constantOf(Arg);
    const bool IsPacked = Info.Mods & mod::HiFromLo;
    Operand Value;
    if (Info.isTied() && Arg.Kind == ArgKind::Bound &&
        S.G[Bound[Arg.Value]].Code == Op::undefined) {
      Value = Out.newResult(Info);
      Out.append(Opcode::UNDEF, Value, {});
    } else if (Constant && Info.accepts(accept::Bits)) {
      Value = Operand::imm(*Constant);
    } else if (Constant && IsPacked && Info.Type == OperandType::V2F32 &&
               *Constant >> 32 == uint32_t(*Constant)) {
      Value = Operand::imm(*Constant, 2);
      Value.Mods = mod::HiFromLo;
    } else if (Arg.Kind == ArgKind::Bound && Arg.Part == ArgPart::Whole) {
      Value = S.operandOf(S.absorb(Bound[Arg.Value], Info, Parts));
      // An instruction would read a constant pair as one number.
      if (Value.isImm() && Info.Type == OperandType::V2F32)
        Value = Out.inBank(Bank::Scalar, Value);
    } else {
      Value = resolve(Arg, S.Machine.sizeOf(Info));
    }
    if (Arg.Mods & mod::Abs)
      Value.Mods &= ~(mod::Abs | mod::Neg);
    Value.Mods ^= Arg.Mods;
    return Value;
  }

  bool usesSecondResult(unsigned Index) const {
    auto Uses = [&](const RuleArg &Arg) {
      return Arg.Part == ArgPart::SecondResult && Arg.Value == Index;
    };
    return Uses(Chosen.Result) || any_of(Chosen.steps(), [&](auto &Step) {
             return any_of(argsOf(Step), Uses);
           });
  }

  void runInstruction(const RuleStep &Step, unsigned Index) {
    const Opcode Op = S.opcodeOf(Step);
    const InstrInfo &Info = S.Machine.info(Op);
    const Selects Parts = S.selectsOf(Chosen, Step, Bound);
    Operand Sources[OperationInfo::MaxArgs];
    for (auto [Position, Arg] : enumerate(argsOf(Step)))
      Sources[Position] = sourceFor(Arg, Info.source(Position), Parts);
    // Lanes whose last source, a descriptor, differs must take turns.
    SmallVector<Operand *, 1> Shared;
    if (Info.is(trait::TracesRays) &&
        S.G[Bound[argsOf(Step).back().Value]].Varies == Uniformity::Divergent)
      Shared = {&Sources[Step.NumArgs - 1]};
    const Waterfall Loop(Out, Shared);
    Operand *Results = Values[Index].Results;
    for (unsigned Def = 0; Def != Info.NumDefs; ++Def) {
      const bool Dropped = Def == 1 && S.Machine.has(Feature::NullRegister) &&
                           !usesSecondResult(Index);
      Results[Def] = Dropped ? Operand() : Out.newResult(Info.operand(Def));
    }
    Inst *Made = Out.emit(Op, {Results, Info.NumDefs}, {Sources, Step.NumArgs},
                          Step.Flags);
    if (S.Rules.Fired)
      S.MF.Origins[Made] = Chosen.origin();
    if (Info.is(trait::Loads) && hasProperty(Root.Code, property::ReadsLds))
      Made->Memory = {.Spaces = space::Lds, .Alias = uint16_t(Root.Imm)};
    Loop.end();
    // Lanes that have left a loop keep a copy, which later rounds do not touch.
    if (Info.is(trait::IgnoresExec) &&
        S.Plan.Blocks[S.Block].FirstWaiting != NoBlock) {
      const Operand Kept = S.MF.newRegister(Bank::Vector, Results[0].Size);
      Out.copy(Kept, std::exchange(Results[0], Kept));
    }
    // Accumulation registers cannot be spilled, so nothing stays in them.
    if (Info.is(trait::IsMatrix))
      Results[0] = Out.inBank(Bank::Vector, Results[0]);
  }

  void runStep(const RuleStep &Step, unsigned Index) {
    std::span<const RuleArg> Args = argsOf(Step);
    switch (Step.Kind) {
    case StepKind::Instruction:
      return runInstruction(Step, Index);
    case StepKind::Operation: {
      uint64_t Given[Node::InlineArgs] = {};
      for (auto [Value, Arg] : zip(Given, Args))
        Value = *constantOf(Arg);
      Values[Index].Constant =
          *fold(Op(Step.Code), Given[0], Given[1], Given[2]);
      return;
    }
    case StepKind::IntoScc:
      return S.putInScc(Bound[Args[0].Value]);
    case StepKind::IntoRegister:
      Values[Index].Results[0] = Operand::phys(Step.Code);
      if (const Operand Given = resolve(Args[0], 1); Given.isImm())
        Out.copy(Operand::phys(Step.Code), Given);
      else
        Out.copy(Operand::phys(Step.Code), Out.inBank(Bank::Scalar, Given));
      return;
    case StepKind::Tuple: {
      SmallVector<Operand> Parts;
      for (const RuleArg &Arg : Args)
        Parts.push_back(resolve(Arg, 1));
      for (Operand &Part : Parts)
        if (Part.isNone())
          Out.append(Opcode::UNDEF,
                     Part = S.MF.newRegister(bankFor(Root.Varies), 1), {});
      Values[Index].Results[0] = S.joinOperands(Parts, bankFor(Root.Varies));
    }
    }
  }

  ValueEmitter &S;
  Emitter &Out;
  const Rule &Chosen;
  const Ref *Bound;
  const Node &Root;
  StepValue Values[Rule::MaxSteps];
};

} // namespace

Operand ValueEmitter::runRule(const Rule &Chosen, const Ref *Bound,
                              const Node &Root) {
  Rules.fire(Chosen);
  return RuleRunner(*this, Chosen, Bound, Root).run();
}

void ValueEmitter::putInScc(Ref Value) {
  if (Out.InScc == Value)
    return;
  RuleMatch M = newMatch();
  if (const Rule *Test = testFor(Value, M))
    runRule(*Test, M.Bound, Node());
  else
    Out.emit(Machine.opcode(Job::MaskAnd), Out.newMask(),
             {operandOf(Value), Machine.exec()});
  Out.InScc = Value;
}

} // namespace gfxgen
