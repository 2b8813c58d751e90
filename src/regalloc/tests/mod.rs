mod generate;
mod mock;

use generate::{Builder, random_function};
use mock::*;

use super::{check, verify};
use crate::mc::{Effects, Features, Opcode, RegSet, Symbols};
use crate::mir::*;

fn text(function: &Function) -> String {
    Printer { function, table: &TABLE, modifiers: &[], symbols: &Symbols::new(["f"]) }.to_string()
}

fn verify_mock(function: &Function, is_allocated: bool) -> Result<(), Fault> {
    verify(function, &Mock, (&TABLE, Features::NONE), is_allocated)
}

fn allocate(function: &mut Function, target: &Mock) -> crate::support::diagnostic::Result<()> {
    function.estimate_flow(&Cfg::new(function));
    super::allocate(function, target)
}

/// Allocates, with every check before and after.
fn allocated(before: &Function) -> Function {
    verify_mock(before, false).unwrap_or_else(|fault| panic!("{fault:?} in\n{}", text(before)));
    let mut after = before.clone();
    allocate(&mut after, &Mock).unwrap_or_else(|problem| panic!("{problem:?} in\n{}", text(before)));
    let checked = verify_mock(&after, true).and_then(|()| check(before, &after, &Mock));
    checked.unwrap_or_else(|fault| panic!("{fault:?} in\n{}\nmade from\n{}", text(&after), text(before)));
    after
}

fn count(function: &Function, block: u32, opcodes: &[Opcode]) -> usize {
    function.blocks[BlockId(block)].insts.iter().filter(|inst| opcodes.contains(&inst.opcode)).count()
}

#[test]
fn random_functions_keep_their_meaning() {
    let seeds = std::env::var("SELDAG_TEST_SEEDS").map_or(1000, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let after = allocated(&random_function(seed));
        let is_idle = |inst: &Inst| match inst.opcode {
            generic::COPY => inst.operands[0].reg() == inst.operands[1].reg() && inst.operands[0] != Operand::def(SP),
            opcode => opcode == generic::IMPLICIT_DEF,
        };
        assert!(!after.blocks.iter().flat_map(|block| &block.insts).any(is_idle), "seed {seed}");
    }
}

/// A loop that swaps two values, with a call in it and too many values live around that.
fn crowded_loop() -> Function {
    let mut builder = Builder::new(3);
    let arguments = [0, 1].map(|number| builder.argument(number));
    let kept = [(); 4].map(|()| builder.load(INTEGER));
    builder.branch(arguments[0], &[1]);
    let first = builder.phi(INTEGER, &[(0, arguments[0])]);
    let second = builder.phi(INTEGER, &[(0, arguments[1]), (1, first)]);
    builder.function.blocks[BlockId(1)].phis[0].inputs.push((BlockId(1), second));
    builder.leave(CALL, &[first], &[]);
    let sum = kept.into_iter().fold(second, |sum, value| builder.binary(SUB, sum, value));
    builder.branch(sum, &[1, 2]);
    builder.leave(RETURN, &[sum], &[]);
    builder.function
}

#[test]
fn the_checker_finds_every_lost_instruction_and_wrong_register() {
    let before = crowded_loop();
    let after = allocated(&before);
    assert!(count(&after, 1, &[LOAD]) > 0 && count(&after, 1, &[generic::COPY]) > 0, "{}", text(&after));
    for (block, offset) in after.blocks.entries().flat_map(|(id, block)| (0..block.insts.len()).map(move |at| (id, at)))
    {
        let mut broken = after.clone();
        let lost = broken.blocks[block].insts.remove(offset);
        assert!(check(&before, &broken, &Mock).is_err(), "losing {lost:?} went unnoticed in\n{}", text(&broken));
        for (position, operand) in lost.operands.iter().enumerate() {
            let wrong = match *operand {
                Operand::Reg(_, role) => Operand::Reg(ZERO.into(), role),
                Operand::Slot(slot) => Operand::Slot(SlotId((slot.0 + 1) % after.frame.slots.len() as u32)),
                Operand::Block(_) => Operand::Block(BlockId(0)),
                _ => continue,
            };
            let mut broken = after.clone();
            broken.blocks[block].insts[offset].operands[position] = wrong;
            assert!(check(&before, &broken, &Mock).is_err(), "{wrong:?} went unnoticed in\n{}", text(&broken));
        }
    }
}

