// The instructions, addressing modes and offsets of each route to memory.

def GlobalMemory : MemoryKind<[1, 4]>;
def FlatMemory : MemoryKind<[0]>;
def LdsMemory : MemoryKind<[3]>;
def GdsMemory : MemoryKind<[2]>;
def PrivateMemory : MemoryKind<[5]>;
def BufferMemory : MemoryKind<[8]>;
def ScalarMemory : MemoryKind<[1, 4], onScalarUnit = true>;
def ScalarBufferMemory : MemoryKind<[8], onScalarUnit = true>;

// Loads and stores of 1, 2, 4, 8, 12 and 16 bytes, as far as they are listed.
class VectorMoves<list<Instruction> loads, list<Instruction> signed, list<Instruction> stores,
                  list<int> aligns = [1, 2, 4, 4, 4, 4]> {
  defvar bytes = [1, 2, 4, 8, 12, 16];
  list<Moves> List = !foreach(i, !range(loads), Moves<Reading, bytes[i], loads[i], aligns[i]>) #
                     !foreach(i, !range(signed), Moves<ReadingSigned, bytes[i], signed[i], aligns[i]>) #
                     !foreach(i, !range(stores), Moves<Writing, bytes[i], stores[i], aligns[i]>);
}

def InVectorRegisters : AddressMode<(address $VAddr)>;
def InScalarRegisters : AddressMode<(address scalar:$SAddr)>;
class AtZero : AddressMode<(address 0)>;
def AtFrame : AddressMode<(address (Shared (frame_base)))>, InFrame<SAddr>;

//===-- Global and flat ----------------------------------------------------===//

class GlobalRoute<Alignment aligned> : Route<i64,
    VectorMoves<[GLOBAL_LOAD_UBYTE, GLOBAL_LOAD_USHORT, GLOBAL_LOAD_DWORD, GLOBAL_LOAD_DWORDX2, GLOBAL_LOAD_DWORDX3, GLOBAL_LOAD_DWORDX4],
                [GLOBAL_LOAD_SBYTE, GLOBAL_LOAD_SSHORT],
                [GLOBAL_STORE_BYTE, GLOBAL_STORE_SHORT, GLOBAL_STORE_DWORD, GLOBAL_STORE_DWORDX2, GLOBAL_STORE_DWORDX3, GLOBAL_STORE_DWORDX4]>.List,
    [InScalarRegisters,
     AddressMode<(address (Shared (add_i64 scalar:$SAddr, (Shared (pair $VAddr, 0)))))>,
     InVectorRegisters]> {
  let Aligned = aligned;
  let NegativeOffsets = true;
}
def : Reaches<GlobalMemory, GlobalRoute<AsListed>>;
def : Reaches<GlobalMemory, GlobalRoute<Unaligned>>, Provided<[UnalignedAccess]>;

// The hardware picks the aperture by the base, before it adds the offset.
class FlatRoute<BaseRule offsets = ValidBase, Alignment aligned = AsListed> : Route<i64,
    VectorMoves<[FLAT_LOAD_UBYTE, FLAT_LOAD_USHORT, FLAT_LOAD_DWORD, FLAT_LOAD_DWORDX2, FLAT_LOAD_DWORDX3, FLAT_LOAD_DWORDX4],
                [FLAT_LOAD_SBYTE, FLAT_LOAD_SSHORT],
                [FLAT_STORE_BYTE, FLAT_STORE_SHORT, FLAT_STORE_DWORD, FLAT_STORE_DWORDX2, FLAT_STORE_DWORDX3, FLAT_STORE_DWORDX4]>.List,
    [InVectorRegisters]> {
  let Offsets = offsets;
  let Aligned = aligned;
  let Wraps = false;
}
def : Reaches<FlatMemory, FlatRoute<>>;
def : Reaches<FlatMemory, FlatRoute<NoOffsets>>, Provided<[FlatOffsetFault]>;
// A misaligned flat access of several dwords goes wrong if it reaches LDS.
def : Reaches<FlatMemory, FlatRoute<ValidBase, ToSize>>, Provided<[LdsAlignmentFault]>;
def : Reaches<FlatMemory, FlatRoute<NoOffsets, ToSize>>, Provided<[LdsAlignmentFault, FlatOffsetFault]>;

//===-- LDS ----------------------------------------------------------------===//

def LdsRoute : Route<i32,
    VectorMoves<[DS_READ_U8, DS_READ_U16, DS_READ_B32, DS_READ_B64, DS_READ_B96, DS_READ_B128],
                [DS_READ_I8, DS_READ_I16],
                [DS_WRITE_B8, DS_WRITE_B16, DS_WRITE_B32, DS_WRITE_B64, DS_WRITE_B96, DS_WRITE_B128],
                [1, 2, 4, 8, 16, 16]>.List #
    [Moves<ReadingPair, 8, DS_READ2_B32, 4>, Moves<ReadingPair, 16, DS_READ2_B64, 8>,
     Moves<WritingPair, 8, DS_WRITE2_B32, 4>, Moves<WritingPair, 16, DS_WRITE2_B64, 8>,
     Moves<ReadingFarPair, 8, DS_READ2ST64_B32, 4>, Moves<ReadingFarPair, 16, DS_READ2ST64_B64, 8>,
     Moves<WritingFarPair, 8, DS_WRITE2ST64_B32, 4>, Moves<WritingFarPair, 16, DS_WRITE2ST64_B64, 8>],
    [InVectorRegisters]>;
