// Intrinsics that few programs use: the wave's own state, and odd instructions.

//===-- The floating-point environment -------------------------------------===//

// A field of a hardware register, as s_getreg and s_setreg name it.
class HardwareField<int register, int width> {
  int Value = !or(register, !shl(!sub(width, 1), 11));
}
defvar RoundingField = HardwareField<1, 4>.Value;
defvar ModeField = HardwareField<1, 23>.Value;
defvar WholeModeField = HardwareField<1, 24>.Value;
defvar ExceptionsField = HardwareField<3, 5>.Value;

def get_fpenv : Operation<i64, [], "llvm.get.fpenv", [Effect, AlwaysScalar]>;
def set_fpenv : Operation<void, [i64], "llvm.set.fpenv", [Effect]>;
def get_fpmode : Operation<i32, [], "llvm.get.fpmode", [Effect, AlwaysScalar]>;
def : Rule<(get_fpenv), (Tuple (S_GETREG_B32 ModeField), (S_GETREG_B32 ExceptionsField))>;
def : Rule<(set_fpenv $a), (Then (S_SETREG_B32 ModeField, (Lo $a)), (S_SETREG_B32 ExceptionsField, (Hi $a)))>;
def : Rule<(get_fpmode), (S_AND_B32 (S_GETREG_B32 WholeModeField), 0x87f3ff)>;

// Float and double each have a rounding mode. LLVM numbers the four pairs that
// agree 0 to 3, and the others from 8. Two tables of sixteen 4-bit entries
// translate, with that gap closed.
class TableEntry<int high, int low, dag index> {
  dag Value = (S_AND_B32 (Lo (S_LSHR_B64 (Tuple low, high), (S_LSHL_B32 index, 2))), 15);
}
defvar RoundingNumber = TableEntry<0x0c96f385, 0xeb24da71, (S_GETREG_B32 RoundingField)>.Value;
def get_rounding : Operation<i32, [], "llvm.get.rounding", [Effect, AlwaysScalar]>;
def set_rounding : Operation<void, [i32], "llvm.set.rounding", [Effect]>;
def : Rule<(get_rounding), (S_ADD_I32 RoundingNumber, (S_MIN_U32 (S_AND_B32 RoundingNumber, 12), 4))>;
def : Rule<(set_rounding $a),
           (S_SETREG_B32 RoundingField,
                         TableEntry<0xb73e62d9, 0x1c84a50f, (S_MIN_U32 $a, (S_ADD_I32 $a, -4))>.Value)>;

//===-- Clocks and messages ------------------------------------------------===//

def cycles : Direct<"llvm.readcyclecounter", i64, [], S_MEMTIME, [Effect, AlwaysScalar]>, MayBeMissing;
def : Rule<(cycles), (Tuple (S_GETREG_B32 HardwareField<29, 20>.Value), 0)>,
      Provided<[Gfx11]>, Except<[Gfx12]>, Fallback;
// The low dword counts as 0 if it wraps between two reads of the high one.
defvar HighBefore = (S_GETREG_B32:$before HardwareField<30, 32>.Value);
defvar LowCycles = (S_GETREG_B32 HardwareField<29, 32>.Value);
defvar HighAfter = (S_GETREG_B32:$after HardwareField<30, 32>.Value);
def : Rule<(cycles), (Then HighBefore, LowCycles, HighAfter, (S_CMP_EQ_U32 HighBefore, HighAfter),
                           (Tuple (S_CSELECT_B32 LowCycles, 0), HighAfter))>, Provided<[Gfx12]>, Fallback;
def steady_time : Direct<"llvm.readsteadycounter", i64, [], S_MEMREALTIME, [Effect, AlwaysScalar]>,
                  MayBeMissing;
def : Rule<(steady_time), (S_SENDMSG_RTN_B64 0x83)>, Fallback;

def answer_i32 : Direct<"llvm.amdgcn.s.sendmsg.rtn", i32, [i32], S_SENDMSG_RTN_B32, [Effect, AlwaysScalar]>;
def answer_i64 : Direct<"llvm.amdgcn.s.sendmsg.rtn", i64, [i32], S_SENDMSG_RTN_B64, [Effect, AlwaysScalar]>;
def trace_constant : Direct<"llvm.amdgcn.s.ttracedata.imm", void, [i16], S_TTRACEDATA_IMM, [Effect]>;
def trace_value : Operation<void, [i32], "llvm.amdgcn.s.ttracedata", [Effect]>;
def : Rule<(trace_value $a), (Then (Into<M0> $a), (S_TTRACEDATA))>;

//===-- Control ------------------------------------------------------------===//

def endpgm : Direct<"llvm.amdgcn.endpgm", void, [], S_ENDPGM, [Effect]>;

