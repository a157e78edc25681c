// Generators of IR that grows in one way, to show how compile time scales.

#ifndef GFXGEN_BENCH_SHAPES_H
#define GFXGEN_BENCH_SHAPES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace gfxgen::bench {

struct Shape {
  llvm::StringLiteral Name;
  /// A module with Size repetitions of the shape's unit.
  std::string (*Generate)(unsigned Size);
};

llvm::ArrayRef<Shape> shapes();

} // namespace gfxgen::bench

#endif
