; Calls, jumps and unwinding.

;--- a null function
define i32 @main() {
  %f = load ptr, ptr @cell
  call void %f() ; stops: null-access
  ret i32 0
}
@cell = global ptr null

;--- endless recursion
define i32 @main() {
  %r = call i32 @main() ; stops: stack-overflow
  ret i32 %r
}

;--- musttail takes no stack
define i32 @main() {
  %r = call i32 @count(i32 300000)
  ret i32 %r ; returns: 7
}
define i32 @count(i32 %n) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %end, label %more
more:
  %less = sub i32 %n, 1
  %r = musttail call i32 @count(i32 %less)
  ret i32 %r
end:
  ret i32 7
}

;--- sret on one side
define i32 @main() {
  %p = alloca i32
  call void @f(ptr sret(i32) %p) ; stops: call-mismatch sret
  ret i32 0
}
define void @f(ptr %p) { ; note
  ret void
}

;--- va_arg
define i64 @main() {
  %r = call i64 (...) @second(double 1.0, i64 2)
  ret i64 %r ; returns: 2
}
define i64 @second(...) {
  %list = alloca [32 x i8], align 8
  call void @llvm.va_start(ptr %list)
  %first = va_arg ptr %list, double
  %r = va_arg ptr %list, i64
  ret i64 %r
}

;--- va_arg of another type
define i64 @main() {
  %r = call i64 (...) @second(double 1.0, i32 2) ; note
  ret i64 %r
}
define i64 @second(...) {
  %list = alloca [32 x i8], align 8
  call void @llvm.va_start(ptr %list)
  %first = va_arg ptr %list, double
  %r = va_arg ptr %list, i64 ; stops: call-mismatch i32
  ret i64 %r
}

;--- constructors run by priority
define i32 @main() {
  %r = load i32, ptr @cell
  ret i32 %r ; returns: 6
}
@cell = global i32 0
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 2, ptr @late, ptr null }, { i32, ptr, ptr } { i32 1, ptr @early, ptr null }]
define void @early() {
  store i32 5, ptr @cell
  ret void
}
define void @late() {
  %old = atomicrmw add ptr @cell, i32 1 monotonic
  ret void
}

;--- indirectbr
define i32 @main() {
  indirectbr ptr blockaddress(@main, %two), [label %one] ; stops: invalid-jump
one:
  br label %two
two:
  ret i32 0
}

;--- longjmp into a call that has returned
define i32 @main() {
  call void @set()
  call void @longjmp(ptr @buffer, i32 1) ; stops: invalid-jump
  unreachable
}
@buffer = global [25 x i64] zeroinitializer
define void @set() {
  %r = call i32 @setjmp(ptr @buffer)
  ret void
}
declare i32 @setjmp(ptr)
declare void @longjmp(ptr, i32)

;--- unwinding through nounwind
define i32 @main() personality ptr @__gxx_personality_v0 {
  invoke void @throw() to label %end unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  br label %end
end:
  ret i32 0
}
define void @throw() nounwind { ; note
  %e = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %e, ptr @_ZTIi, ptr null) ; stops: broken-promise nounwind
  unreachable
}
@_ZTIi = external constant ptr
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare i32 @__gxx_personality_v0(...)

;--- an exception that nothing catches
define i32 @main() {
  call void @throw()
  ret i32 0
}
define void @throw() {
  %e = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %e, ptr @_ZTIi, ptr null) ; stops: abort @_ZTIi
  unreachable
}
@_ZTIi = external constant ptr
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare i32 @__gxx_personality_v0(...)

;--- assembly
define i32 @main() {
  call void asm "nop", ""() ; stops: not-modelled assembly
  ret i32 0
}

;--- a target's intrinsic
define i32 @main() {
  %r = call i64 @llvm.x86.rdtsc() ; stops: not-modelled llvm.x86.rdtsc
  ret i32 0
}

