//! The intrinsics that every target has.

use ir::{Instruction, IntegerPredicate, Type};

use super::integer::{holds, shifts_too_far};
use super::vector::join;
use super::{Encoder, Pointer, Result, Scalar, Value, unmodelled};
use crate::smt::{Op, Term};

/// Whether the calls of an intrinsic do nothing.
pub(super) fn is_inert(name: &str) -> bool {
    ["dbg.", "donothing", "experimental.noalias.scope.decl"].iter().any(|it| name.starts_with(it))
}

/// An intrinsic's name without the types that end it.
fn stem(name: &str) -> String {
    let is_type = |part: &&str| {
        let rest =
            ["nxv", "bf", "v", "i", "f", "p"].iter().find_map(|prefix| part.strip_prefix(prefix));
        rest.is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
    };
    name.split('.').take_while(|part| !is_type(part)).collect::<Vec<_>>().join(".")
}

/// Whether a call has the types that its intrinsic takes today. Our verifier leaves that to LLVM.
fn has_usual_types(stem: &str, types: &[&Type], result: &Type) -> bool {
    use Type::{Integer, Pointer};
    let is_integer = |ty: &Type| ty.scalar().is_integer();
    match (stem.trim_end_matches(".inline"), types) {
        ("trap" | "ubsantrap" | "debugtrap" | "sideeffect", _)
        | ("assume", [Integer(1)])
        | ("memset", [Pointer(_), Integer(8), Integer(_), Integer(1)])
        | ("memcpy" | "memmove", [Pointer(_), Pointer(_), Integer(_), Integer(1)])
        | ("lifetime.start" | "lifetime.end", [.., Pointer(_)]) => *result == Type::Void,
        ("expect" | "expect.with.probability" | "annotation", &[first, ..])
        | ("abs" | "ctlz" | "cttz", &[first, Integer(1)]) => first == result,
        ("ptrmask", &[first, mask]) => {
            first == result && first.scalar().is_pointer() && is_integer(mask)
        }
        ("powi" | "ldexp", &[first, _]) => first == result,
        ("is.fpclass", [_, Integer(32)]) | ("fptosi.sat" | "fptoui.sat", [_]) => is_integer(result),
        ("bswap", &[only]) => only == result && only.scalar().bits().is_some_and(|it| it % 16 == 0),
        (_, &[a, b]) if stem.ends_with("cmp") || stem.ends_with(".with.overflow") => {
            a == b && is_integer(a)
        }
        (_, [_, ..]) if stem.contains("vector.reduce.") => {
            types.iter().all(|it| it.scalar() == result)
        }
        (_, &[a, b]) if stem.starts_with("x86.") => a == result && is_integer(a) && is_integer(b),
        ("abs" | "ctlz" | "cttz" | "assume", _) => false,
        _ => !types.is_empty() && types.iter().all(|&it| it == result) && *result != Type::Void,
    }
}

