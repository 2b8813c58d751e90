//! Machine functions for the mock target: written by hand, or at random.

use fastrand::Rng;

use super::mock::*;
use crate::mc::{Effects, Modifier, Opcode};
use crate::mir::*;
use crate::support::graph::Dominators;
use crate::support::index::IndexVec;

pub(super) struct Builder {
    pub(super) function: Function,
    pub(super) block: BlockId,
}

impl Builder {
    /// Starts in block 0, where `R[0]` to `R[2]` hold arguments.
    pub(super) fn new(blocks: usize) -> Self {
        let mut function = Function { blocks: IndexVec::filled(Block::default(), blocks), ..Function::default() };
        function.layout = function.blocks.ids().collect();
        function.inline_asm.push(Default::default());
        let mut builder = Self { function, block: BlockId(0) };
        builder.push(Inst::new(generic::ENTRY, Effects::ORDERED, &[R[0], R[1], R[2]].map(Operand::def)));
        builder
    }

    pub(super) fn push(&mut self, inst: Inst) {
        self.function.blocks[self.block].insts.push(inst);
    }

    pub(super) fn define(&mut self, class: RegClass, make: impl FnOnce(VReg) -> Inst) -> VReg {
        let result = self.function.new_vreg(class);
        self.push(make(result));
        result
    }

    pub(super) fn argument(&mut self, number: usize) -> VReg {
        self.define(INTEGER, |to| Inst::copy(to, R[number]))
    }

    pub(super) fn constant(&mut self, class: RegClass, value: i64) -> VReg {
        self.define(class, |to| inst(CONSTANT, &[Operand::def(to), Operand::Imm(value)]))
    }

    pub(super) fn load(&mut self, class: RegClass) -> VReg {
        self.define(class, |to| inst(LOAD, &[Operand::def(to), Operand::read(SP), Operand::Imm(0)]))
    }

    pub(super) fn store(&mut self, value: VReg) {
        self.push(inst(STORE, &[Operand::read(value), Operand::read(SP), Operand::Imm(0)]));
    }

    pub(super) fn binary(&mut self, opcode: Opcode, first: VReg, second: VReg) -> VReg {
        self.define(self.function.classes[first], |to| match opcode {
            ADD => inst(ADD, &[Operand::def(to), Operand::read(first), Operand::read(second)]),
            _ => inst(opcode, &[Operand::def(to), Operand::read(second), Operand::Reg(first.into(), Role::Tied(0))]),
        })
    }

    /// A call or a return, with `arguments` in the first registers.
    pub(super) fn leave(&mut self, opcode: Opcode, arguments: &[VReg], more: &[Operand]) {
        arguments.iter().zip(R).for_each(|(&value, reg)| self.push(Inst::copy(reg, value)));
        let operands: Vec<_> = R[..arguments.len()].iter().map(|&reg| Operand::read(reg)).collect();
        self.push(inst(opcode, &[&operands, more].concat()));
    }

    pub(super) fn phi(&mut self, class: RegClass, inputs: &[(u32, VReg)]) -> VReg {
        let result = self.function.new_vreg(class);
        let inputs = inputs.iter().map(|&(from, input)| (BlockId(from), input)).collect();
        self.function.blocks[self.block].phis.push(Phi { result, inputs });
        result
    }

    /// Ends the block by going to one of `targets`, and moves on to the next block.
    pub(super) fn branch(&mut self, condition: VReg, targets: &[u32]) {
        let (&last, others) = targets.split_last().expect("a branch has a target");
        for &to in others {
            self.push(inst(BRANCH, &[Operand::read(condition), Operand::Block(BlockId(to))]));
        }
        self.push(Inst::jump(BlockId(last)));
        self.function.blocks[self.block].successors =
            targets.iter().map(|&to| Edge { to: BlockId(to), weight: 1.0 }).collect();
        self.block.0 += 1;
    }
}

