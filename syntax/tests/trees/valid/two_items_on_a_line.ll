@a = global i8 0 @b = global i8 1
