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

Error writeObject(const Target &T, StringRef Text, raw_pwrite_stream &Object) {
  if (AMDGPU::parseArchAMDGCN(T.name()) == AMDGPU::GK_NONE)
    return createStringError("no record has these instructions, and LLVM's "
                             "assembler does not know " +
                             T.name());
  Triple Name("amdgcn--");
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
  return Error::success();
}

Expected<std::vector<uint32_t>> readCode(StringRef Object) {
  auto File = cantFail(object::ELF64LEFile::create(Object));
  std::vector<uint32_t> Words;
  for (const auto &Section : cantFail(File.sections())) {
    if (Section.sh_type == ELF::SHT_RELA || Section.sh_type == ELF::SHT_REL)
      return createStringError(
          "it refers to a symbol or label that it does not define");
    if (!(Section.sh_flags & ELF::SHF_ALLOC) || !Section.sh_size)
      continue;
    if (cantFail(File.getSectionName(Section)) != ".text" ||
        Section.sh_size % 4)
      return createStringError("it may hold only whole dwords of code");
    ArrayRef<uint8_t> Bytes = cantFail(File.getSectionContents(Section));
    for (size_t At = 0; At != Bytes.size(); At += 4)
      Words.push_back(support::endian::read32le(&Bytes[At]));
  }
  return Words;
}

} // namespace

Expected<std::vector<uint32_t>> assemble(const Target &T, StringRef Text) {
  SmallString<0> Object;
  raw_svector_ostream OS(Object);
  if (Error Failure = writeObject(T, Text, OS))
    return Failure;
  return readCode(Object);
}

} // namespace gfxgen
