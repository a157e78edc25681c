// Puts the code of a module into an image, with what its loader needs.

#include "Emit/Contents.h"

#include "Emit/Dwarf/DwarfWriter.h"
#include "Emit/Figures.h"
#include "Machine/Syntax.h"
#include "Target/Form.h"
#include "Target/Target.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/EndianStream.h"

using namespace llvm;
using namespace llvm::ELF;

namespace gfxgen {
namespace {

constexpr SectionKind CodeSection{SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR};
constexpr uint64_t EntryAlignment = 256, KernelHeaderBytes = 256;
constexpr uint64_t DescriptorBytes = 64, DescriptorEntryField = 16;

uint32_t relocationType(SymbolPart Part) {
  constexpr uint32_t Types[] = {R_AMDGPU_ABS32_LO,      R_AMDGPU_ABS32_HI,
                                R_AMDGPU_REL32_LO,      R_AMDGPU_REL32_HI,
                                R_AMDGPU_GOTPCREL32_LO, R_AMDGPU_GOTPCREL32_HI};
  return Types[unsigned(Part)];
}

std::string packed(const Figures &Values, WordLayout Layout, size_t Size) {
  std::string Bytes(Size, '\0');
  Values.forEachWord(Layout, [&](uint32_t Offset, uint32_t Bits) {
    support::endian::write32le(&Bytes[Offset], Bits);
  });
  return Bytes;
}

class ImageBuilder {
public:
  ImageBuilder(Image &Object, const ModuleInfo &Info)
      : Object(Object), Info(Info), Constants(*Info.Machine) {}
  Error build(FunctionList Functions);

private:
  void setFlags();
  Error setAbi();
  void addCode(const CompiledFunction &Function);
  void addDescriptor(const CompiledFunction &Kernel);
  void addBlockCount(const CompiledFunction &Chained);
  void addConfig(const CompiledFunction &Shader);
  void addFunction(const CompiledFunction &Function);
  void addCodeEnd(uint32_t Section);
  void addIdents();
  void addIsaNote();

