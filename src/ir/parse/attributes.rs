//! Lists of attributes, and what they mean on a parameter and on a function. `verdicts` judges the rest.

use super::Reader;
use crate::ir::verdicts::Subject;
use crate::ir::{FramePointer, FunctionAttributes, FunctionFlags, ParamAttributes, ParamFlags, Protector, Type};
use crate::support::diagnostic::{Problem, Result, Span};

const MAX_ALIGN: u64 = 1 << 32;

#[derive(Clone, Copy, Debug)]
pub(super) enum Attribute {
    /// With its argument, if any: `cold`, `alignstack(16)` or `alignstack=16`.
    Word(Span),
    Align(Span, u64),
    Pointee(Span, Type),
    /// `"key"="value"`, `"key"` or `section "value"`.
    Pair(Span, Span),
    Group(u32),
}

/// A run of the reader's `attributes`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Attributes {
    start: u32,
    end: u32,
}

pub(super) fn align_log2(span: Span, bytes: u64) -> Result<u8> {
    if !bytes.is_power_of_two() || bytes > MAX_ALIGN {
        return Err(Problem::error(span, "an alignment must be a power of two, and at most 2^32"));
    }
    Ok(bytes.ilog2() as u8)
}

fn word_alignment(span: Span, argument: &str) -> Result<u8> {
    align_log2(span, argument.parse().unwrap_or(0))
}

