//! The verifier sub-agent that `hook install` defines, started by each real host.

use serde_json::json;

use crate::model::{Step, say, shell};
use crate::personal::Personal;
use crate::rig::{Cli, Rig, hosts_folder, in_each_host};
use crate::support::{Project, column};
use crate::wire::unfit_tools;

/// From the sub-agent's prompt.
const PROMPT: &str = "Someone else made the change in this repository";
const REPORT: &str = "### Check: the tests\n**Command run:**\n  sh test.sh\n**Output observed:**\n  1 passed\n\
                      **Result: PASS**\n\nVERDICT: PASS";

fn start(cli: Cli) -> Vec<Step> {
    let (name, task) = ("signoff-verifier", "Look at it");
    let call = |tool: &str, arguments| Step::Call(tool.to_owned(), arguments);
    let usual = json!({"subagent_type": name, "description": "Look", "prompt": task, "run_in_background": false});
    match cli {
        Cli::Claude | Cli::Pi => vec![call("Agent", usual)],
        Cli::Opencode => vec![call("task", usual)],
        Cli::Opencode2 => vec![call("subagent", json!({"agent": name, "description": "Look", "prompt": task}))],
        Cli::Codex | Cli::OlderCodex => vec![
            call("collaboration.spawn_agent", json!({"agent_type": name, "task_name": "look", "message": task})),
            call("collaboration.wait_agent", json!({"timeout_ms": 120_000})),
        ],
    }
}

fn has_our_prompt_and_answers_for_what_it_does(cli: Cli) {
    let project = Project::on_branch(&[("test.sh", "echo '1 passed'\n"), ("add.sh", "echo 4\n")]);
    let rig = Rig::new(project, &[cli]);
    Personal::add_to(&rig, cli);
    if cli == Cli::Pi {
        let extension = hosts_folder().join("pi-subagents/node_modules/@tintinweb/pi-subagents");
        assert!(rig.run("pi", &format!("install {}", extension.display())).status.success());
    }
    assert_eq!(rig.ask(&format!("hook install {}", cli.program())).0, 0);
    rig.model.play(start(cli));
    let patch = json!("*** Begin Patch\n*** Update File: add.sh\n-echo 4\n+echo 5\n*** End Patch");
    let edit = match cli {
        Cli::Codex => Step::Call("exec".to_owned(), format!("await tools.apply_patch({patch});").into()),
        _ => shell(&format!("sed -i s/4/5/ {}/add.sh", rig.project.root.display())),
    };
    rig.model.play_when(PROMPT, [shell("sh test.sh"), edit, say(REPORT)]);
    assert!(rig.prompt(cli, "Do it").status.success());

    let requests = rig.model.requests();
    let own: Vec<_> = requests.iter().filter(|request| request.to_string().contains(PROMPT)).collect();
    assert_eq!(own.len(), 3);
    assert!(own[1].to_string().contains("1 passed"), "its shell works");
    assert!(!unfit_tools(&requests[0]).is_empty());
    // Codex gives a sub-agent every tool of its parent's, whatever its definition says.
    if cli != Cli::Codex {
        assert_eq!(own.into_iter().flat_map(unfit_tools).collect::<Vec<_>>(), [""; 0]);
    }
    let inbox = column(&rig.ask("status").1["inbox"], "title");
    assert!(inbox.iter().any(|title| title.contains("verifier") && title.contains("add.sh")), "{inbox:?}");
}

in_each_host!(
    [has_our_prompt_and_answers_for_what_it_does]
    in claude: Claude, codex: Codex, opencode_1: Opencode, opencode_2: Opencode2, pi: Pi
);
