// gfx-tblgen: checks the records and turns them into C++ tables.

#include "Describe.h"
#include "Emitter.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Main.h"

#include <csignal>

using namespace llvm;
using namespace gfxgen::gen;

namespace {

cl::opt<std::string> Folder("write-to", cl::value_desc("folder"),
                            cl::desc("Write all generated files there"));
cl::opt<std::string> Shown("emit", cl::value_desc("file"),
                           cl::desc("Print one generated file"));
cl::list<std::string> Kept("processors", cl::CommaSeparated,
                           cl::value_desc("names"),
                           cl::desc("Leave all other processors out"));

cl::list<std::string>
    Described("describe", cl::CommaSeparated, cl::value_desc("name[,name]"),
              cl::desc("Print what a processor has, or how two differ"));

cl::opt<std::string> Dumped("forms", cl::value_desc("name"),
                            cl::desc("Print a processor's encodings as JSON"));

void describe(const RecordKeeper &Records, raw_ostream &OS) {
  if (Described.size() > 2)
    PrintFatalError("-describe takes one processor, or two to compare");
  Model M(Records, Described);
  auto Named = [&](const std::string &Name) -> const Processor & {
    return *find_if(M.processors(),
                    [&](const Processor &P) { return P.Name == Name; });
  };
  if (Described.size() == 1)
    describeProcessor(M, Named(Described[0]), OS);
  else
    compareProcessors(M, Named(Described[0]), Named(Described[1]), OS);
}

/// A file that would not change keeps its time, so that less is rebuilt.
void update(const std::string &Path, StringRef Text) {
  auto Old = MemoryBuffer::getFile(Path);
  if (Old && (*Old)->getBuffer() == Text)
    return;
  if (Error Failure = writeToOutput(Path, [&](raw_ostream &OS) {
        OS << Text;
        return Error::success();
      }))
    PrintFatalError(toString(std::move(Failure)));
}

/// While it lives, a crash is reported as a fault of the records: LLVM's parser
/// dies of some misplaced `?`.
class ParserGuard {
public:
  ParserGuard() {
    struct sigaction Action{};
    Action.sa_flags = SA_ONSTACK;
    Action.sa_handler = [](int) {
      errs() << "error: TableGen's parser fails on a record; look for a `?` "
                "where a class needs a value\n";
      std::_Exit(1);
    };
    sigaction(SIGSEGV, &Action, &Earlier);
  }
  ~ParserGuard() { sigaction(SIGSEGV, &Earlier, nullptr); }

private:
  struct sigaction Earlier{};
};

bool generate(raw_ostream &Out, const RecordKeeper &Records) {
  if (!Described.empty()) {
    describe(Records, Out);
    return false;
  }
  if (!Dumped.empty()) {
    const Model M(Records, {Dumped});
    dumpForms(M, M.processors().front(), Out);
    return false;
  }
  Model M(Records, Kept);
  if (!Shown.empty() && none_of(Emitter::all(), [](const Emitter *E) {
        return E->File == Shown;
      }))
    PrintFatalError("no generated file is called '" + Shown + "'");
  // Emitters check their records, so all run even if nothing is written.
  for (const Emitter *E : Emitter::all()) {
    std::string Text;
    raw_string_ostream OS(Text);
    E->Emit(M, OS);
    if (E->File == Shown)
      Out << Text;
    if (!Folder.empty() && !ErrorsPrinted)
      update(Folder + "/" + E->File.str(), Text);
  }
  return false;
}

} // namespace

int main(int Argc, char **Argv) {
  InitLLVM Init(Argc, Argv);
  // The records lie beside the program, in the build tree as when installed.
  SmallString<128> Share(sys::fs::getMainExecutable(Argv[0], &Folder));
  sys::path::append(Share, "../../share/gfxgen");
  sys::path::remove_dots(Share, /*remove_dot_dot=*/true);
  SmallString<128> Records, Description{Share, "/All.td"},
      Extra{Share, "/extra"};
  std::ignore = sys::fs::real_path(Share + "/td", Records);
  // With no file named, it reads the description from which it was built.
  std::vector<const char *> Words(Argv, Argv + Argc);
  if (none_of(Words, [](StringRef Word) { return Word.ends_with(".td"); }))
    Words.push_back(Description.c_str());
  Words.insert(Words.end(), {"-I", Records.c_str(), "-I", Extra.c_str(), "-I",
                             GFXGEN_LLVM_INCLUDE});
  cl::ParseCommandLineOptions(Words.size(), Words.data(),
                              "gfxgen's table generator\n");
  std::optional<ParserGuard> Guard(std::in_place);
  return TableGenMain(Argv[0],
                      [&](raw_ostream &Out, const RecordKeeper &Records) {
                        Guard.reset();
                        return generate(Out, Records);
                      });
}
