; Values and words whose meaning lowering must keep, beyond those of every-form.ll.
source_filename = "caf\E9.c"
target datalayout = "e-P1-A5-G2-p7(far):32:32"
module asm "nop \FF"

%byte = type i8
%handle = type target("x.handle", %pair, 1, 2)
%pair = type <{ %byte, ptr addrspace("G") }>

$exact = comdat exactmatch
$largest = comdat largest
$kept = comdat nodeduplicate
$sized = comdat samesize

@wide = global i256 -57896044618658097711785492504343953926634992332820282019728792003956564819968
@cut = global i130 u0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF
@signed = global i200 s0x0FF00000000000000000000000000000001
@extended = global i200 -2
@top = global i128 340282366920938463463374607431768211455
@halves = global [5 x half] [half 1.5, half -0.0, half 0x3E70000000000000, half 0x7FF4000000000000, half 0xH7C01]
@brains = global [2 x bfloat] [bfloat -2.5, bfloat 0xR7F81]
@floats = global [3 x float] [float 0x36A0000000000000, float 0xFFF0000020000000, float 0x7FF0000000000000]
@long = global [2 x x86_fp80] [x86_fp80 0xK4000C90FDAA22168C235, x86_fp80 0xK3FFF8]
@quads = global [2 x fp128] [fp128 0xL00000000000000014000900000000000, fp128 0xL01]
@doubled = global ppc_fp128 0xM3FF00000000000003C90000000000000

@exact = weak_odr hidden thread_local global i8 0, comdat
@a = linkonce protected thread_local(localdynamic) local_unnamed_addr global i8 0, comdat($largest)
@b = weak dllexport thread_local(localexec) unnamed_addr global i8 0, comdat($kept), section "x", section "\FF"
@c = linkonce_odr dso_local addrspace("G") externally_initialized global i8 0, comdat($sized), partition "p"
@d = external dllimport global %pair, code_model "large", no_sanitize_address, no_sanitize_hwaddress
@e = common global i8 0, align 2, align 4, sanitize_address_dyninit, !custom.kind !{!"text", null, i8 1} "key"="value"
@far = addrspace("far") global i8 0
@table = constant ptr getelementptr nusw nuw inrange(-1, 2) (i8, ptr @wide, i64 1)
@signed.pointer = constant ptr ptrauth (ptr @wide, i32 2, i64 7, ptr @cut)
@other = internal alias i8, getelementptr (i8, ptr @wide, i64 1)

declare cc 11 void @numbered(%handle)
declare cc8 void @joined()
declare riscv_vls_cc(32) void @shortest()
declare riscv_vls_cc(65536) void @longest()
declare x86_regcallcc void @named() gc "shadow-stack"
declare void @effects() memory(write, inaccessiblemem: none, errnomem : read, target_mem1: readwrite)
declare void @old.effects(ptr nocapture) argmemonly readonly
declare void @captures(ptr captures(ret: address, provenance), ptr captures(address_is_null, read_provenance))
declare void @classes(float nofpclass(all), float nofpclass(sub nzero pnorm), float nofpclass(515))
declare range(i200 -1, 1606938044258990275541962092341162602522202993782792835301) i200 @ranged(ptr initializes((-4, 0)))
declare ptr @allocator(i32, i32) allocsize(1, 0) allockind("alloc,zeroed,aligned") uwtable(sync) vscale_range(2)
declare ptr @bounded(i32) allocsize(0) uwtable vscale_range(1, 0) alignstack(8) align 4
declare i32 @personality(...)

define void @atomics(ptr %p, float %x) #0 {
  %slot = alloca i8, addrspace("A")
  %1 = load atomic volatile i8, ptr %p syncscope("singlethread") unordered, align 1, !range !{i8 0, i8 2}
  store atomic i8 %1, ptr %p syncscope("agent") release, align 2
  %2 = cmpxchg weak volatile ptr %p, i8 0, i8 1 syncscope("") acq_rel monotonic
  %3 = atomicrmw volatile usub_sat ptr %p, i8 1 seq_cst, align 8
  %4 = atomicrmw fminimum ptr %p, float %x acquire
  %5 = fcmp nnan ugt float %x, %4
  %6 = icmp samesign ugt i8 %1, 200
  %7 = call float @llvm.experimental.constrained.fadd.f32(float %x, float %x, metadata !"round.upward", metadata !"fpexcept.strict")
  call addrspace(0) void asm sideeffect alignstack inteldialect unwind "nop\0A", "~{memory}"()
  call void @effects() [ "first"(), "second"(i8 %1, ptr %p), "third"(i8 0) ]
  ret void
}

define void @forwards(i8 %x, ...) prefix i8 1 prologue i8 2 {
  musttail call void (i8, ...) @forwards(i8 %x, ...)
  ret void
}

define void @landing() personality ptr addrspace(1) @personality {
  invoke void @effects() [ "deopt"(i8 1) ] to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup filter [0 x ptr] zeroinitializer catch ptr null
  resume { ptr, i32 } %caught
done:
  ret void
}

define void @funclets() personality ptr addrspace(1) @personality {
  invoke void @effects() to label %done unwind label %inner
inner:
  %first = catchswitch within none [label %one] unwind label %outer
one:
  %a = catchpad within %first []
  catchret from %a to label %done
outer:
  %second = catchswitch within none [label %two, label %three] unwind to caller
two:
  %b = catchpad within %second [i8 1]
  unreachable
three:
  %c = catchpad within %second []
  unreachable
done:
  ret void
}

declare float @llvm.experimental.constrained.fadd.f32(float, float, metadata, metadata)

attributes #0 = { strictfp alignstack=16 align=8 "empty" }
