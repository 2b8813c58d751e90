//! The fields of a node as the attributes and the children of its entry.

use gimli::constants::*;
use gimli::write::{AttributeValue, Expression};

use super::entries::{Entries, Entry};
use super::expression::{Base, Piece};
use super::sections::address;
use crate::ir::Fields;
use crate::mc::leb128;
use crate::support::diagnostic::Result;

/// A string up to this long takes no more room than a reference to it, with its relocation.
const SHORT_STRING: usize = 7;
/// How many typedefs and qualifiers are looked through to find whether a type has a sign.
const MOST_ALIASES: usize = 64;

impl<'a> Entries<'a> {
    pub(super) fn fill(&mut self, entry: Entry, fields: &Fields<'a>) -> Result<()> {
        let (module, tag) = (self.info.module, self.tag_of(entry));
        if tag == DW_TAG_lexical_block {
            return Ok(());
        }
        self.dwarf.unit.get_mut(entry.id).reserve(fields.all.len());
        for &(name, value) in &fields.all {
            match name {
                "name" => self.set_string(entry, DW_AT_name, value)?,
                "linkageName" => self.set_string(entry, DW_AT_linkage_name, value)?,
                "line" if value != "0" => {
                    let file = self.info.files.number(module, fields)?;
                    self.set(entry, DW_AT_decl_file, AttributeValue::Udata(file.into()));
                    self.set_number(entry, DW_AT_decl_line, module.numeric(value)?);
                }
                "column" => self.set_number(entry, DW_AT_decl_column, module.numeric(value)?),
                "align" if value != "0" => self.set_number(entry, DW_AT_alignment, module.numeric::<u64>(value)? / 8),
                "dwarfAddressSpace" => self.set_number(entry, DW_AT_address_class, module.numeric(value)?),
                "encoding" => self.set_constant(entry, DW_AT_encoding, value),
                "cc" => self.set_constant(entry, DW_AT_calling_convention, value),
                "virtuality" => self.set_constant(entry, DW_AT_virtuality, value),
                "virtualIndex" => {
                    // gdb knows a slot only in this form, and not in the shorter one that gimli would choose.
                    let (mut bytes, index) = (vec![DW_OP_constu.0], module.numeric::<u32>(value)?.into());
                    leb128::write_padded(&mut bytes, index, false, leb128::size(index, false));
                    self.set(entry, DW_AT_vtable_elem_location, AttributeValue::Exprloc(Expression::raw(bytes)));
                }
                "flags" | "spFlags" => value.split('|').for_each(|flag| self.apply_flag(entry, flag.trim_ascii())),
                "exportSymbols" if value == "true" => self.set_flag(entry, DW_AT_export_symbols),
                "defaulted" if value == "true" => self.set_flag(entry, DW_AT_default_value),
                "isArtificial" if value == "true" => self.set_flag(entry, DW_AT_artificial),

                "type" if tag == DW_TAG_subprogram => {
                    let signature = module.fields_of(value, "DISubroutineType")?;
                    self.info.check_fields(&signature, &["types", "cc", "flags"]);
                    self.describe_signature(entry, &signature, !is_definition(fields))?;
                    if let Some(convention) = signature.get("cc") {
                        self.set_constant(entry, DW_AT_calling_convention, convention);
                    }
                }
                "types" => self.describe_signature(entry, fields, true)?,
                "baseType" if tag == DW_TAG_friend => self.refer(entry, DW_AT_friend, value)?,
                "type" | "baseType" => self.refer(entry, DW_AT_type, value)?,
                "declaration" => self.refer(entry, DW_AT_specification, value)?,
                "entity" => self.refer(entry, DW_AT_import, value)?,
                "vtableHolder" | "containingType" => self.refer(entry, DW_AT_containing_type, value)?,
                "extraData" if tag == DW_TAG_ptr_to_member_type => self.refer(entry, DW_AT_containing_type, value)?,
                "extraData" if tag == DW_TAG_template_alias => self.add_children(entry, value)?,
                "extraData" if fields.has_flag("flags", "DIFlagStaticMember") => {
                    self.set_value(entry, fields, value)?
                }
                "elements" | "templateParams" => self.add_children(entry, value)?,
                "discriminator" => {
                    let member = self.add_later(entry, DW_TAG_member, module.resolve(value)?)?;
                    self.set(entry, DW_AT_discr, AttributeValue::UnitRef(member.id));
                }
                "thrownTypes" => {
                    for thrown in module.list(Some(value))? {
                        let child = self.add(entry, DW_TAG_thrown_type, fields.node)?;
                        self.refer(child, DW_AT_type, thrown)?;
                    }
                }

                "value" if tag == DW_TAG_GNU_template_parameter_pack => self.add_children(entry, value)?,
                "value" if tag == DW_TAG_GNU_template_template_param => {
                    self.set_string(entry, DW_AT_GNU_template_name, value)?;
                }
                "value" if tag == DW_TAG_enumerator => {
                    let number = value.parse::<u128>().map_or_else(|_| module.numeric(value), |it| Ok(it as i128))?;
                    self.set(entry, DW_AT_const_value, integer(number, fields.get("isUnsigned") != Some("true")));
                }
                "value" => self.set_value(entry, fields, value)?,
                // An array of unknown length.
                "count" if value == "-1" => {}
                "count" => self.set_bound(entry, DW_AT_count, value)?,
                "lowerBound" => self.set_bound(entry, DW_AT_lower_bound, value)?,
                "upperBound" => self.set_bound(entry, DW_AT_upper_bound, value)?,
                "stride" => self.set_bound(entry, DW_AT_byte_stride, value)?,

                // These are read elsewhere, or have their usual values.
                "tag" | "scope" | "file" | "line" | "size" | "align" | "offset" | "arg" | "unit" | "scopeLine"
                | "retainedNodes" | "isLocal" | "isDefinition" | "isUnsigned" | "exportSymbols" | "defaulted"
                | "isArtificial" | "dataSize" => {}
                // A variant's discriminant, or what only Microsoft's format wants of a bit-field or a base class.
                "extraData" if matches!(tag, DW_TAG_member | DW_TAG_inheritance) => {}
                // DWARF has no place for these.
                "identifier" | "isOptimized" | "thisAdjustment" | "keyInstructions" | "coroSuspendIdx" => {}
                _ => self.info.ignore_field(fields, name, value),
            }
        }
        self.describe_layout(entry, fields)?;
        if matches!(fields.kind, "DISubprogram" | "DIGlobalVariable") {
            self.describe_linkage(entry, fields);
        }
        Ok(())
    }

