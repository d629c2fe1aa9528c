//! Finds the items of a large text on every core.

use syntax::{Piece, TextRange, TextSize};

/// The size from which a text is halved, to be split on two cores.
const LARGE: usize = 1 << 20;

/// The same as [`syntax::split`].
pub(super) fn split(text: &str) -> Vec<Piece> {
    by_halves(text, LARGE)
}

fn by_halves(text: &str, large: usize) -> Vec<Piece> {
    let Some(cut) = (text.len() >= large).then(|| item_line_after_middle(text)).flatten() else {
        return syntax::split(text);
    };
    let (before, after) = text.split_at(cut.into());
    let (mut pieces, later) = rayon::join(|| by_halves(before, large), || by_halves(after, large));
    // No string crosses such a line, but a block comment may.
    if pieces.iter().any(|piece| piece.is_open) {
        return syntax::split(text);
    }
    // The comments before the cut belong to the item after it, so the seam is split again.
    let anchor = pieces.iter().rposition(|piece| piece.is_anchor).unwrap_or(0);
    let seam = TextRange::new(pieces[anchor].range.start(), cut + later[0].range.end());
    let moved = |by: TextSize| move |piece: &Piece| Piece { range: piece.range + by, ..*piece };
    pieces.truncate(anchor);
    pieces.extend(syntax::split(&text[seam]).iter().map(moved(seam.start())));
    pieces.extend(later[1..].iter().map(moved(cut)));
    pieces
}

/// The start of a line that plainly begins an item.
#[expect(clippy::disallowed_methods, reason = "the text is not split into items yet")]
fn item_line_after_middle(text: &str) -> Option<TextSize> {
    let middle = text.floor_char_boundary(text.len() / 2);
    let mut lines = syntax::lines::with_ends(&text[middle..]).skip(1);
    let line = lines.find(|line| line.starts_with(['d', '@', '!']) && syntax::starts_item(line))?;
    Some(syntax::range_in(text, line).start())
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn halves_give_the_pieces_of_the_whole() {
        let lines = [
            "define void @f() {\n",
            "  @x = add i8 1, 2\n",
            "}\n",
            "; a comment\n",
            "@a = global i8 0 !0 = !{}\n",
            "@s = constant c\"open\n",
            "\"\n",
            "/* open\n",
            "*/ %t = type {}\n",
            "!1 =\n",
            "internal global i8 0\n",
        ];
        for chosen in std::iter::repeat_n(lines, 4).multi_cartesian_product() {
            for text in [chosen.concat(), chosen.concat().repeat(2)] {
                assert_eq!(by_halves(&text, 1), syntax::split(&text), "{text}");
            }
        }
    }
}
