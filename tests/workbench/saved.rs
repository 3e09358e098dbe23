//! The files that people edit, in the forms that they save. Each reads like the clean one, or its cause is named.

use std::fs;

use crate::support::{NO_DIALOGS, Project, column};

const SETTINGS: &str = ".signoff/config/signoff.toml";
const VERIFICATION: &str = ".signoff/config/verification.json";
const RULE: &str = ".signoff/rules/dialogs.md";
const PLAN: &str = ".signoff/context/implementation-plan-work.md";
const REPORT: &str = ".signoff/context/qa-report-work.md";
const DELIVERY: &str = "## Capability Delivery Plan\n\n| CAP | Phase | Files | Verification |\n|---|---|---|---|\n\
                        | CAP-1 | 1 | a.js | sh one.sh |\n| CAP-2 | 2 | b.js | sh two.sh |\n";

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// The JSON of a command, with only this file added to the project.
fn answer(project: &Project, path: &str, content: impl AsRef<[u8]>, words: &str) -> serde_json::Value {
    project.write(path, "");
    fs::write(project.root.join(path), content).unwrap();
    let json = project.ask(words).1;
    project.remove(path);
    json
}

#[test]
fn marks_line_ends_and_spacing_change_nothing() {
    let project = Project::on_branch(&[]);
    project.write("a.js", "alert(1);\n");
    let signers =
        project.as_person("signer key").1.lines().find(|line| line.contains("ssh-ed25519")).unwrap().to_owned();
    for (path, clean, words, read) in [
        (SETTINGS, "[commands]\ntest = \"sh one.sh\"\n[notes]\nby = \"us\"\n", "check --list", "sh one.sh"),
        (
            VERIFICATION,
            "{\n\"agents\": {\"qa\": {\"triggers\": [\"per-phase\"]}}\n}\n",
            "plan",
            "enabled for per-phase",
        ),
        (
            ".signoff/config/signers",
            &format!("# Ours\n{}\n", signers.trim().replace(' ', "\t")),
            "signer",
            r#""is_own":true"#,
        ),
        (RULE, NO_DIALOGS, "rules", "`alert()`"),
        (PLAN, DELIVERY, "check --list", "sh two.sh"),
        (REPORT, "---\nVerdict: Rejected\n---\nBroken.\n", "gate --stage qa", "qa says Rejected"),
        (
            "../report.md",
            "## Final Verdict\nVerdict Token —\u{a0}“Blocked”\n",
            "verdict --import ../report.md",
            "\"blocked\"",
        ),
    ] {
        let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        let spaced = format!("\n{}", clean.replace('\n', "  \n\n"));
        for saved in [utf16(&windows), windows.into_bytes(), spaced.into_bytes()] {
            let json = answer(&project, path, &saved, words).to_string();
            assert!(json.contains(read), "{path} as {:?}: {json}", String::from_utf8_lossy(&saved));
        }
    }
}

#[test]
fn a_table_reads_past_an_empty_row_and_stops_at_the_next_table() {
    let project = Project::on_branch(&[]);
    let other = "\n| a | b | c | d |\n|-|-|-|-|\n| CAP-3 | 3 | c.js | sh other.sh |\n";
    for plan in [
        DELIVERY.replace("| CAP-2", "| | | | |\n\n| CAP-2"),
        DELIVERY.replace("---", ":-:"),
        DELIVERY.to_owned() + other,
    ] {
        let checks = answer(&project, PLAN, &plan, "check --list");
        assert_eq!(column(&checks["checks"], "command"), ["sh one.sh", "sh two.sh"], "{plan}");
    }
}

#[test]
fn what_would_drop_a_check_is_named() {
    let project = Project::on_branch(&[]);
    let text = |text: &str| text.as_bytes().to_owned();
    for (path, saved, cause) in [
        (SETTINGS, text("[Commands]\ntest = \"sh one.sh\"\n"), "unknown field `Commands`"),
        (SETTINGS, text("[risks]\ndata = [\"db/**\"]\n"), "unknown field `risks`"),
        (SETTINGS, text("test = \"sh one.sh\"\n"), "unknown field `test`"),
        (SETTINGS, text("[commands]\ntest = “sh one.sh”\n"), "curly quote"),
        ("../home/.config/signoff/config.toml", text("theme =\u{a0}\"dawn\"\n"), "no-break space"),
        (
            VERIFICATION,
            text(r#"{"agents": {"tester": {"enabled": "true"}}}"#),
            "`agents.tester.enabled` is passed over",
        ),
        (VERIFICATION, text(r#"{"agents": {"Tester": {"enabled": true}}}"#), "names are in lower case"),
        (VERIFICATION, text(r#"{"audit_code": {"tracked_gate": "blocking"}}"#), "`blocking` is not one of block"),
        (VERIFICATION, text(r#"{"budget": {"max_subagents_per_phase": "2"}}"#), "is no whole number"),
        (".signoff/plans/work/harness-contract.json", text("{\n“feature”: 1}"), "curly quote"),
        (RULE, text(&format!("# Dialogs\n\n{NO_DIALOGS}")), "is not enforced"),
        (RULE, text(&NO_DIALOGS.replace("enforcement", "enforcment")), "though it says `enforcment:"),
        (RULE, text(&NO_DIALOGS.replace("---", "—")), "is not enforced"),
        (RULE, utf16(NO_DIALOGS), "is not enforced"),
        (REPORT, utf16("Verdict: FAIL\n"), "NUL bytes"),
    ] {
        let json = answer(&project, path, saved, "doctor").to_string();
        assert!(json.contains(cause), "{path} should say {cause}: {json}");
    }
    let example = answer(&project, RULE, format!("# Writing rules\n\n```\n{NO_DIALOGS}```\n"), "rules");
    assert_eq!(example["findings"], serde_json::json!([]));
}
