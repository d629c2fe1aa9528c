//! Runs a pipeline, and watches it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ptr::null_mut;

use cxx::UniquePtr;
use inkwell::OptimizationLevel;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::targets::{RelocMode, TargetMachine};
use inkwell::values::FunctionValue;
use protocol::pipeline::{Pipeline, Stage, prints, stem};
use protocol::tools::{
    Blame, FunctionBlame, InstructionBlame, MAX_ROUNDS, Moment, MomentAfter, Optimize, PassReport,
    PassRun, Step, Steps, Trace,
};
use protocol::wording;

use super::guards::{guarded, printed_by};
use super::input::{definitions, describe, load, name, prepare, set_cpu_attributes};
use super::warnings::warnings;
use super::{ffi, lists};
use crate::bridge::{AsCxx, or_null};
use crate::messages::{self, Message, RemarkFilter};
use crate::target::{self, Settings};

type Response<T> = Result<(T, PassReport), String>;

/// The settings of `opt`.
pub(super) const SETTINGS: Settings =
    Settings { level: OptimizationLevel::None, relocation: RelocMode::Default };

pub(crate) fn optimize(Optimize(run): Optimize) -> Response<String> {
    let context = Context::create();
    let mut session = Session::load(&context, &run)?;
    session.run(RemarkFilter::None)?;
    Ok((session.module.print_to_string().to_string(), session.report))
}

pub(crate) fn trace(Trace(run): Trace) -> Response<Steps> {
    let context = Context::create();
    let mut session = Session::load(&context, &run)?;
    session.expose_globals();
    let only = or_null(session.function.as_ref());
    // SAFETY: the function is the module's own or null, and the session is dropped last.
    let mut observer =
        unsafe { ffi::observe_steps(session.module.as_cxx(), only, Steps::MAX_BYTES) };
    session.observer = observer.pin_mut().as_observer();
    session.run(RemarkFilter::None)?;
    let ffi::Steps { steps, is_truncated } = observer.pin_mut().finish();
    let step = |ffi::Step { pass, has_function, function, before, after }| Step {
        pass,
        function: has_function.then_some(function),
        before,
        after,
    };
    Ok((Steps { steps: steps.into_iter().map(step).collect(), is_truncated }, session.report))
}

pub(crate) fn blame(Blame(run): Blame) -> Response<Vec<FunctionBlame>> {
    let context = Context::create();
    let mut session = Session::load(&context, &run)?;
    session.expose_globals();
    let only = or_null(session.function.as_ref());
    // SAFETY: the function is the module's own or null, and the session is dropped last.
    let mut observer = unsafe { ffi::observe_blame(session.module.as_cxx(), only) };
    session.observer = observer.pin_mut().as_observer();
    session.run(RemarkFilter::None)?;
    let instruction = |ffi::InstructionBlame { pass, flags }| InstructionBlame {
        pass: Some(pass).filter(|pass| !pass.is_empty()),
        flags: flags.into_iter().map(|ffi::FlagBlame { flag, pass }| (flag, pass)).collect(),
    };
    let convert = |ffi::FunctionBlame { function, instructions }| FunctionBlame {
        function,
        instructions: instructions.into_iter().map(instruction).collect(),
    };
    Ok((observer.pin_mut().finish().into_iter().map(convert).collect(), session.report))
}

pub(crate) fn moment(MomentAfter(run, wanted): MomentAfter) -> Response<Moment> {
    let context = Context::create();
    let mut session = Session::load(&context, &run)?;
    // SAFETY: the session is dropped last.
    let mut observer = unsafe { ffi::observe_moment(session.module.as_cxx(), wanted) };
    session.observer = observer.pin_mut().as_observer();
    session.run(RemarkFilter::None)?;
    let ffi::Moment { count, text, pass, function } = observer.pin_mut().finish();
    let function = Some(function).filter(|function| !function.is_empty());
    Ok((Moment { count, text, pass, function }, session.report))
}

/// One run of a pipeline over one module.
pub(super) struct Session<'a> {
    pub module: Module<'a>,
    pub report: PassReport,
    context: &'a Context,
    pub machine: Option<TargetMachine>,
    pub function: Option<FunctionValue<'a>>,
    run: &'a PassRun,
    observer: *mut ffi::Observer,
    saved_globals: Option<UniquePtr<ffi::SavedGlobals>>,
}

impl<'a> Session<'a> {
    pub fn load(context: &'a Context, run: &'a PassRun) -> Result<Self, String> {
        let loaded = target::read_for_analysis(&run.input.target, SETTINGS, |layout| {
            load(context, &run.input, layout)
        })?;
        let session = Self::new(context, loaded, run)?;
        if let Some(machine) = &session.machine {
            set_cpu_attributes(&session.module, machine, &run.input.target);
        }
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
        let (observer, saved_globals) = (null_mut(), None);
        Ok(Self { module, report, context, machine, function, run, observer, saved_globals })
    }

    /// Runs the pipeline, and returns what LLVM said.
    pub fn run(&mut self, remarks: RemarkFilter) -> Result<Vec<Message>, String> {
        self.expose_globals();
        self.remove_or_report_optnone();
        let (context, pipeline) = (self.context, &self.run.pipeline);
        let mut work = || messages::collect(context, remarks, || guarded(|| self.stages(pipeline)));
        let ((outcome, messages), printed) = if prints(pipeline) {
            printed_by(work).map_err(|error| format!("cannot capture output: {error}"))?
        } else {
            (work(), String::new())
        };
        if let Some(saved) = self.saved_globals.take() {
            ffi::restore_globals(self.module.as_cxx(), &saved);
        }
        outcome?;
        self.report.printed = printed;
        self.report.warnings = warnings(&messages)?;
        match self.module.verify() {
            Ok(()) => Ok(messages),
            Err(error) => {
                let error = error.to_string();
                let start: Vec<_> = error.lines().take(4).collect();
                Err(format!("the passes made the module invalid: {}", start.join("\n")))
            }
        }
    }

    /// Keeps passes from changing how the input's function, if it names one, sees the module.
    fn expose_globals(&mut self) {
        if let Some(function) = self.function {
            self.saved_globals.get_or_insert_with(|| ffi::expose_globals(function.as_cxx()));
        }
    }

    fn remove_or_report_optnone(&mut self) {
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
            Stage::Passes(elements) => self.passes(elements),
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

    fn passes(&self, elements: &[String]) -> Result<(), String> {
        let (module, machine) = (self.module.as_cxx(), or_null(self.machine.as_ref()));
        // SAFETY: the machine and the observer are live or null.
        let error = unsafe { ffi::run_passes(module, machine, elements, self.observer) };
        if error.is_empty() { Ok(()) } else { Err(explain_unknown_pass(error, &self.run.pipeline)) }
    }
}

/// Improves on `unknown function pass 'x'` and its kin.
fn explain_unknown_pass(error: String, pipeline: &Pipeline) -> String {
    let unknown = error.strip_prefix("unknown ").and_then(|rest| rest.split('\'').nth(1));
    let Some(unknown) = unknown else { return error };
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
