// The function is encoded with short branches. In the rare case that one cannot
// reach its block, it is marked and the function is encoded again.

#include "Emit/Encode.h"

#include "Machine/Branches.h"
#include "Machine/Print.h"
#include "Machine/Sequences.h"
#include "Machine/Syntax.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace gfxgen {
namespace {

/// An instruction with its operands, outside any function.
template <size_t NumOperands> struct LooseInst {
  LooseInst(Opcode Op, uint8_t NumDefs,
            std::array<Operand, NumOperands> Operands)
      : Head{Op, NumDefs, NumOperands}, Operands(Operands) {}
  Inst Head;
  std::array<Operand, NumOperands> Operands;
};

constexpr size_t TextBufferBytes = 1024, UsualLineBytes = 48;

struct Branch {
  uint32_t Block;
  uint32_t At = 0;   ///< The word of the distance.
  uint32_t From = 0; ///< The word from which it counts.
  bool IsLong = false;
  bool IsPadded = false;
  int32_t Distance = 0; ///< In words, as the last attempt found it.
};

class Encoder {
public:
  Encoder(const MachineFunction &MF, unsigned Number)
      : MF(MF), T(MF.Machine), Number(Number), OS(Result.Text) {}
  Expected<EncodedFunction> run(TextKind Wanted);

private:
  void findLabels();
  void encodeBlocks();
  void encodeBlock(const MachineBlock &Block);
  bool encodePair(const Inst &First, const Inst &Second);
  void encodeBranch(const Inst &I);
  void encodeLongBranch(const Inst &I, Branch &B);
  void encodeRaw(const Inst &I);
  void encode(const Inst &I);
  template <typename... Operands>
  void encode(Opcode Op, unsigned NumDefs, Operands... List) {
    encode(LooseInst<sizeof...(List)>(Op, NumDefs, {List...}).Head);
  }
  bool pack(const Match &M, uint32_t *Words) const;
  void addLiteral(const Match &M);
  void print(const Match &M);
  void endLine(ArrayRef<uint32_t> Listed);
  bool isFaulty(int32_t Distance) const {
    return Distance == int32_t(hw::FaultyBranchDistance) &&
           T.has(Feature::BranchDistanceFault);
  }
  void printLabel(uint32_t Block) { OS << ".LBB" << Number << '_' << Block; }
  void noteLine(const Inst &I);
  bool settleBranches();
  void fail(const Inst &I, StringRef Why);

