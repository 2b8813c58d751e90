//! Checks that a machine function keeps the promises of machine IR.

use super::{BlockId, Function, Handler, Inst, Operand, Printer, Reg, Role, VReg, generic};
use crate::mc::{Access, Effects, Features, OperandClass, OperandKind, RegSet, Row, Table};
use crate::support::diagnostic::{Problem, Span};
use crate::support::graph::{Dominators, Graph};
use crate::support::index::{Idx, IndexVec};

/// A broken promise, and where.
#[derive(Debug)]
pub(crate) struct Fault {
    block: BlockId,
    offset: Option<usize>,
    pub(crate) message: String,
}

impl Fault {
    pub(crate) fn at(block: BlockId, offset: usize, message: impl Into<String>) -> Self {
        Self { block, offset: Some(offset), message: message.into() }
    }

    pub(crate) fn in_block(block: BlockId, message: impl Into<String>) -> Self {
        Self { block, offset: None, message: message.into() }
    }

    /// `printer` shows the faulty function, and `pass` is the one that ran last.
    pub(crate) fn into_problem(self, printer: Printer, pass: &str) -> Problem {
        let insts = &printer.function.blocks[self.block].insts;
        let origin = insts[self.offset.unwrap_or(0)..]
            .iter()
            .map(|inst| printer.function.notes.offset(inst.origin))
            .find(|&origin| origin != 0);
        let inst = self.offset.map_or(String::new(), |at| format!(", instruction {at}: {}", printer.inst(&insts[at])));
        Problem::error(Span::at(origin.unwrap_or(0)), format!("bad machine code after {pass}: {}", self.message))
            .note(format_args!("in @{}, {}{inst}", printer.symbols.name(printer.function.symbol), self.block))
            .help(format_args!("this is a fault in seldag; -print-after={pass} shows the whole function"))
    }
}

/// What the verifier must know of the target.
pub(crate) struct Verifier<'a> {
    pub(crate) table: &'a Table,
    pub(crate) features: Features,
    /// The registers of each class, less those that the function reserves.
    pub(crate) classes: &'a [RegSet],
    pub(crate) caller_saved: RegSet,
    /// What the function must return as it found it.
    pub(crate) preserved: RegSet,
    /// What any instruction but a copy may overwrite unannounced.
    pub(crate) scratch: RegSet,
    /// Registers have been allocated.
    pub(crate) is_allocated: bool,
}

type Checked = Result<(), String>;

fn ensure(holds: bool, message: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(message()) }
}

