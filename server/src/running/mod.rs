//! What `irlens run` and the debugger share: loading a program, interpreting it, and its reports.

mod arguments;
pub(crate) mod checked;
pub(crate) mod passes;
pub(crate) mod reports;
mod standard_exceptions;
pub(crate) mod system;

use std::env::consts::{ARCH, OS};
use std::path::PathBuf;

use analyses::source::{SourcePlace, function_name};
use anyhow::{Context as _, Result, ensure};
use document::{Content, Context, Document, Module};
use interpret::{Location, Machine, Options, Program, Shape, SymbolId};
use ir::{DataLayout, Triple};
use syntax::{TextRange, TextSize};
use tools::{Scope, ToolInput};

use crate::report;

/// One module of a program, with the file that holds it.
#[derive(Clone)]
pub(crate) struct Unit {
    pub path: PathBuf,
    pub bytes: Content,
    pub document: Document,
    /// Where the module starts, in a file that has several.
    start: TextSize,
}

/// A range in one of a program's units.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Spot {
    pub unit: usize,
    pub range: TextRange,
}

/// What to call, and how.
#[derive(Clone)]
pub(crate) struct Invocation {
    /// The function's name, with its `@`.
    pub function: String,
    pub arguments: Vec<String>,
    pub options: Options,
}

/// A program that is ready for the interpreter.
pub(crate) struct Linked {
    /// The user's units, and then any that stands in for a library.
    pub units: Vec<Unit>,
    /// How many of the units are the user's.
    own: usize,
    pub program: Program,
}

impl Unit {
    pub fn new(path: PathBuf, bytes: Content, document: Document) -> Result<Self> {
        let first = document.modules().next().map(|module| module.range().start());
        let start = first.with_context(|| format!("{} holds no IR", report::name(&path)))?;
        Ok(Self { path, bytes, document, start })
    }

    /// A module that LLVM has printed.
    pub fn printed(path: PathBuf, text: String) -> Result<Self> {
        let document = document::parse(&text);
        Self::new(path, text.into_bytes().into(), document)
    }

    pub fn module(&self) -> &Module {
        self.document.module_at(self.start).expect("the unit starts at a module")
    }

    /// The module, or the one that has this function, as LLVM is to get it.
    pub fn input(&self, function: Option<&str>) -> Result<ToolInput> {
        let scope = function.map_or(Scope::Module(self.start), |name| Scope::Function(name.into()));
        let name = if self.path.as_os_str() == "-" {
            "<stdin>".into()
        } else {
            self.path.to_string_lossy()
        };
        Ok(ToolInput::new(&self.document, &self.bytes, &name, &scope)?)
    }

    /// The row of an offset, from 1.
    pub fn row(&self, offset: TextSize) -> u32 {
        self.document.line_of(offset) + 1
    }
}

/// Moves the first unit that defines `function` to the front.
pub(crate) fn lead_with(function: &str, units: &mut [Unit]) -> Result<()> {
    let scope = Scope::Function(function.into());
    let start = |unit: &Unit| {
        tools::find_function(&unit.document, &scope).map(|it| it.module.range().start())
    };
    let index = units.iter().position(|unit| start(unit).is_ok()).unwrap_or(0);
    units[index].start = start(&units[index])?;
    units[..=index].rotate_right(1);
    Ok(())
}

impl Spot {
    /// The first instruction on a line, which counts from 0.
    pub fn of_line(units: &[Unit], unit: usize, line: u32) -> Option<Self> {
        let document = &units.get(unit)?.document;
        let start = document.line_start(line);
        // A function may start on the same line, after the item that holds the line's start.
        let mut items = document.module_at(start)?.items_from(start);
        let range = items.find_map(|item| {
            let mut ranges = item.body()?.instructions.iter().map(|it| it.range + item.start);
            ranges.find(|range| range.end() > start)
        })?;
        Some(Self { unit, range })
    }

