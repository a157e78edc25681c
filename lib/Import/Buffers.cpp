// Intrinsics that reach memory through a buffer descriptor.

#include "Import/Resources.h"

#include "Import/MemoryAccess.h"
#include "Target/Accesses.h"
#include "Target/Form.h"

using namespace llvm;

namespace gfxgen {

ChosenInstruction ResourceLowering::resourceAccess(const CallInst &Call,
                                                   Opcode Code) const {
  const InstrInfo &Info = Machine.info(Code);
  const uint32_t Policy = numberIn(Call, Call.arg_size() - 1);
  ChosenInstruction What{Code, Policy & flag::CachePolicy & Info.Flags};
  // That bit makes an atomic return its result, and the encoder sets it.
  if (Info.is(trait::IsAtomic))
    What.Flags &= ~flag::Glc;
  What.Memory.Spaces = space::Global;
  What.Memory.Volatile = Policy & VolatileBit;
  What.Memory.Nontemporal = Call.hasMetadata(LLVMContext::MD_nontemporal);
  What.Memory.Invariant =
      Call.hasMetadata(LLVMContext::MD_invariant_load) &&
      !Info.is(trait::Stores | trait::IsAtomic | trait::WritesLds);
  return What;
}

/// As one value, in which the results of whole loads stay whole.
Ref ResourceLowering::descriptorOf(const Value *V) {
  const Refs Words = wordsOf(V);
  Refs Pieces;
  for (Parts Rest = Words; !Rest.empty();) {
    const Ref Whole = G[Rest[0]].Code == Op::slice ? G[Rest[0]].Args[0] : NoRef;
    const unsigned Size = G[Whole].Size;
    const bool IsWhole =
        Whole && Size <= Rest.size() &&
        all_of(enumerate(Rest.take_front(Size)), [&](auto Word) {
          const Node &N = G[Word.value()];
          return N.Code == Op::slice && N.Args[0] == Whole &&
                 N.Imm == Word.index();
        });
    Pieces.push_back(IsWhole ? Whole : Rest[0]);
    Rest = Rest.drop_front(IsWhole ? Size : 1);
  }
  return B.tuple(Pieces);
}

std::optional<Refs> ResourceLowering::makeDescriptor(const CallInst &Call) {
  Refs Args;
  for (const Value *Arg : Call.args())
    Args.push_back(scalarOf(Arg));
  if (bitsOf(Call.getType()) != 128 || G[Args[0]].Size != 2)
    return std::nullopt;
  Refs Words = split(B.build(Op::descriptor_low, Args));
  append_range(Words, split(B.build(Op::descriptor_high, Args)));
  return Words;
}

std::optional<Refs> ResourceLowering::constantBufferLoad(const CallInst &Call) {
  Type *Ty = Call.getType();
  const unsigned Bits = bitsOf(Ty) * numElements(Ty);
  if (Ty->isAggregateType() || !Bits || Bits > 512)
    return std::nullopt;
  const Value *Offset = Call.getArgOperand(1);
  const auto *Sum = dyn_cast<OverflowingBinaryOperator>(Offset);
  const Ref Whole = scalarOf(Offset);
  const unsigned Unit = Bits <= 16 ? divideCeil(Bits, 8) : 4;
  // The hardware's sum of register and constant does not wrap.
  Address At = Memory.splitOffset(Whole);
  if (G[Whole].isConstant())
    At = {B.constant(0), int64_t(G[Whole].constant())};
  else if (At.Offset < 0 || At.Offset % 4 ||
           !(G[At.Base].Known.LeadingZeros ||
             (Sum && Sum->hasNoUnsignedWrap() &&
              scalarOf(Sum->getOperand(0)) == At.Base)))
    At = {Whole};
  const Location Where{
      At,
      {.Memory = {.Spaces = space::Global, .Invariant = true},
       .Space = addrspace::BufferResource,
       .Align = uint8_t(Unit),
       .MayBeScalar =
           routeTo(Machine, addrspace::BufferResource, true)
               .exactly(Machine, Direction::Reading, Unit) != nullptr,
       .Flags = uint32_t(numberIn(Call, 2) & flag::CachePolicy)},
      descriptorOf(Call.getArgOperand(0))};
  return fromWords(Memory.loadWords(Where, alignTo(divideCeil(Bits, 8), Unit)),
                   Ty);
}

/// An access by one instruction, under the policy that a call ends with.
Location ResourceLowering::fixedAccess(const CallInst &Call, Opcode Code,
                                       Location Where) {
  const ChosenInstruction Asked = resourceAccess(Call, Code);
  Where.What.Fixed = Code;
  Where.What.Flags = Asked.Flags;
  Where.What.Memory = Asked.Memory;
  Where.What.Space =
      Where.Descriptor ? addrspace::BufferResource : addrspace::Global;
  if (Where.ScalarOffset == B.constant(0))
    Where.ScalarOffset = NoRef;
  return Where;
}

/// The arguments: descriptor or pointer, LDS address, bytes, [[index,] offset,
/// scalar offset,] an offset for both addresses, and policy.
Refs ResourceLowering::loadIntoLds(const CallInst &Call,
                                   const BufferIntrinsic &Row) {
  auto FromEnd = [&](unsigned Count) {
    return scalarOf(Call.getArgOperand(Call.arg_size() - Count));
  };
  auto Refuse = [&](const Twine &With) {
    return refuse("the intrinsic " + Call.getCalledFunction()->getName() +
                      " is not supported on " + Machine.name() + With,
                  Call.getType());
  };
  const Value *From = Call.getArgOperand(0);
  const uint64_t Bytes = numberIn(Call, 2);
  const int64_t Offset = G[FromEnd(2)].signedConstant();
  const BufferForm *Form = Row.widest(Machine, Bytes);
  if (!Row.widest(Machine, UINT_MAX))
    return Refuse("");
  if (!Form || Form->Bytes != Bytes)
    return Refuse(" with a size of " + Twine(Bytes) + " bytes");
  if (!Machine.info(Form->Op).offsetFits(Offset))
    return Refuse(" with an offset of " + Twine(Offset));
  Location Where;
  if (Row.Use == BufferUse::LoadsIntoLds)
    Where = {{FromEnd(4), Offset},
             {},
             descriptorOf(From),
             Row.IsIndexed ? FromEnd(5) : NoRef,
             FromEnd(3)};
  else if (bitsOf(From->getType()) == 64)
    Where.At = {scalarOf(From), Offset};
  else
    return Refuse(" from " + spell(From->getType()));
  Where = fixedAccess(Call, Form->Op, Where);
  Where.What.Bytes = Bytes;
  Where.What.OffsetIsFinal = true;
  Where.What.Memory.Spaces |= space::Lds;
  Where.What.Memory.Alias =
      Memory.Aliases.classOf(Call, underlyingObject(Call.getArgOperand(1)));
  B.add(Op::write_register, 0, scalarOf(Call.getArgOperand(1)), reg::M0);
  Memory.addAccess(Op::store, 0, Where, {});
  return Refs();
}

/// The arguments: [data, [expected,]] descriptor, [index,] offset, scalar
/// offset, [format,] and policy.
std::optional<Refs>
ResourceLowering::bufferIntrinsic(const CallInst &Call,
                                  const BufferIntrinsic &Row) {
  if (Row.Use == BufferUse::LoadsIntoLds ||
      Row.Use == BufferUse::LoadsPointerIntoLds)
    return loadIntoLds(Call, Row);
  const InstrInfo &Family = Machine.info(Row.forms().front().Op);
  const bool Stores = Row.Use == BufferUse::StoresBytes ||
                      Row.Use == BufferUse::StoresChannels ||
                      Row.Use == BufferUse::Updates;
  Type *Ty = Stores ? Call.getArgOperand(0)->getType() : Call.getType();
  const bool Reports = !Stores && Ty->isStructTy() &&
                       Ty->getStructNumElements() == 2 &&
                       Ty->getStructElementType(1)->isIntegerTy(32);
  if (Reports)
    Ty = Ty->getStructElementType(0);
  const unsigned Bits = bitsOf(Ty),
                 Bytes = divideCeil(Bits * numElements(Ty), 8);
  if (Ty->isAggregateType() || !Bytes)
    return std::nullopt;

  unsigned Next = 0;
  auto Take = [&] { return Call.getArgOperand(Next++); };
  Refs Words = Stores ? wordsOf(Take()) : Refs();
  if (Family.is(trait::CompareSwap))
    append_range(Words, wordsOf(Take()));
  const uint16_t Alias =
      Memory.Aliases.classOf(Call, underlyingObject(Call.getArgOperand(Next)));
  Location Start{.Descriptor = descriptorOf(Take())};
  Start.Index = Row.IsIndexed ? scalarOf(Take()) : NoRef;
  const Ref Offset = scalarOf(Take());
  Start.At = G[Offset].isConstant()
                 ? Address{B.constant(0), G[Offset].signedConstant()}
                 : Memory.splitOffset(Offset);
  Start.ScalarOffset = scalarOf(Take());
  if (Next + 1 != Call.arg_size()) {
    const uint64_t Format = numberIn(Call, Next);
    if (!acceptsNumber(Family, Role::DataFormat, Format))
      return refuse(Machine.name() + " has no buffer format " + Twine(Format),
                    Call.getType());
    Start.What.Format = Format;
  }
  const Elements Of = Bits >= 32   ? Elements::WideElements
                      : Bits != 16 ? Elements::AnyElements
                      : Ty->getScalarType()->isBFloatTy()
                          ? Elements::BfloatElements
                          : Elements::HalfElements;
  const bool Splits = !Reports && (Row.Use == BufferUse::LoadsBytes ||
                                   Row.Use == BufferUse::StoresBytes);
  Refs Loaded;
  for (unsigned Done = 0; Done != Bytes;) {
    const BufferForm *Form = Row.widest(Machine, Bytes - Done, Of);
    if (!Form || (!Splits && Form->Bytes != Bytes))
      return std::nullopt;
    if (Reports &&
        (Form->WithStatus == Form->Op || !Machine.has(Form->WithStatus)))
      return std::nullopt;
    Location Where = fixedAccess(Call, Reports ? Form->WithStatus : Form->Op,
                                 advance(Start, Done));
    Where.What.Bytes = Form->Bytes;
    Where.What.Memory.Alias = Alias;
    if (Row.Use == BufferUse::LoadsAtomically) {
      Where.What.Memory.Order = Ordering::Monotonic;
      Where.What.Memory.Reach = Scope::Thread;
    }
    const Ref Shift = B.constant(Done % 4 * 8);
    Ref Data = NoRef;
    if (Stores)
      Data = B.tuple(
          Splits ? Parts(Words).slice(Done / 4, divideCeil(Form->Bytes, 4))
                 : Words);
    if (Reports)
      Data = B.tuple(Refs(divideCeil(Bytes, 4) + 1, B.constant(0)));
    if (Stores && Done % 4)
      Data = B(Op::lshr_i32, Data, Shift);
    const InstrInfo &Info = Machine.info(*Where.What.Fixed);
    const Ref Value = Memory.addAccess(
        Row.Use == BufferUse::Updates ? Op::atomic
        : Stores                      ? Op::store
                                      : Op::load,
        Info.NumDefs ? Machine.sizeOf(Info.operand(0)) : 0, Where, Data);
    if (Splits && !Stores && Form->Bytes < 4)
      G[Value].Known.LeadingZeros = 32 - 8 * Form->Bytes;
    if (!Stores && Done % 4)
      Loaded.back() =
          B(Op::or_i32, Loaded.back(), B(Op::shl_i32, Value, Shift));
    else
      append_range(Loaded, split(Value));
    Done += Form->Bytes;
  }
  if (Reports)
    return membersFromWords(Loaded, Call.getType());
  return Call.getType()->isVoidTy() ? Refs() : fromWords(Loaded, Ty);
}

} // namespace gfxgen
