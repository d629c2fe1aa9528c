use serde_json::Value;
use testing::{Project, llvm, read};

use super::{X86, assert_has, case, findings_in, messages};

pub(super) const RULES: &str = "coalesce-loads,coalesce-stores";

fn hints(text: &str) -> Vec<Value> {
    findings_in(&Project::new().with("a.ll", text), RULES, &[])
}

/// The text after every fix, which must leave valid IR and nothing more to find.
pub(super) fn fixed(text: &str) -> String {
    let project = Project::new().with("a.ll", text);
    assert_eq!(findings_in(&project, RULES, &["--fix", "--unsafe-fixes"]), [] as [Value; 0]);
    let text = project.read("a.ll");
    llvm::run("llvm-as", &[], &text).exits(0);
    text
}

/// Two loads of `%pair` on x86-64 that are worth merging, unless `between` forbids it.
pub(super) fn pair(between: &str) -> String {
    format!(
        "{X86}%pair = type {{ i32, i32 }}
declare void @unknown()
declare void @spins() memory(none) nounwind
declare void @harmless() memory(none) nounwind willreturn
declare void @throws() memory(none) willreturn
declare void @writes(ptr) memory(argmem: write) nounwind willreturn
define void @f(ptr noalias %p, ptr %x, ptr %y) {{
  %second = getelementptr %pair, ptr %p, i64 0, i32 1
  %a = load i32, ptr %p, align 4
  store i32 %a, ptr %x
  {between}
  %b = load i32, ptr %second, align 4
  store i32 %b, ptr %y
  ret void
}}
"
    )
}

#[test]
fn the_cases_get_their_responses() {
    let responses =
        [("pos1-field-copy", "8 accesses become 2"), ("pos2-mixed-zero-test", "3 loads become 1")];
    for (name, counts) in responses {
        let (text, found) = (case(name), hints(&case(name)));
        assert_eq!(found.len(), 1, "{name}");
        assert_has(messages(&found)[0], &[counts, "on x86-64", "instructions"]);
        assert_eq!(
            llvm::run("lli", &[], fixed(&text)).exits(0).stdout,
            llvm::run("lli", &[], &text).exits(0).stdout
        );
    }
    for name in ["neg-O2-merges-it", "trap1-overlap", "trap2-store-gap"] {
        assert_eq!(hints(&case(name)), [] as [Value; 0], "{name}");
    }
}

#[test]
fn poison_stays_in_its_own_field() {
    let caller = "define i32 @g() {
  %slot = alloca %pair
  %x = alloca i32
  %y = alloca i32
  store %pair { i32 7, i32 poison }, ptr %slot
  call void @f(ptr %slot, ptr %x, ptr %y)
  %result = load i32, ptr %x
  ret i32 %result
}";
    let mixed = pair("")
        .replace("%b = load i32", "%b = load float")
        .replace("store i32 %b", "%c = bitcast float %b to i32\n  store i32 %c");
    let after = fixed(&mixed);
    assert_has(&after, &["load <8 x i8>", "freeze"]);
    let passes = ["-S", "-passes=cgscc(inline),function(sroa,instcombine<no-verify-fixpoint>)"];
    assert_has(&llvm::run("opt", &passes, &(after + caller)).exits(0).stdout, &["ret i32 7"]);
    let select = fixed(&case("trap3-poison-neighbour"));
    assert!(!select.contains("load i16"), "{select}");
}

#[test]
fn what_lies_between_is_respected() {
    let harmless =
        ["", "call void @harmless()", "store i32 0, ptr %y", "call void @writes(ptr %y)"];
    let blocking = [
        "store i32 0, ptr %second",
        "call void @unknown()",
        "call void @spins()",
        "call void @throws()",
        "call void @writes(ptr %second)",
        "fence acquire",
        "%seen = load atomic i32, ptr %y acquire, align 4",
        "store volatile i32 0, ptr %y",
        "br label %later\nlater:",
    ];
    // A copy pays even across a call, so only soundness can keep its hint away.
    let copied = |between| {
        let copy = "%next = getelementptr %pair, ptr %x, i64 0, i32 1\n  store float %b, ptr %next";
        let text = pair(between).replace("ptr %x, ", "ptr noalias %x, ");
        hints(
            &text.replace("%b = load i32", "%b = load float").replace("store i32 %b, ptr %y", copy),
        )
    };
    for between in harmless {
        assert_eq!(copied(between).len(), 1, "{between}");
    }
    for between in blocking {
        assert!(copied(between).is_empty(), "{between}");
    }
}

