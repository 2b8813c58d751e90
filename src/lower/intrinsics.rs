//! Intrinsics.

use smallvec::smallvec;

use super::{Builder, Nodes};
use crate::dag::{Cond, Detail, Extension, NodeId, Op, Type};
use crate::ir::{self, Argument, Intrinsic, MathFunction, Operand, Reduction};
use crate::support::bits::fits_signed;
use crate::support::diagnostic::Result;

/// How an intrinsic is done on one lane.
enum Method {
    /// An integer operation on this many of the arguments.
    Integer(Op, usize),
    Float(Op),
    Saturating(Op, bool),
    Other,
}

fn method(intrinsic: Intrinsic) -> Method {
    use {Intrinsic::*, Method::*};
    match intrinsic {
        Fshl => Integer(Op::Fshl, 3),
        Fshr => Integer(Op::Fshr, 3),
        Ctlz => Integer(Op::Ctlz, 1),
        Cttz => Integer(Op::Cttz, 1),
        Ctpop => Integer(Op::Ctpop, 1),
        Bswap => Integer(Op::Bswap, 1),
        BitReverse => Integer(Op::Bitreverse, 1),
        Abs => Integer(Op::Abs, 1),
        SMin => Integer(Op::SMin, 2),
        SMax => Integer(Op::SMax, 2),
        UMin => Integer(Op::UMin, 2),
        UMax => Integer(Op::UMax, 2),
        SAddSat => Saturating(Op::Add, true),
        UAddSat => Saturating(Op::Add, false),
        SSubSat => Saturating(Op::Sub, true),
        USubSat => Saturating(Op::Sub, false),
        SShlSat => Saturating(Op::Shl, true),
        UShlSat => Saturating(Op::Shl, false),
        FAbs => Float(Op::FAbs),
        Sqrt => Float(Op::FSqrt),
        Fma => Float(Op::Fma),
        Floor => Float(Op::FFloor),
        Ceil => Float(Op::FCeil),
        Trunc => Float(Op::FTrunc),
        Round => Float(Op::FRound),
        RoundEven => Float(Op::FRoundEven),
        Rint => Float(Op::FRint),
        NearbyInt => Float(Op::FNearbyInt),
        MinNum => Float(Op::FMinNum),
        MaxNum => Float(Op::FMaxNum),
        _ => Other,
    }
}

