//! Which features a project has, which one is active, and where each keeps its files.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Layout;
use super::markdown::{FrontMatter, label};
use super::openspec;
use crate::base::fault::{Fault, OrNote};

/// File names that are these words and then a slug.
const FILE_KINDS: [&str; 6] =
    ["prd-", "implementation-plan-", "requirements-", "qa-report-", "executive-summary-", "agent-execution-"];

/// Lower-case words joined by dashes, so it is always safe inside a path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Slug(String);

impl Slug {
    pub fn of_branch(branch: Option<&str>) -> Self {
        Self::of_name(branch.unwrap_or("detached"))
    }

    pub fn of_name(name: &str) -> Self {
        let words = label(&name.replace('_', "-"));
        // A name in another script leaves no words, and two such branches must not share a feature.
        let digest = || format!("branch-{}", crate::base::digest::Digest::of([name]).short());
        Self(if words.is_empty() { digest() } else { words })
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Slug {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_word =
            |word: &str| !word.is_empty() && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'));
        if !text.split('-').all(is_word) {
            return Err(format!("`{text}` is not a feature slug; write lower-case words joined by dashes"));
        }
        Ok(Self(text.to_owned()))
    }
}

impl TryFrom<String> for Slug {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Slug {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&self.0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Feature {
    pub slug: Slug,
    /// From its row in `features.md`, such as `in_progress` or `done`.
    pub status: Option<String>,
    pub started: Option<String>,
    pub archived: bool,
}

impl Feature {
    pub fn unlisted(slug: Slug) -> Self {
        Self { slug, status: None, started: None, archived: false }
    }

    /// A row, an archive, a PRD or a plan makes it more than a branch's name.
    pub fn is_described_by(&self, spec: &super::spec::Spec) -> bool {
        self.status.is_some() || self.archived || spec.prd.text.is_some() || spec.plan.text.is_some()
    }

    pub fn is_in_progress(&self) -> bool {
        self.status.as_deref() == Some("in_progress")
    }

    pub fn is_closed(&self) -> bool {
        matches!(self.status.as_deref(), Some("done" | "abandoned")) || (self.archived && !self.is_in_progress())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Catalog {
    pub features: Vec<Feature>,
    /// What the state folder names as the work in hand. Without one, the branch is the feature.
    pub active: Option<Slug>,
    /// The changes that are features here: those whose id no AIOSON feature has.
    pub openspec: Vec<openspec::Folder>,
    context_names: Vec<String>,
}

impl Catalog {
    pub fn load(layout: &Layout, faults: &mut Vec<Fault>) -> Self {
        let rows = layout.read_document(&layout.context_path("features.md")).or_note(faults).unwrap_or_default();
        let context_names = layout.list(&layout.state_path("context")).or_note(faults);
        let mut catalog = Self { context_names, ..Self::default() };
        for row in rows.lines().filter_map(feature_row) {
            catalog.features.retain(|earlier| earlier.slug != row.slug);
            catalog.features.push(row);
        }
        let mut slugs_in = |folder: &str| -> Vec<Slug> {
            let names = layout.list(&layout.state_path(folder)).or_note(faults);
            names.iter().filter_map(|name| name.trim_end_matches(".md").parse().ok()).collect()
        };
        let archived = slugs_in("context/done");
        let with_folders = ["context/features", "plans", "context/simple-plans"].map(slugs_in).concat();
        let with_files: Vec<_> = catalog.context_names.iter().filter_map(|name| slug_in_file_name(name)).collect();
        let mut listed: std::collections::HashSet<_> =
            catalog.features.iter().map(|feature| feature.slug.clone()).collect();
        let unlisted = with_files
            .into_iter()
            .chain(with_folders)
            .chain(archived.clone())
            .filter(|slug| listed.insert(slug.clone()));
        catalog.features.extend(unlisted.map(Feature::unlisted));
        catalog
            .features
            .iter_mut()
            .for_each(|feature| feature.archived = archived.binary_search(&feature.slug).is_ok());
        catalog.active = catalog.find_active(layout, faults);
        catalog.add_openspec(layout, faults);
        catalog
    }

    /// A decision or a summary gives a change files in the state folder, and it is still the same feature.
    fn add_openspec(&mut self, layout: &Layout, faults: &mut Vec<Fault>) {
        self.openspec = openspec::Folder::all(layout, faults);
        self.openspec.retain(|change| !FeatureFiles { layout, slug: &change.slug }.has_own_documents());
        for change in &self.openspec {
            let archived = change.is_archived();
            let status = Some(if archived { "done" } else { "open" }.to_owned());
            self.features.retain(|known| known.slug != change.slug);
            self.features.push(Feature { slug: change.slug.clone(), status, started: None, archived });
        }
    }

    /// The work in hand is in progress, even once OpenSpec has archived it.
    pub fn activate(&mut self, slug: Slug) {
        let features = self.features.iter_mut().filter(|feature| feature.slug == slug);
        features.for_each(|feature| feature.status = Some("in_progress".to_owned()));
        self.active = Some(slug);
    }

    /// Also a feature known only by some file whose name ends in its slug.
    pub fn find(&self, slug: &Slug) -> Option<Feature> {
        let ending = format!("-{slug}");
        let has_file = || {
            self.context_names.iter().any(|name| name.rsplit_once('.').is_some_and(|(stem, _)| stem.ends_with(&ending)))
        };
        let listed = self.features.iter().find(|feature| feature.slug == *slug).cloned();
        listed.or_else(|| has_file().then(|| Feature::unlisted(slug.clone())))
    }

    fn find_active(&self, layout: &Layout, faults: &mut Vec<Fault>) -> Option<Slug> {
        #[derive(Deserialize)]
        struct Handoff {
            feature_slug: Option<String>,
        }
        let mut named_in = |file: &str| {
            let text = layout.read_text(&layout.context_path(file)).or_note(faults)?;
            self.find(&FrontMatter::of(&text).get("active_feature")?.parse().ok()?)
        };
        let (pulse, dev_state) = (named_in("project-pulse.md"), named_in("dev-state.md"));
        let handoff: Option<Handoff> = layout.read_json(&layout.context_path("last-handoff.json")).or_note(faults);
        let handoff = handoff.and_then(|handoff| self.find(&handoff.feature_slug?.parse().ok()?));
        let in_progress = [&pulse, &handoff]
            .into_iter()
            .flatten()
            .chain(self.features.iter().rev())
            .find(|feature| feature.is_in_progress());
        let named = || [&pulse, &dev_state].into_iter().flatten().find(|feature| !feature.is_closed());
        let only_draft = || {
            let has_prd = |feature: &&Feature| self.context_names.contains(&format!("prd-{}.md", feature.slug));
            let mut drafts = self.features.iter().filter(|feature| feature.status.is_none()).filter(has_prd);
            drafts.next().filter(|_| drafts.next().is_none())
        };
        in_progress.or_else(named).or_else(only_draft).map(|feature| feature.slug.clone())
    }
}

fn feature_row(line: &str) -> Option<Feature> {
    let cells: Vec<_> =
        line.trim().strip_prefix('|')?.split('|').map(|cell| cell.trim().trim_matches(['`', '*'])).collect();
    let [slug, status, started, _, ..] = cells[..] else { return None };
    let slug = slug.parse().ok().filter(|_| slug != "slug")?;
    let status = Some(status.to_lowercase().replace([' ', '-'], "_"));
    Some(Feature { slug, status, started: Some(started.to_owned()), archived: false })
}

fn slug_in_file_name(name: &str) -> Option<Slug> {
    let (stem, _) = name.rsplit_once('.')?;
    FILE_KINDS.iter().find_map(|kind| stem.strip_prefix(kind))?.parse().ok()
}

/// Finds a feature's files: the live path first, then the archive.
#[derive(Clone, Copy)]
pub struct FeatureFiles<'a> {
    pub layout: &'a Layout,
    pub slug: &'a Slug,
}

impl FeatureFiles<'_> {
    /// `document("prd", "md")` is `context/prd-{slug}.md`.
    pub fn document(&self, kind: &str, extension: &str) -> String {
        let name = format!("{kind}-{}.{extension}", self.slug);
        self.live_or_archived(&format!("context/{name}"), &name)
    }

