// With the feature `python`, the library has installed it.
#[cfg(not(feature = "python"))]
#[global_allocator]
static ALLOCATOR: dudeney::Allocator = dudeney::Allocator;

fn main() -> std::process::ExitCode {
    dudeney::run_command_line()
}
