//! The nodes of debug info.

use std::fmt;

use document::Module;
use ir::{Attachment, AttachmentKind, Key, Namespace};
use serde::{Deserialize, Serialize};
use syntax::NodeExt;
use syntax::ast::{self, AstNode};

/// Scopes and inlined calls chain, and in a broken file the chain can be a cycle.
const MAX_CHAIN_LENGTH: usize = 64;

/// The class and the fields of a node of debug info, such as `!DILocation(…)`.
pub struct DebugNode {
    pub class: String,
    fields: Vec<(String, String)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceFile {
    pub name: String,
    pub directory: String,
    /// The whole source, where the compiler embedded it.
    #[serde(skip)]
    pub text: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceLocation {
    pub file: SourceFile,
    /// The line, from 1, or 0 for none.
    pub line: u32,
    pub column: u32,
}

impl DebugNode {
    pub fn of(module: &Module, key: Key) -> Option<Self> {
        // One query follows many nodes. Caching their trees would evict that of the function.
        let root = module.lookup(key)?.parse().syntax();
        Self::new(&root.first::<ast::Entity>()?.syntax().first()?)
    }

    pub fn new(node: &ast::SpecializedNode) -> Option<Self> {
        let field = |field: ast::Field| {
            let value = field.string().or_else(|| Some(field.value()?.to_string()));
            Some((field.key(), value?))
        };
        let class = node.class()?.text().trim_start_matches('!').into();
        Some(Self { class, fields: node.fields().filter_map(field).collect() })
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
        let next = move |node: &Self| node.follow(module, field);
        std::iter::successors(next(self), next).take(MAX_CHAIN_LENGTH)
    }

    /// The node's own file, or else that of the nearest scope that has one.
    pub fn file(&self, module: &Module) -> Option<SourceFile> {
        let own = |node: &Self| node.follow(module, "file");
        let file =
            own(self).or_else(|| self.chain(module, "scope").find_map(|scope| own(&scope)))?;
        Some(SourceFile {
            name: file.text("filename")?.into(),
            directory: file.text("directory").unwrap_or_default().into(),
            text: file.text("source").filter(|text| !text.is_empty()).map(String::from),
        })
    }

    pub fn location(&self, module: &Module) -> Option<SourceLocation> {
        let (line, column) = (self.number("line")?, self.number("column").unwrap_or(0));
        Some(SourceLocation { file: self.file(module)?, line, column })
    }

    /// The name of the source function that the node is in.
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

impl fmt::Display for SourceLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.name, self.line)?;
        if self.column > 0 { write!(f, ":{}", self.column) } else { Ok(()) }
    }
}

/// The node that `!dbg` names, among `attachments`.
pub fn attached(attachments: &[Attachment]) -> Option<Key> {
    attachments.iter().find(|attachment| attachment.is(AttachmentKind::Debug))?.node()
}
