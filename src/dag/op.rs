//! The operations of the DAG, named as LLVM names them.

use std::ops::BitOr;

/// How an operation's operands and type relate, which is what rules are checked against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// This many operands, all of the result's type.
    Uniform(u8),
    /// One operand of another type.
    Convert,
    /// Two operands of one type, then a condition. The result is 0 or 1, at any width.
    Compare,
    /// A condition of any width, true unless zero, and two operands of the result's type.
    Select,
    /// One operand of the result's type, then a number of bits.
    InRegister,
    /// No operands. Selection computes it afresh wherever it is needed.
    Leaf,
    /// Has an effect or depends on one, so it has a place on the chain and is never shared.
    Chained,
    /// Pure, with operands that only Rust code deals with.
    Irregular,
}

impl Shape {
    /// How many operands and how many numbers follow the name of a pure operation in a rule.
    pub(crate) fn arity(self) -> Option<(usize, usize)> {
        match self {
            Self::Uniform(count) => Some((count.into(), 0)),
            Self::Convert => Some((1, 0)),
            Self::Compare => Some((2, 1)),
            Self::Select => Some((3, 0)),
            Self::InRegister => Some((1, 1)),
            Self::Leaf | Self::Chained | Self::Irregular => None,
        }
    }
}

macro_rules! operations {
    ($($(#[$doc:meta])* $op:ident $name:literal $shape:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Op {
            $($(#[$doc])* $op,)*
        }

        impl Op {
            pub(crate) const ALL: &[Self] = &[$(Self::$op),*];

            pub(crate) const fn name(self) -> &'static str {
                match self {
                    $(Self::$op => $name,)*
                }
            }

            pub(crate) fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$op),)*
                    _ => None,
                }
            }

            pub(crate) const fn shape(self) -> Shape {
                use Shape::*;
                match self {
                    $(Self::$op => $shape,)*
                }
            }
        }
    };
}