impl Builder<'_, '_> {
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, arguments: &[Argument], ty: ir::Type) -> Result<Nodes> {
        use Intrinsic::*;
        let operand = |position: usize| arguments[position].value;
        let nothing = |()| Nodes::new();
        match intrinsic {
            Nothing if ty != ir::Type::Void => self.constant(Operand::Undef(ty)),
            Nothing | LifetimeStart | LifetimeEnd | VaEnd => Ok(Nodes::new()),
            Identity | ThreadLocalAddress => self.kept(operand(0)),
            Memcpy | MemcpyInline | Memmove | Memset | MemsetInline => self.transfer(intrinsic, arguments).map(nothing),
            EhTypeIdFor => Ok(smallvec![self.selector_for(operand(0), ty)?]),
            VaStart => self.start_variadic(operand(0)).map(nothing),
            VaCopy => self.copy_variadic(operand(0), operand(1)).map(nothing),
            Reduce(reduction) => Ok(smallvec![self.reduce(reduction, arguments)?]),
            SAddOverflow | UAddOverflow => self.with_overflow(Op::Add, intrinsic == SAddOverflow, arguments),
            SSubOverflow | USubOverflow => self.with_overflow(Op::Sub, intrinsic == SSubOverflow, arguments),
            SMulOverflow | UMulOverflow => self.with_overflow(Op::Mul, intrinsic == SMulOverflow, arguments),
            Modf | Frexp | SinCos => self.with_two_results(intrinsic, operand(0), ty),
            Powi if !self.fits_an_int(operand(1)) => Err(self.unsupported("an exponent of more than 32 bits")),
            FrameAddress | ReturnAddress if operand(0).unsigned() != Some(0) => {
                Ok(smallvec![self.dag.constant(self.word, 0)])
            }
            ReturnAddress => Ok(smallvec![self.return_address()]),
            FrameAddress => {
                self.function.frame.keeps_frame_pointer = true;
                Ok(smallvec![self.dag.node(Op::FrameAddress, self.word, &[], Detail::None)])
            }
            ThreadPointer => Ok(smallvec![self.thread_pointer()]),
            StackSave => Ok(smallvec![self.dag.node(Op::StackSave, self.word, &[], Detail::None)]),
            StackGuard => Ok(smallvec![self.load_guard()?]),
            StackProtector => self.place_given_guard(operand(0), operand(1)).map(nothing),
            StackRestore => {
                self.function.frame.is_dynamic = true;
                let saved = self.value(operand(0))?;
                self.dag.effect(Op::StackRestore, &[saved], Detail::None);
                Ok(Nodes::new())
            }
            ClearCache => self.clear_cache(operand(0), operand(1)).map(nothing),
            CycleCounter => self.read_counter("readcyclecounter", ty),
            SteadyCounter => self.read_counter("readsteadycounter", ty),
            ReadRegister(name) | WriteRegister(name) => self.access_register(name, arguments, ty),
            Unlisted(name) => self.target_intrinsic(name, arguments, ty),
            Trap | DebugTrap => {
                let (op, detail) = match arguments.first().and_then(|check| check.value.unsigned()) {
                    Some(check) if self.context.legality.supports(Op::UbsanTrap, self.word) => {
                        (Op::UbsanTrap, Detail::Int((check as u8).into()))
                    }
                    _ => (if intrinsic == Trap { Op::Trap } else { Op::DebugTrap }, Detail::None),
                };
                self.dag.effect(op, &[], detail);
                Ok(Nodes::new())
            }
            _ => {
                let operands =
                    arguments.iter().map(|argument| self.lanes(argument.value)).collect::<Result<Vec<_>>>()?;
                let at = |lane: usize| operands.iter().map(|lanes| lanes[lane % lanes.len()]).collect::<Vec<_>>();
                Ok((0..operands[0].len()).map(|lane| self.on_lane(intrinsic, &at(lane), ty.scalar())).collect())
            }
        }
    }

    fn fits_an_int(&self, operand: Operand) -> bool {
        self.module.types.bits(self.type_of(operand)) <= 32 || operand.signed().is_some_and(|it| fits_signed(it, 32))
    }

    fn on_lane(&mut self, intrinsic: Intrinsic, operands: &[NodeId], result: ir::Type) -> NodeId {
        use Intrinsic::*;
        let (ty, first) = (self.node_type(result), operands[0]);
        let pair = [first, operands[1 % operands.len()]];
        match (method(intrinsic), intrinsic) {
            (Method::Integer(op, count), _) => self.dag.node(op, ty, &operands[..count], Detail::None),
            (Method::Float(op), _) => self.float(op, operands),
            (Method::Saturating(op, is_signed), _) => self.saturating(op, is_signed, pair),
            (_, SCmp) => self.three_way(Cond::Lt, pair, ty),
            (_, UCmp) => self.three_way(Cond::Ult, pair, ty),
            (_, CopySign) if self.has_instruction(Op::FCopySign, ty) => self.float(Op::FCopySign, operands),
            (_, CopySign) => self.copy_sign(first, pair[1]),
            (_, FMulAdd) if self.has_instruction(Op::Fma, ty) => self.float(Op::Fma, operands),
            (_, FMulAdd) => {
                let product = self.float(Op::FMul, &pair);
                self.float(Op::FAdd, &[product, operands[2]])
            }
            (_, MinimumNum) if self.has_instruction(Op::FMinNum, ty) => self.on_quieted(Op::FMinNum, pair),
            (_, MaximumNum) if self.has_instruction(Op::FMaxNum, ty) => self.on_quieted(Op::FMaxNum, pair),
            (_, Minimum | Maximum | MinimumNum | MaximumNum) => self.extremum(intrinsic, pair),
            (_, FpToSiSat | FpToUiSat) => self.float_to_int_saturating(first, ty, intrinsic == FpToSiSat),
            (_, IsFpClass) => self.is_in_classes(first, self.dag[pair[1]].int() as u64),
            (_, Powi) => self.with_exponent(Op::FPowi, pair, Detail::None),
            (_, Math(function)) => self.math(function, operands, ty),
            (_, PtrMask) => {
                let mask = self.dag.resize(Extension::Zero, ty, pair[1]);
                self.dag.binary(Op::And, first, mask)
            }
            (_, LoadRelative) => {
                let offset = self.dag.resize(Extension::Sign, ty, pair[1]);
                let entry = self.dag.binary(Op::Add, first, offset);
                let distance = self.load_scalar(Type::I32, entry, 4, false);
                let distance = self.dag.resize(Extension::Sign, ty, distance);
                self.dag.binary(Op::Add, first, distance)
            }
            _ => unreachable!("{intrinsic:?} does not work lane by lane"),
        }
    }

    /// The instruction for `op` gives a quiet NaN if it meets a signalling one, so each operand meets itself first.
    fn on_quieted(&mut self, op: Op, operands: [NodeId; 2]) -> NodeId {
        let [left, right] = operands.map(|operand| self.dag.binary(op, operand, operand));
        self.dag.binary(op, left, right)
    }

    /// All the lanes of the result, then all the flags.
    fn with_overflow(&mut self, op: Op, is_signed: bool, arguments: &[Argument]) -> Result<Nodes> {
        let lanes = self.lanes(arguments[0].value)?.into_iter().zip(self.lanes(arguments[1].value)?);
        let (mut results, flags): (Nodes, Nodes) =
            lanes.map(|pair| <(_, _)>::from(self.checked(op, is_signed, pair.into()))).unzip();
        results.extend(flags);
        Ok(results)
    }

    /// All the lanes of the first member, then all those of the second.
    fn with_two_results(&mut self, intrinsic: Intrinsic, value: Operand, ty: ir::Type) -> Result<Nodes> {
        let second_type = self.node_type(self.module.types.member(ty, 1).0.scalar());
        let lanes = self.lanes(value)?;
        let on_lane = |lane| match intrinsic {
            Intrinsic::Modf => self.call_with_second_result("modf", lane, None),
            Intrinsic::Frexp => self.call_with_second_result("frexp", lane, Some(second_type)),
            _ => Ok([MathFunction::Sin, MathFunction::Cos].map(|it| self.math(it, &[lane], second_type)).into()),
        };
        let (mut firsts, seconds): (Nodes, Nodes) = lanes.into_iter().map(on_lane).collect::<Result<_>>()?;
        firsts.extend(seconds);
        Ok(firsts)
    }

    fn reduce(&mut self, reduction: Reduction, arguments: &[Argument]) -> Result<NodeId> {
        let op = match reduction {
            Reduction::Add => Op::Add,
            Reduction::Mul => Op::Mul,
            Reduction::And => Op::And,
            Reduction::Or => Op::Or,
            Reduction::Xor => Op::Xor,
            Reduction::SMin => Op::SMin,
            Reduction::SMax => Op::SMax,
            Reduction::UMin => Op::UMin,
            Reduction::UMax => Op::UMax,
            Reduction::FAdd => Op::FAdd,
            Reduction::FMul => Op::FMul,
            Reduction::FMin => Op::FMinNum,
            Reduction::FMax => Op::FMaxNum,
        };
        let lanes = arguments.iter().map(|argument| self.lanes(argument.value)).collect::<Result<Vec<_>>>()?.concat();
        Ok(lanes[1..].iter().fold(lanes[0], |so_far, &lane| match op.is_arithmetic() {
            true => self.dag.binary(op, so_far, lane),
            false => self.float(op, &[so_far, lane]),
        }))
    }
}