impl<'s> Reader<'_, 's> {
    #[inline]
    pub(super) fn no_attributes(&self) -> Attributes {
        let end = self.attributes.len() as u32;
        Attributes { start: end, end }
    }

    #[inline]
    pub(super) fn add_attribute(&mut self, list: Attributes, attribute: Attribute) -> Attributes {
        self.attributes.push(attribute);
        Attributes { end: self.attributes.len() as u32, ..list }
    }

    pub(super) fn list(&self, list: Attributes) -> &[Attribute] {
        &self.attributes[list.start as usize..list.end as usize]
    }

    /// A word and its argument, which may be empty.
    pub(super) fn split_word(&self, span: Span) -> (&'s str, &'s str) {
        let text = self.text(span);
        match text.bytes().position(|byte| matches!(byte, b'(' | b'=')) {
            Some(end) => (text[..end].trim_ascii_end(), text[end + 1..].trim_end_matches(')').trim_ascii()),
            None => (text, ""),
        }
    }

    pub(super) fn judge_pair(&self, key: Span, value: Span) -> Result<()> {
        self.module.judge(Subject::Attribute, key, self.text(key).trim_matches('"'), self.text(value).trim_matches('"'))
    }

    /// `pointee` is what the parameter's own type points to, which is what `byval` meant before it named a type.
    pub(super) fn param_attributes(&self, list: Attributes, pointee: Type) -> Result<ParamAttributes> {
        let mut result = ParamAttributes::default();
        for &attribute in self.list(list) {
            let (span, pointee) = match attribute {
                Attribute::Word(span) => (span, pointee),
                Attribute::Pointee(span, ty) => (span, ty),
                Attribute::Align(span, bytes) => {
                    result.align_log2 = Some(align_log2(span, bytes)?);
                    continue;
                }
                Attribute::Pair(key, value) => {
                    self.judge_pair(key, value)?;
                    continue;
                }
                Attribute::Group(_) => continue,
            };
            match self.split_word(span) {
                ("zeroext", _) => result.flags |= ParamFlags::ZERO_EXTEND,
                ("signext", _) => result.flags |= ParamFlags::SIGN_EXTEND,
                ("nest", _) => result.flags |= ParamFlags::NEST,
                ("returned", _) => result.flags |= ParamFlags::RETURNED,
                ("byval", _) => {
                    self.require_sized(span, pointee)?;
                    result.flags |= ParamFlags::BY_VALUE;
                    result.pointee = Some(pointee);
                }
                ("sret", _) => {
                    result.flags |= ParamFlags::STRUCT_RETURN;
                    result.pointee = Some(pointee);
                }
                ("elementtype", _) => result.pointee = Some(pointee),
                ("align", bytes) => result.align_log2 = Some(word_alignment(span, bytes)?),
                ("alignstack", bytes) => result.stack_align_log2 = Some(word_alignment(span, bytes)?),
                (word, _) => self.module.judge(Subject::Attribute, span, word, "")?,
            }
        }
        Ok(result)
    }

    /// The extension and `byval` attributes suit only some types.
    pub(super) fn check_attributes(&self, span: Span, ty: Type, attributes: ParamAttributes) -> Result<()> {
        let extends = attributes.flags.intersects(ParamFlags::ZERO_EXTEND | ParamFlags::SIGN_EXTEND);
        if extends && !matches!(ty.scalar(), Type::Int(_)) {
            return Err(self.wrong_type(span, "an integer to extend", ty));
        }
        if attributes.flags.intersects(ParamFlags::BY_VALUE | ParamFlags::STRUCT_RETURN) {
            return self.require_type(span, ty, Type::Ptr);
        }
        Ok(())
    }

    /// `fastcc` and `coldcc` promise no ABI, so the target's own convention serves for them too.
    pub(super) fn check_convention(&self, list: Attributes) -> Result<()> {
        for attribute in self.list(list) {
            let &Attribute::Word(span) = attribute else { continue };
            let word = self.split_word(span).0;
            let families = ["cc", "amdgpu_", "aarch64_", "riscv_", "spir_", "ptx_", "intel_ocl"];
            match word {
                "ccc" | "arm_aapcscc" | "fastcc" | "coldcc" => {}
                "arm_aapcs_vfpcc" => {
                    return Err(Problem::error(span, "`arm_aapcs_vfpcc`, the hard-float ABI, is not supported"));
                }
                _ if word.ends_with("cc") || families.iter().any(|family| word.starts_with(family)) => {
                    return Err(Problem::error(span, format!("the calling convention `{word}` is not supported")));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// What the attributes of a call say. Most are one group.
    pub(super) fn function_flags(&self, list: Attributes) -> Result<FunctionFlags> {
        Ok(match self.list(list) {
            [] => FunctionFlags::empty(),
            [Attribute::Group(id)] => self.module.names.groups.get(id).map(|group| group.flags).unwrap_or_default(),
            _ => self.function_attributes(list)?.flags,
        })
    }

    pub(super) fn function_attributes(&self, list: Attributes) -> Result<FunctionAttributes<'s>> {
        let mut result = FunctionAttributes::default();
        for &attribute in self.list(list) {
            match attribute {
                // Old tests often name groups that they do not define.
                Attribute::Group(id) => {
                    self.module.names.groups.get(&id).into_iter().for_each(|group| result.merge(group))
                }
                Attribute::Word(span) => match self.split_word(span) {
                    ("alignstack", bytes) => result.stack_align = Some(1 << word_alignment(span, bytes)?),
                    ("ssp", _) => result.hardening.protect(Protector::Buffers),
                    ("sspstrong", _) => result.hardening.protect(Protector::Strong),
                    ("sspreq", _) => result.hardening.protect(Protector::Always),
                    (word, _) => match function_flag(word) {
                        // Not every target has the tables.
                        Some(FunctionFlags::UNWIND_TABLE) => {
                            result.flags |= FunctionFlags::UNWIND_TABLE;
                            self.module.judge(Subject::Attribute, span, word, "")?;
                        }
                        Some(flag) => result.flags |= flag,
                        None => self.module.judge(Subject::Attribute, span, word, "")?,
                    },
                },
                Attribute::Pair(key, value) => {
                    match (self.text(key).trim_matches('"'), self.text(value).trim_matches('"')) {
                        ("target-cpu", cpu) => result.target_cpu = Some(cpu),
                        ("target-features", features) => result.target_features = Some(features),
                        ("target-abi", abi) => result.target_abi = Some(abi),
                        ("interrupt", kind) => result.interrupt = Some(kind),
                        ("frame-pointer", "all") | ("no-frame-pointer-elim", "true") => {
                            result.frame_pointer = FramePointer::All;
                        }
                        ("frame-pointer", "non-leaf") | ("no-frame-pointer-elim-non-leaf", _) => {
                            result.frame_pointer = result.frame_pointer.max(FramePointer::NonLeaf);
                        }
                        ("frame-pointer", "non-leaf-no-reserve") => {
                            result.frame_pointer = FramePointer::NonLeafNoReserve
                        }
                        ("warn-stack-size", bytes) => {
                            let malformed = |_| Problem::error(value, "expected a number of bytes");
                            result.frame_size_limit = Some(bytes.parse().map_err(malformed)?);
                        }
                        ("frame-pointer", "reserved") => result.frame_pointer = FramePointer::Reserved,
                        ("frame-pointer", kind) if kind != "none" => {
                            let kinds = "`all`, `non-leaf`, `non-leaf-no-reserve`, `reserved` or `none`";
                            return Err(Problem::error(value, format!("expected {kinds}")));
                        }
                        ("no-jump-tables", "true") => result.flags |= FunctionFlags::NO_JUMP_TABLES,
                        ("disable-tail-calls", "true") => result.flags |= FunctionFlags::NO_TAIL_CALLS,
                        ("nooutline", _) => result.flags |= FunctionFlags::NO_OUTLINE,
                        ("dontcall-error", _) => result.call_error = Some(value),
                        ("dontcall-warn", _) => result.call_warning = Some(value),
                        (name, text) => {
                            self.judge_pair(key, value)?;
                            let malformed = |expected| Problem::error(value, format!("expected {expected}"));
                            result.hardening.read(name, text, value).map_err(malformed)?;
                        }
                    }
                }
                Attribute::Align(..) | Attribute::Pointee(..) => {}
            }
        }
        Ok(result)
    }
}

fn function_flag(word: &str) -> Option<FunctionFlags> {
    Some(match word {
        "minsize" => FunctionFlags::MIN_SIZE,
        "optsize" => FunctionFlags::OPT_SIZE,
        "optnone" => FunctionFlags::OPT_NONE,
        "noreturn" => FunctionFlags::NO_RETURN,
        "nounwind" => FunctionFlags::NO_UNWIND,
        "uwtable" => FunctionFlags::UNWIND_TABLE,
        "cold" => FunctionFlags::COLD,
        "naked" => FunctionFlags::NAKED,
        "returns_twice" => FunctionFlags::RETURNS_TWICE,
        "noimplicitfloat" => FunctionFlags::NO_IMPLICIT_FLOAT,
        "nomerge" => FunctionFlags::NO_MERGE,
        "nooutline" => FunctionFlags::NO_OUTLINE,
        _ => return None,
    })
}
