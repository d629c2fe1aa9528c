//! An item's rowan tree, which is built on demand and kept only while it is in use.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use syntax::ast::AstNode;
use syntax::{GreenNode, Ir, NodeExt, SyntaxKind, SyntaxNode, SyntaxToken, TextRange, TextSize};

use super::Item;

/// How many trees each thread keeps: that of the item that it works on, and a few that it consults.
const TREES_PER_THREAD: usize = 8;

thread_local! {
    /// The trees that this thread has used, the latest first. With one list for all threads, they
    /// could evict each other's trees between the fixes of one function.
    static RECENT_TREES: RefCell<VecDeque<Arc<GreenNode>>> = RefCell::default();
}

/// An item's tree, for as long as some thread has it among its recent ones.
#[derive(Debug, Default)]
pub(super) struct CachedTree(Mutex<Weak<GreenNode>>);

impl CachedTree {
    fn get_or_build(&self, build: impl FnOnce() -> GreenNode) -> GreenNode {
        let mut cached = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let tree = cached.upgrade().unwrap_or_else(|| Arc::new(build()));
        *cached = Arc::downgrade(&tree);
        RECENT_TREES.with_borrow_mut(|recent| {
            recent.retain(|other| !Arc::ptr_eq(other, &tree));
            recent.push_front(Arc::clone(&tree));
            recent.truncate(TREES_PER_THREAD);
        });
        GreenNode::clone(&tree)
    }
}

impl Item {
    /// The root of the item's rowan tree. The first call parses the item, so a rule should call
    /// this only once it has something to report.
    pub fn syntax(&self) -> SyntaxNode {
        SyntaxNode::new_root(self.derived().tree.get_or_build(|| self.parse().green()))
    }

    /// The innermost `N` that holds `range`. This leads from the IR to the tree, since each
    /// instruction and operand has a range.
    pub fn node_at<N: AstNode<Language = Ir>>(&self, range: TextRange) -> Option<N> {
        self.syntax().covering(range)
    }

    /// The ranges of the comments that lie wholly in `range`. Every fix of a file needs them after
    /// every edit, so they are kept.
    #[expect(clippy::disallowed_methods, reason = "a tree would cost ten times as much")]
    pub fn comment_ranges(&self, range: TextRange) -> impl Iterator<Item = TextRange> {
        let all = self.derived().comments.get_or_init(|| syntax::comments(self.text()).collect());
        let first = all.partition_point(|comment| comment.start() < range.start());
        all[first..].iter().copied().take_while(move |comment| comment.end() <= range.end())
    }

    /// The item's comments, in the order of the text.
    pub fn comments(&self) -> impl Iterator<Item = SyntaxToken> + use<> {
        self.comments_in(TextRange::up_to(TextSize::of(self.text())))
    }

    /// The comments that lie wholly in `range`. Where none can start, no tree is built.
    pub fn comments_in(&self, range: TextRange) -> impl Iterator<Item = SyntaxToken> + use<> {
        let bytes = &self.text().as_bytes()[Range::<usize>::from(range)];
        let tokens = memchr::memchr2(b';', b'/', bytes).map(|_| self.syntax().tokens_in(range));
        tokens.into_iter().flatten().filter(move |token| {
            token.kind() == SyntaxKind::Comment && range.contains_range(token.text_range())
        })
    }

    /// The text with spaces in place of its comments, so that code can be copied without them.
    pub fn code(&self) -> String {
        let mut code = self.text().to_owned();
        for comment in self.comments() {
            let spaces = " ".repeat(comment.text().len());
            code.replace_range(Range::<usize>::from(comment.text_range()), &spaces);
        }
        code
    }
}
