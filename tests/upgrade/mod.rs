//! Old IR. Each `cases/NAME.old.ll` upgrades to `NAME.new.ll`.

use std::path::Path;

use testing::{Client, Project, Run, irlens, llvm};

use crate::engine::{findings, verify};

pub(crate) fn case(name: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/upgrade/cases");
    std::fs::read_to_string(folder.join(format!("{name}.ll"))).unwrap()
}

fn upgrade(text: impl AsRef<[u8]>) -> Run {
    irlens(&["upgrade", "-"], text)
}

#[test]
fn old_files_become_valid_once_and_for_all() {
    for name in ["forms", "expressions", "debug-info", "amdgpu"] {
        let (old, new) = (case(&format!("{name}.old")), case(&format!("{name}.new")));
        assert!(llvm::error(&old).is_some(), "{name}");
        assert_eq!(upgrade(&old).exits(0).stdout, new, "{name}");
        assert_eq!(llvm::error(&new), None, "{name}");
        assert_eq!(upgrade(&new).exits(0).stdout, new, "{name}");
    }
}

#[test]
fn old_files_are_analysed_as_they_stand() {
    for name in ["forms", "expressions", "debug-info", "amdgpu"] {
        let found = findings(&verify(&case(&format!("{name}.old"))));
        assert!(
            !found.is_empty() && found.iter().all(|&(_, rule)| rule == "old-syntax"),
            "{name}: {found:?}"
        );
    }
}

#[test]
fn what_is_lost_or_moved_is_said() {
    upgrade(case("debug-info.old")).says("debug info was dropped");
    upgrade(case("amdgpu.old")).says("address spaces were renumbered");
}

#[test]
fn repeats_of_a_form_share_one_message_and_one_fix() {
    let old =
        format!("define void @f(i8* %p) {{\n{}  ret void\n}}\n", "  load i8* %p\n".repeat(200));
    let run = irlens(&["check", "-", "--select", "verify", "--output-format", "concise"], &old);
    assert_eq!(
        run.exits(1).prints("since LLVM 3.7").prints("200 places").stdout.lines().count(),
        1
    );
    assert_eq!(
        irlens(&["check", "-", "--fix"], &old).exits(0).stdout,
        old.replace("load i8*", "load i8, i8*")
    );
}

#[test]
fn what_cannot_be_upgraded_stays_and_is_named() {
    let old = "@a = extern_weak global i8\n@b = global i1 icmp eq (ptr @a, ptr null)\n";
    assert_eq!(upgrade(old).exits(1).says("`icmp` is not a constant expression").stdout, old);
}

#[test]
fn a_valid_file_keeps_its_meaning() {
    let valid = "declare void ()* @pick()\ndefine i8 @f({i8}*%p) {\n  %g = call void ()* @pick()\n  call void %g()\n  %v = load i8, {i8}*%p\n  ret i8 %v\n}\n";
    let printed = |text: &str| {
        let project = Project::new().with("a.ll", text);
        Run::of(project.program("opt-22").args(["-S", "a.ll"])).exits(0).stdout
    };
    let new = upgrade(valid).exits(0).stdout;
    assert!(!new.contains('*'), "{new}");
    assert_eq!(printed(&new), printed(valid));
}

#[test]
fn line_ends_and_other_encodings_stay() {
    let save = |text: String| {
        [b"; caf\xe9\r\n".as_slice(), text.replace('\n', "\r\n").as_bytes()].concat()
    };
    assert_eq!(
        upgrade(save(case("expressions.old"))).exits(0).bytes,
        save(case("expressions.new"))
    );
}

#[test]
fn the_editor_upgrades_and_completes() {
    let mut client = Client::start();
    let mut file = client.open(&format!("$0{}", case("forms.old")));
    assert_eq!(file.act("Upgrade to LLVM 22").text(), case("forms.new"));
    let mut file = client
        .open("define void @f() {\n  call void @one()\n  call void $0@two(i8 1)\n  ret void\n}\n");
    assert!(
        file.act("Declare everything")
            .text()
            .ends_with("declare void @one()\ndeclare void @two(i8)\n")
    );
}
