//! Hover on a value.

use pulldown_cmark::{Event, Parser, Tag};
use testing::Client;

use super::{EXAMPLE, hovers, looping};

#[test]
fn known_bits_are_a_pattern_and_words() {
    let pattern = "**Known bits:** `00000000 00000000 ???????? ?????000`";
    hovers(
        EXAMPLE,
        &[
            ("$0%offset =", &[pattern, "top 16 bits zero, multiple of 8", "`[0, 65529)`"]),
            ("$0%tagged =", &["5 past a multiple of 8", "share no bits", "non-zero"]),
            ("(i32 $0%key)", &["**Known bits:** `????", "none known", "!Range"]),
        ],
    );
}

#[test]
fn a_use_has_the_facts_of_its_place() {
    let text = "define i8 @f(i8 noundef %x, i8 %y, ptr %p) {
entry:
  %small = icmp ult i8 %x, 16
  br i1 %small, label %then, label %join
then:
  %a = add i8 %x, 1
  %odd = and i8 %y, 1
  %even = icmp eq i8 %odd, 0
  call void @llvm.assume(i1 %even)
  %b = mul i8 %y, %a
  %null = icmp eq ptr %p, null
  br i1 %null, label %join, label %read
read:
  %v = load i8, ptr %p
  ret i8 %v
join:
  %r = phi i8 [ %x, %entry ], [ %b, %then ]
  ret i8 %r
}";
    hovers(
        text,
        &[
            ("ult i8 $0%x", &["`????????`", "!At this use"]),
            ("add i8 $0%x", &["`0000????`", "`[0, 16)`", "At this use"]),
            ("mul i8 $0%y", &["`???????0` multiple of 2"]),
            ("[ $0%x,", &["unsigned `[16, 256)`"]),
            ("eq ptr $0%p", &["!non-null"]),
            ("i8, ptr $0%p", &["non-null"]),
        ],
    );
}

#[test]
fn each_type_has_its_own_facts() {
    let text = "define i8 @f(i32 %x, i8 %b, <4 x i16> %v, float %f, ptr align 16 %p, i256 %w) {
  %signed = sext i8 %b to i32
  %sum = add i32 %x, %signed
  %byte = trunc i32 %sum to i8
  %lanes = lshr <4 x i16> %v, <i16 4, i16 8, i16 8, i16 8>
  %size = call nnan float @llvm.fabs.f32(float %f)
  %field = getelementptr i8, ptr %p, i64 4
  %wide = and i256 %w, 255
  %frozen = freeze i32 %x
  %bit = shl nuw i32 1, %x
  ret i8 %byte
dead:
  %never = add i32 %never, 1
  br label %dead
}";
    hovers(
        text,
        &[
            ("$0%signed =", &["signed `[-128, 128)`", "25, so it fits a signed `i8`"]),
            ("$0%sum =", &["only the low 8 bits matter", "!poison", "!Threads"]),
            ("$0%lanes =", &["`0??????? ????????` top bit zero, in every lane", "`[0, 4096)`"]),
            ("$0%size =", &["never NaN, below zero or -0.0", "!Known bits"]),
            ("16 $0%p", &["aligned to 16"]),
            ("$0%field =", &["4 past a multiple of 16", "`(4 + %p)<nuw><nsw>`"]),
            ("$0%wide =", &["`0×248 ????????` top 248 bits zero"]),
            ("$0%frozen =", &["never poison or undef"]),
            ("$0%bit =", &["a power of two"]),
            ("$0%never =", &["**Known bits:** `?", "no path leads here"]),
        ],
    );
}

#[test]
fn recurrences_are_in_notation_and_in_words() {
    let nested = "starts at `%matrix`, steps by 400 bytes each trip of `%rows` \
                  and by 4 bytes each trip of `%columns`";
    hovers(
        EXAMPLE,
        &[
            ("$0%row =", &["`{0,+,1}<nuw><nsw><%rows>`", "ends at 63, never wraps", "`[0, 64)`"]),
            ("$0%cell =", &["`{{%matrix,+,400}", nested]),
        ],
    );
    let body = "%sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %next = add i32 %i, 1
  %total = add i32 %sum, %next
  %more = icmp ne i32 %next, 10";
    let text = looping("", body).replace("ret void", "%after = add i32 %total, 1\nret void");
    hovers(
        &text,
        &[
            ("$0%sum =", &["`{0,+,1,+,1}", "by 1 at first and by 1 more each trip", "ends at 45"]),
            ("$0%after =", &["is 56 here", "always 56"]),
        ],
    );
}

#[test]
fn a_last_value_is_not_claimed_for_what_the_last_trip_skips() {
    let text = "define void @f() {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, 10
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %test
done:
  ret void
}";
    hovers(
        text,
        &[
            ("$0%i =", &["ends at 10"]),
            ("$0%next =", &["`[1, 11)`", "!ends at"]),
            ("$0test:", &["11 trips; the last leaves before the latch"]),
        ],
    );
}

