//! Inline assembly: brings a statement's operands to the places that its constraints ask for, and takes its results.

use super::constraints::{Choice, Place, Request, choose};
use super::{Builder, Nodes};
use crate::dag::{Asm, AsmOperand, Detail, Extension, NodeId, Op, Type};
use crate::ir::{self, Argument, InlineAsm};
use crate::mc::{PhysReg, RegSet};
use crate::mir::{Assembly, Spelling};
use crate::support::diagnostic::{Problem, Result, Span};

/// With its second register, each must have a position that a tied input can name.
const MOST_OPERANDS: usize = 120;

/// A register that a constraint of the statement at `span` names.
pub(super) struct NamedRegister {
    register: PhysReg,
    is_clobber: bool,
    span: Span,
}

/// Where an operand's value comes from or goes to.
#[derive(Clone, Copy)]
enum Source {
    /// A result, or a label.
    None,
    Value(ir::Operand),
    Memory {
        address: NodeId,
        align: u64,
    },
}

/// An operand of the node, with its input if it has one.
type Slot = (AsmOperand, Option<NodeId>);

impl Builder<'_, '_> {
    pub(super) fn inline_asm(&mut self, asm: &InlineAsm, arguments: &[Argument], ty: ir::Type) -> Result<Nodes> {
        let (requests, sources) = self.asm_requests(asm, arguments, ty)?;
        let mut places = choose(&requests, self.context).map_err(|constraint| refusal(asm, constraint))?;
        let clobbers = asm.constraints.split(',').filter_map(|it| it.strip_prefix("~{")?.strip_suffix('}'));
        let clobbers: Vec<_> = clobbers.filter_map(|name| self.context.target.instructions().register(name)).collect();
        // A far way out of the statement may be a call.
        let target = self.context.target;
        let spoiled = target.scratch_registers() & RegSet::single(target.link_register());
        let spoiled = if asm.labels > 0 { spoiled } else { RegSet::EMPTY };
        self.pick_registers(&requests, &mut places, RegSet::of(&clobbers) | spoiled).map_err(|constraint| {
            Problem::error(asm.span, format!("too few registers are left for the constraint `{constraint}`"))
        })?;

        // The second register of an operand comes after all those that have numbers.
        let (mut slots, mut seconds, mut spellings) = (Vec::new(), Vec::new(), Vec::new());
        for (number, request) in requests.iter().enumerate() {
            let tie = if let Place::Tied(output) = places[number] { Some(output) } else { None };
            let (place, source) = (places[tie.unwrap_or(number)], sources[number]);
            if tie.is_some_and(|output| !requests[output].is_output()) {
                return Err(refusal(asm, request.text));
            }
            let (slot, spelling) = match (place, source) {
                (Place::Registers { held, count, first }, _) => {
                    let input = self.asm_input(request, source, held, count)?;
                    let slot = |index: usize| {
                        let fixed =
                            if let Choice::Named(it) = first { Some(PhysReg(it.0 + index as u16)) } else { None };
                        let operand = match (tie.map(|output| (output, spellings[output])), fixed) {
                            _ if request.is_output() => {
                                AsmOperand::Output { ty: held, fixed, early: request.is_early() }
                            }
                            (Some((_, Spelling::Pair(second))), None) if index == 1 => AsmOperand::Tied(second),
                            (Some((output, _)), None) => AsmOperand::Tied(output as u8),
                            _ => AsmOperand::Input { fixed },
                        };
                        (operand, input.get(index).copied())
                    };
                    let second = (requests.len() + seconds.len()) as u8;
                    seconds.extend((count == 2).then(|| slot(1)));
                    (slot(0), if count == 2 { Spelling::Pair(second) } else { Spelling::Plain })
                }
                (Place::Memory, _) => {
                    let address = self.asm_address(source, tie.map(|output| sources[output]))?;
                    ((AsmOperand::Input { fixed: None }, Some(address)), Spelling::Memory)
                }
                (Place::Symbol, Source::Value(value)) => {
                    ((AsmOperand::Symbol, Some(self.value(value)?)), Spelling::Plain)
                }
                (Place::Number(value), _) => ((AsmOperand::Number(value), None), Spelling::Plain),
                (Place::Condition(condition), _) => ((AsmOperand::Condition(condition), None), Spelling::Plain),
                _ => ((AsmOperand::Number(0), None), Spelling::Label),
            };
            slots.push(slot);
            spellings.push(spelling);
        }
        let (operands, inputs): (Vec<_>, Vec<_>) = slots.into_iter().chain::<Vec<Slot>>(seconds).unzip();
        let is_spoiled =
            |it: &AsmOperand| matches!(*it, AsmOperand::Output { fixed: Some(it), .. } if spoiled.contains(it));
        if operands.iter().any(is_spoiled) {
            return Err(Problem::error(
                asm.span,
                "an `asm goto` cannot have an output in the link register on this target",
            ));
        }
        let named = operands.iter().filter_map(|operand| operand.fixed()).map(|register| (register, false));
        let named = named.chain(clobbers.iter().map(|&register| (register, true)));
        self.named_registers.extend(named.map(|(register, is_clobber)| NamedRegister {
            register,
            is_clobber,
            span: asm.span,
        }));

        let assembly = Assembly { template: asm.template.clone(), spellings: spellings.clone(), ..Assembly::default() };
        let mut statement = Asm { assembly, operands, clobbers };
        self.stage_scratch_operands(&mut statement);
        let statement = self.dag.asms.push(statement);
        let inputs: Nodes = inputs.into_iter().flatten().collect();
        let node = self.dag.effect(Op::InlineAsm, &inputs, Detail::Asm(statement));

        let mut results = Nodes::new();
        for (number, request) in requests.iter().enumerate().filter(|(_, request)| request.is_output()) {
            let (held, extension, ty) = match (places[number], request.ty) {
                (Place::Registers { held, .. }, Some(ty)) => (held, Extension::Any, ty),
                (Place::Condition(_), Some(ty)) => (self.boolean, Extension::Zero, ty),
                _ => continue,
            };
            let mut pieces = Nodes::from_slice(&[self.dag.result(held, node, number)]);
            if let Spelling::Pair(second) = spellings[number]
                && ty.bits() > held.bits()
            {
                pieces.push(self.dag.result(held, node, second.into()));
            }
            let value = match extension {
                Extension::Any => self.join(&pieces, extension, ty),
                _ => self.dag.resize(extension, ty, pieces[0]),
            };
            match sources[number] {
                Source::Memory { address, align } => self.store_scalar(ty, value, address, align, false),
                _ => results.push(value),
            }
        }
        Ok(results)
    }

