// Branches, calls, waits, messages and the hardware registers.

#include "Machine.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gfxsim {
namespace {

struct ControlForm : Form {
  Operand Destination, Source;
};

const ControlForm &operands(const Instruction &I) {
  return I.form<ControlForm>();
}

void nothing(Wave &, const Instruction &) {}

/// gfx12 keeps 48 bits of an address, and gives them without their sign (LLVM's
/// hasGetPCZeroExtension).
U64 readPc(const Wave &W) {
  return W.M.Cpu.isRdna4() ? field(W.Pc, 0, 48) : W.Pc;
}

U64 jumpTarget(const Wave &W, const Instruction &I) {
  U64 Target = W.read(operands(I).Source);
  return W.M.Cpu.isRdna4() ? SignExtend64<48>(Target) : Target;
}

void jump(Wave &W, U64 Target) {
  // llvm-project pull requests 198823 and 219206
  W.Waits.wait(Counter::Translation, 0);
  W.Pc = Target;
  W.trace(GroupClock::Step::Jump);
}

U64 branchTarget(const Wave &W, const Instruction &I) {
  return W.Pc + 4 * I64(I16(I.Immediate));
}

void branchIf(Wave &W, const Instruction &I, bool Taken) {
  if (I.Immediate == 0x3f && W.M.Cpu.has(Rdna1Hazards))
    W.M.fault(
        "hazard",
        "branch-offset: this processor mishandles a branch by 0x3f words");
  if (Taken)
    jump(W, branchTarget(W, I));
}

void setVgprMsbs(Wave &W, U8 Msbs) {
  W.VgprMsbs = Msbs;
  setField(W.Mode, FirstVgprMsb, 8, Msbs);
}

void changeFunction(Wave &W) {
  if (W.VgprMsbs)
    W.M.fault("vgpr-msb", "the VGPR MSBs must be zero at a call or return");
  W.Hazards.changeFunction();
}

void call(Wave &W, const Instruction &I, U64 Callee) {
  W.write(operands(I).Destination, W.Pc);
  changeFunction(W);
  W.enterFunction(Callee, W.Pc);
  jump(W, Callee);
}

void getPc(Wave &W, const Instruction &I) {
  W.write(operands(I).Destination, readPc(W));
  W.LastGetPc = &I;
  W.LastGetPcStep = W.Steps;
}

/// Whether a jump goes to the program counter plus a distance. That is no
/// return, even if it lands after a recursive call.
bool isRelative(Wave &W, const Instruction &Jump) {
  constexpr U64 LongestSequence = 8;
  const Instruction *I = W.LastGetPc;
  if (!I || W.Steps - W.LastGetPcStep > LongestSequence ||
      operands(*I).Destination.Reg != operands(Jump).Source.Reg)
    return false;
  auto InPair = [&](const RegisterRange &Range) {
    return Range.overlaps({operands(Jump).Source.Reg, 2});
  };
  // Only instructions that have just run are fetched.
  for (U64 Step = W.LastGetPcStep + 1; Step != W.Steps; ++Step) {
    I = W.M.Code.fetch(I->Address + I->Size);
    if (I->is(Branch) || I->Name.ends_with("pc_b64") ||
        I->Name == "s_call_b64" ||
        (any_of(I->Writes, InPair) && none_of(I->Reads, InPair)))
      return false;
  }
  return true;
}

void setPc(Wave &W, const Instruction &I) {
  U64 Target = jumpTarget(W, I);
  if (isRelative(W, I)) {
    W.Hazards.changeFunction();
  } else {
    changeFunction(W);
    W.leaveFunction(Target);
  }
  jump(W, Target);
}

void waitCounts(Wave &W, const Instruction &I) {
  U16 Bits = I.Immediate;
  unsigned Generation = W.M.Cpu.Generation;
  if (Generation >= 11) {
    W.Waits.wait(Counter::Load, field(Bits, 10, 6));
    W.Waits.wait(Counter::Lds, field(Bits, 4, 6));
    W.Waits.wait(Counter::Export, field(Bits, 0, 3));
    return;
  }
  W.Waits.wait(Counter::Load,
               field(Bits, 0, 4) | field(Bits, 14, Generation == 8 ? 0 : 2)
                                       << 4);
  W.Waits.wait(Counter::Lds, field(Bits, 8, Generation <= 9 ? 4 : 6));
  W.Waits.wait(Counter::Export, field(Bits, 4, 3));
}

template <Counter C> void waitOn(Wave &W, const Instruction &I) {
  const Operand &Extra = operands(I).Source;
  W.Waits.wait(C, I.Immediate + (Extra.isRegister() ? W.read(Extra) : 0));
}

template <Counter C> void waitWithLds(Wave &W, const Instruction &I) {
  W.Waits.wait(C, field(I.Immediate, 8, 6));
  W.Waits.wait(Counter::Lds, field(I.Immediate, 0, 6));
}

void waitIdle(Wave &W, const Instruction &) {
  for (unsigned C = 0; C < NumCounters; ++C)
    W.Waits.wait(Counter(C), 0);
}

/// Always succeeds. The wave first waits for everything but its stores.
void allocateVgprs(Wave &W, const Instruction &I) {
  for (unsigned C = 0; C < NumCounters; ++C)
    if (Counter(C) != Counter::Store)
      W.Waits.wait(Counter(C), 0);
  for (U64 N = W.read(operands(I).Source); N < W.Vectors.size(); ++N)
    W.Vectors[N].fill(junk(W.M.Settings.Seed, N));
  W.Scc = true;
}

void endProgram(Wave &W, const Instruction &) {
  finishExports(W, true);
  W.end();
}

enum HardwareRegister {
  ModeRegister = 1,
  TrapStatus = 3,
  MemoryBases = 15,
  FlatScratchLow = 20,
  FlatScratchHigh = 21,
  ClusterStatus = 28
};

/// The register that s_getreg or s_setreg names, if it is one that holds state.
U32 *stateRegister(Wave &W, unsigned Id) {
  if (Id == ModeRegister)
    return &W.Mode;
  if (Id == TrapStatus)
    return &W.TrapStatus;
  if (W.M.Cpu.Generation >= 10 &&
      (Id == FlatScratchLow || Id == FlatScratchHigh))
    return &W.Scalars[FlatScratch + Id - FlatScratchLow];
  return nullptr;
}

void getRegister(Wave &W, const Instruction &I) {
  unsigned Id = field(I.Immediate, 0, 6);
  // The others describe where and when the wave runs, which is arbitrary.
  U32 Value = junk(W.M.Settings.Seed, Id);
  if (const U32 *State = stateRegister(W, Id))
    Value = *State;
  else if (Id == ClusterStatus && W.M.Cpu.has(Cdna5))
    Value = W.ClusterStatus;
  else if (Id == MemoryBases)
    Value = SharedAperture >> 48 << 16 | PrivateAperture >> 48;
  W.write(operands(I).Destination, field(Value, field(I.Immediate, 6, 5),
                                         field(I.Immediate, 11, 5) + 1));
}

void setRegister(Wave &W, const Instruction &I) {
  U32 *State = stateRegister(W, field(I.Immediate, 0, 6));
  if (!State)
    return W.M.fault("unimplemented",
                     "gfx-sim does not implement this hardware register");
  U32 Data = W.read(operands(I).Source);
  setField(*State, field(I.Immediate, 6, 5), field(I.Immediate, 11, 5) + 1,
           Data);
  // Whichever field it names (LLVM's feature setreg-vgpr-msb-fixup)
  if (State == &W.Mode && W.M.Cpu.has(Cdna5))
    setVgprMsbs(
        W, field(W.M.Cpu.has(SetregMsbFault) ? Data : W.Mode, FirstVgprMsb, 8));
}

void setIndex(Wave &W, const Instruction &I) {
  setField(W.Scalars[M0], 0, 8, W.read(operands(I).Source));
}

void startIndexing(Wave &W, const Instruction &I) {
  setIndex(W, I);
  setField(W.Scalars[M0], 12, 4, I.Immediate >> 8);
  setField(W.Mode, IndexingOn, 1, 1);
}

void sendMessage(Wave &W, const Instruction &I) {
  constexpr unsigned DeallocateVgprs = 3, AllocateGeometry = 9;
  if (W.M.Cpu.Generation >= 11 && I.Immediate == DeallocateVgprs)
    return;
  W.Waits.issue(I, Counter::Scalar, Queue::Unordered);
  if (W.M.ShaderStage)
    W.M.Recorded["message." + utostr(W.Index)] +=
        hexWord(I.Immediate) +
        (I.Immediate == AllocateGeometry ? hexWord(W.Scalars[M0]) : "");
}

void readClock(Wave &W, const Instruction &I) {
  W.write(operands(I).Destination, W.Steps);
  W.Waits.issue(I, Counter::Scalar, Queue::Unordered);
}

void trap(Wave &W, const Instruction &I) {
  constexpr unsigned ToRuntime = 2, DebugTrap = 3;
  // The STATUS table of each manual, and AMDGPUUsage's "Trap Handler ABI"
  if (W.M.Object.Os != OperatingSystem::Hsa)
    W.M.fault("hazard",
              "trap-without-handler: outside HSA, s_trap may do nothing");
  else if (I.Immediate == ToRuntime && W.M.Cpu.Generation == 8 &&
           W.pair(0) != QueueAddress)
    W.M.fault("hazard", "trap-without-queue: the handler takes the queue's "
                        "address from s[0:1]");
  else if (I.Immediate != DebugTrap &&
           !(I.Immediate == ToRuntime && W.M.Cpu.has(TrapFault) &&
             !W.M.ignores("hazard")))
    W.M.fault("trap", "the program traps");
}

enum Uses : U8 {
  None = 0,
  /// The first operand is written.
  Result = 1,
  /// The next operand is read.
  Input = 2,
  ReadsVcc = 4,
  ReadsExec = 8,
  WritesM0 = 16,
};

struct ControlOp {
  StringLiteral Name;
  U32 Properties;
  unsigned Operands;
  void (*Execute)(Wave &, const Instruction &);
};

#define DO(Action)                                                             \
  []([[maybe_unused]] Wave &W, [[maybe_unused]] const Instruction &I) {        \
    Action;                                                                    \
  }

constexpr ControlOp ControlOps[] = {
    {"s_waitcnt", Wait, None, waitCounts},
    {"s_waitcnt_vmcnt", Wait, Input, waitOn<Counter::Load>},
    {"s_waitcnt_vscnt", Wait, Input, waitOn<Counter::Store>},
    {"s_waitcnt_lgkmcnt", Wait, Input, waitOn<Counter::Lds>},
    {"s_waitcnt_expcnt", Wait, Input, waitOn<Counter::Export>},
    {"s_wait_loadcnt", Wait, None, waitOn<Counter::Load>},
    {"s_wait_storecnt", Wait, None, waitOn<Counter::Store>},
    {"s_wait_samplecnt", Wait, None, waitOn<Counter::Sample>},
    {"s_wait_bvhcnt", Wait, None, waitOn<Counter::Ray>},
    {"s_wait_dscnt", Wait, None, waitOn<Counter::Lds>},
    {"s_wait_kmcnt", Wait, None, waitOn<Counter::Scalar>},
    {"s_wait_expcnt", Wait, None, waitOn<Counter::Export>},
    {"s_wait_loadcnt_dscnt", Wait, None, waitWithLds<Counter::Load>},
    {"s_wait_storecnt_dscnt", Wait, None, waitWithLds<Counter::Store>},
    {"s_wait_xcnt", Wait, None, waitOn<Counter::Translation>},
    {"s_wait_asynccnt", Wait, None, waitOn<Counter::Async>},
    {"s_wait_tensorcnt", Wait, None, waitOn<Counter::Tensor>},
    {"s_wait_idle", Wait, None, waitIdle},
    {"s_branch", Branch, None, DO(branchIf(W, I, true))},
    {"s_cbranch_scc0", Branch, None, DO(branchIf(W, I, !W.Scc))},
    {"s_cbranch_scc1", Branch, None, DO(branchIf(W, I, W.Scc))},
    {"s_cbranch_vccz", Branch, ReadsVcc, DO(branchIf(W, I, !W.laneMask(Vcc)))},
    {"s_cbranch_vccnz", Branch, ReadsVcc, DO(branchIf(W, I, W.laneMask(Vcc)))},
    {"s_cbranch_execz", Branch, ReadsExec, DO(branchIf(W, I, !W.exec()))},
    {"s_cbranch_execnz", Branch, ReadsExec, DO(branchIf(W, I, W.exec()))},
    {"s_getpc_b64", Salu, Result, getPc},
    {"s_setpc_b64", Salu, Input, setPc},
    {"s_swappc_b64", Salu, Result | Input, DO(call(W, I, jumpTarget(W, I)))},
    {"s_call_b64", Salu, Result, DO(call(W, I, branchTarget(W, I)))},
    {"s_addpc_b64", Salu, Input,
     DO(jump(W, W.Pc + W.read(operands(I).Source)))},
    {"s_get_shader_cycles_u64", Salu, Result,
     DO(W.write(operands(I).Destination, W.Steps))},
    // The immediate has the destination's bits last, and MODE has them first.
    {"s_set_vgpr_msb", 0, None,
     DO(setVgprMsbs(W, std::rotl(U8(I.Immediate), 2)))},
    {"s_endpgm", 0, None, endProgram},
    {"s_alloc_vgpr", Salu, Input, allocateVgprs},
    {"s_getreg_b32", Salu, Result, getRegister},
    {"s_setreg_b32", Salu, Input, setRegister},
    {"s_setreg_imm32_b32", Salu, Input, setRegister},
    {"s_round_mode", 0, None,
     DO(setField(W.Mode, RoundSingle, 4, I.Immediate))},
    {"s_denorm_mode", 0, None,
     DO(setField(W.Mode, DenormSingle, 4, I.Immediate))},
    {"s_set_gpr_idx_on", Salu, Input | WritesM0, startIndexing},
    {"s_set_gpr_idx_idx", Salu, Input | WritesM0, setIndex},
    {"s_set_gpr_idx_mode", 0, WritesM0,
     DO(setField(W.Scalars[M0], 12, 4, I.Immediate))},
    {"s_set_gpr_idx_off", 0, None, DO(setField(W.Mode, IndexingOn, 1, 0))},
    {"s_sendmsg", ReadsM0Early, None, sendMessage},
    {"s_sendmsg_rtn_b32", 0, Result, readClock},
    {"s_sendmsg_rtn_b64", 0, Result, readClock},
    {"s_memtime", Smem, Result, readClock},
    {"s_memrealtime", Smem, Result, readClock},
    {"s_dcache_inv", Smem, None, DO(W.M.Global.invalidateScalarCache())},
    {"s_dcache_inv_vol", Smem, None, DO(W.M.Global.invalidateScalarCache())},
    {"s_setprio", 0, None, DO(W.Priority = field(I.Immediate, 0, 2))},
    {"s_trap", 0, None, trap},
    {"s_sethalt", 0, None,
     DO(if (I.Immediate) W.M.fault("trap", "the program halts"))},
    {"s_sendmsghalt", 0, None, DO(W.M.fault("trap", "the program halts"))},
    {"s_code_end", 0, None,
     DO(W.M.fault("bad-jump", "control runs off the end of the code"))},
};

#undef DO

/// These change only timing, or state that the simulator does not have.
constexpr StringLiteral Hints[] = {"s_nop",
                                   "s_delay_alu",
                                   "s_clause",
                                   "s_waitcnt_depctr",
                                   "s_wait_event",
                                   "s_sleep",
                                   "s_sleep_var",
                                   "s_wakeup",
                                   "s_monitor_sleep",
                                   "s_setprio_inc_wg",
                                   "s_inst_prefetch",
                                   "s_set_inst_prefetch_distance",
                                   "s_icache_inv",
                                   "s_gl1_inv",
                                   "s_dcache_wb",
                                   "s_dcache_wb_vol",
                                   "s_incperflevel",
                                   "s_decperflevel",
                                   "s_ttracedata",
                                   "s_ttracedata_imm",
                                   "s_version",
                                   "s_prefetch_data",
                                   "s_prefetch_data_pc_rel",
                                   "s_prefetch_inst",
                                   "s_prefetch_inst_pc_rel",
                                   "s_buffer_prefetch_data"};

} // namespace

