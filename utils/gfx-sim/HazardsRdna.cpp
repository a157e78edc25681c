// The hazards of gfx10 and later, most of them hardware faults that the manuals
// omit and Mesa's README-ISA.md describes.

#include "HazardTerms.h"

using namespace llvm;

namespace gfxsim::terms {
namespace {

bool gfx11Wave64(const Processor &Cpu, unsigned WaveSize) {
  return Cpu.Generation == 11 && WaveSize == 64;
}

bool rdna4(const Processor &Cpu, unsigned) { return Cpu.isRdna4(); }

bool runsBeside(Inst I) { return I.CoexecutionSlots; }

bool isPlainValu(Inst I) { return I.is(Valu) && !I.is(Matrix); }

bool touchesProduct(const Pair &P) {
  return readAfterWrite<vgpr>(P) || writeAfterWrite(P) ||
         writeAfterRead<usedAs<Role::Plain>>(P);
}

/// A numbered SGPR, or VCC.
bool ordinarySgpr(Range R) { return R.First < Ttmp0; }

/// Whether an instruction waits for a field of the dependency counter to be
/// zero.
template <unsigned First, unsigned Count> bool drains(Inst I) {
  return I.Name == "s_waitcnt_depctr" && field(I.Immediate, First, Count) == 0;
}
constexpr auto DrainsValu = drains<12, 4>, DrainsValuSgprs = drains<9, 3>,
               DrainsVmemReads = drains<2, 3>, DrainsValuVcc = drains<1, 1>,
               DrainsSaluWrites = drains<0, 1>;

unsigned valusAllowed(Inst ParameterLoad) {
  return field(ParameterLoad.Immediate, 0, 4);
}

bool waitsForValu(Inst I) {
  return I.is(Vmem | Ds | Export) || DrainsValu(I) ||
         (I.is(ParameterLoad) && valusAllowed(I) == 0);
}

bool waitsForVmemReads(Inst I) {
  return I.is(Valu) || DrainsVmemReads(I) ||
         (I.Name == "s_waitcnt" && I.Immediate == 0);
}

bool waitsForValuSgprs(Inst I) {
  return DrainsValuSgprs(I) || DrainsValuVcc(I);
}

/// Only a write of a lane mask, and no other read, ends its use as one (LLVM's
/// fixVALUMaskWriteHazard since pull request 138663).
bool readsRewrittenMask(const Pair &P) {
  return P.Start.RewritesMask && readAfterWrite<ordinarySgpr>(P);
}

bool loadsOverValuOperand(const Pair &P) {
  auto Uses = [&](const Trigger &T) {
    return overlap(P.Second.Writes, T.I->Reads, vgpr) ||
           overlap(P.Second.Writes, T.I->Writes, vgpr);
  };
  // Transcendentals finish out of order, so nothing can be counted across one.
  unsigned Safe = P.Between.Transcendentals || P.First.is(Transcendental)
                      ? 0
                      : P.Between.Valus;
  return valusAllowed(P.Second) > Safe && Uses(P.Start) &&
         none_of(P.Later, Uses);
}

bool afterBranch(const Pair &P) { return P.Between.Branches; }

bool endsBranchHazard(Inst I) {
  return I.is(Ds | Vmem) || (I.Name == "s_waitcnt_vscnt" && I.Immediate == 0);
}

/// Two sources were written just before and just after a change of EXEC.
bool forwardsAcrossExec(const Pair &P) {
  auto Feeds = [&](const Trigger &T) {
    return overlap(T.I->Writes, P.Second.Reads, vgpr);
  };
  auto Replaces = [&](const Trigger &T) {
    return overlap(T.I->Writes, P.First.Writes, vgpr);
  };
  if (!readAfterWrite<vgpr>(P) || any_of(P.Later, Replaces))
    return false;
  return any_of(P.Later, [&](const Trigger &T) {
    Gap Before = T.At - P.Start.At;
    return Feeds(T) && Before.ExecWrites && Before.Valus <= 3 &&
           P.Between.Valus - Before.Valus <= 4;
  });
}

/// Once the vector ALU has read a pair of SGPRs, it may miss a write to it.
bool readsWatchedSgpr(const Pair &P) {
  // llc's leaf functions return without awaiting the call's write of the
  // return address.
  if (P.First.Name == "s_swappc_b64")
    return false;
  return any_of(P.First.Writes, [&](Range R) {
    return sgprPairs(R) & P.Start.PairsReadByValu &&
           overlap(R, P.Second.Reads, ordinarySgpr);
  });
}

bool numberedSgpr(Range R) { return R.First < NumSgprs; }

bool invalidatesScalarCache(Inst I) { return called(I, "s_dcache_inv"); }
bool trapsToRuntime(Inst I) { return I.Name == "s_trap" && I.Immediate == 2; }

/// An image instruction has two dwords, and one more for each four addresses
/// that lie apart from the first.
template <unsigned Dwords> bool imageOfAtLeast(Inst I) {
  return I.is(Image | RayTest) && I.Size >= 4 * Dwords;
}

constexpr HazardRule Rules[] = {
    {"vmem-sgpr-scalar-write", with<Rdna1Hazards>, is<Vmem | Ds>,
     writes<Salu | Smem, sgpr>,
     [](const Pair &P) {
       return writeAfterRead<sgpr>(P) || named<Exec>(P.Second.Writes.front());
     },
     Unbounded, waitsForVmemReads},
    {"smem-sgpr-valu-write", with<Rdna1Hazards>, is<Smem>, writes<Valu, sgpr>,
     writeAfterRead<sgpr>, Unbounded,
     [](Inst I) {
       return I.is(Salu) ||
              (I.Name == "s_waitcnt" && field(I.Immediate, 8, 6) == 0) ||
              (I.Name == "s_waitcnt_lgkmcnt" && I.Immediate == 0);
     }},
    {"exec-read-cmpx", with<Rdna1Hazards>, reads<Salu | Smem, named<Exec>>,
     writes<Valu, named<Exec>>, always, Unbounded,
     [](Inst I) {
       return DrainsSaluWrites(I) || writes<Valu, ordinarySgpr>(I);
     }},
    {"lds-branch-vmem", with<Rdna1Hazards>, is<Ds>, is<Vmem>, afterBranch,
     Unbounded, endsBranchHazard},
    {"vmem-branch-lds", with<Rdna1Hazards>, is<Vmem>, is<Ds>, afterBranch,
     Unbounded, endsBranchHazard},
    {"float-atomic-denorm-mode", generation<10>,
     [](Inst I) { return I.is(Vmem) && spells(I, "atomic_f"); },
     [](Inst I) { return I.Name == "s_denorm_mode"; }, always, states(3),
     is<Valu | Wait>},
    // Mesa's aco_insert_NOPs.cpp
    erratum({"writelane-nsa", with<Rdna1Hazards>,
             [](Inst I) { return called(I, "v_writelane"); }, imageOfAtLeast<3>,
             always, states(1)}),
    erratum({"exec-long-nsa", generation<10>, writes<Salu, named<Exec>>,
             imageOfAtLeast<4>, always, states(1)}),
    // "Scalar Memory Clauses and Groups" in each manual
    erratum({"scalar-invalidate-group", from<10>, is<Smem>, is<Smem>,
             [](const Pair &P) {
               return invalidatesScalarCache(P.First) ||
                      invalidatesScalarCache(P.Second);
             },
             states(1)}),
    {"cmpx-permlane",
     [](const Processor &Cpu, unsigned) {
       return Cpu.has(Rdna1Hazards) || Cpu.Generation == 11 || Cpu.isRdna4();
     },
     writes<Valu, named<Exec>>, is<Permlane>, always, Unbounded,
     [](Inst I) { return I.is(Valu) && I.Name != "v_nop"; }},

    {"trans-use",
     with<TransUseHazard>,
     is<Transcendental>,
     reads<Valu, vgpr>,
     readAfterWrite<vgpr>,
     {.Valus = 6, .Transcendentals = 2},
     waitsForValu},
    {"partial-forwarding",
     gfx11Wave64,
     writes<Valu, vgpr>,
     [](Inst I) { return I.is(Valu) && count_if(I.Reads, vgpr) > 1; },
     forwardsAcrossExec,
     {.Valus = 8},
     waitsForValu},
    {"mask-salu-write", gfx11Wave64, writes<Salu, ordinarySgpr>,
     reads<Salu | Valu, ordinarySgpr>, readsRewrittenMask, Unbounded,
     DrainsSaluWrites},
    {"mask-valu-write", gfx11Wave64, writes<Valu, ordinarySgpr>,
     reads<Salu | Valu, ordinarySgpr>, readsRewrittenMask, Unbounded,
     waitsForValuSgprs},
    {"valu-parameter-load",
     from<11>,
     is<Valu>,
     is<ParameterLoad>,
     loadsOverValuOperand,
     {.Valus = 15},
     waitsForValu},
    {"vmem-parameter-load", from<11>, is<Vmem | Ds>, is<ParameterLoad>,
     [](const Pair &P) {
       return !spells(P.Second, "wait_vm_vsrc:0") && writeAfterRead<vgpr>(P);
     },
     Unbounded,
     [](Inst I) {
       return waitsForVmemReads(I) || I.is(Export) ||
              spells(I, "wait_vm_vsrc:0");
     }},
    {"wmma-result",
     from<11>,
     is<Matrix>,
     is<Matrix>,
     readAfterWrite<usedAs<Role::Plain>>,
     {.Valus = 1}},

    // CDNA5 5.7.2
    {"trans-coexecution",
     with<Cdna5>,
     is<Transcendental>,
     [](Inst I) { return I.is(Valu) && !I.is(Transcendental); },
     [](const Pair &P) {
       return readAfterWrite<vgpr>(P) || writeAfterRead<vgpr>(P);
     },
     {.Valus = 1}},

    erratum({"setreg-vgpr-msb", with<Cdna5>,
             [](Inst I) {
               return called(I, "s_setreg") && field(I.Immediate, 0, 6) == 1;
             },
             [](Inst I) { return I.Name == "s_set_vgpr_msb"; }, always,
             states(1)}),

    // CDNA5 7.12.1, with the distances that llc keeps
    {"wmma-coexecution",
     with<Cdna5>,
     runsBeside,
     is<Matrix>,
     [](const Pair &P) {
       return P.Between.Valus <= P.First.CoexecutionSlots &&
              readAfterWrite<usedAs<Role::Plain>>(P);
     },
     {.Valus = 9}},
    {"wmma-coexecution",
     with<Cdna5>,
     runsBeside,
     isPlainValu,
     [](const Pair &P) {
       return P.Between.Valus < P.First.CoexecutionSlots && touchesProduct(P);
     },
     {.Valus = 8}},

    // ROCm/aotriton issue 183, where 26 wait states were found to be enough
    erratum({"dpp-dual", with<DualDppFault>, is<Dpp>, is<Dual>,
             readAfterWrite<vgpr>, states(26)}),
    // LLVM's feature priv-enabled-trap2-nop-bug. After the trap the wave must
    // tell the runtime, and then halt.
    {"trap-does-nothing", with<TrapFault>, trapsToRuntime,
     [](Inst I) {
       return I.is(Valu | Vmem | Ds | Export) || I.Name == "s_endpgm";
     },
     always, Unbounded},
    {"trap-without-interrupt", with<TrapFault>, trapsToRuntime,
     [](Inst I) { return I.Name == "s_sethalt"; }, always, Unbounded,
     [](Inst I) { return spells(I, "MSG_INTERRUPT"); }},

    {"salu-sgpr-read", rdna4, writes<Salu, ordinarySgpr>,
     reads<Salu | Valu, ordinarySgpr>, readsWatchedSgpr, Unbounded,
     [](Inst I) { return I.is(Smem | Vmem) || DrainsSaluWrites(I); }},
    {"valu-sgpr-read", rdna4, writes<Valu, numberedSgpr>,
     reads<Valu, numberedSgpr>, readsWatchedSgpr, Unbounded,
     [](Inst I) {
       return I.is(Smem | Vmem) || DrainsValuSgprs(I) ||
              reads<Salu, numberedSgpr>(I);
     }},
    {"valu-vcc-read", rdna4, writes<Valu, named<Vcc>>, reads<Valu, named<Vcc>>,
     readsWatchedSgpr, Unbounded,
     [](Inst I) {
       return I.is(Smem | Vmem) || DrainsValuVcc(I) ||
              writes<Salu, named<Vcc>>(I) ||
              reads<Salu | Branch, named<Vcc>>(I);
     }},
};

} // namespace

ArrayRef<HazardRule> rdnaRules() { return Rules; }

} // namespace gfxsim::terms
