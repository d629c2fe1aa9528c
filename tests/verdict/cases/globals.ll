$shared = comdat any

@elsewhere = external global i32
@joined = appending global i32 0 ; error: `@joined` Only global arrays can have appending linkage
@merged = common global i32 1 ; error: `@merged` 'common' global must have a zero initializer
@"has \22quotes\22" = external global i32, comdat($shared) ; error: Declaration may not be in a Comdat
@0 = global i32 0
@7 = common constant i32 0 ; error: `@7` 'common' global may not be marked constant
@other_name = alias i32, ptr @elsewhere ; error: `@other_name` Alias must point to a definition
@chosen = ifunc void (), ptr @resolver ; error: `@chosen` IFunc resolver must return a pointer
@llvm.used = appending global [2 x ptr] [ptr @merged, ptr null] ; error: `@llvm.used` invalid llvm.used member
@llvm.global_ctors = appending global [1 x { i32, ptr }] zeroinitializer ; error: `@llvm.global_ctors` third field

define i32 @resolver() {
  ret i32 0
}
