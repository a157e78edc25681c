// The calling conventions.

class EntryPoint<string spelling, int number> : Convention<spelling, number> {
  let IsEntryPoint = true;
  let Return = EndProgram;
  let EntryLanes = Sgprs<88, 89>;
  let Ieee = IeeeOff;
  let WaitsForArguments = Nobody;
  let WaitsForResults = Nobody;
}

let Source = KernargSegment, Ieee = IeeeOn in {
  def AmdgpuKernel : EntryPoint<"amdgpu_kernel", 91>;
  def SpirKernel : EntryPoint<"spir_kernel", 76>;
}

// Every other eight, so that a function of any size has some of both kinds.
defvar PreservedVgprs =
    !foreach(i, !range(40, 256, 16), Vgprs<i, !add(i, 7)>) # [Agprs<32, 255>];

class Function<string spelling, int number> : Convention<spelling, number> {
  let WaitsForResults = CallerIfKnown;
  let InRegArguments = Sgprs<0, 29>;
  let Arguments = Vgprs<0, 30>;
  let Results = Vgprs<0, 31>;
  let Inputs = [Passes<"DispatchPtr", Sgprs<4, 5>>,
                Passes<"QueuePtr", Sgprs<6, 7>>,
                Passes<"ImplicitArgPtr", Sgprs<8, 9>>,
                Passes<"DispatchId", Sgprs<10, 11>>,
                Passes<"GroupIdX", Sgprs<12, 12>>,
                Passes<"GroupIdY", Sgprs<13, 13>>,
                Passes<"GroupIdZ", Sgprs<14, 14>>,
                Passes<"ItemIdX", Vgprs<31, 31>>,
                Passes<"ItemIdY", Vgprs<31, 31>>,
                Passes<"ItemIdZ", Vgprs<31, 31>>];
  let FreeIfKnown = [Vgprs<56, 255>, Agprs<32, 255>];
  let ReservedForInputs = Sgprs<4, 15>;
  let Preserved = [Sgprs<32, 39>, Sgprs<48, 55>, Sgprs<64, 71>, Sgprs<80, 87>,
                   Sgprs<96, 105>] # PreservedVgprs;
}

def CConvention : Function<"C", 0>;
def FastConvention : Function<"fastcc", 8>;
def ColdConvention : Function<"coldcc", 9>;

class ShaderFunction<string spelling, int number> : Convention<spelling, number> {
  let Ieee = IeeeOfCaller;
  let ByVal = InCallersFrame;
  let BooleansOnStack = true;
  let InRegArguments = Sgprs<4, 29>;
  let Arguments = Vgprs<0, 31>;
  let Results = Vgprs<0, 135>;
  let Preserved = [Sgprs<4, 29>, Sgprs<32, 33>, Sgprs<64, 105>] # PreservedVgprs;
}

def AmdgpuGfx : ShaderFunction<"amdgpu_gfx", 100>;
def AmdgpuGfxWholeWave : ShaderFunction<"amdgpu_gfx_whole_wave", 124> { let RunsWholeWave = true; }

class ChainedFunction<string spelling, int number> : Convention<spelling, number> {
  let IsChained = true;
  let Return = EndProgram;
  let Ieee = IeeeOff;
  let InRegArguments = Sgprs<0, 31>;
  let Arguments = Vgprs<8, 255>;
  let StackDescriptor = Sgprs<48, 51>;
  let CodeAlign = 128; // Drivers keep their own bits in the address.
}

def AmdgpuCsChain : ChainedFunction<"amdgpu_cs_chain", 104>;
def AmdgpuCsChainPreserve : ChainedFunction<"amdgpu_cs_chain_preserve", 105> {
  let Preserved = [Vgprs<8, !sub(V0.Size, 1)>];
}

defvar Functions = [CConvention, FastConvention, ColdConvention];
defvar ShaderFunctions = [AmdgpuGfx, AmdgpuGfxWholeWave];
defvar ChainedFunctions = [AmdgpuCsChain, AmdgpuCsChainPreserve];

def : MayCall<[AmdgpuKernel, SpirKernel] # Functions, Functions # ShaderFunctions>;
def : MayCall<ShaderFunctions # [AmdgpuCsChain], ShaderFunctions>;
def : MayCall<ChainedFunctions, ChainedFunctions>;
