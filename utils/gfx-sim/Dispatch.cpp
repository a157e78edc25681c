// Launches an HSA kernel as the runtime and the command processor would, from
// its descriptor and metadata (AMDGPUUsage, "Initial Kernel Execution State").

#include "Machine.h"
#include "Synthetic.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/AMDHSAKernelDescriptor.h"
#include "llvm/Support/Endian.h"

#include <cstring>

using namespace llvm;

namespace gfxsim {
namespace {

constexpr U64 KernargAddress = 0x7e00'0000'0000,
              PacketAddress = 0x7e10'0000'0000;
constexpr U64 MaxKernargBytes = 1 << 20, MaxScratchBytes = 1 << 18;

using Size3 = std::array<U32, 3>;

/// Buffers straddle a multiple of 4 GiB, so that a lost carry shows.
U64 bufferAddress(size_t Index) {
  return (U64(Index + 1) << 34) - Memory::PageSize;
}

void put(std::vector<U8> &Bytes, size_t Offset, U64 Value, size_t Size) {
  std::memcpy(&Bytes[Offset], &Value, std::min(Size, sizeof(Value)));
}

class Launch {
public:
  Launch(const CodeObject &Object, const KernelInfo &Kernel,
         ArrayRef<Argument> Arguments, const Options &Settings)
      : Object(Object), Cpu(*Object.Cpu), Kernel(Kernel), Arguments(Arguments),
        Settings(Settings) {}

  Expected<Outcome> run() {
    if (Error E = readDescriptor())
      return E;
    if (Error E = chooseGroupSize())
      return E;
    if (Error E = checkCluster())
      return E;
    if (Error E = layOutArguments())
      return E;
    Machine M(Object, Settings, Limits);
    checkLargestGroupFits(M);
    mapMemory(M.Global);
    unsigned Waves = divideCeil(groupSize(), Limits.WaveSize);
    Size3 Id;
    for (Id[2] = 0; Id[2] < Settings.Grid[2] && !M.stopped(); ++Id[2])
      for (Id[1] = 0; Id[1] < Settings.Grid[1] && !M.stopped(); ++Id[1])
        for (Id[0] = 0; Id[0] < Settings.Grid[0] && !M.stopped(); ++Id[0])
          M.runGroup(Waves, [&](Wave &W) { prepare(W, Id); });
    for (auto [Index, Given] : enumerate(Arguments))
      M.Result.Buffers.push_back(M.Global.copyOut(
          bufferAddress(Index), Given.ReadBack ? Given.Size : 0));
    return M.finish();
  }

private:
  const CodeObject &Object;
  const Processor &Cpu;
  const KernelInfo &Kernel;
  ArrayRef<Argument> Arguments;
  const Options &Settings;
  amdhsa::kernel_descriptor_t Descriptor;
  U64 Entry = 0;
  Resources Limits;
  unsigned AllVgprs = 0;
  bool WgpMode = false;
  Size3 Block;
  std::vector<U8> Kernarg, Packet, QueueBytes;

  U64 groupSize() const { return U64(Block[0]) * Block[1] * Block[2]; }
  bool enabled(unsigned Property) const {
    return field(Descriptor.kernel_code_properties, Property, 1);
  }
  unsigned preloadedWords() const {
    return field(Descriptor.kernarg_preload, 0, 7);
  }

