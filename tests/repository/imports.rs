//! Imports go one way between the folders of each crate. Cargo sees to it between crates.
//!
//! At each depth the sibling modules form a graph, with an edge wherever something in one names
//! something defined in another. Files may name one another, but no cycle may include a folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use itertools::Itertools;
use proc_macro2::{Spacing, TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Item, UseTree};
use testing::{Project, repository_path};

/// The names in a path, such as a module's from the root of its crate.
type Segments = Vec<String>;

/// The name under which a glob import is kept.
const GLOB: &str = "*";
/// How many imports are followed for one path. Only imports that name one another go deeper.
const MAX_DEPTH: usize = 8;

#[derive(Default)]
struct Module {
    is_folder: bool,
    /// The names of the items that it defines.
    definitions: BTreeSet<String>,
    /// Each imported name, with its path as written.
    imports: Vec<(String, Segments)>,
    /// The paths that it uses, as written. A re-export is no use.
    paths: Vec<Segments>,
}

impl Module {
    fn add_imports(&mut self, prefix: &[String], tree: &UseTree, is_use: bool) {
        let with = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        let (name, path) = match tree {
            UseTree::Path(it) => return self.add_imports(&with(&it.ident), &it.tree, is_use),
            UseTree::Group(group) => {
                return group.items.iter().for_each(|it| self.add_imports(prefix, it, is_use));
            }
            UseTree::Name(it) if it.ident == "self" => {
                (prefix[prefix.len() - 1].clone(), prefix.into())
            }
            UseTree::Name(it) => (it.ident.to_string(), with(&it.ident)),
            UseTree::Rename(it) => (it.rename.to_string(), with(&it.ident)),
            UseTree::Glob(_) => (GLOB.into(), prefix.into()),
        };
        self.paths.extend(is_use.then(|| path.clone()));
        self.imports.push((name, path));
    }

    /// Notes the paths in a macro's tokens, which `syn` does not parse.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let (mut path, mut is_continued) = (Segments::new(), false);
        for token in tokens {
            match token {
                TokenTree::Ident(name) => {
                    if !std::mem::take(&mut is_continued) {
                        self.paths.extend((path.len() > 1).then(|| path.clone()));
                        path.clear();
                    }
                    path.push(name.to_string());
                }
                TokenTree::Punct(it) if it.as_char() == ':' => {
                    is_continued |= it.spacing() == Spacing::Joint;
                }
                TokenTree::Group(group) => self.add_tokens(group.stream()),
                _ => is_continued = false,
            }
        }
        self.paths.extend((path.len() > 1).then_some(path));
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_imports(&[], &item.tree, matches!(item.vis, syn::Visibility::Inherited));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.paths.push(path.segments.iter().map(|it| it.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.add_tokens(call.tokens.clone());
        visit::visit_macro(self, call);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}
}

#[derive(Default)]
struct Crate(BTreeMap<Segments, Module>);

impl Crate {
    fn read(source: &Path) -> Self {
        let mut this = Self::default();
        this.add_module(Segments::new(), &source.join("lib.rs"), source);
        this
    }

    /// Reads the module in `file`, and its children in `folder`. Inline modules hold only tests.
    fn add_module(&mut self, name: Segments, file: &Path, folder: &Path) {
        let syntax = syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap();
        let mut module = Module { is_folder: folder.is_dir(), ..Module::default() };
        module.visit_file(&syntax);
        module.definitions.extend(syntax.items.iter().filter_map(defined_name));
        for item in &syntax.items {
            if let Item::Mod(syn::ItemMod { ident, content: None, .. }) = item {
                let folder = folder.join(ident.to_string());
                let files = [folder.with_extension("rs"), folder.join("mod.rs")];
                let file = files.iter().find(|file| file.exists()).expect("the module has a file");
                self.add_module([&name[..], &[ident.to_string()]].concat(), file, &folder);
            }
        }
        self.0.insert(name, module);
    }

    /// The module that a path names or that defines what it names, if that is in this crate.
    fn resolve(&self, from: &[String], path: &[String], depth: usize) -> Option<Segments> {
        let module = self.0.get(from).filter(|_| depth < MAX_DEPTH)?;
        let Some((first, rest)) = path.split_first() else { return Some(from.into()) };
        let child = [from, std::slice::from_ref(first)].concat();
        let follow = |import: &Segments, rest: &[String]| {
            self.resolve(from, &[import, rest].concat(), depth + 1)
        };
        match first.as_str() {
            "crate" => self.resolve(&[], rest, depth),
            "self" => self.resolve(from, rest, depth),
            "super" => self.resolve(from.split_last()?.1, rest, depth),
            // What a macro defines is not seen, and is taken to be in the module that the path ends in.
            _ if self.0.contains_key(&child) => self.resolve(&child, rest, depth).or(Some(child)),
            _ if module.definitions.contains(first) => Some(from.into()),
            _ => module.imports.iter().find_map(|(name, import)| match name.as_str() {
                GLOB => follow(import, path),
                _ if name == first => follow(import, rest),
                _ => None,
            }),
        }
    }