/// Any control flow, irreducible loops and indirect branches included, with more values live than there are registers.
pub(super) fn random_function(seed: u64) -> Function {
    let mut rng = Rng::with_seed(seed);
    let count = rng.u32(1..[4, 10, 30][seed as usize % 3]);
    let mut builder = Builder::new(count as usize);
    let function = &mut builder.function;
    function.goal = [Goal::CompileTime, Goal::Speed, Goal::Speed, Goal::Size, Goal::MinSize][rng.usize(..5)];
    function.frame.keeps_frame_pointer = rng.u8(..4) == 0;
    function.frame.returns_twice = rng.u8(..10) == 0;
    function.frame.slots.push(Slot { size: 4, align: 4, kind: SlotKind::Incoming(0) });
    for from in 1..count {
        let extra = [0, 0, 1, 1, 1, 2, 6][rng.usize(..7)];
        let mut targets: Vec<_> = (0..extra).map(|_| rng.u32(1..count)).chain([from]).collect();
        targets.sort_unstable();
        targets.dedup();
        let edges = targets.iter().map(|&to| Edge { to: BlockId(to), weight: rng.f32() + 0.01 });
        function.blocks[BlockId(from - 1)].successors = edges.collect();
    }
    rng.shuffle(&mut function.layout[1..]);
    let graph = function.graph();
    let dominators = Dominators::new(&graph);
    let reach = rng.usize(2..40);
    let mut generator = Generator { builder, rng, reach, values: Vec::new() };
    let mut defined = IndexVec::<BlockId, Vec<VReg>>::filled(Vec::new(), count as usize);
    for &block in graph.order() {
        generator.values = dominators.parent(block).map_or(Vec::new(), |parent| defined[parent].clone());
        generator.fill(block);
        defined[block] = std::mem::take(&mut generator.values);
    }
    for &block in graph.order() {
        for index in 0..generator.builder.function.blocks[block].phis.len() {
            let function = &generator.builder.function;
            let class = function.classes[function.blocks[block].phis[index].result];
            for &from in graph.predecessors(block) {
                generator.values.clone_from(&defined[from]);
                let input = (generator.rng.u8(..12) != 0).then(|| (from, generator.pick(class)));
                generator.builder.function.blocks[block].phis[index].inputs.extend(input);
            }
        }
    }
    for &block in graph.order() {
        generator.values.clone_from(&defined[block]);
        generator.branch_by_invoke(block);
    }
    generator.builder.function
}

struct Generator {
    builder: Builder,
    rng: Rng,
    /// How many of the latest values an instruction may read.
    reach: usize,
    values: Vec<VReg>,
}

impl Generator {
    fn class(&mut self) -> RegClass {
        [INTEGER, INTEGER, INTEGER, INTEGER, FLOAT, VECTOR][self.rng.usize(..6)]
    }

    fn pick(&mut self, class: RegClass) -> VReg {
        let suitable = self.values.iter().rev().filter(|&&value| self.builder.function.classes[value] == class);
        let recent: Vec<_> = suitable.take(self.reach).collect();
        *recent[self.rng.usize(..recent.len())]
    }

    fn fill(&mut self, block: BlockId) {
        self.builder.block = block;
        if block == BlockId(0) {
            self.values.extend([0, 1, 2].map(|number| self.builder.argument(number)));
            self.values.extend([FLOAT, VECTOR].map(|class| self.builder.load(class)));
        } else {
            for _ in 0..[0, 1, 2, 9][self.rng.usize(..4)] {
                let class = self.class();
                self.values.push(self.builder.phi(class, &[]));
            }
        }
        for _ in 0..[0, 2, 6, 20][self.rng.usize(..4)] {
            let result = self.instruction();
            self.values.extend(result);
        }
        self.terminate(block);
    }

