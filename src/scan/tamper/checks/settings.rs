//! Flattens a tool's configuration, in whatever syntax, into keys and values.

use serde_json::Value;

/// One value. Each item of a list is a setting of its own, with the list's path.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Setting {
    /// The keys that lead to it, outermost first, as written.
    pub path: Vec<String>,
    pub value: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Yaml,
    /// PHPStan's near-YAML, with tabs and `%placeholders%`.
    Neon,
    Toml,
    Ini,
    Xml,
    /// JSON with or without comments, and programs that are mostly nested literals: JavaScript, Gradle.
    Braces,
    /// Ruby's `key value`, one call to a line.
    Calls,
    /// One excluded path to a line.
    IgnoreList,
}

/// A deeper or longer key names nothing that we know, and would be copied for each value below it.
const DEEPEST: usize = 10;
const LONGEST_KEY: usize = 200;

#[derive(Default)]
struct Flat {
    path: Vec<String>,
    settings: Vec<Setting>,
}

impl Flat {
    fn enter(&mut self, key: &str) {
        self.path.push(key[..key.floor_char_boundary(LONGEST_KEY)].to_owned());
    }

    fn set(&mut self, value: &str) {
        if !self.path.is_empty() && self.path.len() <= DEEPEST {
            self.settings.push(Setting { path: self.path.clone(), value: value.trim().to_owned() });
        }
    }

    fn set_key(&mut self, key: &str, value: &str) {
        self.enter(key);
        self.set(value);
        self.path.pop();
    }

    /// The parsers that make a `Value` bound its depth.
    fn tree(&mut self, value: &Value) {
        match value {
            Value::Object(entries) => entries.iter().for_each(|(key, value)| {
                self.enter(key);
                self.tree(value);
                self.path.pop();
            }),
            Value::Array(items) => items.iter().for_each(|item| self.tree(item)),
            Value::String(text) => self.set(text),
            other => self.set(&other.to_string()),
        }
    }

    fn ini(&mut self, text: &str) {
        let mut section = 0;
        for line in text.lines() {
            let content = line.split(" #").next().unwrap_or_default().trim();
            if content.is_empty() || content.starts_with(['#', ';']) {
                continue;
            }
            if line.starts_with([' ', '\t']) && self.path.len() > section {
                self.set(content);
            } else if let Some(name) = content.strip_prefix('[') {
                self.path.clear();
                self.enter(name.trim_end_matches(']'));
                section = 1;
            } else if let Some((key, value)) = content.split_once(['=', ':']) {
                self.path.truncate(section);
                self.enter(key.trim());
                self.set(value);
            }
        }
    }

    fn xml(&mut self, text: &str) {
        let mut pieces = text.split("<!--");
        let first = pieces.next();
        let uncommented = first.into_iter().chain(pieces.filter_map(|piece| Some(piece.split_once("-->")?.1)));
        for (tag, content) in uncommented.flat_map(|piece| piece.split('<')).filter_map(|piece| piece.split_once('>')) {
            if tag.starts_with('/') {
                self.path.pop();
            } else if !tag.starts_with(['?', '!']) {
                let (name, attributes) = tag.split_once(char::is_whitespace).unwrap_or((tag, ""));
                self.enter(name);
                let parts: Vec<_> = attributes.split('"').collect();
                parts.chunks_exact(2).for_each(|pair| self.set_key(pair[0].trim().trim_end_matches('='), pair[1]));
                self.set(content);
                if tag.ends_with('/') {
                    self.path.pop();
                }
            }
        }
    }

    fn braces(&mut self, text: &str) {
        // The length of the path inside each open bracket.
        let mut depths = Vec::new();
        let mut tokens = Tokens(text).peekable();
        let mut awaits_value = false;
        while let Some(token) = tokens.next() {
            let was_awaiting = std::mem::take(&mut awaits_value);
            match (token, tokens.peek()) {
                (Token::Word(key), Some(Token::Sign(':' | '=' | '{' | '('))) => self.enter(key),
                (Token::Word(value), _) => self.set(value),
                (Token::Sign(':' | '='), _) => awaits_value = true,
                (Token::Sign('\n'), _) if was_awaiting => awaits_value = true,
                (Token::Sign('{' | '[' | '('), _) => depths.push(self.path.len()),
                (Token::Sign(sign), _) => {
                    if matches!(sign, '}' | ']' | ')') {
                        depths.pop();
                    }
                    self.path.truncate(depths.last().copied().unwrap_or_default());
                }
            }
        }
    }
}

#[derive(Clone, Copy)]
enum Token<'a> {
    /// A name, a number or the inside of a string.
    Word(&'a str),
    Sign(char),
}

struct Tokens<'a>(&'a str);

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let is_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | '-' | '$');
        loop {
            let text = self.0;
            let first = text.chars().next()?;
            let rest = &text[first.len_utf8()..];
            self.0 = rest;
            match first {
                '/' if rest.starts_with('/') => self.0 = &rest[rest.find('\n').unwrap_or(rest.len())..],
                '/' if rest.starts_with('*') => self.0 = rest.split_once("*/").map_or("", |(_, after)| after),
                '"' | '\'' | '`' => {
                    let mut is_escaped = false;
                    let ends = |c: char| {
                        let ends = !is_escaped && (c == first || c == '\n');
                        is_escaped = !is_escaped && c == '\\';
                        ends
                    };
                    let (inside, after) = rest.split_once(ends).unwrap_or((rest, ""));
                    self.0 = after;
                    return Some(Token::Word(inside));
                }
                ':' | '=' | '{' | '}' | '[' | ']' | '(' | ')' | ',' | ';' | '\n' => return Some(Token::Sign(first)),
                _ if is_word(first) => {
                    let (word, after) = text.split_at(text.find(|c| !is_word(c)).unwrap_or(text.len()));
                    self.0 = after;
                    return Some(Token::Word(word));
                }
                _ => {}
            }
        }
    }
}

/// `None` when the text does not parse.
pub fn tree(syntax: Syntax, text: &str) -> Option<Value> {
    match syntax {
        _ if text.trim().is_empty() => Some(Value::Null),
        Syntax::Yaml => serde_saphyr::from_str(text).ok(),
        Syntax::Toml => toml::from_str(text).ok(),
        _ => serde_json::from_str(text).ok(),
    }
}

/// `None` when the text does not parse.
pub fn read(syntax: Syntax, text: &str) -> Option<Vec<Setting>> {
    let mut flat = Flat::default();
    match syntax {
        Syntax::Yaml | Syntax::Toml => flat.tree(&tree(syntax, text)?),
        Syntax::Neon => flat.tree(&tree(Syntax::Yaml, &text.replace('\t', "  ").replace('%', ""))?),
        Syntax::Ini => flat.ini(text),
        Syntax::Xml => flat.xml(text),
        Syntax::Braces => flat.braces(text),
        Syntax::Calls => {
            for mut words in text.lines().map(|line| line.split([' ', ',', '(', ')']).filter(|word| !word.is_empty())) {
                let key = words.next().and_then(|callee| callee.rsplit('.').next()).unwrap_or_default();
                words.for_each(|value| flat.set_key(key, value));
            }
        }
        Syntax::IgnoreList => {
            text.lines().filter(|line| !line.starts_with(['#', '!'])).for_each(|line| flat.set_key("ignore", line));
        }
    }
    flat.settings.retain(|setting| !setting.value.is_empty());
    Some(flat.settings)
}
