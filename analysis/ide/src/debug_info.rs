//! Where in the source a piece of IR comes from.

use std::fmt;

use document::{Context, Module};
use ir::{Attachment, AttachmentKind, Key, Namespace};
use syntax::flat::{self, Node, SpecializedNode, Tree};
use syntax::{SyntaxKind, TextRange, TextSize};

/// Scopes and inlined calls chain, and in a broken file the chain can be a cycle.
const LONGEST_CHAIN: usize = 64;

/// A specialized node, apart from its tree.
pub struct Record {
    pub class: String,
    fields: Vec<(String, String)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceFile {
    pub name: String,
    pub directory: String,
    /// The whole source, where the compiler embedded it.
    pub text: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourcePlace {
    pub file: SourceFile,
    /// From 1, with 0 for none.
    pub line: u32,
    pub column: u32,
}

impl Record {
    pub fn of(module: &Module, key: Key) -> Option<Self> {
        let item = module.lookup(key)?;
        Some(Self::new(item.parse().entity()?.first()?))
    }

    pub fn new(node: SpecializedNode) -> Self {
        let field = |field: flat::Field| {
            let value = field.string().or_else(|| Some(field.children().nth(1)?.text().into()));
            Some((field.key().into(), value?))
        };
        Self { class: node.class().into(), fields: node.all().filter_map(field).collect() }
    }

    pub fn text(&self, field: &str) -> Option<&str> {
        self.fields.iter().find(|(key, _)| key == field).map(|(_, value)| value.as_str())
    }

    pub fn number(&self, field: &str) -> Option<u32> {
        self.text(field)?.parse().ok()
    }

    pub fn key(&self, field: &str) -> Option<Key> {
        let name = self.text(field).filter(|name| name.starts_with('!'))?;
        Some(Key::of_token(Namespace::Metadata, name))
    }

    pub fn follow(&self, module: &Module, field: &str) -> Option<Self> {
        Self::of(module, self.key(field)?)
    }

    /// What `field` leads to, what that one's `field` leads to, and so on.
    pub fn chain<'a>(
        &self,
        module: &'a Module,
        field: &'a str,
    ) -> impl Iterator<Item = Self> + use<'a> {
        let next = move |record: &Self| record.follow(module, field);
        std::iter::successors(next(self), next).take(LONGEST_CHAIN)
    }

    /// Its own file, or else that of the nearest scope that has one.
    pub fn file(&self, module: &Module) -> Option<SourceFile> {
        let own = |record: &Self| record.follow(module, "file");
        let file =
            own(self).or_else(|| self.chain(module, "scope").find_map(|scope| own(&scope)))?;
        Some(SourceFile {
            name: file.text("filename")?.into(),
            directory: file.text("directory").unwrap_or_default().into(),
            text: file.text("source").filter(|text| !text.is_empty()).map(String::from),
        })
    }

    pub fn place(&self, module: &Module) -> Option<SourcePlace> {
        let (line, column) = (self.number("line")?, self.number("column").unwrap_or(0));
        Some(SourcePlace { file: self.file(module)?, line, column })
    }

    /// The name of the source function that it is in.
    pub fn function(&self, module: &Module) -> Option<String> {
        let function = self.chain(module, "scope").find(|scope| scope.class == "DISubprogram")?;
        function.text("name").map(String::from)
    }
}

impl SourceFile {
    pub fn base_name(&self) -> &str {
        self.name.rsplit(['/', '\\']).next().unwrap_or_default()
    }
}

impl fmt::Display for SourcePlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.name, self.line)?;
        if self.column > 0 { write!(f, ":{}", self.column) } else { Ok(()) }
    }
}

/// The node that `!dbg` names, among `attachments`.
pub fn attached(attachments: &[Attachment]) -> Option<Key> {
    attachments.iter().find(|attachment| attachment.is(AttachmentKind::Debug))?.node()
}

/// The debug info behind the token at `offset`, with that token's range: behind `!dbg`, a debug
/// record's name, a node's class or a node's number.
pub fn at(context: &Context, tree: &Tree, offset: TextSize) -> Option<(TextRange, Record)> {
    let path = tree.path(offset - context.item.start);
    let [.., parent, token] = path[..] else { return None };
    let module = context.module;
    let resolve = |node: Node| match node.kind() {
        SyntaxKind::SpecializedNode => Some(Record::new(SpecializedNode(node))),
        _ => Record::of(module, Key::of_token(Namespace::Metadata, node.text())),
    };
    let record = match (parent.kind(), token.kind()) {
        (_, SyntaxKind::MetadataId) => resolve(token)?,
        (SyntaxKind::SpecializedNode, SyntaxKind::MetadataName) => resolve(parent)?,
        (SyntaxKind::Attachment, SyntaxKind::MetadataName) => resolve(parent.children().nth(1)?)?,
        (_, SyntaxKind::RecordName) => {
            let mut records = parent.children_of(SyntaxKind::MetadataReference).filter_map(resolve);
            records.find(|record| record.text("name").is_some())?
        }
        _ => return None,
    };
    let variable = record.follow(module, "var");
    Some((token.range() + context.item.start, variable.unwrap_or(record)))
}

/// The source variables that debug records say the value of this name holds or points to.
pub fn variables(context: &Context, tree: &Tree, name: Key) -> Vec<Record> {
    let describes = |record: &Node| {
        let first = record.children().find(|child| !child.kind().is_token());
        let mut names = first.into_iter().flat_map(Node::descendants);
        names.any(|used| {
            used.kind() == SyntaxKind::LocalReference
                && Key::of_token(Namespace::Local, used.text()) == name
        })
    };
    let records = tree.root().descendants().filter(|node| node.kind() == SyntaxKind::DebugRecord);
    let keys = records.filter(describes).filter_map(|record| {
        Some(Key::of_token(
            Namespace::Metadata,
            record.child(SyntaxKind::MetadataReference)?.text(),
        ))
    });
    itertools::Itertools::unique(keys).filter_map(|key| Record::of(context.module, key)).collect()
}
