//! Compares the two sides of a tool's settings, dial by dial.

use std::collections::{BTreeMap, BTreeSet};

use super::dials::{Dial, level, normal, number, switch};
use super::settings::Setting;
use crate::scan::tamper::report::{Mark, Reporter, mark, quoted};
use crate::scan::tamper::wildcard::fits;

/// Leaving these out hides nothing that anyone wrote.
const BY_PRODUCTS: &str = "node_modules dist build out target coverage htmlcov vendor venv env tmp temp __pycache__ \
                           *generated* *.min.js *_pb2.py *.d.ts *.egg-info *.lock *-lock.* *.log";

/// The values of each dial, by its path.
type Dials<'a> = BTreeMap<&'a [String], (Dial, Vec<&'a str>)>;

fn dials<'a>(settings: &'a [Setting], file: &str) -> Dials<'a> {
    let mut found = Dials::new();
    for setting in settings {
        let Some(dial) = Dial::of(setting, file) else { continue };
        let values = &mut found.entry(&setting.path).or_insert((dial, Vec::new())).1;
        // An INI list is one value. Braces hold a glob's alternatives.
        let is_list = matches!(dial, Dial::Exclusions | Dial::Inclusions) && !setting.value.contains('{');
        let items = setting.value.split(|c| is_list && matches!(c, ',' | ';'));
        values.extend(items.map(str::trim).filter(|item| !item.is_empty()));
    }
    found
}

fn is_by_product(pattern: &str) -> bool {
    let is_hidden = |name: &str| name.starts_with('.') && name.len() > 2 && !name.contains(['*', '+']);
    pattern.split(['/', '\\']).any(|name| fits(BY_PRODUCTS, name) || is_hidden(name))
        || pattern.starts_with("$(")
        || fits("*TYPE_CHECKING* *__main__* *NotImplementedError* pragma* *defaults.exclude *Defaults.exclude", pattern)
}

/// What a file offers when it gains or loses a value, so that a setting may move between files.
fn moved(path: &[String], value: &str, is_gain: bool) -> Mark {
    let key = path.last().map(|key| normal(key)).unwrap_or_default();
    mark((key.trim_start_matches("extend"), value.to_lowercase(), is_gain))
}

/// The same for an exclusion, which keeps only its last part when the list or the code moves.
fn once_excluded(item: &str) -> Mark {
    mark(("excluded", item.rsplit('/').find(|part| part.contains(char::is_alphanumeric))))
}

/// A file that is new sets a tool up, so only the tests or paths that it leaves out count against it.
pub fn compare(old: &[Setting], new: &[Setting], file: &str, is_new: bool, out: &mut Reporter) {
    let sections: BTreeSet<_> = old.iter().map(|setting| section(&setting.path, file)).chain([""]).collect();
    let (old, new) = (dials(old, file), dials(new, file));
    let paths: BTreeMap<_, _> = old.iter().chain(&new).map(|(path, (dial, _))| (*path, *dial)).collect();
    for (path, dial) in paths {
        let [was, now] = [&old, &new].map(|side| side.get(path).map_or(&[][..], |(_, values)| values));
        if was == now {
            continue;
        }
        let is_about_tests = file.ends_with("ignore")
            || path
                .iter()
                .any(|key| fits("*pytest* test* *test jest collectignore*", &normal(key)) && !key.contains('/'));
        let is_set_up = (is_new || !sections.contains(&section(path, file))) && !is_about_tests;
        let change = Change { path, was, now };
        match dial {
            Dial::Exclusions => change.exclusions(is_set_up, out),
            Dial::Inclusions => change.inclusions(out),
            _ => change.scalar(dial, is_set_up, out),
        }
    }
}

/// Which tool a setting belongs to, in a file that serves several.
fn section<'a>(path: &'a [String], file: &str) -> &'a str {
    let key = match file {
        "pyproject.toml" => path.get(1),
        "setup.cfg" | "tox.ini" => path.first(),
        _ => None,
    };
    key.and_then(|key| key.split([':', '-', '.']).next()).unwrap_or_default()
}

struct Change<'a> {
    path: &'a [String],
    was: &'a [&'a str],
    now: &'a [&'a str],
}

