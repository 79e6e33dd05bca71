//! `cargo bench --features bench --bench headless`

fn main() {
    runeloom::bench::headless();
}
