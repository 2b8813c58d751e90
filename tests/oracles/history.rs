//! On real programs, each instruction leads to the steps that made it, and each line of IR to its instructions.

use std::collections::BTreeMap;

use regex::Regex;
use serde_json::Value;

use crate::common::{Sandbox, repository};

/// A target of the corpus, its flags, and the mnemonics of its loads, of its stores and of its direct calls.
const TARGETS: [[&str; 5]; 4] = [
    ["rv32", "-mattr=+m,+c", "^l[bhw]u?$", "^s[bhw]$", "^(call|tail)$"],
    ["rv64", "-mattr=+m,+c", "^l[bhwd]u?$", "^s[bhwd]$", "^(call|tail)$"],
    ["thumb1", "", "^ld[rm]", "^st[rm]", "^bl$"],
    ["aarch64", "", "^ld(u?r|p)", "^st(u?r|p)", "^bl?$"],
];

fn numbers(list: &Value) -> impl Iterator<Item = u64> {
    list.as_array().unwrap().iter().map(|number| number.as_u64().unwrap())
}

fn check_function(function: &Value, ir: &[&str], [load, store, call]: &[Regex; 3]) -> usize {
    let events = function["events"].as_array().unwrap();
    let of_kind = |kind: &'static str| events.iter().filter(move |event| event["event"] == kind);
    let steps: BTreeMap<_, _> = events.iter().filter_map(|event| Some((event["id"].as_u64()?, event))).collect();
    let text_of = |line: u64| ir[line as usize - 1].trim();
    let mut mnemonics = BTreeMap::<u64, Vec<&str>>::new();
    for code in of_kind("code").filter(|code| code["what"].is_string()) {
        let words: Vec<_> = code["text"].as_str().unwrap().split_whitespace().collect();
        let history: Vec<_> = numbers(&code["steps"]).map(|id| steps[&id]).collect();
        assert!(!history.is_empty(), "{code} has no step");
        numbers(&code["lines"]).for_each(|line| mnemonics.entry(line).or_default().push(words[0]));

        let comes_from =
            |wanted: &[&str]| numbers(&code["lines"]).any(|line| wanted.iter().any(|it| text_of(line).contains(it)));
        let is_made_by = |names: &[&str]| history.iter().any(|step| names.iter().any(|name| step["name"] == *name));
        if store.is_match(words[0]) {
            assert!(comes_from(&["store ", "call "]) || is_made_by(&["spill", "prologue"]), "{code}");
        } else if call.is_match(words[0]) && ir.iter().any(|line| line.contains(&format!("@{}(", words[1]))) {
            assert!(comes_from(&[&format!("@{}(", words[1]), "@llvm.mem"]), "{code}");
        }
    }
    for (line, text) in (function["firstLine"].as_u64().unwrap()..).zip(function["source"].as_array().unwrap()) {
        let has = |kind: &Regex| mnemonics.get(&line).is_some_and(|all| all.iter().any(|it| kind.is_match(it)));
        let text = text.as_str().unwrap();
        let is_told = steps.values().any(|step| numbers(&step["lines"]).any(|other| other == line));
        let is_excused = [" = phi ", "@llvm.lifetime", "@llvm.assume", "  ret "].iter().any(|it| text.contains(it));
        let is_instruction = text.starts_with("  ") && !text.starts_with("   ") && text != "  ]";
        assert!(!is_instruction || is_told || is_excused, "no step is about line {line}: {text}");
        assert!(!text.contains(" = load ") || has(load), "line {line} has no load: {text}");
        assert!(!text.starts_with("  store ") || has(store), "line {line} has no store: {text}");
        assert!(!text.contains(" = icmp ") || mnemonics.contains_key(&line), "line {line} has no instruction: {text}");
    }
    of_kind("code").count()
}

#[test]
fn every_instruction_and_every_line_of_zlib_leads_to_its_step() {
    let (sandbox, bench) = (Sandbox::new(), repository("bench"));
    let find_ir = "import sys; sys.path[0] = sys.argv[1]; import corpus, pathlib, toolchain\n\
        [zlib] = corpus.libraries(pathlib.Path(sys.argv[1], 'programs'), ['zlib'])\n\
        print(zlib.ir(toolchain.TARGETS[sys.argv[2]], 'O2'), end='')";
    for [target, flags, load, store, call] in TARGETS {
        let path = sandbox.run_words(["python3", "-c", find_ir, bench.to_str().unwrap(), target], "").succeeds();
        let ir = std::fs::read_to_string(path).unwrap();
        let view = format!("seldag view {flags} -filter-print-funcs=inflate_fast,adler32_z,deflate_stored -o -");
        let page = sandbox.pipe(&view, &ir).succeeds();
        let data = &page[page.find(r#"{"file":"#).unwrap()..];
        let data: Value = serde_json::Deserializer::from_str(data).into_iter().next().unwrap().unwrap();
        let (ir, kinds) = (Vec::from_iter(ir.lines()), [load, store, call].map(|it| Regex::new(it).unwrap()));
        let sizes = data["functions"].as_array().unwrap().iter().map(|function| check_function(function, &ir, &kinds));
        assert!(sizes.max().unwrap() > 300, "no function for {target} is large");
    }
}
