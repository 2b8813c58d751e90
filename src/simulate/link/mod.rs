//! Links objects in memory: chooses a definition for each global symbol, and gives everything an address.

mod object;
mod relocate;

use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use self::object::{Area, Home, Object, Symbol};
use self::relocate::Relocator;
use super::Platform;
use super::library::{DESCRIPTOR_FUNCTION, Function};
use super::memory::{HEAP, IMPORTS_START, Memory, Named, from_bytes};
use crate::mc::{self, Format};
use crate::support::diagnostic::Diagnostic;
use crate::support::source::Source;

/// The addresses set aside for a symbol that nothing defines, so that an access to a member can still name it.
const UNDEFINED_SIZE: u64 = 0x1000;
/// Those for a function of the library, which short jumps should reach. No instruction needs more alignment.
const PROVIDED_SIZE: u64 = 16;
/// As in glibc, the first byte is zero, which no string can be copied over.
const STACK_GUARD: &str = ".byte 0, 0xc3, 0x9e, 0x71, 0x2b, 0xe8, 0x54, 0xa6";
const TABLE_SYMBOL: &str = "_GLOBAL_OFFSET_TABLE_";

/// An ELF object, with the name of the file that it comes from.
pub(crate) struct Input {
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
}

pub(super) struct Image {
    pub(super) memory: Memory,
    /// In the order they run.
    pub(super) constructors: Vec<u64>,
    /// The names in the code, with their addresses. The global ones come first.
    pub(super) labels: Vec<Named>,
    /// Where each function starts, in order.
    functions: Vec<Named>,
    pub(super) thread_pointer: u64,
}

impl Image {
    /// The start and the name of the function that holds `address`.
    pub(super) fn function_at(&self, address: u64) -> Option<(u64, &str)> {
        let before = &self.functions[..self.functions.partition_point(|function| function.0 <= address)];
        before.last().map(|(start, name)| (*start, &**name))
    }
}

/// What a global name stands for.
#[derive(Clone, Copy)]
enum Global {
    Undefined {
        is_weak: bool,
    },
    /// The positions of an object and of one of its symbols.
    Defined(usize, usize),
    Common {
        size: u64,
        align: u64,
    },
    /// The linker has given it this address.
    At(u64),
}

struct Linker<'a> {
    platform: Platform<'a>,
    objects: Vec<Object>,
    globals: IndexMap<String, Global, FxBuildHasher>,
    /// The names of the comdats so far.
    groups: FxHashSet<String>,
    /// The first address that has not been given out.
    end: u64,
}

pub(super) fn link(platform: Platform, inputs: &[Input]) -> Result<Image, Diagnostic> {
    let (objects, globals, groups) = Default::default();
    let mut linker = Linker { platform, objects, globals, groups, end: IMPORTS_START };
    inputs.iter().try_for_each(|input| linker.add(input))?;
    linker.add_runtime()?;
    linker.finish()
}

fn failure(name: &str, why: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("cannot load {name}: {why}"))
}

