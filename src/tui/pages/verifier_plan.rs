//! Which verifiers are called for, and why not the others.

use super::Detail;
use super::feature::section;
use super::sheet::Sheet;
use crate::base::text::capitalised;
use crate::judge::plan::{self, Ask};
use crate::judge::verifiers;
use crate::project::verification::Trigger;
use crate::tui::phrase::{plain, say};
use crate::tui::theme::Role;
use crate::tui::views::Context;

/// What AIOSON's autopilot would start at each trigger, and who does the final verification.
pub fn page(context: &Context, width: usize) -> Detail {
    let (state, facts, mut sheet) = (context.state, &context.snapshot.facts, Sheet::new(width));
    let ask = Ask::at(Trigger::EndOfFeature);
    for (trigger, heading) in [
        (Trigger::EndOfFeature, "At the end of the feature"),
        (Trigger::PerPhase, "After each phase"),
        (Trigger::SensitiveSurface, "On a sensitive surface"),
    ] {
        let mut planned = plan::verifiers(state, &Ask::at(trigger));
        planned.retain(|planned| planned.run || trigger == ask.trigger);
        section(&mut sheet, heading, &planned, |sheet, planned| {
            let setting = format!("{} on {} ({})", planned.model, planned.host, planned.mode);
            sheet.styled_field(
                planned.agent.word(),
                if planned.run { plain(setting) } else { say(Role::Faint, &planned.reason) },
            );
        });
    }
    if context.snapshot.rating.as_ref().is_some_and(|rating| rating.independent_verifiers > 0) {
        sheet
            .heading("Because of the escalation")
            .text(Role::Text, "One verifier other than the writer must pass the change.");
    }
    sheet.heading("In the final verification");
    match verifiers::final_slots(facts) {
        Ok(slots) if slots.is_empty() => {
            _ = sheet.text(Role::Faint, "Nobody. `slots` under [verifiers] in signoff.toml names some.")
        }
        Ok(slots) => slots.iter().for_each(|slot| _ = sheet.text(Role::Text, &slot.to_string())),
        Err(refusal) => _ = sheet.text(Role::Bad, &capitalised(&refusal)),
    }
    section(&mut sheet, "Mind", &plan::warnings(state, &ask), |sheet, warning| {
        sheet.hang(say(Role::Warning, "! "), plain(warning));
    });
    Detail::new(say(Role::Strong, "Verifiers").and(Role::Faint, format!(" · {}", ask.classification(state))), sheet)
}
