// Within a block, collects the loads or stores of each base for as long as
// nothing may come between them, and then joins neighbours. A joined load takes
// the place of its first part, and a joined store that of its last.

#include "Graph/Accesses.h"
#include "Optimise/Optimise.h"

#include "llvm/ADT/DenseMap.h"

using namespace llvm;

namespace gfxgen {
namespace {

constexpr size_t MaxOpenGroups = 16;
constexpr size_t MaxGroupMembers = 256;
/// Of constant memory, a scalar load may fetch this many unwanted bytes.
constexpr int64_t MaxGap = 12;
/// Loads of a constant buffer that are more nodes apart would hold their
/// registers for too long.
constexpr uint32_t ConstantReach = 192;

/// Factors that are wanted more products apart are not loaded as a pair, whose
/// later half would wait in registers.
constexpr int FactorReach = 4;

class AccessMerger {
public:
  explicit AccessMerger(Graph &G) : G(G), Machine(G.Machine) {}
  void run(GraphBlock &Block);

private:
  struct Member {
    int64_t Offset, End;
    Ref Value;
    uint32_t Position;
  };
  struct Group {
    Ref First;
    SmallVector<Member, 4> Members;
  };

  const Access &accessOf(Ref Value) const { return G.Accesses[G[Value].Imm]; }
  /// A dword beyond a constant buffer reads as zero, so a load may be wider.
  bool mayOverread(Ref Value) const {
    return accessOf(Value).Space == addrspace::BufferResource;
  }
  int64_t knownExtent(const Node &Load) const;
  bool shareBase(Ref A, Ref B) const;
  bool belongTogether(Ref A, Ref B) const;
  bool conflicts(const Group &Open, Ref Value) const;
  template <typename Predicate> void closeIf(Predicate Closes);
  void visitAccess(Ref Value, uint32_t Position);
  void close(Group &Closed);
  std::pair<size_t, unsigned> longestRun(ArrayRef<Member> Sorted) const;
  void findSteps(const GraphBlock &Block);
  bool areWantedApart(Ref A, Ref B) const;
  void pairUp(ArrayRef<Member> Sorted);
  Ref dataOf(ArrayRef<Member> Parts, int64_t Bytes, uint32_t Position);
  Member join(ArrayRef<Member> Parts, unsigned Bytes, unsigned PairStride);

