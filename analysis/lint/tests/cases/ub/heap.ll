target triple = "x86_64-unknown-linux-gnu"

@cell = global i64 0

declare noalias align 16 ptr @malloc(i64)
declare void @free(ptr)
declare i32 @puts(ptr)
declare void @renew(ptr)

; The variable is stored twice, so only its reaching store tells the object.
define void @walk(ptr %head) {
entry:
  %node = alloca ptr
  store ptr %head, ptr %node
  br label %test
test:
  %a = load ptr, ptr %node
  %more = icmp ne ptr %a, null
  br i1 %more, label %body, label %done
body:
  %b = load ptr, ptr %node
  call void @free(ptr %b)
  br label %step
step:
  %c = load ptr, ptr %node
  %field = getelementptr i8, ptr %c, i64 8
  %next = load ptr, ptr %field ; warning: [use-after-free]
  store ptr %next, ptr %node
  br label %test
done:
  ret void
}

define void @walk_rightly(ptr %head) {
entry:
  %node = alloca ptr
  %later = alloca ptr
  store ptr %head, ptr %node
  br label %test
test:
  %a = load ptr, ptr %node
  %more = icmp ne ptr %a, null
  br i1 %more, label %body, label %done
body:
  %b = load ptr, ptr %node
  %next = load ptr, ptr %b
  store ptr %next, ptr %later
  call void @free(ptr %b)
  %c = load ptr, ptr %later
  store ptr %c, ptr %node
  br label %test
done:
  ret void
}

define void @through_a_copy(ptr %text, i1 %which) {
entry:
  %copy = alloca ptr
  store ptr %text, ptr %copy
  br i1 %which, label %one, label %other
one:
  call void @free(ptr %text)
  br label %done
other:
  call void @free(ptr %text)
  br label %done
done:
  %same = load ptr, ptr %copy
  call i32 @puts(ptr %same) ; warning: [use-after-free]
  call void @free(ptr %same) ; warning: [double-free]
  ret void
}

define void @freed_on_one_path(ptr %box, i1 %fails) {
entry:
  br i1 %fails, label %drop, label %done
drop:
  call void @free(ptr %box)
  br label %done
done:
  store i8 0, ptr %box
  ret void
}

define void @renewed_by_a_call(ptr %box) {
  %variable = alloca ptr
  store ptr %box, ptr %variable
  call void @free(ptr %box)
  call void @renew(ptr %variable)
  %new = load ptr, ptr %variable
  store i8 0, ptr %new
  ret void
}

define void @fresh_on_each_trip(i1 %again) {
entry:
  br label %loop
loop:
  %box = call ptr @malloc(i64 8)
  store i64 0, ptr %box
  call void @free(ptr %box)
  br i1 %again, label %loop, label %done
done:
  ret void
}

define void @not_from_the_heap() {
  %box = call ptr @malloc(i64 48)
  %middle = getelementptr i8, ptr %box, i64 8
  store <2 x i64> zeroinitializer, ptr %middle, align 16 ; warning: [misaligned-access]
  call void @free(ptr %middle) ; warning: [invalid-free]
  call void @free(ptr @cell) ; warning: [invalid-free]
  ret void
}

define void @null_is_freed_twice(ptr %p) {
entry:
  %is_there = icmp ne ptr %p, null
  br i1 %is_there, label %done, label %failed
failed:
  call void @free(ptr %p)
  call void @free(ptr %p)
  br label %done
done:
  ret void
}