    /// Pairs each constraint, other than a clobber, with its argument or its result.
    fn asm_requests<'c>(
        &mut self,
        asm: &'c InlineAsm,
        arguments: &[Argument],
        ty: ir::Type,
    ) -> Result<(Vec<Request<'c>>, Vec<Source>)> {
        let (mut arguments, mut results) = (arguments.iter(), self.scalars(ty).into_iter());
        let (mut requests, mut sources, types) = (Vec::new(), Vec::new(), &self.module.types);
        for text in asm.constraints.split(',').filter(|text| !text.is_empty() && !text.starts_with('~')) {
            let mut request = Request::new(text);
            let source = if request.is_label() {
                Source::None
            } else if request.is_indirect() {
                let argument = arguments.next().filter(|it| self.type_of(it.value) == ir::Type::Ptr);
                let Argument { value, attributes } = *argument.ok_or_else(|| refusal(asm, text))?;
                request.ty = attributes.pointee.and_then(|ty| match types.size(ty) {
                    _ if ty.is_scalar() => Some(self.node_type(ty)),
                    size @ (1 | 2 | 4 | 8 | 16) => Some(Type::int(8 * size as u32)),
                    _ => None,
                });
                Source::Memory {
                    address: self.value(value)?,
                    align: attributes.pointee.map_or(1, |ty| types.align(ty)),
                }
            } else if request.is_output() {
                request.ty = Some(self.node_type(results.next().ok_or_else(|| refusal(asm, text))?.0));
                Source::None
            } else {
                let value = arguments.next().ok_or_else(|| refusal(asm, text))?.value;
                if self.type_of(value).is_scalar() {
                    let node = self.value(value)?;
                    let ty = self.dag[node].ty;
                    // True is 1, though any other number is signed.
                    request.number = self.dag.signed_value(node).map(|it| if ty == Type::I1 { it & 1 } else { it });
                    let (base, offset) = self.dag.base_and_offset(node);
                    request.is_symbol = self.dag[base].op == Op::GlobalAddress && i32::try_from(offset).is_ok();
                    request.ty = Some(ty);
                }
                Source::Value(value)
            };
            requests.push(request);
            sources.push(source);
        }
        let message = if results.next().is_some() || arguments.next().is_some() {
            "the constraints do not cover every argument and result".into()
        } else if requests.iter().filter(|request| request.is_label()).count() != asm.labels {
            "there must be one constraint `!i` for each label that the statement may jump to".into()
        } else if requests.len() > MOST_OPERANDS {
            format!("inline assembly may have {MOST_OPERANDS} operands")
        } else {
            return Ok((requests, sources));
        };
        Err(Problem::error(asm.span, message))
    }

    /// Settles each choice among a few registers, which no class of the allocator's stands for.
    fn pick_registers<'c>(
        &self,
        requests: &[Request<'c>],
        places: &mut [Place],
        clobbers: RegSet,
    ) -> std::result::Result<(), &'c str> {
        let run = |first: PhysReg, count: u32| (0..count as u16).map(move |index| PhysReg(first.0 + index));
        // `lent` has the registers of outputs that are written only after the inputs have been read.
        let (mut taken, mut lent) = (clobbers, RegSet::EMPTY);
        for place in places.iter() {
            if let Place::Registers { count, first: Choice::Named(first), .. } = *place {
                taken |= run(first, count).collect();
            }
        }
        for (number, request) in requests.iter().enumerate() {
            let Place::Registers { held, count, first: Choice::Among(firsts) } = places[number] else { continue };
            let exists = |it: PhysReg| held.is_float() || self.context.target.can_hold_integer(it);
            let unavailable = if request.is_output() { taken } else { taken - lent };
            let is_free = |first: &&PhysReg| run(**first, count).all(|it| exists(it) && !unavailable.contains(it));
            let first = *firsts.iter().find(is_free).ok_or(request.text)?;
            places[number] = Place::Registers { held, count, first: Choice::Named(first) };
            let picked: RegSet = run(first, count).collect();
            let is_tied = places.iter().any(|place| matches!(*place, Place::Tied(output) if output == number));
            taken |= picked;
            lent = if request.is_output() && !request.is_early() && !is_tied { lent | picked } else { lent - picked };
        }
        Ok(())
    }

    /// What goes in an operand's registers before the statement.
    fn asm_input(&mut self, request: &Request, source: Source, held: Type, count: u32) -> Result<Nodes> {
        let (value, ty) = match (source, request.ty) {
            (Source::Value(value), Some(ty)) => (self.value(value)?, ty),
            (Source::Memory { address, align }, Some(ty)) if !request.is_output() => {
                (self.load_scalar(ty, address, align, false), ty)
            }
            _ => return Ok(Nodes::new()),
        };
        // Code that was written for clang may count on the upper bits of a narrow constant.
        let is_clean = ty == Type::I1 || request.number.is_some() && ty.bits() < 32;
        Ok(self.split(value, if is_clean { Extension::Zero } else { Extension::Any }, held, count))
    }

    /// The address of an operand in memory. A value is first stored in the output that it is tied to, or in the frame.
    fn asm_address(&mut self, source: Source, tie: Option<Source>) -> Result<NodeId> {
        let value = match source {
            Source::Value(value) => value,
            Source::Memory { address, .. } => return Ok(address),
            Source::None => unreachable!("a result is never in memory"),
        };
        let (ty, types) = (self.type_of(value), &self.module.types);
        let (address, align) = match tie {
            Some(Source::Memory { address, align }) => (address, align),
            _ => (self.temporary(types.size(ty), types.align(ty))?, types.align(ty)),
        };
        let nodes = self.kept(value)?;
        self.store_members(ty, &mut &nodes[..], address, align, false)?;
        Ok(address)
    }

    /// Gives each operand in a scratch register another register to wait in. If it can, that is one which the
    /// statement overwrites anyway, so the statement needs no more registers than it asks for.
    fn stage_scratch_operands(&self, statement: &mut Asm) {
        let target = self.context.target;
        let named: RegSet = statement.operands.iter().filter_map(|operand| operand.fixed()).collect();
        if !named.meets(target.scratch_registers()) {
            return;
        }
        let integers = RegSet::of(target.classes()[usize::from(target.class_of(self.word).0)].order);
        let overwritten = RegSet::of(&statement.clobbers) & integers & target.caller_saved();
        let spare = overwritten - named - target.reserved(&self.function.frame);
        let (mut for_inputs, mut for_outputs) = (spare.iter(), spare.iter());
        for (number, operand) in statement.operands.iter_mut().enumerate() {
            let Some(scratch) = operand.fixed().filter(|&it| target.scratch_registers().contains(it)) else { continue };
            match operand {
                AsmOperand::Input { fixed } => *fixed = for_inputs.next(),
                AsmOperand::Output { fixed, .. } => {
                    *fixed = for_outputs.next();
                    statement.clobbers.retain(|&clobbered| Some(clobbered) != *fixed);
                }
                _ => {}
            }
            statement.assembly.staged.push((number, scratch));
            statement.clobbers.push(scratch);
        }
    }

    /// Which registers reach the frame is known only once the whole function has been lowered.
    pub(super) fn check_named_registers(&mut self) -> Result<()> {
        let target = self.context.target;
        for &NamedRegister { register, is_clobber, span } in &self.named_registers {
            if !target.frame_registers(&self.function.frame).contains(register) {
                continue;
            }
            let name = target.instructions().register_name(register);
            let role = "which this function keeps as its frame pointer or base pointer";
            let cause = "a variable-sized or over-aligned `alloca`, `llvm.frameaddress` and the \"frame-pointer\" \
                attribute each set such a register aside";
            if !is_clobber {
                let message = format!("inline assembly cannot have an operand in `{name}`, {role}");
                return Err(Problem::error(span, message).note(cause));
            }
            let warning = Problem::warning(span, format!("inline assembly overwrites `{name}`, {role}"));
            self.function
                .warnings
                .push(warning.note(cause).help("save and restore the register in the assembly itself"));
        }
        Ok(())
    }

    /// Keeps memory accesses on their own side, with no instruction.
    pub(super) fn compiler_barrier(&mut self) {
        let statement = self.dag.asms.push(Asm::default());
        self.dag.effect(Op::InlineAsm, &[], Detail::Asm(statement));
    }
}

fn refusal(asm: &InlineAsm, constraint: &str) -> Problem {
    let problem = Problem::error(asm.span, format!("the constraint `{constraint}` is not supported here"));
    match constraint {
        "i" | "n" => problem.note("its operand must be a constant, which an argument becomes only if clang optimizes"),
        _ => problem,
    }
}
