define i32 @f(i32 %n) personality ptr @f { entry: switch i32 %n, label %call [ i32 0, label %pad i32 1, label %pad ]
        call:


invoke i32 @f(i32 0) to label %entry unwind label %pad
pad: %p = phi i32 [0,%entry],[1,%call]
landingpad i8 cleanup


	ret i32 %p }
declare void @g()


