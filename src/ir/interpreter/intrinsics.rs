//! What each intrinsic does.

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rustc_apfloat::Round;

use super::instructions::modify;
use super::value::{Pointer, Value, truth};
use super::{Machine, Step};
use crate::ir::arithmetic::{self, float, number, saturate, unbounded};
use crate::ir::{Argument, AtomicOp, BinaryOp, CastOp, Flags, Intrinsic, MathFunction, Operand, Reduction, Type};
use crate::support::wide::Wide;

impl Machine<'_, '_> {
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, arguments: &[Argument], ty: Type) -> Step<Value> {
        use Intrinsic::*;
        let arguments: smallvec::SmallVec<[Operand; 4]> = arguments.iter().map(|argument| argument.value).collect();
        let (types, pointer) = (&self.module.types, |pointer| Ok(Value::Pointer(pointer)));
        let bits = types.bits(ty.scalar());
        let done = match (intrinsic, &arguments[..]) {
            (Nothing | LifetimeStart | LifetimeEnd | VaEnd | ThreadPointer | ReturnAddress, _) => Ok(()),
            (Identity | ThreadLocalAddress, &[value]) => return self.operand(value),
            (Memcpy | MemcpyInline | Memmove, &[to, from, size, _]) => {
                self.transfer(to, from, size, intrinsic == Memmove)
            }
            (Memset | MemsetInline, &[to, byte, size, _]) => self.fill(to, byte, size),
            (Trap | DebugTrap, _) => Err("the program traps".into()),
            (StackSave, _) => return pointer(Pointer::unknown(self.memory.stack_top())),
            (FrameAddress, _) => return pointer(Pointer::unknown(self.frame().stack)),
            (StackRestore, &[top]) => {
                self.memory.release(self.address(top)?.address.max(self.frame().stack));
                Ok(())
            }
            (VaStart, &[list]) => {
                let area = self.frame().variadic_arguments.ok_or("this function has no variadic arguments")?;
                self.memory.store(self.address(list)?, Type::Ptr, &Value::Pointer(area))
            }
            (VaCopy, &[to, from]) => self.memory.copy(self.address(to)?, self.address(from)?, types.size(Type::Ptr)),
            (LoadRelative, &[table, offset]) => {
                let (table, offset) = (self.address(table)?, self.defined(offset, "the offset")?.sext(64).low_u64());
                let entry = self.memory.load(self.offset(table, offset), Type::Int(32))?;
                let distance = self.bits(&entry).ok_or("the table's entry is poison")?.sext(64).low_u64();
                return pointer(self.offset(Pointer::unknown(table.address), distance));
            }
            (SAddOverflow | UAddOverflow | SSubOverflow | USubOverflow | SMulOverflow | UMulOverflow, &[a, b]) => {
                let (op, signed) = wrapping_operation(intrinsic);
                let wrapped = |[a, b]: &[Wide; 2]| arithmetic::binary(op, Flags::empty(), a, b);
                let overflows = |pair: &[Wide; 2]| {
                    Some(truth(number(signed, &wrapped(pair)?) != unbounded(op, signed, &pair[0], &pair[1])))
                };
                let result = self.map_lanes(types.member(ty, 0).0, [a, b], wrapped)?;
                return Ok(Value::Members([result, self.map_lanes(types.member(ty, 1).0, [a, b], overflows)?].into()));
            }
            (Reduce(reduction), _) => {
                let values = arguments.iter().map(|&argument| self.operand(argument)).collect::<Step<Vec<_>>>()?;
                let lanes = values.iter().flat_map(Value::members).map(|lane| self.bits(lane));
                return Ok(lanes.reduce(|a, b| reduce(reduction, &a?, &b?)).flatten().into());
            }
            (Math(function), &[value, ..])
                if function != MathFunction::Ldexp
                    && !rounds(function)
                    && types.bits(self.type_of(value).scalar()) > 64 =>
            {
                Err(format!("the interpreter has no `{}` for fp128", function.name()).into())
            }
            (_, &[a]) => return self.map_lanes(ty, [a], |[a]| unary(intrinsic, a, bits)),
            (_, &[a, b]) => return self.map_lanes(ty, [a, b], |[a, b]| binary(intrinsic, a, b, bits)),
            (_, &[a, b, c]) => return self.map_lanes(ty, [a, b, c], |[a, b, c]| Some(ternary(intrinsic, a, b, c))),
            _ => unreachable!("the arguments of {intrinsic:?} were checked"),
        };
        done.map(|()| Value::zero(types, ty))
    }
}

