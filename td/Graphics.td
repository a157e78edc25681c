// The shader stages, and the targets of exports.

def AmdgpuVs : ShaderStage<"amdgpu_vs", 87> { let OrderedKind = 2; }
def AmdgpuLs : ShaderStage<"amdgpu_ls", 95>;
def AmdgpuEs : ShaderStage<"amdgpu_es", 96>;

// Each of these runs two stages in one wave, behind eight registers of the
// hardware's own.
let ScratchOffset = 5, PalTable = 8 in {
  def AmdgpuHs : ShaderStage<"amdgpu_hs", 93>;
  def AmdgpuGs : ShaderStage<"amdgpu_gs", 88> {
    let OrderedKind = 3;
    let MayEndEarly = false; // It must still send its last message.
  }
}

def AmdgpuPs : ShaderStage<"amdgpu_ps", 89> {
  let OrderedKind = 1;
  let PixelInputs = 16;
  let Weights = 0x7f;
  let PerspectiveWeights = 0xf;
  let NeedPerspective = 0x800; // The position's w.
}

def AmdgpuCs : ShaderStage<"amdgpu_cs", 90> {
  let OrderedKind = 0;
  let PalScratchEntry = 16;
  let GetsScratchBase = true;
}

// The other functions assume IEEE mode, which shaders lack.
def : MayCall<[AmdgpuVs, AmdgpuLs, AmdgpuEs, AmdgpuHs, AmdgpuGs, AmdgpuPs, AmdgpuCs], ShaderFunctions>;
def : MayCall<[AmdgpuCs], ChainedFunctions>;

def : ShaderHardware<[]> {
  let ScratchFormat = 0xc00000;
  let PixelsMustExport = true;
}
def : ShaderHardware<[Gfx10]> { let ScratchFormat = 0x31c16000; }

// The encodings say which of these targets a processor has.
def Colour : ExportKind;
def Position : ExportKind;
def Primitive : ExportKind;
def Parameter : ExportKind;

def FirstColourTarget : ExportsOf<Colour, 0, 0>;
def OtherColourTargets : ExportsOf<Colour, 1, 7>;
def DepthTarget : ExportsOf<Colour, 8, 8>;
def NullTarget : ExportsOf<Colour, 9, 9>;
def PositionTargets : ExportsOf<Position, 12, 16>;
def PrimitiveTarget : ExportsOf<Primitive, 20, 20>;
def BlendTargets : ExportsOf<Colour, 21, 22> { let WantsHelpers = true; }
def ParameterTargets : ExportsOf<Parameter, 32, 63>;
