// On gfx125x an instruction has eight bits of each VGPR's number, and MODE has
// two more for each field of the encoding (CDNA5 3.3.2.3).

#include "Transfer.h"

using namespace llvm;

namespace gfxsim {
namespace {

/// In the order of their bits in MODE.
enum class Field : U8 { Dst, Src0, Src1, Src2, None };
using Fields = SmallVector<Field, 5>;
using enum Field;

bool containsAny(StringRef Name, std::initializer_list<StringRef> Words) {
  return any_of(Words, [&](StringRef Word) { return Name.contains(Word); });
}

/// The field of each operand, in the order in which they are spelt.
Fields fieldsOf(const Statement &S) {
  const StringRef Name = S.Mnemonic;
  Fields Sources = {Src0, Src1, Src2}, All = {Dst, Src0, Src1, Src2};
  if (Name.starts_with("v_cmpx"))
    return Sources;
  if (Name.starts_with("v_") && containsAny(Name, {"_co_", "div_scale"}))
    return {Dst, None, Src0, Src1, Src2};
  if (Name.starts_with("v_") || Name.contains("buffer_"))
    return All;
  if (Name.contains("store_addtid"))
    return {Src1};
  const bool HasResult = containsAny(
      Name, {"_load", "_rtn", "permute", "swizzle", "append", "consume"});
  return HasResult || returnsOldValue(S) ? All : Sources;
}

} // namespace

void addVgprMsbs(Statement &S, U8 Msbs) {
  // The scales of a matrix product come after the last field, and get none.
  for (auto [Op, Which] : zip(S.Operands, fieldsOf(S)))
    if (Op.Kind == Operand::Vector)
      Op.Reg += 256 * field(Msbs, 2 * unsigned(Which), 2);
}

} // namespace gfxsim
