//! What is said about a merge.

use std::fmt;

use document::wording::{counted, listed, quote};
use document::{Applicability, Edit, Fix};
use ir::{LayoutSource, Operand};
use itertools::Itertools;
use protocol::coalescing::Cost;

use super::access::Access;
use super::findings::Finding;
use super::plan::{Constraints, MergeKind, Plan};
use super::rewrite::{Form, Writer};
use super::{CoalesceContext, Merge, access, tbaa};
use crate::pressure::Registers;
use crate::source::SourcePlace;

/// What the back end makes of a merge and the few lines around it.
#[derive(Clone, Debug)]
pub(super) struct Gain {
    kind: MergeKind,
    /// The machine accesses of the merged fields alone, before and after.
    accesses: [u32; 2],
    /// The machine instructions of the merge and the code around it, before and after.
    instructions: [u32; 2],
    target: String,
}

impl Gain {
    /// The gain between two costs, or none if the merge saves no access.
    pub fn new(cx: &CoalesceContext, plan: &Plan, before: Cost, after: Cost) -> Option<Self> {
        let (own, wide): (fn(Cost) -> u32, u32) = match plan.kind {
            MergeKind::Loads => (|cost| cost.loads, 1),
            MergeKind::Stores => (|cost| cost.stores, 1),
            MergeKind::Copy => (Cost::accesses, 2),
        };
        let saved =
            |count: fn(Cost) -> u32| count(before).checked_sub(count(after)).filter(|&it| it > 0);
        let (saved_own, saved) = (saved(own)?, saved(Cost::accesses)?);
        // A vector of constants adds a load, which counts against the stores that it saves.
        let narrow = wide * plan.pieces.len() as u32 + saved_own;
        Some(Self {
            kind: plan.kind,
            accesses: [narrow, narrow - saved.min(saved_own)],
            instructions: [before.instructions, after.instructions],
            target: Registers::estimated(cx.context).target,
        })
    }

    /// The number of machine accesses that the merge saves.
    pub fn saved(&self) -> u32 {
        self.accesses[0] - self.accesses[1]
    }

    /// Shifts and shuffles can take longer than the accesses that they replace. One access less
    /// pays for none, or every pair of fields would earn a hint; more pay for two.
    pub fn is_worthwhile(&self) -> bool {
        let affordable = if self.saved() > 1 { 2 } else { 0 };
        self.instructions[1] <= self.instructions[0] + affordable
    }
}

impl fmt::Display for Gain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = noun([self.kind]);
        let ([narrow, wide], [before, after], target) =
            (self.accesses, self.instructions, &self.target);
        write!(f, "{narrow} {noun} become {wide} on {target}, and the code around them ")?;
        if before == after {
            write!(f, "stays at {}", counted(after, "instruction"))
        } else {
            write!(f, "goes from {} to {after}", counted(before, "instruction"))
        }
    }
}

fn noun(kinds: impl IntoIterator<Item = MergeKind>) -> &'static str {
    match kinds.into_iter().all_equal_value() {
        Ok(MergeKind::Loads) => "loads",
        Ok(MergeKind::Stores) => "stores",
        _ => "accesses",
    }
}

impl<'a> CoalesceContext<'a> {
    /// What can be merged and where, what blocks it, and what that gains.
    pub(super) fn describe(&self, Finding { merges, effect, obstacle }: &Finding<'a>) -> String {
        let first = &merges[0];
        let place = SourcePlace::of_instruction(self.context, first.plan.span().0);
        let place = place.map(|place| format!(" at {place}")).unwrap_or_default();
        let others = match merges.len() - 1 {
            0 => String::new(),
            count => format!(", with {} nearby", counted(count, "more merge")),
        };
        let blocked = obstacle.as_ref().map(|it| format!(", but {}. Otherwise", it.cause));
        let [narrow, wide] =
            [0, 1].map(|side| merges.iter().map(|it| it.gain.accesses[side]).sum::<u32>());
        format!(
            "{}{place}{others}{} {narrow} {} become {wide} on {}, and {effect}",
            self.proposal(&first.plan),
            blocked.as_deref().unwrap_or(":"),
            noun(merges.iter().map(|merge| merge.plan.kind)),
            first.gain.target,
        )
    }

    /// The plan in words, as in "fields 0 and 1 of `%pair` can be loaded at once".
    pub(super) fn proposal(&self, plan: &Plan<'a>) -> String {
        let members = plan.pieces.iter().flat_map(|piece| piece.members()).copied().collect_vec();
        let verb = match plan.kind {
            MergeKind::Loads => "loaded",
            MergeKind::Stores => "stored",
            MergeKind::Copy => "copied",
        };
        let how = match plan.pieces.len() {
            1 => "at once".into(),
            count => format!("in {count} pieces"),
        };
        format!(
            "{} can be {verb} {how}",
            self.fields(&members).unwrap_or_else(|| self.bytes(&members))
        )
    }