#[test]
fn the_checker_knows_what_calls_and_early_results_overwrite() {
    let mut builder = Builder::new(1);
    let value = builder.load(INTEGER);
    builder.leave(CALL, &[], &[]);
    let result = builder.define(INTEGER, |to| {
        inst(LOAD, &[Operand::Reg(to.into(), Role::EarlyDef), Operand::read(value), Operand::Imm(0)])
    });
    builder.store(result);
    builder.leave(RETURN, &[], &[]);
    let fault_with = |registers: [usize; 2]| {
        let mut after = builder.function.clone();
        for operand in after.blocks[BlockId(0)].insts.iter_mut().flat_map(|inst| &mut inst.operands) {
            if let Operand::Reg(Reg::Virtual(reg), role) = *operand {
                *operand = Operand::Reg(R[registers[reg.0 as usize]].into(), role);
            }
        }
        check(&builder.function, &after, &Mock).err().map(|fault| fault.message)
    };
    assert_eq!(fault_with([3, 0]), None);
    assert_eq!(fault_with([1, 0]).unwrap(), "operand 1 does not hold the value that the input reads");
    assert_eq!(fault_with([3, 3]).unwrap(), "a result overwrites another operand");
}

#[test]
fn without_pressure_the_registers_are_the_natural_ones() {
    let mut builder = Builder::new(1);
    let [a, b] = [0, 1].map(|number| builder.argument(number));
    let one = builder.constant(INTEGER, 1);
    let difference = builder.binary(SUB, b, one);
    let result = builder.binary(AND, difference, a);
    builder.leave(RETURN, &[result], &[]);
    allocate(&mut builder.function, &Mock).unwrap();

    insta::assert_snapshot!(text(&builder.function), @r"
    function @f
    bb0:
      ENTRY =r0, =r1, =r2
      CONSTANT =r2, 1
      SUB =r1, r2, r1(tied 0)
      AND =r0, r1, r0(tied 0)
      RETURN r0
    ");
}

#[test]
fn a_hot_loop_gets_the_registers_of_values_that_only_pass_through() {
    let mut builder = Builder::new(3);
    let values = [(); 10].map(|()| builder.load(INTEGER));
    builder.leave(CALL, &[], &[]);
    builder.branch(values[0], &[1]);
    let counter = builder.phi(INTEGER, &[(0, values[0])]);
    let next = values[1..6].iter().fold(counter, |sum, &value| builder.binary(AND, value, sum));
    builder.function.blocks[BlockId(1)].phis[0].inputs.push((BlockId(1), next));
    builder.branch(next, &[1, 2]);
    builder.leave(CALL, &[], &[]);
    values[1..].iter().for_each(|&value| builder.store(value));
    builder.leave(RETURN, &[], &[]);
    let after = allocated(&builder.function);
    assert_eq!((count(&after, 1, &[LOAD, STORE, generic::COPY]), after.layout.len()), (0, 3), "{}", text(&after));
}

#[test]
fn constants_and_stack_arguments_need_no_slot() {
    let mut builder = Builder::new(1);
    let slot = builder.function.frame.slots.push(Slot { size: 4, align: 4, kind: SlotKind::Incoming(0) });
    let mut values: Vec<_> = (0..12).map(|value| builder.constant(INTEGER, value)).collect();
    values.extend(
        [(); 6].map(|()| {
            builder.define(INTEGER, |to| inst(LOAD, &[Operand::def(to), Operand::Slot(slot), Operand::Imm(0)]))
        }),
    );
    builder.leave(CALL, &[], &[]);
    values.iter().for_each(|&value| builder.store(value));
    builder.leave(RETURN, &[], &[]);
    assert_eq!(allocated(&builder.function).frame.slots.len(), 1);
}

#[test]
fn slots_are_shared_unless_a_call_may_return_twice() {
    let mut builder = Builder::new(1);
    for _ in 0..3 {
        let value = builder.load(VECTOR);
        builder.leave(CALL, &[], &[]);
        builder.store(value);
    }
    builder.leave(RETURN, &[], &[]);
    assert_eq!(allocated(&builder.function).frame.slots.len(), 1);
    builder.function.frame.returns_twice = true;
    assert_eq!(allocated(&builder.function).frame.slots.len(), 3);
}

#[test]
fn too_many_operands_are_an_error_at_their_instruction() {
    let mut builder = Builder::new(1);
    let mut operands = vec![Operand::Imm(0)];
    operands.extend((0..7).map(|_| Operand::read(builder.load(INTEGER))));
    builder.push(Inst { origin: 2, ..Inst::new(generic::INLINE_ASM, Effects::ORDERED, &operands) });
    builder.leave(RETURN, &[], &[]);
    let problem = format!("{:?}", allocate(&mut builder.function, &Mock).unwrap_err());
    assert!(problem.contains("start: 2") && problem.contains("needs more registers"), "{problem}");
}

/// Thousands of values are live at once, in one block and then across as many blocks.
#[test]
fn huge_functions_get_code_that_verifies() {
    const SIZE: u32 = 20_000;
    for blocks in [1, SIZE] {
        let mut builder = Builder::new(blocks as usize);
        let values: Vec<_> = (0..SIZE).map(|_| builder.load(INTEGER)).collect();
        let mut sum = values[0];
        for (&value, block) in values.iter().rev().zip(1..) {
            sum = builder.binary(SUB, sum, value);
            if block < blocks {
                builder.branch(sum, &[block]);
            }
        }
        builder.leave(RETURN, &[sum], &[]);
        allocate(&mut builder.function, &Mock).unwrap();
        verify_mock(&builder.function, true).unwrap();
    }
}

#[test]
fn the_verifier_names_what_is_wrong() {
    let fault_after = |damage: &dyn Fn(&mut Block)| {
        let mut function = crowded_loop();
        damage(&mut function.blocks[BlockId(1)]);
        verify_mock(&function, false).unwrap_err().message
    };
    let faults = [
        fault_after(&|block| block.insts.swap(2, 3)),
        fault_after(&|block| block.insts.swap(0, 1)),
        fault_after(&|block| block.insts.swap(5, 6)),
        fault_after(&|block| block.insts.insert(2, block.insts[2].clone())),
        fault_after(&|block| block.insts.truncate(7)),
        fault_after(&|block| block.insts[2].operands.truncate(2)),
        fault_after(&|block| block.insts[2].operands[1] = Operand::def(R[0])),
        fault_after(&|block| block.insts[6] = inst(TEST, &[Operand::Block(BlockId(1))])),
        fault_after(&|block| block.successors.truncate(1)),
        fault_after(&|block| block.phis[0].inputs[0].0 = BlockId(2)),
    ];
    insta::assert_snapshot!(faults.join("\n"), @r"
    %8 is not defined on every path here
    r0 holds no value
    a branch is followed by other work
    %8 is defined twice
    control falls off the end of the block
    operand 0 is also read, but has no tied input
    operand 1 should be a register
    the flags have not been set in this block
    it branches to [bb1, bb2] but lists [bb1] as successors
    in the phi of %6, bb2 is repeated, or is no predecessor
    ");
}

#[test]
fn the_verifier_lets_only_copies_near_an_operand_in_a_scratch_register() {
    let scratch = R[5];
    let verifier = Verifier {
        table: &TABLE,
        features: Features::NONE,
        classes: &[],
        caller_saved: RegSet::EMPTY,
        preserved: RegSet::EMPTY,
        scratch: RegSet::single(scratch),
        is_allocated: true,
    };
    let operands = [Operand::Imm(0), Operand::def(scratch), Operand::read(scratch)];
    let assembly = Inst::new(generic::INLINE_ASM, Effects::ORDERED, &operands);
    let code =
        [Inst::copy(scratch, R[0]), Inst::copy(R[1], R[2]), assembly, Inst::copy(R[0], scratch), inst(RETURN, &[])];
    for position in 0..code.len() {
        let mut insts = code.to_vec();
        insts.insert(position, inst(CONSTANT, &[Operand::def(R[3]), Operand::Imm(0)]));
        let mut function = Function { inline_asm: vec![Default::default()], ..Function::default() };
        function.layout.push(function.blocks.push(Block { insts, ..Default::default() }));
        let fault = verifier.verify(&function).err().map(|fault| fault.message);
        let expected = (1..=3).contains(&position).then_some("other code may overwrite the operand in r5");
        assert_eq!(fault.as_deref(), expected, "with a constant at {position}");
    }
}

#[test]
fn the_verifier_finds_a_temporary_that_held_a_value() {
    let (read, preserved, rewritten, unused) = (R[0], R[1], R[2], R[3]);
    let verifier = Verifier {
        table: &TABLE,
        features: Features::NONE,
        classes: &[],
        caller_saved: RegSet::EMPTY,
        preserved: RegSet::single(preserved),
        scratch: RegSet::EMPTY,
        is_allocated: true,
    };
    for (temporary, is_wrong) in [(read, true), (preserved, true), (rewritten, false), (unused, false)] {
        let mut function = Function::default();
        let insts = vec![Inst::copy(rewritten, read), Inst::copy(R[4], rewritten), inst(RETURN, &[])];
        let last = function.blocks.push(Block { insts, ..Default::default() });
        let first = function.new_block_between(last, last, 1.0);
        function.layout.push(last);
        let operands = [Operand::def(R[5]), Operand::Imm(0), Operand::Reg(temporary.into(), crate::mir::Role::Spoiled)];
        function.blocks[first].insts.insert(0, inst(CONSTANT, &operands));
        let expected = is_wrong.then(|| format!("r{} has been used as a temporary", temporary.0));
        assert_eq!(verifier.verify(&function).err().map(|fault| fault.message), expected);
    }
}
