//! Gives each branch and jump table the shortest form that reaches, with the literal pools in place.
//!
//! Offsets are upper bounds, since they count every alignment as the most that it can be. Forms only ever grow, and
//! the pools are placed afresh in each round, so the rounds end.

use super::isa::op::{B_COND, PUSH};
use super::pools::Pools;
use super::pseudos::{BR_TABLE, LITERAL, RELATIVE};
use crate::hooks::Costs;
use crate::mir::{Assembly, BlockId, Function, Goal, Inst, Operand, generic};
use crate::support::index::IndexVec;
use crate::targets::common::arm_conditions::Code;

/// After this many rounds, and again after twice as many, only half of each reach is trusted. That ends a cascade in
/// which each round pushes just one more branch out of range. After three times as many no short branch is trusted,
/// since each round moves the pools, and a pool is longer than such a branch reaches.
const PATIENCE: usize = 8;
/// A function with more lines than this gets fewer rounds.
const MANY_LINES: usize = 25_000;
/// The most instructions in one line. Longer lines make layout quicker, and pools come earlier than they need to.
const LONGEST_RUN: usize = 12;
const BRANCH_REACH: i64 = 256;
const JUMP_REACH: i64 = 2048;
const LITERAL_REACH: i64 = 1020;

/// Something to emit.
pub(super) struct Line<'a> {
    pub(super) kind: Kind<'a>,
    pub(super) size: i64,
    pub(super) offset: i64,
    /// Control never goes on to the next line.
    pub(super) is_barrier: bool,
}

