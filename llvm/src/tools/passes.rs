//! Runs a pipeline, and watches it.

use std::ffi::c_void;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ptr::null_mut;

use inkwell::OptimizationLevel;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::targets::{RelocMode, TargetMachine};
use inkwell::values::{AsValueRef, FunctionValue};
use llvm_sys::prelude::{LLVMModuleRef, LLVMValueRef};
use llvm_sys::target_machine::LLVMTargetMachineRef;
use protocol::pipeline::{Pipeline, Stage, prints, stem};
use protocol::tools::{
    Blame, FunctionBlame, MAX_ROUNDS, Optimize, PassReport, PassRun, Steps, Trace,
};
use protocol::wording;
use serde::de::DeserializeOwned;

use super::guards::{guarded, printed_by};
use super::{definitions, describe, lists, load, name, or_null, prepare, stamp};
use crate::bridge::{self, Bytes, Sink};
use crate::messages::{self, Message};
use crate::target::{self, Settings};

type Observer = *mut c_void;
type Response<T> = Result<(T, PassReport), String>;

unsafe extern "C" {
    fn irlens_run_passes(
        module: LLVMModuleRef,
        machine: LLVMTargetMachineRef,
        elements: Bytes,
        observer: Observer,
        complaint: Sink,
    );
    fn irlens_observe_steps(module: LLVMModuleRef, only: LLVMValueRef, budget: usize) -> Observer;
    fn irlens_observe_origins(module: LLVMModuleRef, only: LLVMValueRef) -> Observer;
    fn irlens_finish_observing(observer: Observer, json: Sink);
    fn irlens_pin_interfaces(function: LLVMValueRef) -> *mut c_void;
    fn irlens_restore_interfaces(module: LLVMModuleRef, pinned: *mut c_void);
}

/// As `opt` has them.
pub(super) const SETTINGS: Settings =
    Settings { level: OptimizationLevel::None, relocation: RelocMode::Default };

pub(super) fn optimize(Optimize(run): Optimize) -> Response<String> {
    let context = Context::create();
    let mut session = Session::load(&context, &run)?;
    session.run(messages::Remarks::None)?;
    Ok((session.module.print_to_string().to_string(), session.report))
}

pub(super) fn trace(Trace(run): Trace) -> Response<Steps> {
    // SAFETY: the module is live, and the function is one of its own or null.
    observe(&run, |module, only| unsafe { irlens_observe_steps(module, only, Steps::MAX_BYTES) })
}

pub(super) fn blame(Blame(run): Blame) -> Response<Vec<FunctionBlame>> {
    // SAFETY: as in `trace`.
    observe(&run, |module, only| unsafe { irlens_observe_origins(module, only) })
}

fn observe<T: DeserializeOwned>(
    run: &PassRun,
    start: impl FnOnce(LLVMModuleRef, LLVMValueRef) -> Observer,
) -> Response<T> {
    let context = Context::create();
    let mut session = Session::load(&context, run)?;
    session.pin();
    session.observer = start(session.module.as_mut_ptr(), or_null(session.function));
    let outcome = session.run(messages::Remarks::None);
    // SAFETY: the observer is live, and so is its module.
    let seen = bridge::json(|sink| unsafe { irlens_finish_observing(session.observer, sink) });
    outcome.map(|_| (seen, session.report))
}

pub(super) struct Session<'a> {
    pub module: Module<'a>,
    pub report: PassReport,
    context: &'a Context,
    pub machine: Option<TargetMachine>,
    pub function: Option<FunctionValue<'a>>,
    run: &'a PassRun,
    observer: Observer,
    pinned: *mut c_void,
}

impl<'a> Session<'a> {
    pub fn load(context: &'a Context, run: &'a PassRun) -> Result<Self, String> {
        let loaded = target::read_for_analysis(&run.input.target, SETTINGS, |layout| {
            load(context, &run.input, layout)
        })?;
        let session = Self::new(context, loaded, run)?;
        session
            .machine
            .iter()
            .for_each(|machine| stamp(&session.module, machine, &run.input.target));
        Ok(session)
    }

