; A line may start with a linkage word and yet go on with the item above it.
@g =
externally_initialized
global i32 0

declare void @declared()
local_unnamed_addr

define void @defined()
; A comment may stand between.
unnamed_addr align 2 {
  ret void
}
