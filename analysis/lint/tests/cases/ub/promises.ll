target triple = "amdgcn-amd-amdhsa"

@count = global i32 0

define void @parameters(ptr readonly %in, ptr %out, ptr addrspace(4) %constant, i64 %index) {
  %element = getelementptr i32, ptr %in, i64 %index
  store i32 0, ptr %element ; warning: [readonly-write]
  call void @llvm.memcpy.p0.p0.i64(ptr %in, ptr %out, i64 4, i1 false) ; warning: [readonly-write]
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %in, i64 4, i1 false)
  store i32 0, ptr addrspace(4) %constant ; warning: [write-to-constant]
  ret void
}

define void @pure(ptr %out, ptr byval(i32) %copy) #0 {
  %slot = alloca i32, addrspace(5)
  store i32 0, ptr addrspace(5) %slot
  store i32 0, ptr %copy
  store i32 0, ptr %out ; warning: [readonly-write]
  store i32 0, ptr @count ; warning: [readonly-write]
  ret void
}

define void @arguments_only(ptr %out) memory(read, argmem: readwrite) {
  store i32 0, ptr %out
  store i32 0, ptr @count ; warning: [readonly-write]
  ret void
}

define void @globals_only(ptr %out) memory(readwrite, argmem: none) {
  store i32 0, ptr %out ; warning: [readonly-write]
  store i32 0, ptr @count
  ret void
}

define void @through_memory(ptr %handle) memory(read) {
  %target = load ptr, ptr %handle
  store i32 0, ptr %target ; warning: [readonly-write]
  ret void
}

define void @through_own_memory(i1 %which) memory(none) {
  %slot = alloca i32, addrspace(5)
  %handle = alloca ptr addrspace(5), addrspace(5)
  store ptr addrspace(5) null, ptr addrspace(5) %handle
  store ptr addrspace(5) %slot, ptr addrspace(5) %handle
  %target = load ptr addrspace(5), ptr addrspace(5) %handle
  store i32 0, ptr addrspace(5) %target
  ret void
}

attributes #0 = { memory(none) }
