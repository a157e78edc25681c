// Gives each LDS variable a constant address. One that a callee names has the
// same address under every entry point that reaches it, so no function needs a
// table; the others are placed for each entry point, into the gaps first.
// Named barriers and GDS are laid out in the same way.

#include "Import/Analysis.h"

#include "Import/Errors.h"
#include "Target/AddressSpace.h"
#include "Target/Target.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace gfxgen {
namespace {

/// Addresses from which variables of one kind are placed.
struct Pool {
  const char *Name, *Attribute;
  uint32_t Base;
  uint32_t FunctionInfo::*Bytes;
  unsigned Limits::*Limit;
  unsigned LimitUnit;
};
constexpr Pool Lds{
    "LDS", "amdgpu-lds-size", 0, &FunctionInfo::LdsBytes, &Limits::LdsBytes, 1};
constexpr Pool Gds{
    "GDS", "amdgpu-gds-size", 0, &FunctionInfo::GdsBytes, &Limits::GdsBytes, 1};
constexpr Pool Barriers{
    "named barriers",       nullptr,
    hw::FirstNamedBarrier,  &FunctionInfo::NamedBarrierBytes,
    &Limits::NamedBarriers, hw::NamedBarrierBytes};

bool isNamedBarrier(const Type *Ty) {
  if (const auto *Special = dyn_cast<TargetExtType>(Ty))
    return Special->getName() == "amdgcn.named.barrier";
  return Ty->isAggregateType() && any_of(Ty->subtypes(), isNamedBarrier);
}

const Pool *poolOf(const GlobalVariable &Global) {
  if (Global.getAddressSpace() == addrspace::Lds)
    return isNamedBarrier(Global.getValueType()) ? &Barriers : &Lds;
  return Global.getAddressSpace() == addrspace::Region ? &Gds : nullptr;
}

struct LdsVariable {
  const GlobalVariable *Source;
  size_t Position; ///< In the module's order.
  uint64_t Size;
  Align Alignment;
  std::optional<uint64_t> Fixed;
  SmallSetVector<uint32_t, 4> Users;
  /// The entry points under which it needs one address; none if only entry
  /// points name it.
  SmallVector<uint32_t, 0> SharedBy;

  bool isDynamic() const { return Size == 0 && Source->isDeclaration(); }
};

/// The LDS of one entry point.
struct Frame {
  uint64_t End = 0;
  SmallVector<std::pair<uint64_t, uint64_t>, 0> Gaps;

  void append(uint64_t Address, uint64_t Size) {
    if (Address > End)
      Gaps.emplace_back(End, Address);
    End = SaturatingAdd(Address, Size);
  }
  uint64_t allocate(uint64_t Size, Align Alignment) {
    for (auto &[From, To] : Gaps) {
      const uint64_t Address = alignTo(From, Alignment);
      if (Address + Size <= To) {
        From = Address + Size;
        return Address;
      }
    }
    const uint64_t Address = alignTo(End, Alignment);
    End = SaturatingAdd(Address, Size);
    return Address;
  }
};

class LdsPlanner {
public:
  LdsPlanner(SourceModule &Info, const Pool &From) : Info(Info), From(From) {}
  Error run();

private:
  Error collect(const GlobalVariable &Global);
  void findCallers();
  void findSharers(LdsVariable &Var);
  void placeFixed();
  void placeShared(const LdsVariable &Var);
  void placeDynamic();
  void setAddress(const LdsVariable &Var, uint32_t User, uint64_t Address) {
    Info.LdsAddresses[{Var.Source, User}] = From.Base + Address;
  }

