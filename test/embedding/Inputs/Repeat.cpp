// Compiles 10,000 times on four threads, good and bad input in turn. Every
// result must be the first one's, and the heap must not grow. A leak would soon
// hold all slabs of the library's own heap, and then shows in libc's.
#include <gfxgen/gfxgen.h>

#include <atomic>
#include <fstream>
#include <iostream>
#include <malloc.h>
#include <sstream>
#include <thread>
#include <vector>

namespace {

const GfxgenResult *compile(std::string_view Ir, const char *Processor) {
  const char *Options[] = {Processor, "-filetype=obj"};
  return gfxgen_compile(Ir.data(), Ir.size(), Options, 2);
}

std::string consume(const GfxgenResult *Result) {
  const std::string Text = Result->Error
                               ? std::string("error: ") + Result->Error
                               : std::string(Result->Bytes, Result->Size);
  gfxgen_free(Result);
  return Text;
}

} // namespace

int main(int, char **Arguments) {
  constexpr unsigned Threads = 4, Compiles = 10000;
  std::stringstream File;
  File << std::ifstream(Arguments[1]).rdbuf();
  const std::string Ir = File.str();
  const std::pair<std::string, const char *> Cases[] = {
      {Ir, "-mcpu=gfx90a"},
      {Ir, "-mcpu=gfx1100"},
      {Ir.substr(0, Ir.size() / 2), "-mcpu=gfx90a"},
      {Ir, "-mcpu=none"}};
  std::vector<std::string> Expected;
  for (const auto &[Text, Processor] : Cases)
    Expected.push_back(consume(compile(Text, Processor)));

  std::atomic<unsigned> Wrong = 0;
  const auto HeapAfter = [&](unsigned Count) {
    std::vector<std::jthread> Workers;
    for (unsigned First = 0; First != Threads; ++First)
      Workers.emplace_back([&, First] {
        for (unsigned Step = First; Step != First + Count / Threads; ++Step) {
          const auto &[Text, Processor] = Cases[Step % std::size(Cases)];
          Wrong += consume(compile(Text, Processor)) !=
                   Expected[Step % std::size(Cases)];
        }
      });
    Workers.clear();
    return static_cast<long>(mallinfo2().uordblks);
  };
  // More results than the library's own heap holds outlive their thread.
  std::vector<const GfxgenResult *> Kept(Compiles / 4);
  std::jthread([&] {
    for (const GfxgenResult *&Result : Kept)
      Result = compile(Ir, Cases[0].second);
  }).join();
  for (const GfxgenResult *Result : Kept)
    Wrong += consume(Result) != Expected[0];

  const long Settled = HeapAfter(Compiles / 10);
  const long Growth = HeapAfter(Compiles) - Settled;
  for (const std::string &Text : Expected)
    std::cout << (Text.starts_with("error") ? "refused" : Text.substr(1, 3))
              << '\n';
  std::cout << "wrong: " << Wrong
            << "\nleaked bytes a compile: " << std::max(Growth, 0L) / Compiles
            << '\n';
}
