//! The intrinsics we know, by name, with the types they take.

use super::{NameId, Operand, Shape, Type, Types};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Intrinsic {
    /// A hint that needs no code, such as `assume`. Its arguments are dropped; a result is undefined.
    Nothing,
    /// Returns its only argument: `expect` and the like, and `is.constant` or `objectsize` with their answer.
    Identity,
    /// `(pointer)`, also when the source gave a size.
    LifetimeStart,
    LifetimeEnd,
    /// `(destination, source, length, volatile)`; the alignments are attributes of the pointers.
    Memcpy,
    /// Like `Memcpy`, but must not become a call.
    MemcpyInline,
    Memmove,
    /// `(destination, byte, length, volatile)`.
    Memset,
    MemsetInline,

    Fshl,
    Fshr,
    /// `(value, zero_is_poison)`.
    Ctlz,
    Cttz,
    Ctpop,
    Bswap,
    BitReverse,
    /// `(value, minimum_is_poison)`.
    Abs,
    SMin,
    SMax,
    UMin,
    UMax,
    /// -1, 0 or 1, in a type of its own.
    SCmp,
    UCmp,
    SAddOverflow,
    UAddOverflow,
    SSubOverflow,
    USubOverflow,
    SMulOverflow,
    UMulOverflow,
    SAddSat,
    UAddSat,
    SSubSat,
    USubSat,
    SShlSat,
    UShlSat,

    FAbs,
    CopySign,
    Sqrt,
    Fma,
    /// Fused or not, as suits the target.
    FMulAdd,
    Floor,
    Ceil,
    Trunc,
    Round,
    RoundEven,
    /// These two follow the rounding mode, and only the first raises the inexact exception.
    Rint,
    NearbyInt,
    MinNum,
    MaxNum,
    /// Like those, but a signalling NaN loses too, and -0 is sure to count as less than +0.
    MinimumNum,
    MaximumNum,
    Minimum,
    Maximum,
    FpToSiSat,
    FpToUiSat,
    /// `(value, classes)`, where `classes` is a constant.
    IsFpClass,
    /// A call to the C library's function of this name, with `f` or `l` appended for a float or an fp128.
    Math(MathFunction),
    /// `(base, exponent)` with an integer exponent.
    Powi,
    /// A struct of the fraction and the whole part.
    Modf,
    /// A struct of a fraction from 0.5 up to 1, and a power of two. A zero, an infinity or a NaN stays, with 0.
    Frexp,
    /// A struct of the sine and the cosine.
    SinCos,

    /// `(vector)`, or `(start, vector)` for `FAdd` and `FMul`, which go through the lanes in order.
    Reduce(Reduction),
    PtrMask,
    ThreadLocalAddress,
    ThreadPointer,
    /// `(table, offset)`: `table` plus the `i32` at `table + offset`.
    LoadRelative,
    StackSave,
    StackRestore,
    /// The value of the stack protector's guard.
    StackGuard,
    /// `(guard, slot)`: stores the first in the second, which lies above the other slots.
    StackProtector,
    /// `(depth)`, a constant.
    FrameAddress,
    ReturnAddress,
    /// `(type)`: the selector that a `landingpad` gives for it.
    EhTypeIdFor,
    VaStart,
    VaEnd,
    VaCopy,
    /// `()`, or `(check)` for `ubsantrap`, with the constant number of the check that failed.
    Trap,
    DebugTrap,
    /// `(start, end)` of code that has been written and is to run.
    ClearCache,
    CycleCounter,
    SteadyCounter,
    /// `()` and `(value)`, for the register of this name.
    ReadRegister(NameId),
    WriteRegister(NameId),
    /// One that has no row here, with all its arguments. A target may know its name.
    Unlisted(NameId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reduction {
    Add,
    Mul,
    And,
    Or,
    Xor,
    SMin,
    SMax,
    UMin,
    UMax,
    FAdd,
    FMul,
    FMin,
    FMax,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum MathFunction {
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Exp,
    Exp2,
    Exp10,
    Log,
    Log2,
    Log10,
    Pow,
    Atan2,
    Ldexp,
    Lround,
    Llround,
    Lrint,
    Llrint,
}

impl MathFunction {
    pub(crate) fn name(self) -> &'static str {
        TABLE.iter().find(|row| row.intrinsic == Intrinsic::Math(self)).expect("every function has a row").name
    }
}

/// A signature is the result, a colon and the arguments, with one letter each:
///
/// - `I`, `F`, `P`, `T`: the call's main type, which is made of integers, floats, pointers or anything; `W` is an `I`
///   of whole pairs of bytes;
/// - `J`, `B`: integers or `i1`s, with as many lanes as the main type; `e`: one of its lanes;
/// - `O`, `D`, `E`: a struct of the main type and a `B`, the main type again, or a `J`;
/// - `v`: void; `p`: a pointer; `i`: an integer; `b`: a byte; `k`: a constant integer;
/// - `*`: any further arguments, which are dropped.
#[derive(Debug)]
pub(super) struct IntrinsicRow {
    pub(super) name: &'static str,
    pub(super) intrinsic: Intrinsic,
    signature: &'static str,
}

/// The intrinsics that C's maths library has too: its name for each, and the letters of the result and the arguments.
pub(super) fn c_functions() -> impl Iterator<Item = (&'static str, Intrinsic, u8, &'static [u8])> {
    use Intrinsic::*;
    TABLE.iter().filter_map(|row| {
        let name = match row.intrinsic {
            MinNum => "fmin",
            MaxNum => "fmax",
            Math(_) | Sqrt | Fma | FAbs | CopySign | Floor | Ceil | Trunc | Round | RoundEven | Rint | NearbyInt => {
                row.name
            }
            _ => return None,
        };
        let letters = row.signature.as_bytes();
        Some((name, row.intrinsic, letters[0], &letters[2..]))
    })
}

macro_rules! table {
    ($($name:literal $signature:literal $intrinsic:expr;)*) => {{
        use Intrinsic::*;
        &[$(IntrinsicRow { name: $name, intrinsic: $intrinsic, signature: $signature }),*]
    }};
}

static TABLE: &[IntrinsicRow] = table! {
    "assume"                          "v:*"    Nothing;
    "donothing"                       "v:*"    Nothing;
    "sideeffect"                      "v:*"    Nothing;
    "prefetch"                        "v:*"    Nothing;
    "experimental.noalias.scope.decl" "v:*"    Nothing;
    "dbg.declare"                     "v:*"    Nothing;
    "dbg.value"                       "v:*"    Nothing;
    "dbg.label"                       "v:*"    Nothing;
    "dbg.assign"                      "v:*"    Nothing;
    "dbg.addr"                        "v:*"    Nothing;
    "var.annotation"                  "v:*"    Nothing;
    "invariant.end"                   "v:*"    Nothing;
    "fake.use"                        "v:*"    Nothing;
    "pseudoprobe"                     "v:*"    Nothing;
    "invariant.start"                 "p:*"    Nothing;
    "expect"                          "T:T*"   Identity;
    "expect.with.probability"         "T:T*"   Identity;
    "annotation"                      "T:T*"   Identity;
    "ptr.annotation"                  "T:T*"   Identity;
    "launder.invariant.group"         "T:T*"   Identity;
    "strip.invariant.group"           "T:T*"   Identity;
    "ssa.copy"                        "T:T*"   Identity;
    "arithmetic.fence"                "T:T*"   Identity;
    "lifetime.start"                  "v:p"    LifetimeStart;
    "lifetime.end"                    "v:p"    LifetimeEnd;
    "memcpy"                          "v:ppik" Memcpy;
    "memcpy.inline"                   "v:ppik" MemcpyInline;
    "memmove"                         "v:ppik" Memmove;
    "memset"                          "v:pbik" Memset;
    "memset.inline"                   "v:pbik" MemsetInline;
    "fshl"                            "I:III"  Fshl;
    "fshr"                            "I:III"  Fshr;
    "ctlz"                            "I:Ik"   Ctlz;
    "cttz"                            "I:Ik"   Cttz;
    "ctpop"                           "I:I"    Ctpop;
    "bswap"                           "W:W"    Bswap;
    "bitreverse"                      "I:I"    BitReverse;
    "abs"                             "I:Ik"   Abs;
    "smin"                            "I:II"   SMin;
    "smax"                            "I:II"   SMax;
    "umin"                            "I:II"   UMin;
    "umax"                            "I:II"   UMax;
    "scmp"                            "J:II"   SCmp;
    "ucmp"                            "J:II"   UCmp;
    "sadd.with.overflow"              "O:II"   SAddOverflow;
    "uadd.with.overflow"              "O:II"   UAddOverflow;
    "ssub.with.overflow"              "O:II"   SSubOverflow;
    "usub.with.overflow"              "O:II"   USubOverflow;
    "smul.with.overflow"              "O:II"   SMulOverflow;
    "umul.with.overflow"              "O:II"   UMulOverflow;
    "sadd.sat"                        "I:II"   SAddSat;
    "uadd.sat"                        "I:II"   UAddSat;
    "ssub.sat"                        "I:II"   SSubSat;
    "usub.sat"                        "I:II"   USubSat;
    "sshl.sat"                        "I:II"   SShlSat;
    "ushl.sat"                        "I:II"   UShlSat;
    "fabs"                            "F:F"    FAbs;
    "sqrt"                            "F:F"    Sqrt;
    "floor"                           "F:F"    Floor;
    "ceil"                            "F:F"    Ceil;
    "trunc"                           "F:F"    Trunc;
    "round"                           "F:F"    Round;
    "roundeven"                       "F:F"    RoundEven;
    "rint"                            "F:F"    Rint;
    "nearbyint"                       "F:F"    NearbyInt;
    "copysign"                        "F:FF"   CopySign;
    "minnum"                          "F:FF"   MinNum;
    "maxnum"                          "F:FF"   MaxNum;
    "minimum"                         "F:FF"   Minimum;
    "maximum"                         "F:FF"   Maximum;
    "minimumnum"                      "F:FF"   MinimumNum;
    "maximumnum"                      "F:FF"   MaximumNum;
    "fma"                             "F:FFF"  Fma;
    "fmuladd"                         "F:FFF"  FMulAdd;
    "fptosi.sat"                      "J:F"    FpToSiSat;
    "fptoui.sat"                      "J:F"    FpToUiSat;
    "is.fpclass"                      "B:Fk"   IsFpClass;
    "powi"                            "F:Fi"   Powi;
    "modf"                            "D:F"    Modf;
    "frexp"                           "E:F"    Frexp;
    "sincos"                          "D:F"    SinCos;
    "sin"                             "F:F"    Math(MathFunction::Sin);
    "cos"                             "F:F"    Math(MathFunction::Cos);
    "tan"                             "F:F"    Math(MathFunction::Tan);
    "asin"                            "F:F"    Math(MathFunction::Asin);
    "acos"                            "F:F"    Math(MathFunction::Acos);
    "atan"                            "F:F"    Math(MathFunction::Atan);
    "sinh"                            "F:F"    Math(MathFunction::Sinh);
    "cosh"                            "F:F"    Math(MathFunction::Cosh);
    "tanh"                            "F:F"    Math(MathFunction::Tanh);
    "exp"                             "F:F"    Math(MathFunction::Exp);
    "exp2"                            "F:F"    Math(MathFunction::Exp2);
    "exp10"                           "F:F"    Math(MathFunction::Exp10);
    "log"                             "F:F"    Math(MathFunction::Log);
    "log2"                            "F:F"    Math(MathFunction::Log2);
    "log10"                           "F:F"    Math(MathFunction::Log10);
    "pow"                             "F:FF"   Math(MathFunction::Pow);
    "atan2"                           "F:FF"   Math(MathFunction::Atan2);
    "ldexp"                           "F:FJ"   Math(MathFunction::Ldexp);
    "lround"                          "J:F"    Math(MathFunction::Lround);
    "llround"                         "J:F"    Math(MathFunction::Llround);
    "lrint"                           "J:F"    Math(MathFunction::Lrint);
    "llrint"                          "J:F"    Math(MathFunction::Llrint);
    "vector.reduce.add"               "e:I"    Reduce(Reduction::Add);
    "vector.reduce.mul"               "e:I"    Reduce(Reduction::Mul);
    "vector.reduce.and"               "e:I"    Reduce(Reduction::And);
    "vector.reduce.or"                "e:I"    Reduce(Reduction::Or);
    "vector.reduce.xor"               "e:I"    Reduce(Reduction::Xor);
    "vector.reduce.smin"              "e:I"    Reduce(Reduction::SMin);
    "vector.reduce.smax"              "e:I"    Reduce(Reduction::SMax);
    "vector.reduce.umin"              "e:I"    Reduce(Reduction::UMin);
    "vector.reduce.umax"              "e:I"    Reduce(Reduction::UMax);
    "vector.reduce.fadd"              "e:eF"   Reduce(Reduction::FAdd);
    "vector.reduce.fmul"              "e:eF"   Reduce(Reduction::FMul);
    "vector.reduce.fmin"              "e:F"    Reduce(Reduction::FMin);
    "vector.reduce.fmax"              "e:F"    Reduce(Reduction::FMax);
    "ptrmask"                         "P:PJ"   PtrMask;
    "threadlocal.address"             "p:p"    ThreadLocalAddress;
    "thread.pointer"                  "p:"     ThreadPointer;
    "load.relative"                   "p:pi"   LoadRelative;
    "stacksave"                       "p:"     StackSave;
    "stackrestore"                    "v:p"    StackRestore;
    "stackguard"                      "p:"     StackGuard;
    "stackprotector"                  "v:pp"   StackProtector;
    "frameaddress"                    "p:k"    FrameAddress;
    "returnaddress"                   "p:k"    ReturnAddress;
    "eh.typeid.for"                   "i:p"    EhTypeIdFor;
    "va_start"                        "v:p"    VaStart;
    "va_end"                          "v:p"    VaEnd;
    "va_copy"                         "v:pp"   VaCopy;
    "trap"                            "v:"     Trap;
    "ubsantrap"                       "v:k"    Trap;
    "debugtrap"                       "v:"     DebugTrap;
    "clear_cache"                     "v:pp"   ClearCache;
    "readcyclecounter"                "i:"     CycleCounter;
    "readsteadycounter"               "i:"     SteadyCounter;
    "read_register"                   "i:"     ReadRegister(NameId(0));
    "read_volatile_register"          "i:"     ReadRegister(NameId(0));
    "write_register"                  "v:i"    WriteRegister(NameId(0));
    "allow.runtime.check"             "i:*"    Identity;
    "allow.ubsan.check"               "i:*"    Identity;
    "is.constant"                     "i:*"    Identity;
    "objectsize"                      "i:pk*"  Identity;
};

impl Intrinsic {
    /// `symbol` is like `llvm.memcpy.p0.p0.i32`.
    pub(super) fn find(symbol: &str) -> Option<&'static IntrinsicRow> {
        let name = symbol.strip_prefix("llvm.")?;
        let starts_types = |part: &[u8]| matches!(part, [b'.', b'i' | b'f' | b'p' | b'v', b'0'..=b'9']);
        let name = &name[..name.as_bytes().windows(3).position(starts_types).unwrap_or(name.len())];
        TABLE.iter().find(|row| row.name == name)
    }
}

impl IntrinsicRow {
    /// If a call has the right types, how many of its arguments are kept.
    pub(super) fn check(
        &self,
        types: &Types,
        result: Type,
        mut arguments: impl Iterator<Item = (Type, Operand)> + Clone,
    ) -> Option<usize> {
        let letters = self.signature[2..].trim_end_matches('*').as_bytes();
        let main = letters.iter().zip(arguments.clone()).find(|(letter, _)| letter.is_ascii_uppercase());
        let main = main.map_or(Type::Void, |(_, (ty, _))| ty);
        let flag = Type::BOOL.with_lanes(main.lanes());
        let suits = |letter: u8, ty: Type| match (letter, ty.scalar()) {
            (b'I', Type::Int(_)) | (b'F', Type::Float(_)) | (b'P', Type::Ptr) | (b'T', _) => ty == main,
            (b'W', Type::Int(bits)) => ty == main && bits.is_multiple_of(16),
            (b'J', Type::Int(_)) => ty.lanes() == main.lanes(),
            (b'B', _) => ty == flag,
            (b'e', _) => main.lanes().is_some() && ty == main.scalar(),
            (b'O' | b'D' | b'E', Type::Aggregate(id)) => {
                let is_second = |ty: Type| match letter {
                    b'O' => ty == flag,
                    b'D' => ty == main,
                    _ => matches!(ty.scalar(), Type::Int(_)) && ty.lanes() == main.lanes(),
                };
                let Shape::Struct { fields, .. } = &types[id].shape else { return false };
                matches!(**fields, [first, second] if first == main && is_second(second))
            }
            (b'v', Type::Void) => true,
            (b'p', Type::Ptr) | (b'i' | b'k', Type::Int(_)) | (b'b', Type::Int(8)) => ty.is_scalar(),
            _ => false,
        };
        for &letter in letters {
            arguments
                .next()
                .filter(|&(ty, value)| suits(letter, ty) && (letter != b'k' || value.unsigned().is_some()))?;
        }
        let all_taken = self.signature.ends_with('*') || arguments.next().is_none();
        (all_taken && suits(self.signature.as_bytes()[0], result)).then_some(letters.len())
    }
}
