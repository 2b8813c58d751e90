//! Random IR programs with no poison and no undefined behaviour, for comparing a target with the interpreter.
//!
//! A program has no triple, and does not depend on the size of a pointer. `main` calls each function with values
//! loaded from memory, prints a checksum through `putchar` after each call, and returns 0.

use std::fmt;

use fastrand::Rng;

const FUNCTIONS: usize = 4;
/// The size of the global `@memory` and of each function's `%local`.
const MEMORY: u32 = 128;

const SUPPORT: &str = "
@checksum = global i64 0

declare i32 @putchar(i32)

define void @mix(i64 %value) noinline nounwind {
  %old = load i64, ptr @checksum, align 4
  %sum = xor i64 %old, %value
  %product = mul i64 %sum, -7046029254386353131
  %high = lshr i64 %product, 29
  %new = xor i64 %product, %high
  store i64 %new, ptr @checksum, align 4
  ret void
}

define void @mix_memory(ptr %start, i32 %size) noinline nounwind {
entry:
  br label %loop
loop:
  %offset = phi i32 [ 0, %entry ], [ %next, %loop ]
  %address = getelementptr i8, ptr %start, i32 %offset
  %word = load i64, ptr %address, align 8
  call void @mix(i64 %word)
  %next = add i32 %offset, 8
  %more = icmp ult i32 %next, %size
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @print() noinline nounwind {
entry:
  %checksum = load i32, ptr @checksum, align 4
  br label %loop
loop:
  %shift = phi i32 [ 0, %entry ], [ %next, %loop ]
  %rest = lshr i32 %checksum, %shift
  %digit = and i32 %rest, 15
  %letter = add i32 %digit, 97
  call i32 @putchar(i32 %letter)
  %next = add i32 %shift, 4
  %more = icmp ult i32 %next, 32
  br i1 %more, label %loop, label %done
done:
  call i32 @putchar(i32 10)
  ret void
}
";

/// The same seed always gives the same program.
pub fn program(seed: u64) -> String {
    let mut generator = Generator { random: Rng::with_seed(seed), ..Generator::default() };
    let contents: String = (0..MEMORY).map(|_| format!("\\{:02X}", generator.random.u8(..))).collect();
    generator.text = format!("; Seed {seed}.\n@memory = global [{MEMORY} x i8] c\"{contents}\", align 16\n{SUPPORT}");
    (0..FUNCTIONS).for_each(|_| generator.function());
    generator.main();
    generator.text
}

/// An integer, or a vector of them.
#[derive(Clone, Copy, PartialEq)]
struct Type {
    bits: u32,
    lanes: Option<u32>,
}

fn int(bits: u32) -> Type {
    Type { bits, lanes: None }
}

impl Type {
    fn with_bits(self, bits: u32) -> Self {
        Self { bits, ..self }
    }

    fn total_bits(self) -> u32 {
        self.bits * self.lanes.unwrap_or(1)
    }

    /// As the name of an intrinsic spells it.
    fn mangled(self) -> String {
        self.lanes.map_or(format!("i{}", self.bits), |lanes| format!("v{lanes}i{}", self.bits))
    }

    /// A constant with `lane` in each lane.
    fn constant(self, mut lane: impl FnMut() -> String) -> String {
        let Some(lanes) = self.lanes else { return lane() };
        format!("<{}>", (0..lanes).map(|_| format!("i{} {}", self.bits, lane())).collect::<Vec<_>>().join(", "))
    }

    /// `value` in every lane, wrapped to the width.
    fn splat(self, value: impl Into<i128>) -> String {
        let unused = 128u32.saturating_sub(self.bits);
        let value = value.into() << unused >> unused;
        self.constant(|| value.to_string())
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lanes {
            Some(lanes) => write!(f, "<{lanes} x i{}>", self.bits),
            None => write!(f, "i{}", self.bits),
        }
    }
}

#[derive(Clone)]
struct Signature {
    result: Type,
    /// Each with its attribute, if any.
    params: Vec<(Type, &'static str)>,
}

#[derive(Default)]
struct Generator {
    random: Rng,
    text: String,
    names: u32,
    block: String,
    /// The values in scope.
    values: Vec<(Type, String)>,
    /// The types that the current function prefers, so that its values meet without casts.
    favourites: Vec<Type>,
    functions: Vec<Signature>,
    /// How many more calls the current function may make, which bounds the running time.
    calls_left: u32,
}

/// Adds an instruction, and gives the name of its result.
macro_rules! value {
    ($self:ident, $($format:tt)*) => {{
        let (instruction, name) = (format!($($format)*), $self.name("%v"));
        $self.text += &format!("  {name} = {instruction}\n");
        name
    }};
}

/// Adds an instruction that has no result.
macro_rules! effect {
    ($self:ident, $($format:tt)*) => {{
        let instruction = format!($($format)*);
        $self.text += &format!("  {instruction}\n");
    }};
}

/// Choices.
impl Generator {
    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.u32(..choices.len() as u32) as usize].clone()
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    fn width(&mut self) -> u32 {
        match self.random.u32(..20) {
            0..13 => self.pick(&[8, 16, 32, 32, 32, 64, 64]),
            13..16 => self.random.u32(1..=64),
            16..19 => self.pick(&[1, 24, 31, 33, 48, 63, 65, 96, 128, 128, 256]),
            _ => self.random.u32(65..=256),
        }
    }

    fn fresh_type(&mut self) -> Type {
        if self.one_in(10) {
            return Type {
                bits: self.pick(&[1, 7, 8, 8, 16, 16, 32, 32, 64]),
                lanes: Some(self.pick(&[1, 2, 2, 3, 4, 8])),
            };
        }
        int(self.width())
    }

    fn any_type(&mut self) -> Type {
        if self.one_in(4) { self.fresh_type() } else { self.pick(&self.favourites.clone()) }
    }

    /// Mostly the numbers that rules and immediate fields treat specially.
    fn number(&mut self, bits: u32) -> i128 {
        let reach = bits.min(127);
        let bit = 1i128 << self.random.u32(..reach);
        let number = match self.random.u32(..8) {
            0 | 1 => self.random.i128(-2..=17),
            2 => bit,
            3 => bit - 1,
            4 => (bit - 1) << self.random.u32(..reach),
            5 => (1 << self.pick(&[3, 5, 7, 8, 11, 12, 15, 16, 31, 32])) + self.random.i128(-1..=1),
            6 => 1 << (reach - 1),
            _ => self.random.i128(..),
        };
        if self.one_in(4) { !number } else { number }
    }

    fn constant(&mut self, ty: Type) -> String {
        if self.one_in(2) {
            return ty.splat(self.number(ty.bits));
        }
        ty.constant(|| int(ty.bits).splat(self.number(ty.bits)))
    }
}

/// Expressions. Each is a tree, so that most values have the one use that rules like, with shared values as leaves.
impl Generator {
    fn expression(&mut self, ty: Type, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1).filter(|_| !self.one_in(8)) else { return self.leaf(ty) };
        match self.random.u32(..24) {
            0..12 if ty.bits == 1 && self.one_in(2) => self.comparison(ty, depth),
            0..7 => {
                let op = self.pick(&["add", "sub", "mul", "and", "and", "or", "xor"]);
                let mut operands = [self.expression(ty, depth), self.operand(ty, depth)];
                operands.rotate_left(self.one_in(5).into());
                value!(self, "{op} {ty} {}, {}", operands[0], operands[1])
            }
            7..10 => {
                let (op, value, amount) =
                    (self.pick(&["shl", "lshr", "ashr"]), self.operand(ty, depth), self.amount(ty, depth));
                value!(self, "{op} {ty} {value}, {amount}")
            }
            10 => self.rotate(ty, depth),
            11 => self.single_bit(ty, depth),
            12 => self.division(ty, depth),
            13 | 14 => {
                let flag = if self.one_in(3) { int(1) } else { ty.with_bits(1) };
                let (condition, a, b) =
                    (self.comparison(flag, depth), self.operand(ty, depth), self.operand(ty, depth));
                value!(self, "select {flag} {condition}, {ty} {a}, {ty} {b}")
            }
            15..18 => {
                let from = ty.with_bits(if self.one_in(4) {
                    1
                } else {
                    self.any_type().bits.min(256 / ty.lanes.unwrap_or(1))
                });
                let value = self.expression(from, depth);
                self.resize(from, &value, ty)
            }
            18 | 19 => self.intrinsic(ty, depth),
            20 => self.promising(ty, depth),
            21 if ty.lanes.is_none() && ty.bits <= 64 && self.one_in(2) => self.through_float(ty, depth),
            21 | 22 if ty.lanes.is_some() || ty.bits <= 64 && self.one_in(3) => self.across_lanes(ty, depth),
            _ => self.load(ty, depth),
        }
    }

    fn operand(&mut self, ty: Type, depth: u32) -> String {
        if self.random.u32(..5) < 2 { self.constant(ty) } else { self.expression(ty, depth) }
    }

    fn leaf(&mut self, ty: Type) -> String {
        let alike: Vec<_> = self.values.iter().filter(|(other, _)| *other == ty).cloned().collect();
        let candidates = if alike.is_empty() || self.one_in(8) { self.values.clone() } else { alike };
        let (from, value) = self.pick(&candidates);
        if from.lanes == ty.lanes {
            return self.resize(from, &value, ty);
        }
        let (from_whole, whole) = (int(from.total_bits()), int(ty.total_bits()));
        let value = self.bitcast(from, &value, from_whole);
        let value = self.resize(from_whole, &value, whole);
        self.bitcast(whole, &value, ty)
    }

    fn bitcast(&mut self, from: Type, value: &str, to: Type) -> String {
        if from == to { value.into() } else { value!(self, "bitcast {from} {value} to {to}") }
    }

    fn resize(&mut self, from: Type, value: &str, to: Type) -> String {
        let op = if from.bits > to.bits { "trunc" } else { self.pick(&["zext", "sext"]) };
        if from == to { value.into() } else { value!(self, "{op} {from} {value} to {to}") }
    }

    /// `flag` is made of `i1`s.
    fn comparison(&mut self, flag: Type, depth: u32) -> String {
        let ty = flag.with_bits(self.any_type().bits.min(256 / flag.lanes.unwrap_or(1)));
        let predicate = self.pick(&["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]);
        let (mut a, mut b) = (self.expression(ty, depth), self.operand(ty, depth));
        // Whole random values are never equal.
        if matches!(predicate, "eq" | "ne") && !self.one_in(4) {
            let mask = 3 << self.random.u32(..ty.bits.min(120));
            (a, b) = (value!(self, "and {ty} {a}, {}", ty.splat(mask as i128)), ty.splat(self.pick(&[0i128, 0, mask])));
        }
        value!(self, "icmp {predicate} {ty} {a}, {b}")
    }

    /// Below the width.
    fn amount(&mut self, ty: Type, depth: u32) -> String {
        if ty.bits < 3 || self.random.u32(..5) < 3 {
            let edge = self.pick(&[1, 8, 16, 24, 31, 32, 33, 63, 64, ty.bits - 1]) % ty.bits;
            return ty.splat(if self.one_in(2) { edge } else { self.random.u32(..ty.bits) });
        }
        let value = self.expression(ty, depth);
        if self.one_in(6) {
            return value!(self, "urem {ty} {value}, {}", ty.splat(ty.bits));
        }
        let mask = ((1 << ty.bits.ilog2()) - 1) >> u32::from(self.one_in(4));
        value!(self, "and {ty} {value}, {}", ty.splat(mask))
    }

    /// Or something that differs from a rotate in one detail.
    fn rotate(&mut self, ty: Type, depth: u32) -> String {
        let (value, bits) = (self.expression(ty, depth), ty.bits);
        let other = if self.one_in(5) { self.leaf(ty) } else { value.clone() };
        let error = u32::from(self.one_in(5));
        let mut amounts = if bits.is_power_of_two() && bits >= 8 && self.one_in(2) {
            let (count, mask) = (self.expression(ty, depth), (bits - 1) >> u32::from(self.one_in(8)));
            let negated = value!(self, "sub {ty} {}, {count}", ty.splat(self.pick(&[0, bits]) + error));
            [count, negated].map(|amount| value!(self, "and {ty} {amount}, {}", ty.splat(mask)))
        } else {
            let left = self.random.u32(..bits);
            [ty.splat(left), ty.splat((bits - left + error) % bits)]
        };
        amounts.rotate_left(self.one_in(2).into());
        let high = value!(self, "shl {ty} {value}, {}", amounts[0]);
        let low = value!(self, "{} {ty} {other}, {}", if self.one_in(8) { "ashr" } else { "lshr" }, amounts[1]);
        value!(self, "{} {ty} {high}, {low}", self.pick(&["or", "or", "or", "add", "xor"]))
    }

    /// Sets, clears, flips or keeps one bit, or those below it.
    fn single_bit(&mut self, ty: Type, depth: u32) -> String {
        let (value, amount) = (self.expression(ty, depth), self.amount(ty, depth));
        let mut mask = value!(self, "shl {ty} {}, {amount}", ty.splat(self.pick(&[1, 1, 1, -1, 3])));
        if self.one_in(2) {
            mask = value!(self, "{} {ty} {mask}, {}", self.pick(&["xor", "xor", "add"]), ty.splat(-1));
        }
        value!(self, "{} {ty} {value}, {mask}", self.pick(&["and", "and", "or", "xor"]))
    }

    /// The divisor is never 0, nor -1 if the division is signed.
    fn division(&mut self, ty: Type, depth: u32) -> String {
        let (op, dividend) = (self.pick(&["udiv", "sdiv", "urem", "srem"]), self.expression(ty, depth));
        if ty.bits < 3 {
            return dividend;
        }
        let divisor = if self.one_in(3) {
            let value = self.expression(ty, depth);
            let nonzero = value!(self, "or {ty} {value}, {}", ty.splat(2));
            value!(self, "and {ty} {nonzero}, {}", ty.splat(self.pick(&[-2, -5, 254])))
        } else {
            let number =
                if self.one_in(2) { self.pick(&[3, 5, 6, 7, 10, 100, 641, -3, -7]) } else { self.number(ty.bits) };
            ty.splat(if [0, -1].map(|bad| ty.splat(bad)).contains(&ty.splat(number)) { 3 } else { number })
        };
        value!(self, "{op} {ty} {dividend}, {divisor}")
    }

    /// An operation with a flag, on operands that keep its promise.
    fn promising(&mut self, ty: Type, depth: u32) -> String {
        let (a, b) = (self.expression(ty, depth), self.operand(ty, depth));
        if ty.bits < 4 {
            return a;
        }
        let (op, prepare, amount) = self.pick(&[
            ("add nuw nsw", "lshr", 2),
            ("add nsw", "ashr", 1),
            ("sub nsw", "ashr", 1),
            ("mul nuw", "lshr", ty.bits.div_ceil(2)),
            ("mul nsw", "ashr", ty.bits.div_ceil(2)),
            ("shl nuw", "lshr", 3),
            ("shl nsw", "ashr", 3),
            ("ashr exact", "shl", 3),
            ("or disjoint", "shl", ty.bits / 2),
        ]);
        let a = value!(self, "{prepare} {ty} {a}, {}", ty.splat(amount));
        let b = match op {
            "shl nuw" | "shl nsw" | "ashr exact" => ty.splat(self.random.u32(..=amount)),
            "or disjoint" => value!(self, "lshr {ty} {b}, {}", ty.splat(ty.bits - amount)),
            _ => value!(self, "{prepare} {ty} {b}, {}", ty.splat(amount)),
        };
        value!(self, "{op} {ty} {a}, {b}")
    }

    fn intrinsic(&mut self, ty: Type, depth: u32) -> String {
        let (a, suffix, sign) = (self.expression(ty, depth), ty.mangled(), self.pick(&["s", "u"]));
        let (name, rest) = match self.random.u32(..9) {
            0 => (self.pick(&["ctlz", "cttz", "abs"]).into(), ", i1 false".into()),
            1 if ty.bits.is_multiple_of(16) => ("bswap".into(), String::new()),
            1 | 2 => (self.pick(&["ctpop", "bitreverse"]).into(), String::new()),
            3 | 4 => {
                let (b, amount) =
                    (if self.one_in(2) { a.clone() } else { self.operand(ty, depth) }, self.operand(ty, depth));
                (self.pick(&["fshl", "fshr"]).into(), format!(", {ty} {b}, {ty} {amount}"))
            }
            5 => {
                let (op, b, flag) = (self.pick(&["add", "sub", "mul"]), self.operand(ty, depth), ty.with_bits(1));
                let pair =
                    value!(self, "call {{ {ty}, {flag} }} @llvm.{sign}{op}.with.overflow.{suffix}({ty} {a}, {ty} {b})");
                let [result, overflow] =
                    [0, 1].map(|index| value!(self, "extractvalue {{ {ty}, {flag} }} {pair}, {index}"));
                let overflow = self.resize(flag, &overflow, ty);
                return value!(self, "xor {ty} {result}, {overflow}");
            }
            6 if ty.bits > 1 && self.one_in(2) => {
                (format!("{sign}cmp.{suffix}"), format!(", {ty} {}", self.operand(ty, depth)))
            }
            6 if self.one_in(2) => (format!("{sign}shl.sat"), format!(", {ty} {}", self.amount(ty, depth))),
            _ => {
                let op = self.pick(&["min", "max", "add.sat", "sub.sat"]);
                (format!("{sign}{op}"), format!(", {ty} {}", self.operand(ty, depth)))
            }
        };
        value!(self, "call {ty} @llvm.{name}.{suffix}({ty} {a}{rest})")
    }

    /// The way back to an integer hides which NaN a target makes.
    fn through_float(&mut self, ty: Type, depth: u32) -> String {
        let (float, suffix) = self.pick(&[("float", "f32"), ("double", "f64")]);
        let [a, b] = [(); 2].map(|()| {
            let value = self.expression(ty, depth);
            value!(self, "{} {ty} {value} to {float}", self.pick(&["sitofp", "uitofp"]))
        });
        let result = value!(self, "{} {float} {a}, {b}", self.pick(&["fadd", "fsub", "fmul", "fdiv"]));
        if self.one_in(2) {
            let predicate =
                self.pick(&["oeq", "one", "olt", "ole", "ogt", "oge", "ord", "ueq", "une", "ult", "uge", "uno"]);
            let holds = value!(self, "fcmp {predicate} {float} {result}, {a}");
            return self.resize(int(1), &holds, ty);
        }
        value!(self, "call {ty} @llvm.fpto{}i.sat.{ty}.{suffix}({float} {result})", self.pick(&["s", "u"]))
    }

    fn across_lanes(&mut self, ty: Type, depth: u32) -> String {
        let lanes = self.pick(&[2, 4]);
        let source = Type { lanes: Some(lanes), ..ty };
        match ty.lanes {
            None if self.one_in(2) => {
                let op = self.pick(&["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"]);
                value!(
                    self,
                    "call {ty} @llvm.vector.reduce.{op}.{}({source} {})",
                    source.mangled(),
                    self.expression(source, depth)
                )
            }
            None => value!(
                self,
                "extractelement {source} {}, i32 {}",
                self.expression(source, depth),
                self.below(lanes, depth)
            ),
            Some(count) if self.one_in(2) => {
                let (vector, lane) = (self.expression(ty, depth), self.operand(int(ty.bits), depth));
                value!(self, "insertelement {ty} {vector}, i{} {lane}, i32 {}", ty.bits, self.below(count, depth))
            }
            Some(_) => {
                let (a, b) = (self.expression(source, depth), self.operand(source, depth));
                let mask = ty.with_bits(32).constant(|| self.random.u32(..2 * lanes).to_string());
                value!(self, "shufflevector {source} {a}, {source} {b}, {} {mask}", ty.with_bits(32))
            }
        }
    }

    /// An `i32` below `limit`.
    fn below(&mut self, limit: u32, depth: u32) -> String {
        if self.one_in(2) {
            return self.random.u32(..limit).to_string();
        }
        value!(self, "and i32 {}, {}", self.expression(int(32), depth), (1 << limit.ilog2()) - 1)
    }

    /// A pointer to `size` bytes, with an alignment that it may claim.
    fn address(&mut self, size: u32, depth: u32) -> (String, u32) {
        let (base, step) = (self.pick(&["@memory", "%local"]), self.pick(&[1, 2, 4, 4, 8, 8]));
        let index = self.below(((MEMORY - size) / step + 1).min(16), depth);
        let pointer = value!(self, "getelementptr inbounds [{step} x i8], ptr {base}, i32 {index}");
        (pointer, if self.one_in(5) { 1 } else { step })
    }

    /// Memory holds whole bytes, since the padding of any other type is unspecified.
    fn stored_type(ty: Type) -> Type {
        ty.with_bits(ty.bits.next_multiple_of(8))
    }

    fn load(&mut self, ty: Type, depth: u32) -> String {
        let stored = Self::stored_type(ty);
        let (pointer, align) = self.address(stored.total_bits() / 8, depth);
        let value = value!(
            self,
            "load {}{stored}, ptr {pointer}, align {align}",
            if self.one_in(10) { "volatile " } else { "" }
        );
        self.resize(stored, &value, ty)
    }
}

/// Statements and functions.
impl Generator {
    fn label(&mut self, block: &str) {
        self.text += &format!("{block}:\n");
        self.block = block.into();
    }

    /// `nesting` is how many more levels of control flow are allowed.
    fn statements(&mut self, count: u32, nesting: u32) {
        for _ in 0..count {
            match self.random.u32(..16) {
                0 | 1 if nesting > 0 => self.choice(nesting - 1),
                2 if nesting > 0 => self.repetition(nesting - 1),
                3 if self.calls_left > 0 && !self.functions.is_empty() => {
                    self.calls_left -= 1;
                    let callee = self.random.u32(..self.functions.len() as u32);
                    self.call(callee as usize, Self::operand);
                }
                4 | 5 => self.store(),
                6 => self.neighbouring_stores(),
                7 => self.bulk_memory(),
                _ => {
                    let ty = self.any_type();
                    let value = self.expression(ty, 3);
                    self.values.push((ty, value));
                }
            }
        }
    }

    fn store(&mut self) {
        let ty = self.any_type();
        let (value, stored) = (self.operand(ty, 2), Self::stored_type(ty));
        if ty != stored && ty.lanes.is_none() && self.one_in(2) {
            effect!(self, "store {ty} {value}, ptr %odd, align 4");
            let loaded = value!(self, "load {ty}, ptr %odd, align 4");
            return self.values.push((ty, loaded));
        }
        let (value, (pointer, align)) = (self.resize(ty, &value, stored), self.address(stored.total_bits() / 8, 1));
        effect!(self, "store {stored} {value}, ptr {pointer}, align {align}");
    }

    /// Constants, or the pieces of one value, which could mostly be merged into a wider store.
    fn neighbouring_stores(&mut self) {
        let (piece, count) =
            self.pick(&[(int(8), 2), (int(8), 4), (int(8), 8), (int(16), 2), (int(16), 4), (int(32), 2)]);
        let (whole, size) = (int(piece.bits * count), piece.bits / 8);
        let (source, is_swapped) = ((!self.one_in(3)).then(|| self.expression(whole, 1)), self.one_in(4));
        let (pointer, align) = self.address(size * count, 1);
        for index in 0..count {
            let position = if is_swapped { count - 1 - index } else { index };
            let value = match &source {
                Some(source) if !self.one_in(12) => {
                    let shifted = value!(self, "lshr {whole} {source}, {}", position * piece.bits);
                    value!(self, "trunc {whole} {shifted} to {piece}")
                }
                _ => self.constant(piece),
            };
            let address = value!(self, "getelementptr inbounds {piece}, ptr {pointer}, i32 {index}");
            effect!(
                self,
                "store {piece} {value}, ptr {address}, align {}",
                1 << (align | (index * size)).trailing_zeros()
            );
        }
    }

    fn bulk_memory(&mut self) {
        let limit = self.random.u32(1..=48);
        let (size, (to, align)) = (self.below(limit + 1, 1), self.address(limit, 1));
        if self.one_in(3) {
            let byte = self.operand(int(8), 1);
            return effect!(
                self,
                "call void @llvm.memset.p0.i32(ptr align {align} {to}, i8 {byte}, i32 {size}, i1 false)"
            );
        }
        let (from, from_align) = self.address(limit, 1);
        let mut copy = |name: &str, to: String, from: String| {
            effect!(self, "call void @llvm.{name}.p0.p0.i32(ptr {to}, ptr {from}, i32 {size}, i1 false)");
        };
        let (to, from) = (format!("align {align} {to}"), format!("align {from_align} {from}"));
        if limit.is_multiple_of(2) {
            return copy("memmove", to, from);
        }
        copy("memcpy", "align 4 %odd".into(), from);
        copy("memcpy", to, "align 4 %odd".into());
    }

    /// Runs some statements, and gives a value of each of `types`, in a scope of their own.
    fn scope(&mut self, types: &[Type], nesting: u32) -> Vec<String> {
        let (outer, count) = (self.values.len(), self.random.u32(..4));
        self.statements(count, nesting);
        let results = types.iter().map(|&ty| self.operand(ty, 2)).collect();
        self.observe(outer);
        results
    }

    fn phi_types(&mut self) -> Vec<Type> {
        (0..self.random.u32(1..4)).map(|_| self.any_type()).collect()
    }

    /// A branch or a switch. An arm may be empty, which makes its edge critical.
    fn choice(&mut self, nesting: u32) {
        let (types, join) = (self.phi_types(), self.name("join"));
        let mut arms: Vec<String> = (0..self.pick(&[2, 2, 2, 3, 5])).map(|_| self.name("arm")).collect();
        let mut incoming = Vec::new();
        let bypass = self.one_in(3).then(|| types.iter().map(|&ty| self.operand(ty, 1)).collect::<Vec<_>>());
        if let Some(values) = bypass {
            arms[0] = join.clone();
            incoming.push((self.block.clone(), values));
        }
        if let [a, b] = &arms[..] {
            effect!(self, "br i1 {}, label %{a}, label %{b}", self.comparison(int(1), 2));
        } else {
            self.switch(&arms[0], &arms[1..]);
        }
        for arm in arms.iter().filter(|&arm| *arm != join) {
            self.label(arm);
            let values = self.scope(&types, nesting);
            incoming.push((self.block.clone(), values));
            effect!(self, "br label %{join}");
        }
        self.label(&join);
        for (index, ty) in types.into_iter().enumerate() {
            let entries: Vec<_> =
                incoming.iter().map(|(block, values)| format!("[ {}, %{block} ]", values[index])).collect();
            let phi = value!(self, "phi {ty} {}", entries.join(", "));
            self.values.push((ty, phi));
        }
    }

    /// The value is one of 16, dense or sparse, and most of those have a case.
    fn switch(&mut self, default: &str, arms: &[String]) {
        let ty = int(self.width().max(8));
        let (first, stride) = (self.number(ty.bits.min(100)) >> 28, self.pick(&[1, 1, 2, 3, 1001]));
        let first = if self.one_in(2) { first } else { self.random.i128(-9..9) };
        let index = value!(self, "and {ty} {}, 15", self.expression(ty, 2));
        let scaled = value!(self, "mul {ty} {index}, {}", ty.splat(stride));
        let value = value!(self, "add {ty} {scaled}, {}", ty.splat(first));
        let (mut cases, rarity) = (String::new(), self.pick(&[1, 1, 2, 4]));
        for index in 0..15 {
            if self.one_in(rarity) {
                cases += &format!("    {ty} {}, label %{}\n", ty.splat(first + index * stride), self.pick(arms));
            }
        }
        effect!(self, "switch {ty} {value}, label %{default} [\n{cases}  ]");
    }

    /// A counted loop. Its phis may feed each other, and are still used after it.
    fn repetition(&mut self, nesting: u32) {
        let (types, counter) = (self.phi_types(), int(self.pick(&[8, 32, 32, 64])));
        let initial: Vec<_> = types.iter().map(|&ty| self.operand(ty, 1)).collect();
        let [header, latch, exit] = ["loop", "latch", "exit"].map(|prefix| self.name(prefix));
        let before = self.block.clone();
        effect!(self, "br label %{header}");
        self.label(&header);
        let count = value!(self, "phi {counter} [ 0, %{before} ], [ %{header}.count, %{latch} ]");
        self.values.push((counter, count.clone()));
        for (index, (&ty, initial)) in types.iter().zip(initial).enumerate() {
            let phi = value!(self, "phi {ty} [ {initial}, %{before} ], [ {{{header}.{index}}}, %{latch} ]");
            self.values.push((ty, phi));
        }
        let calls_left = std::mem::take(&mut self.calls_left);
        for (index, next) in self.scope(&types, nesting).into_iter().enumerate() {
            self.text = self.text.replace(&format!("{{{header}.{index}}}"), &next);
        }
        self.calls_left = calls_left;
        effect!(self, "br label %{latch}");
        self.label(&latch);
        effect!(self, "%{header}.count = add nuw nsw {counter} {count}, 1");
        let more = value!(
            self,
            "icmp {} {counter} %{header}.count, {}",
            self.pick(&["ne", "ult", "slt"]),
            self.random.u32(1..6)
        );
        effect!(self, "br i1 {more}, label %{header}, label %{exit}");
        self.label(&exit);
    }

    fn call(&mut self, callee: usize, argument: fn(&mut Self, Type, u32) -> String) {
        let Signature { result, params } = self.functions[callee].clone();
        let arguments: Vec<_> =
            params.iter().map(|&(ty, attribute)| format!("{ty} {attribute}{}", argument(self, ty, 1))).collect();
        let value = value!(self, "call {result} @f{callee}({})", arguments.join(", "));
        self.values.push((result, value));
    }

    /// Takes the values from `first` on out of scope, and adds most of them to the checksum.
    fn observe(&mut self, first: usize) {
        for (ty, value) in self.values.split_off(first) {
            if self.one_in(5) {
                continue;
            }
            let whole = int(ty.total_bits());
            let value = self.bitcast(ty, &value, whole);
            for shift in (0..whole.bits).step_by(64) {
                let part = if shift == 0 { value.clone() } else { value!(self, "lshr {whole} {value}, {shift}") };
                effect!(self, "call void @mix(i64 {})", self.resize(whole, &part, int(64)));
            }
        }
    }

    /// `%local` starts as a copy of `@memory`. `%odd` is scratch space.
    fn begin_function(&mut self, header: String) {
        self.text += &format!("\n{header} {{\n");
        self.label("entry");
        effect!(self, "%local = alloca [{MEMORY} x i8], align 8");
        effect!(self, "%odd = alloca [48 x i8], align 4");
        effect!(
            self,
            "call void @llvm.memcpy.p0.p0.i32(ptr align 8 %local, ptr align 8 @memory, i32 {MEMORY}, i1 false)"
        );
    }

    fn function(&mut self) {
        self.favourites = (0..3).map(|_| self.fresh_type()).collect();
        self.calls_left = 2;
        let (result, mut params, mut written) = (self.any_type(), Vec::new(), Vec::new());
        for _ in 0..self.pick(&[1, 2, 3, 4, 6, 9, 13]) {
            let (ty, name) = (self.any_type(), self.name("%a"));
            let attribute =
                if ty.lanes.is_none() && ty.bits <= 32 { self.pick(&["", "signext ", "zeroext "]) } else { "" };
            written.push(format!("{ty} {attribute}{name}"));
            params.push((ty, attribute));
            self.values.push((ty, name));
        }
        let goal = self.pick(&["", "", " optsize", " minsize optsize"]);
        self.begin_function(format!(
            "define {result} @f{}({}) nounwind{goal}",
            self.functions.len(),
            written.join(", ")
        ));
        let count = self.random.u32(2..12);
        self.statements(count, 2);
        let value = self.expression(result, 3);
        self.observe(params.len());
        self.values.clear();
        effect!(self, "call void @mix_memory(ptr %local, i32 {MEMORY})");
        effect!(self, "ret {result} {value}\n}}");
        self.functions.push(Signature { result, params });
    }

    fn main(&mut self) {
        self.begin_function("define i32 @main() nounwind".into());
        for callee in (0..3 * FUNCTIONS).map(|round| round % FUNCTIONS) {
            let seed = value!(self, "load i32, ptr @checksum, align 4");
            self.values = vec![(int(32), seed)];
            self.call(callee, |this, ty, _| if this.one_in(3) { this.constant(ty) } else { this.load(ty, 0) });
            self.observe(1);
            effect!(self, "call void @mix_memory(ptr @memory, i32 {MEMORY})");
            effect!(self, "call void @print()");
        }
        effect!(self, "ret i32 0\n}}");
    }
}
