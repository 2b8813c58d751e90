//! The conditions of REQUIRES, UNSUPPORTED and XFAIL lines: feature names with `!`, `&&`, `||` and parentheses.

/// Bounds the recursion.
const MAX_NESTING: usize = 100;

/// Whether `text` holds when exactly `features` do. A name may contain `{{regex}}`.
pub(super) fn evaluate(text: &str, features: &[String]) -> Result<bool, String> {
    let mut parser = Parser { rest: text, features };
    let value = parser.any(0)?;
    if parser.rest.is_empty() { Ok(value) } else { Err(format!("expected `&&` or `||` before `{}`", parser.rest)) }
}

struct Parser<'a> {
    rest: &'a str,
    features: &'a [String],
}

impl Parser<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).inspect(|rest| self.rest = rest).is_some()
    }

    fn any(&mut self, depth: usize) -> Result<bool, String> {
        let mut value = self.all(depth)?;
        while self.eat("||") {
            value |= self.all(depth)?;
        }
        Ok(value)
    }

    fn all(&mut self, depth: usize) -> Result<bool, String> {
        let mut value = self.operand(depth)?;
        while self.eat("&&") {
            value &= self.operand(depth)?;
        }
        Ok(value)
    }

    fn operand(&mut self, depth: usize) -> Result<bool, String> {
        if depth > MAX_NESTING {
            Err("the condition is nested too deeply".into())
        } else if self.eat("!") {
            Ok(!self.operand(depth + 1)?)
        } else if self.eat("(") {
            let value = self.any(depth + 1)?;
            if self.eat(")") { Ok(value) } else { Err("a `(` has no `)`".into()) }
        } else {
            Ok(self.eat("*") || self.feature()?)
        }
    }

    fn feature(&mut self) -> Result<bool, String> {
        let mut regex = String::new();
        loop {
            let rest = self.rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "-+=._".contains(c));
            regex += &regex::escape(&self.rest[..self.rest.len() - rest.len()]);
            self.rest = rest;
            let Some((inner, rest)) = rest.strip_prefix("{{").and_then(|rest| rest.split_once("}}")) else { break };
            regex += &format!("(?:{inner})");
            self.rest = rest;
        }
        if regex.is_empty() {
            return Err("expected the name of a feature".into());
        }
        let name = regex::Regex::new(&format!("^{regex}$")).map_err(|_| "invalid regex")?;
        Ok(regex == "true" || self.features.iter().any(|feature| name.is_match(feature)))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn operators_bind_as_in_c() {
        let holds = |text| super::evaluate(text, &["a".into(), "system-linux".into()]);
        for text in ["a", "*", "true", "!b", "a || b && c", "!(b || c) && a", "system-{{linux|darwin}}"] {
            assert_eq!(holds(text), Ok(true), "{text}");
        }
        for text in ["b", "false", "(a || b) && c", "system", "!a || b"] {
            assert_eq!(holds(text), Ok(false), "{text}");
        }
        for text in ["", "a b", "(a", "a &&", "{{(}}"] {
            assert!(holds(text).is_err(), "{text}");
        }
    }
}
