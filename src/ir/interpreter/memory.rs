//! Objects in one address space, with a gap after each. Globals come first, and the stack grows upward above them.

use std::ops::Range;

use super::Step;
use super::value::{Origin, Pointer, Value};
use crate::ir::{GlobalId, Type, Types};
use crate::support::wide::Wide;

const FIRST_ADDRESS: u64 = 0x1000;
const GAP: u64 = 64;
const MAX_ADDRESS: u64 = 1 << 30;

pub(super) struct Object {
    origin: Origin,
    bytes: Vec<u8>,
    /// For each byte, the bits that are poison.
    poison: Vec<u8>,
    pub(super) global: Option<GlobalId>,
    pub(super) read_only: bool,
}

pub(super) struct Memory<'p> {
    types: &'p Types,
    /// By address.
    objects: Vec<Object>,
    allocations: u64,
    /// What undefined bytes hold.
    pub(super) filler: u8,
}

impl<'p> Memory<'p> {
    pub(super) fn new(types: &'p Types, filler: u8) -> Self {
        Self { types, objects: Vec::new(), allocations: 0, filler }
    }

    pub(super) fn stack_top(&self) -> u64 {
        let first = FIRST_ADDRESS + u64::from(self.filler) * 0x10101;
        let gap = GAP + u64::from(self.filler);
        self.objects.last().map_or(first, |last| last.origin.address + last.bytes.len() as u64 + gap)
    }

    /// A global starts as zeros, and any other object is undefined.
    pub(super) fn allocate(&mut self, size: u64, align: u64, global: Option<GlobalId>) -> Step<Pointer> {
        let address = self.stack_top().next_multiple_of(align);
        if address.saturating_add(size) > MAX_ADDRESS {
            return Err("the program needs more than 1 GiB of memory, the limit".into());
        }
        self.allocations += 1;
        let origin = Origin { address, serial: self.allocations };
        // Objects differ, so that the difference of two undefined values is undefined too.
        let byte = if global.is_some() || self.filler == 0 { 0 } else { self.filler ^ (self.allocations % 64) as u8 };
        let (bytes, poison) = (vec![byte; size as usize], vec![0; size as usize]);
        self.objects.push(Object { origin, bytes, poison, global, read_only: false });
        Ok(Pointer { address, origin: Some(origin) })
    }

    /// Frees what was put on the stack since its top was `top`.
    pub(super) fn release(&mut self, top: u64) {
        while self.objects.pop_if(|object| object.origin.address >= top && object.global.is_none()).is_some() {}
    }

    /// The last object that starts at or below `address`.
    fn index_of(&self, address: u64) -> Option<usize> {
        self.objects.partition_point(|object| object.origin.address <= address).checked_sub(1)
    }

    pub(super) fn object_at(&self, address: u64) -> Option<&Object> {
        Some(&self.objects[self.index_of(address)?]).filter(|object| object.origin.address == address)
    }

    /// `start` is what `allocate` returned.
    pub(super) fn object_mut(&mut self, start: Pointer) -> &mut Object {
        let index = self.index_of(start.address).expect("the object is live");
        &mut self.objects[index]
    }

    fn locate(&self, at: Pointer, size: u64, verb: &str) -> Step<(usize, Range<usize>)> {
        let fault = |why: String| format!("this {verb}s {size} byte{} {why}", if size == 1 { "" } else { "s" }).into();
        let index = self.index_of(at.origin.map_or(at.address, |origin| origin.address));
        let index = index.ok_or_else(|| fault(format!("at address {:#x}, which is in no object", at.address)))?;
        let Object { origin, bytes, .. } = &self.objects[index];
        if at.origin.is_some_and(|claimed| claimed != *origin) {
            return Err(fault("of a stack object that no longer exists".into()));
        }
        let offset = Wide::new(self.types.layout.pointer_bits, at.address.wrapping_sub(origin.address));
        match offset.low_u64().checked_add(size) {
            Some(end) if end <= bytes.len() as u64 => Ok((index, offset.low_u64() as usize..end as usize)),
            _ => Err(fault(format!("out of bounds, at offset {offset} of an object of size {}", bytes.len()))),
        }
    }

    /// The bytes, and which of their bits are poison.
    pub(super) fn read(&self, at: Pointer, size: u64) -> Step<(&[u8], &[u8])> {
        if size == 0 {
            return Ok((&[], &[]));
        }
        let (index, range) = self.locate(at, size, "read")?;
        Ok((&self.objects[index].bytes[range.clone()], &self.objects[index].poison[range]))
    }

    /// Like `read`, for changing them.
    pub(super) fn write(&mut self, at: Pointer, size: u64) -> Step<(&mut [u8], &mut [u8])> {
        if size == 0 {
            return Ok((&mut [], &mut []));
        }
        let (index, range) = self.locate(at, size, "write")?;
        let Object { bytes, poison, read_only, .. } = &mut self.objects[index];
        if *read_only {
            Err("this writes to a constant".into())
        } else {
            Ok((&mut bytes[range.clone()], &mut poison[range]))
        }
    }

    /// The two may overlap.
    pub(super) fn copy(&mut self, to: Pointer, from: Pointer, size: u64) -> Step {
        let source = self.read(from, size).map(|(bytes, poison)| (bytes.to_vec(), poison.to_vec()))?;
        let (bytes, poison) = self.write(to, size)?;
        bytes.copy_from_slice(&source.0);
        poison.copy_from_slice(&source.1);
        Ok(())
    }

    pub(super) fn load(&self, at: Pointer, ty: Type) -> Step<Value> {
        let types = self.types;
        let (bytes, poison) = self.read(at, types.store_size(ty))?;
        if !matches!(ty, Type::Aggregate(_)) {
            let bits = types.bits(ty);
            return Value::unpack(types, ty, (Wide::from_le_bytes(bits, bytes), Wide::from_le_bytes(bits, poison)));
        }
        let members = (0..types.member_count(ty)).map(|index| {
            let (member, offset) = types.member(ty, index);
            self.load(Pointer { address: at.address.wrapping_add(offset), ..at }, member)
        });
        Ok(Value::Members(members.collect::<Step<_>>()?))
    }

    pub(super) fn store(&mut self, at: Pointer, ty: Type, value: &Value) -> Step {
        let types = self.types;
        let (bytes, poison) = self.write(at, types.store_size(ty))?;
        if !matches!(ty, Type::Aggregate(_)) {
            let packed = value.pack(types, ty);
            bytes.copy_from_slice(&packed.0.to_le_bytes());
            poison.copy_from_slice(&packed.1.to_le_bytes());
            return Ok(());
        }
        value.members().iter().zip(0..).try_for_each(|(value, index)| {
            let (member, offset) = types.member(ty, index);
            self.store(Pointer { address: at.address.wrapping_add(offset), ..at }, member, value)
        })
    }
}
