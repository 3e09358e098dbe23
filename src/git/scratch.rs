//! The one repository that signoff commits to: the demo's own.

use std::path::Path;

use git2::{Error, IndexAddOption, Repository, RepositoryInitOptions, Signature};

pub struct Scratch(Repository);

impl Scratch {
    pub fn create(folder: &Path) -> Result<Self, Error> {
        Repository::init_opts(
            folder,
            RepositoryInitOptions::new().initial_head("main")?.no_reinit(true).external_template(false),
        )
        .map(Self)
    }

    pub fn commit_all(&self, message: &str) -> Result<(), Error> {
        let mut index = self.0.index()?;
        index.add_all(["*"], IndexAddOption::DEFAULT, None)?;
        let tree = self.0.find_tree(index.write_tree()?)?;
        index.write()?;
        let (author, parent) = (
            Signature::now("Demo agent", "agent@example.com")?,
            self.0.head().and_then(|head| head.peel_to_commit()).ok(),
        );
        self.0.commit(Some("HEAD"), &author, &author, message, &tree, &parent.iter().collect::<Vec<_>>()).map(drop)
    }

    pub fn start_branch(&self, name: &str) -> Result<(), Error> {
        self.0.branch(name, &self.0.head()?.peel_to_commit()?, false)?;
        self.0.set_head(&format!("refs/heads/{name}"))
    }
}
