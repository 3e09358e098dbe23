//! What signoff needs from this machine and this project, and how to fix what is missing. Nothing is run or written.

mod machine;
mod project;

use std::path::Path;

use color_eyre::eyre::Result;
use serde::Serialize;

use crate::base::fault::Fault;
use crate::base::keyword::keywords;
use crate::base::user_folders::UserFolders;
use crate::engine::Engine;

keywords! {
    pub enum Area { Git = "git", Hosts = "hosts", Hooks = "hooks", Keys = "keys", Config = "config", Watch = "watch" }
}

keywords! {
    pub enum Health { Ok = "ok", Absent = "absent", Warning = "warning", Broken = "broken" }
}

#[derive(Clone, Debug, Serialize)]
pub struct Diagnosis {
    pub area: Area,
    pub health: Health,
    pub finding: String,
    pub remedy: Option<String>,
}

impl Area {
    fn ok(self, finding: impl Into<String>) -> Diagnosis {
        Diagnosis { area: self, health: Health::Ok, finding: finding.into(), remedy: None }
    }

    fn absent(self, finding: impl Into<String>) -> Diagnosis {
        Diagnosis { health: Health::Absent, ..self.ok(finding) }
    }

    fn warning(self, finding: impl Into<String>, remedy: impl Into<String>) -> Diagnosis {
        Diagnosis { health: Health::Warning, remedy: Some(remedy.into()), ..self.ok(finding) }
    }

    fn broken(self, finding: impl Into<String>, remedy: impl Into<String>) -> Diagnosis {
        Diagnosis { health: Health::Broken, ..self.warning(finding, remedy) }
    }

    fn faulty(self, fault: &Fault) -> Diagnosis {
        self.broken(format!("{} {}", fault.file, fault.cause), &fault.remedy)
    }
}

/// Without a project, the machine is still examined. Only the workbench can tell the faults of its `preferences`.
pub fn examine(engine: Result<Engine>, user: &UserFolders, preferences: &Path, faults: &[Fault]) -> Vec<Diagnosis> {
    let mut all = match engine {
        Err(error) => vec![Area::Git.broken(format!("{error:#}"), "Run it in a repository, or name one with -C.")],
        Ok(mut engine) => {
            let facts = engine.facts();
            let watches = machine::watches(engine.take_new_folders().len(), facts.state.worktrees.len());
            [
                project::signers(&mut engine),
                project::git(&engine, &facts),
                project::hooks(&facts),
                project::config(&facts.state),
                watches,
            ]
            .concat()
        }
    };
    all.extend([machine::hosts(), vec![machine::key(user)], machine::preferences(preferences, faults)].concat());
    all.sort_by_key(|diagnosis| diagnosis.area);
    all
}
