//! The old forms that the parser knows, each with what changed and its fix.

use document::edit::deletion;
use document::verifier::is_label_of_digits;
use document::{Context, Edit, Item};
use ir::{Id, Name, Term};
use syntax::flat::{self, Node, Tree, View};
use syntax::{OldForm, SyntaxKind, TextRange};

use crate::calls;
use crate::change::{Change, line_break};

pub(super) fn predates_explicit_types(item: &Item) -> bool {
    item.is_old && item.parse().old_forms.iter().any(|(form, _)| form.predates_explicit_types())
}

pub(super) fn changes(context: &Context, tree: &Tree) -> Vec<Change> {
    let is_ancient = tree.old_forms.iter().any(|(form, _)| form.predates_explicit_types());
    let calls = if is_ancient { calls::pointer_types(context, tree, true) } else { Vec::new() };
    let (mut changes, mut seen) = (Vec::new(), Vec::new());
    for_each_form(tree, |form, range, path| {
        let site = Site { context, range, path, is_first: !seen.contains(&form) };
        let Some(mut change) = site.change(form) else { return };
        if site.is_first {
            seen.push(form);
            // These forms are what shows that the calls are old, so neither is fixed without the other.
            let edits = calls
                .iter()
                .filter(|_| form.predates_explicit_types())
                .flat_map(|call| &call.edits);
            change.edits.extend(edits.cloned());
        }
        changes.push(change);
    });
    changes.extend(calls);
    changes
}

pub(super) fn numbers_as_labels(context: &Context) -> Vec<Change> {
    let Some(body) = context.item.body().filter(|body| !body.has_known_flow) else {
        return Vec::new();
    };
    let targets = body.instructions.iter().flat_map(|instruction| instruction.targets());
    let mut undefined = targets.filter(|target| matches!(target.term, Term::Undefined));
    let is_quoted = undefined.any(|target| is_label_of_digits(body, context.text(target.range)));
    let names =
        body.blocks.iter().map(|block| block.name).filter(|name| is_quoted && !name.is_implicit());
    let quote = |name: Name| {
        let edit = Edit::replace(name.range, format!("\"{}\":", name.key.number()?));
        Some(Change::new(
            name.range,
            "9",
            "a label of digits is a number unless it is in quotes",
            [edit],
        ))
    };
    names.filter_map(quote).collect()
}

/// Visits each form with the nodes around its first token, outermost first.
fn for_each_form<'a>(tree: &'a Tree, mut visit: impl FnMut(OldForm, TextRange, &[Node<'a>])) {
    let mut forms: Vec<_> =
        tree.old_forms.iter().filter(|(form, _)| *form != OldForm::TypedPointer).collect();
    forms.sort_by_key(|(_, range)| std::cmp::Reverse(range.start()));
    let mut path: Vec<Node> = Vec::new();
    for node in tree.root().descendants() {
        while path.pop_if(|open| open.range().end() <= node.range().start()).is_some() {}
        if !node.kind().is_token() {
            path.push(node);
            continue;
        }
        while let Some(&(form, range)) =
            forms.pop_if(|(_, range)| range.start() <= node.range().start())
        {
            visit(form, range, &path);
        }
    }
}

struct Site<'a> {
    context: &'a Context<'a>,
    range: TextRange,
    path: &'a [Node<'a>],
    /// Of its form in the item.
    is_first: bool,
}

impl<'a> Site<'a> {
    fn change(&self, form: OldForm) -> Option<Change> {
        let (range, text) = (self.range, self.context.source());
        let (release, what, edits): (_, _, Option<Vec<Edit>>) = match form {
            OldForm::TypedPointer | OldForm::ConstantExpression => return None,
            OldForm::Word => return self.retired_word(),
            OldForm::LoadWithoutType => {
                ("3.7", "`load` names the type that it loads", self.explicit_type())
            }
            OldForm::AddressWithoutType => {
                ("3.7", "`getelementptr` names the type that it indexes", self.explicit_type())
            }
            OldForm::AliasWithoutType => {
                ("3.8", "an alias names the type that it points to", self.alias_type())
            }
            OldForm::LinkageAfterAlias => {
                ("3.6", "the linkage comes before `alias`", self.alias_linkage())
            }
            OldForm::AttributeWithoutType => {
                ("13", "`byval`, `sret` and `inalloca` name a type", self.attribute_type())
            }
            OldForm::MetadataKeyword => (
                "3.6",
                "a node and its elements have no `metadata` before them",
                Some(vec![deletion::token(&self.context.item, range)]),
            ),
            OldForm::LocalMetadata => (
                "3.6",
                "a local value is passed as `metadata TYPE %value`, not in a node",
                self.local_metadata(),
            ),
            OldForm::MetadataNodeName => (
                "3.7",
                "`!MDLocation` and its kin are `!DILocation` and so on",
                Some(vec![Edit::replace(range, text[range].replacen("MD", "DI", 1))]),
            ),
            OldForm::DebugField => (
                "3.9",
                "debug info has another schema; `irlens upgrade` drops the old",
                self.checksum(),
            ),
            OldForm::InRangeIndex => (
                "19",
                "`inrange` does not stand before an index",
                Some(vec![deletion::token(&self.context.item, range)]),
            ),
            OldForm::UnnamedGlobal => (
                "3.8",
                "a global needs a name",
                Some(vec![Edit::insert(range.start(), "@\"\" = ")]),
            ),
            OldForm::ImportAsLinkage => (
                "3.5",
                "`dllimport` is no linkage, and follows one",
                Some(vec![Edit::insert(range.start(), "external ")]),
            ),
            OldForm::SingleOrdering => {
                ("3.5", "`cmpxchg` has two orderings and gives a pair", self.compare_exchange())
            }
            OldForm::LandingPadPersonality => (
                "3.7",
                "the personality belongs to the function, not to `landingpad`",
                self.personality(),
            ),
            OldForm::DependentLibraries => (
                "13",
                "there is no `deplibs`",
                Some(vec![deletion::statement(&self.context.item, self.path[0].range())]),
            ),
        };
        Some(Change::new(range, release, what, edits.into_iter().flatten()))
    }

