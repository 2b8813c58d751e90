//! Reaches neighbouring global variables from one register, in the functions where that pays.
//!
//! The register holds the address of one member of a [cluster](crate::emit::Clusters), and the others are offsets from
//! it. Within a function a variable is reached in one way only, so later stages may take different symbols to be apart.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Builder;
use crate::dag::{NodeId, Op};
use crate::emit::{Clusters, Place};
use crate::hooks::Context;
use crate::ir::{BlockId, Body, Call, Callee, GlobalId, Inst, Intrinsic, Operand, ValueId};
use crate::mir::{Goal, Notes, VReg};
use crate::support::diagnostic::Result;
use crate::support::graph::Loops;

/// About as far as the offsets of short loads and stores reach, and how many of those pay for another base.
const SHORT_REACH: i64 = 128;
const MANY_FIELDS: usize = 6;

#[derive(Default)]
pub(super) struct Bases {
    all: Vec<Base>,
    /// For each variable that has one, its base and its distance from that.
    routes: FxHashMap<GlobalId, (usize, i64)>,
    /// The bases to be made before an instruction.
    due: Vec<(ValueId, usize)>,
}

struct Base {
    variable: GlobalId,
    /// It dominates the users.
    home: BlockId,
    /// Once it is made: its register, and the DAG that writes that.
    register: Option<(VReg, u32)>,
}

/// An operand that is the address of a variable in a cluster.
#[derive(Clone, Copy)]
struct Mention {
    place: Place,
    offset: i64,
    /// Where the address is needed. For a phi, that is at the end of a predecessor.
    block: BlockId,
    user: ValueId,
    /// How many calls come before it in the order of the blocks.
    calls: u32,
}

impl Bases {
    pub(super) fn new(clusters: &Clusters, body: &Body, context: &Context, notes: &mut Notes) -> Self {
        let mut bases = Self::default();
        let Some(mut mentions) = (!clusters.is_empty()).then(|| mentions(clusters, body)).flatten() else {
            return bases;
        };
        if context.goal == Goal::Speed && context.target.scales_operands() {
            Self::leave_out_indexed(&mut mentions, body);
        }
        mentions.sort_by_key(|mention| (mention.place, mention.block, mention.calls));
        let word = context.legality.word;
        let mut rest = &mentions[..];
        while let Some(first) = rest.first() {
            let start = clusters.member(first.place).offset;
            let is_near = |same: &&[Mention]| {
                let distance = clusters.member(same[0].place).offset.abs_diff(start).min(i32::MAX as u64) as i64;
                let farthest = same.iter().map(|it| it.offset.saturating_add(distance)).fold(distance, i64::max);
                same[0].place.cluster == first.place.cluster
                    && !wants_own_base(same, distance)
                    && context.target.is_cheap_immediate(Op::Load, word.bits(), farthest)
            };
            let mut variables = rest.chunk_by(|one, next| one.place == next.place);
            let own = variables.next().map_or(0, <[_]>::len);
            let near = own + variables.take_while(is_near).map(<[_]>::len).sum::<usize>();
            let taken = rest.split_off(..near).expect("they have been counted");
            if pays(taken) {
                bases.add(taken, clusters, body, word.bytes().into());
                notes.rewrote("merge_globals", taken.iter().map(|mention| body[mention.user].offset));
            }
        }
        bases.due.sort_unstable();
        bases
    }

    /// An access takes an index or an offset, but not both. So an array that a loop indexes is better off with a
    /// register of its own.
    fn leave_out_indexed(mentions: &mut Vec<Mention>, body: &Body) {
        let mut loops = None;
        let mut is_in_loop =
            |block| loops.get_or_insert_with(|| Loops::new(body.graph(), body.dominators())).depth(block) > 0;
        let indexes = |it: &&Mention| matches!(body[it.user].inst, Inst::Gep { indices, .. } if !indices.is_empty());
        let indexed = mentions.iter().filter(indexes).filter(|mention| is_in_loop(mention.block));
        let arrays: FxHashSet<Place> = indexed.map(|mention| mention.place).collect();
        mentions.retain(|mention| !arrays.contains(&mention.place));
    }

