// Conventions that only the tests' own compiler, gfx-llc-extra, has.
include "GfxGen.td"

// As C, but for who waits at a return.
def Eager : Function<"eager", 200> {
  let WaitsForResults = Callee;
}

def Shifted : Convention<"shifted", 201> {
  let InRegArguments = Sgprs<40, 41>;
  let Arguments = Vgprs<8, 9>;
  let Results = Vgprs<16, 17>;
  let ReturnAddress = Sgprs<20, 21>;
  let Preserved = [Sgprs<32, 39>, Vgprs<0, 7>, Vgprs<40, 47>];
}

// A shader whose parts do not wait for what they return.
def Hasty : ShaderStage<"hasty", 202> {
  let WaitsForResults = Nobody;
}

def : MayCall<[AmdgpuKernel, Shifted], [Eager, Shifted, CConvention]>;
