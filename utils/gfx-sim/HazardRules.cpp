// The hazards, from the manuals' tables of wait states (CDNA 4.5, RDNA3 5.6)
// and from the hardware faults that Mesa documents.

#include "Hazards.h"
#include "Processor.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace gfxsim {
namespace {

using Inst = const Instruction &;
using Range = const RegisterRange &;

// Processors.
template <unsigned N> bool generation(const Processor &Cpu, unsigned) {
  return Cpu.Generation == N;
}
template <Trait T> bool with(const Processor &Cpu, unsigned) {
  return Cpu.has(T);
}

// Registers.
bool anyRegister(Range) { return true; }
bool vgpr(Range R) { return R.isVector(); }
bool sgpr(Range R) { return !R.isVector(); }
template <Register Reg> bool named(Range R) {
  return R.overlaps({Reg, Reg == M0 ? 1 : 2});
}
template <Role Use> bool usedAs(Range R) { return R.Use == Use; }
bool sgprValue(Range R) { return sgpr(R) && R.Use != Role::CarryIn; }

// Instructions.
template <U32 AnyOf> bool is(Inst I) { return I.is(AnyOf); }
template <U32 AnyOf, bool (*Which)(Range)> bool writes(Inst I) {
  return I.is(AnyOf) && any_of(I.Writes, Which);
}
template <U32 AnyOf, bool (*Which)(Range)> bool reads(Inst I) {
  return I.is(AnyOf) && any_of(I.Reads, Which);
}
bool called(Inst I, StringRef Prefix) {
  return StringRef(I.Name).starts_with(Prefix);
}
bool spells(Inst I, StringRef Text) { return StringRef(I.Text).contains(Text); }
bool setsRegister(Inst I) { return called(I, "s_setreg"); }

/// Whether an instruction waits for a field of the dependency counter to be
/// zero.
template <unsigned First, unsigned Count> bool drains(Inst I) {
  return I.Name == "s_waitcnt_depctr" && field(I.Immediate, First, Count) == 0;
}
constexpr auto DrainsValu = drains<12, 4>, DrainsVmemReads = drains<2, 3>,
               DrainsSaluWrites = drains<0, 1>;

bool waitsForAll(Inst I) { return I.Name == "s_waitcnt" && I.Immediate == 0; }

bool storesWideData(Inst I) {
  bool OffsetInSgpr = spells(I, "buffer_") && count_if(I.Reads, sgpr) > 1;
  return I.is(Vmem) && !I.is(Image) && !OffsetInSgpr &&
         any_of(I.Reads, [](Range R) {
           return R.Use == Role::StoreData && R.Count > 2;
         });
}

// Pairs.
bool overlap(ArrayRef<RegisterRange> Written, ArrayRef<RegisterRange> Used,
             bool (*Which)(Range)) {
  return any_of(Used, [&](Range U) {
    return Which(U) && any_of(Written, [&](Range R) { return R.overlaps(U); });
  });
}
bool always(const Pair &) { return true; }
template <bool (*Which)(Range)> bool readAfterWrite(const Pair &P) {
  return overlap(P.First.Writes, P.Second.Reads, Which);
}
template <bool (*Which)(Range)> bool writeAfterRead(const Pair &P) {
  return overlap(P.Second.Writes, P.First.Reads, Which);
}
bool writeAfterWrite(const Pair &P) {
  return overlap(P.First.Writes, P.Second.Writes, anyRegister);
}

constexpr Gap states(U32 Count) { return {.States = Count}; }
constexpr Gap Unbounded;

constexpr HazardRule Rules[] = {
    {"valu-sgpr-vmem", generation<9>, writes<Valu, sgpr>, is<Vmem>,
     readAfterWrite<sgpr>, states(5)},
    {"valu-sgpr-lane-select", generation<9>, writes<Valu, sgpr>, is<LaneAccess>,
     readAfterWrite<usedAs<Role::LaneSelect>>, states(4)},
    {"valu-vcc-div-fmas", generation<9>, writes<Valu, named<Vcc>>,
     [](Inst I) { return called(I, "v_div_fmas"); }, always, states(4)},
    {"valu-mask-zero-flag", generation<9>,
     [](Inst I) {
       return writes<Valu, named<Vcc>>(I) || writes<Valu, named<Exec>>(I);
     },
     [](Inst I) {
       return I.is(Valu) && (spells(I, "src_vccz") || spells(I, "src_execz"));
     },
     always, states(5)},
    {"valu-vgpr-dpp", generation<9>, writes<Valu, vgpr>, is<Dpp>,
     readAfterWrite<vgpr>, states(2)},
    {"valu-exec-dpp", generation<9>, writes<Valu, named<Exec>>, is<Dpp>, always,
     states(5)},
    {"setreg", generation<9>, setsRegister,
     [](Inst I) { return setsRegister(I) || called(I, "s_getreg"); },
     [](const Pair &P) {
       return field(P.First.Immediate ^ P.Second.Immediate, 0, 6) == 0;
     },
     states(2)},
    {"salu-m0", generation<9>, writes<Salu, named<M0>>, is<ReadsM0Early>,
     always, states(1)},
    {"store-data", generation<9>, storesWideData, writes<Valu, vgpr>,
     [](const Pair &P) {
       return P.Between.States < (P.Cpu.has(ForwardingHazards) ? 2 : 1) &&
              writeAfterRead<usedAs<Role::StoreData>>(P);
     },
     states(2)},
    {"dot-result", with<UnifiedFile>, is<Dot>, is<Valu | Vmem | Ds>,
     [](const Pair &P) {
       if (P.First.Name != P.Second.Name)
         return readAfterWrite<vgpr>(P) ||
                (P.Second.is(Valu) && writeAfterWrite(P));
       return readAfterWrite<usedAs<Role::Plain>>(P);
     },
     states(3)},

    {"valu-sgpr-valu", with<ForwardingHazards>, writes<Valu, sgpr>,
     reads<Valu, sgprValue>, readAfterWrite<sgprValue>, states(2)},
    {"valu-exec-lane", with<ForwardingHazards>, writes<Valu, named<Exec>>,
     is<LaneAccess>, always, states(4)},
    {"valu-vgpr-readlane", with<ForwardingHazards>, writes<Valu, vgpr>,
     is<LaneAccess>, readAfterWrite<vgpr>, states(1)},
    {"shifted-result", with<ForwardingHazards>, is<ShiftsResult>, is<Valu>,
     readAfterWrite<vgpr>, states(1)},
    {"trans-forwarding", with<ForwardingHazards>, is<Transcendental>,
     [](Inst I) { return I.is(Valu) && !I.is(Transcendental); },
     readAfterWrite<vgpr>, states(1)},
    {"valu-permlane-swap", with<Cdna4>, writes<Valu, vgpr>, is<Permlane>,
     readAfterWrite<vgpr>, states(2)},

    {"vmem-sgpr-scalar-write", with<Rdna1Hazards>, is<Vmem | Ds>,
     writes<Salu | Smem, sgpr>,
     [](const Pair &P) {
       return writeAfterRead<sgpr>(P) || any_of(P.Second.Writes, named<Exec>);
     },
     Unbounded,
     [](Inst I) { return I.is(Valu) || waitsForAll(I) || DrainsVmemReads(I); }},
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
       return DrainsSaluWrites(I) ||
              (I.is(Valu) && any_of(I.Writes, [](Range R) {
                 return sgpr(R) && !named<Exec>(R);
               }));
     }},
    {"cmpx-permlane",
     [](const Processor &Cpu, unsigned) {
       return Cpu.has(Rdna1Hazards) || Cpu.Generation == 11;
     },
     writes<Valu, named<Exec>>, is<Permlane>, always, Unbounded,
     [](Inst I) { return I.is(Valu) && !I.is(Permlane) && I.Name != "v_nop"; }},

    {"trans-use",
     with<TransUseHazard>,
     is<Transcendental>,
     reads<Valu, vgpr>,
     readAfterWrite<vgpr>,
     {.Valus = 6, .Transcendentals = 2},
     [](Inst I) { return I.is(Vmem | Ds | Export) || DrainsValu(I); }},
};

static_assert(std::size(Rules) <= 64,
              "an instruction has one bit for each rule");

} // namespace

ArrayRef<HazardRule> hazardRules() { return Rules; }

} // namespace gfxsim
