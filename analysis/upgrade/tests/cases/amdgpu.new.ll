target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn--"

@table = addrspace(4) constant i32 1

declare void @callee(ptr addrspace(5) byval(i32), ptr)

define amdgpu_kernel void @kernel(ptr addrspace(1) %out) {
  %slot = alloca i32, align 4, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %slot to ptr
  %value = load i32, ptr addrspace(4) @table
  store i32 %value, ptr addrspace(1) %out
  call void @callee(ptr addrspace(5) byval(i32) %slot, ptr %flat)
  ret void
}
