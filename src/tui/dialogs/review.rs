//! Writing a comment, and sending the review back.

use super::form::{Control, Form};
use super::ticks::{Line, Ticks, ticked};
use crate::engine::NewComment;
use crate::judge::facts::Change;
use crate::judge::review::{self, Placed};
use crate::scan::finding::CONFIG;
use crate::tui::effect::{Effect, Reply};
use crate::tui::phrase::{plain, say};
use crate::tui::theme::Role;

const LINES_QUOTED: usize = 8;

pub fn comment(new: NewComment) -> Effect {
    let (title, quote) = (format!("Comment on {}", review::place(&new.path, &new.lines)), new.quote.clone());
    form(title, quote, "", move |text| {
        let new = new.clone();
        Effect::quietly(|engine| engine.add_comment(new, text))
    })
}

pub fn reword(placed: &Placed) -> Effect {
    let at = placed.comment.at;
    let title = format!("Reword the comment on {}", placed.place());
    form(title, placed.comment.quote.clone(), &placed.comment.text, move |text| {
        Effect::quietly(move |engine| engine.reword_comment(at, text))
    })
}

fn form(title: String, quote: String, text: &str, answer: impl Fn(String) -> Effect + 'static) -> Effect {
    Effect::open(Form {
        title,
        intro: Box::new(move |sheet| {
            let (width, more) = (sheet.width, quote.lines().nth(LINES_QUOTED).map(|_| "…"));
            for line in quote.lines().take(LINES_QUOTED).chain(more) {
                sheet.push(say(Role::Border, "│ ").and(Role::Code, line).clipped(width));
            }
        }),
        controls: vec![Control::field("›", text, "what should the agent change?")],
        cursor: 0,
        answer: Box::new(move |_, texts| answer(texts[0].clone())),
    })
}

pub fn send_back(change: &Change) -> Effect {
    let comments: Vec<_> = change.comments.iter().filter(|placed| !placed.comment.is_sent).cloned().collect();
    // Older violations are the person's to baseline, so they are not offered.
    let is_open = |found: &&crate::judge::standing::Standing| {
        found.introduced && !found.is_debt && found.accepted.is_none() && found.finding.category != CONFIG
    };
    let mut findings: Vec<_> = change.findings.iter().filter(is_open).cloned().collect();
    findings.sort_by_key(|found| !found.blocking);
    if comments.is_empty() && findings.is_empty() {
        return Effect::Refuse("There is no open comment or new finding to send back".to_owned());
    }
    let of_comments = comments.iter().map(|placed| Line {
        group: "Your comments".to_owned(),
        text: say(Role::Faint, placed.place() + " ").and(Role::Text, &placed.comment.text),
        is_ticked: true,
    });
    let of_findings = findings.iter().map(|found| Line {
        group: if found.blocking { "Findings that block" } else { "Other findings" }.to_owned(),
        text: plain(found.title()),
        is_ticked: found.blocking,
    });
    let intro = "The ticked points become one Markdown batch with their code quoted. It is copied to your clipboard, and the agent can read it with `signoff feedback`.";
    let lines = of_comments.chain(of_findings).collect();
    Effect::open(Ticks::new("Send back", intro.to_owned(), lines, move |ticks| {
        let (comments, findings) = (ticked(&comments, ticks), ticked(&findings, &ticks[comments.len()..]));
        Effect::Work(Box::new(move |engine| engine.send_back(&comments, &findings).map(Reply::SentBack)))
    }))
}
