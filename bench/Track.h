// Takes the repetitions that a comparison of two builds needs.

#ifndef GFXGEN_BENCH_TRACK_H
#define GFXGEN_BENCH_TRACK_H

#include "llvm/Support/JSON.h"

namespace gfxgen::bench {

constexpr llvm::StringLiteral RowsKey = "benchmarks";

/// Google Benchmark's JSON, which has an array under RowsKey.
llvm::Expected<llvm::json::Object> readResult(llvm::StringRef Path);

/// Runs this program with Arguments many times, and writes all their rows to
/// Path. Returns whether every file compiled.
llvm::Expected<bool> track(llvm::StringRef Path,
                           llvm::ArrayRef<const char *> Arguments);

} // namespace gfxgen::bench

#endif