    /// The edges between siblings, each with one of the imports that make it. What a folder's own
    /// file holds counts as a sibling of the folder's modules, and is named `mod`.
    fn edges(&self) -> BTreeMap<(Segments, Segments), String> {
        let mut edges = BTreeMap::new();
        for (from, module) in &self.0 {
            for path in &module.paths {
                let Some(to) = self.resolve(from, path, 0).filter(|to| to != from) else {
                    continue;
                };
                let shared = from.iter().zip(&to).take_while(|(one, other)| one == other).count();
                let sibling = |name: &Segments| {
                    [&name[..shared], &[name.get(shared).cloned().unwrap_or("mod".into())]].concat()
                };
                let reason = format!("`{}` uses `{}`", from.join("::"), path.join("::"));
                edges.entry((sibling(from), sibling(&to))).or_insert(reason);
            }
        }
        edges
    }

    /// The shortest cycle through each folder that is in one, as the imports that make it.
    fn cycles(&self) -> Vec<String> {
        let edges = self.edges();
        let cycle = |folder: &Segments| {
            let mut routes = BTreeMap::from([(folder, Vec::new())]);
            let mut queue = std::collections::VecDeque::from([folder]);
            while let Some(current) = queue.pop_front() {
                for ((_, to), reason) in edges.iter().filter(|((from, _), _)| from == current) {
                    let route = [&routes[current][..], &[reason]].concat();
                    if to == folder {
                        return Some(format!(
                            "{}: {}",
                            folder.join("/"),
                            route.iter().join(", and ")
                        ));
                    }
                    routes.entry(to).or_insert_with(|| {
                        queue.push_back(to);
                        route
                    });
                }
            }
            None
        };
        self.0.iter().filter(|(_, it)| it.is_folder).filter_map(|(name, _)| cycle(name)).collect()
    }
}

fn defined_name(item: &Item) -> Option<String> {
    let name = match item {
        Item::Const(it) => &it.ident,
        Item::Enum(it) => &it.ident,
        Item::Fn(it) => &it.sig.ident,
        Item::Macro(it) => it.ident.as_ref()?,
        Item::Static(it) => &it.ident,
        Item::Struct(it) => &it.ident,
        Item::Trait(it) => &it.ident,
        Item::Type(it) => &it.ident,
        _ => return None,
    };
    Some(name.to_string())
}

#[test]
fn no_cycle_includes_a_folder() {
    let analysis = fs::read_dir(repository_path("analysis")).unwrap().map(|it| it.unwrap().path());
    let crates = analysis.chain(["syntax", "llvm", "server", "tests/support"].map(repository_path));
    let mut cycles = Vec::new();
    for source in crates.map(|folder| folder.join("src")).sorted() {
        let found = Crate::read(&source).cycles();
        cycles.extend(found.iter().map(|cycle| format!("{}/{cycle}", source.display())));
    }
    assert!(cycles.is_empty(), "imports go both ways:\n{}", cycles.join("\n"));
}

#[test]
fn a_cycle_is_found_through_a_re_export_and_in_a_macro() {
    let cycles = |low: &str| {
        let project = Project::new()
            .with("lib.rs", "mod outer; pub use outer::high::High;")
            .with("outer/mod.rs", "pub mod high; mod low;")
            .with("outer/high.rs", "use super::low::{self}; pub struct High(low::Low);")
            .with("outer/low/mod.rs", "mod inner; pub use inner::*;")
            .with("outer/low/inner.rs", format!("pub struct Low; {low}"));
        Crate::read(&project.path("")).cycles()
    };
    assert_eq!(cycles("use std::fmt;"), [""; 0]);
    for low in ["use crate::High;", "fn f() { vec![super::super::high::High]; }"] {
        let [cycle] = &cycles(low)[..] else { panic!("there is not one cycle with {low}") };
        assert!(cycle.starts_with("outer/low: `outer::low::inner` uses"), "{cycle}");
    }
}
