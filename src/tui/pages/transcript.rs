//! A run as a page. Tool calls, and messages far from the end, are folded to one line that is built only when seen.

use std::borrow::Cow;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::sheet::Sheet;
use super::{Page, Spot, ansi};
use crate::base::text::{count, one_line};
use crate::hosts::{Action, Body, Call, Event, EventId, Kind, Notice, Outcome, Run};
use crate::judge::agents::Crew;
use crate::judge::claims::claims_of;
use crate::tui::phrase::{Phrase, plain, say};
use crate::tui::theme::Role;

/// Of one output or message. A longer one keeps its start and its end.
const MOST_LINES: usize = 4000;
const LONGEST_LINE: usize = 2000;
const LONGEST_MARKDOWN: usize = 256 << 10;

/// An unfolded event's lines.
pub struct Unfolded {
    /// As it was then. A call goes on, and a replaced transcript gives its ids to other events.
    pub event: Event,
    lines: Vec<Phrase>,
    /// Where in `lines` a call's output begins.
    output_starts: usize,
    /// Of a reply: where in `lines` each claim begins, and the command that would test it.
    claims: Vec<(usize, Option<String>)>,
}

pub struct TranscriptPage {
    run: Arc<Run>,
    rows: Vec<Row>,
}

/// The event's index, and for an unfolded one its lines and which of them.
type Row = (u32, Option<(Rc<Unfolded>, u32)>);

impl TranscriptPage {
    pub fn new(run: Arc<Run>, mut unfold: impl FnMut(usize, &Event) -> Option<Rc<Unfolded>>) -> Self {
        let mut rows = Vec::with_capacity(run.events.len());
        for (at, event) in run.events.iter().enumerate() {
            match unfold(at, event) {
                Some(unfolded) => rows.extend(
                    (0..unfolded.lines.len()).map(|line| (at as u32, Some((Rc::clone(&unfolded), line as u32)))),
                ),
                None => rows.push((at as u32, None)),
            }
        }
        Self { run, rows }
    }

    /// `line` counts from 1 in the event's output if the flag is set, else in its body.
    pub fn row_of(&self, event: EventId, line: Option<(bool, usize)>) -> usize {
        let at = self.run.events.position(event).min(self.run.events.len().saturating_sub(1)) as u32;
        let first = self.rows.partition_point(|(event, _)| *event < at);
        let Some(((_, Some((unfolded, _))), (is_output, line))) = self.rows.get(first).zip(line) else { return first };
        first
            + (if is_output { unfolded.output_starts } else { 1 } + line.saturating_sub(1))
                .min(unfolded.lines.len() - 1)
    }

    fn event(&self, row: usize) -> &Event {
        self.run.events.get(self.rows[row].0 as usize).expect("rows are made from the events")
    }
}

impl Unfolded {
    pub fn of(run: &Run, crew: &Crew, event: &Event, width: usize) -> Self {
        let load = |body: &Body| run.load(body).unwrap_or_else(|_| body.preview().to_owned());
        let (mut sheet, body) = (Sheet::new(width), load(&event.body));
        let (mut output_starts, mut placed) = (0, Vec::new());
        match &event.kind {
            Kind::Call(call) => {
                sheet.push(call_line(run, call).on(Role::Strong));
                match call.action {
                    Action::Edit(_) => quote(&mut sheet, &body, edit_line),
                    Action::Shell(_) if body.lines().count() == 1 && body.len() + 8 < width => {}
                    _ => quote(&mut sheet, &body, |line| say(Role::Code, line)),
                }
                output_starts = sheet.lines.len();
                quote(&mut sheet, &load(&call.output), ansi::line);
            }
            Kind::Reply(statement) => {
                sheet.push(Phrase::default()).markdown(&body[..body.floor_char_boundary(LONGEST_MARKDOWN)]);
                let claims =
                    statement.as_ref().map(|_| claims_of(&crew.runs, &crew.root, run, event)).unwrap_or_default();
                if !claims.is_empty() {
                    sheet.heading("Set against what was run");
                }
                for claim in &claims {
                    placed.push((sheet.lines.len(), claim.command_to_rerun().map(str::to_owned)));
                    sheet.claim(claim);
                }
                sheet.gap();
            }
            Kind::Prompt | Kind::Notice(_) => {
                let (role, mark) = voice(&event.kind);
                sheet.push(Phrase::default());
                body.trim()
                    .lines()
                    .take(MOST_LINES)
                    .fold(&mut sheet, |sheet, line| sheet.hang(say(role, mark), say(role, bounded(line))))
                    .gap();
            }
        }
        Self { event: event.clone(), lines: sheet.lines, output_starts, claims: placed }
    }

