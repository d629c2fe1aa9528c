//! Numbers in their other spellings, and the lengths of strings.

use ir::FloatKind;
use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive};
use rustc_apfloat::Float;
use rustc_apfloat::ieee::{BFloat, Half, Quad, X87DoubleExtended};
use syntax::release::is_new_float;
use syntax::{NodeExt, SyntaxKind, SyntaxNode, SyntaxToken, TokenExt, ast, literal};

/// Wider integers are read by no person, and take quadratic time to print.
const MAX_WIDTH: u32 = 1024;

pub(super) fn describe(token: &SyntaxToken) -> Option<String> {
    match (token.parent_kind(), token.kind()) {
        (SyntaxKind::Literal | SyntaxKind::Attribute, SyntaxKind::Integer) => {
            let width = written_type(token).and_then(|ty| ty.strip_prefix('i')?.parse().ok());
            integer(token.text(), width)
        }
        (_, SyntaxKind::Float) => {
            let ty = written_type(token);
            let kind =
                ty.as_deref().and_then(FloatKind::named).filter(|_| is_new_float(token.text()));
            match kind {
                Some(kind) => {
                    float(&kind.hexadecimal(kind.parse(token.text()).ok()?), ty.as_deref())
                }
                None => float(token.text(), ty.as_deref()),
            }
        }
        (SyntaxKind::StringConstant, SyntaxKind::Quoted) => {
            let length = literal::unescape(literal::unquote(token.text())).len();
            Some(format!("Its type is `[{length} x i8]`."))
        }
        _ => None,
    }
}

/// The type of a literal's operand, or of the instruction where the operand has none of its own.
fn written_type(literal: &SyntaxToken) -> Option<String> {
    let type_of =
        |node: SyntaxNode| node.first::<ast::Type>().or_else(|| node.first::<ast::Operand>()?.ty());
    // The number in an attribute has a type only in `range`, which writes it.
    let levels = if literal.parent_kind() == SyntaxKind::Attribute { 1 } else { 4 };
    literal.parent_ancestors().take(levels).find_map(type_of).map(|ty| ty.to_string())
}

fn integer(token: &str, width: Option<u32>) -> Option<String> {
    let written = match literal::integer(token) {
        Some(small) => BigInt::from(small),
        None if token.len() < MAX_WIDTH as usize / 3 => token.parse().ok()?,
        None => return None,
    };
    let width = width.unwrap_or(64.max(written.bits() as u32 + 1));
    let modulus = BigInt::one() << (1..=MAX_WIDTH).contains(&width).then_some(width)?;
    let unsigned: BigInt = written & (&modulus - 1);
    let signed =
        if unsigned.bit((width - 1).into()) { &unsigned - modulus } else { unsigned.clone() };
    let mut forms = vec![if signed.is_negative() {
        format!("`{signed}` signed, `{unsigned}` unsigned")
    } else {
        format!("`{unsigned}`")
    }];
    forms.push(format!("`0x{unsigned:X}`"));
    if width <= 64 {
        forms.push(format!("`0b{unsigned:b}`"));
    }
    let character = unsigned.to_u8().filter(|byte| byte.is_ascii_graphic() && *byte != b'`');
    forms.extend(character.map(|byte| format!("`{:?}`", char::from(byte))));
    Some(forms.join(" = "))
}

fn float(token: &str, ty: Option<&str>) -> Option<String> {
    let bits = || u128::from_str_radix(token.get(3..)?, 16).ok();
    let value = match token.get(..3) {
        Some("0xH") => Half::from_bits(bits()? & 0xffff).to_string(),
        Some("0xR") => BFloat::from_bits(bits()? & 0xffff).to_string(),
        Some("0xK") => X87DoubleExtended::from_bits(bits()? & (u128::MAX >> 48)).to_string(),
        // LLVM writes the low 64 bits first.
        Some("0xL") => Quad::from_bits(bits()?.rotate_left(64)).to_string(),
        Some("0xM") => {
            let [high, low] = [bits()? >> 64, bits()?].map(|half| f64::from_bits(half as u64));
            format!("{high:?} + {low:?}")
        }
        _ => {
            let double = literal::double(token)?;
            let single = double as f32;
            return Some(match ty {
                Some("float") if f64::from(single) == double || double.is_nan() => {
                    format!("`{single:?}`, with the bits `0x{:08X}`", single.to_bits())
                }
                Some("double") => {
                    format!("`{double:?}`, with the bits `0x{:016X}`", double.to_bits())
                }
                _ => format!("`{double:?}`"),
            });
        }
    };
    Some(format!("`{value}`"))
}
