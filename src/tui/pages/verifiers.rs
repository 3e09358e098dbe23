//! The detail pages of the verifiers.

use super::Detail;
use super::feature::{judged, section};
use super::sheet::Sheet;
use crate::judge::plan::{self, Ask};
use crate::project::reports::Outcome;
use crate::project::verification::Trigger;
use crate::tui::phrase::{plain, say};
use crate::tui::theme::Role;
use crate::tui::views::Context;

pub fn verifiers(context: &Context, trigger: Trigger, width: usize) -> Detail {
    let (state, ask, mut sheet) = (context.state, Ask::at(trigger), Sheet::new(width));
    let (called, others): (Vec<_>, Vec<_>) = plan::verifiers(state, &ask).into_iter().partition(|planned| planned.run);
    section(&mut sheet, "Called for", &called, |sheet, planned| {
        let report = state.feature.reports.latest(Some(planned.agent));
        let said = report.map_or("no report yet".to_owned(), |report| {
            format!("its report says {}", report.stated.as_deref().unwrap_or("nothing"))
        });
        let second = planned
            .cross_check
            .as_ref()
            .map(|second| format!(", cross-checked on {} ({})", second.tool, second.model))
            .unwrap_or_default();
        let setting = format!("on {} ({}), model {}{second}", planned.host, planned.mode, planned.model);
        judged(sheet, report.map_or(Outcome::Unknown, |report| report.outcome), planned.agent.word(), &setting, &said);
    });
    if trigger == Trigger::EndOfFeature
        && context.snapshot.rating.as_ref().is_some_and(|rating| rating.independent_verifiers > 0)
    {
        sheet
            .heading("Because of the escalation")
            .text(Role::Text, "One verifier other than the writer must pass the change.");
    }
    section(&mut sheet, "Not called for", &others, |sheet, planned| {
        sheet.field(planned.agent.word(), &planned.reason);
    });
    section(&mut sheet, "Mind", &plan::warnings(state, &ask), |sheet, warning| {
        sheet.hang(say(Role::Warning, "! "), plain(warning));
    });
    Detail::new(
        say(Role::Strong, trigger.word())
            .and(Role::Faint, format!(" · {} · {}", ask.host(state), ask.classification(state))),
        sheet,
    )
}
