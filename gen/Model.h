// The records of processors and instructions, read once for all emitters.

#ifndef GFXGEN_GEN_MODEL_H
#define GFXGEN_GEN_MODEL_H

#include "Target/Form.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/TableGen/Record.h"

#include <bitset>
#include <vector>

namespace gfxgen::gen {

using llvm::Record;

/// Instruction sets, features, units, families and traits, one bit each.
using Conditions = std::bitset<384>;

struct Requirement {
  Conditions When, Unless;

  bool isMetBy(const Conditions &Facts) const {
    return (Facts & When) == When && (Facts & Unless).none();
  }
};

struct Processor {
  const Record *Def;
  std::string Name;
  unsigned Index; ///< As Target::processorIndex() gives it.
  Conditions Has; ///< Its instruction sets and features; no modes.
  std::vector<const Record *> Isas; ///< Its own, then the bases.
  llvm::DenseMap<const Record *, int64_t> Limits{0};
};

/// A form before its parts are given places in the tables.
struct FormData {
  Form Head{};
  std::string Mnemonic;
  const Record *Encoding = nullptr;
  const Record *Spelling = nullptr; ///< The instruction, or a variant.
  int64_t Number = 0;
  std::vector<Field> OpcodeFields;
  std::vector<Field> Fields; ///< Their formats index Model::formats().
  std::vector<FormOperand> Operands;
};

/// An instruction as one processor has it.
struct Realization {
  Conditions Is;    ///< With its traits as they are on this processor.
  InstrInfo Info{}; ///< Without its offsets into tables.
  std::vector<OperandInfo> Operands;
  std::vector<FormData> Forms;
};

struct Instruction {
  const Record *Def;
  unsigned Index; ///< Its Opcode.
  Conditions Is;  ///< Its unit, family and traits.
  unsigned NumDefs;
  unsigned NumOptional;
  std::vector<const Record *> Operands; ///< Results, sources, optional ones.
  std::vector<const Record *> Variants;
  const Record *Mirror = nullptr;
  const Record *Narrowing = nullptr; ///< Its NarrowsExec.
  /// Processors that have it alike share a realization.
  std::vector<Realization> Realizations;
  std::vector<uint8_t> RealizationOf;

  llvm::StringRef name() const { return Def->getName(); }
  const Realization &on(const Processor &P) const {
    return Realizations[RealizationOf[P.Index]];
  }
  bool isOn(const Processor &P) const { return on(P).Info.Available; }
};

/// What the `At` records of something, and its amendments, say for a processor.
struct Numbering {
  int64_t Number = -1;      ///< Negative if the processor lacks it.
  llvm::StringRef Spelling; ///< Empty if never respelt.
};
Numbering numberOn(const Processor &P, llvm::ArrayRef<const Record *> List);

class Model {
public:
  /// Only names the processors to keep; with none, all are kept. A fault in the
  /// records is reported at the record and ends the program.
  Model(const llvm::RecordKeeper &Records, llvm::ArrayRef<std::string> Only);

  const llvm::RecordKeeper &records() const { return Records; }
  /// The records of a class, in the order in which they are written.
  std::vector<const Record *> all(llvm::StringRef Class) const;

  llvm::ArrayRef<Processor> processors() const { return Processors; }
  llvm::ArrayRef<Instruction> instructions() const { return Instructions; }
  llvm::ArrayRef<const Record *> formats() const { return Formats; }
  const Instruction &instruction(const Record *Def) const {
    return Instructions[indexOf(Def)];
  }
  /// The value in its C++ enumeration of an instruction, feature, role, unit,
  /// trait (its bit), state (its bit) or format.
  unsigned indexOf(const Record *Def) const { return Indices.at(Def); }

  Conditions conditions(llvm::ArrayRef<const Record *> List) const;
  /// The list `When` or `Unless`; the second also says where it is withdrawn.
  std::vector<const Record *> listed(const Record *Def,
                                     llvm::StringRef List) const;
  /// A list of `At` records, followed by the amendments to it.
  std::vector<const Record *> numbers(const Record *Def,
                                      llvm::StringRef List) const;
  /// From the lists `When` and, if the record has it, `Unless`.
  Requirement requirement(const Record *Def) const;
  bool holds(const Record *Condition, const Conditions &Facts) const {
    return Facts[ConditionBits.at(Condition)];
  }
  bool holds(llvm::StringRef Condition, const Conditions &Facts) const {
    return holds(Records.getDef(Condition), Facts);
  }
  bool has(const Processor &P, const Record *FeatureOrIsa) const {
    return holds(FeatureOrIsa, P.Has);
  }
  int64_t limit(const Processor &P, llvm::StringRef Name) const {
    return P.Limits.at(Records.getDef(Name));
  }

private:
  void readProcessors(llvm::ArrayRef<std::string> Only);
  void applyDesign(const Record *Design, Processor &P) const;
  void readAmendments();
  void readInstructions();
  Instruction readInstruction(const Record *Def) const;

  const llvm::RecordKeeper &Records;
  llvm::DenseMap<const Record *, unsigned> Indices, ConditionBits;
  llvm::DenseMap<const Record *, std::vector<const Record *>> Amendments,
      Withdrawn;
  std::vector<Processor> Processors;
  std::vector<Instruction> Instructions;
  std::vector<const Record *> Formats;
};

/// The bits of `accept::` for a list of operand classes.
uint16_t acceptMask(llvm::ArrayRef<const Record *> Classes);

/// Works out each instruction's forms on each processor.
void realize(const Model &M, llvm::MutableArrayRef<Instruction> Instructions);

} // namespace gfxgen::gen

#endif
