// What gfx125x adds to memory: transfers that run beside the wave, loads for a cluster, and
// more barriers (CDNA5 ISA 5.6, 10.7 to 10.11).

//===-- Encodings ----------------------------------------------------------===//

defvar ScopeNames = ["", "SE", "DEV", "SYS"];
// The intrinsics give the cache policy as a number, which `Imm` holds.
class PolicyNumber<string access> : If<[], [
    Slice<Imm, 52, 3, 0>,
    Slice<Imm, 50, 2, 3, Format<
        HintText<access>.Pieces #
        !foreach(scope, [1, 2, 3], Piece<!strconcat("scope:SCOPE_", ScopeNames[scope]), scope, scope, 0x18>)>>]>;
def FromLds : Kind<"stores what it reads from LDS">;
def NumberedPolicy : If<[FromLds], [PolicyNumber<"STORE">], [PolicyNumber<"LOAD">]>;

// A load into LDS has that address where others have their result, and a store where they have data.
def GlobalTransfer : Family;
def FlatTransfer : Family;
class TransferEncoding<Family family, int segment, int addressSize, list<Part> saddr>
    : Encoding<family, 12, FlatGfx12.Head # [
          Const<24, 2, segment>, Code<Dst, 32, 8, [Vgpr]>, Code<Data1, 32, 8, [Vgpr]>, PagedAs<Data1, Dst>,
          Code<VAddr, 64, 8, [Vgpr], size = addressSize>, Code<Data, 55, 8, [Vgpr]>] # saddr #
          [Signed<Offset, 72, 24, OffsetText>, NumberedPolicy]>;
def VGLOBAL_Transfer : TransferEncoding<GlobalTransfer, 2, 2, [Const<0, 7, 0x7c>, Word<"off", "Positional">]>;
def VGLOBAL_TransferScalar : TransferEncoding<GlobalTransfer, 2, 1, [Code<SAddr, 0, 7, [Sgpr]>]>;
def VFLAT_Transfer : TransferEncoding<FlatTransfer, 0, 2, [Const<0, 7, 0x7c>]>;

def Tensor : Family;
def VIMAGE_Tensor : Encoding<Tensor, 12, [
    Const<26, 6, 0x34>, Op<14, 8>, Const<22, 1, 1>, Const<0, 3, 1>, Const<56, 8, 0x7c>,
    Code<Src0, 64, 8, [Sgpr]>, Code<Src1, 72, 8, [Sgpr]>, Code<Src2, 80, 8, [Sgpr], unused = 0x7c>,
    Code<Src3, 88, 8, [Sgpr], unused = 0x7c>, NumberedPolicy]>;

def Sop1FromM0 : Family;
def SOP1_FromM0 : Encoding<Sop1FromM0, 4, Sop1Head # [Const<0, 8, 125>, Word<"m0", "Positional">]>;

//===-- Loads, stores and prefetches ---------------------------------------===//

class Transfer<Addressing way, list<Operand> results, list<Operand> data, int number, list<Kind> kinds = []>
    : Access<way, results, data # [Bitfield<Imm>], [GFX1250<number>], [Loads, SideEffects]> {
  let Encodings = !if(!eq(way, ByFlat), FlatTransfer, GlobalTransfer);
  let Prefix = "";
  let Kinds = kinds;
}

// The arguments after the address are `rest`, and the operands after it `operands`. M0 says which
// groups of the cluster get the data too, if `mask` names it.
multiclass Transfers<ValueType result, list<ValueType> types, dag rest, dag operands, Instruction instruction> {
  defvar name = !tolower(!cast<string>(instruction));
  defvar shares = !match(name, "^cluster");
  def "" : Operation<result, [i64] # types # [i32] # !if(shares, [i32], []<ValueType>),
                     "llvm.amdgcn." # !subst("_", ".", !subst("prefetch_b8", "prefetch", name)),
                     [Effect, AlwaysDivergent] # !if(!eq(result, void), [WritesMemory], []<Property>)>;
  defvar op = !cast<Operation>(NAME);
  defvar after = !con(rest, (? imm:$policy), !if(shares, (? $groups), (?)));
  defvar others = !con(operands, (? (Imm (and_i32 $policy, 0x1f))));
  defvar first = !if(shares, (Then (Into<M0> $groups)), (Then));
  def : OnVectors<!con((op $address), after), !con(first, (? !con((instruction (VAddr $address)), others)))>;
  if !eq(instruction.Encodings, GlobalTransfer) then
    def : OnVectors<!con((op (Shared (add_i64 scalar:$base, (Shared (pair HighZeros<1>:$lane, 0))))), after),
                    !con(first, (? !con((instruction (VAddr $lane), (SAddr $base)), others)))>;
}