#[test]
fn special_accesses_stay_as_they_are() {
    let changes = [
        ("ptr noalias %p", "ptr %p"),
        ("%b = load", "%b = load volatile"),
        ("%b = load i32, ptr %second", "%b = load atomic i32, ptr %second unordered"),
        ("%second, align 4", "%second, align 4, !nontemporal !{i32 1}"),
        ("ptr %y) {", "ptr %y) noinline optnone {"),
        ("ptr %y) {", "ptr %y) noimplicitfloat {"),
        ("x86_64-unknown-linux-gnu", "riscv64"),
    ];
    for (old, new) in changes {
        assert!(hints(&pair("").replace(old, new)).is_empty(), "{new}");
    }
}

#[test]
fn a_narrower_store_just_before_silences_the_hint() {
    let after = |store: &str| {
        hints(&pair("").replace(
                "  %a = load",
                &format!("  {store}\n  %same = icmp eq ptr %x, null\n  br i1 %same, label %done, label %next, !prof !{{!\"branch_weights\", i32 1, i32 99}}\ndone:\n  ret void\nnext:\n  %a = load"),
            ))
    };
    assert!(after("store i8 1, ptr %second").is_empty());
    assert_eq!(after("store i64 1, ptr %p").len(), 1);
}

#[test]
fn so_does_writing_the_fields_back_in_parts() {
    let before = |store: &str| hints(&pair("").replace("  ret", &format!("  {store}\n  ret")));
    assert!(before("store i32 1, ptr %second").is_empty());
    assert_eq!(before("store i64 1, ptr %p").len(), 1);
}

#[test]
fn a_fix_says_which_extra_bytes_it_assumes() {
    let example = read("examples/coalescing.ll");
    let fix = |text: &str| {
        hints(text)
            .into_iter()
            .find(|it| messages(std::slice::from_ref(it))[0].contains("%reading"))
            .map(|it| it["fix"].clone())
    };
    let unproven = fix(&example).unwrap();
    assert_eq!(unproven["applicability"], "unsafe");
    assert_has(unproven["message"].as_str().unwrap(), &["byte 3 at `%sample` can be read"]);
    let proven = example.replace("ptr noalias %sample", "ptr noalias dereferenceable(4) %sample");
    assert!(!fix(&proven).unwrap()["message"].as_str().unwrap().contains("can be read"));
    assert_eq!(fix(&proven.replace("%values) {", "%values) sanitize_address {")), None);
}

#[test]
fn the_example_needs_fewer_machine_accesses_once_fixed() {
    let example = read("examples/coalescing.ll");
    let codes: Vec<_> = hints(&example).iter().map(|hint| hint["code"].clone()).collect();
    assert_eq!(codes, ["coalesce-loads", "coalesce-loads", "coalesce-stores"]);
    let accesses =
        |text: &str| llvm::run("llc", &["-o", "-"], text).exits(0).stdout.matches("(%r").count();
    assert_eq!(accesses(&example) - accesses(&fixed(&example)), 4 + 1 + 2);
}

#[test]
fn a_fix_says_that_it_assumes_a_guessed_layout() {
    let project = Project::new().with("a.ll", pair("").replace(X86, ""));
    let assumes = |flags| {
        findings_in(&project, RULES, flags)[0]["fix"]["message"].to_string().contains("data layout")
    };
    assert!(!assumes(&["--target=x86_64"]));
    if cfg!(target_arch = "x86_64") {
        assert!(assumes(&[]));
    }
}

#[test]
fn typed_pointers_and_variable_indices_are_followed() {
    let text = format!(
        "{X86}define void @f(i32* noalias %p, i32 %i, i32* %x, i32* %y) {{
  %j = add nsw i32 %i, 1
  %first = getelementptr inbounds i32, i32* %p, i32 %i
  %second = getelementptr inbounds i32, i32* %p, i32 %j
  %1 = load i32, i32* %second
  %2 = load i32, i32* %first
  store i32 %2, i32* %y
  store i32 %1, i32* %x
  ret void
}}
"
    );
    assert_has(
        &fixed(&text),
        &["bitcast i32* %second to i8*", "i8* %wide3.bytes, i64 -4", "<8 x i8>* %wide3.from"],
    );
    assert!(hints(&text.replace("add nsw", "add")).is_empty());
}

