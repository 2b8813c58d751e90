//! The intrinsics we know, by name, with the types they take.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Intrinsic {
    /// A hint that needs no code, such as `assume`. Its arguments are dropped; a result is undefined.
    Nothing,
    /// Returns its only argument: `expect` and the like.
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
    /// Also `rint` and `nearbyint`, which are the same in the default rounding mode.
    RoundEven,
    MinNum,
    MaxNum,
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

    /// `(vector)`, or `(start, vector)` for `FAdd` and `FMul`, which go through the lanes in order.
    Reduce(Reduction),
    PtrMask,
    ThreadLocalAddress,
    ThreadPointer,
    /// `(table, offset)`: `table` plus the `i32` at `table + offset`.
    LoadRelative,
    StackSave,
    StackRestore,
    /// `(depth)`, a constant.
    FrameAddress,
    ReturnAddress,
    VaStart,
    VaEnd,
    VaCopy,
    Trap,
    DebugTrap,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MathFunction(u8);

const MATH_FUNCTIONS: [&str; 22] = [
    "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "exp", "exp2", "exp10", "log", "log2",
    "log10", "pow", "atan2", "ldexp", "lround", "llround", "lrint", "llrint",
];

impl MathFunction {
    pub(crate) fn name(self) -> &'static str {
        MATH_FUNCTIONS[usize::from(self.0)]
    }
}
