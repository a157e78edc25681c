// Launches a graphics or compute shader of Mesa or PAL on made-up inputs.

#include "Machine.h"
#include "Synthetic.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gfxsim {
namespace {

/// The addresses of the hardware registers that an object sets.
enum : U32 {
  PixelInputsEnabled = 0x286cc,
  PixelInputsPlaced = 0x286d0,
  GraphicsScratch = 0x286e8,
  ComputeScratch = 0xb860
};

constexpr std::pair<U32, Stage> ResourceRegisters[] = {
    {0xb028, Stage::Pixel},  {0xb128, Stage::Vertex}, {0xb228, Stage::Merged},
    {0xb328, Stage::Vertex}, {0xb428, Stage::Merged}, {0xb528, Stage::Vertex},
    {0xb848, Stage::Compute}};

/// The number of VGPRs of each pixel input. The first 13 hold floats.
constexpr unsigned PixelInputSizes[] = {2, 2, 2, 3, 2, 2, 2, 1,
                                        1, 1, 1, 1, 1, 1, 1, 1};

/// Where the driver's table with the scratch descriptor lies. PAL finds its
/// high word from the program counter.
constexpr U64 DriverTable = ImageBase + 0xf000'0000;

class ShaderLaunch {
public:
  ShaderLaunch(const CodeObject &Object, const Symbol &Entry,
               const ShaderOptions &Shader, const Options &Settings)
      : Object(Object), Cpu(*Object.Cpu), Entry(Entry), Shader(Shader),
        Settings(Settings), Seed(*Settings.SyntheticSeed) {
    readRegisters();
    // The last lanes of a wave stay idle, unless a size is given.
    Block = Settings.Block.value_or(std::array<U32, 3>{
        Limits.WaveSize - (Kind == Stage::Pixel ? 0 : 5), 1, 1});
  }

  Expected<Outcome> run() {
    if (*max_element(Block) > MaxGroupSize || lanes() > MaxGroupSize)
      return failure("a group has at most " + Twine(MaxGroupSize) + " lanes");
    if (Shader.ScalarInputs.size() > NumSgprs - 3 ||
        Shader.ScalarResults > NumSgprs ||
        std::max<size_t>(Shader.VectorInputs.size(), Shader.VectorResults) >
            256)
      return failure("there are more inputs or results than registers");
    Machine M(Object, Settings, Limits);
    M.ShaderStage = Kind;
    M.PartEnd = Entry.Size ? Entry.Address + Entry.Size : 0;
    M.OnPartEnd = [&](Wave &W) { recordResults(W); };
    M.Global.mapEverything(
        [&](U64 Address) { return madeUpWord(Seed, Address); });
    std::array Table{scratchDescriptor(Cpu, Limits.WaveSize),
                     scratchDescriptor(Cpu, Limits.WaveSize)};
    M.Global.map(DriverTable, Object.Os == OperatingSystem::Pal ? 32 : 8,
                 {reinterpret_cast<const U8 *>(&Table), sizeof(Table)},
                 Memory::Rest::Zeros, false);
    M.runGroup(divideCeil(lanes(), Limits.WaveSize),
               [&](Wave &W) { prepare(W); });
    return M.finish();
  }

private:
  const CodeObject &Object;
  const Processor &Cpu;
  const Symbol &Entry;
  const ShaderOptions &Shader;
  const Options &Settings;
  U64 Seed;
  Stage Kind = Stage::Vertex;
  std::map<U32, U32> Registers;
  Resources Limits;
  std::array<U32, 3> Block;

  U64 lanes() const { return U64(Block[0]) * Block[1] * Block[2]; }

  U32 setting(U32 Address) const {
    auto Found = Registers.find(Address);
    return Found == Registers.end() ? 0 : Found->second;
  }

  /// Returns whether the registers are sure to be the entry's own. They do not
  /// name their function, but come in the functions' order.
  bool findRegisters() {
    size_t Functions = 0, Earlier = 0;
    for (const Symbol &S : Object.Symbols) {
      Functions += S.IsFunction;
      Earlier += S.IsFunction && S.Address < Entry.Address;
    }
    bool Sure = Functions == Object.ShaderRegisters.size();
    Registers = Object.ShaderRegisters[Sure ? Earlier : 0];
    return Sure;
  }

  void readRegisters() {
    Limits.WaveSize = Cpu.isGcn() ? 64 : Shader.WaveSize;
    Limits.Sgprs = 112;
    Limits.Vgprs = Cpu.maxVgprs();
    Limits.LdsBytes = Cpu.maxLdsBytes();
    Limits.ScratchBytes = Settings.StackBytes;
    // As drivers set it: only single-precision denormals are flushed.
    Limits.Mode = 3 << DenormDouble | 1 << Dx10Clamp;
    bool AreOwn = findRegisters();
    for (auto [Address, Named] : ResourceRegisters) {
      if (!Registers.contains(Address))
        continue;
      Kind = Named;
      U32 Rsrc1 = setting(Address);
      if (Kind == Stage::Compute)
        Limits.Mode = modeFromRsrc1(Rsrc1);
      if (!AreOwn)
        break;
      Limits.Vgprs = std::min<unsigned>(
          (field(Rsrc1, 0, 6) + 1) * Cpu.vgprEncodingGranule(Limits.WaveSize),
          Cpu.maxVgprs());
      if (Cpu.isGcn())
        Limits.Sgprs = (field(Rsrc1, 6, 4) + 1) * 8;
      if (Object.Os != OperatingSystem::Pal)
        Limits.ScratchBytes =
            (setting(Kind == Stage::Compute ? ComputeScratch
                                            : GraphicsScratch) >>
             12) *
            (Cpu.Generation >= 11 ? 256 : 1024) / Limits.WaveSize;
      break;
    }
    Limits.NamedBarriers = Cpu.has(Cdna5) ? MaxNamedBarriers : 0;
    Limits.Agprs = Cpu.has(Accumulators) ? 256 : 0;
    // A part hands on registers that it need not declare.
    Limits.PassedVgprs =
        std::max<size_t>(Shader.VectorResults, Shader.VectorInputs.size());
  }