/// The operation whose overflow an intrinsic detects or saturates, and whether it is signed.
fn wrapping_operation(intrinsic: Intrinsic) -> (BinaryOp, bool) {
    use Intrinsic::*;
    let op = match intrinsic {
        SAddOverflow | UAddOverflow | SAddSat | UAddSat => BinaryOp::Add,
        SSubOverflow | USubOverflow | SSubSat | USubSat => BinaryOp::Sub,
        SShlSat | UShlSat => BinaryOp::Shl,
        _ => BinaryOp::Mul,
    };
    (op, matches!(intrinsic, SAddOverflow | SSubOverflow | SMulOverflow | SAddSat | SSubSat | SShlSat))
}

fn reduce(reduction: Reduction, a: &Wide, b: &Wide) -> Option<Wide> {
    let op = match reduction {
        Reduction::Mul => return Some(a.mul(b)),
        Reduction::FMul => return Some(float::binary(BinaryOp::FMul, a, b)),
        Reduction::Add => AtomicOp::Add,
        Reduction::And => AtomicOp::And,
        Reduction::Or => AtomicOp::Or,
        Reduction::Xor => AtomicOp::Xor,
        Reduction::SMin => AtomicOp::Min,
        Reduction::SMax => AtomicOp::Max,
        Reduction::UMin => AtomicOp::UMin,
        Reduction::UMax => AtomicOp::UMax,
        Reduction::FAdd => AtomicOp::FAdd,
        Reduction::FMin => AtomicOp::FMin,
        Reduction::FMax => AtomicOp::FMax,
    };
    modify(op, a, b)
}

/// `bits` is the width of the result, here and below.
fn unary(intrinsic: Intrinsic, a: &Wide, bits: u32) -> Option<Wide> {
    Some(match intrinsic {
        Intrinsic::Ctpop => Wide::new(bits, a.count_ones()),
        Intrinsic::Bswap => a.swap_bytes(),
        Intrinsic::BitReverse => a.reverse_bits(),
        Intrinsic::FAbs => a.and(&Wide::signed_min(bits).not()),
        Intrinsic::Sqrt => float::square_root(a),
        Intrinsic::Floor => float::round(a, Round::TowardNegative),
        Intrinsic::Ceil => float::round(a, Round::TowardPositive),
        Intrinsic::Trunc => float::round(a, Round::TowardZero),
        Intrinsic::Round => float::round(a, Round::NearestTiesToAway),
        Intrinsic::RoundEven => float::round(a, Round::NearestTiesToEven),
        Intrinsic::FpToSiSat | Intrinsic::FpToUiSat if float::is_nan(a) => Wide::zero(bits),
        Intrinsic::FpToSiSat | Intrinsic::FpToUiSat => {
            let infinity = || BigInt::from(if a.is_negative() { -1 } else { 1 }) << bits;
            saturate(intrinsic == Intrinsic::FpToSiSat, bits, float::to_integer(a).unwrap_or_else(infinity))
        }
        Intrinsic::Math(function) if rounds(function) => {
            let away = matches!(function, MathFunction::Lround | MathFunction::Llround);
            let whole = float::round(a, if away { Round::NearestTiesToAway } else { Round::NearestTiesToEven });
            arithmetic::cast(CastOp::FpToSi, Flags::empty(), &whole, bits).unwrap_or(Wide::zero(bits))
        }
        Intrinsic::Math(function) => host_math(function, a, a),
        _ => unreachable!("{intrinsic:?} does not take one argument"),
    })
}

