// The words in which instructions are described: types, roles, flags, units and
// traits.

def B16 : DataType<"B16", 1, [LoFromHi, Sext, SelectMask]>;
def F16 : DataType<"F16", 1, [Neg, Abs, LoFromHi, SelectMask]>;
def B32 : DataType<"B32", 1, [Sext, SelectMask]>;
def F32 : DataType<"F32", 1, [Neg, Abs, SelectMask]>;
def B64 : DataType<"B64", 2>;
def F64 : DataType<"F64", 2, [Neg, Abs]>;
def V2B16 : DataType<"V2B16", 1, [LoFromHi, HiFromLo]>;
def V2F16 : DataType<"V2F16", 1, [Neg, NegHi, LoFromHi, HiFromLo]>;
def V2F32 : DataType<"V2F32", 2, [Neg, NegHi, LoFromHi, HiFromLo]>;
// A float, or with `Half` one half of the register.
def Mixed : DataType<"Mixed", 1, [Neg, Abs, LoFromHi, Half]>;
def LaneMask : DataType<"LaneMask", 1> { let SizeInWave64 = 2; }
class Dwords<int size> : DataType<"Tuple", size>;
// A matrix that is spread over the wave takes half as many registers in wave64.
class Spread<int size, list<Modifier> modifiers = []> : DataType<"Tuple", size, modifiers> {
  let SizeInWave64 = !srl(!add(size, 1), 1);
}
def AnySize : Dwords<0>;
def Immediate : DataType<"Immediate", 1>;

def Dst : Role, PagedBy<3>;
def MaskOut : Role; // The result of a comparison, or a carry.
def Src0 : Role, PagedBy<0>;
def Src1 : Role, PagedBy<1>;
def Src2 : Role, PagedBy<2>;
def Src3 : Role;
def Src4 : Role;
def MaskIn : Role;
def Old : Role;     // What the result holds where it is not written.
def Imm : Role;
def Destination : Role; // Of a branch or an export.
def VAddr : MemoryRole, PagedBy<0>; // Of a scalar load, the register offset.
def SAddr : MemoryRole; // Of a buffer access, the scalar offset.
def Offset : MemoryRole;
def Resource : MemoryRole;
def Sampler : MemoryRole;
def DMask : MemoryRole;
def Dim : MemoryRole;
def DataFormat : MemoryRole;
def Data : MemoryRole, PagedBy<1>;
def Data1 : MemoryRole, PagedBy<2>;
def Control : Role;
def RowMask : Role;
def BankMask : Role;
def BoundCtrl : Role;
def Attribute : Role; // The attribute times four, plus the channel.
def Cbsz : Role;
def Abid : Role;
def Blgp : Role;
foreach i = 0...12 in
  def Addr#i : Role;

defvar SourceRoles = [Src0, Src1, Src2, Src3];

class Bitfield<Role role> : Operand<role, Immediate, [Bits]>;

// The cache policy has the bits of the `aux` argument of the buffer and image
// intrinsics, so the names of different instruction sets overlap.
def Glc : Flag<0x1>;
def Slc : Flag<0x2>;
def Dlc : Flag<0x4>;
def Scc : Flag<0x10>;
def Sc0 : Flag<0x1>;
def Nt : Flag<0x2>;
def Sc1 : Flag<0x10>;
def TemporalHint : Flag<0x7>;
def ThNt : Flag<0x1>;
def ThHt : Flag<0x2>;
def ThLu : Flag<0x3>;
def ScopeSe : Flag<0x8>;
def ScopeDev : Flag<0x10>;
def ScopeSys : Flag<0x18>;
def CachePolicy : Flag<0x1f>;

def Clamp : Flag<0x20>;
def Mul2 : Flag<0x40>;
def Mul4 : Flag<0x80>;
def Div2 : Flag<0xc0>;
def OutputScale : Flag<0xc0>;
def Offen : Flag<0x100>;
def Idxen : Flag<0x200>;
def Unorm : Flag<0x400>;
def D16 : Flag<0x800>;
def A16 : Flag<0x1000>;
def Tfe : Flag<0x2000>;
def Lwe : Flag<0x4000>;
def RowEnable : Flag<0x8000>; // An export goes to the row in M0.
def ValidMask : Flag<0x10000>;
def HighHalf : Flag<0x20000>;
def FetchInactive : Flag<0x40000>;
def BoundZero : Flag<0x80000>;
def PermlaneControl : Flag<0xc0000>;
// Of interpolation: how many earlier writes or loads may still be in flight.
def InFlight : Flag<0xf00000>;
def ExportsInFlight : Flag<0x1c000000>;
// Which byte a conversion of 8-bit floats reads or writes.
def ByteSelect : Flag<0x3000000>;
def OddByte : Flag<0x1000000>;
def UpperBytes : Flag<0x2000000>;
// Has no bits: the encoder joins this instruction and the next into a dual one.
def PairedWithNext : Flag<0x40000000>;

