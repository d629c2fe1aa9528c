" Machine IR: YAML, with a block of IR and a block of instructions for each function.
if exists('b:current_syntax')
  finish
endif

syntax include @mirModule syntax/llvm.vim
let b:current_syntax = 'mir'

syntax match mirNumber /-\=\<\%(0x\x\+\|\d\+\)\>/
syntax match mirOpcode /\<\l\=\d\=\u\w*/
syntax match mirKey /\<\l[-[:alnum:]_]*\ze:\%(\s\|$\)/
syntax match mirFlag /\<\%(implicit\%(-def\)\=\|dead\|killed\|undef\|early-clobber\|renamable\)\>/
syntax match mirRegister /[$%][-.[:alnum:]_]\+/
syntax match mirBlock /%\=\<bb\.[-.[:alnum:]_]\+/
syntax match mirString /'[^']*'\|"[^"]*"/
syntax match mirComment /^\s*#.*\|;.*/ contains=mirDirective,@Spell
syntax match mirDirective /\%([#;]\s*\)\@20<=\u[-_[:upper:][:digit:]]\+:/ contained
syntax match mirDivider /^\%(---\|\.\.\.\)/
syntax region mirModule matchgroup=mirDivider start=/^---\s*|/ end=/^\ze[^[:space:];]/ contains=@mirModule

highlight default link mirNumber Number
highlight default link mirOpcode Statement
highlight default link mirKey Type
highlight default link mirFlag Keyword
highlight default link mirRegister Identifier
highlight default link mirBlock Label
highlight default link mirString String
highlight default link mirComment Comment
highlight default link mirDirective SpecialComment
highlight default link mirDivider PreProc
