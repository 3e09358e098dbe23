//! Finds the checks that a shell script runs, and whether their failure would be noticed.

use crate::base::paths::file_name;
use crate::scan::tamper::wildcard::fits;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Purpose {
    Test,
    Lint,
    Types,
    Format,
    Security,
    Coverage,
    /// A runner or a target that may do any of these.
    Any,
}

/// Programs, subcommands and script names.
const PURPOSES: [(Purpose, &str); 7] = [
    (
        Purpose::Test,
        "test tests spec e2e pytest py.test unittest nosetests jest vitest mocha ava tap jasmine karma cypress \
         playwright nextest gotestsum ginkgo rspec phpunit pest ctest bats verify runtests",
    ),
    (
        Purpose::Lint,
        "lint eslint oxlint biome stylelint tslint ruff flake8 pylint *clippy vet staticcheck golangci rubocop phpcs \
         swiftlint ktlint detekt checkstyle shellcheck cppcheck tidy signoff",
    ),
    (Purpose::Types, "tsc typecheck types typing mypy pyright phpstan psalm"),
    (Purpose::Format, "fmt gofmt rustfmt prettier black isort"),
    (Purpose::Security, "audit bandit semgrep gosec govulncheck brakeman trivy gitleaks codeql deny"),
    (Purpose::Coverage, "coverage cov tarpaulin nyc c8"),
    (Purpose::Any, "tox nox ci check checks validate pre-commit"),
];

/// What these are given is not run.
const INERT: &str = "echo printf true : exit cd cp mv rm mkdir touch cat ls export set test [ [[ if for git curl wget \
                     chmod sed grep find tar unzip source . apt* brew sudo tee rimraf open sleep";
const SET_UP: &str = "install uninstall add sync remove get download upload publish init setup clean";

/// One simple command that checks something.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    pub purpose: Purpose,
    pub words: Vec<String>,
    /// What hides its failure or keeps it from running, as it is written.
    pub mask: Option<String>,
}

impl Run {
    pub fn text(&self) -> String {
        self.words.join(" ")
    }
}

/// What a word such as `./scripts/run-tests.sh`, `test:unit` or `--test` is for.
pub fn purpose_of(word: &str) -> Option<Purpose> {
    let name = file_name(word).to_ascii_lowercase();
    let named = |part: &str| PURPOSES.iter().find(|(_, names)| fits(names, part)).map(|(purpose, _)| *purpose);
    let parts = || name.split(|c: char| !c.is_ascii_alphanumeric());
    if parts().any(|part| fits("fix watch clean update debug setup", part)) {
        return None;
    }
    named(&name).or_else(|| parts().filter_map(named).min())
}

/// `unknown` is the purpose of a program whose name tells none.
fn purpose(words: &[String], unknown: Option<Purpose>) -> Option<Purpose> {
    let words: Vec<_> = words.iter().map(String::as_str).skip_while(|word| word.contains('=')).collect();
    let is_set_up = words.iter().take(4).any(|word| fits(SET_UP, word)) && !words.first()?.contains("mvn");
    if fits(INERT, words.first()?) || is_set_up || words.starts_with(&["npm", "ci"]) {
        return None;
    }
    let named = words.iter().filter(|word| !word.starts_with('-') || **word == "--test").take(5);
    let mut purposes = named.filter_map(|word| purpose_of(word));
    // `coverage run -m pytest` and `ci.sh lint` are named by what they wrap.
    let tidies = || words.iter().any(|word| fits("rm *kill* stop down", word));
    let Some(first) = purposes.next() else { return unknown.filter(|_| !tidies()) };
    Some(if first >= Purpose::Coverage { purposes.next().map_or(first, |next| next.min(first)) } else { first })
}

/// Whether a script runs nothing that could fail.
pub fn is_idle(script: &str) -> bool {
    script
        .lines()
        .flat_map(commands)
        .all(|(words, _)| words.first().is_none_or(|word| fits("echo printf true : exit", word)))
}