    pub fn new(
        context: &'a Context,
        (module, machine): (Module<'a>, Option<TargetMachine>),
        run: &'a PassRun,
    ) -> Result<Self, String> {
        let function = prepare(&module, &run.input)?;
        let described = machine.as_ref().map(|machine| describe(&module, machine));
        let report = PassReport { machine: described.unwrap_or_default(), ..Default::default() };
        let (observer, pinned) = (null_mut(), null_mut());
        Ok(Self { module, report, context, machine, function, run, observer, pinned })
    }

    /// Runs the pipeline, and returns what LLVM said.
    pub fn run(&mut self, remarks: messages::Remarks) -> Result<Vec<Message>, String> {
        self.pin();
        self.deal_with_optnone();
        let (context, pipeline) = (self.context, &self.run.pipeline);
        let mut work = || messages::collect(context, remarks, || guarded(|| self.stages(pipeline)));
        let ((outcome, messages), printed) = match prints(pipeline) {
            true => printed_by(work).map_err(|error| format!("cannot capture output: {error}"))?,
            false => (work(), String::new()),
        };
        if !self.pinned.is_null() {
            // SAFETY: it came from this module, and is used once.
            unsafe { irlens_restore_interfaces(self.module.as_mut_ptr(), self.pinned) };
        }
        outcome?;
        self.report.printed = printed;
        self.report.warnings = super::warnings(&messages)?;
        match self.module.verify() {
            Ok(()) => Ok(messages),
            Err(complaint) => {
                let complaint = complaint.to_string();
                let start: Vec<_> = complaint.lines().take(4).collect();
                Err(format!("the passes made the module invalid: {}", start.join("\n")))
            }
        }
    }

    fn pin(&mut self) {
        if let Some(function) = self.function.filter(|_| self.pinned.is_null()) {
            // SAFETY: the function is live.
            self.pinned = unsafe { irlens_pin_interfaces(function.as_value_ref()) };
        }
    }

    fn deal_with_optnone(&mut self) {
        let (place, optnone) =
            (AttributeLoc::Function, Attribute::get_named_enum_kind_id("optnone"));
        for function in definitions(&self.module) {
            if self.run.remove_optnone {
                function.remove_enum_attribute(place, optnone);
            } else if function.get_enum_attribute(place, optnone).is_some()
                && self.function.is_none_or(|only| only == function)
            {
                self.report.optnone.push(name(function));
            }
        }
    }

    fn stages(&mut self, pipeline: &Pipeline) -> Result<(), String> {
        pipeline.stages.iter().try_for_each(|stage| match stage {
            Stage::Passes(elements) => self.passes(&elements.join("\n")),
            Stage::Repeat { name, pipeline } => self.repeat(name, pipeline),
        })
    }

    fn repeat(&mut self, name: &str, pipeline: &Pipeline) -> Result<(), String> {
        let mut latest = self.fingerprint();
        for _ in 0..MAX_ROUNDS {
            self.stages(pipeline)?;
            let previous = std::mem::replace(&mut latest, self.fingerprint());
            if previous == latest {
                return Ok(());
            }
        }
        self.report.unconverged.push(name.into());
        Ok(())
    }

    /// Passes report changes that they did not make, and the reverse, so the text decides.
    fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.module.print_to_string().to_bytes().hash(&mut hasher);
        hasher.finish()
    }

    fn passes(&self, elements: &str) -> Result<(), String> {
        let machine = self.machine.as_ref().map_or(null_mut(), TargetMachine::as_mut_ptr);
        // SAFETY: the module is live; the machine and the observer are live or null.
        let complaint = bridge::text(|sink| unsafe {
            irlens_run_passes(
                self.module.as_mut_ptr(),
                machine,
                elements.into(),
                self.observer,
                sink,
            )
        });
        if complaint.is_empty() { Ok(()) } else { Err(advise(complaint, &self.run.pipeline)) }
    }
}

/// Improves on `unknown function pass 'x'` and its kin.
fn advise(complaint: String, pipeline: &Pipeline) -> String {
    let unknown = complaint.strip_prefix("unknown ").and_then(|rest| rest.split('\'').nth(1));
    let Some(unknown) = unknown else { return complaint };
    let known = lists::all_passes();
    if let Some(pass) = known.iter().find(|pass| pass.name == unknown) {
        return format!("`{unknown}` is a {} pass, and cannot stand there", pass.level);
    }
    let level = unknown.trim_start_matches('-');
    let is_level = ["O0", "O1", "O2", "O3", "Os", "Oz"].contains(&level);
    let names = pipeline.names.iter().chain(known.iter().map(|pass| &pass.name));
    let nearest = wording::nearest(stem(unknown), names.map(String::as_str));
    match is_level.then(|| format!("default<{level}>")).or(nearest.map(Into::into)) {
        Some(nearest) => format!("there is no pass `{unknown}`; did you mean `{nearest}`?"),
        None => format!("there is no pass `{unknown}`; `irlens passes` lists them"),
    }
}
