//! Random loops over memory, for strength reduction and scheduling.
//!
//! The generator runs each loop in its head. So counters and indices may wrap, `nsw` and `nuw` stand only where they
//! hold, and every access is in bounds. All accesses go to one array, where they often overlap.

use std::fmt::Write;

use fastrand::Rng;

const FUNCTIONS: usize = 24;
/// How far apart the accesses through one address may be.
const SPAN: i128 = 1100;
const MEMORY: i128 = SPAN + 64;

/// `main` prints a letter for each function's result, and then some for the array.
pub fn program(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let contents: String = (0..MEMORY).map(|_| format!("\\{:02X}", random.u8(..))).collect();
    let mut text = format!("@memory = global [{MEMORY} x i8] c\"{contents}\", align 8\n{SUPPORT}");
    let mut calls = String::new();
    for number in 0..FUNCTIONS {
        let (function, arguments) = Loop::new(&mut random).finish(number);
        text += &function;
        writeln!(calls, "  %r{number} = call i32 @f{number}({arguments})\n  call void @show(i32 %r{number})").unwrap();
    }
    text + &format!("define i32 @main() {{\n{calls}  call void @show_memory(i32 {MEMORY})\n  ret i32 0\n}}\n")
}

const SUPPORT: &str = "declare i32 @putchar(i32)
define void @show(i32 %value) noinline {
  %rest = urem i32 %value, 53
  %letter = add i32 %rest, 64
  call i32 @putchar(i32 %letter)
  ret void
}
define void @show_memory(i32 %size) noinline optnone {
entry:
  br label %loop
loop:
  %at = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %address = getelementptr i8, ptr @memory, i32 %at
  %word = load i32, ptr %address
  %scaled = mul i32 %sum, 31
  %more = add i32 %scaled, %word
  %next = add i32 %at, 4
  %done = icmp eq i32 %next, %size
  br i1 %done, label %exit, label %loop
exit:
  %high = lshr i32 %more, 16
  call void @show(i32 %more)
  call void @show(i32 %high)
  ret void
}
";

/// An integer, and what it is on each turn, as a signed number.
#[derive(Clone)]
struct Series {
    name: String,
    bits: u32,
    values: Vec<i128>,
}

fn signed(value: i128, bits: u32) -> i128 {
    value << (128 - bits) >> (128 - bits)
}

fn unsigned(value: i128, bits: u32) -> i128 {
    value & ((1 << bits) - 1)
}

struct Loop<'a> {
    random: &'a mut Rng,
    turns: i128,
    names: u32,
    /// Each with its type and the argument for it.
    params: Vec<(String, String, String)>,
    phis: String,
    body: String,
    /// The latest of the values that the loads are summed in.
    sum: String,
    /// Pointers to a byte that the code after the loop may read.
    addresses: Vec<String>,
}

impl<'a> Loop<'a> {
    fn new(random: &'a mut Rng) -> Self {
        let (turns, (params, phis, body, addresses)) = (random.i128(1..9), Default::default());
        Self { random, turns, names: 0, params, phis, body, sum: "%sum".into(), addresses }
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.u32(..choices.len() as u32) as usize]
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn add(&mut self, instruction: String) -> String {
        let name = self.name();
        writeln!(self.body, "  {name} = {instruction}").unwrap();
        name
    }

    /// A constant, or a parameter that will be given it.
    fn invariant(&mut self, ty: &str, value: impl ToString) -> String {
        if self.random.bool() {
            return value.to_string();
        }
        let name = self.name();
        self.params.push((ty.into(), name.clone(), value.to_string()));
        name
    }

    fn number(&mut self, bits: u32, value: i128) -> String {
        self.invariant(&format!("i{bits}"), signed(value, bits))
    }

