fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Relocating the instruction tables at every start takes a tenth of the time of a small file.
    if std::env::var("TARGET")? == "x86_64-unknown-linux-gnu" {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    let mut lalrpop = lalrpop::Configuration::new();
    lalrpop.set_in_dir("src/ir/parse").emit_rerun_directives(true).emit_whitespace(false).process()
}
