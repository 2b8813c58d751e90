//! Which instructions will be compressed, or could be with the right registers, as the pairs of `isa/pairs.rs` say.

use std::sync::OnceLock;

use super::isa::reg::*;
use super::isa::{FORMS, op};
use crate::hooks::ShortForm;
use crate::mc::{self, Demand, Features, OperandClass, OperandKind, RegSet};
use crate::mir::{Inst, Operand, Reg};

/// The registers that a 3-bit field can name.
pub(super) const COMPACT: RegSet =
    RegSet::of(&[S0, S1, A0, A1, A2, A3, A4, A5, FS0, FS1, FA0, FA1, FA2, FA3, FA4, FA5]);

/// One pair, as it looks before registers are allocated and the frame is laid out.
struct Prospect {
    needs: Features,
    demands: Vec<Demand>,
    form: ShortForm,
}

#[inline]
fn prospects(inst: &Inst, features: Features) -> impl Iterator<Item = &'static Prospect> {
    static BY_OPCODE: [OnceLock<Vec<Prospect>>; op::COUNT] = [const { OnceLock::new() }; op::COUNT];
    let all: &[Prospect] = BY_OPCODE
        .get(usize::from(inst.opcode.0))
        .map_or(&[], |known| known.get_or_init(|| FORMS.demands_of_pairs(inst.opcode).map(Prospect::new).collect()));
    all.iter().filter(move |prospect| features.contains(prospect.needs))
}

impl Prospect {
    fn new((needs, demands): (Features, Vec<Demand>)) -> Self {
        let is_compact = |demand: Demand| match demand {
            Demand::Kind(OperandKind { class: OperandClass::Reg(_, view), .. }) => {
                (view.allowed() - COMPACT).is_empty()
            }
            _ => false,
        };
        let own = |&demand: &Demand| if let Demand::SameAs(other) = demand { demands[other] } else { demand };
        let compact = demands
            .iter()
            .map(own)
            .enumerate()
            .map(|(position, demand)| u8::from(is_compact(demand)) << position)
            .sum();
        let same_as_result =
            demands.iter().position(|demand| matches!(demand, Demand::SameAs(0))).map(|position| position as u8);
        Self { needs, demands, form: ShortForm { compact, same_as_result } }
    }

    /// A virtual register is taken to get whatever is asked of it, and so is a physical one that is not `settled`.
    #[inline]
    fn admits(&self, operands: &[Operand], is_settled: bool) -> bool {
        self.demands.iter().zip(operands).enumerate().rev().all(|(position, (&demand, &operand))| {
            match (demand, operand) {
                // A slot's own offset is still to be added.
                (Demand::Kind(kind), Operand::Imm(value)) => {
                    kind.fits(value, Features::NONE) || value == 0 && matches!(operands[position - 1], Operand::Slot(_))
                }
                (Demand::Kind(kind), Operand::Reg(Reg::Physical(reg), _)) => !is_settled || kind.allows(reg),
                (Demand::Kind(_), Operand::Reg(..) | Operand::Block(_)) => true,
                (Demand::SameAs(other), Operand::Reg(reg, _)) => {
                    let both = [Some(reg), operands[other].reg()];
                    !is_settled || both[0] == both[1] || matches!(both, [Some(Reg::Virtual(_)), Some(Reg::Virtual(_))])
                }
                (Demand::Fixed(fixed), Operand::Imm(value)) => fixed == mc::Operand::Imm(value),
                (Demand::Fixed(fixed), Operand::Reg(Reg::Physical(reg), _)) => fixed == mc::Operand::Reg(reg),
                (Demand::Fixed(fixed), Operand::Slot(_)) => fixed == mc::Operand::Reg(SP),
                _ => false,
            }
        })
    }
}

/// What `inst` needs of its registers, if its other operands allow a short form.
#[inline]
pub(super) fn needs(inst: &Inst, features: Features) -> Option<ShortForm> {
    prospects(inst, features).find(|prospect| prospect.admits(&inst.operands, false)).map(|prospect| prospect.form)
}

pub(super) fn is_short(inst: &Inst, features: Features) -> bool {
    prospects(inst, features).any(|prospect| prospect.admits(&inst.operands, true))
}
