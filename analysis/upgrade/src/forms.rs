//! The old forms that the parser knows, each with what changed and its fix.

use document::edit::deletion;
use document::verifier::is_label_of_digits;
use document::{Context, Edit, Item};
use ir::{Id, Name, Term};
use syntax::ast::{self, AstNode};
use syntax::{Ir, NodeExt, OldForm, SyntaxKind, SyntaxNode, SyntaxToken, TextRange};

use crate::calls;
use crate::change::{Change, free_name, is_personality, line_break};

pub(super) fn predates_explicit_types(item: &Item) -> bool {
    item.is_old() && item.parse().old_forms.iter().any(|(form, _)| form.predates_explicit_types())
}

pub(super) fn changes(context: &Context) -> Vec<Change> {
    let mut forms = context.item.parse().old_forms;
    forms.retain(|(form, _)| !matches!(form, OldForm::TypedPointer | OldForm::ConstantExpression));
    // The parser notes an enclosing form last.
    forms.reverse();
    forms.sort_by_key(|(_, range)| range.start());
    let has_old_calls = forms.iter().any(|(form, _)| form.predates_explicit_types());
    let calls = if has_old_calls { calls::pointer_types(context, true) } else { Vec::new() };
    let (mut changes, mut seen) = (Vec::new(), Vec::new());
    for (form, range) in forms {
        let Some(token) = context.item.syntax().code_after(range.start()) else { continue };
        let is_first = !seen.contains(&form);
        let Some(mut change) = FormUse { context, range, token, is_first }.change(form) else {
            continue;
        };
        seen.extend(is_first.then_some(form));
        // These forms are what shows that the calls are old, so neither is fixed without the other.
        if is_first && form.predates_explicit_types() {
            change.edits.extend(calls.iter().flat_map(|call| &call.edits).cloned());
        }
        changes.push(change);
    }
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

/// One use of an old form.
struct FormUse<'a> {
    context: &'a Context<'a>,
    range: TextRange,
    /// The first token in `range`.
    token: SyntaxToken,
    /// Whether it is the item's first use of its form.
    is_first: bool,
}

impl FormUse<'_> {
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
                self.entity()
                    .map(|it| vec![deletion::statement(&self.context.item, it.text_range())]),
            ),
        };
        Some(Change::new(range, release, what, edits.into_iter().flatten()))
    }

    fn enclosing<N: AstNode<Language = Ir>>(&self) -> Option<N> {
        self.token.parent_ancestors().find_map(N::cast)
    }

    fn entity(&self) -> Option<SyntaxNode> {
        self.token.parent_ancestors().filter(|node| node.kind().is_entity()).last()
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
        let pointee = self.enclosing::<ast::Operand>()?.ty()?.pointee()?;
        Some(vec![Edit::insert(self.range.start(), format!("{pointee}, "))])
    }

    fn alias_type(&self) -> Option<Vec<Edit>> {
        let target: ast::Operand = self.entity()?.first()?;
        let pointer = target.ty().or_else(|| target.value()?.syntax().first());
        let ty = pointer.and_then(|it| it.pointee()).map_or("i8".into(), |ty| ty.to_string());
        Some(vec![Edit::insert(target.syntax().text_range().start(), format!("{ty}, "))])
    }

    fn alias_linkage(&self) -> Option<Vec<Edit>> {
        let equals = self.entity()?.token(SyntaxKind::Equals)?.text_range();
        let linkage = Edit::insert(equals.end(), format!(" {}", self.token));
        Some(vec![linkage, deletion::token(&self.context.item, self.range)])
    }

    fn attribute_type(&self) -> Option<Vec<Edit>> {
        let owner = self.token.parent()?.parent()?;
        let is_value = matches!(owner.kind(), SyntaxKind::Parameter | SyntaxKind::Operand);
        let pointee = owner.first::<ast::Type>().filter(|_| is_value)?.pointee()?;
        Some(vec![Edit::insert(self.range.end(), format!("({pointee})"))])
    }

    fn local_metadata(&self) -> Option<Vec<Edit>> {
        let tuple =
            self.token.parent_ancestors().find(|it| it.kind() == SyntaxKind::MetadataTuple)?;
        let is_whole_argument = tuple.parent()?.kind() == SyntaxKind::Operand
            && tuple.token(SyntaxKind::Comma).is_none();
        let value = self.context.text(self.range);
        is_whole_argument.then(|| vec![Edit::replace(tuple.text_range(), value)])
    }

    fn checksum(&self) -> Option<Vec<Edit>> {
        let node = self.enclosing::<ast::SpecializedNode>()?;
        let fields = ["checksumkind", "checksum"].into_iter().filter_map(|key| node.field(key));
        let edits =
            fields.map(|it| deletion::element(&self.context.item, it.syntax().text_range()));
        (node.class()?.text() == "!DIFile").then(|| edits.collect())
    }

    /// Adds the second ordering. The old result, the first of the new pair, keeps the name or number.
    fn compare_exchange(&self) -> Option<Vec<Edit>> {
        let instruction = self.enclosing::<ast::Operation>()?;
        let success = instruction.syntax().token(SyntaxKind::Ordering)?;
        let failure = match success.text() {
            "release" => "monotonic",
            "acq_rel" => "acquire",
            same => same,
        };
        let range = instruction.syntax().text_range();
        let assignment =
            TextRange::new(range.start(), instruction.opcode_token()?.text_range().start());
        let ty = instruction.operands().nth(1)?.ty()?;
        let index = self.context.item.body()?.instruction_at(range.start())?.index();
        let pair = free_name(self.context, &format!("pair.{index}"), &mut 0);
        let line_break = line_break(&self.context.item, range.start());
        let extract =
            format!("{}extractvalue {{ {ty}, i1 }} {pair}, 0", self.context.text(assignment));
        Some(vec![
            Edit::replace(assignment, format!("{pair} = ")),
            Edit::insert(self.range.end(), format!(" {failure}")),
            Edit::insert(range.end(), format!("{line_break}{extract}")),
        ])
    }

    fn personality(&self) -> Option<Vec<Edit>> {
        let ty = self.enclosing::<ast::Operation>()?.written_type()?;
        let type_end = ty.syntax().text_range().end();
        let mut edits = vec![Edit::delete(TextRange::new(type_end, self.range.end()))];
        if self.is_first && !self.entity()?.children().any(|part| is_personality(&part)) {
            let header_end = self.context.item.function()?.header_range.end();
            edits.push(Edit::insert(header_end, format!(" {}", self.context.text(self.range))));
        }
        Some(edits)
    }
}
