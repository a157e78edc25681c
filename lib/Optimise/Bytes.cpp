// Follows bytes through shifts, masks and packing. A dword whose bytes come
// from two others is one permutation, or is one of those. A sum of the products
// of all the fields of two dwords is a dot product.

#include "Graph/Facts.h"
#include "Optimise/Optimise.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace gfxgen {
namespace {

constexpr unsigned DeepestSearch = 5;
/// In the selector of `perm`: where its first argument's bytes start, and zero.
constexpr uint32_t FromFirst = 4, PicksZero = 12;

/// One of a dword's bytes; without the dword, zero.
struct Byte {
  Ref Word = NoRef;
  uint8_t Index = 0;
};
using Bytes = std::array<Byte, 4>;

/// The products of the fields of two dwords that have the same place.
struct Products {
  uint32_t Bits = 0; ///< The fields that have been seen.
  SmallVector<Ref, 4> Terms;
};

class ByteCombiner {
public:
  ByteCombiner(Graph &G, const RuleSet &Rules) : G(G), Rules(Rules) {}
  void run(uint32_t Index);

private:
  bool canSee(Ref Value) const {
    return G[Value].InBlock && !G.Shape.leavesLoop(G[Value].Block, Block);
  }
  bool isOwn(Ref Value) const {
    return G[Value].Uses == 1 && G[Value].InBlock && G[Value].Block == Block;
  }
  std::optional<Bytes> takeApart(Ref Value, unsigned Depth, bool Dies);
  Bytes bytesOf(Ref Value, unsigned Depth, bool Dies);
  void permute(Ref Root);
  Ref boolean(bool Value);
  Ref add(Op Code, ArrayRef<Ref> Args, Ref Root);
  Ref dotProduct(BitField A, BitField B, Ref Sum, Ref Root);
  void findDotProducts(Ref Root);

