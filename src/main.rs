fn main() -> std::process::ExitCode {
    runeloom::main()
}
