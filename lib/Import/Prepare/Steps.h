// The steps of prepareModule. Each has a file of its own.

#ifndef GFXGEN_IMPORT_PREPARE_STEPS_H
#define GFXGEN_IMPORT_PREPARE_STEPS_H

#include "Import/Prepare/Blocks.h"

namespace llvm {
class IntrinsicInst;
} // namespace llvm

namespace gfxgen {

class Target;

/// Builds what takes the place of a call, and gives its value if it has one.
/// Gives the call itself if it is not supported.
using Rewrite = llvm::Value *(*)(IrBuilder &, llvm::IntrinsicInst &);

struct IntrinsicRewrite {
  llvm::Intrinsic::ID First;
  Rewrite By;
  llvm::Intrinsic::ID Last = First; ///< They are numbered in order of name.
};

/// Replaces calls of an undefined printf with writes to the runtime's buffer.
llvm::Error expandPrintf(llvm::Module &M);

/// Adds the kernels that run the module's constructors and destructors.
void addConstructorKernels(llvm::Module &M);

/// Replaces a variadic function with one that takes a list of arguments.
void fixVariadicSignature(llvm::Function &Old);
/// Replaces a variadic call, or an operation on a va_list.
llvm::Value *expandVariadic(IrBuilder &B, llvm::Instruction &I);

/// What remains a call is still right.
bool canInline(const llvm::Function &Callee);
void inlineCall(llvm::CallInst &Call, const llvm::Function &Callee);
/// Inlines the calls of alwaysinline functions that allow it, and erases a
/// local one if none is left.
void inlineAlways(llvm::Module &M);

/// Null for an intrinsic that translation takes as it is.
Rewrite findRewrite(llvm::Intrinsic::ID Id);
llvm::ArrayRef<IntrinsicRewrite> vectorRewrites();
llvm::Value *expandPredicated(IrBuilder &B, llvm::IntrinsicInst &Intrinsic);
/// A memcpy, memmove or memset of any kind.
llvm::Value *expandMemoryIntrinsic(IrBuilder &B, llvm::IntrinsicInst &Call);
llvm::Value *truncateWithRounding(IrBuilder &B, llvm::IntrinsicInst &Call);

/// What is known of the rounding mode throughout a function.
enum class RoundingKnown : uint8_t { Nearest, Unchanged, Nothing };
RoundingKnown findRounding(const llvm::Function &F);
bool dependsOnRounding(const llvm::Function &Callee,
                       const llvm::Function &Caller);
/// Gives the call itself if its expansion would not round as the mode says.
llvm::Value *relaxConstrained(IrBuilder &B, llvm::IntrinsicInst &Intrinsic,
                              RoundingKnown Mode);

/// Needs atomics to be native.
llvm::Error expandBufferPointers(llvm::Function &F, const Target &Machine);

/// Whether an instruction with a type wider than 64 bits needs the next step.
bool isLongArithmetic(const llvm::Instruction &I);
/// Replaces that, an frem or any division with simpler operations. Workspace is
/// a variable that the function's products share, or null until there is one.
void expandLongArithmetic(llvm::Instruction &I, llvm::AllocaInst *&Workspace);
bool onlyMovesBits(const llvm::Instruction &I);
llvm::Value *expandWideFloat(IrBuilder &B, llvm::Instruction &I);

/// Turns those of a function's fixed-size variables into values that are worth
/// it. Returns whether there were any.
bool promoteVariables(llvm::ArrayRef<llvm::AllocaInst *> Variables);

/// Replaces a product of a loop's counter and an invariant by a running sum.
void reduceStrength(llvm::BinaryOperator &Product);
/// Likewise an address whose one index, of 64 bits, follows the counter.
void reduceStrength(llvm::GetElementPtrInst &Address, const Target &Machine);

/// Where many counters of a loop take the same step, one counts for all. The
/// others become invariants, which are cheaper to spill or to compute again.
void shareCounters(llvm::BasicBlock &Header);

/// Gives each flat load, store or atomic of one function a pointer into a
/// named address space, if all that its pointer may derive from lie in one.
void inferAddressSpaces(llvm::ArrayRef<llvm::Instruction *> Accesses);

/// Whether one lane could do this atomic for all, if they share its address.
bool mayCombineAcrossWave(const llvm::Instruction &I);

/// Rewrites a function's dynamic allocas, stacksaves and stackrestores, given
/// in order. The last two then read and set the wave's one stack pointer.
void lowerDynamicStack(llvm::ArrayRef<llvm::Instruction *> Steps,
                       unsigned StackAlign);

bool isWaveReduction(const llvm::Function &Declaration);
void expandWaveReduction(llvm::IntrinsicInst &Call, unsigned WaveSize,
                         bool IsUniform);

/// Checks an atomic access or a fence, and rewrites it as td/Atomics.td says.
llvm::Error expandAtomic(llvm::Instruction &I, const Target &Machine);

/// Reports the table's answer if the user asked for remarks on atomic-expand.
void remarkOnAtomic(const llvm::Instruction &Atomic, const Target &Machine);

} // namespace gfxgen

#endif
