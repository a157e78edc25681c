// Instructions of the global data share. They are those of LDS with one more bit set, and reach
// as many bytes as the low half of M0 says.

class GdsAccess<Instruction inLds>
    : Instruction<LDS, !if(!eq(inLds.Encodings, Ds), Gds, GdsReturning), inLds.Results, inLds.Sources,
                  inLds.Numbers, inLds.Traits>, InGdsAs<inLds> {
  let Mnemonic = !tolower(!cast<string>(inLds));
  let Needs = [GlobalDataShare];
  let Kinds = [InGds];
  let Reads = [UsesExec, UsesM0];
}

foreach inLds = !instances<Instruction>("^DS_((READ|WRITE)_[BIU](8|16|32|64)|APPEND|CONSUME|WRXCHG.*|ADD_F32|" #
                                        "(ADD|SUB|INC|DEC|MIN|MAX|AND|OR|XOR|CMPST)_[BIU](32|64)|M(IN|AX)_F..)$") in {
  def G#inLds : GdsAccess<inLds>;
  foreach variant = !filter(each, !instances<Variant>(), !eq(each.Of, inLds)) in
    def : Variant<!cast<Instruction>("G" # !cast<string>(inLds)), variant.Mnemonic, GdsReturning, variant.Numbers>;
}

let Needs = [GlobalDataShare], Kinds = [InGds] in {
  // Waves take their turns at a counter in the order of their launch. The operand in the address's
  // place is the value, M0 has the address, and the offset has the controls.
  def DS_ORDERED_COUNT : Access<InLds, [Loaded<1>], [], [GFX9<0xbf>, GFX10<0x3f>],
                                [Loads, Stores, CrossesLanes, SideEffects]> {
    let Encodings = Gds;
    let Reads = [UsesExec, UsesM0];
  }

  // The offset picks one of the registers with which geometry shaders count their output.
  class CountsOutput<int number>
      : Instruction<LDS, Gds, [Loaded<2>], [Missing<VAddr>, Missing<SAddr>, Bitfield<Offset>, Stored<1>],
                    [GFX11<number>], [Loads, Stores, CrossesLanes, SideEffects]> {
    let Reads = [UsesExec];
  }
  def DS_ADD_GS_REG_RTN : CountsOutput<0x7a>;
  def DS_SUB_GS_REG_RTN : CountsOutput<0x7b>;
}
