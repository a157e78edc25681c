// Image intrinsics. Their arguments are: [data, [expected,]] [channels,]
// addresses..., image, [sampler, unnormalised,] failure reports, and policy.

#include "Import/Resources.h"

#include "Target/Form.h"

using namespace llvm;

namespace gfxgen {

/// Fewer addresses than this are likely to lie side by side already, which
/// gives the shorter encoding.
constexpr unsigned FewestSeparateAddresses = 3;

/// How many address operands the longest encoding has.
static unsigned addressOperands(const InstrInfo &Info) {
  const unsigned First = Info.indexOf(Role::Addr0);
  unsigned Count = 1;
  for (const Form &Each : formsOf(Info))
    while (First + Count < Each.NumOperands &&
           Each.operand(First + Count).Accepts & accept::Vgpr)
      ++Count;
  return Count;
}

/// Chooses the instruction by the addresses, and returns their dwords. Values
/// of 16 bits go in pairs, within each direction of gradients and within the
/// coordinates.
std::optional<Refs> ResourceLowering::imageAddresses(ArrayRef<Use> Given,
                                                     const ImageIntrinsic &Row,
                                                     ChosenInstruction &What) {
  auto IsShort = [&](const Value *V) { return bitsOf(V->getType()) == 16; };
  if (any_of(Given, [&](const Value *V) {
        return V->getType()->isVectorTy() ||
               (!IsShort(V) && bitsOf(V->getType()) != 32);
      }))
    return std::nullopt;
  const bool ShortCoordinates = IsShort(Given.back());
  const bool ShortGradients =
      Row.Gradients && IsShort(Given[Row.LeadingAddresses]);
  // Without such variants, gradients have the width of the coordinates.
  const bool HasG16 =
      Row.WithShortGradients != Row.Op && Machine.has(Row.WithShortGradients);
  if (ShortGradients && HasG16)
    What.Op = Row.WithShortGradients;
  else if (Row.Gradients && ShortGradients != ShortCoordinates && !HasG16)
    return std::nullopt;
  if (const Node &Last = G[scalarOf(Given.back())];
      Row.WithoutLastAddress != Row.Op && Last.isConstant() &&
      !Last.constant() && Machine.has(Row.WithoutLastAddress)) {
    What.Op = Row.WithoutLastAddress;
    Given = Given.drop_back();
  }
  What.Flags |= ShortCoordinates ? flag::A16 : 0;

  Refs Words;
  auto Take = [&](size_t Count, bool InPairs) {
    for (size_t Index = 0; Index != Count; ++Index) {
      const Ref Value = scalarOf(Given[Index]);
      if (InPairs && Index % 2)
        Words.back() = B(Op::pack, Words.back(), Value);
      else
        Words.push_back(Value);
    }
    Given = Given.drop_front(Count);
  };
  Take(Row.LeadingAddresses, false);
  Take(Row.Gradients, ShortGradients);
  Take(Row.Gradients, ShortGradients);
  Take(Given.size(), ShortCoordinates);
  return Words;
}

std::optional<Refs>
ResourceLowering::imageIntrinsic(const CallInst &Call,
                                 const ImageIntrinsic &Row) {
  const InstrInfo &Info = Machine.info(Row.Op);
  if (!Info.Available)
    return std::nullopt;
  // A sample with no result only warms a cache, and is dropped as a prefetch
  // is.
  if (Info.NumDefs && Call.getType()->isVoidTy())
    return Refs();
  const bool IsAtomic = Info.is(trait::IsAtomic);
  const bool HasSampler = Info.source(1).accepts(accept::Sgpr);
  const unsigned NumData = Info.is(trait::Stores) + Info.is(trait::CompareSwap);
  const unsigned First = NumData + !IsAtomic;
  const unsigned End = Call.arg_size() - (HasSampler ? 5 : 3);
  const unsigned Reports = numberIn(Call, Call.arg_size() - 2);
  Type *Ty = Call.getType();
  Type *Texel = NumData            ? Call.getArgOperand(0)->getType()
                : Ty->isStructTy() ? Ty->getStructElementType(0)
                                   : Ty;

  ChosenInstruction What = resourceAccess(Call, Row.Op);
  if (!HasSampler || numberIn(Call, End + 2))
    What.Flags |= flag::Unorm & Info.Flags;
  const bool IsShort = !IsAtomic && bitsOf(Texel) == 16;
  What.Flags |= (IsShort ? flag::D16 : 0) | (Reports & 1 ? flag::Tfe : 0) |
                (Reports & 2 ? flag::Lwe : 0);
  std::optional<Refs> Addresses = imageAddresses(
      ArrayRef(Call.arg_begin() + First, End - First), Row, What);
  const Ref Image = descriptorOf(Call.getArgOperand(End));
  if (!Addresses || G[Image].Size != 8 || What.Flags & ~Info.Flags ||
      (!IsAtomic && !IsShort && bitsOf(Texel) != 32) || Reports > 3 ||
      (Reports && NumData) ||
      (HasSampler && wordsOf(Call.getArgOperand(End + 1)).size() != 4))
    return std::nullopt;

  Refs Data;
  for (unsigned Index = 0; Index != NumData; ++Index)
    append_range(Data, wordsOf(Call.getArgOperand(Index)));
  uint32_t Channels =
      IsAtomic ? (1 << Data.size()) - 1 : numberIn(Call, NumData) & 0xf;
  if (!Channels && !Reports)
    return undefined(Ty);
  // A report comes only with a channel.
  Channels = std::max(Channels, 1U);
  const unsigned Size =
      divideCeil(Row.GivesFour ? 4 : popcount(Channels), IsShort ? 2 : 1);
  // The registers that must exist beyond those written; see avoidFaults.
  const unsigned Padding =
      Row.GivesFour && IsShort && Machine.has(Feature::ShortGatherFault) ? 2
                                                                         : 0;
  if (NumData)
    Data.resize(Size, B.undefined(1));
  else if (Reports)
    Data.assign(Size + 1 + Padding, B.constant(0));

  Refs Sources{Image,
               HasSampler ? descriptorOf(Call.getArgOperand(End + 1)) : NoRef,
               B.constant(Channels), B.constant(Row.Shape),
               Data.empty() ? NoRef : B.tuple(Data)};
  size_t Separate = addressOperands(Info);
  if (!Machine.has(Feature::OnlySeparateAddresses) &&
      (Addresses->size() < FewestSeparateAddresses ||
       (Addresses->size() > Separate && !Machine.has(Feature::AddressTail))))
    Separate = 1;
  Separate = std::min(Separate, Addresses->size());
  append_range(Sources, Parts(*Addresses).take_front(Separate - 1));
  Sources.push_back(B.tuple(Parts(*Addresses).drop_front(Separate - 1)));

  Refs Words = split(instruction(
      What, Info.NumDefs ? Size + (Reports != 0) + Padding : 0, Sources));
  if (!Info.NumDefs)
    return Refs();
  Words.pop_back_n(Padding);
  const Ref Status = Reports ? Words.pop_back_val() : B.constant(0);
  Words.resize(divideCeil(bitsOf(Texel) * numElements(Texel), 32),
               B.undefined(1));
  Refs Result = fromWords(Words, Texel);
  if (Ty->isStructTy())
    Result.push_back(Status);
  return Result;
}

} // namespace gfxgen
