//! Starting final verification, and signing off.

use color_eyre::eyre::{Result, bail};

use super::checks::{list_unseen, unseen};
use super::form::{Control, Form, confirm};
use crate::base::text::{count, listed};
use crate::engine::{Clearance, Engine, Job, Person};
use crate::judge::facts::Facts;
use crate::judge::phases::phases;
use crate::judge::verdict;
use crate::judge::worktrees::cleanup::Cleanup;
use crate::project::verdict::Token;
use crate::tui::effect::{Effect, Reply};
use crate::tui::pages::Spot;
use crate::tui::pages::sheet::Sheet;
use crate::tui::phrase::{plain, say};
use crate::tui::theme::Role;
use crate::tui::views::Tab;

/// A plan's phases can be verified one by one, so it first asks which.
pub fn run_verdict(facts: &Facts) -> Effect {
    let phases: Vec<_> = phases(facts).into_iter().filter(|phase| phase.number.is_some()).collect();
    if phases.is_empty() {
        return enter(None);
    }
    let stages = phases.iter().map(|phase| say(Role::Faint, "Only phase ").and(Role::Text, phase.name()));
    Effect::open(Form {
        title: "Final verification".to_owned(),
        intro: Box::new(|sheet| {
            sheet.text(Role::Text, "Only a verdict on the whole task can clear release.");
        }),
        controls: std::iter::once(plain("The whole task")).chain(stages).map(Control::Choice).collect(),
        cursor: 0,
        answer: Box::new(move |at, _| enter(at.checked_sub(1).and_then(|at| phases[at].number))),
    })
}

fn enter(phase: Option<u32>) -> Effect {
    Effect::ask(
        move |engine| engine.clearance(phase),
        |cleared| if cleared.merges.is_empty() { start(cleared) } else { merge(cleared) },
    )
}

fn merge(Clearance { merges, .. }: Clearance) -> Effect {
    let shown = merges.clone();
    let intro = move |sheet: &mut Sheet| {
        sheet
            .text(Role::Text, "These stages are done, on branches of their own. On a conflict, nothing changes.")
            .gap();
        for stage in &shown {
            sheet.field(&format!("Phase {}", stage.phase), &stage.branch.name);
        }
    };
    confirm("Merge first", intro, "Merge them into this branch", move || {
        let merges = merges.clone();
        Effect::ask(move |engine| engine.merge_stages(&merges), |_| enter(None))
    })
}

/// It asks only when something would be spent, or a command is new.
fn start(cleared: Clearance) -> Effect {
    let (unseen, launches) = (unseen(&cleared.checks), cleared.launches.clone());
    let is_free = unseen.is_empty() && launches.is_empty();
    let begin = move || {
        let cleared = cleared.clone();
        Effect::Start(Box::new(move |engine, job| verify(engine, job, &cleared)))
    };
    if is_free {
        return begin();
    }
    let intro = move |sheet: &mut Sheet| {
        if !unseen.is_empty() {
            list_unseen(sheet, &unseen);
        }
        if !launches.is_empty() {
            sheet.gap().text(Role::Text, "These verifiers are launched, and spend from your accounts:").gap();
        }
        for launch in &launches {
            sheet.hang(say(Role::Faint, "▸ "), plain(launch.to_string()));
        }
    };
    confirm("Final verification", intro, "Run it", begin)
}

fn verify(engine: &mut Engine, job: &Job, cleared: &Clearance) -> Result<Reply> {
    let shown = unseen(&cleared.checks);
    if !shown.is_empty() {
        engine.approve(Person::present()?, &shown, false)?;
    }
    let standing = engine.run_verdict(cleared, job)?;
    let blockers: Vec<_> =
        standing.own().into_iter().flat_map(|verdict| &verdict.blockers).map(|point| &point.title).collect();
    let conditions = standing.own().map_or(0, |verdict| verdict.conditions.len());
    let place = cleared.elsewhere.as_ref().map(|root| format!(" in {}", root.display())).unwrap_or_default();
    Ok(Reply::Done(match standing.token {
        Token::Accepted => format!("Verdict{place}: accepted"),
        Token::Conditional => {
            format!("Verdict{place}: conditional-accept, with {} for you", count(conditions, "condition"))
        }
        Token::Blocked => bail!("Verdict{place}: blocked. {}", listed(&blockers)),
    }))
}

pub fn show_verdict() -> Effect {
    Effect::Reveal { tab: Tab::Verdict, key: verdict::ROW.to_owned(), spot: Spot::Nothing }
}

pub fn hand_off() -> Effect {
    Effect::ask(Engine::propose_handoff, |handed| {
        let shown = handed.clone();
        let intro = move |sheet: &mut Sheet| {
            let what = format!(
                "You sign for exactly this change. Nothing is pushed: this summary goes into {}.",
                shown.folder
            );
            sheet
                .text(Role::Text, &what)
                .gap()
                .text(Role::Warning, shown.caution.unwrap_or_default())
                .markdown(&shown.summary);
        };
        confirm("Sign off", intro, "Sign off exactly this change", move || {
            let handed = handed.clone();
            Effect::Work(Box::new(move |engine| {
                let done = engine.hand_off(Person::present()?, &handed)?;
                let cleanups = engine.stage_cleanups()?;
                Ok(if cleanups.is_empty() {
                    Reply::Done(done)
                } else {
                    Reply::Then(Box::new(|| offer_removal(cleanups, done)))
                })
            }))
        })
    })
}

fn offer_removal(cleanups: Vec<Cleanup>, done: String) -> Effect {
    let shown = cleanups.clone();
    let intro = move |sheet: &mut Sheet| {
        sheet.text(Role::Good, &done);
        for cleanup in &shown {
            sheet.heading(&cleanup.title()).text(Role::Text, &cleanup.consequences().join(" "));
        }
    };
    // Leaving them comes first, so that the key which signed off does not also delete.
    Effect::open(Form {
        title: "Stage worktrees".to_owned(),
        intro: Box::new(intro),
        controls: ["Leave them", "Remove them"].map(|choice| Control::Choice(plain(choice))).into(),
        cursor: 0,
        answer: Box::new(move |at, _| match (at, cleanups.clone()) {
            (0, _) => Effect::Close,
            (_, cleanups) => Effect::as_person(move |engine, person| engine.remove_stage_worktrees(person, &cleanups)),
        }),
    })
}
