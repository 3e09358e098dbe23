//! The stream of an agent that signoff launched: the host's own, between a first and a last line of ours.
//!
//! A stream alone does not always say when, where or on what its agent was started.

use std::path::{Path, PathBuf};

use super::body::Record;
use super::json::fields;
use super::lines::Adapter;
use super::log::Log;
use super::model::{Host, State};

fields!(Line {
    #[serde(rename = "type")]
    kind,
    at,
    folder,
    name,
    model,
    title,
    prompt,
    error
});

/// Where a worktree's are kept.
pub fn folder(root: &Path) -> PathBuf {
    root.join(crate::project::Layout::at(root).state_path("local/logs"))
}

/// How the name of such a file ends.
pub fn extension(host: Host) -> String {
    format!("{host}.agent.jsonl")
}

pub fn host_of(path: &Path) -> Option<Host> {
    let name = path.file_name()?.to_str()?;
    [Host::Claude, Host::Codex, Host::Opencode, Host::Pi].into_iter().find(|host| name.ends_with(&extension(*host)))
}

pub(super) struct Launched(pub Box<dyn Adapter>);

impl Adapter for Launched {
    fn read(&mut self, record: Record<'_>, log: &mut Log) -> serde_json::Result<()> {
        if !record.json.starts_with(r#"{"type":"signoff."#) {
            // The id stays the file's, so that it is the same before and after the host has named its session.
            let id = log.run.id.clone();
            return self.0.read(record, log).map(|()| log.run.id = id);
        }
        let line: Line = serde_json::from_str(record.json)?;
        log.clock(line.at.time());
        if line.kind.word() == "signoff.launched" {
            (log.run.cwd, log.run.agent) = (line.folder.text().as_ref().into(), line.name.owned());
            log.set_title(&line.title.text());
            log.set_model(line.model);
            log.run.state = State::Running;
            // Pi repeats its prompt.
            if log.run.host != Host::Pi {
                log.prompt(record, line.prompt);
            }
        } else if log.run.state != State::Failed {
            match line.error.owned() {
                Some(error) => log.fail(record, &error),
                None => log.end_turn(State::Finished),
            }
        }
        Ok(())
    }
}
