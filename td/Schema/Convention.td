// The classes that describe calling conventions.

// Registers `first` to `last` of a file.
class Run<RegisterFile file, int first, int last> {
  int First = !add(file.Number, first);
  int Count = !add(!sub(last, first), 1);
}
class Sgprs<int first, int last> : Run<S0, first, last>;
class Vgprs<int first, int last> : Run<V0, first, last>;
class Agprs<int first, int last> : Run<A0, first, last>;
def NoRegisters : Sgprs<0, -1>;

// Each of these has the name of the C++ enumerator that it stands for.
class ArgumentsFrom;
def Registers : ArgumentsFrom; // Then the stack, once they run out.
def KernargSegment : ArgumentsFrom;

class ReturnKind;
def EndProgram : ReturnKind;
def Jump : ReturnKind;        // To the return address.
def FallThrough : ReturnKind; // Into code that the driver appends, if it returns
                              // values; otherwise it ends the program.

// Who waits for the memory accesses in flight when control passes.
class Waiter;
def Nobody : Waiter;
def Callee : Waiter;
def CallerIfKnown : Waiter; // The callee, unless all its callers are known.

// The IEEE bit of the mode register, which no call switches.
class IeeeSetting;
def IeeeOn : IeeeSetting;
def IeeeOff : IeeeSetting;
def IeeeOfCaller : IeeeSetting; // The code must be right with either.

// Where a caller puts its copy of a `byval` argument.
class ByValCopy;
def AmongArguments : ByValCopy; // On the stack; no pointer is passed.
def InCallersFrame : ByValCopy; // A pointer to it is passed.

// Where a callee finds one of the inputs of Inputs.td.
class Passes<string input, Run where> {
  string Input = input;
  Run Where = where;
}

// `number` is LLVM's for the convention.
class Convention<string spelling, int number> {
  string Spelling = spelling;
  int Number = number;
  bit IsEntryPoint = false;
  ArgumentsFrom Source = Registers;
  ReturnKind Return = Jump;
  Waiter WaitsForArguments = Callee;
  Waiter WaitsForResults = Callee;
  IeeeSetting Ieee = IeeeOn;
  ByValCopy ByVal = AmongArguments;
  bit BooleansOnStack = false; // Arguments of type i1, though not vectors of it.
  // It is entered by the jump of llvm.amdgcn.cs.chain, with an empty stack. What it
  // preserves is for the function to which it jumps in turn.
  bit IsChained = false;
  // All lanes run. The first argument is not passed: it says which lanes were active.
  bit RunsWholeWave = false;
  int CodeAlign = 4;

  Run InRegArguments = NoRegisters;
  Run Arguments = NoRegisters;
  Run InRegResults = NoRegisters;
  Run Results = NoRegisters; // A larger result is returned through memory.
  list<Passes> Inputs = [];
  Run ReservedForInputs = NoRegisters; // Carry no arguments, needed or not.
  list<Run> Preserved = [];
  // Those of them that a function need not keep if it is not recursive and all
  // its callers are known, since they then know what it changes.
  list<Run> FreeIfKnown = [];

  Run StackDescriptor = Sgprs<0, 3>; // Where scratch is reached by a buffer.
  Run ReturnAddress = Sgprs<30, 31>;
  Run StackPointer = Sgprs<32, 32>;
  Run FramePointer = Sgprs<33, 33>;
  Run EntryLanes = Sgprs<34, 35>; // Where a prologue that enables all lanes leaves EXEC.
  int StackAlign = 16; // Of every frame, in bytes for each lane.
}

class MayCall<list<Convention> callers, list<Convention> callees> {
  list<Convention> Callers = callers;
  list<Convention> Callees = callees;
}
