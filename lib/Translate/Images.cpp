// Image intrinsics. The name gives the instruction and the dimension:
// llvm.amdgcn.image.sample.lz.2d is IMAGE_SAMPLE_LZ in two dimensions.

#include "Translate/Translator.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Intrinsics.h"

using namespace llvm;

namespace gfxgen {

/// In the order of their codes.
static constexpr StringLiteral Dimensions[] = {
    "1d", "2d", "3d", "cube", "1darray", "2darray", "2dmsaa", "2darraymsaa"};

static std::optional<Opcode> findInstruction(const Target &Machine,
                                             StringRef Name) {
  std::string Wanted = Name.upper();
  std::ranges::replace(Wanted, '.', '_');
  for (unsigned Index = 0; Index != NumOpcodes; ++Index) {
    const InstrInfo &Info = Machine.info(Opcode(Index));
    if (Info.Available && Info.is(trait::IsImage) && Wanted == Info.name())
      return Opcode(Index);
  }
  return std::nullopt;
}

std::optional<Refs> Translator::imageIntrinsic(const CallInst &Call) {
  StringRef Name = Intrinsic::getBaseName(Call.getIntrinsicID());
  if (!Name.consume_front("llvm.amdgcn.") || !Name.starts_with("image."))
    return std::nullopt;
  auto [Operation, DimensionName] = Name.rsplit('.');
  const auto *Dimension = find(Dimensions, DimensionName);
  std::optional<Opcode> Code = findInstruction(Machine, Operation);
  if (!Code || Dimension == std::end(Dimensions))
    return std::nullopt;
  const InstrInfo &Info = Machine.info(*Code);
  const bool Stores = Info.is(trait::Stores), Samples = Info.is(trait::Samples);

  // [data,] channels, addresses..., image, [sampler, unorm,] fail, cache
  SmallVector<const Value *> All(Call.args());
  ArrayRef<const Value *> Args = All;
  auto TakeLast = [&] { return Args.consume_back(); };
  auto NumberIn = [](const Value *V) {
    return cast<ConstantInt>(V)->getZExtValue();
  };
  ChosenInstruction What{*Code,
                         uint32_t(NumberIn(TakeLast()) & flag::CachePolicy)};
  What.Memory.Spaces = space::Global;
  const bool ReportsFailure = NumberIn(TakeLast());
  if (!Samples || NumberIn(TakeLast()))
    What.Flags |= flag::Unorm;
  Ref Sampler = Samples ? B.tuple(wordsOf(TakeLast())) : NoRef;
  Ref Image = B.tuple(wordsOf(TakeLast()));
  const Value *Data = Stores ? Args.consume_front() : nullptr;
  Type *Texel = Data ? Data->getType() : Call.getType();
  if (ReportsFailure || Info.is(trait::IsAtomic) || bitsOf(Texel) != 32 ||
      G[Image].Size != 8 || Operation.contains("gather") ||
      any_of(Args, [&](const Value *V) { return bitsOf(V->getType()) != 32; }))
    return std::nullopt;

  uint32_t Channels = NumberIn(Args.consume_front());
  Refs Addresses;
  for (const Value *Address : Args)
    Addresses.push_back(scalarOf(Address));
  Refs Words = Data ? wordsOf(Data) : Refs();
  const unsigned Count = popcount(Channels);
  if (!Count)
    return undefined(Call.getType());
  Words.resize(Data ? Count : 0, B.undefined(1));
  Ref Result = instruction(What, Data ? 0 : Count,
                           {Image, Sampler, B.constant(Channels),
                            B.constant(Dimension - Dimensions),
                            Data ? B.tuple(Words) : NoRef, B.tuple(Addresses)});
  Words = split(Result);
  Words.resize(partCount(Call.getType()), B.undefined(1));
  return Words;
}

} // namespace gfxgen
