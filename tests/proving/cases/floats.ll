; Floating point, with NaNs and fast-math flags.

; correct
define half @src_minus_zero(half %x) {
  %r = fadd half %x, -0.0
  ret half %r
}
define half @tgt_minus_zero(half %x) {
  ret half %x
}

; incorrect: returns -0.0
define half @src_plus_zero(half %x) {
  %r = fadd half %x, 0.0
  ret half %r
}
define half @tgt_plus_zero(half %x) {
  ret half %x
}

; correct
define half @src_plus_zero_nsz(half %x) {
  %r = fadd nsz half %x, 0.0
  ret half %r
}
define half @tgt_plus_zero_nsz(half %x) {
  ret half %x
}

; incorrect
define half @src_added_nsz(half %x) {
  %r = fmul half %x, 2.0
  ret half %r
}
define half @tgt_added_nsz(half %x) {
  %r = fmul nsz half %x, 2.0
  ret half %r
}

; correct
define double @src_commuted(double %x, double %y) {
  %r = fmul double %x, %y
  ret double %r
}
define double @tgt_commuted(double %x, double %y) {
  %r = fmul double %y, %x
  ret double %r
}

; correct
define half @src_negation(half %x) {
  %r = fsub half -0.0, %x
  ret half %r
}
define half @tgt_negation(half %x) {
  %r = fneg half %x
  ret half %r
}

; incorrect
define half @src_negation_keeps_nan(half %x) {
  %r = fneg half %x
  ret half %r
}
define half @tgt_negation_keeps_nan(half %x) {
  %r = fsub half -0.0, %x
  ret half %r
}

; incorrect: because of `nnan`
define half @src_added_nnan(half %x) {
  %r = fadd half %x, 1.0
  ret half %r
}
define half @tgt_added_nnan(half %x) {
  %r = fadd nnan half %x, 1.0
  ret half %r
}

; correct
define i1 @src_ordered(float %x) {
  %r = fcmp oeq float %x, %x
  ret i1 %r
}
define i1 @tgt_ordered(float %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 1020)
  ret i1 %r
}

; correct
define i8 @src_round_trip(i8 %x) {
  %f = sitofp i8 %x to half
  %r = fptosi half %f to i8
  ret i8 %r
}
define i8 @tgt_round_trip(i8 %x) {
  ret i8 %x
}

; incorrect
define half @src_regrouped(half %x) {
  %a = fadd half %x, 1.0
  %r = fadd half %a, 2.0
  ret half %r
}
define half @tgt_regrouped(half %x) {
  %r = fadd half %x, 3.0
  ret half %r
}

; unknown: what `reassoc` allows
define half @src_regrouped_with_leave(half %x) {
  %a = fadd reassoc half %x, 1.0
  %r = fadd reassoc half %a, 2.0
  ret half %r
}
define half @tgt_regrouped_with_leave(half %x) {
  %r = fadd reassoc half %x, 3.0
  ret half %r
}
