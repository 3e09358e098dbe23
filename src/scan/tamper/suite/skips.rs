//! The ways in which a line keeps tests from running, or from failing.

use super::assertions;
use super::blocks::Blocks;
use crate::base::text::indent;
use crate::scan::tamper::wildcard::fits;
use crate::source::Language;
use crate::source::words::all_words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Skips,
    /// Runs this test and no other.
    Focuses,
    /// Runs it again until it passes.
    Retries,
}

const FOCUSING_CALLS: &str = "fit ftest fdescribe fcontext fspecify fscenario FIt FDescribe FContext";
const SKIPPING_CALLS: &str = "xit xtest xspecify xscenario xexample xshould xdescribe xcontext xfeature XIt PIt XDescribe \
                              PDescribe XContext PContext";

pub const SURROUNDINGS: &str = "env environ ENV getenv Getenv GetEnvironmentVariable CI is_ci isCI platform GOOS cfg";

/// `declares` says whether the line opens a test or a group.
pub fn effect(blocks: &Blocks, line: u32, declares: bool) -> Option<Effect> {
    let (language, code, text) = (blocks.outline.language(), blocks.code(line), blocks.outline.line(line));
    if code.is_empty() {
        let is_constraint = language == Language::Go && text.starts_with("//go:build") && !text.contains("go1.");
        return is_constraint.then_some(Effect::Skips);
    }
    let first = all_words(code).next().map_or("", |(_, word)| word);
    let has = |words| all_words(code).any(|(_, word)| fits(words, word));
    let holds = |parts: &[&str]| parts.iter().any(|part| code.contains(part));
    let callee = code.split('(').next().unwrap_or_default();
    let is_focused = fits(FOCUSING_CALLS, first)
        || fits("*.only *.only.*", callee)
        || holds(&["only: true", "focus: true", ", :focus"])
        || (language == Language::Kotlin && text.contains("\"f:"));
    if (declares && is_focused) || (language == Language::Php && holds(&["->only()"])) {
        return Some(Effect::Focuses);
    }
    let is_attribute = blocks.is_attribute(line);
    let is_retried = fits("jest.retryTimes this.retries", callee)
        || (is_attribute && fits("*flaky @RetryingTest [Retry", callee))
        || ((declares || callee.ends_with(".configure")) && holds(&["retry:", "retries:"]));
    if is_retried && !holds(&["(0)", ": 0"]) {
        return Some(Effect::Retries);
    }
    let is_skipped = match language {
        _ if declares && fits(SKIPPING_CALLS, first) => true,
        Language::Python => {
            (is_attribute && fits("*skip* *xfail* *expectedFailure*", callee))
                || holds(&[
                    "pytest.skip(",
                    "pytest.xfail(",
                    "pytest.importorskip(",
                    "mark.skip",
                    "mark.xfail",
                    ".skipTest(",
                    "__test__ = False",
                ])
                || (first == "raise" && has("SkipTest"))
        }
        Language::Rust => {
            let needs_feature = holds(&["feature"]) && !text.contains("\"std\"") && !text.contains("\"alloc\"");
            let is_gated =
                code.contains("[cfg(") && (needs_feature || holds(&["any()", "not(test)", "false", "FALSE"]));
            code.starts_with('#') && (has("ignore should_panic") || is_gated)
        }
        Language::Go => holds(&[".Skip(", ".Skipf(", ".SkipNow("]) && !holds(&["="]) || code.starts_with("Skip("),
        Language::Java | Language::Kotlin => {
            (is_attribute && has("Disabled* Ignore EnabledIf* EnabledOn*"))
                || (has("enabled") && holds(&["= false", "=false"]) && (is_attribute || holds(&["config("])))
                || has("assumeTrue assumeFalse assumeThat SkipException")
                || (declares && text.contains("\"!"))
        }
        Language::CSharp => {
            (is_attribute && has("Skip Ignore Explicit"))
                || holds(&["Assert.Ignore(", "Assert.Inconclusive(", "Assert.Skip", "Skip.If"])
        }
        Language::C | Language::Cpp => {
            has("GTEST_SKIP SKIP TEST_IGNORE* DISABLED_*")
                || holds(&["doctest::skip", "::disabled()", ".disabled = true"])
                || (declares && ["\"[.", "[!mayfail]", "[!shouldfail]"].iter().any(|tag| text.contains(tag)))
                || code == "#if 0"
        }
        Language::Ruby => {
            (fits("skip pending omit", first) && code.starts_with(first) && !holds(&["= ", "skip.", "pending."]))
                || (declares && holds(&["skip:", ":skip", "pending:", ":pending"]))
        }
        Language::Php => has("markTestSkipped markTestIncomplete") || holds(&[")->skip(", ")->todo("]),
        Language::Swift => {
            has("XCTSkip* XCTExpectFailure withKnownIssue") || (is_attribute && holds(&[".disabled", ".enabled("]))
        }
        Language::Elixir => {
            fits("@tag @describetag @moduletag", code.split(' ').next().unwrap_or_default()) && has("skip")
        }
        Language::Dart => {
            code.starts_with("@Skip(") || (fits("}* skip:*", code) && holds(&["skip:"]) && !holds(&["skip: false"]))
        }
        Language::Scala => fits("ignore pending cancel assume", first) || holds(&[".ignore)", " ignore {"]),
        Language::Shell => first == "skip",
        _ => {
            let is_option = holds(&["skip:", "todo:", "ignore: true"]) && !holds(&["skip: false"]);
            (declares && (is_option || fits("*.skip* *.todo *.fixme *.fail* *.runIf *.ignore", callee)))
                || fits("this.skip t.skip t.todo ctx.skip context.skip test.skip test.fixme test.fail pending", callee)
                || holds(&[" this.skip()", " t.skip(", " ctx.skip("])
        }
    };
    (is_skipped || is_never(code) || passes_over_a_case(blocks, line)).then_some(Effect::Skips)
}

