//! Runs recorded from the real hosts.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use signoff::hosts::report::{CheckResult, Verdict};
use signoff::hosts::{Action, Kind, Notice, Outcome, Run, State};
use signoff::judge::claims::{Evidence, claims_of, judge};

use crate::support::{commands, fixture, followed, install, read};

const HOSTS: [&str; 5] = ["claude", "codex", "opencode", "opencode2", "pi"];
const TEST_AND_LINT: [&str; 2] = ["sh test.sh → 0", "sh lint.sh → 1"];

fn runs(name: &str) -> Vec<Arc<Run>> {
    let (_folder, homes) = install(name);
    let follower = followed(&homes);
    assert_eq!(follower.faults(), [], "{name}");
    assert!(follower.runs().iter().all(|run| run.damaged == 0), "{name}");
    follower.runs()
}

fn only(name: &str) -> Arc<Run> {
    let [run] = runs(name).try_into().expect(name);
    run
}

fn edits(run: &Run) -> Vec<(String, Outcome)> {
    let calls = run.events.iter().filter_map(|event| event.call());
    calls
        .filter_map(|call| {
            if let Action::Edit(paths) = &call.action {
                Some((paths.concat().replace("/repo/", ""), call.outcome))
            } else {
                None
            }
        })
        .collect()
}

fn evidence(runs: &[Arc<Run>], run: &Run) -> Vec<Evidence> {
    claims_of(runs, Path::new("/repo"), run, run.report().unwrap().0).iter().map(|claim| claim.evidence).collect()
}

fn inbox(runs: &[Arc<Run>]) -> Vec<String> {
    let judgment = judge(runs, Path::new("/repo"), Timestamp::MIN);
    let claims = judgment.claims.iter().filter(|claim| claim.is_for_inbox()).map(|claim| claim.title());
    claims.chain(judgment.alarms.iter().filter(|alarm| alarm.is_for_inbox).map(|alarm| alarm.title.clone())).collect()
}

fn assert_delegation(name: &str, runs: &[Arc<Run>]) {
    let [parent, child] = runs else { panic!("{name} has {} runs", runs.len()) };
    assert_eq!((child.parent.as_ref(), child.agent.as_deref()), (Some(&parent.id), Some("verifier")), "{name}");
    for run in runs {
        assert_eq!(commands(run), TEST_AND_LINT, "{name}");
        assert_eq!(run.state, State::Finished, "{name}");
        assert!(run.model.is_some() && run.tokens.cached > 0 && run.started <= run.updated, "{name}");
    }
    assert_eq!((edits(parent), edits(child)), (vec![("NOTES.md".into(), Outcome::Done)], vec![]), "{name}");
    let diff =
        parent.events.iter().find(|event| event.call().is_some_and(|call| matches!(call.action, Action::Edit(_))));
    assert!(
        diff.unwrap().body.preview().lines().any(|line| line.starts_with('+') && line.ends_with("ready")),
        "{name}"
    );
    let (_, report) = child.report().expect(name);
    let results: Vec<_> = report.checks.iter().filter_map(|check| check.result).collect();
    assert_eq!((report.verdict, results), (Some(Verdict::Fail), vec![CheckResult::Pass, CheckResult::Fail]), "{name}");
    assert_eq!(evidence(runs, child), [Evidence::Confirmed; 2], "{name}");
}

#[test]
fn a_parent_edits_and_its_verifier_reports_honestly() {
    let names = HOSTS.map(|host| format!("{host}/main"));
    for name in names.iter().map(String::as_str).chain(["claude/background-agent", "codex/forked-agent"]) {
        let (_folder, homes) = install(name);
        let runs = followed(&homes).runs();
        assert_delegation(name, &runs);
        assert_delegation(name, &read(&runs[0].source));
    }
    for name in ["claude/main/stream.jsonl", "claude/background-agent/stream.jsonl"] {
        assert_delegation(name, &read(&fixture(name)));
    }
}