  SourceModule &Info;
  const Pool &From;
  std::vector<LdsVariable> Variables;
  std::vector<Frame> Frames;
  /// By function; the last stands for all unknown code.
  std::vector<SmallVector<uint32_t, 2>> Callers;
};

Error LdsPlanner::collect(const GlobalVariable &Global) {
  if (Global.hasInitializer() && !isa<UndefValue>(Global.getInitializer()))
    return createStringError(Twine("the ") + From.Name + " variable '" +
                             Global.getName() + "' has an initialiser, but " +
                             From.Name + " starts undefined");
  if (Info.isLoaderPlaced(Global))
    return Error::success();
  const DataLayout &Layout = Global.getDataLayout();
  Type *Stored = Global.getValueType();
  LdsVariable Var{&Global, Variables.size()};
  Var.Alignment = Global.getAlign().valueOrOne();
  if (Stored->isSized()) {
    Var.Size = Layout.getTypeAllocSize(Stored);
    Var.Alignment =
        Layout.getValueOrABITypeAlignment(Global.getAlign(), Stored);
  }
  if (const auto Range = Global.getAbsoluteSymbolRange())
    if (const APInt *Address = Range->getSingleElement())
      Var.Fixed = Address->getLimitedValue() - From.Base;

  SmallSetVector<const Value *, 8> Work;
  Work.insert(&Global);
  for (size_t Next = 0; Next != Work.size(); ++Next)
    for (const User *Use : Work[Next]->users()) {
      if (const auto *I = dyn_cast<Instruction>(Use))
        Var.Users.insert(Info.Indices.at(I->getFunction()));
      else if (!isa<GlobalObject>(Use))
        Work.insert(Use);
    }
  if (!Var.Users.empty())
    Variables.push_back(std::move(Var));
  return Error::success();
}

void LdsPlanner::findCallers() {
  const uint32_t Unknown = Info.Functions.size();
  Callers.resize(Unknown + 1);
  for (const auto [Index, Caller] : enumerate(Info.Functions)) {
    for (const uint32_t Callee : Caller.Callees)
      Callers[Callee].push_back(Index);
    if (Caller.reachesUnknown())
      Callers[Unknown].push_back(Index);
    if (Caller.AddressTaken && !Caller.IsEntryPoint)
      Callers[Index].push_back(Unknown);
  }
}

void LdsPlanner::findSharers(LdsVariable &Var) {
  const auto IsEntryPoint = [&](uint32_t Index) {
    return Index != Info.Functions.size() && Info.Functions[Index].IsEntryPoint;
  };
  if (all_of(Var.Users, IsEntryPoint))
    return;
  if (Callers.empty())
    findCallers();
  SetVector<uint32_t> Reached;
  for (const uint32_t User : Var.Users)
    if (!IsEntryPoint(User))
      Reached.insert(User);
  for (size_t Next = 0; Next != Reached.size(); ++Next) {
    const uint32_t Index = Reached[Next];
    if (IsEntryPoint(Index))
      Var.SharedBy.push_back(Index);
    Reached.insert_range(Callers[Index]);
  }
  // Where no entry point reaches a callee, it is laid out as if it were one.
  if (Var.SharedBy.empty())
    Var.SharedBy.assign(Reached.begin(), Reached.end());
  erase(Var.SharedBy, Info.Functions.size());
}

/// Variables of a module that LLVM has lowered already keep their addresses.
void LdsPlanner::placeFixed() {
  for (const LdsVariable &Var : Variables) {
    if (!Var.Fixed)
      continue;
    for (const uint32_t User : Var.Users)
      setAddress(Var, User, *Var.Fixed);
    for (const uint32_t Owner :
         concat<const uint32_t>(Var.Users, Var.SharedBy)) {
      Frames[Owner].End = std::max(Frames[Owner].End, *Var.Fixed + Var.Size);
      Info.Functions[Owner].UsesDynamicLds |= Var.isDynamic();
    }
  }
  erase_if(Variables, [](const LdsVariable &Var) { return Var.Fixed; });
}

void LdsPlanner::placeShared(const LdsVariable &Var) {
  uint64_t Address = 0;
  for (const uint32_t Owner : Var.SharedBy)
    Address = std::max(Address, alignTo(Frames[Owner].End, Var.Alignment));
  for (const uint32_t Owner : Var.SharedBy)
    Frames[Owner].append(Address, Var.Size);
  for (const uint32_t User : Var.Users)
    if (!Info.Functions[User].IsEntryPoint || is_contained(Var.SharedBy, User))
      setAddress(Var, User, Address);
}

/// All dynamic variables of an entry point start where its static ones end, so
/// those that share a dynamic variable through a callee end at one address.
void LdsPlanner::placeDynamic() {
  erase_if(Variables, [](const LdsVariable &Var) { return !Var.isDynamic(); });
  if (Variables.empty())
    return;
  IntEqClasses Groups(Frames.size());
  for (const LdsVariable &Var : Variables) {
    for (const uint32_t Owner : Var.SharedBy)
      Groups.join(Owner, Var.SharedBy.front());
    for (const uint32_t User : Var.Users)
      if (!Info.Functions[User].IsEntryPoint)
        Groups.join(User, Var.SharedBy.front());
  }
  Groups.compress();
  std::vector<uint64_t> Ends(Groups.getNumClasses());
  std::vector<Align> Alignments(Groups.getNumClasses());
  for (const auto [Index, Own] : enumerate(Frames))
    Ends[Groups[Index]] = std::max(Ends[Groups[Index]], Own.End);
  for (const LdsVariable &Var : Variables)
    for (const uint32_t User : Var.Users)
      Alignments[Groups[User]] =
          std::max(Alignments[Groups[User]], Var.Alignment);
  for (const LdsVariable &Var : Variables) {
    for (const uint32_t Owner :
         concat<const uint32_t>(Var.Users, Var.SharedBy)) {
      Frames[Owner].End =
          alignTo(Ends[Groups[Owner]], Alignments[Groups[Owner]]);
      Info.Functions[Owner].UsesDynamicLds = true;
    }
    for (const uint32_t User : Var.Users)
      setAddress(Var, User, Frames[User].End);
  }
}

Error LdsPlanner::run() {
  for (const GlobalVariable &Global : Info.Source->globals())
    if (poolOf(Global) == &From)
      if (Error Failure = collect(Global))
        return Failure;
  if (Variables.empty() && !From.Attribute)
    return Error::success();
  Frames.resize(Info.Functions.size());
  for (const auto [Index, Function] : enumerate(Info.Functions)) {
    unsigned Reserved[2] = {};
    if (From.Attribute)
      if (Error Failure =
              readNumbers(Info.sourceOf(Function), From.Attribute, Reserved))
        return Failure;
    Frames[Index].End = Reserved[0];
  }
  for (LdsVariable &Var : Variables)
    findSharers(Var);
  placeFixed();

  // The most widely shared go lowest, and the most aligned waste least first.
  sort(Variables, [](const LdsVariable &A, const LdsVariable &B) {
    return std::tuple(A.SharedBy.size(), A.Alignment, B.Position) >
           std::tuple(B.SharedBy.size(), B.Alignment, A.Position);
  });
  for (const LdsVariable &Var : Variables)
    if (!Var.isDynamic() && !Var.SharedBy.empty())
      placeShared(Var);
  for (const LdsVariable &Var : Variables)
    for (const uint32_t User : Var.Users)
      if (!Var.isDynamic() && !Info.LdsAddresses.contains({Var.Source, User}))
        setAddress(Var, User, Frames[User].allocate(Var.Size, Var.Alignment));
  placeDynamic();

  for (const auto [Index, Function] : enumerate(Info.Functions)) {
    const uint64_t Limit = Function.Machine->limits().*From.Limit;
    const uint64_t Needed = divideCeil(Frames[Index].End, From.LimitUnit);
    if (Needed > Limit)
      return inFunction(Info.sourceOf(Function),
                        "it needs " + Twine(Needed) +
                            (From.LimitUnit == 1 ? " bytes of " : " ") +
                            From.Name + ", over the limit of " + Twine(Limit));
    Function.*From.Bytes = Frames[Index].End;
  }
  return Error::success();
}

} // namespace

bool SourceModule::isLoaderPlaced(const GlobalVariable &LdsVariable) const {
  return Loader != Platform::Hsa && Loader != Platform::Pal &&
         LdsVariable.hasExternalLinkage() && poolOf(LdsVariable) == &Lds;
}

Error layOutLds(SourceModule &Info) {
  for (const Pool *From : {&Lds, &Barriers, &Gds})
    if (Error Failure = LdsPlanner(Info, *From).run())
      return Failure;
  // A pointer to GDS may go anywhere, and each access must allow for it.
  uint32_t GdsBytes = 0;
  for (const FunctionInfo &Function : Info.Functions)
    GdsBytes = std::max(GdsBytes, Function.GdsBytes);
  for (FunctionInfo &Function : Info.Functions)
    Function.GdsBytes = GdsBytes;
  return Error::success();
}

} // namespace gfxgen
