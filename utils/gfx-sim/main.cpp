// gfx-sim: runs a kernel or shader of an AMDGPU code object, and reports what
// the hardware would get wrong silently.

#include "Simulator.h"
#include "Synthetic.h"

#include "llvm/ADT/Statistic.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace gfxsim;

namespace {

enum Status { Clean = 0, Failed = 1, Doubtful = 3 };
constexpr U64 MaxBufferBytes = U64(1) << 32;

cl::OptionCategory Category("gfx-sim options");
cl::opt<std::string> CodePath(cl::Positional, cl::Required, cl::desc("CODE"),
                              cl::cat(Category));
cl::opt<std::string> Entry(cl::Positional, cl::desc("KERNEL"),
                           cl::cat(Category));
cl::list<std::string> ArgumentTexts(cl::Positional, cl::desc("ARG..."),
                                    cl::cat(Category));
cl::opt<std::string> LaunchesPath(
    "launches", cl::value_desc("FILE"),
    cl::desc("Run each line: a kernel, its options and its arguments"),
    cl::cat(Category));
cl::opt<std::string> Grid("grid", cl::init("1"), cl::value_desc("X[,Y,Z]"),
                          cl::desc("Number of groups (default 1)"),
                          cl::cat(Category));
cl::opt<std::string>
    Block("block", cl::value_desc("X[,Y,Z]"),
          cl::desc("Lanes in a group (default: as the kernel requires, or 64)"),
          cl::cat(Category));
cl::opt<std::string> Offset("offset", cl::init("0"), cl::value_desc("X[,Y,Z]"),
                            cl::desc("OpenCL's global offset"),
                            cl::cat(Category));
cl::opt<std::string>
    Cluster("cluster", cl::value_desc("X[,Y,Z]"),
            cl::desc("Groups in a cluster, on gfx125x (default: no clusters)"),
            cl::cat(Category));
cl::opt<std::string> As("as", cl::value_desc("PROCESSOR"),
                        cl::desc("Run the code as that of this processor"),
                        cl::cat(Category));
cl::opt<unsigned>
    Stack("stack", cl::init(Options().StackBytes), cl::value_desc("BYTES"),
          cl::desc("Scratch added for a dynamic stack (default 16384)"),
          cl::cat(Category));
cl::opt<U64>
    MaxSteps("max-steps", cl::init(Options().MaxSteps), cl::value_desc("N"),
             cl::desc("Fail after this many wave instructions (default 10^9)"),
             cl::cat(Category));
cl::opt<U64> Seed("seed", cl::init(Options().Seed), cl::value_desc("N"),
                  cl::desc("Chooses the junk and the order of the waves"),
                  cl::cat(Category));
cl::opt<U64> Synthetic(
    "synthetic", cl::value_desc("SEED"),
    cl::desc(
        "Make up missing arguments and all memory; status 3 for a data race"),
    cl::cat(Category));
cl::opt<std::string> StoresPath("stores", cl::value_desc("FILE"),
                                cl::desc("List everything stored or exported"),
                                cl::cat(Category));
cl::opt<U64> Inspect("inspect", cl::value_desc("ADDRESS"),
                     cl::desc("Print scalar registers and scratch there"),
                     cl::cat(Category));
cl::opt<std::string>
    ImageShape("image-shape", cl::init(Options().ImageShape),
               cl::value_desc("1D|2D|3D|2D_MSAA"),
               cl::desc("The shape of made-up images on gfx9 (default 2D)"),
               cl::cat(Category));

const std::string IgnoreHelp =
    "Go on after these faults: " + join(ArrayRef(IgnorableRules), ", ");
cl::list<std::string> Ignored("ignore", cl::CommaSeparated,
                              cl::value_desc("RULE,..."), cl::desc(IgnoreHelp),
                              cl::cat(Category));

cl::OptionCategory ShaderCategory("Shader options");
cl::opt<unsigned> WaveSize("wave-size", cl::init(64), cl::value_desc("32|64"),
                           cl::desc("Lanes in a wave (default 64)"),
                           cl::cat(ShaderCategory));
cl::list<std::string> Sgprs("sgprs", cl::CommaSeparated,
                            cl::value_desc("TYPE,..."),
                            cl::desc("The input SGPRs: i32, float or ptr"),
                            cl::cat(ShaderCategory));
cl::list<std::string> Vgprs("vgprs", cl::CommaSeparated,
                            cl::value_desc("TYPE,..."),
                            cl::desc("The input VGPRs, after any pixel inputs"),
                            cl::cat(ShaderCategory));
cl::list<unsigned> Results("results", cl::CommaSeparated,
                           cl::value_desc("SGPRS,VGPRS"),
                           cl::desc("How many registers a part returns"),
                           cl::cat(ShaderCategory));

constexpr const char *Overview =
    R"(runs an AMDGPU kernel without a GPU, and checks its waits and hazards

