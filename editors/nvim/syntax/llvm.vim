" Colours by shape alone. In a source file the server's semantic tokens refine it.
if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'llvm'

syntax match llvmWord /\<\h\w*\>/
syntax match llvmOpcode /\%(^\s\+\|^\s\+%\S\+ = \)\@80<=\h\w*\>/
syntax match llvmType /\<i\d\+\>/
syntax keyword llvmType void ptr half bfloat float double fp128 x86_fp80 ppc_fp128 x86_amx
syntax keyword llvmType label token metadata opaque
syntax keyword llvmConstant true false null none undef poison zeroinitializer
syntax keyword llvmOpcode define declare attributes
syntax match llvmNumber /-\=\<\%(0x\w\+\|\d\+\%(\.\d*\%([eE][-+]\=\d\+\)\=\)\=\)\>/
syntax match llvmString /c\="[^"]*"/
syntax match llvmLocal /%\%([-$.[:alnum:]_]\+\|"[^"]*"\)/
syntax match llvmGlobal /[@$]\%([-$.[:alnum:]_]\+\|"[^"]*"\)/
syntax match llvmMetadata /[!#][-$.[:alnum:]_]\+/
syntax match llvmLabel /^\%([-$.[:alnum:]_]\+\|"[^"]*"\):/
syntax match llvmComment /;.*/ contains=llvmDirective,@Spell
syntax region llvmComment start=+/\*+ end=+\*/+ contains=@Spell
syntax match llvmDirective /\%(;\s*\)\@20<=\u[-_[:upper:][:digit:]]\+:/ contained

highlight default link llvmWord Keyword
highlight default link llvmOpcode Statement
highlight default link llvmType Type
highlight default link llvmConstant Constant
highlight default link llvmNumber Number
highlight default link llvmString String
highlight default link llvmLocal Identifier
highlight default link llvmGlobal Function
highlight default link llvmMetadata PreProc
highlight default link llvmLabel Label
highlight default link llvmComment Comment
highlight default link llvmDirective SpecialComment
