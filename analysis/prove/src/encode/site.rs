//! The attributes of a call, with those of its callee.

use ir::{Attribute, CallingConvention, Flag, Function, Instruction};
use itertools::Itertools;

use super::attribute::{self, INHERITED};
use super::{Encoder, Result, hint, unmodelled};
use crate::smt::Side;
use crate::subject::implies;

const REFUSED: [&str; 6] =
    ["returns_twice", "convergent", "strictfp", "inalloca", "preallocated", "swifterror"];

pub(super) struct Site<'a> {
    pub function: Vec<&'a Attribute>,
    pub result: Vec<&'a Attribute>,
    pub arguments: Vec<Vec<&'a Attribute>>,
}

/// What an attribute or a flag of a call says about the callee.
#[derive(PartialEq)]
pub struct Promise {
    /// 0 for the result and 1 for the first argument, or none for the call as a whole.
    pub place: Option<usize>,
    pub text: String,
}

impl Site<'_> {
    pub fn has(&self, name: &str) -> bool {
        self.function.iter().any(|it| implies(it, name))
    }

    /// The promises that are not modelled, so that the target may only repeat them.
    pub fn promises(&self, call: &Instruction, is_builtin: bool) -> Vec<Promise> {
        let inherited = INHERITED.into_iter().filter(|it| self.has(it));
        let flags = call.flags.iter().filter(|it| is_fast_math(*it)).map(|it| it.name());
        let words = inherited.chain(flags).chain(is_builtin.then_some("builtin")).map(String::from);
        let others = self.function.iter().filter(|it| attribute::is_unchecked(it));
        let of_call = words.chain(others.map(ToString::to_string));
        let places = [&self.result].into_iter().chain(&self.arguments).enumerate();
        let of_values = places.flat_map(|(place, attributes)| {
            let promises = attributes.iter().filter(|it| attribute::is_promise(it));
            promises.map(move |it| Promise { place: Some(place), text: it.to_string() })
        });
        of_call.map(|text| Promise { place: None, text }).chain(of_values).collect()
    }
}

pub(super) fn is_fast_math(flag: Flag) -> bool {
    ir::Opcode::FAdd.flags().contains(&flag)
}

impl<'a> Encoder<'a, '_> {
    pub(super) fn site(
        &mut self,
        instruction: &'a Instruction,
        callee: Option<&'a Function>,
        intrinsic: Option<&str>,
    ) -> Result<Site<'a>> {
        let Some(call) = instruction.call() else { return unmodelled("this call") };
        if !call.bundles.is_empty() && intrinsic != Some("assume") {
            return unmodelled("an operand bundle");
        }
        if intrinsic.is_some() && call.convention != CallingConvention::C {
            return unmodelled("a calling convention on an intrinsic");
        }
        if let Some(callee) = callee {
            if callee.signature != call.signature {
                return unmodelled("a call with another signature than its callee's");
            }
            self.undefined_if(self.terms.truth(callee.convention != call.convention));
        }
        let subject = self.subject;
        let both = |own: &'a [Attribute], callee: Option<&'a [Attribute]>| {
            let all = subject.attributes(own).chain(subject.attributes(callee.unwrap_or_default()));
            all.filter(|it| !hint::is_attribute(it)).collect_vec()
        };
        let parameter = |index: usize| Some(&*callee?.parameters.get(index)?.attributes);
        let arguments = call.arguments.iter().enumerate();
        let mut site = Site {
            function: both(&call.attributes, callee.map(|it| &*it.attributes)),
            result: both(&call.result_attributes, callee.map(|it| &*it.result_attributes)),
            arguments: arguments
                .map(|(index, it)| both(&it.attributes, parameter(index)))
                .collect(),
        };
        // Nothing catches what a `call` throws, so the source's `nounwind` holds for its calls too.
        if self.world.subject(Side::Source).has_attribute("nounwind") {
            let own = subject.attributes(&subject.function().attributes);
            site.function.extend(own.filter(|it| it.is("nounwind")));
        }
        let all = site.function.iter().chain(site.arguments.iter().flatten());
        match all.map(|it| attribute::name(it)).find(|name| REFUSED.contains(name)) {
            Some(name) => unmodelled(format!("a call with `{name}`")),
            None => Ok(site),
        }
    }
}
