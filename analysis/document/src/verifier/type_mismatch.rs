use ir::{Family, Instruction, Opcode, Operand, Operation, Term, Type};
use rustc_hash::FxHashSet;
use syntax::TextRange;

use super::conversion::convert;
use super::for_each_operation;
use crate::wording::{counted, quote};
use crate::{Applicability, Context, Diagnostic, Edit, Fix, Report};

crate::declare_rule! {
    /// Finds an operand whose type is not the one written before it, or not one that its
    /// instruction takes.
    ///
    /// IR converts nothing by itself, and has separate instructions for integers and floats.
    ///
    /// ```llvm,bad
    /// define double @square(double %x) {
    ///   %product = mul double %x, %x
    ///   ret double %product
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define double @square(double %x) {
    ///   %product = fmul double %x, %x
    ///   ret double %product
    /// }
    /// ```
    "type-mismatch", Verify, Error
}

pub(super) fn check(context: &Context, report: &mut Report) {
    let has_mismatches = names(context, report);
    for_each_operation(context, |operation| {
        if !(has_mismatches && has_mistyped_name(context, operation)) {
            Operands { context, operation, report }.check();
        }
    });
    void_parameter(context, report);
    for instruction in context.item.body().iter().flat_map(|body| body.instructions.iter()) {
        named_void(context, instruction, report);
    }
}

/// Whether this rule finds a wrong type before one of the operation's names. Other faults of its
/// types may follow from that one, and wait until it is corrected.
pub(super) fn has_mistyped_name(context: &Context, operation: &Operation) -> bool {
    operation.operands.iter().any(|operand| Mismatch::of(context, operand).is_some())
}

/// A name that is used at a type other than its own.
struct Mismatch<'a> {
    operand: &'a Operand,
    actual: &'a Type,
    /// The definition of the name, if it is a local one.
    definition: Option<TextRange>,
}

impl<'a> Mismatch<'a> {
    fn of(context: &Context<'a>, operand: &'a Operand) -> Option<Self> {
        let (actual, name) = match (&operand.term, context.item.item().body()) {
            (&Term::Value(value), Some(body)) => (&body[value].ty, Some(&body[value].name)),
            (&Term::Block(block), Some(body)) => (&Type::Label, Some(&body[block].name)),
            (&Term::Global(key), _) => (&context.lookup(key)?.entity.symbol()?.ty, None),
            _ => return None,
        };
        let is_certain = *actual != Type::Void && name.is_none_or(|name| !name.is_ambiguous);
        (actual.conflicts_with(&operand.ty) && is_certain).then(|| Self {
            operand,
            actual,
            definition: name.map(|name| name.range),
        })
    }

    /// Writes the name's own type, where nothing else in the instruction speaks for the other.
    fn correct_type(&self, context: &Context) -> Option<Fix> {
        let (body, actual) = (context.item.body()?, self.actual);
        let user = &body[body.instruction_at(self.operand.range.start())?];
        let agrees = |operand: &Operand| match operand.value() {
            Some(value) => body[value].ty == *actual,
            None => matches!(
                (&operand.term, actual),
                (Term::Integer(_) | Term::WideInteger(_), Type::Integer(_))
            ),
        };
        let is_right = match user.opcode.family() {
            _ if user.opcode == Opcode::Ret => context.item.function()?.signature.result == *actual,
            Family::IntegerBinary => actual.is_integer() && user.operands.iter().all(agrees),
            _ if user.opcode == Opcode::ICmp => user.operands.iter().all(agrees),
            Family::FloatBinary => actual.is_float() && user.operands.iter().all(agrees),
            Family::Cast => *actual != Type::Label && !actual.is_pointer(),
            _ => false,
        };
        let edit = Edit::replace(user.operands.first()?.type_range()?, actual.to_string());
        let title = format!("Assume that {} was meant", quote(actual));
        is_right.then(|| Fix::new(Applicability::Unsafe, title, [edit]))
    }

