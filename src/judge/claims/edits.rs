//! Which project files a call changed, or may have.

use std::path::{Component, Path, PathBuf};

use super::command::{Ending, Script};
use super::step::Step;
use crate::hosts::{Action, Call, Outcome, Run};
use crate::project::layout::STATE_FOLDERS;

/// Whether it looks like an edit of the project at `root`.
pub fn may_edit(root: &Path, run: &Run, call: &Call) -> bool {
    let is_source = |path: &String| {
        project_file(root, run, path)
            .is_some_and(|path| path.extension().is_none_or(|kind| kind != "log" && kind != "out"))
    };
    let edits = |step: &Step| {
        step.may_rewrite() || (!step.is_check() && !step.is_piped_into && written(step, true).iter().any(is_source))
    };
    match &call.action {
        Action::Shell(text) => call.outcome != Outcome::Refused && Script::parse(text).steps.iter().any(edits),
        _ => edited(call, false).iter().any(is_source),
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