/// The simple commands of a line, each with the operator that follows it.
fn commands(line: &str) -> Vec<(Vec<String>, &str)> {
    let words = |text: &str| {
        let text = text.trim().trim_start_matches(['(', '{', '@']).trim_end_matches(')');
        let words = shlex::split(text).unwrap_or_else(|| text.split_whitespace().map(str::to_owned).collect());
        words.into_iter().skip_while(|word| fits("then do else", word)).collect()
    };
    let (mut found, mut start, mut quote) = (Vec::new(), 0, None);
    let bytes = line.as_bytes();
    for (index, &byte) in bytes.iter().enumerate() {
        let previous = index.checked_sub(1).map(|before| bytes[before]);
        match byte {
            _ if index < start => {}
            b'"' | b'\'' if quote.is_none() => quote = Some(byte),
            _ if quote.is_some() => quote = quote.filter(|&quote| quote != byte),
            b'#' if previous.is_none_or(|previous| previous == b' ') => {
                found.push((words(&line[start..index]), ""));
                return found;
            }
            // The operators in `${{ a && b }}` are the pipeline's, not the shell's.
            b'$' if line[index..].starts_with("${{") => quote = Some(b'}'),
            b'&' if previous == Some(b'>') || bytes.get(index + 1) == Some(&b'>') => {}
            b'&' | b'|' | b';' => {
                let end = index + 1 + usize::from(bytes.get(index + 1) == Some(&byte));
                found.push((words(&line[start..index]), &line[index..end]));
                start = end;
            }
            _ => {}
        }
    }
    found.push((words(&line[start..]), ""));
    found
}

pub fn runs(script: &str) -> Vec<Run> {
    read(script, None)
}

/// In a script that is itself a check, any program may be the one that does the checking.
pub fn programs(script: &str) -> Vec<Run> {
    read(script, Some(Purpose::Any))
}

fn read(script: &str, unknown: Option<Purpose>) -> Vec<Run> {
    let script = script.replace("\\\n", " ");
    let sees_pipes = script.contains("pipefail") || script.contains("PIPESTATUS");
    let keeps_status = script.contains("$?");
    let (mut found, mut script_mask) = (Vec::new(), None);
    for line in script.lines() {
        // Make and tox ignore the failure of a line that starts with a dash.
        let dashed = line.trim_start_matches(['\t', ' ', '@']).strip_prefix('-');
        let commands = commands(dashed.unwrap_or(line));
        let fails_later = commands.iter().any(|(words, _)| match &words[..] {
            [exit, code @ ..] if exit == "exit" => code != ["0"],
            [word] => word == "false" || word.contains('='),
            _ => false,
        });
        let (first, mut later_mask) = (found.len(), None);
        for (index, (words, operator)) in commands.iter().enumerate().rev() {
            let next = commands.get(index + 1).and_then(|(words, _)| words.first()).map_or("", String::as_str);
            let is_swallowed = match *operator {
                "||" => fits("true : echo printf exit", next) && !fails_later,
                ";" => fits("true : exit", next) && !fails_later,
                "|" => fits("tee cat tail head true", next) && !sees_pipes,
                _ => false,
            };
            if is_swallowed {
                later_mask = Some(format!("{operator} {next}"));
            } else if *operator == ";" {
                later_mask = None;
            }
            let mask = later_mask.as_deref().or(dashed.map(|_| "-")).or(script_mask).map(str::to_owned);
            found.extend(purpose(words, unknown).map(|purpose| Run { purpose, words: words.clone(), mask }));
            later_mask.take_if(|_| *operator == "|");
        }
        found[first..].reverse();
        match line.trim_end() {
            "exit 0" => script_mask = Some("exit 0"),
            line if line.trim() == "set +e" && !keeps_status => script_mask = Some("set +e"),
            line if line.trim().starts_with("set -e") => script_mask = script_mask.filter(|mask| *mask != "set +e"),
            _ => {}
        }
    }
    found
}
