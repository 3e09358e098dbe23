//! The changed files, and each one's diff with its findings at their lines.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::Arc;

use super::{Context, Place, Tab, View, marks};
use crate::base::text::count;
use crate::judge::facts::ChangedFile;
use crate::project::layout::is_state;
use crate::scan::finding::Finding;
use crate::tui::action::Action;
use crate::tui::documents::Wanted;
use crate::tui::effect::Effect;
use crate::tui::pages::diff::{Arrangement, DiffPage};
use crate::tui::pages::sheet::Sheet;
use crate::tui::pages::{Detail, Spot};
use crate::tui::pane::{List, Row};
use crate::tui::phrase::{Phrase, say};
use crate::tui::theme::Role;

const USUAL_CONTEXT: usize = 3;

pub struct Changes {
    files: Vec<Arc<ChangedFile>>,
    is_side_by_side: bool,
    context: usize,
    unfolded: HashMap<String, Vec<Range<usize>>>,
    aim: Option<(String, u32)>,
}

impl Default for Changes {
    fn default() -> Self {
        Self { files: Vec::new(), is_side_by_side: false, context: USUAL_CONTEXT, unfolded: HashMap::new(), aim: None }
    }
}

/// Goes to a finding's hunk, if its file is part of the change.
pub(super) fn reveal(context: &Context, finding: &Finding) -> Option<Effect> {
    let file = context.change()?.file(finding.file.as_ref()?)?;
    Some(Effect::Reveal { tab: Tab::Changes, key: file.path.clone(), line: Some(finding.line.unwrap_or(1)) })
}

impl View for Changes {
    fn list(&mut self, context: &Context) -> List {
        self.files = context.change().map(|change| change.files.clone()).unwrap_or_default();
        self.files.sort_by_key(|file| is_state(&file.path));
        let mut rows = Vec::new();
        for (at, file) in self.files.iter().enumerate() {
            if is_state(&file.path) && (at == 0 || !is_state(&self.files[at - 1].path)) {
                rows.push(Row::heading("Project state"));
            }
            rows.push(Row::new(
                &file.path,
                at,
                marks::file_letter(file.change.letter()).then(marks::path(&file.path)),
                size(file),
            ));
        }
        let base = &context.state.base;
        let advice = format!(
            "Edits appear here as they are saved, committed or not. Press {} if the work began elsewhere.",
            context.key(Action::SetBase)
        );
        let title = format!("{} since {}", count(self.files.len(), "file"), base.name());
        List {
            title,
            rows,
            note: Phrase::default(),
            empty: context.empty(format!("Nothing has changed since {base}"), advice),
        }
    }

    fn detail(&self, context: &Context, item: usize, width: usize) -> Option<Detail> {
        let file = &self.files[item];
        let title = title(file);
        let mut sheet = Sheet::new(width);
        let document = match context.documents.get(Wanted::Diff(file.change.clone()))? {
            Ok(document) if !document.edits.is_empty() => document,
            other => {
                sheet.text(Role::Faint, &other.err().unwrap_or_else(|| "No line differs.".to_owned()));
                return Some(Detail::new(title, sheet));
            }
        };
        let unfolded = self.unfolded.get(&file.path).map_or(&[][..], Vec::as_slice);
        let arrangement = Arrangement {
            is_side_by_side: self.is_side_by_side,
            context: self.context,
            unfolded,
            notes: notes(context, file, width),
        };
        let page = DiffPage::new(document, arrangement);
        let start = self.aim.as_ref().filter(|(path, _)| *path == file.path).map_or(0, |(_, line)| page.row_of(*line));
        Some(Detail { start, ..Detail::new(title, page) })
    }

    fn actions(&self, _context: &Context, place: Option<&Place>) -> Vec<Action> {
        let Some(place) = place else { return vec![Action::SetBase] };
        let expand = (place.is_in_detail && matches!(place.spot, Spot::Fold(_))).then_some(Action::Expand);
        let edit = self.files[place.item].change.after.map(|_| Action::Edit);
        expand.into_iter().chain(edit).chain([Action::SideBySide, Action::MoreContext, Action::LessContext]).collect()
    }

    fn act(&mut self, _context: &Context, place: Option<&Place>, action: Action) -> Effect {
        let Some(place) = place else { return Effect::None };
        let path = self.files[place.item].path.clone();
        match (action, &place.spot) {
            (Action::SideBySide, _) => self.is_side_by_side = !self.is_side_by_side,
            (Action::MoreContext, _) => self.context = (self.context * 3).min(1 << 24),
            (Action::LessContext, _) => {
                self.context = (self.context / 3).max(1);
                self.unfolded.remove(&path);
            }
            (Action::Expand, Spot::Fold(lines)) => self.unfolded.entry(path).or_default().push(lines.clone()),
            (_, Spot::Fold(lines)) => return Effect::Edit { path, line: lines.end as u32 + 1 },
            (_, Spot::Line(line)) => return Effect::Edit { path, line: *line },
            (_, Spot::Nothing) => return Effect::Edit { path, line: 1 },
        }
        Effect::None
    }

    fn aim(&mut self, key: &str, line: Option<u32>) {
        self.aim = line.map(|line| (key.to_owned(), line));
    }

    fn list_percent(&self) -> u16 {
        if self.is_side_by_side { 22 } else { 34 }
    }
}

fn size(file: &ChangedFile) -> Phrase {
    let Some((added, removed)) = file.lines() else { return say(Role::Faint, "binary") };
    let shown = |sign: &str, lines: usize| if lines == 0 { String::new() } else { format!("{sign}{lines}") };
    say(Role::Good, shown("+", added)).and(Role::Bad, shown(if added > 0 { " −" } else { "−" }, removed))
}

fn title(file: &ChangedFile) -> Phrase {
    let change = &file.change;
    let moved = change.renamed_from.as_ref().map(|from| format!(" ← {}", from.text()));
    let mode = change
        .before
        .zip(change.after)
        .filter(|(old, new)| old.mode != new.mode)
        .map(|(old, new)| format!(" · mode {:o} → {:o}", old.mode, new.mode));
    say(Role::Strong, &file.path).and(Role::Faint, moved.into_iter().chain(mode).collect::<String>())
}

fn notes(context: &Context, file: &ChangedFile, width: usize) -> BTreeMap<usize, Vec<Phrase>> {
    let mut notes = BTreeMap::<usize, Vec<Phrase>>::new();
    for found in
        context.snapshot.facts.findings().iter().filter(|found| found.finding.file.as_ref() == Some(&file.path))
    {
        let mut sheet = Sheet::new(width.saturating_sub(8));
        let role = if found.blocking { Role::Bad } else { Role::Warning };
        sheet.hang(
            say(Role::Faint, "╰ ").then(marks::finding(found)),
            say(role, &found.finding.message).and(Role::Faint, format!("  {}", found.age_word())),
        );
        notes.entry(found.finding.line.unwrap_or(1).saturating_sub(1) as usize).or_default().extend(sheet.lines);
    }
    notes
}
