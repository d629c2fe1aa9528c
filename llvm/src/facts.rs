//! What LLVM's analyses know about values and loops. The work is in `bridge/facts`.
//!
//! Responses cross the bridge as JSON: they hold trees of enums with data, and many optional
//! fields, and `cxx` shares neither. A missing or an unknown key stops the worker, and is named.

use std::pin::Pin;

use inkwell::context::Context;
use protocol::facts::{
    Expression, FactsRequest, FactsResponse, HiddenRecurrences, Query, TaggedValue, ValueQuery,
};
use protocol::target::Target;
use serde::de::DeserializeOwned;

use crate::bridge::{self, AsCxx};
use crate::target::{self, Settings};

#[cxx::bridge(namespace = "irlens")]
mod ffi {
    struct FactsQuery {
        values: Vec<ValueQuery>,
        loops: Vec<u32>,
        uses_evolution: bool,
    }

    /// A value to look at. Lines count from 1, so 0 stands for none.
    struct ValueQuery {
        is_argument: bool,
        /// The index of the argument, or the line of the instruction.
        number: u32,
        user: u32,
        edge: u32,
    }

    unsafe extern "C++" {
        include!("facts/requests.h");

        #[namespace = "llvm"]
        type Module = crate::bridge::Module;
        #[namespace = "llvm"]
        type TargetMachine = crate::bridge::TargetMachine;

        /// # Safety
        ///
        /// The machine is live or null.
        unsafe fn facts_json(
            module: Pin<&mut Module>,
            machine: *mut TargetMachine,
            query: &FactsQuery,
        ) -> String;

        /// # Safety
        ///
        /// The machine is live or null.
        unsafe fn hidden_recurrences_json(
            module: Pin<&mut Module>,
            machine: *mut TargetMachine,
        ) -> String;
    }
}

pub(crate) fn facts(request: FactsRequest) -> Result<FactsResponse, String> {
    let Query { values, loops, uses_evolution } = request.query;
    let values = values.into_iter().map(Into::into).collect();
    let query = ffi::FactsQuery { values, loops, uses_evolution };
    // SAFETY: `analyse` lends a live machine or none.
    analyse(&request.slice, &request.target, |module, machine| unsafe {
        ffi::facts_json(module, machine, &query)
    })
}

/// Finds none in a function that LLVM rejects, as verifying reports that.
pub(crate) fn hidden_recurrences(request: HiddenRecurrences) -> Vec<(u32, Expression)> {
    // SAFETY: `analyse` lends a live machine or none.
    let found = analyse(&request.slice, &request.target, |module, machine| unsafe {
        ffi::hidden_recurrences_json(module, machine)
    });
    found.unwrap_or_default()
}

fn analyse<T: DeserializeOwned>(
    slice: &str,
    target: &Target,
    analysis: impl FnOnce(Pin<&mut bridge::Module>, *mut bridge::TargetMachine) -> String,
) -> Result<T, String> {
    let context = Context::create();
    let (module, machine) =
        target::load_for_analysis(&context, slice.as_bytes(), target, Settings::default())?;
    let json = analysis(module.as_cxx(), bridge::or_null(machine.as_ref()));
    Ok(serde_json::from_str(&json).unwrap_or_else(|error| {
        panic!("the JSON of `bridge/facts` is no `{}`: {error}", std::any::type_name::<T>())
    }))
}

impl From<ValueQuery> for ffi::ValueQuery {
    fn from(ValueQuery { value, user, edge }: ValueQuery) -> Self {
        let (is_argument, number) = match value {
            TaggedValue::Argument(index) => (true, index),
            TaggedValue::Result(line) => (false, line),
        };
        Self { is_argument, number, user: user.unwrap_or(0), edge: edge.unwrap_or(0) }
    }
}
