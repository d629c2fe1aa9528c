//! Floating point, in the default environment. A float is its bits, so a NaN has its payload.

use ir::{Detail, Flag, Flags, FloatKind, FloatPredicate, Instruction, Opcode, Operation, Type};
use num_bigint::BigInt;

use super::{Encoder, Purpose, Result, Scalar, Value, unmodelled};
use crate::smt::{ChoiceKind, Side, Sort, Term};

/// The flags that allow another computation, and so another result.
const REWRITING: [Flag; 5] = [Flag::Fast, Flag::Reassoc, Flag::Arcp, Flag::Contract, Flag::Afn];

/// The functions whose results LLVM does not fix to the last bit.
const APPROXIMATE: [&str; 20] = [
    "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "pow", "powi",
    "exp", "exp2", "exp10", "log", "log2", "log10", "ldexp", "frem",
];

/// The widths of an IEEE format's exponent and fraction.
#[derive(Clone, Copy)]
pub(super) struct Format {
    exponent: u32,
    fraction: u32,
}

impl Format {
    fn of(ty: &Type) -> Result<Self> {
        let (exponent, fraction) = match ty.scalar() {
            Type::Float(FloatKind::Half) => (5, 10),
            Type::Float(FloatKind::BFloat) => (8, 7),
            Type::Float(FloatKind::Float) => (8, 23),
            Type::Float(FloatKind::Double) => (11, 52),
            Type::Float(FloatKind::Quad) => (15, 112),
            _ => return unmodelled(format!("arithmetic on `{ty}`")),
        };
        Ok(Self { exponent, fraction })
    }

    fn sort(self) -> Sort {
        Sort::Float(self.exponent, self.fraction + 1)
    }

    fn width(self) -> u32 {
        1 + self.exponent + self.fraction
    }

    fn test<'a>(self, operator: &str, bits: Term<'a>) -> Term<'a> {
        bits.unpack(self.sort()).test(operator, &[])
    }

    fn is_nan(self, bits: Term<'_>) -> Term<'_> {
        self.test("fp.isNaN", bits)
    }

    fn is_signaling(self, bits: Term<'_>) -> Term<'_> {
        self.is_nan(bits) & !bits.bit(self.fraction - 1)
    }

    /// Whether a float is in one of the classes of `mask`, which is that of `llvm.is.fpclass`.
    pub(super) fn is_in(self, mask: u64, bits: Term<'_>) -> Term<'_> {
        let (terms, has) = (bits.terms, |bit: u32| bits.terms.truth(mask >> bit & 1 == 1));
        let nan = self.is_nan(bits) & bits.bit(self.fraction - 1).select(has(1), has(0));
        let classes = ["fp.isInfinite", "fp.isNormal", "fp.isSubnormal", "fp.isZero"];
        let numbers = (0..).zip(classes).map(|(index, class)| {
            self.test(class, bits) & bits.sign().select(has(2 + index), has(9 - index))
        });
        nan | terms.any(numbers)
    }

    fn convert<'a>(self, value: Term<'a>, operator: &str) -> Term<'a> {
        let head = format!("(_ {operator} {} {}) RNE", self.exponent, self.fraction + 1);
        value.float(&head, &[], self.sort())
    }
}

fn has(flags: Flags, flag: Flag) -> bool {
    flags.contains(flag) || flags.contains(Flag::Fast)
}

