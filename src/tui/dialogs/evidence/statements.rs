//! What a person says of the change on screen: a waiver, a completed review, a response.

use crate::base::text::{capitalised, count};
use crate::engine::evidence::Statement;
use crate::judge::evidence::{self, Status};
use crate::project::evidence::Stage;
use crate::tui::dialogs::form::{Control, Form};
use crate::tui::effect::Effect;
use crate::tui::phrase::plain;
use crate::tui::theme::Role;
use crate::tui::views::Context;

/// A form whose answer the person signs, unless the change moves while it is open.
fn form(
    context: &Context,
    title: &str,
    intro: String,
    controls: Vec<Control>,
    cursor: usize,
    statement: impl Fn(usize, &[String]) -> Statement + 'static,
) -> Effect {
    let Some(seen) = context.snapshot.facts.seal() else {
        return Effect::Refuse("The change has not been read yet".to_owned());
    };
    Effect::open(Form {
        title: format!("{title} · {}", context.state.slug()),
        intro: Box::new(move |sheet| {
            sheet.text(Role::Text, &intro);
        }),
        controls,
        cursor,
        answer: Box::new(move |at, texts| {
            let (seen, statement) = (seen.clone(), statement(at, texts));
            Effect::as_person(move |engine, person| engine.attest(person, Some(&seen), statement))
        }),
    })
}

/// Offers each stage that is lacking, starting at `selected`, and the withdrawal of each waiver.
pub fn waive(context: &Context, selected: Option<Stage>) -> Effect {
    let (mut controls, mut meanings) = (Vec::new(), Vec::new());
    for (stage, report) in evidence::stages(&context.snapshot.facts).all() {
        if report.status.can_be_waived() {
            let label = format!("{:<17}", capitalised(stage.word()) + ":");
            controls.push(Control::field(label, "", "why this change can do without it"));
            meanings.push((stage, Some(false)));
        }
        if report.status.can_be_waived() && stage == Stage::Audience {
            controls.push(Control::field("Audience, always:", "", "why this project has no audience"));
            meanings.push((stage, Some(true)));
        }
        if report.status == Status::Waived {
            controls.push(Control::Choice(plain(format!("Withdraw the waiver of the {stage} stage"))));
            meanings.push((stage, None));
        }
    }
    if controls.is_empty() {
        return Effect::Refuse("No stage is lacking, and a failed one cannot be waived".to_owned());
    }
    // The audience is the stage that people most often mean to do without.
    let audience = meanings.iter().position(|meaning| *meaning == (Stage::Audience, Some(false)));
    let first_lacking = audience.or(meanings.iter().position(|(_, is_standing)| is_standing.is_some()));
    let cursor = meanings.iter().position(|(stage, _)| Some(*stage) == selected).or(first_lacking).unwrap_or(0);
    let intro = "Type the reason beside its stage. A waived stage never reads as performed, and any edit ends the waiver, \
        unless it is for always.";
    form(context, "Waive a stage", intro.to_owned(), controls, cursor, move |at, texts| match meanings[at] {
        (stage, Some(is_standing)) => Statement::Waive { stage, reason: texts[at].clone(), is_standing },
        (stage, None) => Statement::Withdraw(stage),
    })
}

pub fn review(context: &Context) -> Effect {
    let (read, total) = evidence::marked(&context.snapshot.facts);
    let intro = format!(
        "You sign that you have reviewed exactly this change. You marked {read} of its {} reviewed. \
         A score counts towards the project's grade.",
        count(total, "file")
    );
    let controls = vec![Control::field("Score:", "", "0 to 100, optional"), Control::field("Note: ", "", "optional")];
    form(context, "Complete your review", intro, controls, 0, |_, texts| Statement::Review {
        // What is no score is passed on as one out of range, for the engine to refuse.
        score: (!texts[0].is_empty()).then(|| texts[0].parse().unwrap_or(u8::MAX)),
        note: texts[1].clone(),
    })
}

pub fn respond(context: &Context) -> Effect {
    let heard = evidence::responses(&context.snapshot.facts).len();
    let intro = format!(
        "Try the change as its users would, and answer on one of the first two lines. \
         It has {heard} of the {} needed. Answering again under the same name replaces your answer.",
        count(context.state.settings.evidence.minimum_responses.0, "response")
    );
    let controls = vec![
        Control::field("It works for me:  ", "", "a remark, optional"),
        Control::field("I object, because:", "", "what is wrong"),
        Control::field("Name:             ", "", "if it is not yours"),
    ];
    form(context, "Respond as the audience", intro, controls, 0, |at, texts| {
        // An objection that has been typed is never signed as approval.
        let approves = at != 1 && texts[1].is_empty();
        Statement::Respond { respondent: texts[2].clone(), approves, text: texts[usize::from(!approves)].clone() }
    })
}