    fn fields(&self, members: &[Access<'a>]) -> Option<String> {
        let (ty, start) = access::enclosing_struct(&self.layout, members)?;
        let index = |it: &Access| Some(self.layout.field_at(ty, (it.offset - start) as u64)?.index);
        let indices = members.iter().map(index).dedup().collect::<Option<Vec<_>>>()?;
        let fields = match &indices[..] {
            [] => return None,
            [only] => format!("parts of field {only}"),
            [first, _, .., last] if last - first + 1 == indices.len() => {
                format!("fields {first} to {last}")
            }
            all => format!("fields {}", listed(all, "and")),
        };
        Some(format!("{fields} of {}", quote(ty)))
    }

    fn bytes(&self, members: &[Access<'a>]) -> String {
        let (first, last) = (&members[0], &members[members.len() - 1]);
        match tbaa::tagged_struct(self.context, members) {
            Some((name, start)) => {
                let (first, last) = (first.offset - start, last.end() - start - 1);
                format!("bytes {first} to {last} of {}", quote(name))
            }
            None => self.byte_range(first, first.offset, last.end()),
        }
    }

    /// Bytes in words, counted from the base of `access` if that is a fixed distance away, and else
    /// from its pointer.
    fn byte_range(&self, access: &Access<'a>, start: i64, end: i64) -> String {
        let address = self.layout.address(access.pointer);
        let (origin, pointer) = match address.constant_offset() {
            Some(0..) => (0, address.base),
            _ => (access.offset, access.pointer),
        };
        let written = || quote(self.context.text(pointer.range));
        let pointer = pointer.value().map_or_else(written, |it| self.variables().quoted(it));
        match (start - origin, end - origin - 1) {
            (first, last) if first == last => format!("byte {first} at {pointer}"),
            (first, last) => format!("bytes {first} to {last} at {pointer}"),
        }
    }

    /// The edits that make the merges, in the order of the text.
    pub(super) fn merged(&self, merges: &[Merge<'a>], constraints: Constraints) -> Vec<Edit> {
        let spell = |operand: &Operand| self.context.text(operand.range).to_owned();
        let writer = Writer::new(self, constraints, &spell).for_file();
        self.edits(writer.plans(merges.iter().map(|merge| (&merge.plan, merge.form))))
    }

    pub(super) fn fix(&self, finding: &Finding<'a>, constraints: Constraints) -> Fix {
        let merges = &finding.merges;
        let pieces = merges.iter().flat_map(|merge| &merge.plan.pieces);
        let readable = pieces.filter_map(|piece| {
            let bytes = constraints.assumed(piece)?;
            Some(self.byte_range(&piece.loads[0], bytes.start, bytes.end))
        });
        let readable = readable.unique().collect_vec();
        let readable =
            (!readable.is_empty()).then(|| format!("{} can be read", listed(&readable, "and")));
        let layout = self.assumes_layout().then(|| {
            format!("the data layout is that of {}", Registers::estimated(self.context).target)
        });
        let speed =
            finding.effect.is_slower().then(|| "fewer accesses outweigh the added cycles".into());
        let assumptions = readable.into_iter().chain(layout).chain(speed).join(" and that ");
        let (action, edits) = (action(merges), self.merged(merges, constraints));
        match assumptions.as_str() {
            "" => Fix::new(Applicability::Safe, action, edits),
            _ => Fix::new(
                Applicability::Unsafe,
                format!("{action}, assuming that {assumptions}"),
                edits,
            ),
        }
    }

    /// Whether the data layout is a guess: no target is named, or the chosen one is not the
    /// module's.
    fn assumes_layout(&self) -> bool {
        let module = self.context.module;
        let is_overridden = module.data_layout().is_some_and(|it| !it.is_empty())
            || module.triple().is_some_and(|own| Some(own) != module.target().triple.as_deref());
        self.layout.data.source != LayoutSource::Written
            && (module.target().triple.is_none() || is_overridden)
    }
}

fn action(merges: &[Merge]) -> String {
    let [Merge { plan, form, .. }] = merges else {
        return format!("Make the {} merges", merges.len());
    };
    let piece = &plan.pieces[0];
    let shape = match piece.lane().filter(|_| *form == Form::Vector) {
        _ if plan.pieces.len() > 1 => format!("in {} pieces", plan.pieces.len()),
        Some(lane) => format!("as one `<{} x {lane}>`", piece.width / piece.members()[0].size),
        None => format!("as {} bytes at once", piece.width),
    };
    let verb = match plan.kind {
        MergeKind::Loads => "Load",
        MergeKind::Stores => "Store",
        MergeKind::Copy => "Copy",
    };
    format!("{verb} them {shape}")
}
