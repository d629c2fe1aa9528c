//! The server reads source only where the user allows it, and runs code only if trusted.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;
use testing::Client;

const IR: &str = include_str!("cases/source-outside.ll");
const NAMED: &str = "../../hazards/canary.txt";
const SECRET: &str = "int secret;";
const MAIN: &str = "define i32 @main() {\n  ret i32 7\n}\n";

/// A folder with `secret.c`, beside the workspace.
fn outside() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("secret.c"), SECRET).unwrap();
    folder
}

/// Whether hover shows the source that debug info names so. Go to definition must agree.
fn shows(client: &mut Client, directory: &Path, name: &str) -> bool {
    let text = IR.replace(NAMED, name).replace("\".\"", &format!("\"{}\"", directory.display()));
    let mut file = client.open(&text);
    let hover = file.at("!dbg !5").hover();
    assert!(hover.contains(&format!("{name}:1:1")), "{hover}");
    let definition = file.request("definition", Value::Null);
    assert_eq!(hover.contains(SECRET), definition.is_array(), "{hover}\n{definition}");
    hover.contains(SECRET)
}

#[test]
fn source_outside_the_workspace_is_not_read_by_any_path() {
    let (outside, mut client) = (outside(), Client::launch().without_llvm().start());
    let (folder, here) = (outside.path(), Path::new("."));
    symlink(folder, client.path("folder")).unwrap();
    symlink(folder.join("secret.c"), client.path("link.c")).unwrap();
    let up = format!("../{}/secret.c", folder.file_name().unwrap().display());
    let absolute = folder.join("secret.c").display().to_string();
    for name in [&up, &absolute, &format!("folder/{up}"), "folder/secret.c", "link.c"] {
        assert!(!shows(&mut client, here, name), "{name}");
    }
    assert!(!shows(&mut client, folder, "secret.c"));

    client.write("src/own.c", SECRET);
    symlink("src/own.c", client.path("alias.c")).unwrap();
    assert!(shows(&mut client, here, "src/../src/own.c") && shows(&mut client, here, "alias.c"));
}

#[test]
fn a_folder_whose_name_only_starts_as_the_workspaces_is_outside() {
    let parent = TempDir::new().unwrap();
    let [inside, beside] = ["work", "work-private"].map(|name| parent.path().join(name));
    for folder in [&inside, &beside] {
        fs::create_dir(folder).unwrap();
    }
    fs::write(beside.join("secret.c"), SECRET).unwrap();
    fs::write(inside.join("own.c"), SECRET).unwrap();
    // The workspace is opened through a link, and named as older clients name it.
    symlink(&inside, parent.path().join("link")).unwrap();
    let hello = json!({"workspaceFolders": null, "rootPath": parent.path().join("link")});
    let mut client = Client::launch().without_llvm().hello(hello).start();
    assert!(shows(&mut client, &inside, "own.c") && !shows(&mut client, &beside, "secret.c"));
}

#[test]
fn the_users_roots_open_other_folders() {
    let outside = outside();
    for root in [outside.path(), Path::new("~/")] {
        let launch = Client::launch().without_llvm().env("HOME", outside.path());
        let mut client = launch.settings(json!({"sourceRoots": [root]})).start();
        client.configure(json!({"maxDiagnostics": 9}));
        assert!(shows(&mut client, outside.path(), "secret.c"));
        assert!(shows(&mut client, Path::new("/built/elsewhere"), "secret.c"));
    }
}

#[test]
fn no_root_comes_from_a_repository() {
    let outside = outside();
    let mut client = Client::launch().settings(json!({"sourceRoots": [".."]})).start();
    client.write("irlens.toml", &format!("source-roots = [{}]\n", json!(outside.path())));
    client.configure(json!({"sourceRoots": [outside.path()]}));
    assert!(!shows(&mut client, outside.path(), "secret.c"));
    let notices = client.notices().concat();
    assert!(notices.contains("must start with") && notices.contains("counts only"), "{notices}");
}

#[test]
fn code_runs_only_if_no_setting_denies_trust() {
    let [unsaid, yes, no, garbled] =
        [Value::Null, json!(true), json!(false), json!("yes")].map(|it| json!({"trusted": it}));
    for (initial, later, runs) in [
        (&unsaid, &unsaid, true),
        (&yes, &unsaid, true),
        (&no, &unsaid, false),
        (&no, &yes, false),
        (&yes, &no, false),
        (&garbled, &unsaid, false),
    ] {
        let mut client = Client::launch().settings(initial.clone()).start();
        client.configure(later.clone());
        let mut file = client.open(MAIN);
        assert_eq!(file.action_titles().contains(&"Run @main".into()), runs, "{initial} {later}");
        let outcome = file.command("irlens.run", json!({})).unwrap_or_else(|refusal| refusal);
        let expected = if runs { "ended with status 7" } else { "only in a trusted workspace" };
        assert!(outcome.to_string().contains(expected), "{initial} {later}: {outcome}");
    }
}
