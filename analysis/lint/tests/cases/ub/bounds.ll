target datalayout = "e-i64:64"

@table = global [4 x i32] zeroinitializer, align 4
@outside = external global [4 x i32], align 4
@replaceable = weak global i32 0

declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare ptr @pool(i32, i64) allocsize(1)

define void @sizes(ptr byval(i32) %copy, i64 %index) {
  %slot = alloca i32
  store i64 0, ptr %slot, align 4 ; warning: [out-of-bounds]
  %before = getelementptr i32, ptr %slot, i64 -1
  store i32 0, ptr %before ; warning: [out-of-bounds]
  store i32 0, ptr getelementptr (i32, ptr @table, i64 3)
  store i32 0, ptr getelementptr (i32, ptr @table, i64 4) ; warning: [out-of-bounds]
  store i32 0, ptr getelementptr (i32, ptr @outside, i64 4)
  store i32 0, ptr getelementptr (i32, ptr @replaceable, i64 1)
  store i64 0, ptr %copy ; warning: [out-of-bounds]
  %any = getelementptr i32, ptr %slot, i64 %index
  store i32 0, ptr %any
  %many = alloca i32, i32 4
  call void @llvm.memset.p0.i64(ptr %many, i8 0, i64 16, i1 false)
  call void @llvm.memset.p0.i64(ptr %many, i8 0, i64 17, i1 false) ; warning: [out-of-bounds]
  %heap = call ptr @malloc(i64 4)
  store i64 0, ptr %heap ; warning: [out-of-bounds]
  %zeroed = call ptr @calloc(i64 2, i64 4)
  store i64 0, ptr %zeroed
  store i128 0, ptr %zeroed ; warning: [out-of-bounds]
  %pooled = call ptr @pool(i32 64, i64 2)
  store i32 0, ptr %pooled
  ret void
}

define void @alignments() {
  %bytes = alloca [16 x i8]
  store i32 0, ptr %bytes ; warning: [misaligned-access]
  store i32 0, ptr %bytes, align 1
  %words = alloca [4 x i32], align 16
  %odd = getelementptr i8, ptr %words, i64 2
  store i16 0, ptr %odd
  store i32 0, ptr %odd ; warning: [misaligned-access]
  call void @llvm.memset.p0.i64(ptr align 32 %words, i8 0, i64 16, i1 false) ; warning: [misaligned-access]
  store i64 0, ptr @table ; warning: [misaligned-access]
  store i64 0, ptr @outside
  ret void
}

define void @once_for_each_object() {
  %bytes = alloca [16 x i8], align 1
  %later = getelementptr i8, ptr %bytes, i64 8
  store i64 0, ptr %bytes, align 8 ; warning: [misaligned-access]
  store i64 0, ptr %later, align 8
  ret void
}

define void @tests_its_alignment() {
entry:
  %bytes = alloca [16 x i8], align 1
  %address = ptrtoint ptr %bytes to i64
  %low = and i64 %address, 7
  %is_aligned = icmp eq i64 %low, 0
  br i1 %is_aligned, label %wide, label %done
wide:
  store i64 0, ptr %bytes, align 8
  br label %done
done:
  ret void
}

define void @stops_at_the_end() {
entry:
  %row = alloca [2 x i32]
  %end = getelementptr [2 x i32], ptr %row, i64 1
  %next = getelementptr i32, ptr %row, i64 2
  %has_more = icmp ult ptr %next, %end
  br i1 %has_more, label %more, label %done
more:
  store i32 0, ptr %next
  br label %done
done:
  ret void
}

define void @copies(ptr %holder, ptr %other) {
  %text = load ptr, ptr %holder
  %later = getelementptr i8, ptr %text, i64 4
  call void @llvm.memcpy.p0.p0.i64(ptr %later, ptr %text, i64 5, i1 false) ; warning: [overlapping-memcpy]
  call void @llvm.memcpy.p0.p0.i64(ptr %later, ptr %text, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %text, ptr %text, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %later, ptr %other, i64 8, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr %later, ptr %text, i64 8, i1 false)
  ret void
}
