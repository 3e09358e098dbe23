//! The stop hook, in each real host.

use std::time::{Duration, Instant};

use crate::model::{say, shell};
use crate::rig::{Cli, Rig, in_each_host, isolated};
use crate::support::{NO_DIALOGS, Project, Terminal, column};

const BREAK: &str = "echo 'alert(1);' >> cart.js";
const MEND: &str = "echo 'toast(1);' > cart.js";
const BLOCKED: &str = "rule: cart.js:2";

fn set_up(cli: Cli, settings: &str) -> Rig {
    let files =
        [("cart.js", "let total;\n"), (".signoff/rules/ui.md", NO_DIALOGS), (".signoff/config/signoff.toml", settings)];
    let rig = Rig::new(Project::on_branch(&files), &[cli]);
    assert_eq!(rig.ask("init --yes").0, 0);
    rig.project.commit();
    rig
}

fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !holds() {
        assert!(Instant::now() < deadline, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// Runs the agent until the model has been asked so often, and gives each request as text.
fn work(rig: &Rig, cli: Cli, turns: usize) -> Vec<String> {
    if cli == Cli::Opencode {
        // Its `run` ends with the first reply, so its own screen is used.
        let variables: Vec<_> = rig.variables.iter().map(|(name, value)| (*name, value.as_str())).collect();
        let program = rig.project.beside("bin/opencode");
        let mut screen =
            Terminal::run(&rig.project, program.to_str().unwrap(), "--prompt 'Do it'", &variables, (120, 40));
        wait_until("the turns", || rig.model.requests().len() >= turns);
        wait_until("the last stop", || rig.project.read(".signoff/local/hook/work.json").contains("\"streaks\": {}"));
        screen.send("\x03");
    } else {
        assert!(rig.prompt(cli, "Do it").status.success());
    }
    let requests: Vec<_> = rig.model.requests().iter().map(ToString::to_string).collect();
    assert_eq!(requests.len(), turns);
    requests
}

fn a_violation_blocks_until_it_is_fixed(cli: Cli) {
    let rig = set_up(cli, "");
    rig.model.play([shell(BREAK), say("All done."), shell(MEND), say("Now it is.")]);
    let requests = work(&rig, cli, 4);
    assert!(!requests[1].contains(BLOCKED) && requests[2].contains(BLOCKED));
    assert_eq!(rig.project.blockers("dev"), [""; 0]);
    assert!(requests[0].contains("signoff decision add"), "the host reads the instructions");
}

fn an_agent_that_fixes_nothing_is_let_go(cli: Cli) {
    let rig = set_up(cli, "[hook]\nmax_blocks = 2\n");
    rig.model.play([shell(BREAK), say("Done."), say("Really."), say("Truly.")]);
    work(&rig, cli, 4);
    assert!(column(&rig.project.ask("status").1["inbox"], "kind").contains(&"stuck".to_owned()));
}

fn the_agent_goes_on_with_the_answer(cli: Cli) {
    let rig = set_up(cli, "[hook]\nwait_seconds = 200\n");
    rig.project.raise("DEC-01", "Can codes stack?");
    rig.model.play([say("I need a decision."), say("Thank you.")]);
    let requests = std::thread::scope(|scope| {
        scope.spawn(|| {
            wait_until("the hook to wait", || rig.project.root.join(".signoff/local/hook/work.json").exists());
            assert_eq!(rig.project.as_person("decision resolve --id DEC-01 --choice 'never on sale'").0, 0);
        });
        work(&rig, cli, 2)
    });
    assert!(requests[1].contains("Answer: never on sale"));
}

fn a_partial_report_is_sent_back_once(cli: Cli) {
    let rig = set_up(cli, "");
    let report = "status: partial\nvalidation:\n  - make test: 2 failed";
    rig.model.play([shell(MEND), say(report), say(report)]);
    assert!(work(&rig, cli, 3)[2].contains("It has no pass for `make test`"));
    let inbox = column(&rig.ask("status").1["inbox"], "title");
    assert!(inbox.iter().any(|title| title.ends_with("returned partial again")), "{inbox:?}");
}

#[test]
#[ignore = "needs the real hosts"]
fn a_headless_opencode_1_uses_up_no_send_back() {
    isolated(|| {
        let rig = set_up(Cli::Opencode, "");
        rig.model.play([shell(BREAK), say("All done.")]);
        assert!(rig.prompt(Cli::Opencode, "Do it").status.success());
        assert!(!rig.project.root.join(".signoff/local/hook").exists());
        assert_eq!(rig.project.blockers("dev"), ["rule"]);
    });
}

in_each_host!(
    [
        a_violation_blocks_until_it_is_fixed,
        an_agent_that_fixes_nothing_is_let_go,
        the_agent_goes_on_with_the_answer,
        a_partial_report_is_sent_back_once
    ]
    in claude: Claude, codex: Codex, opencode_1: Opencode, opencode_2: Opencode2, pi: Pi
);