    fn describe_linkage(&mut self, entry: Entry, fields: &Fields) {
        if !fields.has_flag("spFlags", "DISPFlagLocalToUnit") && fields.get("isLocal") != Some("true") {
            self.set_flag(entry, DW_AT_external);
        }
        if !is_definition(fields) {
            self.set_flag(entry, DW_AT_declaration);
        } else if fields.kind == "DISubprogram" && !self.concrete.contains(&fields.node) {
            self.set(entry, DW_AT_inline, AttributeValue::Inline(DW_INL_inlined));
        }
    }

    /// Sizes and offsets, which the IR gives in bits and leaves out when they are zero.
    fn describe_layout(&mut self, entry: Entry, fields: &Fields) -> Result<()> {
        let module = self.info.module;
        let (size, offset): (u64, u64) =
            (module.numeric_field(fields, "size")?, module.numeric_field(fields, "offset")?);
        let has = |flag| fields.has_flag("flags", flag);
        match self.tag_of(entry) {
            DW_TAG_member if has("DIFlagStaticMember") => {}
            DW_TAG_member if has("DIFlagBitField") => {
                self.set_number(entry, DW_AT_bit_size, size);
                self.set_number(entry, DW_AT_data_bit_offset, offset);
            }
            // Here the offset is in bytes. That far before the object's virtual table lies the distance to the base.
            DW_TAG_inheritance if has("DIFlagVirtual") => {
                let mut place = Expression::new();
                [DW_OP_dup, DW_OP_deref].into_iter().for_each(|op| place.op(op));
                place.op_constu(offset);
                [DW_OP_minus, DW_OP_deref, DW_OP_plus].into_iter().for_each(|op| place.op(op));
                self.set(entry, DW_AT_data_member_location, AttributeValue::Exprloc(place));
            }
            DW_TAG_member | DW_TAG_inheritance => self.set_number(entry, DW_AT_data_member_location, offset / 8),
            DW_TAG_array_type if !has("DIFlagVector") => {}
            DW_TAG_structure_type | DW_TAG_class_type | DW_TAG_union_type if has("DIFlagFwdDecl") => {}
            DW_TAG_base_type | DW_TAG_structure_type | DW_TAG_class_type | DW_TAG_union_type => {
                self.set_number(entry, DW_AT_byte_size, size.div_ceil(8));
            }
            DW_TAG_array_type | DW_TAG_enumeration_type if size > 0 => {
                self.set_number(entry, DW_AT_byte_size, size.div_ceil(8));
            }
            _ => {}
        }
        if let Some(bits) = fields.get("dataSize") {
            self.set_number(entry, DW_AT_bit_size, module.numeric(bits)?);
        }
        Ok(())
    }