  Error readDescriptor() {
    const Symbol *Place = Object.findSymbol(Kernel.DescriptorSymbol);
    ArrayRef<U8> Bytes =
        Place ? Object.bytesAt(Place->Address) : ArrayRef<U8>();
    if (Bytes.size() < sizeof(Descriptor))
      return failure("the descriptor '" + Kernel.DescriptorSymbol +
                     "' is missing");
    std::memcpy(&Descriptor, Bytes.data(), sizeof(Descriptor));
    Entry = Place->Address + Descriptor.kernel_code_entry_byte_offset;
    if (Entry % 256)
      return failure("the kernel's code is not aligned to 256 bytes");
    // The first 256 bytes load the arguments, for firmware that does not.
    if (preloadedWords())
      Entry += 256;

    U32 Rsrc1 = Descriptor.compute_pgm_rsrc1,
        Rsrc3 = Descriptor.compute_pgm_rsrc3;
    Limits.WaveSize = enabled(10) && Cpu.Generation > 9 ? 32 : 64;
    AllVgprs =
        (field(Rsrc1, 0, 6) + 1) * Cpu.vgprEncodingGranule(Limits.WaveSize);
    Limits.Vgprs = std::min<unsigned>(
        AllVgprs,
        Cpu.has(UnifiedFile) ? (field(Rsrc3, 0, 6) + 1) * 4 : Cpu.maxVgprs());
    if (Cpu.has(Accumulators))
      Limits.Agprs =
          std::min(AllVgprs - (Cpu.has(UnifiedFile) ? Limits.Vgprs : 0), 256u);
    Limits.Sgprs =
        Cpu.isGcn() ? (field(Rsrc1, 6, 4) + 1) * 8 : unsigned(NumSgprs);
    if (Cpu.has(SgprInitFault) && Limits.Sgprs != 96)
      return failure(Twine(Cpu.Name) + " must be launched with 96 SGPRs");
    if (Cpu.has(Cdna5))
      Limits.NamedBarriers =
          std::min<unsigned>(4 * field(Rsrc3, 14, 3), MaxNamedBarriers);
    Limits.Mode = modeFromRsrc1(Rsrc1);
    WgpMode = Cpu.Generation > 9 && field(Rsrc1, 29, 1);
    Limits.SpansCaches =
        WgpMode || (Cpu.has(UnifiedFile) && field(Rsrc3, 16, 1));
    U64 Scratch = U64(Descriptor.private_segment_fixed_size) +
                  (enabled(11) ? Settings.StackBytes : 0);
    if (Scratch > MaxScratchBytes)
      return failure(
          Twine(Scratch) +
          " bytes of scratch for each lane are more than the limit of " +
          Twine(MaxScratchBytes));
    Limits.ScratchBytes =
        field(Descriptor.compute_pgm_rsrc2, 0, 1) ? Scratch : 0;
    return Error::success();
  }

  Error chooseGroupSize() {
    bool Fixed = Kernel.RequiredGroupSize[0];
    U32 OneWave = std::min<U64>(64, Kernel.MaxGroupSize);
    Block = Settings.Block.value_or(Fixed ? Kernel.RequiredGroupSize
                                          : Size3{OneWave, 1, 1});
    if (Fixed && Block != Kernel.RequiredGroupSize)
      return failure("the kernel requires --block " +
                     Twine(Kernel.RequiredGroupSize[0]) + "," +
                     Twine(Kernel.RequiredGroupSize[1]) + "," +
                     Twine(Kernel.RequiredGroupSize[2]));
    U64 Limit = std::min<U64>(Kernel.MaxGroupSize, MaxGroupSize);
    if (*max_element(Block) > Limit || groupSize() > Limit || groupSize() == 0)
      return failure("the kernel allows groups of 1 to " + Twine(Limit) +
                     " lanes");
    return Error::success();
  }

  /// CDNA5 2.3
  Error checkCluster() const {
    if (!Settings.Cluster)
      return Error::success();
    if (!Cpu.has(Cdna5))
      return failure(Twine(Cpu.Name) + " has no clusters");
    U64 Groups = 1;
    for (auto [Size, Count] : zip(*Settings.Cluster, Settings.Grid))
      if (Groups *= Size; !Size || Count % Size || Groups > 16)
        return failure("a cluster has 1 to 16 groups, and divides the grid");
    return Error::success();
  }

  void checkLargestGroupFits(Machine &M) const {
    unsigned Simds = Cpu.isGcn() || Cpu.has(Cdna5) || WgpMode ? 4 : 2;
    U64 Needed = divideCeil(Kernel.MaxGroupSize, Limits.WaveSize * Simds);
    if (Needed > Cpu.wavesPerSimd(AllVgprs, Limits.WaveSize))
      M.fault("group-does-not-fit",
              Kernel.Name + ": with " + Twine(AllVgprs) +
                  " VGPRs a wave, the register file cannot hold a group of " +
                  Twine(Kernel.MaxGroupSize) + " lanes");
  }

  U64 hiddenValue(StringRef Kind, U64 DynamicLds) const {
    unsigned Axis = std::clamp(Kind.back() - 'x', 0, 2);
    return StringSwitch<U64>(Kind.drop_front(strlen("hidden_")))
        .StartsWith("block_count_", Settings.Grid[Axis])
        .StartsWith("group_size_", Block[Axis])
        .StartsWith("global_offset_", Settings.GlobalOffset[Axis])
        .Case("grid_dims", Settings.Dimensions)
        .Case("dynamic_lds_size", DynamicLds)
        .Case("private_base", PrivateAperture >> 32)
        .Case("shared_base", SharedAperture >> 32)
        .Case("queue_ptr", QueueAddress)
        .Default(0);
  }

