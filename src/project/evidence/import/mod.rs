//! Reading other tools' reports. A file's content says what it is, whatever its name.

mod junit;
mod opinions;
mod playwright;
pub mod qa;
mod sarif;

use serde::de::DeserializeOwned;
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::{Analysis, Failure, Flow, Judgment, Response, Results};
use crate::base::fault::Fault;
use crate::base::redact::redact;
use crate::base::text::{one_line, terminal_line};

const MOST_TESTS: usize = 100_000;
const MOST_FINDINGS: usize = 10_000;
const MOST_ENTRIES: usize = 1_000;
const LONGEST_DETAIL: usize = 1_500;
const LONGEST_NAME: usize = 500;
const KNOWN: &str = "Give JUnit XML, Playwright JSON, SARIF 2.1, or JSON with QA results, responses or judgments.";

#[derive(Debug)]
pub enum Report {
    Results(Box<Results>),
    Analysis(Analysis),
    Responses(Vec<Response>),
    Judgments(Vec<Judgment>),
}

/// A clause that follows the file's name.
type Parsed<T> = Result<T, String>;

pub fn read(file: &str, text: &str) -> Result<Vec<Report>, Fault> {
    // A package manager prints its banner before a report that is redirected to a file, and an agent a fence.
    let banner = text.split_inclusive('\n').take_while(|line| !line.trim_start().starts_with(['{', '[', '<']));
    let (banner, body) = text.split_at(banner.map(str::len).sum());
    let reports = match body.trim_start().chars().next() {
        None if text.trim().is_empty() => {
            return Err(Fault::new(file, "is empty", "Run the tool that writes it again."));
        }
        None => Ok(None),
        Some('<') => {
            junit::read(body.trim_start()).map(|results| results.map(|results| vec![Report::Results(results.into())]))
        }
        Some(_) => of_json(&("\n".repeat(banner.lines().count()) + body.trim_end().trim_end_matches("```"))),
    };
    let reports =
        reports.map_err(|cause| Fault::new(file, cause, "Repair it or write it again; nothing was imported."))?;
    reports.ok_or_else(|| Fault::new(file, "is no report that signoff knows", KNOWN))
}

/// One value, a list, or one value to a line.
fn of_json(text: &str) -> Parsed<Option<Vec<Report>>> {
    let values = serde_json::Deserializer::from_str(text).into_iter().collect::<Result<Vec<Value>, _>>();
    let mut values = values
        .map_err(|error| format!("{} ({error})", if error.is_eof() { "is cut off" } else { "is not valid JSON" }))?;
    if let [only] = &mut values[..] {
        if only["runs"].is_array() && (only.get("version").is_some() || only["runs"][0].get("tool").is_some()) {
            return Ok(Some(sarif::read(only.take())?.into_iter().map(Report::Analysis).collect()));
        } else if only["suites"].is_array() {
            return Ok(Some(vec![Report::Results(playwright::read(only.take())?.into())]));
        }
    }
    let entries: Vec<_> = values.into_iter().flat_map(entries_of).collect();
    limit(entries.len(), MOST_ENTRIES, "entries")?;
    let has = |keys: &[&str]| entries.iter().any(|entry| keys.iter().any(|key| entry.get(key).is_some()));
    Ok(Some(match () {
        _ if entries.is_empty() => return Err("lists nothing".to_owned()),
        _ if has(&["loop_id"]) => each(entries, |entry| Ok(Report::Results(qa::read(entry)?.into())))?,
        _ if has(&["criterion"]) => vec![Report::Judgments(opinions::judgments(entries)?)],
        _ if has(&["respondent", "provenance"]) => vec![Report::Responses(opinions::responses(entries)?)],
        _ => return Ok(None),
    }))
}

/// People type these files, so the case of a key does not matter.
fn entries_of(value: Value) -> Vec<Value> {
    match value {
        Value::Array(list) => list.into_iter().flat_map(entries_of).collect(),
        Value::Object(object) => {
            let mut entry: Value = object.into_iter().map(|(key, value)| (key.trim().to_lowercase(), value)).collect();
            let lists = ["qa_evidence", "results", "responses", "judgments"];
            match lists.into_iter().find(|key| entry[key].is_array() && entry.get("loop_id").is_none()) {
                Some(key) => entries_of(entry[key].take()),
                None => vec![entry],
            }
        }
        other => vec![other],
    }
}

fn each<T>(entries: Vec<Value>, mut read: impl FnMut(Value) -> Parsed<T>) -> Parsed<Vec<T>> {
    (1..).zip(entries).map(|(number, entry)| read(entry).map_err(|cause| format!("entry {number} {cause}"))).collect()
}

fn shaped<T: DeserializeOwned>(value: Value) -> Parsed<T> {
    serde_json::from_value(value).map_err(|error| format!("has the wrong shape ({error})"))
}

fn limit(number: usize, most: usize, what: &str) -> Parsed<()> {
    if number > most { Err(format!("has {number} {what}, over the limit of {most}")) } else { Ok(()) }
}

/// Records may be committed, so what goes into them is short, plain and free of secrets.
pub fn detail(text: &str) -> String {
    let plain = text.trim().lines().map(terminal_line).collect::<Vec<_>>().join("\n");
    let mut text = redact(&plain).into_owned();
    if text.len() > LONGEST_DETAIL {
        text.replace_range(text.floor_char_boundary(LONGEST_DETAIL).., "…");
    }
    text
}

fn name(text: &str) -> String {
    one_line(&redact(text)).nfkc().take(LONGEST_NAME).collect()
}

impl Results {
    fn of(runner: &str) -> Self {
        Self { flow: Flow { runner: runner.to_owned(), ..Flow::default() }, ..Self::default() }
    }

    fn fail(&mut self, test: String, why: &str) {
        self.failed.push(Failure { name: test, detail: detail(why) });
    }

    /// Of tests with one name, a failure stands for all.
    fn settle(&mut self) {
        self.failed.sort_by(|one, other| one.name.cmp(&other.name));
        self.failed.dedup_by(|one, other| one.name == other.name);
        let mut passed = std::mem::take(&mut self.passed);
        passed.retain(|name| self.failure(name).is_none());
        passed.sort();
        self.passed = passed;
    }

    fn settled(mut self) -> Parsed<Self> {
        limit(self.passed.len() + self.failed.len(), MOST_TESTS, "tests")?;
        self.settle();
        Ok(self)
    }

    /// Takes in another file of the same run, as when a tool writes one for each class or shard.
    pub fn absorb(&mut self, other: Self) {
        self.passed.extend(other.passed);
        self.failed.extend(other.failed);
        self.skipped += other.skipped;
        self.doubt = self.doubt.take().or(other.doubt);
        self.seal = self.seal.take().and(other.seal);
        self.settle();
    }
}

#[cfg(test)]
mod tests;