    /// The list starts with the result. A `null` there is `void`, and at the end it is `...`.
    fn describe_signature(&mut self, entry: Entry, signature: &Fields, lists_parameters: bool) -> Result<()> {
        let module = self.info.module;
        let mut types = module.list(signature.get("types"))?.peekable();
        if let Some(result) = types.next().filter(|&result| result != "null") {
            self.refer(entry, DW_AT_type, result)?;
        }
        if self.tag_of(entry) == DW_TAG_subroutine_type && types.peek() != Some(&"null") {
            self.set_flag(entry, DW_AT_prototyped);
        }
        for ty in types {
            if ty == "null" {
                self.add(entry, DW_TAG_unspecified_parameters, signature.node)?;
            } else if lists_parameters {
                let parameter = self.add(entry, DW_TAG_formal_parameter, signature.node)?;
                self.refer(parameter, DW_AT_type, ty)?;
                // Only the type says that a parameter is `this`.
                if module.fields(module.resolve(ty)?)?.has_flag("flags", "DIFlagArtificial") {
                    self.set_flag(parameter, DW_AT_artificial);
                }
            }
        }
        Ok(())
    }

    fn apply_flag(&mut self, entry: Entry, flag: &str) {
        let present = |name| (name, AttributeValue::FlagPresent);
        let access = |access| (DW_AT_accessibility, AttributeValue::Accessibility(access));
        let virtuality = |virtuality| (DW_AT_virtuality, AttributeValue::Virtuality(virtuality));
        let passing = |convention| (DW_AT_calling_convention, AttributeValue::CallingConvention(convention));
        let (name, value) = match flag.strip_prefix("DIFlag").or(flag.strip_prefix("DISPFlag")).unwrap_or(flag) {
            "Public" => access(DW_ACCESS_public),
            "Protected" => access(DW_ACCESS_protected),
            "Private" => access(DW_ACCESS_private),
            "Virtual" => virtuality(DW_VIRTUALITY_virtual),
            "PureVirtual" => virtuality(DW_VIRTUALITY_pure_virtual),
            "TypePassByValue" => passing(DW_CC_pass_by_value),
            "TypePassByReference" => passing(DW_CC_pass_by_reference),
            "BigEndian" => (DW_AT_endianity, AttributeValue::Endianity(DW_END_big)),
            "LittleEndian" => (DW_AT_endianity, AttributeValue::Endianity(DW_END_little)),
            "Artificial" => present(DW_AT_artificial),
            "FwdDecl" => present(DW_AT_declaration),
            "Explicit" => present(DW_AT_explicit),
            "Prototyped" => present(DW_AT_prototyped),
            "Vector" => present(DW_AT_GNU_vector),
            "LValueReference" => present(DW_AT_reference),
            "RValueReference" => present(DW_AT_rvalue_reference),
            "ExportSymbols" => present(DW_AT_export_symbols),
            "NoReturn" => present(DW_AT_noreturn),
            "EnumClass" => present(DW_AT_enum_class),
            "Deleted" => present(DW_AT_deleted),
            "MainSubprogram" => present(DW_AT_main_subprogram),
            "StaticMember" => {
                self.set_flag(entry, DW_AT_external);
                present(DW_AT_declaration)
            }
            // These are read elsewhere.
            "BitField" | "Definition" | "LocalToUnit" => return,
            // These say nothing that a debugger needs. It knows `this` by its being first and artificial.
            "0" | "Zero" | "Optimized" | "NonTrivial" | "Thunk" | "ObjectPointer" | "AllCallsDescribed" => return,
            _ => return self.info.ignore_word(flag),
        };
        self.set(entry, name, value);
    }

