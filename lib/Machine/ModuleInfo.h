// What is known of a module and its functions before any of them is compiled.
// Import fills it. Its strings belong to the LLVM module, or to the importer.

#ifndef GFXGEN_MACHINE_MODULEINFO_H
#define GFXGEN_MACHINE_MODULEINFO_H

#include "Machine/AsmScope.h"
#include "Machine/DebugInfo.h"
#include "Machine/Globals.h"
#include "Machine/KernelMetadata.h"
#include "Machine/Resources.h"
#include "Support/Errors.h"
#include "Target/Conventions.h"
#include "Target/Stages.h"

#include "llvm/ADT/FloatingPointMode.h"

#include <memory>

namespace gfxgen {

/// The most lanes that a group can have.
constexpr unsigned LargestGroup = 1024;

/// Who loads the code: the operating system of the triple.
enum class Platform : uint8_t { Hsa, Pal, Mesa, Unknown };

/// Where a kernel's arguments lie, in bytes from Input::KernargPtr.
struct KernargLayout {
  /// By argument number. A byref argument's value is the address of its slot.
  llvm::SmallVector<uint32_t, 0> Offsets;
  uint32_t ExplicitSize = 0;
  uint32_t ImplicitOffset = 0; ///< Input::ImplicitArgPtr points here.
  uint32_t ImplicitSize = 0;
  uint32_t Size = 0; ///< Of the whole segment, a multiple of 4.
  uint32_t Alignment = 4;
};

struct FloatMode {
  llvm::DenormalMode Of32, Of64; ///< The second is half's too.
  bool Denormals32 = true;       ///< Some may be kept, and not flushed to zero.
  bool Denormals64 = true;
  bool SurelyDenormals32 = true; ///< None can be flushed.
  bool Ieee = true;              ///< It may be on.
  bool SurelyIeee = true;        ///< It cannot be off.
  bool Dx10Clamp = true;
  bool SetsRounding = false; ///< The program may have left the default.
};

/// What a call needs to know of its callee, and a function of itself.
struct WaitPolicy {
  bool AtEntry = false;      ///< The callee drains what its caller started.
  bool BeforeReturn = false; ///< The callee returns with nothing in flight.
};

/// Whether a function waits for memory itself, or leaves that to its callers.
inline WaitPolicy waitPolicy(const Convention &Abi, bool AllCallersKnown) {
  auto CalleeWaits = [&](Waiter Who) {
    return Who == Waiter::Callee ||
           (Who == Waiter::CallerIfKnown && !AllCallersKnown);
  };
  return {CalleeWaits(Abi.WaitsForArguments), CalleeWaits(Abi.WaitsForResults)};
}

struct FunctionInfo {
  GlobalSymbol Symbol;
  Placement Place;
  const Target *Machine = nullptr;
  const Convention *Abi = nullptr; ///< A declaration may have none.
  const Stage *Shader = nullptr;   ///< Null unless the function is one.
  Platform Loader = Platform::Hsa;
  bool IsDefined = false;    ///< Its code goes into this object.
  bool IsExact = false;      ///< The linker cannot put other code in its place.
  bool IsEntryPoint = false; ///< A kernel or a shader.
  bool IsKernel = false;
  bool Optimise = false;
  /// It returns values to a part that the driver appends.
  bool FallsThrough = false;
  bool WantsListing = false; ///< Mesa shows one in its debugging output.
  FloatMode Mode;
  std::unique_ptr<KernelMetadata> Metadata; ///< Of a kernel for HSA.
  SourceLocation Start; ///< Its scope is the function's debug entry, if any.

  bool IsGraphics = false; ///< By its convention, it or its caller may export.
  bool IsShaderFunction = false; ///< One that PAL's metadata lists.
  bool ExportsColour = true, ExportsDepth = false;
  bool ReturnsHelperLanes = false; ///< The next part takes derivatives.
  /// The high half of the address of PAL's global table; ~0 for the PC's.
  uint32_t PalTableHigh = ~0U;

  /// The inputs that intrinsics read, here or in any callee; for a declaration,
  /// those that its amdgpu-no-* attributes do not rule out. What scratch needs
  /// is not among them. A kernel has KernargPtr if it has a used argument or
  /// needs ImplicitArgPtr.
  InputSet Needs;
  KernargLayout Kernargs;

