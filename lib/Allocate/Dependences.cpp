#include "Allocate/Dependences.h"

#include "Allocate/Liveness.h"
#include "Target/Target.h"

#include <numeric>

using namespace llvm;

namespace gfxgen {

/// With more kinds of access than this in a region, the rest may alias any.
constexpr size_t MostAccessKinds = 12;

/// The bits that AMDGPUUsage gives for the mask of llvm.amdgcn.sched.barrier.
static uint16_t kindsOf(const InstrInfo &Info) {
  enum : uint16_t {
    Alu = 1,
    Valu = 2,
    Salu = 4,
    Matrix = 8,
    Vmem = 0x10,
    VmemRead = 0x20,
    VmemWrite = 0x40,
    Lds = 0x80,
    LdsRead = 0x100,
    LdsWrite = 0x200,
    Transcendental = 0x400
  };
  switch (Info.RunsOn) {
  case Unit::VALU:
    return Alu | (Info.is(trait::IsMatrix)         ? Matrix
                  : Info.is(trait::Transcendental) ? Transcendental
                                                   : Valu);
  case Unit::SALU:
    return Alu | Salu;
  case Unit::VMEM:
  case Unit::FLAT:
    return Vmem | (Info.is(trait::Stores) ? VmemWrite : VmemRead);
  case Unit::LDS:
    return Lds | (Info.is(trait::Stores) ? LdsWrite : LdsRead);
  default:
    return 0;
  }
}

static bool isVectorMemory(const InstrInfo &Info) {
  return Info.RunsOn == Unit::VMEM || Info.RunsOn == Unit::FLAT;
}

static bool isPureAssembly(const Inst &I) {
  return I.Op == Opcode::INLINE_ASM && I.Memory.Invariant;
}

void DependenceGraph::findSuccessors() {
  if (Succs.size() == Preds.size())
    return;
  for (Dependence Pred : Preds)
    ++Bundles[Pred.Other].FirstSucc;
  uint32_t Total = 0;
  for (Bundle &B : Bundles)
    B.FirstSucc = Total += B.FirstSucc;
  Succs.resize(Total);
  for (uint32_t Index = size(); Index--;)
    for (Dependence Pred : predsOf(Index))
      Succs[--Bundles[Pred.Other].FirstSucc] = {Index, Pred.Waits};
}

void DependenceGraph::apply(MachineBlock &Block) {
  if (is_sorted(Order))
    return;
  std::vector<Inst *> Ordered;
  Ordered.reserve(Insts.size());
  const auto AddCopy = [&](uint32_t Index) {
    const size_t First = Ordered.size();
    for (; Index != None && Copies[Index].Position != None;
         Index = Copies[Index].Parent)
      Ordered.push_back(Insts[std::exchange(Copies[Index].Position, None)]);
    std::reverse(Ordered.begin() + First, Ordered.end());
  };
  uint32_t Next = 0;
  const auto AddCopiesBefore = [&](uint32_t End) {
    for (; Next != Copies.size() &&
           (Copies[Next].Position == None || Copies[Next].Position < End);
         ++Next)
      AddCopy(Next);
  };
  for (uint32_t Index : Order) {
    const Bundle &B = Bundles[Index];
    if (B.EndsRegion)
      AddCopiesBefore(B.First);
    for (uint32_t Read : partOf(CopiesRead, &Bundle::FirstCopy, Index))
      AddCopy(Read);
    appendFew(Ordered, Insts.slice(B.First, B.End - B.First));
  }
  AddCopiesBefore(Insts.size());
  Block.Insts = std::move(Ordered);
}

void LiveCounter::reset(const DependenceGraph &Graph) {
  Code = &Graph;
  Left.resize(Graph.Values.size());
  for (size_t Index = 0; Index != Left.size(); ++Index)
    Left[Index] = Graph.Values[Index].Readers;
}

DependenceFinder::DependenceFinder(const MachineFunction &MF,
                                   const PressureEstimate &Pressure)
    : MF(MF), Pressure(Pressure), Units(Pressure.Lives.size()) {
  if (Pressure.HasProducts)
    surveyLoops();
}

/// The second walk takes what the first found round the way back.
void DependenceFinder::surveyLoops() {
  InLoops.resize(Units.size());
  for (unsigned Walk = 0; Walk != 2; ++Walk) {
    for (const MachineBlock &Block : MF.Blocks) {
      if (!Block.LoopDepth)
        continue;
      for (const Inst *I : Block.Insts) {
        if (!I->NumDefs || !(*I)[0].isVirt())
          continue;
        const Operand Def = (*I)[0];
        const uint32_t To = Pressure.unitOf(Def);
        if (isVectorMemory(MF.Machine.info(I->Op)))
          for (unsigned Word = 0; Word != Def.Size; ++Word)
            InLoops[To + Word].LoadDepth = Block.LoopDepth;
        if (I->Op != Opcode::COPY || !(*I)[1].isVirt())
          continue;
        for (unsigned Word = 0; Word != Def.Size; ++Word) {
          Carried &From = InLoops[Pressure.unitOf((*I)[1]) + Word];
          uint32_t &Depth = InLoops[To + Word].LoadDepth;
          Depth = std::max(Depth, From.LoadDepth);
          if (isGet(*I))
            From.GotAs = To + Word;
        }
      }
    }
  }
}

bool DependenceFinder::sharesValue(const Inst &I) const {
  if (I.Op != Opcode::COPY || !I[0].isVirt() || !I[1].isVirt())
    return false;
  const VirtualRegister &To = MF.Registers[I[0].Value],
                        &From = MF.Registers[I[1].Value];
  return (To.File == Bank::Scalar) == (From.File == Bank::Scalar) &&
         !To.isFixed() && !From.isFixed() && !From.IsVariable &&
         To.IsWholeWave == From.IsWholeWave;
}

void DependenceFinder::findJoins() {
  const ArrayRef<Inst *> Insts = Code->Insts;
  JoinsNext.assign(Insts.size(), false);
  bool SccIsLive = false;
  for (size_t Index = Insts.size(); --Index;) {
    const Inst &I = *Insts[Index], &Before = *Insts[Index - 1];
    const InstrInfo &Info = MF.Machine.info(I.Op);
    // Assembly and its copies name SCC as an operand.
    const auto Names = [&](ArrayRef<Operand> Some) {
      return Info.RunsOn == Unit::Pseudo && any_of(Some, [](Operand Op) {
               return Op.isPhys() && Op.Value == reg::SCC;
             });
    };
    SccIsLive =
        Info.Reads & state::UsesScc || Names(I.uses()) ||
        (SccIsLive && !(Info.Writes & state::UsesScc) && !Names(I.defs()));
    JoinsNext[Index - 1] =
        SccIsLive || MF.Machine.info(Before.Op).is(trait::JoinsNext) ||
        (Info.HasTie && Before.Op == Opcode::COPY && Before[0] == I[0]) ||
        (isGet(I) && isGet(Before)) ||
        (I.Op == Opcode::KEEP_ALIVE && isPureAssembly(Before));
  }
}

void DependenceFinder::setValue(uint32_t Unit, uint32_t Value) {
  if (Units[Unit].Value < FirstValue &&
      Pressure.Lives[Unit].Last >= EstimateEnd)
    Escaping.push_back(Unit);
  Units[Unit].Value = FirstValue + Value;
}

uint32_t DependenceFinder::valueOf(uint32_t Unit, bool IsVector) {
  if (Units[Unit].Value < FirstValue) {
    setValue(Unit, Code->Values.size());
    Code->Values.emplace_back() = {None, 0, IsVector};
    LastReaders.push_back(None);
  }
  return Units[Unit].Value - FirstValue;
}

void DependenceFinder::noteRead(UnitState &State, uint32_t Position) const {
  if (State.ReadAt <= RegionStart)
    State.ReadAt = BlockStart + Position + 1;
}

/// Whether a write by the bundle that starts at First would have to follow
/// more than its sources. That is rare enough to end a region.
bool DependenceFinder::overwrites(const UnitState &State,
                                  uint32_t First) const {
  const uint32_t Last =
      State.ReadAt > RegionStart ? State.ReadAt : State.WrittenAt;
  return Last > RegionStart && Last <= BlockStart + First;
}

void DependenceFinder::noteSet(const Inst &Set) {
  for (unsigned Word = 0; Word != Set[1].Size; ++Word) {
    const uint32_t Value = valueOf(Pressure.unitOf(Set[1]) + Word,
                                   MF.bankOf(Set[1]) != Bank::Scalar);
    Kept.push_back(Value);
    const uint32_t Writer = Code->Values[Value].Writer;
    if (!LoopDepth || Writer == None)
      continue;
    Code->Bundles[Writer].SetsVariable = true;
    if (InLoops.empty())
      continue;
    const uint32_t Old = InLoops[Pressure.unitOf(Set[0]) + Word].GotAs;
    if (Old != None && Units[Old].Value >= FirstValue)
      Replaced.push_back({Units[Old].Value - FirstValue, Writer});
  }
}

/// Leaves a copy out of the graph, if it follows just one instruction.
bool DependenceFinder::deferCopy(uint32_t Position) {
  const Inst &I = *Code->Insts[Position];
  const bool Shares = sharesValue(I);
  if (!Shares && !(I.Op == Opcode::COPY && isVariable(I[0]) && I[1].isImm()))
    return false;
  const uint32_t To = Pressure.unitOf(I[0]), Size = I[0].Size;
  const uint32_t From = Shares ? Pressure.unitOf(I[1]) : 0;
  const uint32_t Owner = Shares ? ownerOf(Units[From]) : None;
  for (unsigned Word = 0; Word != Size; ++Word)
    if (overwrites(Units[To + Word], Position) ||
        (Shares && ownerOf(Units[From + Word]) != Owner))
      return false;
  const bool AfterCopy = Owner != None && Owner & IsCopy;
  Owners[Position] = Code->Copies.size() | IsCopy;
  Code->Copies.push_back(
      {Position, AfterCopy ? Owner & ~IsCopy : None,
       AfterCopy ? Code->Copies[Owner & ~IsCopy].Source : Owner});
  for (unsigned Word = 0; Word != Size; ++Word) {
    if (Shares) {
      noteRead(Units[From + Word], Position);
      setValue(To + Word,
               valueOf(From + Word, MF.bankOf(I[1]) != Bank::Scalar));
    }
    Units[To + Word].WrittenAt = BlockStart + Position + 1;
    Units[To + Word].ReadAt = 0;
  }
  if (Shares && isVariable(I[0]))
    noteSet(I);
  return true;
}

void DependenceFinder::addPred(uint32_t Other, bool Waits) {
  std::vector<Dependence> &Preds = Code->Preds;
  if (Other == None || Other == Current)
    return;
  if (Preds.size() > Code->Bundles.back().FirstPred &&
      Preds.back().Other == Other)
    Preds.back().Waits |= Waits;
  else
    Preds.push_back({Other, Waits});
}

void DependenceFinder::addRead(Operand Use, uint32_t Position) {
  const VirtualRegister &Reg = MF.Registers[Use.Value];
  Bundle &B = Code->Bundles.back();
  B.Stays |= Reg.isFixed();
  uint32_t Previous = None;
  for (uint32_t Unit = Pressure.unitOf(Use), End = Unit + Use.Size; Unit != End;
       ++Unit) {
    noteRead(Units[Unit], Position);
    const uint32_t Owner = ownerOf(Units[Unit]);
    if (std::exchange(Previous, Owner) != Owner && Owner != None) {
      if (Owner & IsCopy)
        Code->CopiesRead.push_back(Owner & ~IsCopy);
      addPred(Owner & IsCopy ? Code->Copies[Owner & ~IsCopy].Source : Owner,
              true);
    }
    if (Reg.IsVariable)
      continue;
    const uint32_t Index = valueOf(Unit, Reg.File != Bank::Scalar);
    DependenceGraph::Value &Read = Code->Values[Index];
    if (Read.Writer == Current ||
        std::exchange(LastReaders[Index], Current) == Current)
      continue;
    ++Read.Readers;
    Code->Reads.push_back(Index);
    if (LoopDepth && !InLoops.empty() && InLoops[Unit].LoadDepth >= LoopDepth)
      B.AwaitsPrefetch |=
          Read.Writer == None || Code->Bundles[Read.Writer].EndsRegion;
  }
}

void DependenceFinder::addWrite(const Inst &I, Operand Def, uint32_t Position) {
  const VirtualRegister &Reg = MF.Registers[Def.Value];
  Bundle &B = Code->Bundles.back();
  B.Stays |= Reg.isFixed();
  const bool Shares = sharesValue(I);
  for (unsigned Word = 0; Word != Def.Size; ++Word) {
    const uint32_t Unit = Pressure.unitOf(Def) + Word;
    B.EndsRegion |= overwrites(Units[Unit], B.First);
    Units[Unit].WrittenAt = BlockStart + Position + 1;
    Units[Unit].ReadAt = 0;
    if (Shares) {
      setValue(Unit, Units[Pressure.unitOf(I[1]) + Word].Value - FirstValue);
    } else if (!Reg.IsVariable) {
      setValue(Unit, Code->Values.size());
      Code->Values.emplace_back() = {Current, 0, Reg.File != Bank::Scalar};
      LastReaders.push_back(None);
    }
  }
  if (Shares && Reg.IsVariable)
    noteSet(I);
}

void DependenceFinder::addTiming(const Inst &I, const InstrInfo &Info) {
  Bundle &B = Code->Bundles.back();
  if (I.Op == Opcode::COPY) {
    if (!B.Kinds && I[0].isVirt())
      B.Kinds = kindsOf(MF.Machine.info(MF.Machine.opcode(
          MF.bankOf(I[0]) == Bank::Scalar ? Job::ScalarMove
                                          : Job::VectorMove)));
    return;
  }
  ++B.Issue;
  B.VectorIssue += Info.RunsOn == Unit::VALU;
  B.Kinds = kindsOf(Info);
  B.ReadsEarly = Info.ReadsEarly;
  // The instructions that fill a vector result's latency may yet issue in
  // pairs.
  const bool MayShrink = LoopDepth && Info.RunsOn == Unit::VALU &&
                         !Info.is(trait::IsMatrix) && MF.Machine.issuesPairs();
  if (Info.RunsOn != Unit::SALU)
    B.Latency = std::max<uint16_t>(
        B.Latency, Info.Latency + MayShrink * MF.Machine.limits().VectorDelays);
  if (I.NumDefs && (Info.is(trait::Loads) || Info.RunsOn == Unit::LDS)) {
    Code->NumLoads += !B.IsLoad;
    B.IsLoad = true;
    B.IsVectorLoad = isVectorMemory(Info);
    B.LoadsHalf = Info.HasTie && !B.IsVectorLoad;
  } else if (Info.is(trait::IsMatrix)) {
    B.IsProduct = Code->HasProducts = true;
    B.Passes = Info.Passes;
    B.AddendReads = Code->Reads.size() - B.FirstRead;
  }
}

/// Of the registers that are not virtual, only M0 is followed.
void DependenceFinder::addState(const Inst &I, const InstrInfo &Info) {
  Bundle &B = Code->Bundles.back();
  const auto IsM0 = [](Operand Op) { return Op == Operand::phys(reg::M0); };
  bool WritesM0 = I.Op == Opcode::INLINE_ASM;
  for (Operand Def : I.defs())
    if (Def.isPhys() && IsM0(Def))
      WritesM0 = true;
    else
      B.EndsRegion |= Def.isPhys();
  if (WritesM0) {
    for (uint32_t Reader : M0Readers)
      addPred(Reader, false);
    M0Readers.clear();
    addPred(std::exchange(LastM0Write, Current), false);
  } else if (Info.Reads & state::UsesM0 || any_of(I.uses(), [](Operand Use) {
               return Use.isPhys() && Use.Value == reg::M0;
             })) {
    addPred(LastM0Write, false);
    M0Readers.push_back(Current);
  }
  B.EndsRegion |= Info.Writes & ~state::UsesScc ||
                  Info.is(trait::IsCall | trait::IsBoundary) ||
                  Info.RunsOn == Unit::Branch || Info.RunsOn == Unit::Export ||
                  I.Op == Opcode::ENTRY || isGet(I);
}

DependenceFinder::Accesses &
DependenceFinder::listFor(SmallVectorImpl<Accesses> &Lists, AccessKind Kind) {
  const auto Find = [&] {
    return find_if(Lists, [&](Accesses &Each) { return Each.Kind == Kind; });
  };
  if (Accesses *Found = Find(); Found != Lists.end())
    return *Found;
  if (Lists.size() >= MostAccessKinds) {
    Kind.Memory = {};
    if (Accesses *Found = Find(); Found != Lists.end())
      return *Found;
  }
  return Lists.emplace_back(Accesses{Kind});
}

bool DependenceFinder::conflict(const AccessKind &Effect,
                                const AccessKind &Load) const {
  return (Effect.Counts && Load.Counts) ||
         (!Load.Memory.Invariant &&
          (Effect.OrdersAll ||
           MF.Aliases.mayAlias(Effect.Memory, Load.Memory)));
}

/// Effects keep their order, so a load follows only the last that it must.
void DependenceFinder::addMemory(const Inst &I, const InstrInfo &Info) {
  Bundle &B = Code->Bundles.back();
  if (Info.RunsOn == Unit::Pseudo) {
    const bool IsMask = I.Op == Opcode::SCHED_BARRIER && I[0].Value;
    HasMasks |= IsMask;
    Code->HasPipeline |= I.Op == Opcode::SCHED_GROUP;
    if (I.Op == Opcode::KEEP_ALIVE || I.Op == Opcode::SCHED_BARRIER)
      B.EndsRegion |= !IsMask && !isPureAssembly(*Code->Insts[B.First]);
    if (is_contained(
            {Opcode::KEEP_ALIVE, Opcode::SCHED_BARRIER, Opcode::SCHED_GROUP},
            I.Op) ||
        isPureAssembly(I))
      return;
  }
  const bool IsIntoLds = Info.is(trait::WritesLds);
  const bool OrdersAll =
      (Info.is(trait::SideEffects) && !IsIntoLds) || !I.Memory.isSimple();
  if (OrdersAll || IsIntoLds || Info.is(trait::Stores)) {
    const bool IsWait = Info.RunsOn == Unit::Sequencer &&
                        !Info.is(trait::IsBarrier | trait::SendsMessage);
    AccessKind Kind{OrdersAll ? MemoryAccess() : I.Memory, OrdersAll,
                    IsIntoLds || IsWait || I.Op == Opcode::INLINE_ASM};
    Kind.Memory.Invariant = false;
    // Around a barrier, a wave waits for its accesses to LDS.
    const bool Drains = Code->HasProducts && (IsWait || I.Op == Opcode::FENCE);
    for (Accesses &Earlier : Loads) {
      if (!conflict(Kind, Earlier.Kind))
        continue;
      for (uint32_t Load : Earlier.Bundles)
        addPred(Load, Drains && !Earlier.Kind.Counts);
      Earlier.Bundles.clear();
    }
    listFor(Effects, Kind).Bundles.assign(1, Current);
    B.HasEffect = B.Stays = true;
    const auto IsBarrierAt = [&](uint32_t At) {
      return At < Code->Insts.size() &&
             MF.Machine.info(Code->Insts[At]->Op).is(trait::IsBarrier);
    };
    // Work between the halves of a split barrier is meant to stay there.
    B.Synchronises =
        I.Op == Opcode::FENCE || Info.is(trait::IsBarrier) ||
        (IsWait && (IsBarrierAt(B.First - 1) || IsBarrierAt(B.End)));
  } else if (Info.is(trait::Loads)) {
    const AccessKind Kind{I.Memory, false, isVectorMemory(Info)};
    if (Kind.Memory.Invariant && !Kind.Counts)
      return;
    B.ReadsMemory |= !I.Memory.Invariant;
    uint32_t Last = 0;
    for (const Accesses &Earlier : Effects)
      if (Earlier.Bundles[0] >= Last && conflict(Earlier.Kind, Kind))
        Last = Earlier.Bundles[0] + 1;
    addPred(Last - 1, false);
    listFor(Loads, Kind).Bundles.push_back(Current);
  }
}

/// Sorts a bundle's predecessors, which are the last, and leaves each once.
static void sortPreds(std::vector<Dependence> &Preds, size_t First) {
  if (Preds.size() - First < 2)
    return;
  std::sort(Preds.begin() + First, Preds.end(),
            [](Dependence A, Dependence B) { return A.Other < B.Other; });
  size_t Last = First;
  for (size_t Index = First + 1; Index != Preds.size(); ++Index)
    if (Preds[Index].Other == Preds[Last].Other)
      Preds[Last].Waits |= Preds[Index].Waits;
    else
      Preds[++Last] = Preds[Index];
  Preds.resize(Last + 1);
}

void DependenceFinder::addBundle(uint32_t First, uint32_t End) {
  Current = Code->Bundles.size();
  Bundle &B = Code->Bundles.emplace_back();
  B.First = First;
  B.End = End;
  B.FirstPred = Code->Preds.size();
  B.FirstRead = Code->Reads.size();
  B.FirstCopy = Code->CopiesRead.size();
  for (uint32_t Position = First; Position != End; ++Position) {
    const Inst &I = *Code->Insts[Position];
    const InstrInfo &Info = MF.Machine.info(I.Op);
    Owners[Position] = Current;
    addTiming(I, Info);
    for (Operand Use : I.uses())
      if (Use.isVirt())
        addRead(partRead(Use), Position);
    for (Operand Def : I.defs())
      if (Def.isVirt())
        addWrite(I, Def, Position);
    addState(I, Info);
    if (Info.is(trait::Loads | trait::Stores | trait::SideEffects) ||
        !I.Memory.isSimple())
      addMemory(I, Info);
  }
  if (B.Stays)
    addPred(std::exchange(LastStaying, Current), false);
  sortPreds(Code->Preds, B.FirstPred);
  if (B.EndsRegion) {
    RegionStart = BlockStart + End;
    Loads.clear();
    Effects.clear();
  }
}

/// A value for the next iteration takes the register of this one's without a
/// move, as long as it comes after that one's readers.
void DependenceFinder::keepCarriedInPlace() {
  if (Replaced.empty())
    return;
  std::vector<uint32_t> Successors(Code->Values.size());
  for (auto [Value, Writer] : Replaced)
    Successors[Value] = Writer;
  for (uint32_t Index = 0; Index != Code->size(); ++Index)
    for (uint32_t Value : Code->readsOf(Index))
      if (Successors[Value] > Index)
        LateEdges.push_back({Successors[Value], Index});
}

void DependenceFinder::obeyMasks() {
  struct Blocked {
    uint32_t After = None;
    SmallVector<uint32_t, 0> Since;
  };
  SmallDenseMap<unsigned, Blocked, 16> ByKinds;
  for (const Bundle &B : Code->Bundles)
    ByKinds.try_emplace(B.Kinds);
  for (uint32_t Index = 0; Index != Code->size(); ++Index) {
    const Inst &I = Code->lastOf(Index);
    if (I.Op == Opcode::SCHED_BARRIER)
      for (auto &[Kinds, Own] : ByKinds)
        if (!(Kinds & I[0].Value)) {
          for (uint32_t Earlier : std::exchange(Own.Since, {}))
            LateEdges.push_back({Index, Earlier});
          Own.After = Index;
        }
    Blocked &Own = ByKinds[(*Code)[Index].Kinds];
    if (Own.After < Index)
      LateEdges.push_back({Index, Own.After});
    Own.Since.push_back(Index);
  }
}

void DependenceFinder::mergeLateEdges() {
  if (LateEdges.empty())
    return;
  sort(LateEdges);
  std::vector<Dependence> All;
  auto Next = LateEdges.begin();
  for (uint32_t Index = 0; Index != Code->size(); ++Index) {
    const size_t First = All.size();
    append_range(All, Code->predsOf(Index));
    for (; Next != LateEdges.end() && Next->first == Index; ++Next)
      All.push_back({Next->second, false});
    sortPreds(All, First);
    Code->Bundles[Index].FirstPred = First;
  }
  Code->Bundles.back().FirstPred = All.size();
  Code->Preds = std::move(All);
}

void DependenceFinder::countValues() {
  for (uint32_t Unit : Escaping)
    Kept.push_back(Units[Unit].Value - FirstValue);
  for (uint32_t Value : Kept)
    Code->Values[Value].Readers +=
        std::exchange(LastReaders[Value], IsCopy) != IsCopy;
  for (const DependenceGraph::Value &Each : Code->Values)
    if (Each.Readers && Each.Writer != None)
      ++Code->Bundles[Each.Writer].Defines.of(Each.IsVector ? Bank::Vector
                                                            : Bank::Scalar);
}

void DependenceFinder::build(uint32_t Block, DependenceGraph &Into) {
  Code = &Into;
  const uint32_t Size = MF.Blocks[Block].Insts.size();
  Into.Insts = MF.Blocks[Block].Insts;
  const auto Clear = [](auto &...Lists) { (Lists.clear(), ...); };
  Clear(Into.Bundles, Into.Preds, Into.Succs, Into.Reads, Into.CopiesRead,
        Into.Copies, Into.Values, Escaping, Kept, LastReaders, M0Readers,
        Replaced, LateEdges, Loads, Effects);
  const auto Reserve = [&](auto &...Lists) { (Lists.reserve(2 * Size), ...); };
  Reserve(Into.Preds, Into.Reads, Into.Values, LastReaders);
  Into.Bundles.reserve(Size + 1);
  Into.NumLoads = 0;
  Into.HasPipeline = HasMasks = false;
  Into.HasProducts =
      Pressure.HasProducts && any_of(Into.Insts, [&](const Inst *I) {
        return MF.Machine.info(I->Op).is(trait::IsMatrix);
      });
  LastStaying = LastM0Write = None;
  LoopDepth = MF.Blocks[Block].LoopDepth;
  EstimateEnd = Pressure.BlockStarts[Block + 1];
  RegionStart = BlockStart;
  Owners.resize(Size);

  findJoins();
  for (uint32_t First = 0, End = 0; First != Size; First = End) {
    while (JoinsNext[End++])
      ;
    if (End - First > 1 || !deferCopy(First))
      addBundle(First, End);
  }
  Into.Bundles.push_back({Size, Size, uint32_t(Into.Preds.size()), 0,
                          uint32_t(Into.Reads.size()),
                          uint32_t(Into.CopiesRead.size())});
  keepCarriedInPlace();
  if (HasMasks)
    obeyMasks();
  mergeLateEdges();
  countValues();
  Into.Order.resize(Into.size());
  std::iota(Into.Order.begin(), Into.Order.end(), 0);

  // The estimate after the first bundle, less what that changes.
  const Bundle &Head = Into[0];
  Into.AtStart = Pressure.After[Pressure.BlockStarts[Block] + Head.End - 1];
  Into.AtStart += {-Head.Defines.Scalars, -Head.Defines.Vectors};
  if (Into.size())
    for (uint32_t Value : Into.readsOf(0))
      Into.AtStart.of(Into.Values[Value].IsVector ? Bank::Vector
                                                  : Bank::Scalar) +=
          Into.Values[Value].Readers == 1;
  BlockStart += Size;
  FirstValue += Into.Values.size();
}

} // namespace gfxgen
