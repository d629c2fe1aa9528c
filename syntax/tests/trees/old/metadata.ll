!0 = metadata !{metadata !"text"}
!1 = !MDLocation(line: 1, scope: !0)
!2 = !DICompileUnit(subprograms: !0)
