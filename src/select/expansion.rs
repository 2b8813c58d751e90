//! Emits the result of a pattern that has matched.

use smallvec::SmallVec;

use crate::dag::{Detail, NodeId, Op};
use crate::hooks::Emitter;
use crate::mc::Effects;
use crate::mir::{Inst, Operand, VReg};
use crate::rules::{Expr, Match, Matcher, Slot, Template};

/// A part of a result that is emitted once, however often it is used.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shared {
    Matched(Slot),
    Labelled(u8),
    Output(Slot, u8),
}

pub(super) struct Expansion<'a, 'b> {
    emitter: &'a mut Emitter<'b>,
    matcher: Matcher<'a>,
    made: SmallVec<[(&'a Match, Shared, Operand); 4]>,
}

impl<'a, 'b> Expansion<'a, 'b> {
    pub(super) fn emit(emitter: &'a mut Emitter<'b>, matcher: Matcher<'a>, template: &'a Template, found: &'a Match) {
        let node = emitter.node;
        let mut this = Self { emitter, matcher, made: SmallVec::new() };
        let Template::Several(words) = template else { return this.compute(template, found, this.emitter.regs[node]) };
        // A constant that is made between the links of a carry chain has to spare the flags, which may cost more.
        for input in words.iter().flat_map(Template::parts).filter(|input| matches!(input, Template::Matched(_))) {
            this.operand(input, found);
        }
        for (index, word) in words.iter().enumerate() {
            this.compute(word, found, this.emitter.numbered_result(node, index));
        }
    }

    /// Puts the value of `template` in `result`, or emits it for its effects or its flags alone.
    fn compute(&mut self, template: &'a Template, found: &'a Match, result: Option<VReg>) {
        match (template, result) {
            (Template::Instruction { opcode, ty, operands, label }, _) => {
                let reads_flags = self.emitter.table[*opcode].effects.contains(Effects::READS_FLAGS);
                let (inputs, setter) = operands.split_at(operands.len() - usize::from(reads_flags));
                let mut operands = SmallVec::<[_; 6]>::new();
                inputs.iter().for_each(|input| operands.push(self.operand(input, found)));
                setter.iter().for_each(|setter| self.compute(setter, found, None));
                let result = result.or_else(|| label.map(|_| self.emitter.temporary(found.ty(self.emitter.dag, *ty))));
                if let Some((label, reg)) = label.zip(result) {
                    self.made.push((found, Shared::Labelled(label), Operand::read(reg)));
                }
                self.emitter.build(*opcode, result, &operands);
            }
            (&Template::Output(slot, position), None) => {
                let (template, _, inner) = self.matcher.output(found, slot, position);
                self.compute(template, inner, None);
            }
            (Template::Matched(slot), Some(result)) => self.emitter.assign(result, found.node(*slot)),
            (_, Some(result)) => {
                let source = self.operand(template, found).reg().expect("a value is in a register");
                self.emitter.emit(Inst::copy(result, source));
            }
            (_, None) => {}
        }
    }

    fn number(&self, number: &Expr, found: &Match) -> i64 {
        number.evaluate(&self.matcher, self.emitter.dag, found) as i64
    }

    /// The commonest operands take no call.
    #[inline(always)]
    fn operand(&mut self, template: &'a Template, found: &'a Match) -> Operand {
        let (given, inner) = match *template {
            Template::Output(slot, position) => {
                let (given, _, inner) = self.matcher.output(found, slot, position);
                (given, inner)
            }
            _ => (template, found),
        };
        match *given {
            Template::Immediate(ref value) => Operand::Imm(self.number(value, inner)),
            Template::Matched(slot) if !self.is_made_afresh(inner.node(slot)) => self.emitter.read(inner.node(slot)),
            Template::Instruction { .. } | Template::Constant(..) | Template::Address(..)
                if let Template::Output(slot, position) = *template =>
            {
                self.once(found, Shared::Output(slot, position), |this| this.other_operand(given, inner))
            }
            _ => self.other_operand(given, inner),
        }
    }

    /// Whether each reading of `node` emits code for it.
    fn is_made_afresh(&self, node: NodeId) -> bool {
        let op = self.emitter.dag[node].op;
        op.is_leaf() && op != Op::CopyFromReg
    }

    fn other_operand(&mut self, template: &'a Template, found: &'a Match) -> Operand {
        let dag = self.emitter.dag;
        match *template {
            Template::Matched(slot) => {
                self.once(found, Shared::Matched(slot), |this| this.emitter.read(found.node(slot)))
            }
            Template::Labelled(label) => {
                self.once(found, Shared::Labelled(label), |_| unreachable!("a label follows its instruction"))
            }
            Template::Constant(ty, ref value) => {
                let ty = found.ty(dag, ty);
                let value = crate::support::bits::sign_extend(self.number(value, found) as u64, ty.bits().min(64));
                self.emitter.constant(ty, value)
            }
            Template::Register(reg) => Operand::read(reg),
            Template::Destination => match dag[self.emitter.node].detail {
                Detail::Blocks(taken, _) => Operand::Block(taken),
                _ => unreachable!("only a branch has a destination"),
            },
            Template::Slot(slot) => match dag[found.node(slot)].detail {
                Detail::Slot(slot) => Operand::Slot(slot),
                _ => unreachable!("only a `FrameIndex` has a slot"),
            },
            Template::Symbol(ref symbol) => {
                self.emitter.symbol(found.node(symbol.slot), self.number(&symbol.offset, found) as i32, symbol.modifier)
            }
            Template::Address(slot, ref offset) => {
                let (leaf, offset) = (found.node(slot), self.number(offset, found) as i32);
                let result = self.emitter.temporary(dag[leaf].ty);
                self.emitter.target.load_address(self.emitter, result, leaf, offset);
                Operand::read(result)
            }
            Template::Instruction { ty, .. } => {
                let result = self.emitter.temporary(found.ty(dag, ty));
                self.compute(template, found, Some(result));
                Operand::read(result)
            }
            _ => unreachable!("{template:?} is no such operand"),
        }
    }

    fn once(&mut self, found: &'a Match, shared: Shared, make: impl FnOnce(&mut Self) -> Operand) -> Operand {
        if let Some(made) = self.made.iter().find(|made| std::ptr::eq(made.0, found) && made.1 == shared) {
            return made.2;
        }
        let operand = make(self);
        self.made.push((found, shared, operand));
        operand
    }
}