  ARG is i32:5, i64:5, f32:1.5, f64:1.5, bytes:HEX, in:FILE, out:FILE:BYTES,
  inout:FILE:OUTFILE, into:ARG:OFFSET or lds:BYTES; with --synthetic also
  any:TYPE,...
)";

Expected<std::vector<U8>> readFile(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path, false, false);
  if (!File)
    return createFileError(Path, File.getError());
  return arrayRefFromStringRef((*File)->getBuffer()).vec();
}

Error writeFile(StringRef Path, StringRef Bytes) {
  return writeToOutput(Path, [&](raw_ostream &Out) {
    Out << Bytes;
    return Error::success();
  });
}

Error parseSizes(const cl::opt<std::string> &Option, U32 Least,
                 std::array<U32, 3> &Sizes) {
  SmallVector<StringRef> Parts(split(Option, ','));
  Sizes.fill(Least);
  for (auto [Axis, Part] : enumerate(Parts))
    if (Axis >= 3 || Part.getAsInteger(10, Sizes[Axis]) || Sizes[Axis] < Least)
      return failure("--" + Option.ArgStr + " takes X[,Y,Z], each at least " +
                     Twine(Least) + ", not '" + Option + "'");
  return Error::success();
}

template <class T> Argument valueArgument(T Value) {
  auto Bytes = std::bit_cast<std::array<U8, sizeof(T)>>(Value);
  return {.Bytes = {Bytes.begin(), Bytes.end()}};
}

/// Takes signed and unsigned spellings alike.
template <class T> std::optional<Argument> parseInteger(StringRef Text) {
  if (T Unsigned; to_integer(Text, Unsigned))
    return valueArgument(Unsigned);
  if (std::make_signed_t<T> Signed; to_integer(Text, Signed))
    return valueArgument(Signed);
  return std::nullopt;
}

template <class T> std::optional<Argument> parseReal(StringRef Text) {
  T Value;
  return !Text.empty() && to_float(Text, Value)
             ? std::optional(valueArgument(Value))
             : std::nullopt;
}

std::optional<Argument> parseValue(StringRef Kind, StringRef Text) {
  if (Kind == "i32" || Kind == "i64")
    return Kind == "i32" ? parseInteger<U32>(Text) : parseInteger<U64>(Text);
  if (Kind == "f32" || Kind == "f64")
    return Kind == "f32" ? parseReal<float>(Text) : parseReal<double>(Text);
  if (std::string Bytes;
      Kind == "bytes" && Text.size() % 2 == 0 && tryGetFromHex(Text, Bytes))
    return Argument{.Bytes = {Bytes.begin(), Bytes.end()}};
  if (Kind == "any")
    return Argument{.Kind = Argument::MadeUp, .Types = Text.str()};
  if (U32 Size; Kind == "lds" && to_integer(Text, Size))
    return Argument{.Kind = Argument::Lds, .Size = Size};
  return std::nullopt;
}

