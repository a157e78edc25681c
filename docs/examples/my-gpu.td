// The records that docs/adding-a-processor.md writes.

def Gfx1199 : Isa<Gfx11>;
def MyDesign : Design<Rdna3, Gfx1199, remove = [TransUseFault], limits = [Is<MaxWaves, 12>]>;
def gfx1199 : Processor<MyDesign, 0x7f>;

def V_NAND_B32 : VOP<B32, [B32, B32], [At<Gfx1199, 0x13e>], [Commutes]>;

def NandToLds : Hazard<"v_nand_b32, then an LDS instruction that reads its result",
    [Any<[V_NAND_B32], Writing<TheVgprs>>], [Any<[LDS], Reading<TheVgprs>>], 3> {
  let When = [Gfx1199];
}
