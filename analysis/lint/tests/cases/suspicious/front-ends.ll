target triple = "x86_64-unknown-linux-gnu"

%pair = type { i64, i64 }

@current = global ptr null

declare ptr @malloc(i64)
declare void @run()
declare void @fill(ptr)
declare void @show(i64)
declare void @fail()

define void @leaves_its_address(ptr %out) {
  %value = alloca i64
  store i64 1, ptr %value
  store ptr %value, ptr %out ; warning: [escaping-alloca]
  ret void
}

define void @lends_its_address() {
  %value = alloca i64
  store i64 1, ptr %value
  store ptr %value, ptr @current
  call void @run()
  ret void
}

define void @forgets_a_field(i1 %wanted) {
entry:
  %variable = alloca ptr
  %new = call ptr @malloc(i64 16)
  store ptr %new, ptr %variable
  br i1 %wanted, label %set, label %use
set:
  %a = load ptr, ptr %variable
  store i64 1, ptr %a
  br label %use
use:
  %b = load ptr, ptr %variable
  %first = load i64, ptr %b
  call void @show(i64 %first)
  %field = getelementptr %pair, ptr %b, i32 0, i32 1
  %second = load i64, ptr %field ; warning: [uninitialized-field]
  call void @show(i64 %second)
  ret void
}

define i64 @filled_elsewhere() {
  %pair = alloca %pair
  call void @fill(ptr %pair)
  %field = getelementptr %pair, ptr %pair, i32 0, i32 1
  %second = load i64, ptr %field
  ret i64 %second
}

define i64 @reads_behind_a_tag(i64 %given) {
entry:
  %option = alloca %pair
  store i64 %given, ptr %option
  %tag = load i64, ptr %option
  %has = icmp ne i64 %tag, 0
  br i1 %has, label %some, label %none
some:
  %field = getelementptr %pair, ptr %option, i32 0, i32 1
  %payload = load i64, ptr %field
  ret i64 %payload
none:
  ret i64 0
}

define { i64, i64 } @returns_an_unused_half() {
  %option = alloca [16 x i8], align 8
  store i64 0, ptr %option
  %tag = load i64, ptr %option
  %field = getelementptr i8, ptr %option, i64 8
  %payload = load i64, ptr %field
  %half = insertvalue { i64, i64 } poison, i64 %tag, 0
  %whole = insertvalue { i64, i64 } %half, i64 %payload, 1
  ret { i64, i64 } %whole
}

define i32 @falls_off(i1 %c, ptr %p) {
entry:
  br i1 %c, label %forgot, label %done
forgot:
  store i32 1, ptr %p
  unreachable ; warning: [missing-return]
done:
  ret i32 0
}

define i32 @fails_or_covers_every_case(i1 %c, i8 %tag) {
entry:
  br i1 %c, label %fail, label %match
fail:
  call void @fail()
  unreachable
match:
  switch i8 %tag, label %never [ i8 0, label %done ]
done:
  ret i32 0
never:
  unreachable
}

define void @hands_on_its_copy(ptr byval(i64) %copy) {
  tail call void @fill(ptr %copy) ; warning: [tail-call-alloca]
  ret void
}

define void @clobbers() {
  call void asm "", "~{r10d},~{st(1)},~{XMM15},~{memory},~{dirflag}"()
  call void asm "", "~{%eax}"() ; warning: [unknown-clobber]
  ret void
}

define void @lend_to_a_thread(ptr %slot, ptr %is_done) {
entry:
  %value = alloca i32
  store i32 1, ptr %value
  store atomic ptr %value, ptr %slot release, align 8
  br label %wait
wait:
  %done = load atomic i8, ptr %is_done acquire, align 1
  %busy = icmp eq i8 %done, 0
  br i1 %busy, label %wait, label %exit
exit:
  ret void
}
