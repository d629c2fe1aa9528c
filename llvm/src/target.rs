//! Modules set up for a target, as `opt` and `llc` set them up.

use std::sync::Once;

use inkwell::OptimizationLevel;
use inkwell::attributes::AttributeLoc;
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::targets::{
    self, CodeModel, InitializationConfig, RelocMode, TargetMachine, TargetTriple,
};
use protocol::target::{Target, TargetChoice};
use protocol::wording;

use crate::load::{self, Layout};

#[cxx::bridge(namespace = "irlens")]
mod ffi {
    struct Processors {
        /// Whether the target takes the CPU that was named.
        knows_cpu: bool,
        cpus: Vec<String>,
        features: Vec<String>,
    }

    unsafe extern "C++" {
        include!("target.h");

        /// The full form of a triple or of a `-march` name, or nothing if no back end has it.
        fn resolve_triple(name: &str) -> String;

        fn same_architecture(left: &[u8], right: &[u8]) -> bool;

        /// # Safety
        ///
        /// The triple has a back end.
        unsafe fn list_processors(triple: &str, cpu: &str) -> Processors;
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub level: OptimizationLevel,
    pub relocation: RelocMode,
}

impl Default for Settings {
    fn default() -> Self {
        Self { level: OptimizationLevel::Default, relocation: RelocMode::Default }
    }
}

/// Registers every back end. It takes milliseconds, which verifying need not spend.
pub(crate) fn initialize() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| targets::Target::initialize_all(&InitializationConfig::default()));
}

/// Loads a module as `opt` does: its own data layout holds unless the user chose the triple.
/// There is no machine where no triple is named, or the file names one that has no back end.
pub(crate) fn load_for_analysis<'c>(
    context: &'c Context,
    bytes: &[u8],
    target: &Target,
    settings: Settings,
) -> Result<(Module<'c>, Option<TargetMachine>), String> {
    read_for_analysis(target, settings, |layout| load::module(context, bytes, layout))
}

/// [`load_for_analysis`] for a caller that parses the module itself.
pub(crate) fn read_for_analysis<'c>(
    target: &Target,
    settings: Settings,
    read: impl FnOnce(&Layout) -> Result<Module<'c>, String>,
) -> Result<(Module<'c>, Option<TargetMachine>), String> {
    let chosen = target.explicit.triple.is_some();
    let has_machine = match &target.triple {
        Some(triple) => chosen || resolve(triple).is_ok(),
        None => target.explicit != TargetChoice::default(),
    };
    if !has_machine {
        return Ok((read(&Layout::default())?, None));
    }
    let (module, machine) = read_for_machine(target, settings, chosen, read)?;
    Ok((module, Some(machine)))
}

/// Loads a module as `llc` does: with the machine's data layout, and for the host by default.
pub(crate) fn load_for_code<'c>(
    context: &'c Context,
    bytes: &[u8],
    target: &Target,
    settings: Settings,
) -> Result<(Module<'c>, TargetMachine), String> {
    read_for_code(target, settings, |layout| load::module(context, bytes, layout))
}

/// [`load_for_code`] for a caller that parses the module itself.
pub(crate) fn read_for_code<'c>(
    target: &Target,
    settings: Settings,
    read: impl FnOnce(&Layout) -> Result<Module<'c>, String>,
) -> Result<(Module<'c>, TargetMachine), String> {
    read_for_machine(target, settings, true, read)
}

fn read_for_machine<'c>(
    target: &Target,
    settings: Settings,
    force_layout: bool,
    read: impl FnOnce(&Layout) -> Result<Module<'c>, String>,
) -> Result<(Module<'c>, TargetMachine), String> {
    let machine = machine(target, settings)?;
    let layout = machine.get_target_data().get_data_layout();
    let text = layout.as_str().to_string_lossy().into();
    let module = read(&Layout { text, overrides_module: force_layout })?;
    retarget(&module, &machine, &target.explicit);
    Ok((module, machine))
}

