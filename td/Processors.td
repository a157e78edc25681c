// The processors, each as a difference from a design.

//===-- gfx9: Vega and CDNA ------------------------------------------------===//

def Vega : Design<?, Gfx9,
    add = [IeeeModeBit, Sdwa, RowBroadcast, Graphics, Images, ExtendedImages,
           CompressedExports, SupportsXnack, BarrierNeedsDrain]>;

def Vega20 : Design<Vega, Gfx906, add = [FmaMix, FastFma, DotProducts, SupportsSramEcc]>;

def Cdna1 : Design<Vega20, Gfx908, add = [Accumulators], limits = [Is<AddressableAgprs, 256>]>;

def Cdna2 : Design<Cdna1, Gfx90a,
    add = [UnifiedRegisters, PackedItemIds, KernargPreload, SupportsTgSplit, ShiftCountFault],
    remove = [Graphics, ExtendedImages, CompressedExports, BarrierNeedsDrain],
    limits = [Is<VgprFile, 512>, Is<VgprGranule, 8>, Is<VgprCountGranule, 8>,
              Is<TupleAlignment, 2>, Is<MaxWaves, 8>]>;

def Cdna3 : Design<Cdna2, Gfx940,
    add = [ArchitectedScratch, ScratchWithoutAddress, ScratchWithBothAddresses],
    remove = [Images, ShiftCountFault]>;

def gfx900 : Processor<Vega, 0x2c, add = [MadMix, FastFma]>;
def gfx90a : Processor<Cdna2, 0x3f>;
def gfx942 : Processor<Cdna3, 0x4c, add = [Fp8, Xf32]>;

//===-- gfx10: RDNA 1 and 2 ------------------------------------------------===//

def Rdna : Design<?, Gfx10,
    add = [NullRegister, IeeeModeBit, Sdwa, FmaMix, FastFma, RowShare, Graphics, Images,
           ExtendedImages, CompressedExports, SupportsWave32, WorkgroupProcessors],
    limits = [Is<AddressableSgprs, 106>, Is<SgprFile, 0>, Is<XnackSgprs, 0>,
              Is<FlatScratchSgprs, 0>, Is<VgprFile, 512>, Is<MaxWaves, 20>,
              Is<SimdsPerCu, 2>, Is<ConstantBus, 2>]>;

def Rdna2 : Design<Rdna, Gfx103, add = [DotProducts, MsaaLoads, ScratchWithoutAddress],
    limits = [Is<VgprGranule, 8>, Is<MaxWaves, 16>]>;

def gfx1030 : Processor<Rdna2, 0x36>;

//===-- gfx11: RDNA 3 and 3.5 ----------------------------------------------===//

def Rdna3 : Design<Rdna2, Gfx11,
    add = [ArchitectedScratch, PackedItemIds, ScratchWithBothAddresses, AddressTail,
           SgprWriteFault, PermlaneFault, TransUseFault],
    remove = [Sdwa, CompressedExports],
    limits = [Is<ScratchGranule, 256>, Is<VectorDelays, 4>, Is<TranscendentalDelays, 3>]>;

defvar LargeFile = [Is<VgprFile, 768>, Is<VgprGranule, 12>];

def gfx1100 : Processor<Rdna3, 0x41, add = [UserSgprInitFault], limits = LargeFile>;
