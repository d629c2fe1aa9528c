//! Attachments, nodes and their fields, debug records, attribute groups and comdats.

use ir::Namespace;
use itertools::Itertools;
use syntax::flat::{self, Node};
use syntax::language::metadata::{self, NodeClass};
use syntax::{SyntaxKind, TextRange};

use super::{Kind, Offers, Rank, globals};
use crate::statement::Stem;

pub(super) fn offer(offers: &mut Offers, stem: &Stem) {
    if stem.probe("!dbg", SyntaxKind::MetadataName, parent) == Some(SyntaxKind::Attachment) {
        metadata::ATTACHMENTS
            .iter()
            .for_each(|&term| offers.term(term, Kind::Metadata, Rank::Rare, None));
    }
    if stem.probe("!DIFile(", SyntaxKind::MetadataName, parent) == Some(SyntaxKind::SpecializedNode)
    {
        metadata::CLASSES.iter().for_each(|class| {
            offers.term(class.term, Kind::Metadata, Rank::Rare, Some(snippet(class)))
        });
    }
    if stem.takes("#dbg_value", SyntaxKind::RecordName) {
        for &term in metadata::RECORDS {
            offers.term(term, Kind::Metadata, Rank::Rare, Some(format!("{}($1)", term.word)));
        }
    }
    let names = [
        ("!0", SyntaxKind::MetadataId, Namespace::Metadata),
        ("#0", SyntaxKind::GroupId, Namespace::AttributeGroup),
        ("$c", SyntaxKind::ComdatName, Namespace::Comdat),
    ];
    for (sample, kind, namespace) in names {
        if offers.typed.starts_with(&sample[..1])
            && stem.probe(sample, kind, parent).is_some_and(|parent| parent != SyntaxKind::Name)
        {
            globals::offer(offers, namespace, |_| Some(Rank::Usual));
        }
    }
    fields(offers, stem);
    enumerators(offers, stem);
}

/// The kind of the node around the token. There is none where a value of another type is due,
/// though the parser takes metadata there.
fn parent(path: &[Node]) -> Option<SyntaxKind> {
    let [.., owner, parent, _] = *path else { return None };
    let is_metadata = |ty: flat::Type| ty.text() == "metadata";
    (owner.kind() != SyntaxKind::Operand || owner.first().is_some_and(is_metadata))
        .then(|| parent.kind())
}

fn snippet(class: &NodeClass) -> String {
    let fields = class
        .required_fields()
        .zip(1..)
        .map(|(field, place)| format!("{field}: ${place}"))
        .join(", ");
    format!("{}({}", class.term.word, if fields.is_empty() { "$1)".into() } else { fields + ")" })
}

/// Those that the node lacks, on either side of the cursor.
fn fields(offers: &mut Offers, stem: &Stem) {
    let context = offers.context;
    let rest = context.text(TextRange::new(
        offers.offset,
        context.item.lines_around(TextRange::empty(offers.offset)).end(),
    ));
    let lacking = stem.probe("field:", SyntaxKind::Label, |path| {
        let node = flat::SpecializedNode(*path.iter().rev().nth(2)?);
        let class = NodeClass::named(node.child(SyntaxKind::MetadataName)?.text())?;
        let lacks =
            |field: &&str| node.field(field).is_none() && !rest.contains(&format!(" {field}:"));
        Some(class.fields().filter(lacks).collect_vec())
    });
    for field in lacking.into_iter().flatten() {
        if let Some(candidate) = offers.add(&format!("{field}:"), Kind::Field, Rank::Fitting) {
            candidate.snippet = Some(format!("{field}: $0"));
        }
    }
}

fn enumerators(offers: &mut Offers, stem: &Stem) {
    let words = stem.probe("WORD", SyntaxKind::Enumerator, |path| {
        let parent = *path.iter().rev().nth(1)?;
        let field = match parent.kind() {
            SyntaxKind::Field => flat::Field(parent).key(),
            _ => (flat::SpecializedNode(parent).class() == "DIExpression").then_some("")?,
        };
        Some(metadata::enumerators(field).collect_vec())
    });
    for word in words.into_iter().flatten() {
        offers.add(&word, Kind::Constant, Rank::Fitting);
    }
}
