; Globals that may share an address.

; unknown: whether `@one` and `@same` are one object
define void @src_passed() {
  call void @take(ptr @one)
  ret void
}
define void @tgt_passed() {
  call void @take(ptr @same)
  ret void
}

; unknown: are one object
define ptr @src_returned() {
  ret ptr @one
}
define ptr @tgt_returned() {
  ret ptr @named
}

; unknown: are one object
define i1 @src_compared() {
  %r = icmp eq ptr @one, @same
  ret i1 %r
}
define i1 @tgt_compared() {
  %r = icmp eq ptr @same, @same
  ret i1 %r
}

; unknown: are one object
define ptr @src_functions() {
  ret ptr @idle
}
define ptr @tgt_functions() {
  ret ptr @also_idle
}

; incorrect
define void @src_other_value() {
  call void @take(ptr @one)
  ret void
}
define void @tgt_other_value() {
  call void @take(ptr @two)
  ret void
}

; incorrect
define ptr @src_addresses_that_matter() {
  ret ptr @named
}
define ptr @tgt_addresses_that_matter() {
  ret ptr @also_named
}

; unknown: `!absolute_symbol`
define i1 @src_absolute() {
  %a = ptrtoint ptr @low to i64
  %r = icmp ult i64 %a, 256
  ret i1 %r
}
define i1 @tgt_absolute() {
  ret i1 true
}

@one = private unnamed_addr constant i8 1
@same = private unnamed_addr constant i8 1
@two = private unnamed_addr constant i8 2
@named = constant i8 1
@also_named = constant i8 1
@low = external global i8, !absolute_symbol !{i64 0, i64 256}

define internal void @idle() unnamed_addr {
  ret void
}
define internal void @also_idle() unnamed_addr {
  ret void
}

declare void @take(ptr)