  Graph &G;
  const RuleSet &Rules;
  uint32_t Block = 0, Position = 0;
  /// The nodes that only the root needs. Those of one that has been replaced
  /// are not looked at again.
  SmallVector<Ref> Dying;
  DenseSet<Ref> Done;
  SmallVector<std::pair<uint32_t, Ref>> Additions;
};

std::optional<Bytes> ByteCombiner::takeApart(Ref Value, unsigned Depth,
                                             bool Dies) {
  const Node N = G[Value];
  const auto Of = [&](unsigned Arg) {
    return bytesOf(N.Args[Arg], Depth + 1, Dies && isOwn(N.Args[Arg]));
  };
  const auto Constant = [&]() -> std::optional<uint32_t> {
    const Node &Last = G[N.Args[N.NumArgs - 1]];
    return Last.isConstant() ? std::optional(Last.Args[0]) : std::nullopt;
  };
  Bytes Result;
  switch (N.Code) {
  case Op::or_i32: {
    Result = Of(0);
    if (all_of(Result, [](Byte Each) { return Each.Word; }))
      return std::nullopt;
    for (auto [Own, Other] : zip(Result, Of(1))) {
      if (Own.Word && Other.Word)
        return std::nullopt;
      Own = Own.Word ? Own : Other;
    }
    return Result;
  }
  case Op::pack: {
    const Bytes Low = Of(0), High = Of(1);
    return Bytes{Low[0], Low[1], High[0], High[1]};
  }
  case Op::pack_bytes:
    // Its junk stays what it is.
    return Bytes{Of(0)[0], Of(1)[0], {Value, 2}, {Value, 3}};
  case Op::shl_i32:
    if (Constant().value_or(1) & ~24U)
      return std::nullopt;
    copy(ArrayRef<Byte>(Of(0)).drop_back(*Constant() / 8),
         Result.begin() + *Constant() / 8);
    return Result;
  case Op::and_i32: {
    const uint32_t Mask = Constant().value_or(1);
    if (Mask != (Mask & 0x01010101) * 0xff)
      return std::nullopt;
    Result = Of(0);
    for (auto [Index, Own] : enumerate(Result))
      Own = Mask >> 8 * Index & 1 ? Own : Byte();
    return Result;
  }
  case Op::lshr_i32:
  case Op::ubfe: {
    const BitField Field = fieldOf(G, Value);
    if (Field.Word == Value || (Field.First | Field.Width) % 8)
      return std::nullopt;
    copy(ArrayRef<Byte>(Of(0)).slice(Field.First / 8, Field.Width / 8),
         Result.begin());
    return Result;
  }
  default:
    return std::nullopt;
  }
}

Bytes ByteCombiner::bytesOf(Ref Value, unsigned Depth, bool Dies) {
  const size_t Before = Dying.size();
  if (Depth != DeepestSearch && canSee(Value))
    if (const std::optional<Bytes> Parts = takeApart(Value, Depth, Dies)) {
      if (Dies)
        Dying.push_back(Value);
      return *Parts;
    }
  Dying.truncate(Before);
  const Facts Known = G[Value].Known;
  Bytes Own;
  const uint8_t End = 4 - Known.LeadingZeros / 8;
  for (uint8_t Index = Known.TrailingZeros / 8; Index < End; ++Index)
    Own[Index] = {Value, Index};
  return Own;
}

void ByteCombiner::permute(Ref Root) {
  Dying.clear();
  const std::optional<Bytes> Parts = takeApart(Root, 0, true);
  if (!Parts)
    return;
  const Node N = G[Root];
  const unsigned Wanted = N.Code == Op::pack_bytes ? 2 : 4;
  SmallVector<Ref, 4> Words;
  uint32_t Selector = 0;
  for (auto [Place, Each] : enumerate(*Parts)) {
    uint32_t Pick = PicksZero;
    if (Each.Word && Place < Wanted) {
      if (!is_contained(Words, Each.Word))
        Words.push_back(Each.Word);
      Pick = Each.Index + (Each.Word == Words.front() ? 0 : FromFirst);
    }
    Selector |= Pick << 8 * Place;
  }
  if (Words.empty() || Words.size() > 2 ||
      any_of(Words, [&](Ref Word) { return !G[Word].InBlock; }))
    return;
  // Packed operations pick halves by themselves, and so do the rules for
  // `pack`.
  const bool MovesHalves = N.Code == Op::pack &&
                           (Selector & 0x01010101) == 0x01000100 &&
                           ((Selector >> 8 ^ Selector) & 0x00fe00fe) == 0;
  const size_t Saved = count_if(Dying, [&](Ref Each) {
    return !MovesHalves || (Words.size() == 2 && G[Each].Code != Op::lshr_i32);
  });
  // An `or` takes in a shift or a mask anyway, and needs no selector.
  const size_t Enough = N.Code == Op::or_i32 ? 3 : 1;
  if (!((Selector ^ 0x03020100) << (32 - 8 * Wanted)) &&
      G[Words.front()].Varies == N.Varies)
    G.replace(Root, Op::slice, Words.front(), 0);
  else if (!N.isScalar() && Saved >= Enough)
    G.replace(Root, Op::perm,
              {Words.back(), Words.front(), G.createConstant(Selector, 1)});
  else
    return;
  Done.insert_range(Dying);
}

Ref ByteCombiner::boolean(bool Value) {
  const Ref New = G.createConstant(Value, 1);
  G[New].IsBool = true;
  return New;
}

Ref ByteCombiner::add(Op Code, ArrayRef<Ref> Args, Ref Root) {
  const Ref New = G.derive(Code, 1, Args, Block, G[Root].Varies);
  G.setLocation(New, G.location(Root));
  Additions.push_back({Position, New});
  return New;
}

Op dotProductOf(BitField A, BitField B) {
  if (A.IsSigned != B.IsSigned)
    return A.Width == 8 ? Op::sudot4 : A.Width == 4 ? Op::sudot8 : Op::nothing;
  if (A.IsSigned)
    return A.Width == 16 ? Op::sdot2 : A.Width == 8 ? Op::sdot4 : Op::sdot8;
  return A.Width == 16 ? Op::udot2 : A.Width == 8 ? Op::udot4 : Op::udot8;
}

Ref ByteCombiner::dotProduct(BitField A, BitField B, Ref Sum, Ref Root) {
  if (A.IsSigned == B.IsSigned)
    return add(dotProductOf(A, B), {A.Word, B.Word, Sum, boolean(false)}, Root);
  return add(dotProductOf(A, B),
             {boolean(A.IsSigned), A.Word, boolean(B.IsSigned), B.Word, Sum,
              boolean(false)},
             Root);
}

void ByteCombiner::findDotProducts(Ref Root) {
  const auto FactorsOf = [&](Ref Term) {
    const BitField A = fieldOf(G, G[Term].Args[0]),
                   B = fieldOf(G, G[Term].Args[1]);
    return std::pair(A.Word, A.IsSigned) < std::pair(B.Word, B.IsSigned)
               ? std::pair(A, B)
               : std::pair(B, A);
  };
  MapVector<std::tuple<Ref, Ref, unsigned>, Products> Groups;
  SmallVector<Ref> Others, Pending{G[Root].Args[1], G[Root].Args[0]};
  while (!Pending.empty()) {
    const Ref Term = Pending.pop_back_val();
    const Node &N = G[Term];
    if (N.Code == Op::add_i32 && isOwn(Term) && !N.isScalar()) {
      Done.insert(Term);
      Pending.append({N.Args[1], N.Args[0]});
      continue;
    }
    Others.push_back(Term);
    if (N.Code != Op::mul_i32 || !isOwn(Term) || !canSee(N.Args[0]) ||
        !canSee(N.Args[1]))
      continue;
    const auto [A, B] = FactorsOf(Term);
    if (A.Width != B.Width || A.First != B.First ||
        !is_contained({4U, 8U, 16U}, A.Width) || A.First % A.Width ||
        dotProductOf(A, B) == Op::nothing ||
        !Rules.supports(dotProductOf(A, B)))
      continue;
    Products &Own =
        Groups[{A.Word, B.Word, A.Width << 2 | A.IsSigned << 1 | B.IsSigned}];
    const uint32_t Field = maskTrailingOnes<uint32_t>(A.Width) << A.First;
    if (Own.Bits & Field)
      continue;
    Own.Bits |= Field;
    Own.Terms.push_back(Others.pop_back_val());
  }
  const auto IsWhole = [](const auto &Group) { return !~Group.second.Bits; };
  if (none_of(Groups, IsWhole))
    return;
  for (const auto &Group : Groups)
    if (!IsWhole(Group))
      append_range(Others, Group.second.Terms);
  Ref Sum = Others.empty() ? G.createConstant(0, 1) : Others.front();
  for (const Ref Term : ArrayRef(Others).drop_front(!Others.empty()))
    Sum = add(Op::add_i32, {Sum, Term}, Root);
  for (const auto &Group : make_filter_range(Groups, IsWhole)) {
    const auto [A, B] = FactorsOf(Group.second.Terms.front());
    Sum = dotProduct(A, B, Sum, Root);
  }
  G.replace(Root, Op::slice, Sum, 0);
}

/// Backwards, so that the largest tree is met first.
void ByteCombiner::run(uint32_t Index) {
  Block = Index;
  GraphBlock &Own = G.Blocks[Index];
  const bool HasProducts = count_if(Own.Nodes, [&](Ref Value) {
                             const Node &N = G[Value];
                             return N.Code == Op::mul_i32 &&
                                    fieldOf(G, N.Args[0]).Width <= 16 &&
                                    fieldOf(G, N.Args[1]).Width <= 16;
                           }) > 1;
  for (Position = Own.Nodes.size(); Position--;) {
    const Ref Value = Own.Nodes[Position];
    const Op Code = G[Value].Code;
    if (Code == Op::or_i32 || Code == Op::pack || Code == Op::pack_bytes) {
      if (G[Value].Uses && !Done.contains(Value))
        permute(Value);
    } else if (HasProducts && Code == Op::add_i32 && !G[Value].isScalar() &&
               !Done.contains(Value)) {
      findDotProducts(Value);
    }
  }
  if (Additions.empty())
    return;
  sort(Additions);
  Own.insert(std::exchange(Additions, {}));
}

} // namespace

void combineBytes(Graph &G, const RuleSet &Rules) {
  ByteCombiner Combiner(G, Rules);
  for (uint32_t Block = 0; Block != G.Blocks.size(); ++Block)
    Combiner.run(Block);
}

} // namespace gfxgen
