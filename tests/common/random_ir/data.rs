//! Statements that aim at shared stack slots, merged globals and the registers that a callee spares.

use super::{Generator, MEMORY, int};

const LEAVES: u32 = 4;

/// An `alloca` between its lifetime markers.
struct Variable {
    name: String,
    size: u32,
}

impl Generator {
    /// Lifetimes that follow one another, nest or overlap in part, with any statements in between.
    pub(super) fn scoped_variables(&mut self, nesting: u32) {
        let mut alive = Vec::new();
        for _ in 0..self.random.u32(1..4) {
            alive.push(self.begin_variable());
            let count = self.random.u32(..3);
            self.statements(count, nesting);
            if self.one_in(2) {
                let variable = alive.swap_remove(self.random.usize(..alive.len()));
                self.end_variable(&variable);
            }
        }
        alive.iter().for_each(|variable| self.end_variable(variable));
    }

    fn begin_variable(&mut self) -> Variable {
        let (name, size, align) = (self.name("%scoped"), 8 * self.random.u32(1..5), self.pick(&[8, 8, 8, 16, 32]));
        self.text.insert_str(self.allocas_end, &format!("  {name} = alloca [{size} x i8], align {align}\n"));
        // Older front ends mark a pointer to the variable.
        let marked = if self.one_in(4) { format!("{name}.view") } else { name.clone() };
        if marked != name {
            effect!(self, "{marked} = getelementptr i8, ptr {name}, i32 0");
        }
        effect!(self, "call void @llvm.lifetime.start.p0(ptr {marked})");
        for offset in (0..size).step_by(8) {
            let address = value!(self, "getelementptr i8, ptr {name}, i32 {offset}");
            effect!(self, "store i64 {}, ptr {address}, align 8", self.operand(int(64), 0));
        }
        Variable { name, size }
    }

    /// Some lifetimes end on one path only, or never.
    fn end_variable(&mut self, Variable { name, size }: &Variable) {
        if self.one_in(2) {
            effect!(self, "call void @mix_memory(ptr {name}, i32 {size})");
        } else {
            let loaded = value!(self, "load i64, ptr {name}, align 8");
            self.values.push((int(64), loaded));
        }
        match self.random.u32(..8) {
            0 => {}
            1 => {
                let [ending, join] = ["ending", "join"].map(|prefix| self.name(prefix));
                effect!(self, "br i1 {}, label %{ending}, label %{join}", self.operand(int(1), 1));
                self.label(&ending);
                effect!(self, "call void @llvm.lifetime.end.p0(ptr {name})");
                effect!(self, "br label %{join}");
                self.label(&join);
            }
            _ => effect!(self, "call void @llvm.lifetime.end.p0(ptr {name})"),
        }
    }

    pub(super) fn define_small_globals(&mut self) {
        for number in 0..self.pick(&[4, 12, 40]) {
            let (ty, count) = (int(self.pick(&[8, 8, 16, 32, 32, 64])), self.pick(&[1, 1, 1, 1, 2, 3, 9]));
            let linkage = self.pick(&["", "dso_local ", "dso_local ", "internal ", "internal ", "private ", "weak "]);
            let elements: Vec<_> = (0..count).map(|_| format!("{ty} {}", self.constant(ty))).collect();
            let contents = if self.one_in(3) { format!("[{}]", elements.join(", ")) } else { "zeroinitializer".into() };
            let align = ty.bits / 8 * self.pick(&[1, 1, 1, 1, 4]);
            self.text += &format!("@g{number} = {linkage}global [{count} x {ty}] {contents}, align {align}\n");
            self.small_globals.push((ty, count));
        }
        self.define_mix_of_small_globals();
    }

    /// Loads and stores of a few, at fixed places, at computed ones and through a choice of addresses.
    pub(super) fn small_globals(&mut self) {
        for _ in 0..self.random.u32(1..4) {
            let number = self.random.usize(..self.small_globals.len());
            let (ty, count) = self.small_globals[number];
            let fixed = format!("getelementptr ({ty}, ptr @g{number}, i32 {})", self.random.u32(..count));
            let address = match self.random.u32(..6) {
                0 => value!(self, "getelementptr {ty}, ptr @g{number}, i32 {}", self.below(count, 1)),
                1 => {
                    let other = self.small_globals.iter().position(|other| other.0 == ty).unwrap_or(number);
                    value!(self, "select i1 {}, ptr {fixed}, ptr @g{other}", self.operand(int(1), 1))
                }
                _ => fixed,
            };
            if self.one_in(2) {
                effect!(self, "store {ty} {}, ptr {address}, align {}", self.operand(ty, 1), ty.bits / 8);
            } else {
                let loaded = value!(self, "load {ty}, ptr {address}, align {}", ty.bits / 8);
                self.values.push((ty, loaded));
            }
        }
    }

    fn define_mix_of_small_globals(&mut self) {
        self.text += "\ndefine void @mix_small_globals() nounwind {\n";
        for (number, (ty, count)) in self.small_globals.clone().into_iter().enumerate() {
            let last = format!("getelementptr ({ty}, ptr @g{number}, i32 {})", count - 1);
            let loaded = value!(self, "load {ty}, ptr {last}, align {}", ty.bits / 8);
            effect!(self, "call void @mix(i64 {})", self.resize(ty, &loaded, int(64)));
        }
        effect!(self, "ret void\n}}");
    }

    /// Short functions that leave some registers alone. Each may call an earlier one, perhaps as its last act.
    pub(super) fn define_leaves(&mut self) {
        self.favourites = vec![int(32)];
        while self.leaves < LEAVES {
            let (linkage, goal) = (self.pick(&["internal", "dso_local"]), self.pick(&["", " minsize optsize"]));
            self.text += &format!("\ndefine {linkage} i32 @leaf{}(i32 %x, i32 %y) nounwind{goal} {{\n", self.leaves);
            self.label("entry");
            effect!(self, "%local = getelementptr [{MEMORY} x i8], ptr @memory, i32 0");
            self.values = ["%x", "%y"].map(|name| (int(32), name.into())).into();
            let depth = self.random.u32(1..4);
            let mut result = self.expression(int(32), depth);
            if self.leaves > 0 && self.one_in(2) {
                let (kind, callee) = (self.pick(&["", "tail "]), self.random.u32(..self.leaves));
                result = value!(self, "{kind}call i32 @leaf{callee}(i32 {result}, i32 %x)");
            }
            if self.one_in(2) {
                result = value!(self, "xor i32 {result}, %y");
            }
            effect!(self, "ret i32 {result}\n}}");
            self.leaves += 1;
        }
        self.values.clear();
    }

    /// With up to more values live across the call than there are registers.
    pub(super) fn call_leaf(&mut self) {
        let kept: Vec<_> = (0..self.pick(&[0, 2, 5, 12, 26])).map(|_| self.load(int(32), 0)).collect();
        let (callee, first, second) = (self.random.u32(..LEAVES), self.operand(int(32), 1), self.operand(int(32), 0));
        let mut sum = value!(self, "call i32 @leaf{callee}(i32 {first}, i32 {second})");
        for (index, value) in kept.into_iter().enumerate() {
            sum = value!(self, "{} i32 {sum}, {value}", ["add", "xor"][index % 2]);
        }
        self.values.push((int(32), sum));
    }
}
