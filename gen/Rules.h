// Operations and rules, read from their records and checked.

#ifndef GFXGEN_GEN_RULES_H
#define GFXGEN_GEN_RULES_H

#include "Model.h"

#include "llvm/ADT/MapVector.h"

#include <optional>

namespace gfxgen::gen {

/// A bit for each processor, by its index.
using ProcessorSet = uint64_t;

constexpr size_t MaxArguments = 12; ///< And names in a pattern.

struct Pattern {
  const Record *Operation = nullptr; ///< Null for a leaf.
  const Record *Leaf = nullptr;      ///< Null for a number, or any value.
  std::optional<uint64_t> Number;
  std::vector<const Record *> Hints;
  std::vector<Pattern> Args;
  std::string Name;
  unsigned Bits = 64; ///< Of the dwords that hold a number here.
  bool IsShared = false;

  bool isConstant() const {
    return Number || (Leaf && Leaf->getValueAsBit("IsConstant"));
  }
  bool isAnything() const {
    return !Operation && !Number && (!Leaf || Leaf->getName() == "node");
  }
};

/// The fields of the tables' RuleArg and RuleStep, spelt as C++ names them.
struct ResultArg {
  std::string Kind = "None", Part = "Whole";
  unsigned Mods = 0;
  uint64_t Value = 0;
  unsigned Size = 0; ///< In dwords; 0 where any size will do.
  const Record *Register = nullptr;
  bool IsVector = false;
};

struct ResultStep {
  std::string Kind;
  unsigned Code = 0, CodeInWave64 = 0;
  uint32_t Flags = 0;
  std::vector<ResultArg> Args;
};

enum class Goal : uint8_t { Rewrite, Select, Test };

struct RuleRecord {
  const Record *Def;
  Goal For;
  bool ForScalars, ForVectors;
  Pattern Root;
  std::vector<std::string> Names; ///< Of the bound values, by index.
  std::vector<ResultStep> Steps;
  ResultArg Result;
  ProcessorSet Processors;
  /// The conditions that only a compilation can decide.
  std::vector<const Record *> When, Unless;

  /// Whether it matches its operation whatever the arguments are.
  bool isGeneral() const;
};

struct RuleBook {
  /// Read once, for all emitters.
  static const RuleBook &of(const Model &M);

  std::vector<const Record *> Operations, Hints;
  llvm::DenseMap<const Record *, unsigned> Numbers; ///< Of those two.
  std::vector<RuleRecord> Rules; ///< In the order of matching.
  ProcessorSet Everywhere = 0;
  std::vector<ProcessorSet> Supported, OnScalarUnit; ///< By operation.

private:
  explicit RuleBook(const Model &M);
  void findSupport();
};

/// A rule without a result, for a dag whose one argument is a pattern.
RuleRecord readArgumentPattern(const Record *Def, const llvm::DagInit *Dag,
                               const Record *Type);
/// Writes the code that binds a rule's values and returns Result, if Condition
/// holds (unless that is empty) and the pattern matches.
void writeTests(const RuleRecord &Rule, llvm::StringRef Condition,
                llvm::StringRef Result, llvm::raw_ostream &OS);

bool hasProperty(const Record *Operation, llvm::StringRef Name);
void checkOperations(const Model &M, const RuleBook &Book);
/// A pattern with each order of commutative arguments that can occur.
std::vector<Pattern> commutedForms(const Pattern &Original);
/// Puts each rule after those that win against it, and rejects two that overlap
/// with equal right.
std::vector<RuleRecord> inOrderOfMatching(llvm::ArrayRef<RuleRecord> Rules);
/// A rule's pattern or result, with any implied arguments spelt out.
const llvm::DagInit *dagOf(const Record *Rule, llvm::StringRef Field);
/// The value of a number or a FloatConstant.
std::optional<uint64_t> numberIn(const llvm::Init *Value, const Record *User);
/// Fills in a rule's steps and result, and narrows its processors to those
/// that have its instructions.
void readResult(const Model &M, const RuleBook &Book, RuleRecord &Rule,
                const llvm::StringMap<unsigned> &Sizes);

} // namespace gfxgen::gen

#endif
