//! Attachments, nodes and their fields, debug records, attribute groups and comdats.

use ir::Namespace;
use itertools::Itertools;
use syntax::ast::{self, AstNode};
use syntax::language::metadata::{self, NodeClass};
use syntax::release::first_with_field;
use syntax::{NodeExt, SyntaxKind, TextRange, TokenExt};

use super::{CandidateKind, Collector, Rank, globals};
use crate::prefix::StatementPrefix;

pub(super) fn complete(collector: &mut Collector, prefix: &StatementPrefix) {
    if parent_of(prefix, "!dbg", SyntaxKind::MetadataName) == Some(SyntaxKind::Attachment) {
        metadata::ATTACHMENTS
            .iter()
            .for_each(|&term| collector.term(term, CandidateKind::Metadata, Rank::Rare, None));
    }
    if parent_of(prefix, "!DIFile(", SyntaxKind::MetadataName) == Some(SyntaxKind::SpecializedNode)
    {
        metadata::CLASSES.iter().for_each(|class| {
            collector.term(class.term, CandidateKind::Metadata, Rank::Rare, Some(snippet(class)))
        });
    }
    if prefix.takes("#dbg_value", SyntaxKind::RecordName) {
        for &term in metadata::RECORDS {
            collector.term(
                term,
                CandidateKind::Metadata,
                Rank::Rare,
                Some(format!("{}($1)", term.word)),
            );
        }
    }
    let names = [
        ("!0", SyntaxKind::MetadataId, Namespace::Metadata),
        ("#0", SyntaxKind::GroupId, Namespace::AttributeGroup),
        ("$c", SyntaxKind::ComdatName, Namespace::Comdat),
    ];
    for (sample, kind, namespace) in names {
        if collector.typed.starts_with(&sample[..1])
            && parent_of(prefix, sample, kind).is_some_and(|parent| parent != SyntaxKind::Name)
        {
            globals::complete(collector, namespace, |_| Some(Rank::Usual));
        }
    }
    fields(collector, prefix);
    enumerators(collector, prefix);
}

/// The kind of the node around an appended `word`. There is none where a value of another type is
/// expected, though the parser takes metadata there.
fn parent_of(prefix: &StatementPrefix, word: &str, kind: SyntaxKind) -> Option<SyntaxKind> {
    let parent = prefix.probe(word, kind)?.parent()?;
    let is_metadata =
        |operand: ast::Operand| operand.ty().is_some_and(|ty| ty.syntax().text() == "metadata");
    ast::Operand::cast(parent.parent()?).is_none_or(is_metadata).then(|| parent.kind())
}

fn snippet(class: &NodeClass) -> String {
    let fields = class
        .required_fields()
        .zip(1..)
        .map(|(field, place)| format!("{field}: ${place}"))
        .join(", ");
    format!("{}({}", class.term.word, if fields.is_empty() { "$1)".into() } else { fields + ")" })
}

/// Adds the fields that the node lacks, on either side of the cursor.
fn fields(collector: &mut Collector, prefix: &StatementPrefix) {
    let (item, offset) = (collector.context.item, collector.offset);
    let lacking = prefix.probe("field:", SyntaxKind::Label).and_then(|label| {
        let node = ast::SpecializedNode::cast(label.parent()?.parent()?)?;
        let class = NodeClass::named(node.class()?.text())?;
        // The half-typed word may have broken the node, so the later fields are just tokens.
        let rest = TextRange::new(offset, item.lines_around(TextRange::empty(offset)).end());
        let later = item.syntax().tokens_in(rest).filter(|it| it.text_range().start() > offset);
        let later = later.filter(|token| token.kind() == SyntaxKind::Label).collect_vec();
        let is_later = |field| later.iter().any(|it| it.text().strip_suffix(':') == Some(field));
        let lacks = |&field: &&'static str| node.field(field).is_none() && !is_later(field);
        let release = Some(collector.context.module.release().number);
        let exists = |field: &&str| first_with_field(class.term.word, field) <= release;
        Some(class.fields().filter(lacks).filter(exists).collect_vec())
    });
    for field in lacking.into_iter().flatten() {
        if let Some(candidate) =
            collector.add(&format!("{field}:"), CandidateKind::Field, Rank::Fitting)
        {
            candidate.snippet = Some(format!("{field}: $0"));
        }
    }
}

fn enumerators(collector: &mut Collector, prefix: &StatementPrefix) {
    let words = prefix.probe("WORD", SyntaxKind::Enumerator).and_then(|word| {
        let field = match word.parent_as::<ast::Field>() {
            Some(field) => field.key(),
            None => {
                let class = word.parent_as::<ast::SpecializedNode>()?.class()?;
                (class.text() == "!DIExpression").then(String::new)?
            }
        };
        Some(metadata::enumerators(&field).collect_vec())
    });
    for word in words.into_iter().flatten() {
        collector.add(&word, CandidateKind::Constant, Rank::Fitting);
    }
}
