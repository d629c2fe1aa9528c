//! Passes, compiling, running and reducing, as both fronts call them.
