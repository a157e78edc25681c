// Encodings of scalar loads, LDS, flat, global, scratch and buffer instructions.

//===-- Cache policy -------------------------------------------------------===//

// An atomic returns the old value when its first policy bit is set.
class FirstPolicyBit<int lo, string name>
    : If<[IsAtomic], [IsPresent<Dst, lo, name>], [Bit<Glc, lo, name>]>;

class Gfx9Policy<int glc, int slc, int scc> : If<[Gfx940],
    [FirstPolicyBit<glc, "sc0">, Bit<Nt, slc, "nt">, Bit<Sc1, scc, "sc1">],
    [FirstPolicyBit<glc, "glc">, Bit<Slc, slc, "slc">]>;
class Gfx10Policy<int glc, int slc, int dlc>
    : If<[], [FirstPolicyBit<glc, "glc">, Bit<Slc, slc, "slc">,
              If<[IsAtomic], [], [Bit<Dlc, dlc, "dlc">]>]>;

// The hint in a cache policy. At the scope of the system, the third means to bypass the caches.
defvar HintNames = ["", "NT", "HT", "", "NT_RT", "RT_NT", "NT_HT"];
class HintText<string access> {
  defvar prefix = "th:TH_" # access # "_";
  defvar loads = !eq(access, "LOAD");
  list<Piece> Pieces =
      !foreach(hint, [1, 2, 4, 5, 6], Piece<!strconcat(prefix, HintNames[hint]), hint, hint, 7>) #
      !foreach(value, [3, 11, 19], Piece<prefix # !if(loads, "LU", "WB"), value, value>) #
      [Piece<prefix # "BYPASS", 27, 27>, Piece<!if(loads, "th:7", prefix # "NT_WB"), 7, 7, 7>];
}
class HintBits<string access> : Flags<CachePolicy, 52, Format<HintText<access>.Pieces>> { let Width = 3; }
class ScopeBits<int lo> : Flags<ScopeSys, lo,
    Names<["", "scope:SCOPE_SE", "scope:SCOPE_DEV", "scope:SCOPE_SYS"]>>;
def Gfx12Policy : If<[], [
    If<[IsAtomic], [IsPresent<Dst, 52, "th:TH_ATOMIC_RETURN">],
       [If<[Stores], [HintBits<"STORE">], [HintBits<"LOAD">]>]>,
    ScopeBits<50>]>;

//===-- Shared parts -------------------------------------------------------===//

def OffsetText : UnlessZero<"offset:{}">;

// With unified registers, one bit says that data and result are accumulators.
class DataRegister<Role role, int lo, int agprBit> : If<[UnifiedRegisters],
    [Maybe<role, lo, 8, [Vgpr, Agpr], 0, "">, IsAgpr<role, agprBit>],
    [Maybe<role, lo, 8, [Vgpr], 0, "">]>;

// Buffers and images have one field for both, so an atomic's result replaces
// its data.
class SharedDataRegister<int lo, int agprBit> : If<[Stores],
    [DataRegister<Data, lo, agprBit>,
     If<[UnifiedRegisters], [], [Only<Dst, [Vgpr, Absent]>]>],
    [DataRegister<Dst, lo, agprBit>]>;

def ResultIfAllowed : If<[], [
    If<[FloatAddWithoutResult], [Only<Dst, [Absent]>], unless = [Gfx90a, Gfx10]>,
    If<[NeedsResult], [Only<Dst, [Vgpr]>], unless = [Gfx12]>]>;

//===-- SMEM ---------------------------------------------------------------===//

def Smem : Family;
def SmemPlain : Family; // With no address.
def SmemPrefetch : Family;

def SmemHead : If<[], [
    If<[Gfx10], [Const<26, 6, 0x3d>], [Const<26, 6, 0x30>]>,
    If<[Gfx12], [Op<13, 6>], [Op<18, 8>]>,
    Code<Dst, 6, 7, [Sgpr]>, Code<SAddr, 0, 6, [Sgpr], shift = 1>]>;
def SmemPolicy : If<[Gfx12], [ScopeBits<21>],
    [If<[Gfx11], [Bit<Glc, 14, "glc">, Bit<Dlc, 13, "dlc">],
        [Bit<Glc, 16, "glc">, If<[Gfx10], [Bit<Dlc, 14, "dlc">]>]>]>;

// The field is signed, but a negative sum of the offsets is an error.
class SmemOffset<Format text, string layout> : If<[Gfx12],
    [Unsigned<Offset, 32, 23, text, layout>], [Unsigned<Offset, 32, 20, text, layout>]>;

def SMEM_Immediate : Encoding<Smem, 8, [SmemHead,
    If<[Gfx11], [Const<57, 7, 124>], [If<[Gfx10], [Const<57, 7, 125>], [Const<17, 1, 1>]>]>,
    SmemOffset<Hexadecimal, "Positional">, SmemPolicy]>;
def SMEM_Register : Encoding<Smem, 8, [SmemHead,
    If<[Gfx10], [], [Const<14, 1, 1>, Const<17, 1, 1>]>, Code<VAddr, 57, 7, [Sgpr]>,
    SmemOffset<Always<"offset:{x}">, "Named">, SmemPolicy]>;
def SMEM_Plain : Encoding<SmemPlain, 8, [SmemHead]>;
// The length is a register plus a number, which we leave at 0.
def SMEM_Prefetch : Encoding<SmemPrefetch, 8, [SmemHead,
    Signed<Offset, 32, 24, Format<[Piece<"{}", -8388608, -1>], "", "{x}">, "Positional">,
    Code<Src0, 57, 7, [Sgpr]>, Word<"0", "Positional">]>;

//===-- DS -----------------------------------------------------------------===//

def Ds : Family;
def DsReturning : Family; // The opcodes of atomics that return the old value.

def Gds : Family;
def GdsReturning : Family;
def GdsBit : If<[], [If<[Gfx10], [Const<17, 1, 1>], [Const<16, 1, 1>]>, Word<"gds">]>;

class DsEncoding<Family family, Part result, list<Part> last = []> : Encoding<family, 8, [
    Const<26, 6, 0x36>, If<[Gfx10], [Op<18, 8>], [Op<17, 8>]>, result,
    DataRegister<Dst, 56, 25>, Maybe<VAddr, 32, 8, [Vgpr], 0, "">,
    // Before gfx11 the expected value comes first.
    If<[CompareSwap], [DataRegister<Data1, 40, 25>, DataRegister<Data, 48, 25>],
                      [DataRegister<Data, 40, 25>, DataRegister<Data1, 48, 25>], [Gfx11]>,
    If<[TwoAddresses],
       [Unsigned<Offset, 0, 16, Format<[Piece<"offset0:{}", 1, 255, 0xff>,
                                        Piece<"offset1:{}", 1, 255, 0xff00>]>>],
       [Unsigned<Offset, 0, 16, OffsetText>]>] # last>;

def DS : DsEncoding<Ds, If<[IsAtomic], [Only<Dst, [Absent]>]>>;
def DS_Returning : DsEncoding<DsReturning, Only<Dst, [Vgpr, Agpr]>>;
def DS_Gds : DsEncoding<Gds, If<[IsAtomic], [Only<Dst, [Absent]>]>, [GdsBit]>;
def DS_GdsReturning : DsEncoding<GdsReturning, Only<Dst, [Vgpr]>, [GdsBit]>;

// The global wave sync has the bit `gds`, and its one operand in the address's place.
def Gws : Family;
def DS_Gws : Encoding<Gws, 8, [
    Const<26, 6, 0x36>, If<[Gfx10], [Op<18, 8>], [Op<17, 8>]>,
    Code<Data, 32, 8, [Vgpr]>, Unsigned<Offset, 0, 16, OffsetText>, GdsBit]>;

//===-- FLAT, global and scratch -------------------------------------------===//

def FlatSegment : Family;
def GlobalSegment : Family;
def ScratchSegment : Family;

// Where a generation keeps the fields. `Off` is the code for no scalar address.
class FlatLayout<list<Condition> when, list<Condition> unless, int bytes, int off> {
  list<Condition> When = when;
  list<Condition> Unless = unless;
  int Bytes = bytes;
  int Off = off;
  list<Part> Head = [Const<26, 6, 0x37>, Op<18, 7>];
  Part Policy = ?;
  int SegmentAt = 14;
  int DstAt = 56;
  int DataAt = 40;
  int VAddrAt = 32;
  int SAddrAt = 48;
  int OffsetAt = 0;
  int OffsetBits = 13;  // With a sign, which only global accesses use.
  list<Part> UsesVAddr = [];
  int FlatOff = off;    // What a flat access has for a scalar address.
  int NeitherOff = off; // The same for a scratch access with no address at all.
}
def FlatGfx9 : FlatLayout<[], [Gfx10], 8, 0x7f> {
  let Policy = Gfx9Policy<16, 17, 25>;
  let UsesVAddr = [If<[Gfx940], [Const<13, 1, 1>]>];
  let FlatOff = 0;
}
def FlatGfx10 : FlatLayout<[Gfx10], [Gfx11], 8, 0x7d> {
  let Policy = Gfx10Policy<16, 17, 12>;
  let OffsetBits = 12;
  let NeitherOff = 0x7f;
}
def FlatGfx11 : FlatLayout<[Gfx11], [Gfx12], 8, 0x7c> {
  let Policy = Gfx10Policy<14, 15, 13>;
  let SegmentAt = 16;
  let UsesVAddr = [Const<55, 1, 1>];
}
def FlatGfx12 : FlatLayout<[Gfx12], [], 12, 0x7c> {
  let Head = [Const<26, 6, 0x3b>, Op<14, 8>];
  let Policy = Gfx12Policy;
  let SegmentAt = 24;
  let DstAt = 32;
  let DataAt = 55;
  let VAddrAt = 64;
  let SAddrAt = 0;
  let OffsetAt = 72;
  let OffsetBits = 24;
  let UsesVAddr = [Const<49, 1, 1>];
}

class FlatEncoding<FlatLayout at, Family family, int segment, list<Part> vaddr,
                   list<Part> saddr, Part offset, list<Condition> needs = []>
    : Encoding<family, at.Bytes,
          at.Head # [Const<at.SegmentAt, 2, segment>, ResultIfAllowed, DataRegister<Dst, at.DstAt, 55>] #
          vaddr # [DataRegister<Data, at.DataAt, 55>] # saddr #
          [offset, at.Policy,
           If<[WritesLds], [Const<13, 1, 1>, Word<"lds">], unless = [Gfx940]>]> {
  let When = at.When # needs;
  let Unless = at.Unless;
}

foreach at = [FlatGfx9, FlatGfx10, FlatGfx11, FlatGfx12] in {
  defvar off = Word<"off", "Positional">;
  defvar vaddr32 = Code<VAddr, at.VAddrAt, 8, [Vgpr], size = 1>;
  defvar vaddr64 = Code<VAddr, at.VAddrAt, 8, [Vgpr], size = 2>;
  defvar saddr = [Code<SAddr, at.SAddrAt, 7, [Sgpr]>];
  defvar noSaddr = [Const<at.SAddrAt, 7, at.Off>, off];
  defvar signed = Signed<Offset, at.OffsetAt, at.OffsetBits, OffsetText>;
  // Negative scratch offsets go astray on several processors.
  defvar unsigned = Unsigned<Offset, at.OffsetAt, !sub(at.OffsetBits, 1), OffsetText>;

  def at#_Flat : FlatEncoding<at, FlatSegment, 0, [vaddr64], [Const<at.SAddrAt, 7, at.FlatOff>],
      If<[FlatOffsetFault], [Unsigned<Offset, 0, 0, OffsetText>], [unsigned]>>;
  def at#_Global : FlatEncoding<at, GlobalSegment, 2, [vaddr64], noSaddr, signed>;
  def at#_GlobalScalar : FlatEncoding<at, GlobalSegment, 2, [vaddr32], saddr, signed>;
  def at#_ScratchVector : FlatEncoding<at, ScratchSegment, 1, [vaddr32] # at.UsesVAddr, noSaddr, unsigned>;
  def at#_ScratchScalar : FlatEncoding<at, ScratchSegment, 1, [off], saddr, unsigned>;
  def at#_ScratchBoth : FlatEncoding<at, ScratchSegment, 1, [vaddr32] # at.UsesVAddr, saddr, unsigned,
      [ScratchWithBothAddresses]>;
  def at#_ScratchNeither : FlatEncoding<at, ScratchSegment, 1, [off],
      [Const<at.SAddrAt, 7, at.NeitherOff>, off], unsigned, [ScratchWithoutAddress]>;
}

def GlobalCache : Family;
def VGLOBAL_Cache : Encoding<GlobalCache, 12,
    FlatGfx12.Head # [Const<24, 2, 2>, Const<0, 7, 0x7c>, ScopeBits<50>]>;

//===-- Buffers ------------------------------------------------------------===//

def Mubuf : Family;
def Mtbuf : Family;
def BufferCache : Family;

class FormatBits<int lo> : Unsigned<DataFormat, lo, 7, Always<"format:{}">>;
class AddressModes<int offen, int idxen>
    : If<[], [Bit<Idxen, idxen, "idxen">, Bit<Offen, offen, "offen">]>;

class StatusBit<int lo> : If<[ReportsStatus], [Const<lo, 1, 1>, Word<"tfe">]>;

defvar BufferRegisters = [
    ResultIfAllowed, SharedDataRegister<40, 55>, Maybe<VAddr, 32, 8, [Vgpr], 0, "off">,
    Code<Resource, 48, 5, [Sgpr], shift = 2>, Maybe<SAddr, 56, 8, [Sgpr, Inline], 0x80, "0">];

class BufferControls<int gfx9Slc, int gfx9Scc> : If<[], [
    If<[Gfx11], [AddressModes<54, 55>], [AddressModes<12, 13>]>,
    Unsigned<Offset, 0, 12, OffsetText>,
    If<[Gfx11], [Gfx10Policy<14, 12, 13>],
       [If<[Gfx10], [Gfx10Policy<14, 54, 15>], [Gfx9Policy<14, gfx9Slc, gfx9Scc>]>]>]>;

let Unless = [Gfx12] in {
  def MUBUF : Encoding<Mubuf, 8, [Const<26, 6, 0x38>, Op<18, 8>] # BufferRegisters #
      [BufferControls<17, 15>, If<[WritesLds], [Const<16, 1, 1>, Word<"lds">]>,
       If<[Gfx11], [StatusBit<53>], [StatusBit<55>]>]>;
  def MTBUF : Encoding<Mtbuf, 8,
      [Const<26, 6, 0x3a>, If<[Gfx10], [Op<16, 3>, Op<53, 1, 3>], [Op<15, 4>], [Gfx11]>] #
      BufferRegisters # [FormatBits<19>, BufferControls<54, 53>]>;
  def MUBUF_Cache : Encoding<BufferCache, 8, [Const<26, 6, 0x38>, Op<18, 8>,
      If<[Gfx940], [Bit<Sc0, 14, "sc0">, Bit<Sc1, 15, "sc1">]>]>;
}

class VbufferEncoding<Family family, int typed, Part format> : Encoding<family, 12, [
    Const<26, 6, 0x31>, Op<14, 7>, Const<21, 1, typed>, SharedDataRegister<32, 0>, PagedAs<Data, Dst>,
    Maybe<VAddr, 64, 8, [Vgpr], 0, "off">, Code<Resource, 41, 9, [Sgpr]>,
    Maybe<SAddr, 0, 7, [Sgpr], 0x7c, "null">, format, AddressModes<62, 63>,
    Unsigned<Offset, 72, 23, OffsetText>, Gfx12Policy, StatusBit<22>]> {
  let When = [Gfx12];
}
def VBUFFER : VbufferEncoding<Mubuf, 0, Const<55, 7, 1>>;
def VBUFFER_Typed : VbufferEncoding<Mtbuf, 1, FormatBits<55>>;
