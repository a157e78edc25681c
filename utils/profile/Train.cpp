// Compiles each file for one processor of each design, to take a profile.

#include "Driver/Compile.h"
#include "Driver/ReadModule.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace gfxgen;

/// Graphics drivers ask for waves of 64 lanes, and for a listing.
constexpr std::pair<const char *, const char *> Targets[] = {
    {"gfx900", "+DumpCode"},
    {"gfx90a", ""},
    {"gfx942", ""},
    {"gfx950", ""},
    {"gfx1030", "+DumpCode,+wavefrontsize64"},
    {"gfx1100", ""},
    {"gfx1100", "+DumpCode,+wavefrontsize64"},
    {"gfx1201", ""}};

static Error train(MemoryBufferRef Input, const Options &Opts) {
  LLVMContext Context;
  Expected<std::unique_ptr<Module>> M = readModule(Input, "", Context);
  return M ? compile(**M, Opts).takeError() : M.takeError();
}

int main(int Count, char **Arguments) {
  const ExitOnError Check("train: ");
  for (const char *Name : ArrayRef(Arguments, Count).drop_front()) {
    const auto Input = Check(errorOrToExpected(MemoryBuffer::getFile(Name)));
    for (const auto &[Processor, Features] : Targets) {
      for (const FileType Output : {FileType::Object, FileType::Assembly}) {
        Options Opts;
        Opts.Processor = Processor;
        Opts.Features = Features;
        Opts.Output = Output;
        Opts.Simplify = Output == FileType::Assembly;
        // A test may be for another processor, or about an error.
        consumeError(train(*Input, Opts));
      }
    }
  }
}
