//! Running IR: on the JIT, checked, and in the debugger.
