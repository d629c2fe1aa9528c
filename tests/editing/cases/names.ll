; Every kind of name, with text that is not ASCII before some: é, ∑ and 🦀.
source_filename = "größe.c"

%pair = type { i32, %"größe 🦀" }
%"größe 🦀" = type { i8 }
%0 = type { %pair }

$shared = comdat any

@0 = private constant [7 x i8] c"%count\00"
@"🦀 total" = global %0 zeroinitializer, comdat($shared)
@targets = constant [1 x ptr] [ptr blockaddress(@jump, %1)]
@other = alias i32 (i32), ptr @shared

define linkonce_odr i32 @shared(i32 %count) #0 comdat {
entry:
  %"é🦀" = add nsw i32 %count, 1 ; %count stays in this comment
  %slot = alloca %pair, align 4
  br label %"loop ∑"

"loop ∑":                                         ; preds = %"loop ∑", %entry
  %i = phi i32 [ %"é🦀", %entry ], [ %next, %"loop ∑" ]
  %next = call i32 @llvm.smax.i32(i32 %i, i32 %count)
  store i32 %next, ptr %slot, align 4, !note !1
  %done = icmp eq i32 %next, 10
  br i1 %done, label %exit, label %"loop ∑"

exit:                                             ; preds = %"loop ∑"
  ret i32 %i
}

define i32 @implicit(i32, i1 %c) {
  call i32 @puts(ptr @0)
  br i1 %c, label %3, label %5
  add i32 %0, %2
  br label %5
  phi i32 [ %4, %3 ], [ 0, %1 ]
  ret i32 %6
}

define void @jump(ptr %to) {
  indirectbr ptr %to, [label %1]

1:                                                ; preds = %0
  %2 = call i32 @shared(i32 1) #0
  %3 = load float, ptr @"🦀 total", align 4
  %4 = fadd float %3, 0x3FB99999A0000000
  ret void
}

declare i32 @puts(ptr)

declare i32 @llvm.smax.i32(i32, i32)

attributes #0 = { nounwind memory(argmem: read) "frame-pointer"="all" }

!notes = !{!0}

!0 = !{!"🦀", !1}
!1 = !{i32 1}
