//! One worktree in full.

use super::Entry;
use super::table::{agent, checks, gate};
use crate::base::clock;
use crate::base::text::count;
use crate::judge::inbox::Owner;
use crate::judge::worktrees::cleanup::Condition;
use crate::tui::action::Action;
use crate::tui::pages::sheet::Sheet;
use crate::tui::phrase::{plain, say};
use crate::tui::theme::Role;
use crate::tui::views::{Context, items, marks};

/// The most lines in one part of the page.
const LISTED: usize = 200;

pub fn sheet(context: &Context, entry: &Entry, worktrees: usize, width: usize) -> Sheet {
    let (mut sheet, own) = (Sheet::new(width), entry.desk.and_then(|desk| context.of(desk)));
    if !entry.trouble.is_empty() {
        let remedy = match entry.condition {
            Condition::DeadLock | Condition::Prunable | Condition::Locked => {
                format!(" Press {} to see what can be cleaned up.", context.key(Action::CleanUp))
            }
            Condition::Sound | Condition::InUse => String::new(),
        };
        let role = if entry.condition == Condition::InUse { Role::Faint } else { Role::Warning };
        let trouble = crate::base::text::capitalised(&entry.trouble);
        sheet.wrap(say(role, format!("{trouble}.")).and(Role::Faint, remedy)).gap();
    }
    // What the table has no room for comes first.
    if let Some(own) = &own {
        waiting(&mut sheet, own, Owner::Person);
        shared(&mut sheet, own);
    }
    let branch = own.as_ref().map_or(&entry.checkout.branch, |own| &own.state.head.branch);
    sheet
        .gap()
        .field("Folder", entry.checkout.root.to_string_lossy())
        .field("Branch", branch.as_deref().unwrap_or("detached"));
    if let Some(own) = &own {
        standing(&mut sheet, own);
        waiting(&mut sheet, own, Owner::Agent);
    }
    if worktrees == 1 {
        let advice = "This is the only worktree. One that `git worktree add` or an agent makes appears here at once, and \
                      what waits in it joins the Inbox. `signoff --also DIR` adds another repository.";
        sheet.gap().text(Role::Faint, advice);
    }
    sheet
}

fn standing(sheet: &mut Sheet, own: &Context) {
    let overview = own.snapshot.overview();
    sheet.field("Feature", overview.feature.as_str()).field("Base", own.state.base.to_string());
    if let Some((change, rating)) = own.change().zip(own.snapshot.rating.as_ref()) {
        let (added, removed) = change.size();
        let size = plain(count(change.code().count(), "file")).and(Role::Good, format!("  +{added}"));
        sheet.styled_field("Change", size.and(Role::Bad, format!(" −{removed}")));
        sheet.styled_field("Risk", marks::tier(rating.tier).and(Role::Text, rating.cause(&change.assessment)));
    }
    let runs = own.snapshot.facts.agents.worktrees.iter().take(1).flat_map(|crew| &crew.runs);
    let latest = runs.filter(|run| Some(run.state) == overview.agent).max_by_key(|run| run.updated);
    let about = latest.map(|run| format!(" · {} · {} · {}", run.host, clock::ago(run.updated, own.now), run.title));
    let about = say(Role::Faint, about.unwrap_or_default()).clipped(sheet.width * 2);
    sheet.styled_field("Agent", agent(&overview).then(about));
    let declared = crate::judge::checks::declared(&own.snapshot.facts);
    sheet.styled_field("Checks", if declared.is_empty() { checks(&overview) } else { marks::checks(&declared) });
    own.state.running.iter().fold(&mut *sheet, |sheet, running| sheet.field("Running", &running.name));
    let blockers =
        if overview.gate.clear { String::new() } else { format!(", {}", count(overview.gate.blockers, "blocker")) };
    sheet.styled_field("Gate", gate(&overview).and(Role::Faint, blockers));
}

fn waiting(sheet: &mut Sheet, own: &Context, owner: Owner) {
    for (shown, (at, item)) in own.desk.items().filter(|(_, item)| item.owner == owner).take(LISTED).enumerate() {
        if shown == 0 {
            sheet.heading(if owner == Owner::Person { "Needs you" } else { "The agent's to fix" });
        }
        sheet.push(items::row(own, at, item).text);
    }
}

fn shared(sheet: &mut Sheet, own: &Context) {
    let files: Vec<_> = own.desks.overlaps().iter().filter(|(_, among)| among.contains(&own.desk.id)).collect();
    if !files.is_empty() {
        sheet.heading(&format!("{} also changed elsewhere", count(files.len(), "file")));
    }
    for (path, among) in files.into_iter().take(LISTED) {
        let others = among.iter().filter(|id| **id != own.desk.id).filter_map(|id| own.desks.get(*id));
        let names = others.map(|desk| desk.name.as_str()).collect::<Vec<_>>().join(", ");
        sheet.hang(say(Role::Warning, "! "), marks::path(path).and(Role::Faint, "  in ").and(Role::Code, names));
    }
}