impl<'a> Encoder<'a, '_> {
    pub(super) fn format(&self, ty: &Type) -> Result<Format> {
        Format::of(ty)
    }

    pub(super) fn float(
        &mut self,
        operation: &Operation,
        operands: &[Scalar<'a>],
    ) -> Result<Scalar<'a>> {
        let (flags, from) = (operation.flags, &operation.operands[0].ty);
        match operation.opcode {
            Opcode::FCmp => self.float_compare(operation, operands),
            Opcode::FPToSI | Opcode::FPToUI => {
                let (width, value) = (self.world.width(operation.ty.scalar()), operands[0]);
                self.require_default_environment()?;
                let is_signed = operation.opcode == Opcode::FPToSI;
                let (bits, fits) = to_integer(Format::of(from)?, value.bits, width, is_signed);
                Ok(Scalar { bits, ..value }.poison_if(!fits))
            }
            Opcode::SIToFP | Opcode::UIToFP => {
                let (format, value) = (Format::of(&operation.ty)?, operands[0]);
                self.require_default_environment()?;
                let wide =
                    value.bits.resize(value.bits.width() + 1, operation.opcode == Opcode::SIToFP);
                let bits =
                    format.convert(wide, "to_fp").pack(self.terms.number(-1, format.width()));
                let broken = self.terms.truth(flags.contains(Flag::Nneg)) & value.bits.sign();
                Ok(self.flagged_result(flags, format, Scalar { bits, ..value }.poison_if(broken)))
            }
            opcode => {
                let result =
                    self.float_function(opcode.name(), flags, from, &operation.ty, operands)?;
                result.map_or_else(|| unmodelled(format!("`{}`", opcode.name())), Ok)
            }
        }
    }

    /// An instruction or an intrinsic from floats of the type `from` to one of the type `to`.
    pub(super) fn float_function(
        &mut self,
        name: &str,
        flags: Flags,
        from: &Type,
        to: &Type,
        operands: &[Scalar<'a>],
    ) -> Result<Option<Scalar<'a>>> {
        let (input, output) = (Format::of(from)?, Format::of(to)?);
        let floats = if matches!(name, "powi" | "ldexp") { 1 } else { operands.len() };
        let arity = match name {
            "fma" | "fmuladd" => 3,
            "fadd" | "fsub" | "fmul" | "fdiv" | "frem" | "copysign" | "pow" | "atan2" => 2,
            _ => 1 + usize::from(name.starts_with("min") || name.starts_with("max")),
        };
        if floats != arity {
            return Ok(None);
        }
        let mut operands = operands.to_vec();
        for operand in &mut operands[..floats] {
            *operand = self.flagged_operand(flags, input, *operand);
        }
        let bits: Vec<_> = operands.iter().map(|it| it.bits).collect();
        let sign = bits[0].sign_mask();
        let result = match name {
            "fneg" => bits[0] ^ sign,
            "fabs" => bits[0] & !sign,
            "copysign" => bits[1].sign().select(bits[0] & !sign ^ sign, bits[0] & !sign),
            _ => {
                self.require_default_environment()?;
                let Some(exact) = self.compute(name, input, output, &bits) else { return Ok(None) };
                // Which NaN an operand is has no bearing on the number that comes out.
                let numbers =
                    bits[..floats].iter().map(|it| it.unpack(input.sort()).pack(it.like(-1)));
                let float = self.rewritten(
                    name,
                    flags,
                    exact,
                    &Vec::from_iter(numbers.chain(bits[floats..].to_vec())),
                );
                float.pack(self.nan(float, output, input, &bits[..floats]))
            }
        };
        let mut result = Scalar::from(result, &operands);
        let is_exact = matches!(name, "fneg" | "fabs" | "copysign");
        if let Some(flag) = REWRITING.into_iter().find(|&it| flags.contains(it) && !is_exact) {
            self.doubt(self.terms.truth(true), format!("what `{}` allows", flag.name()));
            result.poison |= self.terms.truth(self.side == Side::Source && self.overstates());
        }
        Ok(Some(self.flagged_result(flags, output, result)))
    }

    fn compute(
        &mut self,
        name: &str,
        input: Format,
        output: Format,
        bits: &[Term<'a>],
    ) -> Option<Term<'a>> {
        let sort = output.sort();
        if APPROXIMATE.contains(&name) {
            self.inexact(format!("the result of `{name}`"));
            return Some(self.terms.input(name, bits, output.width()).unpack(sort));
        }
        let floats: Vec<_> = bits.iter().map(|it| it.unpack(input.sort())).collect();
        let apply = |operator| floats[0].float(operator, &floats[1..], sort);
        Some(match name {
            "fadd" => apply("fp.add RNE"),
            "fsub" => {
                floats[0].float("fp.add RNE", &[(bits[1] ^ bits[1].sign_mask()).unpack(sort)], sort)
            }
            "fmul" => apply("fp.mul RNE"),
            "fdiv" => apply("fp.div RNE"),
            "fma" => apply("fp.fma RNE"),
            "sqrt" => apply("fp.sqrt RNE"),
            "floor" => apply("fp.roundToIntegral RTN"),
            "ceil" => apply("fp.roundToIntegral RTP"),
            "trunc" => apply("fp.roundToIntegral RTZ"),
            "round" => apply("fp.roundToIntegral RNA"),
            "rint" | "nearbyint" | "roundeven" => apply("fp.roundToIntegral RNE"),
            "fpext" | "fptrunc" => output.convert(floats[0], "to_fp"),
            "canonicalize" => floats[0],
            "fmuladd" => {
                let product = floats[0].float("fp.mul RNE", &floats[1..2], sort);
                let (apart, fused) =
                    (product.float("fp.add RNE", &floats[2..], sort), apply("fp.fma RNE"));
                self.choose(ChoiceKind::Loose, fused, 1).select(fused, apart)
            }
            "minnum" | "maxnum" | "minimum" | "maximum" | "minimumnum" | "maximumnum" => {
                self.extremum(name, input, bits[0], bits[1]).unpack(sort)
            }
            _ => return None,
        })
    }

    fn extremum(&mut self, name: &str, format: Format, a: Term<'a>, b: Term<'a>) -> Term<'a> {
        let [x, y] = [a, b].map(|it| it.unpack(format.sort()));
        let are_zeros = format.test("fp.isZero", a) & format.test("fp.isZero", b);
        let mut is_less = are_zeros.select(a.sign(), x.test("fp.lt", &[y]));
        let mut keeps_nan = self.terms.truth(name.ends_with("imum"));
        // Releases differ on which zero these two give, and on what becomes of a signaling NaN.
        if matches!(name, "minnum" | "maxnum") {
            let signals = format.is_signaling(a) | format.is_signaling(b);
            let is_open = signals | are_zeros & (a.sign() ^ b.sign());
            self.inexact_if(is_open, format!("`{name}` of two zeros or of a signaling NaN"));
            let choice = self.choose(ChoiceKind::Loose, a ^ b, 1);
            (is_less, keeps_nan) = (are_zeros.select(choice, is_less), signals & choice);
        }
        let ordered =
            if name.starts_with("min") { is_less.select(a, b) } else { is_less.select(b, a) };
        let unless_b = format.is_nan(b).select(keeps_nan.select(b, a), ordered);
        format.is_nan(a).select(keeps_nan.select(a, b), unless_b)
    }

    /// With a flag that allows rewriting, the result may also be what some unknown function gives.
    fn rewritten(
        &mut self,
        name: &str,
        flags: Flags,
        exact: Term<'a>,
        operands: &[Term<'a>],
    ) -> Term<'a> {
        let allowed = REWRITING[1..].iter().filter(|&&flag| has(flags, flag));
        let allowed: Vec<_> = allowed.map(|flag| flag.name()).collect();
        if allowed.is_empty() || self.mode.purpose == Purpose::Refute {
            return exact;
        }
        let mut operands = operands.to_vec();
        if matches!(name, "fadd" | "fmul") {
            let (a, b) = (operands[0], operands[1]);
            operands = vec![a.below(b).select(a, b), a.below(b).select(b, a)];
        }
        let other = self.terms.input(&format!("{name} {allowed:?}"), &operands, exact.width());
        self.choose(ChoiceKind::Loose, exact, 1).select(other.unpack(exact.sort()), exact)
    }

    /// The NaN that an operation gives: of either sign, with the preferred payload or that of an
    /// operand, which may be made quiet.
    fn nan(
        &mut self,
        result: Term<'a>,
        output: Format,
        input: Format,
        operands: &[Term<'a>],
    ) -> Term<'a> {
        let choice = self.choose(ChoiceKind::Loose, result, output.width());
        let wanted = choice.extract(0, output.fraction);
        let quiet = wanted.sign_mask();
        let (mut is_allowed, mut usual) = (wanted.equals(quiet), quiet);
        for &operand in operands.iter().rev() {
            let kept = input.fraction.min(output.fraction);
            let high = operand.extract(input.fraction - kept, kept).resize(output.fraction, false);
            let payload = high << high.like(output.fraction - kept);
            let is_copy = wanted.equals(payload | quiet) | wanted.equals(payload) & !payload.is(0);
            is_allowed |= input.is_nan(operand) & is_copy;
            usual = input.is_nan(operand).select(payload | quiet, usual);
        }
        let exponent = self.terms.number(-1, output.exponent);
        choice.sign().concat(exponent).concat(is_allowed.select(wanted, usual))
    }

    fn float_compare(
        &mut self,
        operation: &Operation,
        operands: &[Scalar<'a>],
    ) -> Result<Scalar<'a>> {
        let Detail::FloatPredicate(predicate) = operation.detail else {
            return unmodelled("this `fcmp`");
        };
        self.require_default_environment()?;
        let format = Format::of(&operation.operands[0].ty)?;
        let operands = [0, 1].map(|index| promised(operation.flags, format, operands[index]));
        let [a, b] = operands.map(|it| it.bits.unpack(format.sort()));
        let outcomes = [
            (FloatPredicate::Oeq, a.test("fp.eq", &[b])),
            (FloatPredicate::Ogt, b.test("fp.lt", &[a])),
            (FloatPredicate::Olt, a.test("fp.lt", &[b])),
            (FloatPredicate::Uno, a.test("fp.isNaN", &[]) | b.test("fp.isNaN", &[])),
        ];
        let accepted =
            outcomes.into_iter().filter(|&(outcome, _)| predicate as u8 & outcome as u8 != 0);
        Ok(Scalar::from(self.terms.any(accepted.map(|(_, holds)| holds)), &operands))
    }

    /// `llvm.fptosi.sat` and `llvm.fptoui.sat`
    pub(super) fn saturating_cast(
        &self,
        format: Format,
        bits: Term<'a>,
        width: u32,
        is_signed: bool,
    ) -> Term<'a> {
        let (integer, fits) = to_integer(format, bits, width, is_signed);
        let least = if is_signed { integer.sign_mask() } else { integer.like(0) };
        let nearest =
            format.is_nan(bits).select(integer.like(0), bits.sign().select(least, !least));
        fits.select(integer, nearest)
    }

    /// The result of a call that is not modelled, under the call's flags.
    pub(super) fn apply_flags(
        &mut self,
        call: &Instruction,
        arguments: &[Value<'a>],
        result: Vec<Scalar<'a>>,
    ) -> Result<Vec<Scalar<'a>>> {
        if ![Flag::Nnan, Flag::Ninf, Flag::Nsz].into_iter().any(|it| has(call.flags, it)) {
            return Ok(result);
        }
        let mut broken = self.terms.truth(false);
        for (operand, value) in call.arguments().iter().zip(arguments) {
            for (leaf, scalar) in self.leaves(&operand.ty)?.iter().zip(value.iter()) {
                if let Type::Float(_) = leaf {
                    broken |= promised(call.flags, Format::of(leaf)?, *scalar).poison;
                }
            }
        }
        let lanes = self.leaves(&call.ty)?.into_iter().zip(result).map(|(leaf, scalar)| {
            Ok(self.flagged_result(call.flags, Format::of(&leaf)?, scalar).poison_if(broken))
        });
        lanes.collect()
    }

    fn flagged_operand(&mut self, flags: Flags, format: Format, value: Scalar<'a>) -> Scalar<'a> {
        // The interpreter changes the sign of results only, so a counterexample does no more.
        let is_replayed = self.side == Side::Target && self.mode.purpose == Purpose::Refute;
        if is_replayed {
            promised(flags, format, value)
        } else {
            self.flagged_result(flags, format, value)
        }
    }

    pub(super) fn flagged_result(
        &mut self,
        flags: Flags,
        format: Format,
        value: Scalar<'a>,
    ) -> Scalar<'a> {
        let (value, is_zero) =
            (promised(flags, format, value), format.test("fp.isZero", value.bits));
        if !has(flags, Flag::Nsz) || is_zero.is_zero() {
            return value;
        }
        let is_negative = self.choose(ChoiceKind::Loose, value.bits, 1);
        let zero = is_negative.select(value.bits.sign_mask(), value.bits.like(0));
        Scalar { bits: is_zero.select(zero, value.bits), ..value }
    }

    fn require_default_environment(&self) -> Result<()> {
        let changes_it = |attribute: &&ir::Attribute| {
            let modes =
                attribute.text("denormal-fp-math").or(attribute.text("denormal-fp-math-f32"));
            modes.is_some_and(|modes| modes.split(',').any(|mode| mode != "ieee"))
                || attribute.is("denormal_fpenv")
                || attribute.is("strictfp")
        };
        match self.subject.attributes(&self.subject.function().attributes).find(changes_it) {
            Some(attribute) => unmodelled(format!("floating point under `{attribute}`")),
            None => Ok(()),
        }
    }
}

