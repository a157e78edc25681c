// Branches, calls, waits, barriers, messages and hardware registers.

def S_BRANCH : Jump<[], [GFX9<0x2>, GFX11<0x20>], [IsJump]>;
def S_CBRANCH_SCC0 : Jump<[UsesScc], [GFX9<0x4>, GFX11<0x21>]>;
def S_CBRANCH_SCC1 : Jump<[UsesScc], [GFX9<0x5>, GFX11<0x22>]>;
def S_CBRANCH_VCCZ : Jump<[UsesVcc], [GFX9<0x6>, GFX11<0x23>]>;
def S_CBRANCH_VCCNZ : Jump<[UsesVcc], [GFX9<0x7>, GFX11<0x24>]>;
def S_CBRANCH_EXECZ : Jump<[UsesExec], [GFX9<0x8>, GFX11<0x25>]>;
def S_CBRANCH_EXECNZ : Jump<[UsesExec], [GFX9<0x9>, GFX11<0x26>]>;

def : Opposites<S_CBRANCH_SCC0, S_CBRANCH_SCC1>;
def : Opposites<S_CBRANCH_VCCZ, S_CBRANCH_VCCNZ>;
def : Opposites<S_CBRANCH_EXECZ, S_CBRANCH_EXECNZ>;

def S_ENDPGM : Instruction<Branch, Sopp, [], [], [GFX9<0x1>, GFX11<0x30>], [SideEffects, IsJump, EndsProgram]>;

// Calls and returns list their arguments and results after their own operands.
defvar CodeAddress = [Operand<Src0, B64, [Sgpr]>];
def S_GETPC_B64 : SOP<B64, [], [GFX9<0x1c>, GFX10<0x1f>, GFX11<0x47>]>;
def S_SETPC_B64 : Instruction<Branch, Sop1, [], CodeAddress,
    [GFX9<0x1d>, GFX10<0x20>, GFX11<0x48>], [SideEffects, IsJump, Variadic]>;
def S_SWAPPC_B64 : Instruction<SALU, Sop1, [ScalarResult<B64>], CodeAddress,
    [GFX9<0x1e>, GFX10<0x21>, GFX11<0x49>], [SideEffects, IsCall, Variadic]>;

// Waits.
def S_NOP : SOPP<Sopp, [GFX9<0x0>]>;
def S_WAITCNT : SOPP<SoppCounts, [GFX9<0xc>, GFX11<0x9>, GFX12<Gone>]>;
def S_WAITCNT_VSCNT : SOPP<SopkWait, [GFX10<0x17>, GFX11<0x18>, GFX12<Gone>]>;
def S_WAITCNT_EXPCNT : SOPP<SopkWait, [GFX10<0x19>, GFX11<0x1a>, GFX12<Gone>]>;
def S_WAITCNT_LGKMCNT : SOPP<SopkWait, [GFX10<0x1a>, GFX11<0x1b>, GFX12<Gone>]>;
def S_WAITCNT_DEPCTR : SOPP<SoppHex, [GFX10<0x23>, GFX11<0x8>, GFX12<0x8, "s_wait_alu">]>;
def S_WAIT_EVENT : SOPP<SoppHex, [GFX11<0xb>]>;
def S_WAIT_LOADCNT : SOPP<SoppHex, [GFX12<0x40>]>;
def S_WAIT_STORECNT : SOPP<SoppHex, [GFX12<0x41>]>;
def S_WAIT_SAMPLECNT : SOPP<SoppHex, [GFX12<0x42>]>;
def S_WAIT_BVHCNT : SOPP<SoppHex, [GFX12<0x43>]>;
def S_WAIT_EXPCNT : SOPP<SoppHex, [GFX12<0x44>]>;
def S_WAIT_DSCNT : SOPP<SoppHex, [GFX12<0x46>]>;
def S_WAIT_KMCNT : SOPP<SoppHex, [GFX12<0x47>]>;
def S_WAIT_LOADCNT_DSCNT : SOPP<SoppHex, [GFX12<0x48>]>;
def S_WAIT_STORECNT_DSCNT : SOPP<SoppHex, [GFX12<0x49>]>;

// No base instruction set has this; Generations/ gives it a number.
def S_SET_VGPR_MSB : SOPP<SoppHex, []>;

