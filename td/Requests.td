// What becomes of each target feature and `amdgpu-*` attribute that llc knows.
// The features that are obeyed are the modes of Features.td.

//===-- Target features ----------------------------------------------------===//

// A processor has the features if it meets all of `when` and none of `unless`;
// with `when` empty, none has. To say what is so is always accepted.
class TargetFeatures<list<string> names, list<Condition> when, list<Condition> unless> {
  list<string> Names = names;
  list<Condition> When = when;
  list<Condition> Unless = unless;
  bit MayAdd = false;    // "+name" is accepted on a processor that lacks it.
  bit MayRemove = false; // "-name" is accepted on one that has it.
  bit NamesInstructions = false;
}

// Instructions. Those that the processor lacks are refused where they are used,
// but selection cannot be told to avoid those that it has.
class Offers<list<string> names, list<Condition> when, list<Condition> unless = []>
    : TargetFeatures<names, when, unless> {
  let MayAdd = true;
  let NamesInstructions = true;
}

// Instructions that only an intrinsic brings about, so there is nothing to avoid.
class OnRequest<list<string> names, list<Condition> when, list<Condition> unless = []>
    : Offers<names, when, unless> {
  let MayRemove = true;
}

// Something that code must allow for. It is done where the processor needs it, and
// nowhere else.
class Demands<list<string> names, list<Condition> when, list<Condition> unless = []>
    : TargetFeatures<names, when, unless> {
  let MayRemove = true;
}

// A property that encodings or the ABI rest on.
class Fixed<list<string> names, list<Condition> when, list<Condition> unless = []>
    : TargetFeatures<names, when, unless>;

// Code means the same either way.
class HarmlessFeatures<list<string> names> : TargetFeatures<names, [], []> {
  let MayAdd = true;
  let MayRemove = true;
}

def : Offers<["16-bit-insts", "ci-insts", "dpp", "flat-address-space", "fp64", "gfx8-insts",
              "int-clamp-insts", "inv-2pi-inline-imm", "unaligned-buffer-access"], [Everywhere]>;
def : Offers<["add-no-carry-insts", "aperture-regs", "flat-global-insts", "flat-inst-offsets",
              "flat-scratch-insts", "gfx9-insts", "vop3p"], [Gfx9]>;
def : Offers<["gfx7-gfx8-gfx9-insts"], [Everywhere], [Gfx10]>;
def : Offers<["gfx90a-insts", "dpp-64bit", "flat-buffer-global-fadd-f64-inst", "fmacf64-inst"], [Gfx90a]>;
def : Offers<["gfx940-insts", "lshl-add-u64-inst"], [Gfx940]>;
def : Offers<["gfx950-insts", "ashr-pk-insts", "bf16-cvt-insts", "bitop3-insts",
              "cvt-pk-f16-f32-inst", "minimum3-maximum3-pkf16"], [Gfx950]>;
def : Offers<["gfx10-insts", "atomic-fmin-fmax-flat-f32", "atomic-fmin-fmax-global-f32", "g16",
              "no-sdst-cmpx", "nsa-encoding", "vop3-literal"], [Gfx10]>;
def : Offers<["gfx10-3-insts", "gfx10_b-encoding"], [Gfx103]>;
def : Offers<["gfx11-insts", "partial-nsa-encoding", "vopd"], [Gfx11]>;
def : Offers<["dpp-src1-sgpr", "salu-float"], [Gfx115]>;
def : Offers<["gfx12-insts", "ieee-minimum-maximum-insts", "minimum3-maximum3-f16",
              "pseudo-scalar-trans", "scalar-dwordx3-loads"], [Gfx12]>;
