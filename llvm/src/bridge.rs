//! inkwell's objects as the C++ classes that they wrap. `bridge/bridge.h` is the other half.
//!
//! Each module declares its own C++ functions in a `#[cxx::bridge]`, which both compilers check.

use std::pin::Pin;

pub(crate) use ffi::{Function, LLVMContext, Module, TargetMachine};
use inkwell::values::AsValueRef;

#[cxx::bridge(namespace = "llvm")]
mod ffi {
    unsafe extern "C++" {
        include!("bridge.h");

        type Function;
        type LLVMContext;
        type Module;
        type TargetMachine;
    }
}

/// A handle of LLVM's C API, which is a pointer to a C++ object.
///
/// # Safety
///
/// `as_cxx_ptr` gives an object that lives as long as the handle, and that never moves.
pub(crate) unsafe trait AsCxx {
    type Class;

    fn as_cxx_ptr(&self) -> *mut Self::Class;

    #[allow(clippy::mut_from_ref, reason = "LLVM changes objects behind inkwell's shared handles")]
    fn as_cxx(&self) -> Pin<&mut Self::Class> {
        // SAFETY: the trait's promise. Rust sees the class as empty, so no bytes are aliased.
        unsafe { Pin::new_unchecked(&mut *self.as_cxx_ptr()) }
    }
}

// SAFETY: the handle owns the context.
unsafe impl AsCxx for inkwell::context::Context {
    type Class = LLVMContext;

    fn as_cxx_ptr(&self) -> *mut LLVMContext {
        self.raw().cast()
    }
}

// SAFETY: the handle owns the module.
unsafe impl AsCxx for inkwell::module::Module<'_> {
    type Class = Module;

    fn as_cxx_ptr(&self) -> *mut Module {
        self.as_mut_ptr().cast()
    }
}

// SAFETY: the handle owns the machine.
unsafe impl AsCxx for inkwell::targets::TargetMachine {
    type Class = TargetMachine;

    fn as_cxx_ptr(&self) -> *mut TargetMachine {
        self.as_mut_ptr().cast()
    }
}

// SAFETY: a `Function` starts with its `Value`. As in inkwell, the handle must not outlive it.
unsafe impl AsCxx for inkwell::values::FunctionValue<'_> {
    type Class = Function;

    fn as_cxx_ptr(&self) -> *mut Function {
        self.as_value_ref().cast()
    }
}

pub(crate) fn or_null<T: AsCxx>(handle: Option<&T>) -> *mut T::Class {
    handle.map_or(std::ptr::null_mut(), T::as_cxx_ptr)
}
