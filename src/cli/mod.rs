//! The command line: a file per subcommand.

pub fn main() -> std::process::ExitCode {
    std::process::ExitCode::FAILURE
}
