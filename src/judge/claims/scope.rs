//! How much of a project a check takes in, and whether one run repeats the work of another.

use std::path::{Component, Path, PathBuf};

use super::flags::{self, Effect};
use super::step::Step;

/// Words that name a tool's usual mode, and no target.
const MODES: &[&str] = &["run", "check", "discover", "lint"];
/// Endings that make a task such as `test:unit` a part of `test`.
const PARTS: &[&str] = &["unit", "integration", "e2e", "smoke", "fast", "quick", "changed", "one", "single"];
/// Folders that often hold everything that there is to check.
const HOMES: &[&str] = &["test", "tests", "spec", "src"];

/// Programs whose further operands are more tasks.
const MANY_TASKS: &[&str] = &["make", "mvn", "mvnw", "gradle", "gradlew"];

/// How much of one run's work another does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    All,
    /// The same tool, with differences that may not matter.
    Unsure,
    Part,
    /// Another tool, which may or may not do the same work.
    Unrelated,
}

#[derive(Default)]
pub struct Scope {
    pub tool: String,
    pub folder: PathBuf,
    /// Files, packages or names, from the folder. With none, it takes in the whole folder.
    targets: Vec<PathBuf>,
    filters: Vec<String>,
    demands: Vec<String>,
    /// Words that may be targets, or the values of unfamiliar flags.
    unclear: Vec<String>,
    is_wide: bool,
}

/// `path` without its `.`, `..` and leading `/`.
pub fn plain(path: &str) -> PathBuf {
    Path::new(path).components().filter(|part| matches!(part, Component::Normal(_))).collect()
}

fn is_within(some: &[String], all: &[String]) -> bool {
    some.iter().all(|word| all.contains(word))
}

impl Scope {
    pub fn of(step: &Step, folder: PathBuf) -> Self {
        let mut scope = Self { folder, ..Self::default() };
        let mut task = step.task();
        scope.name_tool(&step.program, task.unwrap_or_default());
        scope.filters.extend(step.settings.iter().filter(|setting| flags::is_filtering(setting)).cloned());
        let mut words = step.options().peekable();
        let mut may_be_value = false;
        while let Some(word) = words.next() {
            let is_value = std::mem::take(&mut may_be_value);
            if task.take_if(|task| *task == word).is_some() || word.starts_with('+') {
                continue;
            }
            if !word.starts_with('-') {
                scope.take_operand(word, is_value || MANY_TASKS.contains(&step.program.as_str()));
                continue;
            }
            let (flag, value) = word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
            let effect = |flag| flags::effect(&step.program, flag);
            // As in `-kfoo`.
            let joined = || {
                let (flag, value) = word.split_at_checked(2)?;
                effect(flag).filter(|(_, has_value)| *has_value).map(|known| (known, flag, Some(value)))
            };
            let Some(((effect, has_value), flag, value)) =
                effect(flag).map(|known| (known, flag, value)).or_else(joined)
            else {
                if ["--skip", "--only", "--exclude", "--ignore"].iter().any(|start| flag.starts_with(start)) {
                    scope.unclear.push(word.to_owned());
                }
                may_be_value = value.is_none() && flag.starts_with("--");
                continue;
            };
            let value = value.or_else(|| words.next_if(|next| has_value && !next.starts_with('-'))).unwrap_or_default();
            match effect {
                Effect::Filters if value == "." || (step.program == "tsc" && value == "tsconfig.json") => {}
                Effect::Filters => scope.filters.push(format!("{flag} {value}")),
                Effect::Demands => scope.demands.push(format!("{flag} {value}")),
                Effect::Widens => scope.is_wide = true,
                // A whole path cannot be placed without the project's root.
                Effect::Moves if value.starts_with(['/', '$', '~']) => scope.unclear.push(value.to_owned()),
                Effect::Moves => scope.folder.extend(&plain(value.trim_end_matches("Cargo.toml"))),
                Effect::Idles | Effect::Tunes => {}
            }
        }
        scope
    }

    fn name_tool(&mut self, program: &str, task: &str) {
        let program = if matches!(program, "pnpm" | "yarn") { "npm" } else { program };
        let task = match task.rsplit_once([':', '-', '_']) {
            Some((whole, part)) if PARTS.contains(&part) => {
                self.filters.push(part.to_owned());
                whole
            }
            _ if task == "nextest" => "test",
            _ => task,
        };
        self.tool = format!("{program} {task}");
    }

    fn take_operand(&mut self, word: &str, may_be_value: bool) {
        let is_test = word.contains("::") || word.split(['/', '_', '.']).any(|part| HOMES.contains(&part));
        let is_setting = word.contains('=') && !word.contains("::");
        if (MODES.contains(&word) && self.targets.is_empty()) || word.parse::<f64>().is_ok() {
        } else if is_setting && flags::is_filtering(word) {
            self.filters.push(word.to_owned());
        } else if is_setting || word.contains(['$', '*']) || (may_be_value && !is_test) {
            self.unclear.push(word.to_owned());
        } else {
            self.is_wide |= word == "./...";
            self.targets.push(plain(&word.trim_end_matches("...").replace("::", "/")));
        }
    }

    fn places(&self, folder: &Path) -> Vec<PathBuf> {
        if self.targets.is_empty() {
            return vec![folder.to_owned()];
        }
        self.targets.iter().map(|target| folder.join(target)).collect()
    }

    /// How much of the work of `other` this does.
    pub fn reach(&self, other: &Self) -> Reach {
        if !is_within(&self.filters, &other.filters) {
            return Reach::Part;
        }
        // One folder is often spelled from different places.
        let is_end_of = |end: &Path, whole: &Path| end.file_name().is_some() && whole.ends_with(end);
        let is_same_folder = is_end_of(&self.folder, &other.folder) || is_end_of(&other.folder, &self.folder);
        let own = self.places(if is_same_folder { &other.folder } else { &self.folder });
        let mut missed = other.places(&other.folder);
        missed.retain(|place| !own.iter().any(|own| place.starts_with(own)));
        let may_hold = |place: &PathBuf| own.iter().any(|own| HOMES.iter().any(|home| *own == place.join(home)));
        if !missed.iter().all(may_hold) {
            Reach::Part
        } else if self.tool != other.tool {
            Reach::Unrelated
        } else if other.is_wide && !self.is_wide {
            Reach::Part
        } else if missed.is_empty()
            && is_within(&other.demands, &self.demands)
            && is_within(&self.unclear, &other.unclear)
        {
            Reach::All
        } else {
            Reach::Unsure
        }
    }

    /// The names of what it picks out.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let places = self.targets.iter().chain([&self.folder]).filter_map(|place| place.file_stem()?.to_str());
        let filters = self.filters.iter().filter_map(|filter| filter.rsplit(' ').next());
        places.chain(filters).filter(|name| !HOMES.contains(name) && !matches!(*name, "" | "a"))
    }
}