  Error placeArgument(const ArgumentInfo &Info, size_t Index, U64 &Lds) {
    Argument Given = Index < Arguments.size()
                         ? Arguments[Index]
                         : Argument{.Kind = Argument::MadeUp};
    if (Given.Kind == Argument::MadeUp && !Settings.SyntheticSeed)
      return failure("a made-up argument needs --synthetic");
    if (Given.Kind == Argument::MadeUp)
      Given = makeUpArgument(Info, Given.Types, Index, *Settings.SyntheticSeed);
    bool IsLds = Info.Kind == "dynamic_shared_pointer";
    U64 Size = Given.Kind == Argument::Value ? Given.Bytes.size()
               : Given.Kind == Argument::Lds ? 4
                                             : 8;
    // Integers narrower than any spelling are given as i32.
    if (IsLds != (Given.Kind == Argument::Lds) ||
        (Size != Info.Size && (Size != 4 || Info.Size > 4)))
      return failure("argument " + Twine(Index + 1) + " must be a " +
                     Info.Kind + " of " + Twine(Info.Size) + " bytes");
    if (Given.Kind == Argument::Value) {
      std::copy_n(Given.Bytes.begin(), Info.Size, &Kernarg[Info.Offset]);
    } else if (IsLds) {
      Lds = alignTo(Lds, std::clamp<U64>(Info.PointeeAlign, 16, 1 << 16));
      put(Kernarg, Info.Offset, Lds, Info.Size);
      Limits.LaunchLds = std::min<U64>(Limits.LaunchLds, Lds);
      Lds += Given.Size;
    } else if (Given.Kind == Argument::Into) {
      if (Given.Owner >= Arguments.size() ||
          Arguments[Given.Owner].Kind != Argument::Buffer)
        return failure("argument " + Twine(Index + 1) +
                       " points into one that is no buffer");
      put(Kernarg, Info.Offset, bufferAddress(Given.Owner) + Given.Size,
          Info.Size);
    } else {
      put(Kernarg, Info.Offset, bufferAddress(Index), Info.Size);
    }
    return Error::success();
  }

  Error layOutArguments() {
    if (Kernel.KernargBytes > MaxKernargBytes ||
        any_of(Kernel.Arguments, [&](const ArgumentInfo &Info) {
          return Info.Size > Kernel.KernargBytes ||
                 Info.Offset > Kernel.KernargBytes - Info.Size;
        }))
      return failure(
          "the metadata's arguments do not fit its argument segment");
    size_t Explicit = count_if(Kernel.Arguments, [](const ArgumentInfo &Info) {
      return !Info.isHidden();
    });
    // One more lds: argument is the LDS that HIP sizes at launch.
    bool SizesLds = Arguments.size() == Explicit + 1 &&
                    Arguments.back().Kind == Argument::Lds;
    if (Arguments.size() > Explicit + SizesLds ||
        (Arguments.size() < Explicit && !Settings.SyntheticSeed))
      return failure("the kernel takes " + Twine(Explicit) +
                     " arguments, not " + Twine(Arguments.size()));

    // Runtimes hand out the segment in whole cache lines, and compilers know.
    Kernarg.resize(alignTo(Kernel.KernargBytes + 4, 64));
    U64 Lds = Descriptor.group_segment_fixed_size;
    size_t Index = 0;
    for (const ArgumentInfo &Info : Kernel.Arguments)
      if (!Info.isHidden())
        if (Error E = placeArgument(Info, Index++, Lds))
          return E;
    if (SizesLds)
      Lds += Arguments.back().Size;
    if (Lds > Cpu.maxLdsBytes())
      return failure(Twine(Lds) + " bytes of LDS are more than the limit of " +
                     Twine(Cpu.maxLdsBytes()));
    Limits.LdsBytes = Lds;
    for (const ArgumentInfo &Info : Kernel.Arguments)
      if (Info.isHidden())
        put(Kernarg, Info.Offset,
            hiddenValue(Info.Kind, Lds - Descriptor.group_segment_fixed_size),
            Info.Size);
    return Error::success();
  }

