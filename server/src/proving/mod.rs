//! Proofs for both fronts, with the solver as a child process.
