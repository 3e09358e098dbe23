//! Everything that a worktree's agents ran and edited, arranged for looking things up.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::command::{Ending, Script};
use super::scope::{Scope, plain};
use super::step::Step;
use super::{Link, Ran};
use crate::hosts::{Action, Call, Coverage, Event, GAP, Outcome, Run};
use crate::project::layout::STATE_FOLDERS;

/// Programs that run other commands where no transcript of this family shows them.
const DELEGATES: [&str; 6] = ["signoff", "aioson", "claude", "codex", "opencode", "pi"];
/// How many commands back a change of folder is looked for.
const FOLDER_LOOKBACK: usize = 200;

pub struct Entry<'a> {
    pub run: &'a Run,
    pub event: &'a Event,
    pub text: &'a str,
    pub call: &'a Call,
    script: OnceCell<Script>,
    /// One for each step.
    scopes: OnceCell<Vec<Scope>>,
    last_folder: OnceCell<Option<(PathBuf, bool)>>,
}

/// One step of a command that ran.
#[derive(Clone, Copy)]
pub struct Execution<'a> {
    pub entry: &'a Entry<'a>,
    index: usize,
}

impl<'a> Execution<'a> {
    pub fn step(self) -> &'a Step {
        &self.entry.script().steps[self.index]
    }

    pub fn ending(self) -> Ending {
        self.entry.script().ending(self.index, self.entry.call)
    }

    pub fn follows(self, other: Execution<'_>) -> bool {
        if self.entry.run.id == other.entry.run.id {
            (self.entry.event.id, self.index) > (other.entry.event.id, other.index)
        } else {
            self.entry.event.at > other.entry.event.at
        }
    }
}

impl Entry<'_> {
    pub fn script(&self) -> &Script {
        self.script.get_or_init(|| Script::parse(self.text))
    }

    /// Last first.
    pub fn executions(&self) -> impl Iterator<Item = Execution<'_>> {
        (0..self.script().steps.len()).rev().map(|index| Execution { entry: self, index })
    }

    pub fn shown(&self) -> Ran {
        let (command, output) = (self.text.to_owned(), self.call.output.preview().to_owned());
        Ran { link: Link::to(self.run, self.event), command, exit: self.call.exit(), output }
    }
}

/// An event of a run.
pub type Moment<'a> = (&'a Run, &'a Event);

pub fn precedes((run, event): Moment<'_>, (other_run, other): Moment<'_>) -> bool {
    if run.id == other_run.id { event.id < other.id } else { event.at <= other.at }
}

/// A run and its descendants, whose work it may speak of.
pub struct Family<'a> {
    members: HashSet<&'a str>,
    /// It may have run commands that are not on record.
    pub has_gaps: bool,
}

impl Family<'_> {
    pub fn holds(&self, run: &Run) -> bool {
        self.members.contains(&*run.id)
    }
}