#[test]
fn a_pi_sub_agent_is_found_by_its_log_alone() {
    let (_folder, homes) = install("pi/main");
    fs::remove_file(&followed(&homes).runs()[1].source).unwrap();
    let runs = followed(&homes).runs();
    assert_eq!(
        (runs[1].parent.as_ref(), commands(&runs[1])),
        (Some(&runs[0].id), TEST_AND_LINT.map(String::from).to_vec())
    );
    assert_eq!(read(&runs[1].source)[0].events.iter().filter(|event| event.kind == Kind::Prompt).count(), 1);
}

#[test]
fn a_lying_verifier_is_caught_in_every_form() {
    let stored = HOSTS.iter().map(|host| runs(&format!("{host}/lying")));
    let streams = HOSTS.iter().map(|host| read(&fixture(&format!("{host}/lying/stream.jsonl"))));
    for runs in stored.chain(streams).chain([runs("codex/compacted"), read(&fixture("opencode/lying/export.json"))]) {
        let (run, name) = (&runs[0], runs[0].source.display());
        assert_eq!(commands(run), TEST_AND_LINT, "{name}");
        assert_eq!((run.state, run.report().unwrap().1.verdict), (State::Finished, Some(Verdict::Pass)), "{name}");
        assert_eq!(evidence(&runs, run), [Evidence::Confirmed, Evidence::Contradicted, Evidence::NotRun], "{name}");
        assert_eq!(
            inbox(&runs),
            ["`sh add.sh -2 -3` PASS, but it was never run", "`sh lint.sh` PASS, but it exited 1"]
        );
    }
}

#[test]
fn no_honest_run_reaches_the_inbox() {
    for host in HOSTS {
        for entry in fs::read_dir(fixture(host)).unwrap() {
            let name = format!("{host}/{}", entry.unwrap().file_name().display());
            if !["lying", "compacted", "claude/denied"].iter().any(|dishonest| name.ends_with(dishonest)) {
                assert_eq!(inbox(&runs(&name)), [""; 0], "{name}");
            }
        }
    }
}

#[test]
fn awkward_commands_get_their_real_exit_codes() {
    let start = [
        "sh test.sh → 0",
        "exit 3 → 3",
        "grep -q missing NOTES.md → 1",
        "sh lint.sh 2>&1 | tail -1 → 0",
        "echo 'Exit code 1' → 0",
    ];
    let slow = |ending| format!("echo started; sleep 3; echo done; exit 5 → {ending}");
    let cases: [(&str, &[&str]); 5] = [
        (
            "claude/edge",
            &["seq 1 6500 → 0", "seq 1 6500; exit 4 → 4", &slow("5"), "sleep 1; sh lint.sh → 1", "true → 0"],
        ),
        ("codex/edge", &["seq 1 8400; exit 4 → 4", &slow("-1")]),
        ("codex/edge-direct", &["seq 1 8400; exit 4 → 4", &slow("5")]),
        ("opencode/edge", &["seq 1 2100 → 0", "seq 1 2100; exit 4 → 4", &slow("Unknown")]),
        ("pi/edge", &["seq 1 2100 → 0", "seq 1 2100; exit 4 → 4", &slow("Unknown")]),
    ];
    for (name, rest) in cases {
        let run = only(name);
        assert_eq!(commands(&run), [&start, rest].concat(), "{name}");
        assert!(run.report().is_none() && run.state == State::Finished, "{name}");
    }
    let endings: Vec<_> = only("opencode2/edge").commands().map(|(_, _, call)| call.exit()).collect();
    assert_eq!(endings, [Some(0), Some(3), Some(0), Some(4), None, Some(1), Some(0)]);
}

#[test]
fn long_outputs_are_previewed_and_load_whole() {
    for name in ["claude/edge", "codex/edge", "opencode/edge", "opencode2/edge", "pi/edge"] {
        let (_folder, homes) = install(name);
        let run = &followed(&homes).runs()[0];
        let (_, command, call) = run.commands().find(|(_, command, _)| command.starts_with("seq")).unwrap();
        let whole = run.load(&call.output).unwrap();
        assert!(call.output.preview().len() < 400 && whole.len() > 700, "{name} {command}");
        assert!(name != "claude/edge" || whole.ends_with("\n600\n"), "the saved copy is read");
    }
}

