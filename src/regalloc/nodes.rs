//! A live range as a graph. Its *nodes* are its occurrences, and the ends of blocks that it crosses, each of which is
//! in a [`Bundle`]. A *link* joins two nodes of one block when the value flows from the first to the second. Pieces are
//! only ever cut next to nodes.

use super::liveness::OccurrenceId;
use super::points::{Point, Rank, Segment};
use super::survey::{Bundle, Survey};

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Entry(Bundle),
    Occurrence(OccurrenceId),
    Exit(Bundle),
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) kind: Kind,
    pub(super) rank: Rank,
    /// The points at which the value must stay put. That of an exit takes in the terminators.
    pub(super) extent: Segment,
    /// A link leads here from the node before.
    pub(super) is_linked: bool,
}

/// Lists the nodes in the order of their points. A block without an occurrence is left out, unless one of the sorted
/// segments of `wanted` reaches into it.
pub(super) fn list_nodes(
    survey: &Survey,
    segments: &[Segment],
    occurrences: &[OccurrenceId],
    mut wanted: &[Segment],
    nodes: &mut Vec<Node>,
) {
    nodes.clear();
    let mut occurrences = occurrences.iter().map(|&id| (id, &survey.liveness.occurrences[id])).peekable();
    let mut rank = Rank(0);
    for segment in segments {
        let mut done = segment.start;
        while done < segment.end {
            while wanted.first().is_some_and(|first| first.end <= done) {
                wanted = &wanted[1..];
            }
            let next = match wanted.first().map_or(Point::MAX, |first| first.start) {
                start if start <= done => done,
                start => occurrences.peek().map_or(start, |next| next.1.extent.start.min(start)),
            };
            if next >= segment.end {
                break;
            }
            rank = survey.numbering.rank_at(next, rank);
            let (span, facts) = (survey.numbering.spans[rank], &survey.blocks[rank]);
            let mut is_open = segment.start <= span.start();
            if is_open {
                let extent = Segment::new(span.start(), span.start() + 1);
                nodes.push(Node { kind: Kind::Entry(facts.entry), rank, extent, is_linked: false });
            }
            let end = segment.end.min(span.end());
            while let Some((id, occurrence)) = occurrences.next_if(|next| next.1.extent.start < end) {
                let is_linked = std::mem::replace(&mut is_open, true) && occurrence.reads;
                nodes.push(Node { kind: Kind::Occurrence(id), rank, extent: occurrence.extent, is_linked });
            }
            if end == span.end() {
                let extent = Segment::new(2 * span.terminator, end);
                nodes.push(Node { kind: Kind::Exit(facts.exit), rank, extent, is_linked: is_open });
            }
            done = end;
        }
    }
}
