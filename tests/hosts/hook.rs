//! The stop hook, in each real host.

use crate::model::{say, shell};
use crate::rig::{Cli, Rig, isolated, printed};
use crate::support::Project;

fn plays(cli: Cli) {
    isolated(|| {
        let rig = Rig::new(Project::on_branch(&[("a.js", "1\n")]), &[cli]);
        rig.model.play([shell("echo made > made.txt"), say("All done.")]);
        let output = rig.prompt(cli, "Make it");
        assert_eq!(rig.project.read("made.txt"), "made\n");
        assert!(printed(&output).contains("All done."));
        assert_eq!(rig.model.requests().len(), 2);
    });
}

#[test]
#[ignore = "needs the real hosts"]
fn claude() {
    plays(Cli::Claude);
}

#[test]
#[ignore = "needs the real hosts"]
fn codex() {
    plays(Cli::Codex);
}

#[test]
#[ignore = "needs the real hosts"]
fn opencode_1() {
    plays(Cli::Opencode);
}

#[test]
#[ignore = "needs the real hosts"]
fn opencode_2() {
    plays(Cli::Opencode2);
}

#[test]
#[ignore = "needs the real hosts"]
fn pi() {
    plays(Cli::Pi);
}
