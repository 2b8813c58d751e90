//! Virtual registers in the user's terms: the values of the IR that they hold, and why one cannot stay in a register.

use rustc_hash::FxHashMap;

use crate::mc::Table;
use crate::mir::{Displacement, Inst, Reg, VReg};
use crate::support::source::Source;

/// The most registers that an explanation lists with their values.
const MOST_TENANTS: usize = 8;

/// Each register's instruction in the IR, by its offset, and whether the register holds that instruction's result.
#[derive(Debug, Default)]
pub(super) struct Values {
    known: FxHashMap<VReg, (u32, bool)>,
    /// The function is a routine of the compiler's, whose offsets are all that of the instruction which calls it.
    pub(super) are_nameless: bool,
}

impl Values {
    pub(super) fn name_registers(&mut self, registers: impl IntoIterator<Item = (VReg, u32)>) {
        for (reg, offset) in registers {
            let known = self.known.entry(reg).or_insert((offset, true));
            *known = if known.1 { *known } else { (offset, true) };
        }
    }

    /// The results of `inst` are at least on the way to that of the instruction at `offset`.
    pub(super) fn place_results(&mut self, inst: &Inst, offset: u32) {
        inst.defs().filter_map(Reg::as_virtual).for_each(|reg| _ = self.known.entry(reg).or_insert((offset, false)));
    }

    pub(super) fn names<'a>(&'a self, source: &'a Source, table: &'a Table) -> Names<'a> {
        Names { values: self, source, table }
    }
}

pub(super) struct Names<'a> {
    values: &'a Values,
    source: &'a Source,
    table: &'a Table,
}

impl Names<'_> {
    /// What to call the value in `reg`, and its line.
    pub(super) fn of(&self, reg: VReg) -> Option<(&str, usize)> {
        let &(offset, is_result) = self.values.known.get(&reg)?;
        let text = &self.source.text[offset as usize..];
        let length = match text.strip_prefix("%\"") {
            Some(quoted) => quoted.find('"').map(|end| end + 3),
            None => text.find(|c: char| c.is_whitespace() || "=,)".contains(c)),
        };
        let name = length
            .map(|length| &text[..length])
            .filter(|name| name.starts_with('%') && !name.contains(char::is_control));
        Some((
            name.filter(|_| is_result && !self.values.are_nameless).unwrap_or("a value"),
            self.source.line_of(offset),
        ))
    }

    fn in_full(&self, reg: VReg) -> String {
        self.of(reg).map_or("a value".into(), |(name, line)| format!("{name} (line {line})"))
    }

    /// `call` is the line of the call that the value lives across.
    pub(super) fn explain(&self, Displacement { value, registers, .. }: &Displacement, call: Option<usize>) -> String {
        let across = call.map(|line| format!("it is live across the call on line {line}, and ")).unwrap_or_default();
        let fit = if call.is_some() { "that a call preserves" } else { "that could hold it" };
        let tenant = |&(reg, tenant): &(_, Option<VReg>)| {
            Some(format!("{} by {}", self.table.register_name(reg), self.in_full(tenant?)))
        };
        let cause = match registers.iter().find(|entry| entry.1.is_none()) {
            Some(&(free, _)) => {
                format!("although {} is free, keeping it there would cost more", self.table.register_name(free))
            }
            None if registers.is_empty() => {
                format!("each register {fit} is named or clobbered by some instruction during its life")
            }
            None => {
                let tenants: Vec<_> = registers.iter().filter_map(tenant).take(MOST_TENANTS).collect();
                let more = registers.len() - tenants.len();
                let more = if more > 0 { format!(", and {more} more") } else { String::new() };
                format!("the registers {fit} are taken during its life: {}{more}", tenants.join(", "))
            }
        };
        format!("{}: {across}{cause}", self.in_full(*value))
    }
}
