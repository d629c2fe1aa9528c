//! Does to a module's text, for a program, what the worker does to the module that it has read.

use std::fmt::Write;

use document::edit::deletion;
use document::{Document, Edit, Module, PlacedItem, decode};
use ir::{Attribute, Entity, Key, Namespace, Triple};
use itertools::Itertools;
use protocol::target::Target;
use protocol::tools::{Input, LINE_TAG, Machine, NODE_TABLE, NUMBERED_PREFIX};
use syntax::flat::{self, Node};
use syntax::{SyntaxKind, literal};

use super::job::{Job, JobError};

/// The variable that refers to every definition, so that passes take each for used elsewhere.
const EXPOSED: &str = "@irlens.exposed";

const CPU_ATTRIBUTES: [&str; 3] = ["target-cpu", "tune-cpu", "target-features"];

/// A module's text, and the edits that are still to be made to it.
pub(super) struct Prepared {
    bytes: Vec<u8>,
    document: Document,
    edits: Vec<Edit>,
    /// What is added at the end.
    tail: String,
}

impl Prepared {
    pub fn new(bytes: &[u8]) -> Self {
        let document = document::parse(&decode(bytes));
        Self { bytes: bytes.into(), document, edits: Vec::new(), tail: String::new() }
    }

    fn items(&self) -> impl Iterator<Item = PlacedItem<'_>> {
        self.document.modules().flat_map(Module::items)
    }

    fn module(&self) -> Option<&Module> {
        self.document.modules().next()
    }

    /// The text to send. It names its file, unless a later line does, and its lines keep their numbers.
    pub fn finish(&self, name: &str) -> Vec<u8> {
        let name = format!("source_filename = \"{}\" ", literal::escape(name.as_bytes()));
        [name.as_bytes(), &Edit::apply(&self.bytes, &self.edits), b"\n", self.tail.as_bytes()]
            .concat()
    }

    /// The flags that choose `target`, as far as the module itself does not.
    pub fn target_flags(&self, target: &Target) -> Vec<String> {
        let own =
            self.module().and_then(Module::triple).filter(|_| target.explicit.triple.is_none());
        let mut target = target.clone();
        target.triple.take_if(|it| own.is_some_and(|own| Triple::new(own) == Triple::new(it)));
        target.flags()
    }

    pub fn machine(&self, target: &Target) -> Machine {
        Machine {
            triple: target.triple.clone().unwrap_or_default(),
            cpu: target.cpu.clone().unwrap_or_default(),
            layout: self.module().and_then(Module::data_layout).unwrap_or_default().into(),
            kept_attributes: !self.is_retargeted(target),
        }
    }

    /// The name that LLVM has for the input's function, without its sigil.
    pub fn function_name(&self, input: &Input) -> Option<String> {
        let function = self.items().filter(|item| item.body().is_some()).nth(input.function?)?;
        Some(bare_name(function.name()?))
    }

    /// The functions that are marked `optnone`.
    pub fn unoptimized_functions(&self) -> Vec<String> {
        let is_marked = |module, item: PlacedItem| {
            let function = item.item().function().filter(|function| function.body.is_some())?;
            let context = document::Context::new(module, item);
            context
                .attributes(&function.attributes)
                .any(|it| it.is("optnone"))
                .then(|| item.name().map(bare_name))?
        };
        self.document
            .modules()
            .flat_map(|module| module.items().filter_map(move |it| is_marked(module, it)))
            .collect()
    }

    /// Drops the attributes that stand in the way of the target that the user chose, and `optnone`
    /// if that is to go.
    pub fn remove_attributes(&mut self, target: &Target, removes_optnone: bool) {
        let is_retargeted = self.is_retargeted(target);
        let must_go = |attribute: &&Attribute| {
            removes_optnone && attribute.is("optnone")
                || is_retargeted && CPU_ATTRIBUTES.iter().any(|key| attribute.text(key).is_some())
        };
        let edits = self.items().flat_map(|item| {
            let (attributes, is_group) = match &item.item().entity {
                Entity::Function(function) => (&function.attributes[..], false),
                Entity::AttributeGroup(attributes) => (&attributes[..], true),
                _ => (&[][..], false),
            };
            let mut ranges = attributes.iter().filter(must_go).map(|it| it.range).collect_vec();
            // LLVM rejects an empty group, but not a missing one.
            if is_group && ranges.len() == attributes.len() {
                ranges = vec![item.entity_range];
            }
            ranges.into_iter().map(move |range| Edit::delete(range + item.start))
        });
        self.edits.extend(edits.collect_vec());
    }

    /// Whether the user chose a CPU, or another architecture than the module's.
    fn is_retargeted(&self, target: &Target) -> bool {
        let architecture = |triple: &str| Triple::normalized(triple).architecture;
        let triples = self.module().and_then(Module::triple).zip(target.explicit.triple.as_deref());
        target.explicit.cpu.is_some()
            || triples.is_some_and(|(own, new)| architecture(own) != architecture(new))
    }

    /// Names the numbered globals and types, which LLVM would number afresh.
    pub fn name_numbered(&mut self) {
        let edits = self.items().flat_map(|item| {
            let names = item.item().definition.iter().chain(&item.item().references);
            let numbered = names
                .filter(|it| matches!(it.key.namespace(), Namespace::Global | Namespace::Type));
            numbered.filter(|it| it.key.number().is_some()).map(move |name| {
                let token = &item.item().text()[name.range];
                Edit::replace(
                    name.range + item.start,
                    format!("{}{}", &token[..1], bare_name(token)),
                )
            })
        });
        self.edits.extend(edits.collect_vec());
    }

    /// Keeps passes from changing how one function sees the rest of the module.
    pub fn expose_globals(&mut self) -> Result<(), JobError> {
        if self.module().is_some_and(|module| module.evidence().is_typed()) {
            let reason =
                "with typed pointers, your own LLVM can run passes only on the whole module";
            return Err(JobError::Refused(reason.into()));
        }
        let is_special = |item: &PlacedItem| item.name().and_then(literal::intrinsic).is_some();
        let symbols = self.items().filter(|item| !is_special(item));
        let symbols = symbols
            .filter_map(|item| Some((&item.item().entity.symbol()?.ty, item.item().name()?)))
            .collect_vec();
        let types = symbols.iter().map(|(ty, _)| ty).join(", ");
        let spell = |name: &str| {
            format!("@{}", if is_numbered(name) { bare_name(name) } else { name[1..].into() })
        };
        let values = symbols.iter().map(|(ty, name)| format!("{ty} {}", spell(name))).join(", ");
        let _ = writeln!(self.tail, "{EXPOSED} = global {{ {types} }} {{ {values} }}");
        // A constructor that is evaluated here would still run in the file.
        let constructors = self
            .module()
            .and_then(|it| it.lookup(Key::named(Namespace::Global, b"llvm.global_ctors")));
        let removal = constructors.map(|item| deletion::entity(&item).moved(item.start));
        self.edits
            .retain(|edit| removal.as_ref().is_none_or(|it| !it.range.contains_range(edit.range)));
        self.edits.extend(removal);
        Ok(())
    }

    /// Lists the numbered nodes in [`NODE_TABLE`], and gives their numbers.
    pub fn list_nodes(&mut self) -> Vec<u32> {
        // The printer writes an expression in place, even one that the file has numbered.
        let is_expression = |item: &PlacedItem| {
            let head = syntax::parse_head(item.text());
            head.root()
                .descendants()
                .any(|it| it.kind() == SyntaxKind::MetadataName && it.text() == "!DIExpression")
        };
        let nodes = self
            .items()
            .filter(|item| matches!(item.entity, Entity::Metadata(_)) && !is_expression(item));
        let numbers = nodes.filter_map(|node| node.key()?.number()?.try_into().ok()).collect_vec();
        let _ = writeln!(
            self.tail,
            "!{NODE_TABLE} = !{{{}}}",
            numbers.iter().map(|it: &u32| format!("!{it}")).join(", ")
        );
        numbers
    }

    /// The module with its line tags as its only debug info, which yields `.loc` directives.
    pub fn with_tags_as_locations(job: &Job, text: &[u8]) -> Result<Self, JobError> {
        let mut prepared = Self::new(text);
        if prepared
            .module()
            .and_then(|it| it.lookup(Key::named(Namespace::Metadata, b"llvm.dbg.cu")))
            .is_some()
        {
            prepared.name_numbered();
            let arguments = ["-S", "-strip-debug"].map(String::from);
            prepared = Self::new(&job.run("opt", &arguments, &prepared.finish(""))?.stdout);
        }
        prepared.locate_instructions();
        Ok(prepared)
    }

    fn locate_instructions(&mut self) {
        let Some(module) = self.module() else { return };
        let numbers = self
            .items()
            .filter(|it| matches!(it.entity, Entity::Metadata(_)))
            .filter_map(|it| it.key()?.number());
        let file = numbers.max().map_or(0, |last| last + 1);
        let (unit, version) = (file + 1, file + 2);
        let mut tail = format!(
            "!{file} = !DIFile(filename: \"irlens\", directory: \"\")\n!llvm.dbg.cu = !{{!{unit}}}\n\
             !{unit} = distinct !DICompileUnit(language: DW_LANG_C, file: !{file}, emissionKind: LineTablesOnly)\n"
        );
        let is_version = |item: PlacedItem| {
            matches!(&item.entity, Entity::Metadata(values) if values.len() == 2)
                && item.first_string().is_some_and(|name| name == "Debug Info Version")
        };
        if !self.items().any(is_version) {
            let flag = "!{i32 2, !\"Debug Info Version\", i32 3}";
            let _ = writeln!(tail, "!llvm.module.flags = !{{!{version}}}\n!{version} = {flag}");
        }
        let mut edits = Vec::new();
        let functions =
            self.items().filter_map(|item| Some((item, item.item().body()?.range.start())));
        for ((item, body), scope) in functions.zip(version + 1..) {
            let _ = writeln!(
                tail,
                "!{scope} = distinct !DISubprogram(name: \"f\", file: !{file}, \
                 type: !DISubroutineType(types: !{{}}), spFlags: DISPFlagDefinition, unit: !{unit})"
            );
            edits.push(Edit::insert(item.start + body, format!("!dbg !{scope} ")));
            let tree = item.parse();
            let tags = tree.root().descendants().filter(|it| it.kind() == SyntaxKind::Attachment);
            edits.extend(tags.filter(|&it| flat::Attachment(it).key() == LINE_TAG).map(|tag| {
                let line = tagged_line(module, tag).unwrap_or(0);
                Edit::replace(
                    tag.range() + item.start,
                    format!("!dbg !DILocation(line: {line}, scope: !{scope})"),
                )
            }));
        }
        self.edits.extend(edits);
        self.tail += &tail;
    }
}

/// The line in a tag, which holds its node or names it.
fn tagged_line(module: &Module, tag: Node) -> Option<i128> {
    let Some(name) = tag.child(SyntaxKind::MetadataReference) else {
        return literal::integer(
            tag.descendants().find(|it| it.kind() == SyntaxKind::Integer)?.text(),
        );
    };
    match &module.lookup(Key::of_token(Namespace::Metadata, name.text()))?.entity {
        Entity::Metadata(values) => values.first()?.integer(),
        _ => None,
    }
}

fn is_numbered(token: &str) -> bool {
    matches!(literal::name(token), literal::Spelling::Number(_))
}

/// A name without its sigil and quotes. A number gets the name of [`Prepared::name_numbered`].
pub(super) fn bare_name(token: &str) -> String {
    match literal::name(token) {
        literal::Spelling::Number(number) => format!("{NUMBERED_PREFIX}{number}"),
        literal::Spelling::Text(name) => String::from_utf8_lossy(&name).into(),
    }
}