    /// A constant, such as `i32 7`, of the type that `fields` has.
    fn set_value(&mut self, entry: Entry, fields: &Fields, value: &str) -> Result<()> {
        let module = self.info.module;
        if let Some(global) = module.global_in(value) {
            // A reference to what is only declared would make the linker look for it.
            if let Base::Symbol(symbol) = self.base(Some(global)) {
                let mut pointer = Expression::new();
                pointer.op_addr(address(symbol));
                pointer.op(DW_OP_stack_value);
                self.set(entry, DW_AT_location, AttributeValue::Exprloc(pointer));
            }
            return Ok(());
        }
        let is_signed = self.is_signed(fields)?;
        match literal(value, is_signed) {
            Some(constant) => self.set(entry, DW_AT_const_value, constant),
            // An argument of a template may be any constant, and the template's name spells it out.
            None if fields.kind == "DITemplateValueParameter" => {}
            None => self.info.ignore(module.span_of(value), "constants that are not numbers or addresses"),
        }
        Ok(())
    }

    /// A variant without one is the default.
    pub(super) fn set_discriminant(&mut self, variant: Entry, member: &Fields) -> Result<()> {
        let (module, Some(value)) = (self.info.module, member.get("extraData")) else { return Ok(()) };
        let part = module.fields(module.resolve(member.require("scope")?)?)?;
        let is_signed = match part.get("discriminator") {
            Some(discriminator) => self.is_signed(&module.fields(module.resolve(discriminator)?)?)?,
            None => false,
        };
        match literal(value, is_signed) {
            Some(constant) => self.set(variant, DW_AT_discr_value, constant),
            None => self.info.ignore(module.span_of(value), "discriminants that are not numbers"),
        }
        Ok(())
    }

    /// Whether the type of a member or a parameter is a signed integer.
    fn is_signed(&self, fields: &Fields) -> Result<bool> {
        let (module, mut next) = (self.info.module, fields.get("baseType").or(fields.get("type")));
        for _ in 0..MOST_ALIASES {
            let Some(ty) = next else { break };
            let ty = module.fields(module.resolve(ty)?)?;
            if let Some(encoding) = ty.get("encoding") {
                return Ok(encoding.starts_with("DW_ATE_signed"));
            }
            next = ty.get("baseType").filter(|_| ty.get("tag") != Some("DW_TAG_pointer_type"));
        }
        Ok(false)
    }

