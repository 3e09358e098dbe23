//! Splitting a shell script into simple commands, well enough to tell whose exit code the script's is.

use std::iter::Peekable;
use std::str::Chars;

/// What follows a simple command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Joint {
    And,
    Or,
    Pipe,
    Background,
    /// `;`, a new line or the end.
    #[default]
    Then,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Simple {
    /// Unquoted, and not expanded.
    pub words: Vec<String>,
    /// Where it redirects output to.
    pub writes: Vec<String>,
    pub joint: Joint,
    /// It substitutes another command's output, or a quote in it never closes.
    pub is_opaque: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Role {
    #[default]
    Word,
    Written,
    Read,
    HereEnd,
}

#[derive(Default)]
struct Splitter {
    done: Vec<Simple>,
    current: Simple,
    word: Option<String>,
    role: Role,
    here_ends: Vec<String>,
}

/// Groups are flattened, and a substitution stays inside its word.
pub fn split(script: &str) -> Vec<Simple> {
    let mut splitter = Splitter::default();
    let mut chars = script.chars().peekable();
    while let Some(c) = chars.next() {
        splitter.take(c, &mut chars);
    }
    splitter.end_command(Joint::Then);
    splitter.done
}

type Input<'a> = Peekable<Chars<'a>>;

impl Splitter {
    fn take(&mut self, c: char, rest: &mut Input<'_>) {
        match c {
            '\'' => self.quoted('\'', rest),
            '"' => {
                let (word, mut is_closed) = (self.word.get_or_insert_default(), false);
                while let Some(c) = rest.next().inspect(|c| is_closed = *c == '"').filter(|c| *c != '"') {
                    self.current.is_opaque |= c == '`' || (c == '$' && rest.peek() == Some(&'('));
                    word.push(if c == '\\' { rest.next_if(|c| "\"\\$`".contains(*c)).unwrap_or(c) } else { c });
                }
                self.current.is_opaque |= !is_closed;
            }
            '`' => {
                self.word.get_or_insert_default().push('$');
                self.quoted('`', rest);
                self.current.is_opaque = true;
            }
            '$' | '<' | '>' if rest.peek() == Some(&'(') => {
                self.current.is_opaque = true;
                let mut depth = 0;
                let inside = rest.take_while(|c| {
                    depth += i64::from(*c == '(') - i64::from(*c == ')');
                    depth > 0
                });
                self.word.get_or_insert_default().extend(['$'].into_iter().chain(inside).chain([')']));
            }
            '\\' => {
                if let Some(c) = rest.next().filter(|c| *c != '\n') {
                    self.word.get_or_insert_default().push(c);
                }
            }
            '#' if self.word.is_none() => while rest.next_if(|c| *c != '\n').is_some() {},
            '\n' => {
                self.end_command(Joint::Then);
                for end in std::mem::take(&mut self.here_ends) {
                    while rest.peek().is_some() && rest.take_while(|c| *c != '\n').collect::<String>().trim() != end {}
                }
            }
            ';' => self.end_command(Joint::Then),
            '&' if rest.peek() == Some(&'>') => self.end_word(),
            '&' => self.end_command(if rest.next_if_eq(&'&').is_some() { Joint::And } else { Joint::Background }),
            '|' => {
                self.end_command(if rest.next_if(|c| matches!(c, '|' | '&')) == Some('|') {
                    Joint::Or
                } else {
                    Joint::Pipe
                });
            }
            '>' | '<' => self.redirect(c, rest),
            '(' | ')' => self.end_word(),
            c if c.is_whitespace() => self.end_word(),
            c => self.word.get_or_insert_default().push(c),
        }
    }

    fn quoted(&mut self, quote: char, rest: &mut Input<'_>) {
        self.word.get_or_insert_default().extend(std::iter::from_fn(|| rest.next_if(|c| *c != quote)));
        self.current.is_opaque |= rest.next().is_none();
    }

    fn redirect(&mut self, direction: char, rest: &mut Input<'_>) {
        self.word.take_if(|word| matches!(word.as_str(), "0" | "1" | "2"));
        self.end_word();
        let mut operator = String::from(direction);
        operator.extend(std::iter::from_fn(|| rest.next_if(|c| matches!(c, '<' | '>' | '&' | '-' | '|'))));
        self.role = match operator.as_str() {
            ">" | ">>" | ">|" | "<>" => Role::Written,
            ">&" if rest.peek().is_some_and(|c| !c.is_ascii_digit()) => Role::Written,
            "<<" | "<<-" => Role::HereEnd,
            _ => Role::Read,
        };
    }

    fn end_word(&mut self) {
        let Some(word) = self.word.take() else { return };
        match std::mem::take(&mut self.role) {
            Role::Word if matches!(word.as_str(), "{" | "}") => {}
            Role::Word => self.current.words.push(word),
            Role::Written => self.current.writes.push(word),
            Role::HereEnd => self.here_ends.push(word),
            Role::Read => {}
        }
    }

    fn end_command(&mut self, joint: Joint) {
        self.end_word();
        self.role = Role::Word;
        if !self.current.words.is_empty() || !self.current.writes.is_empty() || self.current.is_opaque {
            self.done.push(Simple { joint, ..std::mem::take(&mut self.current) });
        } else if let Some(last) = self.done.last_mut().filter(|_| joint != Joint::Then) {
            // After a group, as in `{ a; } | b`.
            last.joint = joint;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn outline(script: &str) -> String {
        let parts =
            split(script).into_iter().map(|c| format!("{}>{} {:?}", c.words.join(","), c.writes.join(","), c.joint));
        parts.collect::<Vec<_>>().join(" / ")
    }

    #[test]
    fn operators_count_only_outside_quotes_comments_and_here_documents() {
        assert_eq!(outline("(cd 'a b' && make 2>&1) | tail -1 # x; y"), "cd,a b> And / make> Pipe / tail,-1> Then");
        assert_eq!(outline("echo \"a;\\\"b\" $(x | y) >>log || true"), "echo,a;\"b,$(x | y)>log Or / true> Then");
        assert_eq!(
            outline("cat >f <<'EOF'\nrm x && y\nEOF\nsh \\\n f &>/dev/null &"),
            "cat>f Then / sh,f>/dev/null Background"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

        #[test]
        fn quoted_words_come_back(words in prop::collection::vec("[a-z;&|<>#()$`'\" \\\\\né]{0,8}", 1..5)) {
            let script = shlex::try_join(words.iter().map(String::as_str)).unwrap();
            prop_assert_eq!(split(&script), [Simple { words, ..Simple::default() }]);
        }

        #[test]
        fn no_script_gives_an_empty_command(script in "[a-c2;&|<>#(){}$`'\" \\\\\né-]{0,40}") {
            prop_assert!(split(&script).iter().all(|simple| simple.words.len() + simple.writes.len() > 0 || simple.is_opaque));
        }
    }
}
