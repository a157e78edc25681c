// What gfx-llc does to its own process, as a library must not: it tunes the
// heap and survives a reader that fails.

#ifndef GFXGEN_GFX_LLC_PROCESS_H
#define GFXGEN_GFX_LLC_PROCESS_H

#include <cstddef>
#include <sys/resource.h>

namespace gfxgen {

/// Fewer and larger requests to the kernel, and nothing handed back to it.
/// Running out of memory ends as an error.
void tuneHeap();

/// Asks for huge pages for what this thread will allocate for so much input.
/// With small ones, page faults and TLB misses make time grow faster than size.
/// For a small input, it has the pages made all at once.
void expectInput(size_t InputBytes);

/// LLVM's readers can crash on damaged bitcode, and fill all memory for a count
/// in it, and overflow the stack on deep nesting. While this object lives, each
/// of those ends as an error.
class ReaderGuard {
public:
  explicit ReaderGuard(size_t InputBytes);
  ~ReaderGuard();

  /// Gives the handler a stack, for when this thread has overflowed its own.
  static void coverThread();

private:
  rlimit Memory{};
};

} // namespace gfxgen

#endif
