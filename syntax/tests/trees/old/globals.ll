@a = linker_private global i32 0
@b = alias weak i32* @a
@c = dllimport global i32
global i8 zext (i1 true to i8)
deplibs = ["m"]
