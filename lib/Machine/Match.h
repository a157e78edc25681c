// Chooses the shortest form that takes an instruction's operands.

#ifndef GFXGEN_MACHINE_MATCH_H
#define GFXGEN_MACHINE_MATCH_H

#include "Machine/Function.h"
#include "Target/Constants.h"
#include "Target/Form.h"
#include "Target/Target.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace gfxgen {

/// An operand with what the forms ask about it.
struct MatchedOperand {
  static constexpr uint16_t LiteralCode = DwordLiteral;

  Operand Op;
  uint16_t Classes; ///< From `accept::`.
  uint16_t Code;    ///< In a source field.
};

/// Pages of vector registers, as the operand of Job::SetPages has them.
struct PageChoice {
  uint32_t Pages = 0;
  uint32_t Fields = 0; ///< The bits of Pages that matter.
};

struct Match {
  static constexpr unsigned MaxOperands = 20;

  const InstrInfo *Info; ///< The mirror's, if the sources were exchanged.
  const Form *Chosen = nullptr;
  const Operand *Literal = nullptr; ///< What goes into the trailing dword.
  uint32_t Flags;
  /// In the order of the record. Those beyond its own are not set.
  union {
    MatchedOperand Operands[MaxOperands];
  };

  /// Classifies the operands; virtual registers count as the best of their
  /// bank. The instruction must have as many operands as its record.
  Match(const MachineFunction &MF, const Inst &I);
  Match(const Match &) = delete;

  /// Takes F if it fits.
  bool tryForm(const Form &F);
  /// Takes the shortest form, or returns false.
  bool choose(const Target &T);
  /// Takes the form for one half of a dual instruction, or returns false.
  bool chooseHalf(const Target &T, DualSlot Slot, unsigned Bytes);
  /// Exchanges the sources of a half, if its mirror has a form for them.
  bool mirrorHalf(const Target &T);
  unsigned bytes() const { return Chosen->Bytes + (Literal ? 4 : 0); }
  /// The number that a field holds, before it is shifted and cut.
  uint32_t valueOf(const Field &F) const;
  /// Adds to Others the pages that the chosen form needs, if they agree.
  std::optional<PageChoice> pages(PageChoice Others = {}) const;

private:
  bool tryForms(DualSlot Slot, unsigned MaxBytes, unsigned MinBytes = 0);
  void exchangeSources(const InstrInfo &Mirror);
};

inline uint32_t Match::valueOf(const Field &F) const {
  if (F.Kind == FieldKind::Flags)
    return Flags;
  if (F.Kind == FieldKind::Text)
    return 0;
  const MatchedOperand &Given = Operands[F.Operand];
  switch (F.Kind) {
  case FieldKind::Code:
    return Given.Op.isNone() ? F.Value : Given.Code;
  case FieldKind::IsAgpr:
    return Given.Classes == accept::Agpr;
  case FieldKind::IsScalar:
    return !(Given.Classes & accept::Vgpr);
  case FieldKind::IsPresent:
    return !Given.Op.isNone();
  case FieldKind::IsOneOf:
    return F.Value >> (Given.Op.Value & 31) & 1;
  case FieldKind::Has:
    return (Given.Op.Mods & F.Value) != 0;
  case FieldKind::Lacks:
    return (Given.Op.Mods & F.Value) == 0;
  case FieldKind::Selection:
    // The hardware has the whole register last, and we have it first.
    return (((Given.Op.Mods & mod::SelectMask) >> mod::SelectShift) + 6) % 7;
  case FieldKind::Distance:
    return Given.Op.isImm() ? Given.Op.Value : 0;
  default:
    return Given.Op.Value;
  }
}

using PairVisitor = llvm::function_ref<void(const Match &X, const Match &Y)>;

/// Whether two instructions in a row can be one dual instruction. If so, Visit
/// sees its halves.
bool matchPair(const MachineFunction &MF, const Inst &First, const Inst &Second,
               PairVisitor Visit);

inline uint32_t literalBits(Operand Constant, OperandType Type) {
  return is16Bit(Type) ? Constant.Value & 0xffff : Constant.Value;
}

/// The classes (`accept::`) of an operand in the place that Info describes.
unsigned classify(const MachineFunction &MF, Operand Op,
                  const OperandInfo &Info);

inline bool runsInTwoPasses(const Target &T) {
  return T.maskSize() == 2 && T.has(Feature::TwoPassWaves);
}

/// Whether operand Index is still read after I has written part of its lane
/// mask, so that the two must not share a register. A wave of 64 lanes runs as
/// two halves, which both read a scalar source whole; each reads only its own
/// half of a mask (RDNA manuals, "Wave64 Destination Restrictions").
bool isReadAfterMaskResult(const MachineFunction &MF, const Inst &I,
                           unsigned Index);

} // namespace gfxgen

#endif
