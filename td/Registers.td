// The registers, and their codes in operand fields.

def S0 : RegisterFile<"s", 0, 106, [GFX9<0>]>;
def TTMP0 : RegisterFile<"ttmp", 108, 16, [GFX9<108>]>;
def V0 : RegisterFile<"v", 256, 1024, [GFX9<256>]>;
def A0 : RegisterFile<"a", 1280, 256, [GFX908<256>]>;

// A field names a vector register within a page. The job SetPages chooses a page for each of
// four fields, and also says which they were before (CDNA5 ISA 3.3.2.3).
def VgprsInPage : HardwareConstant<256>;
def BitsOfPage : HardwareConstant<2>;
def PageBits : HardwareConstant<0xff>;
def EarlierPageBits : HardwareConstant<0xff00>;
def PagesInMode : HardwareConstant<0xff000>;

def VCC : Register<"vcc", 106, 2, [GFX9<106>]>;
def M0 : Register<"m0", 124, 1, [GFX9<124>, GFX11<125>]>;
def Null : Register<"null", 125, 1, [GFX10<125>, GFX11<124>]>;
def EXEC : Register<"exec", 126, 2, [GFX9<126>]>;
def FlatScratch : Register<"flat_scratch", 128, 2, [GFX9<102>, GFX10<Gone>]>;
def PopsExitingWaveId : Register<"src_pops_exiting_wave_id", 250, 1, [GFX9<239>, GFX11<Gone>]>;
def VCCZ : Register<"src_vccz", 251, 1, [GFX9<251>, GFX11<Gone>]>;
def EXECZ : Register<"src_execz", 252, 1, [GFX9<252>, GFX11<Gone>]>;
def SCC : Register<"src_scc", 253, 1, [GFX9<253>]>;
def MODE : Register<"mode", 254, 1, []>;

// Reading 32 bits of an aperture gives its useless low half, so no such operand
// exists.
class Aperture<string spelling, int number, int operandCode>
    : Register<spelling, number, 2, [GFX9<operandCode>]> {
  let HasHalves = false;
}
def SharedBase : Aperture<"src_shared_base", 232, 235>;
def SharedLimit : Aperture<"src_shared_limit", 234, 236>;
def PrivateBase : Aperture<"src_private_base", 236, 237>;
def PrivateLimit : Aperture<"src_private_limit", 238, 238>;

def UsesScc : State<SCC>;
def UsesExec : State<EXEC>;
def UsesM0 : State<M0>;
def UsesVcc : State<VCC>;
def UsesMode : State<MODE>;