impl Verifier<'_> {
    pub(crate) fn verify(&self, function: &Function) -> Result<(), Fault> {
        let graph = function.graph();
        for &id in &function.layout {
            for (offset, inst) in function.blocks[id].insts.iter().enumerate() {
                let is_first = (id, offset) == (function.entry(), 0);
                ensure(is_first || inst.opcode != generic::ENTRY || self.is_allocated, || "ENTRY is not first".into())
                    .and_then(|()| self.check_inst(function, inst))
                    .map_err(|message| Fault::at(id, offset, message))?;
            }
            check_terminators(function, id).map_err(|message| Fault::in_block(id, message))?;
            self.check_invoke(function, &graph, id).map_err(|message| Fault::in_block(id, message))?;
            self.check_physical_flow(function, &graph, id)?;
            self.check_scratch_operands(function, id)?;
        }
        check_layout(function, &graph)?;
        match function.layout.iter().find(|&&block| !function.blocks[block].phis.is_empty()) {
            Some(&block) if self.is_allocated => Err(Fault::in_block(block, "a phi is left after allocation")),
            _ if self.is_allocated => self.check_spoiled(function),
            _ => check_ssa(function, &graph),
        }
    }

    fn check_inst(&self, function: &Function, inst: &Inst) -> Checked {
        for (position, &operand) in inst.operands.iter().enumerate() {
            self.check_operand(function, inst, operand).map_err(|fault| format!("operand {position} {fault}"))?;
        }
        let class = |reg| if let Reg::Virtual(reg) = reg { Some(function.classes[reg]) } else { None };
        match (inst.opcode, &inst.operands[..]) {
            (generic::COPY, &[Operand::Reg(to, Role::Def), Operand::Reg(from, Role::Use)]) => {
                ensure(class(to).zip(class(from)).is_none_or(|(to, from)| to == from), || "a copy changes class".into())
            }
            (generic::IMPLICIT_DEF, [Operand::Reg(_, Role::Def)])
            | (generic::JUMP, [Operand::Block(_)])
            | (generic::ASM_EXIT, [Operand::Imm(_), Operand::Imm(_), Operand::Block(_)])
            | (generic::UNREACHABLE, []) => Ok(()),
            (generic::ENTRY, _) if inst.defs().count() == inst.operands.len() => Ok(()),
            (generic::INLINE_ASM, &[Operand::Imm(index), ..]) if (index as usize) < function.inline_asm.len() => Ok(()),
            (opcode, _) => match self.table.get(opcode) {
                Some(row) => self.check_row(function, inst, row),
                None => Err("the opcode is unknown, or does not take these operands".into()),
            },
        }
    }

    fn check_operand(&self, function: &Function, inst: &Inst, operand: Operand) -> Checked {
        let exists = match operand {
            Operand::Reg(Reg::Virtual(_), _) if self.is_allocated => return Err("is virtual after allocation".into()),
            Operand::Reg(Reg::Virtual(reg), _) => {
                function.classes.get(reg.index()).is_some_and(|class| usize::from(class.0) < self.classes.len())
            }
            Operand::Block(block) => block.index() < function.blocks.len(),
            Operand::Handler(Handler { pad, action }) => {
                pad.index() < function.blocks.len()
                    && function.exceptions.as_ref().is_some_and(|all| action.index() < all.actions.len())
            }
            Operand::Slot(slot) => slot.index() < function.frame.slots.len(),
            Operand::JumpTable(table, _) => table.index() < function.jump_tables.len(),
            _ => true,
        };
        ensure(exists, || "does not exist".into())?;
        let Operand::Reg(reg, role @ (Role::Tied(to) | Role::Hinted(to))) = operand else { return Ok(()) };
        match inst.operands.get(usize::from(to)) {
            Some(&Operand::Reg(result, result_role)) if result_role.is_def() => match (reg, result) {
                (Reg::Virtual(reg), Reg::Virtual(result)) => {
                    ensure(function.classes[reg] == function.classes[result], || "is tied to another class".into())
                }
                (Reg::Physical(_), Reg::Physical(_)) if self.is_allocated && role == Role::Tied(to) => {
                    ensure(reg == result, || "is not in the register that it is tied to".into())
                }
                _ => Ok(()),
            },
            _ => Err("is tied to something that is not a definition".into()),
        }
    }

    fn check_row(&self, function: &Function, inst: &Inst, row: &Row) -> Checked {
        ensure(self.features.contains(row.needs), || "the instruction needs a feature that is off".into())?;
        ensure(inst.effects.contains(row.effects), || "it lacks effects of its table row".into())?;
        let kinds = row.operands();
        let (explicit, implicit) = inst.operands.split_at_checked(kinds.len()).ok_or("operands are missing")?;
        ensure(
            implicit.iter().all(|operand| {
                matches!(operand, Operand::Reg(..) | Operand::JumpTable(..) | Operand::Spared(_) | Operand::Handler(_))
            }),
            || "it has too many operands".into(),
        )?;
        // An offset from a slot is brought into range when the frame is laid out.
        let has_slot = explicit.iter().any(|operand| matches!(operand, Operand::Slot(_)));
        for (position, (&operand, kind)) in explicit.iter().zip(kinds).enumerate() {
            // A pseudo-instruction may take a number for an input, since its expansion can make one.
            let is_excused =
                row.size() == 0 && kind.access() == Some(Access::Read) && matches!(operand, Operand::Imm(_));
            ensure(is_excused || self.suits(function, operand, kind, has_slot), || {
                format!("operand {position} should be {}", kind.describe(self.features))
            })?;
            let is_tied = || inst.regs().any(|(_, role)| role == Role::Tied(position as u8));
            ensure(kind.access() != Some(Access::ReadWrite) || self.is_allocated || is_tied(), || {
                format!("operand {position} is also read, but has no tied input")
            })?;
        }
        Ok(())
    }

    fn suits(&self, function: &Function, operand: Operand, kind: &OperandKind, has_slot: bool) -> bool {
        match (operand, &kind.class) {
            (Operand::Reg(_, role), OperandClass::Reg(access, _)) if role.is_def() == (*access == Access::Read) => {
                false
            }
            (Operand::Reg(Reg::Physical(reg), _), _) => kind.allows(reg),
            (Operand::Reg(Reg::Virtual(reg), _), OperandClass::Reg(_, view)) => {
                (self.classes[usize::from(function.classes[reg].0)] - view.allowed()).is_empty()
            }
            (Operand::Reg(..), class) => matches!(class, OperandClass::Custom(_)),
            (Operand::Slot(_), _) => kind.access() == Some(Access::Read),
            (_, OperandClass::Reg(..)) | (Operand::Spared(_) | Operand::Handler(_), _) => false,
            (Operand::Imm(value), _) => has_slot || kind.fits(value, self.features),
            (Operand::Block(_) | Operand::Symbol { .. } | Operand::JumpTable(..), _) => true,
        }
    }

    /// A call with a handler is the only branch of its block, and the block has two ways out.
    fn check_invoke(&self, function: &Function, graph: &Graph<BlockId>, id: BlockId) -> Checked {
        let block = &function.blocks[id];
        let has_handler = |inst: &Inst| inst.operands.iter().any(|operand| matches!(operand, Operand::Handler(_)));
        let Some(at) = block.insts.iter().position(has_handler) else { return Ok(()) };
        let is_call = block.invoke().is_some_and(|call| call.effects.contains(Effects::CALL | Effects::BRANCH));
        let is_in_place = at == block.first_terminator() && at + 2 == block.insts.len();
        ensure(is_call && is_in_place, || "a handler is not on a call just before the block's jump".into())?;
        ensure(block.successors.len() == 2, || "a call unwinds to the block that it returns to".into())?;
        let is_its_own = |to: BlockId| graph.predecessors(to).len() == 1 && function.blocks[to].phis.is_empty();
        ensure(self.is_allocated || block.successors.iter().all(|edge| is_its_own(edge.to)), || {
            "an edge from a call with a handler may need a copy".into()
        })
    }

    /// Before allocation, the flags and the allocatable registers are read only after the block has set them, or the
    /// call that leads to it.
    fn check_physical_flow(&self, function: &Function, graph: &Graph<BlockId>, block: BlockId) -> Result<(), Fault> {
        let allocatable = self.classes.iter().fold(RegSet::EMPTY, |all, &class| all | class);
        let invoke = graph.predecessors(block).first().and_then(|&from| function.blocks[from].invoke());
        let arriving = invoke.into_iter().flat_map(Inst::defs).filter_map(Reg::physical).collect();
        let (mut unset, mut has_flags) = (allocatable - arriving, false);
        for (offset, inst) in function.blocks[block].insts.iter().enumerate().filter(|_| !self.is_allocated) {
            if let Some(reg) = inst.uses().filter_map(Reg::physical).find(|&reg| unset.contains(reg)) {
                return Err(Fault::at(block, offset, format!("{} holds no value", self.table.register_name(reg))));
            }
            if inst.effects.contains(Effects::READS_FLAGS) && !has_flags {
                return Err(Fault::at(block, offset, "the flags have not been set in this block"));
            }
            if inst.effects.contains(Effects::CALL) {
                (unset, has_flags) = (unset | allocatable & self.caller_saved, false);
            }
            has_flags |= inst.effects.contains(Effects::SETS_FLAGS);
            unset = unset - inst.defs().filter_map(Reg::physical).collect();
        }
        Ok(())
    }

    /// No path leads from an instruction that spoils a register to one that reads it, or to a return that must
    /// preserve it, unless the register is written on the way.
    fn check_spoiled(&self, function: &Function) -> Result<(), Fault> {
        let mut at_start = IndexVec::filled(RegSet::EMPTY, function.blocks.len());
        let mut pending = if function.has_unnamed_operands { Vec::new() } else { function.layout.clone() };
        while let Some(id) = pending.pop() {
            let mut spoiled = at_start[id];
            for (offset, inst) in function.blocks[id].insts.iter().enumerate() {
                let mut read: RegSet = inst.uses().filter_map(Reg::physical).collect();
                let mut written: RegSet = inst.defs().filter_map(Reg::physical).collect();
                if inst.effects.contains(Effects::RETURN) {
                    read |= self.preserved - written;
                } else if inst.effects.contains(Effects::CALL) {
                    written |= self.caller_saved - inst.spared();
                }
                if let Some(reg) = (read & spoiled).iter().next() {
                    let name = self.table.register_name(reg);
                    return Err(Fault::at(id, offset, format!("{name} has been used as a temporary")));
                }
                let newly =
                    inst.regs().filter(|&(_, role)| role == Role::Spoiled).filter_map(|(reg, _)| reg.physical());
                spoiled = (spoiled - written) | newly.collect();
            }
            for edge in &function.blocks[id].successors {
                if !(spoiled - at_start[edge.to]).is_empty() {
                    at_start[edge.to] |= spoiled;
                    pending.push(edge.to);
                }
            }
        }
        Ok(())
    }

    /// While an operand of inline assembly is in a scratch register, nothing runs but copies.
    fn check_scratch_operands(&self, function: &Function, block: BlockId) -> Result<(), Fault> {
        let scratch = |reg| match reg {
            Reg::Physical(reg) if self.scratch.contains(reg) => Some(reg),
            _ => None,
        };
        // The scratch registers that still hold what was put in them, and those that assembly was the last to write.
        let (mut intact, mut outputs) = (RegSet::EMPTY, RegSet::EMPTY);
        for (offset, inst) in function.blocks[block].insts.iter().enumerate() {
            let (read, written): (RegSet, RegSet) =
                (inst.uses().filter_map(scratch).collect(), inst.defs().filter_map(scratch).collect());
            let is_assembly = inst.opcode == generic::INLINE_ASM;
            let operands = if is_assembly { read } else { read & outputs };
            if let Some(reg) = (operands - intact).iter().next().filter(|_| is_assembly || inst.opcode == generic::COPY)
            {
                let name = self.table.register_name(reg);
                return Err(Fault::at(block, offset, format!("other code may overwrite the operand in {name}")));
            }
            (intact, outputs) = match inst.opcode {
                generic::INLINE_ASM => (written, outputs | written),
                generic::COPY => (intact | written, outputs - written),
                _ => (RegSet::EMPTY, outputs - written),
            };
        }
        Ok(())
    }
}