/// The machine for `target`, or for the host if it names no triple. The CPU may be `native`.
pub(crate) fn machine(target: &Target, settings: Settings) -> Result<TargetMachine, String> {
    let host = TargetMachine::get_default_triple();
    let triple = resolve(target.triple.as_deref().unwrap_or(&host.as_str().to_string_lossy()))?;
    let mut cpu = target.cpu.clone().unwrap_or_default();
    let mut features = signed(target.features.as_deref().unwrap_or_default());
    let native = cpu == "native";
    if native {
        cpu = TargetMachine::get_host_cpu_name().to_string();
    }
    check_names(&triple, &cpu, &features)?;
    if native {
        features =
            signed(&format!("{},{features}", TargetMachine::get_host_cpu_features().to_string()));
    }
    let name = TargetTriple::create(&triple);
    let Settings { level, relocation } = settings;
    targets::Target::from_triple(&name)
        .map_err(|error| error.to_string())?
        .create_target_machine(&name, &cpu, &features, level, relocation, CodeModel::Default)
        .ok_or_else(|| format!("LLVM 22 cannot generate code for `{triple}`"))
}

/// The full form of a triple, or of a name that `-march` takes.
pub(crate) fn resolve(name: &str) -> Result<String, String> {
    initialize();
    let triple = ffi::resolve_triple(name);
    if triple.is_empty() || triple.contains('\0') {
        return Err(format!("LLVM 22 has no back end for `{name}`; `irlens targets` lists them"));
    }
    Ok(triple)
}

/// The CPUs and features of a target, and whether `cpu` is among them.
pub(crate) fn processors(triple: &str, cpu: &str) -> Result<ffi::Processors, String> {
    let triple = resolve(triple)?;
    // SAFETY: the triple is resolved, so it has a back end.
    Ok(unsafe { ffi::list_processors(&triple, cpu) })
}

/// `avx2, -sse4a` as `+avx2,-sse4a`.
fn signed(features: &str) -> String {
    let features = features.split(',').map(str::trim).filter(|feature| !feature.is_empty());
    let sign = |feature: &str| if feature.starts_with(['+', '-']) { "" } else { "+" };
    features.map(|feature| format!("{}{feature}", sign(feature))).collect::<Vec<_>>().join(",")
}

/// LLVM itself only warns of an unknown name, and then generates code for another machine.
fn check_names(triple: &str, cpu: &str, features: &str) -> Result<(), String> {
    if cpu.is_empty() && features.is_empty() {
        return Ok(());
    }
    let known = processors(triple, cpu)?;
    let unknown = |kind: &str, name: &str, names: &[String]| {
        let nearest = wording::nearest(name, names.iter().map(String::as_str));
        let advice = nearest.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
        Err(format!("`{name}` is not a {kind} of `{triple}`{advice}"))
    };
    if !cpu.is_empty() && cpu != "generic" && !known.knows_cpu {
        return unknown("CPU", cpu, &known.cpus);
    }
    let mut names = features.split_terminator(',').map(|feature| &feature[1..]);
    match names.find(|&name| !known.features.iter().any(|feature| feature == name)) {
        Some(name) => unknown("feature", name, &known.features),
        None => Ok(()),
    }
}

/// Makes the user's choice win over the module's triple and its functions' attributes.
fn retarget(module: &Module, machine: &TargetMachine, explicit: &TargetChoice) {
    let (old, new) = (module.get_triple(), machine.get_triple());
    let (old_name, new_name) = (old.as_str().to_bytes(), new.as_str().to_bytes());
    let foreign = !old_name.is_empty() && !ffi::same_architecture(old_name, new_name);
    if old_name.is_empty() || explicit.triple.is_some() {
        module.set_triple(&new);
    }
    for function in module.get_functions() {
        let place = AttributeLoc::Function;
        if foreign || explicit.cpu.is_some() {
            for key in ["target-cpu", "tune-cpu", "target-features"] {
                function.remove_string_attribute(place, key);
            }
        } else if let Some(chosen) = &explicit.features
            && let Some(own) = function.get_string_attribute(place, "target-features")
        {
            let both = signed(&format!("{},{chosen}", own.get_string_value().to_string_lossy()));
            let attribute = module.get_context().create_string_attribute("target-features", &both);
            function.add_attribute(place, attribute);
        }
    }
}
