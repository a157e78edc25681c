#include "Select/Values.h"

using namespace llvm;

namespace gfxgen {

Operand ValueEmitter::operandOf(Ref Value) {
  const Node &N = G[Value];
  if (N.InBlock || Value == NoRef)
    return Operands[Value];
  if (N.IsBool)
    return Operand::imm(-N.Args[0], Machine.maskSize());
  if (N.Size <= 2)
    return Out.constant(N.constant(), N.Size);
  Operand Junk = MF.newRegister(Bank::Vector, N.Size);
  Out.append(Opcode::UNDEF, Junk, {});
  return Junk;
}

Operand ValueEmitter::operandOf(Source From) {
  Operand Result = operandOf(From.Value);
  if (From.HighElement == From.Value && Result.isVirt()) {
    // Both lanes read one register, so its neighbour in the pair may be any.
    const bool IsHigh = Result.Offset % 2;
    if (Result.Offset - IsHigh + 2U <= MF.Registers[Result.Value].Size) {
      Result.Offset -= IsHigh;
      Result.Size = 2;
      From.Mods |= IsHigh ? mod::LoFromHi : mod::HiFromLo;
    } else {
      Operand Pair = MF.newRegister(MF.bankOf(Result), 2);
      Out.copy(Pair.slice(0), Result);
      Result = Pair;
      From.Mods |= mod::HiFromLo;
    }
  } else if (From.HighElement) {
    Operand High = operandOf(From.HighElement);
    Result =
        joinOperands({Result, High}, Out.isVector(Result) || Out.isVector(High)
                                         ? Bank::Vector
                                         : Bank::Scalar);
  }
  Result.Mods = From.Mods;
  return Result;
}

void ValueEmitter::copyInto(Operand To, Ref Value) {
  const Node &N = G[Value];
  if (N.Code == Op::undefined) {
    Out.append(Opcode::UNDEF, To, {});
  } else if (N.isConstant() && !N.IsBool) {
    Out.copyConstant(To, N.constant());
  } else if (!isBuiltInPlace(Value)) {
    Out.copy(To, operandOf(Value));
  } else {
    copyArgsInto(To, Value);
  }
}

void ValueEmitter::copyArgsInto(Operand To, Ref Value) {
  unsigned Filled = 0;
  for (Ref Part : G.args(Value)) {
    copyInto(To.slice(Filled, G[Part].Size), Part);
    Filled += G[Part].Size;
  }
}

Operand ValueEmitter::inVectors(Ref Value) {
  if (G[Value].isConstant() && !G[Value].IsBool)
    return Out.vectorConstant(G[Value].constant(), G[Value].Size);
  if (!isBuiltInPlace(Value))
    return Out.inBank(Bank::Vector, operandOf(Value));
  if (const std::pair Here(Value, Out.currentBlock());
      std::exchange(LastBuilt, Here) != Here)
    copyInto(LastTuple = MF.newRegister(Bank::Vector, G[Value].Size), Value);
  return LastTuple;
}

Operand ValueEmitter::joinOperands(ArrayRef<Operand> Parts, Bank File) {
  Operand Whole = Parts.front();
  bool InOrder = Whole.isVirt() && MF.bankOf(Whole) == File;
  for (Operand Part : Parts.drop_front()) {
    InOrder &= Part == Whole.slice(Whole.Size, Part.Size);
    Whole.Size += Part.Size;
  }
  if (InOrder && Out.isAligned(Whole))
    return Whole;
  Whole = MF.newRegister(File, Whole.Size);
  unsigned Filled = 0;
  for (Operand Part : Parts) {
    Out.copy(Whole.slice(Filled, Part.Size), Part);
    Filled += Part.Size;
  }
  return Whole;
}

} // namespace gfxgen
