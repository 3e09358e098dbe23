//! JUnit XML, in the dialects of Surefire, pytest, Node, Jest, nextest, GoogleTest and CTest.

use regex::Regex;
use roxmltree::{Document, Node, ParsingOptions};

use super::{Parsed, Results, name};
use crate::project::evidence::results::JUNIT;

/// The parser recurses, and real reports nest a handful deep.
const DEEPEST: usize = 100;

/// `None` for XML of another kind.
pub(super) fn read(text: &str) -> Parsed<Option<Results>> {
    // Tests print escape sequences, which XML forbids and some reporters copy as they are.
    let forbidden = Regex::new(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f]").expect("the pattern is valid");
    let text = forbidden.replace_all(text, "");
    super::limit(depth(&text), DEEPEST, "levels of nesting")?;
    let document = Document::parse_with_options(&text, ParsingOptions { allow_dtd: true, ..ParsingOptions::default() })
        .map_err(|error| format!("is not valid XML ({error})"))?;
    let (root, mut results) = (document.root_element(), Results::of(JUNIT));
    if !is_suite(&root) {
        return Ok(None);
    }
    let mut has_todo = false;
    for case in root.descendants().filter(|node| is(node, &["testcase"])) {
        let skip = case.children().find(|child| is(child, &["skipped"]));
        let is_todo = skip.is_some_and(|skip| skip.attribute("type") == Some("todo"));
        let status = case.attribute("status").unwrap_or_default().to_lowercase();
        has_todo |= is_todo;
        match case.children().find(is_failure) {
            Some(failure) if !is_todo => results.fail(full_name(case), &explanation(failure)),
            None if matches!(status.as_str(), "fail" | "failed" | "failure" | "error") => {
                results.fail(full_name(case), "")
            }
            None if skip.is_none() && !matches!(status.as_str(), "notrun" | "disabled" | "skipped") => {
                results.passed.push(full_name(case))
            }
            _ => results.skipped += 1,
        }
    }
    let counts_failures = |suite: Node| {
        let stated = ["failures", "errors"].map(|key| suite.attribute(key).and_then(|n| n.trim().parse::<u64>().ok()));
        suite.children().any(|child| is_failure(&child)) || (!has_todo && stated.iter().any(|number| *number > Some(0)))
    };
    if results.failed.is_empty() && root.descendants().filter(is_suite).any(counts_failures) {
        results.doubt = Some("it reports a failure outside its tests".to_owned());
    }
    results.settled().map(Some)
}

/// Of elements. Comments and character data are passed over, since they may quote markup.
fn depth(text: &str) -> usize {
    let (mut rest, mut open, mut deepest) = (text, 0usize, 0);
    while let Some(start) = rest.find('<') {
        rest = &rest[start..];
        let closers = [("<![CDATA[", "]]>"), ("<!--", "-->")];
        let closer = closers.iter().find(|(opener, _)| rest.starts_with(opener)).map_or(">", |pair| pair.1);
        let mut quote = None;
        let ends_tag = |c: char| {
            quote = if quote == Some(c) { None } else { quote.or(Some(c).filter(|c| matches!(c, '"' | '\''))) };
            quote.is_none() && c == '>'
        };
        let Some(end) = (if closer == ">" { rest.find(ends_tag) } else { rest.find(closer) }) else { break };
        match rest.as_bytes()[1] {
            b'/' => open = open.saturating_sub(1),
            b'!' | b'?' => {}
            _ => open += usize::from(!rest[..end].ends_with('/')),
        }
        (deepest, rest) = (deepest.max(open), &rest[end..]);
    }
    deepest
}

fn is(node: &Node, tags: &[&str]) -> bool {
    tags.iter().any(|tag| node.tag_name().name().eq_ignore_ascii_case(tag))
}

fn is_suite(node: &Node) -> bool {
    is(node, &["testsuites", "testsuite"])
}

fn is_failure(node: &Node) -> bool {
    is(node, &["failure", "error"])
}

/// Its suites, class and name, less each part that the next repeats or that every test of the tool has.
fn full_name(case: Node) -> String {
    let suites = case.ancestors().filter(|node| is(node, &["testsuite"])).map(|suite| suite.attribute("name"));
    let outer = [case.attribute("classname")].into_iter().chain(suites).flatten().map(str::trim);
    let mut parts = vec![case.attribute("name").unwrap_or("unnamed").trim()];
    for part in outer.filter(|part| !matches!(*part, "test" | "pytest")) {
        parts.extend(Some(part).filter(|part| !parts[parts.len() - 1].starts_with(part)));
    }
    parts.reverse();
    name(&parts.join(" › "))
}

fn explanation(failure: Node) -> String {
    let (message, body) = (failure.attribute("message").unwrap_or_default(), failure.text().unwrap_or_default());
    if body.trim_start().starts_with(message) { body.to_owned() } else { format!("{message}\n{}", body.trim()) }
}
