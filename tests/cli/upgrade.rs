//! Old IR, through the command line and the server.

use testing::{Client, Run, irlens};

fn case(name: &str) -> String {
    testing::read(format!("analysis/upgrade/tests/cases/{name}.ll"))
}

fn upgrade(text: impl AsRef<[u8]>) -> Run {
    irlens(&["upgrade", "-"], text)
}

#[test]
fn old_files_become_valid_once_and_for_all() {
    for name in ["forms", "expressions", "debug-info", "amdgpu"] {
        let (old, new) = (case(&format!("{name}.old")), case(&format!("{name}.new")));
        assert_eq!(upgrade(&old).exits(0).stdout, new, "{name}");
        assert_eq!(upgrade(&new).exits(0).stdout, new, "{name}");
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
