//! Starting checks. A command that the person has not approved for this repository is shown in full first.

use color_eyre::eyre::{Result, bail, ensure};

use super::form::confirm;
use super::ticks::{Line, Ticks, ticked};
use crate::base::text::count;
use crate::engine::{Engine, Job, Person};
use crate::judge::checks::{self, Check, Selection, Status};
use crate::judge::facts::Facts;
use crate::tui::effect::Effect;
use crate::tui::pages::sheet::Sheet;
use crate::tui::phrase::{plain, say};
use crate::tui::theme::Role;

pub fn run(facts: &Facts, selection: Selection) -> Effect {
    let chosen = match checks::select(facts, &selection) {
        Ok(chosen) => chosen,
        Err(why) => return Effect::Refuse(crate::base::text::capitalised(&why)),
    };
    if chosen.iter().any(|check| check.status == Status::Running) {
        return Effect::Refuse("It is running already".to_owned());
    }
    let unseen = unseen(&chosen);
    let start = {
        let unseen = unseen.clone();
        move || {
            let (selection, unseen) = (selection.clone(), unseen.clone());
            Effect::start(move |engine, job| run_seen(engine, job, &selection, &unseen))
        }
    };
    if unseen.is_empty() {
        return start();
    }
    let title = format!("Run {}?", count(unseen.len(), "new command"));
    confirm(&title, move |sheet| list_unseen(sheet, &unseen), "Run, and do not ask about these again", start)
}

/// Denied ones are left out, since they will not run.
pub fn unseen(checks: &[Check]) -> Vec<String> {
    checks
        .iter()
        .filter(|check| !check.is_approved && check.denial.is_none())
        .map(|check| check.command.clone())
        .collect()
}

pub fn list_unseen(sheet: &mut Sheet, commands: &[String]) {
    sheet.text(Role::Text, "These will run as you. You have not yet approved them for this repository:").gap();
    for command in commands {
        let leads = std::iter::once("$ ").chain(std::iter::repeat("  "));
        for (lead, line) in leads.zip(command.lines()) {
            sheet.hang(say(Role::Faint, lead), say(Role::Code, line));
        }
    }
}

/// Approves what was shown, and refuses if the files have since declared anything else.
fn approve_seen(engine: &mut Engine, selection: &Selection, shown: &[String]) -> Result<()> {
    if !shown.is_empty() {
        engine.approve(Person::present()?, shown, false)?;
    }
    let chosen = checks::select(&engine.measured()?.0, selection).unwrap_or_default();
    ensure!(unseen(&chosen).is_empty(), "the declared commands changed while you were reading them; read them again");
    Ok(())
}

fn run_seen(engine: &mut Engine, job: &Job, selection: &Selection, shown: &[String]) -> Result<String> {
    approve_seen(engine, selection, shown)?;
    let checks = engine.run_checks(selection, job)?;
    let short: Vec<_> = checks.iter().filter(|check| !check.status.is_passing()).collect();
    match short[..] {
        [] => Ok(format!("{} passed", count(checks.len(), "check"))),
        [only] => bail!("`{}`: {}", only.command, only.status),
        _ => bail!("{} of {} did not pass", short.len(), count(checks.len(), "check")),
    }
}

pub fn approve(check: &Check) -> Effect {
    let (command, denial) = (check.command.clone(), check.denial.clone().unwrap_or_default());
    let shown = command.clone();
    let intro = move |sheet: &mut Sheet| {
        sheet.text(Role::Code, &shown).gap().text(Role::Warning, &format!("It is denied because {denial}.")).gap();
        sheet.text(Role::Text, "You sign for exactly this text, in this repository.");
        sheet.text(Role::Text, "Final verification still never runs it, and uses your fresh run of it.");
    };
    confirm("Approve a denied command", intro, "Let it run", move || {
        let command = command.clone();
        Effect::as_person(move |engine, person| engine.approve(person, &[command], true))
    })
}

pub fn ignore_written(check: &Check) -> Effect {
    let paths = check.written().to_vec();
    let lines = paths.iter().map(|path| Line { group: String::new(), text: plain(path), is_ticked: true }).collect();
    let intro =
        "These changed while it ran. Each ticked one goes into .gitignore; untick any that is real work.".to_owned();
    Effect::open(Ticks::new("Ignore", intro, lines, move |ticks| {
        let chosen = ticked(&paths, ticks);
        Effect::work(move |engine| engine.ignore_written(&chosen))
    }))
}