    /// `widest` is the size of the widest access that is likely.
    fn add(&mut self, mentions: &[Mention], clusters: &Clusters, body: &Body, widest: u64) {
        let members = || mentions.iter().map(|mention| clusters.member(mention.place));
        // Most offsets must be multiples of the size of their access.
        let align = members().map(|member| member.align).fold(1, u64::max).min(widest);
        let (base, index) = (clusters.aligned_member(mentions[0].place, align), self.all.len());
        self.routes.extend(members().map(|member| (member.id, (index, (member.offset - base.offset) as i64))));
        clusters.rely_on(mentions[0].place.cluster);

        let dominators = body.dominators();
        let home = mentions.iter().fold(mentions[0].block, |home, mention| dominators.common(home, mention.block));
        let users = mentions.iter().filter(|mention| mention.block == home).map(|mention| mention.user);
        self.due.push((users.fold(last_step(body, home), ValueId::min), index));
        self.all.push(Base { variable: base.id, home, register: None });
    }
}

/// The last instruction of `block` that other code may go before.
fn last_step(body: &Body, block: BlockId) -> ValueId {
    let terminator = body[block].terminator;
    let ends_call = matches!(body[terminator].inst, Inst::Invoked(_) | Inst::AsmGoto(_));
    ValueId(terminator.0 - u32::from(ends_call))
}

/// The fields of a large structure would lose their short encodings at this distance from the base.
fn wants_own_base(mentions: &[Mention], distance: i64) -> bool {
    let fields = || mentions.iter().map(|mention| mention.offset).collect::<FxHashSet<_>>().len();
    distance >= SHORT_REACH && mentions.len() >= MANY_FIELDS && fields() >= MANY_FIELDS
}

/// Whether one base saves more than it takes to make it and to keep it through calls.
fn pays(mentions: &[Mention]) -> bool {
    let variables = mentions.chunk_by(|one, next| one.place == next.place).count();
    let site = |mention: &Mention| (mention.place, mention.block, mention.calls);
    let sites = mentions.chunk_by(|one, next| site(one) == site(next)).count();
    let crosses_call = mentions.iter().any(|mention| mention.calls != mentions[0].calls);
    variables > 1 && sites > 1 + usize::from(crosses_call)
}

/// `None` if inline assembly may need a symbol itself.
fn mentions(clusters: &Clusters, body: &Body) -> Option<Vec<Mention>> {
    let (mut mentions, mut calls) = (Vec::new(), 0);
    for &block in body.graph().order() {
        for user in body[block].values() {
            let mut note = |operand, block, user| {
                if let Operand::Global(id, offset) = operand
                    && let Some(place) = clusters.place_of(id)
                {
                    mentions.push(Mention { place, offset, block, user, calls });
                }
            };
            match body[user].inst {
                Inst::Phi(incoming) => {
                    for edge in body[incoming].iter().filter(|edge| body.graph().is_reachable(edge.block)) {
                        note(edge.value, edge.block, last_step(body, edge.block));
                    }
                }
                Inst::Call(Call { callee: Callee::Asm(_), arguments, .. })
                    if body[arguments].iter().any(|argument| argument.value.signed().is_none()) =>
                {
                    return None;
                }
                Inst::Intrinsic { intrinsic: Intrinsic::Nothing, .. } => {}
                ref inst => {
                    body.for_each_operand(inst, |operand| note(operand, block, user));
                    calls += u32::from(matches!(inst, Inst::Call(_)));
                }
            }
        }
    }
    Some(mentions)
}

impl Builder<'_, '_> {
    /// Makes the bases that `value` is the first to need, or the last chance for.
    #[inline]
    pub(super) fn make_bases_before(&mut self, value: ValueId) -> Result<()> {
        let mut next = self.bases.due.partition_point(|due| due.0 < value);
        while let Some(&(_, index)) = self.bases.due.get(next).filter(|due| due.0 == value) {
            let address = self.own_address(self.bases.all[index].variable)?;
            self.bases.all[index].register = Some((self.write_register(address), self.segment));
            next += 1;
        }
        Ok(())
    }

    /// The address that a global is reached from, and its distance from there.
    pub(super) fn route_to(&mut self, id: GlobalId) -> Result<(NodeId, i64)> {
        let Some(&(index, distance)) = self.bases.routes.get(&id) else { return Ok((self.own_address(id)?, 0)) };
        let Base { variable, home, register } = self.bases.all[index];
        // A constant expression has not been counted as a user.
        let is_below = self.body.dominators().dominates(home, self.source);
        let base = match register {
            Some((reg, segment)) if is_below && segment != self.segment => self.read_register(reg, self.word),
            _ => self.own_address(variable)?,
        };
        Ok((base, distance))
    }
}