foreach i = 0...2 in {
  defvar size = !shl(1, i);
  defvar width = "B" # !mul(32, size);
  def CLUSTER_LOAD_#width : Transfer<ByGlobal, [VectorResult<Dwords<size>>], [], !add(0x67, i)> {
    let Reads = [UsesExec, UsesM0];
  }
  // These ask to be woken from s_monitor_sleep when the cache line changes.
  def GLOBAL_LOAD_MONITOR_#width : Transfer<ByGlobal, [VectorResult<Dwords<size>>], [], !add(0x70, i)>;
  def FLAT_LOAD_MONITOR_#width : Transfer<ByFlat, [VectorResult<Dwords<size>>], [], !add(0x70, i)>;
}
foreach instruction = !instances<Transfer>() in
  defm !tolower(!cast<string>(instruction))
      : Transfers<Words<instruction.Results[0].Type.Size>, [], (?), (?), instruction>;

def GLOBAL_PREFETCH_B8 : Transfer<ByGlobal, [], [], 0x5d, [CountedApart]>;
def FLAT_PREFETCH_B8 : Transfer<ByFlat, [], [], 0x5d, [CountedApart]> { let RunsOn = VMEM; }
defm global_prefetch : Transfers<void, [], (?), (?), GLOBAL_PREFETCH_B8>;
defm flat_prefetch : Transfers<void, [], (?), (?), FLAT_PREFETCH_B8>;

// The offset is added to both addresses.
foreach i = 0...3 in {
  defvar width = ["B8", "B32", "B64", "B128"][i];
  def GLOBAL_LOAD_ASYNC_TO_LDS_#width : Transfer<ByGlobal, [], [InVgpr<Data1, B32>], !add(0x5f, i), [CountedApart]>;
  def GLOBAL_STORE_ASYNC_FROM_LDS_#width
      : Transfer<ByGlobal, [], [InVgpr<Data, B32>], !add(0x63, i), [CountedApart, FromLds]>;
  def CLUSTER_LOAD_ASYNC_TO_LDS_#width : Transfer<ByGlobal, [], [InVgpr<Data1, B32>], !add(0x6a, i), [CountedApart]> {
    let Reads = [UsesExec, UsesM0];
  }
}
foreach instruction = !instances<Transfer>("_ASYNC_") in
  defm !tolower(!cast<string>(instruction))
      : Transfers<void, [i32, i32], (? $lds, Between<-8388608, 8388607>:$offset),
                  !if(!match(!cast<string>(instruction), "STORE"), (? (Offset $offset), (Data $lds)),
                      (? (Offset $offset), (Data1 $lds))), instruction>;

// A descriptor of two or four parts tells of a tile, which moves whatever EXEC holds.
class MovesTile<string mnemonic, list<int> sizes, int number, list<Kind> kinds>
    : Instruction<VMEM, Tensor, [],
                  !foreach(i, !range(sizes), Operand<SourceRoles[i], Dwords<sizes[i]>, [Sgpr]>) # [Bitfield<Imm>],
                  [GFX1250<number, mnemonic>], [Loads, SideEffects]> {
  let Kinds = [CountedApart] # kinds;
  let SharesBits = !eq(!size(sizes), 4);
}
def TENSOR_LOAD_TO_LDS : MovesTile<"tensor_load_to_lds", [4, 8, 4, 4], 0xc4, []>;
def TENSOR_LOAD_TO_LDS_D2 : MovesTile<"tensor_load_to_lds", [4, 8], 0xc4, []>;
def TENSOR_STORE_FROM_LDS : MovesTile<"tensor_store_from_lds", [4, 8, 4, 4], 0xc5, [FromLds]>;
def TENSOR_STORE_FROM_LDS_D2 : MovesTile<"tensor_store_from_lds", [4, 8], 0xc5, [FromLds]>;
foreach instruction = !instances<MovesTile>() in {
  defvar name = !tolower(!cast<string>(instruction));
  defvar parts = !if(!match(name, "d2$"), (? $a, $b), (? $a, $b, $c, $d));
  def name#"" : Operation<void, IntrinsicOf<instruction>.Arguments, "llvm.amdgcn." # !subst("_", ".", name),
                          [Effect, WritesMemory]>;
  def : Rule<!con((!cast<Operation>(name)), parts, (? imm:$policy)),
             !con((instruction), parts, (? (and_i32 $policy, 0x1f)))>;
}

