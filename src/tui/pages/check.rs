//! One check: how it stands, its earlier runs, and its output.

use std::borrow::Cow;

use super::sheet::Sheet;
use super::{Detail, Page, ansi};
use crate::base::clock;
use crate::base::text::{listed, terminal_line};
use crate::engine::moved_since;
use crate::judge::checks::{Check, Run, Status};
use crate::project::checks::Purpose;
use crate::project::running;
use crate::tui::action::Action;
use crate::tui::phrase::{Phrase, plain, say};
use crate::tui::theme::Role;
use crate::tui::views::{Context, marks};

const RUNS_SHOWN: usize = 5;

/// The output's lines are coloured only as they are drawn.
struct CheckPage {
    head: Sheet,
    output: Vec<String>,
}

pub fn page(context: &Context, check: &Check, width: usize) -> Detail {
    let (state, mut head) = (context.state, Sheet::new(width));
    let running = state.running.iter().find(|running| running.name == check.command);
    head.text(Role::Code, &check.command).gap();
    standing(&mut head, context, check);
    let declared = &check.declared;
    head.field("Depends on", declared.reach.patterns.join(", "));
    head.field("Decides", declared.criteria.join(", "));
    if declared.is_smoke {
        head.field("When", "once, at the end of the feature");
    }
    for (at, run) in check.history.iter().take(RUNS_SHOWN).enumerate() {
        head.styled_field(if at == 0 { "Runs" } else { "" }, run_line(context, run));
    }
    let log = running.map(|running| &running.log).or(check.run.as_ref().and_then(|run| run.record.log.as_ref()));
    let mut output = Vec::new();
    if let Some(log) = log.filter(|_| check.status != Status::Rejected) {
        let text = running::tail(&state.layout, log);
        let instead = match &text {
            Ok(text) if !text.is_empty() => "",
            Ok(_) if running.is_some() => "None yet.",
            Ok(_) => "None.",
            Err(_) => "Its log is not on this machine.",
        };
        head.heading("Output").text(Role::Faint, instead);
        output.extend(text.unwrap_or_default().lines().map(str::to_owned));
    }
    let (role, mark) = marks::status(check.status);
    let title = say(Role::Strong, declared.name()).and(role, format!("  {mark} {}", check.status));
    let is_running = running.is_some();
    Detail { follows_tail: is_running, opens_at_tail: is_running, ..Detail::new(title, CheckPage { head, output }) }
}

fn standing(sheet: &mut Sheet, context: &Context, check: &Check) {
    let press = |action, purpose: &str| format!("Press {} to {purpose}.", context.key(action));
    let since = || {
        let moved = moved_since(&context.snapshot.facts, &check.run.as_ref()?.record.change);
        Some(listed(&check.declared.within_reach(moved))).filter(|list| !list.is_empty())
    };
    let since = || since().unwrap_or_else(|| "the content".to_owned());
    let failures = check.run.as_ref().map(|run| listed(&run.record.failures)).unwrap_or_default();
    let denial = check.denial.as_deref().unwrap_or_default();
    let text = match check.status {
        Status::Running | Status::Passed => String::new(),
        Status::NotRun => format!("It has not been run. {}", press(Action::RunChecks, "run it")),
        Status::Stale => {
            format!("It passed, but {} changed since. {}", since(), press(Action::RunChecks, "run it again"))
        }
        Status::Failed if check.run.as_ref().is_some_and(|run| !run.is_fresh) => {
            format!("It failed, and {} changed since. {}", since(), press(Action::RunChecks, "run it again"))
        }
        Status::Failed if failures.is_empty() => String::new(),
        Status::Failed => format!("Failed: {failures}"),
        Status::Excused => format!("It fails only in known environmental failures. {failures}"),
        Status::Void => format!(
            "Its pass is void, because {} changed while it ran. {} {}",
            listed(check.written()),
            press(Action::RunChecks, "run it again"),
            press(Action::IgnoreWritten, "ignore files that it writes on every run")
        ),
        Status::Rejected if check.declared.patterns.is_some() => format!("It is not tried, because {denial}."),
        Status::Rejected => {
            format!("It is not run, because {denial}. {}", press(Action::Approve, "let exactly this run"))
        }
    };
    let role = marks::status(check.status).0;
    sheet.text(if role == Role::Faint { Role::Text } else { role }, &text).gap();
}

fn run_line(context: &Context, run: &Run) -> Phrase {
    let ((role, mark), record) = (marks::status(run.status), &run.record);
    let outcome = if run.status == Status::Rejected { "rejected".to_owned() } else { record.outcome() };
    let notes = [
        record.ending.map(|_| clock::duration(record.millis)),
        Some(clock::ago(run.entry.act.at, context.now)),
        Some(run.entry.provenance.to_string()),
        (record.purpose != Purpose::Declared).then(|| record.purpose.to_string()),
        (!run.is_fresh).then(|| "not on this code".to_owned()),
    ];
    let notes: String = notes.into_iter().flatten().map(|note| format!(" · {note}")).collect();
    say(role, mark).then(plain(format!(" {outcome}"))).and(Role::Faint, notes)
}

impl Page for CheckPage {
    fn line_count(&self) -> usize {
        self.head.line_count() + self.output.len()
    }

    fn line(&self, at: usize, width: usize, shift: usize) -> Phrase {
        match at.checked_sub(self.head.line_count()) {
            Some(at) => ansi::line(&self.output[at]).shifted(shift),
            None => self.head.line(at, width, 0),
        }
    }

    fn words(&self, at: usize) -> Cow<'_, str> {
        at.checked_sub(self.head.line_count())
            .map_or_else(|| self.head.words(at), |at| terminal_line(&self.output[at]).into())
    }
}
