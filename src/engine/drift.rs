//! Gathering what drift is measured on. Its base is AIOSON's, which is not always the workbench's.

use serde::Deserialize;

use crate::base::fault::{Fault, OrNote};
use crate::git::{Listing, Oid, Repo, Worktree};
use crate::judge::facts::{BaseOrigin, State};
use crate::scan::drift::{self, Delivered, Drift, Inputs};

/// Where the feature began. `None` inside is the empty tree.
#[derive(Clone, Copy)]
pub(super) struct Start(Option<Oid>);

pub(super) fn find_start(repo: &Repo, state: &State, faults: &mut Vec<Fault>) -> Option<Start> {
    #[derive(Deserialize)]
    struct Recorded {
        head: Option<String>,
    }
    if matches!(state.base.origin, BaseOrigin::Given(_) | BaseOrigin::Chosen) {
        return Some(Start(state.base.commit));
    }
    let head = state.head.commit.filter(|_| state.feature.spec.is_applicable)?;
    let recorded: Option<Recorded> = state.layout.read_json(&state.files().in_plans("baseline.json")).or_note(faults);
    let recorded = recorded.and_then(|recorded| repo.resolve(&recorded.head?).ok());
    let fork_from =
        |name: &&str| repo.fork_from(repo.local_branch(name)?.tip, &state.head).filter(|fork| *fork != head);
    let known = recorded.or_else(|| ["main", "master"].iter().find_map(fork_from)).map(|commit| Start(Some(commit)));
    known.or_else(|| Some(Start(repo.introduction_of(&state.files().landmarks(), head)?.parent)))
}

pub(super) fn measure(
    repo: &Repo,
    worktree: &mut Worktree,
    listing: &Listing,
    state: &State,
    start: Option<Start>,
) -> Drift {
    let feature = &state.feature;
    let mut paths_since = |base| {
        let changes = worktree.changes(repo, listing, base).map_err(|error| error.message().to_owned())?;
        Ok(changes.iter().map(|change| change.path.text().into_owned()).collect())
    };
    let delivered = match start {
        _ if !feature.spec.is_applicable => Err("the feature has no tables".to_owned()),
        _ if feature.feature.archived && feature.feature.is_closed() => Err("the feature is archived".to_owned()),
        Some(Start(base)) => paths_since(base).map(Delivered::SinceStart),
        None => paths_since(state.head.commit).map(Delivered::SinceHead),
    };
    let (delivered, is_file) =
        (delivered.unwrap_or_else(Delivered::Unmeasured), |path: &str| state.layout.is_file(path));
    drift::measure(&Inputs {
        spec: &feature.spec,
        contract: &feature.contract,
        delivered: &delivered,
        is_file: &is_file,
    })
}
