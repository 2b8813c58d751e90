fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut lalrpop = lalrpop::Configuration::new();
    lalrpop.set_in_dir("src/ir/parse").emit_rerun_directives(true).emit_whitespace(false).process()
}
