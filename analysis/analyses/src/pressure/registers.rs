//! A target's register classes, and how many registers a type takes.

use document::Context;
use ir::{Architecture, DataLayout, FloatKind, Triple, Type};
use protocol::allocation::Processor;
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::layout::data_layout;
use crate::operations::function_attribute;

/// Registers of each class, in the order of [`Registers::classes`].
pub type Demand = [u32; 3];

/// How many of an aggregate's members are counted.
const MOST_MEMBERS: usize = 256;
/// Keeps sums of demands from overflowing.
const MOST_PER_VALUE: u64 = 1 << 10;

pub(super) const GENERAL: usize = 0;
/// The index of the vector class. On AMDGPU it holds the VGPRs, and the general class the SGPRs.
pub(super) const VECTOR: usize = 1;

#[derive(Clone, Debug)]
pub struct Registers {
    /// The architecture, with the CPU if one was chosen.
    pub target: String,
    pub classes: Vec<Class>,
    pub(super) kind: Allocator,
    float: Option<usize>,
    vector: Option<usize>,
    /// The index of the class for vectors of `i1`.
    mask: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Allocator {
    Processor,
    Amdgpu,
    /// NVIDIA's assembler allocates the registers.
    Ptxas,
    /// A later compiler allocates the registers.
    Virtual,
}

#[derive(Clone, Debug, Serialize)]
pub struct Class {
    /// The class's name, in the singular.
    pub name: &'static str,
    /// How many a function may use. Unknown for a target that is not modelled.
    pub available: Option<u32>,
    #[serde(skip)]
    bits: u64,
    /// LLVM's name for the class.
    #[serde(skip)]
    alias: &'static str,
    /// The letters that LLVM's names for these registers start with.
    #[serde(skip)]
    letters: &'static [&'static str],
}

impl Class {
    /// The first word of its name.
    pub fn abbreviation(&self) -> &'static str {
        self.name.split([' ', '-']).next().unwrap_or(self.name)
    }

    fn general(available: u32, bits: u64, alias: &'static str) -> Self {
        Self::new("general-purpose register", available, bits, alias, &[])
    }

    fn new(
        name: &'static str,
        available: u32,
        bits: u64,
        alias: &'static str,
        letters: &'static [&'static str],
    ) -> Self {
        Self { name, available: Some(available).filter(|&count| count > 0), bits, alias, letters }
    }
}

impl Registers {
    /// The registers that the triple and the named features give. Only LLVM knows the features that
    /// a CPU implies.
    pub fn estimated(context: &Context) -> Self {
        let target = context.module.target();
        let own = |key| function_attribute(context, key).filter(|_| target.explicit.cpu.is_none());
        let lists = [own("target-features"), target.features.as_deref()];
        let mut features = FxHashSet::default();
        for feature in lists.into_iter().flatten().flat_map(|list| list.split(',')).map(str::trim) {
            match feature.strip_prefix('-') {
                Some(removed) => features.remove(removed),
                None => features.insert(feature.trim_start_matches('+')),
            };
        }
        let triple = target.triple.as_deref().unwrap_or(std::env::consts::ARCH);
        let cpu = own("target-cpu").or(target.cpu.as_deref()).unwrap_or_default();
        Self::model(context, triple, cpu, &|name| features.contains(name))
    }

    /// The registers by LLVM's own features, and its count of those that are not reserved.
    pub fn confirmed(context: &Context, processor: &Processor) -> Self {
        let has = |name: &str| processor.features.iter().any(|feature| feature == name);
        let mut registers = Self::model(context, &processor.triple, &processor.cpu, &has);
        for class in &mut registers.classes {
            class.available = processor.classes.get(class.alias).copied().or(class.available);
        }
        registers
    }

    fn model(context: &Context, triple: &str, cpu: &str, has: &dyn Fn(&str) -> bool) -> Self {
        use Architecture::*;
        // `-march` and Rust have their own names for x86.
        let (family, architecture) = match (triple, Triple::architecture_name(triple)) {
            ("x86-64", _) | (_, "x86_64" | "amd64") => (X86_64, "x86-64"),
            (_, name @ "x86") => (X86, name),
            (_, name) => (Triple::new(triple).architecture, name),
        };
        let mut registers = match family {
            X86_64 => Self::x86(Class::general(15, 64, "GR64"), 16, has),
            X86 => Self::x86(Class::general(7, 32, "GR32"), 8, has),
            AmdGcn => Self::amdgpu(),
            AArch64 | AArch64_32 => Self::aarch64(has),
            Arm(_) => Self::arm(has),
            RiscV32 => Self::riscv(32, has),
            RiscV64 => Self::riscv(64, has),
            _ => Self::unmodelled(data_layout(context.module).pointer_bits(0)),
        };
        match family {
            Nvptx | Nvptx64 => registers.kind = Allocator::Ptxas,
            Wasm32 | Wasm64 | Spir | SpirV | SpirV32 | SpirV64 | Dxil => {
                registers.kind = Allocator::Virtual
            }
            _ => {}
        }
        registers.target = match cpu {
            _ if cpu.is_empty() || cpu.starts_with("generic") || cpu == architecture => {
                architecture.into()
            }
            _ => format!("{architecture} ({cpu})"),
        };
        registers
    }

    fn with(first: Class) -> Self {
        let (target, classes) = (String::new(), vec![first]);
        Self { target, classes, kind: Allocator::Processor, float: None, vector: None, mask: None }
    }

    fn add(&mut self, class: Class) -> Option<usize> {
        self.classes.push(class);
        Some(self.classes.len() - 1)
    }