    fn enclosing<V: View<'a>>(&self) -> Option<V> {
        self.path.iter().rev().find_map(|&node| V::cast(node))
    }

    fn retired_word(&self) -> Option<Change> {
        let retired = syntax::retired_word(self.context.text(self.range))?;
        let what = match retired.replacement {
            Some(replacement) => format!("`{}` is written `{replacement}`", retired.word),
            None => format!("there is no `{}`", retired.word),
        };
        Some(Change::new(
            self.range,
            retired.release,
            &what,
            retired.replacement.map(|word| Edit::replace(self.range, word)),
        ))
    }

    fn explicit_type(&self) -> Option<Vec<Edit>> {
        let pointee = self.enclosing::<flat::Operand>()?.ty()?.pointee()?;
        Some(vec![Edit::insert(self.range.start(), format!("{}, ", pointee.text()))])
    }

    fn alias_type(&self) -> Option<Vec<Edit>> {
        let target = self.path[0].first::<flat::Operand>()?;
        let ty = target.ty().or_else(|| target.value()?.first()).and_then(flat::Type::pointee);
        Some(vec![Edit::insert(
            target.range().start(),
            format!("{}, ", ty.map_or("i8", |ty| ty.text())),
        )])
    }

    fn alias_linkage(&self) -> Option<Vec<Edit>> {
        let equals = self.path[0].child(SyntaxKind::Equals)?.range();
        let linkage = Edit::insert(equals.end(), format!(" {}", self.context.text(self.range)));
        Some(vec![linkage, deletion::token(&self.context.item, self.range)])
    }

    fn attribute_type(&self) -> Option<Vec<Edit>> {
        let owner =
            self.path.iter().nth_back(1).filter(|owner| {
                matches!(owner.kind(), SyntaxKind::Parameter | SyntaxKind::Operand)
            })?;
        let pointee = owner.first::<flat::Type>()?.pointee()?;
        Some(vec![Edit::insert(self.range.end(), format!("({})", pointee.text()))])
    }

    fn local_metadata(&self) -> Option<Vec<Edit>> {
        let depth = self.path.iter().rposition(|node| node.kind() == SyntaxKind::MetadataTuple)?;
        let (owner, tuple) = (self.path[depth - 1], self.path[depth]);
        let is_whole_argument =
            owner.kind() == SyntaxKind::Operand && tuple.child(SyntaxKind::Comma).is_none();
        is_whole_argument.then(|| vec![Edit::replace(tuple.range(), self.context.text(self.range))])
    }

    fn checksum(&self) -> Option<Vec<Edit>> {
        let file =
            self.enclosing::<flat::SpecializedNode>().filter(|node| node.class() == "DIFile")?;
        let fields = ["checksumkind", "checksum"].into_iter().filter_map(|key| file.field(key));
        Some(fields.map(|field| deletion::element(&self.context.item, field.range())).collect())
    }

    /// The old result is the first of the new pair. It keeps the name or number.
    fn compare_exchange(&self) -> Option<Vec<Edit>> {
        let instruction = self.enclosing::<flat::Operation>()?;
        let failure = match instruction.child(SyntaxKind::Ordering)?.text() {
            "release" => "monotonic",
            "acq_rel" => "acquire",
            same => same,
        };
        let (start, opcode) =
            (instruction.range().start(), instruction.opcode_token()?.range().start());
        let ty = instruction.operands().nth(1)?.ty()?.text();
        let index = self.context.item.body()?.instruction_at(start)?;
        let pair =
            crate::expressions::free_name(self.context, &format!("pair.{}", index.index()), &mut 0);
        let (assignment, line_break) = (
            self.context.text(TextRange::new(start, opcode)),
            line_break(&self.context.item, start),
        );
        Some(vec![
            Edit::replace(TextRange::new(start, opcode), format!("{pair} = ")),
            Edit::insert(self.range.end(), format!(" {failure}")),
            Edit::insert(
                instruction.range().end(),
                format!("{line_break}{assignment}extractvalue {{ {ty}, i1 }} {pair}, 0"),
            ),
        ])
    }

    fn personality(&self) -> Option<Vec<Edit>> {
        let type_end = self.enclosing::<flat::Operation>()?.first::<flat::Type>()?.range().end();
        let mut edits = vec![Edit::delete(TextRange::new(type_end, self.range.end()))];
        if self.is_first
            && !self.path[0]
                .children_of(SyntaxKind::Property)
                .any(|property| property.has_word("personality"))
        {
            let header_end = self.context.item.function()?.header_range.end();
            edits.push(Edit::insert(header_end, format!(" {}", self.context.text(self.range))));
        }
        Some(edits)
    }
}