fn check_terminators(function: &Function, id: BlockId) -> Checked {
    let block = &function.blocks[id];
    let (body, terminators) = block.insts.split_at(block.first_terminator());
    let stops = |inst: &Inst| inst.effects.contains(Effects::BARRIER) || inst.opcode == generic::UNREACHABLE;
    ensure(terminators.last().is_some_and(stops), || "control falls off the end of the block".into())?;
    ensure(!block.insts[..block.insts.len() - 1].iter().any(stops), || "the block goes on after its end".into())?;
    let is_branch = |inst: &Inst| inst.effects.intersects(Effects::BRANCH | Effects::RETURN);
    ensure(!body.iter().any(is_branch), || "a branch is followed by other work".into())?;
    let mut targets = Vec::new();
    for operand in terminators.iter().flat_map(|inst| &inst.operands) {
        match *operand {
            Operand::Block(to) | Operand::Handler(Handler { pad: to, .. }) => targets.push(to),
            Operand::JumpTable(table, _) => targets.extend(&function.jump_tables[table].blocks),
            _ => {}
        }
    }
    targets.sort_unstable();
    targets.dedup();
    let mut successors: Vec<_> = block.successors.iter().map(|edge| edge.to).collect();
    successors.sort_unstable();
    ensure(targets == successors, || format!("it branches to {targets:?} but lists {successors:?} as successors"))
}