  void mapMemory(Memory &Global) {
    Packet.resize(64);
    put(Packet, 2, Settings.Dimensions, 2);
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      put(Packet, 4 + 2 * Axis, Block[Axis], 2);
      put(Packet, 12 + 4 * Axis, U64(Block[Axis]) * Settings.Grid[Axis], 4);
    }
    put(Packet, 24, Limits.ScratchBytes, 4);
    put(Packet, 28, Limits.LdsBytes, 4);
    put(Packet, 40, KernargAddress, 8);
    QueueBytes.resize(256);
    put(QueueBytes, 0x40, SharedAperture >> 32, 4);
    put(QueueBytes, 0x44, PrivateAperture >> 32, 4);
    for (auto [Address, Bytes] : {std::pair(KernargAddress, &Kernarg),
                                  {PacketAddress, &Packet},
                                  {QueueAddress, &QueueBytes}})
      Global.map(Address, Bytes->size(), *Bytes, Memory::Rest::Zeros, false);
    for (auto [Index, Given] : enumerate(Arguments))
      if (Given.Kind == Argument::Buffer)
        Global.map(bufferAddress(Index), Given.Size, Given.Bytes,
                   Memory::Rest::Junk, true);
    if (Settings.SyntheticSeed)
      Global.mapEverything([Seed = *Settings.SyntheticSeed](U64 Address) {
        return madeUpWord(Seed, Address);
      });
  }

  void setUserSgprs(Wave &W) const {
    std::array<U32, 4> Scratch = scratchDescriptor(Cpu, W.Size);
    SmallVector<U32, 32> Words;
    if (enabled(0))
      append_range(Words, Scratch);
    constexpr U64 DispatchId = 0;
    U64 FlatScratchInit = Cpu.Generation == 8
                              ? Make_64(Limits.ScratchBytes, ScratchOfQueue)
                              : ScratchBase;
    for (auto [Index, Value] :
         enumerate(std::array{PacketAddress, QueueAddress, KernargAddress,
                              DispatchId, FlatScratchInit}))
      if (enabled(Index + 1))
        Words.append({Lo_32(Value), Hi_32(Value)});
    if (enabled(6))
      Words.push_back(Limits.ScratchBytes);
    for (size_t N = 0, At = 4 * (Descriptor.kernarg_preload >> 7);
         N < preloadedWords() && At < Kernarg.size(); ++N, At += 4)
      Words.push_back(support::endian::read32le(&Kernarg[At]));
    std::copy_n(Words.begin(), std::min<size_t>(Words.size(), userSgprs()),
                W.Scalars.begin());
  }

  unsigned userSgprs() const {
    return field(Descriptor.compute_pgm_rsrc2, 1, Cpu.has(Cdna5) ? 6 : 5);
  }

  void prepare(Wave &W, Size3 GroupId) const {
    W.Pc = Entry;
    setUserSgprs(W);
    U32 Rsrc2 = Descriptor.compute_pgm_rsrc2;
    unsigned Next = userSgprs();
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      if (field(Rsrc2, 7 + Axis, 1))
        W.Scalars[Next++] = GroupId[Axis];
    if (field(Rsrc2, 10, 1))
      W.Scalars[Next++] =
          U32(W.Index == 0) << 31 | W.Index << 20 | W.Index << 6 | W.G.Waves;
    if (Cpu.has(ArchitectedScratch))
      W.setPair(FlatScratch, ScratchBase + W.scratchOffset());
    else if (field(Rsrc2, 0, 1))
      W.Scalars[Next] = W.scratchOffset();
    if (Settings.Cluster)
      W.joinCluster(GroupId, *Settings.Cluster);
    else if (Cpu.Generation >= 12)
      W.setGroupId(GroupId);

    U64 First = W.Index * W.Size,
        Lanes = std::min<U64>(groupSize() - First, W.Size);
    W.setPair(Exec, lowBits(Lanes));
    for (unsigned Lane = 0; Lane < Lanes; ++Lane)
      W.setWorkItemId(Lane, Block,
                      std::min<unsigned>(field(Rsrc2, 11, 2) + 1, 3));
  }
};

} // namespace

Expected<Outcome> runKernel(const CodeObject &Object, StringRef Name,
                            ArrayRef<Argument> Arguments,
                            const Options &Settings) {
  for (const KernelInfo &Kernel : Object.Kernels)
    if (Kernel.Name == Name)
      return Launch(Object, Kernel, Arguments, Settings).run();
  std::string Names =
      join(map_range(Object.Kernels,
                     [](const KernelInfo &K) { return StringRef(K.Name); }),
           ", ");
  return failure("no kernel is named '" + Name + "'; the metadata lists " +
                 (Names.empty() ? "none" : Names));
}

} // namespace gfxsim
