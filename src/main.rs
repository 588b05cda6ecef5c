fn main() -> std::process::ExitCode {
    dudeney::run_command_line()
}