def Pseudo : Unit;
def SALU : Unit;
def VALU : Unit;
def SMEM : Unit;
def VMEM : Unit; // Buffers, images, and the global and scratch instructions.
def FLAT : Unit;
def LDS : Unit;
def Export : Unit;
def Branch : Unit;
def Sequencer : Unit; // Waits, barriers, messages and hints.

def Loads : Trait<"reads memory">;
def Stores : Trait<"writes memory">;
def IsAtomic : Trait<"reads and writes memory in one step">;
def SideEffects : Trait<"is neither removed nor moved past another such">;
def IsBoundary : Trait<"no instruction is scheduled across it">;
def CrossesLanes : Trait<"reads other lanes, or depends on which are active">;
def IgnoresExec : Trait<"may write lanes that EXEC leaves out">;
def Variadic : Trait<"may have more operands than its record">;
def Commutes : Trait<"its first two sources may be exchanged">;
def EarlyClobber : Trait<"its result shares no register with an untied source">;
def WritesPart : Trait<"writes the high half or one byte of its result">;
def Clamps : Trait<"can saturate its result">;
def Scales : Trait<"can multiply its result by 2, 4 or 0.5">;
def SelectsHalves : Trait<"its long encoding can select high halves">;
def NoSdwa : Trait<"cannot select bytes or words">;
def FixedMask : Trait<"reads its lane mask from VCC in every encoding">;
def OneScalarSource : Trait<"reads at most one scalar, whatever the processor allows">;
def WideShift : Trait<"shifts 64 bits by its first source">;
def WideProduct : Trait<"multiplies into 64 bits">;
def Transcendental : Trait<"runs on the transcendental unit">;
def SlowRate : Trait<"takes several passes through the vector unit">;
def Has16BitOperand : Trait<"has a 16-bit operand (derived)">;
def Has64BitOperand : Trait<"has a 64-bit operand other than a lane mask (derived)">;
def IsJump : Trait<"never runs into the next instruction">;
def IsCall : Trait<"calls a function">;
def EndsProgram : Trait<"ends the wave">;
def IsBarrier : Trait<"tells the other waves of the group that this one has arrived">;
def SendsMessage : Trait<"sends a message to another part of the chip">;
def JoinsNext : Trait<"nothing may come between it and the next instruction of its rule">;
def IndexedByM0 : Trait<"reaches the register of a tuple that M0 counts to, and names only the first">;
def SelectsLane : Trait<"its second source names a lane">;
def IsDpp : Trait<"takes its source from another lane by DPP">;
def IsPermlane : Trait<"permutes lanes across rows">;
def IsDot : Trait<"is a dot product">;
def IsMatrix : Trait<"is a matrix product">;
def DoubleMatrix : Trait<"is a product of matrices of doubles">;
def IsGlobal : Trait<"addresses global memory">;
def IsScratch : Trait<"addresses private memory">;
def IsBuffer : Trait<"addresses memory through a buffer descriptor">;
def IsImage : Trait<"addresses memory through an image descriptor">;
def Samples : Trait<"uses a sampler">;
def QueriesImage : Trait<"asks about an image and reads no texel">;
def TracesRays : Trait<"tests a ray against a node in memory">;
def ReportsStatus : Trait<"loads a status word after its data">;
def NeedsQuads : Trait<"takes derivatives, so helper lanes must run">;
def CompareSwap : Trait<"is a compare-and-swap">;
def FloatAddWithoutResult : Trait<"cannot return the old value on the first processor that has it">;
def NeedsResult : Trait<"must return the old value on the first processors that have it">;
def TwoAddresses : Trait<"has two 8-bit offsets, in units of its elements">;
def WritesLds : Trait<"loads straight into LDS, at the address in M0">;
def BoundedByM0 : Trait<"reaches no address in LDS from that in M0 on">;
def Invalidates : Trait<"invalidates a cache">;
def WritesBack : Trait<"writes a cache back">;
def LoadsAttribute : Trait<"loads an attribute from LDS, counted as an export">;
def LastExport : Trait<"is the last export of its kind">;

def InGds : Kind<"reaches the global data share">;
def CountedApart : Kind<"counts on a counter that the program itself waits for">;