def : Offers<["sdwa", "sdwa-omod", "sdwa-scalar", "sdwa-sdst"], [Sdwa]>;
def : Offers<["mad-mix-insts"], [MadMix]>;
def : Offers<["fma-mix-insts"], [FmaMix]>;
def : Offers<["mai-insts"], [Accumulators]>;
def : Offers<["dl-insts"], [V_XNOR_B32]>;
def : Offers<["mad-mac-f32-insts"], [V_MAD_F32]>;
def : Offers<["minimum3-maximum3-f32"], [V_MINIMUM3_F32]>;
def : Offers<["atomic-fadd-no-rtn-insts"], [GLOBAL_ATOMIC_ADD_F32]>;
def : Offers<["atomic-fadd-rtn-insts"], [PackedItemIds, GLOBAL_ATOMIC_ADD_F32]>;
def : Offers<["flat-atomic-fadd-f32-inst"], [FLAT_ATOMIC_ADD_F32]>;
def : Offers<["atomic-fmin-fmax-flat-f64", "atomic-fmin-fmax-global-f64"], [GLOBAL_ATOMIC_MIN_F64]>;
def : Offers<["atomic-buffer-global-pk-add-f16-no-rtn-insts"], [Gfx908], [Gfx90a]>;
def : Offers<["atomic-buffer-global-pk-add-f16-insts"], [PackedItemIds, GLOBAL_ATOMIC_PK_ADD_F16]>;
def : Offers<["atomic-ds-pk-add-16-insts", "atomic-flat-pk-add-16-insts",
              "atomic-global-pk-add-bf16-inst"], [GLOBAL_ATOMIC_PK_ADD_BF16]>;
def : Offers<["atomic-buffer-pk-add-bf16-inst"], [BUFFER_ATOMIC_PK_ADD_BF16]>;

def : OnRequest<["cube-insts", "cvt-pknorm-vop2-insts", "lerp-inst", "qsad-insts", "sad-insts"], [Everywhere]>;
def : OnRequest<["a16", "cvt-norm-insts", "cvt-pknorm-vop3-insts"], [Gfx9]>;
def : OnRequest<["bf8-cvt-scale-insts", "dot13-insts", "f16bf16-to-fp6bf6-cvt-scale-insts",
                 "f32-to-f16bf16-cvt-sr-insts", "fp4-cvt-scale-insts", "fp6bf6-cvt-scale-insts",
                 "fp8-cvt-scale-insts", "permlane16-swap", "permlane32-swap", "prng-inst"], [Gfx950]>;
def : OnRequest<["dot1-insts", "dot2-insts"], [V_DOT2_I32_I16]>;
def : OnRequest<["dot3-insts", "dot4-insts"], [Gfx908]>;
def : OnRequest<["dot7-insts", "dot10-insts"], [DotProducts]>;
def : OnRequest<["dot8-insts", "dot9-insts"], [Gfx11]>;
def : OnRequest<["dot11-insts", "bvh-dual-bvh-8-insts", "shader-cycles-hi-lo-registers"], [Gfx12]>;
def : OnRequest<["dot12-insts"], [V_DOT2_F32_BF16]>;
def : OnRequest<["dpp8", "mimg-r128"], [Gfx10]>;
def : OnRequest<["fp8-conversion-insts"], [Fp8]>;
def : OnRequest<["fp8-insts"], [Fp8, Accumulators]>;
def : OnRequest<["xf32-insts"], [Xf32]>;
def : OnRequest<["image-insts"], [Images]>;
def : OnRequest<["extended-image-insts"], [ExtendedImages]>;
def : OnRequest<["gfx10_a-encoding"], [RayTracing]>;
def : OnRequest<["gws"], [Everywhere], [Gfx12]>;
def : OnRequest<["gds"], [GlobalDataShare]>;
def : OnRequest<["s-memrealtime", "s-memtime-inst"], [Everywhere], [Gfx11]>;
def : OnRequest<["vmem-to-lds-load-insts"], [Gfx9], [Gfx11]>;
def : OnRequest<["shader-cycles-register"], [Gfx103], [Gfx12]>;
// Of Generations/, or of processors that have no record.
def : OnRequest<["add-min-max-insts", "add-sub-u64-insts", "bf16-pk-insts", "bf16-trans-insts",
                 "clusters", "fma-mix-bf16-insts", "fp8e5m3-insts", "gfx1250-insts",
                 "lds-barrier-arrive-atomic", "mad-u32-inst", "mcast-load-insts", "min3-max3-pkf16",
                 "pk-add-min-max-insts", "s-wakeup-barrier-inst", "setprio-inc-wg-inst",
                 "tanh-insts", "tensor-cvt-lut-insts", "transpose-load-f4f6-insts",
                 "vmem-pref-insts"], []>;

