//! Copies entities into a slice, token by token, and notes what they refer to.

use std::collections::VecDeque;
use std::fmt::Write;

use document::text::UNDECODED;
use document::{Edit, Item, Module, decode, metadata};
use ir::{Body, Instruction, Key, Namespace, Opcode, Type};
use itertools::Itertools;
use protocol::tools::NUMBERED_PREFIX;
use rustc_hash::FxHashMap;
use syntax::flat::{Attachment, Node};
use syntax::{SyntaxKind, TextRange, TextSize, lines};

use super::Extras;
use super::excerpt::Extent;
use super::tags::{self, SCOPE, VERSION_FLAG};

/// A module-level name that the slice must define.
pub(super) struct Dependency {
    pub key: Key,
    pub name: String,
    pub extent: Extent,
}

pub(super) struct Writer<'a> {
    module: &'a Module,
    /// Whether the slice keeps metadata other than its tags.
    has_metadata: bool,
    pub has_met_broken_metadata: bool,
    /// Whether a value or a name was copied that lost a byte when the file was decoded.
    pub has_met_lost_byte: bool,
    pub dependencies: VecDeque<Dependency>,
    /// The new numbers of metadata nodes and attribute groups.
    numbers: FxHashMap<Key, usize>,
}

/// One entity on its way into the slice.
struct EntityWriter<'w, 'a> {
    writer: &'w mut Writer<'a>,
    source: &'w str,
    /// The body whose instructions get tags.
    tagged: Option<&'w Body>,
    extras: Extras,
    /// Each edit's range in the source, and the range that it replaces in the body.
    edited: Vec<(TextRange, TextRange)>,
    /// A number for each variable and location that a debug record has named.
    variables: FxHashMap<[String; 2], usize>,
    text: String,
    /// The end of the last token that was copied.
    end: TextSize,
}

impl<'a> Writer<'a> {
    pub fn new(module: &'a Module, has_metadata: bool) -> Self {
        let (dependencies, numbers) = Default::default();
        let (has_met_broken_metadata, has_met_lost_byte) = (false, false);
        Self {
            module,
            has_metadata,
            has_met_broken_metadata,
            has_met_lost_byte,
            dependencies,
            numbers,
        }
    }

    pub fn tagged(&mut self, function: &Item, extras: Extras, edits: &[Edit]) -> String {
        let (mut added, mut removed) = (TextSize::default(), TextSize::default());
        let place = |Edit { range, content }: &Edit| {
            let new = TextRange::at(range.start() + added - removed, TextSize::of(content));
            (added, removed) = (added + new.len(), removed + range.len());
            (new, *range)
        };
        let source = Edit::apply(function.text().as_bytes(), edits);
        self.entity(&decode(&source), function.body(), extras, edits.iter().map(place).collect())
    }

    pub fn untagged(&mut self, source: &str) -> String {
        self.entity(source, None, Extras::default(), Vec::new())
    }

    fn entity(
        &mut self,
        source: &str,
        tagged: Option<&Body>,
        extras: Extras,
        edited: Vec<(TextRange, TextRange)>,
    ) -> String {
        let tree = syntax::parse(source);
        let Some(entity) = tree.entity() else { return String::new() };
        let (text, end) = (String::with_capacity(source.len()), entity.range().start());
        let variables = FxHashMap::default();
        let mut writer =
            EntityWriter { writer: self, source, tagged, extras, edited, variables, text, end };
        let extent =
            if entity.kind() == SyntaxKind::Alias { Extent::Definition } else { Extent::Interface };
        writer.children(entity, extent);
        writer.text + "\n"
    }

    /// A metadata node's name in the slice, unless it is left out.
    pub fn node(&mut self, key: Key) -> Option<String> {
        if !self.numbers.contains_key(&key) {
            let node = self.module.lookup(key).filter(|node| node.is_valid());
            self.has_met_broken_metadata |= node.is_none();
            node.filter(|node| self.has_metadata && !metadata::is_specialized(node))?;
        }
        Some(format!("!{}", self.number(key)))
    }

