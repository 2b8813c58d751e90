//! Variadic arguments, whose integer and float registers are saved in an area each.
//!
//! The integer area lies just below the stack arguments, and the float area below that. A `va_list` holds the next
//! stack argument, the top of each area, and for each area the negative offset of its next register.

use super::calls::{INTEGERS, RESULT_POINTER};
use crate::dag::{Cond, Dag, Extension, Memory, NodeId, Op, Type};
use crate::hooks::{ListField, ListStart, Taken, Variadic};
use crate::mc::PhysReg;

const WORD: u32 = 8;
/// The bytes of a float register, and the alignment of its area.
const FLOAT_SIZE: u32 = 16;

/// The offsets in a `va_list` of the top and of the offset of each area.
const INTEGER_FIELDS: [u32; 2] = [8, 24];
const FLOAT_FIELDS: [u32; 2] = [16, 28];

pub(super) struct AreaList {
    /// The float registers for arguments.
    pub(super) floats: &'static [PhysReg],
}

impl AreaList {
    fn unnamed(&self, named: Taken) -> [&'static [PhysReg]; 2] {
        [INTEGERS.get(named.integers..), self.floats.get(named.floats..)].map(Option::unwrap_or_default)
    }
}

impl Variadic for AreaList {
    fn list_size(&self) -> u32 {
        32
    }

    fn start(&self, named: Taken) -> ListStart {
        let [integers, floats] = self.unnamed(named);
        let (integer_size, float_size) = (integers.len() as u32 * WORD, floats.len() as u32 * FLOAT_SIZE);
        let mut fields = vec![(0, ListField::Address(named.stack.next_multiple_of(WORD) as i32))];
        for ([top_field, offset_field], depth, size) in
            [(INTEGER_FIELDS, 0, integer_size), (FLOAT_FIELDS, integer_size.next_multiple_of(FLOAT_SIZE), float_size)]
        {
            fields.push((top_field, ListField::Address(-(depth as i32))));
            fields.push((offset_field, ListField::Number(Type::I32, -i64::from(size))));
        }
        ListStart { homed: integers.iter().chain(floats).copied().collect(), fields }
    }

    fn next(&self, dag: &mut Dag, list: NodeId, ty: Type) -> Result<NodeId, &'static str> {
        let (size, is_float) = (ty.bytes().next_multiple_of(WORD), ty.is_float() && !self.floats.is_empty());
        if size > 2 * WORD {
            return Err("`va_arg` of an integer of more than two words");
        }
        let (pointer, int) = (Memory::new(WORD, WORD.into()), Memory::new(4, 4));
        let fields = if is_float { FLOAT_FIELDS } else { INTEGER_FIELDS };
        let [top_field, offset_field] = fields.map(|offset| dag.offset(list, offset));
        let (stack, top) = (dag.load(Type::I64, list, pointer), dag.load(Type::I64, top_field, pointer));
        let offset = dag.load(Type::I32, offset_field, int);

        let offset = dag.align_up(offset, size.into());
        let is_saved = dag.compare_with(Type::I32, offset, Cond::Lt, 0);
        let advanced = dag.offset(offset, if is_float { FLOAT_SIZE } else { size });
        let next_offset = dag.select(is_saved, advanced, offset);
        dag.store(next_offset, offset_field, int);

        let on_stack = dag.align_up(stack, size.into());
        let advanced = dag.offset(on_stack, size);
        let next_stack = dag.select(is_saved, stack, advanced);
        dag.store(next_stack, list, pointer);

        let offset = dag.resize(Extension::Sign, Type::I64, offset);
        let in_area = dag.binary(Op::Add, top, offset);
        Ok(dag.select(is_saved, in_area, on_stack))
    }

    fn unnamed_registers(&self, named: Taken) -> Vec<(PhysReg, Type)> {
        let [integers, floats] = self.unnamed(named);
        let integers = integers.iter().copied().chain((!named.has_result_pointer).then_some(RESULT_POINTER));
        let floats = floats.iter().map(|&register| (register, Type::Float(128)));
        integers.map(|register| (register, Type::I64)).chain(floats).collect()
    }
}
