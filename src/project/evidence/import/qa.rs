//! A synthetic QA result: one flow through a running product, whichever runner drove it.

use serde::Deserialize;
use serde_json::Value;

use super::{Flow, Parsed, Results, name, shaped};

#[derive(Deserialize)]
struct Outcome {
    loop_id: String,
    pass: bool,
    runner_type: Option<String>,
    base_url: Option<String>,
    route: Option<String>,
    goal: Option<String>,
    notes: Option<String>,
    error: Option<String>,
    screenshot_path: Option<String>,
    trace: Option<Trace>,
}

#[derive(Default, Deserialize)]
struct Trace {
    final_url: Option<String>,
    console_errors: Option<Vec<String>>,
}

/// The runner of a result that names none.
pub const EXTERNAL: &str = "external_skill";

pub fn read(entry: Value) -> Parsed<Results> {
    let outcome: Outcome = shaped(entry)?;
    let text = |text: &Option<String>| name(text.as_deref().unwrap_or_default());
    let runner = name(outcome.runner_type.as_deref().unwrap_or(EXTERNAL));
    let flow = Flow::new(&runner, &text(&outcome.base_url), &text(&outcome.route), &text(&outcome.goal));
    let (mut results, trace) = (Results { flow, ..Results::default() }, outcome.trace.unwrap_or_default());
    let (test, error) = (name(&outcome.loop_id), outcome.error.filter(|error| !error.trim().is_empty()));
    if outcome.pass {
        results.doubt = error.map(|error| format!("it passed with the error {}", name(&error)));
        results.passed.push(test);
    } else {
        let console = trace.console_errors.into_iter().flatten().map(|error| ("Console: ", Some(error)));
        let parts = [
            ("", outcome.notes),
            ("Error: ", error),
            ("Ended at: ", trace.final_url),
            ("Screenshot: ", outcome.screenshot_path),
        ];
        let lines = parts.into_iter().chain(console).filter_map(|(label, text)| Some(format!("{label}{}\n", text?)));
        results.fail(test, &lines.collect::<String>());
    }
    Ok(results)
}

impl Flow {
    pub fn new(runner: &str, base_url: &str, route: &str, goal: &str) -> Self {
        let [runner, base_url, route, goal] = [runner, base_url.trim_end_matches('/'), route, goal].map(name);
        Self { runner, base_url, route, goal }
    }
}
