; Sums a list and frees it, but reads each node's link after freeing the node.
;   irlens run examples/use-after-free.ll --checked

%Node = type { i64, ptr }

define i64 @drain(ptr %head) {
entry:
  br label %loop
loop:
  %node = phi ptr [ %head, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %total, %loop ]
  %value = load i64, ptr %node
  %total = add nsw i64 %sum, %value
  %link = getelementptr inbounds %Node, ptr %node, i64 0, i32 1
  call void @release(ptr %node)
  %next = load ptr, ptr %link
  %more = icmp ne ptr %next, null
  br i1 %more, label %loop, label %done
done:
  ret i64 %total
}

define void @release(ptr %node) {
  call void @free(ptr %node)
  ret void
}

define i32 @main() {
  %only = call ptr @malloc(i64 16)
  store %Node { i64 42, ptr null }, ptr %only
  %sum = call i64 @drain(ptr %only)
  call i32 (ptr, ...) @printf(ptr @format, i64 %sum)
  ret i32 0
}

@format = private constant [5 x i8] c"%ld\0A\00"

declare ptr @malloc(i64)
declare void @free(ptr)
declare i32 @printf(ptr, ...)
