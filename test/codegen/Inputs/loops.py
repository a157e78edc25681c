"""Prints a loop that is too long to write out.

usage: loops.py stream|dots|masks|scaled|factors
"""

import sys


def stream():
    """Each of 128 loaded words is the factor of a step in one chain."""
    yield "%x0 = bitcast float %sum to i32"
    for n in range(128):
        if n % 4 == 0:
            yield f"%at{n} = getelementptr i32, ptr addrspace(1) %row, i32 {2 * n}"
            yield f"%four{n // 4} = load <4 x i32>, ptr addrspace(1) %at{n}, align 4"
        yield f"%word{n} = extractelement <4 x i32> %four{n // 4}, i32 {n % 4}"
        yield f"%m{n} = mul i32 %x{n}, %word{n}"
        yield f"%x{n + 1} = xor i32 %m{n}, %lane"
    yield "%total = bitcast i32 %x128 to float"


def dots():
    """Each dot product is followed at once by its use."""
    yield "%word = load i32, ptr addrspace(1) %row"
    yield "%x0 = bitcast float %sum to i32"
    for n in range(8):
        yield f"%b{n} = add i32 %lane, {n + 1}"
        yield f"%d{n} = call i32 @llvm.amdgcn.sdot4(i32 %word, i32 %b{n}, i32 0, i1 false)"
        yield f"%x{n + 1} = xor i32 %x{n}, %d{n}"
    yield "%total = bitcast i32 %x8 to float"


def masks():
    """Each comparison is followed at once by its use."""
    yield "%word = load i32, ptr addrspace(1) %row"
    yield "%x0 = bitcast float %sum to i32"
    for n in range(8):
        yield f"%c{n} = icmp ugt i32 %word, {n + 1}"
        yield f"%d{n} = select i1 %c{n}, i32 %lane, i32 {n + 2}"
        yield f"%m{n} = mul i32 %x{n}, %d{n}"
        yield f"%x{n + 1} = xor i32 %m{n}, %word"
    yield "%total = bitcast i32 %x8 to float"


def factors():
    """The factors of one chain come from LDS, where those eight steps apart are neighbours."""
    yield "%base = getelementptr i64, ptr addrspace(3) null, i32 %lane"
    yield "%p0 = insertelement <4 x float> zeroinitializer, float %sum, i32 0"
    for n in range(16):
        yield f"%at{n} = getelementptr i64, ptr addrspace(3) %base, i32 {n % 8 * 8 + n // 8 * 2}"
        yield f"%f{n} = load <4 x half>, ptr addrspace(3) %at{n}, align 8"
    yield 'fence syncscope("workgroup") release'
    yield "call void @llvm.amdgcn.s.barrier()"
    for n in range(16):
        yield (f"%p{n + 1} = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %f{n}, "
               f"<4 x half> %f{n}, <4 x float> %p{n}, i32 0, i32 0, i32 0)")
    yield "%total = extractelement <4 x float> %p16, i32 1"


def scaled():
    """All products come first, and then each is scaled and added."""
    count = 72
    yield "%word = load float, ptr addrspace(1) %row"
    yield "%x0 = fadd float %sum, 1.0"
    for n in range(count):
        yield (f"%p{n} = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %word, "
               f"float {n}.0, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)")
    for n in range(4 * count):
        yield f"%e{n} = extractelement <4 x float> %p{n // 4}, i32 {n % 4}"
        yield f"%scale{n} = fadd float %word, {n}.5"
        yield f"%x{n + 1} = call float @llvm.fma(float %e{n}, float %scale{n}, float %x{n})"
    yield f"%total = fadd float %x{4 * count}, 1.0"


body = "\n  ".join(globals()[sys.argv[1]]())
print(f"""target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(i32 %rounds, ptr addrspace(1) %data)
    "amdgpu-flat-work-group-size"="1,512" {{
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  br label %loop
loop:
  %step = phi i32 [0, %entry], [%next, %loop]
  %sum = phi float [1.0, %entry], [%total, %loop]
  %row = getelementptr i32, ptr addrspace(1) %own, i32 %step
  {body}
  %next = add i32 %step, 1
  %again = icmp ult i32 %next, %rounds
  br i1 %again, label %loop, label %done
done:
  store float %total, ptr addrspace(1) %own
  ret void
}}""")
