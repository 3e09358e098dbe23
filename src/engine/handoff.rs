//! Signing off. It writes records for the person to commit, and pushes and publishes nothing.

use color_eyre::eyre::{OptionExt, Result, bail, ensure};

use super::{Engine, Person};
use crate::base::redact::redact;
use crate::base::text::{count, listed};
use crate::judge::facts::{BaseOrigin, Facts};
use crate::judge::gate::{self, Stage};
use crate::judge::handoff::{self, Filed};
use crate::judge::inbox::{self, Item};
use crate::judge::verdict;
use crate::project::handoff::{Enclosure, Handoff, folder};
use crate::project::records::{Deed, Entry, SigningKey, TrustedKeys};

/// What a handoff will record, for the person to read first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Handed {
    pub handoff: Handoff,
    pub summary: String,
    /// Project-relative, as is `summary_path`.
    pub folder: String,
    pub summary_path: String,
    /// By name.
    files: Vec<(String, String)>,
    pub caution: Option<&'static str>,
}

impl Engine {
    /// Refused while the release gate is blocked.
    pub fn propose_handoff(&mut self) -> Result<Handed> {
        self.measured_afresh()?;
        let (facts, change) = self.read_own_agents().measured()?;
        let (state, blockers) = (&facts.state, gate::blockers(&facts, &inbox::items(&facts), Stage::Release));
        let titles: Vec<_> = blockers.iter().map(|item| &item.title).collect();
        ensure!(titles.is_empty(), "release has {}: {}", count(titles.len(), "blocker"), listed(&titles));
        let dirty = self.uncommitted()?;
        ensure!(dirty.is_empty(), "the worktree has uncommitted work in {}; commit it first", listed(&dirty));
        let standing = verdict::deciding(&facts).ok_or_eyre("there is no signed verdict")?;
        let verdict = standing.own().ok_or_eyre("there is no signed verdict")?;
        let (folder, record) = (folder(&state.layout, state.slug()), standing.entry.record.file_name());
        if self.repo.ignores(&format!("{folder}/{record}")) {
            bail!("git ignores {folder}, so the sign-off could not be committed; take it out of .gitignore");
        }
        let relied = state.journal.iter().filter(|entry| verdict.relied_on.contains(&entry.record.id()));
        let records = relied
            .chain(handoff::acts_behind(&facts, verdict))
            .map(|entry| (entry.record.file_name(), entry.record.text()));
        // A signed text cannot be redacted, so a record that holds a secret stays on this machine.
        let mut files: Vec<_> = records.filter(|(_, text)| redact(text) == **text).collect();
        let (stem, summary) =
            (record.trim_end_matches(".json"), handoff::summary(&facts, &standing, verdict, &self.person_name()));
        let summary_name = format!("{stem}-summary.md");
        files.push((format!("{stem}-report.md"), verdict.markdown(&standing.entry)));
        files.extend([(summary_name.clone(), summary.clone()), (record, standing.entry.record.text())]);
        let requirement_paths = state.feature.terms.requirement_paths.clone();
        Ok(Handed {
            handoff: Handoff {
                seal: standing.seal.clone(),
                token: standing.token,
                head: state.head.commit.map(|commit| commit.to_string()).unwrap_or_default(),
                base: state.base.commit.map(|commit| commit.to_string()),
                fingerprint: change.fingerprint(),
                terms_in_git: handoff::terms_in_git(&state.layout, &change, &requirement_paths),
                requirement_paths,
                files: files.iter().map(|(name, text)| Enclosure::new(name, text)).collect(),
            },
            summary_path: format!("{folder}/{summary_name}"),
            caution: self.caution_for_ci(state),
            summary,
            folder,
            files,
        })
    }

    /// The sign-off itself is written last, so that one which is there is whole.
    pub fn hand_off(&mut self, _: Person, seen: &Handed) -> Result<String> {
        ensure!(self.propose_handoff()? == *seen, "it changed while you were reading it; read it again");
        let state = self.state();
        let acting = self.acting(&state)?;
        for (name, text) in &seen.files {
            acting.writer.write(&format!("{}/{name}", seen.folder), text)?;
        }
        let record = acting.signed(state.slug(), Deed::Handoff { handoff: Box::new(seen.handoff.clone()) })?;
        acting.writer.write(&format!("{}/{}", seen.folder, record.file_name()), &record.text())?;
        record.store(&self.personal.acts_folder())?;
        // On the default branch the next change begins here, and no longer where the person said that this one did.
        let is_on_default =
            self.repo.default_branch().is_none_or(|default| Some(&default.name) == state.head.branch.as_ref());
        if is_on_default && state.base.origin == BaseOrigin::Chosen {
            self.personal.set_base(state.head.branch.as_deref(), None)?;
        }
        self.wrote(&state.layout);
        Ok(format!("Signed off. Commit it: git add {} && git commit", state.layout.state))
    }

    /// Newest first. Only the person's own can move the base, since whom else to trust is read at the base.
    pub(super) fn own_handoffs(&self) -> Vec<Handoff> {
        let mut trusted = TrustedKeys::default();
        SigningKey::load(&self.user.state).into_iter().flatten().for_each(|own| trusted.trust_own(&own));
        let acts = self.read_records(&[self.personal.acts_folder()], &trusted, &mut Vec::new());
        let signed = acts.iter().rev().filter(|entry| entry.is_human());
        signed.filter_map(|entry| handoff::of(entry).cloned()).collect()
    }

    /// The `signed` gate, from the project's records alone.
    pub fn signed_blockers(&self, facts: &Facts, inbox: &[Item]) -> Vec<Item> {
        let (layout, mut unread) = (&facts.state.layout, Vec::new());
        let records = layout.state_path("records");
        let features = layout.list(&records).unwrap_or_default();
        let folders: Vec<_> = features.iter().map(|name| layout.root.join(&records).join(name)).collect();
        let entries =
            self.read_records(&folders, &self.trusted_keys(layout, &facts.state.base, &mut unread), &mut unread);
        let filed = entries.into_iter().filter(|entry| handoff::of(entry).is_some());
        let filed = filed.map(|entry| Filed { damaged: damaged_files(facts, &entry).unwrap_or_default(), entry });
        handoff::blockers(facts, inbox, &filed.collect::<Vec<_>>())
    }
}

/// `None` unless it is a handoff of this change.
fn damaged_files(facts: &Facts, entry: &Entry) -> Option<Vec<String>> {
    let handoff =
        handoff::of(entry).filter(|handoff| facts.seal().is_some_and(|seal| seal.change == handoff.seal.change))?;
    let damaged = handoff
        .files
        .iter()
        .filter(|file| entry.is_human() && !file.is_intact(&facts.state.layout, &entry.act.feature));
    Some(damaged.map(|file| file.name.clone()).collect())
}
