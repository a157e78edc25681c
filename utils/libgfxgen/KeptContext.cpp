#include "KeptContext.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Attributes.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/DiagnosticHandler.h"

using namespace llvm;

namespace gfxgen {
namespace {

constexpr size_t MaxBytes = 1 << 20;

/// LLVM's own handler would print the warnings of its readers.
struct Silence : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &) override { return true; }
};

struct KeptContext {
  KeptContext() { Context.setDiagnosticHandler(std::make_unique<Silence>()); }

  LLVMContext Context;
  DenseMap<std::pair<unsigned, FunctionType *>, AttributeList> OfIntrinsics;
  size_t BytesRead = 0;
};

thread_local std::unique_ptr<KeptContext> Kept;

} // namespace

LLVMContext &keptContext() {
  if (!Kept)
    Kept = std::make_unique<KeptContext>();
  return Kept->Context;
}

void chargeKeptContext(size_t BytesRead) {
  Kept->BytesRead += BytesRead;
  if (Kept->BytesRead >= MaxBytes)
    dropKeptContext();
}

void dropKeptContext() { Kept.reset(); }

// LLVM's reader has the attributes of each intrinsic built four times for each
// module. The linker's --wrap puts this before Intrinsic::getAttributes.
using GetAttributes = AttributeList(LLVMContext &, unsigned, FunctionType *);
GetAttributes buildAttributes asm("__real_" GFXGEN_GET_ATTRIBUTES);
GetAttributes recallAttributes asm("__wrap_" GFXGEN_GET_ATTRIBUTES);

AttributeList recallAttributes(LLVMContext &Context, unsigned Intrinsic,
                               FunctionType *Type) {
  if (!Kept || &Kept->Context != &Context)
    return buildAttributes(Context, Intrinsic, Type);
  const auto [Known, IsNew] = Kept->OfIntrinsics.try_emplace({Intrinsic, Type});
  if (IsNew)
    Known->second = buildAttributes(Context, Intrinsic, Type);
  return Known->second;
}

} // namespace gfxgen