    fn report(&self, context: &Context, report: &mut Report) {
        let Self { operand, actual, definition } = *self;
        let (name, used) = (quote(context.text(operand.range)), describe(&operand.ty));
        let message = format!("{name} is {}, but it is used as {used}", describe(actual));
        let diagnostic = report.at(operand.range, message);
        if let Some(help) = conversion(actual, &operand.ty, operand.global().is_some()) {
            diagnostic.help(help);
        }
        diagnostic.fix =
            self.correct_type(context).or_else(|| convert(context, operand, actual, &operand.ty));
        match (definition, operand.global()) {
            (Some(definition), _) => _ = diagnostic.related(definition, "defined here"),
            (_, Some(key)) => report.relate_definition(key, "defined here"),
            _ => {}
        }
    }
}

/// Compares each name's own type with the one that it is used at, and tells whether any differ.
fn names(context: &Context, report: &mut Report) -> bool {
    let mut mismatches = Vec::new();
    let item = context.item.item();
    item.entity.walk(&mut |operand| mismatches.extend(Mismatch::of(context, operand)));
    let mut names = FxHashSet::default();
    // Each instruction that has one type for several values, that type, and the one it should have.
    let mut mistyped = FxHashSet::default();
    let mut last_reported = None;
    for mismatch in &mismatches {
        let Mismatch { operand, actual, .. } = *mismatch;
        let user = item.body().and_then(|body| {
            let user = &body[body.instruction_at(operand.range.start())?];
            has_one_type(user.opcode).then_some((user.range, &operand.ty, actual))
        });
        let definer = item.body().and_then(|body| body.defining(operand));
        let follows = definer.is_some_and(|it| mistyped.contains(&(it.range, actual, &operand.ty)));
        // A value of the wrong type is one mistake, however often it is used.
        let is_new = names.insert((context.text(operand.range), &operand.ty));
        if user.is_some() && user == last_reported {
            report.relate(operand.range, format!("this is {} too", describe(actual)));
        } else if is_new && !follows {
            mismatch.report(context, report);
            mistyped.extend(user);
            last_reported = user;
        }
    }
    !mismatches.is_empty()
}

/// Whether the instruction's operands must agree in type, so that one typo makes them all wrong.
fn has_one_type(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(opcode.family(), Family::IntegerBinary | Family::FloatBinary)
        || matches!(opcode, ICmp | FCmp | FNeg | Select | Phi | Freeze | ShuffleVector)
        || matches!(opcode, InsertElement | InsertValue | CmpXchg | AtomicRmw)
}

fn describe(ty: &Type) -> String {
    if *ty == Type::Label { "a block".into() } else { quote(ty) }
}

fn conversion(from: &Type, to: &Type, is_global: bool) -> Option<String> {
    if from.is_pointer() && !to.is_pointer() && *to != Type::Label {
        let what =
            if is_global { "a global's name stands for its address" } else { "this is an address" };
        return Some(format!("{what}: `load` the value from it first"));
    }
    if *to == Type::BOOLEAN && (from.is_integer() || from.is_float()) {
        return Some("compare it with zero, or correct the type".into());
    }
    let casts = super::invalid_cast::between(from, to)?;
    Some(format!("convert it with {casts}, or correct the type"))
}

/// `@f(void)`
fn void_parameter(context: &Context, report: &mut Report) {
    let Some(function) = context.item.function().filter(|it| !it.is_broken) else { return };
    if let ([Type::Void], [parameter]) =
        (&function.signature.parameters[..], &function.parameters[..])
    {
        report
            .at(parameter.range, "a function without parameters has `()`, with no `void` in it")
            .unsafe_fix("Assume that it has no parameters", [Edit::delete(parameter.range)]);
    }
}

fn named_void(context: &Context, instruction: &Instruction, report: &mut Report) {
    let (Some(body), Some(result), Type::Void) =
        (context.item.body(), instruction.result, &instruction.ty)
    else {
        return;
    };
    if body[result].name.is_implicit() || instruction.is_pure() {
        let opcode = instruction.opcode.name();
        report.at(
            instruction.opcode_range,
            format!("`{opcode}` gives a value, so its type cannot be `void`"),
        );
        return;
    }
    let name = body[result].name.range;
    let rest = context.text(TextRange::new(name.end(), instruction.range.end()));
    let after = rest.trim_start().trim_start_matches('=').trim_start();
    let assignment =
        TextRange::new(name.start(), instruction.range.end() - syntax::TextSize::of(after));
    report
        .at(
            name,
            format!(
                "this `{}` gives no value, so it cannot have a name",
                instruction.opcode.name()
            ),
        )
        .unsafe_fix("Remove the name, assuming that it is not used", [Edit::delete(assignment)]);
}

