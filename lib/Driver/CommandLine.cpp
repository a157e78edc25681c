// LLVM's own option registry cannot serve: the libraries that we link have
// taken names such as -time-passes and -print-after in it.

#include "Driver/CommandLine.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace gfxgen {
namespace {

struct Flag {
  StringLiteral Name;
  StringLiteral Value; ///< What it takes; empty for a switch.
  StringLiteral Help;
  /// Returns whether the value is one that the flag takes.
  bool (*Apply)(CommandLine &, StringRef);
};

template <auto Field> bool store(CommandLine &Line, StringRef Value) {
  Line.*Field = Value.str();
  return true;
}

bool readSwitch(bool &Field, StringRef Value) {
  Field = Value != "0" && Value != "false";
  return !Field || is_contained({"", "1", "true"}, Value);
}

template <auto Field> bool toggle(CommandLine &Line, StringRef Value) {
  return readSwitch(Line.*Field, Value);
}

bool readNumber(unsigned &Field, StringRef Value, unsigned Min, unsigned Max) {
  return !Value.getAsInteger(10, Field) && Field >= Min && Field <= Max;
}

constexpr Flag Flags[] = {
    {"o", "<file>", "Where to write; - is standard output",
     store<&CommandLine::Output>},
    {"mcpu", "<processor>", "The processor; 'help' lists them",
     [](CommandLine &Line, StringRef Value) {
       Line.Compile.Processor = Value;
       return true;
     }},
    {"mattr", "<+a,-b,...>", "Features to turn on or off",
     [](CommandLine &Line, StringRef Value) {
       std::string &Features = Line.Compile.Features;
       Features += (Features.empty() ? "" : ",") + Value.str();
       return true;
     }},
    {"mtriple", "<triple>", "Replaces the module's triple",
     store<&CommandLine::Triple>},
    {"march", "amdgcn", "The only architecture",
     [](CommandLine &, StringRef Value) { return Value == "amdgcn"; }},
    {"filetype", "asm|obj|null", "What to write (default asm)",
     [](CommandLine &Line, StringRef Value) {
       Line.Compile.Output =
           Value == "asm" ? FileType::Assembly : FileType::Object;
       Line.DiscardOutput = Value == "null";
       return is_contained({"asm", "obj", "null"}, Value);
     }},
    {"O", "0|1|2|3", "Optimisation level (default 2)",
     [](CommandLine &Line, StringRef Value) {
       return readNumber(Line.Compile.OptLevel, Value, 0, 3);
     }},
    {"j", "<1 to 256>", "Threads (default 1)",
     [](CommandLine &Line, StringRef Value) {
       return readNumber(Line.Compile.Threads, Value, 1, 256);
     }},
    {"amdhsa-code-object-version", "4|5|6",
     "For a module that names none (default 6)",
     [](CommandLine &Line, StringRef Value) {
       return readNumber(Line.Compile.CodeObjectVersion, Value, 4, 6);
     }},
    {"relocation-model", "pic|static", "Code is position-independent anyway",
     [](CommandLine &, StringRef Value) {
       return is_contained({"pic", "static"}, Value);
     }},
    {"verify-machineinstrs", "", "Check the machine code after each pass",
     [](CommandLine &Line, StringRef Value) {
       return readSwitch(Line.Compile.Verify, Value);
     }},
    {"print-after", "<pass,...>|all", "Print functions after these passes",
     [](CommandLine &Line, StringRef Value) {
       for (const StringRef Pass : split(Value, ','))
         Line.PrintAfter.push_back(Pass.str());
       return true;
     }},
    {"time-passes", "", "Print the time of each pass",
     toggle<&CommandLine::TimePasses>},
    {"pass-remarks-analysis", "<pattern>",
     "kernel-resource-usage prints resources",
     store<&CommandLine::AnalysisRemarks>},
    {"pass-remarks", "<pattern>", "atomic-expand explains each atomic",
     store<&CommandLine::Remarks>},
    {"version", "", "Print the version", toggle<&CommandLine::Version>},
    {"help", "", "Print this text", toggle<&CommandLine::Help>},
};

const Flag *findFlag(StringRef Name) {
  const Flag *Found =
      find_if(Flags, [&](const Flag &F) { return F.Name == Name; });
  return Found == std::end(Flags) ? nullptr : Found;
}

Error unknownFlag(StringRef Argument, StringRef Name) {
  const Flag &Nearest = *min_element(Flags, [&](const Flag &A, const Flag &B) {
    return Name.edit_distance(A.Name) < Name.edit_distance(B.Name);
  });
  const bool IsClose = 3 * Name.edit_distance(Nearest.Name) <= Name.size() + 2;
  return createStringError("unknown option '" + Argument + "'; " +
                           (IsClose ? "did you mean '-" + Nearest.Name + "'?"
                                    : Twine("--help lists the options")));
}

/// Takes one option, with its value, off the front of Arguments.
Error takeFlag(ArrayRef<const char *> &Arguments, CommandLine &Line) {
  const StringRef Argument = Arguments.consume_front();
  const StringRef Text = Argument.ltrim('-');
  auto [Name, Value] = Text.split('=');
  bool HasValue = Text.contains('=');
  if (Text.size() > 1 && isDigit(Text[1])) { // As in -O2 and -j4.
    Name = Text.take_front();
    Value = Text.drop_front();
    HasValue = true;
  }
  const Flag *Found = findFlag(Name == "h" ? "help" : Name);
  if (!Found)
    return unknownFlag(Argument, Name);
  if (!HasValue && !Found->Value.empty()) {
    if (Arguments.empty())
      return createStringError("-" + Name + " needs a value: " + Found->Value);
    Value = Arguments.consume_front();
  }
  if (!Found->Apply(Line, Value))
    return createStringError("-" + Name + " takes " +
                             (Found->Value.empty() ? "0|1" : Found->Value) +
                             ", not '" + Value + "'");
  return Error::success();
}

} // namespace

std::string CommandLine::output() const {
  if (!Output.empty())
    return Output;
  if (input() == "-")
    return "-";
  StringRef Stem = *Input;
  if (Stem.ends_with(".ll") || Stem.ends_with(".bc"))
    Stem = Stem.drop_back(3);
  return Stem.str() + (Compile.Output == FileType::Object ? ".o" : ".s");
}

Expected<CommandLine> parseCommandLine(ArrayRef<const char *> Arguments) {
  CommandLine Line;
  Line.Compile.Output = FileType::Assembly;
  while (!Arguments.empty()) {
    const StringRef Argument = Arguments.front();
    if (Argument.starts_with("-") && Argument != "-") {
      if (Error Failure = takeFlag(Arguments, Line))
        return Failure;
    } else if (Line.Input) {
      return createStringError("one input at a time: got '" + *Line.Input +
                               "' and '" + Argument + "'");
    } else {
      Line.Input = Arguments.consume_front();
    }
  }
  return Line;
}

void printHelp(raw_ostream &OS) {
  OS << "Compiles LLVM IR (.ll or .bc) for AMD GPUs.\n\n"
        "usage: gfx-llc [options] [input]\n\n";
  for (const Flag &F : Flags) {
    const std::string Form =
        ("-" + F.Name + (F.Value.empty() ? "" : "=") + F.Value).str();
    OS << "  " << left_justify(Form, 35) << F.Help << '\n';
  }
}

} // namespace gfxgen