bool bindControl(Binder &B) {
  if (is_contained(Hints, B.Name)) {
    B.I.Execute = nothing;
    for (const Operand &Source : B.S.Operands)
      B.read(Source);
    if (B.Name == "s_nop")
      B.I.Cycles = B.I.WaitStates = field(B.I.Immediate, 0, 4) + 1;
    return true;
  }
  const ControlOp *Op = findByName(ControlOps, B.Name);
  if (!Op)
    return false;
  B.I.Execute = Op->Execute;
  B.I.Properties = Op->Properties;
  auto &F = B.makeForm<ControlForm>();
  if (Op->Operands & Result)
    F.Destination = B.write(B.S[0]);
  // A hardware register without a name is printed as a number, before the
  // source.
  if (Op->Operands & Input && !B.S.Operands.empty())
    F.Source =
        B.read(B.Name.starts_with("s_setreg") ? B.S.Operands.back()
                                              : B.S[Op->Operands & Result],
               B.Name == "s_addpc_b64" ? Type::Signed64 : Type::Int32);
  if (Op->Operands & (ReadsVcc | ReadsExec))
    B.read(B.laneMask(Op->Operands & ReadsVcc ? Vcc : Exec), Type::Int32,
           Role::Implicit);
  if (Op->Operands & WritesM0)
    B.write(Operand::registers(M0));
  if (B.Name == "s_sendmsg")
    B.read(Operand::registers(M0), Type::Int32, Role::Implicit);
  return true;
}

} // namespace gfxsim