def barrier_signal : Direct<"llvm.amdgcn.s.barrier.signal", void, [i32], S_BARRIER_SIGNAL, [Effect]>;
def barrier_wait : Direct<"llvm.amdgcn.s.barrier.wait", void, [i16], S_BARRIER_WAIT, [Effect]>;
// SCC arrives late, and a wave that is alone in its group is the first.
def barrier_signal_first : Operation<i1, [i32], "llvm.amdgcn.s.barrier.signal.isfirst", [Effect, AlwaysScalar]>;
def : Rule<(barrier_signal_first Between<-16, 64>:$barrier),
           (Then (S_CMP_EQ_U32 0, 0), (S_BARRIER_SIGNAL_ISFIRST $barrier), (S_WAIT_KMCNT 0),
                 (ByWaveSize<S_CSELECT_B32, S_CSELECT_B64> -1, 0))>;
def barrier_state : Operation<i32, [i32], "llvm.amdgcn.s.get.barrier.state", [Effect, AlwaysScalar]>;
def : Rule<(barrier_state Between<-16, 64>:$barrier), (S_GET_BARRIER_STATE $barrier)>;

def sleep_for : Direct<"llvm.amdgcn.s.sleep.var", void, [i32], S_SLEEP_VAR, [Effect]>;
def await_export : Operation<void, [], "llvm.amdgcn.s.wait.event.export.ready", [Effect]>;
def : Rule<(await_export), (S_WAIT_EVENT 0)>, Except<[Gfx12]>;
def : Rule<(await_export), (S_WAIT_EVENT 2)>, Provided<[Gfx12]>;
def exiting_wave : Operation<i32, [], "llvm.amdgcn.pops.exiting.wave.id", [Effect, AlwaysScalar]>;
def : Rule<(exiting_wave), (S_MOV_B32 PopsExitingWaveId)>, Except<[Gfx8, Gfx11]>;

def wait_load : Direct<"llvm.amdgcn.s.wait.loadcnt", void, [i16], S_WAIT_LOADCNT, [Effect]>;
def wait_store : Direct<"llvm.amdgcn.s.wait.storecnt", void, [i16], S_WAIT_STORECNT, [Effect]>;
def wait_sample : Direct<"llvm.amdgcn.s.wait.samplecnt", void, [i16], S_WAIT_SAMPLECNT, [Effect]>;
def wait_bvh : Direct<"llvm.amdgcn.s.wait.bvhcnt", void, [i16], S_WAIT_BVHCNT, [Effect]>;
def wait_exp : Direct<"llvm.amdgcn.s.wait.expcnt", void, [i16], S_WAIT_EXPCNT, [Effect]>;
def wait_ds : Direct<"llvm.amdgcn.s.wait.dscnt", void, [i16], S_WAIT_DSCNT, [Effect]>;
def wait_km : Direct<"llvm.amdgcn.s.wait.kmcnt", void, [i16], S_WAIT_KMCNT, [Effect]>;
def dcache_inv_vol : Direct<"llvm.amdgcn.s.dcache.inv.vol", void, [], S_DCACHE_INV_VOL, [Effect]>;
def dcache_wb_vol : Direct<"llvm.amdgcn.s.dcache.wb.vol", void, [], S_DCACHE_WB_VOL, [Effect]>;

//===-- Memory -------------------------------------------------------------===//

def prefetch : Operation<void, [i64, i32], "llvm.amdgcn.s.prefetch.data", [Effect]>;
def : Rule<(prefetch $address, $lines), (S_PREFETCH_DATA (SAddr $address), (Src0 $lines))>;
def prefetch_buffer : Direct<"llvm.amdgcn.s.buffer.prefetch.data", void, [Words<4>, i32, i32],
                             S_BUFFER_PREFETCH_DATA, [Effect]>;

def ordered_add : Operation<i64, [i64, i64], "llvm.amdgcn.global.atomic.ordered.add.b64",
                            [Effect, WritesMemory, AlwaysDivergent]>;
def : Rule<(ordered_add $address, $a), (GLOBAL_ATOMIC_ORDERED_ADD_B64 (VAddr $address), (Data $a))>;

//===-- Lanes --------------------------------------------------------------===//

def bitreplicate : Direct<"llvm.amdgcn.s.bitreplicate", i64, [i32], S_BITREPLICATE_B64_B32, [AlwaysScalar]>;
def mask_wqm_i32 : Direct<"llvm.amdgcn.s.wqm", i32, [i32], S_WQM_B32, [AlwaysScalar]>;
def mask_quadmask_i32 : Direct<"llvm.amdgcn.s.quadmask", i32, [i32], S_QUADMASK_B32, [AlwaysScalar]>;
def mask_wqm_i64 : Direct<"llvm.amdgcn.s.wqm", i64, [i64], S_WQM_B64, [AlwaysScalar]>;
def mask_quadmask_i64 : Direct<"llvm.amdgcn.s.quadmask", i64, [i64], S_QUADMASK_B64, [AlwaysScalar]>;