    /// The results of `op` with a constant, and mostly all the flags that they allow.
    fn apply(&mut self, op: &str, input: &Series, right: i128) -> (&'static str, Vec<i128>) {
        let exact = |left: i128, right: i128| match op {
            "add" => left + right,
            "sub" => left - right,
            "mul" => left.saturating_mul(right),
            _ => left << right,
        };
        let holds = |view: fn(i128, u32) -> i128| {
            let results = input.values.iter().map(|&left| exact(view(left, input.bits), view(right, input.bits)));
            results.into_iter().all(|result| result == view(result, input.bits))
        };
        let [nsw, nuw] = [holds(signed), holds(unsigned)].map(|holds| holds && self.random.u32(..8) > 0);
        let values = input.values.iter().map(|&left| signed(exact(left, right), input.bits)).collect();
        (["", " nsw", " nuw", " nuw nsw"][usize::from(nsw) + 2 * usize::from(nuw)], values)
    }

    /// A counter, its next value and its step. It often starts just short of wrapping.
    fn counter(&mut self) -> (Series, Series, i128) {
        let (bits, step) = (self.pick(&[8, 16, 32, 32, 32, 64, 64]), self.pick(&[1, 1, 1, -1, -1, 2, 4, -3]));
        let start = self.pick(&[0, 0, 20, 1 << (bits - 1)]) + self.pick(&[0, 0, 1, -3, 5, 9]);
        let values = (0..self.turns).map(|turn| signed(start + turn * step, bits)).collect();
        let now = Series { name: self.name(), bits, values };
        let (flags, values) = self.apply("add", &now, step);
        let amount = if self.random.u32(..6) == 0 { self.number(bits, step) } else { step.to_string() };
        let name = self.add(format!("add{flags} i{bits} {}, {amount}", now.name));
        let start = self.number(bits, start);
        writeln!(self.phis, "  {} = phi i{bits} [ {start}, %entry ], [ {name}, %latch ]", now.name).unwrap();
        (now, Series { name, bits, values }, step)
    }

    /// A phi that keeps its distance from `leader`, or nearly: with the same step, or as its value a turn ago.
    fn follower(&mut self, leader: &Series, step: i128) -> Series {
        let (name, bits, lags) = (self.name(), leader.bits, self.random.bool());
        let start = signed(leader.values[0] - step + self.pick(&[0, 0, 3]), bits);
        let next = if lags { leader.name.clone() } else { self.add(format!("add i{bits} {name}, {step}")) };
        writeln!(self.phis, "  {name} = phi i{bits} [ {start}, %entry ], [ {next}, %latch ]").unwrap();
        let value =
            |turn| if lags && turn > 0 { leader.values[turn as usize - 1] } else { signed(start + turn * step, bits) };
        Series { name, bits, values: (0..self.turns).map(value).collect() }
    }

    fn derive(&mut self, input: Series) -> Series {
        let (op, Series { name, bits, .. }) = (self.pick(&["add", "sub", "mul", "shl", "cast", "cast"]), &input);
        if op != "cast" {
            let right = if op == "shl" { self.pick(&[1, 2]) } else { self.pick(&[1, 3, -1, 7, -2]) };
            let ((flags, values), right) = (self.apply(op, &input, right), self.number(*bits, right));
            return Series { name: self.add(format!("{op}{flags} i{bits} {name}, {right}")), bits: *bits, values };
        }
        let to = if *bits == 64 { 32 } else { self.pick(&[2 * bits, 64]) };
        let all = |holds: fn(i128) -> bool| input.values.iter().copied().all(holds);
        let (cast, view): (_, fn(i128, u32) -> i128) = match (to > *bits, self.random.bool()) {
            (true, true) => ("sext", signed),
            (true, false) => (if all(|value| value >= 0) { "zext nneg" } else { "zext" }, unsigned),
            (false, true) if all(|value| value == signed(value, 32)) => ("trunc nsw", signed),
            (false, false) if all(|value| value == unsigned(value, 32)) => ("trunc nuw", signed),
            (false, _) => ("trunc", signed),
        };
        let values = input.values.iter().map(|&value| signed(view(value, *bits), to)).collect();
        Series { name: self.add(format!("{cast} i{bits} {name} to i{to}")), bits: to, values }
    }

    /// The array's start plus `offset`.
    fn base(&mut self, offset: i128) -> String {
        self.invariant("ptr", format!("getelementptr (i8, ptr @memory, i64 {})", signed(offset, 64)))
    }