/// Each part is built when first asked for, so that a worktree with no claims costs nothing.
pub struct Ledger<'a> {
    runs: &'a [Arc<Run>],
    root: &'a Path,
    entries: OnceCell<Vec<Entry<'a>>>,
    by_word: OnceCell<HashMap<&'a str, Vec<usize>>>,
    families: HashMap<&'a str, OnceCell<Family<'a>>>,
    last_edit: OnceCell<Option<(Moment<'a>, PathBuf)>>,
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// The word under which a command with this one is filed: `python3` under `python`.
fn stem(word: &str) -> &str {
    if word.starts_with("python") { "python" } else { word }
}

impl<'a> Ledger<'a> {
    pub fn new(runs: &'a [Arc<Run>], root: &'a Path) -> Self {
        let families = runs.iter().map(|run| (&*run.id, OnceCell::new())).collect();
        Self { runs, root, entries: OnceCell::new(), by_word: OnceCell::new(), families, last_edit: OnceCell::new() }
    }

    /// Oldest first.
    pub fn entries(&self) -> &[Entry<'a>] {
        self.entries.get_or_init(|| {
            let of = |run: &'a Arc<Run>| {
                run.commands().map(move |(event, text, call)| Entry {
                    run,
                    event,
                    text,
                    call,
                    script: OnceCell::new(),
                    scopes: OnceCell::new(),
                    last_folder: OnceCell::new(),
                })
            };
            let mut entries: Vec<_> = self.runs.iter().flat_map(of).collect();
            entries.sort_by_key(|entry| entry.event.at);
            entries
        })
    }

    /// Newest first, every command whose text has all of `names`, and some others.
    pub fn naming<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> impl Iterator<Item = &Entry<'a>> {
        let by_word = self.by_word.get_or_init(|| {
            let mut by_word: HashMap<_, Vec<_>> = HashMap::new();
            for (index, entry) in self.entries().iter().enumerate() {
                for word in words(entry.text) {
                    let found = by_word.entry(stem(word)).or_default();
                    found.extend((found.last() != Some(&index)).then_some(index));
                }
            }
            by_word
        });
        let rarest = names
            .into_iter()
            .flat_map(words)
            .map(|word| by_word.get(stem(word)).map_or(&[][..], Vec::as_slice))
            .min_by_key(|found| found.len());
        rarest.unwrap_or_default().iter().rev().map(|&index| &self.entries()[index])
    }

    /// `None` for a run that the ledger was not given.
    pub fn family(&self, head: &Run) -> Option<&Family<'a>> {
        let (&id, family) = self.families.get_key_value(&*head.id)?;
        Some(family.get_or_init(|| {
            let mut members = HashSet::from([id]);
            let (mut started, mut has_gaps) = (0, false);
            // Parents come before their children.
            for run in self.runs {
                if *run.id != *id && !run.parent.as_ref().is_some_and(|parent| members.contains(&**parent)) {
                    continue;
                }
                members.insert(&run.id);
                has_gaps |= run.coverage == Coverage::Tail || run.has_lost_command;
                for call in run.events.iter().filter_map(Event::call).filter(|call| call.outcome != Outcome::Refused) {
                    started += usize::from(matches!(call.action, Action::Agent(_)));
                    has_gaps |= hides_commands(call);
                }
            }
            Family { has_gaps: has_gaps || started >= members.len(), members }
        }))
    }

    /// Where `run` is after changing to `folder`, from the root if that can be told.
    pub fn folder(&self, run: &Run, folder: Option<&str>) -> PathBuf {
        let folder = folder.filter(|folder| !folder.contains(['$', '~']) && *folder != "-").unwrap_or_default();
        let from_start = Path::new(folder).strip_prefix(&run.cwd).map(Path::to_owned);
        project_file(self.root, run, folder).or(from_start.ok()).unwrap_or_else(|| plain(folder))
    }

    /// The folder that the run last changed to before this command, and whether that was all it did then.
    pub fn last_folder<'e>(&self, entry: &'e Entry<'_>) -> Option<&'e (PathBuf, bool)> {
        let find = || {
            let before = &self.entries()[..self.entries().partition_point(|other| other.event.at <= entry.event.at)];
            let recent = before.iter().rev().take(FOLDER_LOOKBACK);
            let own = recent.filter(|other| other.run.id == entry.run.id && other.event.id < entry.event.id);
            own.filter(|other| other.text.contains("cd ")).find_map(|other| {
                let steps = &other.script().steps;
                let folder = self.folder(entry.run, Some(steps.last()?.folder.as_deref()?));
                Some((folder, steps.len() == 1 && other.call.exit() == Some(0)))
            })
        };
        entry.last_folder.get_or_init(find).as_ref()
    }

    pub fn scope<'e>(&self, ran: Execution<'e>) -> &'e Scope {
        let of = |step: &Step| {
            let kept = self.last_folder(ran.entry).filter(|(_, is_alone)| *is_alone && step.folder.is_none());
            let named = || self.folder(ran.entry.run, step.folder.as_deref());
            Scope::of(step, kept.map_or_else(named, |(folder, _)| folder.clone()))
        };
        &ran.entry.scopes.get_or_init(|| ran.entry.script().steps.iter().map(of).collect())[ran.index]
    }

    /// Whether anything from one run to a later one looks like an edit of the project.
    pub fn may_have_edited(&self, first: Execution<'_>, last: Execution<'_>) -> bool {
        let (from, to) = ((first.entry.run, first.entry.event), (last.entry.run, last.entry.event));
        self.runs.iter().any(|run| {
            let since = run.events.iter().rev().take_while(|event| precedes(from, (run, event)));
            let between = since.filter(|event| precedes((run, event), to) || std::ptr::eq(*event, to.1));
            between.filter_map(Event::call).any(|call| {
                let is_source = |path: &String| {
                    project_file(self.root, run, path)
                        .is_some_and(|path| path.extension().is_none_or(|kind| kind != "log" && kind != "out"))
                };
                let edits = |step: &Step| {
                    step.may_rewrite()
                        || (!step.is_check() && !step.is_piped_into && written(step, true).iter().any(is_source))
                };
                match &call.action {
                    Action::Shell(text) => {
                        call.outcome != Outcome::Refused && Script::parse(text).steps.iter().any(edits)
                    }
                    _ => edited(call, false).iter().any(is_source),
                }
            })
        })
    }

    /// A project file that was edited after this command ran.
    pub fn edit_after(&self, entry: &Entry<'_>) -> Option<&Path> {
        let last = self.last_edit.get_or_init(|| {
            let last_of = |run: &'a Arc<Run>| {
                run.events.iter().rev().find_map(|event| {
                    let paths = edited(event.call()?, false);
                    Some(((&**run, event), paths.iter().find_map(|path| project_file(self.root, run, path))?))
                })
            };
            self.runs.iter().filter_map(last_of).max_by_key(|((_, event), _)| event.at)
        });
        last.as_ref().filter(|(edit, _)| precedes((entry.run, entry.event), *edit)).map(|(_, path)| path.as_path())
    }
}

