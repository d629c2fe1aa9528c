//! An open file with a cursor. Places are found by their text, so tests count no columns.

use std::ops::Range;

use serde_json::{Value, json};
use syntax::lines;

use super::Client;

pub struct File<'a> {
    pub client: &'a mut Client,
    pub uri: String,
    /// In bytes.
    pub cursor: usize,
}

impl File<'_> {
    pub fn text(&self) -> &str {
        &self.client.texts[&self.uri].1
    }

    pub fn version(&self) -> i32 {
        self.client.texts[&self.uri].0
    }

    /// Moves to the first `place`: to its start, or to the `$0` in it.
    #[track_caller]
    pub fn at(&mut self, place: &str) -> &mut Self {
        self.cursor = self.find(&place.replace("$0", "")).start + place.find("$0").unwrap_or(0);
        self
    }

    pub fn position(&self, offset: usize) -> Value {
        let before = &self.text()[..offset];
        let line = before.rsplit(lines::BREAKS).next().unwrap();
        let character: usize = line.chars().map(|character| self.width(character)).sum();
        json!({"line": lines::ends(before.as_bytes()).count(), "character": character})
    }

    pub fn range(&self, range: Range<usize>) -> Value {
        json!({"start": self.position(range.start), "end": self.position(range.end)})
    }

    pub fn offset(&self, position: &Value) -> usize {
        let number = |key: &str| position[key].as_u64().unwrap() as usize;
        let start = lines::with_ends(self.text()).take(number("line")).map(str::len).sum();
        let (mut offset, mut column) = (start, 0);
        for character in lines::first(&self.text()[start..]).chars() {
            column += self.width(character);
            offset += if column <= number("character") { character.len_utf8() } else { 0 };
        }
        offset
    }

    /// The text under a protocol range.
    pub fn slice(&self, range: &Value) -> &str {
        &self.text()[self.offset(&range["start"])..self.offset(&range["end"])]
    }

    /// The line that holds a protocol position, trimmed.
    pub fn line(&self, position: &Value) -> &str {
        lines::split(self.text())
            .chain([""])
            .nth(position["line"].as_u64().unwrap() as usize)
            .unwrap()
            .trim()
    }

    /// Replaces the first `old`.
    #[track_caller]
    pub fn replace(&mut self, old: &str, new: &str) -> &mut Self {
        self.edit(self.find(old), new)
    }

    pub fn edit(&mut self, range: Range<usize>, content: &str) -> &mut Self {
        let change = json!({"range": self.range(range.clone()), "text": content});
        let (version, text) = self.client.texts.get_mut(&self.uri).unwrap();
        *version += 1;
        text.replace_range(range.clone(), content);
        let document = json!({"uri": self.uri, "version": version});
        let params = json!({"textDocument": document, "contentChanges": [change]});
        self.client.notify("textDocument/didChange", params);
        self.cursor = range.start;
        self
    }

    /// Makes an array of `TextEdit`s.
    pub fn apply(&mut self, edits: &Value) -> &mut Self {
        let place =
            |edit: &Value| self.offset(&edit["range"]["start"])..self.offset(&edit["range"]["end"]);
        let mut edits: Vec<_> =
            array(edits.clone()).into_iter().map(|edit| (place(&edit), edit)).collect();
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        assert!(edits.is_sorted_by(|(a, _), (b, _)| a.end <= b.start), "edits overlap: {edits:?}");
        for (range, edit) in edits.into_iter().rev() {
            self.edit(range, edit["newText"].as_str().unwrap());
        }
        self
    }

    pub fn close(self) {
        self.client.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri}}));
        self.client.texts.remove(&self.uri);
    }

    /// The document and the cursor, with `more` added.
    pub fn params(&self, more: Value) -> Value {
        let mut params =
            json!({"textDocument": {"uri": self.uri}, "position": self.position(self.cursor)});
        for (key, value) in more.as_object().into_iter().flatten() {
            params[key] = value.clone();
        }
        params
    }

    /// Asks `textDocument/METHOD` at the cursor.
    #[track_caller]
    pub fn request(&mut self, method: &str, more: Value) -> Value {
        let params = self.params(more);
        self.client.request(&format!("textDocument/{method}"), params)
    }

    /// Runs a command, with this file's `uri` added to its argument.
    pub fn command(&mut self, name: &str, mut argument: Value) -> Result<Value, Value> {
        argument["uri"] = self.uri.clone().into();
        let params = json!({"command": name, "arguments": [argument]});
        self.client.try_request("workspace/executeCommand", params)
    }

    /// What stands once LLVM has had its say.
    pub fn diagnostics(&mut self) -> Vec<Value> {
        self.client.idle();
        let mut published = self.client.all("textDocument/publishDiagnostics").into_iter();
        let mut last = published.rfind(|params| params["uri"] == self.uri).expect("none came");
        assert_eq!(last["version"], self.version());
        array(last["diagnostics"].take())
    }

    /// Each error and warning as `rule: the line that it starts on`.
    pub fn problems(&mut self) -> Vec<String> {
        let diagnostics = self.diagnostics();
        let grave = diagnostics.iter().filter(|found| found["severity"].as_u64() <= Some(2));
        let describe = |found: &Value| {
            format!("{}: {}", found["code"].as_str().unwrap(), self.line(&found["range"]["start"]))
        };
        grave.map(describe).collect()
    }

    /// The Markdown at the cursor once nothing is pending; empty if there is none.
    pub fn hover(&mut self) -> String {
        let hover = self.settle(|file| file.request("hover", Value::Null));
        hover["contents"]["value"].as_str().unwrap_or_default().into()
    }

    /// The whole file's hints, once nothing is pending.
    pub fn inlay_hints(&mut self) -> Vec<Value> {
        let range = self.range(0..self.text().len());
        array(self.settle(|file| file.request("inlayHint", json!({"range": range}))))
    }

    /// Every lens, resolved, once nothing is pending.
    pub fn lenses(&mut self) -> Vec<Value> {
        self.settle(|file| {
            let lenses = array(file.request("codeLens", Value::Null));
            lenses.into_iter().map(|lens| file.client.request("codeLens/resolve", lens)).collect()
        })
    }

    /// Every code action at the cursor, the picker's too, once nothing is pending.
    pub fn actions(&mut self) -> Vec<Value> {
        self.actions_in(json!({"diagnostics": [], "only": ["quickfix", "refactor", "source"]}))
    }

    /// The titles in the light bulb.
    pub fn light_bulb(&mut self) -> Vec<String> {
        let actions = self.actions_in(json!({"diagnostics": []}));
        actions.iter().map(|action| action["title"].as_str().unwrap().into()).collect()
    }

    fn actions_in(&mut self, context: Value) -> Vec<Value> {
        let params = json!({"range": self.range(self.cursor..self.cursor), "context": context});
        array(self.settle(|file| file.request("codeAction", params.clone())))
    }

    pub fn action_titles(&mut self) -> Vec<String> {
        self.actions().iter().map(|action| action["title"].as_str().unwrap().into()).collect()
    }

    /// Carries out the first action at the cursor whose title holds `title`.
    #[track_caller]
    pub fn act(&mut self, title: &str) -> &mut Self {
        let actions = self.actions();
        let found = actions.iter().find(|action| action["title"].as_str().unwrap().contains(title));
        let Some(action) = found else { panic!("no `{title}` in {:#?}", self.action_titles()) };
        if action["command"].is_string() {
            self.client.request("workspace/executeCommand", action.clone());
            return self;
        }
        let action = self.client.request("codeAction/resolve", action.clone());
        self.client.apply(&action["edit"]);
        if let Some(command) = action.get("command") {
            self.client.request("workspace/executeCommand", command.clone());
        }
        self
    }

    /// Asks again for as long as the server has news, as an editor does.
    fn settle<T>(&mut self, mut ask: impl FnMut(&mut Self) -> T) -> T {
        self.client.idle();
        loop {
            let seen = self.client.received.len();
            let response = ask(self);
            self.client.idle();
            let mut news = self.client.received[seen..].iter();
            if !news.any(|message| message["method"] == "workspace/inlayHint/refresh") {
                return response;
            }
        }
    }

    #[track_caller]
    fn find(&self, text: &str) -> Range<usize> {
        let Some(start) = self.text().find(text) else {
            panic!("no `{text}` in:\n{}", self.text())
        };
        start..start + text.len()
    }

    fn width(&self, character: char) -> usize {
        let utf8 = self.client.capabilities["positionEncoding"] == "utf-8";
        if utf8 { character.len_utf8() } else { character.len_utf16() }
    }
}

fn array(value: Value) -> Vec<Value> {
    match value {
        Value::Array(items) => items,
        Value::Null => Vec::new(),
        other => panic!("not an array: {other}"),
    }
}
