// Stores a spilled value after each write, and reloads it before each read.
// Where there is room, a reload comes sooner, and the store of a load later.
// None of this code touches SCC, so it can go between any two instructions.

#include "Allocate/Spill.h"

#include "Machine/Sources.h"
#include "Target/Accesses.h"
#include "Target/AddressSpace.h"

#include "llvm/ADT/DenseSet.h"

#include <map>

using namespace llvm;

namespace gfxgen {

static Opcode frameOpcode(const MachineFunction &MF, bool Stores,
                          unsigned Size) {
  return routeTo(MF.Machine, addrspace::Private)
      .exactly(MF.Machine, Stores ? Direction::Writing : Direction::Reading,
               4 * Size)
      ->Op;
}

uint32_t maxFrameOffset(const MachineFunction &MF) {
  return MF.Machine.info(frameOpcode(MF, false, 1)).MaxOffset;
}

Inst *frameAccess(MachineFunction &MF, bool Stores, Operand Value, Operand Base,
                  Operand Index, uint32_t Offset) {
  const Opcode Op = frameOpcode(MF, Stores, Value.Size);
  const InstrInfo &Info = MF.Machine.info(Op);
  SourcesByRole Sources(Info);
  Sources[Role::VAddr] = Index;
  Sources[Role::SAddr] = Base;
  Sources[Role::Offset] = Operand::imm(Offset);
  if (Sources.has(Role::Resource))
    Sources[Role::Resource] = Operand::phys(MF.Abi.StackDescriptor, 4);
  if (Stores)
    Sources[Role::Data] = Value;
  Inst *New = MF.create(Op, {&Value, Info.NumDefs}, Sources.inOrder());
  New->Flags = Index.isReg() ? flag::Offen & Info.Flags : 0;
  New->Memory.Spaces = space::Private;
  return New;
}

namespace {

/// A reloaded value is kept for at most this many points between uses.
constexpr Point MaxGap = 200;
/// A reload from the frame starts at most this many points before its use.
constexpr Point MaxLead = 160;
/// Loads at most this many points apart all start before the first is stored.
constexpr Point MaxPause = 8;

class SpillWriter {
public:
  SpillWriter(MachineFunction &MF, const Liveness &Live, SpillState &State,
              SpillPlan &Plan)
      : MF(MF), Live(Live), State(State), Plan(Plan), Homes(Plan.Homes),
        Recent(Homes.size()), StoredAt(MF.Uses.FrameBytes / 4 + 1) {}
  void run();

private:
  /// A register that holds a spilled unit's value since some point.
  struct Held {
    Operand Reg;
    Point Since = 0;
  };

  struct LateStore {
    Operand Original, Value;
    Point Since;
  };

  ArrayRef<Home> homesOf(Operand Reg) const {
    return Reg.isVirt() && Reg.Value + 1 < Live.FirstUnit.size()
               ? Homes.slice(Live.unitOf(Reg), Reg.Size)
               : ArrayRef<Home>();
  }
  unsigned countSpilled(Operand Reg) const {
    return count_if(homesOf(Reg),
                    [](Home H) { return H.Kind != Home::Register; });
  }
  void add(Inst *New) {
    New->Location = Location;
    Insts.push_back(New);
  }
  void move(bool Stores, Operand Reg, Home Slot);
  void moveThroughFrame(bool Stores, Operand Reg, uint32_t Offset,
                        Operand Index);
  void moveAll(bool Stores, Operand Original, Operand Temporary);
  Operand findRecent(Operand Use);
  void startEarly(Operand Use, size_t First);
  Operand reload(Operand Use);
  Operand inOtherFile(Operand Reg) const;
  void copyAcross(Operand To, Operand From);
  void placeEarlyReloads(Point Start);
  void rewriteCopy(Inst *Copy);
  void rewrite(Inst *I);
  bool mayStoreLate(const Inst &I, Operand Def) const;
  void storeLate(const Inst *Next);
  /// Whether EXEC or the frame pointer may differ after it.
  bool endsLanes(const Inst &I) const;

