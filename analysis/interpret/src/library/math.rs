//! `<math.h>`, which computes as LLVM's intrinsics do, and also sets `errno`.

use ir::{FloatClass, FloatKind};

use super::{EDOM, ERANGE, Effect, Library};
use crate::fault::{Fallible, not_modelled};
use crate::semantics::float::{self, Function};
use crate::semantics::{Computation, Context, Operator};
use crate::shape::{Kind, Shape};
use crate::value::Value;

pub(super) struct Found {
    function: Function,
    pub signature: &'static str,
    /// The letter of its float type.
    pub float: u8,
}

pub(super) fn find(name: &str) -> Option<Found> {
    const ONLY_INTRINSICS: [&str; 10] = [
        "canonicalize",
        "fmuladd",
        "powi",
        "is.fpclass",
        "minnum",
        "maxnum",
        "minimum",
        "maximum",
        "minimumnum",
        "maximumnum",
    ];
    let spellings =
        [(Some(name), b'd'), (name.strip_suffix('f'), b'f'), (name.strip_suffix('l'), b'L')];
    spellings.into_iter().find_map(|(stem, float)| {
        let stem = stem.filter(|stem| !ONLY_INTRINSICS.contains(stem))?;
        let (function, count) = Function::named(stem)?;
        let signature = match function {
            Function::ToInteger(_) if stem.starts_with("ll") => "q:x",
            Function::ToInteger(_) => "l:x",
            Function::Scale => "x:xi",
            Function::Split | Function::Parts => "x:xp",
            Function::SineAndCosine => "v:xpp",
            _ => ["x:x", "x:xx", "x:xxx"][count - 1],
        };
        Some(Found { function, signature, float })
    })
}

pub(super) fn run(library: &mut Library) -> Fallible<Effect> {
    let (Some(call), Some(Found { function, .. })) = (library.call, find(library.name)) else {
        return Err(not_modelled(format!("a call of `@{}` by the C library", library.name)));
    };
    let (real, count) =
        (&call.shapes[0], call.shapes.iter().take_while(|it| !it.is_pointer()).count());
    let pair = |second: Shape| {
        Shape::new(ir::Type::Unknown, Kind::Struct(vec![(0, real.clone()), (0, second)]), [0; 3])
    };
    let result = match (function, &call.interface.signature.result) {
        (Function::Split, _) => {
            pair(library.program.shape(0, &ir::Type::Integer(library.int_width()))?)
        }
        (Function::Parts | Function::SineAndCosine, _) => pair(real.clone()),
        (_, result) if result.kind == Kind::Void => real.clone(),
        (_, result) => result.clone(),
    };
    let computation = Computation {
        at: library.memory.at,
        operator: Operator::Float(function),
        flags: Default::default(),
        operands: call.shapes[..count].into(),
        result,
        flushes_subnormals: false,
    };
    let has_negative_nan = library.program.has_negative_nan();
    let mut context = Context { memory: library.memory, host: library.host, has_negative_nan };
    let value = computation
        .evaluate(&library.arguments[..count].iter().collect::<Vec<_>>(), &mut context)?;
    // The last fields go through the pointers.
    let outputs = (count..call.shapes.len()).rev();
    for (index, field) in outputs.zip([1, 0]) {
        let shape = computation.result.member(field).map_or(real, |(_, shape)| shape);
        library.memory.store(library.pointer(index), shape, 1, value.lane(field))?;
    }
    if let Some(code) =
        computation.result.float().and_then(|kind| error(library, kind, &value, &call.shapes))
    {
        library.set_errno(code)?;
    }
    Ok(Effect::Return(value.lane(0).clone()))
}

/// A NaN from numbers is outside the domain, and an infinity from finite ones outside the range.
fn error(library: &Library, kind: FloatKind, result: &Value, shapes: &[Shape]) -> Option<i32> {
    use FloatClass::*;
    let rank = |value: &Value| match float::class(kind, value.float_bits()) {
        SignalingNan | QuietNan => 2,
        PositiveInfinity | NegativeInfinity => 1,
        _ => 0,
    };
    let floats = library.arguments.iter().zip(shapes).filter(|(_, shape)| shape.float().is_some());
    let worst = floats.map(|(value, _)| rank(value)).max()?;
    Some(rank(result))
        .filter(|&rank| rank > worst)
        .map(|rank| if rank == 2 { EDOM } else { ERANGE })
}
