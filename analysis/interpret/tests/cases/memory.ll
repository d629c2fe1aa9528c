; Bounds, lifetimes, alignment and provenance.

;--- a double free
define i32 @main() {
  %p = call ptr @malloc(i64 4)
  call void @free(ptr %p) ; note
  call void @free(ptr %p) ; stops: invalid-free second
  ret i32 0
}
declare ptr @malloc(i64)
declare void @free(ptr)

;--- freeing the stack
define i32 @main() {
  %p = alloca i32 ; note
  call void @free(ptr %p) ; stops: invalid-free stack
  ret i32 0
}
declare void @free(ptr)

;--- freeing what new made
define i32 @main() {
  %p = call ptr @_Znwm(i64 4) ; note
  call void @free(ptr %p) ; stops: invalid-free `new`
  ret i32 0
}
declare ptr @_Znwm(i64)
declare void @free(ptr)

;--- a pointer from before realloc
define i32 @main() {
  %p = call ptr @malloc(i64 4)
  %q = call ptr @realloc(ptr %p, i64 8) ; note
  store i32 0, ptr %p ; stops: use-after-free
  ret i32 0
}
declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)

;--- a freed object through an integer
define i32 @main() {
  %p = call ptr @malloc(i64 4)
  %n = ptrtoint ptr %p to i64
  call void @free(ptr %p) ; note
  %q = inttoptr i64 %n to ptr
  store i32 0, ptr %q ; stops: use-after-free
  ret i32 0
}
declare ptr @malloc(i64)
declare void @free(ptr)

;--- the stack of a call that has returned
define i32 @main() {
  %p = call ptr @local()
  %r = load i32, ptr %p ; stops: use-after-scope
  ret i32 %r
}
define ptr @local() {
  %p = alloca i32 ; note
  ret ptr %p ; note
}

;--- a store after the lifetime
define i32 @main() {
  %p = alloca i32
  call void @llvm.lifetime.start(ptr %p)
  call void @llvm.lifetime.end(ptr %p) ; note
  store i32 0, ptr %p ; stops: use-after-scope
  ret i32 0
}

;--- a load before the lifetime
define i32 @main() {
  %p = alloca i32
  %r = load i32, ptr %p
  call void @llvm.lifetime.start(ptr %p)
  ret i32 %r ; returns: poison
}

;--- stackrestore
define i32 @main() {
  %saved = call ptr @llvm.stacksave()
  %p = alloca i32, i32 3
  call void @llvm.stackrestore(ptr %saved) ; note
  store i32 0, ptr %p ; stops: use-after-scope
  ret i32 0
}

;--- the right address with the wrong provenance
define i32 @main() {
  %a = alloca i32
  %b = alloca i32
  %from = ptrtoint ptr %a to i64
  %to = ptrtoint ptr %b to i64
  %distance = sub i64 %to, %from
  %p = getelementptr i8, ptr %a, i64 %distance
  store i32 7, ptr %p ; stops: out-of-bounds
  ret i32 0
}

;--- an integer may become any pointer
define i32 @main() {
  %a = alloca i32
  %b = alloca i32
  %from = ptrtoint ptr %a to i64
  %to = ptrtoint ptr %b to i64
  %distance = sub i64 %to, %from
  %sum = add i64 %from, %distance
  %p = inttoptr i64 %sum to ptr
  store i32 7, ptr %p
  %r = load i32, ptr %b
  ret i32 %r ; returns: 7
}

;--- provenance survives a copy
define i32 @main() {
  %a = alloca i32 ; note
  %slot = alloca ptr
  %copy = alloca ptr
  %beyond = getelementptr i8, ptr %a, i64 4000
  store ptr %beyond, ptr %slot
  call void @llvm.memcpy(ptr %copy, ptr %slot, i64 8, i1 false)
  %p = load ptr, ptr %copy
  store i32 0, ptr %p ; stops: out-of-bounds 4000
  ret i32 0
}

;--- inbounds
define i32 @main() {
  %a = alloca i32
  %end = getelementptr inbounds i32, ptr %a, i64 1
  %beyond = getelementptr inbounds i8, ptr %end, i64 1 ; note
  %back = getelementptr i8, ptr %beyond, i64 -5
  store i32 0, ptr %back ; stops: poison-use address
  ret i32 0
}

;--- nuw on a negative offset
define ptr @main() {
  %a = alloca i32
  %r = getelementptr nuw i8, ptr %a, i64 -1
  ret ptr %r ; returns: poison
}

;--- an alloca has no more than its alignment
define i32 @main() {
  %p = alloca i64, align 4 ; note
  store i64 0, ptr %p, align 8 ; stops: misaligned-access
  ret i32 0
}

;--- overlapping memcpy
define i32 @main() {
  %p = alloca i64
  %q = getelementptr i8, ptr %p, i64 2
  call void @llvm.memcpy(ptr %q, ptr %p, i64 4, i1 false) ; stops: invalid-argument overlap
  ret i32 0
}

;--- a string with no end
define i32 @main() {
  %r = call i64 @strlen(ptr @text) ; stops: out-of-bounds
  ret i32 0
}
@text = constant [2 x i8] c"hi" ; note
declare i64 @strlen(ptr)

;--- a masked lane is not touched
define <2 x i8> @main() {
  %p = alloca i8
  store i8 9, ptr %p
  %r = call <2 x i8> @llvm.masked.load(ptr %p, <2 x i1> <i1 true, i1 false>, <2 x i8> splat (i8 3))
  ret <2 x i8> %r ; returns: <9, 3>
}

;--- atomics
define { i32, i1 } @main() {
  %old = atomicrmw uinc_wrap ptr @cell, i32 9 seq_cst
  fence seq_cst
  %r = cmpxchg ptr @cell, i32 6, i32 0 seq_cst seq_cst
  ret { i32, i1 } %r ; returns: { 6, true }
}
@cell = global i32 5

;--- a leak
define i32 @main() {
  %kept = call ptr @malloc(i64 8)
  store ptr %kept, ptr @root
  %inner = call ptr @malloc(i64 1)
  store ptr %inner, ptr %kept
  %lost = call ptr @malloc(i64 24) ; stops: leak 24
  ret i32 0
}
@root = global ptr null
declare ptr @malloc(i64)

;--- too much memory
define i32 @main() {
  %p = call ptr @malloc(i64 8000000000) ; stops: memory-limit
  ret i32 0
}
declare ptr @malloc(i64)

;--- a variable that is only declared
define i32 @main() {
  %r = load i32, ptr @elsewhere ; stops: not-modelled @elsewhere
  ret i32 %r
}
@elsewhere = external global i32

;--- one byte past a heap object
define i32 @main() {
  %p = call ptr @malloc(i64 3) ; note
  store i32 0, ptr %p ; stops: out-of-bounds
  ret i32 0
}
declare ptr @malloc(i64)

;--- before a stack object
define i32 @main() {
  %p = alloca i32 ; note
  %q = getelementptr i8, ptr %p, i64 -1
  %r = load i8, ptr %q ; stops: out-of-bounds -1
  ret i32 0
}

;--- a field of null
define i32 @main() {
  %p = getelementptr i8, ptr null, i64 8
  %r = load i32, ptr %p ; stops: null-access 8
  ret i32 %r
}

;--- a write to a constant
define i32 @main() {
  store i32 2, ptr @fixed ; stops: constant-write
  ret i32 0
}
@fixed = constant i32 1 ; note

;--- an alloca on each trip
define i32 @main() {
  br label %again
again:
  %p = alloca [100 x i8] ; stops: stack-overflow
  br label %again
}
