//! Initializers as the bytes, zeros and relocations that an object file holds.

use super::{BinaryOp, CastOp, Constant, GlobalId, Inst, LabelId, Module, Operand, Type};
use crate::support::bits::sign_extend;
use crate::support::diagnostic::{Problem, Result, Span};
use crate::support::wide::Wide;

/// Something whose value only the linker knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Address {
    Global(GlobalId),
    Label(LabelId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Datum<'a> {
    /// Little-endian numbers of `unit` bytes each, where `unit` is 1, 2, 4 or 8.
    Bytes { bytes: &'a [u8], unit: u8 },
    /// Padding and undefined values too.
    Zeros(u64),
    /// `plus - minus + addend`, in `size` bytes.
    Relocation { size: u8, plus: Address, minus: Option<Address>, addend: i64 },
}

impl Datum<'_> {
    /// In bytes.
    pub(crate) fn size(self) -> u64 {
        match self {
            Self::Bytes { bytes, .. } => bytes.len() as u64,
            Self::Zeros(count) => count,
            Self::Relocation { size, .. } => size.into(),
        }
    }
}

/// `plus - minus + addend`.
#[derive(Clone, Copy, Default)]
pub(super) struct Linear {
    pub(super) plus: Option<Address>,
    pub(super) minus: Option<Address>,
    pub(super) addend: i64,
}

impl Linear {
    fn add(self, other: Self) -> Option<Self> {
        let either = |a: Option<Address>, b: Option<Address>| (a.is_none() || b.is_none()).then_some(a.or(b));
        let (plus, minus) = (either(self.plus, other.plus)?, either(self.minus, other.minus)?);
        let (plus, minus) = if plus == minus { (None, None) } else { (plus, minus) };
        Some(Self { plus, minus, addend: self.addend.wrapping_add(other.addend) })
    }

    fn negated(self) -> Self {
        Self { plus: self.minus, minus: self.plus, addend: self.addend.wrapping_neg() }
    }
}

impl Module<'_> {
    /// Gives `emit` the pieces of `value` in order; they add up to the size of its type. Neighbouring pieces of one
    /// kind are merged, so a value that is all zeros is one `Zeros`. An error is reported at `span`.
    pub(crate) fn flatten(&self, value: Operand, span: Span, emit: &mut dyn FnMut(Datum<'_>)) -> Result<()> {
        let mut flattener = Flattener { module: self, emit, bytes: Vec::new(), unit: 1, zeros: 0, position: 0 };
        if flattener.value(value, 0).is_none() {
            return Err(Problem::error(span, "this initializer is not something a linker can compute")
                .note("it can add a constant to an address, and subtract one address from another"));
        }
        flattener.pad_to(self.types.size(self.type_of(value)));
        flattener.flush();
        Ok(())
    }

    /// A scalar constant in the form that a relocation can hold, if it has one.
    pub(super) fn linear(&self, value: Operand) -> Option<Linear> {
        let address = |address, addend| Some(Linear { plus: Some(address), minus: None, addend });
        let number = |addend| Linear { addend, ..Linear::default() };
        let expression = match value {
            Operand::Int { bits, value } => return Some(number(sign_extend(value, bits))),
            Operand::Zero(_) | Operand::Undef(_) | Operand::Poison(_) => return Some(number(0)),
            Operand::Global(global, offset) => return address(Address::Global(global), offset),
            Operand::BlockAddress(label) => return address(Address::Label(label), 0),
            Operand::Constant(id) => self.constant(id),
            Operand::Local(_) | Operand::Float(..) => return None,
        };
        let Constant::Expression(inst) = expression else { return None };
        let bits = |operand| self.types.bits(self.type_of(operand));
        match *inst {
            Inst::Binary { op: BinaryOp::Add, lhs, rhs, .. } => self.linear(lhs)?.add(self.linear(rhs)?),
            Inst::Binary { op: BinaryOp::Sub, lhs, rhs, .. } => self.linear(lhs)?.add(self.linear(rhs)?.negated()),
            Inst::Gep { base, offset, .. } => self.linear(base)?.add(number(offset)),
            Inst::Cast { op: CastOp::Trunc | CastOp::PtrToInt | CastOp::IntToPtr, value: source, .. } => {
                let linear = self.linear(source)?;
                // Widening is free only for an address itself: a sum may have wrapped at the narrower width.
                (bits(value) <= bits(source) || matches!(source, Operand::Global(..) | Operand::BlockAddress(_)))
                    .then_some(linear)
            }
            _ => None,
        }
    }
}