    pub fn in_dossier(&self, name: &str) -> String {
        self.live_or_archived(&format!("context/features/{}/{name}", self.slug), &format!("dossier/{name}"))
    }

    pub fn in_plans(&self, name: &str) -> String {
        self.live_or_archived(&format!("plans/{}/{name}", self.slug), &format!("plans/{name}"))
    }

    pub fn in_briefing(&self, name: &str) -> String {
        self.live_or_archived(&format!("briefings/{}/{name}", self.slug), &format!("briefings/{name}"))
    }

    /// The files and folders whose first commit marks where the feature began.
    pub fn landmarks(&self) -> Vec<String> {
        let slug = self.slug;
        let folders =
            ["plans", "context/features", "briefings", "context/done"].map(|folder| format!("{folder}/{slug}"));
        let files =
            ["prd", "requirements", "spec", "implementation-plan"].map(|kind| format!("context/{kind}-{slug}.md"));
        let change = self.openspec().into_iter().flat_map(|change| [change.live_path, change.path]);
        folders.iter().chain(&files).map(|inner| self.layout.state_path(inner)).chain(change).collect()
    }

    /// The OpenSpec change that describes it, unless a PRD or a plan does.
    pub fn openspec(&self) -> Option<openspec::Folder> {
        openspec::Folder::of(self.layout, self.slug).filter(|_| !self.has_own_documents())
    }

    fn has_own_documents(&self) -> bool {
        ["prd", "implementation-plan"].iter().any(|kind| self.layout.exists(&self.document(kind, "md")))
    }

    /// Whether `path` is one of this feature's live state files.
    pub fn owns(&self, path: &str) -> bool {
        let Some(inner) = path.strip_prefix(self.layout.state).or(path.strip_prefix("openspec/changes")) else {
            return false;
        };
        inner.contains(&format!("/{}/", self.slug)) || inner.contains(&format!("-{}.", self.slug))
    }

    fn live_or_archived(&self, live: &str, archived: &str) -> String {
        let live = self.layout.state_path(live);
        let archived = self.layout.context_path(&format!("done/{}/{archived}", self.slug));
        if !self.layout.exists(&live) && self.layout.exists(&archived) { archived } else { live }
    }
}
