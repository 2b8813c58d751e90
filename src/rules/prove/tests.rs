//! A proof means nothing unless the solver's operations and functions are the compiler's.

use std::time::Duration;

use super::numbers::number;
use super::operations::{Value, undefined_when};
use super::script::{Script, Term};
use super::solver::Solver;
use crate::dag::Op;
use crate::dag::evaluate::{Operation, sample};
use crate::rules::expr::FUNCTIONS;
use crate::rules::meaning::compute;

fn values<const N: usize>(solver: &mut Solver, script: &Script, terms: [&Term; N]) -> [u128; N] {
    solver.load(&script.text).unwrap();
    assert_eq!(solver.can_hold("true", Duration::from_secs(60)).unwrap(), Some(true));
    terms.map(|term| solver.value(term).unwrap())
}

#[test]
fn the_solver_has_the_same_functions() {
    let (mut solver, mut random) = (Solver::start().unwrap(), fastrand::Rng::with_seed(1));
    let edges = [0, 1, -1, 2, 3, 7, -8, 9, 64, 126, 127, 200, -128, 1 << 63, -1 << 63, 1 << 64, i128::MAX, i128::MIN];
    for &(name, _, function) in FUNCTIONS {
        for _ in 0..40 {
            let [a, b] = [(); 2].map(|()| random.choice(edges).unwrap());
            let mut script = Script::default();
            let result = script.apply(function, &number(a), &number(b));
            let result = script.signed(&result, 128);
            assert_eq!(
                values(&mut solver, &script, [&result])[0] as i128,
                function.apply([a, b]),
                "{name} of {a}, {b}"
            );
        }
    }
}

#[test]
fn the_solver_has_the_same_operations() {
    let (mut solver, mut random) = (Solver::start().unwrap(), fastrand::Rng::with_seed(1));
    let operations = Operation::all(&[1, 7, 16, 64]);
    for operation in operations.into_iter().filter(|operation| operation.op != Op::AnyExtend) {
        for _ in 0..4 {
            let widths = operation.operand_widths();
            let inputs: Vec<_> = widths.iter().map(|&width| sample(&mut random, width)).collect();
            let operands: Vec<_> =
                inputs.iter().zip(widths).map(|(&input, width)| Value::definite(Term::literal(input, width))).collect();
            let (mut script, attribute) = (Script::default(), Term::literal(operation.attribute, 8));
            let result = script.operation(operation.op, operation.width, &operands, &attribute);
            let is_undefined = script.truth(undefined_when(operation.op, &operands).unwrap_or("false".into()));
            let terms: Vec<_> = operands.iter().map(|operand| operand.term.clone()).collect();
            let is_total =
                operation.op != Op::Freeze && (operation.op != Op::Bswap || operation.width.is_multiple_of(8));
            let total =
                if is_total { script.total(operation.op, operation.width, &terms, &attribute) } else { Term::never() };
            let [bits, poison, undefined, total] =
                values(&mut solver, &script, [&result.term, &result.is_poison, &is_undefined, &total]);
            assert!(
                !is_total || total as u64 == compute(operation, &inputs),
                "{operation:?} of {inputs:x?} in a meaning"
            );
            let found = (poison | undefined == 0).then_some(bits as u64);
            assert_eq!(found, operation.evaluate(&inputs), "{operation:?} of {inputs:x?}");
        }
    }
}
