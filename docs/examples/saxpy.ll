; y[i] = a * x[i] + y[i] for each i below n, in groups of 64 lanes.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @saxpy(i32 %n, float %a, ptr addrspace(1) %x, ptr addrspace(1) %y) {
entry:
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %first = mul i32 %group, 64
  %i = add i32 %first, %lane
  %inside = icmp ult i32 %i, %n
  br i1 %inside, label %body, label %exit

body:
  %index = zext i32 %i to i64
  %x.address = getelementptr float, ptr addrspace(1) %x, i64 %index
  %y.address = getelementptr float, ptr addrspace(1) %y, i64 %index
  %x.i = load float, ptr addrspace(1) %x.address
  %y.i = load float, ptr addrspace(1) %y.address
  %sum = call float @llvm.fma.f32(float %a, float %x.i, float %y.i)
  store float %sum, ptr addrspace(1) %y.address
  br label %exit

exit:
  ret void
}
