@table = internal thread_local(initialexec) global <{ i8, [2 x i16] }> <{ i8 1, [2 x i16] [i16 2, i16 -3] }>, section ".t"

define weak fastcc range(i32 0, 9) i32 @guarded(ptr noundef captures(none) %0, <2 x half> %1) personality ptr @personality {
  %3 = atomicrmw add ptr %0, i32 1 syncscope("singlethread") acq_rel, align 4
  switch i32 %3, label %4 [
    i32 0, label %9
    i32 1, label %9
  ]

4:                                                ; preds = %2
  %5 = invoke i32 (ptr, ...) @printf(ptr getelementptr inbounds (i8, ptr @table, i64 1)) [ "deopt"(i32 %3) ]
          to label %9 unwind label %6

6:                                                ; preds = %4
  %7 = landingpad { ptr, i32 }
          cleanup
          catch ptr null
  resume { ptr, i32 } %7

8:                                                ; No predecessors!
  br label %9

9:                                                ; preds = %8, %4, %2, %2
  %10 = phi i32 [ 7, %8 ], [ %5, %4 ], [ 0, %2 ], [ 0, %2 ]
  %11 = fmul fast <2 x half> %1, splat (half 0xH3C00)
  call void asm sideeffect "nop", ""()
  ret i32 %10
}

declare i32 @printf(ptr, ...)

declare i32 @personality(...)
