//! Finding where the work began.

use super::Engine;
use crate::base::fault::{Fault, OrNote};
use crate::git::{Head, Oid};
use crate::judge::facts::{Base, BaseOrigin};
use crate::project::features::FeatureFiles;
use crate::project::personal::RememberedBase;

impl Engine {
    /// `described` is the feature, unless it is only the branch's name.
    pub(super) fn find_base(&self, head: &Head, described: Option<FeatureFiles>, faults: &mut Vec<Fault>) -> Base {
        let repo = &self.repo;
        let at = |commit: Oid, origin| Base { commit: Some(commit), origin };
        if let Some((name, commit)) = &self.given_base {
            return at(repo.fork_from(*commit, head).unwrap_or(*commit), BaseOrigin::Given(name.clone()));
        }
        let Some(tip) = head.commit else { return Base { commit: None, origin: BaseOrigin::FirstSeen } };
        let remembered = self.personal.base(head.branch.as_deref()).or_note(faults).and_then(|base| {
            let origin = if base.chosen { BaseOrigin::Chosen } else { BaseOrigin::FirstSeen };
            let Some(commit) = base.commit else { return Some(Base { commit: None, origin }) };
            // After a rebase or a reset, the part of it that this branch still has.
            Some(at(repo.merge_base(repo.resolve(&commit).ok()?, tip)?, origin))
        });
        let chosen = || remembered.clone().filter(|base| base.origin == BaseOrigin::Chosen);
        let forked = || {
            let default = repo.default_branch().filter(|default| Some(&default.name) != head.branch.as_ref())?;
            Some(at(repo.fork_from(default.tip, head)?, BaseOrigin::MergeBase(default.label)))
        };
        let started = || {
            Some(Base {
                commit: repo.introduction_of(&described?.landmarks(), tip)?.parent,
                origin: BaseOrigin::FeatureStart,
            })
        };
        let unpushed = || {
            let remote = repo.remote_branch(head.branch.as_deref()?)?;
            Some(at(
                repo.merge_base(remote.tip, tip).filter(|pushed| *pushed != tip)?,
                BaseOrigin::RemoteTip(remote.label),
            ))
        };
        let handed_off = || {
            let (commit, handoff) = self.own_handoffs().into_iter().find_map(|handoff| {
                let commit = repo.resolve(&handoff.head).ok()?;
                (repo.merge_base(commit, tip) == Some(commit)).then_some((commit, handoff))
            })?;
            Some(at(commit, BaseOrigin::LastHandoff(Box::new(handoff))))
        };
        let found = chosen().or_else(forked).or_else(started).or_else(handed_off);
        let found = found.or_else(|| remembered.clone()).or_else(unpushed);
        found.unwrap_or(at(tip, BaseOrigin::Unanchored))
    }

    /// Remembers what would otherwise be lost: a base that a commit or push would move, and pending decisions
    /// that a stash would hide. The workbench calls it; it writes only to the person's own folder.
    pub fn remember(&mut self) -> Result<(), Fault> {
        let state = self.state();
        let would_move = matches!(state.base.origin, BaseOrigin::Unanchored | BaseOrigin::RemoteTip(_))
            || state.head.commit.is_none()
            // Once it is archived, only the base tells that it is still the work in hand.
            || (state.base.origin == BaseOrigin::FeatureStart && state.feature.spec.openspec.is_some());
        let base = RememberedBase::new(state.base.commit, false);
        let branch = state.head.branch.as_deref();
        if would_move && branch.is_some() && self.personal.base(branch)?.as_ref() != Some(&base) {
            self.personal.set_base(branch, Some(&base))?;
            self.state = None;
        }
        for requests in state.requests() {
            let copies = self.seen_decisions(&requests.feature);
            requests
                .decisions
                .iter()
                .filter(|tracked| tracked.item.blocks())
                .try_for_each(|tracked| copies.keep(&tracked.item))?;
        }
        Ok(())
    }
}
