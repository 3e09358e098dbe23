//! What is being compared: a file's text, or what a branch or worktree changed since the candidates parted.

use std::path::{Path, PathBuf};

use color_eyre::eyre::{Result, bail, ensure, eyre};
use similar::TextDiff;

use crate::base::digest::Digest;
use crate::base::{files, text};
use crate::engine::reader::plain_text;
use crate::engine::{Engine, Options};
use crate::git::{FileChange, Oid};
use crate::judge::evidence::{self, Status};
use crate::project::evidence::Candidate;
use crate::project::layout::is_state;

const MOST_CANDIDATES: usize = 8;
const MOST_CRITERIA: usize = 12;

#[derive(Clone, Debug)]
pub struct Contender {
    pub candidate: Candidate,
    pub text: String,
    pub is_diff: bool,
}

#[derive(Clone, Debug)]
pub struct Contest {
    /// In name order.
    pub contenders: Vec<Contender>,
    pub criteria: Vec<String>,
    /// What the names are relative to.
    pub(super) folder: PathBuf,
}

enum Source {
    File(PathBuf),
    Worktree(Box<Engine>),
    Commit(Oid),
}

impl Contest {
    /// One name for `./a`, `a/` and `a`, so that their votes add up.
    pub fn spelling(name: &str) -> &str {
        let name = name.trim_end_matches('/');
        name.strip_prefix("./").unwrap_or(name)
    }

    pub fn candidates(&self) -> Vec<Candidate> {
        self.contenders.iter().map(|contender| contender.candidate.clone()).collect()
    }

    /// As indices of contenders.
    pub fn pairs(&self) -> Vec<[usize; 2]> {
        let number = self.contenders.len();
        (0..number).flat_map(|one| (one + 1..number).map(move |other| [one, other])).collect()
    }
}

impl Engine {
    /// Each name is a file, a worktree's folder or a revision, looked for in that order from `folder`.
    pub fn contest(&mut self, folder: &Path, names: &[String], criteria: &[String]) -> Result<Contest> {
        let names = distinct(names.iter().map(|name| Contest::spelling(name).to_owned()));
        let mut criteria = distinct(criteria.iter().map(|criterion| text::one_line(criterion).to_lowercase()));
        criteria.extend(criteria.is_empty().then(|| "overall".to_owned()));
        ensure!((1..=MOST_CANDIDATES).contains(&names.len()), "name from 1 to {MOST_CANDIDATES} candidates");
        ensure!(criteria.len() <= MOST_CRITERIA, "name at most {MOST_CRITERIA} criteria");
        let sources = names.iter().map(|name| self.source(folder, name)).collect::<Result<Vec<_>>>()?;
        let tips = sources.iter().filter_map(|source| match source {
            Source::File(_) => None,
            Source::Worktree(engine) => engine.repo.head().commit,
            Source::Commit(commit) => Some(*commit),
        });
        let mut tips: Vec<_> = tips.collect();
        tips.extend(self.state().base.commit.filter(|_| tips.len() == 1));
        let fork = tips.into_iter().map(Some).reduce(|one, other| self.repo.merge_base(one?, other?)).flatten();
        let mut contenders = Vec::new();
        for (name, source) in names.into_iter().zip(sources) {
            let (is_diff, mut is_failing) = (!matches!(source, Source::File(_)), false);
            let text = match source {
                Source::File(path) => plain_text(&files::read(&path).map_err(|error| eyre!("{name}: {error}"))?)
                    .ok_or_else(|| eyre!("{name} is not text, so it cannot be shown to a judge"))?,
                Source::Commit(commit) => self.patch(&self.repo.changes_between(fork, commit)?, false)?,
                Source::Worktree(mut engine) => {
                    is_failing = evidence::stages(&engine.facts()).executable.status == Status::Failed;
                    let mut engine =
                        Self::open(Options { base: fork.map(|fork| fork.to_string()), ..engine.options() })?;
                    let changes: Vec<_> = engine.measured()?.1.files.iter().map(|file| file.change.clone()).collect();
                    engine.patch(&changes, true)?
                }
            };
            let candidate = Candidate { name, content: Some(Digest::of([&text])), is_failing };
            contenders.push(Contender { candidate, text, is_diff });
        }
        contenders.sort_by(|one, other| one.candidate.name.cmp(&other.candidate.name));
        Ok(Contest { contenders, criteria, folder: folder.to_owned() })
    }

    fn source(&self, folder: &Path, name: &str) -> Result<Source> {
        let path = folder.join(name);
        let real = path.canonicalize().unwrap_or_default();
        if path.is_file() {
            Ok(Source::File(path))
        } else if real == self.repo.root() || self.repo.worktrees().contains(&real) {
            let project = real.join(String::from_utf8_lossy(self.repo.prefix()).as_ref());
            let folder = if real == self.repo.root() { real } else { project };
            Ok(Source::Worktree(Box::new(Self::open(Options { folder, feature: None, base: None, ..self.options() })?)))
        } else if let Ok(commit) = self.repo.resolve(name) {
            Ok(Source::Commit(commit))
        } else {
            bail!("`{name}` is no file, worktree, branch or commit here; check the spelling")
        }
    }

    fn patch(&self, changes: &[FileChange], is_on_disk: bool) -> Result<String> {
        let (contents, mut patch) = (self.repo.contents()?, String::new());
        let mut changes: Vec<_> = changes.iter().filter(|change| !is_state(&change.path.text())).collect();
        changes.sort_by_key(|change| &change.path);
        for change in changes {
            let old = change.before.map(|version| contents.stored(version));
            let new = change
                .after
                .map(|new| if is_on_disk { contents.on_disk(&change.path, new) } else { contents.stored(new) });
            patch += &format!("=== {} {}\n", change.letter(), change.path.text());
            match [old, new].map(|side| plain_text(&side.transpose().ok()?.unwrap_or_default())) {
                [Some(old), Some(new)] => patch += &TextDiff::from_lines(&old, &new).unified_diff().to_string(),
                _ => {
                    patch += &format!("Not text: {}\n", change.after.map(|new| new.id.to_string()).unwrap_or_default())
                }
            }
        }
        Ok(patch)
    }
}

fn distinct(texts: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    texts.filter(|text| !text.is_empty() && seen.insert(text.clone())).collect()
}
