target datalayout = "e-p:32:32-p1:64:64-p2:64:64-p3:32:32-p4:64:64-p5:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64"
target triple = "amdgcn--"

@table = addrspace(2) constant i32 1

declare void @callee(i32* byval, i32 addrspace(4)*)

define amdgpu_kernel void @kernel(i32 addrspace(1)* %out) {
  %slot = alloca i32, align 4
  %flat = addrspacecast i32* %slot to i32 addrspace(4)*
  %value = load i32, i32 addrspace(2)* @table
  store i32 %value, i32 addrspace(1)* %out
  call void @callee(i32* byval %slot, i32 addrspace(4)* %flat)
  ret void
}
