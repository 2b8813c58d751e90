//! A target with few registers, tied operands, and two classes over one bank.

use crate::hooks::{Class, Cost, Costs, Registers, ShortForm};
use crate::mc::Access::{Read, ReadWrite, Write};
use crate::mc::{Effects, Features, Immediate, Opcode, OperandKind, PhysReg, RegNames, RegSet, RegView, Row, Table};
use crate::mir::{Frame, Inst, Operand, RegClass, SlotId};

pub(super) const INTEGER: RegClass = RegClass(0);
pub(super) const FLOAT: RegClass = RegClass(1);
pub(super) const VECTOR: RegClass = RegClass(2);

pub(super) const R: [PhysReg; 6] = [PhysReg(0), PhysReg(1), PhysReg(2), PhysReg(3), PhysReg(4), PhysReg(5)];
pub(super) const ZERO: PhysReg = PhysReg(6);
pub(super) const SP: PhysReg = PhysReg(7);
const F: [PhysReg; 4] = [PhysReg(8), PhysReg(9), PhysReg(10), PhysReg(11)];

static NAMES: RegNames = RegNames { prefix: "r", first: R[0], count: 12, proper: &[], synonyms: &[] };
static ANY: RegView = RegView::new(&NAMES, R[0], 12, "a register");
static OPERANDS: &[OperandKind] = &[
    OperandKind::reg("to", Write, &ANY),
    OperandKind::reg("acc", ReadWrite, &ANY),
    OperandKind::reg("a", Read, &ANY),
    OperandKind::reg("b", Read, &ANY),
    OperandKind::imm("imm", Immediate::signed(8)),
];

/// Declares `ROWS`, which have no encoding, and an opcode for each.
macro_rules! instructions {
    ($($name:ident $syntax:literal $($effects:ident)|+;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($name,)* End }

        $(pub(crate) const $name: Opcode = Opcode(Opcode::FIRST_PSEUDO + Position::$name as u16);)*
        static KINDS: &[&[OperandKind]] = &[OPERANDS];
        static ROWS: [Row; Position::End as usize] =
            [$(Row::new(stringify!($name), $syntax, "", Features::NONE, Effects::PURE$(.union(Effects::$effects))+, KINDS)),*];
    };
}

instructions! {
    CONSTANT  "constant {to}, {imm}"    PURE;
    ADD       "add {to}, {a}, {b}"      COMMUTES;
    AND       "and {acc}, {a}"          COMMUTES;
    SUB       "sub {acc}, {a}"          PURE;
    LOAD      "load {to}, {a}, {imm}"   LOADS;
    STORE     "store {a}, {b}, {imm}"   STORES;
    CALL      "call"                    CALL;
    BRANCH    "branch {a}, {imm}"       BRANCH;
    TEST      "test {imm}"              BRANCH | READS_FLAGS;
    SWITCH    "switch {a}, {imm}"       BRANCH | BARRIER;
    RETURN    "return"                  RETURN | BARRIER;
}

static BARE: Table = Table::new(&[], &[&NAMES], &[]);
pub(super) static TABLE: Table = BARE.with_pseudos(&ROWS);

pub(super) fn inst(opcode: Opcode, operands: &[Operand]) -> Inst {
    Inst::new(opcode, TABLE[opcode].effects, operands)
}

pub(super) struct Mock;

impl Costs for Mock {
    fn cost(&self, inst: &Inst) -> Cost {
        let is_large = matches!((inst.opcode, &inst.operands[..]), (CONSTANT, [_, Operand::Imm(8..)]));
        Cost { instructions: 1 + u32::from(is_large), bytes: 2 + 2 * u32::from(is_large) }
    }

    fn constant_registers(&self) -> RegSet {
        RegSet::single(ZERO)
    }
}

impl Registers for Mock {
    fn classes(&self) -> &[Class] {
        &[
            Class { name: "integer", order: &R, spill_size: 4, survives_calls: true },
            Class { name: "float", order: &F, spill_size: 8, survives_calls: true },
            Class { name: "vector", order: &F, spill_size: 16, survives_calls: false },
        ]
    }

    fn caller_saved(&self) -> RegSet {
        RegSet::of(&[R[0], R[1], R[2], F[0], F[1]])
    }

    fn callee_saved(&self) -> RegSet {
        RegSet::of(&[R[3], R[4], R[5], F[2], F[3]])
    }

    fn reserved(&self, frame: &Frame) -> RegSet {
        RegSet::of(if frame.keeps_frame_pointer { &[ZERO, SP, R[5]] } else { &[ZERO, SP] })
    }

    fn spill(&self, class: RegClass, from: PhysReg, slot: SlotId) -> Inst {
        inst(STORE, &[Operand::read(from), Operand::Slot(slot), Operand::Imm(class.0.into())])
    }

    fn reload(&self, class: RegClass, to: PhysReg, slot: SlotId) -> Inst {
        inst(LOAD, &[Operand::def(to), Operand::Slot(slot), Operand::Imm(class.0.into())])
    }

    fn compact(&self) -> RegSet {
        RegSet::of(&[R[0], R[1], R[3]])
    }

    fn short_form(&self, inst: &Inst) -> ShortForm {
        match inst.opcode {
            ADD => ShortForm { compact: 0b111, same_as_result: Some(1) },
            BRANCH => ShortForm { compact: 0b1, same_as_result: None },
            _ => ShortForm::default(),
        }
    }
}
