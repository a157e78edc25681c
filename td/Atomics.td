// What becomes of each atomicrmw and cmpxchg. docs/atomics.md explains why.

def : LoopOtherwise;

// No other lane can see private memory. Where one can, the atomic has become a flat one.
def : Plain<["private"]>;

// A 64-bit flat atomic on a private address is dropped silently, unless that is global.
defvar Wide = ["i64", "double", "64-bit vector"];
def : CheckPrivate<Wide, (noneOf NeverPrivate, Gfx1250)>;

// No instruction is narrower than 32 bits.
def : Widen<["cmpxchg", "and", "or", "xor"], ["i8", "i16"],
            ["global", "flat", "buffer", "lds"]>;

// PCIe carries only addition, exchange and compare-and-swap. Any other update
// of fine-grained memory in another device may be lost, unless the processor
// does updates within the agent in its own cache. gfx125x emulates the rest.
defvar CachesRemoteAtomics = (anyOf Gfx940, Gfx12);
defvar IntegerArrives = (anyOf Gfx1250, NoFineGrainedMemory, NoRemoteMemory,
                               (allOf CachesRemoteAtomics, WithinAgent));
// Without that, float updates fail on the device's own fine-grained memory too.
defvar FloatArrives = (anyOf Gfx1250, NoFineGrainedMemory,
    (allOf CachesRemoteAtomics, (anyOf NoRemoteMemory, WithinAgent)));

// The first single-precision adders flush denormals, and the very first return
// no result.
defvar DenormalsAreRight = (anyOf Gfx940, Gfx11, FlushesDenormals, IgnoresDenormalMode);
defvar ResultIsThere = (anyOf Gfx90a, Gfx11, ResultUnused);
defvar FloatAddWorks = (allOf FloatArrives, DenormalsAreRight, ResultIsThere);

// The global, flat and buffer instructions that end in `suffix`.
multiclass InMemory<string operation, string type, string suffix, dag premise = (allOf)> {
  defvar isWide = !or(!eq(type, "i64"), !eq(type, "double"));
  foreach family = ["GLOBAL", "FLAT", "BUFFER"] in {
    defvar name = family # "_ATOMIC_" # suffix;
    def : Native<operation, type, !cast<Instruction>(name),
                 !if(!and(isWide, !eq(family, "FLAT")), (allOf premise, (anyOf NeverPrivate, Gfx1250)), premise)>;
  }
}

multiclass Integer<string operation, string suffix, string lds, dag premise = (allOf)> {
  defm : InMemory<operation, "i32", suffix, premise>;
  defm : InMemory<operation, "i64", suffix # "_X2", premise>;
  def : Native<operation, "i32", !cast<Instruction>("DS_" # lds # "32")>;
  def : Native<operation, "i64", !cast<Instruction>("DS_" # lds # "64")>;
}

defm : Integer<"cmpxchg", "CMPSWAP", "CMPST_B">;
defm : Integer<"xchg", "SWAP", "WRXCHG_RTN_B">;
defm : Integer<"add", "ADD", "ADD_U">;
defm : Integer<"sub", "SUB", "SUB_U", IntegerArrives>;
defm : Integer<"and", "AND", "AND_B", IntegerArrives>;
defm : Integer<"or", "OR", "OR_B", IntegerArrives>;
defm : Integer<"xor", "XOR", "XOR_B", IntegerArrives>;
defm : Integer<"max", "SMAX", "MAX_I", IntegerArrives>;
defm : Integer<"min", "SMIN", "MIN_I", IntegerArrives>;
defm : Integer<"umax", "UMAX", "MAX_U", IntegerArrives>;
defm : Integer<"umin", "UMIN", "MIN_U", IntegerArrives>;
defm : Integer<"uinc_wrap", "INC", "INC_U", IntegerArrives>;
defm : Integer<"udec_wrap", "DEC", "DEC_U", IntegerArrives>;

defm : InMemory<"usub_cond", "i32", "COND_SUB_U32", IntegerArrives>;
defm : InMemory<"usub_sat", "i32", "CSUB", IntegerArrives>;
def : Native<"usub_cond", "i32", DS_COND_SUB_U32>;
def : Native<"usub_sat", "i32", DS_SUB_CLAMP_U32>;

defm : InMemory<"fadd", "float", "ADD_F32", FloatAddWorks>;
defm : InMemory<"fadd", "double", "ADD_F64", FloatArrives>;
defm : InMemory<"fadd", "2 x half", "PK_ADD_F16", (allOf FloatArrives, ResultIsThere)>;
defm : InMemory<"fadd", "2 x bfloat", "PK_ADD_BF16", FloatArrives>;
def : Native<"fadd", "float", DS_ADD_F32>;
def : Native<"fadd", "double", DS_ADD_F64>;
def : Native<"fadd", "2 x half", DS_PK_ADD_F16>;
def : Native<"fadd", "2 x bfloat", DS_PK_ADD_BF16>;
def : Dispatch<"fadd", "float",
               (allOf GLOBAL_ATOMIC_ADD_F32, (noneOf FLAT_ATOMIC_ADD_F32), FloatAddWorks)>;

defm : InMemory<"fmax", "float", "FMAX", FloatArrives>;
defm : InMemory<"fmin", "float", "FMIN", FloatArrives>;
defm : InMemory<"fmax", "double", "MAX_F64", FloatArrives>;
defm : InMemory<"fmin", "double", "MIN_F64", FloatArrives>;
def : Native<"fmax", "float", DS_MAX_F32>;
def : Native<"fmin", "float", DS_MIN_F32>;
def : Native<"fmax", "double", DS_MAX_F64>;
def : Native<"fmin", "double", DS_MIN_F64>;
