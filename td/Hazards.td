// Sequences of instructions that the hardware does not interlock. Each has the
// name by which LLVM or Mesa knows it, and its source.

class InManual<string name, string where = "CDNA3 ISA 4.5"> : KnownAs<name>, Source<where>;
class InMatrixTable<string name> : InManual<name, "CDNA ISA chapter 7, Dependency Resolution">;
class InLlvm<string name> : KnownAs<name>, Source<"LLVM's GCNHazardRecognizer.cpp">;
class InMesa<string name> : KnownAs<name>, Source<"Mesa's README-ISA.md and aco_insert_NOPs.cpp">;

def AnyScalar : Registers<0, 128>;
def SgprsAndVcc : Registers<0, 108>; // With VCC, and without M0 and EXEC.
def NumberedSgprs : Registers<0, 106>;
def TheVcc : Registers<VCC.Number, 2>;
def TheExec : Registers<EXEC.Number, 2>;
def TheM0 : Registers<M0.Number, 1>;
def TheMode : Registers<MODE.Number, 1>;
def AnyVector : Registers<V0.Number, !add(V0.Size, A0.Size)>;
def TheVgprs : Registers<V0.Number, V0.Size>;
def TheAgprs : Registers<A0.Number, A0.Size>;

class Each<list<Unit> units, Touch touch = Regardless> {
  list<Any> Of = !foreach(unit, units, Any<[unit], touch>);
}
defvar VectorMemory = [VMEM, FLAT];
defvar VectorOrLds = [VMEM, FLAT, LDS];
defvar VectorClients = [VMEM, FLAT, LDS, Export];

def ValuWritesSgpr : Any<[VALU], Writing<AnyScalar>>;
def ValuWritesExec : Any<[VALU], Writing<TheExec>>;
def ValuWritesVgpr : Any<[VALU], Writing<AnyVector>>;
def ValuReadsVgpr : Any<[VALU], Reading<AnyVector>>;
def SaluWritesExec : Any<[SALU], Writing<TheExec>>;

// Operands of s_waitcnt_depctr, each of which waits for one thing.
def AwaitValu : Remedy<S_WAITCNT_DEPCTR, 0x0fff>;
def AwaitMemorySources : Remedy<S_WAITCNT_DEPCTR, 0xffe3>;
def AwaitSaluResults : Remedy<S_WAITCNT_DEPCTR, 0xfffe>;
def AwaitValuSgprs : Remedy<S_WAITCNT_DEPCTR, 0xf1ff>;
def AwaitValuVcc : Remedy<S_WAITCNT_DEPCTR, 0xfffd>;

//===-- Replay -------------------------------------------------------------===//

// A run of memory instructions of one kind may be replayed from its start. So one
// that replaces its own source, as a buffer atomic does, must stand alone.
class Replacing<Registers registers> : Writing<registers> { let OnlyReplaced = true; }

multiclass Replay<string what, list<Unit> units, Registers registers> {
  let When = [Xnack], ClosedAtCalls = false, Counts = [Any<[], unless = units>] in {
    def Replay : Hazard<what # " overwrites a source of its run",
        Each<units, Reading<registers>>.Of, Each<units, Writing<registers>>.Of, 1>, InLlvm<"soft clause">;
    let SameRegister = false in {
      def ReplacesFirst : Hazard<what # " replaces its own source, then its run goes on",
          Each<units, Replacing<registers>>.Of, Each<units>.Of, 1>, InLlvm<"soft clause">;
      def ReplacesLater : Hazard<what # " joins a run and replaces its own source",
          Each<units, Writing<registers>>.Of, Each<units, Replacing<registers>>.Of, 1>, InLlvm<"soft clause">;
    }
  }
}
defm Scalar : Replay<"a scalar load", [SMEM], AnyScalar>;
defm Vector : Replay<"a vector load", VectorMemory, AnyVector>;

def StoreReplay : Hazard<"a store may change what a load of its run has read",
    Each<VectorMemory, Writing<AnyVector>>.Of, [Any<[VMEM, Stores]>, Any<[FLAT, Stores]>], 1>,
    InLlvm<"soft clause"> {
  let When = [Xnack];
  let Counts = [Any<[], unless = VectorMemory>];
  let ClosedAtCalls = false;
  let SameRegister = false;
}

//===-- gfx9 ---------------------------------------------------------------===//

