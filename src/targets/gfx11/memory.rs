//! Scalar loads, and global loads and stores.

use super::Rows;

const GLOBAL_LOADS: &[(&str, &str)] = &[
    ("vgpr", "16 u8 i8 u16 i16 b32  30 d16_u8 d16_i8 d16_b16 d16_hi_u8 d16_hi_i8 d16_hi_b16"),
    ("vgpr64", "21 b64"),
    ("vgpr96", "22 b96"),
    ("vgpr128", "23 b128"),
];

const GLOBAL_STORES: &[(&str, &str)] = &[
    ("vgpr", "24 b8 b16 b32  36 d16_hi_b8 d16_hi_b16"),
    ("vgpr64", "27 b64"),
    ("vgpr96", "28 b96"),
    ("vgpr128", "29 b128"),
];

/// The first word of a global load or store.
const GLOBAL: &str = "1101110 OP 10 slc glc dlc global_offset";
/// The code of `null`, which leaves a register out of an address.
const NO_REGISTER: &str = "1111100";

pub(super) fn add_rows(rows: &mut Rows) {
    scalar_loads(rows, "s_load_", 0, "sgpr64.0", "offset", "offset");
    scalar_loads(rows, "s_buffer_load_", 8, "buffer.0", "buffer_offset", "0 buffer_offset");
    rows.family("s_", "", "0*32 111101 OP 0*18", 8, "32 gl1_inv dcache_inv");

    // An address is a pair of vector registers, or one of them added to a scalar base.
    for (address, base, base_bits) in [("vgpr64.0", "off", NO_REGISTER), ("vgpr.0", "{base.2}", "base.2")] {
        let rest = format!("{base}{{global_offset}}{{glc}}{{slc}}{{dlc}}");
        let low = format!("{address} {GLOBAL}");
        for (data, list) in GLOBAL_LOADS {
            let operands = format!(" {{{data}.d}}, {{{address}}}, {rest}");
            rows.family("global_load_", &operands, &format!("{data}.d 0 {base_bits} ?*8 {low}"), 7, list);
        }
        for (name, fields) in
            [("40 load", format!("vgpr.d 0 {base_bits} 0*8")), ("41 store", format!("0*9 {base_bits} vgpr.d"))]
        {
            let (operands, encoding) = (format!("_addtid_b32 {{vgpr.d}}, {rest}"), format!("{fields} 0*8 {GLOBAL}"));
            rows.family("global_", &operands, &encoding, 7, name);
        }
        for (data, list) in GLOBAL_STORES {
            let operands = format!(" {{{address}}}, {{{data}.1}}, {rest}");
            rows.family("global_store_", &operands, &format!("?*8 0 {base_bits} {data}.1 {low}"), 7, list);
        }
    }
}

fn scalar_loads(rows: &mut Rows, prefix: &str, first_opcode: u32, base: &str, offset: &str, offset_bits: &str) {
    let offsets = [
        (", {sgpr.1}".into(), "sgpr.1 ???? 0*21".into()),
        (format!(", {{{offset}}}"), format!("{NO_REGISTER} ???? {offset_bits}")),
        (format!(", {{sgpr.1}} offset:{{{offset}}}"), format!("sgpr.1 ???? {offset_bits}")),
        (String::new(), format!("{NO_REGISTER} 0*25")),
    ];
    for (opcode, size) in (first_opcode..).zip([32, 64, 128, 256, 512]) {
        for (offset, high) in &offsets {
            rows.add(
                format!("{prefix}b{size} {{data{size}.d}}, {{{base}}}{offset}{{glc}}{{dlc}}"),
                format!("{high} 111101 {opcode:08b} 000 glc dlc data{size}.d {base}[6:1]"),
            );
        }
    }
}