#[test]
fn a_fix_keeps_locations_and_comments_and_drops_other_metadata() {
    let metadata = "!0 = !{i32 0, i32 9}\n!1 = !DILocation(line: 3, scope: !2)\n!2 = distinct !DISubprogram(name: \"f\")\n";
    let text =
        pair("").replace("%second, align 4", "%second, align 4, !range !0, !dbg !1 ; the second");
    let after = fixed(&(text + metadata));
    assert_has(&after, &[", !dbg !1 ; the second"]);
    assert!(!after.contains("!range"), "{after}");
}

#[test]
fn a_long_copy_is_one_finding_of_either_rule() {
    let fields = ["i8", "i8", "i16", "i32", "i16", "i16", "i32", "i32", "i16", "i8", "i8"];
    let copies = fields.iter().enumerate().map(|(n, ty)| {
        format!(
            "  %s{n} = getelementptr %record, ptr %s, i64 0, i32 {n}
  %d{n} = getelementptr %record, ptr %d, i64 0, i32 {n}
  load {ty}, ptr %s{n}
  store {ty} %{}, ptr %d{n}\n",
            n + 1
        )
    });
    let (fields, copies) = (fields.join(", "), copies.collect::<String>());
    let text = format!(
        "{X86}%record = type {{ {fields} }}\ndefine void @f(ptr noalias %d, ptr noalias %s) {{\n{copies}  ret void\n}}\n"
    );
    let project = Project::new().with("a.ll", &text);
    for rules in [RULES, "coalesce-stores"] {
        let found = findings_in(&project, rules, &[]);
        assert_eq!(found.len(), 1);
        assert_has(
            messages(&found)[0],
            &["fields 0 to 10 of `%record` can be copied in 2 pieces", "become 4"],
        );
    }
    assert_has(&fixed(&text), &["store <16 x i8>", "store <8 x i8>"]);
}

#[test]
fn a_pointer_never_passes_through_an_integer() {
    let text = format!(
        "{X86}define void @f(ptr noalias %d, ptr noalias %s) {{
  %pointer = load ptr, ptr %s
  store ptr %pointer, ptr %d
  %s8 = getelementptr i8, ptr %s, i64 8
  %d8 = getelementptr i8, ptr %d, i64 8
  %length = load i32, ptr %s8
  store i32 %length, ptr %d8
  %s12 = getelementptr i8, ptr %s, i64 12
  %d12 = getelementptr i8, ptr %d, i64 12
  %scale = load float, ptr %s12
  store float %scale, ptr %d12
  ret void
}}
"
    );
    assert_has(&fixed(&text), &["%pointer = load ptr", "store ptr %pointer", "store <8 x i8>"]);
}

#[test]
fn alias_tags_name_the_struct_that_byte_offsets_have_lost() {
    let tagged = |name: &str| {
        let text = pair("")
            .replace("%pair, ptr %p, i64 0, i32 1", "i8, ptr %p, i64 4")
            .replace("%p, align 4", "%p, align 4, !tbaa !3")
            .replace("%second, align 4", "%second, align 4, !tbaa !4");
        format!(
            "{text}!0 = !{{!\"root\"}}
!1 = !{{!\"int\", !0, i64 0}}
!2 = !{{!\"{name}\", !1, i64 0, !1, i64 4, !1, i64 8}}
!3 = !{{!2, !1, i64 4}}
!4 = !{{!2, !1, i64 8}}
"
        )
    };
    let proposal = |text: &str| messages(&hints(text))[0].to_owned();
    assert_has(&proposal(&tagged("span")), &["bytes 4 to 11 of `span` can be loaded"]);
    assert_has(&proposal(&tagged("_ZTSN4text4SpanE")), &["bytes 4 to 11 of `text::Span`"]);
    let unrelated = tagged("span").replace("!2, !1, i64 8}", "!1, !1, i64 0}");
    assert_has(&proposal(&unrelated), &["bytes 0 to 7 at `%p`"]);
}

#[test]
fn a_small_gain_earns_a_hint_only_where_it_counts() {
    let beside = |count: usize| {
        let more = "  store volatile i32 0, ptr %y\n".repeat(count);
        hints(&pair("").replace("  ret void", &format!("{more}  ret void"))).len()
    };
    assert_eq!([beside(2), beside(16)], [1, 0]);
    assert!(hints(&pair("").replace("ret void", "call void @unknown()\n  unreachable")).is_empty());
    assert!(hints(&pair("").replace("%y) {", "%y) cold {")).is_empty());
}
