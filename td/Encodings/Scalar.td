// Encodings of the scalar unit and the sequencer.

def Sop1 : Family;
def Sop2 : Family;
def Sopc : Family;

class ScalarDst<Role role = Dst> : Code<role, 16, 7, [Sgpr]>;
class ScalarSource<Role role, int lo> : Code<role, lo, 8, [Sgpr, Inline, Literal]>;

defvar Sop1Head = [Const<23, 9, 0x17d>, Op<8, 8>, ScalarDst<>];
defvar Sop2Head = [Const<30, 2, 2>, Op<23, 7>, ScalarDst<>];
defvar SopkHead = [Const<28, 4, 0xb>, Op<23, 5>];
defvar SoppHead = [Const<23, 9, 0x17f>, Op<16, 7>];

def SOP1 : Encoding<Sop1, 4, Sop1Head # [ScalarSource<Src0, 0>]>;
def SOP2 : Encoding<Sop2, 4, Sop2Head # [ScalarSource<Src0, 0>, ScalarSource<Src1, 8>]>;
def SOPC : Encoding<Sopc, 4, [Const<23, 9, 0x17e>, Op<16, 7>,
                              ScalarSource<Src0, 0>, ScalarSource<Src1, 8>]>;
def SopcIndex : Family;
def SOPC_Index : Encoding<SopcIndex, 4, [
    Const<23, 9, 0x17e>, Op<16, 7>, ScalarSource<Src0, 0>,
    Unsigned<Imm, 8, 4, Choices<[Piece<"gpr_idx(SRC0)", 1, 1>, Piece<"gpr_idx(DST)", 8, 8>]>, "Positional">]>;

// A move of a 64-bit literal, whose dwords are Src0 and Src1.
defvar WideLiteral = [Unsigned<Src1, 64, 32, Always<"lit64({x}">, "Positional">,
                      Unsigned<Src0, 32, 32, Always<"{8})">, "Joined">];
defvar WideLiteralCode = 254;
def Sop1Literal : Family;
def SOP1_Literal : Encoding<Sop1Literal, 12, Sop1Head # [Const<0, 8, WideLiteralCode>] # WideLiteral>;

// Variants with a 16-bit constant in place of a literal.
def SopkMove : Family;
def SopkUpdate : Family;
def SopkSigned : Family;
def SopkUnsigned : Family;

class ShortConstant<Role role> : Signed<role, 0, 16,
    Format<[Piece<"{x}", 0, 0xffff, 0xffff>]>, "Positional", Short>;

let IsGeneral = false in {
  def SOPK_Move : Encoding<SopkMove, 4, SopkHead # [ScalarDst<>, ShortConstant<Src0>]>;
  def SOPK_Update : Encoding<SopkUpdate, 4,
      SopkHead # [ScalarDst<>, Same<Src0, Dst, Sgpr>, ShortConstant<Src1>]>;
  def SOPK_Signed : Encoding<SopkSigned, 4, SopkHead # [ScalarDst<Src0>, ShortConstant<Src1>]>;
  def SOPK_Unsigned : Encoding<SopkUnsigned, 4,
      SopkHead # [ScalarDst<Src0>, Unsigned<Src1, 0, 16, Hexadecimal, "Positional", UShort>]>;
}

class Immediate16<Format text> : Unsigned<Imm, 0, 16, text, "Positional">;

// Hardware registers: the register, then the first bit and the count of bits.
def SopkRegister : Family;
def SopkRegisterConstant : Family;

class HardwareRegister<string mode> : Immediate16<Format<[
    Piece<"hwreg({}", 0, 0, 0x3f>, Piece<"hwreg(" # mode, 1, 1, 0x3f>,
    Piece<"hwreg({}", 2, 63, 0x3f>, Piece<"{}", 0, 31, 0x7c0>,
    Piece<"{})", 0, 31, 0xf800, add = 1>], ", ">>;
def RegisterBits : If<[Gfx12], [HardwareRegister<"HW_REG_WAVE_MODE">],
                               [HardwareRegister<"HW_REG_MODE">]>;

def SOPK_Register : Encoding<SopkRegister, 4,
    SopkHead # [ScalarDst<>, RegisterBits, ScalarDst<Src0>]>;
