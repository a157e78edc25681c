// The instructions that the passes emit without a rule, each by its job.

// `Job::Name` in the passes. They give the operands in the order of `roles`, and
// the generator checks that each processor has such an instruction.
class Job<list<Role> roles, Instruction by, Instruction inWave64 = by> {
  list<Role> Roles = roles;
  Instruction InWave32 = by;
  Instruction InWave64 = inWave64;
  bit IsOptional = false; // The passes ask first.
}

// Gives the job to another instruction. The last record that holds counts.
class Does<Job job, Instruction by, Instruction inWave64 = by> : Conditional {
  Job Which = job;
  Instruction InWave32 = by;
  Instruction InWave64 = inWave64;
}

defvar Unary = [Dst, Src0];
defvar Binary = [Dst, Src0, Src1];

// Copies.
def ScalarMove : Job<Unary, S_MOV_B32>;
def ScalarPairMove : Job<Unary, S_MOV_B64>;
def VectorMove : Job<Unary, V_MOV_B32>;
def ReadFirstLane : Job<Unary, V_READFIRSTLANE_B32>;
def ReadLane : Job<Binary, V_READLANE_B32>;
def WriteLane : Job<Binary # [Old], V_WRITELANE_B32>;
def VectorSelect : Job<Binary # [MaskIn], V_CNDMASK_B32>;
let IsOptional = true in {
  def VectorPairMove : Job<Unary, V_MOV_B64>;
  def ScalarLiteralMove : Job<Binary, S_MOV_B64_LITERAL>; // The low dword, then the high one.
  def VectorLiteralMove : Job<Binary, V_MOV_B64_LITERAL>;
  def VectorPairAdd : Job<Binary # [Src2], V_LSHL_ADD_U64>; // It shifts the first source by the second.
  def PackedMove : Job<Binary, V_PK_MOV_B32>; // A dword of each source.
  def VectorSwap : Job<[Dst, Src0, Old, Src1], V_SWAP_B32>;
  def AgprRead : Job<Unary, V_ACCVGPR_READ_B32>;
  def AgprWrite : Job<Unary, V_ACCVGPR_WRITE_B32>;
  def AgprMove : Job<Unary, V_ACCVGPR_MOV_B32>;
}

def LdsHighHalf : Job<[Dst, VAddr, SAddr, Offset, Old], DS_READ_U16_D16_HI> { let IsOptional = true; }

// A dword of a tuple, by the index in M0. Where the last two exist, they stand around it.
let IsOptional = true in {
  def IndexedRead : Job<Unary, V_MOVRELS_B32>;
  def IndexedWrite : Job<Unary # [Old], V_MOVRELD_B32>;
  def IndexingOn : Job<[Src0, Imm], S_SET_GPR_IDX_ON>;
  def IndexingOff : Job<[], S_SET_GPR_IDX_OFF>;
}

// Lane masks.
def MaskMove : Job<Unary, S_MOV_B32, S_MOV_B64>;
def MaskAnd : Job<Binary, S_AND_B32, S_AND_B64>;
def MaskAndNot : Job<Binary, S_ANDN2_B32, S_ANDN2_B64>;
def MaskOr : Job<Binary, S_OR_B32, S_OR_B64>;
def MaskXor : Job<Binary, S_XOR_B32, S_XOR_B64>;
def MaskSelect : Job<Binary, S_CSELECT_B32, S_CSELECT_B64>;
def MaskOfRun : Job<Binary, S_BFM_B32, S_BFM_B64>; // So many lanes, from that one on.
def MaskWqm : Job<Unary, S_WQM_B32, S_WQM_B64>;
// These change EXEC by their source, and give what it was.
def AndSaveExec : Job<Unary, S_AND_SAVEEXEC_B32, S_AND_SAVEEXEC_B64>;
def AndNotSaveExec : Job<Unary, S_ANDN1_SAVEEXEC_B32, S_ANDN1_SAVEEXEC_B64> { let IsOptional = true; }
def OrSaveExec : Job<Unary, S_OR_SAVEEXEC_B32, S_OR_SAVEEXEC_B64>;
def XorSaveExec : Job<Unary, S_XOR_SAVEEXEC_B32, S_XOR_SAVEEXEC_B64>;
def VectorEquals : Job<[MaskOut, Src0, Src1], V_CMP_EQ_U32>;
def VectorPairEquals : Job<[MaskOut, Src0, Src1], V_CMP_EQ_U64>;

// Arithmetic on addresses.
def ScalarAdd : Job<Binary, S_ADD_I32>;
def ScalarAddLow : Job<Binary, S_ADD_U32>; // With a carry into SCC,
def ScalarAddHigh : Job<Binary, S_ADDC_U32>; // and from it.
def VectorAddLow : Job<[Dst, MaskOut, Src0, Src1], V_ADD_CO_U32>;
def VectorAddHigh : Job<[Dst, MaskOut, Src0, Src1, MaskIn], V_ADDC_CO_U32>;
def ScalarMultiply : Job<Binary, S_MUL_I32>;
def ScalarAnd : Job<Binary, S_AND_B32>;
def ScalarShiftRight : Job<Binary, S_LSHR_B32>;
def ScalarField : Job<Binary, S_BFE_U32>;
def ScalarExtendHalf : Job<Unary, S_SEXT_I32_I16>;
def ScalarPairSelect : Job<Binary, S_CSELECT_B64>;
def ScalarEquals : Job<[Src0, Src1], S_CMP_EQ_U32>;

// Control.
def Goto : Job<[Destination], S_BRANCH>;
def BranchIfScc : Job<[Destination], S_CBRANCH_SCC1>;
def BranchUnlessScc : Job<[Destination], S_CBRANCH_SCC0>;
def BranchIfVcc : Job<[Destination], S_CBRANCH_VCCNZ>;
def BranchUnlessVcc : Job<[Destination], S_CBRANCH_VCCZ>;
def BranchIfLanes : Job<[Destination], S_CBRANCH_EXECNZ>;
def BranchUnlessLanes : Job<[Destination], S_CBRANCH_EXECZ>;
def ReadPc : Job<[Dst], S_GETPC_B64>;
def JumpTo : Job<[Src0], S_SETPC_B64>;
def Call : Job<Unary, S_SWAPPC_B64>;
def EndWave : Job<[], S_ENDPGM>;
def WaitForAll : Job<[Imm], S_WAITCNT> { let IsOptional = true; } // With zero.
def Nop : Job<[Imm], S_NOP>;
let IsOptional = true in {
  def Clause : Job<[Imm], S_CLAUSE>;
  def AllocateVgprs : Job<[Src0], S_ALLOC_VGPR>;
  def SetPages : Job<[Imm], S_SET_VGPR_MSB>;
  def Delay : Job<[Imm], S_DELAY_ALU>;
}

// Exports, with and without the mark of the last of their kind.
defvar ExportRoles = [Destination, Src0, Src1, Src2, Src3];
let IsOptional = true in {
  def ExportValues : Job<ExportRoles, EXP>;
  def ExportDone : Job<ExportRoles, EXP_DONE>;
  def ExportPacked : Job<[Destination, Src0, Src1], EXP_COMPR>;
  def ExportPackedDone : Job<[Destination, Src0, Src1], EXP_COMPR_DONE>;
}
