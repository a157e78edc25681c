#include "Decoder.h"

#include "Machine.h"

#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"

#include <cstring>

extern "C" {
// NOLINTBEGIN(readability-identifier-naming)
void LLVMInitializeAMDGPUTargetInfo();
void LLVMInitializeAMDGPUTargetMC();
void LLVMInitializeAMDGPUDisassembler();
// NOLINTEND(readability-identifier-naming)
}

using namespace llvm;

namespace gfxsim {

static const Target &amdgpuTarget(const Triple &Name) {
  static const Target *const Found = [&] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
    std::string Unused;
    return TargetRegistry::lookupTarget(Name, Unused);
  }();
  return *Found;
}

namespace {

/// The disassembler crashes on a literal that lies beyond the bytes that it was
/// given, or beyond the processor's longest instruction. So it always gets
/// more.
struct RoomForLiterals : MCAsmInfo {
  static constexpr unsigned Bytes = 32;
  RoomForLiterals() { MaxInstLength = Bytes; }
};

} // namespace

struct Decoder::Disassembler {
  Triple Name{"amdgcn-amd-amdhsa"};
  const Target &Amdgpu = amdgpuTarget(Name);
  MCTargetOptions Options;
  std::unique_ptr<MCRegisterInfo> Registers{Amdgpu.createMCRegInfo(Name)};
  std::unique_ptr<MCAsmInfo> Syntax{
      Amdgpu.createMCAsmInfo(*Registers, Name, Options)};
  std::unique_ptr<MCInstrInfo> Opcodes{Amdgpu.createMCInstrInfo()};
  std::unique_ptr<MCSubtargetInfo> Subtarget;
  RoomForLiterals Room;
  MCContext Context;
  std::unique_ptr<MCDisassembler> Reader;
  std::unique_ptr<MCInstPrinter> Printer;

  Disassembler(const Processor &Cpu, unsigned WaveSize)
      : Subtarget(Amdgpu.createMCSubtargetInfo(Name, Cpu.Name,
                                               features(Cpu, WaveSize))),
        Context(Name, &Room, Registers.get(), Subtarget.get()),
        Reader(Amdgpu.createMCDisassembler(*Subtarget, Context)),
        Printer(Amdgpu.createMCInstPrinter(Name, 0, *Syntax, *Opcodes,
                                           *Registers)) {}

  static std::string features(const Processor &Cpu, unsigned WaveSize) {
    return "+wavefrontsize" + std::to_string(WaveSize) +
           (Cpu.Generation >= 11 ? ",+real-true16" : "");
  }

  /// Fills in the size and the text.
  bool read(ArrayRef<U8> Bytes, Instruction &I, std::string &Warnings) const {
    MCInst Inst;
    U64 Size;
    raw_string_ostream WarningStream(Warnings), TextStream(I.Text);
    std::array<U8, RoomForLiterals::Bytes> Padded = {};
    copy(Bytes.take_front(Padded.size()), Padded.begin());
    if (Reader->getInstruction(Inst, Size, Padded, I.Address, WarningStream) !=
            MCDisassembler::Success ||
        Size > Bytes.size())
      return false;
    Printer->printInst(&Inst, I.Address, "", *Subtarget, TextStream);
    I.Text = StringRef(I.Text).trim().str();
    I.Size = Size;
    return true;
  }
};

Decoder::Decoder(Machine &M)
    : M(M), Llvm(std::make_unique<Disassembler>(M.Cpu, M.Limits.WaveSize)) {
  if (M.Cpu.has(ArchitectedScratch))
    SpecialSgprs = 6;
  else if (M.Object.MayReplay && M.Object.Os == OperatingSystem::Hsa)
    SpecialSgprs = 4;
}

Decoder::~Decoder() = default;

void Decoder::checkRegisters(Binder &B, const RegisterRange &Range) {
  auto Beyond = [&](unsigned Declared, const char *File) {
    B.refuse("register-limit", registerName(Range.end() - 1) +
                                   " is beyond the " + Twine(Declared) + " " +
                                   File + " that are declared");
  };
  if (Range.isVector()) {
    if (Range.First >= Agpr0 && Range.end() > Agpr0 + M.Limits.Agprs)
      Beyond(M.Limits.Agprs, "AGPRs");
    if (Range.First < Agpr0 && Range.end() > Vgpr0 + M.Limits.Vgprs)
      Beyond(M.Limits.Vgprs, "VGPRs");
    if ((M.Cpu.has(UnifiedFile) || M.Cpu.has(Cdna5)) && Range.Count > 1 &&
        Range.First % 2 && !B.Name.contains("_tr6_") &&
        !B.Name.ends_with("_tr_b6"))
      B.refuse("misaligned-tuple", "a tuple starts at " +
                                       registerName(Range.First) +
                                       ", which is odd");
    return;
  }
  if (M.Cpu.Generation > 9)
    return;
  if (Range.First < NumSgprs)
    SgprsUsed = std::max(SgprsUsed, Range.end());
  else if (Range.overlaps({Vcc, 2}))
    SpecialSgprs = std::max(SpecialSgprs, 2u);
  else if (Range.overlaps({FlatScratch, 2}))
    SpecialSgprs = 6;
  if (SgprsUsed + SpecialSgprs > M.Limits.Sgprs)
    B.refuse("register-limit",
             Twine(SgprsUsed) + " SGPRs and " + Twine(SpecialSgprs) +
                 " special ones are beyond the " + Twine(M.Limits.Sgprs) +
                 " that are declared");
}

