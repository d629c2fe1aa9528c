//! Debug records, the nodes and fields of debug info, and loop hints.

use document::Edit;
use document::edit::deletion;
use itertools::Itertools;
use syntax::flat::Node;
use syntax::release::{first_with_intrinsic, loop_hint};
use syntax::{SyntaxKind, TextRange, TextSize};

use super::respelling::{Respeller, Spelling};
use crate::Loss;

impl Respeller<'_> {
    /// A record becomes a call of its intrinsic. Its last operand is the call's location.
    pub(super) fn debug_record(&self, record: Node) -> Option<Spelling> {
        let kind = record.child(SyntaxKind::RecordName)?.text().strip_prefix("#dbg_")?;
        let operands = record.children().filter(|it| !it.kind().is_token()).collect_vec();
        let (location, operands) = operands.split_last().filter(|_| !record.is_broken())?;
        let (kind, operands, loss) = match kind {
            "declare_value" => ("value", operands, Some(Loss::Dropped)),
            "assign" if first_with_intrinsic("llvm.dbg.assign") > Some(self.to) => {
                ("value", operands.get(..3)?, Some(Loss::Dropped))
            }
            _ => (kind, operands, None),
        };
        let arguments = operands.iter().map(|it| format!("metadata {}", it.text())).join(", ");
        let call = format!("call void @llvm.dbg.{kind}({arguments}), !dbg {}", location.text());
        // LLVM indents a record two spaces further than an instruction.
        let before = self.context.text(TextRange::up_to(record.range().start()));
        let start =
            TextSize::of(before) - TextSize::new(if before.ends_with("    ") { 2 } else { 0 });
        Some(Spelling(vec![Edit::replace(record.range().cover_offset(start), call)], loss))
    }

    /// A node of an unknown class becomes the plainest one that can stand in its place.
    pub(super) fn node_class(&self, node: Node) -> Option<Spelling> {
        let plain = match node.children().next()?.text() {
            class if class.ends_with("Type") => "!DIBasicType(tag: DW_TAG_unspecified_type)",
            "!DIProperty" => "!DIObjCProperty()",
            _ => "!{}",
        };
        Spelling::lossy(Loss::Dropped, [Edit::replace(node.range(), plain)])
    }

    pub(super) fn field(&self, field: Node) -> Option<Spelling> {
        let edit = match field.child(SyntaxKind::Label)?.text() {
            // A compile unit must name a language.
            "sourceLanguageName:" => {
                let language = field.child(SyntaxKind::Enumerator)?.text().replace("LNAME", "LANG");
                Edit::replace(field.range(), format!("language: {language}"))
            }
            _ => deletion::element(&self.context.item, field.range()),
        };
        Spelling::lossy(Loss::Dropped, [edit])
    }

    pub(super) fn loop_hint(&self, string: Node) -> Option<Spelling> {
        let name = string.string()?;
        let hint = format!("!\"{}.enable\", i1 {}", loop_hint(&name)?.0, name.ends_with(".enable"));
        Spelling::exact([Edit::replace(string.range(), hint)])
    }
}