#[test]
fn gpu_values_are_uniform_or_divergent() {
    let text = r#"target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(i32 %n, ptr addrspace(3) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %twice = add i32 %n, %n
  %own = add i32 %twice, %lane
  ret void
}"#;
    hovers(
        text,
        &[
            ("$0%twice =", &["uniform"]),
            ("$0%own =", &["divergent"]),
            ("$0%out", &["`???????? ???????? ???????? ????????` none"]),
        ],
    );
}

#[test]
fn facts_land_on_their_instruction() {
    let text = "@5 = external global i8
declare void @llvm.lifetime.start.p0(i64, ptr)
declare i32 @llvm.ctlz.i32(i32)
declare <4 x i32> @llvm.x86.sse41.pmovzxbd(<16 x i8>)
declare <2 x i64> @llvm.x86.sse2.psll.dq.bs(<2 x i64>, i32)
define i32 @f(i32, <16 x i8> %v, <2 x i64> %w, ptr %p) {
  call void @llvm.lifetime.start.p0(i64 4, ptr %p)
  %7 = and i32 %0, 15  %8 = shl i32 %7, 4  or i32 %8, 1
  %zeros = call i32 @llvm.ctlz.i32(i32 %9)
  %bytes = call <4 x i32> @llvm.x86.sse41.pmovzxbd(<16 x i8> %v)
  %gone = call <2 x i64> @llvm.x86.sse2.psll.dq.bs(<2 x i64> %w, i32 16)
  %20 = load i32, ptr %p
  %sum = add i32 %20, %0
  %past = getelementptr i8, ptr @5, i64 2
  ret i32 %zeros
}";
    hovers(
        text,
        &[
            ("$0%7 =", &["0000????` top 28 bits zero"]),
            ("$0%8 =", &["????0000` top 24 bits zero, multiple of 16"]),
            ("$0or i32", &["????0001`"]),
            ("(i32 $0%9)", &["????0001`"]),
            ("$0%zeros =", &["top 27 bits zero"]),
            ("$0%bytes =", &["top 24 bits zero, in every lane"]),
            ("$0%gone =", &["always 0"]),
            ("$0%sum =", &["`(%0 + %20)`"]),
            ("$0%past =", &["`(2 + @5)"]),
        ],
    );
}

#[test]
fn old_address_spaces_have_facts_unedited() {
    let call = "%packet = call i8 addrspace(2)* @llvm.amdgcn.dispatch.ptr()\n  %slot";
    let text = include_str!("../../analysis/upgrade/tests/cases/amdgpu.old.ll")
        .replacen("%slot", call, 1)
        + "declare i8 addrspace(2)* @llvm.amdgcn.dispatch.ptr()\n";
    hovers(&text, &[("$0%slot =", &["aligned to 4"]), ("$0%value =", &["Known bits"])]);
}

#[test]
fn old_syntax_has_facts_unedited() {
    let text = "define i32 @f(i32* %p) {
  %q = getelementptr i32* %p, i32 3
  %x = load i32* %q, !range !0
  ret i32 %x
}
!0 = metadata !{i32 0, i32 256}";
    hovers(text, &[("$0%q =", &["`(12 + %p)`"]), ("$0%x =", &["top 24 bits zero"])]);
}

#[test]
fn a_broken_function_says_why_and_the_others_keep_their_facts() {
    let text = "define i8 @broken(i8 %a) {
  %x = add i8 %a, %missing
  ret i8 %x
}
define i24 @rejected(i24 %a) {
  %y = call i24 @llvm.bswap.i24(i24 %a)
  ret i24 %y
}
define i8 @sound() {
  %result = call i8 @broken(i8 1)
  %z = and i8 %result, 3
  ret i8 %z
}";
    hovers(
        text,
        &[
            ("$0%x =", &["`@broken` has no facts because it has errors", "!Known bits"]),
            ("$0%y =", &["LLVM rejects it: bswap must be an even number of bytes"]),
            ("$0%z =", &["`000000??`"]),
        ],
    );
}

#[test]
fn facts_follow_edits_to_what_the_function_uses() {
    let mut client = Client::start();
    let mut file = client.open(
        "declare range(i8 0, 4) i8 @g()
define i8 @f() {
  $0%x = call i8 @g()
  ret i8 %x
}",
    );
    assert!(file.hover().contains("`000000??`"));
    assert!(file.replace("0, 4", "0, 8").at("$0%x =").hover().contains("`00000???`"));
}

#[test]
fn names_stay_text() {
    let text = "define i8 @f(i8 %\"`![a](b)<i>\") {
  %x = add i8 %\"`![a](b)<i>\", 1
  ret i8 %x
}";
    let hover = Client::start().open(text).at("$0%x =").hover();
    let is_markup = |event| matches!(event, Event::InlineHtml(_) | Event::Start(Tag::Image { .. }));
    assert!(hover.contains("SCEV") && !Parser::new(&hover).any(is_markup), "{hover}");
}