fn binary(intrinsic: Intrinsic, a: &Wide, b: &Wide, bits: u32) -> Option<Wide> {
    use Intrinsic::*;
    let unless_flagged = |is_edge: bool, result| (!is_edge || b.is_zero()).then_some(result);
    let exponent = || b.signed().clamp((-100_000).into(), 100_000.into()).to_i32();
    match intrinsic {
        Ctlz => unless_flagged(a.is_zero(), Wide::new(bits, a.leading_zeros())),
        Cttz => unless_flagged(a.is_zero(), Wide::new(bits, a.trailing_zeros())),
        Abs => unless_flagged(*a == Wide::signed_min(bits), if a.is_negative() { a.neg() } else { a.clone() }),
        SMin => modify(AtomicOp::Min, a, b),
        SMax => modify(AtomicOp::Max, a, b),
        UMin => modify(AtomicOp::UMin, a, b),
        UMax => modify(AtomicOp::UMax, a, b),
        SCmp => Some(Wide::from_signed(bits, a.signed_cmp(b) as i8)),
        UCmp => Some(Wide::from_signed(bits, a.unsigned_cmp(b) as i8)),
        SShlSat | UShlSat if b.to_u64().is_none_or(|amount| amount >= bits.into()) => None,
        SAddSat | UAddSat | SSubSat | USubSat | SShlSat | UShlSat => {
            let (op, signed) = wrapping_operation(intrinsic);
            Some(saturate(signed, bits, unbounded(op, signed, a, b)))
        }
        PtrMask => Some(a.and(&b.zext(bits))),
        CopySign => Some(a.xor(&a.xor(b).and(&Wide::signed_min(bits)))),
        Minimum | Maximum if float::compare(a, b).is_none() => Some(float::binary(BinaryOp::FAdd, a, b)),
        MinNum | Minimum => modify(AtomicOp::FMin, a, b),
        MaxNum | Maximum => modify(AtomicOp::FMax, a, b),
        IsFpClass => Some(truth(float::class(a) & b.low_u64() != 0)),
        Powi => Some(integer_power(a, &b.signed())),
        Math(MathFunction::Ldexp) => Some(float::scale(a, exponent()?)),
        Math(function) => Some(host_math(function, a, b)),
        _ => unreachable!("{intrinsic:?} does not take two arguments"),
    }
}

fn ternary(intrinsic: Intrinsic, a: &Wide, b: &Wide, c: &Wide) -> Wide {
    let amount = || (c.unsigned() % c.bits()).to_u32().expect("it is below the width");
    match intrinsic {
        Intrinsic::Fshl => a.shl(amount()).or(&b.lshr(b.bits() - amount())),
        Intrinsic::Fshr => a.shl(a.bits() - amount()).or(&b.lshr(amount())),
        Intrinsic::Fma => float::fused_multiply_add(a, b, c),
        Intrinsic::FMulAdd => float::binary(BinaryOp::FAdd, &float::binary(BinaryOp::FMul, a, b), c),
        _ => unreachable!("{intrinsic:?} does not take three arguments"),
    }
}

/// By repeated squaring, which rounds as the usual run-time libraries do.
fn integer_power(base: &Wide, exponent: &BigInt) -> Wide {
    let one = float::from_integer(&1.into(), base.bits());
    let (mut power, mut square) = (one.clone(), base.clone());
    for bit in 0..exponent.bits() {
        if exponent.magnitude().bit(bit) {
            power = float::binary(BinaryOp::FMul, &power, &square);
        }
        square = float::binary(BinaryOp::FMul, &square, &square);
    }
    if *exponent < BigInt::ZERO { float::binary(BinaryOp::FDiv, &one, &power) } else { power }
}

fn rounds(function: MathFunction) -> bool {
    matches!(function, MathFunction::Lround | MathFunction::Llround | MathFunction::Lrint | MathFunction::Llrint)
}

/// Computed by the host in double precision, so the last bit may differ from another library's.
fn host_math(function: MathFunction, a: &Wide, b: &Wide) -> Wide {
    let [x, y] = [a, b].map(|value| f64::from_bits(float::convert(value, 64).low_u64()));
    let result = match function {
        MathFunction::Sin => x.sin(),
        MathFunction::Cos => x.cos(),
        MathFunction::Tan => x.tan(),
        MathFunction::Asin => x.asin(),
        MathFunction::Acos => x.acos(),
        MathFunction::Atan => x.atan(),
        MathFunction::Sinh => x.sinh(),
        MathFunction::Cosh => x.cosh(),
        MathFunction::Tanh => x.tanh(),
        MathFunction::Exp => x.exp(),
        MathFunction::Exp2 => x.exp2(),
        MathFunction::Exp10 => 10f64.powf(x),
        MathFunction::Log => x.ln(),
        MathFunction::Log2 => x.log2(),
        MathFunction::Log10 => x.log10(),
        MathFunction::Pow => x.powf(y),
        MathFunction::Atan2 => x.atan2(y),
        _ => unreachable!("{function:?} is computed exactly"),
    };
    float::convert(&Wide::new(64, result.to_bits()), a.bits())
}