// Hints.
def S_DELAY_ALU : SOPP<SoppDelay, [GFX11<0x7>]>;
def S_CLAUSE : SOPP<SoppHex, [GFX10<0x21>, GFX11<0x5>]>;
def S_INST_PREFETCH : SOPP<SoppHex, [GFX10<0x20>, GFX11<0x4, "s_set_inst_prefetch_distance">, GFX12<Gone>]>;
def S_SLEEP : SOPP<Sopp, [GFX9<0xe>, GFX11<0x3>]>;
def S_SLEEP_VAR : Instruction<SALU, Sop1, [], ScalarSources<[B32]>.List, [GFX12<0x58>], [SideEffects]>;
def S_SETPRIO : SOPP<Sopp, [GFX9<0xf>, GFX11<0x35>]> { let Traits = [SideEffects, IsBoundary]; }
def S_CODE_END : Bare<[GFX10<0x1f>]>;

// Barriers. Of the split kind, the group's own is number -1: all ones.
let Traits = [SideEffects, IsBarrier] in {
  def S_BARRIER : Bare<[GFX9<0xa>, GFX11<0x3d>, GFX12<Gone>]>;
  def S_BARRIER_SIGNAL : Instruction<Sequencer, Sop1, [], [Operand<Src0, B32, [Inline]>], [GFX12<0x4e>]>;
}
// These two answer as a message does. In a group of one wave, SCC stays as it is.
def S_BARRIER_SIGNAL_ISFIRST : Instruction<Sequencer, Sop1, [], [Operand<Src0, B32, [Inline]>],
    [GFX12<0x4f>], [SideEffects, IsBarrier, SendsMessage]> {
  let Reads = [UsesScc];
  let Writes = [UsesScc];
}
def S_GET_BARRIER_STATE : Instruction<SALU, Sop1, [ScalarResult<B32>], [Operand<Src0, B32, [Inline]>],
    [GFX12<0x50>], [SideEffects, SendsMessage]>;
def S_BARRIER_WAIT : SOPP<Sopp, [GFX12<0x14>]>;

// Changes how many vector registers the wave has, once it is idle. SCC says whether that worked.
def S_ALLOC_VGPR : Instruction<SALU, Sop1, [], ScalarSources<[B32]>.List, [GFX12<0x53>], [SideEffects]> {
  let Writes = [UsesScc];
}

// Messages and traps.
let Reads = [UsesM0, UsesExec], Traits = [SideEffects, SendsMessage] in {
  def S_SENDMSG : SOPP<SoppMessage, [GFX9<0x10>, GFX11<0x36>]>;
  def S_SENDMSGHALT : SOPP<SoppMessage, [GFX9<0x11>, GFX11<0x37>]>;
}
let Traits = [SideEffects, SendsMessage] in {
  def S_SENDMSG_RTN_B32 : Instruction<SALU, Sop1Message, [ScalarResult<B32>], [Bitfield<Imm>], [GFX11<0x4c>]>;
  def S_SENDMSG_RTN_B64 : Instruction<SALU, Sop1Message, [ScalarResult<B64>], [Bitfield<Imm>], [GFX11<0x4d>]>;
}
def S_TRAP : SOPP<Sopp, [GFX9<0x12>, GFX11<0x10>]>;
def S_SETHALT : SOPP<Sopp, [GFX9<0xd>, GFX11<0x2>]>;
def S_INCPERFLEVEL : SOPP<Sopp, [GFX9<0x14>, GFX11<0x38>]>;
def S_DECPERFLEVEL : SOPP<Sopp, [GFX9<0x15>, GFX11<0x39>]>;
def S_ICACHE_INV : Bare<[GFX9<0x13>, GFX11<0x3c>]>;
def S_TTRACEDATA_IMM : SOPP<SoppHex, [GFX10<0x28>, GFX11<0x3b>]>;
def S_TTRACEDATA : Bare<[GFX9<0x16>, GFX11<0x3a>]> { let Reads = [UsesM0]; }

// Hardware registers. The number is register | first bit << 6 | (bits - 1) << 11.
def S_GETREG_B32 : Instruction<SALU, SopkRegister, [ScalarResult<B32>], [Bitfield<Imm>],
    [GFX9<0x11>, GFX10<0x12>, GFX11<0x11>], [SideEffects]> {
  let Reads = [UsesMode];
}
let Writes = [UsesMode] in {
  def S_SETREG_B32 : Instruction<SALU, SopkRegister, [], [Bitfield<Imm>, Operand<Src0, B32, [Sgpr]>],
      [GFX9<0x12>, GFX10<0x13>, GFX11<0x12>], [SideEffects]>;
  def S_SETREG_IMM32_B32 : Instruction<SALU, SopkRegisterConstant, [], [Bitfield<Imm>, Bitfield<Src0>],
      [GFX9<0x14>, GFX10<0x15>, GFX11<0x13>], [SideEffects]>;
  def S_ROUND_MODE : SOPP<SoppHex, [GFX10<0x24>, GFX11<0x11>]>;
  def S_DENORM_MODE : SOPP<Sopp, [GFX10<0x25>, GFX11<0x12>]>;
}