void Decoder::bind(Binder &B, const Statement *Second) {
  bool Known;
  if (B.Name.starts_with("s_"))
    Known = bindControl(B) || bindBarrier(B) || bindScalarMemory(B) ||
            bindScalar(B) || bindVector(B, nullptr);
  else if (B.Name.starts_with("v_"))
    Known = bindCrossLane(B) || bindGraphics(B) || bindScaledConversion(B) ||
            bindTableLookup(B) || bindVector(B, Second) || bindMatrix(B);
  else
    Known = bindGraphics(B) || bindTransposingLoad(B) || bindRays(B) ||
            bindGdsCounter(B) || bindLds(B) || bindTensor(B) || bindImage(B) ||
            bindVectorMemory(B);
  // Formats are simulated with two halves in each register.
  if (M.Cpu.has(UnpackedHalves) &&
      (B.S.has("d16") || B.Name.contains("d16_xy")))
    Known = false;
  if (!Known)
    B.refuse("unimplemented", "gfx-sim does not implement this instruction");
  // Only a global or flat store can be atomic, and it is spelt as any other.
  if (M.Cpu.isRdna4() && B.S.modifier("scope") == "SCOPE_SYS" &&
      B.Name.contains("_store") && !B.Name.starts_with("global_") &&
      !B.Name.starts_with("flat_"))
    B.I.Properties |= SystemStore;
  for (const RegisterRange &Range :
       concat<RegisterRange>(B.I.Reads, B.I.Writes))
    checkRegisters(B, Range);
}

/// Makes up for what the text of some generations leaves unsaid.
static void normalise(Statement &S, const Instruction &I,
                      const Processor &Cpu) {
  static constexpr std::pair<StringLiteral, StringLiteral> WithCarry[] = {
      {"v_add_u32", "v_add_co_u32"},
      {"v_sub_u32", "v_sub_co_u32"},
      {"v_subrev_u32", "v_subrev_co_u32"},
      {"v_addc_u32", "v_addc_co_u32"},
      {"v_subb_u32", "v_subb_co_u32"},
      {"v_subbrev_u32", "v_subbrev_co_u32"}};
  if (Cpu.Generation == 8)
    for (auto [Old, New] : WithCarry)
      if (S.Mnemonic == Old)
        S.Mnemonic = New;
  // Only encodings of one dword take a literal of two: those of the scalar ALU,
  // and the short ones of the vector ALU (CDNA5 4.1).
  if (Cpu.has(Cdna5) && I.Size == 12 && field(S.Encoding, 30, 2) != 3)
    for (Operand &Op : S.Operands)
      Op.IsLongLiteral = true;
}

const Instruction *Decoder::fetch(U64 Address, U8 VgprMsbs) {
  const Section *Home = M.Object.sectionAt(Address);
  if (!Home || !Home->Executable || Address % 4) {
    M.fault("bad-jump", "control passes to " + M.Object.describe(Address) +
                            ", where there is no code");
    return nullptr;
  }
  const Instruction *&Known = Decoded[VgprMsbs][Address];
  if (Known)
    return Known;

  Instruction &I = Storage.emplace_back();
  I.Address = Address;
  I.VgprMsbs = VgprMsbs;
  M.Current = &I;
  ArrayRef<U8> Bytes = M.Object.bytesAt(Address);
  std::string Warnings;
  if (!Llvm->read(Bytes, I, Warnings)) {
    M.fault("illegal-instruction",
            Twine("these bytes are no instruction of ") + M.Cpu.Name);
    return nullptr;
  }
  U64 Encoding = 0;
  std::memcpy(&Encoding, Bytes.data(), std::min<size_t>(I.Size, 8));
  auto [FirstText, SecondText] = StringRef(I.Text).split(" :: ");
  Statement First(FirstText, Encoding), Second(SecondText, Encoding);
  normalise(First, I, M.Cpu);
  if (VgprMsbs) {
    addVgprMsbs(First, VgprMsbs);
    addVgprMsbs(Second, VgprMsbs);
  }
  I.Name = canonicalName(First.Mnemonic);
  I.Immediate = First.immediate16();

  Binder B{M.Cpu, M.Limits.WaveSize, M.Settings.ImageShape, First, I, I.Name};
  // The disassembler rounds a misaligned scalar tuple down, and says so.
  if (StringRef(Warnings).contains("aligned") ||
      StringRef(I.Text).contains("_Align2"))
    B.refuse("misaligned-tuple", "a register tuple is not aligned");
  else if (M.Cpu.isGcn() && I.Size > 8 && I.Size != 16)
    B.refuse("illegal-instruction",
             "only 32-bit encodings take a literal on this processor");
  else if (StringRef(I.Text).contains("/*"))
    B.refuse("illegal-instruction", "an operand is not allowed here");
  else
    bind(B, SecondText.empty() ? nullptr : &Second);
  if (!B.Rule.empty()) {
    M.fault(B.Rule, B.Complaint);
    return nullptr;
  }
  checkRestrictions(M, B);
  if (M.stopped())
    return nullptr;
  classifyHazards(I, M.Cpu, M.Limits.WaveSize);
  return Known = &I;
}

} // namespace gfxsim
