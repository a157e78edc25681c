// A machine's speed drifts by more than the changes that matter, and a slow
// spell does not slow all passes alike. So only the faster half of a file's
// repetitions count, and each is paired with that of the same rank in the other
// build. A pair's ratios are scaled by a yardstick: for a pass, the median of
// all passes, and for the whole, LLVM's reader, which we never change.

#include "Compare.h"

#include "Measure.h"
#include "Track.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

#include <cmath>
#include <map>

using namespace llvm;

namespace gfxgen::bench {
namespace {

/// A change is reported if chance explains it less often than this, and it is
/// larger than what the layout of memory makes of a pass with that share.
constexpr double Significance = 0.001, LeastChange = 0.03,
                 LeastOfWhole = 0.0005;
/// Other work on the machine slows some passes more than others, and short ones
/// most, whose code is never in the cache. So both bounds grow with the change
/// that a quarter of the passes exceed, by these factors.
constexpr double ChangeOfNoise = 2, WholeOfNoise = 0.125;
constexpr size_t FewestRepetitions = 32;

using Counters = std::map<std::string, double>;
/// By benchmark and repetition, the fastest first. A refused file has none.
using Results = std::map<std::string, std::vector<Counters>>;

double valueOf(const Counters &All, const std::string &Name) {
  const auto Found = All.find(Name);
  return Found == All.end() ? 0 : Found->second;
}

Expected<Results> readResults(StringRef Path) {
  Expected<json::Object> Result = readResult(Path);
  if (!Result)
    return Result.takeError();
  constexpr StringLiteral OfLibrary[] = {
      "family_index", "per_family_instance_index",
      "repetitions",  "repetition_index",
      "threads",      "iterations",
      "real_time",    "cpu_time"};
  Results Found;
  for (const json::Value &Each : *Result->getArray(RowsKey)) {
    const json::Object *Row = Each.getAsObject();
    if (!Row || Row->getString("run_type") != "iteration")
      continue;
    auto &Repetitions = Found[Row->getString("name").value_or("").str()];
    if (Row->get("error_occurred"))
      continue;
    Counters &Own = Repetitions.emplace_back();
    for (const auto &[Name, Value] : *Row)
      if (const auto Number = Value.getAsNumber();
          Number && !is_contained(OfLibrary, StringRef(Name)))
        Own[Name.str()] = *Number;
  }
  for (auto &[Name, Repetitions] : Found)
    std::ranges::sort(Repetitions, {}, [](const Counters &Each) {
      return valueOf(Each, "all") + valueOf(Each, "read");
    });
  return Found;
}

double median(std::vector<double> Values) {
  sort(Values);
  return (Values[Values.size() / 2] + Values[(Values.size() - 1) / 2]) / 2;
}

/// The two-sided p-value of Wilcoxon's signed-rank test that the ratios lie
/// around 1, by the normal approximation.
double chanceOf(ArrayRef<double> Ratios) {
  double Wins = 0;
  for (const auto [Index, One] : enumerate(Ratios))
    for (const double Other : Ratios.drop_front(Index))
      Wins += One * Other > 1 ? 1 : One * Other == 1 ? 0.5 : 0;
  const auto Count = double(Ratios.size());
  const double Sums = Count * (Count + 1) / 2;
  return std::erfc(std::abs(Wins - Sums / 2) /
                   std::sqrt(Sums * (2 * Count + 1) / 6));
}

struct Change {
  std::string Pass;
  double Share; ///< Of the old build's time.
  double Ratio, Chance;
  bool IsReal = false;

  StringRef verdict() const {
    return !IsReal ? "" : Ratio > 1 ? "slower" : "faster";
  }
};

class Comparison {
public:
  Comparison(Results Old, Results New)
      : Sides{std::move(Old), std::move(New)} {}
  Error run();
  void plot(raw_ostream &OS) const;
  bool IsWorse = false;

private:
  Error matchFiles();
  std::vector<double> ratiosOf(const std::string &Pass) const;
  void compareTimes();

