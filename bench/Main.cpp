// gfx-bench: compile time, whole and for each pass. docs/benchmarks.md has the
// commands.

#include "Compare.h"
#include "Measure.h"
#include "Shapes.h"
#include "Track.h"

#include "Driver/Compile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <malloc.h>
#include <map>

using namespace llvm;
using namespace gfxgen;

namespace {

constexpr unsigned SmallestShape = 100, LargestShape = 10000;

constexpr StringLiteral Usage =
    R"(usage: gfx-bench [gfx-llc options] [--benchmark_* options] [--llc]
                 [--track=RESULT.json] [FILE|FOLDER...]
       gfx-bench --compare OLD.json NEW.json [PLOT.svg]
       gfx-bench --shape NAME SIZE

Times the compilation of each file of IR. Without any, it times its own kernels
and generated shapes. The passes' counters are nanoseconds for each IR
instruction. --llc runs llc too, and --track writes what --compare reads.
--shape prints one shape's IR.
)";

const ExitOnError OrExit("gfx-bench: error: ");

struct Suite {
  void addFiles(StringRef Root, bool NamesRoot);
  void addShapes();
  benchmark::internal::Benchmark *
  add(const std::string &Name,
      std::function<std::unique_ptr<MemoryBuffer>(benchmark::State &)> Load);

  CommandLine Line;
  std::optional<std::vector<std::string>> LlcFlags;
  bool AnyFailed = false;
};

benchmark::internal::Benchmark *Suite::add(
    const std::string &Name,
    std::function<std::unique_ptr<MemoryBuffer>(benchmark::State &)> Load) {
  return benchmark::RegisterBenchmark(
             Name.c_str(),
             [this, Load = std::move(Load)](benchmark::State &State) {
               AnyFailed |=
                   !bench::measure(State, *Load(State), Line, LlcFlags);
             })
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
}

/// A name starts at Root's last part, so that it is the same in any checkout.
void Suite::addFiles(StringRef Root, bool NamesRoot) {
  std::map<std::string, std::string> Paths;
  SmallString<128> Start;
  if (const std::error_code Failure = sys::fs::real_path(Root, Start))
    OrExit(createFileError(Root, Failure));
  const size_t Skipped =
      (NamesRoot ? sys::path::parent_path(Start).size() : Start.size()) + 1;
  const auto Note = [&](StringRef Path) {
    Paths[Path.drop_back(sys::path::extension(Path).size())
              .substr(Skipped)
              .str()] = Path;
  };
  if (!sys::fs::is_directory(Start))
    Note(Start);
  std::error_code Failure;
  for (sys::fs::recursive_directory_iterator Entry(Start, Failure), End;
       !Failure && Entry != End; Entry.increment(Failure))
    if (const StringRef Path = Entry->path();
        Path.ends_with(".ll") || Path.ends_with(".bc"))
      Note(Path);
  if (Paths.empty())
    OrExit(createStringError("no .ll or .bc file is under '" + Root + "'"));
  for (const auto &[Name, Path] : Paths)
    add(Name, [Path = Path](benchmark::State &) {
      auto File = MemoryBuffer::getFile(Path);
      if (!File)
        OrExit(createFileError(Path, File.getError()));
      return std::move(*File);
    });
}

void Suite::addShapes() {
  for (const bench::Shape &Shape : bench::shapes())
    add("shape/" + Shape.Name.str(),
        [&Shape](benchmark::State &State) {
          return MemoryBuffer::getMemBufferCopy(
              "target triple = \"amdgcn-amd-amdhsa\"\n" +
                  Shape.Generate(State.range()),
              Shape.Name);
        })
        ->RangeMultiplier(10)
        ->Range(SmallestShape, LargestShape)
        ->Complexity();
}

void describeRun(const CommandLine &Line, ArrayRef<std::string> Flags) {
  const auto Commit = MemoryBuffer::getFile(GFXGEN_BENCH_COMMIT);
  const StringRef Named = Commit ? (*Commit)->getBuffer().trim() : "";
  benchmark::AddCustomContext("commit",
                              Named.empty() ? "unknown" : Named.str());
  benchmark::AddCustomContext("gfxgen_build_type", GFXGEN_BUILD_TYPE);
  benchmark::AddCustomContext("processor", Line.Compile.Processor);
  benchmark::AddCustomContext("options", join(Flags, " "));
}

Error printShape(ArrayRef<const char *> Arguments) {
  std::string Names;
  unsigned Size = 0;
  for (const bench::Shape &Shape : bench::shapes()) {
    Names += " " + Shape.Name.str();
    if (Arguments.size() == 2 && Shape.Name == Arguments[0] &&
        !StringRef(Arguments[1]).getAsInteger(10, Size)) {
      outs() << "target triple = \"amdgcn-amd-amdhsa\"\n"
             << Shape.Generate(Size);
      return Error::success();
    }
  }
  return createStringError("--shape takes a name and a size. Names:" + Names);
}

} // namespace

int main(int Count, char **Values) {
  std::vector<const char *> Others;
  StringRef Tracked;
  for (const char *Value : ArrayRef(Values, Count).drop_front())
    if (StringRef Word = Value; Word.consume_front("--track="))
      Tracked = Word;
    else
      Others.push_back(Value);
  if (!Tracked.empty())
    return !OrExit(bench::track(Tracked, Others));

  // Or else some pass would pay, in some runs, for pages that libc gave back.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  benchmark::Initialize(&Count, Values, [] { outs() << Usage; });
  const ArrayRef<const char *> Arguments(Values + 1, Count - 1);
  const StringRef Mode = Arguments.empty() ? "" : Arguments.front();
  if (Mode == "--shape") {
    OrExit(printShape(Arguments.drop_front()));
    return 0;
  }
  if (Mode == "--compare") {
    if (Arguments.size() != 3 && Arguments.size() != 4)
      OrExit(
          createStringError("--compare takes two results, and a plot's name"));
    return OrExit(
               bench::compareResults(Arguments[1], Arguments[2],
                                     Arguments.size() == 4 ? Arguments[3] : ""))
               ? 2
               : 0;
  }

  std::vector<const char *> Flags{"-filetype=obj"}, Paths;
  for (const char *Argument : Arguments)
    (Argument[0] == '-' ? Flags : Paths).push_back(Argument);
  const size_t WithPeer = Flags.size();
  erase(Flags, StringRef("--llc"));
  Suite All{OrExit(parseCommandLine(Flags))};
  std::vector<std::string> Options(Flags.begin(), Flags.end());
  if (std::string &Processor = All.Line.Compile.Processor;
      Paths.empty() && Processor.empty()) {
    Processor = is_contained(supportedProcessors(), "gfx90a")
                    ? "gfx90a"
                    : supportedProcessors().front();
    Options.push_back("-mcpu=" + Processor);
  }
  if (Flags.size() != WithPeer)
    All.LlcFlags = Options;
  describeRun(All.Line, Options);
  for (const char *Path : Paths)
    All.addFiles(Path, /*NamesRoot=*/true);
  if (Paths.empty()) {
    All.addFiles(GFXGEN_BENCH_KERNELS, /*NamesRoot=*/false);
    All.addShapes();
  }
  return !benchmark::RunSpecifiedBenchmarks() || All.AnyFailed;
}