// Elsewhere it would change the ABI: the stack pointer would count a lane's bytes.
def : Demands<["enable-flat-scratch"], [ArchitectedScratch]>;
def : Demands<["flat-segment-offset-bug", "inst-fwd-prefetch-bug", "lds-branch-vmem-war-hazard",
               "lds-misaligned-bug", "negative-unaligned-scratch-offset-bug", "nsa-clause-bug",
               "nsa-to-vmem-bug", "offset-3f-bug", "smem-to-vector-write-hazard",
               "vcmpx-exec-war-hazard", "vmem-to-scalar-write-hazard"], [Gfx10], [Gfx103]>;
def : Demands<["mad-intra-fwd-bug", "msaa-load-dst-sel-bug", "priv-enabled-trap2-nop-bug",
               "valu-trans-use-hazard"], [Gfx11], [Gfx115]>;
def : Demands<["cvt-fp8-vop1-bug"], [Gfx940, Fp8], [Gfx950]>;
def : Demands<["d16-write-vgpr32", "max-hard-clause-length-32"], [Gfx11]>;
def : Demands<["image-gather4-d16-bug"], [Gfx9], [Gfx90a, Gfx10]>;
def : Demands<["max-hard-clause-length-63"], [Gfx10], [Gfx11]>;
def : Demands<["mfma-inline-literal-bug"], [Gfx908], [Gfx90a]>;
def : Demands<["negative-scratch-offset-bug"], [Gfx9], [Gfx10]>;
def : Demands<["required-export-priority"], [ExportPriorityFault]>;
def : Demands<["restricted-soffset", "waits-before-system-scope-stores"], [Gfx12]>;
def : Demands<["user-sgpr-init16-bug"], [UserSgprInitFault]>;
def : Demands<["vcmpx-permlane-hazard"], [PermlaneFault]>;
def : Demands<["vgpr-align2"], [Gfx90a]>;
// Of Generations/, or of processors that have no record.
def : Demands<["image-store-d16-bug", "setreg-vgpr-msb-fixup", "sgpr-init-bug",
               "trig-reduced-range", "wait-xcnt"], []>;

def : Fixed<["gfx9", "gcn3-encoding", "r128-a16"], [Gfx9], [Gfx10]>;
def : Fixed<["gfx10"], [Gfx10], [Gfx11]>;
def : Fixed<["gfx11"], [Gfx11], [Gfx12]>;
def : Fixed<["gfx12", "default-component-broadcast"], [Gfx12]>;
def : Fixed<["default-component-zero", "vmem-write-vgpr-in-order"], [Everywhere], [Gfx12]>;
def : Fixed<["no-data-dep-hazard", "vscnt"], [Gfx10]>;
def : Fixed<["addressablelocalmemorysize65536"], [Everywhere], [Gfx950]>;
def : Fixed<["addressablelocalmemorysize163840"], [Gfx950]>;
def : Fixed<["agent-scope-fine-grained-remote-memory-atomics"], [GLOBAL_ATOMIC_PK_ADD_BF16]>;
def : Fixed<["memory-atomic-fadd-f32-denormal-support"], [FLAT_ATOMIC_ADD_F32]>;
def : Fixed<["architected-flat-scratch"], [ArchitectedScratch]>;
def : Fixed<["architected-sgprs"], [ArchitectedGroupIds]>;
def : Fixed<["back-off-barrier"], [Gfx9], [BarrierNeedsDrain]>;
def : Fixed<["kernarg-preload"], [KernargPreload]>;
def : Fixed<["packed-tid"], [PackedItemIds]>;
def : Fixed<["sramecc-support"], [SupportsSramEcc]>;
def : Fixed<["xnack-support"], [SupportsXnack]>;
// Of Generations/, or of processors that have no record.
def : Fixed<["1024-addressable-vgprs", "45-bit-num-records-buffer-resource", "64-bit-literals",
             "addressablelocalmemorysize32768", "addressablelocalmemorysize327680",
             "globally-addressable-scratch", "sea-islands", "southern-islands",
             "unpacked-d16-vmem", "volcanic-islands", "wavefrontsize16"], []>;