  MachineFunction &MF;
  const Liveness &Live;
  SpillState &State;
  SpillPlan &Plan;
  ArrayRef<Home> Homes;
  std::vector<Held> Recent;    ///< By unit.
  std::vector<Point> StoredAt; ///< By dword of the frame.
  DenseSet<uint32_t> Reused;
  /// Reloads, and the points after whose instructions they go.
  std::multimap<Point, Inst *> Early;
  SmallVector<LateStore> Late;   ///< The oldest first.
  std::vector<uint32_t> Lengths; ///< Of Insts, at each point of the block.
  std::vector<Inst *> Insts;
  Point At = 0, BlockStart = 0;
  Point LanesSince = 0; ///< EXEC and the frame pointer are the same since.
  uint32_t Location = 0;
};

void SpillWriter::move(bool Stores, Operand Reg, Home Slot) {
  const unsigned Lanes = MF.Machine.waveSize();
  Reg.Mods = 0;
  switch (Slot.Kind) {
  case Home::Register:
    return;
  case Home::Constant:
    if (!Stores)
      add(MF.create(Opcode::COPY, Reg, Operand::imm(Slot.Where)));
    return;
  case Home::Recomputed:
    if (!Stores) {
      const Inst &Recipe = *Plan.Recipes[Slot.Where];
      add(MF.create(Recipe.Op, Reg,
                    {Recipe.uses().data(), Recipe.uses().size()}));
      Insts.back()->Flags = Recipe.Flags;
    }
    return;
  case Home::Lane: {
    const Operand Holder = State.Result.LaneHolders[Slot.Where / Lanes];
    const Operand Lane = Operand::imm(Slot.Where % Lanes);
    return add(Stores ? MF.create(Job::WriteLane, Holder, {Reg, Lane, Holder})
                      : MF.create(Job::ReadLane, Reg, {Holder, Lane}));
  }
  case Home::OtherFile: {
    const Operand Other = Operand::virt(Slot.Where, 1).slice(Slot.Word);
    return copyAcross(Stores ? Other : Reg, Stores ? Reg : Other);
  }
  case Home::Frame:
    if (Stores)
      std::fill_n(&StoredAt[Slot.Where / 4], Reg.Size, At);
    return moveThroughFrame(Stores, Reg, Slot.Where, {});
  case Home::FirstLaneOfFrame: {
    // EXEC may be empty here, so one lane is switched on for the access.
    const Operand Temporary = State.Temporaries[0], First = Operand::imm(0);
    const Operand Active = MF.newRegister(Bank::Scalar, MF.Machine.maskSize());
    add(MF.create(Job::MaskMove, Active, MF.Machine.exec()));
    add(MF.create(Job::MaskMove, MF.Machine.exec(),
                  Operand::imm(1, MF.Machine.maskSize())));
    if (Stores)
      add(MF.create(Job::VectorMove, Temporary, Reg));
    moveThroughFrame(Stores, Temporary, Slot.Where, State.Temporaries[1]);
    add(MF.create(Job::MaskMove, MF.Machine.exec(), Active));
    if (!Stores)
      add(MF.create(Job::ReadLane, Reg, {Temporary, First}));
  }
  }
}

/// Index, or a new register, takes what of the offset the instruction cannot.
void SpillWriter::moveThroughFrame(bool Stores, Operand Reg, uint32_t Offset,
                                   Operand Index) {
  const uint32_t Near = Offset & maxFrameOffset(MF);
  if (Near == Offset) {
    Index = {};
  } else {
    if (Index.isNone())
      Index = MF.newRegister(Bank::Vector, 1);
    add(MF.create(Job::VectorMove, Index, Operand::imm(Offset - Near)));
  }
  add(frameAccess(MF, Stores, Reg,
                  MF.Abi.IsEntryPoint ? Operand()
                                      : Operand::phys(MF.frameRegister()),
                  Index, Near));
}

/// Temporary stands for Original, or is Original if only part of it is spilled.
void SpillWriter::moveAll(bool Stores, Operand Original, Operand Temporary) {
  const ArrayRef<Home> Slots = homesOf(Original);
  // A buffer interleaves the lanes' frames by dwords.
  const unsigned Widest = MF.Machine.usesBufferScratch() ? 1 : 4;
  for (unsigned Word = 0, Count; Word != Slots.size(); Word += Count) {
    const Home First = Slots[Word];
    Count = 1;
    if (First.Kind == Home::Frame &&
        (Temporary.Offset + Word) % MF.Machine.tupleAlignment(false, 2) == 0)
      while (Count != Widest && Word + Count != Slots.size() &&
             Slots[Word + Count] ==
                 Home{Home::Frame, 0, First.Where + 4 * Count})
        ++Count;
    move(Stores, Temporary.slice(Word, Count), First);
  }
  for (unsigned Word = 0; Word != Slots.size(); ++Word)
    Recent[Live.unitOf(Original) + Word] = {
        Temporary.Value == Original.Value ? Operand() : Temporary.slice(Word),
        At};
}

Operand SpillWriter::findRecent(Operand Use) {
  std::vector<int32_t> &Left = Plan.Room[unsigned(MF.bankOf(Use))];
  const MutableArrayRef<Held> Parts(&Recent[Live.unitOf(Use)], Use.Size);
  Operand Whole = Parts.front().Reg;
  Point Since = At;
  for (auto [Word, Part] : enumerate(Parts)) {
    if (Part.Reg.isNone() || Part.Reg != Whole.slice(Word))
      return {};
    Since = std::min(Since, Part.Since);
  }
  Whole.Size = Use.Size;
  if (Since <= BlockStart || At - Since > MaxGap ||
      Whole.Offset %
          MF.Machine.tupleAlignment(MF.bankOf(Use) == Bank::Scalar, Use.Size))
    return {};
  if (Since != At) {
    if (Left.empty())
      return {};
    MutableArrayRef<int32_t> Between(&Left[Since], At - Since);
    if (*min_element(Between) < int32_t(Use.Size))
      return {};
    for (int32_t &Count : Between)
      Count -= Use.Size;
    Reused.insert(Whole.Value);
  }
  for (Held &Part : Parts)
    Part.Since = At;
  return Whole;
}

/// Moves the loads of Use, from First on, as far up as there is room.
void SpillWriter::startEarly(Operand Use, size_t First) {
  std::vector<int32_t> &Left = Plan.Room[unsigned(Bank::Vector)];
  Point Earliest = std::max(LanesSince, At - std::min(At, MaxLead));
  for (Home Slot : homesOf(Use)) {
    if (Slot.Kind != Home::Frame || Left.empty())
      return;
    Earliest = std::max(Earliest, StoredAt[Slot.Where / 4]);
  }
  Point From = At;
  while (From > Earliest && Left[From - 1] >= int32_t(Use.Size))
    Left[--From] -= Use.Size;
  if (From == At)
    return;
  Reused.insert((*Insts.back())[0].Value);
  for (Inst *I : drop_begin(Insts, First))
    Early.emplace(From, I);
  Insts.resize(First);
}

void SpillWriter::placeEarlyReloads(Point Start) {
  if (Early.empty())
    return;
  std::vector<Inst *> Merged;
  auto Next = Insts.begin();
  for (auto [After, I] : std::exchange(Early, {})) {
    const auto End = Insts.begin() + Lengths[After - Start];
    Merged.insert(Merged.end(), std::exchange(Next, End), End);
    Merged.push_back(I);
  }
  Merged.insert(Merged.end(), Next, Insts.end());
  Insts = std::move(Merged);
}

Operand SpillWriter::reload(Operand Use) {
  const Operand Read = partRead(Use);
  const unsigned Count = countSpilled(Read);
  if (Count != Read.Size) {
    if (Count)
      moveAll(false, Read, Read);
    return Use;
  }
  Operand Temporary = Read.Size == Use.Size ? findRecent(Use) : Operand();
  if (Temporary.isNone()) {
    Temporary = MF.newRegister(MF.bankOf(Use), Use.Size);
    const size_t First = Insts.size();
    moveAll(false, Read, Temporary.slice(Read.Offset - Use.Offset, Read.Size));
    startEarly(Read, First);
  }
  Temporary.Mods = Use.Mods;
  return Temporary;
}

/// The home of a register, if all of that is one operand of the other file.
Operand SpillWriter::inOtherFile(Operand Reg) const {
  const ArrayRef<Home> Slots = homesOf(Reg);
  if (Slots.empty())
    return {};
  for (auto [Word, Slot] : enumerate(Slots))
    if (Slot !=
        Home{Home::OtherFile, uint8_t(Slots[0].Word + Word), Slots[0].Where})
      return {};
  Reg.Value = Slots[0].Where;
  Reg.Offset = Slots[0].Word;
  return Reg;
}

/// Only vector registers and inline constants reach an accumulation register.
void SpillWriter::copyAcross(Operand To, Operand From) {
  if (MF.bankOf(To) == Bank::Accumulator &&
      (From.isReg() ? MF.bankOf(From) == Bank::Scalar
                    : !Target::isInlineConstant(From, OperandType::B32))) {
    const Operand Between = MF.newRegister(Bank::Vector, 1);
    add(MF.create(Opcode::COPY, Between, std::exchange(From, Between)));
  }
  if (To != From)
    add(MF.create(Opcode::COPY, To, From));
}

/// A dword at a time, straight between register and home where banks allow.
void SpillWriter::rewriteCopy(Inst *Copy) {
  for (unsigned Word = 0; Word != (*Copy)[0].Size; ++Word) {
    const Operand To = (*Copy)[0].slice(Word), From = (*Copy)[1].slice(Word);
    const bool Stores = countSpilled(To), Loads = countSpilled(From);
    const bool SameBank =
        From.isVirt() && To.isVirt() && MF.bankOf(To) == MF.bankOf(From);
    if (Stores)
      Recent[Live.unitOf(To)] = {};
    if (Stores && (homesOf(To)[0].Kind == Home::Constant ||
                   (Loads && homesOf(To)[0] == homesOf(From)[0])))
      continue;
    const Operand NewTo = Stores ? inOtherFile(To) : To,
                  NewFrom = Loads ? inOtherFile(From) : From;
    if (!NewTo.isNone() && !NewFrom.isNone())
      copyAcross(NewTo, NewFrom);
    else if (Stores && SameBank)
      move(true, reload(From), homesOf(To)[0]);
    else if (Loads && SameBank)
      move(false, To, homesOf(From)[0]);
    else
      rewrite(MF.create(Opcode::COPY, To, From));
  }
}

void SpillWriter::rewrite(Inst *I) {
  SmallVector<Operand> Before(I->begin(), I->begin() + I->NumOperands);
  if (I->NumDefs == 1 && countSpilled((*I)[0]) &&
      homesOf((*I)[0])[0].Kind == Home::Recomputed)
    return;
  for (auto [Index, Each] : enumerate(Before)) {
    const Operand Other = inOtherFile(Each);
    if (Other.isNone() || !takesOtherFile(MF, *I, Index))
      continue;
    if (Index < I->NumDefs)
      std::fill_n(&Recent[Live.unitOf(Each)], Each.Size, Held());
    Each = (*I)[Index] = Other;
  }
  for (Operand &Use : I->uses())
    if (countSpilled(Use))
      Use = reload(Use);
  for (Operand &Def : I->defs()) {
    if (!Def.isVirt() || countSpilled(Def) != Def.Size)
      continue;
    // A tied source has brought the register.
    const Operand *Tied =
        std::find(Before.begin() + I->NumDefs, Before.end(), Def);
    Def = Tied != Before.end() ? (*I)[Tied - Before.begin()]
                               : MF.newRegister(MF.bankOf(Def), Def.Size);
  }
  Insts.push_back(I);
  if (I->Op == Opcode::UNDEF) {
    for (unsigned Word = 0; Word != Before[0].Size; ++Word)
      if (Operand Other = inOtherFile(Before[0].slice(Word)); Other.isReg())
        add(MF.create(Opcode::UNDEF, Other, {}));
    return;
  }
  for (auto [Def, Original] : zip(I->defs(), Before))
    if (mayStoreLate(*I, Original)) {
      Late.push_back({Original, Def, At});
      Reused.insert(Def.Value);
    } else if (countSpilled(Original)) {
      moveAll(true, Original, Def);
    }
}

/// A store straight after a load would wait for it.
bool SpillWriter::mayStoreLate(const Inst &I, Operand Def) const {
  const InstrInfo &Info = MF.Machine.info(I.Op);
  return (Info.is(trait::Loads) || Info.RunsOn == Unit::LDS) && !Info.HasTie &&
         !Plan.Room[unsigned(Bank::Vector)].empty() && countSpilled(Def) &&
         all_of(homesOf(Def),
                [](Home Slot) { return Slot.Kind == Home::Frame; });
}

/// Stores what Next names and what lacks room, with all that is older. Without
/// Next, or after a pause in the loads, stores everything.
void SpillWriter::storeLate(const Inst *Next) {
  if (Late.empty())
    return;
  const auto IsNamed = [&](const LateStore &Each) {
    return any_of(Next->operands(), [&](Operand Reg) {
      return any_of(homesOf(Reg), [&](Home Slot) {
        return is_contained(homesOf(Each.Original), Slot);
      });
    });
  };
  const bool MayPass =
      Next && !endsLanes(*Next) &&
      !MF.Machine.info(Next->Op).is(trait::SideEffects | trait::IsJump |
                                    trait::EndsProgram);
  size_t Due = Late.size();
  for (; Due && MayPass; --Due) {
    int32_t &Left = Plan.Room[unsigned(Bank::Vector)][At];
    const LateStore &Each = Late[Due - 1];
    if (Left < int32_t(Each.Value.Size) || At - Late.back().Since > MaxPause ||
        IsNamed(Each))
      break;
    Left -= Each.Value.Size;
  }
  for (const LateStore &Each : ArrayRef(Late).take_front(Due))
    moveAll(true, Each.Original, Each.Value);
  Late.erase(Late.begin(), Late.begin() + Due);
}

bool SpillWriter::endsLanes(const Inst &I) const {
  const InstrInfo &Info = MF.Machine.info(I.Op);
  return Info.Writes & state::UsesExec || Info.is(trait::IsCall) ||
         Info.RunsOn == Unit::Branch || I.Op == Opcode::INLINE_ASM ||
         I.Op == Opcode::ENTRY ||
         any_of(I.defs(), std::mem_fn(&Operand::isPhys));
}

void SpillWriter::run() {
  for (auto [Index, Block] : enumerate(MF.Blocks)) {
    At = BlockStart = LanesSince = Live.BlockStarts[Index];
    Insts.clear();
    Lengths.assign(1, 0);
    for (Inst *I : Block.Insts) {
      ++At;
      Location = I->Location;
      storeLate(I);
      if (none_of(I->operands(),
                  [&](Operand Each) { return countSpilled(Each); }))
        Insts.push_back(I);
      else if (I->Op == Opcode::COPY)
        rewriteCopy(I);
      else
        rewrite(I);
      if (pointsOf(*I) == 2)
        BlockStart = ++At;
      Lengths.resize(At + 1 - Live.BlockStarts[Index], Insts.size());
      if (endsLanes(*I))
        LanesSince = At;
    }
    storeLate(nullptr);
    placeEarlyReloads(Live.BlockStarts[Index]);
    if (Insts != Block.Insts)
      Block.Insts = Insts;
  }
  for (auto [Unit, Slot] : enumerate(Homes)) {
    if (Slot.Kind != Home::Register)
      State.IsMinimal[Unit] = true;
    if (Slot.Kind == Home::OtherFile)
      Reused.insert(Slot.Where);
  }
  // Any temporary may be written while EXEC is widened, in the caller's lanes.
  const bool Widens =
      !MF.Abi.IsEntryPoint &&
      any_of(MF.Registers, std::mem_fn(&VirtualRegister::IsWholeWave));
  for (uint32_t Reg = Live.FirstUnit.size() - 1; Reg != MF.Registers.size();
       ++Reg) {
    VirtualRegister &Temporary = MF.Registers[Reg];
    Temporary.IsWholeWave |= Widens && Temporary.File != Bank::Scalar;
    State.IsMinimal.insert(State.IsMinimal.end(), Temporary.Size,
                           !Reused.contains(Reg));
  }
}

} // namespace

void insertSpillCode(MachineFunction &MF, const Liveness &Live,
                     SpillState &State, SpillPlan &Plan) {
  SpillWriter(MF, Live, State, Plan).run();
}

} // namespace gfxgen