  std::array<Results, 2> Sides;
  size_t Repetitions = SIZE_MAX;
  double Resolution = LeastChange;
  /// By file, each counter's median in the old build.
  std::map<std::string, Counters> Typical;
  std::vector<Change> Changes;
};

bool isTime(StringRef Counter) { return isLower(Counter.front()); }

Counters typicalOf(ArrayRef<Counters> Repetitions) {
  std::map<std::string, std::vector<double>> All;
  for (const Counters &Each : Repetitions)
    for (const auto &[Name, Value] : Each)
      All[Name].push_back(Value);
  Counters Medians;
  for (const auto &[Name, Values] : All)
    Medians[Name] = median(Values);
  return Medians;
}

Error Comparison::matchFiles() {
  std::array<Counters, 2> Sums;
  for (const auto &[Name, Old] : Sides[0]) {
    const auto New = Sides[1].find(Name);
    if (New == Sides[1].end())
      continue;
    if (Old.empty() != New->second.empty())
      outs() << Name << (Old.empty() ? " now compiles\n" : " is now refused\n");
    IsWorse |= !Old.empty() && New->second.empty();
    if (Old.empty() || New->second.empty())
      continue;
    Repetitions = std::min({Repetitions, Old.size(), New->second.size()});
    std::array Both{Typical[Name] = typicalOf(Old), typicalOf(New->second)};
    for (auto [Sum, Own] : zip(Sums, Both)) {
      for (const StringRef Counter : {CodeCounter, MemoryCounter})
        Sum[Counter.str()] += Own[Counter.str()];
      Sum["HostInstructions"] +=
          Own["HostInstructions"] * Own[SizeCounter.str()];
    }
  }
  if (Typical.empty())
    return createStringError("the two results have no compiled file in common");
  if (Repetitions < FewestRepetitions)
    return createStringError("each result needs " + Twine(FewestRepetitions) +
                             " repetitions: make it with --track");
  for (const auto &[Counter, Old] : Sums[0])
    if (const double New = Sums[1][Counter]; Old > 0 && New > 0)
      outs() << formatv("{0,-18}{1,14:F0}{2,14:F0}{3,9:F3}\n", Counter, Old,
                        New, New / Old);
  IsWorse |= Sums[1][CodeCounter.str()] > Sums[0][CodeCounter.str()];
  return Error::success();
}

/// For each pair of repetitions, the pass's scaled time over the old build's.
std::vector<double> Comparison::ratiosOf(const std::string &Pass) const {
  std::vector<double> Ratios;
  for (size_t Rank = 0; Rank != Repetitions / 2; ++Rank) {
    double Time = 0, Usual = 0;
    for (const auto &[Name, Typically] : Typical) {
      const Counters &Old = Sides[0].at(Name)[Rank],
                     &New = Sides[1].at(Name)[Rank];
      const auto IsInBoth = [&](const std::string &Counter) {
        return valueOf(Old, Counter) > 0 && valueOf(New, Counter) > 0;
      };
      std::vector<double> Drifts;
      for (const auto &[Other, Value] : Typically)
        if (isTime(Other) && IsInBoth(Other) &&
            (Pass == "all"
                 ? Other == "read"
                 : Other != "all" && 100 * Value > Typically.at("all")))
          Drifts.push_back(New.at(Other) / Old.at(Other));
      if (Drifts.empty() || !IsInBoth(Pass))
        continue;
      const double Weight =
          Typically.at(SizeCounter.str()) * Typically.at(Pass);
      Time += Weight * (New.at(Pass) / Old.at(Pass) / median(Drifts));
      Usual += Weight;
    }
    Ratios.push_back(Usual > 0 ? Time / Usual : 1);
  }
  return Ratios;
}

void Comparison::compareTimes() {
  Counters Totals;
  for (const auto &[Name, Old] : Typical)
    for (const auto &[Pass, Time] : Old)
      if (isTime(Pass))
        Totals[Pass] += Time * Old.at(SizeCounter.str());
  for (const auto &[Pass, Time] : Totals) {
    const std::vector<double> Ratios = ratiosOf(Pass);
    Changes.push_back(
        {Pass, Time / Totals["all"], median(Ratios), chanceOf(Ratios)});
  }
  std::vector<double> Scatter;
  for (const Change &Each : Changes)
    if (Each.Share > 0.01)
      Scatter.push_back(std::abs(Each.Ratio - 1));
  sort(Scatter);
  const double Noise =
      Scatter.empty() ? 0 : Scatter[3 * (Scatter.size() - 1) / 4];
  Resolution = std::max(LeastChange, ChangeOfNoise * Noise);
  const double OfWhole = std::max(LeastOfWhole, WholeOfNoise * Noise);
  for (Change &Each : Changes)
    Each.IsReal =
        Each.Chance < Significance &&
        std::abs(Each.Ratio - 1) > std::max(Resolution, OfWhole / Each.Share);
  sort(Changes, [](const Change &Left, const Change &Right) {
    return Left.Share > Right.Share;
  });
}

Error Comparison::run() {
  if (Error Failure = matchFiles())
    return Failure;
  compareTimes();
  outs() << formatv("\n{0,-18}{1,8}{2,9}{3,9}\n", "pass", "share", "new/old",
                    "p");
  for (const Change &Each : Changes) {
    outs() << formatv("{0,-18}{1,8:P1}{2,9:F3}{3,9:F4}  {4}\n", Each.Pass,
                      Each.Share, Each.Ratio, Each.Chance, Each.verdict());
    IsWorse |= Each.verdict() == "slower";
  }
  outs() << formatv(
      "\nThese runs show changes above {0:P1} in the larger passes.\n",
      Resolution);
  if (none_of(Changes, [](const Change &Each) { return Each.IsReal; }))
    outs() << "No time has changed significantly.\n";
  return Error::success();
}

/// A bar for each pass, from the middle: 10 pixels to a per cent.
void Comparison::plot(raw_ostream &OS) const {
  constexpr int Middle = 390, Longest = 200, Pitch = 18, Top = 40;
  OS << formatv(R"(<svg xmlns="http://www.w3.org/2000/svg" width="660" )"
                R"(height="{0}" font-family="sans-serif" font-size="12">)"
                R"(<rect width="100%" height="100%" fill="white"/>)"
                R"(<text x="10" y="22" font-weight="bold">Change in CPU time; )"
                R"(grey is not significant</text>)",
                Top + Pitch * (Changes.size() + 1));
  for (const auto [Row, Each] : enumerate(Changes)) {
    const double Percent = 100 * (Each.Ratio - 1);
    const int Length = std::clamp(int(10 * Percent), -Longest, Longest);
    const size_t Y = Top + Pitch * Row;
    OS << formatv(
        "\n"
        R"(<text x="10" y="{0}">{1}</text>)"
        R"(<text x="180" y="{0}" text-anchor="end">{2:F1}%</text>)"
        R"(<rect x="{3}" y="{4}" width="{5}" height="14" fill="{6}"/>)",
        Y + 11, Each.Pass, Percent, Middle + std::min(Length, 0), Y,
        std::max(std::abs(Length), 1),
        !Each.IsReal ? "#bbbbbb"
        : Length > 0 ? "#c0392b"
                     : "#1f5fa8");
  }
  OS << "\n</svg>\n";
}

} // namespace

Expected<bool> compareResults(StringRef Old, StringRef New, StringRef Plot) {
  Results Before, After;
  if (Error Failure = readResults(Old).moveInto(Before))
    return Failure;
  if (Error Failure = readResults(New).moveInto(After))
    return Failure;
  Comparison Both(std::move(Before), std::move(After));
  if (Error Failure = Both.run())
    return Failure;
  if (!Plot.empty())
    if (Error Failure = writeToOutput(Plot, [&](raw_ostream &OS) {
          Both.plot(OS);
          return Error::success();
        }))
      return Failure;
  return Both.IsWorse;
}

} // namespace gfxgen::bench
