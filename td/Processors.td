// The processors, each as a difference from another.

def Vega : Design<?, Gfx9,
    add = [IeeeModeBit, Sdwa, RowBroadcast, Graphics, Images, ExtendedImages,
           CompressedExports, SupportsXnack]>;

def Cdna1 : Design<Vega, Gfx908,
    add = [Accumulators, FmaMix, FastFma, DotProducts, SupportsSramEcc],
    limits = [Is<AddressableAgprs, 256>]>;

def Cdna2 : Design<Cdna1, Gfx90a,
    add = [UnifiedRegisters, PackedItemIds, KernargPreload, SupportsTgSplit],
    remove = [Graphics, ExtendedImages, CompressedExports],
    limits = [Is<VgprFile, 512>, Is<VgprGranule, 8>, Is<VgprCountGranule, 8>,
              Is<TupleAlignment, 2>, Is<MaxWaves, 8>]>;

def gfx90a : Processor<Cdna2, 0x3f>;

def Rdna : Design<?, Gfx10,
    add = [NullRegister, IeeeModeBit, Sdwa, FmaMix, FastFma, RowShare, Graphics,
           Images, ExtendedImages, CompressedExports, SupportsWave32,
           WorkgroupProcessors],
    limits = [Is<AddressableSgprs, 106>, Is<SgprFile, 0>, Is<XnackSgprs, 0>,
              Is<FlatScratchSgprs, 0>, Is<VgprFile, 512>, Is<MaxWaves, 20>,
              Is<SimdsPerCu, 2>, Is<ConstantBus, 2>, Is<ImageAddresses, 5>]>;

def Rdna2 : Design<Rdna, Gfx103, add = [DotProducts, ScratchWithoutAddress],
    limits = [Is<VgprGranule, 8>, Is<MaxWaves, 16>, Is<ImageAddresses, 13>]>;

def Rdna3 : Design<Rdna2, Gfx11,
    add = [ArchitectedScratch, PackedItemIds, ScratchWithBothAddresses],
    remove = [Sdwa, CompressedExports],
    limits = [Is<ScratchGranule, 256>, Is<ImageAddresses, 5>]>;

defvar LargeFile = [Is<VgprFile, 768>, Is<VgprGranule, 12>];

def gfx1100 : Processor<Rdna3, 0x41, limits = LargeFile>;
