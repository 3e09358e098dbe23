//! `ANTI_PATTERN`: code that runs or injects text, and leftovers of debugging. Each counts once on a line.

use super::{ANTI_PATTERN, Report, code_before, excerpt};
use crate::scan::finding::Severity::{self, High, Med};
use crate::source::words::find_word;
use crate::source::{Language, Outline, Receiver, has_infix, is_under};

/// Where printing is the point.
const PRINTING_FOLDERS: &[&str] =
    &["test", "tests", "__tests__", "spec", "scripts", "example", "examples", "fixture", "fixtures", "mock", "mocks"];

pub(super) fn check(report: &mut Report) {
    let (path, outline) = (report.path, report.outline);
    let language = outline.language();
    if language.is_script() || language == Language::Python {
        add(report, High, "`eval()` runs text as code", outline.global_calls("eval"));
    }
    if !language.is_script() {
        return;
    }
    let code = outline.code();
    add(report, High, "`new Function()` runs text as code", calls(outline, "Function", Receiver::New));
    add(
        report,
        High,
        "writing `innerHTML` can inject markup",
        find_word(code, "innerHTML").filter(|&at| is_written(outline, at)),
    );
    add(report, High, "`dangerouslySetInnerHTML` can inject markup", find_word(code, "dangerouslySetInnerHTML"));
    add(
        report,
        High,
        "`z.coerce.boolean()` reads \"false\" as true",
        calls(outline, "boolean", Receiver::Path("z.coerce")),
    );
    if is_typed(outline) {
        let excused: Vec<_> = outline.text().match_indices("any-ok").map(|(at, _)| outline.line_of(at)).collect();
        let counts = |&at: &usize| is_annotation(outline, at) && excused.binary_search(&outline.line_of(at)).is_err();
        add(report, Med, "`any` turns type checks off", find_word(code, "any").filter(counts));
    }
    if !is_under(path, PRINTING_FOLDERS) && !has_infix(path, &["test", "spec", "config"]) {
        add(report, Med, "`console` output left in", find_word(code, "console").filter(|&at| prints(outline, at)));
    }
}

/// `offsets` are in order.
fn add(report: &mut Report, severity: Severity, message: &str, offsets: impl IntoIterator<Item = usize>) {
    let mut lines: Vec<_> = offsets.into_iter().map(|offset| report.outline.line_of(offset)).collect();
    lines.dedup();
    for line in lines {
        let token = format!("{message}: {}", excerpt(report.outline.line(line), 200));
        report.add(ANTI_PATTERN, severity, line, token, message.to_owned());
    }
}

fn calls(outline: &Outline, name: &str, receiver: Receiver) -> Vec<usize> {
    let is_on_receiver = |found| match (found, receiver) {
        (Receiver::Path(found), Receiver::Path(wanted)) => found.split('.').map(str::trim).eq(wanted.split('.')),
        _ => found == receiver,
    };
    outline.calls(name).into_iter().filter(|call| is_on_receiver(call.receiver)).map(|call| call.offset).collect()
}

fn is_written(outline: &Outline, at: usize) -> bool {
    let after = outline.code()[at + "innerHTML".len()..].trim_ascii_start();
    let sign = ["+", "||", "&&", "??"].iter().find_map(|operator| after.strip_prefix(operator)).unwrap_or(after);
    code_before(outline, at).ends_with('.') && sign.starts_with('=') && !sign.starts_with("==")
}

fn is_typed(outline: &Outline) -> bool {
    match outline.language() {
        Language::TypeScript | Language::Tsx | Language::Astro => true,
        Language::Vue | Language::Svelte => ["lang=\"ts", "lang='ts"].iter().any(|mark| outline.text().contains(mark)),
        _ => false,
    }
}

/// `: any`, unless it is a value of that name, as in `{ id: any(String) }`.
fn is_annotation(outline: &Outline, at: usize) -> bool {
    code_before(outline, at).ends_with(':') && !outline.code()[at + "any".len()..].starts_with(['(', '.'])
}

fn prints(outline: &Outline, at: usize) -> bool {
    let member = outline.code()[at + "console".len()..].trim_ascii_start().trim_start_matches('?').strip_prefix('.');
    let after = ["log", "debug", "trace"].iter().find_map(|name| member?.strip_prefix(name));
    let owner = code_before(outline, at).strip_suffix('.');
    after.is_some_and(|after| after.trim_ascii_start().starts_with('('))
        && owner.is_none_or(|owner| ["window", "globalThis", "global"].iter().any(|global| owner.ends_with(global)))
}
