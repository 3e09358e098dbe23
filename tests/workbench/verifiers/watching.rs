//! Verifiers in the workbench.

use super::fakes::{Fakes, failed, passed};

#[test]
fn a_verifier_is_launched_watched_and_answered_from_the_workbench() {
    let fakes = Fakes::adder(r#"{"host": "codex"}"#);
    let slowly = "head -n 4 \"$stream\"; while [ ! -e \"$turns/go\" ]; do sleep 0.05; done; tail -n +5 \"$stream\"";
    fakes.queue("codex-pass", &(failed("no input", "sh add.sh") + "VERDICT: FAIL"), slowly);
    let mut terminal = fakes.terminal("");
    terminal.wait_for("READY").press("3", "qa on codex").press("V", "qa on codex with its default model");
    assert_eq!(fakes.started(), 0);
    terminal
        .press("\r", "running")
        .press("Gk", "exit 0   sh test.sh")
        .press("\r", "▌4 Transcripts")
        .wait_for("qa: enabled for end-of-feature");
    std::fs::write(fakes.turn("go"), "").unwrap();
    terminal.wait_for("Expected an error").press("1", "qa found 1 blocker: no input");

    fakes.edit();
    fakes.will_report("codex", &(passed("[qa-1]") + &failed("overflow", "sh add.sh 9e99 1") + "VERDICT: FAIL"));
    terminal.press("\r", "Correction 1 has changed the code").press("V", "a recheck of 1 blocker");
    terminal.press("\r", "needs a decision").press("1", "Needs your decision: overflow");
    terminal.press("a", "Because:").press("too rare\r", "Accepted").press("3", "Let stand by Robin: too rare");
}