def WideData : Reading<AnyVector, [Data]> { let MinSize = 3; }
def ImplicitM0 : Reading<TheM0> { let OnlyImplicit = true; }

let When = [FewInterlocks] in {
  def SgprToMemory : Hazard<"VALU write of an SGPR, then its use as an address",
      [ValuWritesSgpr], Each<VectorMemory, Reading<AnyScalar>>.Of, 5>,
      InManual<"VMEMReadSGPRVALUDefHazard">;
  def SgprToLane : Hazard<"VALU write of an SGPR, then its use to select a lane",
      [ValuWritesSgpr], [Any<[SelectsLane], Reading<AnyScalar, [Src1]>>], 4>, InManual<"RWLaneHazard">;
  def VccToDivision : Hazard<"VALU write of VCC, then v_div_fmas",
      [Any<[VALU], Writing<TheVcc>>], [Any<[FixedMask], Reading<TheVcc>>], 4>, InManual<"DivFMasHazard">;
  def VgprToDpp : Hazard<"VALU write of a VGPR, then a DPP read",
      [ValuWritesVgpr], [Any<[IsDpp], Reading<AnyVector>>], 2>, InManual<"DPPHazard">;
  def ExecToDpp : Hazard<"VALU write of EXEC, then DPP",
      [ValuWritesExec], [Any<[IsDpp], Reading<TheExec>>], 5>, InManual<"DPPHazard">;
  def M0ToUse : Hazard<"SALU write of M0, then a message, an interpolation or an LDS address",
      [Any<[SALU], Writing<TheM0>>], [Any<[], ImplicitM0, [BoundedByM0]>], 1>,
      InManual<"ReadM0Hazard">;
  def HardwareRegisters : Hazard<"s_setreg, then s_getreg or s_setreg",
      [Any<[SALU], Writing<TheMode>>], [Any<[SALU], Using<TheMode>>], 2>,
      InManual<"GetRegHazard, SetRegHazard">;
  def StoreData : Hazard<"a store of more than 64 bits, then a VALU write of its data",
      Each<VectorMemory, WideData>.Of #
          !foreach(unit, VectorMemory, Lasting<2, [unit, LimitedForwarding], WideData>),
      [ValuWritesVgpr], 1>, InManual<"12DWordStoreHazard">;
}

//===-- CDNA 3 forwards less -----------------------------------------------===//

def SelectedResult : Writing<AnyVector> { let OnlyModified = true; }