// The program waits for these transfers itself, but their sources are held as any others are.
def TransferTranslations : Queue<[XCnt], false> { let HoldsSources = true; }
def TransferTranslation : Event<TransferTranslations, [VMEM, CountedApart]>;
def : Awaits<[FromLds], [VariableScalarLoad]>;

def S_WAIT_ASYNCCNT : SOPP<SoppHex, [GFX1250<0x4a>]>;
def S_WAIT_TENSORCNT : SOPP<SoppHex, [GFX1250<0x4b>]>;
def S_MONITOR_SLEEP : SOPP<Sopp, [GFX1250<0x4>]>;
def S_SETPRIO_INC_WG : SOPP<Sopp, [GFX1250<0x3e>]> { let Traits = [SideEffects, IsBoundary]; }
def wait_async : Direct<"llvm.amdgcn.s.wait.asynccnt", void, [i16], S_WAIT_ASYNCCNT, [Effect]>;
def wait_tensor : Direct<"llvm.amdgcn.s.wait.tensorcnt", void, [i16], S_WAIT_TENSORCNT, [Effect]>;
def monitor_sleep : Direct<"llvm.amdgcn.s.monitor.sleep", void, [i16], S_MONITOR_SLEEP, [Effect]>;
def raise_group : Direct<"llvm.amdgcn.s.setprio.inc.wg", void, [i16], S_SETPRIO_INC_WG, [Effect]>;

//===-- Barriers -----------------------------------------------------------===//

// A barrier in LDS. The first arrives once the wave's earlier transfers are done; llc lets no
// other access have its sources unread around it.
def DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64 : Access<InLds, [], [], [GFX1250<0x56>], [SideEffects]> {
  let Kinds = [CountedApart];
}
def DS_ATOMIC_BARRIER_ARRIVE_RTN_B64 : Access<InLds, [Loaded<2>], [Stored<2>], [GFX1250<0x75>], [Loads, Stores, SideEffects]>;
def arrive_later : Operation<void, [i32], "llvm.amdgcn.ds.atomic.async.barrier.arrive.b64", Counts>;
def arrive_now : Operation<i64, [i32, i64], "llvm.amdgcn.ds.atomic.barrier.arrive.rtn.b64", Counts>;
def : OnVectors<(arrive_later $address), (Then (S_WAITCNT_DEPCTR AwaitMemorySources.Value),
                                               (DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64 (VAddr $address)),
                                               (S_WAITCNT_DEPCTR:$again AwaitMemorySources.Value))>;
def : OnVectors<(arrive_now $address, $count), (DS_ATOMIC_BARRIER_ARRIVE_RTN_B64 (VAddr $address), (Data $count))>;

// M0 has the number of a named barrier, and from bit 16 on how many waves belong to it.
class OnNamedBarrier<int number, string mnemonic, list<Trait> traits = []>
    : Instruction<Sequencer, Sop1FromM0, [], [], [GFX1250<number, mnemonic>], [SideEffects] # traits> {
  let Reads = [UsesM0];
}
def S_BARRIER_SIGNAL_M0 : OnNamedBarrier<0x4e, "s_barrier_signal", [IsBarrier]>;
def S_BARRIER_INIT_M0 : OnNamedBarrier<0x51, "s_barrier_init">;
def S_BARRIER_JOIN_M0 : OnNamedBarrier<0x52, "s_barrier_join">;
def S_WAKEUP_BARRIER_M0 : OnNamedBarrier<0x57, "s_wakeup_barrier">;
def S_GET_BARRIER_STATE_M0 : OnNamedBarrier<0x50, "s_get_barrier_state", [SendsMessage]> {
  let RunsOn = SALU;
  let Results = [ScalarResult<B32>];
}
class OnKnownBarrier<int number> : Instruction<Sequencer, Sop1, [], [Operand<Src0, B32, [Inline]>], [GFX1250<number>], [SideEffects]>;
def S_BARRIER_JOIN : OnKnownBarrier<0x52>;
def S_WAKEUP_BARRIER : OnKnownBarrier<0x57>;
def S_BARRIER_LEAVE : Bare<[GFX1250<0x15>]> {
  let Traits = [SideEffects, SendsMessage];
  let Writes = [UsesScc];
}

