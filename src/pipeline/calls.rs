//! Reports the calls that a function must not make. It looks at machine code, so a call that was dead does not count.

use crate::emit::Unit;
use crate::hooks::Target;
use crate::ir::{GlobalId, Module};
use crate::mc::Effects;
use crate::mir::{Function, Operand};
use crate::support::diagnostic::{Problem, Result, Span};

/// A handler saves every register that seldag knows, but its callees may write others.
pub(super) fn check_handler(module: &Module, id: GlobalId, function: &Function, target: &dyn Target) -> Result<()> {
    if function.frame.interrupt_return.is_some() && function.frame.has_calls && target.has_unknown_registers() {
        let message =
            "this interrupt handler makes calls, and cannot save the vector or other registers that they may use";
        return Err(Problem::error(module.globals[id].span, message)
            .help("build the whole program without those extensions, or write the handler's entry in assembly"));
    }
    Ok(())
}

/// Whether any function is `"dontcall-error"` or `"dontcall-warn"`.
pub(super) fn are_any_forbidden(module: &Module) -> bool {
    let mut functions = module.globals.iter().filter_map(|global| global.function());
    functions.any(|function| function.attributes.call_error.or(function.attributes.call_warning).is_some())
}

/// Warns of each call of a `"dontcall-warn"` function, and refuses the first call of a `"dontcall-error"` one.
pub(super) fn check_forbidden(module: &Module, unit: &Unit, function: &mut Function) -> Result<()> {
    let insts = function.layout.iter().flat_map(|&block| &function.blocks[block].insts);
    for call in insts.filter(|inst| inst.effects.intersects(Effects::CALL | Effects::RETURN)) {
        let callee = call.operands.iter().find_map(|operand| match *operand {
            Operand::Symbol { symbol, .. } => unit.global_named(symbol),
            _ => None,
        });
        let Some((callee, signature)) = callee.and_then(|callee| Some((callee, callee.function()?))) else { continue };
        let describe = |kind: &str, text: Span| {
            let text = module.string(text);
            let colon = if text.is_empty() { "" } else { ": " };
            format!("this calls `{}`, which is marked `dontcall-{kind}`{colon}{text}", callee.name)
        };
        let (attributes, at) = (&signature.attributes, function.span_of(call));
        if let Some(text) = attributes.call_error {
            return Err(Problem::error(at, describe("error", text)));
        }
        function.warnings.extend(attributes.call_warning.map(|text| Problem::warning(at, describe("warn", text))));
    }
    Ok(())
}