// Choices among llc's passes and forms, and speeds.
def : HarmlessFeatures<["allocate1_5xvgprs", "block-vgpr-csr", "enable-ds128", "fast-denormal-f32",
                        "fast-fmaf", "flat-for-global", "fmaf", "full-rate-64-ops",
                        "half-rate-64-ops", "ldsbankcount16", "ldsbankcount32", "load-store-opt",
                        "point-sample-accel", "promote-alloca", "si-scheduler", "true16"]>;
// Leave to do what is not done anyway, and instructions that are never chosen.
def : HarmlessFeatures<["assembler-permissive-wavesize", "atomic-csub-no-rtn-insts",
                        "auto-waitcnt-before-barrier", "dot5-insts", "dot6-insts", "ds-src2-insts",
                        "emulated-system-scope-atomics", "flat-gvs-mode", "get-wave-id-inst",
                        "max-private-element-size-4", "max-private-element-size-8",
                        "max-private-element-size-16", "movrel", "pk-fmac-f16-inst",
                        "relaxed-buffer-oob-mode", "safe-cu-prefetch", "safe-smem-prefetch",
                        "scalar-atomics", "scalar-flat-scratch-insts", "scalar-stores", "sdwa-mav",
                        "sdwa-out-mods-vopc", "unaligned-ds-access", "unaligned-scratch-access",
                        "unsafe-ds-offset-folding", "vgpr-index-mode"]>;
// The results of a sparse load always start as zero, and a generic processor always
// needs code object 6.
def : HarmlessFeatures<["enable-prt-strict-null", "requires-cov6"]>;
// Obeyed by the driver, which adds a listing.
def : HarmlessFeatures<["DumpCode", "dumpcode"]>;

//===-- Attributes, without "amdgpu-" --------------------------------------===//

class Attributes<list<string> names> { list<string> Names = names; }
class ObeyedAttributes<list<string> names> : Attributes<names>;
class HarmlessAttributes<list<string> names> : Attributes<names>;
// With the value `idle`, it asks for nothing.
class RefusedAttribute<string name, string idle = "false"> : Attributes<[name]> {
  string Idle = idle;
}

def : ObeyedAttributes<["32bit-address-high-bits", "color-export", "depth-export", "dx10-clamp",
                        "flat-work-group-size", "git-ptr-high", "ieee", "implicitarg-num-bytes",
                        "lds-size", "max-num-workgroups", "num-sgpr", "num-vgpr", "ps-wqm-outputs",
                        "unsafe-fp-atomics", "waves-per-eu"]>;
def : ObeyedAttributes<["cluster-dims", "dynamic-vgpr-block-size", "gds-size"]>;
def : ObeyedAttributes<["agpr-alloc", "no-completion-action", "no-default-queue", "no-dispatch-id",
                        "no-dispatch-ptr", "no-flat-scratch-init", "no-heap-ptr", "no-hostcall-ptr",
                        "no-implicitarg-ptr", "no-multigrid-sync-arg", "no-queue-ptr",
                        "no-workgroup-id-x", "no-workgroup-id-y", "no-workgroup-id-z",
                        "no-workitem-id-x", "no-workitem-id-y", "no-workitem-id-z"]>;

// Promises that go unused.
def : HarmlessAttributes<["no-agpr", "no-cluster-id-x", "no-cluster-id-y",
                          "no-cluster-id-z", "no-lds-kernel-id"]>;
// Tuning of llc's passes. Hazards are avoided whatever these say.
def : HarmlessAttributes<["hard-clause-length-limit", "max-memory-cluster-dwords", "memory-bound",
                          "nsa-threshold", "post-ra-direction", "prealloc-sgpr-spill-vgprs",
                          "promote-alloca-to-vector-max-regs", "promote-alloca-to-vector-vgpr-ratio",
                          "sched-strategy", "sgpr-hazard-boundary-cull", "sgpr-hazard-mem-wait-cull",
                          "sgpr-hazard-mem-wait-cull-threshold", "sgpr-hazard-wait",
                          "unroll-threshold", "wave-limiter", "wave-priority-threshold"]>;

def : RefusedAttribute<"expand-waitcnt-profiling">;
def : RefusedAttribute<"hidden-argument">;
