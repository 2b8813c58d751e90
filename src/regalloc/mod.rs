//! Register allocation: machine IR in SSA form goes in, and physical registers come out.
//!
//! 1. [`coalesce`] joins phis and tied operands into webs, and [`copies`] writes out those that it could not.
//! 2. [`survey`] finds where each web is live, and what it [`wishes`] of its register.
//! 3. [`assign`] gives each a register, evicting lighter ones; a web that finds none is [`split`] into [`pieces`].
//! 4. [`recolor`] trades registers to grant more wishes.
//! 5. [`rewrite`] puts in the registers, and the [`transfers`] between the pieces of a web.
//!
//! [`check`] proves the result against the input, and shares none of these steps.

mod assign;
mod check;
mod coalesce;
mod constants;
mod contents;
mod copies;
mod liveness;
mod machine;
mod moves;
mod nodes;
mod occupancy;
mod pieces;
mod points;
mod recolor;
mod region;
mod rewrite;
mod slots;
mod split;
mod survey;
#[cfg(test)]
mod tests;
mod transfers;
mod wishes;

pub(crate) use check::check;

use crate::hooks::Registers;
use crate::mc::{Features, Table};
use crate::mir::{Cfg, Fault, Function, Goal, Verifier};
use crate::support::diagnostic::{Problem, Result, Span};

/// Leaves `function` with no phis, virtual registers or `IMPLICIT_DEF`s, and with spill slots in its frame.
pub(crate) fn allocate(function: &mut Function, target: &dyn Registers) -> Result<()> {
    let (machine, cfg) = (&machine::Machine::new(function, target), &Cfg::new(function));
    let uses = &coalesce::propagate_copies(function, cfg);
    let mut constants = constants::Constants::find(function, machine);
    let webs = coalesce::Webs::new(function, cfg, machine, &constants);
    let frequencies = copies::Copies { function, cfg, machine, constants: &constants, uses, webs }.insert();
    constants.held_by.grow(None, function.classes.len());

    let (survey, fuel) = survey::Survey::new(function, machine, &constants, &frequencies);
    let mut pieces = pieces::Pieces::new(&survey, fuel);
    assign::assign_registers(&mut pieces).map_err(|operand| out_of_registers(function, &survey, operand))?;
    if function.goal != Goal::CompileTime {
        recolor::recolor(&mut pieces);
    }
    rewrite::rewrite(function, &pieces);
    Ok(())
}

/// Runs the verifier of machine IR with what `target` says of its registers.
pub(crate) fn verify(
    function: &Function,
    target: &dyn Registers,
    (table, features): (&Table, Features),
    is_allocated: bool,
) -> std::result::Result<(), Fault> {
    let machine = machine::Machine::new(function, target);
    Verifier { table, features, classes: &machine.members, caller_saved: machine.caller_saved, is_allocated }
        .verify(function)
}

fn out_of_registers(function: &Function, survey: &survey::Survey, operand: liveness::OccurrenceId) -> Problem {
    let operand = &survey.liveness.occurrences[operand];
    let span = survey.numbering.spans[operand.rank];
    let inst = &function.blocks[span.block].insts[(operand.index() - span.label - 1) as usize];
    let class = survey.classes[operand.reg];
    let (name, count) = (survey.machine.class(class).name, survey.machine.members(class).len());
    Problem::error(Span::at(inst.origin), "this needs more registers at once than there are").note(format_args!(
        "this function can use {count} {name} registers, less those that are named or clobbered here"
    ))
}
