use irlens::allocator::Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

fn main() -> std::process::ExitCode {
    Allocator::configure();
    irlens::cli::main()
}
