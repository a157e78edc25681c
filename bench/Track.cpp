// Where a process's memory happens to lie changes a pass's time by several per
// cent, for as long as the process lives. So each repetition is a new one.

#include "Track.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace gfxgen::bench {

constexpr unsigned Repetitions = 48;

Expected<json::Object> readResult(StringRef Path) {
  const auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createFileError(Path, File.getError());
  Expected<json::Value> Text = json::parse((*File)->getBuffer());
  if (!Text)
    return createFileError(Path, Text.takeError());
  json::Object *Top = Text->getAsObject();
  if (!Top || !Top->getArray(RowsKey))
    return createStringError("'" + Path + "' is no result of gfx-bench");
  return std::move(*Top);
}

Expected<bool> track(StringRef Path, ArrayRef<const char *> Arguments) {
  SmallString<128> Part;
  if (const std::error_code Failure =
          sys::fs::createTemporaryFile("gfx-bench", "json", Part))
    return errorCodeToError(Failure);
  const FileRemover RemovesPart(Part);
  const std::string Program = sys::fs::getMainExecutable(nullptr, nullptr),
                    Output = ("--benchmark_out=" + Part).str();
  std::vector<StringRef> Words{Program, "--benchmark_min_time=0.01"};
  append_range(Words, Arguments);
  Words.push_back(Output);

  json::Object Result;
  json::Array Rows;
  bool AllCompiled = true;
  for (unsigned Turn = 0; Turn != Repetitions; ++Turn) {
    // Only the first prints its table.
    const std::optional<StringRef> To = Turn ? std::optional("") : std::nullopt;
    const int Status = sys::ExecuteAndWait(Program, Words, std::nullopt,
                                           {std::nullopt, To, To});
    AllCompiled &= !Status;
    Expected<json::Object> Own = readResult(Part);
    if (!Own || Status < 0) {
      consumeError(Own.takeError());
      return createStringError("repetition " + Twine(Turn + 1) +
                               " gave no result");
    }
    append_range(Rows, *Own->getArray(RowsKey));
    if (!Turn)
      Result = std::move(*Own);
  }
  Result[RowsKey] = std::move(Rows);
  if (Error Failure = writeToOutput(Path, [&](raw_ostream &OS) {
        json::OStream(OS, 2).value(std::move(Result));
        return Error::success();
      }))
    return Failure;
  return AllCompiled;
}

} // namespace gfxgen::bench
