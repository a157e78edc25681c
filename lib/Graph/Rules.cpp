#include "Graph/Accesses.h"

#include "Target/Target.h"

#include "llvm/Support/MathExtras.h"

namespace gfxgen {

/// Whether the value, taken as that type, cannot be a signalling NaN.
static bool isQuiet(const Graph &G, ValueType Type, Ref Value,
                    bool ThroughSelect = true) {
  const auto Has = [&](unsigned Property) {
    const ValueType Own = describe(G[Value].Code).Result.Type;
    return hasProperty(G[Value].Code, Property) &&
           (Own == Type || (Own == ValueType::V2F16 && Type == ValueType::F16));
  };
  while (Has(property::OnlySign))
    Value = G[Value].Args[0];
  const Node &N = G[Value];
  if (N.isConstant())
    return Type == ValueType::F64
               ? (N.Args[1] >> 19 & 0xfff) != 0xffe || !(N.constant() << 13)
           : Type == ValueType::F32
               ? (N.Args[0] >> 22 & 0x1ff) != 0x1fe || !(N.Args[0] << 10)
               : (N.Args[0] >> 9 & 0x3f) != 0x3e || !(N.Args[0] << 23);
  if (N.Code == Op::select_i32 && ThroughSelect)
    return isQuiet(G, Type, N.Args[1], false) &&
           isQuiet(G, Type, N.Args[2], false);
  return Has(property::Quiet);
}

#include "Generated/AddressModes.inc"
#include "Generated/Rules.inc"

const char *Rule::origin() const { return RuleOrigins + OriginOffset; }

} // namespace gfxgen
