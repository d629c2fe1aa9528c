; One of everything that the grammar has. It is valid.
source_filename = "every-form.c"
target datalayout = "e-A5"
module asm "nop"
$shared = comdat largest
$own = comdat any
%named = type { i8, [2 x <4 x half>], ptr addrspace(3) }
%packed = type <{ i8, i32 }>
%0 = type opaque
%word = type i32

/* A block comment may hold
define void @hidden() { */
@0 = private unnamed_addr constant [3 x i8] c"a\5C\\", section "s", align 1
@own = linkonce_odr hidden thread_local(initialexec) global %word u0xFF, comdat, !kind !0
@"two words" = external dllimport addrspace(1) externally_initialized global %0, code_model "small"
@lines = constant [3 x i8] c"a
b"
@floats = global { half, bfloat, float, x86_fp80, fp128 } { half 0xH3C00, bfloat 1.0, float 0x7FF8000000000000, x86_fp80 0xK3FFF8000000000000000, fp128 0xL00000000000000003FFF000000000000 }
@lanes = global <2 x i8> splat (i8 -1), no_sanitize_address
@packed = global %packed <{ i8 1, i32 trunc (i64 sub nsw (i64 ptrtoint (ptr @0 to i64), i64 1) to i32) }>
@inside = global ptr getelementptr inbounds nuw inrange(0, 1) (i8, ptr @0, i64 1)
@label = global ptr blockaddress(@flow, %again)
@signed = global ptr ptrauth (ptr no_cfi @flow, i32 0, i64 7)
@typed = global i8* null
@other = weak alias i8, getelementptr (i8, ptr @0, i64 1)
@chosen = ifunc void (), ptr @resolve

declare !kind !0 cc 10 noundef range(i8 0, 9) i8 @attributes(ptr byval(%named) align 4 captures(address, ret: none), float nofpclass(nan inf) "key"="value", ptr initializes((0, 4), (8, 12)), ...) memory(read, argmem: write) #0
declare i32 @personality(...)
declare target("spirv.Event", i8, 1) @special(<vscale x 2 x i8>)

define ptr @resolve() comdat($shared) gc "shadow-stack" prefix i8 1 { ret ptr null }

define i32 @values(i32, <2 x float> %v, ptr %p) {
  %2 = add nuw nsw i32 %0, 1  %3 = or disjoint i32 %2, 2
  %4 = fmul fast <2 x float> %v,
                 <float 1.0, float poison>
  %lane = extractelement <2 x float> %4, i64 0
  %mixed = shufflevector <2 x float> %v, <2 x float> undef, <4 x i32> zeroinitializer
  %less = fcmp nnan olt <2 x float> %v, %4
  %picked = select <2 x i1> %less, <2 x float> %v, <2 x float> %4
  %slot = alloca %named, i8 2, align 8, addrspace("A")
  %whole = load volatile %named, ptr addrspace(5) %slot
  %member = extractvalue %named %whole, 1, 0
  %again = insertvalue %named %whole, <4 x half> %member, 1, 1
  %many = getelementptr %packed, ptr %p, <2 x i64> <i64 0, i64 1>, i32 1
  %one = extractelement <2 x ptr> %many, i8 1
  store atomic i32 %3, ptr %one syncscope("agent") release, align 4, !kind !{}
  %pair = cmpxchg weak ptr %p, i32 0, i32 1 acq_rel monotonic
  %was = atomicrmw usub_sat ptr %p, i32 1 seq_cst
  fence acquire
  %next = va_arg ptr %p, i32
  tail call i32 asm sideeffect "", "=r"() [ "tag"(i32 %next) ]
  ret i32 %5
  uselistorder ptr %p, { 1, 0, 2, 3 }
}

define void @flow(i8 %n) personality ptr @personality {
  switch i8 %n, label %again [ i8 0, label %again
                               i8 1, label %"with space" ]
again:
  %i = phi i8 [ 0, %0 ], [ 0, %0 ], [ %i, %again ]
  indirectbr ptr null, [label %again]
"with space":
  %got = invoke i32 (...) @personality() to label %fine unwind label %pad
fine:
  callbr void asm "", "r,!i"(i32 %got) to label %stop [label %stop]
stop:
  unreachable
  %dead = add i8 %dead, 1
  ret void
pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr null filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %caught
}

define void @funclets() personality ptr @personality !dbg !3 {
    #dbg_value(!DIArgList(i8 0), !5, !DIExpression(DW_OP_LLVM_arg, 0), !DILocation(scope: !3))
  invoke void @flow(i8 0) to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %clean
handler:
  %pad = catchpad within %switch [ptr null]
  catchret from %pad to label %done
clean:
  %cleaning = cleanuppad within none []
  cleanupret from %cleaning unwind to caller
done:
  ret void
}

attributes #0 = { nounwind alignstack=8 uwtable(sync) "probe" }
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!4}
!0 = distinct !{!0, null, !"text", i8 1, ptr @0}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "funclets", unit: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition | DISPFlagOptimized)
!4 = !{i32 2, !"Debug Info Version", i32 3}
!5 = !DILocalVariable(name: "x", scope: !3)
^0 = module: (path: "a.o", hash: (0, 0, 0, 0, 0))
^1 = gv: (guid: 1)
^2 = flags: 8
