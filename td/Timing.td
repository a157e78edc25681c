// What the scheduler assumes. A wave issues an instruction every four clocks on gfx9 and every clock on later
// designs, and that interval is the unit here. No figure affects what the code computes.

def : Latency<[], 1>;
def : Latency<[Export], 16>;
def : Latency<[SMEM], 40>;
def : Latency<[LDS], 40>;
def : Latency<[VMEM], 320>;
def : Latency<[FLAT], 320>;

// gfx9 forwards a result to the next instruction, but for the manuals' wait states.
def : Latency<[Transcendental], 4>;
def : Latency<[IsDot, LateDotResults], 4>;
def : Latency<[Vopc, LimitedForwarding], 3>;
def : ReadsEarly<[IsDpp], 2>;
def : ReadsEarly<[IsMatrix, Accumulators], 2>;

// Conversions of floats, as in llvm-mca's model of CDNA.
def : Latency<[Accumulators], 4> {
  let Among = !instances<Instruction>("^V_CVT_([FIU]32_[FIU](16|32)|F16_F32|PK_F32_(BF|FP)8|PK_(BF|FP)8_F32)$");
}

// RDNA's pipeline is exposed. Its products run on the vector unit, so nothing hides behind them.
def : Latency<[SALU, Gfx10], 2>;
def : Latency<[VALU, Gfx10], 5>;
def : Latency<[SlowRate, Gfx10], 8>;
def : Latency<[Transcendental, Gfx10], 10>;

// CDNA's products have a unit of their own. Anything but the next addend waits up to four more for the result.
multiclass InPasses<Trait length, int passes> {
  def : MatrixPasses<[length], passes>;
  def : Latency<[length], !add(passes, 4)>;
}
defm : InPasses<TwoPasses, 2>;
defm : InPasses<FourPasses, 4>;
defm : InPasses<EightPasses, 8>;
defm : InPasses<SixteenPasses, 16>;
