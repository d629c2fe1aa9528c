//! Passes, compiling, running and graphs.
