#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// What mimalloc reserves at a time. Its own 1 GiB would count toward a `ulimit` long before it is used.
const ARENA_KIBIBYTES: std::ffi::c_long = 128 << 10;

fn main() -> std::process::ExitCode {
    mimalloc::option_set(mimalloc::sys::mi_option_arena_reserve, ARENA_KIBIBYTES);
    irlens::cli::main()
}
