// The processors, each as a difference from a design.

//===-- gfx9: Vega and CDNA ------------------------------------------------===//

def Vega : Design<?, Gfx9,
    add = [IeeeModeBit, Sdwa, RowBroadcast, Graphics, Images, ExtendedImages,
           CompressedExports, StatusWords, SupportsXnack, FewInterlocks, BarrierNeedsDrain,
           ShortGatherFault, GlobalDataShare]>;

def Vega20 : Design<Vega, Gfx906, add = [FmaMix, FastFma, DotProducts, SupportsSramEcc]>;

def Cdna1 : Design<Vega20, Gfx908, add = [Accumulators], limits = [Is<AddressableAgprs, 256>]>;

def Cdna2 : Design<Cdna1, Gfx90a,
    add = [UnifiedRegisters, PackedItemIds, KernargPreload, SupportsTgSplit, LateDotResults,
           ShiftCountFault],
    remove = [Graphics, ExtendedImages, CompressedExports, StatusWords, BarrierNeedsDrain,
              ShortGatherFault, GlobalDataShare],
    limits = [Is<VgprFile, 512>, Is<VgprGranule, 8>, Is<VgprCountGranule, 8>,
              Is<TupleAlignment, 2>, Is<MaxWaves, 8>]>;

def Cdna3 : Design<Cdna2, Gfx940,
    add = [ArchitectedScratch, ScratchWithoutAddress, ScratchWithBothAddresses, LimitedForwarding],
    remove = [Images]>;

def Cdna4 : Design<Cdna3, Gfx950, add = [Fp8, LateMatrixResults, PackedSelectFault],
    limits = [Is<LdsBytes, 163840>, Is<LdsGranule, 1280>]>;

// Code for a generic processor runs on all of its group.
class Generic { int GenericVersion = 1; }

def gfx900 : Processor<Vega, 0x2c, add = [MadMix, FastFma]>;
def gfx902 : Processor<Vega, 0x2d, add = [MadMix]>;
def gfx904 : Processor<Vega, 0x2e, add = [FmaMix]>;
def gfx906 : Processor<Vega20, 0x2f>;
def gfx908 : Processor<Cdna1, 0x30>;
def gfx909 : Processor<gfx902, 0x31>;
def gfx90a : Processor<Cdna2, 0x3f>;
def gfx90c : Processor<gfx902, 0x32>;
def gfx942 : Processor<Cdna3, 0x4c, add = [Fp8, Xf32, ByteFloatFault]>;
def gfx950 : Processor<Cdna4, 0x4f>;
def gfx9_generic : Processor<Vega, 0x51>, Generic;
def gfx9_4_generic : Processor<Cdna3, 0x5f, add = [LateMatrixResults, PackedSelectFault]>, Generic;

//===-- gfx10: RDNA 1 and 2 ------------------------------------------------===//

def Rdna : Design<?, Gfx10,
    add = [KeepsOtherHalf,
           NullRegister, IeeeModeBit, Sdwa, FmaMix, FastFma, RowShare, HalfWavePermutes, Graphics,
           Images, ExtendedImages, CompressedExports, StatusWords, SupportsWave32, TwoPassWaves,
           WorkgroupProcessors, AtomicModeFault, GlobalDataShare],
    limits = [Is<AddressableSgprs, 106>, Is<SgprFile, 0>, Is<XnackSgprs, 0>,
              Is<FlatScratchSgprs, 0>, Is<VgprFile, 512>, Is<MaxWaves, 20>,
              Is<SimdsPerCu, 2>, Is<ConstantBus, 2>]>;

def Rdna1 : Design<Rdna, ?,
    add = [SupportsXnack, MemorySgprFault, ScalarLoadSgprFault, ExecReadFault, LdsBranchFault,
           LdsAlignmentFault, PermlaneFault, FlatOffsetFault, ImageClauseFault, ImageAfterLaneFault,
           BranchDistanceFault]>;

def Rdna2 : Design<Rdna, Gfx103, add = [DotProducts, MsaaLoads, RayTracing, ScratchWithoutAddress],
    limits = [Is<VgprGranule, 8>, Is<MaxWaves, 16>]>;

def gfx1010 : Processor<Rdna1, 0x33>;
def gfx1011 : Processor<Rdna1, 0x34, add = [DotProducts]>;
def gfx1012 : Processor<Rdna1, 0x35, add = [DotProducts]>;
def gfx1013 : Processor<Rdna1, 0x42, add = [MsaaLoads, RayTracing]>;
def gfx10_1_generic : Processor<Rdna1, 0x52>, Generic;

def gfx1030 : Processor<Rdna2, 0x36>;
def gfx1031 : Processor<Rdna2, 0x37>;
def gfx1032 : Processor<Rdna2, 0x38>;
def gfx1033 : Processor<Rdna2, 0x39>;
def gfx1034 : Processor<Rdna2, 0x3e>;
def gfx1035 : Processor<Rdna2, 0x3d>;
def gfx1036 : Processor<Rdna2, 0x45>;
def gfx10_3_generic : Processor<Rdna2, 0x53>, Generic;

//===-- gfx11: RDNA 3 and 3.5 ----------------------------------------------===//

def Rdna3 : Design<Rdna2, Gfx11,
    add = [ArchitectedScratch, PackedItemIds, ScratchWithBothAddresses, AddressTail,
           MaskWriteFault, PermlaneFault, TransUseFault, WideProductFault, TrapFault,
           PartialForwardingFault, DualInterlockFault],
    remove = [Sdwa, CompressedExports, AtomicModeFault],
    limits = [Is<ScratchGranule, 256>, Is<VectorDelays, 4>, Is<TranscendentalDelays, 3>]>;

// The stale result of DPP was seen only on gfx1150, and its cause is not known.
def Rdna35 : Design<Rdna3, Gfx115, add = [ExportPriorityFault, DualDppFault],
    remove = [TransUseFault, WideProductFault, TrapFault, DualInterlockFault]>;

defvar LargeFile = [Is<VgprFile, 768>, Is<VgprGranule, 12>];

def gfx1100 : Processor<Rdna3, 0x41, add = [UserSgprInitFault], limits = LargeFile>;
def gfx1101 : Processor<Rdna3, 0x46, limits = LargeFile>;
def gfx1102 : Processor<Rdna3, 0x47, add = [UserSgprInitFault]>;
def gfx1103 : Processor<Rdna3, 0x44>;
def gfx1150 : Processor<Rdna35, 0x43>;
def gfx1151 : Processor<Rdna35, 0x4a, limits = LargeFile>;
def gfx1152 : Processor<Rdna35, 0x55>;
def gfx1153 : Processor<Rdna35, 0x58>;
def gfx11_generic : Processor<Rdna3, 0x54, add = [UserSgprInitFault, ExportPriorityFault, DualDppFault]>,
                    Generic;

//===-- gfx12: RDNA 4 ------------------------------------------------------===//

def Rdna4 : Design<Rdna35, Gfx12, add = [ArchitectedGroupIds, Fp8, OnlySeparateAddresses,
                                         ShortProgramCounter, SgprReadFault],
    remove = [IeeeModeBit, HalfWavePermutes, MaskWriteFault, PartialForwardingFault,
              ExportPriorityFault, DualDppFault, GlobalDataShare],
    limits = LargeFile>;

def gfx1200 : Processor<Rdna4, 0x48>;
def gfx1201 : Processor<Rdna4, 0x4e>;
def gfx12_generic : Processor<Rdna4, 0x59>, Generic;
