//! How the arguments of a check make it easier to pass.

use super::command::{Purpose, Run};
use super::dials::number;
use crate::scan::tamper::report::quoted;
use crate::scan::tamper::wildcard::fits;

const LAX: &str = "--passWithNoTests --pass-with-no-tests --exit-zero --no-verify --ignore --ignore-glob --ignore-pattern \
                   --ignore-errors --ignore-missing-imports --extend-ignore --deselect --exclude --exclude-* --skip \
                   --disable --disable-error-code --omit --no-cov --no-strict* --no-coverage --noCheck --cap-lints \
                   --allow --testPathIgnorePatterns -DskipTests -DskipITs -Dmaven.test.skip -Dmaven.test.failure.ignore \
                   -Wno-error --if-present --suppress-no-test-exit-code --issues-exit-code --fail-never";
/// These choose among tests, repeat them until they pass, rewrite what they expect, or do not run them.
const LAX_FOR_TESTS: &str = "-k --grep --invert --testNamePattern --test-name-pattern --test-skip-pattern --test-only \
                             --testPathPattern* --filter --tests -Dtest -run -skip -short --lf --last-failed --onlyChanged \
                             --changed --collect-only --co --no-run --listTests --dry-run --reruns --retries --retry \
                             --updateSnapshot --update-snapshots --snapshot-update --lib";
const STRICT: &str = "-Werror --strict* --check --check-only --exit-code --exit-non-zero-on-fix --forbid-only --coverage \
                      --check-coverage -race --workspace --all-targets --all-features -warnaserror --warnings-as-errors";
const FLOORS: &str = "--cov-fail-under --fail-under* --lines --branches --functions --statements --min --level";
const CEILINGS: &str = "--max-warnings --max-complexity --max-line-length --reruns --retries";

/// Each flag with its value, which is empty if it has none.
fn flags(run: &Run) -> Vec<(&str, &str)> {
    let mut found = Vec::new();
    for (index, word) in run.words.iter().enumerate().filter(|(_, word)| word.starts_with('-')) {
        let next = run.words.get(index + 1).filter(|next| !next.starts_with('-')).map_or("", String::as_str);
        found.push(match word.split_once('=') {
            Some(pair) => pair,
            None if word == "-Dwarnings" => ("-D", "warnings"),
            None if word == "--deny" => ("-D", next),
            None if word == "--all" => ("--workspace", ""),
            None => (word.as_str(), next),
        });
    }
    found
}

fn is_lax(run: &Run, (flag, value): (&str, &str)) -> bool {
    let runs = |program| run.words.iter().any(|word| fits(program, word));
    fits(LAX, flag)
        || (flag == "-A" && runs("clippy"))
        || (flag == "-x" && runs("*gradle*"))
        || (run.purpose == Purpose::Test
            && (fits(LAX_FOR_TESTS, flag)
                || (flag == "-m" && value.contains("not "))
                || (flag == "--tag" && value.starts_with('~'))
                || (matches!(flag, "-t" | "-u" | "-g") && runs("jest vitest mocha"))))
}

/// The paths that a check is pointed at.
fn targets(run: &Run) -> Vec<&str> {
    let takes_value =
        |word: &str| word.starts_with('-') && !word.contains('=') && !fits("-- --test -q -v -x -race", word);
    let is_path = |word: &str| word.contains('/') || fits(". src test tests lib *.py *.js *.ts *.rb", word);
    let arguments = run.words.windows(2).filter(|pair| !takes_value(&pair[0]) && !pair[0].ends_with('>'));
    let paths = arguments.map(|pair| pair[1].as_str()).filter(|word| is_path(word) && !word.contains(['=', '>', '$']));
    // To a test runner, `test` is more often a subcommand than a folder.
    let paths = paths.filter(|word| !word.contains("bin/") && (*word != "test" || run.purpose != Purpose::Test));
    paths
        .map(|word| word.split(['*']).next().unwrap_or(word).trim_start_matches("./").trim_end_matches(['.', '/']))
        .collect()
}

pub struct Weakening<'a> {
    /// The word to look for in the file.
    pub near: &'a str,
    pub message: String,
    /// The paths that are no longer named.
    pub dropped: Vec<&'a str>,
}

/// The first way in which `now` asks less than `was`.
pub fn weakening<'a>(was: &'a Run, now: &'a Run) -> Option<Weakening<'a>> {
    /// More than anyone writes, and few enough to compare each with each.
    const MOST_WORDS: usize = 200;
    if was.words.len().max(now.words.len()) > MOST_WORDS {
        return None;
    }
    let (before, after) = (flags(was), flags(now));
    let value_in =
        |flags: &[(&str, &str)], name: &str| flags.iter().find(|flag| flag.0 == name).and_then(|flag| number(flag.1));
    let by_flag = |near, message| Some(Weakening { near, message, dropped: Vec::new() });
    let is_same_program = was.words.first() == now.words.first();
    for &(flag, value) in &before {
        let (is_floor, is_ceiling) = (fits(FLOORS, flag), fits(CEILINGS, flag));
        if let (Some(old), Some(new)) = (number(value), value_in(&after, flag))
            && ((is_floor && new < old) || (is_ceiling && (new > old || new < 0.0)))
        {
            return by_flag(flag, format!("`{flag}` goes from {old} to {new}"));
        }
        let denies = flag == "-D" || (flag == "-W" && value == "error");
        let is_kept = after.iter().any(|other| other.0 == flag && (!denies || other.1 == value));
        if (fits(STRICT, flag) || is_floor || denies || flag == "--max-warnings") && !is_kept && is_same_program {
            let written = if denies { format!("{flag} {value}") } else { flag.to_owned() };
            return by_flag(flag, format!("{} loses {}", quoted(&now.text()), quoted(&written)));
        }
    }
    let is_new = |&(flag, value): &(&str, &str)| {
        !before.iter().any(|old| old.0 == flag && (old.1 == value || number(value).is_some() || value.is_empty()))
    };
    if let Some(&(flag, _)) = after.iter().find(|flag| is_lax(now, **flag) && is_new(flag)) {
        return by_flag(flag, format!("{} gains {}", quoted(&was.text()), quoted(flag)));
    }
    let (before, after) = (targets(was), targets(now));
    let covers = |wide: &&str, narrow: &&str| std::path::Path::new(narrow).starts_with(wide);
    let dropped: Vec<_> = before.iter().filter(|old| !after.iter().any(|path| covers(path, old))).copied().collect();
    let is_narrower = match &before[..] {
        [] => after.iter().all(|path| path.contains('/') || path.contains('.')) && now.words.len() > was.words.len(),
        _ => !dropped.is_empty() && after.iter().all(|path| before.iter().any(|old| covers(old, path))),
    };
    let near = after.first().filter(|_| is_narrower && is_same_program)?;
    let message = format!("{} is narrowed to {}", quoted(&was.text()), quoted(&after.join(" ")));
    Some(Weakening { near, message, dropped })
}