foreach name = ["append", "consume"] in
  def ds_#name#_i32 : Operation<i32, [i32], "llvm.amdgcn.ds." # name, [Effect, WritesMemory, AlwaysDivergent]>;
def : Rule<(ds_append_i32 $address), (Then (Into<M0> $address), (DS_APPEND (Offset 0)))>;
def : Rule<(ds_consume_i32 $address), (Then (Into<M0> $address), (DS_CONSUME (Offset 0)))>;

// A wait for everything must follow at once, and gfx90a needs the count in an even register, such as the low
// half of a pair (CDNA2 ISA 11.4).
multiclass WaveSync<string name, Instruction instruction, bit counts> {
  def "" : Operation<void, !listsplat(i32, !add(counts, 1)), "llvm.amdgcn.ds.gws." # name,
                     [Effect, WritesMemory, AlwaysDivergent]>;
  defvar pattern = !con((!cast<Operation>(NAME)), !if(counts, (? $count), (?)));
  defvar step = !con((instruction), !if(counts, (? (Lo (Tuple $count, Omitted))), (?)));
  defvar wait = (S_WAITCNT 0);
  def : OnVectors<!con(pattern, (? $resource)),
                  (Then (Into<M0> (S_LSHL_B32 $resource, 16)), !con(step, (? 0)), wait)>;
  def : OnVectors<!con(pattern, (? imm:$resource)),
                  (Then (Into<M0> 0), !con(step, (? (and_i32 $resource, 0xffff))), wait)>;
}
defm gws_init : WaveSync<"init", DS_GWS_INIT, true>;
defm gws_barrier : WaveSync<"barrier", DS_GWS_BARRIER, true>;
defm gws_release_some : WaveSync<"sema.br", DS_GWS_SEMA_BR, true>;
defm gws_release_one : WaveSync<"sema.v", DS_GWS_SEMA_V, false>;
defm gws_release_all : WaveSync<"sema.release.all", DS_GWS_SEMA_RELEASE_ALL, false>;
defm gws_acquire : WaveSync<"sema.p", DS_GWS_SEMA_P, false>;

//===-- Arithmetic ---------------------------------------------------------===//

def from_half_f32 : Operation<f32, [i16], "llvm.convert.from.fp16">;
def from_half_f64 : Operation<f64, [i16], "llvm.convert.from.fp16">;
def to_half_f32 : Operation<i16, [f32], "llvm.convert.to.fp16">;
def to_half_f64 : Operation<i16, [f64], "llvm.convert.to.fp16">;
def : Rewrite<(from_half_f32 $a), (f16_to_f32 $a)>;
def : Rewrite<(from_half_f64 $a), (f32_to_f64 (f16_to_f32 $a))>;
def : Rewrite<(to_half_f32 $a), (f32_to_f16 $a)>;
def : Rewrite<(to_half_f64 $a), (f32_to_f16 (f64_to_odd_f32 $a))>;

def wide_u24 : Operation<i64, [i32, i32], "llvm.amdgcn.mul.u24">;
def wide_i24 : Operation<i64, [i32, i32], "llvm.amdgcn.mul.i24">;
def : Rewrite<(wide_u24 $a, $b), (pair (mul_u24 $a, $b), (mulhi_u24 $a, $b))>;
def : Rewrite<(wide_i24 $a, $b), (pair (mul_i24 $a, $b), (mulhi_i24 $a, $b))>;

def fdiv_fast : Operation<f32, [f32, f32], "llvm.amdgcn.fdiv.fast">;
def : Rewrite<(fdiv_fast $a, $b), (FewUlps (fdiv_f32 $a, $b))>;

multiclass ClampedRsq<ValueType type, FloatConstant least, FloatConstant most> {
  def "" : Operation<type, [type], "llvm.amdgcn.rsq.clamp">;
  def : Rewrite<(!cast<Operation>(NAME) $a),
                (Typed<"fmax", type>.Op (Typed<"fmin", type>.Op (Typed<"rsq", type>.Op $a), most), least)>;
}
defm rsq_clamp_f32 : ClampedRsq<f32, AsFloat<"-0x1.fffffep127">, AsFloat<"0x1.fffffep127">>;
defm rsq_clamp_f64 : ClampedRsq<f64, AsDouble<"-0x1.fffffffffffffp1023">, AsDouble<"0x1.fffffffffffffp1023">>;

def sixteenths : Direct<"llvm.amdgcn.cvt.off.f32.i4", f32, [i32], V_CVT_OFF_F32_I4>;
def qsad : Direct<"llvm.amdgcn.qsad.pk.u16.u8", i64, [i64, i32, i64], V_QSAD_PK_U16_U8>;
def mqsad : Direct<"llvm.amdgcn.mqsad.pk.u16.u8", i64, [i64, i32, i64], V_MQSAD_PK_U16_U8>;
def mqsad_wide : Direct<"llvm.amdgcn.mqsad.u32.u8", Words<4>, [i64, i32, Words<4>], V_MQSAD_U32_U8>;
