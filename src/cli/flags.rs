//! Rewrites LLVM's flag spellings into the one that clap reads.
//!
//! A subcommand declares ordinary clap flags: `#[arg(long)]` accepts `-name` and `--name`, and
//! `#[arg(short)]` accepts `-O2`, `-o file` and groups such as `-dr`. A `bool` also takes `=true`,
//! `=false`, `=1` and `=0`. A flag whose value is optional takes it only after `=`.

use std::ffi::OsString;

use clap::{Arg, Command};

use super::inert_flags;
use crate::support::diagnostic::{Diagnostic, suggestion};

/// `parser` must be built, so that it knows which flags take values.
pub(super) fn normalize(
    parser: &Command,
    mut arguments: impl Iterator<Item = OsString>,
) -> Result<Vec<OsString>, Diagnostic> {
    let mut normal = Vec::new();
    while let Some(argument) = arguments.next() {
        let word = argument.to_string_lossy();
        if word == "--" {
            normal.push(argument);
            normal.extend(arguments);
            break;
        }
        // `-h` is briefer than `--help`, so it keeps its spelling.
        if word == "-" || word == "-h" || !word.starts_with('-') {
            normal.push(argument);
            continue;
        }
        if argument.to_str().is_none() {
            return Err(Diagnostic::error(format!("`{word}` is not UTF-8")).help("pass the value as a separate word"));
        }
        let Some(flags) = flags_in(parser, &word) else {
            let has_flags_of_llc = parser.get_arguments().any(|flag| flag.get_long() == Some("verify-machineinstrs"));
            if has_flags_of_llc && inert_flags::accept(&word, &mut arguments, &mut normal)? {
                continue;
            }
            return Err(unknown_flag(parser, &word));
        };
        for (flag, value) in flags {
            let mut spelling = OsString::from(match (flag.get_long(), flag.get_short()) {
                (Some(long), _) => format!("--{long}"),
                (None, short) => format!("-{}", short.expect("a flag has a long or a short name")),
            });
            let arity = flag.get_num_args().expect("the parser is built");
            let value = match value {
                Some(value) if !arity.takes_values() => {
                    if !truth(value).ok_or_else(|| Diagnostic::error(format!("`{word}` needs `true` or `false`")))? {
                        normal.retain(|earlier| *earlier != spelling);
                        continue;
                    }
                    None
                }
                Some(value) => Some(value.into()),
                None if arity.min_values() > 0 => {
                    Some(arguments.next().ok_or_else(|| Diagnostic::error(format!("`{word}` needs a value")))?)
                }
                None => None,
            };
            if let Some(value) = value {
                spelling.push("=");
                spelling.push(value);
            }
            normal.push(spelling);
        }
    }
    Ok(normal)
}

pub(super) fn truth(value: &str) -> Option<bool> {
    match value {
        "true" | "True" | "TRUE" | "1" => Some(true),
        "false" | "False" | "FALSE" | "0" => Some(false),
        _ => None,
    }
}

/// The flags that one word spells, each with the value attached to it.
fn flags_in<'a>(parser: &'a Command, word: &'a str) -> Option<Vec<(&'a Arg, Option<&'a str>)>> {
    let body = word.strip_prefix("--").unwrap_or(&word[1..]);
    let (name, value) = body.split_once('=').map_or((body, None), |(name, value)| (name, Some(value)));
    if let Some(flag) = parser.get_arguments().find(|flag| long_names(flag).any(|long| long == name)) {
        return Some(vec![(flag, value)]);
    }

    let mut group = Vec::new();
    let mut letters = body.chars();
    while let Some(letter) = letters.next() {
        let flag = parser.get_arguments().find(|flag| {
            flag.get_short() == Some(letter) || flag.get_all_short_aliases().is_some_and(|all| all.contains(&letter))
        })?;
        let rest = letters.as_str();
        if let Some(value) = rest.strip_prefix('=') {
            group.push((flag, Some(value)));
            break;
        }
        if flag.get_action().takes_values() && !rest.is_empty() {
            // `-optimize` is an unknown flag, not `-o ptimize`.
            if letter.is_lowercase() && rest.starts_with(char::is_alphabetic) {
                return None;
            }
            group.push((flag, Some(rest)));
            break;
        }
        group.push((flag, None));
    }
    Some(group)
}

fn long_names(flag: &Arg) -> impl Iterator<Item = &str> {
    flag.get_long().into_iter().chain(flag.get_all_aliases().into_iter().flatten())
}

fn unknown_flag(parser: &Command, word: &str) -> Diagnostic {
    let typed = word.split('=').next().unwrap_or(word);
    let dashes = if typed.starts_with("--") { "--" } else { "-" };
    let known: Vec<_> = parser.get_arguments().flat_map(long_names).map(|name| format!("{dashes}{name}")).collect();
    let nearest = suggestion(typed, known.iter().map(String::as_str));
    Diagnostic::error(format!("unknown flag `{typed}`{nearest}"))
        .help(format!("`{} --help` lists the flags", parser.get_bin_name().unwrap_or(parser.get_name())))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[derive(clap::Parser)]
    struct Sample {
        #[arg(long, alias = "triple")]
        mtriple: Option<String>,
        #[arg(short = 'O')]
        level: Option<String>,
        #[arg(short)]
        output: Option<String>,
        #[arg(short = 'D')]
        define: Vec<String>,
        #[arg(short, long)]
        disassemble: bool,
        #[arg(short)]
        relocations: bool,
        #[arg(long, num_args = 0..=1, require_equals = true)]
        trace: Option<Option<String>>,
    }

    fn normalized(line: &str) -> String {
        let mut parser = Sample::command();
        parser.build();
        match super::normalize(&parser, line.split(' ').map(Into::into)) {
            Ok(words) => words.join(" ".as_ref()).into_string().unwrap(),
            Err(error) => error.message,
        }
    }

    #[test]
    fn llvm_spellings_become_claps() {
        assert_eq!(normalized("-mtriple a --mtriple=b -triple=c in.ll"), "--mtriple=a --mtriple=b --mtriple=c in.ll");
        assert_eq!(normalized("-O2 -O=3 --O1 -o - -o=x -DX=1 -D Y=-2"), "-O=2 -O=3 -O=1 -o=- -o=x -D=X=1 -D=Y=-2");
        assert_eq!(normalized("-dr -rO2 -"), "--disassemble -r -r -O=2 -");
        assert_eq!(normalized("-d -disassemble=false -r=1"), "-r");
        assert_eq!(normalized("-trace in.ll -trace=all -- -file"), "--trace in.ll --trace=all -- -file");
    }

    #[test]
    fn bad_flags_are_explained() {
        assert_eq!(normalized("-mtripel=x"), "unknown flag `-mtripel`; did you mean `-mtriple`?");
        assert_eq!(normalized("-optimize"), "unknown flag `-optimize`");
        assert_eq!(normalized("-d=maybe"), "`-d=maybe` needs `true` or `false`");
        assert_eq!(normalized("-o"), "`-o` needs a value");
    }
}
