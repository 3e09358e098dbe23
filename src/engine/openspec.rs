//! Which OpenSpec change is the work in hand. No file says so, so it is told from the branch and what it changed.

use super::Engine;
use crate::git::{Head, Oid};
use crate::judge::facts::BaseOrigin;
use crate::project::Layout;
use crate::project::features::{Catalog, Slug};
use crate::project::openspec::Folder;

impl Engine {
    /// An active AIOSON feature comes first.
    pub(super) fn activate_openspec(&self, catalog: &mut Catalog, layout: &Layout, head: &Head) {
        let changes = &catalog.openspec;
        if catalog.active.is_some() || changes.is_empty() {
            return;
        }
        let branch = head.branch.as_deref().and_then(|branch| branch.rsplit('/').next()).map(Slug::of_name);
        let named = changes.iter().find(|change| Some(&change.slug) == branch.as_ref());
        let worked_on = || {
            let since = self.before_the_work(head);
            let touched = changes.iter().filter(|change| self.differs(change, layout, since));
            // File times would choose differently in a fresh clone.
            touched.max_by_key(|change| match change.is_archived() {
                true => (1, &change.path),
                false => (if change.is_begun(layout) { 2 } else { 0 }, &change.path),
            })
        };
        let open = || changes.iter().filter(|change| !change.is_archived());
        let found = named.or_else(worked_on).or_else(|| only(open()));
        if let Some(change) = found.or_else(|| only(open().filter(|change| change.is_begun(layout)))) {
            catalog.activate(change.slug.clone());
        }
    }

    /// With no base to go by, the last commit still counts, so that committing an archive does not end the feature.
    fn before_the_work(&self, head: &Head) -> Option<Oid> {
        let base = self.find_base(head, None, &mut Vec::new());
        let parent = || self.repo.commit(base.commit?).ok()?.parent;
        (base.origin == BaseOrigin::Unanchored).then(parent).flatten().or(base.commit)
    }

    fn differs(&self, change: &Folder, layout: &Layout, since: Option<Oid>) -> bool {
        if change.is_archived() {
            // Archives pile up and are not edited, so one file tells.
            let mut mark = ["proposal.md", "tasks.md"].into_iter().map(|name| change.file(name));
            return mark.find(|path| layout.exists(path)).is_some_and(|path| self.text_at(since, &path).is_none());
        }
        change.files(layout).iter().filter(|path| path.ends_with(".md") || path.ends_with(".yaml")).any(|path| {
            let now = layout.read_text(path).ok().flatten().unwrap_or_default();
            self.text_at(since, path).is_none_or(|then| !then.lines().eq(now.lines()))
        })
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
