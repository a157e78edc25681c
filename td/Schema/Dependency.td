// The classes that describe what the hardware leaves to the program: waiting for
// memory, and keeping certain instructions apart.

//===-- Waits --------------------------------------------------------------===//

// A count of accesses in flight. The bits `Mask` of the operand of `Wait` say how
// many may remain; with all of them set it waits for nothing.
class Counter<Instruction wait, int mask, list<Condition> when, list<Condition> unless = []> : Amendable {
  Instruction Wait = wait;
  int Mask = mask;
  list<Condition> When = when;
  list<Condition> Unless = unless;
  bit DrainedAtCalls = true; // By a function that waits at its entry or return.
  Flag CarriedIn = ?;        // An instruction with these flags waits by itself.
  Counter Replaces = ?;      // Where it exists, it counts in that one's place.
}

// One instruction in place of the waits on two counters. The limit of the first
// stands `shift` bits above that of the second.
class JointWait<Instruction wait, Counter high, int shift, Counter low> {
  Instruction Wait = wait;
  Counter High = high;
  int Shift = shift;
  Counter Low = low;
}

// Accesses that count on the first of these counters that the processor has. If
// they finish in order, a wait can leave the later ones in flight.
class Queue<list<Counter> counters, bit inOrder> {
  list<Counter> Counters = counters;
  bit InOrder = inOrder;
  bit HoldsSources = false; // They read their sources and EXEC late.
  Counter ImpliedBy = ?;    // It counts a later stage of the same accesses.
}

// What the memory model can ask to be complete; the masks are those of `drain::`.
class Drain<int mask> {
  int Mask = mask;
}

// What an instruction that meets the conditions puts in flight.
class Event<Queue queue, list<Condition> when, list<Condition> unless = [],
            list<Drain> drains = []> : Amendable {
  Queue In = queue;
  list<Condition> When = when;
  list<Condition> Unless = unless;
  list<Drain> Drains = drains;
  bit WithResult = true;       // It happens if the instruction has a result,
  bit WithoutResult = true;    // or if it has none.
  bit IfInvariant = true;      // It happens even if no store can change the data.
  bit WritesInOrder = false;   // One may overwrite the result of another in flight.
}

// These instructions do not start until those events are complete.
class Awaits<list<Condition> when, list<Event> events, list<Condition> unless = []> {
  list<Condition> When = when;
  list<Condition> Unless = unless;
  list<Event> Events = events;
}

//===-- Hazards ------------------------------------------------------------===//

// Registers by the compiler's numbers.
class Registers<int first, int count> {
  int First = first;
  int Count = count;
}

// Some of the registers that an instruction touches.
class Touch<Registers registers, bit reads, bit writes, list<Role> roles> {
  Registers Among = registers;
  bit Read = reads;
  bit Written = writes;
  list<Role> Roles = roles; // Empty for all operands, implicit ones too.
  bit OnlyImplicit = false;
  bit OnlyModified = false; // Only operands with a modifier.
  bit OnlyReplaced = false; // Only results that replace a source.
  int MinSize = 1;
}
class Reading<Registers registers, list<Role> roles = []> : Touch<registers, true, false, roles>;
class Writing<Registers registers, list<Role> roles = []> : Touch<registers, false, true, roles>;
class Using<Registers registers> : Touch<registers, true, true, []>;

// In place of a touch, for a hazard that is not about registers.
def Regardless : Touch<Registers<0, 0>, false, false, []>;

// Instructions that meet all of `when` and none of `unless`. An instruction's own
// record may stand among the conditions.
class Any<list<Condition> when, Touch touch = Regardless, list<Condition> unless = []> {
  list<Condition> When = when;
  list<Condition> Unless = unless;
  Touch Registers = touch;
  int Distance = 0; // Of a first instruction: replaces the hazard's own.
}
class Lasting<int distance, list<Condition> when, Touch touch, list<Condition> unless = []>
    : Any<when, touch, unless> {
  let Distance = distance;
}

// What goes before the second instruction. Its registers are the null register or,
// if they are vector registers, the second instruction's first source. One without
// operands is repeated until the distance is reached.
class Remedy<Instruction instruction, int operand = 0> {
  Instruction Inserts = instruction;
  int Value = operand;
}

defvar Forever = 0x7fff;

// After one of `after`, one of `before` that touches the same register must not
// come until `distance` instructions have passed, or one of `ClearedBy`.
class Hazard<string summary, list<Any> after, list<Any> before, int distance> : Amendable {
  string Summary = summary;
  list<Any> After = after;
  list<Any> Before = before;
  int Distance = distance;
  list<Condition> When = []; // Of the processor; modes are allowed.
  list<Condition> Unless = [];
  list<Any> Counts = [];     // What counts as passing; empty for every instruction.
  list<Any> ClearedBy = [];
  Remedy Fix = ?;            // Unset for as many wait states as are missing.
  bit SameRegister = true;   // Otherwise it is enough that both touch some.
  bit InPairs = false;       // An even register and the next are as one.
  bit ExceptRepeats = false; // Harmless if the second repeats the first on its result.
  bit OpenAtEntry = false;   // Another function may have left it open.
  bit ClosedAtCalls = true;  // Otherwise the next function assumes it open.
  bit OnlyDual = false;      // The second is half of a dual instruction, and the remedy is to part them.

  // A longer sequence is a chain of hazards, of which only the last has `before`.
  // This one starts only while `Follows` is open: for the same register, for any,
  // or ("Inherit") for all registers for which that is open.
  Hazard Follows = ?;
  // With "Consume", it is any register of the operand, and `Follows` then closes for them all.
  string Link = "Same";
  // The second instruction must also touch a register for which this is open.
  Hazard Together = ?;
}

// An earlier part of a longer sequence.
class Stage<string summary, list<Any> after, int distance> : Hazard<summary, after, [], distance>;

//===-- Dual issue ---------------------------------------------------------===//

// What two instructions must keep to if they are to issue as one, X and Y.
class DualLimit<string summary> : Amendable {
  string Summary = summary;
  list<Condition> When = [];
  list<Condition> Unless = [];
  int Bytes = 0;          // Of the encodings that it holds for; 0 for all.
  list<Role> Ports = [];  // Vector registers in one of these roles
  int Banks = 0;          // must differ modulo this.
  int Scalars = 0;        // The most scalar registers and literals of both; 0 for any.
  int SgprsOfHalf = 0;    // The most scalar registers of either.
  bit XSparesY = false;   // X writes no register that Y reads.
}
class DifferentBanks<string summary, list<Role> ports, int banks> : DualLimit<summary> {
  let Ports = ports;
  let Banks = banks;
}

//===-- Workarounds --------------------------------------------------------===//

// Instructions that a pass inserts on processors with a fault, which it reads as
// `sequences::Name`. Operands are numbers, registers, inputs, and the `Lo` or `Hi` of
// one, results first.
class Sequence<Feature fault, list<dag> instructions> {
  Feature For = fault;
  list<dag> Instructions = instructions;
}
