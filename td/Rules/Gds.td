// The counters of the global data share.

defvar Counts = [Effect, WritesMemory, AlwaysDivergent];

// The low half of M0 is a size here, so a constant offset must stay apart.
foreach instruction = [GDS_APPEND, GDS_CONSUME] in {
  defvar name = !tolower(!cast<string>(instruction));
  def name#"" : Operation<i32, [i32], "", Counts>, MayBeMissing;
  defvar op = !cast<Operation>(name);
  def : Rule<(op $address), (Then (Into<M0> $address), (instruction (Offset 0)))>;
  def : Rule<(op (Shared (add_i32 $base, Between<0, 0xffff>:$offset))),
             (Then (Into<M0> $base), (instruction (Offset $offset)))>;
}

// The arguments: address, value, index, release, done, swap, and the stage's OrderedKind. From
// gfx10 on, bits 24 to 27 of the index count the dwords, and from gfx11 on the stage is not needed.
def ordered_count : Operation<i32, [i32, i32, i32, i32, i32, i32, i32], "", Counts>, MayBeMissing;
defvar OrderedControls = (or_i32 (or_i32 (shl_i32 (and_i32 $index, 63), 2), (shl_i32 $swap, 12)),
                                 (or_i32 (shl_i32 $release, 8), (shl_i32 $done, 9)));
defvar OrderedStage = (shl_i32 $stage, 10);
defvar OrderedDwords = (shl_i32 (add_i32 (lshr_i32 $index, 24), -1), 14);
class OrderedCount<Leaf index, dag controls>
    : OnVectors<(ordered_count $address, $a, index:$index, imm:$release, imm:$done, imm:$swap, imm:$stage),
                (Then (Into<M0> $address), (DS_ORDERED_COUNT (VAddr $a), (Offset controls)))>;
def OneToFourDwords : Between<0x1000000, 0x400003f>;
def : OrderedCount<Between<0, 63>, (or_i32 OrderedControls, OrderedStage)>, Except<[Gfx10]>;
def : OrderedCount<OneToFourDwords, (or_i32 (or_i32 OrderedControls, OrderedStage), OrderedDwords)>,
      Provided<[Gfx10]>, Except<[Gfx11]>;
def : OrderedCount<OneToFourDwords, (or_i32 OrderedControls, OrderedDwords)>, Provided<[Gfx11]>;

multiclass OutputCount<string name, Instruction instruction> {
  def _i32 : Operation<i32, [i32, i32], "llvm.amdgcn.ds." # name # ".gs.reg.rtn", Counts>;
  def _i64 : Operation<i64, [i32, i32], "llvm.amdgcn.ds." # name # ".gs.reg.rtn", Counts>;
  defvar both = (instruction (Offset $register), (Data $a));
  def : OnVectors<(!cast<Operation>(NAME # "_i32") $a, Between<0, 0xffff>:$register), (Lo both)>;
  def : OnVectors<(!cast<Operation>(NAME # "_i64") $a, Between<0, 0xffff>:$register), both>;
}
defm add_output : OutputCount<"add", DS_ADD_GS_REG_RTN>;
defm sub_output : OutputCount<"sub", DS_SUB_GS_REG_RTN>;
