//! OpenSpec changes as features.

use crate::support::{Project, column};

const CHANGE: &str = "openspec/changes/add-tips";
const ARCHIVED: &str = "openspec/changes/archive/2027-01-04-add-tips";
const TASKS: &str = "## 1. Store\n- [x] 1.1 Keep the tip\n\n## 2. Screen\n- [x] 2.1 Ask for it\n- [ ] 2.2 Print it\n";
const TIP: &str = "### Requirement: Tip at checkout\nThe till SHALL offer a tip.\n\n\
                   #### Scenario: Card\n- **WHEN** paying by card\n- **THEN** a tip is offered\n";

fn propose(project: &Project, folder: &str, tasks: &str) {
    project.write(&format!("{folder}/proposal.md"), "# Change: Tips\n\n## Why\nStaff ask for them.\n");
    project.write(&format!("{folder}/tasks.md"), tasks);
    project.write(&format!("{folder}/specs/till/pay/spec.md"), &format!("## ADDED Requirements\n\n{TIP}"));
}

fn proposed() -> Project {
    let project = Project::on_branch(&[("till.js", "")]);
    propose(&project, CHANGE, TASKS);
    project
}

fn archive(project: &Project) {
    std::fs::create_dir_all(project.root.join("openspec/changes/archive")).unwrap();
    std::fs::rename(project.root.join(CHANGE), project.root.join(ARCHIVED)).unwrap();
}

fn feature(project: &Project) -> String {
    project.ask("status").1["feature"].as_str().unwrap().to_owned()
}

/// Such as `HIGH 3`, for a finding on line 3.
fn drift(project: &Project) -> Vec<String> {
    let findings = &project.ask("drift").1["findings"];
    let both = column(findings, "severity").into_iter().zip(column(findings, "line"));
    both.map(|(severity, line)| format!("{severity} {line}")).collect()
}

#[test]
fn a_valid_change_is_the_feature_and_has_no_gaps() {
    let project = proposed();
    assert_eq!(feature(&project), "add-tips");
    assert_eq!((drift(&project), project.blockers("dev")), (vec![], vec![]));
    assert_eq!(project.ask("summary --write").0, 0);
    let summary = project.read(".signoff/context/executive-summary-add-tips.md");
    assert!(summary.contains("**CAP-tip-at-checkout** Tip at checkout: The till SHALL offer a tip."), "{summary}");
    assert!(
        summary.contains("**AC-tip-at-checkout-1** Tip at checkout (Card): WHEN paying by card THEN a tip"),
        "{summary}"
    );
    assert_eq!((feature(&project).as_str(), &project.ask("summary").1["state"]), ("add-tips", &"current".into()));
    project.write(&format!("{CHANGE}/specs/till/pay/spec.md"), &format!("## ADDED Requirements\n{TIP}- **AND** more"));
    assert_eq!(project.ask("summary").1["state"], "stale");
}

#[test]
fn each_kind_of_invalid_delta_is_a_finding_on_its_line() {
    let project = proposed();
    project.write("openspec/specs/till/pay/spec.md", &format!("## Requirements\n{TIP}#### Scenario: Cash\n- none\n"));
    let rename = "- FROM: `### Requirement: Tip at checkout`\n";
    let cases: [(String, &[&str]); 12] = [
        (format!("\u{feff}## added requirements\n{TIP}").replace('\n', "\r\n"), &[]),
        ("## REMOVED Requirements\n- `### Requirement: Tip at checkout`\n".to_owned(), &[]),
        (format!("## RENAMED Requirements\n{rename}- TO: `### Requirement: Gratuity`\n"), &[]),
        (format!("## RENAMED Requirements\n{rename}"), &["HIGH 2"]),
        (String::new(), &["HIGH 1"]),
        (format!("```\n## ADDED Requirements\n{TIP}```\n"), &["HIGH 1"]),
        (format!("## ADDED Requirements\n{}", TIP.replace("#### ", "- ")), &["HIGH 2"]),
        (format!("## ADDED Requirements\n{}", TIP.replace("SHALL", "may")), &["MED 2"]),
        (format!("## ADDED Requirements\n{TIP}{TIP}"), &["HIGH 8"]),
        (format!("## ADDED Requirements\n{TIP}## REMOVED Requirements\n{TIP}"), &["HIGH 9"]),
        (format!("## MODIFIED Requirements\n{TIP}"), &["HIGH 2"]),
        (format!("## MODIFIED Requirements\n{}", TIP.replace("checkout", "the door")), &["MED 2"]),
    ];
    for (delta, expected) in cases {
        project.write(&format!("{CHANGE}/specs/till/pay/spec.md"), &delta);
        assert_eq!(drift(&project), expected, "{delta}");
        assert_eq!(project.blockers("dev").is_empty(), !expected.concat().contains("HIGH"), "{delta}");
    }
}

