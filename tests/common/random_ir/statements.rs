//! Statements and functions.

use super::{FUNCTIONS, Generator, MEMORY, Signature, Type, int};

impl Generator {
    pub(super) fn label(&mut self, block: &str) {
        self.text += &format!("{block}:\n");
        self.block = block.into();
    }

    /// `nesting` is how many more levels of control flow are allowed.
    pub(super) fn statements(&mut self, count: u32, nesting: u32) {
        for _ in 0..count {
            match self.random.u32(..20) {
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
                16 if nesting > 0 => self.scoped_variables(nesting - 1),
                17 | 18 => self.small_globals(),
                19 => self.call_leaf(),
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
        self.allocas_end = self.text.len();
        effect!(
            self,
            "call void @llvm.memcpy.p0.p0.i32(ptr align 8 %local, ptr align 8 @memory, i32 {MEMORY}, i1 false)"
        );
    }

    pub(super) fn function(&mut self) {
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

    pub(super) fn main(&mut self) {
        self.begin_function("define i32 @main() nounwind".into());
        for callee in (0..3 * FUNCTIONS).map(|round| round % FUNCTIONS) {
            let seed = value!(self, "load i32, ptr @checksum, align 4");
            self.values = vec![(int(32), seed)];
            self.call(callee, |this, ty, _| if this.one_in(3) { this.constant(ty) } else { this.load(ty, 0) });
            self.observe(1);
            effect!(self, "call void @mix_memory(ptr @memory, i32 {MEMORY})");
            effect!(self, "call void @mix_small_globals()");
            effect!(self, "call void @print()");
        }
        effect!(self, "ret i32 0\n}}");
    }
}
