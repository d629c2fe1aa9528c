declare void @extends_a_pointer(ptr signext) ; error: `signext` 'signext' applied to incompatible type
declare void @two_results(ptr sret(i32), ptr sret(i32)) ; error: `@two_results` multiple 'sret' parameters
declare void @immediate(i32 immarg) ; error: `immarg` immarg attribute only applies to intrinsics
declare ptr @allocates(i32) allocsize(3) ; error: `allocsize` element size argument is out of bounds
declare i32 @returns_a_float(float returned) ; error: `returned` Incompatible argument and return types
declare void @scales() vscale_range(3, 4) ; error: `vscale_range` minimum must be power-of-two

; The verifier prints no function with this one.
declare ptr @of_no_kind() allockind("zeroed") ; error: `allockind` requires exactly one of alloc

define void @torn() #0 {
  ret void
}

define void @framed() #1 {
  ret void
}

define amdgpu_kernel i32 @kernel() { ; error: `@kernel` Calling convention requires void return type
  ret i32 0
}

declare void @takes(i32)

define void @calls() {
  call void @takes(i32 1)
  call void @takes(i32 nonnull 1) ; error: `nonnull` 'nonnull' applied to incompatible type
  call void @takes(i32 1) speculatable ; error: `speculatable` may not apply to call sites
  ret void
}

attributes #0 = { noinline alwaysinline } ; error: `noinline` 'noinline and alwaysinline' are incompatible
attributes #1 = { nounwind "frame-pointer"="some" } ; error: `"frame-pointer"` invalid value for 'frame-pointer'