    /// Of the claim that is shown on this line, counted from 1. Above them all, of the first.
    pub fn claimed_command(&self, line: usize) -> Option<&str> {
        let at = self.claims.partition_point(|(start, _)| *start < line).saturating_sub(1);
        self.claims.get(at)?.1.as_deref()
    }
}

fn bounded(line: &str) -> &str {
    &line[..line.floor_char_boundary(LONGEST_LINE)]
}

fn quote(sheet: &mut Sheet, text: &str, style: impl Fn(&str) -> Phrase) {
    let (total, bar) = (text.lines().count(), || say(Role::Border, "    │ "));
    let left_out = MOST_LINES / 2..total.saturating_sub(MOST_LINES / 2);
    for (at, line) in text.lines().enumerate() {
        if !left_out.contains(&at) {
            sheet.push(bar().then(style(bounded(line))));
        } else if at == left_out.start {
            sheet.push(bar().and(Role::Faint, format!("⋯ {}", count(left_out.len(), "line"))));
        }
    }
}

fn edit_line(line: &str) -> Phrase {
    match line.as_bytes().first() {
        Some(b'+') => plain(line).on(Role::Added),
        Some(b'-') => plain(line).on(Role::Removed),
        _ => say(Role::Faint, line),
    }
}

fn voice(kind: &Kind) -> (Role, &'static str) {
    match kind {
        Kind::Prompt => (Role::Accent, "❯ "),
        Kind::Notice(Notice::Error) => (Role::Bad, "✗ "),
        Kind::Notice(Notice::Hook | Notice::Interrupted) => (Role::Warning, "! "),
        Kind::Notice(_) => (Role::Faint, "· "),
        Kind::Reply(_) | Kind::Call(_) => (Role::Text, "  "),
    }
}

pub fn call_line(run: &Run, call: &Call) -> Phrase {
    let (role, outcome) = match call.outcome {
        Outcome::Exit(0) => (Role::Good, "✓ 0".to_owned()),
        Outcome::Exit(code) => (Role::Bad, format!("✗ {code}")),
        Outcome::Done => (Role::Good, "✓".to_owned()),
        Outcome::Failed => (Role::Bad, "✗".to_owned()),
        Outcome::Refused => (Role::Warning, "refused".to_owned()),
        Outcome::Pending | Outcome::Background => (Role::Accent, "…".to_owned()),
        Outcome::Unknown => (Role::Faint, "?".to_owned()),
    };
    let inside = |path: &str| {
        Path::new(path).strip_prefix(&run.cwd).map_or(path.to_owned(), |inside| inside.to_string_lossy().into_owned())
    };
    let (verb, object) = match &call.action {
        Action::Shell(command) => ("$", one_line(bounded(command))),
        Action::Edit(paths) => ("edit", paths.iter().map(|path| inside(path)).collect::<Vec<_>>().join(", ")),
        Action::Agent(task) => ("agent", task.to_string()),
        Action::Question => ("asks you", String::new()),
        Action::Other(object) => (&*call.tool, inside(object)),
    };
    say(role, format!("{outcome:<3} ")).and(Role::Faint, format!("{verb} ")).and(Role::Code, object)
}

impl Page for TranscriptPage {
    fn line_count(&self) -> usize {
        self.rows.len()
    }

    fn line(&self, at: usize, _width: usize, shift: usize) -> Phrase {
        let event = self.event(at);
        let line = match (&self.rows[at].1, &event.kind) {
            (Some((unfolded, line)), _) => unfolded.lines[*line as usize].clone(),
            (None, Kind::Call(call)) => call_line(&self.run, call),
            (None, kind) => say(voice(kind).0, format!("{}{}", voice(kind).1, one_line(event.body.preview()))),
        };
        line.shifted(shift)
    }

    fn words(&self, at: usize) -> Cow<'_, str> {
        self.line(at, 0, 0).text().into()
    }

    fn spot(&self, at: usize) -> Spot {
        let among_claims = self.rows[at].1.as_ref().filter(|(unfolded, _)| !unfolded.claims.is_empty());
        Spot::Event(self.event(at).id, among_claims.map(|(_, line)| (true, *line as usize + 1)))
    }

    fn find_again(&self, old: &dyn Page, at: usize) -> Option<usize> {
        let Spot::Event(event, _) = old.spot(at) else { return None };
        let is_of_event = |row: &usize| matches!(old.spot(*row), Spot::Event(other, _) if other == event);
        let (depth, first) = ((0..at).rev().take_while(is_of_event).count(), self.row_of(event, None));
        (first..self.rows.len()).take_while(|row| self.rows[*row].0 == self.rows[first].0).take(depth + 1).last()
    }

    fn is_stop(&self, at: usize) -> bool {
        self.rows[at].1.as_ref().is_none_or(|(_, line)| *line == 0) && self.event(at).is_failure()
    }

    fn has_cursor(&self) -> bool {
        true
    }
}
