//! Intrinsics that were renamed, or whose parameters have changed.

use document::Edit;
use document::edit::deletion;
use ir::{Id, Key, Namespace};
use syntax::flat::{self, Node};
use syntax::release::earlier_intrinsic_name;
use syntax::{Release, SyntaxKind, literal};

use super::respelling::{Respeller, Spelling};
use crate::change::{free_name, line_break};

impl Respeller<'_> {
    pub(super) fn intrinsic_name(&self, token: Node) -> Option<Spelling> {
        let earlier = earlier_intrinsic_name(literal::intrinsic(token.text())?)?;
        let item = self.context.item;
        let is_declaration = item.definition.is_some_and(|name| name.range == token.range());
        // A pass adds the new name's declaration to a file that still has the old one's.
        if is_declaration
            && self.context.lookup(Key::named(Namespace::Global, earlier.as_bytes())).is_some()
        {
            return Spelling::exact([deletion::entity(&item)]);
        }
        Spelling::exact([Edit::replace(token.range(), format!("@{earlier}"))])
    }

    /// Respells the call or the declaration that is `owner`, and has the intrinsic's `name`.
    pub(super) fn intrinsic_signature(&self, name: Node, owner: Node) -> Option<Spelling> {
        let list =
            owner.child(SyntaxKind::ArgumentList).or(owner.child(SyntaxKind::ParameterList))?;
        let entries = Vec::from_iter(list.children().filter(|it| !it.kind().is_token()));
        let is_call = list.kind() == SyntaxKind::ArgumentList;
        let insert = |index: usize, ty: &str, value: &str| {
            let value = if is_call { value } else { "immarg" };
            Some(Edit::insert(entries.get(index)?.range().start(), format!("{ty} {value}, ")))
        };
        let stem = literal::intrinsic(name.text())?.strip_prefix("llvm.")?;
        if stem.starts_with("lifetime.") {
            return Spelling::exact([insert(0, "i64", "-1")?]);
        }
        if stem.starts_with("coro.end") {
            let token = entries
                .get(2)
                .filter(|_| stem == "coro.end" && self.to < Release::COROUTINE_RESULTS);
            return self.coroutine_end(owner, token.copied(), is_call);
        }
        if let Some(access) = stem.strip_prefix("masked.") {
            let pointer = usize::from(access.starts_with('s'));
            let mut attributes = entries.get(pointer)?.children_of(SyntaxKind::Attribute);
            let alignment = attributes.find(|it| it.has_word("align"));
            let bytes = alignment.and_then(Node::number).unwrap_or(1).to_string();
            let argument = insert(pointer + 1, "i32", &bytes)?;
            return Spelling::exact(
                alignment.map(|it| self.delete(it)).into_iter().chain([argument]),
            );
        }
        self.buffer_resource(name, owner, *entries.get(2)?)
    }

    /// `llvm.coro.end` returned an `i1`, and earlier still took no `token` for the coroutine's results.
    fn coroutine_end(&self, owner: Node, token: Option<Node>, is_call: bool) -> Option<Spelling> {
        let mut edits = Vec::new();
        if let Some(void) = owner.first::<flat::Type>().filter(|it| it.text() == "void") {
            edits.push(Edit::replace(void.range(), "i1"));
            if is_call {
                let start = owner.range().start();
                let index = self.context.item.body()?.instruction_at(start)?.index();
                let name = free_name(self.context, &format!("end.{index}"), &mut 0);
                edits.insert(0, Edit::insert(start, format!("{name} = ")));
            }
        }
        if let Some(token) = token {
            (!is_call || token.descendants().next_back()?.text() == "none").then_some(())?;
            edits.push(deletion::element(&self.context.item, token.range()));
        }
        Spelling::exact(edits)
    }

    /// `llvm.amdgcn.make.buffer.rsrc` took only an `i64` for its `size`, and had no suffix for it.
    fn buffer_resource(&self, name: Node, owner: Node, size: Node) -> Option<Spelling> {
        let (earlier, _) = literal::intrinsic(name.text())?.rsplit_once('.')?;
        let mut edits = vec![Edit::replace(name.range(), format!("@{earlier}"))];
        let (ty, context) = (size.first::<flat::Type>()?, self.context);
        match size.first::<flat::Value>() {
            Some(value) if ty.text() != "i64" => {
                let start = owner.range().start();
                let index = context.item.body()?.instruction_at(start)?.index();
                let wide = free_name(context, &format!("size.{index}"), &mut 0);
                let extend = format!("{wide} = zext {} {} to i64", ty.text(), value.text());
                edits.push(Edit::insert(start, extend + &line_break(&context.item, start)));
                edits.push(Edit::replace(size.range(), format!("i64 {wide}")));
            }
            _ => edits.push(Edit::replace(ty.range(), "i64")),
        }
        Spelling::exact(edits)
    }
}
