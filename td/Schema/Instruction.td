// The classes that describe instructions and their operands.

// What an operand can be. The generator knows these by name.
class OperandClass;
def Sgpr : OperandClass;
def Vcc : OperandClass;     // Part of Sgpr.
def Vgpr : OperandClass;
def LowVgpr : OperandClass; // v0 to v127.
def Agpr : OperandClass;
def Inline : OperandClass;  // A constant with a code of its own.
def Literal : OperandClass; // A constant in a dword after the instruction.
def Short : OperandClass;   // A literal that is a signed 16-bit number.
def UShort : OperandClass;  // A literal that is an unsigned 16-bit number.
def Bits : OperandClass;    // A number in a field of the instruction.
def Label : OperandClass;
def Absent : OperandClass;

// What an operand may do to its value; the masks are those of `mod::`.
class Modifier<int mask> {
  int Mask = mask;
}
def Neg : Modifier<0x1>;
def Abs : Modifier<0x2>;
def NegHi : Modifier<0x4>;
def LoFromHi : Modifier<0x8>;
def HiFromLo : Modifier<0x10>;
def Sext : Modifier<0x20>;
def SelectMask : Modifier<0x1c0>;
def Half : Modifier<0x200>;
class ByteOf<int byte> : Modifier<!shl(!add(byte, 1), 6)>; // A value of SelectMask.

// `Reading` is the `OperandType` that decides which constants are inline.
class DataType<string reading, int size, list<Modifier> modifiers = []> {
  string Reading = reading;
  int Size = size; // In dwords; 0 when other operands decide it.
  int SizeInWave64 = size;
  list<Modifier> Modifiers = modifiers;
  bit IsFloat = !or(!ne(!find(reading, "F"), -1), !eq(reading, "Mixed"));
}

// Such an operand lies in the first page of vector registers, whatever the mode says.
defvar Unpaged = 254;

// The name of an operand, by which encodings and hazards find it.
class Role {
  int Page = Unpaged;
}
// Where vector registers lie in pages: which of the mode's choices serves the role.
class PagedBy<int page> { int Page = page; }
// Where an instruction has several of these, they come first, in the order of their
// definitions, however its record lists them.
class MemoryRole : Role;

class Operand<Role role, DataType type, list<OperandClass> accepts> {
  Role Name = role;
  DataType Type = type;
  list<OperandClass> Accepts = accepts; // An encoding may take fewer.
  Register Fixed = ?;                   // The register that it must be.
  Role TiedTo = ?;                      // The result whose register it shares.
}

class Tied<Role role, DataType type, list<OperandClass> accepts, Role result>
    : Operand<role, type, accepts> {
  let TiedTo = result;
}

// Bits of `Inst::Flags`, as `flag::Name`.
class Flag<int mask> {
  int Mask = mask;
}

// The part of the processor that runs an instruction.
class Unit : Condition;

// Instructions that share their encodings.
class Family : Condition;

// A property of an instruction, which the passes test as `trait::Name`.
class Trait<string summary> : Condition {
  string Summary = summary;
}

// A property that only other records ask about.
class Kind<string summary> : Condition {
  string Summary = summary;
}

// State that an instruction reads or writes with no operand for it.
class State<Register register> {
  Register Holder = register;
}

// One way to write an instruction: a family, and a number in each instruction
// set. The mnemonic is the record's name in lower case unless one is given.
class Spelling<Family family, list<At> numbers> : Amendable {
  Family Encodings = family;
  list<At> Numbers = numbers;
  list<Feature> Needs = [];
  string Mnemonic = "";
  string Prefix = ""; // Goes before each spelling in `Numbers`.
}

class Instruction<Unit unit, Family family, list<Operand> results,
                  list<Operand> sources, list<At> numbers,
                  list<Trait> traits = []> : Spelling<family, numbers>, Condition {
  Unit RunsOn = unit;
  list<Operand> Results = results;
  list<Operand> Sources = sources;
  list<Operand> Optional = []; // Sources that may follow the others.
  list<Trait> Traits = traits;
  list<Kind> Kinds = [];
  list<State> Reads = [];
  list<State> Writes = [];
  bit SharesBits = false; // With another instruction, from which a mode tells it apart.
}

// Another spelling of an instruction, which the encoder takes where the
// operands allow it and it is no longer.
class Variant<Instruction of, string mnemonic, Family family, list<At> numbers>
    : Spelling<family, numbers> {
  Instruction Of = of;
  let Mnemonic = mnemonic;
}

// Each computes what the other does with the first two sources exchanged.
class Mirrors<Instruction first, Instruction second> {
  Instruction First = first;
  Instruction Second = second;
}

// Each branches when the other does not.
class Opposites<Instruction first, Instruction second> : Mirrors<first, second>;

// The last two leave in EXEC the lanes for which `compare` holds, and those for which it does not.
class NarrowsExec<Instruction compare, Instruction whereTrue, Instruction whereFalse> {
  Instruction Compare = compare;
  Instruction WhereTrue = whereTrue;
  Instruction WhereFalse = whereFalse;
}

// Instructions that meet the conditions differ in these traits.
class Adjust<list<Condition> when, list<Trait> gains, list<Trait> loses = []> {
  list<Condition> When = when;
  list<Condition> Unless = [];
  list<Trait> Gains = gains;
  list<Trait> Loses = loses;
}

// A time for the scheduler, in which a wave could issue that many instructions. Of each kind, the largest
// figure that applies counts.
class Timing<list<Condition> when, int cycles> {
  list<Condition> When = when;
  int Cycles = cycles;
  list<Instruction> Among = []; // If any, it is for these alone.
}
// Until the result is ready.
class Latency<list<Condition> when, int cycles> : Timing<when, cycles>;
// Until the matrix unit can start another product. Other instructions issue meanwhile.
class MatrixPasses<list<Condition> when, int cycles> : Timing<when, cycles>;
// How much sooner than other instructions it needs the vector unit's results.
class ReadsEarly<list<Condition> when, int cycles> : Timing<when, cycles>;