/// Checks an operation's written types, up to the first fault.
struct Operands<'a> {
    context: &'a Context<'a>,
    operation: &'a Operation,
    report: &'a mut Report,
}

impl Operands<'_> {
    fn check(&mut self) -> Option<()> {
        let (opcode, operands) = (self.operation.opcode, &*self.operation.operands);
        let (integers, floats) =
            (|ty: &Type| ty.scalar().is_integer(), |ty: &Type| ty.scalar().is_float());
        let vector = |ty: &Type| ty.vector().is_some();
        match opcode {
            Opcode::ICmp => self
                .arithmetic("integers or pointers", |ty| integers(ty) || ty.scalar().is_pointer()),
            Opcode::FCmp | Opcode::FNeg => self.arithmetic("floating-point values", floats),
            _ if opcode.family() == Family::IntegerBinary => self.arithmetic("integers", integers),
            _ if opcode.family() == Family::FloatBinary => {
                self.arithmetic("floating-point values", floats)
            }
            Opcode::Br | Opcode::Switch => self.branch(),
            Opcode::Select => {
                self.expect(0, "an `i1` condition", |ty| *ty.scalar() == Type::BOOLEAN)?;
                self.same(2, &operands.get(1)?.ty, "the other choice")
            }
            Opcode::Load | Opcode::AtomicRmw | Opcode::IndirectBr => {
                self.expect(0, "a pointer", Type::is_pointer)
            }
            Opcode::Store => self.store(),
            Opcode::CmpXchg => {
                self.expect(0, "a pointer", Type::is_pointer)?;
                self.same(2, &operands.get(1)?.ty, "the value to compare")
            }
            Opcode::Alloca => self.expect(0, "an integer count", Type::is_integer),
            Opcode::GetElementPtr => {
                self.expect(0, "a pointer as its base", |ty| ty.scalar().is_pointer())
            }
            Opcode::ExtractValue | Opcode::InsertValue => {
                self.expect(0, "a struct or an array", Type::is_aggregate)
            }
            Opcode::ExtractElement | Opcode::InsertElement => {
                self.expect(0, "a vector", vector)?;
                self.expect(operands.len().checked_sub(1)?, "an integer index", Type::is_integer)?;
                (opcode == Opcode::InsertElement)
                    .then(|| self.same(1, operands[0].ty.scalar(), "the vector's element"))?
            }
            Opcode::ShuffleVector => {
                self.expect(0, "a vector", vector)?;
                self.same(1, &operands.first()?.ty, "the first vector")?;
                self.expect(2, "a mask that is a vector of `i32`", |ty| {
                    vector(ty) && *ty.scalar() == Type::Integer(32)
                })
            }
            _ => self.call(),
        }
    }

    fn arithmetic(&mut self, wanted: &str, accepts: impl Fn(&Type) -> bool) -> Option<()> {
        let (operation, ty) = (self.operation, &self.operation.operands.first()?.ty);
        let diagnostic = self.fault(0, wanted, accepts)?;
        let twins = twins(operation.opcode)
            .iter()
            .filter(|twin| twin.name().starts_with('f') == ty.scalar().is_float());
        match twins.map(|twin| twin.name()).collect::<Vec<_>>()[..] {
            _ if ty.scalar().is_pointer() => {
                _ = diagnostic
                    .help("use `getelementptr` to compute an address, or `ptrtoint` first")
            }
            _ if !ty.scalar().is_integer() && !ty.scalar().is_float() => {}
            [twin] if operation.flags.is_empty() && !twin.ends_with("cmp") => {
                diagnostic.help(format!("use `{twin}`")).safe_fix(
                    format!("Use `{twin}`"),
                    [Edit::replace(operation.opcode_range, twin)],
                );
            }
            [] => {}
            ref twins => _ = diagnostic.help(format!("use `{}`", twins.join("` or `"))),
        }
        None
    }

    fn store(&mut self) -> Option<()> {
        let (context, operands) = (self.context, &self.operation.operands);
        let diagnostic = self.fault(1, "the value first and then a pointer", Type::is_pointer)?;
        if operands[0].ty.is_pointer() {
            let [first, second] = [0, 1].map(|index| operands[index].full_range());
            let edits = [(first, second), (second, first)]
                .map(|(to, from)| Edit::replace(to, context.text(from)));
            diagnostic
                .unsafe_fix("Swap the operands, assuming that the first is the address", edits);
        }
        None
    }

    fn branch(&mut self) -> Option<()> {
        let context = self.context;
        let operands = &self.operation.operands;
        let is_switch = self.operation.opcode == Opcode::Switch;
        if is_switch {
            self.expect(0, "an integer", Type::is_integer)?;
        } else if operands.len() > 1
            && let Some(diagnostic) = self.fault(0, "an `i1` condition", |ty| *ty == Type::BOOLEAN)
        {
            let test = if operands[0].ty.is_float() { "fcmp une" } else { "icmp ne" };
            diagnostic.help(format!("compare it first, as in `{test}`"));
            diagnostic.fix = convert(context, &operands[0], &operands[0].ty, &Type::BOOLEAN);
            return None;
        }
        (1..operands.len()).try_for_each(|index| {
            if is_switch && index % 2 == 0 {
                self.same(index, &operands[0].ty, "the value that it switches on")
            } else {
                self.expect(index, "a `label`", |ty| *ty == Type::Label)
            }
        })
    }

    /// A call must fit the function type written in it. That need not be its callee's.
    fn call(&mut self) -> Option<()> {
        let operation = self.operation;
        let call = operation.call().filter(|call| call.has_written_signature)?;
        let (signature, count) = (&call.signature, operation.arguments().len());
        let wanted = signature.parameters.len();
        if count < wanted || count > wanted && !signature.is_variadic {
            let least = if signature.is_variadic { "at least " } else { "" };
            let wanted = counted(wanted, "argument");
            let message = format!("the type of this call takes {least}{wanted}, not {count}");
            self.report
                .at(call.arguments_range, message)
                .related(operation.written.as_ref()?.range, "the type");
            return None;
        }
        signature
            .parameters
            .iter()
            .zip(1..)
            .try_for_each(|(ty, index)| self.same(index, ty, "this parameter in the call's type"))
    }

    fn fault(
        &mut self,
        index: usize,
        wanted: &str,
        accepts: impl Fn(&Type) -> bool,
    ) -> Option<&mut Diagnostic> {
        let operand = self
            .operation
            .operands
            .get(index)
            .filter(|operand| operand.ty.is_known() && !accepts(&operand.ty))?;
        let message = format!(
            "`{}` takes {wanted}, not {}",
            self.operation.opcode.name(),
            quote(&operand.ty)
        );
        Some(self.report.at(type_range(operand), message))
    }

    fn expect(
        &mut self,
        index: usize,
        wanted: &str,
        accepts: impl Fn(&Type) -> bool,
    ) -> Option<()> {
        self.fault(index, wanted, accepts).is_none().then_some(())
    }

    fn same(&mut self, index: usize, wanted: &Type, other: &str) -> Option<()> {
        let Some(operand) =
            self.operation.operands.get(index).filter(|operand| operand.ty.conflicts_with(wanted))
        else {
            return Some(());
        };
        self.report.at(
            type_range(operand),
            format!("this is {}, but {other} is {}", quote(&operand.ty), quote(wanted)),
        );
        None
    }
}

fn type_range(operand: &Operand) -> TextRange {
    operand.type_range().unwrap_or(operand.range)
}

/// The same operation on the other kind of number.
fn twins(opcode: Opcode) -> &'static [Opcode] {
    use Opcode::*;
    const GROUPS: [&[Opcode]; 6] = [
        &[Add, FAdd],
        &[Sub, FSub],
        &[Mul, FMul],
        &[SDiv, UDiv, FDiv],
        &[SRem, URem, FRem],
        &[ICmp, FCmp],
    ];
    GROUPS.into_iter().find(|group| group.contains(&opcode)).unwrap_or_default()
}
