//! What the owner summary says of the checks.

use crate::support::Project;

#[test]
fn it_gives_each_checks_real_status_and_the_latest_verdict() {
    let commands = "[commands]\ngood = \"sh good.sh\"\nbad = \"sh bad.sh\"\nidle = \"sh idle.sh\"\n";
    let project = Project::on_branch(&[(".signoff/config/signoff.toml", commands), ("bad.sh", "exit 1\n")]);
    project.write("good.sh", "exit 0\n");
    project.write("../report.md", "## Final Verdict\nVerdict Token: accepted\n");
    project.ask("check good bad");
    project.ask("verdict --import ../report.md");
    project.ask("summary --write");
    let text = project.read(".signoff/context/executive-summary-work.md");
    for line in ["`sh good.sh`: passed", "`sh bad.sh`: failed", "`sh idle.sh`: not run", "is accepted. It is imported"]
    {
        assert!(text.contains(line), "{line} is not in {text}");
    }
}
