// The tables made from td/Operations.td.

#ifndef GFXGEN_GRAPH_OPERATIONS_H
#define GFXGEN_GRAPH_OPERATIONS_H

#include <cstdint>
#include <span>
#include <string_view>

namespace gfxgen {

/// The types in operations' signatures. Nodes keep only a size.
enum class ValueType : uint8_t {
  Void,
  Bool,
  I16,
  I32,
  I64,
  F16,
  BF16,
  F32,
  F64,
  V4I8,
  V2I16,
  V2F16,
  V2F32,
  Words, ///< Any type of the given size.
  Other
};

enum class Op : uint16_t {
#define GFXGEN_OPERATION_NAMES
#include "Generated/Operations.inc"
  Count
};

/// What a node may assume.
namespace hint {
enum : uint8_t {
#define GFXGEN_HINT_NAMES
#include "Generated/Operations.inc"
};
} // namespace hint

namespace property {
enum : uint16_t {
#define GFXGEN_PROPERTY_NAMES
#include "Generated/Operations.inc"
};
} // namespace property

struct SizedType {
  ValueType Type;
  uint8_t Size;
  bool operator==(const SizedType &) const = default;
};

struct OperationInfo {
  static constexpr unsigned MaxArgs = 12;
  uint16_t NameOffset;
  uint16_t Properties;
  uint8_t LeadingZeros;
  uint8_t NumArgs;
  SizedType Result;
  SizedType Args[MaxArgs];
};

extern const OperationInfo OperationInfos[];

inline const OperationInfo &describe(Op Code) {
  return OperationInfos[unsigned(Code)];
}
inline bool hasProperty(Op Code, unsigned Properties) {
  return describe(Code).Properties & Properties;
}
const char *nameOf(Op Code);

/// The operations that stand for a construct of LLVM IR, one for each type.
std::span<const Op> operationsOfInstruction(unsigned LlvmOpcode);
std::span<const Op> operationsOfPredicate(unsigned Predicate);
std::span<const Op> operationsOfIntrinsic(unsigned Intrinsic);
/// The one that a function such as `llvm.gfxgen.pack` stands for, if any.
std::span<const Op> operationsNamedBy(std::string_view Function);
/// The name of the first intrinsic that it stands for, or null.
const char *intrinsicOf(Op Code);

} // namespace gfxgen

#endif
