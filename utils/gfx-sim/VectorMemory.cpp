// Global, scratch, flat and buffer instructions.

#include "Transfer.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gfxsim {
namespace {

enum class Family { Global, Scratch, Flat, Buffer };

struct MemoryForm : Form {
  Family Kind;
  Transfer Move;
  /// Base is the scalar address, or a buffer's descriptor.
  Operand Address, Base;
  I64 Displacement = 0;
  /// A buffer access's other parts.
  Operand Index, ScalarOffset;
  /// The data go to LDS, at M0 plus the lane's number of elements.
  bool IntoLds = false;
  /// The other end of an asynchronous copy.
  Operand LdsAddress;
  bool AddsLane = false;
  /// What a lane's 32-bit offset is multiplied by.
  unsigned Scale = 1;
  /// The number of components, for an access that converts them by a format.
  unsigned Components = 0;
  /// Receives zero, as all memory is resident.
  Operand Status;
};

Location scratchLocation(Wave &W, U64 Offset) {
  // gfx8 has a lane's size there, and the wave's distance in units of 256
  // bytes.
  if (W.pair(FlatScratch) !=
      (W.M.Cpu.Generation == 8
           ? Make_64((ScratchOfQueue + W.scratchOffset()) >> 8,
                     W.M.Limits.ScratchBytes)
           : ScratchBase + W.scratchOffset()))
    W.M.fault("scratch-setup",
              "FLAT_SCRATCH does not point to this wave's scratch");
  return {Space::Scratch, Offset};
}

/// On gfx125x a flat address says whose scratch it is (CDNA5 10.2).
Location globalScratchLocation(Wave &W, U64 Address, unsigned Lane) {
  U64 Offset = Address - W.flatScratchBase() - (U64(Lane) << 52);
  if (Offset >> 32)
    W.M.fault("scratch-setup", "the address is not in this lane's scratch");
  return {Space::Scratch, Offset};
}

Location flatLocation(Wave &W, const MemoryForm &F, unsigned Lane) {
  U64 Address = W.read(F.Address, Lane);
  bool IsCdna5 = W.M.Cpu.has(Cdna5);
  // There a lane's offset has a sign.
  if (IsCdna5 && F.Address.Count == 1)
    Address = I64(I32(Address)) * F.Scale;
  Address += W.read(F.Base);
  if (F.Kind == Family::Scratch)
    return scratchLocation(W, U32(Address + F.Displacement));
  U64 Whole = Address + F.Displacement;
  if (F.Kind == Family::Global)
    return {Space::Global, Whole + (F.AddsLane ? 4 * Lane : 0)};
  // Elsewhere the aperture is chosen before the instruction's offset is added.
  if ((IsCdna5 ? Whole : Address) >> 32 == SharedAperture >> 32)
    return {Space::Lds, U32(Whole)};
  if (IsCdna5 && Whole >> 58 == GlobalScratchAperture >> 58)
    return globalScratchLocation(W, Whole, Lane);
  if (!IsCdna5 && Address >> 32 == PrivateAperture >> 32)
    return scratchLocation(W, U32(Whole));
  return {Space::Global, Whole};
}

bool inRange(const Wave &W, const MemoryForm &F, const BufferDescriptor &Buffer,
             U32 Index, U64 End) {
  if (W.M.Cpu.has(Cdna5)) { // CDNA5 9.4.1
    End += W.read(F.ScalarOffset);
    return Buffer.Swizzled ||
           (U64(Index) * Buffer.Stride + End <= Buffer.Records &&
            (!Buffer.RangeMode || End <= Buffer.Stride));
  }
  if (W.M.Cpu.Generation == 8 && !Buffer.Swizzled)
    return U64(Index) * Buffer.Stride + End <= Buffer.Records;
  if (W.M.Cpu.isGcn())
    return F.Index && Buffer.Stride ? Index < Buffer.Records
                                    : End <= Buffer.bytes(W.M.Cpu);
  switch (Buffer.RangeMode) {
  case 0:
    return Index < Buffer.Records && End <= Buffer.Stride;
  case 1:
    return Index < Buffer.Records;
  case 2:
    return Buffer.Records;
  default:
    return End <= Buffer.Records;
  }
}

/// CDNA5 9.4.1 sums a buffer's offsets in more than 32 bits.
U64 bufferOffset(const Wave &W, U64 Sum) {
  return W.M.Cpu.has(Cdna5) ? Sum : U32(Sum);
}

std::optional<Location> bufferLocation(Wave &W, const MemoryForm &F,
                                       const BufferDescriptor &Buffer,
                                       U32 Index, U64 Offset, unsigned Size) {
  U64 Base = Buffer.Base + W.read(F.ScalarOffset);
  if (Base >> 40 == ScratchBase >> 40) {
    // The scalar offset counts the bytes of all lanes.
    I64 InWave = Base - ScratchBase - W.scratchOffset();
    if (!Buffer.Swizzled || !Buffer.AddsLane || Buffer.IndexStride != W.Size ||
        Buffer.ElementBytes != 4 || InWave % (4 * W.Size))
      W.M.fault("scratch-setup", "the descriptor and scalar offset do not "
                                 "address this wave's scratch by lane");
    // LLVM's privateMemoryResourceIsRangeChecked
    if (W.M.Cpu.Generation == 8 && I32(Offset - F.Displacement) < 0)
      W.M.fault(
          "scratch-limit",
          "on this processor the offset cannot bring a negative address back");
    return Location{Space::Scratch, U32(InWave / W.Size + Offset)};
  }
  if (W.M.ShaderStage)
    return Location{Space::Global,
                    Buffer.madeUpBase() + U32(W.read(F.ScalarOffset) +
                                              Index * Buffer.Stride + Offset)};
  if (!inRange(W, F, Buffer, Index, Offset + Size))
    return std::nullopt;
  if (!Buffer.Swizzled)
    return Location{Space::Global,
                    Base +
                        bufferOffset(W, U64(Index) * Buffer.Stride + Offset)};
  U32 Group = Index / Buffer.IndexStride * Buffer.Stride + alignDown(Offset, 4);
  return Location{Space::Global, Base + Group * Buffer.IndexStride +
                                     Index % Buffer.IndexStride * 4 +
                                     Offset % 4};
}

void runLane(Wave &W, const MemoryForm &F, const Transfer &Move, unsigned Lane,
             std::optional<Location> At, unsigned Skip = 0) {
  if (!F.IntoLds)
    return Move.run(W, Lane, At);
  U32 Words[4] = {};
  if (At)
    loadBytes(W, Lane, *At, Words, Move.Bytes);
  if (Move.Signed)
    Words[0] = signedField(Words[0], 0, 8 * Move.Bytes);
  W.LoadsIntoLds = true;
  U32 Target = field(W.Scalars[M0], 0, 18) + F.Displacement +
               Lane * (F.Move.Bytes > 4 ? 16 : 4) + Skip;
  storeBytes(W, Lane, {Space::Lds, Target}, Words, alignTo(Move.Bytes, 4));
}

void countAccess(Wave &W, const Instruction &I, bool ReachedMemory,
                 bool ReachedLds) {
  Counter C = I.is(Stores) && I.Writes.empty() ? Counter::Store : Counter::Load;
  if (!I.is(Flat))
    return W.Waits.issue(I, C, Queue::Memory);
  // A flat access is on both counters. Before gfx10, it may leave the one that
  // it does not need ahead of earlier accesses.
  bool InOrder = W.M.Cpu.Generation > 9;
  if (InOrder || ReachedMemory || !ReachedLds)
    W.Waits.issue(I, C, Queue::Memory, ReachedMemory || !ReachedLds);
  if (InOrder || ReachedLds)
    W.Waits.issue(I, Counter::Lds, Queue::Lds, ReachedLds);
}

void executeFlat(Wave &W, const Instruction &I) {
  const auto &F = I.form<MemoryForm>();
  bool ReachedLds = false, ReachedMemory = false;
  forEachLane(W.exec(), [&](unsigned Lane) {
    Location At = flatLocation(W, F, Lane);
    (At.Where == Space::Lds ? ReachedLds : ReachedMemory) = true;
    runLane(W, F, F.Move, Lane, At);
  });
  countAccess(W, I, ReachedMemory, ReachedLds);
}

void executeAsyncCopy(Wave &W, const Instruction &I) {
  const auto &F = I.form<MemoryForm>();
  W.LoadsIntoLds = true;
  forEachLane(W.exec(), [&](unsigned Lane) {
    Location From = flatLocation(W, F, Lane),
             To{Space::Lds, U32(W.read(F.LdsAddress, Lane) + F.Displacement)};
    if (I.is(Stores))
      std::swap(From, To);
    U32 Words[4] = {};
    loadBytes(W, Lane, From, Words, F.Move.Bytes);
    storeBytes(W, Lane, To, Words, F.Move.Bytes);
  });
  W.Waits.issue(I, Counter::Async,
                I.is(Stores) ? Queue::AsyncStore : Queue::Memory);
}

void executeBuffer(Wave &W, const Instruction &I) {
  const auto &F = I.form<MemoryForm>();
  if (F.Components && !W.M.synthetic())
    return W.M.fault("unimplemented",
                     "buffer formats are simulated only with --synthetic");
  BufferDescriptor Buffer(W, F.Base.Reg);
  // Each word is swizzled and checked on its own.
  SmallVector<Transfer, 4> Pieces;
  if (F.Move.Kind == Access::Atomic)
    Pieces.push_back(F.Move);
  else
    for (unsigned N = 0;
         N < (F.Components ? F.Components : (F.Move.Bytes + 3) / 4); ++N)
      Pieces.push_back(
          F.Move.piece(N, F.Components && F.Move.Half != BothHalves));
  forEachLane(W.exec(), [&](unsigned Lane) {
    U32 Index = W.read(F.Index, Lane) + (Buffer.AddsLane ? Lane : 0);
    U64 Offset = W.read(F.Address, Lane) + F.Displacement;
    for (unsigned N = 0; N < Pieces.size(); ++N)
      runLane(W, F, Pieces[N], Lane,
              bufferLocation(W, F, Buffer, Index,
                             bufferOffset(W, Offset + 4 * N), Pieces[N].Bytes),
              4 * N);
    if (F.Status)
      W.vector(F.Status.Reg)[Lane] = 0;
  });
  countAccess(W, I, true, false);
}

/// There are no caches, but a write-back is counted as a store is.
void executeWriteBack(Wave &W, const Instruction &I) {
  W.Waits.issue(I, Counter::Store, Queue::Memory);
}

void executeInvalidate(Wave &W, const Instruction &I) {
  if (W.M.Cpu.Generation >= 12)
    W.Waits.issue(I, Counter::Load, Queue::Memory, false);
}

bool parseOperation(MemoryForm &F, StringRef Name) {
  auto [Verb, Rest] = Name.split('_');
  if (Verb == "atomic") {
    std::optional<AtomicOp> Op = findAtomic(Rest);
    if (Op)
      F.Move = {
          .Kind = Access::Atomic, .Bytes = U8(Op->Bytes), .Apply = Op->Apply};
    return Op.has_value();
  }
  if (Verb != "load" && Verb != "store")
    return false;
  F.Move.Kind = Verb == "load" ? Access::Load : Access::Store;
  if (Rest.contains("format")) {
    F.Components = Rest.rsplit('_').second.size();
    F.Move.Half = Rest.contains("_hi")   ? HighHalf
                  : Rest.contains("d16") ? LowHalf
                                         : BothHalves;
    return true;
  }
  Rest.consume_front("monitor_");
  if (Rest.starts_with("async_"))
    Rest = Rest.rsplit('_').second;
  F.IntoLds |= Verb == "load" && Rest.consume_front("lds_");
  F.AddsLane = Rest.consume_front("addtid_") || Rest.consume_back("_addtid");
  return F.Move.parseWidth(Rest);
}

void bindBufferOperands(Binder &B, MemoryForm &F) {
  unsigned Next = 0;
  if (!F.IntoLds)
    (F.Move.Kind == Access::Load ? F.Move.Result : F.Move.Data) = B.S[Next++];
  if (F.Move.Kind == Access::Atomic && returnsOldValue(B.S))
    F.Move.Result = Operand::registers(F.Move.Data.Reg, F.Move.Bytes / 4);
  if (Operand &Result = F.Move.Result; B.S.has("tfe") && Result.Count > 1)
    F.Status = B.write(Operand::registers(Result.Reg + --Result.Count));
  Operand Address = B.read(B.S[Next++]);
  if (B.S.has("idxen"))
    F.Index = Operand::registers(Address.Reg++);
  if (B.S.has("offen"))
    F.Address = Operand::registers(Address.Reg);
  F.Base = B.read(B.S[Next++]);
  F.ScalarOffset = B.read(B.S[Next]);
  B.I.Execute = executeBuffer;
}

void bindAsyncCopy(Binder &B, MemoryForm &F) {
  const bool IsStore = F.Move.Kind == Access::Store;
  F.LdsAddress = B.read(B.S[IsStore]);
  F.Address = B.read(B.S[!IsStore]);
  F.Base = B.read(B.S[2]);
  B.I.Properties |= AsyncCopy | (IsStore ? Stores : 0);
  B.I.Execute = executeAsyncCopy;
}

void bindFlatOperands(Binder &B, MemoryForm &F) {
  unsigned Next = 0;
  if (F.Move.Kind == Access::Load
          ? !F.IntoLds
          : F.Move.Kind == Access::Atomic && returnsOldValue(B.S))
    F.Move.Result = B.S[Next++];
  if (!F.AddsLane)
    F.Address = B.read(B.S[Next++]);
  if (F.Move.Kind != Access::Load)
    F.Move.Data = B.S[Next++];
  F.Base = B.read(B.S[Next]);
  B.I.Execute = executeFlat;
  if (F.Kind != Family::Flat)
    return;
  B.I.Properties |= Flat;
  if (F.Displacement && B.Cpu.has(Rdna1Hazards))
    B.refuse("illegal-instruction", "this processor ignores the offset of a "
                                    "flat access to global memory");
}

} // namespace