impl<'a> Encoder<'a, '_> {
    /// The result of an intrinsic, or `None` if it is to be taken for an unknown function.
    pub(super) fn intrinsic(
        &mut self,
        name: &str,
        call: &Instruction,
        arguments: &[Value<'a>],
    ) -> Result<Option<Vec<Scalar<'a>>>> {
        let (stem, none) = (stem(name), Ok(Some(Vec::new())));
        let types: Vec<_> = call.arguments().iter().map(|it| &it.ty).collect();
        let refuse = || unmodelled(format!("`@llvm.{name}`"));
        if !has_usual_types(&stem, &types, &call.ty) {
            return refuse();
        }
        let result = match (&*stem, arguments) {
            ("trap" | "ubsantrap" | "debugtrap" | "sideeffect", _) => return Ok(None),
            ("assume", [condition]) => return self.assume(call, condition[0]).and(none),
            ("memset" | "memcpy" | "memmove" | "memset.inline" | "memcpy.inline", [_, _, _, _]) => {
                return self.transfer(stem.trim_end_matches(".inline"), call, arguments).and(none);
            }
            ("lifetime.start" | "lifetime.end", [.., pointer]) => {
                return self.lifetime(pointer[0], stem.ends_with("start")).and(none);
            }
            ("expect" | "expect.with.probability" | "annotation", [value, ..]) => value.to_vec(),
            ("ptrmask", [_, _]) => {
                self.each_lane(arguments, |this, it| Ok(this.mask_pointer(it[0], it[1])))?
            }
            ("is.fpclass", [value, mask]) => {
                let (format, mask) = (self.format(types[0])?, mask[0].bits.small().unwrap_or(0));
                value.iter().map(|&it| Scalar { bits: format.is_in(mask, it.bits), ..it }).collect()
            }
            ("fptosi.sat" | "fptoui.sat", [value]) => {
                let (format, width) = (self.format(types[0])?, self.world.width(call.ty.scalar()));
                let cast = |bits| self.saturating_cast(format, bits, width, stem == "fptosi.sat");
                value.iter().map(|&it| Scalar { bits: cast(it.bits), ..it }).collect()
            }
            (_, [a, b]) if stem.ends_with(".with.overflow") => with_overflow(&stem, a, b),
            (_, [.., _]) if stem.contains("vector.reduce.") => {
                match self.reduce(&stem, call, arguments)? {
                    Some(result) => vec![result],
                    None => return refuse(),
                }
            }
            _ if name.starts_with("x86.") => match self.x86(name, arguments) {
                Some(result) => result,
                None => return refuse(),
            },
            (_, [_, ..]) => self.each_lane(arguments, |this, lanes| {
                let result = match (types[0].scalar(), call.ty.scalar()) {
                    (Type::Float(_), Type::Float(_)) => {
                        this.float_function(&stem, call.flags, types[0], &call.ty, lanes)?
                    }
                    (Type::Integer(_), &Type::Integer(width)) => on_integers(&stem, lanes, width),
                    _ => None,
                };
                result.map_or_else(|| unmodelled(format!("`@llvm.{name}`")), Ok)
            })?,
            _ => return refuse(),
        };
        let widths = self.leaves(&call.ty)?.into_iter().map(|leaf| self.world.width(&leaf));
        if widths.eq(result.iter().map(|it| it.bits.width())) { Ok(Some(result)) } else { refuse() }
    }

    fn assume(&mut self, call: &Instruction, condition: Scalar<'a>) -> Result<()> {
        let holds = self.require_defined(condition);
        self.undefined_if(!holds);
        for bundle in call.call().iter().flat_map(|it| &it.bundles) {
            let tag = String::from_utf8_lossy(&bundle.tag);
            if matches!(&*tag, "ignore" | "cold") {
                continue;
            }
            let values = self.operands(&call.operands[bundle.operands.clone()])?;
            let scalars = values.iter().flat_map(|it| it.iter());
            let bits: Vec<_> = scalars.map(|&it| self.require_defined(it)).collect();
            let is_on_pointer =
                call.operands.get(bundle.operands.start).is_some_and(|it| it.ty.is_pointer());
            let holds = match (&*tag, &bits[..]) {
                ("noundef", _) => continue,
                ("nonnull", &[pointer]) if is_on_pointer => !self.is_null(Pointer::unpack(pointer)),
                ("dereferenceable", &[pointer, bytes]) if is_on_pointer => self.is_dereferenceable(
                    Pointer::unpack(pointer),
                    bytes.resize(self.world.pointer_bits, false),
                ),
                ("align", &[pointer, bytes, ref offset @ ..])
                    if is_on_pointer && bytes.small().is_some_and(u64::is_power_of_two) =>
                {
                    let mut pointer = Pointer::unpack(pointer);
                    if let Some(offset) = offset.first() {
                        pointer.offset =
                            pointer.offset - offset.resize(self.world.pointer_bits, false);
                    }
                    self.is_aligned(pointer, bytes.small().unwrap_or(1))
                }
                _ => return unmodelled(format!("this \"{}\" bundle", tag.escape_debug())),
            };
            self.undefined_if(!holds);
        }
        Ok(())
    }

    fn mask_pointer(&mut self, pointer: Scalar<'a>, mask: Scalar<'a>) -> Scalar<'a> {
        let old = Pointer::unpack(pointer.bits);
        self.observe_address(old, self.terms.truth(true));
        let address = self.world.address(old) & mask.bits.resize(self.world.pointer_bits, false);
        Scalar::from(
            Pointer { offset: address - self.world.base(old.object), ..old }.pack(),
            &[pointer, mask],
        )
    }

    fn reduce(
        &mut self,
        stem: &str,
        call: &Instruction,
        arguments: &[Value<'a>],
    ) -> Result<Option<Scalar<'a>>> {
        let name = stem.rsplit('.').next().unwrap_or_default();
        let mut lanes = arguments.iter().flat_map(|it| it.iter().copied());
        let Some(mut total) = lanes.next() else { return Ok(None) };
        if let (Type::Float(_), [only]) = (&call.ty, arguments)
            && only.len() == 1
        {
            total = self.flagged_result(call.flags, self.format(&call.ty)?, total);
        }
        for lane in lanes {
            let (a, b) = (total.bits, lane.bits);
            let mut on_floats =
                |name| self.float_function(name, call.flags, &call.ty, &call.ty, &[total, lane]);
            let plain = |bits| Some(Scalar::from(bits, &[total, lane]));
            let next = match name {
                "add" => plain(a + b),
                "mul" => plain(a * b),
                "and" => plain(a & b),
                "or" => plain(a | b),
                "xor" => plain(a ^ b),
                "fadd" | "fmul" => on_floats(name)?,
                "fminimum" | "fmaximum" => on_floats(&name[1..])?,
                "fmin" | "fmax" => on_floats(&format!("{}num", &name[1..]))?,
                _ => on_integers(name, &[total, lane], a.width()),
            };
            let Some(next) = next else { return Ok(None) };
            total = next;
        }
        Ok(Some(total))
    }
}

