//! The worker, in which LLVM runs.

fn main() -> std::process::ExitCode {
    llvm::serve(env!("IRLENS_BUILD"))
}