    fn number(&mut self, key: Key) -> usize {
        let next = VERSION_FLAG + 1 + self.numbers.len();
        *self.numbers.entry(key).or_insert_with(|| {
            self.dependencies.push_back(Dependency {
                key,
                name: String::new(),
                extent: Extent::Interface,
            });
            next
        })
    }
}

impl EntityWriter<'_, '_> {
    fn children(&mut self, node: Node, extent: Extent) {
        for child in node.children() {
            self.node(child, node.kind(), extent);
        }
    }

    /// Copies a node. `extent` is what is needed of the globals inside.
    fn node(&mut self, node: Node, parent: SyntaxKind, extent: Extent) {
        use SyntaxKind::*;
        self.note_lost_bytes(node);
        match node.kind() {
            DebugRecord if self.extras.debug_values => self.debug_value(node),
            DebugRecord | UseListOrder => self.end = node.range().end(),
            Comdat => self.omit(node),
            Attachment if !self.keeps(node, parent) => self.omit(node),
            Instruction => self.instruction(node),
            Body if self.tagged.is_some() => {
                let _ = write!(self.text, " !dbg !{SCOPE}");
                self.children(node, extent);
            }
            MetadataReference | SpecializedNode => self.metadata(node, parent),
            MetadataId | GroupId => {
                let is_group = node.kind() == GroupId;
                let namespace =
                    if is_group { Namespace::AttributeGroup } else { Namespace::Metadata };
                let number = self.writer.number(Key::of_token(namespace, node.text()));
                self.put(node.range(), &format!("{}{number}", &node.text()[..1]));
            }
            BlockAddress => self.children(node, Extent::Whole),
            NamedType => {
                let key = Key::of_token(Namespace::Type, node.text());
                self.writer.dependencies.push_back(Dependency {
                    key,
                    name: node.text().into(),
                    extent: Extent::Interface,
                });
                self.put(node.range(), node.text());
            }
            Global => self.global(node, (parent != Name).then_some(extent)),
            Comma if self.text.ends_with('{') => {}
            kind if kind.is_token() => self.put(node.range(), node.text()),
            _ => self.children(node, extent),
        }
    }

    /// Notes bytes that are not UTF-8. All decode alike, so LLVM would take different strings for one.
    fn note_lost_bytes(&mut self, node: Node) {
        use SyntaxKind::*;
        let kind = node.kind();
        if !matches!(kind, StringConstant | MetadataString | Global | NamedType)
            || !node.text().contains(UNDECODED)
        {
            return;
        }
        let writer = &mut *self.writer;
        let is_ambiguous = |namespace| {
            let key = Some(Key::of_token(namespace, node.text()));
            writer.module.items().filter(|item| item.key() == key).nth(1).is_some()
        };
        match kind {
            MetadataString => writer.has_met_broken_metadata = true,
            Global => writer.has_met_lost_byte |= is_ambiguous(Namespace::Global),
            NamedType => writer.has_met_lost_byte |= is_ambiguous(Namespace::Type),
            _ => writer.has_met_lost_byte = true,
        }
    }

    /// Copies a global's name. There is no `extent` where the global is defined.
    fn global(&mut self, node: Node, extent: Option<Extent>) {
        let key = Key::of_token(Namespace::Global, node.text());
        let name = match key.number() {
            Some(number) => format!("@{NUMBERED_PREFIX}{number}"),
            None => node.text().into(),
        };
        self.put(node.range(), &name);
        self.writer.dependencies.extend(extent.map(|extent| Dependency { key, name, extent }));
    }

    fn metadata(&mut self, node: Node, parent: SyntaxKind) {
        let is_reference = node.kind() == SyntaxKind::MetadataReference;
        let key = is_reference.then(|| Key::of_token(Namespace::Metadata, node.text()));
        match key.and_then(|key| self.writer.node(key)) {
            Some(name) => self.put(node.range(), &name),
            None if parent == SyntaxKind::MetadataTuple => self.omit(node),
            None => self.put(node.range(), "!{}"),
        }
    }