    fn indexed_accesses(&mut self, counter: Series) {
        let index = (0..self.pick(&[0, 0, 1, 2, 3])).fold(counter, |index, _| self.derive(index));
        let bytes = self.pick(&[1, 2, 4, 4]);
        let offsets = || index.values.iter().map(|value| value * bytes);
        let (low, high) = (offsets().min().unwrap(), offsets().max().unwrap());
        if high - low <= SPAN {
            let margin = self.pick(&[0, 4, 8]);
            let base = self.base(margin - low);
            let address = self.add(format!("getelementptr i{}, ptr {base}, i{} {}", 8 * bytes, index.bits, index.name));
            self.accesses(address, bytes);
        }
    }

    /// A store that no turn reaches, so that its address need not be defined.
    fn skipped_access(&mut self, Series { name, bits, .. }: &Series) {
        let (never, store, rest) = (self.name(), self.name(), self.name());
        self.params.push(("i1".into(), never.clone(), "false".into()));
        writeln!(self.body, "  br i1 {never}, label {store}, label {rest}\n{}:", &store[1..]).unwrap();
        let base = self.pick(&["undef", "poison", "null"]);
        let address = self.add(format!("getelementptr i8, ptr {base}, i{bits} {name}"));
        writeln!(self.body, "  store i8 0, ptr {address}\n  br label {rest}\n{}:", &rest[1..]).unwrap();
    }

    /// A pointer that the loop steps, with a part of the step that is used by itself.
    fn stepped_accesses(&mut self) {
        let (pointer, step) = (self.name(), self.pick(&[4, 4, 8, 12, -4]));
        let part = self.add(format!("getelementptr i8, ptr {pointer}, i32 4"));
        let (next, start) = (self.name(), self.base(if step < 0 { 40 } else { 0 }));
        writeln!(self.phis, "  {pointer} = phi ptr [ {start}, %entry ], [ {next}, %latch ]").unwrap();
        self.accesses(pointer.clone(), 4);
        let is_there = self.add(format!("icmp eq ptr {part}, getelementptr (i8, ptr @memory, i32 20)"));
        self.absorb("i1", &is_there);
        self.addresses.push(part);
        self.maybe_split();
        if self.random.bool() {
            self.accesses(pointer.clone(), 4);
        }
        writeln!(self.body, "  {next} = getelementptr i8, ptr {pointer}, i32 {step}").unwrap();
    }

    fn accesses(&mut self, address: String, bytes: i128) {
        for _ in 0..self.pick(&[1, 1, 2, 4]) {
            let (ty, volatile) =
                (format!("i{}", 8 * self.pick(&[bytes, bytes, 1])), self.pick(&["", "", "", "", "volatile "]));
            let place = match self.pick(&[0, 0, 0, 1, 2, 4]) {
                0 => address.clone(),
                count => self.add(format!("getelementptr i8, ptr {address}, i32 {}", count * bytes)),
            };
            if self.random.u32(..3) == 0 {
                let cast = if ty == "i32" { "bitcast" } else { "trunc" };
                let value = self.add(format!("{cast} i32 {} to {ty}", self.sum));
                writeln!(self.body, "  store {volatile}{ty} {value}, ptr {place}").unwrap();
            } else {
                let value = self.add(format!("load {volatile}{ty}, ptr {place}"));
                self.absorb(&ty, &value);
            }
        }
        self.addresses.push(address);
    }

    fn absorb(&mut self, ty: &str, value: &str) {
        let cast = match ty {
            "i32" => "bitcast",
            "i64" => "trunc",
            _ => "sext",
        };
        let word = self.add(format!("{cast} {ty} {value} to i32"));
        let product = self.add(format!("mul i32 {word}, 77777"));
        let op = self.pick(&["add", "xor", "sub"]);
        if self.random.u32(..8) == 0 {
            // An insertion of a bit field, which some targets make in place.
            let both = self.add(format!("add i32 {product}, {}", self.sum));
            let (low, high) =
                (self.add(format!("and i32 {both}, 255")), self.add(format!("and i32 {}, -256", self.sum)));
            self.sum = self.add(format!("or i32 {low}, {high}"));
            return;
        }
        self.sum = self.add(format!("{op} i32 {product}, {}", self.sum));
    }

