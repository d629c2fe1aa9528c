; `undef` is a new value at each use, and `freeze` picks once.

; correct
define i32 @src_fewer_uses(i32 %x) {
  %r = add i32 %x, %x
  ret i32 %r
}
define i32 @tgt_fewer_uses(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

; incorrect
define i32 @src_more_uses(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}
define i32 @tgt_more_uses(i32 %x) {
  %r = add i32 %x, %x
  ret i32 %r
}

; correct
define i32 @src_more_uses_when_frozen(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}
define i32 @tgt_more_uses_when_frozen(i32 %x) {
  %f = freeze i32 %x
  %r = add i32 %f, %f
  ret i32 %r
}

; correct
define i32 @src_absorbs(i32 %x) {
  %r = add i32 %x, undef
  ret i32 %r
}
define i32 @tgt_absorbs(i32 %x) {
  ret i32 undef
}

; incorrect
define i32 @src_does_not_absorb(i32 %x) {
  %r = and i32 %x, undef
  ret i32 %r
}
define i32 @tgt_does_not_absorb(i32 %x) {
  ret i32 undef
}

; incorrect: returns poison
define i32 @src_is_not_poison() {
  ret i32 undef
}
define i32 @tgt_is_not_poison() {
  ret i32 poison
}

; incorrect: returns undef
define i32 @src_thawed() {
  %r = freeze i32 undef
  ret i32 %r
}
define i32 @tgt_thawed() {
  ret i32 undef
}

; correct
define i32 @src_frozen_to_anything(i32 noundef %x) {
  %r = freeze i32 poison
  ret i32 %r
}
define i32 @tgt_frozen_to_anything(i32 noundef %x) {
  ret i32 %x
}

; incorrect
define <2 x i8> @src_frozen_twice() {
  %f = freeze i8 poison
  %v = insertelement <2 x i8> poison, i8 %f, i32 0
  %r = insertelement <2 x i8> %v, i8 %f, i32 1
  ret <2 x i8> %r
}
define <2 x i8> @tgt_frozen_twice() {
  ret <2 x i8> <i8 1, i8 2>
}

; correct
define i32 @src_frozen_before_the_flag(i32 %x) {
  %a = add nsw i32 %x, 1
  %r = freeze i32 %a
  ret i32 %r
}
define i32 @tgt_frozen_before_the_flag(i32 %x) {
  %f = freeze i32 %x
  %r = add i32 %f, 1
  ret i32 %r
}

; incorrect: undefined behaviour
define i32 @src_select_to_branch(i1 %c) {
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}
define i32 @tgt_select_to_branch(i1 %c) {
  br i1 %c, label %a, label %b
a:
  ret i32 1
b:
  ret i32 2
}

; bounded: neither memory nor the result of a call is `undef`
define i8 @src_in_memory(ptr %p) {
  %x = load i8, ptr %p
  %r = shl i8 %x, 1
  ret i8 %r
}
define i8 @tgt_in_memory(ptr %p) {
  %x = load i8, ptr %p
  %r = add i8 %x, %x
  ret i8 %r
}
