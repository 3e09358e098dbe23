//! OpenSpec changes, read as features: tasks are the phases, and the deltas' requirements are the capabilities.

mod coverage;
mod delta;
mod flaws;
mod tasks;

use std::collections::BTreeMap;

use serde::Deserialize;

use self::delta::Delta;
pub use self::flaws::{Flaw, Weight};
pub use self::tasks::Task;
use super::Layout;
use super::features::Slug;
use super::markdown::{Document, FrontMatter, Reading};
use super::spec::{Source, Spec};
use crate::base::fault::{Fault, OrNote};

const CHANGES: &str = "openspec/changes";
const ARCHIVE: &str = "openspec/changes/archive";

/// Whether a project-relative path is one of OpenSpec's.
pub fn holds(path: &str) -> bool {
    path.split('/').next() == Some("openspec")
}

/// Where one change is kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folder {
    pub slug: Slug,
    pub path: String,
    /// Where it is, or was, before archiving.
    pub live_path: String,
}

/// What a change holds beside its proposal and tasks, which are the feature's PRD and plan.
#[derive(Clone, Debug)]
pub struct Change {
    pub folder: Folder,
    pub design: Source,
    /// Each with its capability, such as `auth/session`.
    pub deltas: Vec<(String, Source)>,
    pub flaws: Vec<Flaw>,
}

impl Folder {
    /// One for each id. An open change hides an archived one, and a later archive an earlier one.
    pub fn all(layout: &Layout, faults: &mut Vec<Fault>) -> Vec<Self> {
        let mut by_slug = BTreeMap::new();
        for parent in [ARCHIVE, CHANGES] {
            for name in layout.list(parent).or_note(faults) {
                let path = format!("{parent}/{name}");
                if !name.starts_with('.') && path != ARCHIVE && layout.root.join(&path).is_dir() {
                    let id = if parent == ARCHIVE { undated(&name) } else { &name };
                    let slug = Slug::of_name(id);
                    by_slug.insert(slug.clone(), Self { slug, path, live_path: format!("{CHANGES}/{id}") });
                }
            }
        }
        by_slug.into_values().collect()
    }

    pub fn of(layout: &Layout, slug: &Slug) -> Option<Self> {
        // The catalog reports a folder that cannot be listed.
        Self::all(layout, &mut Vec::new()).into_iter().find(|folder| folder.slug == *slug)
    }

    pub fn is_archived(&self) -> bool {
        self.path != self.live_path
    }

    pub fn file(&self, name: &str) -> String {
        format!("{}/{name}", self.path)
    }

    /// Sorted. Links are listed and never entered.
    pub fn files(&self, layout: &Layout) -> Vec<String> {
        let mut walk = ignore::WalkBuilder::new(layout.root.join(&self.path));
        let entries = walk.standard_filters(false).sort_by_file_name(Ord::cmp).build().flatten();
        let files = entries.filter(|entry| entry.file_type().is_some_and(|kind| !kind.is_dir()));
        files.filter_map(|entry| Some(entry.path().strip_prefix(&layout.root).ok()?.to_str()?.to_owned())).collect()
    }

    pub fn is_begun(&self, layout: &Layout) -> bool {
        let text = layout.read_text(&self.file("tasks.md")).ok().flatten().unwrap_or_default();
        tasks::phases(&text).values().flat_map(|phase| &phase.tasks).any(|task| task.is_done)
    }

    pub fn read(self, layout: &Layout, faults: &mut Vec<Fault>) -> Spec {
        let skips_specs = self.skips_specs(layout).or_note(faults);
        let mut read = |path: String| {
            let text = layout.read_text(&path).or_note(faults);
            Source { text: text.map(|text| text.replace("\r\n", "\n").replace('\r', "\n")), path }
        };
        let [prd, plan, design] = ["proposal.md", "tasks.md", "design.md"].map(|name| read(self.file(name)));
        let (specs, mut sources, mut flaws) = (self.file("specs/"), Vec::new(), Vec::new());
        for path in self.files(layout) {
            let Some(inner) = path.strip_prefix(&specs).filter(|inner| inner.ends_with(".md")) else { continue };
            match inner.strip_suffix("/spec.md") {
                Some(capability) => sources.push((capability.to_owned(), read(path.clone()))),
                None => flaws.extend(flaws::misplaced(&read(path))),
            }
        }
        let mut deltas = Vec::new();
        for (capability, source) in &sources {
            let delta = Delta::parse(source.text());
            // Archiving has applied the delta, so the project's spec is no longer what it was written against.
            let current = (!self.is_archived()).then(|| read(format!("openspec/specs/{capability}/spec.md")));
            flaws.extend(flaws::of_delta(&source.path, &delta, current.as_ref()));
            deltas.push((capability.as_str(), delta));
        }
        let phases = tasks::phases(plan.text());
        flaws.extend(flaws::of_change(&self, !deltas.is_empty(), skips_specs, &plan, &phases));
        Spec {
            title: title(prd.text()),
            tables: coverage::tables(&deltas),
            openspec: Some(Change { folder: self, design, deltas: sources, flaws }),
            prd,
            plan,
            phases,
            ..Spec::default()
        }
    }

    fn skips_specs(&self, layout: &Layout) -> Result<bool, Fault> {
        #[derive(Deserialize)]
        struct Metadata {
            #[serde(default)]
            skip_specs: bool,
        }
        let path = self.file(".openspec.yaml");
        let metadata: Option<Metadata> = serde_saphyr::from_str(&layout.read_text(&path)?.unwrap_or_default())
            .map_err(|error| Fault::malformed(&path, error.to_string().lines().next().unwrap_or_default()))?;
        Ok(metadata.is_some_and(|metadata| metadata.skip_specs))
    }
}

/// `2027-01-04-add-login` is the archive of `add-login`.
fn undated(name: &str) -> &str {
    let dated = name.split_at_checked(10).filter(|(date, _)| date.parse::<jiff::civil::Date>().is_ok());
    dated.and_then(|(_, rest)| rest.strip_prefix('-')).unwrap_or(name)
}

/// The templates head every proposal with the same word.
fn title(proposal: &str) -> Option<String> {
    let heading = Document::new(FrontMatter::of(proposal).body, Reading::Intended).title()?;
    let own = ["Change", "Proposal"].iter().find_map(|word| {
        let rest = heading.strip_prefix(word)?;
        rest.strip_prefix(':').or(rest.is_empty().then_some(rest))
    });
    Some(own.unwrap_or(heading).trim().to_owned()).filter(|title| !title.is_empty())
}
