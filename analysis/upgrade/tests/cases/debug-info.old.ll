declare void @llvm.dbg.declare(metadata, metadata)

define void @count() {
  %n = alloca i32
  call void @llvm.dbg.declare(metadata !{i32* %n}, metadata !1), !dbg !2
  ret void, !dbg !2, !kept !3 ; the end
}

; CHECK: a comment among the nodes
!llvm.dbg.cu = !{!0}
!0 = metadata !{i32 786449, metadata !"a compiler"}
!1 = metadata !{i32 786688, metadata !0, metadata !"n"}
!2 = metadata !{i32 3, i32 1, metadata !0, null}
!3 = metadata !{metadata !"not debug info"}
