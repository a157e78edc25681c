// The simulator's interface: run one kernel or shader of a code object.

#ifndef GFXSIM_SIMULATOR_H
#define GFXSIM_SIMULATOR_H

#include "CodeObject.h"

#include <optional>

namespace gfxsim {

struct Argument {
  enum Kinds {
    Value,  ///< Bytes, passed as they are.
    Buffer, ///< A pointer to Size bytes that start with Bytes.
    Lds,    ///< Size bytes of LDS.
  };
  Kinds Kind = Value;
  std::vector<U8> Bytes;
  U64 Size = 0;
  /// Whether Outcome::Buffers gets this buffer's final content.
  bool ReadBack = false;
};

enum class Stage { Compute, Vertex, Pixel };

struct Options {
  std::array<U32, 3> Grid = {1, 1, 1};
  /// If absent: the size that the kernel requires, or else one wave.
  std::optional<std::array<U32, 3>> Block;
  std::array<U32, 3> GlobalOffset = {};
  /// Added to the scratch of a kernel with a dynamic stack.
  U32 StackBytes = 16384;
  U64 MaxSteps = 1'000'000'000;
  /// Chooses the junk and the order of the waves.
  U64 Seed = 1;
  /// Makes up the missing arguments and all memory, and looks for data races.
  std::optional<U64> SyntheticSeed;
  bool ListStores = false;
};

struct Diagnostic {
  std::string Rule, Message;
};

struct Outcome {
  /// What stopped the run, if anything did.
  std::optional<Diagnostic> Fault;
  /// The first data race, which does not stop it.
  std::optional<Diagnostic> Race;
  /// Instructions of all waves, and modelled cycles of the slowest.
  U64 Executed = 0, Cycles = 0;
  /// By argument; empty unless it is read back.
  std::vector<std::vector<U8>> Buffers;
  /// Everything stored or exported, as text that is the same for any correct
  /// compilation of the program.
  std::string Stores;
};

/// An error means that the launch is impossible; what goes wrong once the code
/// runs is in the outcome.
llvm::Expected<Outcome> runKernel(const CodeObject &Object,
                                  llvm::StringRef Name,
                                  llvm::ArrayRef<Argument> Arguments,
                                  const Options &Settings);

} // namespace gfxsim

#endif
