@kept = private constant i32 1
@spare = private constant i32 2 ; hint: [unused-global]
@placed = internal global i32 3, section ".init_array"
@exported = global i32 undef
@elsewhere = external global i32 ; hint: [unused-declaration]

declare i32 @called()
declare void @uncalled() ; hint: [unused-declaration]

define internal void @forgotten() { ; hint: [unused-global]
  ret void
}

define i32 @values(ptr %p, <2 x i32> %pair) {
entry:
  %first = load i32, ptr @kept
  %second = add i32 %first, 1 ; hint: [unused-value]
  %watched = load volatile i32, ptr %p
  %ignored = call i32 @called()
  %lanes = shufflevector <2 x i32> %pair, <2 x i32> undef, <2 x i32> zeroinitializer ; hint: [undef-value]
  store <2 x i32> %lanes, ptr %p
  ; An undef in a comment is fine.
  ret i32 0
dead: ; hint: [unreachable-block]
  br label %also_dead
also_dead:
  br label %dead
}