    pub fn context(self, units: &[Unit]) -> Option<Context<'_>> {
        units[self.unit].document.context_at(self.range.start())
    }

    pub fn source(self, units: &[Unit]) -> Option<SourcePlace> {
        let context = self.context(units)?;
        SourcePlace::at(&context, self.range.start() - context.item.start)
    }

    /// The name of its function: demangled, or else as it is written.
    pub fn function(self, units: &[Unit]) -> String {
        let Some(context) = self.context(units) else { return String::new() };
        let name = context.item.name().unwrap_or_default();
        function_name(&context.item).filter(|own| name.get(1..) != Some(own)).unwrap_or(name.into())
    }
}

impl Linked {
    /// A program that names no target is for this machine.
    pub fn new(mut units: Vec<Unit>) -> Result<Self> {
        let host = Triple::normalized(&format!("{ARCH}-unknown-{OS}"));
        let layouts = units.iter().map(|unit| (unit, analyses::layout::data_layout(unit.module())));
        let mut stated = layouts.filter(|(_, layout)| !layout.is_guessed());
        let first = stated.next();
        for ((first, layout), (other, theirs)) in first.iter().cycle().zip(stated) {
            let [first, other] = [first, &other].map(|unit| report::name(&unit.path));
            ensure!(
                layout.places_types_like(&theirs),
                "{first} and {other} have different data layouts"
            );
        }
        // A layout alone says nothing of the target's `va_list`.
        let unnamed = |it: &DataLayout| {
            DataLayout::of_triple(host).is_none_or(|own| !own.places_types_like(it))
        };
        let is_foreign = first.as_ref().is_some_and(|(_, layout)| unnamed(layout));
        let triple = units.iter().find_map(|unit| unit.module().target_triple());
        let triple = triple.unwrap_or(if is_foreign { Triple::new("") } else { host });
        let layout = first
            .map(|(_, layout)| layout)
            .or_else(|| DataLayout::of_triple(host))
            .unwrap_or_default();
        let own = units.len();
        if units.iter().map(Unit::module).any(standard_exceptions::are_used_by) {
            let text = standard_exceptions::module(layout.pointer_bits(0));
            units.push(Unit::printed("<stdexcept>.ll".into(), text)?);
        }
        let modules: Vec<_> = units.iter().map(Unit::module).collect();
        let program = Program::for_target(&modules, layout, triple)?;
        Ok(Self { units, own, program })
    }

    pub fn own_units(&self) -> &[Unit] {
        &self.units[..self.own]
    }

    pub fn spot(&self, location: Location) -> Spot {
        let place = self.program.place(location);
        Spot { unit: place.module, range: place.range() }
    }

    fn entry(&self, invocation: &Invocation) -> Result<(SymbolId, &ir::Function, usize)> {
        let missing = || format!("there is no function `{}`", invocation.function);
        let symbol = self.program.named(&invocation.function).with_context(missing)?;
        let place = self.program.place(self.program.location(symbol));
        Ok((symbol, place.item.item().function().with_context(missing)?, place.module))
    }

    /// A machine that is about to run the constructors, and then the function.
    pub fn start(&self, invocation: &Invocation) -> Result<Machine<'_>> {
        let (symbol, function, module) = self.entry(invocation)?;
        let (size, limit) = (self.program.global_bytes(), invocation.options.memory_limit);
        let [size_mib, limit_mib] = [size, limit].map(|bytes| bytes.div_ceil(1 << 20));
        ensure!(
            size <= limit,
            "the globals take {size_mib} MiB, and the limit is {limit_mib} MiB; --memory-limit raises it"
        );
        let mut machine = Machine::new(&self.program, invocation.options);
        if self.program.name(symbol) == "main" {
            let name = self.units[0].path.to_string_lossy().into_owned();
            let command = [name].into_iter().chain(invocation.arguments.iter().cloned());
            machine.start_main(symbol, command.map(String::into_bytes).collect());
        } else {
            let values = arguments::read(&mut machine, module, &function.signature, invocation)?;
            machine.start_program(symbol, values);
        }
        Ok(machine)
    }

    /// The type of what the function returns.
    pub fn result(&self, invocation: &Invocation) -> Option<Shape> {
        let (_, function, module) = self.entry(invocation).ok()?;
        self.program.shape(module, &function.signature.result).ok()
    }
}
