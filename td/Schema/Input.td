// The classes that describe what a function receives besides its arguments.

// Where a kernel finds an input. Each kind is filled in the order of the records.
class Arrival;
def InUserSgprs : Arrival;
def InSystemSgprs : Arrival; // Behind the user's.
def InVgprs : Arrival;
def FromKernargs : Arrival;  // It points behind the kernel's arguments.

// `Input::Name` in the passes. As a figure, it says whether a kernel asks for it.
// Conventions.td says where a callee finds it; `ruledOutBy` is the attribute with
// which a declaration says that it has no need.
class Input<Arrival arrives, int dwords, string intrinsic = "", string ruledOutBy = "">
    : Figure, Conditional {
  Arrival Arrives = arrives;
  int Dwords = dwords;
  string Intrinsic = intrinsic;
  string RuledOutBy = ruledOutBy;
  Input After = ?;          // To go elsewhere than behind the records before it.
  bit Always = false;       // Every kernel gets it.
  list<Input> Implies = []; // The hardware gives these, which come earlier, with it.
  int TrailingZeros = 0;
  // Of a work-item id: its dimension, and its width where they share a register.
  int Dimension = 0;
  int PackedBits = 0;
}

// Where rules give this operation, it takes the place of the input's register.
class InputOperation<Input input> : Operation<i32, []> {
  Input StandsFor = input;
}

// An intrinsic whose rules read registers that the launch fills only with that input.
class ComputedFrom<Input input, string name> {
  Input Needs = input;
  string Name = name; // It follows "llvm.".
}

// What the runtime puts behind a kernel's arguments. Of several at one offset, the
// first that applies counts.
class HiddenArgument<string kind, int offset, int size, string ruledOutBy = ""> : Conditional {
  string Kind = "hidden_" # kind;
  int Offset = offset;
  int Size = size;
  string RuledOutBy = ruledOutBy;
  bit InVersion4 = false; // Of the code object; otherwise from version 5 on.
  bit OnlyWithPrintf = false;
  bit OnlyWithDynamicLds = false;
}

// Instructions, written as in a `Sequence`, with which kernels and shaders start, in the
// order of the records. One that names inputs runs only where those arrive.
class Prologue<list<dag> instructions> : Conditional {
  list<dag> Instructions = instructions;
}