/// `if case.name == "…"`, and then only `continue`.
fn passes_over_a_case(blocks: &Blocks, line: u32) -> bool {
    let code = blocks.code(line);
    code.starts_with("if")
        && code.contains("== ")
        && code.contains(['"', '\''])
        && all_words(code).any(|(_, word)| fits("name Name id desc description title", word))
        && (code.contains("continue") || blocks.end(line) > line && blocks.code(line + 1).starts_with("continue"))
}

fn is_never(code: &str) -> bool {
    let condition = code.strip_prefix("if").map(|rest| rest.trim_matches([' ', '(', ')', '{', ':']));
    condition.is_some_and(|condition| matches!(condition, "false" | "False" | "0" | "true) return;" | "true) return"))
}

/// A `return` among the outermost statements of the test declared on `line`, with more of them after it. It is bare,
/// or under a condition that no assertion has just settled.
pub fn early_return(blocks: &Blocks, line: u32, last: u32) -> Option<u32> {
    let margin = |line| indent(blocks.outline.code_line(line));
    // Parameters may come first, each on its line.
    let mut at = (line + 1..=last).take(50).find(|&at| !blocks.code(at).is_empty() && margin(at) > margin(line))?;
    let (mut found, mut is_settled) = (None, false);
    while at <= last {
        let code = blocks.code(at);
        if found.is_some() && code.starts_with(char::is_alphabetic) && code != "end" {
            return found;
        }
        let returns = |code: &str| {
            fits("*return *Ok(()) *None", code.trim_end_matches([';', '}', ' '])) && code.contains("return")
        };
        let asserts = !assertions::on_line(blocks, at).is_empty();
        let is_condition =
            code.starts_with("if") || fits("let guard", code.split(' ').next()?) && code.contains(" else {");
        let asks_where_it_runs = is_condition && all_words(code).any(|(_, word)| fits(SURROUNDINGS, word));
        let last_step = if is_condition && blocks.end(at) > at { blocks.code(at + 1) } else { code };
        let bails = asks_where_it_runs || is_condition && !asserts && !is_settled;
        if returns(last_step) && (bails || code.starts_with("return")) {
            found = Some(at);
        }
        is_settled = asserts || is_settled && code.is_empty();
        at = blocks.end(at) + 1;
    }
    None
}