    fn maybe_split(&mut self) {
        if self.random.u32(..4) == 0 {
            let label = self.name();
            writeln!(self.body, "  br label {label}\n{}:", &label[1..]).unwrap();
        }
    }

    /// A condition that holds on every turn but the last. With `excess`, it holds for so many turns more.
    fn test(&mut self, tested: &Series, step: i128, excess: i128) -> String {
        let (Series { name, bits, values }, last) = (tested, *tested.values.last().unwrap());
        let is_monotonic = excess == 0 && values.windows(2).all(|pair| pair[1] == pair[0] + step);
        let predicate = match self.random.u32(..4) {
            0 if is_monotonic && step > 0 => "slt",
            0 if is_monotonic && last >= 0 => "samesign ugt",
            0 if is_monotonic => "sgt",
            _ => "ne",
        };
        let bound = self.number(*bits, last + excess * step);
        self.add(format!("icmp {predicate} i{bits} {name}, {bound}"))
    }

    /// The function, and the arguments for it.
    fn finish(mut self, number: usize) -> (String, String) {
        let counters: Vec<_> = (0..self.pick(&[1, 1, 2])).map(|_| self.counter()).collect();
        for _ in 0..self.pick(&[0, 1, 1, 2, 3]) {
            let (now, next, step) = &counters[self.random.u32(..counters.len() as u32) as usize];
            match self.random.u32(..7) {
                6 => self.skipped_access(now),
                0 => self.stepped_accesses(),
                1 => self.indexed_accesses(next.clone()),
                2 => {
                    let follower = self.follower(now, *step);
                    self.indexed_accesses(follower);
                }
                _ => self.indexed_accesses(now.clone()),
            }
            self.maybe_split();
        }
        let (now, next, step) = &counters[0];
        // A bound so far off that a pointer which was made to match it would wrap around, and meet it too soon.
        let leaves_early = self.turns > 2 && step.abs() == 1 && self.random.u32(..4) == 0;
        if leaves_early {
            let (other, _, step) = self.counter();
            let stays = self.test(&other, step, 0);
            writeln!(self.body, "  br i1 {stays}, label %later, label %exit\nlater:").unwrap();
        }
        self.body += "  br label %latch\nlatch:\n";
        let tested = if self.random.u32(..3) == 0 { now } else { next };
        let stays = self.test(tested, *step, if leaves_early { (1 << (now.bits - 2)) - 2 } else { 0 });
        writeln!(self.body, "  br i1 {stays}, label %loop, label %exit\nexit:").unwrap();
        writeln!(self.phis, "  %sum = phi i32 [ 1, %entry ], [ {}, %latch ]", self.sum).unwrap();

        for address in std::mem::take(&mut self.addresses) {
            if self.random.u32(..3) == 0 {
                let byte = self.add(format!("load i8, ptr {address}"));
                self.absorb("i8", &byte);
            }
        }
        for series in counters.iter().flat_map(|(now, next, _)| [now, next]) {
            if self.random.u32(..6) == 0 {
                self.absorb(&format!("i{}", series.bits), &series.name);
            }
        }
        let goal = self.pick(&["", "", "", " optsize", " minsize optsize"]);
        let Self { params, phis, body, sum, .. } = &self;
        let (names, values): (Vec<_>, Vec<_>) =
            params.iter().map(|(ty, name, value)| (format!("{ty} {name}"), format!("{ty} {value}"))).unzip();
        let header = format!("define i32 @f{number}({}) noinline{goal}", names.join(", "));
        // A latch that is only a label is part of the block before it.
        let text = format!("{header} {{\nentry:\n  br label %loop\nloop:\n{phis}{body}  ret i32 {sum}\n}}\n");
        let is_one_block = text.matches(":\n").count() == 4 && self.random.u32(..4) > 0;
        let joined = || text.replace("  br label %latch\nlatch:\n", "").replace("%latch", "%loop");
        (if is_one_block { joined() } else { text }, values.join(", "))
    }
}
