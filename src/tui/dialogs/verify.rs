//! Launching verifiers. The person sees each one, with its host and model, before anything is spent.

use color_eyre::eyre::{Result, ensure};

use super::form::confirm;
use crate::base::text::count;
use crate::engine::verify::caution;
use crate::engine::{Engine, Job};
use crate::judge::facts::Facts;
use crate::judge::verifiers::{self, Agenda, Errand, Member, Request};
use crate::tui::effect::Effect;
use crate::tui::pages::sheet::Sheet;
use crate::tui::phrase::{plain, say};
use crate::tui::theme::Role;

/// With nothing due, it offers to verify afresh.
pub fn open(facts: &Facts, phase: Option<u32>) -> Effect {
    let [due, afresh] = [false, true].map(|is_again| {
        let request = Request { phase, is_again, ..Request::default() };
        (request, verifiers::agenda(facts, request, true))
    });
    let reasons = due.1.held.clone();
    let (request, agenda) = if due.1.errands.is_empty() { afresh } else { due };
    if agenda.errands.is_empty() {
        let why = agenda.held.first().map(|(name, why)| format!("{name} cannot be launched: {why}"));
        return Effect::Refuse(why.unwrap_or_else(|| "No verifier is called for".to_owned()));
    }
    let (errands, cautions) = (agenda.errands.clone(), agenda.errands.iter().map(caution).collect::<Vec<_>>());
    let what = count(errands.len(), "verifier");
    let title = if request.is_again { "Verify afresh?".to_owned() } else { format!("Launch {what}?") };
    let intro = move |sheet: &mut Sheet| {
        for (name, why) in reasons.iter().filter(|_| request.is_again) {
            sheet.text(Role::Text, &format!("{name} is not due: {why}."));
        }
        describe(sheet.gap(), &agenda, &cautions);
    };
    confirm(&title, intro, &format!("Launch {what}"), move || {
        let errands = errands.clone();
        Effect::start(move |engine, job| launch(engine, job, request, &errands))
    })
}

fn describe(sheet: &mut Sheet, agenda: &Agenda, cautions: &[Option<String>]) {
    for (errand, caution) in agenda.errands.iter().zip(cautions) {
        sheet.hang(say(Role::Accent, "▸ "), say(Role::Strong, errand.title()));
        sheet.hang(plain("  "), say(Role::Faint, &errand.launch.why));
        caution.iter().for_each(|caution| _ = sheet.hang(say(Role::Warning, "  ! "), say(Role::Warning, caution)));
    }
    for (name, why) in &agenda.held {
        sheet.hang(say(Role::Faint, "○ "), say(Role::Faint, format!("{name}: {why}")));
    }
    sheet.gap().text(
        Role::Text,
        "A verifier runs commands of its own choosing in a scratch copy, and spends tokens on your account.",
    );
}

fn launch(engine: &mut Engine, job: &Job, request: Request, shown: &[Errand]) -> Result<String> {
    let runs = engine.verify(request, shown, job)?;
    let members = verifiers::roster(&engine.measured()?.0, request);
    let has_run =
        |member: &Member| runs.iter().any(|run| (run.phase, &run.name) == (member.phase, &member.called.launch.name));
    let left = members.iter().filter(|member| member.falls_short() && !has_run(member));
    let outcomes = runs.iter().map(|run| format!("{}: {}", run.name, run.outcome()));
    let outcomes: Vec<_> =
        outcomes.chain(left.map(|member| format!("{}: {}", member.label(), member.status))).collect();
    ensure!(!members.iter().any(Member::falls_short), "{}", outcomes.join("; "));
    Ok(outcomes.join("; "))
}
