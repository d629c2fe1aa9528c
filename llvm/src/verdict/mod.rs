//! LLVM's verdict on a module.

use analysis::question::Question;
use analysis::verdict::Disassemble;

use crate::bridge::{self, Bytes, Sink};
use crate::{Handler, handler};

pub(crate) const HANDLERS: &[Handler] = &[handler!(disassemble)];

unsafe extern "C" {
    safe fn irlens_disassemble(bitcode: Bytes, text: Sink) -> bool;
}

fn disassemble(question: Disassemble) -> <Disassemble as Question>::Answer {
    match bridge::bytes(|sink| irlens_disassemble((&question.bitcode).into(), sink)) {
        (true, text) => Ok(text.into()),
        (false, complaint) => Err(String::from_utf8_lossy(&complaint).into()),
    }
}
