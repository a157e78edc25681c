// Reads what a loader is to be told: a kernel's arguments, the hidden ones too,
// and what front ends leave in the module.

#include "Import/Analysis.h"

#include "Import/Errors.h"
#include "Target/AddressSpace.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"

using namespace llvm;

namespace gfxgen {
namespace {

StringRef stringAt(const MDNode *Node, unsigned Index) {
  if (!Node || Index >= Node->getNumOperands())
    return {};
  const auto *Text = dyn_cast_or_null<MDString>(Node->getOperand(Index));
  return Text ? Text->getString() : StringRef();
}

uint64_t numberAt(const MDNode &Node, unsigned Index) {
  const auto *Number =
      mdconst::dyn_extract_or_null<ConstantInt>(Node.getOperand(Index));
  return Number ? Number->getLimitedValue() : 0;
}

/// None, unless the node has that many.
SmallVector<uint64_t, 3> numbersIn(const MDNode *Node, unsigned Count) {
  SmallVector<uint64_t, 3> Numbers;
  while (Node && Node->getNumOperands() >= Count && Numbers.size() != Count)
    Numbers.push_back(numberAt(*Node, Numbers.size()));
  return Numbers;
}

StringRef valueKind(const Type &Stored, StringRef BaseType, bool IsPipe) {
  if (IsPipe)
    return "pipe";
  if (BaseType.starts_with("image") && BaseType.ends_with("_t"))
    return "image";
  if (BaseType == "sampler_t" || BaseType == "queue_t")
    return BaseType.drop_back(2);
  if (!Stored.isPointerTy())
    return "by_value";
  return Stored.getPointerAddressSpace() == addrspace::Lds
             ? "dynamic_shared_pointer"
             : "global_buffer";
}

StringRef spaceName(unsigned Space) {
  constexpr StringLiteral Names[] = {"generic", "global",   "region",
                                     "local",   "constant", "private"};
  return Space < std::size(Names) ? Names[Space] : "";
}

std::string openClTypeName(const Type &T, bool IsSigned) {
  if (const auto *Vector = dyn_cast<FixedVectorType>(&T))
    return openClTypeName(*Vector->getElementType(), IsSigned) +
           utostr(Vector->getNumElements());
  if (!T.isIntegerTy())
    return T.isHalfTy()     ? "half"
           : T.isFloatTy()  ? "float"
           : T.isDoubleTy() ? "double"
                            : "unknown";
  const unsigned Bits = T.getIntegerBitWidth();
  return (IsSigned ? "" : "u") + (Bits == 8    ? "char"
                                  : Bits == 16 ? "short"
                                  : Bits == 32 ? "int"
                                  : Bits == 64 ? "long"
                                               : "i" + utostr(Bits));
}

void addArguments(FunctionInfo &Kernel, const Function &F) {
  const MDNode *Names = F.getMetadata("kernel_arg_name"),
               *Types = F.getMetadata("kernel_arg_type"),
               *BaseTypes = F.getMetadata("kernel_arg_base_type"),
               *Access = F.getMetadata("kernel_arg_access_qual"),
               *Qualifiers = F.getMetadata("kernel_arg_type_qual");
  for (const auto [Index, Arg, Offset] :
       enumerate(F.args(), Kernel.Kernargs.Offsets)) {
    Type &Stored =
        Arg.hasByRefAttr() ? *Arg.getParamByRefType() : *Arg.getType();
    KernelArgument &New = Kernel.Metadata->Arguments.emplace_back();
    New.Qualifiers = stringAt(Qualifiers, Index);
    New.Kind = valueKind(Stored, stringAt(BaseTypes, Index),
                         is_contained(split(New.Qualifiers, ' '), "pipe"));
    New.Offset = Offset;
    New.Size = F.getDataLayout().getTypeAllocSize(&Stored);
    New.Name = Names ? stringAt(Names, Index) : Arg.getName();
    New.TypeName = stringAt(Types, Index);
    if (New.Kind == "global_buffer" || New.Kind == "dynamic_shared_pointer")
      New.AddressSpace = spaceName(Stored.getPointerAddressSpace());
    if (is_contained({"read_only", "write_only", "read_write"},
                     stringAt(Access, Index)))
      New.Access = stringAt(Access, Index);
    if (Arg.hasNoAliasAttr())
      New.ActualAccess = Arg.onlyReadsMemory()                    ? "read_only"
                         : Arg.hasAttribute(Attribute::WriteOnly) ? "write_only"
                                                                  : "";
    if (Stored.isPointerTy() &&
        Stored.getPointerAddressSpace() == addrspace::Lds)
      New.PointeeAlignment = Arg.getParamAlign().valueOrOne().value();
  }
}

void addHiddenArguments(FunctionInfo &Kernel, const SourceModule &Info) {
  unsigned End = 0;
  for (const HiddenArgument &Arg : hiddenArguments()) {
    if (Arg.Offset < End || Arg.InVersion4 != (Info.CodeObjectVersion < 5) ||
        !Kernel.Machine->isAmong(Arg.Processors) ||
        Arg.Offset + Arg.Size > Kernel.Kernargs.ImplicitSize ||
        (Arg.OnlyWithPrintf && !Info.PrintfFormats) ||
        (Arg.OnlyWithDynamicLds && !Kernel.UsesDynamicLds) ||
        Info.sourceOf(Kernel).hasFnAttribute(Arg.RuledOutBy))
      continue;
    End = Arg.Offset + Arg.Size;
    Kernel.Metadata->Arguments.push_back(
        {Arg.Kind, Kernel.Kernargs.ImplicitOffset + Arg.Offset, Arg.Size});
  }
}

Error describeKernel(FunctionInfo &Kernel, const SourceModule &Info) {
  const Function &F = Info.sourceOf(Kernel);
  const SmallString<64> Descriptor{Kernel.Symbol.spelling(), ".kd"};
  if (const GlobalValue *Other = Info.Source->getNamedValue(Descriptor);
      Other && !Other->isDeclaration())
    return inFunction(F, "its descriptor's name '" + Descriptor + "' is taken");
  Kernel.Metadata = std::make_unique<KernelMetadata>();
  KernelMetadata &Notes = *Kernel.Metadata;
  addArguments(Kernel, F);
  addHiddenArguments(Kernel, Info);
  Notes.Kind = F.hasFnAttribute("device-init")   ? "init"
               : F.hasFnAttribute("device-fini") ? "fini"
                                                 : "";
  Notes.RequiredSize = numbersIn(F.getMetadata("reqd_work_group_size"), 3);
  Notes.SizeHint = numbersIn(F.getMetadata("work_group_size_hint"), 3);
  Notes.HasUniformGroups =
      F.getFnAttribute("uniform-work-group-size").getValueAsString() == "true";
  const MDNode *Hint = F.getMetadata("vec_type_hint");
  if (Hint && Hint->getNumOperands() == 2)
    if (const auto *Sample =
            dyn_cast_or_null<ValueAsMetadata>(Hint->getOperand(0)))
      Notes.TypeHint = openClTypeName(*Sample->getType(), numberAt(*Hint, 1));
  unsigned Cluster[3] = {};
  if (Error Failure = readNumbers(F, "amdgpu-cluster-dims", Cluster))
    return Failure;
  // All at the largest size, they are left to the launch.
  if (!is_contained(Cluster, 0U) && count(Cluster, LargestGroup) != 3)
    append_range(Notes.ClusterSize, Cluster);
  Error Failure = readNumbers(F, "amdgpu-max-num-workgroups", Notes.MaxGroups);
  replace(Notes.MaxGroups, UINT32_MAX, 0U);
  return Failure;
}

const MDNode *firstNamed(const Module &M, StringRef Name) {
  const NamedMDNode *List = M.getNamedMetadata(Name);
  return List && List->getNumOperands() ? List->getOperand(0) : nullptr;
}

} // namespace

Error readMetadata(SourceModule &Info) {
  const Module &M = *Info.Source;
  if (const NamedMDNode *Idents = M.getNamedMetadata("llvm.ident"))
    for (const MDNode *Ident : Idents->operands())
      Info.Idents.push_back(stringAt(Ident, 0));
  if (Info.Loader == Platform::Pal) {
    if (M.getNamedMetadata("amdgpu.pal.metadata"))
      return createStringError("!amdgpu.pal.metadata is not supported: use "
                               "!amdgpu.pal.metadata.msgpack");
    if (const MDNode *Blob = firstNamed(M, "amdgpu.pal.metadata.msgpack");
        Blob && Blob->getNumOperands())
      Info.PalMetadata = stringAt(Blob, 0);
  }
  if (Info.Loader != Platform::Hsa)
    return Error::success();
  Info.OpenClVersion = numbersIn(firstNamed(M, "opencl.ocl.version"), 2);
  if (const NamedMDNode *Formats = M.getNamedMetadata("llvm.printf.fmts")) {
    Info.PrintfFormats.emplace();
    for (const MDNode *Format : Formats->operands())
      if (Format->getNumOperands())
        Info.PrintfFormats->push_back(stringAt(Format, 0));
  }
  for (FunctionInfo &Kernel : Info.Functions)
    if (Kernel.IsKernel && Kernel.IsDefined)
      if (Error Failure = describeKernel(Kernel, Info))
        return Failure;
  return Error::success();
}

} // namespace gfxgen
