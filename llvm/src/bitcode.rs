//! Bitcode, read as text.

use protocol::bitcode::Disassemble;
use protocol::request::Request;

#[cxx::bridge(namespace = "irlens")]
mod ffi {
    unsafe extern "C++" {
        include!("bitcode.h");

        /// The module's text, or else null and the reader's `error`.
        fn disassemble(bitcode: &[u8], error: &mut String) -> UniquePtr<CxxString>;
    }
}

pub(crate) fn disassemble(request: Disassemble) -> <Disassemble as Request>::Response {
    let mut error = String::new();
    let text = ffi::disassemble(&request.bitcode, &mut error);
    Ok(text.as_ref().ok_or(error)?.as_bytes().to_vec().into())
}
