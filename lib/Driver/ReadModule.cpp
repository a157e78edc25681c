#include "Driver/ReadModule.h"

#include "Driver/NewerIr.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitstream/BitstreamReader.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

#include <mutex>

using namespace llvm;

namespace gfxgen {
namespace {

/// LLVM's reader calls these inline functions for every field. Naming them has
/// them compiled here, with the profile, and the linker takes the first copy.
[[gnu::used]] constexpr std::tuple HotInReader{
    &SimpleBitstreamCursor::Read, &SimpleBitstreamCursor::ReadVBR,
    &SimpleBitstreamCursor::ReadVBR64, &BitstreamCursor::advance};

/// LLVM's readers would verify a module with debug information themselves, and
/// print and abort if it is broken.
void takeOverVerification() {
  static std::once_flag Once;
  std::call_once(Once, [] {
    constexpr StringLiteral Name = "disable-auto-upgrade-debug-info";
    cl::getRegisteredOptions().at(Name)->addOccurrence(0, Name, "true");
  });
}

Expected<std::unique_ptr<Module>> parseText(MemoryBufferRef Input,
                                            DataLayoutCallbackTy LayoutFor,
                                            LLVMContext &Context) {
  StringRef Text = Input.getBuffer();
  const StringRef Name = Input.getBufferIdentifier();
  Text.consume_front("\xef\xbb\xbf");
  if (Text.contains('\0'))
    return createStringError(Name + ": this is neither LLVM bitcode nor IR in "
                                    "UTF-8: it holds zero bytes");
  auto M = std::make_unique<Module>(Name, Context);
  SMDiagnostic Problem;
  if (!parseAssemblyInto({Text, Name}, M.get(), nullptr, Problem, nullptr,
                         LayoutFor))
    return M;
  return createStringError(Name + ":" + Twine(Problem.getLineNo()) + ":" +
                           Twine(Problem.getColumnNo() + 1) + ": " +
                           Problem.getMessage() +
                           explainNewerText(Text, Problem));
}

/// Functions that are made while names are discarded have no symbol table.
/// Their bodies, read later, keep their names without the cost of hashing them.
Expected<std::unique_ptr<Module>> openBitcode(MemoryBufferRef Input,
                                              DataLayoutCallbackTy LayoutFor,
                                              LLVMContext &Context) {
  const bool Discarded = Context.shouldDiscardValueNames();
  Context.setDiscardValueNames(true);
  auto M = getLazyBitcodeModule(Input, Context, false, false,
                                ParserCallbacks(LayoutFor));
  Context.setDiscardValueNames(Discarded);
  return M;
}

Error inBitcode(MemoryBufferRef Input, Error Cause) {
  return createStringError(
      Input.getBufferIdentifier() +
      ": cannot read the bitcode: " + toString(std::move(Cause)));
}

/// The verifier looks for dozens of function attributes by name wherever there
/// is one. While this lives, a call of an intrinsic is without them if it has
/// no others, and the verifier sees the same at another. A declaration that can
/// be called has LLVM's own, of which only `convergent` can make a call
/// invalid.
class WithoutRepeatedAttributes {
public:
  explicit WithoutRepeatedAttributes(Module &M) {
    for (Function &F : M) {
      if (!F.getIntrinsicID())
        continue;
      if (F.isDeclaration() && !F.isConvergent()) {
        const AttributeList Own = F.getAttributes();
        OfDeclarations.emplace_back(&F, Own);
        F.setAttributes(Own.getNumAttrSets() == 1
                            ? AttributeList()
                            : Own.removeFnAttributes(M.getContext()));
      }
      AttributeList Seen;
      for (const Use &Each : F.uses()) {
        auto *Call = dyn_cast<CallInst>(Each.getUser());
        if (!Call || !Call->isCallee(&Each) || Call->hasOperandBundles() ||
            Call->getAttributes().getNumAttrSets() != 1 ||
            std::exchange(Seen, Call->getAttributes()) != Call->getAttributes())
          continue;
        OfCalls.emplace_back(Call, Seen);
        Call->setAttributes({});
      }
    }
  }
  WithoutRepeatedAttributes(const WithoutRepeatedAttributes &) = delete;
  ~WithoutRepeatedAttributes() {
    for (auto [Call, Attributes] : OfCalls)
      Call->setAttributes(Attributes);
    for (auto [F, Attributes] : OfDeclarations)
      F->setAttributes(Attributes);
  }

private:
  SmallVector<std::pair<CallInst *, AttributeList>, 64> OfCalls;
  SmallVector<std::pair<Function *, AttributeList>, 16> OfDeclarations;
};

/// The bitcode reader has checked the tags for type-based alias analysis, and
/// no pass reads them. They are the only metadata of most accesses, and the
/// verifier looks for twenty kinds at each instruction that has any.
void dropTypeTags(Module &M) {
  // Graphics drivers write none.
  if (M.getTargetTriple().getOS() != Triple::AMDHSA)
    return;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (I.hasMetadataOtherThanDebugLoc())
        I.setMetadata(LLVMContext::MD_tbaa, nullptr);
}

Error verify(Module &M) {
  if (const WithoutRepeatedAttributes Lighter(M); !verifyModule(M))
    return Error::success();
  std::string Report;
  raw_string_ostream OS(Report);
  bool BrokenDebugInfo = false;
  if (!verifyModule(M, &OS, &BrokenDebugInfo)) {
    if (BrokenDebugInfo)
      StripDebugInfo(M);
    return Error::success();
  }
  std::string Where;
  for (const Function &F : M)
    if (Where.empty() && !F.isDeclaration() && verifyFunction(F))
      Where = ("in function '" + F.getName() + "': ").str();
  return createStringError(M.getModuleIdentifier() + ": " + Where +
                           "invalid IR: " + StringRef(Report).trim());
}

} // namespace

const DataLayout &targetLayout() {
  // Never destroyed, since a host's threads may compile while it exits.
  static const auto *Layout =
      new DataLayout(Triple("amdgcn").computeDataLayout());
  return *Layout;
}

Expected<std::unique_ptr<Module>>
openModule(MemoryBufferRef Input, StringRef TripleName, LLVMContext &Context) {
  takeOverVerification();
  const bool IsBitcode =
      identify_magic(Input.getBuffer()) == file_magic::bitcode;
  Triple Chosen;
  const auto LayoutFor = [&](StringRef Own,
                             StringRef) -> std::optional<std::string> {
    Chosen = !TripleName.empty() ? Triple(Triple::normalize(TripleName))
             : Own.empty()       ? Triple("amdgcn-amd-amdhsa")
                                 : Triple(Own);
    if (!Chosen.isAMDGCN())
      return std::nullopt;
    // Parsing it is slow. Until it is set below, bitcode needs only the stack's
    // address space, for a body that a blockaddress has read early.
    return IsBitcode ? "A" + std::to_string(targetLayout().getAllocaAddrSpace())
                     : targetLayout().getStringRepresentation();
  };

  std::unique_ptr<Module> M;
  if (!IsBitcode) {
    if (Error Failure = parseText(Input, LayoutFor, Context).moveInto(M))
      return Failure;
  } else if (Error Failure = checkProducer(Input)) {
    return Failure;
  } else if (Error Failure =
                 openBitcode(Input, LayoutFor, Context).moveInto(M)) {
    return inBitcode(Input, std::move(Failure));
  }
  M->setTargetTriple(Chosen);
  if (IsBitcode && Chosen.isAMDGCN())
    M->setDataLayout(targetLayout());
  if (getDebugMetadataVersionFromModule(*M) != DEBUG_METADATA_VERSION &&
      M->getNamedMetadata("llvm.dbg.cu"))
    StripDebugInfo(*M);
  return M;
}

Expected<std::unique_ptr<Module>>
readModule(MemoryBufferRef Input, StringRef TripleName, LLVMContext &Context) {
  std::unique_ptr<Module> M;
  if (Error Failure = openModule(Input, TripleName, Context).moveInto(M))
    return Failure;
  if (!M->isMaterialized()) {
    if (Error Failure = M->materializeAll())
      return inBitcode(Input, std::move(Failure));
    dropTypeTags(*M);
  }
  if (Error Failure = verify(*M))
    return Failure;
  return M;
}

} // namespace gfxgen
