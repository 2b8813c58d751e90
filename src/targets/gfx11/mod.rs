//! AMD's GFX11 in waves of 32 lanes: an assembler and a disassembler, without a code generator.
//!
//! A vector operation has up to six encodings, so the rows are made from lists of operations when the table is first
//! used. No code names a row, and every operand that is not symbolic is an `Operand::Imm` that holds its own field.

mod elf;
mod fields;
mod memory;
mod operands;
mod scalar;
mod source;
mod vector;

use std::sync::LazyLock;

use object::elf::RelocationType;

use crate::mc::{
    Description, Dialect, Effects, Features, Forms, Inst, Isa, Line, Operand, PhysReg, Printer, Row, Table,
};

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut rows = Rows(Vec::new());
    scalar::add_rows(&mut rows);
    memory::add_rows(&mut rows);
    vector::add_rows(&mut rows);
    Table::new(rows.0.leak(), &[], &[])
});
static FORMS: LazyLock<Forms> = LazyLock::new(|| Forms::new(&TABLE, &[], &[]));

static DESCRIPTION: Description = Description {
    llvm_name: "amdgpu",
    architectures: &[("amdgcn", Features::NONE)],
    cpus: &[("gfx1100", "")],
    dialect: Dialect {
        comment: ";",
        mnemonic_gap: ' ',
        distance_prefix: "",
        type_prefix: '@',
        data: [".byte", ".short", ".long", ".quad"],
        modifiers: elf::SPELLINGS,
    },
    elf: Some(&elf::ELF),
    format_name: "amdgpu",
};

const S_NOP: u32 = 0xbf80_0000;

struct Rows(Vec<Row>);

impl Rows {
    fn add(&mut self, syntax: String, encoding: String) {
        let (syntax, kinds) = (&*syntax.leak(), std::slice::from_ref(&*operands::KINDS));
        self.0.push(Row::new(syntax, syntax, encoding.leak(), Features::NONE, Effects::PURE, kinds));
    }

    /// Adds a row for each operation of `list`, whose opcode of `width` bits replaces the `OP` in `encoding`.
    fn family(&mut self, prefix: &str, operands: &str, encoding: &str, width: usize, list: &str) {
        for (opcode, name) in operations(list) {
            self.add(format!("{prefix}{name}{operands}"), encoding.replace("OP", &format!("{opcode:0width$b}")));
        }
    }
}

/// Reads a list such as `4 add sub 9 mul`: a number is the next name's opcode, and further names count up from it.
fn operations(list: &str) -> impl Iterator<Item = (u32, &str)> {
    let mut next = 0;
    list.split_ascii_whitespace().filter_map(move |word| {
        let number = word.parse().ok();
        let opcode = next;
        next = number.unwrap_or(opcode + 1);
        number.is_none().then_some((opcode, word))
    })
}

pub(crate) struct InstructionSet;

impl Isa for InstructionSet {
    fn description(&self) -> &'static Description {
        &DESCRIPTION
    }

    fn forms(&self) -> &'static Forms {
        &FORMS
    }

    fn pad(&self, padding: &mut [u8]) {
        padding.as_chunks_mut().0.fill(S_NOP.to_le_bytes());
    }

    fn check(&self, inst: &Inst, _: Features) -> Result<(), String> {
        vector::check_scalar_reads(&TABLE[inst.opcode], &inst.operands)
    }

    fn destination(&self, inst: &Inst, address: u64, _: Features, _: &mut Vec<(PhysReg, u64)>) -> Option<u64> {
        match (TABLE[inst.opcode].operands(), &inst.operands[..]) {
            ([kind], &[Operand::Imm(words)]) if kind.name == "target" => {
                Some(address.wrapping_add_signed(4 + 4 * words))
            }
            _ => None,
        }
    }

    /// The instruction comes first, and its address and words are a comment.
    fn list(&self, line: &Line, printer: &mut Printer) {
        let (words, rest) = line.bytes.as_chunks();
        let words: Vec<_> = words.iter().map(|&word| u32::from_le_bytes(word)).collect();
        let text = match (line.decoded, words.first()) {
            (Ok((_, text)), _) => text.into(),
            (Err(_), Some(word)) => format!(".long {word:#010x}"),
            (Err(_), None) => {
                format!(".byte {}", rest.iter().map(|byte| format!("{byte:#04x}")).collect::<Vec<_>>().join(", "))
            }
        };
        printer.display(format_args!("\t{text:59}// {:012X}:", line.address));
        words.iter().for_each(|word| _ = printer.display(format_args!(" {word:08X}")));
        rest.iter().for_each(|byte| _ = printer.display(format_args!(" {byte:02X}")));
        if let Err(reason) = line.decoded {
            printer.text(" ").comment(reason);
        }
        if let Some((_, Some(name))) = &line.target {
            printer.display(format_args!(" <{name}>"));
        }
    }

    fn relocation_name(&self, kind: RelocationType) -> Option<&'static str> {
        elf::relocation_name(kind)
    }
}

#[cfg(all(test, feature = "oracles"))]
mod tests {
    #[test]
    fn encodings_agree_with_llvm() {
        let machine = crate::targets::machine("amdgcn").unwrap();
        // Between bars, llvm-mc forgets that `lit` asks for a literal.
        let is_excused = |text: &str| text.contains("|lit(");
        crate::mc::round_trip::check_against_llvm(machine, "-triple=amdgcn -mcpu=gfx1100", is_excused);
    }
}
