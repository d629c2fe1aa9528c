define void @both_arms(i1 %c) {
entry:
  %slot = alloca [2 x i32]
  %second = getelementptr i32, ptr %slot, i64 1
  call void @llvm.lifetime.start.p0(ptr %slot)
  br i1 %c, label %one, label %other
one:
  call void @llvm.lifetime.end.p0(ptr %slot)
  br label %done
other:
  store i32 0, ptr %second
  call void @llvm.lifetime.end.p0(ptr %slot)
  br label %done
done:
  store i32 0, ptr %second ; warning: [use-after-lifetime]
  ret void
}

define void @one_arm(i1 %c) {
entry:
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  br i1 %c, label %end, label %done
end:
  call void @llvm.lifetime.end.p0(ptr %slot)
  br label %done
done:
  store i32 0, ptr %slot
  ret void
}

define i8 @loaded_early(i1 %c) {
  %slot = alloca i8
  call void @llvm.lifetime.end.p0(ptr %slot)
  %bits = load i8, ptr %slot
  %early = load i8, ptr %slot
  %sum = add i8 %early, 1
  %chosen = select i1 %c, i8 %sum, i8 0
  call void @llvm.lifetime.start.p0(ptr %slot)
  %cleared = and i8 %bits, -4
  store i8 %cleared, ptr %slot
  ret i8 %chosen
}

define void @every_trip(i1 %c) {
entry:
  %slot = alloca i32
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 0, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  br i1 %c, label %loop, label %done
done:
  %late = load i32, ptr %slot ; warning: [use-after-lifetime]
  ret void
}
