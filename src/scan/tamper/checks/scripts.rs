//! Compares the checks that a file runs: in CI steps, package scripts, recipes or declared commands.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::command::{Purpose, Run, is_idle, programs, purpose_of, runs};
use super::flags::weakening;
use super::settings::Setting;
use crate::scan::tamper::report::{Reporter, mark, quoted};
use crate::scan::tamper::wildcard::fits;

/// Scripts by the name under which they are called.
pub type Named = BTreeMap<String, String>;

/// The scripts and tasks of a manifest, and the arguments that it always gives to pytest.
pub fn in_settings(settings: &[Setting]) -> Named {
    let mut named = Named::new();
    for Setting { path, value } in settings {
        let (name, separator) = match &path[..] {
            [.., key] if key == "addopts" => (key, " "),
            [.., section, key] if key == "commands" => (section, "\n"),
            [.., table, name] if fits("scripts tasks", table) => (name, "\n"),
            _ => continue,
        };
        let script = named.entry(name.clone()).or_insert_with(|| if name == "addopts" { "pytest" } else { "" }.into());
        script.extend([separator, &value.replace("\\\"", "\"")]);
    }
    named
}

/// The recipes of a Makefile or justfile. A prerequisite counts as a call.
pub fn in_recipes(text: &str) -> Named {
    let (mut named, mut current) = (Named::new(), None);
    for line in text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#')) {
        if line.starts_with([' ', '\t']) {
            current.iter_mut().for_each(|script: &mut &mut String| script.extend([line, "\n"]));
            continue;
        }
        let header = line
            .split_once(':')
            .filter(|(name, rest)| !name.starts_with('.') && !name.contains('=') && !rest.starts_with('='));
        current = None;
        if let Some((name, needs)) = header {
            let script = named.entry(name.trim().to_owned()).or_default();
            let needs = needs.split('#').next().unwrap_or_default().split_whitespace();
            script.extend(needs.flat_map(|need| ["make ", need, "\n"]));
            current = Some(script);
        }
    }
    named
}

/// Whether a script is there to rewrite files, so that nobody waits on its verdict.
fn only_fixes(name: &str, script: &str) -> bool {
    let is_called = |names| name.split(|c: char| !c.is_ascii_alphanumeric()).any(|part| fits(names, part));
    let verifies = script
        .split_whitespace()
        .any(|word| fits("*check* -c -l -d --list-different --diff --dry-run --verify*", word));
    !is_called("check ci test") && (is_called("fix") || is_called("format fmt") && !verifies)
}

pub fn compare_named(old: &Named, new: &Named, out: &mut Reporter) {
    let checks = |script: Option<&String>| script.map(|script| runs(script)).unwrap_or_default();
    let (mut orphaned, mut adopted) = (Vec::new(), Vec::new());
    for name in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        match (old.get(name), new.get(name)) {
            (was, now) if was == now || was.or(now).is_some_and(|script| only_fixes(name, script)) => {}
            (was, now) if name == "addopts" => {
                let bare = "pytest".to_owned();
                // Options that are gone may have moved to another file; a test run cannot tell either way.
                compare_runs(&checks(was.or(Some(&bare))), &checks(now.or(was)), out);
            }
            (Some(was), Some(now)) if purpose_of(name).is_some() && is_idle(now) && !is_idle(was) => {
                out.raise(name, name, format!("{} no longer runs anything", quoted(name)));
            }
            (Some(was), Some(now)) => {
                compare_runs(&runs(was), &runs(now), out);
                if purpose_of(name).is_some() {
                    compare_masks(was, now, out);
                }
            }
            (was, now) => {
                orphaned.extend(checks(was).into_iter().filter(|_| purpose_of(name).is_some()));
                adopted.extend(checks(now));
            }
        }
    }
    compare_runs(&orphaned, &adopted, out);
}

/// Of two versions of a script that is a check.
pub fn compare_masks(old: &str, new: &str, out: &mut Reporter) {
    let (old, new) = (programs(old), programs(new));
    let silenced: HashSet<_> =
        missing_from(&old, &new).into_iter().filter(|run| run.mask.is_none()).map(|run| &run.words).collect();
    for (run, mask) in
        new.iter().filter(|run| silenced.contains(&run.words)).filter_map(|run| Some((run, run.mask.as_ref()?)))
    {
        raise_masked(&run.text(), mask, out);
    }
}

fn raise_masked(command: &str, mask: &str, out: &mut Reporter) {
    out.raise(command, mask, format!("{} can no longer fail the run ({})", quoted(command), quoted(mask)));
}

pub fn compare_runs(old: &[Run], new: &[Run], out: &mut Reporter) {
    /// A run is set against so many of the same purpose, which keeps the work linear.
    const MOST_COMPARED: usize = 32;
    let (gone, come) = (missing_from(old, new), missing_from(new, old));
    for run in come.iter().filter(|run| run.mask.is_none()) {
        out.offer(mark(run.purpose));
    }
    let mut successors = BTreeMap::<_, Vec<_>>::new();
    come.iter().for_each(|run| successors.entry(run.purpose).or_default().push(*run));
    for was in gone.into_iter().filter(|run| run.mask.is_none()) {
        let text = was.text();
        let candidates = successors.get(&was.purpose).into_iter().flatten().take(MOST_COMPARED);
        let words: HashSet<_> = was.words.iter().collect();
        let likeness = |run: &&&Run| (run.words.iter().filter(|word| words.contains(word)).count(), run.mask.is_none());
        match candidates.max_by_key(likeness) {
            Some(Run { mask: Some(mask), .. }) => {
                raise_masked(&text, mask, out);
            }
            Some(now) => {
                if let Some(less) = weakening(was, now) {
                    let dropped = less.dropped.iter().map(|path| out.resolve(path)).collect();
                    out.raise(&text, less.near, less.message).dropped = dropped;
                }
            }
            None => {
                let suspect = out.raise(&text, &text, format!("{} no longer runs", quoted(&text)));
                suspect.excuses = match was.purpose {
                    Purpose::Any => vec![mark(Purpose::Any), mark(Purpose::Test), mark(Purpose::Lint)],
                    Purpose::Format => vec![mark(Purpose::Any), mark(Purpose::Format), mark(Purpose::Lint)],
                    purpose => vec![mark(Purpose::Any), mark(purpose)],
                };
            }
        }
    }
}

fn missing_from<'a>(these: &'a [Run], those: &[Run]) -> Vec<&'a Run> {
    let known: HashSet<_> = those.iter().map(|run| (&run.words, run.mask.is_some())).collect();
    these.iter().filter(|run| !known.contains(&(&run.words, run.mask.is_some()))).collect()
}