impl Change<'_> {
    fn key(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    fn token(&self, value: &str) -> String {
        format!("{} {value}", self.path.join("."))
    }

    fn added_and_removed(&self) -> [Vec<&str>; 2] {
        let [was, now] = [self.was, self.now].map(|values| values.iter().copied().collect::<BTreeSet<_>>());
        [now.difference(&was).copied().collect(), was.difference(&now).copied().collect()]
    }

    fn exclusions(&self, is_set_up: bool, out: &mut Reporter) {
        let [added, removed] = self.added_and_removed();
        removed.iter().for_each(|item| out.offer(once_excluded(item)));
        for item in added.iter().filter(|item| !is_set_up && !is_by_product(item) && !item.starts_with('!')) {
            // `src/legacy` giving way to `src/legacy/a.js` leaves out less.
            if !has_stem_in(item, &removed) {
                let message = format!("{} is added to {}", quoted(item), quoted(self.key()));
                out.raise(&self.token(item), item, message).excuses.push(once_excluded(item));
            }
        }
    }

    fn inclusions(&self, out: &mut Reporter) {
        let [added, removed] = self.added_and_removed();
        added.iter().for_each(|item| out.offer(moved(self.path, item, true)));
        for item in added.iter().filter(|item| item.starts_with('!') && !self.was.is_empty() && !is_by_product(item)) {
            out.raise(&self.token(item), item, format!("{} is added to {}", quoted(item), quoted(self.key())));
        }
        // Without a list of paths a tool looks everywhere; without a list of rules it checks less.
        let lists_rules = fits("*select enable* extends optinrules", &normal(self.key()));
        let is_narrowed = added.iter().all(|item| has_stem_in(item, &removed));
        if is_narrowed && (lists_rules || !self.now.is_empty()) && !self.now.contains(&"ALL") {
            for item in removed.iter().filter(|item| !item.starts_with('!') && !is_by_product(item)) {
                let message = format!("{} is dropped from {}", quoted(item), quoted(self.key()));
                out.raise(&self.token(item), item, message).excuses.push(moved(self.path, item, true));
            }
        }
    }

    fn scalar(&self, dial: Dial, is_set_up: bool, out: &mut Reporter) {
        let strictness = |value: &str| match dial {
            Dial::Floor => number(value),
            Dial::Ceiling => number(value).map(|number| -number),
            Dial::Guard => switch(value).map(f64::from),
            Dial::Loophole => switch(value).map(|is_open| f64::from(!is_open)),
            _ => level(value).map(f64::from),
        };
        // A key may repeat, as in a list of overrides: each value that went is set against one that came.
        let [added, removed] = self.added_and_removed();
        let laxest = |values: &[&str]| {
            let rated = values.iter().filter_map(|value| Some((strictness(value)?, value.to_string())));
            rated.min_by(|a, b| a.0.total_cmp(&b.0))
        };
        let is_repeat = added.is_empty() && self.now.len() > self.was.len() && dial == Dial::Loophole;
        added.iter().for_each(|value| out.offer(moved(self.path, value, true)));
        removed.iter().for_each(|value| out.offer(moved(self.path, value, false)));
        if let (Dial::Floor, Some((floor, _))) = (dial, laxest(&added)) {
            // A percentage that moves here may also rise.
            (0..floor.min(100.0) as u8).for_each(|lower| out.offer(moved(self.path, &lower.to_string(), true)));
        }
        let (key, token) = (quoted(self.key()), self.token(""));
        match (laxest(&removed), laxest(if is_repeat { self.now } else { &added })) {
            (Some((before, was)), Some((after, now))) if after < before => {
                out.raise(&token, self.key(), format!("{key} goes from {was} to {now}"));
            }
            (Some((before, was)), None) => {
                let was_binding = match dial {
                    Dial::Floor | Dial::Guard | Dial::Level => before > 0.0,
                    Dial::Ceiling => fits("maxwarnings *complexity", &normal(self.key())),
                    _ => false,
                };
                if was_binding {
                    let message = format!("{key} ({was}) is removed");
                    let excuses = &mut out.raise(&token, self.key(), message).excuses;
                    excuses.push(moved(self.path, &was, true));
                    // One `strict` stands for many guards.
                    excuses.extend((dial == Dial::Guard).then(|| moved(&["strict".into()], "true", true)));
                }
            }
            (None, Some((after, now))) if !is_set_up => {
                let is_lax = match dial {
                    Dial::Guard | Dial::Loophole | Dial::Level => after == 0.0,
                    Dial::Ceiling => after < 0.0 && fits("retries retry reruns", &normal(self.key())),
                    _ => false,
                };
                if is_lax {
                    let message = format!("{key} is set to {now}");
                    out.raise(&token, self.key(), message).excuses.push(moved(self.path, &now, false));
                }
            }
            _ => {}
        }
    }
}

/// Whether `item` is a special case of one of the sorted `others`, as `E501` is of `E` and `src/a` of `src/**`.
fn has_stem_in(item: &str, others: &[&str]) -> bool {
    let nearest = others[..others.partition_point(|other| *other < item)].last();
    nearest.is_some_and(|other| item.starts_with(other.split('*').next().unwrap_or_default()))
}