pub(super) enum Kind<'a> {
    Block(BlockId),
    /// Instructions of fixed size, which no pool comes between.
    Plain(&'a [Inst]),
    /// Inline assembly and its exits.
    Assembly(&'a [Inst], Sequel),
    Literal(&'a Inst),
    Branch(&'a Inst, Branch),
    /// A jump through a table whose entries have this many bytes.
    Table(&'a Inst, &'a [BlockId], u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Form {
    /// A conditional branch.
    Short,
    /// A `b` or a `bl`. If there is a condition, a branch on its opposite skips that.
    Jump,
    Call,
}

/// What follows inline assembly, behind a jump, because the text could not reach it anywhere else.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Sequel {
    /// The form of the jumps that stand in for its labels. With `Short` there are none.
    pub(super) exits: Form,
    /// Its literals are here, and not after the function.
    pub(super) has_pool: bool,
}

impl Sequel {
    pub(super) const NONE: Self = Self { exits: Form::Short, has_pool: false };

    /// The most bytes of a statement, its literals and its sequel.
    fn size(self, assembly: &Assembly) -> i64 {
        let exit = [0, 2, 4][self.exits as usize];
        let text = (assembly.extent.code + assembly.extent.literals).next_multiple_of(2);
        text as i64 + exit * assembly.labels() as i64 + if self == Self::NONE { 0 } else { 2 }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub(super) cond: Option<Code>,
    pub(super) to: BlockId,
    pub(super) form: Form,
    /// The earlier line whose jump it goes by, because that is nearer than the block.
    pub(super) via: Option<usize>,
    /// Another branch goes by its jump.
    pub(super) is_shared: bool,
    has_swapped: bool,
}

impl Branch {
    fn new(cond: Option<Code>, target: Operand) -> Self {
        let Operand::Block(to) = target else { unreachable!("{target:?} is not a block") };
        let form = if cond.is_some() { Form::Short } else { Form::Jump };
        Self { cond, to, form, via: None, is_shared: false, has_swapped: false }
    }

    /// The bytes before the instruction that names the target.
    fn lead(self) -> i64 {
        if self.cond.is_some() && self.form != Form::Short { 2 } else { 0 }
    }

    fn size(self) -> i64 {
        self.lead() + if self.form == Form::Call { 4 } else { 2 }
    }
}

fn table_size(entries: usize, width: u8) -> i64 {
    let code = match width {
        1 => 8,
        2 => 10,
        _ => 12,
    };
    code + (entries * usize::from(width)).next_multiple_of(2) as i64
}

/// Whether a function that has no frame yet may end up so long that a jump needs `bl`, which overwrites `lr`.
pub(super) fn may_jump_far(function: &Function, costs: &dyn Costs) -> bool {
    // Pools, longer branches, far slots, epilogues and copied tails are still to come.
    const MOST_GROWTH: i64 = 4;
    let size = |inst: &Inst| match inst.opcode {
        generic::INLINE_ASM => Sequel::NONE.size(function.assembly(inst)),
        _ if inst.operands.iter().any(|operand| matches!(operand, Operand::Slot(_))) => 4,
        _ => costs.cost(inst).bytes.into(),
    };
    // Each exit of an `asm goto` will get a copy of what follows the statement.
    let block_size = |insts: &[Inst]| {
        let exits = insts.iter().rev().skip(1).map_while(Inst::as_asm_exit).count() as i64;
        let after = insts.iter().rev().take_while(|inst| exits > 0 && inst.opcode != generic::INLINE_ASM);
        insts.iter().map(size).sum::<i64>() + exits * after.map(size).sum::<i64>()
    };
    let code: i64 = function.layout.iter().map(|&id| block_size(&function.blocks[id].insts)).sum();
    let tables: usize = function.jump_tables.iter().map(|table| table.blocks.len()).sum();
    let staged: usize = function.inline_asm.iter().map(|assembly| 2 * assembly.staged.len()).sum();
    MOST_GROWTH * (code + (tables + staged) as i64) >= JUMP_REACH
}

pub(super) struct Layout<'a> {
    pub(super) lines: Vec<Line<'a>>,
    pub(super) pools: Pools,
    /// The line of each block.
    starts: IndexVec<BlockId, usize>,
    function: &'a Function,
    /// Of the whole, after the latest round.
    size: i64,
}

impl<'a> Layout<'a> {
    pub(super) fn new(function: &'a Function, costs: &dyn Costs) -> Self {
        let starts = IndexVec::filled(0, function.blocks.len());
        let lines = Vec::with_capacity(5 * function.layout.len());
        let mut layout = Self { lines, pools: Pools::default(), starts, function, size: 0 };
        for (index, &id) in function.layout.iter().enumerate() {
            let (insts, code) = (&function.blocks[id].insts, function.code(index));
            layout.starts[id] = layout.lines.len();
            let mut add = |kind, size| layout.lines.push(Line { kind, size, offset: 0, is_barrier: false });
            add(Kind::Block(id), 0);
            let mut rest = code;
            while !rest.is_empty() {
                let (kind, size) = next_line(function, &mut rest, costs);
                add(kind, size);
            }
            let falls_through = insts.get(code.len()).is_some_and(|dropped| dropped.opcode == generic::JUMP);
            layout.lines.last_mut().expect("a block has a line").is_barrier = !falls_through;
        }
        let patience = (PATIENCE * MANY_LINES / layout.lines.len()).clamp(2, PATIENCE) as u32;
        for round in 0.. {
            layout.size = layout.pools.place(&mut layout.lines);
            let caution = (round / patience).min(3);
            let is_done =
                layout.size < BRANCH_REACH && function.jump_tables.is_empty() || caution > 0 && layout.all_reach();
            if is_done || !layout.lengthen(caution) {
                break;
            }
        }
        let overwrites_lr = |line: usize| {
            matches!(
                layout.lines[line].kind,
                Kind::Branch(_, Branch { form: Form::Call, .. }) | Kind::Assembly(_, Sequel { exits: Form::Call, .. })
            )
        };
        let saves_lr = || function.blocks[function.entry()].insts.iter().any(|inst| inst.opcode == PUSH);
        assert!(
            function.frame.never_returns || saves_lr() || !(0..layout.lines.len()).any(overwrites_lr),
            "a function that needs a far jump has not saved lr"
        );
        layout
    }

    fn offset_of(&self, block: BlockId) -> i64 {
        self.lines[self.starts[block]].offset
    }

    fn branch(&self, line: usize) -> Option<Branch> {
        if let Kind::Branch(_, branch) = self.lines.get(line)?.kind { Some(branch) } else { None }
    }

    fn set_branch(&mut self, line: usize, new: Branch) {
        if let Line { kind: Kind::Branch(_, branch), size, .. } = &mut self.lines[line] {
            (*branch, *size) = (new, new.size());
        }
    }

    /// Whether `branch` would reach from `line`, trusting its reach less with each step of `caution`.
    fn reaches(&self, line: usize, branch: Branch, caution: u32) -> bool {
        let jump_of = |line: usize| self.lines[line].offset + self.branch(line).map_or(0, Branch::lead);
        let target = branch.via.map_or_else(|| self.offset_of(branch.to), jump_of);
        let reach = match branch.form {
            Form::Short if caution > 2 => 0,
            Form::Short => BRANCH_REACH >> caution,
            Form::Jump | Form::Call => JUMP_REACH >> caution.min(2),
        };
        branch.form == Form::Call || (-reach..reach).contains(&(target - (self.lines[line].offset + branch.lead() + 4)))
    }

    /// What the inline assembly of `line` needs, which is never less than it has.
    fn sequel(&self, line: &Line, run: &[Inst], old: Sequel, caution: u32) -> Sequel {
        let (extent, end) = (self.function.assembly(&run[0]).extent, line.offset + line.size + 4);
        let reaches_from = |start: i64, reach: i64| {
            let mut targets = run.iter().filter_map(Inst::as_asm_exit).map(|(_, to)| self.offset_of(to));
            targets.all(|target| (target - start).max(end - target) < reach)
        };
        let exits = if reaches_from(line.offset, BRANCH_REACH >> caution) {
            Form::Short
        } else if reaches_from(line.offset + extent.code as i64, JUMP_REACH >> caution.min(2)) {
            Form::Jump
        } else {
            Form::Call
        };
        let is_end_far = self.size - line.offset > LITERAL_REACH;
        Sequel { exits: exits.max(old.exits), has_pool: old.has_pool || extent.literals > 0 && is_end_far }
    }

    fn all_reach(&self) -> bool {
        self.lines.iter().enumerate().all(|(at, line)| match line.kind {
            Kind::Table(_, blocks, width) => {
                blocks.iter().all(|&block| entry_width(self.offset_of(block) - line.offset) <= width)
            }
            Kind::Branch(_, branch) => self.reaches(at, branch, 0),
            Kind::Assembly(run, sequel) => self.sequel(line, run, sequel, 0) == sequel,
            _ => true,
        })
    }

    /// One round. Returns whether anything changed.
    fn lengthen(&mut self, caution: u32) -> bool {
        // For each block, the latest line that jumps straight to it.
        let mut jumps = IndexVec::<BlockId, Option<usize>>::filled(None, self.starts.len());
        let mut has_changed = false;
        for line in 0..self.lines.len() {
            if let Kind::Table(inst, blocks, width) = self.lines[line].kind {
                let distances = blocks.iter().map(|&block| self.offset_of(block) - self.lines[line].offset);
                let needed = distances.map(|distance| entry_width(distance << caution.min(2))).fold(width, u8::max);
                self.lines[line].kind = Kind::Table(inst, blocks, needed);
                self.lines[line].size = table_size(blocks.len(), needed);
                has_changed |= needed != width;
            }
            if let Kind::Assembly(run, old) = self.lines[line].kind {
                let sequel = self.sequel(&self.lines[line], run, old, caution);
                self.lines[line].kind = Kind::Assembly(run, sequel);
                self.lines[line].size = sequel.size(self.function.assembly(&run[0]));
                has_changed |= sequel != old;
            }
            while let Some(branch) = self.branch(line).filter(|&branch| !self.reaches(line, branch, caution)) {
                self.extend_reach(line, branch, jumps[branch.to], caution);
                has_changed = true;
            }
            if let Some(branch) = self.branch(line).filter(|branch| branch.form != Form::Short && branch.via.is_none())
            {
                jumps[branch.to] = Some(line);
            }
        }
        has_changed
    }

    /// Takes the cheapest step that gets a branch further. `jump` is an earlier line with the same target.
    fn extend_reach(&mut self, line: usize, branch: Branch, jump: Option<usize>, caution: u32) {
        // A conditional branch can trade targets with the jump that follows it.
        if let Branch { cond: Some(cond), form: Form::Short, via: None, has_swapped: false, .. } = branch
            && let Some(next @ Branch { cond: None, via: None, is_shared: false, .. }) = self.branch(line + 1)
            && let swapped = (Branch { cond: Some(cond.inverse()), to: next.to, has_swapped: true, ..branch })
            && self.reaches(line, swapped, caution)
        {
            self.set_branch(line, swapped);
            return self.set_branch(line + 1, Branch { to: branch.to, ..next });
        }
        // Going by another jump costs a conditional branch no more time than a jump of its own would.
        if let Some(jump) =
            jump.filter(|_| branch.via.is_none() && (branch.form == Form::Short || self.function.goal >= Goal::Size))
            && let (Some(host), detour) = (self.branch(jump), Branch { via: Some(jump), ..branch })
            && self.reaches(line, detour, caution)
        {
            self.set_branch(jump, Branch { is_shared: true, ..host });
            return self.set_branch(line, detour);
        }
        let form = if branch.form == Form::Short { Form::Jump } else { Form::Call };
        self.set_branch(line, Branch { form, via: None, ..branch });
    }
}

/// The size of the entry for a block at this distance from the start of a table's code.
fn entry_width(distance: i64) -> u8 {
    match distance {
        1..=520 => 1,
        -32_000..=32_000 => 2,
        _ => 4,
    }
}

/// Takes the next line's instructions off `code`.
fn next_line<'a>(function: &'a Function, code: &mut &'a [Inst], costs: &dyn Costs) -> (Kind<'a>, i64) {
    let is_plain = |inst: &&Inst| {
        !matches!(inst.opcode, generic::JUMP | B_COND | BR_TABLE | LITERAL | RELATIVE | generic::INLINE_ASM)
    };
    let length = code.iter().take(LONGEST_RUN).take_while(is_plain).count();
    let length = if length > 0 { length } else { 1 + code[1..].iter().map_while(Inst::as_asm_exit).count() };
    let run = code.split_off(..length).expect("there is an instruction left");
    let (inst, size) = (&run[0], || run.iter().map(|inst| i64::from(costs.cost(inst).bytes)).sum());
    match (inst.opcode, &inst.operands[..]) {
        (generic::JUMP, &[to]) => (Kind::Branch(inst, Branch::new(None, to)), 2),
        (B_COND, &[Operand::Imm(cond), to]) => (Kind::Branch(inst, Branch::new(Some(Code(cond)), to)), 2),
        (BR_TABLE, &[_, Operand::JumpTable(table, _), ..]) => {
            let blocks = &function.jump_tables[table].blocks;
            (Kind::Table(inst, blocks, 1), table_size(blocks.len(), 1))
        }
        (LITERAL | RELATIVE, _) => (Kind::Literal(inst), size()),
        (generic::INLINE_ASM, _) => (Kind::Assembly(run, Sequel::NONE), Sequel::NONE.size(function.assembly(inst))),
        _ => (Kind::Plain(run), size()),
    }
}