let When = [LimitedForwarding] in {
  def SgprToValu : Hazard<"VALU write of an SGPR, then a VALU read",
      [ValuWritesSgpr], [Any<[VALU], Reading<AnyScalar, SourceRoles # [MaskIn]>>], 2>,
      InManual<"VDecCoExecHazard">;
  def ExecToLane : Hazard<"VALU write of EXEC, then an access to one lane",
      [ValuWritesExec], [Any<[SelectsLane]>, Any<[V_READFIRSTLANE_B32]>], 4>,
      InManual<"VDecCoExecHazard"> {
    let SameRegister = false;
  }
  def VgprToLane : Hazard<"VALU write of a VGPR, then a read of one lane",
      [ValuWritesVgpr], [Any<[V_READLANE_B32], Reading<AnyVector>>,
                         Any<[V_READFIRSTLANE_B32], Reading<AnyVector>>], 1>,
      InManual<"VDecCoExecHazard">;
  def PartToValu : Hazard<"VALU write of part of a VGPR, then its use",
      [Any<[VALU], SelectedResult>, Any<[WritesPart], Writing<AnyVector>>,
       Any<[V_FMA_MIXLO_F16], Writing<AnyVector>>],
      [Any<[VALU], Using<AnyVector>>], 1>, InManual<"DstSelForwardingHazard">;
  def TransToValu : Hazard<"a transcendental result, then another unit's read",
      [Any<[Transcendental], Writing<AnyVector>>],
      [Any<[VALU], Reading<AnyVector>, [Transcendental]>], 1>, InManual<"TransForwardingHazard">;
}

def VgprToPermlane : Hazard<"VALU write of a VGPR or of EXEC, then an exchange of lanes",
    [ValuWritesVgpr, Lasting<4, [VALU], Writing<TheExec>>],
    [Any<[IsPermlane], Reading<AnyVector>>, Any<[IsPermlane], Reading<TheExec>>], 2>,
    InManual<"PermlaneHazard", "CDNA4 ISA 4.5"> {
  let When = [Gfx950];
}

//===-- Matrix and dot products on CDNA ------------------------------------===//

// The result is written some wait states after the last pass.
class AfterPasses<int more, Registers registers, list<Condition> when = []> {
  list<Any> Of = [Lasting<!add(2, more), [TwoPasses] # when, Writing<registers>>,
                  Lasting<!add(4, more), [FourPasses] # when, Writing<registers>>,
                  Lasting<!add(8, more), [EightPasses] # when, Writing<registers>>,
                  Lasting<!add(16, more), [SixteenPasses] # when, Writing<registers>>];
}
defvar Factors = [Src0, Src1, Src3, Src4];

let When = [Accumulators] in {
  def VgprToMatrix : Hazard<"VALU write of a register, then a matrix product's read",
      [Any<[VALU], Writing<AnyVector>, [IsMatrix]>,
       Lasting<3, [V_ACCVGPR_WRITE_B32], Writing<AnyVector>, [UnifiedRegisters]>],
      [Any<[IsMatrix], Reading<AnyVector>>], 2>, InMatrixTable<"LegacyVALUWritesVGPR">;
  def ExecToMatrix : Hazard<"VALU write of EXEC, then a matrix product",
      [ValuWritesExec], [Any<[IsMatrix], Reading<TheExec>>,
                         Any<[V_ACCVGPR_WRITE_B32], Reading<TheExec>>], 4>, InLlvm<"VALUWritesExec">;
  def MatrixResult : Hazard<"a matrix product, then any use of its result but as an addend",
      AfterPasses<2, AnyVector>.Of # AfterPasses<3, AnyVector, [Gfx90a]>.Of #
          AfterPasses<4, AnyVector, [LateMatrixResults]>.Of # [Lasting<9, [DoubleMatrix], Writing<AnyVector>>],
      [Any<[], Using<AnyVector>, [IsMatrix]>, Any<[IsMatrix], Reading<AnyVector, Factors>>], 1>,
      InMatrixTable<"MFMAWriteVgprVALUMemExpRead">;
  def MatrixAddend : Hazard<"a matrix product, then another kind that adds to its result",
      AfterPasses<2, AnyVector>.Of, [Any<[IsMatrix], Reading<AnyVector, [Src2]>>], 1>,
      InMatrixTable<"MFMAWritesVGPROverlappedSrcC"> {
    let ExceptRepeats = true;
  }
  def MatrixRepeat : Hazard<"a short matrix product, then another that adds to its result",
      [Any<[TwoPasses, Gfx940], Writing<AnyVector>>,
       Lasting<4, [FourPasses, DoubleMatrix], Writing<AnyVector>>],
      [Any<[IsMatrix], Reading<AnyVector, [Src2]>>], 2>, InMatrixTable<"MFMA4x4WritesVGPRFullSrcC">;

  def RecentVgpr : Stage<"VALU write of a VGPR", [Any<[VALU], Writing<TheVgprs>, [IsMatrix]>], 2>;
  def VgprPastAccumulator : Hazard<"VALU write of a VGPR, a move or product that delays it, then a store",
      [Any<[V_ACCVGPR_READ_B32], unless = [UnifiedRegisters]>,
       Any<[V_ACCVGPR_WRITE_B32], unless = [UnifiedRegisters]>, Any<[DoubleMatrix], unless = [Gfx940]>],
      Each<VectorOrLds, Reading<AnyVector>>.Of, 1>,
      InLlvm<"VALUWriteAccVgprRdWrLdStDep, DMFMABetweenVALUWriteVMEMRead"> {
    let Follows = RecentVgpr;
    let Link = "Inherit";
  }
}

let When = [Accumulators], Unless = [UnifiedRegisters] in {
  def VgprToAccumulator : Hazard<"VALU write of a VGPR, then its move to an accumulator",
      [Any<[VALU], Writing<TheVgprs>>], [Any<[V_ACCVGPR_WRITE_B32], Reading<TheVgprs>>], 2>,
      InLlvm<"LegacyVALUWritesVGPR">;
  def AccumulatorToVgpr : Hazard<"a move to an accumulator, then a move from it or to it",
      [Any<[V_ACCVGPR_WRITE_B32], Writing<TheAgprs>>],
      [Any<[V_ACCVGPR_READ_B32], Reading<TheAgprs>>, Any<[V_ACCVGPR_WRITE_B32], Writing<TheAgprs>>], 3>,
      InLlvm<"AccVGPRWriteAccVgprRead">;
  def AccumulatorToMemory : Hazard<"a move from an accumulator, then a store of it",
      [Any<[V_ACCVGPR_READ_B32], Writing<TheVgprs>>], Each<VectorOrLds, Reading<TheVgprs>>.Of, 2>,
      InLlvm<"AccVgprReadLdSt">;
}

let When = [LateDotResults] in {
  def DotResult : Hazard<"a dot product, then any use of its result but as an addend",
      [Any<[IsDot], Writing<AnyVector>>],
      [Any<[], Using<AnyVector>, [IsDot]>, Any<[IsDot], Reading<AnyVector, Factors>>], 3>,
      InMatrixTable<"DotWriteDifferentVALURead">;
  def DotAddend : Hazard<"a dot product, then another kind that uses its result",
      [Any<[IsDot], Writing<AnyVector>>], [Any<[IsDot], Using<AnyVector>>], 3>,
      InMatrixTable<"DotWriteDifferentVALURead"> {
    let ExceptRepeats = true;
  }
}

def DoubleMatrixToFma : Hazard<"a matrix product of doubles, then v_fma_f64",
    [Any<[DoubleMatrix]>], [Any<[V_FMA_F64]>], 2>, InLlvm<"DMFMAToFMA64"> {
  let When = [Gfx90a];
  let SameRegister = false;
}

//===-- RDNA 1 and 2 -------------------------------------------------------===//

def AwaitStores : Remedy<S_WAITCNT_VSCNT, 0>;

def MemoryToScalarWrite : Hazard<"a vector memory read of an SGPR, then a scalar write",
    Each<VectorOrLds, Reading<AnyScalar>>.Of, Each<[SALU, SMEM], Writing<AnyScalar>>.Of, Forever>,
    InMesa<"VMEMtoScalarWriteHazard"> {
  let When = [MemorySgprFault];
  let ClearedBy = [Any<[VALU]>];
  let Fix = AwaitMemorySources;
}
def ScalarLoadToValuWrite : Hazard<"a scalar load's read of an SGPR, then a VALU write",
    [Any<[SMEM], Reading<AnyScalar>>], [ValuWritesSgpr], Forever>, InMesa<"SMEMtoVectorWriteHazard"> {
  let When = [ScalarLoadSgprFault];
  let ClearedBy = [Any<[SALU]>];
  let Fix = Remedy<S_MOV_B32>;
}
def ExecReadToValuWrite : Hazard<"a scalar read of EXEC, then a VALU write",
    Each<[SALU, SMEM, Branch] # VectorClients, Reading<TheExec>>.Of, [ValuWritesExec], Forever>,
    InMesa<"VcmpxExecWARHazard"> {
  let When = [ExecReadFault];
  let Fix = AwaitSaluResults;
  let ClosedAtCalls = false;
  let OpenAtEntry = true;
}

let SameRegister = false in {
  let When = [AtomicModeFault] in
    def AtomicToMode : Hazard<"an atomic, then s_denorm_mode",
        [Any<[IsAtomic], unless = [LDS]>], [Any<[S_DENORM_MODE]>], 3>,
        InMesa<"FPAtomicToDenormModeHazard">;

  // From the sixth address on, an image instruction has four dwords.
  let When = [ImageAfterLaneFault] in
    def LaneToImage : Hazard<"v_writelane, then an image instruction with separate addresses",
        [Any<[V_WRITELANE_B32]>], [Any<[VMEM], Reading<AnyVector, [Addr1]>>], 1>,
        InMesa<"waNsaCannotFollowWritelane">;
  let When = [Gfx10], Unless = [Gfx11] in
    def ExecToLongImage : Hazard<"SALU write of EXEC, then an image instruction of four dwords",
        [SaluWritesExec], [Any<[VMEM], Reading<AnyVector, [Addr5]>>], 1>,
        InMesa<"NSA after an EXEC write">;

  let When = [Gfx10] in {
    def LoadToInvalidation : Hazard<"a scalar load, then s_dcache_inv in its group",
        [Any<[SMEM]>], [Any<[S_DCACHE_INV]>], 1>,
        InManual<"SMEM group restriction", "RDNA ISA, Scalar Memory Clauses and Groups">;
    def InvalidationToLoad : Hazard<"s_dcache_inv, then a scalar load in its group",
        [Any<[S_DCACHE_INV]>], [Any<[SMEM]>], 1>,
        InManual<"SMEM group restriction", "RDNA ISA, Scalar Memory Clauses and Groups">;
  }
}

// An access to LDS and one to memory must not have only a branch between them.
// LLVM counts a flat access as memory and a load into LDS as LDS; Mesa counts the
// first as neither and the second as memory. So these two end no such sequence.
defvar LdsAccesses = [Any<[LDS]>, Any<[WritesLds]>];
defvar MemoryAccesses = Each<VectorMemory>.Of;
defvar SurelyMemory = [Any<[VMEM], unless = [WritesLds]>];

let When = [LdsBranchFault], SameRegister = false, Fix = AwaitStores in {
  def LastWasLds : Stage<"an LDS access", LdsAccesses, Forever> { let ClearedBy = SurelyMemory; }
  def LastWasMemory : Stage<"a memory access", MemoryAccesses, Forever> { let ClearedBy = [Any<[LDS]>]; }
  def LdsBranchMemory : Hazard<"an LDS access, a branch, then a memory access",
      [Any<[Branch]>, Any<[IsCall]>], MemoryAccesses, Forever>, InMesa<"LdsBranchVmemWARHazard"> {
    let Follows = LastWasLds;
    let ClearedBy = [Any<[LDS]>];
  }
  def MemoryBranchLds : Hazard<"a memory access, a branch, then an LDS access",
      [Any<[Branch]>, Any<[IsCall]>], LdsAccesses, Forever>, InMesa<"LdsBranchVmemWARHazard"> {
    let Follows = LastWasMemory;
    let ClearedBy = SurelyMemory;
  }
}

//===-- RDNA 3 and 4 -------------------------------------------------------===//

def ExecToPermlane : Hazard<"VALU write of EXEC, then a permutation of lanes",
    [ValuWritesExec], [Any<[IsPermlane], Reading<TheExec>>], Forever>, InMesa<"VcmpxPermlaneHazard"> {
  let When = [PermlaneFault];
  let ClearedBy = [Any<[VALU], unless = [V_NOP]>];
  let Fix = Remedy<V_MOV_B32>;
  let ClosedAtCalls = false;
}

def MemoryToAttribute : Hazard<"a memory instruction's use of a VGPR, then an attribute load into it",
    !foreach(unit, VectorOrLds, Any<[unit], Using<AnyVector>, [LoadsAttribute]>),
    [Any<[LoadsAttribute], Writing<AnyVector>>], Forever>, InMesa<"LdsDirectVMEMHazard"> {
  let When = [Gfx11];
  let Unless = [Gfx12];
  let ClearedBy = [Any<[VALU]>, Any<[Export]>];
  let Fix = AwaitMemorySources;
  let ClosedAtCalls = false;
  let OpenAtEntry = true;
}

def WmmaResult : Hazard<"a matrix product, then another with its result as a factor",
    [Any<[IsMatrix], Writing<AnyVector>>], [Any<[IsMatrix], Reading<AnyVector, Factors>>], 1>,
    InManual<"WMMAHazard", "RDNA4 ISA 7.12.1"> {
  let When = [Gfx11];
  let Counts = [Any<[VALU]>];
  let Fix = Remedy<V_NOP>;
}

// An instruction that sends VGPRs elsewhere first waits for all VALU results.
let Counts = [Any<[VALU]>], ClearedBy = Each<VectorClients>.Of, Fix = AwaitValu in {
  let When = [TransUseFault] in {
    def FewTranscendentals : Stage<"a transcendental result with at most one other since",
        [Any<[Transcendental], Writing<AnyVector>>], 2> {
      let Counts = [Any<[Transcendental]>];
    }
    def TransUse : Hazard<"a transcendental result, then a VALU read",
        [Any<[Transcendental], Writing<AnyVector>>], [ValuReadsVgpr], 6>, InMesa<"VALUTransUseHazard"> {
      let Together = FewTranscendentals;
    }
  }

  // Results are forwarded for half a wave at a time.
  let When = [PartialForwardingFault], Unless = [Wave32] in {
    def EarlierResult : Stage<"VALU write of a VGPR", [ValuWritesVgpr], 3> { let OpenAtEntry = true; }
    def ResultUnderOldExec : Stage<"VALU write of a VGPR, then SALU write of EXEC", [SaluWritesExec], 8> {
      let OpenAtEntry = true;
      let Follows = EarlierResult;
      let Link = "Inherit";
    }
    def PartialForwarding : Hazard<"a VALU read of results from before and after a write of EXEC",
        [ValuWritesVgpr], [ValuReadsVgpr], 5>, InMesa<"VALUPartialForwardingHazard"> {
      let Follows = ResultUnderOldExec;
      let Link = "Any";
      let Together = ResultUnderOldExec;
    }
  }
}

// Once the VALU has read a scalar register, later writes of it must be awaited
// before any of `salu`, `valu` or `vcc`, by who wrote what.
multiclass Rewrites<string read, string name, Hazard stage, list<Any> salu, list<Any> valu, list<Any> vcc,
                    bit byCalls = false> {
  let Follows = stage in {
    def BySalu : Hazard<read # ", SALU write of it, then a read",
        [Any<[SALU], Writing<SgprsAndVcc>>], Each<[SALU, VALU, Branch], Reading<SgprsAndVcc>>.Of # salu,
        Forever>, InMesa<name> {
      let Fix = AwaitSaluResults;
      let OpenAtEntry = byCalls;
    }
    def ByValu : Hazard<read # ", VALU write of it, then a read",
        [Any<[VALU], Writing<NumberedSgprs>>], [Any<[VALU], Reading<NumberedSgprs>>] # valu,
        Forever>, InMesa<name> {
      let Fix = AwaitValuSgprs;
    }
    def InVcc : Hazard<read # " in VCC, VALU write of it, then a read",
        [Any<[VALU], Writing<TheVcc>>], [Any<[VALU], Reading<TheVcc>>] # vcc, Forever>, InMesa<name> {
      let Fix = AwaitValuVcc;
    }
  }
}

// Only the first write after the read is at risk, whatever else the VALU reads in
// between (LLVM's pull request 138663). The other unit's write must wait for it.
// A call writes the return address, which only the callee can wait for.
let When = [MaskWriteFault], Unless = [Wave32] in {
  def MaskRead : Stage<"VALU read of a lane mask", [Any<[VALU], Reading<SgprsAndVcc, [MaskIn]>>], Forever> {
    let OpenAtEntry = true;
  }
  let Link = "Consume" in
    defm MaskWrite : Rewrites<"VALU read of a lane mask", "VALUMaskWriteHazard", MaskRead,
        [Any<[VALU], Writing<SgprsAndVcc>>], [Any<[SALU], Using<NumberedSgprs>>], [Any<[SALU], Using<TheVcc>>],
        byCalls = true>;
}

let When = [SgprReadFault] in {
  def PairRead : Stage<"VALU read of an SGPR", [Any<[VALU], Reading<SgprsAndVcc>>], Forever> {
    let InPairs = true;
    let OpenAtEntry = true;
  }
  defm PairWrite : Rewrites<"VALU read of an SGPR pair", "VALUReadSGPRHazard", PairRead, [], [], []>;
}

// The distance was found by trial. The report speaks of all that crosses lanes.
def DppToDual : Hazard<"a result from another lane, then a dual instruction's read",
    [Any<[IsDpp], Writing<AnyVector>>, Any<[IsPermlane], Writing<AnyVector>>], [ValuReadsVgpr], 26>,
    KnownAs<"VOPD-reads-DPP hazard">, Source<"ROCm/aotriton issue 183"> {
  let When = [DualDppFault, Wave32];
  let OnlyDual = true;
}

def SyncToEnd : Hazard<"a global wave sync and its wait, then the end",
    !foreach(each, !instances<Instruction>("^DS_GWS_"), Any<[each]>), [Any<[EndsProgram]>], 2>,
    InManual<"GWS programming rule", "RDNA3.5 ISA, GDS and GWS operations"> {
  let When = [Gfx11];
  let Unless = [Gfx12];
  let SameRegister = false;
}

def PriorityToGetreg : Hazard<"s_setprio or s_sethalt, then s_getreg",
    [Any<[S_SETPRIO]>, Any<[S_SETHALT]>], [Any<[S_GETREG_B32]>], 1>,
    InManual<"S_GETREG dependency", "RDNA4 ISA 5.7.2"> {
  let When = [Gfx12];
  let SameRegister = false;
}
