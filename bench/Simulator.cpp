// gfx-sim-bench: wave instructions simulated each second, with every check on.

#include "gfx-sim/Simulator.h"

#include "llvm/Support/MemoryBuffer.h"

#include <benchmark/benchmark.h>

using namespace llvm;
using namespace gfxsim;

static void integerCode(benchmark::State &State, StringRef Processor) {
  ExitOnError Check("error: ");
  auto File = Check(errorOrToExpected(MemoryBuffer::getFile(
      GFXSIM_BENCH_OBJECTS "/simulated-" + Processor + ".co")));
  CodeObject Object = Check(CodeObject::read(File->getBuffer()));
  const Argument Table{.Kind = Argument::Buffer, .Size = 8192},
      Steps{.Bytes = {0, 4, 0, 0}};
  U64 Executed = 0;
  for ([[maybe_unused]] auto Iteration : State) {
    Outcome Result = Check(
        runKernel(Object, "walk", {Table, Steps}, {.Block = {{256, 1, 1}}}));
    if (Result.Fault)
      return State.SkipWithError(Result.Fault->Message.c_str());
    Executed += Result.Executed;
  }
  State.counters["instructions"] =
      benchmark::Counter(Executed, benchmark::Counter::kIsRate);
}

BENCHMARK_CAPTURE(integerCode, gfx90a, "gfx90a")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(integerCode, gfx1100, "gfx1100")
    ->Unit(benchmark::kMillisecond);

BENCHMARK_MAIN();