  Image &Object;
  const ModuleInfo &Info;
  std::optional<DwarfWriter> Dwarf;
  const Figures Constants;
};

void ImageBuilder::setFlags() {
  const Target &Machine = *Info.Machine;
  const Setting Xnack = Machine.setting(Feature::Xnack);
  const Setting SramEcc = Machine.setting(Feature::SramEcc);
  Object.Flags = Machine.processor().Elf;
  if (Info.Loader == Platform::Hsa)
    Object.Flags |= unsigned(Xnack) * EF_AMDGPU_FEATURE_XNACK_ANY_V4 |
                    unsigned(SramEcc) * EF_AMDGPU_FEATURE_SRAMECC_ANY_V4 |
                    Machine.processor().GenericVersion
                        << EF_AMDGPU_GENERIC_VERSION_OFFSET;
  else
    Object.Flags |=
        Machine.xnack() * EF_AMDGPU_FEATURE_XNACK_V3 |
        Machine.has(Feature::SramEcc) * EF_AMDGPU_FEATURE_SRAMECC_V3;
}

Error ImageBuilder::setAbi() {
  constexpr uint8_t Abis[] = {ELFOSABI_AMDGPU_HSA, ELFOSABI_AMDGPU_PAL,
                              ELFOSABI_AMDGPU_MESA3D, ELFOSABI_NONE};
  Object.OsAbi = Abis[unsigned(Info.Loader)];
  Object.AddendsInPlace = Info.Loader != Platform::Hsa;
  if (Info.Loader == Platform::Hsa || Info.Loader == Platform::Pal)
    Object.Preamble = "\t.amdgcn_target \"" + targetId(Info) + "\"\n";
  if (Info.Loader != Platform::Hsa)
    return Error::success();
  if (Info.Machine->processor().GenericVersion && Info.CodeObjectVersion < 6)
    return createStringError(Info.Machine->name() +
                             " needs code object version 6");
  Object.AbiVersion = ELFABIVERSION_AMDGPU_HSA_V4 + Info.CodeObjectVersion - 4;
  Object.Preamble += "\t.amdhsa_code_object_version " +
                     std::to_string(Info.CodeObjectVersion) + "\n";
  return Error::success();
}

void ImageBuilder::addCode(const CompiledFunction &Function) {
  const FunctionInfo &F = *Function.Info;
  const EncodedFunction &Code = Function.Code;
  const uint32_t Home =
      Object.sectionFor(F.Symbol, F.Place, ".text", CodeSection);
  const uint32_t Label = Object.symbol(F.Symbol);
  const uint64_t Alignment = std::max(
      F.IsEntryPoint ? EntryAlignment : F.Abi->CodeAlign, F.Place.Alignment);
  const bool HasHeader = Info.Loader == Platform::Mesa && F.IsKernel;
  const uint64_t Start = HasHeader ? KernelHeaderBytes : 0;
  StringRef Text = Code.Text;
  if (Dwarf) {
    // The linker may bind the function's own symbol to another's code.
    const uint32_t Begin = Object.localLabel("func_begin" + Twine(Label));
    Object.append(Home, Begin, Alignment, 0);
    Text = Dwarf->add(Function, Begin, Start);
  }
  Chunk &Piece =
      Object.append(Home, Label, Alignment, Start + Code.Bytes.size());
  StringRef Bytes = toStringRef(Code.Bytes);
  Piece.Text = Text;
  if (HasHeader) {
    Object.Symbols[Label].Type = STT_AMDGPU_HSA_KERNEL;
    Bytes = Object.save(
        packed(Figures(Function, Info), layouts::KernelHeader, Start) +
        Bytes.str());
    Piece.DataBeforeText = Start;
  }
  Piece.Bytes = {Bytes.data(), Bytes.size()};
  for (const Fixup &Use : Code.Fixups)
    Piece.Relocations.push_back(
        {Start + Use.Offset, relocationType(Use.Symbol.Part),
         Object.symbol(Use.Symbol.Global), Use.Symbol.Addend});
}

void ImageBuilder::addDescriptor(const CompiledFunction &Kernel) {
  const uint32_t Entry = Object.symbol(Kernel.Info->Symbol);
  const SmallString<64> Name{Object.Symbols[Entry].Name, ".kd"};
  const uint32_t Label = Object.symbol(Name);
  Symbol &Code = Object.Symbols[Entry], &Descriptor = Object.Symbols[Label];
  Descriptor.Binding = Code.Binding;
  Descriptor.Visibility = Code.Visibility;
  Descriptor.Type = STT_OBJECT;
  // The assembler's directive garbles a name that needs escapes.
  Descriptor.IsImplied =
      Object.WantsText && Name.find_first_of("\"\\") == StringRef::npos;
  // The descriptor refers to the code by distance, so none may replace it. The
  // directive sees to that itself, after it has copied the visibility.
  if (Code.Visibility == STV_DEFAULT && !Descriptor.IsImplied)
    Code.Visibility = STV_PROTECTED;

  const Figures Values(Kernel, Info);
  Chunk &Piece =
      Object.append(Object.section(".rodata", {SHT_PROGBITS, SHF_ALLOC}), Label,
                    DescriptorBytes,
                    packed(Values, layouts::KernelDescriptor, DescriptorBytes));
  Piece.Relocations = {
      {DescriptorEntryField, R_AMDGPU_REL64, Entry, DescriptorEntryField}};
  if (!Descriptor.IsImplied)
    return;
  SmallString<1024> Text;
  raw_svector_ostream OS(Text);
  printSymbol(OS << "\t.amdhsa_kernel ", Code.Name);
  Values.forEachName(layouts::KernelDescriptor, [&](const NamedValue &Field) {
    OS << "\n\t\t.amdhsa_" << Field.Name << ' ' << Field.Value;
  });
  OS << "\n\t.end_amdhsa_kernel\n";
  Piece.Text = Object.save(Text);
}

/// A second symbol, whose low bits tell a caller how many registers to ask for.
void ImageBuilder::addBlockCount(const CompiledFunction &Chained) {
  const uint32_t Entry = Object.symbol(Chained.Info->Symbol);
  const uint32_t Label =
      Object.symbol(SmallString<64>{"_dvgpr$", Object.Symbols[Entry].Name});
  const unsigned Blocks =
      divideCeil(std::max(Chained.vgprCount(), 1U), Chained.Info->VgprBlock);
  Symbol &Counted = Object.Symbols[Label];
  const StringRef Name = Counted.Name;
  Counted = Object.Symbols[Entry];
  Counted.Name = Name;
  Counted.AliasOf = Entry;
  Counted.Value += depositBits(Blocks - 1, hw::VgprBlocksInAddress);
}

void ImageBuilder::addConfig(const CompiledFunction &Shader) {
  SmallString<64> Words;
  raw_svector_ostream OS(Words);
  Figures(Shader, Info)
      .forEachWord(HardwareStage::of(Shader.Info->Abi->LlvmNumber).Mesa,
                   [&](uint32_t Address, uint32_t Bits) {
                     support::endian::write<uint32_t>(OS, {Address, Bits},
                                                      endianness::little);
                   });
  Object.append(Object.section(".AMDGPU.config", {}), NoIndex, 4, Words);
}

void ImageBuilder::addFunction(const CompiledFunction &Function) {
  const bool TakesConfig =
      Info.Loader == Platform::Mesa || Info.Loader == Platform::Unknown;
  if (TakesConfig && Function.Info->IsEntryPoint)
    addConfig(Function);
  addCode(Function);
  if (Info.Loader == Platform::Hsa && Function.Info->IsKernel)
    addDescriptor(Function);
  if (Function.Info->VgprBlock && Function.Info->Abi->IsChained)
    addBlockCount(Function);
  if (Object.WantsComments)
    Object.Chunks.back().Comments =
        Object.save(resourceComments(Function, Info));
  if (Function.Info->WantsListing && !Object.WantsText)
    Object.append(
        Object.section(".AMDGPU.disasm", {}), NoIndex, 1,
        (Function.Info->Symbol.spelling() + ":\n" + Function.Code.Text).str());
}

void ImageBuilder::addCodeEnd(uint32_t Section) {
  const uint32_t Line = Constants[Figure::CacheLineBytes];
  const uint32_t Word = Constants[Figure::CodeEnd];
  const uint64_t Size = Object.Sections[Section].Size;
  const uint64_t Tail = Constants[Figure::CodeEndLines] * Line;
  if (!Size || !Tail)
    return;
  std::string Bytes(alignTo(Size, Line) - alignTo(Size, 4) + Tail, '\0');
  for (size_t At = 0; At != Bytes.size(); At += 4)
    support::endian::write32le(&Bytes[At], Word);
  Object.append(Section, NoIndex, 4, Bytes).Text = Object.save(
      ("\t.p2alignl " + Twine(Log2_32(Line)) + ", " + Twine(Word) +
       "\n\t.fill " + Twine(Tail / 4) + ", 4, " + Twine(Word) + "\n")
          .str());
  uint64_t &Alignment = Object.Sections[Section].Alignment;
  Alignment = std::max<uint64_t>(Alignment, Line);
}

void ImageBuilder::addIdents() {
  std::string Text(1, '\0');
  for (const StringRef Ident : Info.Idents)
    Text += Ident.str() + '\0';
  (Text += "gfxgen " GFXGEN_VERSION) += '\0';
  Object.append(
      Object.section(".comment", {SHT_PROGBITS, SHF_MERGE | SHF_STRINGS, 1}),
      NoIndex, 1, Text);
}

void ImageBuilder::addIsaNote() {
  const std::string Id = targetId(Info);
  Object.appendNote("AMD", NT_AMD_HSA_ISA_NAME, 0, Id).Text =
      Object.save("\t.amd_amdgpu_isa \"" + Id + "\"\n");
}

Error ImageBuilder::build(FunctionList Functions) {
  setFlags();
  if (Error Failure = setAbi())
    return Failure;
  if (!Info.Debug.Entries.empty())
    Dwarf.emplace(Object, Info);
  Object.CodeFill = Constants[Figure::CodeFill];
  uint32_t Text = Object.section(".text", CodeSection);
  if (Error Failure = addModuleAsm(Object, Info))
    return Failure;
  for (const CompiledFunction &Function : Functions) {
    if (!Function.Info)
      continue;
    addFunction(Function);
    if (Object.FunctionSections)
      Text = Object.Symbols[Object.symbol(Function.Info->Symbol)].Section;
  }
  // Mesa appends the next part's code, and pads for itself.
  if (Info.Loader == Platform::Hsa || Info.Loader == Platform::Pal)
    addCodeEnd(Text);
  if (Error Failure = addGlobals(Object, Info))
    return Failure;
  if (Dwarf)
    Dwarf->finish(Functions);
  addIdents();
  Object.append(Object.section(".note.GNU-stack", {}), NoIndex, 1, 0);
  if (Info.Loader == Platform::Hsa) {
    addHsaMetadata(Object, Info, Functions);
    return Error::success();
  }
  addIsaNote();
  return Info.Loader == Platform::Pal ? addPalMetadata(Object, Info, Functions)
                                      : Error::success();
}

} // namespace

std::string targetId(const ModuleInfo &Info) {
  std::string Id = Info.Triple + "-" + Info.Machine->name().str();
  const auto Append = [&](Feature Mode, const char *Spelling) {
    const Setting Chosen = Info.Machine->setting(Mode);
    if (Chosen == Setting::On || Chosen == Setting::Off)
      (Id += Spelling) += Chosen == Setting::On ? '+' : '-';
  };
  if (Info.Loader == Platform::Hsa) {
    Append(Feature::SramEcc, ":sramecc");
    Append(Feature::Xnack, ":xnack");
  }
  return Id;
}

Error buildImage(Image &Object, const ModuleInfo &Info,
                 FunctionList Functions) {
  return ImageBuilder(Object, Info).build(Functions);
}

} // namespace gfxgen
