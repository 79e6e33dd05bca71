//! `cargo bench --features bench --bench sandbox`

fn main() {
    runeloom::bench::sandbox();
}