  Graph &G;
  const Target &Machine;
  SmallVector<Group, MaxOpenGroups> Groups;
  /// By matrix product, its place in the chain of its sum; by factor, that of
  /// the first to want it.
  DenseMap<Ref, int> Steps;
  /// New nodes, and the positions before which they go.
  SmallVector<std::pair<uint32_t, Ref>> Additions;
};

/// Up to which offset a load may read what nobody asked for: all of a kernel's
/// arguments are there.
int64_t AccessMerger::knownExtent(const Node &Load) const {
  const Node &Base = G[Load.NumArgs == 1 ? Load.Args[access::Base] : NoRef];
  return Load.isScalar() && G.Info.IsKernel && Base.Code == Op::input &&
                 G.Info.Needs.has(Input::KernargPtr) &&
                 Base.Imm == G.InputRegisters[unsigned(Input::KernargPtr)]
             ? G.Info.Kernargs.Size
             : INT64_MIN;
}

bool AccessMerger::shareBase(Ref A, Ref B) const {
  return G.arg(A, access::Base) == G.arg(B, access::Base) &&
         G.arg(A, access::Descriptor) == G.arg(B, access::Descriptor) &&
         accessOf(A).Space == accessOf(B).Space;
}

bool AccessMerger::belongTogether(Ref A, Ref B) const {
  return shareBase(A, B) && G[A].Code == G[B].Code &&
         accessOf(A).Memory == accessOf(B).Memory &&
         accessOf(A).Flags == accessOf(B).Flags &&
         &routeOf(G, G[A]) == &routeOf(G, G[B]);
}

bool AccessMerger::conflicts(const Group &Open, Ref Value) const {
  const Access &Old = accessOf(Open.First), &New = accessOf(Value);
  const bool GroupLoads = G[Open.First].Code == Op::load;
  if ((GroupLoads && G[Value].Code == Op::load) || Old.Memory.Invariant ||
      New.Memory.Invariant || !(Old.Memory.Spaces & New.Memory.Spaces))
    return false;
  if (!shareBase(Open.First, Value) || New.Fixed)
    return G.Aliases.mayAlias(Old.Memory, New.Memory);
  // Loads still to come would move up past this store, wherever they read.
  return GroupLoads || any_of(Open.Members, [&](const Member &Each) {
           return Each.Offset < New.Offset + New.Bytes && New.Offset < Each.End;
         });
}

template <typename Predicate> void AccessMerger::closeIf(Predicate Closes) {
  erase_if(Groups,
           [&](Group &Open) { return Closes(Open) && (close(Open), true); });
}

void AccessMerger::visitAccess(Ref Value, uint32_t Position) {
  closeIf([&](const Group &Open) {
    return Open.Members.size() == MaxGroupMembers || conflicts(Open, Value) ||
           (mayOverread(Open.First) &&
            Position - Open.Members.front().Position > ConstantReach);
  });
  const bool TakesBytes = G[Value].Code == Op::store ||
                          (!G[Value].isScalar() && !mayOverread(Value));
  if ((accessOf(Value).Bytes % 4 && !TakesBytes) ||
      accessOf(Value).Memory.Volatile || accessOf(Value).Fixed)
    return;
  auto *Own = find_if(Groups, [&](const Group &Open) {
    return belongTogether(Open.First, Value);
  });
  if (Own == Groups.end()) {
    if (Groups.size() == MaxOpenGroups) {
      close(Groups.front());
      Groups.erase(Groups.begin());
    }
    Own = &Groups.emplace_back(Group{Value});
  }
  const Access &What = accessOf(Value);
  Own->Members.push_back(
      {What.Offset, What.Offset + What.Bytes, Value, Position});
}

/// How many of the first members one instruction can cover, and its bytes.
std::pair<size_t, unsigned>
AccessMerger::longestRun(ArrayRef<Member> Sorted) const {
  const Node &Head = G[Sorted.front().Value];
  const Access &What = accessOf(Sorted.front().Value);
  const Route &Way = routeOf(G, Head);
  const Direction Kind =
      Head.Code == Op::load ? Direction::Reading : Direction::Writing;
  const bool Overreads = mayOverread(Sorted.front().Value);
  const int64_t Gap =
      Overreads || (Head.isScalar() && What.Memory.Invariant) ? MaxGap : 0;
  const int64_t Readable = Overreads ? INT64_MAX : knownExtent(Head);
  std::pair<size_t, unsigned> Best{1, What.Bytes};
  int64_t End = What.Offset, Wanted = 0;
  for (auto [Index, Next] : enumerate(Sorted)) {
    if (Next.Offset > End + Gap ||
        (Next.Offset - What.Offset) %
            std::min<int64_t>(Next.End - Next.Offset, 4) ||
        Next.End - What.Offset > 64)
      break;
    Wanted += std::max<int64_t>(Next.End - std::max(End, Next.Offset), 0);
    End = std::max(End, Next.End);
    const AccessForm *Form =
        Overreads ? nullptr : Way.exactly(Machine, Kind, End - What.Offset);
    if (!Form && Readable > End) {
      Form = Way.atLeast(Machine, Kind, End - What.Offset);
      if (Form &&
          (2 * Wanted < Form->Bytes || What.Offset + Form->Bytes > Readable))
        continue;
    }
    if (Form && Form->Align <= What.Align &&
        (Form->Bytes % 4 == 0 || Kind == Direction::Writing))
      Best = {Index + 1, Form->Bytes};
  }
  return Best;
}

/// What stores of so many bytes in a row write, as one value.
Ref AccessMerger::dataOf(ArrayRef<Member> Parts, int64_t Bytes,
                         uint32_t Position) {
  const Ref First = Parts.front().Value;
  if (Parts.size() == 1)
    return G.arg(First, access::Data);
  const int64_t Step = Bytes > 4 ? 4 : Bytes / 2;
  SmallVector<Ref> Args;
  Uniformity Varies = Bytes > 4 ? Uniformity::Scalar : Uniformity::Uniform;
  while (!Parts.empty()) {
    const int64_t End = Parts.front().Offset + Step;
    const ArrayRef<Member> Within =
        Parts.take_while([&](const Member &Each) { return Each.Offset < End; });
    Args.push_back(dataOf(Within, Step, Position));
    Varies = std::max(Varies, G[Args.back()].Varies);
    Parts = Parts.drop_front(Within.size());
  }
  if (Bytes <= 4 && G[Args[0]].isConstant() && G[Args[1]].isConstant())
    return G.createConstant(
        (G[Args[0]].constant() & maskTrailingOnes<uint32_t>(8 * Step)) |
            G[Args[1]].constant() << 8 * Step,
        1);
  const Op Code = Bytes > 4    ? Op::tuple
                  : Bytes == 4 ? Op::pack
                               : Op::pack_bytes;
  const Ref New =
      G.derive(Code, divideCeil(Bytes, 4), Args, G[First].Block, Varies);
  G.setLocation(New, G.location(First));
  Additions.push_back({Position, New});
  return New;
}

AccessMerger::Member AccessMerger::join(ArrayRef<Member> Parts, unsigned Bytes,
                                        unsigned PairStride) {
  if (Parts.size() == 1 && Bytes == accessOf(Parts.front().Value).Bytes)
    return Parts.front();
  const Node Head = G[Parts.front().Value];
  const bool Loads = Head.Code == Op::load;
  Member Whole = Parts.front();
  Access What = accessOf(Whole.Value);
  SmallVector<Ref> Data;
  for (const Member &Part : Parts) {
    Whole.End = std::max(Whole.End, Part.End);
    Whole.Position = Loads ? std::min(Whole.Position, Part.Position)
                           : std::max(Whole.Position, Part.Position);
    What.BaseIsValid &= accessOf(Part.Value).BaseIsValid;
    Data.push_back(G.arg(Part.Value, access::Data));
  }
  What.PairStride = PairStride;
  What.Bytes = Bytes;
  What.SignExtends = false;
  G.Accesses.push_back(What);

  auto Add = [&](Op Code, unsigned Size, ArrayRef<Ref> Args, Uniformity Kind) {
    Ref New =
        G.derive(Code, Size, Args, Head.Block, Kind, G.Accesses.size() - 1);
    G.setLocation(New, G.location(Parts.front().Value));
    Additions.push_back({Whole.Position, New});
    return New;
  };
  SmallVector<Ref> Args(G.args(Whole.Value));
  if (!Loads) {
    Args.resize(access::Data);
    if (PairStride)
      append_range(Args, Data);
    else
      Args.push_back(dataOf(Parts, Bytes, Whole.Position));
  }
  Whole.Value = Add(Head.Code, Loads ? Bytes / 4 : 0, Args, Head.Varies);
  SmallDenseMap<int64_t, Ref> Words;
  for (auto [Index, Part] : enumerate(Parts)) {
    const int64_t At = Part.Offset - Whole.Offset,
                  Size = Part.End - Part.Offset;
    if (!Loads) {
      G.replace(Part.Value, Op::nothing, {});
    } else if (Size >= 4) {
      G.replace(Part.Value, Op::slice, Whole.Value,
                PairStride ? Index * Head.Size : At / 4);
    } else {
      Ref &Word = Words[At / 4];
      if (!Word)
        G[Word = Add(Op::slice, 1, Whole.Value, Head.Varies)].Imm = At / 4;
      const bool Signed = accessOf(Part.Value).SignExtends;
      if (Signed || At % 4)
        G.replace(Part.Value, Signed ? Op::sbfe : Op::ubfe,
                  {Word, G.createConstant(At % 4 * 8, 1),
                   G.createConstant(Size * 8, 1)});
      else
        G.replace(
            Part.Value, Op::and_i32,
            {Word, G.createConstant(maskTrailingOnes<uint32_t>(Size * 8), 1)});
    }
  }
  return Whole;
}

void AccessMerger::findSteps(const GraphBlock &Block) {
  const auto IsProduct = [&](const Node &N) {
    return N.Size >= 4 && hasProperty(N.Code, property::AlwaysDivergent);
  };
  Steps.clear();
  for (Ref Value : Block.Nodes)
    if (IsProduct(G[Value])) {
      int Step = 0;
      for (Ref Arg : G.args(Value))
        Step = std::max(Step, Steps.lookup(Arg));
      Steps[Value] = Step + 1;
    }
  if (Steps.empty())
    return;
  for (Ref Value : reverse(Block.Nodes))
    if (const int Step = Steps.lookup(Value); Step && G[Value].Code != Op::load)
      for (Ref Arg : G.args(Value)) {
        int &First = Steps.try_emplace(Arg, Step).first->second;
        First = std::min(First, Step);
      }
}

bool AccessMerger::areWantedApart(Ref A, Ref B) const {
  const int First = Steps.lookup(A), Second = Steps.lookup(B);
  return First && Second && std::abs(First - Second) > FactorReach;
}

/// Joins accesses of one width that are near each other but not adjacent.
void AccessMerger::pairUp(ArrayRef<Member> Sorted) {
  for (size_t Index = 0; Index + 1 < Sorted.size(); ++Index) {
    const Member &Low = Sorted[Index], &High = Sorted[Index + 1];
    const Node &N = G[Low.Value];
    const int64_t Bytes = Low.End - Low.Offset,
                  Stride = High.Offset - Low.Offset;
    if (Bytes < 4 || High.End - High.Offset != Bytes || !Stride ||
        !isUInt<24>(Stride) || areWantedApart(Low.Value, High.Value))
      continue;
    Access Pair = accessOf(Low.Value);
    Pair.Bytes = 2 * Bytes;
    Pair.PairStride = Stride;
    const int64_t Unit = pairUnit(Pair, Machine);
    const AccessForm *Form = routeOf(G, N).exactly(
        Machine, directionOf(N.Code, Pair, Machine), 2 * Bytes);
    if (Form && Form->Align <= Pair.Align && Stride % Unit == 0 &&
        Low.Offset % Unit == 0 && Stride / Unit < Machine.limits().PairReach)
      join(Sorted.slice(Index++, 2), 2 * Bytes, Stride);
  }
}

void AccessMerger::close(Group &Closed) {
  if (Closed.Members.size() < 2 && !mayOverread(Closed.First))
    return;
  sort(Closed.Members, [](const Member &A, const Member &B) {
    return std::pair(A.Offset, A.Position) < std::pair(B.Offset, B.Position);
  });
  SmallVector<Member> Joined;
  for (ArrayRef<Member> Rest = Closed.Members; !Rest.empty();) {
    const auto [Count, Bytes] = longestRun(Rest);
    Joined.push_back(join(Rest.take_front(Count), Bytes, 0));
    Rest = Rest.drop_front(Count);
  }
  pairUp(Joined);
}

/// What follows one of these may have a bad address in the lanes that it stops.
bool mayStopLanes(Op Code) {
  return is_contained(
      {Op::kill, Op::demote, Op::call, Op::inline_asm, Op::write_register},
      Code);
}

void AccessMerger::run(GraphBlock &Block) {
  findSteps(Block);
  for (auto [Position, Value] : enumerate(Block.Nodes)) {
    const Node &N = G[Value];
    const bool Moves = N.Code == Op::load || N.Code == Op::store;
    if (Moves && accessOf(Value).Memory.Order == Ordering::NotAtomic &&
        !accessOf(Value).OffsetIsFinal)
      visitAccess(Value, Position);
    else if (mayStopLanes(N.Code))
      closeIf([&](const Group &Open) {
        return !mayOverread(Open.First) ||
               !accessOf(Open.First).Memory.Invariant;
      });
    else if (Moves || N.Code == Op::instruction || N.Code == Op::direct_load ||
             hasProperty(N.Code, property::Effect))
      closeIf([&](const Group &Open) {
        return !accessOf(Open.First).Memory.Invariant;
      });
  }
  closeIf([](const Group &) { return true; });
  if (Additions.empty())
    return;

  // At one position, a load comes before those it absorbed; a store comes
  // after its data.
  sort(Additions, [&](auto A, auto B) {
    auto Key = [&](auto Each) {
      Op Code = G[Each.second].Code;
      return std::tuple(Each.first, Code != Op::load, Each.second);
    };
    return Key(A) < Key(B);
  });
  Block.insert(Additions);
  erase_if(Block.Nodes,
           [&](Ref Value) { return G[Value].Code == Op::nothing; });
  Additions.clear();
}

} // namespace

void mergeAccesses(Graph &G) {
  AccessMerger Merger(G);
  for (GraphBlock &Block : G.Blocks)
    Merger.run(Block);
}

} // namespace gfxgen
