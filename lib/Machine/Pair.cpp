// Whether two vector instructions can issue as one dual instruction, by the
// processor's DualLimit records.

#include "Machine/Match.h"
#include "Target/Dependencies.h"

namespace gfxgen {
namespace {

/// The vector register that a half reads through a port, if any. Where the
/// second source is a literal, the third lies in its field.
std::optional<unsigned> vgprAtPort(const Match &M, unsigned Port) {
  constexpr Role Roles[] = {Role::Src0, Role::Src1, Role::Src2};
  const int Index = M.Info->indexOf(Roles[Port]);
  if (Index < 0)
    return std::nullopt;
  if (M.Operands[Index].Classes & accept::Vgpr)
    return M.Operands[Index].Op.Value;
  return Port == 1 ? vgprAtPort(M, 2) : std::nullopt;
}

bool inOneBank(unsigned First, unsigned Second, unsigned Banks) {
  return Banks && !((First ^ Second) & (Banks - 1));
}

bool banksDiffer(const DualLimits &Dual, const Match &X, const Match &Y) {
  for (auto [Port, Banks] : llvm::enumerate(Dual.SourceBanks)) {
    std::optional<unsigned> Own = vgprAtPort(X, Port),
                            Other = vgprAtPort(Y, Port);
    if (Own && Other && inOneBank(*Own, *Other, Banks))
      return false;
  }
  return true;
}

bool sharePages(const Target &T, const Match &X, const Match &Y) {
  if (!T.has(Job::SetPages))
    return true;
  const std::optional<PageChoice> Pages = X.pages();
  return Pages && Y.pages(*Pages);
}

/// The encoding has room for one literal.
bool scalarsFit(const DualLimits &Dual, const Match &X, const Match &Y) {
  if (X.Literal && Y.Literal && *X.Literal != *Y.Literal)
    return false;
  llvm::SmallVector<uint32_t, 4> Scalars;
  for (const Match *M : {&X, &Y}) {
    unsigned Own = 0;
    for (unsigned Index = 1; Index != M->Info->NumOperands; ++Index) {
      const MatchedOperand &Source = M->Operands[Index];
      if (!(Source.Classes & accept::Sgpr))
        continue;
      if (Dual.SgprsOfHalf && ++Own > Dual.SgprsOfHalf)
        return false;
      if (!llvm::is_contained(Scalars, Source.Op.Value))
        Scalars.push_back(Source.Op.Value);
    }
  }
  return !Dual.Scalars ||
         Scalars.size() + (X.Literal || Y.Literal) <= Dual.Scalars;
}

bool readsResultOf(const Inst &Reader, const Inst &Writer) {
  return llvm::any_of(Reader.uses(), [&](Operand Source) {
    return Source.overlaps(Writer[0]);
  });
}

bool tryOrder(const MachineFunction &MF, const DualLimits &Dual,
              const Inst &First, const Inst &Second, PairVisitor Visit) {
  const Target &T = MF.Machine;
  if (Dual.XSparesY && readsResultOf(Second, First))
    return false;
  Match X(MF, First), Y(MF, Second);
  if (!X.chooseHalf(T, DualSlot::X, Dual.Bytes) ||
      !Y.chooseHalf(T, DualSlot::Y, Dual.Bytes) || !scalarsFit(Dual, X, Y))
    return false;
  auto Fits = [&] { return banksDiffer(Dual, X, Y) && sharePages(T, X, Y); };
  if (!Fits() && !(X.mirrorHalf(T) && Fits()) && !(Y.mirrorHalf(T) && Fits()))
    return false;
  Visit(X, Y);
  return true;
}

} // namespace

bool matchPair(const MachineFunction &MF, const Inst &First, const Inst &Second,
               PairVisitor Visit) {
  const Target &T = MF.Machine;
  // Both halves read before either writes, so the second must not need the
  // first.
  if (!T.info(First.Op).CanPair || !T.info(Second.Op).CanPair ||
      First[0].overlaps(Second[0]) || readsResultOf(Second, First))
    return false;
  return llvm::any_of(
      Dependencies(T.processorIndex()).dual(), [&](const DualLimits &Dual) {
        return Dual.Bytes &&
               !inOneBank(First[0].Value, Second[0].Value, Dual.ResultBanks) &&
               (tryOrder(MF, Dual, First, Second, Visit) ||
                tryOrder(MF, Dual, Second, First, Visit));
      });
}

} // namespace gfxgen
