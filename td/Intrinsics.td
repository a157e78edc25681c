// The intrinsics that neither an operation, an input nor a record of Resources.td names.

def ByOperation : Handler<true>; // What no record here lists.
def ReadsInput : Handler;
def NeedsInput : Handler<true>;

// These say something to an optimiser, and nothing to the hardware.
def Ignored : Handler;
def : Handles<Ignored, [
    "assume", "donothing", "sideeffect", "fake.use", "prefetch", "var.annotation", "lifetime.*",
    "invariant.*", "experimental.noalias.scope.decl", "experimental.convergence.*",
    "amdgcn.dead", "amdgcn.unreachable"]>;
// The scheduler always interleaves products with other work.
def : Handles<Ignored, ["amdgcn.iglp.opt"]>;

// These give their first argument.
def Identity : Handler;
def : Handles<Identity, [
    "expect", "expect.with.probability", "launder.invariant.group", "strip.invariant.group",
    "annotation", "ptr.annotation", "arithmetic.fence"]>;

// These become other IR before translation; see docs/preparation.md.
def Expanded : Handler;
def : Handles<Expanded, [
    "memcpy*", "memmove*", "memset*", "experimental.memset.pattern", "va_*", "stackaddress",
    "allow.*", "experimental.widenable.condition", "public.type.test", "type.test",
    "codeview.annotation", "eh.unwind.init", "get.dynamic.area.offset", "pseudoprobe", "seh.*",
    "xray.*", "is.constant", "objectsize", "load.relative", "clmul", "powi", "modf",
    "fptrunc.round", "experimental.constrained.*", "smul.fix*", "umul.fix*", "sdiv.fix*", "udiv.fix*",
    "vector.extract", "vector.insert", "vector.reverse", "vector.splice*", "vector.interleave*",
    "vector.deinterleave*", "vector.partial.reduce.*", "stepvector", "get.active.lane.mask",
    "loop.dependence.*", "masked.*", "vp.*", "experimental.vp.*", "experimental.vector.*",
    "experimental.cttz.elts", "experimental.get.vector.length", "amdgcn.wave.reduce.*",
    "amdgcn.call.whole.wave", "amdgcn.s.cluster.barrier",
    "amdgcn.flat.atomic.fmax.num", "amdgcn.flat.atomic.fmin.num",
    "amdgcn.global.atomic.fmax.num", "amdgcn.global.atomic.fmin.num"]>;

//===-- Numbers ------------------------------------------------------------===//

// Where no operation has their types, these are built from simpler ones.
def OnIntegers : Handler<true>;
def : Handles<OnIntegers, [
    "abs", "smin", "smax", "umin", "umax", "scmp", "ucmp", "ctlz", "cttz", "ctpop", "bswap",
    "bitreverse", "fshl", "fshr", "ptrmask", "sadd.*", "uadd.*", "ssub.*", "usub.*", "sshl.sat",
    "ushl.sat", "smul.with.overflow", "umul.with.overflow"]>;
def OnFloats : Handler<true>;
def : Handles<OnFloats, [
    "ldexp", "frexp", "sincos", "lrint", "llrint", "lround", "llround", "fptosi.sat",
    "fptoui.sat", "amdgcn.div.scale"]>;

def ReducesByOpcode : Handler<true>;
def ReducesByIntrinsic : Handler<true>;
foreach name = ["add", "mul", "and", "or", "xor", "fadd", "fmul"] in
  def : Reduction<name, name>;
foreach name = ["smin", "smax", "umin", "umax"] in
  def : Reduction<name, "llvm." # name>;
def : Reduction<"fmin", "llvm.minnum">;
def : Reduction<"fmax", "llvm.maxnum">;
def : Reduction<"fminimum", "llvm.minimum">;
def : Reduction<"fmaximum", "llvm.maximum">;

//===-- One of a kind ------------------------------------------------------===//

// A handler in lib/Import/Intrinsics.cpp, with the intrinsics that it takes.
class Custom<list<string> names, bit usesOperations = false> : Handler<usesOperations> {
  list<string> Names = names;
}
def AsMixedProduct : Custom<["amdgcn.mfma.scale.*"], true>;
def AsNegatingProduct : Custom<[], true>;
def AsBallot : Custom<["amdgcn.ballot"]>;
def AsLaneComparison : Custom<["amdgcn.icmp", "amdgcn.fcmp"]>;
def AsWaveSize : Custom<["amdgcn.wavefrontsize"]>;
def AsStaticLdsSize : Custom<["amdgcn.groupstaticsize"]>;
def AsNonNullCast : Custom<["amdgcn.addrspacecast.nonnull"]>;
def AsStackPointer : Custom<["stacksave", "stackrestore"]>;
def AsReturnAddress : Custom<["returnaddress"]>;
def AsNamedRegister : Custom<["read_register", "read_volatile_register", "write_register"]>;
def AsGroupBarrier : Custom<["amdgcn.s.barrier"], true>;
def AsWaveBarrier : Custom<["amdgcn.wave.barrier"]>;
def AsKill : Custom<["amdgcn.kill", "amdgcn.wqm.demote"], true>;
def AsFirstLanes : Custom<["amdgcn.init.exec*"]>;
def AsWholeWave : Custom<["amdgcn.init.whole.wave"]>;
def AsChain : Custom<["amdgcn.cs.chain"]>;
def AsCooperativeAtomic : Custom<["amdgcn.cooperative.atomic.*"]>;
def AsLaneCount : Custom<["amdgcn.ds.append", "amdgcn.ds.consume"], true>;
def AsOrderedCount : Custom<["amdgcn.ds.ordered.*"]>;
def AsExport : Custom<["amdgcn.exp", "amdgcn.exp.*"]>;
def AsRelocation : Custom<["amdgcn.reloc.constant"]>;
def AsImplicitBuffer : Custom<["amdgcn.implicit.buffer.ptr"]>;
def AsConstantLoad : Custom<["amdgcn.s.buffer.load"]>;
def AsDescriptor : Custom<["amdgcn.make.buffer.rsrc"]>;