defvar KnownBarrier = (and_i32 (lshr_i32 $barrier, 4), 63);
defvar AnyBarrier = (S_AND_B32 (S_LSHR_B32 $barrier, 4), 63);
multiclass NamesBarrier<string name, Instruction instruction, Instruction known, ValueType result = void> {
  def "" : Operation<result, [i32], "llvm.amdgcn.s." # name, [Effect, AlwaysScalar]>;
  def : Rule<(!cast<Operation>(NAME) $barrier), (Then (Into<M0> AnyBarrier), (instruction))>;
  def : Rule<(!cast<Operation>(NAME) imm:$barrier), (known KnownBarrier)>;
}
multiclass CountsMembers<string name, Instruction instruction> {
  def "" : Operation<void, [i32, i32], "llvm.amdgcn.s." # name, [Effect, AlwaysScalar]>;
  def : Rule<(!cast<Operation>(NAME) $barrier, $waves),
             (Then (Into<M0> (S_OR_B32 (S_LSHL_B32 $waves, 16), AnyBarrier)), (instruction))>;
  def : Rule<(!cast<Operation>(NAME) imm:$barrier, Between<0, 63>:$waves),
             (Then (Into<M0> (or_i32 KnownBarrier, (shl_i32 $waves, 16))), (instruction))>;
}
defm barrier_init : CountsMembers<"barrier.init", S_BARRIER_INIT_M0>;
defm barrier_signal_named : CountsMembers<"barrier.signal.var", S_BARRIER_SIGNAL_M0>;
defm barrier_join : NamesBarrier<"barrier.join", S_BARRIER_JOIN_M0, S_BARRIER_JOIN>;
defm barrier_wake : NamesBarrier<"wakeup.barrier", S_WAKEUP_BARRIER_M0, S_WAKEUP_BARRIER>;
defm named_barrier_state : NamesBarrier<"get.named.barrier.state", S_GET_BARRIER_STATE_M0, S_GET_BARRIER_STATE, i32>;
def : Rule<(barrier_state $barrier), (Then (Into<M0> $barrier), (S_GET_BARRIER_STATE_M0))>;
// SCC arrives late.
def barrier_leave : Operation<void, [], "llvm.amdgcn.s.barrier.leave", [Effect]>;
def : Rule<(barrier_leave), (Then (S_BARRIER_LEAVE), (S_WAIT_KMCNT 0))>;

def : ExtendWord<Gfx1250, KernelDescriptor, 44, [Put<NamedBarrierBlocks, 14, 3, "named_barrier_count">]>;

//===-- Clusters -----------------------------------------------------------===//

multiclass OfCluster<string name, dag value> {
  def "" : Operation<i32, [], "llvm.amdgcn.cluster." # name>;
  def : Rewrite<(!cast<Operation>(NAME)), value>, Provided<[Gfx1250]>;
}
foreach axis = 0...2 in {
  defvar letter = ["x", "y", "z"][axis];
  defm cluster_id_#letter : OfCluster<"id." # letter, ClusterIds[axis]>;
  defm place_in_cluster_#letter : OfCluster<"workgroup.id." # letter, InClusters<axis>.Place>;
  defm last_in_cluster_#letter : OfCluster<"workgroup.max.id." # letter, InClusters<axis>.Last>;
}
defm last_in_cluster : OfCluster<"workgroup.max.flat.id", (ubfe (trap_temporary 6), 24, 4)>;
def : ComputedFrom<GroupIdY, "amdgcn.cluster.id.y">;
def : ComputedFrom<GroupIdZ, "amdgcn.cluster.id.z">;
def place_in_cluster : Operation<i32, [], "llvm.amdgcn.cluster.workgroup.flat.id", [AlwaysScalar]>;
def : Rule<(place_in_cluster), (S_GETREG_B32 !or(HardwareField<28, 4>.Value, !shl(21, 6)))>, Provided<[Gfx1250]>;
