@a = global i8 0 /* never closed
@b = global i8 1
