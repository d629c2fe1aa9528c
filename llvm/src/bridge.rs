//! How text crosses between Rust and C++. `bridge/bridge.h` is the other half.

use std::ffi::c_void;
use std::marker::PhantomData;

use serde::de::DeserializeOwned;

/// Bytes lent to C++ for the length of a call.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Bytes<'a> {
    data: *const u8,
    size: usize,
    lender: PhantomData<&'a [u8]>,
}

/// A buffer that C++ appends to.
#[repr(C)]
pub struct Sink<'a> {
    buffer: *mut c_void,
    append: unsafe extern "C" fn(*mut c_void, *const u8, usize),
    lender: PhantomData<&'a mut Vec<u8>>,
}

impl<'a, T: AsRef<[u8]> + ?Sized> From<&'a T> for Bytes<'a> {
    fn from(bytes: &'a T) -> Self {
        let bytes = bytes.as_ref();
        Self { data: bytes.as_ptr(), size: bytes.len(), lender: PhantomData }
    }
}

impl<'a> Sink<'a> {
    pub fn new(buffer: &'a mut Vec<u8>) -> Self {
        Self { buffer: std::ptr::from_mut(buffer).cast(), append, lender: PhantomData }
    }
}

unsafe extern "C" fn append(buffer: *mut c_void, data: *const u8, size: usize) {
    // An empty `StringRef` may be null.
    if size > 0 {
        // SAFETY: `Sink::write` passes its own buffer, and the parts of a live `StringRef`.
        let (buffer, bytes) =
            unsafe { (&mut *buffer.cast::<Vec<u8>>(), std::slice::from_raw_parts(data, size)) };
        buffer.extend_from_slice(bytes);
    }
}

/// What `call` returns, and what it writes.
pub fn bytes<T>(call: impl FnOnce(Sink) -> T) -> (T, Vec<u8>) {
    let mut buffer = Vec::new();
    (call(Sink::new(&mut buffer)), buffer)
}

/// The text that `call` writes.
pub fn text(call: impl FnOnce(Sink)) -> String {
    String::from_utf8_lossy(&bytes(call).1).into()
}

/// The JSON value that `call` writes.
pub fn json<T: DeserializeOwned>(call: impl FnOnce(Sink)) -> T {
    serde_json::from_slice(&bytes(call).1).expect("both halves of the bridge agree")
}
