//! Looking changes nothing.

use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use crate::support::{NO_DIALOGS, Project};

/// Every file and folder, `.git` included. A folder's time shows even a lock that was taken and removed.
fn everything(project: &Project) -> Vec<(PathBuf, i64, i64, Vec<u8>)> {
    let entries =
        ignore::WalkBuilder::new(&project.root).standard_filters(false).sort_by_file_name(Ord::cmp).build().flatten();
    let described = entries.map(|entry| {
        let metadata = entry.metadata().unwrap();
        (
            entry.path().to_owned(),
            metadata.ctime(),
            metadata.ctime_nsec(),
            std::fs::read(entry.path()).unwrap_or_default(),
        )
    });
    described.collect()
}

#[test]
fn watching_and_every_read_command_leave_the_worktree_and_git_as_they_were() {
    let shop = Project::tea_shop();
    shop.write(".aioson/rules/dialogs.md", NO_DIALOGS);
    shop.write(".aioson/config/signoff.toml", "[commands]\ntest = \"touch ran\"\n");
    shop.write("src/analytics.js", "alert(1);\n");
    // Its content is as committed but its times are not, which is what makes git rewrite the index.
    shop.write("src/cart.js", &shop.read("src/cart.js"));
    let before = everything(&shop);

    let commands = "status, status --short, gate, gate --stage qa, gate --stage release, gate --stage signed, rules, rules --all --sarif, audit, \
        audit --all, drift, tamper, decision list, decision wait --timeout 0, summary, assess, assess --commit HEAD, assess --commits, \
        assess --phase 1, plan, feedback, search word, transcript .aioson/context/qa-report-discount-codes.md";
    for words in commands.split(", ") {
        let (exit, answer) = shop.ask(words);
        assert!(exit < 2, "{words}: {answer}");
    }
    let mut screen = shop.open();
    for (keys, then) in [
        ("2j", "reviewed"),
        ("3j", "Planned files"),
        ("4", "Verifier reports"),
        ("5A", "the whole tree"),
        ("6", "Documents"),
        ("7", "Gates"),
        ("b", "ticked"),
    ] {
        screen.press(keys, then);
    }
    screen.send("\x03").wait_without("ticked").send("q").wait_for_exit();

    let after = everything(&shop);
    let differing: Vec<_> = after.iter().filter(|entry| !before.contains(entry)).map(|entry| &entry.0).collect();
    assert!(differing.is_empty() && before.len() == after.len(), "{differing:?}");
}
