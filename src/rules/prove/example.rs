//! Puts the counterexample that the solver has found into words.

use std::io;

use super::instance::Instance;
use super::operations::Value;
use super::query::Query;
use super::solver::Solver;
use crate::dag::{Cond, Op};
use crate::rules::{Rule, Test};
use crate::support::bits::sign_extend;

/// One line for the inputs, and one for what goes wrong.
pub(super) fn describe(
    solver: &mut Solver,
    (rule, instance): (&Rule, &Instance),
    query: &Query,
) -> io::Result<[String; 2]> {
    let mut inputs = Vec::new();
    for ((step, node), attribute) in instance.form.steps.iter().zip(&query.nodes).zip(&query.attributes) {
        let text = instance.form.excerpt(rule, step.span);
        let input = match step.test {
            Test::Any | Test::Constant => {
                format!("{} = {}", text.split(':').next().unwrap_or(text), show(solver, node)?)
            }
            Test::Op(op) if op.is_leaf() => format!("{text} = {}", show(solver, node)?),
            Test::Op(op @ (Op::SetCc | Op::SetCcParts | Op::FSetCc | Op::SignExtendInReg))
                if step.attribute.is_none() =>
            {
                let name = text.rsplit(',').next().unwrap_or(text).trim_end_matches(')').trim();
                let code = solver.value(attribute)?;
                let cond = Cond::from_code(code as i64).filter(|_| matches!(op, Op::SetCc | Op::SetCcParts));
                format!("{name} = {}", cond.map_or(code.to_string(), |cond| cond.name().into()))
            }
            _ => continue,
        };
        if !inputs.contains(&input) {
            inputs.push(input);
        }
    }
    for (name, value) in &query.inputs {
        inputs.push(format!("{name} = {}", show(solver, value)?));
    }
    let mut message = String::new();
    for fault in &query.faults {
        if message.is_empty() && solver.value(&fault.holds)? != 0 {
            let fill = |message: String, value| Ok::<_, io::Error>(message.replacen("{}", &show(solver, value)?, 1));
            message = fault.shown.iter().try_fold(fault.message.clone(), fill)?;
        }
    }
    Ok([format!("counterexample: {}", if inputs.is_empty() { "any input".into() } else { inputs.join(", ") }), message])
}

fn show(solver: &mut Solver, value: &Value) -> io::Result<String> {
    let (width, bits) = (value.term.bits, solver.value(&value.term)?);
    Ok(match solver.value(&value.is_poison)? {
        0 if bits < 10 => format!("i{width} {bits}"),
        0 if width > 64 => format!("i{width} {bits:#x}"),
        0 => format!("i{width} {} ({bits:#x})", sign_extend(bits as u64, width)),
        _ => format!("i{width} poison"),
    })
}
