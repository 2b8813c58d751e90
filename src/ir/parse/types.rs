//! Types as written, which in older IR say more than a `Type` does.

use super::Reader;
use super::attributes::Attributes;
use super::lexer::Name;
use super::outline::undefined;
use crate::ir::types::{MAX_LANES, MAX_VALUE_PARTS};
use crate::ir::{Shape, Type};
use crate::support::diagnostic::{Problem, Result, Span};

#[derive(Clone, Copy, Debug)]
pub(super) struct TypeExpr {
    /// For a function type, its result.
    pub(super) ty: Type,
    /// What a typed pointer points to, or for a pointer to a function, its result. Otherwise `Void`.
    pub(super) pointee: Type,
    pub(super) signature: Option<Signature>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Signature {
    pub(super) params: u32,
    pub(super) variadic: bool,
    /// The type is a pointer to this function type.
    pub(super) behind_pointer: bool,
}

pub(super) struct ParamExpr {
    pub(super) span: Span,
    pub(super) ty: TypeExpr,
    pub(super) attributes: Attributes,
    pub(super) name: Option<Name>,
}

impl From<Type> for TypeExpr {
    #[inline]
    fn from(ty: Type) -> Self {
        Self { ty, pointee: Type::Void, signature: None }
    }
}

impl TypeExpr {
    /// The type as that of something in memory. Whatever has no size, a function for one, is `Void`.
    #[inline]
    pub(super) fn object(self) -> Type {
        if self.signature.is_some_and(|signature| !signature.behind_pointer) { Type::Void } else { self.ty }
    }
}

impl Reader<'_, '_> {
    pub(super) fn named_type(&mut self, name: Name) -> Result<TypeExpr> {
        let text = self.module.text;
        let definition = self.module.names.types.get(&*name.key(text)).ok_or_else(|| undefined(text, name))?;
        Ok(definition.unwrap_or_else(|| {
            self.pending_types.push(name);
            Type::Void.into()
        }))
    }

    pub(super) fn pointer_type(&mut self, start: u32, pointee: TypeExpr) -> TypeExpr {
        while self.pending_types.pop_if(|name| name.span.start >= start).is_some() {}
        let function = pointee.signature.filter(|signature| !signature.behind_pointer);
        let signature = function.map(|signature| Signature { behind_pointer: true, ..signature });
        TypeExpr { ty: Type::Ptr, pointee: pointee.ty, signature }
    }

    pub(super) fn add_param(&mut self, param: ParamExpr) -> usize {
        self.params.push(param);
        self.params.len() - 1
    }

    pub(super) fn function_type(&mut self, result: TypeExpr, (start, variadic): (usize, bool)) -> TypeExpr {
        let params = self.params.drain(start..).len() as u32;
        TypeExpr { signature: Some(Signature { params, variadic, behind_pointer: false }), ..result.object().into() }
    }

    pub(super) fn array_type(&mut self, span: Span, len: i64, element: TypeExpr) -> Result<TypeExpr> {
        let len = u64::try_from(len).map_err(|_| Problem::error(span, "an array's length cannot be negative"))?;
        let element = element.object();
        if element == Type::Void {
            return Ok(element.into());
        }
        if let Some(&array) = self.arrays.get(&(element, len)) {
            return Ok(array.into());
        }
        let array = self.intern(span, Shape::Array { element, len })?;
        self.arrays.insert((element, len), array);
        Ok(array.into())
    }

    pub(super) fn struct_type(&mut self, span: Span, start: usize, packed: bool) -> Result<TypeExpr> {
        let fields: Box<[Type]> = self.fields.drain(start..).collect();
        let ty = if fields.contains(&Type::Void) {
            Type::Void
        } else {
            self.intern(span, Shape::Struct { fields, packed })?
        };
        Ok(ty.into())
    }

    /// A vector of typed pointers keeps their pointee.
    pub(super) fn vector_type(&self, span: Span, lanes: i64, element: TypeExpr) -> Result<TypeExpr> {
        if !(1..=MAX_LANES).contains(&(lanes as u64)) {
            return Err(Problem::error(span, format!("a vector must have 1 to {MAX_LANES} lanes")));
        }
        if !element.object().is_scalar() {
            return Err(Problem::error(span, "a vector must hold integers, floats or pointers"));
        }
        Ok(TypeExpr { ty: element.ty.with_lanes(Some(lanes as u32)), pointee: element.pointee, signature: None })
    }

    pub(super) fn intern(&self, span: Span, shape: Shape) -> Result<Type> {
        self.module.types.intern(shape).map_err(|message| Problem::error(span, message))
    }

    #[inline]
    pub(super) fn require_sized(&self, span: Span, ty: Type) -> Result<()> {
        if ty == Type::Void { Err(Problem::error(span, "this needs a type that has a size")) } else { Ok(()) }
    }

    /// Code takes a value apart into its scalars, so there is a limit on how many it has.
    #[inline]
    pub(super) fn require_small(&self, span: Span, ty: Type) -> Result<()> {
        if self.module.types.part_count(ty) <= MAX_VALUE_PARTS {
            return Ok(());
        }
        Err(Problem::error(span, format!("this value has more than {MAX_VALUE_PARTS} members, the limit"))
            .help("keep it in memory, and move it with llvm.memcpy"))
    }
}