  U32 input(Content Type, U64 Place) const {
    U64 Hash = mix(Seed, Place);
    return Type == Content::Pointers ? (Hash & 0xffff00)
                                     : madeUpData(Type, Hash);
  }

  void setScalars(Wave &W) const {
    unsigned Next = 0;
    if (Object.Os == OperatingSystem::Mesa) {
      W.setPair(0, Kind == Stage::Compute
                       ? std::bit_cast<std::array<U64, 2>>(
                             scratchDescriptor(Cpu, W.Size))[0]
                       : DriverTable);
      Next = 2;
    }
    for (Content Type : Shader.ScalarInputs) {
      W.Scalars[Next] = input(Type, Next);
      ++Next;
    }
    if (Kind == Stage::Merged) {
      // The numbers of vertices and primitives in the group, and in this wave.
      U32 First = std::popcount(W.exec()), Second = (First + 1) / 2;
      W.Scalars[2] = U32(lanes() % 512) << 12 | Second << 22;
      W.Scalars[3] = First | Second << 8 | W.Index << 24 | W.G.Waves << 28;
    }
    if (Object.Os == OperatingSystem::Pal)
      W.Scalars[Kind == Stage::Merged ? 8 : 0] = Lo_32(DriverTable);
    if (Cpu.has(ArchitectedScratch))
      W.setPair(FlatScratch, ScratchBase + W.scratchOffset());
    else
      W.Scalars[Kind == Stage::Merged ? 5 : Next] = W.scratchOffset();
    if (Cpu.Generation >= 12)
      W.setGroupId({1, 2, 0});
  }

  /// Integers differ from lane to lane, as the indices that they are would.
  void setVector(Wave &W, unsigned Reg, Content Type, unsigned Id,
                 U64 Lanes) const {
    if (Reg >= std::max(Limits.Vgprs, Limits.PassedVgprs))
      return;
    forEachLane(Lanes, [&](unsigned Lane) {
      unsigned Item = W.Index * W.Size + Lane;
      W.vector(Vgpr0 + Reg)[Lane] = Type == Content::Integers
                                        ? Item ^ mix(Seed, Id) % 8
                                        : input(Type, (Id + 1) << 16 | Item);
    });
  }

  /// Returns the number of registers that the hardware lays out.
  unsigned setPixelInputs(Wave &W) const {
    U32 Placed = setting(PixelInputsPlaced),
        Enabled = setting(PixelInputsEnabled);
    // A prolog or an epilog claims more inputs than exist, so that its
    // arguments stay where they are.
    if (Placed >> std::size(PixelInputSizes))
      return 0;
    unsigned Next = 0;
    for (auto [Input, Size] : enumerate(PixelInputSizes))
      for (unsigned N = 0; N < Size && field(Placed, Input, 1); ++N, ++Next)
        if (field(Enabled, Input, 1))
          setVector(W, Next, Input < 13 ? Content::Floats : Content::Integers,
                    256 + 4 * Input + N, wholeQuads(W.exec()));
    return Next;
  }

  void setLocalIds(Wave &W) const {
    forEachLane(W.exec(), [&](unsigned Lane) {
      W.setWorkItemId(Lane, Block,
                      std::clamp<size_t>(Shader.VectorInputs.size(), 1, 3));
    });
  }

  void prepare(Wave &W) const {
    W.Pc = Entry.Address;
    U64 Lanes = lowBits(std::min<U64>(lanes() - W.Index * W.Size, W.Size));
    // A quarter of the pixels are not covered, so most quads need helpers.
    if (Kind == Stage::Pixel)
      Lanes &= mix(Seed, W.Index) | mix(Seed, ~W.Index) | 1;
    W.setPair(Exec, Lanes);
    setScalars(W);
    unsigned Next = Kind == Stage::Pixel ? setPixelInputs(W) : 0;
    for (Content Type : Shader.VectorInputs) {
      setVector(W, Next, Type, Next,
                Kind == Stage::Pixel ? wholeQuads(Lanes) : lowBits(W.Size));
      ++Next;
    }
    if (Kind == Stage::Compute)
      setLocalIds(W);
  }

  void recordResults(Wave &W) const {
    std::string Prefix = "result." + utostr(W.Index) + ".";
    W.M.Recorded[Prefix + "exec"] = utohexstr(W.exec(), true, 16);
    for (unsigned Reg = 0; Reg < Shader.ScalarResults; ++Reg)
      W.M.Recorded[Prefix + registerName(Reg)] = hexWord(W.Scalars[Reg]);
    for (unsigned Reg = Vgpr0; Reg < Vgpr0 + Shader.VectorResults; ++Reg)
      forEachLane(W.exec(), [&](unsigned Lane) {
        W.M.Recorded[Prefix + registerName(Reg)] +=
            hexWord(W.vector(Reg)[Lane]);
      });
  }
};

} // namespace

Expected<Outcome> runShader(const CodeObject &Object, StringRef Name,
                            const ShaderOptions &Shader,
                            const Options &Settings) {
  const Symbol *Entry = Object.findSymbol(Name);
  if (!Entry || !Entry->IsFunction)
    return failure("no function is named '" + Name + "'");
  if (!Settings.SyntheticSeed)
    return failure("'" + Name +
                   "' is not an HSA kernel, and a shader needs --synthetic");
  return ShaderLaunch(Object, *Entry, Shader, Settings).run();
}

} // namespace gfxsim
