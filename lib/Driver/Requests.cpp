#include "Driver/Requests.h"

#include "Emit/CompiledFunction.h"
#include "Import/Analysis.h"
#include "Target/Target.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace gfxgen {
namespace {

void splitMultiplyAdds(Function &MultiplyAdd) {
  for (User *Each : make_early_inc_range(MultiplyAdd.users())) {
    auto *Call = cast<CallBase>(Each);
    IRBuilder<> B(Call);
    B.setFastMathFlags(Call->getFastMathFlags());
    Call->replaceAllUsesWith(B.CreateFAdd(
        B.CreateFMul(Call->getArgOperand(0), Call->getArgOperand(1)),
        Call->getArgOperand(2)));
    Call->eraseFromParent();
  }
}

bool asksForLdsChecks(const FunctionInfo &F, const Function &Source) {
  return F.IsKernel && (F.LdsBytes || F.UsesDynamicLds) &&
         Source.hasFnAttribute(Attribute::SanitizeAddress);
}

/// One warning for all the functions that ask for a thing.
void warnOnce(const SourceModule &Module,
              bool (*Asks)(const FunctionInfo &, const Function &),
              StringRef Message, std::vector<Warning> &Warnings) {
  const auto Asking = [&](const FunctionInfo &F) {
    return F.IsDefined && Asks(F, Module.sourceOf(F));
  };
  const auto First = find_if(Module.Functions, Asking);
  if (First == Module.Functions.end())
    return;
  const size_t Others =
      std::count_if(First + 1, Module.Functions.end(), Asking);
  Warnings.push_back(
      {("in function '" + First->Symbol.Name + "'" +
        (Others ? " and " + std::to_string(Others) + " more" : "") + ": " +
        Message)
           .str()});
}

} // namespace

void applyOptions(Module &M, const Options &Opts) {
  for (Function &F : M) {
    if (Opts.Contract == Contraction::Off &&
        F.getIntrinsicID() == Intrinsic::fmuladd)
      splitMultiplyAdds(F);
    if (F.isDeclaration())
      continue;
    if (Opts.Contract == Contraction::Fast)
      F.addFnAttr("fp-contract", "fast");
    for (const auto &[Name, Value] : Opts.DefaultAttributes)
      if (!F.hasFnAttribute(Name))
        F.addFnAttr(Name, Value);
  }
}

std::vector<Warning> findUnmetRequests(const SourceModule &Module,
                                       ArrayRef<CompiledFunction> All) {
  std::vector<Warning> Warnings;
  warnOnce(Module, asksForLdsChecks,
           "AddressSanitizer does not check accesses to LDS", Warnings);
  if (const unsigned Asked = Module.Source->getDwarfVersion();
      Asked && Asked != Module.Debug.Version && !Module.Debug.Entries.empty())
    Warnings.push_back({("DWARF " + Twine(Module.Debug.Version) +
                         " is written in place of DWARF " + Twine(Asked))
                            .str()});
  const auto LeftOut = [&](const char *What, auto Asks) {
    if (any_of(Module.Source->debug_compile_units(), Asks))
      Warnings.push_back(
          {What + std::string(" are left out of the debug information")});
  };
  LeftOut("macros",
          [](const DICompileUnit *Unit) { return Unit->getRawMacros(); });
  LeftOut("tables of public names", [](const DICompileUnit *Unit) {
    return Unit->getNameTableKind() == DICompileUnit::DebugNameTableKind::GNU;
  });
  LeftOut("the texts of sources", [](const DICompileUnit *Unit) {
    return Unit->getFile()->getSource().has_value();
  });
  if (Module.Source->getNamedMetadata("llvm.commandline"))
    Warnings.push_back({"the command line is not recorded in the object"});
  for (const CompiledFunction &F : All) {
    if (!F.Info)
      continue;
    const Function &Source = Module.sourceOf(*F.Info);
    const uint64_t Bytes = F.Own.FrameBytes;
    const uint64_t Limit =
        Source.getFnAttributeAsParsedInteger("warn-stack-size", UINT64_MAX);
    if (Bytes > Limit)
      Warnings.push_back(
          {("stack frame size (" + Twine(Bytes) + ") exceeds limit (" +
            Twine(Limit) + ") in function '" + Source.getName() + "'")
               .str(),
           Warning::LargeFrame{Source.getName().str(), Bytes, Limit}});
  }
  return Warnings;
}

std::string listStackUsage(const SourceModule &Module,
                           ArrayRef<CompiledFunction> All) {
  std::string Text;
  raw_string_ostream OS(Text);
  for (const CompiledFunction &F : All) {
    if (!F.Info)
      continue;
    if (const DISubprogram *Own = Module.sourceOf(*F.Info).getSubprogram())
      OS << Own->getFilename() << ':' << Own->getLine();
    else
      OS << Module.Source->getName();
    OS << ':' << F.Info->Symbol.Name << '\t' << F.Own.FrameBytes
       << (F.Own.HasDynamicAlloca ? "\tdynamic\n" : "\tstatic\n");
  }
  return Text;
}

} // namespace gfxgen