/// Sets OutputPath if the argument is a buffer to be written to a file.
Expected<Argument> parseArgument(StringRef Text, StringRef &OutputPath) {
  auto [Kind, Rest] = Text.split(':');
  if (std::optional<Argument> Value = parseValue(Kind, Rest))
    return *Value;
  auto [First, Second] = Rest.rsplit(':');
  if (U64 Owner, Offset;
      Kind == "into" && to_integer(First, Owner) && to_integer(Second, Offset))
    return Argument{.Kind = Argument::Into, .Size = Offset, .Owner = Owner - 1};
  if (U64 Size; Kind == "out" && to_integer(Second, Size)) {
    if (Size > MaxBufferBytes)
      return failure("'" + Text + "' is larger than the limit of 4 GiB");
    OutputPath = First;
    return Argument{.Kind = Argument::Buffer, .Size = Size, .ReadBack = true};
  }
  if (Kind != "in" && (Kind != "inout" || Second.empty()))
    return failure("cannot read the argument '" + Text +
                   "'; --help lists the forms");
  if (Kind == "inout")
    OutputPath = Second;
  Expected<std::vector<U8>> Bytes = readFile(Kind == "in" ? Rest : First);
  if (!Bytes)
    return Bytes.takeError();
  return Argument{Argument::Buffer, *Bytes, Bytes->size(), Kind == "inout"};
}

Expected<Options> readOptions() {
  Options Settings{.StackBytes = Stack,
                   .MaxSteps = MaxSteps,
                   .Seed = Seed,
                   .ImageShape = ImageShape,
                   .ListStores = !StoresPath.empty(),
                   .IsTimed = AreStatisticsEnabled()};
  if (!is_contained({"1D", "2D", "3D", "2D_MSAA"}, Settings.ImageShape))
    return failure("--image-shape takes 1D, 2D, 3D or 2D_MSAA");
  for (const std::string &Rule : Ignored)
    if (!is_contained(IgnorableRules, Settings.IgnoredRules.emplace_back(Rule)))
      return failure("--ignore takes " + join(ArrayRef(IgnorableRules), ", ") +
                     "; not '" + Rule + "'");
  if (Inspect.getNumOccurrences())
    Settings.Inspect = ImageBase + Inspect;
  if (Synthetic.getNumOccurrences())
    Settings.SyntheticSeed = Synthetic;
  if (Error E = parseSizes(Grid, 1, Settings.Grid))
    return E;
  if (Error E = parseSizes(Offset, 0, Settings.GlobalOffset))
    return E;
  if (Block.getNumOccurrences())
    if (Error E = parseSizes(Block, 1, Settings.Block.emplace()))
      return E;
  if (Cluster.getNumOccurrences())
    if (Error E = parseSizes(Cluster, 1, Settings.Cluster.emplace()))
      return E;
  Settings.Dimensions =
      1 + std::max(count(Grid.getValue(), ','), count(Block.getValue(), ','));
  return Settings;
}

Expected<std::vector<Content>>
parseInputs(const cl::list<std::string> &Option) {
  std::vector<Content> Inputs;
  for (StringRef Type : Option)
    if (Inputs.emplace_back(contentOfType(Type)) == Content::Unknown)
      return failure("--" + Option.ArgStr + " does not know the type '" + Type +
                     "'");
  return Inputs;
}

Expected<ShaderOptions> readShaderOptions() {
  if (!ArgumentTexts.empty())
    return failure("the object has no HSA kernels, and a shader takes --sgprs "
                   "and --vgprs, not arguments");
  if (WaveSize != 32 && WaveSize != 64)
    return failure("--wave-size takes 32 or 64");
  if (!Results.empty() && Results.size() != 2)
    return failure("--results takes SGPRS,VGPRS");
  ShaderOptions Shader{.WaveSize = WaveSize};
  if (Error E = parseInputs(Sgprs).moveInto(Shader.ScalarInputs))
    return E;
  if (Error E = parseInputs(Vgprs).moveInto(Shader.VectorInputs))
    return E;
  if (!Results.empty()) {
    Shader.ScalarResults = Results[0];
    Shader.VectorResults = Results[1];
  }
  return Shader;
}

const ExitOnError Check("error: ", Failed);