  const MachineFunction &MF;
  const Target &T;
  const Opcode ReadPc = T.opcode(Job::ReadPc);
  unsigned Number;
  EncodedFunction Result;
  raw_string_ostream OS;
  TextKind Text = TextKind::None;
  SmallVector<uint32_t, 0> Words;
  std::vector<uint32_t> BlockStarts;
  std::vector<bool> IsLabelled;
  std::vector<Branch> Branches;
  /// The words of the labels of inline assembly, in this attempt and the last.
  DenseMap<uint32_t, uint32_t> AsmLabels, EarlierAsmLabels;
  bool AsmBranchFails = false;
  size_t NextBranch = 0;
  size_t PcWord = 0; ///< What the last S_GETPC_B64 gave.
  uint32_t Location = 0;
  std::string Failure;
};

void Encoder::fail(const Inst &I, StringRef Why) {
  if (!Failure.empty())
    return;
  raw_string_ostream Message(Failure);
  Message << Why << ": ";
  printInst(Message, MF, I);
}

/// Adds the instruction's bits to Out. False if a number does not fit.
bool Encoder::pack(const Match &M, uint32_t *Out) const {
  for (unsigned Index = 0; Index != Form::FixedWords; ++Index)
    Out[Index] |= M.Chosen->Bits[Index];
  bool Fits = true;
  for (const Field &F : M.Chosen->fields()) {
    uint32_t Value = M.valueOf(F);
    if (!Value)
      continue;
    if (F.Kind == FieldKind::Unsigned || F.Kind == FieldKind::Signed)
      Fits &= fitsField(F, Value);
    uint64_t Mask = (uint64_t(1) << F.Width) - 1;
    Out[F.Lo / 32] |= (Value >> F.Shift & Mask) << (F.Lo % 32);
  }
  return Fits;
}

void Encoder::addLiteral(const Match &M) {
  Operand Op = *M.Literal;
  if (Op.isImm()) {
    // An operand is the first member of its entry.
    size_t Index =
        reinterpret_cast<const MatchedOperand *>(M.Literal) - M.Operands;
    return Words.push_back(literalBits(Op, M.Info->operand(Index).Type));
  }
  SymbolUse Use = MF.Symbols[Op.Value];
  if (Use.Part != SymbolPart::Abs32Lo && Use.Part != SymbolPart::Abs32Hi)
    Use.Addend += 4 * int64_t(Words.size() - PcWord);
  Result.Fixups.push_back({uint32_t(4 * Words.size()), Use});
  Words.push_back(0);
}

void Encoder::print(const Match &M) {
  printAssembly(OS, M, [&](Operand Op) {
    if (Op.Kind == OperandKind::Block)
      printLabel(Op.Value);
    else
      printSymbolUse(OS, Result.Fixups.back().Symbol);
  });
}

void Encoder::endLine(ArrayRef<uint32_t> Listed) {
  if (Text == TextKind::Listing) {
    OS << " ;";
    for (const uint32_t Word : Listed) {
      // All eight digits at once: a nibble to each byte, then its character.
      constexpr uint64_t Ones = 0x0101010101010101;
      uint64_t Nibbles = Word;
      Nibbles = (Nibbles | Nibbles << 16) & 0x0000ffff0000ffff;
      Nibbles = (Nibbles | Nibbles << 8) & 0x00ff00ff00ff00ff;
      Nibbles = (Nibbles | Nibbles << 4) & 15 * Ones;
      const uint64_t IsLetter = (Nibbles + 6 * Ones) >> 4 & Ones;
      const support::ubig64_t Bytes(Nibbles + '0' * Ones +
                                    ('A' - '9' - 1) * IsLetter);
      OS << ' ' << StringRef(reinterpret_cast<const char *>(&Bytes), 8);
    }
  }
  OS << '\n';
}

void Encoder::encode(const Inst &I) {
  Match M(MF, I);
  uint32_t Bits[Form::MaxWords] = {};
  if (!M.choose(T))
    return fail(I, "no encoding takes these operands");
  if (!pack(M, Bits))
    return fail(I, "a number does not fit its field");
  size_t Start = Words.size();
  for (unsigned Index = 0; Index != M.Chosen->Bytes / 4U; ++Index)
    Words.push_back(Bits[Index]);
  if (M.Literal)
    addLiteral(M);
  if (I.Op == ReadPc)
    PcWord = Words.size();
  if (Text == TextKind::None)
    return;
  OS << '\t';
  print(M);
  endLine(ArrayRef(Words).drop_front(Start));
}

bool Encoder::encodePair(const Inst &First, const Inst &Second) {
  return matchPair(MF, First, Second, [&](const Match &X, const Match &Y) {
    uint32_t Bits[Form::MaxWords] = {};
    pack(X, Bits);
    pack(Y, Bits);
    size_t Start = Words.size();
    Words.append(Bits, Bits + X.Chosen->Bytes / 4);
    if (X.Literal || Y.Literal)
      addLiteral(X.Literal ? X : Y);
    if (Text == TextKind::None)
      return;
    OS << '\t';
    print(X);
    OS << " :: ";
    print(Y);
    endLine(ArrayRef(Words).drop_front(Start));
  });
}

void Encoder::encodeRaw(const Inst &I) {
  const AssembledCode &Code = MF.RawCode[I.Extra];
  const uint32_t Start = Words.size();
  for (auto [Word, Label] : Code.Labels)
    AsmLabels[Label] = Start + Word;
  Words.append(Code.Words.begin(), Code.Words.end());
  for (auto [Word, Label] : Code.Branches) {
    const uint32_t To = EarlierAsmLabels.lookup(Label);
    const int32_t Distance = To - (Start + Word + 1);
    Words[Start + Word] = (Words[Start + Word] & ~0xffffU) | uint16_t(Distance);
    if (!isInt<16>(Distance) || isFaulty(Distance))
      AsmBranchFails = true;
  }
  for (auto [Word, Symbol] : Code.Addresses)
    Result.Fixups.push_back({4 * (Start + Word), MF.Symbols[Symbol]});
  if (Text == TextKind::None)
    return;
  ArrayRef<Fixup> Fixups =
      ArrayRef(Result.Fixups).take_back(Code.Addresses.size());
  for (size_t At = Start; At != Words.size(); ++At) {
    OS << "\t.long ";
    if (!Fixups.empty() && Fixups.front().Offset == 4 * At)
      printSymbolUse(OS, Fixups.consume_front().Symbol);
    else
      OS << format_hex(Words[At], 10);
    endLine(ArrayRef(Words[At]));
  }
}

void Encoder::encodeLongBranch(const Inst &I, Branch &B) {
  if (!MF.LongBranchPair)
    return fail(I, "no registers are free for a long branch");
  const InstrInfo &Info = T.info(I.Op);
  Operand Pair = Operand::phys(*MF.LongBranchPair, 2);
  // The hazard pass has run, so wait here for each write of the pair.
  bool Waits = T.has(Feature::MaskWriteFault) || T.has(Feature::SgprReadFault);
  auto Settle = [&] {
    if (const FixedInst &Wait = sequences::AwaitBranchAddress[0]; Waits)
      encode(Wait.Op, 0, Operand::imm(Wait.Operands[0].Value));
  };
  if (!Info.is(trait::IsJump))
    encode(Info.Swapped, 0, Operand::imm(Waits ? 7 : 5));
  encode(ReadPc, 1, Pair);
  B.From = Words.size();
  Settle();
  // Until the distance is known, any literal of its sign holds its place.
  int32_t Bytes = 4 * B.Distance;
  if (Target::isInlineConstant(Operand::imm(Bytes), OperandType::B32))
    Bytes = 0x10000;
  encode(T.opcode(Job::ScalarAddLow), 1, Pair.slice(0), Pair.slice(0),
         Operand::imm(Bytes));
  B.At = Words.size() - 1;
  encode(T.opcode(Job::ScalarAddHigh), 1, Pair.slice(1), Pair.slice(1),
         Operand::imm(Bytes < 0 ? -1 : 0));
  Settle();
  encode(MF.Machine.opcode(Job::JumpTo), 0, Pair);
}

void Encoder::encodeBranch(const Inst &I) {
  if (NextBranch == Branches.size())
    Branches.push_back({I[0].Value});
  Branch &B = Branches[NextBranch++];
  if (B.IsLong)
    return encodeLongBranch(I, B);
  B.At = Words.size();
  encode(I);
  B.From = Words.size();
  if (B.IsPadded)
    encode(T.opcode(Job::Nop), 0, Operand::imm(0));
}

void Encoder::noteLine(const Inst &I) {
  Location = I.Location;
  const SourceLocation &Where = MF.Locations[Location];
  Result.Lines.push_back({uint32_t(4 * Words.size()), uint32_t(OS.tell()),
                          Where.FileNumber, Where.Line, Where.Column,
                          Where.Scope});
}

void Encoder::encodeBlock(const MachineBlock &Block) {
  for (size_t Index = 0, End = Block.Insts.size(); Index != End; ++Index) {
    const Inst &I = *Block.Insts[Index];
    if (I.Location && I.Location != Location)
      noteLine(I);
    if ((I.Flags & flag::PairedWithNext) && Index + 1 != End &&
        encodePair(I, *Block.Insts[Index + 1]))
      ++Index;
    else if (isBranch(I))
      encodeBranch(I);
    else if (I.Op == Opcode::RAW_CODE)
      encodeRaw(I);
    else if (I.Op != Opcode::ENTRY && I.Op != Opcode::UNDEF)
      encode(I);
  }
}

void Encoder::findLabels() {
  IsLabelled.resize(MF.Blocks.size());
  for (const MachineBlock &Block : MF.Blocks)
    for (const Inst *I : Block.Insts)
      if (isBranch(*I))
        IsLabelled[(*I)[0].Value] = true;
}

void Encoder::encodeBlocks() {
  Words.clear();
  BlockStarts.clear();
  OS.flush();
  Result.Text.clear();
  Result.Fixups.clear();
  Result.Lines.clear();
  NextBranch = Location = 0;
  EarlierAsmLabels = AsmLabels;
  AsmBranchFails = false;
  for (auto [Index, Block] : enumerate(MF.Blocks)) {
    BlockStarts.push_back(Words.size());
    if (Text != TextKind::None && IsLabelled[Index]) {
      printLabel(Index);
      OS << ":\n";
    }
    encodeBlock(Block);
  }
}

/// Fills the distances in. False if the function must be encoded again.
bool Encoder::settleBranches() {
  bool Settled = AsmLabels == EarlierAsmLabels, TooFar = false;
  for (Branch &B : Branches) {
    int32_t Distance = BlockStarts[B.Block] - B.From;
    // Text, unlike bytes, cannot be patched.
    Settled &= !B.IsLong || Distance == B.Distance || Text == TextKind::None;
    B.Distance = Distance;
    if (B.IsLong) {
      Words[B.At] = 4 * Distance;
      continue;
    }
    Words[B.At] |= uint16_t(Distance);
    TooFar |= !isInt<16>(Distance);
    if (isFaulty(Distance)) {
      B.IsPadded = true;
      Settled = false;
    }
  }
  if (!TooFar)
    return Settled;
  // Long branches push others out of reach, so take the near misses along.
  for (Branch &B : Branches)
    B.IsLong |= std::abs(B.Distance) > 0x7000;
  return false;
}

Expected<EncodedFunction> Encoder::run(TextKind Wanted) {
  size_t Count = 0;
  for (const MachineBlock &Block : MF.Blocks)
    Count += Block.Insts.size();
  Words.reserve(2 * Count);
  Text = Wanted;
  if (Text != TextKind::None) {
    OS.SetBufferSize(TextBufferBytes);
    Result.Text.reserve(UsualLineBytes * Count);
    findLabels();
  }
  do
    encodeBlocks();
  while (Failure.empty() && !settleBranches());
  if (Failure.empty() && AsmBranchFails)
    Failure = "a branch of inline assembly cannot reach its label";
  if (!Failure.empty())
    return createStringError("cannot encode for " + T.name() + ": " + Failure);

  Result.Bytes.resize(4 * Words.size());
  for (auto [Index, Word] : enumerate(Words))
    support::endian::write32le(&Result.Bytes[4 * Index], Word);
  Result.VariableSlots = MF.VariableSlots;
  Result.FrameRegister = MF.frameRegister();
  OS.flush();
  return std::move(Result);
}

} // namespace

Expected<EncodedFunction> encodeFunction(const MachineFunction &MF,
                                         TextKind Text, unsigned Number) {
  return Encoder(MF, Number).run(Text);
}

} // namespace gfxgen
