// Writes the note from which the HSA runtime learns a kernel's arguments and
// needs (AMDGPUUsage, "Code Object Metadata"). Keys are in alphabetical order.

#include "Emit/Contents.h"

#include "Emit/MetadataWriter.h"
#include "Target/Target.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gfxgen {
namespace {

constexpr size_t UsualKernelBytes = 2048;

class HsaWriter {
public:
  HsaWriter(const ModuleInfo &Info, bool AsYaml)
      : Out(AsYaml, UsualKernelBytes * Info.Functions.size()), Info(Info) {}
  std::string write(FunctionList Functions);

private:
  void stringIfAny(StringRef Key, StringRef Value) {
    if (!Value.empty())
      Out.key(Key).string(Value);
  }
  void numbers(StringRef Key, ArrayRef<uint64_t> Values) {
    if (!Values.empty())
      Out.key(Key).array([&] {
        for (const uint64_t Value : Values)
          Out.number(Value);
      });
  }
  void writeArgument(const KernelArgument &Arg);
  void writeKernel(const CompiledFunction &Kernel);

  MetadataWriter Out;
  const ModuleInfo &Info;
};

void HsaWriter::writeArgument(const KernelArgument &Arg) {
  stringIfAny(".access", Arg.Access);
  stringIfAny(".actual_access", Arg.ActualAccess);
  stringIfAny(".address_space", Arg.AddressSpace);
  if (!Arg.Qualifiers.empty())
    for (const StringRef Key :
         {".is_const", ".is_pipe", ".is_restrict", ".is_volatile"})
      if (is_contained(split(Arg.Qualifiers, ' '), Key.split('_').second))
        Out.key(Key).boolean(true);
  stringIfAny(".name", Arg.Name);
  Out.key(".offset").number(Arg.Offset);
  if (Arg.PointeeAlignment)
    Out.key(".pointee_align").number(Arg.PointeeAlignment);
  Out.key(".size").number(Arg.Size);
  stringIfAny(".type_name", Arg.TypeName);
  Out.key(".value_kind").string(Arg.Kind);
}

void HsaWriter::writeKernel(const CompiledFunction &Kernel) {
  const FunctionInfo &Own = *Kernel.Info;
  const KernelMetadata &Notes = *Own.Metadata;
  const Target &Machine = *Own.Machine;
  const bool IsV5 = Info.CodeObjectVersion >= 5;
  const SmallString<64> Name = Own.Symbol.spelling();
  if (Machine.has(Feature::Accumulators))
    Out.key(".agpr_count").number(Kernel.Total.Agprs);
  Out.key(".args").array([&] {
    for (const KernelArgument &Arg : Notes.Arguments)
      Out.map([&] { writeArgument(Arg); });
  });
  numbers(".cluster_dims", Notes.ClusterSize);
  Out.key(".group_segment_fixed_size").number(Own.LdsBytes);
  Out.key(".kernarg_segment_align").number(Own.Kernargs.Alignment);
  Out.key(".kernarg_segment_size").number(Own.Kernargs.Size);
  stringIfAny(".kind", Notes.Kind);
  stringIfAny(".language", Info.OpenClVersion.empty() ? "" : "OpenCL C");
  numbers(".language_version", Info.OpenClVersion);
  Out.key(".max_flat_workgroup_size").number(Own.MaxGroupSize);
  for (const auto [Axis, Limit] : zip(StringRef("xyz"), Notes.MaxGroups))
    if (Limit)
      Out.key(std::string(".max_num_workgroups_") + Axis).number(Limit);
  Out.key(".name").string(Name);
  Out.key(".private_segment_fixed_size").number(Kernel.Total.StackBytes);
  numbers(".reqd_workgroup_size", Notes.RequiredSize);
  Out.key(".sgpr_count").number(Kernel.sgprCount());
  Out.key(".sgpr_spill_count").number(Kernel.Own.SpilledSgprs);
  Out.key(".symbol").string(SmallString<64>{Name, ".kd"});
  if (IsV5 && Notes.HasUniformGroups)
    Out.key(".uniform_work_group_size").number(1);
  if (IsV5)
    Out.key(".uses_dynamic_stack").boolean(Kernel.Total.DynamicStack);
  stringIfAny(".vec_type_hint", Notes.TypeHint);
  Out.key(".vgpr_count").number(Kernel.vgprCount());
  Out.key(".vgpr_spill_count").number(Kernel.Own.SpilledVgprs);
  Out.key(".wavefront_size").number(Machine.waveSize());
  if (IsV5 && Machine.has(Feature::WorkgroupProcessors))
    Out.key(".workgroup_processor_mode").number(!Machine.has(Feature::CuMode));
  numbers(".workgroup_size_hint", Notes.SizeHint);
}

std::string HsaWriter::write(FunctionList Functions) {
  Out.map([&] {
    Out.key("amdhsa.kernels").array([&] {
      for (const CompiledFunction &Function : Functions)
        if (Function.Info && Function.Info->IsKernel)
          Out.map([&] { writeKernel(Function); });
    });
    if (Info.PrintfFormats)
      Out.key("amdhsa.printf").array([&] {
        for (const StringRef Format : *Info.PrintfFormats)
          Out.string(Format);
      });
    Out.key("amdhsa.target").string(targetId(Info));
    Out.key("amdhsa.version").array([&] {
      Out.number(1);
      Out.number(Info.CodeObjectVersion >= 5 ? 2 : 1);
    });
  });
  return Out.take();
}

} // namespace

void addHsaMetadata(Image &Object, const ModuleInfo &Info,
                    FunctionList Functions) {
  std::string Contents = HsaWriter(Info, Object.WantsText).write(Functions);
  const StringRef Text = Object.WantsText
                             ? Object.save("\t.amdgpu_metadata\n---" +
                                           std::exchange(Contents, {}) +
                                           "\n...\n\n\t.end_amdgpu_metadata\n")
                             : "";
  Object
      .appendNote("AMDGPU", ELF::NT_AMDGPU_METADATA, ELF::SHF_ALLOC,
                  std::move(Contents))
      .Text = Text;
}

} // namespace gfxgen