bool bindVectorMemory(Binder &B) {
  auto [Prefix, Name] = B.Name.split('_');
  auto &F = B.makeForm<MemoryForm>();
  // M0 names the groups that load the same, which each do here on their own.
  if (Prefix == "cluster") {
    B.read(Operand::registers(M0), Type::Int32, Role::Implicit);
    Prefix = "global";
  }
  if (Prefix == "buffer" || Prefix == "tbuffer")
    F.Kind = Family::Buffer;
  else if (Prefix == "global" || Prefix == "scratch" || Prefix == "flat")
    F.Kind = Prefix == "global" ? Family::Global
             : Prefix == "flat" ? Family::Flat
                                : Family::Scratch;
  else
    return false;
  B.I.Properties = Vmem;
  if (Name.starts_with("wb") || Name.contains("inv")) {
    B.I.Execute = Name.starts_with("wb") && !Name.starts_with("wbinvl1")
                      ? executeWriteBack
                      : executeInvalidate;
    return true;
  }
  if (Name.starts_with("prefetch")) {
    for (const Operand &Source : B.S.Operands)
      B.read(Source);
    B.I.Properties |= Prefetch;
    B.I.Execute = [](Wave &, const Instruction &) {};
    return true;
  }
  F.IntoLds = B.S.has("lds");
  F.Displacement = B.S.number("offset");
  if (!parseOperation(F, Name))
    return false;
  if (B.S.has("scale_offset"))
    F.Scale = F.Move.Bytes;
  if (Name.contains("_async_")) {
    bindAsyncCopy(B, F);
    return true;
  }
  if (F.IntoLds)
    readM0Early(B);
  F.Kind == Family::Buffer ? bindBufferOperands(B, F) : bindFlatOperands(B, F);
  Transfer Declared = F.Move;
  if (F.Components > 1)
    Declared.Half = BothHalves;
  Declared.declare(B);
  if (F.Move.Kind == Access::Atomic)
    F.Move.bindAtomic({F.Move.Apply, F.Move.Bytes}, F.Move.Data,
                      Name.contains("cmpswap"));
  return true;
}

} // namespace gfxsim