def : Reaches<LdsMemory, LdsRoute>;

def GdsRoute : Route<i32,
    VectorMoves<[GDS_READ_U8, GDS_READ_U16, GDS_READ_B32, GDS_READ_B64], [GDS_READ_I8, GDS_READ_I16],
                [GDS_WRITE_B8, GDS_WRITE_B16, GDS_WRITE_B32, GDS_WRITE_B64], [1, 2, 4, 8]>.List,
    [InVectorRegisters]>;
// The importer refuses GDS where there is none.
def : Reaches<GdsMemory, LdsRoute>;
def : Reaches<GdsMemory, GdsRoute>, Provided<[GlobalDataShare]>;

//===-- Private memory -----------------------------------------------------===//

// A buffer interleaves the lanes' private memory by dwords, so no access is wider.
def StackBufferRoute : Route<i32,
    VectorMoves<[BUFFER_LOAD_UBYTE, BUFFER_LOAD_USHORT, BUFFER_LOAD_DWORD],
                [BUFFER_LOAD_SBYTE, BUFFER_LOAD_SSHORT],
                [BUFFER_STORE_BYTE, BUFFER_STORE_SHORT, BUFFER_STORE_DWORD]>.List,
    [AtZero<>, AtFrame, InVectorRegisters]>;
def : Reaches<PrivateMemory, StackBufferRoute>;

// The hardware checks the sign of the base before it adds the offset.
def ScratchAtZero : AtZero, Provided<[ScratchWithoutAddress]>;
def ScratchRoute : Route<i32,
    VectorMoves<[SCRATCH_LOAD_UBYTE, SCRATCH_LOAD_USHORT, SCRATCH_LOAD_DWORD, SCRATCH_LOAD_DWORDX2, SCRATCH_LOAD_DWORDX3, SCRATCH_LOAD_DWORDX4],
                [SCRATCH_LOAD_SBYTE, SCRATCH_LOAD_SSHORT],
                [SCRATCH_STORE_BYTE, SCRATCH_STORE_SHORT, SCRATCH_STORE_DWORD, SCRATCH_STORE_DWORDX2, SCRATCH_STORE_DWORDX3, SCRATCH_STORE_DWORDX4]>.List,
    [ScratchAtZero, AtFrame, InScalarRegisters, InVectorRegisters]> {
  let Offsets = NonNegativeBase;
  let Wraps = false;
}
def : Reaches<PrivateMemory, ScratchRoute>, Provided<[ArchitectedScratch]>;

//===-- Buffers ------------------------------------------------------------===//

// The base is the offset within the buffer. Resources.td has each intrinsic's
// instructions; these serve a constant buffer whose offset diverges.
def BufferRoute : Route<i32,
    [Moves<Reading, 1, BUFFER_LOAD_UBYTE, 1>, Moves<Reading, 2, BUFFER_LOAD_USHORT, 2>,
     Moves<Reading, 4, BUFFER_LOAD_DWORD, 4>, Moves<Reading, 8, BUFFER_LOAD_DWORDX2, 4>,
     Moves<Reading, 12, BUFFER_LOAD_DWORDX3, 4>, Moves<Reading, 16, BUFFER_LOAD_DWORDX4, 4>],
    [AtZero<>, InVectorRegisters]> {
  let Wraps = false;
}
def : Reaches<BufferMemory, BufferRoute>;

//===-- The scalar unit ----------------------------------------------------===//

def ScalarRoute : Route<i64,
    [Moves<Reading, 4, S_LOAD_DWORD, 4>, Moves<Reading, 8, S_LOAD_DWORDX2, 4>,
     Moves<Reading, 12, S_LOAD_DWORDX3, 4>, Moves<Reading, 16, S_LOAD_DWORDX4, 4>,
     Moves<Reading, 32, S_LOAD_DWORDX8, 4>, Moves<Reading, 64, S_LOAD_DWORDX16, 4>],
    [AddressMode<(address $SAddr)>]> {
  let OffsetUnit = 4;
}
def : Reaches<ScalarMemory, ScalarRoute>;

def ScalarBufferRoute : Route<i32,
    [Moves<Reading, 1, S_BUFFER_LOAD_UBYTE, 1>, Moves<Reading, 2, S_BUFFER_LOAD_USHORT, 2>,
     Moves<Reading, 4, S_BUFFER_LOAD_DWORD, 4>, Moves<Reading, 8, S_BUFFER_LOAD_DWORDX2, 4>,
     Moves<Reading, 12, S_BUFFER_LOAD_DWORDX3, 4>, Moves<Reading, 16, S_BUFFER_LOAD_DWORDX4, 4>,
     Moves<Reading, 32, S_BUFFER_LOAD_DWORDX8, 4>, Moves<Reading, 64, S_BUFFER_LOAD_DWORDX16, 4>],
    [AtZero<>, AddressMode<(address $VAddr)>]> {
  let OffsetUnit = 4;
  let Wraps = false;
  let Descriptor = SAddr;
}
def : Reaches<ScalarBufferMemory, ScalarBufferRoute>;