/// Holds back either `bytes` or `zeros`, never both, to merge them with what follows.
struct Flattener<'a, 's> {
    module: &'a Module<'s>,
    emit: &'a mut dyn FnMut(Datum<'_>),
    bytes: Vec<u8>,
    unit: u8,
    zeros: u64,
    position: u64,
}

impl Flattener<'_, '_> {
    fn value(&mut self, value: Operand, offset: u64) -> Option<()> {
        let module = self.module;
        let ty = module.type_of(value);
        let size = module.types.store_size(ty);
        self.pad_to(offset);
        match value {
            Operand::Zero(_) | Operand::Undef(_) | Operand::Poison(_) => {}
            Operand::Int { value, .. } | Operand::Float(_, value) => self.number(&value.to_le_bytes()[..size as usize]),
            Operand::Constant(id) => match module.constant(id) {
                Constant::Wide(pattern) => self.number(&pattern.to_le_bytes()),
                &Constant::Numbers { ref bytes, unit } => {
                    let stride = module.types.size(Type::Int(8 * unit as u32));
                    let run = if stride == unit as u64 { bytes.len().max(1) } else { unit };
                    for (numbers, index) in bytes.chunks(run).zip(0..) {
                        self.pad_to(offset + index * stride);
                        self.append(numbers, unit as u8);
                    }
                }
                Constant::Members(lanes)
                    if ty.lanes().is_some() && !module.types.bits(ty.scalar()).is_multiple_of(8) =>
                {
                    self.packed_lanes(lanes, ty);
                }
                Constant::Members(members) => {
                    for (&member, index) in members.iter().zip(0..) {
                        self.value(member, offset + module.types.member(ty, index).1)?;
                    }
                }
                Constant::Expression(_) => self.relocation(value, ty)?,
            },
            Operand::Global(..) | Operand::BlockAddress(_) | Operand::Local(_) => self.relocation(value, ty)?,
        }
        Some(())
    }

    fn packed_lanes(&mut self, lanes: &[Operand], ty: Type) {
        let (total, width) = (self.module.types.bits(ty), self.module.types.bits(ty.scalar()));
        let patterns = lanes.iter().zip(0..).filter_map(|(&lane, index)| Some((self.module.bit_pattern(lane)?, index)));
        let packed =
            patterns.fold(Wide::zero(total), |packed, (lane, index)| packed.or(&lane.zext(total).shl(index * width)));
        self.number(&packed.to_le_bytes());
    }

    fn relocation(&mut self, value: Operand, ty: Type) -> Option<()> {
        let bits = self.module.types.bits(ty);
        if !ty.is_scalar() || !matches!(bits, 8 | 16 | 32 | 64) {
            return None;
        }
        let size = bits as u8 / 8;
        match self.module.linear(value)? {
            Linear { plus: None, minus: None, addend } => self.number(&addend.to_le_bytes()[..size.into()]),
            Linear { plus, minus, addend } => {
                self.flush();
                (self.emit)(Datum::Relocation { size, plus: plus?, minus, addend });
                self.position += u64::from(size);
            }
        }
        Some(())
    }

    fn number(&mut self, bytes: &[u8]) {
        self.append(bytes, 1 << bytes.len().trailing_zeros().min(3));
    }

    fn append(&mut self, bytes: &[u8], unit: u8) {
        let continues_run = !self.bytes.is_empty() && unit == self.unit;
        if !continues_run && bytes.iter().all(|&byte| byte == 0) {
            return self.pad_to(self.position + bytes.len() as u64);
        }
        if !continues_run {
            self.flush();
            self.unit = unit;
        }
        self.bytes.extend_from_slice(bytes);
        self.position += bytes.len() as u64;
    }

    fn pad_to(&mut self, offset: u64) {
        if offset > self.position {
            if !self.bytes.is_empty() {
                self.flush();
            }
            self.zeros += offset - self.position;
            self.position = offset;
        }
    }

    fn flush(&mut self) {
        if !self.bytes.is_empty() {
            (self.emit)(Datum::Bytes { bytes: &self.bytes, unit: self.unit });
        } else if self.zeros > 0 {
            (self.emit)(Datum::Zeros(self.zeros));
        }
        self.bytes.clear();
        self.zeros = 0;
    }
}