    /// A number, a variable or an expression.
    fn set_bound(&mut self, entry: Entry, name: DwAt, value: &str) -> Result<()> {
        let module = self.info.module;
        if !value.starts_with('!') {
            let number: i64 = module.numeric(value)?;
            self.set(entry, name, integer(number.into(), number < 0));
            return Ok(());
        }
        let node = module.resolve(value)?;
        let (mut bound, piece) = (Expression::new(), Piece { base: Base::Nothing, operations: value, fragment: value });
        if module.fields(node)?.kind != "DIExpression" {
            self.bounds.push((entry, name, node));
        } else if self.info.append(&mut bound, &piece)? {
            self.set(entry, name, AttributeValue::Exprloc(bound));
        }
        Ok(())
    }

    fn refer(&mut self, entry: Entry, name: DwAt, value: &str) -> Result<()> {
        if let Some(target) = self.entry_of(value)? {
            self.set(entry, name, AttributeValue::UnitRef(target.id));
        }
        Ok(())
    }

    pub(super) fn set_string(&mut self, entry: Entry, name: DwAt, value: &str) -> Result<()> {
        let bytes = self.info.module.bytes(value)?;
        let value = match bytes.len() {
            0 => return Ok(()),
            1..=SHORT_STRING => AttributeValue::String(bytes),
            _ => AttributeValue::StringRef(self.dwarf.strings.add(bytes)),
        };
        self.set(entry, name, value);
        Ok(())
    }

    /// `word` is a name such as `DW_ATE_signed`.
    pub(super) fn set_constant(&mut self, entry: Entry, name: DwAt, word: &str) {
        match self.info.constants.get(word) {
            Some(number) => {
                let value = u8::try_from(number).map_or(AttributeValue::Data2(number), AttributeValue::Data1);
                self.set(entry, name, value);
            }
            None => self.info.ignore_word(word),
        }
    }

    fn set_number(&mut self, entry: Entry, name: DwAt, number: u64) {
        self.set(entry, name, AttributeValue::Udata(number));
    }

    fn set_flag(&mut self, entry: Entry, name: DwAt) {
        self.set(entry, name, AttributeValue::FlagPresent);
    }
}

/// Of a subprogram or a global variable.
fn is_definition(fields: &Fields) -> bool {
    match fields.get("spFlags") {
        Some(_) => fields.has_flag("spFlags", "DISPFlagDefinition"),
        None => fields.get("isDefinition") != Some("false"),
    }
}

fn integer(number: i128, is_signed: bool) -> AttributeValue {
    match (i64::try_from(number), u64::try_from(number)) {
        (Ok(number), _) if is_signed => AttributeValue::Sdata(number),
        (_, Ok(number)) => AttributeValue::Udata(number),
        _ => AttributeValue::Block(number.to_le_bytes().into()),
    }
}

/// A number with its type, as the IR writes it.
fn literal(value: &str, is_signed: bool) -> Option<AttributeValue> {
    let (ty, text) = value.split_once(' ')?;
    let hexadecimal = |prefix| u128::from_str_radix(text.strip_prefix(prefix)?, 16).ok();
    let double = || hexadecimal("0x").map(|bits| f64::from_bits(bits as u64)).or_else(|| text.parse().ok());
    let bytes = match (ty, text) {
        (_, "null" | "false") => return Some(AttributeValue::Udata(0)),
        (_, "true") => return Some(AttributeValue::Udata(1)),
        ("half" | "bfloat", _) => (hexadecimal("0xH").or(hexadecimal("0xR"))? as u16).to_le_bytes().into(),
        ("float", _) => (double()? as f32).to_le_bytes().into(),
        ("double", _) => double()?.to_le_bytes().into(),
        // Its low half is written first.
        ("fp128", _) => hexadecimal("0xL")?.rotate_left(64).to_le_bytes().into(),
        _ => {
            let bits = ty.strip_prefix('i')?.parse().ok().filter(|bits: &u32| (1..=128).contains(bits))?;
            let number: i128 = text.parse().ok()?;
            let mask = if is_signed { -1 } else { (u128::MAX >> (128 - bits)) as i128 };
            return Some(integer(number & mask, is_signed));
        }
    };
    Some(AttributeValue::Block(bytes))
}
