// Ray tracing: tests of a ray against the nodes of a hierarchy, and its stack in LDS.

def RayDescriptorOperand : Operand<Resource, Dwords<4>, [Sgpr]>;

// Address operands of so many registers each, and then the descriptor.
class RaySources<list<int> sizes> {
  list<Operand> List = !foreach(i, !range(sizes), InVgpr<AddressRoles[i], Dwords<sizes[i]>>) #
                       [RayDescriptorOperand];
}
class RayTest<string mnemonic, list<int> addresses, list<At> numbers, list<Trait> traits = []>
    : Instruction<VMEM, MimgRay, [VectorResult<Dwords<4>>], RaySources<addresses>.List, numbers,
                  [Loads, TracesRays] # traits> {
  let Mnemonic = !tolower(mnemonic);
  let Reads = [UsesExec];
  let Needs = [RayTracing];
}

// The node, the ray's length, its origin, its direction and that direction's inverse.
// Before gfx11 they are one tuple. With 16 bits, both directions take three registers.
foreach wide = [0, 1] in {
  defvar name = ["IMAGE_BVH_INTERSECT_RAY", "IMAGE_BVH64_INTERSECT_RAY"][wide];
  defvar node = !add(1, wide);
  defvar asTuple = [GFX10<!add(0xe6, wide)>, GFX11<Gone>];
  defvar inGroups = [GFX11<!add(0x19, wide)>];
  def name#"" : RayTest<name, [node, 1, 3, 3, 3], inGroups>;
  def name#_A16 : RayTest<name, [node, 1, 3, 3], inGroups, [ShortRay]>;
  def name#_TUPLE : RayTest<name, [!add(node, 10)], asTuple>;
  def name#_A16_TUPLE : RayTest<name, [!add(node, 7)], asTuple, [ShortRay]>;
}

// The hierarchy, the length with a mask of instances, origin, direction, and the
// nodes. Entering an instance transforms origin and direction in place.
class WideRayTest<int nodes, int number> : RayTest<"", [], [GFX12<number>]> {
  let Results = [VectorResult<Dwords<10>>, InVgpr<Addr2, Dwords<3>>, InVgpr<Addr3, Dwords<3>>];
  let Sources = [InVgpr<Addr0, Dwords<2>>, InVgpr<Addr1, Dwords<2>>,
                 Tied<Src2, Dwords<3>, [Vgpr], Addr2>, Tied<Src3, Dwords<3>, [Vgpr], Addr3>,
                 InVgpr<Addr4, Dwords<nodes>>, RayDescriptorOperand];
}
def IMAGE_BVH_DUAL_INTERSECT_RAY : WideRayTest<2, 0x80>;
def IMAGE_BVH8_INTERSECT_RAY : WideRayTest<1, 0x81>;

// Takes the stack's address, the last node and those to push. Gives the next nodes
// and the new address.
class RayStack<int pushed, int popped, list<At> numbers>
    : Instruction<LDS, Ds, [VectorResult<Dwords<popped>>, InVgpr<VAddr, B32>],
                  [Tied<Src0, B32, [Vgpr], VAddr>, Stored<1>, Stored<pushed, Data1>, Bitfield<Offset>],
                  numbers, [Loads, Stores]> {
  let Reads = [UsesExec];
}
def DS_BVH_STACK_PUSH4_POP1_RTN_B32 : RayStack<4, 1, [GFX11<0xad, "ds_bvh_stack_rtn_b32">,
                                                      GFX12<0xe0, "ds_bvh_stack_push4_pop1_rtn_b32">]>;
def DS_BVH_STACK_PUSH8_POP1_RTN_B32 : RayStack<8, 1, [GFX12<0xe1>]>;
def DS_BVH_STACK_PUSH8_POP2_RTN_B64 : RayStack<8, 2, [GFX12<0xe2>]>;
