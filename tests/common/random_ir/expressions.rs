//! Expressions. Each is a tree, so that most values have the one use that rules like, with shared values as leaves.

use super::{Generator, MEMORY, Type, int};

impl Generator {
    pub(super) fn expression(&mut self, ty: Type, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1).filter(|_| !self.one_in(8)) else { return self.leaf(ty) };
        match self.random.u32(..27) {
            24.. if ty.bits >= 4 => self.idiom(ty, depth),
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
            23 if self.one_in(2) => self.repeated_accesses(ty, depth),
            _ => self.load(ty, depth),
        }
    }

    pub(super) fn operand(&mut self, ty: Type, depth: u32) -> String {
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

    pub(super) fn bitcast(&mut self, from: Type, value: &str, to: Type) -> String {
        if from == to { value.into() } else { value!(self, "bitcast {from} {value} to {to}") }
    }

    pub(super) fn resize(&mut self, from: Type, value: &str, to: Type) -> String {
        let op = if from.bits > to.bits { "trunc" } else { self.pick(&["zext", "sext"]) };
        if from == to { value.into() } else { value!(self, "{op} {from} {value} to {to}") }
    }

    /// `flag` is made of `i1`s.
    pub(super) fn comparison(&mut self, flag: Type, depth: u32) -> String {
        let ty = flag.with_bits(self.any_type().bits.min(256 / flag.lanes.unwrap_or(1)));
        let predicate = self.pick(&["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]);
        let (mut a, mut b) = (self.expression(ty, depth), self.operand(ty, depth));
        // Whole random values are never equal.
        if matches!(predicate, "eq" | "ne") && !self.one_in(4) {
            let mask = 3 << self.random.u32(..ty.bits.min(120));
            (a, b) = (value!(self, "and {ty} {a}, {}", ty.splat(mask)), ty.splat(self.pick(&[0i128, 0, mask])));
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

    /// The shapes that have rules of their own, and their near misses.
    fn idiom(&mut self, ty: Type, depth: u32) -> String {
        let (a, b, suffix) = (self.expression(ty, depth), self.operand(ty, depth), ty.mangled());
        let any_order = ["eq", "ne", "ult", "ule", "ugt", "uge"];
        let truth = match self.random.u32(..15) {
            0 | 1 => {
                let (name, rest) =
                    self.pick(&[("ctpop", ""), ("ctpop", ""), ("cttz", ", i1 false"), ("ctlz", ", i1 false")]);
                // Few bits, since whole random values all have about the same counts.
                let few = (self.pick(&[1, 3, 0x11, 0x101]) as i128) << self.random.u32(..ty.bits.min(110));
                let sparse = value!(self, "and {ty} {a}, {}", ty.splat(self.pick(&[few, few, -1])));
                let count = value!(self, "call {ty} @llvm.{name}.{suffix}({ty} {sparse}{rest})");
                if self.one_in(2) {
                    let (op, constant) = self.pick(&[("and", 1), ("lshr", 3), ("lshr", ty.bits.ilog2())]);
                    return value!(self, "{op} {ty} {count}, {}", ty.splat(constant));
                }
                value!(
                    self,
                    "icmp {} {ty} {count}, {}",
                    self.pick(&any_order),
                    ty.splat(self.pick(&[0, 1, 2, ty.bits]))
                )
            }
            2 => {
                let (op, divisor) = (self.pick(&["urem", "srem"]), self.pick(&[2, 3, 4, 5, 6, 7, 10, 12, -3, -6]));
                let remainder = value!(self, "{op} {ty} {a}, {}", ty.splat(divisor));
                value!(self, "icmp {} {ty} {remainder}, {}", self.pick(&["eq", "ne"]), ty.splat(0))
            }
            3 => {
                let (sign, odd) = (self.pick(&["s", "u"]), value!(self, "or {ty} {b}, {}", ty.splat(2)));
                let divisor = value!(self, "and {ty} {odd}, {}", ty.splat(-2));
                let mut ops = ["div", "rem"];
                ops.rotate_left(self.one_in(2).into());
                let [first, second] = ops.map(|op| value!(self, "{sign}{op} {ty} {a}, {divisor}"));
                return value!(self, "sub {ty} {first}, {second}");
            }
            4 => {
                let moved = value!(self, "add {ty} {a}, {}", self.constant(ty));
                value!(self, "icmp {} {ty} {moved}, {}", self.pick(&any_order), self.constant(ty))
            }
            5 => {
                let (predicate, against) = (self.pick(&["eq", "ne", "slt", "sgt"]), ty.splat(self.pick(&[0, -1])));
                let [first, second] = [a, b].map(|it| value!(self, "icmp {predicate} {ty} {it}, {against}"));
                value!(self, "{} {} {first}, {second}", self.pick(&["and", "or"]), ty.with_bits(1))
            }
            6 => {
                let (inner, shared) = (self.pick(&["and", "or", "shl", "lshr", "ashr"]), self.amount(ty, depth));
                let [first, second] = [a, b].map(|it| value!(self, "{inner} {ty} {it}, {shared}"));
                return value!(self, "{} {ty} {first}, {second}", self.pick(&["and", "or", "xor"]));
            }
            7 => {
                let result = value!(self, "{} {ty} {a}, {b}", self.pick(&["add", "sub"]));
                let predicate = self.pick(&["ult", "uge", "ugt", "slt", "sge", "sgt"]);
                value!(self, "icmp {predicate} {ty} {result}, {}", self.pick(&[a, b]))
            }
            8 => {
                let b = if self.one_in(2) { ty.splat(0) } else { b };
                let (forth, back) = (value!(self, "sub {ty} {a}, {b}"), value!(self, "sub {ty} {b}, {a}"));
                let order = value!(self, "icmp {} {ty} {a}, {b}", self.pick(&["sgt", "sge", "slt", "ugt"]));
                return value!(self, "select {} {order}, {ty} {forth}, {ty} {back}", ty.with_bits(1));
            }
            9 => {
                let bit = value!(self, "shl {ty} {}, {}", ty.splat(1), self.amount(ty, depth));
                if self.one_in(2) {
                    return value!(self, "{} {ty} {a}, {bit}", self.pick(&["udiv", "urem"]));
                }
                let tested = value!(self, "and {ty} {bit}, {a}");
                value!(self, "icmp {} {ty} {tested}, {}", self.pick(&["eq", "ne"]), ty.splat(0))
            }
            10 => {
                let mask = value!(self, "call {ty} @llvm.fshl.{suffix}({ty} {0}, {ty} {0}, {ty} {b})", ty.splat(-2));
                return value!(self, "and {ty} {a}, {mask}");
            }
            11 => {
                let (predicate, against) = self.pick(&[("slt", 0), ("sgt", -1), ("sgt", 0)]);
                let sign = value!(self, "icmp {predicate} {ty} {a}, {}", ty.splat(against));
                let mut arms = [self.pick(&[a, b]), ty.splat(self.pick(&[0, -1]))];
                arms.rotate_left(self.one_in(2).into());
                return value!(self, "select {} {sign}, {ty} {}, {ty} {}", ty.with_bits(1), arms[0], arms[1]);
            }
            12 if ty.bits.is_multiple_of(16) => {
                let (pointer, align) = self.address(ty.total_bits() / 8, 0);
                let (align, swapped) =
                    (self.pick(&[1, align]), value!(self, "call {ty} @llvm.bswap.{suffix}({ty} {a})"));
                let old = value!(self, "load {ty}, ptr {pointer}, align {align}");
                effect!(self, "store {ty} {swapped}, ptr {pointer}, align {align}");
                return value!(self, "call {ty} @llvm.bswap.{suffix}({ty} {old})");
            }
            13 => {
                self.copy_in_pieces();
                return a;
            }
            _ => {
                let [first, second] = [(); 2].map(|()| self.load(ty, 0));
                value!(self, "icmp {} {ty} {first}, {second}", self.pick(&["eq", "ne"]))
            }
        };
        self.resize(ty.with_bits(1), &truth, ty)
    }

    /// Two neighbouring loads and their stores, which may overlap them, with the second load before or after the first store.
    fn copy_in_pieces(&mut self) {
        let piece = int(self.pick(&[8, 16, 32]));
        let ends = [(); 2].map(|()| self.address(piece.bits / 4, 0));
        let [from, to] = ends.map(|(pointer, align)| {
            let next = value!(self, "getelementptr inbounds {piece}, ptr {pointer}, i32 1");
            [(pointer, align), (next, align.min(piece.bits / 8))]
        });
        for batch in self.pick(&[&[&[0, 1][..]][..], &[&[1, 0]], &[&[0], &[1]]]) {
            let load = |&at: &usize| value!(self, "load {piece}, ptr {}, align {}", from[at].0, from[at].1);
            let values: Vec<_> = batch.iter().map(load).collect();
            for (&at, value) in batch.iter().zip(values) {
                effect!(self, "store {piece} {value}, ptr {}, align {}", to[at].0, to[at].1);
            }
        }
    }

    /// Loads and stores at a few places that may overlap. What is stored is often what was loaded.
    fn repeated_accesses(&mut self, ty: Type, depth: u32) -> String {
        let stored = Self::stored_type(ty);
        let size = stored.total_bits() / 8;
        let (first, other) = (self.address(2 * size, depth), self.address(size, 0));
        let step = self.pick(&[1, size / 2, size]);
        let near = value!(self, "getelementptr inbounds i8, ptr {}, i32 {step}", first.0);
        let places = [first.clone(), first.clone(), (near, 1 << (first.1 | step).trailing_zeros()), other];
        let mut values = vec![self.operand(stored, depth)];
        for _ in 0..self.random.u32(2..7) {
            let ((pointer, align), volatile) = (self.pick(&places), if self.one_in(12) { "volatile " } else { "" });
            match self.random.u32(..7) {
                0..3 => values.push(value!(self, "load {volatile}{stored}, ptr {pointer}, align {align}")),
                3 => effect!(self, "store i8 {}, ptr {pointer}", self.constant(int(8))),
                _ => effect!(self, "store {volatile}{stored} {}, ptr {pointer}, align {align}", self.pick(&values)),
            }
        }
        let sum = values.into_iter().reduce(|sum, next| value!(self, "add {stored} {sum}, {next}"));
        self.resize(stored, &sum.expect("there is a first value"), ty)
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
            let other = self.pick(&[&a[..], &a, "0.0", "-0.0", "1.0", "0x7FF0000000000000"]);
            let holds = value!(self, "fcmp {predicate} {float} {result}, {other}");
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
    pub(super) fn below(&mut self, limit: u32, depth: u32) -> String {
        if self.one_in(2) {
            return self.random.u32(..limit).to_string();
        }
        value!(self, "and i32 {}, {}", self.expression(int(32), depth), (1 << limit.ilog2()) - 1)
    }

    /// A pointer to `size` bytes, with an alignment that it may claim.
    pub(super) fn address(&mut self, size: u32, depth: u32) -> (String, u32) {
        let (base, step) = (self.pick(&["@memory", "%local"]), self.pick(&[1, 2, 4, 4, 8, 8]));
        let index = self.below(((MEMORY - size) / step + 1).min(16), depth);
        let pointer = value!(self, "getelementptr inbounds [{step} x i8], ptr {base}, i32 {index}");
        (pointer, if self.one_in(5) { 1 } else { step })
    }

    /// Memory holds whole bytes, since the padding of any other type is unspecified.
    pub(super) fn stored_type(ty: Type) -> Type {
        ty.with_bits(ty.bits.next_multiple_of(8))
    }

    pub(super) fn load(&mut self, ty: Type, depth: u32) -> String {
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