/// Runs what the options say.
Status launch(const CodeObject &Object) {
  if (Entry.empty())
    Check(failure("no kernel is named; --help shows how"));
  Options Settings = Check(readOptions());
  std::vector<Argument> Arguments;
  std::vector<StringRef> OutputPaths;
  for (StringRef Text : ArgumentTexts)
    Arguments.push_back(Check(parseArgument(Text, OutputPaths.emplace_back())));

  // Starting up takes longer than a small kernel, so a list may share it.
  Outcome All;
  std::string Text;
  raw_string_ostream Figures(Text);
  All.Buffers.resize(Arguments.size());
  for (StringRef Name : split(Entry, ',')) {
    const Outcome Result = Check(
        Object.Os == OperatingSystem::Hsa
            ? runKernel(Object, Name, Arguments, Settings)
            : runShader(Object, Name, Check(readShaderOptions()), Settings));
    outs() << Result.Inspected;
    for (const std::optional<Diagnostic> &Problem :
         {Result.Fault, Result.Doubt})
      if (Problem)
        errs() << "error: " << Problem->Rule << ": " << Problem->Message
               << '\n';
    if (Result.Fault)
      return Failed;
    for (auto [Sum, Bytes] : zip(All.Buffers, Result.Buffers))
      append_range(Sum, Bytes);
    All.Stores += Result.Stores;
    if (Result.Doubt)
      All.Doubt = Result.Doubt;
    if (Settings.IsTimed) {
      Figures << "executed=" << Result.Executed << " cycles=" << Result.Cycles;
      if (Result.MatrixCycles)
        Figures << " matrix=" << 100 * Result.MatrixCycles / Result.Cycles
                << '%';
      Figures << '\n';
    }
  }
  for (auto [Path, Bytes] : zip(OutputPaths, All.Buffers))
    if (!Path.empty())
      Check(writeFile(Path, toStringRef(Bytes)));
  if (Settings.ListStores)
    Check(writeFile(StoresPath, All.Stores));
  outs() << Text;
  return All.Doubt ? Doubtful : Clean;
}

/// Stops at the first line that does not run cleanly.
Status launchEach(const CodeObject &Object, const char *Program) {
  if (!Entry.empty() || any_of(cl::getRegisteredOptions(), [](auto &Named) {
        const cl::Option *Given = Named.second;
        return Given->getNumOccurrences() && Given != &As &&
               Given != &LaunchesPath;
      }))
    Check(failure("with --launches, kernels and their options go in the file"));
  const std::string Code = CodePath, Path = LaunchesPath;
  const std::vector<U8> Text = Check(readFile(Path));
  StringRef Lines = toStringRef(Text);
  Lines.consume_front("\xef\xbb\xbf");
  BumpPtrAllocator Storage;
  StringSaver Saver(Storage);
  for (StringRef Line : split(Lines, '\n')) {
    if (Line.trim().empty())
      continue;
    SmallVector<const char *> Words = {Program, Code.c_str()};
    cl::TokenizeGNUCommandLine(Line, Saver, Words);
    cl::ResetAllOptionOccurrences();
    cl::ParseCommandLineOptions(Words.size(), Words.data(), Overview);
    if (!As.empty() || !LaunchesPath.empty())
      Check(failure(Path + ": a line cannot have --as or --launches"));
    if (const Status Result = launch(Object); Result != Clean)
      return Result;
  }
  return Clean;
}

} // namespace

int main(int Argc, char **Argv) {
  // LLVM has an option of this name already, so it is borrowed.
  cl::Option &Stats = *cl::getRegisteredOptions()["stats"];
  Stats.setDescription(
      "Print the wave instructions executed and the modelled cycles");
  Stats.setHiddenFlag(cl::NotHidden);
  Stats.addCategory(Category);
  cl::HideUnrelatedOptions({&Category, &ShaderCategory});
  cl::ParseCommandLineOptions(Argc, Argv, Overview);

  const Processor *Chosen = findProcessor(As.getValue());
  if (!Chosen && !As.empty())
    Check(failure("--as does not know the processor '" + As + "'"));
  Expected<CodeObject> Object =
      CodeObject::read(toStringRef(Check(readFile(CodePath))), Chosen);
  if (!Object)
    Check(createFileError(CodePath, Object.takeError()));
  return LaunchesPath.empty() ? launch(*Object) : launchEach(*Object, Argv[0]);
}