def SOPK_RegisterConstant : Encoding<SopkRegisterConstant, 8,
    SopkHead # [RegisterBits, Unsigned<Src0, 32, 32, Hexadecimal, "Positional">]>;

// A wait that could add a register to its count.
def SopkWait : Family;
def SOPK_Wait : Encoding<SopkWait, 4, SopkHead # [
    If<[Gfx11], [Const<16, 7, 124>], [Const<16, 7, 125>]>,
    Word<"null", "Positional">, Immediate16<Hexadecimal>]>;

def Sopp : Family;
def SoppHex : Family;
def SOPP : Encoding<Sopp, 4, SoppHead # [Immediate16<Decimal>, Distance<Destination, 0, 16>]>;
def SOPP_Hex : Encoding<SoppHex, 4, SoppHead # [Immediate16<Hexadecimal>]>;

// A count with all its bits set waits for nothing, and is not printed.
class Count<string name, int mask, int most> : Piece<name # "({})", 0, !sub(most, 1), mask>;
class Counts<list<Piece> counts> : Immediate16<Format<counts, " ", "{x}">>;

def SoppCounts : Family;
def SOPP_Counts : Encoding<SoppCounts, 4, SoppHead # [
    If<[Gfx11],
       [Counts<[Count<"vmcnt", 0xfc00, 63>, Count<"expcnt", 0x7, 7>, Count<"lgkmcnt", 0x3f0, 63>]>],
       [If<[Gfx10],
           [Counts<[Count<"vmcnt", 0xc00f, 63>, Count<"expcnt", 0x70, 7>, Count<"lgkmcnt", 0x3f00, 63>]>],
           [If<[Gfx9],
               [Counts<[Count<"vmcnt", 0xc00f, 63>, Count<"expcnt", 0x70, 7>, Count<"lgkmcnt", 0xf00, 15>]>],
               [Counts<[Count<"vmcnt", 0xf, 15>, Count<"expcnt", 0x70, 7>, Count<"lgkmcnt", 0xf00, 15>]>]>]>]>]>;

class NamedValues<string label, int mask, list<string> names> {
  list<Piece> Pieces = !foreach(i, !range(names),
      Piece<label # "(" # names[i] # ")", !add(i, 1), !add(i, 1), mask>);
}
defvar Producers = ["VALU_DEP_1", "VALU_DEP_2", "VALU_DEP_3", "VALU_DEP_4",
                    "TRANS32_DEP_1", "TRANS32_DEP_2", "TRANS32_DEP_3", "FMA_ACCUM_CYCLE_1",
                    "SALU_CYCLE_1", "SALU_CYCLE_2", "SALU_CYCLE_3"];

def SoppDelay : Family;
def DelaySkipBits : HardwareConstant<0x70>;
def SecondDelayBits : HardwareConstant<0x780>;
def SOPP_Delay : Encoding<SoppDelay, 4, SoppHead # [Immediate16<Format<
    NamedValues<"instid0", 0xf, Producers>.Pieces #
    NamedValues<"instskip", DelaySkipBits.Value, ["NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"]>.Pieces #
    NamedValues<"instid1", SecondDelayBits.Value, Producers>.Pieces, " | ", "0">>]>;

class Message<string name, int id> : Piece<"sendmsg(" # name # ")", id, id>;
class Messages<list<Piece> own> : Immediate16<Format<
    own # [Message<"MSG_INTERRUPT", 1>], "", "{}">>;
defvar AllocationMessage = Message<"MSG_GS_ALLOC_REQ", 9>;
defvar DoneMessage = Message<"MSG_GS_DONE, GS_OP_NOP", 3>;

def SoppMessage : Family;
def SOPP_Message : Encoding<SoppMessage, 4, SoppHead # [
    If<[Gfx11], [Messages<[Message<"MSG_DEALLOC_VGPRS", 3>, AllocationMessage]>],
       [If<[Gfx9], [Messages<[DoneMessage, AllocationMessage]>], [Messages<[DoneMessage, Message<"9, 0, 0", 9>]>]>]>]>;

def Sop1Message : Family;
def SOP1_Message : Encoding<Sop1Message, 4, Sop1Head # [Unsigned<Imm, 0, 8,
    Format<[Message<"MSG_RTN_GET_DOORBELL", 128>, Message<"MSG_RTN_GET_REALTIME", 131>], "", "{}">,
    "Positional">]>;
