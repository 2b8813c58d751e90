//! Takes the contents of numbered subsections out of a chunk, to be gathered after everything in subsection 0.

use super::Chunk;
use super::event::{Event, Recorded};

/// What a chunk put in one subsection before it left it again.
#[derive(Default)]
pub(super) struct Run {
    pub(super) subsection: u32,
    pub(super) events: Vec<Recorded>,
    pub(super) bytes: Vec<u8>,
}

impl Run {
    fn push(&mut self, origin: u32, event: Event) {
        self.events.push(Recorded { offset: self.bytes.len(), origin, event });
    }
}

/// What is said about symbols stays in the chunk, since its order matters and its place does not.
pub(super) fn take_runs(chunk: &mut Chunk) -> Vec<Run> {
    let (mut kept, mut runs, mut current) = (Run::default(), Vec::new(), None::<Run>);
    let mut copied = 0;
    for Recorded { offset, origin, event } in std::mem::take(&mut chunk.events) {
        current.as_mut().unwrap_or(&mut kept).bytes.extend_from_slice(&chunk.bytes[copied..offset]);
        copied = offset;
        if let Event::Section(section) = &event {
            runs.extend(current.take());
            if section.subsection != 0 {
                let run = current.insert(Run { subsection: section.subsection, ..Run::default() });
                run.push(origin, Event::Section(section.clone()));
            }
        }
        let has_place = matches!(event, Event::Mapping { .. } | Event::Define(_) | Event::Item(_) | Event::Location(_));
        current.as_mut().filter(|_| has_place).unwrap_or(&mut kept).push(origin, event);
    }
    current.as_mut().unwrap_or(&mut kept).bytes.extend_from_slice(&chunk.bytes[copied..]);
    runs.extend(current);
    (chunk.events, chunk.bytes) = (kept.events, kept.bytes);
    runs
}