    fn keeps(&self, attachment: Node, parent: SyntaxKind) -> bool {
        self.writer.has_metadata
            && match Attachment(attachment).key() {
                "dbg" | "DIAssignID" | "heapallocsite" | "srcloc" => false,
                key => parent != SyntaxKind::Variable || key == "absolute_symbol",
            }
    }

    fn instruction(&mut self, node: Node) {
        let callee = node.children().find(|child| child.kind() == SyntaxKind::Operand);
        let callee = callee.map_or("", Node::text);
        if syntax::literal::is_intrinsic(callee, "llvm.dbg.") {
            self.end = node.range().end();
            return;
        }
        self.children(node, Extent::Interface);
        let Some(body) = self.tagged else { return };
        let Some(id) = body.instruction_at(self.unedited(node.range().start())) else { return };
        let line = tags::line(id);
        let _ = write!(self.text, ", !dbg !DILocation(line: {line}, scope: !{SCOPE})");
        if self.extras.probes
            && syntax::literal::intrinsic(callee).is_some()
            && !node.has_word("musttail")
        {
            self.probe(body, node, &body[id], line);
        }
    }

    /// The offset in the body that an offset in the source comes from.
    fn unedited(&self, offset: TextSize) -> TextSize {
        let before = self.edited.partition_point(|(new, _)| new.start() <= offset);
        match self.edited[..before].last() {
            Some((new, old)) if new.contains(offset) => old.start(),
            Some((new, old)) => old.end() + (offset - new.end()),
            None => offset,
        }
    }

    /// Copies what a `#dbg_value` or a `#dbg_assign` says of a value.
    fn debug_value(&mut self, record: Node) {
        let name = record.child(SyntaxKind::RecordName).map_or("", Node::text);
        let arguments = record.children().filter(|it| !it.kind().is_token()).collect_vec();
        if let ("#dbg_value" | "#dbg_assign", [value, variable, expression, .., location]) =
            (name, &arguments[..])
            && expression.kind() == SyntaxKind::SpecializedNode
        {
            let count = self.variables.len();
            let key = [variable, location].map(|it| it.text().to_owned());
            let number = *self.variables.entry(key).or_insert(count);
            self.text.push_str("\n#dbg_value(");
            self.end = value.range().start();
            match value.kind() {
                SyntaxKind::SpecializedNode => self.children(*value, Extent::Interface),
                _ => self.node(*value, record.kind(), Extent::Interface),
            }
            let _ = write!(
                self.text,
                ", !DILocalVariable(name: \"v{number}\", scope: !{SCOPE}), {}, !DILocation(line: 0, scope: !{SCOPE}))",
                expression.text()
            );
        }
        self.end = record.range().end();
    }

    fn probe(&mut self, body: &Body, node: Node, call: &Instruction, line: u32) {
        // Among typed pointers, a `ptr` would tell the upgrade that the text has been ported.
        let is_typed = || node.descendants().any(|it| it.kind() == SyntaxKind::TypedPointerType);
        let is_plain = match call.ty.scalar() {
            Type::Pointer(_) => !is_typed(),
            scalar => matches!(scalar, Type::Integer(_) | Type::Float(_)),
        };
        if let Some(result) = call.result.filter(|_| is_plain && call.opcode == Opcode::Call) {
            let (ty, name) = (&call.ty, body[result].name.spelling(self.source));
            let tag = format_args!("!dbg !DILocation(line: {line}, column: 1, scope: !{SCOPE})");
            let _ = write!(self.text, "\n%irlens.probe.{line} = freeze {ty} {name}, {tag}");
        }
    }

    /// Leaves out a member of a list, with the comma before it.
    fn omit(&mut self, node: Node) {
        if self.text.ends_with(',') {
            self.text.pop();
        }
        self.end = node.range().end();
    }

    /// Writes `text` for the token at `range`. Any gap before it becomes one space or one line end.
    fn put(&mut self, range: TextRange, text: &str) {
        match &self.source[TextRange::new(self.end, range.start())] {
            "" => {}
            gap => self.text.push(if gap.contains(lines::BREAKS) { '\n' } else { ' ' }),
        }
        self.text.push_str(text);
        self.end = range.end();
    }
}