    fn x86(general: Class, vectors: u32, has: &dyn Fn(&str) -> bool) -> Self {
        let mut registers = Self::with(general);
        let (count, bits) = match () {
            () if has("avx512f") => (if vectors == 16 { 32 } else { vectors }, 512),
            () if has("avx") || has("avx2") => (vectors, 256),
            () => (vectors, 128),
        };
        let letters = &["XMM", "YMM", "ZMM"];
        registers.vector =
            registers.add(Class::new("vector register", count, bits, "VR128X", letters));
        registers.float = registers.vector;
        if has("avx512f") {
            registers.mask = registers.add(Class::new("mask register", 8, 64, "VK16", &["K"]));
        }
        registers
    }

    fn aarch64(has: &dyn Fn(&str) -> bool) -> Self {
        let mut registers = Self::with(Class::general(30, 64, "GPR64"));
        let letters = &["B", "H", "S", "D", "Q", "Z"];
        registers.vector = registers.add(Class::new("vector register", 32, 128, "FPR128", letters));
        registers.float = registers.vector;
        if has("sve") || has("sve2") {
            registers.mask = registers.add(Class::new("predicate register", 16, 16, "PPR", &["P"]));
        }
        registers
    }

    fn arm(has: &dyn Fn(&str) -> bool) -> Self {
        let is_narrow = has("thumb-mode") && !has("thumb2");
        let general =
            if is_narrow { Class::general(8, 32, "tGPR") } else { Class::general(14, 32, "GPR") };
        let mut registers = Self::with(general);
        let has_vectors = has("neon") || has("mve");
        if has_vectors || has("vfp2sp") || has("fpregs") {
            let count = if has("d32") || has("neon") { 32 } else { 16 };
            let class = Class::new("D register", count, 64, "DPR", &["S", "D", "Q"]);
            registers.float = registers.add(class);
            registers.vector = registers.float.filter(|_| has_vectors);
        }
        registers
    }

    fn riscv(bits: u64, has: &dyn Fn(&str) -> bool) -> Self {
        let mut registers = Self::with(Class::general(if has("e") { 12 } else { 28 }, bits, "GPR"));
        if has("f") || has("d") {
            let class = Class::new("floating-point register", 32, 64, "FPR32", &["F"]);
            registers.float = registers.add(class);
        }
        if has("v") || has("zve32x") {
            let width = [1024, 512, 256].into_iter().find(|width| has(&format!("zvl{width}b")));
            let class = Class::new("vector register", 32, width.unwrap_or(128), "VR", &["V"]);
            registers.vector = registers.add(class);
        }
        registers
    }

    fn amdgpu() -> Self {
        let mut registers = Self::with(Class::new("SGPR", 102, 32, "SGPR_32", &[]));
        registers.add(Class::new("VGPR", 256, 32, "VGPR_32", &["VGPR", "AGPR"]));
        Self { kind: Allocator::Amdgpu, ..registers }
    }

    fn unmodelled(bits: u64) -> Self {
        let mut registers = Self::with(Class::general(0, bits, ""));
        let letters = &["F", "D", "V", "VF", "VSL", "VR", "XR", "W"];
        registers.vector =
            registers.add(Class::new("floating-point or vector register", 0, 128, "", letters));
        registers.float = registers.vector;
        registers
    }

    /// The class of a register whose name in LLVM starts with these letters.
    pub(super) fn class_of(&self, letters: &str) -> usize {
        self.classes.iter().position(|class| class.letters.contains(&letters)).unwrap_or(GENERAL)
    }

    pub(super) fn demand(&self, context: &Context, data: &DataLayout, ty: &Type) -> Demand {
        let (mut demand, mut pending) = (Demand::default(), Vec::new());
        let mut next = Some((ty, 1u64));
        for _ in 0..MOST_MEMBERS {
            let Some((ty, copies)) = next else { break };
            match (ty, context.fields(ty)) {
                (Type::Array(array), _) => {
                    pending.push((&array.element, copies.saturating_mul(array.count)))
                }
                (_, Some(fields)) => {
                    pending.extend(
                        fields.types.iter().take(MOST_MEMBERS).map(|field| (field, copies)),
                    );
                }
                _ => {
                    let (class, count) = self.place(data, ty);
                    let sum = count.saturating_mul(copies).saturating_add(demand[class].into());
                    demand[class] = sum.min(MOST_PER_VALUE) as u32;
                }
            }
            next = pending.pop();
        }
        demand
    }

    /// The class for anything but an aggregate, and the number of its registers.
    fn place(&self, data: &DataLayout, ty: &Type) -> (usize, u64) {
        let bits = match *ty.scalar() {
            Type::Pointer(space) => data.pointer_bits(space),
            // The x87 stack is not allocated with the other registers.
            Type::Float(FloatKind::X86) => 0,
            ref scalar => scalar.bits().unwrap_or(0),
        };
        let fill = |class: usize, bits: u64| (class, bits.div_ceil(self.classes[class].bits));
        let (class, count) =
            fill(self.float.filter(|_| ty.scalar().is_float()).unwrap_or(GENERAL), bits);
        let Some(vector) = ty.vector() else { return (class, count) };
        let all_bits = vector.count.saturating_mul(bits);
        match (self.mask.filter(|_| bits == 1), self.vector) {
            (Some(mask), _) => fill(mask, all_bits),
            // RISC-V counts a scalable vector in blocks of 64 bits, whatever a register's width.
            (_, Some(class)) if vector.is_scalable && self.classes[class].alias == "VR" => {
                (class, all_bits.div_ceil(64))
            }
            (_, Some(class)) => fill(class, all_bits),
            _ if self.kind == Allocator::Amdgpu => fill(GENERAL, all_bits),
            _ => (class, count.saturating_mul(vector.count)),
        }
    }
}
