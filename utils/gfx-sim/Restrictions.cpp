// Instructions that an encoding can express but some processors get wrong,
// whatever comes before them.

#include "Vector.h"

#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace gfxsim {
namespace {

const VectorPart &half(const Instruction &I, unsigned Which) {
  return I.form<VectorForm>().Parts[Which];
}

bool sharesParity(const Machine &M, const Binder &B) {
  if (!M.Cpu.has(DualInterlockFault) || !B.I.is(Dual))
    return false;
  return any_of(seq(2), [&](int N) {
    const Operand &X = half(B.I, 0).Sources[N].Op,
                  &Y = half(B.I, 1).Sources[N].Op;
    return X.Kind == Operand::Vector && Y.Kind == Operand::Vector &&
           X.Reg % 2 == Y.Reg % 2;
  });
}

bool overwritesOtherHalf(const Machine &M, const Binder &B) {
  // On gfx125x only an X of several cycles is at risk (CDNA5 7.8).
  return M.Cpu.Generation >= 12 && B.I.is(Dual) &&
         (M.Cpu.isRdna4() || B.Name.ends_with("f64")) &&
         any_of(half(B.I, 1).Sources, [&](const Source &Each) {
           return Each.Op.Kind == Operand::Vector &&
                  Each.Op.Reg == half(B.I, 0).Destination.Reg;
         });
}

bool readsTwoSgprsInHalf(const Machine &, const Binder &B) {
  return B.I.is(Dual) && !isLongDual(B.S) &&
         any_of(B.I.form<VectorForm>().Parts, [](const VectorPart &Half) {
           const Operand &First = Half.Sources[0].Op;
           return Half.MaskIn && First.Kind == Operand::Scalar &&
                  First.Reg != Half.MaskIn.Reg;
         });
}

/// Each pass reads only its own half of a lane mask, so that is no data.
bool overwritesSecondPass(const Machine &M, const Binder &B) {
  if (M.Cpu.Generation < 10 || B.WaveSize != 64 || !B.I.is(Valu))
    return false;
  return any_of(B.I.Writes, [&](const RegisterRange &Mask) {
    return !Mask.isVector() && Mask.Count == 2 &&
           any_of(B.I.Reads, [&](const RegisterRange &Read) {
             return Read.Use != Role::CarryIn && Read.Use != Role::Mask &&
                    Read.overlaps({Mask.First, 1});
           });
  });
}

bool writesM0(const Machine &, const Binder &B) {
  return B.I.is(Valu) && any_of(B.I.Writes, [](const RegisterRange &Range) {
           return Range.First == M0;
         });
}

bool readsMaskFromVccHi(const Machine &, const Binder &B) {
  return B.WaveSize == 32 && any_of(B.I.Reads, [](const RegisterRange &Read) {
           return (Read.Use == Role::CarryIn || Read.Use == Role::Mask) &&
                  Read.First == Vcc + 1;
         });
}

bool convertsWithoutSdwa(const Machine &M, const Binder &B) {
  return M.Cpu.has(ByteFloatFault) && !B.S.has("src0_sel") &&
         (B.Name == "v_cvt_f32_fp8" || B.Name == "v_cvt_f32_bf8");
}

bool shiftsByLastRegister(const Machine &M, const Binder &B) {
  return M.Cpu.has(UnifiedFile) && B.I.is(Valu) && B.Name.contains("rev_") &&
         B.Name.ends_with("64") && B.S[1].Kind == Operand::Vector &&
         B.S[1].Reg % 8 == 7 && B.S[1].Reg + 1U == Vgpr0 + M.Limits.Vgprs;
}

bool selectsHighFloat(const Machine &M, const Binder &B) {
  if (!M.Cpu.has(RunsOnCdna4))
    return false;
  U32 Selects = B.S.list("op_sel");
  if (B.Name == "v_pk_fma_f32")
    return Selects & 6;
  return (B.Name == "v_pk_add_f32" || B.Name == "v_pk_mul_f32") &&
         (Selects & 3) == 2;
}

bool gathersPastRegisters(const Machine &M, const Binder &B) {
  if (!M.Cpu.isGcn() || !B.Name.starts_with("image_gather4") || !B.S.has("d16"))
    return false;
  unsigned Needed = 4 + (B.S.has("tfe") || B.S.has("lwe"));
  return B.S[0].Reg + Needed > Vgpr0 + M.Limits.Vgprs;
}

bool convertsOverSource(const Machine &M, const Binder &B) {
  return M.Cpu.has(Cdna5) && B.Name.starts_with("v_cvt_scale") &&
         any_of(B.I.Reads, [&](const RegisterRange &Read) {
           return Read.overlaps(B.I.Writes.front());
         });
}

struct Restriction {
  const char *Fault, *Message;
  bool (*IsBroken)(const Machine &, const Binder &);
};

constexpr Restriction Restrictions[] = {
    // llvm-project pull request 220348
    {"erratum",
     "dual-parity: the halves read two even or two odd VGPRs as one source",
     sharesParity},
    // RDNA4 7.8
    {"erratum", "dual-overwrite: the first half writes a source of the second",
     overwritesOtherHalf},
    // RDNA3 7.6
    {"erratum", "dual-sgprs: one half reads two SGPRs", readsTwoSgprsInHalf},
    // RDNA1 6.2.4 to RDNA4 7.2.3.2
    {"erratum",
     "wave64-destination: the first 32 lanes overwrite a scalar that the "
     "others read",
     overwritesSecondPass},
    // RDNA4 7.1, and llvm-project pull request 128851
    {"hazard", "valu-writes-m0: only the scalar unit can write M0", writesM0},
    // RDNA3 3.4.6
    {"erratum", "vcc-hi-mask: a wave of 32 lanes cannot keep a mask there",
     readsMaskFromVccHi},
    // LLVM's feature cvt-fp8-vop1-bug
    {"hazard", "cvt-fp8-vop1: this conversion is reliable only with SDWA",
     convertsWithoutSdwa},
    // LLVM's fixShift64HighRegBug; beyond gfx90a, pull request 183839
    {"hazard", "shift64-high-register: the count is in the wave's last VGPR",
     [](const Machine &M, const Binder &B) {
       return !M.Cpu.has(ForwardingHazards) && shiftsByLastRegister(M, B);
     }},
    {"erratum", "shift64-high-register: the count is in the wave's last VGPR",
     [](const Machine &M, const Binder &B) {
       return M.Cpu.has(ForwardingHazards) && shiftsByLastRegister(M, B);
     }},
    // ROCm/rocMLIR pull request 2459, and LLVM's fixPkF32InvalidOpSel
    {"erratum",
     "pk-f32-op-sel: the low lane may miss the high half of a later source",
     selectsHighFloat},
    // CDNA5 7.6.3
    {"erratum", "scaled-conversion-overlap: the result overlaps a source",
     convertsOverSource},
    // LLVM's feature image-gather4-d16-bug
    {"hazard",
     "gather4-d16: the wave must own four VGPRs from the result's first on",
     gathersPastRegisters},
};

} // namespace

void checkRestrictions(Machine &M, const Binder &B) {
  for (const Restriction &Rule : Restrictions)
    if (Rule.IsBroken(M, B))
      M.fault(Rule.Fault, Rule.Message);
}

} // namespace gfxsim
