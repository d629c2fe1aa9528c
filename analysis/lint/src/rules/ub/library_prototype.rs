use analyses::layout::data_layout;
use analyses::libc::{self, CType, LibraryFunction};
use document::wording::quote;
use document::{Context, Report};
use ir::{FloatKind, Signature, System, TripleEnvironment, Type};

use crate::rules::{Check, rule};

rule! {
    /// Finds a function of the C library that is declared against its real prototype.
    ///
    /// The linker matches names alone, so the library gets its arguments in the wrong registers, or with the wrong width. A result
    /// that is declared `void` is fine, and so is `(...)` alone. A declaration with another number of parameters, or with pointers
    /// for floats, is taken for a function of your own.
    ///
    /// ```llvm,bad
    /// declare float @sqrt(float)
    ///
    /// define float @root(float %x) {
    ///   %root = call float @sqrt(float %x)
    ///   ret float %root
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// declare float @sqrtf(float)
    ///
    /// define float @root(float %x) {
    ///   %root = call float @sqrtf(float %x)
    ///   ret float %root
    /// }
    /// ```
    "library-prototype", Ub, Warning, Check::Item(check)
}

/// The widths of C's types, where the target tells them.
struct Widths {
    pointer: Option<u32>,
    long: Option<u32>,
}

fn check(context: &Context, report: &mut Report) {
    let Some((function, definition)) = context.item.function().zip(context.item.definition) else {
        return;
    };
    let name = &context.text(definition.range)[1..];
    let Some(real) =
        libc::function(name).filter(|_| function.body.is_none() && !context.is_unused())
    else {
        return;
    };
    let (declared, Some(widths)) = (&*function.signature, Widths::of(context)) else { return };
    let is_unprototyped = declared.is_variadic && declared.parameters.is_empty();
    let has_the_count = declared.parameters.len() == real.parameters.len()
        || real.is_variadic && declared.parameters.len() > real.parameters.len();
    let pairs = || declared.parameters.iter().zip(real.parameters.iter().copied());
    let is_alien = |(ty, real): (&Type, CType)| {
        let is_float = matches!(real, CType::Float | CType::Double);
        ty.is_aggregate()
            || ty.vector().is_some()
            || ty.is_pointer() && is_float
            || ty.is_float() && real == CType::Pointer
    };
    if is_unprototyped || !has_the_count || pairs().any(is_alien) {
        return;
    }
    let result = (declared.result != Type::Void).then_some((&declared.result, real.result));
    if declared.is_variadic != real.is_variadic
        || pairs().chain(result).any(|(ty, real)| !widths.fits(ty, real))
    {
        let real = quote(widths.signature(real));
        let message = format!(
            "the C library's `{name}` has the type {real}, but this declares {}",
            quote(declared)
        );
        let diagnostic = report.at(definition.range, message);
        let single = format!("{name}f");
        if declared.result == Type::Float(FloatKind::Float) && libc::function(&single).is_some() {
            diagnostic.help(format!("the function for `float` is `{single}`"));
        }
    }
}

impl Widths {
    /// A GPU has no C library, and on the smallest targets `int` and `double` are narrower.
    fn of(context: &Context) -> Option<Self> {
        use ir::Architecture::*;
        let (layout, triple) = (data_layout(context.module), context.module.target_triple());
        let pointer = (!layout.is_guessed()).then(|| layout.pointer_bits(0) as u32);
        let is_windows = triple.is_some_and(|it| {
            it.system == System::Windows && it.environment != TripleEnvironment::Cygwin
        });
        let is_gpu = matches!(
            context.module.architecture(),
            AmdGcn | R600 | Nvptx | Nvptx64 | Spir | SpirV | SpirV32 | SpirV64 | Dxil
        );
        let long = if is_windows { Some(32) } else { pointer.filter(|_| triple.is_some()) };
        (!is_gpu && matches!(pointer, None | Some(32 | 64))).then_some(Self { pointer, long })
    }

    fn fits(&self, ty: &Type, real: CType) -> bool {
        let is_integer = |width: Option<u32>| matches!(*ty, Type::Integer(bits @ (32 | 64)) if width.is_none_or(|it| it == bits));
        match real {
            CType::Long => is_integer(self.long),
            CType::Size => is_integer(self.pointer),
            CType::Pointer => ty.is_pointer() || is_integer(Some(self.pointer.unwrap_or(64))),
            // A result that is not there is harmless until it is used.
            CType::Void => true,
            _ => *ty == self.ty(real),
        }
    }

    fn ty(&self, real: CType) -> Type {
        match real {
            CType::Void => Type::Void,
            CType::Int => Type::Integer(32),
            CType::Long => Type::Integer(self.long.unwrap_or(64)),
            CType::LongLong => Type::Integer(64),
            CType::Size => Type::Integer(self.pointer.unwrap_or(64)),
            CType::Float => Type::Float(FloatKind::Float),
            CType::Double => Type::Float(FloatKind::Double),
            CType::Pointer => Type::Pointer(0),
        }
    }

    fn signature(&self, real: &LibraryFunction) -> Signature {
        let parameters = real.parameters.iter().map(|&it| self.ty(it)).collect();
        Signature { result: self.ty(real.result), parameters, is_variadic: real.is_variadic }
    }
}
