"""Prints a loop with eight offsets and eight pointers, which lanes leave at different times."""

each = range(8)
print("""target triple = "amdgcn-amd-amdhsa"
; LAUNCH: k grid=1 block=5
; ARG: i32 3
; IN: i32 random*256
; OUT: i32 host*5
define amdgpu_kernel void @k(i32 %step, ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %stride = zext i32 %step to i64""")
for n in each:
    print(f"  %first{n} = mul i32 %lane, {2 * n + 3}")
    print(f"  %start{n} = getelementptr i32, ptr addrspace(1) %in, i32 %first{n}")
print("""  br label %loop
loop:
  %round = phi i32 [0, %entry], [%rounds, %loop]
  %sum0 = phi i32 [1, %entry], [%sum8, %loop]""")
for n in each:
    print(f"  %offset{n} = phi i32 [%first{n}, %entry], [%further{n}, %loop]")
    print(f"  %at{n} = phi ptr addrspace(1) [%start{n}, %entry], [%next{n}, %loop]")
for n in each:
    print(f"""  %word{n} = load i32, ptr addrspace(1) %at{n}
  %mixed{n} = xor i32 %word{n}, %offset{n}
  %scaled{n} = mul i32 %sum{n}, 33
  %sum{n + 1} = xor i32 %scaled{n}, %mixed{n}
  %further{n} = add i32 %offset{n}, %step
  %next{n} = getelementptr [3 x i32], ptr addrspace(1) %at{n}, i64 %stride""")
print("""  %rounds = add i32 %round, 1
  %again = icmp ult i32 %round, %lane
  br i1 %again, label %loop, label %done
done:
  %beyond = load i32, ptr addrspace(1) %next7
  %last = xor i32 %offset0, %beyond
  %result = add i32 %sum8, %last
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %own
  ret void
}""")
