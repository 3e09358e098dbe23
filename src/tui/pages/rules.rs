//! Which of the project's rules are enforced, and how each scan is gated.

use super::Detail;
use super::sheet::Sheet;
use crate::base::text::count;
use crate::project::verification::{Extent, Policy, ScanGate};
use crate::tui::phrase::{plain, say};
use crate::tui::theme::Role;
use crate::tui::views::Context;

pub fn page(context: &Context, width: usize) -> Detail {
    let (state, mut sheet) = (context.state, Sheet::new(width));
    let rules = &state.rules;
    sheet.field("Rules", gating(state.verification.rules)).field("Audit", gating(state.verification.audit));
    sheet.field(
        "Baseline",
        rules
            .baseline
            .as_ref()
            .map_or("none".to_owned(), |baseline| format!("accepts {}", count(baseline.accepted.len(), "violation"))),
    );
    sheet.heading("Enforced");
    if rules.set.is_empty() {
        sheet.text(
            Role::Faint,
            &format!("Nothing yet. A Markdown file in {} turns a checker on:", state.layout.state_path("rules/")),
        );
        sheet
            .gap()
            .text(Role::Code, "---\nenforcement: [function-size, no-native-dialogs]\nmax_function_lines: 60\n---");
    }
    for armed in rules.set.armed() {
        let limit = armed.limit.map(|limit| format!(", at most {limit} lines")).unwrap_or_default();
        let authority = if armed.is_binding { "binding" } else { "advisory" };
        sheet.hang(
            say(Role::Good, "✓ "),
            say(Role::Strong, armed.checker.id()).and(Role::Text, format!(" {authority}{limit}")),
        );
        for document in &armed.documents {
            sheet.hang(plain("  "), say(Role::Faint, &document.path));
        }
    }
    for pattern in rules.set.patterns() {
        let authority = if pattern.is_binding() { " binding" } else { " advisory" };
        sheet
            .hang(say(Role::Good, "✓ "), say(Role::Strong, "forbidden pattern").and(Role::Text, authority))
            .hang(plain("  "), say(Role::Faint, &pattern.document.path));
    }
    for (at, document) in rules.prose_only().enumerate() {
        if at == 0 {
            sheet.heading("Prose only: nothing checks these");
        }
        sheet.hang(say(Role::Faint, "○ "), plain(&document.name).and(Role::Faint, format!("  {}", document.title)));
    }
    rules.warnings().iter().fold(sheet.gap(), |sheet, warning| sheet.hang(say(Role::Warning, "! "), plain(warning)));
    Detail::new(say(Role::Strong, "What is checked"), sheet)
}

fn gating(gate: ScanGate) -> String {
    let files = if gate.extent == Extent::Full { "the whole tree" } else { "the changed files" };
    match gate.policy {
        Policy::Block => format!("a HIGH finding in {files} blocks"),
        Policy::Advisory => format!("advisory, on {files}"),
        Policy::Off => "off in verification.json".to_owned(),
    }
}
