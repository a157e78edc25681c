// A processor may have more vector registers than a field can name. They then
// lie in pages, and the mode says in which page each field of an instruction
// counts. Blocks, calls and raw bytes all start and end on the first page.

#include "Finish/Finish.h"
#include "Machine/Match.h"
#include "Machine/Print.h"

#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace gfxgen {
namespace {

constexpr PageChoice FirstPages{0, hw::PageBits};

bool leavesFirstPage(const Inst &I) {
  return any_of(I.operands(), [](Operand Op) {
    return Op.isPhys() && Op.Value >= reg::V0 + hw::VgprsInPage &&
           Op.Value < reg::A0;
  });
}

class PageSetter {
public:
  explicit PageSetter(MachineFunction &MF) : MF(MF), T(MF.Machine) {}
  Error rewrite(MachineBlock &Block);

private:
  void require(PageChoice Wanted);
  void returnToFirstPages();
  void recoverFromModeWrite(const Inst &Write);
  std::optional<PageChoice> pagesOf(ArrayRef<Inst *> Issued) const;

  MachineFunction &MF;
  const Target &T;
  std::vector<Inst *> Out;
  uint32_t Pages = 0, Location = 0;
  /// The last switch, which may still change the fields that nothing has used.
  Inst *Switch = nullptr;
  uint32_t Used = 0;
};

void PageSetter::require(PageChoice Wanted) {
  const uint32_t Changed = (Pages ^ Wanted.Pages) & Wanted.Fields;
  if (Changed && (!Switch || Changed & Used)) {
    // A debugger reads the earlier pages from the switch.
    Switch = MF.create(
        Job::SetPages, {},
        Operand::imm(depositBits(Pages, hw::EarlierPageBits) | Pages));
    Switch->Location = Location;
    Out.push_back(Switch);
    Used = 0;
  }
  if (Changed)
    (*Switch)[0].Value ^= Changed;
  Pages ^= Changed;
  Used |= Wanted.Fields;
}

void PageSetter::returnToFirstPages() {
  require(FirstPages);
  Switch = nullptr;
}

/// A write of any part of the mode register also takes the pages from its data,
/// and a switch that comes right after it is lost.
void PageSetter::recoverFromModeWrite(const Inst &Write) {
  const Operand Data = Write.uses().back();
  const bool Changes = !Data.isImm() || Data.Value & hw::PagesInMode;
  if (Changes || MF.Uses.Vgprs > hw::VgprsInPage)
    Out.push_back(MF.create(Job::Nop, {}, Operand::imm(0)));
  if (Changes)
    Out.push_back(MF.create(Job::SetPages, {}, Operand::imm(0)));
}

std::optional<PageChoice> PageSetter::pagesOf(ArrayRef<Inst *> Issued) const {
  std::optional<PageChoice> Wanted;
  if (Issued.size() == 2)
    matchPair(MF, *Issued[0], *Issued[1], [&](const Match &X, const Match &Y) {
      Wanted = Y.pages(X.pages().value_or(PageChoice()));
    });
  else if (Match M(MF, *Issued[0]); M.choose(T))
    Wanted = M.pages();
  return Wanted;
}

Error PageSetter::rewrite(MachineBlock &Block) {
  Out.clear();
  for (ArrayRef<Inst *> Rest = Block.Insts; !Rest.empty();) {
    Inst &I = *Rest[0];
    const InstrInfo &Info = T.info(I.Op);
    // An instruction may have come between the halves since they were paired.
    if (I.Flags & flag::PairedWithNext &&
        (Rest.size() == 1 ||
         !matchPair(MF, I, *Rest[1], [](auto &, auto &) {})))
      I.Flags &= ~flag::PairedWithNext;
    const ArrayRef<Inst *> Issued =
        Rest.take_front(I.Flags & flag::PairedWithNext ? 2 : 1);
    Rest = Rest.drop_front(Issued.size());
    Location = I.Location;
    const bool SeesMode = Info.RunsOn == Unit::SALU &&
                          Info.is(trait::SideEffects) &&
                          (Info.Reads | Info.Writes) & state::UsesMode;
    if (Info.is(trait::EndsProgram)) {
      Pages = 0;
      Switch = nullptr;
    } else if (SeesMode || Info.RunsOn == Unit::Branch ||
               Info.is(trait::IsCall) || I.Op == Opcode::RAW_CODE) {
      returnToFirstPages();
    } else if (Info.RunsOn != Unit::Pseudo &&
               (Switch || leavesFirstPage(I) ||
                leavesFirstPage(*Issued.back()))) {
      const std::optional<PageChoice> Wanted = pagesOf(Issued);
      if (!Wanted) {
        std::string Text;
        raw_string_ostream OS(Text);
        printInst(OS, MF, I);
        return createStringError("no encoding reaches the registers of " +
                                 Text);
      }
      require(*Wanted);
    }
    append_range(Out, Issued);
    if (SeesMode && Info.Writes & state::UsesMode)
      recoverFromModeWrite(I);
  }
  returnToFirstPages();
  if (Out.size() != Block.Insts.size())
    Block.Insts = Out;
  return Error::success();
}

} // namespace

Error setPages(MachineFunction &MF) {
  if (!MF.Machine.has(Job::SetPages))
    return Error::success();
  PageSetter Pass(MF);
  for (MachineBlock &Block : MF.Blocks)
    if (Error Failure = Pass.rewrite(Block))
      return Failure;
  return Error::success();
}

} // namespace gfxgen