/// A value that is poison where it breaks `nnan` or `ninf`.
fn promised(flags: Flags, format: Format, value: Scalar<'_>) -> Scalar<'_> {
    let broken = [(Flag::Nnan, "fp.isNaN"), (Flag::Ninf, "fp.isInfinite")].into_iter();
    let broken = broken.filter(|&(flag, _)| has(flags, flag));
    value.poison_if(value.bits.terms.any(broken.map(|(_, class)| format.test(class, value.bits))))
}

/// A float's whole part, and whether that fits in `width` bits.
fn to_integer(format: Format, bits: Term<'_>, width: u32, is_signed: bool) -> (Term<'_>, Term<'_>) {
    let (terms, sort) = (bits.terms, format.sort());
    let whole = bits.unpack(sort).float("fp.roundToIntegral RTZ", &[], sort);
    let end = BigInt::from(1) << (width - u32::from(is_signed));
    let start = if is_signed { -&end } else { 0.into() };
    let [start, end] = [start, end].map(|it| format.convert(terms.number(it, width + 2), "to_fp"));
    let fits = start.test("fp.leq", &[whole])
        & whole.test("fp.lt", &[end])
        & !format.test("fp.isInfinite", bits);
    let wide = whole.float(&format!("(_ fp.to_sbv {}) RTZ", width + 1), &[], Sort::Bits(width + 1));
    (fits.select(wide.extract(0, width), terms.number(0, width)), fits)
}
