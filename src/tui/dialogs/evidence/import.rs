//! Importing other tools' reports, or running a QA command for one.

use std::path::PathBuf;

use crate::engine::Person;
use crate::engine::evidence::QaRequest;
use crate::tui::dialogs::form::{Control, Form};
use crate::tui::effect::Effect;
use crate::tui::phrase::plain;
use crate::tui::theme::Role;
use crate::tui::views::Context;

const INTRO: &str = "JUnit XML, Playwright JSON, SARIF, QA results, audience responses or judgments. Paths start at the \
    project's root. On the second line you also sign that the responses marked human are from people.";

pub fn import(context: &Context) -> Effect {
    let (root, configured) = (context.state.layout.root.clone(), context.state.settings.evidence.qa_command.clone());
    Effect::open(Form {
        title: "Import evidence".to_owned(),
        intro: Box::new(|sheet| {
            sheet.text(Role::Text, INTRO);
        }),
        controls: vec![
            Control::field("Files:      ", "", "reports/junit.xml eslint.sarif"),
            Control::field("I vouch for:", "", "responses.json"),
            Control::Choice(plain("Run a QA command instead…")),
        ],
        cursor: 0,
        answer: Box::new(move |at, texts| {
            let path = |word: String| match (word.strip_prefix("~/"), std::env::home_dir()) {
                (Some(rest), Some(home)) => home.join(rest),
                _ => root.join(word),
            };
            let paths: Vec<PathBuf> = super::words(&texts[at]).into_iter().map(path).collect();
            match at {
                2 => Effect::Close.and(qa_run(configured.as_deref().unwrap_or_default())),
                _ if paths.is_empty() => Effect::Refuse("Name a file to import".to_owned()),
                _ => Effect::work(move |engine| {
                    let voucher = (at == 1).then(Person::present).transpose()?;
                    Ok(format!("Imported {}", engine.import(&paths, voucher)?.join("; ")))
                }),
            }
        }),
    })
}

fn qa_run(configured: &str) -> Effect {
    Effect::open(Form {
        title: "Run a QA command".to_owned(),
        intro: Box::new(|sheet| {
            sheet.text(Role::Text, "It drives one flow of a product that is being served on this machine.");
        }),
        controls: vec![
            Control::field("Command: ", configured, "./scripts/qa.sh"),
            Control::field("Base URL:", "", "http://localhost:3000"),
            Control::field("Flow:    ", "", "add-jar"),
            Control::field("Goal:    ", "", "what a user sets out to do"),
            Control::field("Route:   ", "", "optional"),
        ],
        cursor: usize::from(!configured.is_empty()),
        answer: Box::new(|_, texts| {
            let request = QaRequest {
                command: Some(texts[0].clone()),
                base_url: texts[1].clone(),
                loop_id: texts[2].clone(),
                goal: texts[3].clone(),
                route: Some(texts[4].clone()).filter(|route| !route.is_empty()),
                ..QaRequest::default()
            };
            match request.checked(None) {
                Ok(_) => Effect::start(move |engine, job| Ok(engine.run_qa(&request, job)?.0)),
                Err(why) => Effect::Refuse(why.to_string()),
            }
        }),
    })
}