fn hides_commands(call: &Call) -> bool {
    match &call.action {
        Action::Other(_) => call.tool.starts_with("mcp") || matches!(&*call.tool, "execute" | "PowerShell" | "Monitor"),
        Action::Shell(text) => {
            text.contains(GAP)
                || (words(text).any(|word| DELEGATES.contains(&word))
                    && Script::parse(text).steps.iter().any(|step| DELEGATES.contains(&step.program.as_str())))
        }
        _ => false,
    }
}

/// The files that a call surely changed. A command's redirections and file operations count only if
/// `is_thorough`: they are mostly logs, and finding them takes parsing every command.
pub fn edited(call: &Call, is_thorough: bool) -> Vec<String> {
    match (&call.action, call.outcome) {
        (Action::Edit(paths), Outcome::Done) => paths.clone(),
        (Action::Shell(text), Outcome::Exit(0)) if is_thorough || text.contains("sed -i") => {
            let script = Script::parse(text);
            let done =
                script.steps.iter().enumerate().filter(|(index, _)| script.ending(*index, call) == Ending::Exit(0));
            done.flat_map(|(_, step)| written(step, is_thorough)).collect()
        }
        _ => Vec::new(),
    }
}

fn written(step: &Step, is_thorough: bool) -> Vec<String> {
    let mut paths: Vec<_> = match step.program.as_str() {
        "sed" if step.arguments.iter().any(|word| word.starts_with("-i")) => {
            step.operands().last().into_iter().collect()
        }
        "tee" | "touch" | "rm" | "mv" if is_thorough => step.operands().collect(),
        "cp" if is_thorough => step.operands().last().into_iter().collect(),
        _ => Vec::new(),
    };
    paths.extend(step.writes.iter().map(String::as_str).filter(|_| is_thorough));
    let in_folder =
        |path| Path::new(step.folder.as_deref().unwrap_or_default()).join(path).to_string_lossy().into_owned();
    paths.into_iter().map(in_folder).filter(|path| !path.contains(['$', '~'])).collect()
}

/// `path`, as `run` named it, relative to `root`; `None` if it is outside the project or in its state folder.
pub fn project_file(root: &Path, run: &Run, path: &str) -> Option<PathBuf> {
    let mut whole = PathBuf::new();
    for part in root.join(&run.cwd).join(path).components() {
        if part == Component::ParentDir {
            whole.pop();
        } else {
            whole.push(part);
        }
    }
    let inner = whole.strip_prefix(root).ok().filter(|inner| inner.is_relative())?;
    let is_apart = STATE_FOLDERS.iter().chain(&[".git", ".claude/worktrees"]).any(|folder| inner.starts_with(folder));
    (!is_apart).then(|| inner.to_owned())
}
