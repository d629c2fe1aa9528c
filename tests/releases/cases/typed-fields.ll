target triple = "x86_64-unknown-linux-gnu"

%record = type { i8, i8, i16 }

define void @copy(%record* noalias %to, %record* noalias %from) {
  %kind = getelementptr inbounds %record, %record* %from, i64 0, i32 0
  %a = load i8, i8* %kind, align 4
  %to.kind = getelementptr inbounds %record, %record* %to, i64 0, i32 0
  store i8 %a, i8* %to.kind, align 4
  %mark = getelementptr inbounds %record, %record* %from, i64 0, i32 1
  %b = load i8, i8* %mark, align 1
  %to.mark = getelementptr inbounds %record, %record* %to, i64 0, i32 1
  store i8 %b, i8* %to.mark, align 1
  %size = getelementptr inbounds %record, %record* %from, i64 0, i32 2
  %c = load i16, i16* %size, align 2
  %to.size = getelementptr inbounds %record, %record* %to, i64 0, i32 2
  store i16 %c, i16* %to.size, align 2
  ret void
}