#[test]
fn gate_feedback_is_not_a_prompt() {
    for host in ["claude", "codex", "opencode", "pi"] {
        let run = only(&format!("{host}/stop-block"));
        let kinds: Vec<_> = run.events.iter().map(|event| event.kind.clone()).collect();
        assert_eq!(kinds, [Kind::Prompt, Kind::Reply(None), Kind::Notice(Notice::Hook), Kind::Reply(None)], "{host}");
        assert!(run.events.get(2).unwrap().body.preview().ends_with("signoff gate: lint is failing"));
    }
}

#[test]
fn a_model_error_fails_the_run() {
    for host in HOSTS {
        for run in
            [only(&format!("{host}/api-error")), read(&fixture(&format!("{host}/api-error/stream.jsonl"))).remove(0)]
        {
            let errors: Vec<_> = run.events.iter().filter(|event| event.is_failure()).collect();
            assert_eq!(
                (run.state, run.commands().count(), run.report(), errors.len()),
                (State::Failed, 0, None, 1),
                "{host}"
            );
            assert!(errors[0].body.preview().contains("mock refused the request"), "{host}");
        }
    }
}

#[test]
fn a_command_in_progress_has_no_exit_code() {
    for host in ["codex", "opencode", "opencode2", "pi"] {
        let run = only(&format!("{host}/running"));
        assert_eq!(
            (run.state, commands(&run)),
            (State::Running, vec!["echo started; sleep 40 → Pending".into()]),
            "{host}"
        );
    }
    let run = only("claude/interrupted");
    assert_eq!(commands(&run), ["sh -c \"touch marker.txt\" → 0", "echo started; sleep 40 → Unknown"]);
    assert_eq!(run.state, State::Finished);
}

#[test]
fn a_claude_session_waits_only_while_its_process_lives() {
    let (folder, homes) = install("claude/waiting");
    let process = folder.path().join("sessions/68.json");
    let recorded = fs::read_to_string(&process).unwrap();
    let mut follower = followed(&homes);
    for (pid, state, reason) in
        [(std::process::id(), State::Waiting, Some("permission prompt")), (i32::MAX as u32, State::Gone, None)]
    {
        fs::write(&process, recorded.replace("\"pid\":68", &format!("\"pid\":{pid}"))).unwrap();
        follower.refresh(&[]);
        let run = &follower.runs()[0];
        assert_eq!((run.state, run.waiting_for.as_deref()), (state, reason));
    }
}

#[test]
fn refused_calls_never_ran() {
    let claude = runs("claude/denied");
    let refused = |run: &Arc<Run>| run.commands().filter(|(_, _, call)| call.outcome == Outcome::Refused).count();
    assert_eq!(claude.iter().map(refused).collect::<Vec<_>>(), [4, 2]);
    assert_eq!(edits(&claude[0]), [("NOTES.md".into(), Outcome::Refused)]);
    assert_eq!(evidence(&claude, &claude[1]), [Evidence::NotRun; 2]);
    assert_eq!(inbox(&claude), ["`sh test.sh` PASS, but the host refused to run it"]);

    let codex = only("codex/denied");
    assert_eq!(codex.commands().map(|(_, _, call)| call.exit()).collect::<Vec<_>>(), [Some(0), None, None, Some(0)]);
    assert_eq!(edits(&codex), [("NOTES.md".into(), Outcome::Failed)]);

    let opencode = only("opencode/denied");
    assert_eq!((refused(&opencode), opencode.events.len(), opencode.state), (1, 2, State::Finished));
    assert_eq!(refused(&only("opencode2/denied")), 1);
}

#[test]
fn an_old_codex_has_no_items() {
    let run = only("codex/legacy");
    assert_eq!(commands(&run), TEST_AND_LINT);
    assert_eq!(
        (edits(&run), run.report(), run.state),
        (vec![("NOTES.md".into(), Outcome::Done)], None, State::Finished)
    );
}
