//! The passes that remove instructions and parameters. They differ in what takes a value's place.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Choice;
use super::control::{edit_bodies, incoming, return_zero};
use super::module::{Function, Item, Module, Value};
use super::text::{has_token, inside, list, pieces, replace, tokens};

/// Attributes that describe a function's parameters from outside their list.
const ABOUT_PARAMETERS: [&str; 3] = ["allocsize", "alloc-variant-zeroed", "modular-format"];

pub(super) fn zero(ty: &str) -> &'static str {
    match ty {
        "i1" => "false",
        "ptr" => "null",
        "half" | "float" | "double" => "0.0",
        _ if ty.starts_with('i') => "0",
        _ => "zeroinitializer",
    }
}

impl Value {
    pub(super) fn is_debug_record(&self) -> bool {
        self.text.starts_with("#dbg_") || self.text.contains("@llvm.dbg.")
    }
}

impl Function {
    /// Nothing may change between such a call and its `ret`, nor in the types of the caller and the callee.
    fn has_musttail(&self) -> bool {
        self.values().any(|value| value.opcode() == "musttail")
    }

    /// Asks `removes` about each instruction that a block can do without.
    fn remove(&mut self, mut removes: impl FnMut(&Value) -> bool) {
        for block in &mut self.blocks {
            let musttail = block.values.iter().position(|value| value.opcode() == "musttail");
            let ending = block.values.split_off(musttail.map_or(block.values.len() - 1, |call| call + 1));
            block.values.retain(|value| value.opcode() == "landingpad" || !removes(value));
            block.values.extend(ending);
        }
    }
}

/// Removes the instructions for which `substitute` has something, where they are chosen.
fn substitute(module: &mut Module, choice: &mut Choice, substitute: impl Fn(&Value) -> Option<&'static str>) {
    edit_bodies(module, choice, |function, choice, replacements| {
        function.remove(|value| {
            substitute(value).filter(|_| choice.take()).inspect(|new| replacements.add(&value.name, new)).is_some()
        });
    });
}

pub(super) fn to_zero(module: &mut Module, choice: &mut Choice) {
    substitute(module, choice, |value| Some(zero(&value.ty)));
}

/// For a divisor, or a factor that must not make the rest fold away.
pub(super) fn to_one(module: &mut Module, choice: &mut Choice) {
    substitute(module, choice, |value| match &*value.ty {
        "i1" => Some("true"),
        ty => ty.starts_with('i').then_some("1"),
    });
}

/// Replaces an instruction by the `N`th of its operands that have its type, or a load by what was stored before it.
pub(super) fn to_operand<const N: usize>(module: &mut Module, choice: &mut Choice) {
    edit_bodies(module, choice, |function, choice, replacements| {
        let types = FxHashMap::from_iter(function.values().map(|value| (value.name.clone(), value.ty.clone())));
        let mut stores = FxHashMap::default();
        function.remove(|value| {
            let operands = list(&value.text);
            let last_piece = |index: usize| pieces(operands[index]).last().unwrap_or_default();
            let has_type = |token: &&str| token.starts_with('%') && types.get(*token) == Some(&value.ty);
            let operand = match value.opcode() {
                "store" => {
                    stores.insert(last_piece(1).to_owned(), last_piece(0).to_owned());
                    None
                }
                "load" if N == 0 => stores.get(last_piece(1)).map(String::as_str),
                "phi" => incoming(&value.text).get(N).map(|[_, value, _]| *value),
                _ if value.name.is_empty() => None,
                _ => tokens(&value.text).filter(has_type).nth(N),
            };
            let operand = operand.filter(|_| !value.ty.is_empty() && choice.take());
            operand.inspect(|new| replacements.add(&value.name, new)).is_some()
        });
    });
}

/// The globals that are named in the items that `picks`.
fn named_in(module: &Module, picks: impl Fn(&Item) -> bool) -> FxHashSet<String> {
    let texts = module.items.iter().filter(|item| picks(item)).flat_map(Item::texts);
    texts.flat_map(tokens).filter(|token| token.starts_with('@')).map(String::from).collect()
}