#[test]
fn a_change_needs_a_delta_once_it_has_tasks_unless_it_skips_specs() {
    let project = Project::on_branch(&[]);
    project.write(&format!("{CHANGE}/proposal.md"), "## Why\nTidier.\n");
    assert_eq!(drift(&project), ["MED 1"]);
    project.write(&format!("{CHANGE}/tasks.md"), TASKS);
    assert_eq!(drift(&project), ["HIGH 1"]);
    project.write(&format!("{CHANGE}/.openspec.yaml"), "schema: spec-driven\nskip_specs: true # a refactor\n");
    assert!(drift(&project).is_empty());
    project.write(&format!("{CHANGE}/.openspec.yaml"), "skip_specs: [");
    assert!(project.blockers("dev").contains(&"unreadable".to_owned()));
}

#[test]
fn of_several_changes_the_one_worked_on_is_the_feature() {
    let project = Project::empty();
    for folder in [CHANGE, "openspec/changes/Zero_Waste", "openspec/changes/archive/2026-03-01-old"] {
        propose(&project, folder, "- [ ] Do it\n");
    }
    project.commit();
    project.git("checkout -q -b work");
    assert_eq!(feature(&project), "work");
    project.write(&format!("{CHANGE}/tasks.md"), "- [x] Do it\n");
    propose(&project, "openspec/changes/follow-up", "- [ ] Later\n");
    assert_eq!(feature(&project), "add-tips");
    project.git("checkout -q -b robin/zero-waste");
    assert_eq!(feature(&project), "zero-waste");
    assert_eq!(project.ask("status --feature old").1["feature"], "old");
    project.write(".aioson/context/prd-loyalty.md", "# Loyalty\n");
    assert_eq!(feature(&project), "loyalty");
}

#[test]
fn archiving_keeps_the_feature_and_what_waits_in_it() {
    let project = proposed();
    project.raise("DEC-01", "Round up?");
    project.commit();
    archive(&project);
    project.commit();
    project.commit();
    assert_eq!((feature(&project), project.blockers("dev")), ("add-tips".to_owned(), vec!["decision".to_owned()]));
    assert_eq!(column(&project.ask("drift").1["findings"], "message"), ["archived with 1 task open"]);
    project.git("checkout -q main");
    project.git("merge -q work");
    project.git("checkout -q -b next");
    assert_eq!(feature(&project), "next");
}

#[test]
fn the_verdict_covers_each_requirement_and_an_edited_one_outdates_it() {
    let project = proposed();
    project.write(&format!("{CHANGE}/tasks.md"), &TASKS.replace("[ ]", "[x]"));
    project.write(".gitignore", "openspec/\n");
    project.commit();
    let verdict = project.ask("verdict --run").1;
    assert_eq!((&verdict["token"], &verdict["fresh"]), (&"blocked".into(), &true.into()), "{verdict}");
    assert!(verdict["coverage"].to_string().contains("Tip at checkout (Card)"), "{verdict}");
    project.write(&format!("{CHANGE}/specs/till/pay/spec.md"), &format!("## ADDED Requirements\n{TIP}- **AND** more"));
    assert_eq!(project.ask("verdict").1["fresh"], false);
}

#[test]
fn on_the_default_branch_the_base_is_where_the_change_was_proposed() {
    let project = Project::empty();
    let start = project.commit();
    propose(&project, CHANGE, TASKS);
    project.commit();
    project.commit();
    let is_anchored = || {
        let status = project.ask("status").1;
        assert_eq!((&status["feature"], &status["base"]["commit"]), (&"add-tips".into(), &start.as_str().into()));
    };
    is_anchored();
    archive(&project);
    is_anchored();
    project.commit();
    is_anchored();
    drop(project.open());
    project.commit();
    is_anchored();
}

#[test]
fn the_workbench_shows_tasks_as_phases_while_they_are_ticked() {
    let project = proposed();
    let mut terminal = project.open();
    terminal.wait_for("1/2");
    project.write(&format!("{CHANGE}/tasks.md"), &TASKS.replace("[ ]", "[x]"));
    terminal.wait_for("2/2");
    terminal.send("3");
    terminal.wait_for("2 Screen");
}
