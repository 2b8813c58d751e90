use super::feature::{C, M, RELAX, RV32, RV64, ZBB, ZMMUL, architecture, directives, with_architecture};

#[test]
fn architecture_strings_are_read_and_written() {
    assert_eq!(architecture(RV32 | M | ZMMUL | C | ZBB), "rv32i2p1_m2p0_c2p0_zbb1p0");
    for text in ["rv64imc_zbb", "rv64i2p1_m2p0_f2p2_c2p0_zbb1p0_xvendor1p0", "rv64imczbb"] {
        assert_eq!(with_architecture(RV64 | RELAX, text), Some(RV64 | RELAX | M | ZMMUL | C | ZBB), "{text}");
    }
    assert_eq!(with_architecture(RV64, "rv32i"), None);
}

#[test]
fn options_lead_between_features() {
    assert_eq!(directives(RV32 | C, RV32 | ZBB | RELAX), [".option\tarch, +zbb", ".option\tnorvc", ".option\trelax"]);
}

#[cfg(feature = "oracles")]
#[test]
fn encodings_agree_with_llvm() {
    const FEATURES: &str = "+m,+a,+c,+zba,+zbb,+zbs";
    for triple in ["riscv32", "riscv64"] {
        let mut machine = crate::targets::machine(triple).unwrap();
        machine.features.apply(FEATURES, super::TABLE.features);
        for style in ["", "-M no-aliases"] {
            crate::mc::round_trip::check_against_llvm(
                machine,
                &format!("-triple={triple} -mattr={FEATURES} {style}"),
                |_| false,
            );
        }
    }
}
