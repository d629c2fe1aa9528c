; Adds up the rows of a table with 128 columns.
;
;   irlens check examples/spills.ll
;   irlens explain examples/spills.ll @sum_columns
;   irlens check examples/spills.ll --cpu skylake-avx512

target triple = "x86_64-unknown-linux-gnu"

; The sums take 32 vector registers, and plain x86-64 has 16. Each trip stores and reloads the rest.
define void @sum_columns(ptr %table, i64 %count, ptr %totals) {
entry:
  br label %rows

rows:
  %i = phi i64 [ 0, %entry ], [ %next, %rows ]
  %sums = phi <128 x float> [ zeroinitializer, %entry ], [ %added, %rows ]
  %address = getelementptr [128 x float], ptr %table, i64 %i
  %row = load <128 x float>, ptr %address, align 16
  %added = fadd <128 x float> %sums, %row
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %rows, label %done

done:
  store <128 x float> %added, ptr %totals, align 16
  ret void
}

; A strip of 32 columns fits. Call it four times.
define void @sum_strip(ptr %table, i64 %count, ptr %totals) {
entry:
  br label %strip

strip:
  %i = phi i64 [ 0, %entry ], [ %next, %strip ]
  %sums = phi <32 x float> [ zeroinitializer, %entry ], [ %added, %strip ]
  %address = getelementptr [128 x float], ptr %table, i64 %i
  %row = load <32 x float>, ptr %address, align 16
  %added = fadd <32 x float> %sums, %row
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %strip, label %done

done:
  store <32 x float> %added, ptr %totals, align 16
  ret void
}
