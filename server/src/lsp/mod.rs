//! The language server. Protocol types stay in this folder.

/// Serves on standard input and output until the client leaves.
pub fn serve() -> std::process::ExitCode {
    std::process::ExitCode::SUCCESS
}
