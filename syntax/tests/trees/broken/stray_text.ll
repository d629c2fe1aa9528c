@a = global i8 0
this is ? not IR
@b = global i8 1
