@before   = global i8 0
@broken   = global   i8
@after   = global i8 2