  /// Of a callee, these four cover every entry point that may reach it.
  unsigned MinGroupSize = 1;
  unsigned MaxGroupSize = LargestGroup;
  unsigned MinWaves = 1; ///< For each execution unit.
  unsigned MaxWaves = 1; ///< More gain nothing: LDS or an attribute caps them.
  std::array<unsigned, 3> RequiredSize{}; ///< 0 where any size may come.

  /// The allocator stays below these register numbers; VCC and the like are
  /// already taken off. Where both vector banks share a file, MaxVgprs and
  /// MaxAgprs can be used together.
  unsigned MaxSgprs = 0;
  unsigned MaxVgprs = 0;
  unsigned MaxAgprs = 0;
  /// Allotted even if unused, to keep the waves as few as an attribute asks.
  unsigned MinVgprs = 0;
  /// The unit in which the wave allots its own vector registers, or 0.
  unsigned VgprBlock = 0;

  /// Of an entry point: the LDS of its variables and its callees'. Dynamic LDS
  /// starts here.
  uint32_t LdsBytes = 0;
  bool UsesDynamicLds = false;
  uint32_t NamedBarrierBytes = 0; ///< Likewise.
  uint32_t GdsBytes = 0;          ///< The most that any function needs.

  bool HasCalls = false;
  bool HasIndirectCalls = false;
  bool CallsUnknown = false; ///< Through a pointer, or into another object.
  bool Chains = false;       ///< It may end in a jump to a chained function.
  bool NamesAgprs = false;   ///< In the constraints of inline assembly.
  bool AddressTaken = false;
  bool AllCallersKnown = false; ///< Local, and only ever called directly.
  bool IsRecursive = false;     ///< In a cycle of direct calls.

  bool HasAsm = false;
  const AsmScope *Assembly = nullptr;
  size_t EarlierAsm = 0; ///< How much of its Definitions precedes the function.

  bool endsProgram() const { return IsEntryPoint && !FallsThrough; }
  bool meetsCalls() const { return HasCalls || !IsEntryPoint; }
  bool reachesUnknown() const { return CallsUnknown || Chains; }
  /// The vector registers that a trap handler saves at the start of scratch.
  unsigned trapSavedVgprs() const {
    return IsEntryPoint || Abi->IsChained ? (hw::MaxVgprBlocks - 1) * VgprBlock
                                          : 0;
  }
  /// Whether an unknown callee may be this function, or may call it.
  bool isOpenToUnknownCallers() const {
    return IsDefined && !IsEntryPoint && !AllCallersKnown;
  }

  /// Indices into ModuleInfo::Functions, of direct callees, each once.
  llvm::SmallVector<uint32_t, 0> Callees;

  /// What a caller may rely on. Null while the function or its cycle is being
  /// compiled, and for one that the linker may replace or must supply.
  const Resources *Compiled = nullptr;
};

struct ModuleInfo {
  std::string Triple; ///< With all four parts.
  Platform Loader = Platform::Hsa;
  unsigned CodeObjectVersion = 6;
  const Target *Machine = nullptr; ///< The one that the file's header names.

  /// Where the runtime says what the processor has no registers for.
  Input runtimeInput() const {
    return CodeObjectVersion >= 5 ? Input::ImplicitArgPtr : Input::QueuePtr;
  }

  /// In the module's order: all but intrinsics, declarations included.
  std::vector<FunctionInfo> Functions;
  /// The definitions, as cycles of the call graph, callees first. A function
  /// that is not recursive is a cycle of one.
  std::vector<llvm::SmallVector<uint32_t, 1>> Cycles;
  std::vector<VariableInfo> Variables;
  std::vector<AliasInfo> Aliases;
  DebugInfo Debug;
  std::unique_ptr<AsmScope> Assembly; ///< Null if the module has none.

  llvm::SmallVector<llvm::StringRef, 1> Idents; ///< The tools that made it.
  std::optional<std::vector<llvm::StringRef>> PrintfFormats;
  llvm::SmallVector<uint64_t, 3> OpenClVersion;
  /// What PAL's front end has to say, in MessagePack.
  std::optional<llvm::StringRef> PalMetadata;
};

} // namespace gfxgen

#endif