;--- threads
define i32 @main() {
  %r = call i32 @pthread_create(ptr null, ptr null, ptr null, ptr null) ; stops: not-modelled pthread_create
  ret i32 0
}
declare i32 @pthread_create(ptr, ptr, ptr, ptr)

;--- another convention
define i32 @main() {
  call coldcc void @f() ; stops: call-mismatch coldcc
  ret i32 0
}
define void @f() { ; note
  ret void
}

;--- a C function of another type
define i32 @main() {
  %r = call i32 @floor(i32 1) ; stops: call-mismatch double
  ret i32 %r
}
declare i32 @floor(i32) ; note

;--- an argument that does not fit its format
define i32 @main() {
  %r = call i32 (ptr, ...) @printf(ptr @format, i32 1) ; stops: call-mismatch %ld i64
  ret i32 %r
}
@format = constant [4 x i8] c"%ld\00"
declare i32 @printf(ptr, ...)

;--- a double is not in the saved general registers
define void @main() {
  call void (...) @first(double 1.0) ; note
  ret void
}
define void @first(...) {
  %list = alloca { i32, i32, ptr, ptr }
  call void @llvm.va_start(ptr %list)
  %offset = load i32, ptr %list
  %field = getelementptr i8, ptr %list, i64 16
  %saved = load ptr, ptr %field
  %slot = getelementptr i8, ptr %saved, i32 %offset
  load i32, ptr %slot, !noundef !{} ; stops: undef-use
  ret void
}

;--- a pure virtual function has any type
define void @main() {
  call i32 @__cxa_pure_virtual(ptr null) ; stops: invalid-jump pure virtual
  ret void
}
declare void @__cxa_pure_virtual()

;--- sprintf prints its own buffer
@text = global [8 x i8] c"abc\00\00\00\00\00"
@format = constant [4 x i8] c"%s!\00"
define void @main() {
  call i32 (ptr, i64, ptr, ...) @snprintf(ptr getelementptr (i8, ptr @text, i64 4), i64 4, ptr @format, ptr @text)
  call i32 (ptr, ptr, ...) @sprintf(ptr @text, ptr @format, ptr @text) ; stops: invalid-argument overlap
  ret void
}
declare i32 @snprintf(ptr, i64, ptr, ...)
declare i32 @sprintf(ptr, ptr, ...)

;--- sscanf writes to its own input
@text = global [4 x i8] c"abc\00"
@format = constant [3 x i8] c"%s\00"
define void @main() {
  call i32 (ptr, ptr, ...) @sscanf(ptr @text, ptr @format, ptr @text) ; stops: invalid-argument overlap
  ret void
}
declare i32 @sscanf(ptr, ptr, ...)

;--- strcpy copies a string onto itself
@text = global [4 x i8] c"abc\00"
define void @main() {
  call ptr @strcpy(ptr @text, ptr @text) ; stops: invalid-argument overlap
  ret void
}
declare ptr @strcpy(ptr, ptr)

;--- div divides by zero
define void @main() {
  call i64 @div(i32 1, i32 0) ; stops: invalid-division
  ret void
}
declare i64 @div(i32, i32)

;--- a fortified function passes the size that it is given
define void @main() {
  %p = alloca i64
  call ptr @__memset_chk(ptr %p, i32 0, i64 4, i64 4)
  call ptr @__memset_chk(ptr %p, i32 0, i64 5, i64 4) ; stops: abort 5 4
  ret void
}
declare ptr @__memset_chk(ptr, i32, i64, i64)

;--- the links of a tree form a cycle
@node = global { i32, ptr, ptr, ptr } { i32 1, ptr null, ptr @node, ptr @node }
define void @main() {
  call ptr @_ZSt18_Rb_tree_incrementPSt18_Rb_tree_node_base(ptr @node) ; stops: invalid-argument tree
  ret void
}
declare ptr @_ZSt18_Rb_tree_incrementPSt18_Rb_tree_node_base(ptr)
