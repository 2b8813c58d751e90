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

define internal void @mix(i64 %value) noinline nounwind {
  %old = load i64, ptr @checksum, align 4
  %sum = xor i64 %old, %value
  %product = mul i64 %sum, -7046029254386353131
  %high = lshr i64 %product, 29
  %new = xor i64 %product, %high
  store i64 %new, ptr @checksum, align 4
  ret void
}

define dso_local void @mix_memory(ptr %start, i32 %size) noinline nounwind {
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
    generator.define_small_globals();
    generator.define_leaves();
    (0..FUNCTIONS).for_each(|_| generator.function());
    generator.main();
    generator.text
}

/// The same with each lifetime marker on the variable itself, as LLVM 22 requires.
pub fn program_for_llvm(seed: u64) -> String {
    program(seed).replace(".view)", ")")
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
    /// Where in the text the current function can get another `alloca`.
    allocas_end: usize,
    /// The type of each `@gN`, and how many elements it has.
    small_globals: Vec<(Type, u32)>,
    leaves: u32,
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

// After the macros, so that these can use them.
mod data;
mod expressions;
mod statements;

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