/// Edits the definitions whose types are free to change, since nothing refers to them.
fn edit_uncalled(module: &mut Module, choice: &mut Choice, mut edit: impl FnMut(&mut Function, &mut Choice)) {
    let used = named_in(module, |_| true);
    edit_bodies(module, choice, |function, choice, _| {
        if !used.contains(&function.name) && !function.has_musttail() {
            edit(function, choice);
        }
    });
}

/// Makes a parameter of an instruction, which keeps its value unknown to the compiler.
pub(super) fn to_parameter(module: &mut Module, choice: &mut Choice) {
    edit_uncalled(module, choice, |function, choice| {
        let mut params = Vec::new();
        function.remove(|value| {
            let is_chosen = !value.name.is_empty() && !value.ty.is_empty() && choice.take();
            params.extend(is_chosen.then(|| Value { text: value.ty.clone(), ..value.clone() }));
            is_chosen
        });
        let end = function.params.iter().take_while(|param| param.text != "...").count();
        function.params.splice(end..end, params);
    });
}

/// Returns an instruction's result at once, whatever its type.
pub(super) fn to_result(module: &mut Module, choice: &mut Choice) {
    edit_uncalled(module, choice, |function, choice| {
        if function.params.iter().any(|param| has_token(&param.text, "sret") || has_token(&param.text, "returned")) {
            return;
        }
        let mut first_chosen = None;
        for (index, block) in function.blocks.iter().enumerate() {
            let ending = if block.values[block.values.len() - 1].opcode() == "ret" { 2 } else { 1 };
            for (position, value) in block.values.iter().enumerate().take(block.values.len().saturating_sub(ending)) {
                if !value.name.is_empty() && !value.ty.is_empty() && choice.take() {
                    first_chosen.get_or_insert((index, position));
                }
            }
        }
        let Some((index, position)) = first_chosen else { return };
        let Value { name, ty, .. } = function.blocks[index].values[position].clone();
        function.values_mut().filter(|value| value.opcode() == "ret").for_each(|ret| ret.text = return_zero(&ty));
        function.blocks[index].values.splice(position + 1.., [Value::unnamed(format!("ret {ty} {name}"))]);
        (function.head, function.result) = (ty.clone(), ty);
    });
}

/// Removes a parameter, and the argument for it in each direct call.
pub(super) fn parameters(module: &mut Module, choice: &mut Choice) {
    if ABOUT_PARAMETERS.iter().any(|attribute| module.mentions(attribute)) {
        return;
    }
    let fixed = named_in(module, |item| matches!(item, Item::Function(function) if function.has_musttail()));
    let mut removed = FxHashMap::default();
    let mut remove = |function: &mut Function, choice: &mut Choice| {
        let is_variadic = function.params.last().is_some_and(|param| param.text == "...");
        if is_variadic
            || function.name.starts_with("@llvm.")
            || function.has_musttail()
            || fixed.contains(&function.name)
        {
            return Vec::new();
        }
        let flags = removed
            .entry(function.name.clone())
            .or_insert(Vec::from_iter(function.params.iter().map(|_| choice.take())));
        let mut flags = flags.iter();
        function.params.extract_if(.., |_| flags.next() == Some(&true)).collect()
    };
    module.functions_mut().filter(|function| function.blocks.is_empty()).for_each(|it| drop(remove(it, choice)));
    edit_bodies(module, choice, |function, choice, replacements| {
        remove(function, choice).iter().for_each(|param| replacements.add(&param.name, zero(&param.ty)));
    });

    for call in module.functions_mut().flat_map(Function::values_mut) {
        let pieces = Vec::from_iter(pieces(&call.text));
        let found = pieces.array_windows().find_map(|&[callee, arguments]| {
            Some((removed.get(callee).filter(|_| arguments.starts_with('('))?, inside(arguments)))
        });
        if let Some((flags, arguments)) = found {
            let mut flags = flags.iter();
            let kept = Vec::from_iter(list(arguments).into_iter().filter(|_| flags.next() != Some(&true)));
            call.text = replace(&call.text, arguments, &kept.join(", "));
        }
    }
}
