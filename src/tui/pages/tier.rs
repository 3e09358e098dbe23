//! The change's tier: the lines behind it, what has been declared, and who verifies next.

use super::sheet::Sheet;
use super::{Detail, Spot};
use crate::judge::facts::{Change, short_id};
use crate::judge::risk::Rating;
use crate::judge::tier::Tier;
use crate::tui::action::Action;
use crate::tui::phrase::{plain, say};
use crate::tui::theme::Role;
use crate::tui::views::{Context, marks};

const RISKS_SHOWN: usize = 300;

pub fn page(context: &Context, change: &Change, rating: &Rating, width: usize) -> Detail {
    let (mut sheet, risks) = (Sheet::new(width), &change.assessment.items);
    let meaning = match rating.detected {
        Tier::Passive => "only documents changed",
        Tier::Medium => "no line shows a high-risk item",
        Tier::High => "read the lines below first",
    };
    sheet
        .styled_field("Detected", marks::tier(rating.detected).and(Role::Faint, format!("  {meaning}")))
        .field("Verifies", rating.next);
    for declared in &rating.escalations {
        let item = say(Role::Bad, format!("{} {} ", declared.item.number(), declared.item.name()));
        sheet.styled_field(
            "Escalated",
            item.and(Role::Text, &declared.reason).and(Role::Faint, format!("  by {}", declared.source)),
        );
    }
    for mismatch in &rating.mismatches {
        sheet.styled_field(
            "Mismatch",
            say(Role::Warning, mismatch).and(Role::Faint, format!("  {} escalates", context.key(Action::Escalate))),
        );
    }
    for risk in risks.iter().take(RISKS_SHOWN) {
        let place = marks::path(&risk.file).and(Role::Faint, format!(":{}  ", risk.line));
        sheet.gap().link(Spot::Elsewhere(
            risk.file.clone(),
            Box::new(if risk.removed { Spot::Removed { old: risk.line, place: 0 } } else { Spot::Line(risk.line) }),
        ));
        sheet.hang(say(Role::Bad, format!("▲ {:<12}", risk.item.name())), place.and(Role::Strong, &risk.reason));
        if !risk.code.is_empty() {
            let (sign, role) = if risk.removed { ("- ", Role::Removed) } else { ("+ ", Role::Added) };
            sheet
                .push(plain("  ").then(plain(format!("{sign}{}", risk.code)).fitted(width.saturating_sub(2)).on(role)));
        }
    }
    match &change.commit_tiers {
        _ if context.state.commits.is_empty() => {}
        None => drop(
            sheet
                .gap()
                .text(Role::Faint, &format!("Press {} for each commit's own tier.", context.key(Action::CommitTiers))),
        ),
        Some(commits) => {
            sheet.heading("Commits");
            for (commit, own) in commits {
                let why = own.items.first().map(|risk| format!("  {}", risk.item.name())).unwrap_or_default();
                sheet.hang(
                    say(Role::Faint, short_id(commit.id) + " ").then(marks::tier(own.tier).fitted(8)),
                    plain(&commit.subject).and(Role::Bad, why),
                );
            }
        }
    }
    Detail::new(say(Role::Strong, "Risk tier"), sheet)
}