fn arithmetic(name: &str) -> (Op, bool) {
    let op = match name.get(1..4) {
        Some("add") => Op::Add,
        Some("sub") => Op::Sub,
        _ => Op::Mul,
    };
    (op, name.starts_with('s'))
}

fn with_overflow<'a>(name: &str, left: &[Scalar<'a>], right: &[Scalar<'a>]) -> Vec<Scalar<'a>> {
    let (op, is_signed) = arithmetic(name);
    let pairs = || left.iter().zip(right);
    let results = pairs().map(|(&a, &b)| Scalar::from(a.bits.binary(op.clone(), b.bits), &[a, b]));
    let flags =
        pairs().map(|(&a, &b)| Scalar::from(a.bits.overflows(&op, b.bits, is_signed), &[a, b]));
    results.chain(flags).collect()
}

/// One lane of an intrinsic from integers to an integer of `width` bits.
pub(super) fn on_integers<'a>(
    name: &str,
    operands: &[Scalar<'a>],
    width: u32,
) -> Option<Scalar<'a>> {
    use IntegerPredicate::*;
    let bits: Vec<_> = operands.iter().map(|it| it.bits).collect();
    let (a, mut broken) = (bits[0], bits[0].terms.truth(false));
    let (own, is_signed) = (a.width(), name.starts_with('s'));
    let nearest_end = |is_low: Term<'a>| is_low.select(a.sign_mask(), !a.sign_mask());
    let result = match (name, &bits[1..]) {
        ("umin", &[b]) => holds(Ult, a, b).select(a, b),
        ("umax", &[b]) => holds(Ugt, a, b).select(a, b),
        ("smin", &[b]) => holds(Slt, a, b).select(a, b),
        ("smax", &[b]) => holds(Sgt, a, b).select(a, b),
        ("ucmp" | "scmp", &[b]) => {
            let number = |value: i32| a.terms.number(value, width);
            let is_less = holds(if is_signed { Slt } else { Ult }, a, b);
            is_less.select(number(-1), a.equals(b).select(number(0), number(1)))
        }
        ("abs", &[least_is_poison]) => {
            broken = least_is_poison & a.equals(a.sign_mask());
            a.sign().select(-a, a)
        }
        ("ctpop", []) => {
            let narrow = own.ilog2() + 1;
            (0..own)
                .map(|it| a.bit(it).resize(narrow, false))
                .reduce(|a, b| a + b)?
                .resize(own, false)
        }
        ("ctlz" | "cttz", &[zero_is_poison]) => {
            broken = zero_is_poison & a.is(0);
            let bit = |zeros| a.bit(if name == "cttz" { zeros } else { own - 1 - zeros });
            (0..own).rev().fold(a.like(own), |rest, zeros| bit(zeros).select(a.like(zeros), rest))
        }
        ("bitreverse", []) => join((0..own).rev().map(|it| a.bit(it))),
        ("bswap", []) => join((0..own / 8).rev().map(|it| a.extract(8 * it, 8))),
        ("fshl" | "fshr", &[b, amount]) => {
            let amount = if own.is_power_of_two() {
                amount & a.like(own - 1)
            } else {
                amount.binary(Op::URem, a.like(own))
            };
            let rest = a.like(own) - amount;
            if name == "fshl" { a << amount | b >> rest } else { a << rest | b >> amount }
        }
        ("uadd.sat" | "usub.sat" | "sadd.sat" | "ssub.sat", &[b]) => {
            let op = arithmetic(name).0;
            let limit =
                if is_signed { nearest_end(a.sign()) } else { a.like(-i32::from(op == Op::Add)) };
            a.overflows(&op, b, is_signed).select(limit, a.binary(op, b))
        }
        ("ushl.sat" | "sshl.sat", &[b]) => {
            broken = shifts_too_far(b);
            let (back, limit) =
                if is_signed { (Op::AShr, nearest_end(a.sign())) } else { (Op::LShr, a.like(-1)) };
            (a << b).binary(back, b).equals(a).select(a << b, limit)
        }
        _ => return None,
    };
    Some(Scalar::from(result, operands).poison_if(broken))
}
