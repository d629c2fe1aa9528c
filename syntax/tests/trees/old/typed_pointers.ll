define i8** @f(i32 addrspace(1)* %p, void (i32)* byval %g) {
  %x = load i32 addrspace(1)* %p
  %q = getelementptr i32 addrspace(1)* %p, i32 %x
  ret i8** null
}
