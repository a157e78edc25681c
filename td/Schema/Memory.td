// The classes that describe atomics and the memory model.

// Something known of one atomic. The generator knows these by name.
class AtomicFact;
def NoFineGrainedMemory : AtomicFact; // It has the metadata of that name.
def NoRemoteMemory : AtomicFact;      // Likewise.
def IgnoresDenormalMode : AtomicFact; // Likewise.
def WithinAgent : AtomicFact;         // Its scope is not the system.
def FlushesDenormals : AtomicFact;    // The function's mode for its type.
def NeverPrivate : AtomicFact;        // By its !noalias.addrspace.
def ResultUnused : AtomicFact;

// A premise joins facts, instruction sets, features, processors, instructions
// (which hold where they exist) and other premises.
def allOf;
def anyOf;
def noneOf;

// Operations, types and spaces are spelt as in docs/atomic-table.md; an empty
// list stands for all. Records that cover the same case must agree.
class Atomic<string answer, list<string> operations, list<string> types,
             list<string> spaces, dag premise> {
  string Answer = answer;
  list<string> Operations = operations;
  list<string> Types = types;
  list<string> Spaces = spaces;
  dag Premise = premise;
}

// One instruction, in its own address space, on the processors that have it.
class Native<string operation, string type, Instruction instruction,
             dag premise = (allOf)>
    : Atomic<"Native", [operation], [type], [], premise> {
  Instruction Does = instruction;
}

// Tests a flat address, and looks the atomic up for LDS, private and global.
class Dispatch<string operation, string type, dag premise>
    : Atomic<"Dispatch", [operation], [type], ["flat"], premise>;

// Tests a flat address for private memory, and else stays flat.
class CheckPrivate<list<string> types, dag premise>
    : Atomic<"CheckPrivate", [], types, ["flat"], premise>;

// The same operation on the enclosing 32 bits.
class Widen<list<string> operations, list<string> types, list<string> spaces>
    : Atomic<"Widen", operations, types, spaces, (allOf)>;

// An ordinary load and store.
class Plain<list<string> spaces> : Atomic<"Plain", [], [], spaces, (allOf)>;

// A compare-and-swap loop for every case that no other record covers.
class LoopOtherwise : Atomic<"Loop", [], [], [], (allOf)>;

// An instruction that writes a cache back or invalidates it.
class CacheStep<Instruction instruction, list<Flag> flags = [],
              Instruction forGraphics = instruction> {
  Instruction Does = instruction;
  list<Flag> Flags = flags;
  Instruction ForGraphics = forGraphics; // Under Mesa and PAL.
}

// What it takes to synchronise global memory within one scope.
class Coherence<list<Flag> load = [], list<Flag> store = [],
                list<Flag> update = [], list<CacheStep> release = [],
                list<CacheStep> acquire = [], bit drains = true> {
  // The cache bits of an atomic load, store, and read-modify-write.
  list<Flag> Load = load;
  list<Flag> Store = store;
  list<Flag> Update = update;
  // Whether a release waits for all earlier vector accesses, after `Release`.
  bit Drains = drains;
  list<CacheStep> Release = release;
  // These follow an acquire, once it has completed.
  list<CacheStep> Acquire = acquire;
  // An acquire must complete even if nothing follows: accesses can overtake it.
  bit AwaitsAcquire = !not(!empty(Acquire));
}

// The memory model from an instruction set on. Within one wave nothing is
// needed, and LDS only ever needs waits.
class MemoryModel<Isa from> {
  Isa From = from;
  Coherence Group;
  Mode Switch = ?; // With this mode on, `SwitchedGroup` serves for a group.
  Coherence SwitchedGroup = Group;
  Coherence Agent;
  Coherence System;

  // The cache bits of accesses that are not atomic. A volatile one is also
  // waited for.
  list<Flag> VolatileLoad;
  list<Flag> VolatileStore;
  list<Flag> NontemporalLoad;
  list<Flag> NontemporalStore;
  list<Flag> LastUseLoad = [];
  list<Flag> HintField = [];  // If the hints are values of one field, they replace what it held.
  bit VolatileKeepsHints = false; // It may be nontemporal or a last use too.

  // A store with these bits that is not atomic waits for all earlier accesses.
  list<Flag> DrainingStore = [];
}

// An instruction that does in GDS what that one does in LDS. GDS has the atomics of LDS.
class InGdsAs<Instruction inLds> { Instruction InLds = inLds; }
