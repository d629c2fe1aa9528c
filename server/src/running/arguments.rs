//! A function's arguments, as a user types them for the interpreter.

use anyhow::{Context, Result, anyhow, ensure};
use document::wording::counted;
use interpret::{Byte, Machine, Pointer, Request, Shape, Value};
use ir::Signature;

use super::Invocation;

/// The alignment of the objects that arguments point to, which is `malloc`'s.
const ALIGNMENT: u64 = 16;

pub(super) fn read(
    machine: &mut Machine,
    module: usize,
    signature: &Signature,
    invocation: &Invocation,
) -> Result<Vec<Value>> {
    let Invocation { function, arguments, .. } = invocation;
    let (wanted, given) = (signature.parameters.len(), arguments.len());
    ensure!(wanted == given, "`{function}` takes {}, and got {given}", counted(wanted, "argument"));
    let read = |(number, (ty, text)): (usize, (_, &String))| {
        let shape = machine.program().shape(module, ty).map_err(|fault| anyhow!(fault.message));
        let value = shape.and_then(|shape| value(machine, &shape, text));
        value.with_context(|| format!("argument {number} of `{function}`"))
    };
    (1..).zip(signature.parameters.iter().zip(arguments)).map(read).collect()
}

/// A pointer is `null`, `@global`, `bytes 01 ?? pp +1`, or else a string.
fn value(machine: &mut Machine, shape: &Shape, text: &str) -> Result<Value> {
    let constant = shape.parse(text);
    if constant.is_ok() || !shape.is_pointer() {
        return constant.map_err(|message| anyhow!(message));
    }
    let (program, bare) =
        (machine.program(), text.strip_prefix(&format!("{shape} ")).unwrap_or(text));
    if let Some(global) =
        program.named(bare).filter(|_| bare.starts_with('@')).and_then(|it| program.address(it))
    {
        return Ok(global.into());
    }
    let Some(words) = bare.strip_prefix("bytes").filter(|it| it.is_empty() || it.starts_with(' '))
    else {
        let bytes = text.bytes().chain([0]).map(|bits| Byte::Bits { bits, undef: 0 });
        return object(machine, &bytes.collect::<Vec<_>>()).map(Value::from);
    };
    let (words, offset) = words.split_at(words.find(['+', '-']).unwrap_or(words.len()));
    let offset: i64 = if offset.is_empty() {
        0
    } else {
        offset.trim().parse().with_context(|| format!("`{offset}` is not an offset"))?
    };
    let bytes: Vec<_> = words.split_whitespace().map(byte).collect::<Result<_>>()?;
    Ok(object(machine, &bytes)?.offset(offset.cast_unsigned()).into())
}

fn byte(word: &str) -> Result<Byte> {
    Ok(match word {
        "pp" => Byte::Poison,
        "??" => Byte::Bits { bits: 0, undef: u8::MAX },
        _ => {
            let bits =
                u8::from_str_radix(word, 16).with_context(|| format!("`{word}` is not a byte"))?;
            Byte::Bits { bits, undef: 0 }
        }
    })
}

fn object(machine: &mut Machine, bytes: &[Byte]) -> Result<Pointer> {
    let request = Request {
        size: bytes.len() as u64,
        alignment: ALIGNMENT,
        address: None,
        is_constant: false,
    };
    let object = machine.memory.allocate(request).map_err(|fault| anyhow!(fault.message))?;
    machine.memory.set_bytes(object, bytes);
    Ok(object)
}
