// The classes that describe shaders, and the intrinsics on buffers and images.

// A stage of the pipeline, as a calling convention. The hardware or the part
// before fills the registers; integers are returned in scalar registers and
// floats in vector ones, to the part that the driver appends.
class ShaderStage<string spelling, int number> : Convention<spelling, number> {
  let IsEntryPoint = true;
  let Return = FallThrough;
  let Ieee = IeeeOff;
  let WaitsForArguments = Nobody;
  let WaitsForResults = Callee; // The next part does not know what is in flight.
  let InRegArguments = Sgprs<0, 63>;
  let Arguments = Vgprs<0, 255>;
  let InRegResults = Sgprs<0, 63>;
  let Results = Vgprs<0, 255>;
  let StackDescriptor = Sgprs<84, 87>; // Out of the way of arguments and results.
  let EntryLanes = Sgprs<88, 89>;

  // The scalar register with the wave's offset in scratch; -1 for the one after
  // the arguments.
  int ScratchOffset = -1;
  // PAL's table: the scalar register with its address, and where in it the
  // scratch descriptor lies.
  int PalTable = 0;
  int PalScratchEntry = 0;
  // Mesa passes the address of scratch itself, and not of a table that holds it.
  bit GetsScratchBase = false;
  // A wave whose lanes are all killed may end at once.
  bit MayEndEarly = true;
  // Its number for the ordered counters of GDS; -1 if it has none.
  int OrderedKind = -1;

  // The first so many vector arguments are inputs that the hardware lays out
  // only on request. It hangs unless one of `Weights` is among them, and one of
  // `PerspectiveWeights` if any of `NeedPerspective` is.
  int PixelInputs = 0;
  int Weights = 0;
  int PerspectiveWeights = 0;
  int NeedPerspective = 0;
}

// What shaders need to know of a processor; the last record that holds counts.
class ShaderHardware<list<Condition> conditions> {
  list<Condition> When = conditions;
  // The last dword of a scratch descriptor, and its bits for waves of 64 lanes.
  int ScratchFormat = 0;
  int ScratchWave64 = 0x200000;
  bit PixelsMustExport = false;
}

// Has the name of the C++ enumerator. Each kind but parameters has its own `done`.
class ExportKind;
class ExportsOf<ExportKind kind, int first, int last> {
  ExportKind Kind = kind;
  // Neighbouring lanes exchange its values first, so helper lanes compute them too.
  bit WantsHelpers = false;
  int First = first;
  int Last = last;
}

//===-- Buffers ------------------------------------------------------------===//

// Each of these has the name of the C++ enumerator.
class BufferUse;
class Elements;

// The instruction for so many bytes of such elements. If there is one of its name
// with _TFE after it, that serves the intrinsics that return a status word.
class For<int bytes, Instruction by, Elements of> {
  int Bytes = bytes;
  Instruction By = by;
  Elements Of = of;
}

// Stands for llvm.amdgcn.{raw,struct}[.ptr].<name>.
class BufferIntrinsic<string name, BufferUse use, list<For> forms> {
  string Name = name;
  BufferUse Use = use;
  list<For> Forms = forms;
}

//===-- Images -------------------------------------------------------------===//

// The intrinsic llvm.amdgcn.image.<a>.<b>.<dimension> is the instruction
// IMAGE_<A>_<B>. These records tell what the words of its name mean.

// `gradients` counts the derivatives in each direction.
class ImageShape<string word, int number, int gradients> {
  string Word = word;
  int Code = number;
  int Gradients = gradients;
}

class ImageWord<string word> {
  string Word = word;
  bit AddsAddress = false; // A dword of its own, ahead of the coordinates.
  bit AddsGradients = false;
  bit GivesFour = ?;       // Four values of one channel.
  string Spelling = word;  // In the instruction's name; empty for none.
  string IfLastIsZero = ?; // What replaces it when the last address is 0.
}