operations! {
    Constant        "Constant"            Leaf;
    Undef           "undef"               Leaf;
    FrameIndex      "FrameIndex"          Leaf;
    GlobalAddress   "GlobalAddress"       Leaf;
    /// The address of a thread-local variable or, in the general-dynamic model, of its descriptor.
    TlsAddress      "GlobalTLSAddress"    Leaf;
    /// A value from another block, or an argument.
    CopyFromReg     "CopyFromReg"         Leaf;

    Add             "add"                 Uniform(2);
    Sub             "sub"                 Uniform(2);
    Mul             "mul"                 Uniform(2);
    MulHighUnsigned "mulhu"               Uniform(2);
    MulHighSigned   "mulhs"               Uniform(2);
    UDiv            "udiv"                Uniform(2);
    SDiv            "sdiv"                Uniform(2);
    URem            "urem"                Uniform(2);
    SRem            "srem"                Uniform(2);
    And             "and"                 Uniform(2);
    Or              "or"                  Uniform(2);
    Xor             "xor"                 Uniform(2);
    /// A shift by the width or more is poison.
    Shl             "shl"                 Uniform(2);
    Srl             "srl"                 Uniform(2);
    Sra             "sra"                 Uniform(2);
    /// Rotates and funnel shifts take their amount modulo the width.
    Rotl            "rotl"                Uniform(2);
    Rotr            "rotr"                Uniform(2);
    Fshl            "fshl"                Uniform(3);
    Fshr            "fshr"                Uniform(3);
    SMin            "smin"                Uniform(2);
    SMax            "smax"                Uniform(2);
    UMin            "umin"                Uniform(2);
    UMax            "umax"                Uniform(2);
    Abs             "abs"                 Uniform(1);
    /// Counts of zeros give the width for zero.
    Ctlz            "ctlz"                Uniform(1);
    Cttz            "cttz"                Uniform(1);
    Ctpop           "ctpop"               Uniform(1);
    Bswap           "bswap"               Uniform(1);
    Bitreverse      "bitreverse"          Uniform(1);
    Freeze          "freeze"              Uniform(1);
    ZeroExtend      "zero_extend"         Convert;
    SignExtend      "sign_extend"         Convert;
    AnyExtend       "any_extend"          Convert;
    Truncate        "truncate"            Convert;
    SignExtendInReg "sign_extend_inreg"   InRegister;
    SetCc           "setcc"               Compare;
    Select          "select"              Select;

    Bitcast         "bitcast"             Convert;
    FAdd            "fadd"                Uniform(2);
    FSub            "fsub"                Uniform(2);
    FMul            "fmul"                Uniform(2);
    FDiv            "fdiv"                Uniform(2);
    Fma             "fma"                 Uniform(3);
    FNeg            "fneg"                Uniform(1);
    FAbs            "fabs"                Uniform(1);
    /// The magnitude of the first operand, with the sign of the second.
    FCopySign       "fcopysign"           Uniform(2);
    FSqrt           "fsqrt"               Uniform(1);
    FFloor          "ffloor"              Uniform(1);
    FCeil           "fceil"               Uniform(1);
    FTrunc          "ftrunc"              Uniform(1);
    FRound          "fround"              Uniform(1);
    FRoundEven      "froundeven"          Uniform(1);
    /// These two follow the rounding mode, and only the first raises the inexact exception.
    FRint           "frint"               Uniform(1);
    FNearbyInt      "fnearbyint"          Uniform(1);
    FMinNum         "fminnum"             Uniform(2);
    FMaxNum         "fmaxnum"             Uniform(2);
    FpExtend        "fp_extend"           Convert;
    FpRound         "fp_round"            Convert;
    /// These two give the nearest integer for a float that is beyond them all, and any for a NaN.
    FpToSint        "fp_to_sint"          Convert;
    FpToUint        "fp_to_uint"          Convert;
    SintToFp        "sint_to_fp"          Convert;
    UintToFp        "uint_to_fp"          Convert;
    /// One bit of ten. From the lowest: the negative infinity, normal numbers, subnormal ones and zero, the positive ones
    /// in the opposite order, a signalling NaN, and a quiet one.
    FClass          "fclass"              Convert;
    /// Its condition is the set of outcomes that make it true: 1 equal, 2 greater, 4 less, 8 unordered.
    FSetCc          "fsetcc"              Compare;
    /// These three always become calls. The last is whichever function of the C library its detail names.
    FRem            "frem"                Irregular;
    FPowi           "fpowi"               Irregular;
    FMath           "fmath"               Irregular;

    /// Its operands' bits side by side, the lowest first.
    BuildPair       "build_pair"          Irregular;
    /// The numbered piece of its operand, counting pieces of the result's width from the lowest.
    ExtractElement  "extract_element"     Irregular;
    /// The numbered result of an operand that has several.
    Result          "result"              Irregular;
    /// A carry chain over two numbers of several words: the first's words, lowest first, then the second's.
    AddParts        "add_parts"           Irregular;
    SubParts        "sub_parts"           Irregular;
    /// Compares two such numbers with `lt`, `ge`, `ult` or `uge`.
    SetCcParts      "setcc_parts"         Irregular;
    /// A call with no effect and no stack arguments, such as a division.
    PureCall        "pure_call"           Irregular;

    EntryToken      "EntryToken"          Chained;
    /// `address`
    Load            "load"                Chained;
    /// `value, address`
    Store           "store"               Chained;
    /// `address, value`, giving the old value. Here and below, a value of two words is two operands or two results.
    AtomicRmw       "atomic_rmw"          Chained;
    /// `address, expected, desired`, giving the old value.
    AtomicCmpSwap   "atomic_cmp_swap"     Chained;
    Fence           "atomic_fence"        Chained;
    /// `callee, arguments...`
    Call            "call"                Chained;
    InlineAsm       "inlineasm"           Chained;
    CopyToReg       "CopyToReg"           Chained;
    StackSave       "stacksave"           Chained;
    StackRestore    "stackrestore"        Chained;
    /// `address`: lowers the stack pointer towards it, and touches the stack at each stride of so many bytes.
    ProbeStack      "probe_stack"         Chained;
    /// The address of a slot that moves with the stack pointer.
    DynamicArea     "dynamic_area"        Chained;
    FrameAddress    "frameaddr"           Chained;
    /// With a number, the target's register of that number, through which a stack guard is found.
    ThreadPointer   "thread_pointer"      Chained;
    /// `symbol`: its address, made here and shared with no other use.
    FreshAddress    "fresh_address"       Chained;
    /// `address`: a return address without its signature.
    StripSignature  "strip_signature"     Chained;
    Trap            "trap"                Chained;
    DebugTrap       "debugtrap"           Chained;
    /// A trap that tells which of the sanitizer's checks failed.
    UbsanTrap       "ubsantrap"           Chained;

    Br              "br"                  Chained;
    /// Takes the first of its two blocks unless the operand is zero.
    BrCond          "brcond"              Chained;
    /// `index`, which is in range.
    BrTable         "br_jt"               Chained;
    BrIndirect      "brind"               Chained;
    TailCall        "tail_call"           Chained;
    Return          "ret"                 Chained;
    Unreachable     "unreachable"         Chained;
}

