; IR as LLVM 14 printed it. LLVM 22 still reads it, and `irlens upgrade` brings it up to date.

%pair = type { i32, i32 }

define i32 @second(%pair* %pair) {
  %address = getelementptr %pair, %pair* %pair, i32 0, i32 1
  %value = load i32, i32* %address, align 4
  ret i32 %value
}
