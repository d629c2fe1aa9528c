//! Finds two globals that may be one, though the model and the interpreter keep them apart.

use ir::{Entity, Key, UnnamedAddr};
use itertools::Itertools;

use crate::encode::{Behaviour, Byte, World};
use crate::smt::{Side, Term};

/// Names the first two such globals that the functions use.
pub(crate) fn find<'a>(world: &World<'a>, behaviours: &[Behaviour<'a>; 2]) -> Option<String> {
    let describe = |(number, key)| Global::new(world, behaviours, number, key);
    let globals = world.globals().into_iter().filter_map(describe).collect_vec();
    let [a, b] = globals.iter().array_combinations().find(|[a, b]| a.may_be(b))?;
    Some(format!("whether `{}` and `{}` are one object", a.name, b.name))
}

struct Global<'a, 'b> {
    name: &'a str,
    entity: &'a Entity,
    /// The bytes of a constant.
    bytes: Option<&'b [Byte<'a>]>,
    /// No program may rely on its address being its own.
    is_unnamed: bool,
    /// The side whose module alone has it, if it is internal.
    only_in: Option<Side>,
}

impl<'a, 'b> Global<'a, 'b> {
    fn new(
        world: &World<'a>,
        behaviours: &'b [Behaviour<'a>; 2],
        number: Term<'a>,
        key: Key,
    ) -> Option<Self> {
        let lookup = |side| Some((side, world.subject(side).module.lookup(key)?.item()));
        let found = [Side::Source, Side::Target].into_iter().filter_map(lookup).collect_vec();
        let &(side, item) = found.first()?;
        let symbol = item.entity.symbol()?;
        let is_internal = symbol.linkage.is_local();
        Some(Self {
            name: item.name()?,
            entity: &item.entity,
            bytes: behaviours.iter().find_map(|it| it.memory.constant(number)),
            is_unnamed: symbol
                .unnamed_addr
                .is_some_and(|it| is_internal || it == UnnamedAddr::Global),
            only_in: (is_internal && found.len() == 1).then_some(side),
        })
    }

    fn may_be(&self, other: &Self) -> bool {
        let is_renamed = self.only_in.zip(other.only_in).is_some_and(|(a, b)| a != b);
        let may_merge = is_renamed || self.is_unnamed || other.is_unnamed;
        match (self.entity, other.entity, self.bytes.zip(other.bytes)) {
            (_, _, Some((a, b))) => {
                let differ =
                    |(a, b): (&Byte<'a>, &Byte<'a>)| a.value.bits.equals(b.value.bits).is_zero();
                may_merge && a.len() == b.len() && !a.iter().zip(b).any(differ)
            }
            (Entity::Function(a), Entity::Function(b), _) => {
                may_merge && a.body.is_some() && b.body.is_some()
            }
            _ => is_renamed,
        }
    }
}
