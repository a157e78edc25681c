#include "Graph/Builder.h"

#include "Graph/Facts.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

#include <bit>

using namespace llvm;

namespace gfxgen {

Builder::Builder(Graph &G, const RuleSet &Rules, size_t ExpectedNodes)
    : G(G), Rules(Rules), Table(std::bit_ceil(ExpectedNodes / 2 + 64)) {
  G.Nodes.reserve(ExpectedNodes * 2 + 64);
  for (bool Value : {false, true}) {
    Booleans[Value] = G.createConstant(Value, 1);
    G[Booleans[Value]].IsBool = true;
  }
}

constexpr uint64_t Mixer = 0x9e3779b97f4a7c15;

static uint32_t hashOf(const Node &N) {
  uint64_t Hash = (N.constant() ^ uint64_t(N.Code) << 22) * Mixer;
  Hash = (Hash ^ Hash >> 32 ^ N.Args[2] ^ uint64_t(N.Imm) << 24) * Mixer;
  return Hash >> 32;
}

static uint32_t hashOf(ArrayRef<Ref> Args) {
  uint64_t Hash = 0;
  for (Ref Arg : Args)
    Hash = (Hash + Arg) * Mixer;
  return Hash >> 32;
}

static ArrayRef<Ref> longArgsOf(const Graph &G, const Node &N) {
  return {&G.LongArgs[N.Args[0]], N.NumArgs};
}

bool Builder::isSame(const Node &A, const Node &B) const {
  if (A.Code != B.Code || A.Imm != B.Imm || A.Size != B.Size ||
      A.NumArgs != B.NumArgs)
    return false;
  return A.NumArgs > Node::InlineArgs
             ? longArgsOf(G, A) == longArgsOf(G, B)
             : A.constant() == B.constant() && A.Args[2] == B.Args[2];
}

/// The caller fills the slot if it is empty.
Ref &Builder::slotFor(const Node &Key) {
  if (Key.NumArgs && Key.NumArgs <= Node::InlineArgs) {
    const Ref Newest = std::max({Key.Args[0], Key.Args[1], Key.Args[2]});
    if (Newest >= FirstUsers.size())
      FirstUsers.resize(G.Nodes.capacity());
    for (Ref &Slot : FirstUsers[Newest])
      if (Slot == NoRef || isSame(G[Slot], Key))
        return Slot;
  }
  return slotInTable(Key);
}

Ref &Builder::slotInTable(const Node &Key) {
  if (TableEntries * 2 > Table.size())
    growTable();
  const uint32_t Hash =
      Key.NumArgs > Node::InlineArgs ? hashOf(longArgsOf(G, Key)) : hashOf(Key);
  const size_t Mask = Table.size() - 1;
  for (size_t Index = Hash;; ++Index) {
    Entry &Slot = Table[Index & Mask];
    if (Slot.Value == NoRef) {
      ++TableEntries;
      Slot.Hash = Hash;
      return Slot.Value;
    }
    if (Slot.Hash == Hash && isSame(G[Slot.Value], Key))
      return Slot.Value;
  }
}

void Builder::growTable() {
  std::vector<Entry> Old(Table.size() * 2);
  Old.swap(Table);
  const size_t Mask = Table.size() - 1;
  for (const Entry Each : Old) {
    if (Each.Value == NoRef)
      continue;
    size_t Index = Each.Hash;
    while (Table[Index & Mask].Value != NoRef)
      ++Index;
    Table[Index & Mask] = Each;
  }
}

Ref Builder::constant(uint64_t Value, unsigned Size) {
  Node Key;
  Key.Code = Op::constant;
  Key.Size = Size;
  Key.Args[0] = Value;
  Key.Args[1] = Size == 1 ? 0 : Value >> 32;
  Ref &Slot = slotInTable(Key);
  if (Slot == NoRef)
    Slot = G.createConstant(Value, Size);
  return Slot;
}

Ref Builder::undefined(unsigned Size) {
  if (Freezes && Size <= 2)
    return constant(0, Size);
  Ref Value = G.create(Op::undefined, Size, {}, 0, 0);
  G[Value].InBlock = false;
  return Value;
}

/// Moves a value out of a recent branch, so that it also stands for an equal
/// one after or beside that. Returns whether it has.
bool Builder::raise(Ref Old, Ref New) {
  constexpr uint32_t Reach = 96;
  const uint32_t From = G[Old].Block, Home = G.Shape.Blocks[From].Dominator;
  if (!Hoists || G[Old].IsBool || New - Old > Reach ||
      G.Shape.Blocks[Home].Loop != G.Shape.Blocks[From].Loop ||
      !G.Shape.inScope(Home, Block) ||
      any_of(G.args(Old), [&](Ref Arg) { return G[Arg].Block > Home; }))
    return false;
  std::vector<Ref> &Nodes = G.Blocks[From].Nodes;
  Nodes.erase(find(reverse(Nodes), Old).base() - 1);
  G.Blocks[G[Old].Block = Home].Nodes.push_back(Old);
  return true;
}

Ref Builder::add(Op Code, unsigned Size, ArrayRef<Ref> Args, uint32_t Imm,
                 unsigned Flags) {
  Ref New = G.create(Code, Size, Args, Imm, Block);
  if (!hasProperty(Code, property::Effect | property::Unshared)) {
    if (Hoists && !G[New].IsBool)
      G[New].Block = homeFor(G.args(New));
    Ref &Slot = slotFor(G[New]);
    if (Slot != NoRef &&
        (G.Shape.inScope(G[Slot].Block, Block) || raise(Slot, New))) {
      G.Nodes.pop_back();
      G[Slot].Flags &= Flags;
      return Slot;
    }
    Slot = New;
  } else if (hasProperty(Code, property::Effect) && Code != Op::set &&
             Code != Op::store) {
    LastEffect = New;
  }
  G[New].Flags = Flags;
  G[New].Known = deriveFacts(G, G[New]);
  G.Blocks[G[New].Block].Nodes.push_back(New);
  G.setLocation(New, Location);
  return New;
}

/// What a mask leaves when the bits that it clears, or those that it keeps, are
/// known to be zero.
Ref Builder::withoutKnownBits(Ref Value, uint32_t Mask) {
  Facts Known = G[Value].Known;
  auto MayBeSet = uint32_t((uint64_t(~0U) >> Known.LeadingZeros) &
                           (~uint64_t(0) << Known.TrailingZeros));
  if (!(MayBeSet & Mask))
    return constant(0);
  return MayBeSet & ~Mask ? NoRef : Value;
}

/// The same as an extended dword, if the value is known to fit one.
Ref Builder::narrowed(Ref Value) {
  const Node N = G[Value];
  if (N.Size != 2 || (N.Known.LeadingZeros < 32 && N.Known.SignBits < 33))
    return NoRef;
  Op Code = N.Code == Op::add_i64                                ? Op::add_i32
            : N.Code == Op::sub_i64                              ? Op::sub_i32
            : N.Code == Op::umul_wide || N.Code == Op::smul_wide ? Op::mul_i32
                                                                 : Op::nothing;
  if (Code == Op::nothing)
    return NoRef;
  Ref Low = build(Code, {word(N.Args[0], 0), word(N.Args[1], 0)});
  return build(Op::pair, {Low, N.Known.LeadingZeros >= 32
                                   ? constant(0)
                                   : build(Op::ashr_i32, {Low, constant(31)})});
}

/// The block outside as many loops as the arguments allow.
uint32_t Builder::homeFor(ArrayRef<Ref> Args) const {
  uint32_t Latest = 0, Home = Block;
  for (Ref Arg : Args)
    Latest = std::max(Latest, G[Arg].Block);
  for (uint32_t Loop = G.Shape.Blocks[Block].Loop;
       Loop != NoLoop && G.Shape.Loops[Loop].Header > Latest;
       Loop = G.Shape.Loops[Loop].Parent)
    Home = G.Shape.Loops[Loop].preheader();
  return Home;
}

Ref Builder::applyRule(const Rule &Applied, const RuleMatch &M, unsigned Size,
                       bool IsBool) {
  Rules.fire(Applied);
  if (!Applied.NumSteps && Applied.Result.Kind == ArgKind::Bound)
    return M.Bound[Applied.Result.Value];
  Nesting.push_back(&Applied);
  Ref Results[Rule::MaxSteps];
  auto Resolve = [&](const RuleArg &Arg, unsigned Size, bool IsBool) {
    if (Arg.Kind == ArgKind::Constant)
      return IsBool ? boolean(Arg.Value) : constant(Arg.Value, Size);
    return Arg.Kind == ArgKind::Bound ? M.Bound[Arg.Value] : Results[Arg.Value];
  };
  for (auto [Index, Step] : enumerate(Applied.steps())) {
    const OperationInfo &Info = describe(Op(Step.Code));
    Ref Args[OperationInfo::MaxArgs];
    for (auto [Position, Arg] : enumerate(argsOf(Step)))
      Args[Position] = Resolve(Arg, Info.Args[Position].Size,
                               Info.Args[Position].Type == ValueType::Bool);
    Results[Index] = build(Op(Step.Code), {Args, Step.NumArgs}, Step.Flags);
  }
  if (Nesting.size() != MaxNesting)
    Nesting.pop_back();
  return Resolve(Applied.Result, Size, IsBool);
}

void Builder::noteWrite(unsigned Register) {
  if ((Register & ~1U) == reg::EXEC)
    G.Blocks[Block].ChangesExec = G.Blocks[Block].KillsLanes = true;
}

Error Builder::finish() const {
  if (Nesting.empty())
    return Error::success();
  SetVector<StringRef> Cycle;
  for (const Rule *Each : ArrayRef(Nesting).take_back(MaxNesting / 2))
    Cycle.insert(Each->origin());
  return createStringError("these rewrites never end: " + join(Cycle, ", "));
}

Ref Builder::build(Op Code, ArrayRef<Ref> Args, unsigned Flags) {
  const OperationInfo &Info = describe(Code);
  if (Code == Op::runtime_dword || Code == Op::runtime_queue)
    return AskRuntime(Code, Args);
  const bool IsBool = Info.Result.Type == ValueType::Bool;
  Ref Ordered[Node::InlineArgs] = {};
  if (!Args.empty() && Args.size() <= Node::InlineArgs) {
    bool AllConstant = true;
    for (auto [Index, Arg] : enumerate(Args)) {
      Ordered[Index] = Arg;
      AllConstant &= G[Arg].isConstant();
    }
    if (AllConstant)
      if (auto Value = fold(Code, G[Ordered[0]].constant(),
                            G[Ordered[1]].constant(), G[Ordered[2]].constant()))
        return IsBool ? boolean(*Value) : constant(*Value, Info.Result.Size);
    // Constants go last, so that rules need only one spelling.
    auto Rank = [&](Ref Arg) { return G[Arg].isConstant() ? ~0U : Arg; };
    if (Info.Properties & property::Commutative &&
        Rank(Ordered[0]) > Rank(Ordered[1]))
      std::swap(Ordered[0], Ordered[1]);
    Args = {Ordered, Args.size()};
  }
  if (Code == Op::and_i32 && G[Args[1]].isConstant())
    if (Ref Same = withoutKnownBits(Args[0], G[Args[1]].Args[0]))
      return Same;

  Node Root;
  Root.Code = Code;
  Root.Flags = Flags;
  RuleMatch M{G, Rules, Block};
  if (const Rule *Found = matchRewrite(M, Root, Args.data());
      Found && Nesting.size() != MaxNesting)
    return applyRule(*Found, M, Info.Result.Size, IsBool);

  Ref Value = add(Code, Info.Result.Size, Args, 0, Flags);
  if (Ref Narrow = narrowed(Value))
    return Narrow;
  if (G[Value].Known.LeadingZeros == G[Value].bits() && Info.Result.Size)
    return constant(0, Info.Result.Size);
  return Value;
}

Ref Builder::tuple(ArrayRef<Ref> Parts) {
  if (Parts.size() == 1)
    return Parts.front();
  unsigned Size = 0;
  for (Ref Part : Parts)
    Size += G[Part].Size;
  const Ref Whole = G[Parts[0]].Code == Op::slice ? G[Parts[0]].Args[0] : NoRef;
  if (Whole && G[Whole].Size == Size &&
      all_of(enumerate(Parts), [&](auto Part) {
        const Node &N = G[Part.value()];
        return N.Code == Op::slice && N.Args[0] == Whole &&
               N.Imm == Part.index();
      }))
    return Whole;
  return Size == 2 ? build(Op::pair, Parts) : add(Op::tuple, Size, Parts);
}

Ref Builder::word(Ref Value, unsigned Index) {
  const Node &N = G[Value];
  if (N.Size == 1)
    return Value;
  if (N.Code == Op::undefined)
    return undefined(1);
  if (N.Size == 2)
    return build(Index ? Op::hi : Op::lo, Value);
  return add(Op::slice, 1, Value, Index);
}

} // namespace gfxgen
