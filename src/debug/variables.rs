//! Finds a function's variables, and the places of those that live in its frame.

use gimli::write::Expression;
use rustc_hash::FxHashMap;

use super::DebugInfo;
use super::expression::{Base, Piece};
use super::scopes::{ScopeId, Scopes};
use crate::ir::{DebugRecord, GlobalId, Node};
use crate::mir::Frame;
use crate::support::diagnostic::Result;

pub(super) fn locate_variables<'a>(
    info: &'a DebugInfo<'a>,
    id: GlobalId,
    frame: &Frame,
    scopes: &mut Scopes<'a>,
) -> Result<FxHashMap<(ScopeId, Node), Expression>> {
    let module = info.module;
    let homes = frame.homes.iter().filter_map(|home| {
        let (register, offset) = home.address?;
        Some((module.local_name_at(home.origin), Base::Register(info.dwarf.number(register)?, offset)))
    });
    let homes: FxHashMap<&str, Base> = homes.collect();

    let mut in_frame = Vec::new();
    module.for_each_debug_record(id, |DebugRecord { kind, operands }| {
        let (local, home) = match (kind, &operands[..]) {
            ("declare", &[address, variable, expression, location]) => {
                (variable, Some((address, expression, expression, location)))
            }
            ("assign", &[_, variable, fragment, _, address, operations, location]) => {
                (variable, Some((address, operations, fragment, location)))
            }
            ("value" | "addr" | "declare_value", &[_, local, _, _]) | ("label", &[local, _]) => (local, None),
            _ => {
                info.ignore(module.span_of(kind), format_args!("`dbg_{kind}` with {} operands", operands.len()));
                return Ok(());
            }
        };
        let local = module.resolve(local)?;
        let declarer = scopes.declare(local)?;
        if let Some((address, operations, fragment, location)) = home
            && let Some(&base) = address.find('%').and_then(|name| homes.get(&address[name..]))
        {
            in_frame.push((local, declarer, location, Piece { base, operations, fragment }));
        }
        Ok(())
    })?;

    let mut pieces = FxHashMap::<_, Vec<Piece>>::default();
    for (variable, declarer, location, piece) in in_frame {
        pieces.entry((scopes.scope_at(declarer, location)?, variable)).or_default().push(piece);
    }
    let mut locations = FxHashMap::default();
    for (key, pieces) in pieces {
        locations.extend(info.location(&pieces)?.map(|location| (key, location)));
    }
    Ok(locations)
}
