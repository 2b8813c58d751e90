//! Register allocation: machine IR in SSA form goes in, and physical registers come out.
//!
//! A *web* is a set of virtual registers that are to share a physical one, and that have one live range between them.
//! A *piece* is a web, or a part of one that has been split. A *hint* is a reason to prefer some registers to others.
//!
//! 1. [`scan`] reads the function. [`coalesce`] joins phis and tied operands into webs, and [`copies`] places the
//!    copies for the phis that it could not.
//! 2. [`steps`] numbers the result, and [`survey`] finds where each web is live, and its [`hints`].
//! 3. [`assign`] gives each a register, evicting lighter ones; a web that finds none is [`split`] into [`pieces`].
//! 4. [`recolor`] trades registers to meet more hints.
//! 5. [`rewrite`] puts in the registers, and the [`transfers`] between the pieces of a web.
//!
//! [`check`] proves the result against the input, and shares none of these steps.

mod assign;
mod check;
mod coalesce;
mod constants;
mod contents;
mod copies;
mod explain;
mod hints;
mod liveness;
mod machine;
mod masks;
mod moves;
mod nodes;
mod occupancy;
mod pieces;
mod points;
mod recolor;
mod region;
mod rewrite;
mod scan;
mod slots;
mod split;
mod steps;
mod survey;
#[cfg(test)]
mod tests;
mod transfers;

pub(crate) use check::check;

use crate::hooks::Registers;
use crate::mc::{Features, Table};
use crate::mir::{Fault, Function, Goal, Verifier};
use crate::support::diagnostic::{Problem, Result};

/// Leaves `function` with no phis, virtual registers or `IMPLICIT_DEF`s, and with spill slots in its frame.
/// Its flow must have been estimated.
pub(crate) fn allocate(function: &mut Function, target: &dyn Registers) -> Result<()> {
    let machine = &machine::Machine::new(function, target);
    let (scan, mut constants) = scan::Scan::new(function, machine);
    let has_ties = scan.has_ties;
    let webs = coalesce::Webs::new(function, scan, machine, &constants);
    let copies = copies::replace_phis(function, &webs, machine, &constants);
    constants.held_by.grow(None, function.classes.len());

    let walk = steps::Walk::over(function, machine, &constants, webs.into_leaders(), &copies, has_ties);
    let (survey, fuel) = survey::Survey::new(function, walk);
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
    let (caller_saved, scratch) = (machine.caller_saved, target.scratch_registers());
    let (classes, preserved) = (&machine.members, target.preserved(&function.frame));
    Verifier { table, features, classes, caller_saved, preserved, scratch, is_allocated }.verify(function)
}

fn out_of_registers(function: &Function, survey: &survey::Survey, operand: liveness::OccurrenceId) -> Problem {
    let operand = &survey.liveness.occurrences[operand];
    let insts = function.layout.iter().flat_map(|&block| &function.blocks[block].insts);
    let mut placed = insts.zip(&survey.steps.indices);
    let (inst, _) = placed.find(|entry| *entry.1 == Some(operand.index())).expect("a copy needs no register");
    let class = survey.classes[operand.reg];
    let (name, count) = (survey.machine.class(class).name, survey.machine.members(class).len());
    Problem::error(function.span_of(inst), "this needs more registers at once than there are").note(format_args!(
        "this function can use {count} {name} registers, less those that are named or clobbered here"
    ))
}
