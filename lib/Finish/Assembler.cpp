#include "Finish/Assembler.h"

#include "Target/Target.h"

#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCObjectWriter.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace llvm;

namespace gfxgen {
namespace {

const llvm::Target *findBackEnd(const Triple &Name) {
  static const llvm::Target *const Found = [&] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmParser();
    std::string Ignored;
    return TargetRegistry::lookupTarget(Name, Ignored);
  }();
  return Found;
}

void noteFirstError(const SMDiagnostic &Report, void *Context) {
  auto &Message = *static_cast<std::string *>(Context);
  if (!Message.empty() || Report.getKind() != SourceMgr::DK_Error)
    return;
  Message = Report.getMessage();
  if (StringRef Line = Report.getLineContents().trim(); !Line.empty())
    Message += " in '" + Line.str() + "'";
}

// What the statement shares lies in sections that are only read back.
constexpr StringLiteral OwnSection = ".own_labels",
                        OtherSection = ".other_labels";

std::string surround(const AsmSource &Source) {
  std::string Text;
  raw_string_ostream OS(Text);
  if (!Source.Definitions.empty())
    OS << ".section .earlier\n" << Source.Definitions << "\n.text\n";
  OS << ".Lstart_of_statement:\n"
     << Source.Text << "\n.section " << OwnSection << '\n';
  for (StringRef Label : Source.OwnLabels)
    OS << ".long " << Label << " - .Lstart_of_statement\n";
  OS << ".section " << OtherSection << '\n';
  for (StringRef Label : Source.OtherLabels)
    OS << Label << ": .byte 0\n";
  return Text;
}

class ObjectReader {
public:
  explicit ObjectReader(StringRef Bytes)
      : File(cantFail(object::ELF64LEFile::create(Bytes))) {}
  Expected<AsmObject> read();

private:
  using Section = object::ELF64LEFile::Elf_Shdr;

  const Section &section(uint32_t Index) const {
    return *cantFail(File.getSection(Index));
  }
  StringRef nameOf(const Section &Part) const {
    return cantFail(File.getSectionName(Part));
  }
  std::vector<uint32_t> wordsOf(const Section &Part) const;
  Error readRelocations(const Section &List);

  object::ELF64LEFile File;
  AsmObject Result;
};

std::vector<uint32_t> ObjectReader::wordsOf(const Section &Part) const {
  const ArrayRef<uint8_t> Bytes = cantFail(File.getSectionContents(Part));
  std::vector<uint32_t> Words;
  for (size_t At = 0; At != Bytes.size(); At += 4)
    Words.push_back(support::endian::read32le(&Bytes[At]));
  return Words;
}

Error ObjectReader::readRelocations(const Section &List) {
  using namespace ELF;
  // In the order of SymbolPart.
  constexpr uint32_t Parts[] = {R_AMDGPU_ABS32_LO,      R_AMDGPU_ABS32_HI,
                                R_AMDGPU_REL32_LO,      R_AMDGPU_REL32_HI,
                                R_AMDGPU_GOTPCREL32_LO, R_AMDGPU_GOTPCREL32_HI};
  const Section &Symbols = section(List.sh_link);
  for (const auto &Use : cantFail(File.relas(List))) {
    const auto *Symbol = cantFail(File.getRelocationSymbol(Use, &Symbols));
    const uint32_t Word = Use.r_offset / 4, Type = Use.getType(false);
    const bool IsUndefined = Symbol && Symbol->isUndefined();
    const StringRef Name =
        IsUndefined ? cantFail(Symbol->getName(
                          cantFail(File.getStringTableForSymtab(Symbols))))
                    : "";
    if (Type == R_AMDGPU_REL16 && Symbol && !IsUndefined &&
        nameOf(section(Symbol->st_shndx)) == OtherSection)
      Result.Branches.push_back(
          {Word, uint32_t(Symbol->st_value + Use.r_addend)});
    else if (IsUndefined && is_contained(Parts, Type) && Use.r_offset % 4 == 0)
      Result.Addresses.push_back({Word, Name.str(),
                                  SymbolPart(find(Parts, Type) - Parts),
                                  Use.r_addend});
    else if (IsUndefined)
      return createStringError(
          "'" + Name +
          "' is no constant here; an address needs a part such as @rel32@lo");
    else
      return createStringError(
          "only a branch can refer to a label of another statement");
  }
  return Error::success();
}

Expected<AsmObject> ObjectReader::read() {
  for (const Section &Part : cantFail(File.sections())) {
    const StringRef Name = nameOf(Part);
    if (Name == ".rela.text") {
      if (Error Failure = readRelocations(Part))
        return Failure;
    } else if (Name == OwnSection) {
      Result.OwnLabels = wordsOf(Part);
      for (uint32_t &Offset : Result.OwnLabels)
        Offset /= 4;
    } else if (Name == ".text" && Part.sh_size % 4 == 0) {
      Result.Words = wordsOf(Part);
    } else if ((Part.sh_flags & ELF::SHF_ALLOC) && Part.sh_size) {
      return createStringError("it may hold only whole dwords of code");
    }
  }
  return std::move(Result);
}

} // namespace

