//! The output of Playwright's JSON reporter.

use serde::Deserialize;
use serde_json::Value;

use super::{Parsed, Results, detail, name, shaped};
use crate::project::evidence::results::PLAYWRIGHT;

/// The report itself is a suite with no title.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Suite {
    title: String,
    suites: Vec<Suite>,
    specs: Vec<Spec>,
    errors: Vec<Error>,
}

#[derive(Deserialize)]
struct Spec {
    title: String,
    tests: Vec<Test>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Test {
    #[serde(default)]
    project_name: String,
    expected_status: Option<String>,
    status: Outcome,
    #[serde(default)]
    results: Vec<Attempt>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Expected,
    Unexpected,
    /// It passed on a retry.
    Flaky,
    Skipped,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Attempt {
    status: Option<String>,
    error: Option<Error>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Error {
    message: String,
}

pub(super) fn read(report: Value) -> Parsed<Results> {
    let (report, mut results) = (shaped::<Suite>(report)?, Results::of(PLAYWRIGHT));
    gather(&report, "", &mut results);
    let outside = report.errors.first().map(|error| detail(error.message.lines().next().unwrap_or("an error")));
    Results { doubt: outside.or(results.doubt.take()), ..results }.settled()
}

fn gather(suite: &Suite, path: &str, results: &mut Results) {
    for (spec, test) in suite.specs.iter().flat_map(|spec| spec.tests.iter().map(move |test| (spec, test))) {
        let project = if test.project_name.is_empty() { String::new() } else { format!(" [{}]", test.project_name) };
        let (title, last) = (name(&format!("{path}{}{project}", spec.title)), test.results.last());
        match test.status {
            Outcome::Expected | Outcome::Flaky => results.passed.push(title),
            Outcome::Unexpected => {
                results.fail(title, last.and_then(|last| last.error.as_ref()).map_or("", |error| &error.message))
            }
            Outcome::Skipped => {
                results.skipped += 1;
                // Playwright also calls skipped a test that it never got to.
                if test.expected_status.as_ref().is_some_and(|expected| expected != "skipped")
                    || last.is_some_and(|last| last.status.as_deref() == Some("interrupted"))
                {
                    results.doubt = Some("the run stopped before every test had run".to_owned());
                }
            }
        }
    }
    suite.suites.iter().for_each(|inner| gather(inner, &format!("{path}{} › ", inner.title), results));
}