impl Op {
    pub(crate) const fn is_chained(self) -> bool {
        self as u8 >= Self::EntryToken as u8
    }

    pub(crate) const fn is_leaf(self) -> bool {
        self as u8 <= Self::CopyFromReg as u8
    }

    /// An operation on integers whose result depends on its operands' values alone.
    pub(crate) const fn is_arithmetic(self) -> bool {
        !self.is_leaf() && self as u8 <= Self::Select as u8
    }

    pub(crate) const fn commutes(self) -> bool {
        OpSet::COMMUTATIVE.contains(self)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct OpSet([u64; 2]);

impl OpSet {
    pub(crate) const EMPTY: Self = Self([0; 2]);
    pub(crate) const ALL: Self = Self::of(Op::ALL);
    pub(crate) const PURE: Self = Self([u64::MAX, (1 << (Op::EntryToken as u8 - 64)) - 1]);
    /// The operations on floats, which are listed from `Bitcast` up to `BuildPair`.
    pub(crate) const FLOAT: Self =
        Self::of(Op::ALL.split_at(Op::BuildPair as usize).0.split_at(Op::Bitcast as usize).1);
    pub(crate) const COMMUTATIVE: Self = {
        use Op::*;
        Self::of(&[Add, Mul, MulHighUnsigned, MulHighSigned, And, Or, Xor, SMin, SMax, UMin, UMax, FAdd, FMul])
    };

    #[inline(always)]
    pub(crate) const fn of(ops: &[Op]) -> Self {
        let (mut set, mut next) = (Self::EMPTY, 0);
        while next < ops.len() {
            set = set.with(ops[next]);
            next += 1;
        }
        set
    }

    #[inline]
    pub(crate) const fn contains(&self, op: Op) -> bool {
        self.0[op as usize / 64] >> (op as u8 % 64) & 1 != 0
    }

    pub(crate) fn len(self) -> usize {
        (self.0[0].count_ones() + self.0[1].count_ones()) as usize
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Op> {
        let bits = u128::from(self.0[1]) << 64 | u128::from(self.0[0]);
        let rests = std::iter::successors(Some(bits), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.map_while(|rest| Op::ALL.get(rest.trailing_zeros() as usize).copied())
    }

    pub(crate) const fn meets(self, other: Self) -> bool {
        self.0[0] & other.0[0] | self.0[1] & other.0[1] != 0
    }

    pub(crate) const fn with(mut self, op: Op) -> Self {
        self.insert(op);
        self
    }

    #[inline]
    pub(crate) const fn insert(&mut self, op: Op) {
        self.0[op as usize / 64] |= 1 << (op as u8 % 64);
    }

    /// The set itself when `condition` holds, or else the empty one.
    pub(crate) const fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::EMPTY }
    }
}

impl BitOr for OpSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }
}