    fn instruction(&mut self) -> Option<VReg> {
        let class = self.class();
        let [a, b, c] = [(); 3].map(|()| self.pick(class));
        let integers = [(); 4].map(|()| self.pick(INTEGER));
        let (builder, rng) = (&mut self.builder, &mut self.rng);
        Some(match rng.u8(..22) {
            0..=2 => builder.constant(class, rng.i64(0..16) + 16 * i64::from(class.0)),
            3..=10 => builder.binary([ADD, AND, SUB][rng.usize(..3)], a, b),
            11 => builder.load(class),
            12 => builder.define(class, |to| Inst::copy(to, a)),
            13 => builder.define(INTEGER, |to| Inst::copy(to, if rng.bool() { ZERO } else { SP })),
            14 => builder.define(class, |to| Inst::new(generic::IMPLICIT_DEF, Effects::PURE, &[Operand::def(to)])),
            15 => {
                builder.define(INTEGER, |to| inst(LOAD, &[Operand::def(to), Operand::Slot(SlotId(0)), Operand::Imm(0)]))
            }
            16 | 17 => {
                builder.leave(CALL, &integers[..rng.usize(..4)], &[Operand::read(integers[3]), Operand::def(R[0])]);
                builder.argument(0)
            }
            18 | 19 => builder.define(class, |to| {
                let result = Operand::Reg(to.into(), if rng.bool() { Role::EarlyDef } else { Role::Def });
                let last = Operand::Reg(c.into(), [Role::Use, Role::Tied(1), Role::Hinted(1)][rng.usize(..3)]);
                let operands = [Operand::Imm(0), result, Operand::read(a), Operand::read(b), last, Operand::def(R[1])];
                Inst::new(generic::INLINE_ASM, Effects::ORDERED, &operands)
            }),
            20 => {
                builder.push(Inst::copy(SP, integers[0]));
                return None;
            }
            _ => {
                builder.store(a);
                return None;
            }
        })
    }

    /// May replace the branch of a block with two ways out by a call that unwinds to the first of them.
    fn branch_by_invoke(&mut self, block: BlockId) {
        let old = &self.builder.function.blocks[block];
        if old.successors.len() != 2 || old.insts.last().is_some_and(|last| last.opcode == SWITCH) || self.rng.bool() {
            return;
        }
        let (ways, integers) = ([0, 1].map(|way| old.successors[way].to), [(); 4].map(|()| self.pick(INTEGER)));
        let [pad, normal] = ways.map(|to| {
            self.builder.block = self.builder.function.split_edge(block, to);
            let own = self.builder.block;
            let jump = self.builder.function.blocks[own].insts.pop().expect("it jumps");
            let arrived = self.builder.argument(self.rng.usize(..2));
            self.builder.store(arrived);
            self.builder.push(jump);
            let phis = self.builder.function.blocks[to].phis.iter_mut().flat_map(|phi| &mut phi.inputs);
            let is_integer = |input: VReg| self.builder.function.classes[input] == INTEGER;
            phis.filter(|input| input.0 == own && is_integer(input.1)).take(1).for_each(|input| input.1 = arrived);
            own
        });
        let function = &mut self.builder.function;
        let action = function.exceptions.insert(Box::new(Exceptions::new(function.symbol))).chain(&[Test::Cleanup]);
        let first = function.blocks[block].first_terminator();
        function.blocks[block].insts.truncate(first);
        self.builder.block = block;
        let handler = Operand::Handler(Handler { pad, action });
        let more = [Operand::read(integers[3]), Operand::def(R[0]), Operand::def(R[1]), handler];
        self.builder.leave(CALL, &integers[..self.rng.usize(..4)], &more);
        self.builder.function.blocks[block].insts.last_mut().expect("it calls").effects |= Effects::BRANCH;
        self.builder.push(Inst::jump(normal));
    }

    fn terminate(&mut self, block: BlockId) {
        let (value, other) = (self.pick(INTEGER), self.pick(INTEGER));
        let successors = self.builder.function.blocks[block].successors.clone();
        if successors.is_empty() {
            self.builder.leave(RETURN, &[value], &[Operand::read(other)][..self.rng.usize(..2)]);
        } else if successors.len() > 3 || self.rng.u8(..6) == 0 {
            let table = JumpTable { blocks: successors.iter().map(|edge| edge.to).collect(), emitted: self.rng.bool() };
            let table = self.builder.function.jump_tables.push(table);
            self.builder.push(inst(SWITCH, &[Operand::read(value), Operand::JumpTable(table, Modifier::NONE)]));
        } else {
            self.builder.branch(value, &successors.iter().map(|edge| edge.to.0).collect::<Vec<_>>());
            self.builder.function.blocks[block].successors = successors;
        }
    }
}
