//! The small shell language of RUN lines: quotes, wildcards, pipes, redirections, `&&`, `||` and `;`.
//!
//! A line is split into words before `%s` and its kin are replaced, so a path is one word whatever it holds.

/// Standard input, output or error.
pub(super) type Descriptor = usize;

pub(super) struct Word {
    pub(super) text: String,
    /// If it has a `*` or a `?` outside quotes: the text as a pattern, in which what was quoted matches only itself.
    pub(super) pattern: Option<String>,
}

pub(super) enum Target {
    Read(Word),
    Write(Word),
    Append(Word),
    SameAs(Descriptor),
}

#[derive(Default)]
pub(super) struct Command {
    /// How many times `not` or `!` stood before it.
    pub(super) negations: usize,
    /// Set by `env NAME=VALUE`.
    pub(super) environment: Vec<String>,
    pub(super) words: Vec<Word>,
    pub(super) redirections: Vec<(Descriptor, Target)>,
}

/// When a pipeline runs, given the one before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum After {
    Anything,
    Success,
    Failure,
}

pub(super) struct Pipeline {
    pub(super) after: After,
    pub(super) commands: Vec<Command>,
}

pub(super) fn parse(line: &str) -> Result<Vec<Pipeline>, String> {
    let mut parser = Parser { rest: line.trim() };
    let (mut pipelines, mut after) = (Vec::new(), After::Anything);
    while !parser.rest.trim().is_empty() || after != After::Anything {
        let mut commands = vec![parser.command()?];
        while !parser.rest.starts_with("||") && parser.eat("|") {
            commands.push(parser.command()?);
        }
        pipelines.push(Pipeline { after, commands });
        let connectors = [("&&", After::Success), ("||", After::Failure), (";", After::Anything)];
        after = match connectors.into_iter().find(|(token, _)| parser.eat(token)) {
            Some((_, after)) => after,
            None if parser.rest.is_empty() => break,
            None => return Err("a command cannot run in the background".into()),
        };
    }
    Ok(pipelines)
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    /// Skips white space, and then `token` if it is there.
    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).inspect(|rest| self.rest = rest).is_some()
    }

    fn command(&mut self) -> Result<Command, String> {
        let mut command = Command::default();
        let mut follows_env = false;
        loop {
            if self.redirection(&mut command.redirections)? {
                continue;
            }
            let Some(word) = self.word()? else { break };
            match word.text.as_str() {
                _ if !command.words.is_empty() => command.words.push(word),
                "not" | "!" => command.negations += 1,
                "--crash" if command.negations > 0 => {
                    return Err("seldag reports errors and does not crash; use `not` without `--crash`".into());
                }
                "env" => follows_env = true,
                option if follows_env && option.starts_with('-') => {
                    command.words = vec![Word { text: "env".into(), pattern: None }, word]
                }
                setting if follows_env && setting.contains('=') => command.environment.push(word.text),
                _ => command.words.push(word),
            }
        }
        if command.words.is_empty() { Err("a command is missing".into()) } else { Ok(command) }
    }

    fn redirection(&mut self, redirections: &mut Vec<(Descriptor, Target)>) -> Result<bool, String> {
        let both = [("2>&1", 2, 1), ("1>&2", 1, 2), (">&2", 1, 2)];
        if let Some((_, from, to)) = both.into_iter().find(|(token, ..)| self.eat(token)) {
            redirections.push((from, Target::SameAs(to)));
            return Ok(true);
        }
        let operators = ["<", "&>", ">&", "2>>", "2>", "1>>", "1>", ">>", ">"];
        let Some(operator) = operators.into_iter().find(|operator| self.eat(operator)) else { return Ok(false) };
        let path = self.word()?.ok_or_else(|| format!("`{operator}` needs a file"))?;
        let descriptor = if operator.starts_with('2') { 2 } else { 1 };
        redirections.push(match operator {
            "<" => (0, Target::Read(path)),
            _ if operator.ends_with(">>") => (descriptor, Target::Append(path)),
            _ => (descriptor, Target::Write(path)),
        });
        redirections.extend(operator.contains('&').then_some((2, Target::SameAs(1))));
        Ok(true)
    }

    fn word(&mut self) -> Result<Option<Word>, String> {
        let start = self.rest.trim_start();
        let (mut text, mut pattern, mut is_pattern, mut quote) = (String::new(), String::new(), false, None);
        let mut characters = start.chars();
        loop {
            self.rest = characters.as_str();
            let length = text.len();
            match (quote, characters.next()) {
                (Some(quote), None) => return Err(format!("a {quote} is never closed")),
                (None, None | Some(' ' | '\t' | '|' | '&' | ';' | '<' | '>')) => break,
                (None, opening @ Some('\'' | '"')) => quote = opening,
                (Some(_), closing) if closing == quote => quote = None,
                (None, Some(special @ ('*' | '?' | '[' | ']'))) => {
                    is_pattern |= matches!(special, '*' | '?');
                    text.push(special);
                    // Two stars mean no more than one.
                    pattern.extend((special != '*' || !pattern.ends_with('*')).then_some(special));
                    continue;
                }
                (None, Some('\\')) => text.extend(characters.next()),
                (Some('"'), Some('\\')) if characters.as_str().starts_with(['"', '\\', '$']) => {
                    text.extend(characters.next())
                }
                (_, character) => text.extend(character),
            }
            pattern += &glob::Pattern::escape(&text[length..]);
        }
        Ok((self.rest.len() < start.len()).then_some(Word { text, pattern: is_pattern.then_some(pattern) }))
    }
}

/// `word` as one word for a POSIX shell.
pub(super) fn quote(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "%+,-./:=@_".contains(c));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// `pattern` as one word for a POSIX shell, with its wildcards left for that to match.
pub(super) fn quote_pattern(pattern: &str) -> String {
    let is_special = |c: char| "*?[]!".contains(c);
    let quoted = pattern.split_inclusive(is_special).map(|part| {
        let (text, special) = part.split_at(part.trim_end_matches(is_special).len());
        if text.is_empty() { special.into() } else { quote(text) + special }
    });
    quoted.collect()
}