impl Linker<'_> {
    fn add(&mut self, Input { name, bytes }: &Input) -> Result<(), Diagnostic> {
        let mut object = Object::read(name, bytes, self.platform).map_err(|why| failure(name, why))?;
        let repeated = object.groups.iter().filter(|group| !self.groups.insert(group.0.clone()));
        for &number in repeated.flat_map(|group| &group.1) {
            *object
                .sections
                .get_mut(number)
                .ok_or_else(|| failure(name, "a group names a section that does not exist"))? = None;
        }
        self.objects.push(object);

        let (position, object) = (self.objects.len() - 1, &self.objects[self.objects.len() - 1]);
        for (index, symbol) in object.symbols.iter().enumerate().filter(|(_, symbol)| symbol.is_global) {
            let new = match symbol.home {
                Home::Common => Global::Common { size: symbol.size, align: symbol.value },
                Home::Absolute => Global::Defined(position, index),
                _ if object.section_of(symbol).is_some() => Global::Defined(position, index),
                _ => Global::Undefined { is_weak: symbol.is_weak },
            };
            let strength = |global| match global {
                Global::Undefined { is_weak } => u8::from(!is_weak),
                Global::Defined(object, index) if self.objects[object].symbols[index].is_weak => 2,
                Global::Common { .. } => 3,
                _ => 4,
            };
            let Some(old) = self.globals.get_mut(&symbol.name) else {
                self.globals.insert(symbol.name.clone(), new);
                continue;
            };
            match (*old, new) {
                (Global::Common { size, align }, Global::Common { .. }) => {
                    *old = Global::Common { size: size.max(symbol.size), align: align.max(symbol.value) };
                }
                (Global::Defined(first, _), _) if [*old, new].map(strength) == [4; 2] => {
                    let first = &self.objects[first].name;
                    return Err(Diagnostic::error(format!("`@{}` is defined in both {first} and {name}", symbol.name)));
                }
                _ if strength(new) > strength(*old) => *old = new,
                _ => {}
            }
        }
        Ok(())
    }

    /// Adds the routines of the target's run-time library that are wanted, and those that they want in turn.
    fn add_runtime(&mut self) -> Result<(), Diagnostic> {
        let Platform { simulator, machine, .. } = self.platform;
        for position in 0.. {
            let Some((name, global)) = self.globals.get_index(position) else { break };
            let kind = machine.isa.dialect().type_prefix;
            let definition = || match &**name {
                "__stack_chk_guard" => Some(format!(".section .rodata\n.p2align 3\n{name}:\n{STACK_GUARD}\n")),
                _ => (simulator.runtime)(name, machine.features)
                    .map(|body| format!(".type {name}, {kind}function\n{name}:\n{body}\n")),
            };
            if let Global::Undefined { is_weak: false } = global
                && let Some(definition) = definition()
            {
                let text = format!(".globl {name}\n{definition}");
                let source = Source::new(format!("the simulator's `{name}`"), text);
                let (bytes, _) = mc::assemble(&source, machine, Format::Object).map_err(|mut all| all.remove(0))?;
                self.add(&Input { name: source.name.clone(), bytes })?;
            }
        }
        Ok(())
    }

    fn allocate(&mut self, size: u64, align: u64) -> Result<u64, Diagnostic> {
        let start = self.end.checked_next_multiple_of(align.max(1));
        let end = start.and_then(|start| start.checked_add(size)).filter(|&end| end <= HEAP.start);
        self.end = end.ok_or_else(|| failure("the program", "it needs a gigabyte or more"))?;
        Ok(self.end - size)
    }

    /// The name of the section whose start or end a symbol marks, and whether it is the end.
    fn marked_section<'n>(&self, name: &'n str) -> Option<(&'n str, bool)> {
        let marked = name.strip_prefix("__start_").zip(Some(false)).or(name.strip_prefix("__stop_").zip(Some(true)));
        marked.filter(|marked| self.extent(marked.0).is_some())
    }

    fn extent(&self, name: &str) -> Option<Range<u64>> {
        let sections = self.objects.iter().flat_map(|object| object.sections.iter().flatten());
        let extents = sections.filter(|section| section.name == name).map(|it| it.address..it.address + it.size);
        extents.reduce(|first, last| first.start..last.end)
    }

    /// Gives addresses to the symbols that stay undefined. The library's come last, next to the code.
    fn place_imports(&mut self) -> Result<Vec<Named>, Diagnostic> {
        if self.platform.target.library().thread_local_finder.is_none() {
            self.globals.insert(DESCRIPTOR_FUNCTION.into(), Global::Undefined { is_weak: false });
        }
        let wanted = self.globals.iter().filter(|(name, global)| {
            matches!(global, Global::Undefined { is_weak: false })
                && *name != TABLE_SYMBOL
                && self.marked_section(name).is_none()
        });
        let mut wanted: Vec<_> =
            wanted.map(|(name, _)| (Function::named(name, self.platform).is_some(), name.clone())).collect();
        wanted.sort_by_key(|&(is_provided, _)| is_provided);
        let place = |(is_provided, name): (bool, String)| {
            let address = self.allocate(if is_provided { PROVIDED_SIZE } else { UNDEFINED_SIZE }, PROVIDED_SIZE)?;
            self.globals[&name] = Global::At(address | self.platform.elf().function_bit);
            Ok((address, name))
        };
        wanted.into_iter().map(place).collect()
    }

    /// Lays out the sections of one area, and gives its extent. Those whose name C can spell stay together.
    fn place_sections(&mut self, area: Area) -> Result<Range<u64>, Diagnostic> {
        let mut order = Vec::new();
        for (position, object) in self.objects.iter().enumerate() {
            let sections = object.sections.iter().enumerate().filter_map(|(number, it)| Some((number, it.as_ref()?)));
            order.extend(sections.filter(|(_, section)| section.area == area).map(|(number, section)| {
                (
                    Some(section.name.clone()).filter(|name| !name.starts_with('.')),
                    position,
                    number,
                    section.size,
                    section.align,
                )
            }));
        }
        order.sort();
        let start = self.allocate(0, order.iter().map(|it| it.4).fold(PROVIDED_SIZE, u64::max))?;
        for (_, position, number, size, align) in order {
            let address = self.allocate(size, align)?;
            self.objects[position].sections[number].as_mut().expect("it was listed").address = address;
        }
        Ok(start..self.allocate(0, PROVIDED_SIZE)?)
    }

    /// Gives addresses to the common symbols, and to those that only a linker defines.
    fn place_remaining(&mut self, table: u64) -> Result<(), Diagnostic> {
        for position in 0..self.globals.len() {
            let (name, &global) = self.globals.get_index(position).expect("it is in range");
            let address = match global {
                Global::Common { size, align } => self.allocate(size, align)?,
                Global::Undefined { .. } if name == TABLE_SYMBOL => table,
                Global::Undefined { .. } => {
                    let mark =
                        |(section, is_end)| self.extent(section).map(|it| if is_end { it.end } else { it.start });
                    self.marked_section(name).and_then(mark).unwrap_or(0)
                }
                Global::Defined(..) | Global::At(_) => continue,
            };
            self.globals[position] = Global::At(address);
        }
        Ok(())
    }

    /// The address of a symbol as `object` sees it.
    fn address(&self, object: &Object, symbol: &Symbol) -> u64 {
        let own = |object: &Object, symbol: &Symbol| {
            object.section_of(symbol).map_or(0, |section| section.address).wrapping_add(symbol.value)
        };
        match symbol.is_global.then(|| self.globals[&symbol.name]) {
            Some(Global::At(address)) => address,
            Some(Global::Defined(position, index)) => {
                own(&self.objects[position], &self.objects[position].symbols[index])
            }
            _ => own(object, symbol),
        }
    }

    fn finish(mut self) -> Result<Image, Diagnostic> {
        let imports = self.place_imports()?;
        let code = self.place_sections(Area::Code)?;
        self.place_sections(Area::Constants)?;
        let kinds = relocate::kinds(self.platform);
        let table = self.allocate(relocate::table_size(&self.objects, &kinds, self.platform), PROVIDED_SIZE)?;
        let thread_locals = self.place_sections(Area::ThreadLocals)?.start;
        let thread_pointer = thread_locals - self.platform.simulator.thread_control_size;
        self.place_sections(Area::Variables)?;
        self.place_remaining(table)?;

        // A load of a whole aligned word may run past the last variable.
        let variables = thread_locals..self.allocate(0, PROVIDED_SIZE)?;
        let mut memory = Memory::new(imports, code, variables, self.platform.simulator.traps_misaligned);
        let (entries, values) = (FxHashMap::default(), FxHashMap::default());
        let mut relocator = Relocator {
            linker: &self,
            memory: &mut memory,
            kinds,
            table: table..table,
            thread_pointer,
            entries,
            values,
        };
        for object in &self.objects {
            relocator.load(object).map_err(|why| failure(&object.name, why))?;
        }
        let (labels, functions) = self.names();
        Ok(Image { constructors: self.constructors(&memory), labels, functions, thread_pointer, memory })
    }

    fn constructors(&self, memory: &Memory) -> Vec<u64> {
        let sections = self.objects.iter().flat_map(|object| object.sections.iter().flatten());
        let ranked = sections.filter_map(|section| {
            let priority = section
                .name
                .strip_prefix(".init_array")
                .map(|suffix| suffix.trim_start_matches('.').parse::<u32>().unwrap_or(u32::MAX));
            (priority.is_some() || section.name == ".preinit_array").then_some((priority, section))
        });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_by_key(|&(priority, _)| priority);
        let arrays =
            ranked.iter().map(|(_, it)| &memory.image[(it.address - memory.code.start) as usize..][..it.bytes.len()]);
        let entries = arrays.flat_map(|bytes| bytes.chunks_exact(self.platform.word().bytes() as usize));
        entries.map(|entry| from_bytes(entry) as u64).collect()
    }

    /// An image's labels and its functions. In assembly that marks no functions, a global label starts one, and so does
    /// the first label of a section.
    fn names(&self) -> (Vec<Named>, Vec<Named>) {
        let (mut labels, mut functions) = (Vec::new(), Vec::new());
        for object in &self.objects {
            // The others only help the assembler and the disassembler.
            let named = object.symbols.iter().filter(|it| {
                it.is_function || !it.name.is_empty() && !it.name.starts_with('$') && !it.name.starts_with(".L")
            });
            for symbol in named {
                let Some(section) = object.section_of(symbol).filter(|it| it.area == Area::Code) else { continue };
                labels.push((!symbol.is_global, symbol.name.clone(), self.address(object, symbol)));
                if symbol.is_function || symbol.is_global || symbol.value == 0 {
                    let start = section.address.wrapping_add(symbol.value & !self.platform.elf().function_bit);
                    functions.push((start, !symbol.is_function, !symbol.is_global, symbol.name.clone()));
                }
            }
        }
        labels.sort_by_key(|label| label.0);
        functions.sort();
        functions.dedup_by_key(|function| function.0);
        let labels = labels.into_iter().map(|(_, name, address)| (address, name)).collect();
        (labels, functions.into_iter().map(|(start, _, _, name)| (start, name)).collect())
    }
}