fn check_layout(function: &Function, graph: &Graph<BlockId>) -> Result<(), Fault> {
    let mut listings = IndexVec::<BlockId, u32>::filled(0, function.blocks.len());
    function.layout.iter().for_each(|&block| listings[block] += 1);
    match listings.entries().find(|&(block, &count)| count != u32::from(graph.is_reachable(block))) {
        Some((block, count)) => Err(Fault::in_block(block, format!("the block is in the layout {count} times"))),
        None => Ok(()),
    }
}

fn check_ssa(function: &Function, graph: &Graph<BlockId>) -> Result<(), Fault> {
    // The block of each definition, and the offset of the first instruction that may read it.
    let mut definitions = IndexVec::<VReg, _>::filled(None, function.classes.len());
    for &id in &function.layout {
        let block = &function.blocks[id];
        let results = block
            .insts
            .iter()
            .zip(1..)
            .flat_map(|(inst, next)| inst.defs().filter_map(Reg::as_virtual).map(move |reg| (reg, next)));
        for (reg, next) in block.phis.iter().map(|phi| (phi.result, 0)).chain(results) {
            if definitions[reg].replace((id, next)).is_some() {
                return Err(Fault::in_block(id, format!("{reg} is defined twice")));
            }
        }
    }
    let dominators = Dominators::new(graph);
    let reaches = |reg: VReg, block: BlockId, offset: usize| {
        let is_known = |(home, next): (BlockId, usize)| match home == block {
            true => next <= offset,
            // No copy or store could follow the definition of a terminator.
            false => dominators.dominates(home, block) && next <= function.blocks[home].first_terminator(),
        };
        ensure(definitions[reg].is_some_and(is_known), || format!("{reg} is not defined on every path here"))
    };
    // For each block, the latest block that it was seen to precede, and the latest phi that it was seen to feed.
    let mut seen = IndexVec::filled((None, None), function.blocks.len());
    for &id in &function.layout {
        graph.predecessors(id).iter().for_each(|&from| seen[from].0 = Some(id));
        for phi in &function.blocks[id].phis {
            for &(from, input) in &phi.inputs {
                let is_new = seen[from].0 == Some(id) && seen[from].1.replace(phi.result) != Some(phi.result);
                ensure(is_new, || format!("{from} is repeated, or is no predecessor"))
                    .and_then(|()| {
                        ensure(function.classes[input] == function.classes[phi.result], || "it changes class".into())
                    })
                    .and_then(|()| reaches(input, from, function.blocks[from].first_terminator()))
                    .map_err(|message| Fault::in_block(id, format!("in the phi of {}, {message}", phi.result)))?;
            }
        }
        for (offset, inst) in function.blocks[id].insts.iter().enumerate() {
            for reg in inst.uses().filter_map(Reg::as_virtual) {
                reaches(reg, id, offset).map_err(|message| Fault::at(id, offset, message))?;
            }
        }
    }
    Ok(())
}