Error writeObject(const Target &T, StringRef Text, raw_pwrite_stream &Object,
                  function_ref<Error(MCContext &)> Inspect) {
  if (!GFXGEN_ASSEMBLER)
    return createStringError("no record has these instructions, and this "
                             "compiler was built without LLVM's assembler");
  if (AMDGPU::parseArchAMDGCN(T.name()) == AMDGPU::GK_NONE)
    return createStringError("no record has these instructions, and LLVM's "
                             "assembler does not know " +
                             T.name());
  Triple Name("amdgcn-amd-amdhsa"); // Its relocations have addends.
  const llvm::Target &Back = *findBackEnd(Name);
  MCTargetOptions Options;
  std::unique_ptr<MCRegisterInfo> Registers(Back.createMCRegInfo(Name));
  std::unique_ptr<MCAsmInfo> Syntax(
      Back.createMCAsmInfo(*Registers, Name, Options));
  std::unique_ptr<MCInstrInfo> Instrs(Back.createMCInstrInfo());
  std::unique_ptr<MCSubtargetInfo> Processor(Back.createMCSubtargetInfo(
      Name, T.name(), "+wavefrontsize" + std::to_string(T.waveSize())));

  std::string Message;
  SourceMgr Sources;
  Sources.setDiagHandler(noteFirstError, &Message);
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBufferCopy(Text), SMLoc());
  MCContext Context(Name, Syntax.get(), Registers.get(), Processor.get(),
                    &Sources);
  Context.setDiagnosticHandler(
      [&](const SMDiagnostic &Report, bool, const SourceMgr &, auto &) {
        noteFirstError(Report, &Message);
      });
  std::unique_ptr<MCObjectFileInfo> Sections(
      Back.createMCObjectFileInfo(Context, /*PIC=*/true));
  Context.setObjectFileInfo(Sections.get());

  std::unique_ptr<MCAsmBackend> Fixups(
      Back.createMCAsmBackend(*Processor, *Registers, Options));
  std::unique_ptr<MCObjectWriter> Writer = Fixups->createObjectWriter(Object);
  std::unique_ptr<MCStreamer> Streamer(Back.createMCObjectStreamer(
      Name, Context, std::move(Fixups), std::move(Writer),
      std::unique_ptr<MCCodeEmitter>(
          Back.createMCCodeEmitter(*Instrs, Context)),
      *Processor));
  std::unique_ptr<MCAsmParser> Parser(
      createMCAsmParser(Sources, Context, *Streamer, *Syntax));
  std::unique_ptr<MCTargetAsmParser> Mnemonics(
      Back.createMCAsmParser(*Processor, *Parser, *Instrs, Options));
  Parser->setTargetParser(*Mnemonics);
  if (Parser->Run(/*NoInitialTextSection=*/false) || !Message.empty())
    return createStringError(Message);
  return Inspect ? Inspect(Context) : Error::success();
}

Expected<AsmObject> assemble(const Target &T, const AsmSource &Source) {
  SmallString<0> Object;
  raw_svector_ostream OS(Object);
  if (Error Failure = writeObject(T, surround(Source), OS))
    return Failure;
  return ObjectReader(Object).read();
}

} // namespace gfxgen
