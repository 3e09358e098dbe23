use std::fs::{self, File};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use jiff::Timestamp;
use proptest::prelude::*;
use signoff::hosts::{Coverage, Follower, Homes, State};
use tempfile::TempDir;

use crate::support::{Session, append, commands, followed, install, read, seeded};

fn catch_up(follower: &mut Follower) {
    while follower.has_backlog() {
        follower.catch_up();
    }
}

#[test]
fn a_first_transcript_is_noticed_where_no_folder_existed() {
    let home = TempDir::new().unwrap();
    let mut follower = followed(&Homes::under(home.path()));
    assert_eq!(follower.watch_folders(), [home.path()]);
    let path = Session::new("one", "/repo", 0).prompt("Hello").save(home.path());
    assert!(!follower.refresh(&[home.path().join(".bash_history")]));
    assert!(follower.refresh(&[home.path().join(".claude")]));
    assert_eq!(follower.runs()[0].title, "Hello");
    assert!(follower.watch_folders().contains(&path.parent().unwrap().to_owned()));

    let before = follower.runs();
    assert!(!follower.refresh_all());
    assert!(Arc::ptr_eq(&before[0], &follower.runs()[0]));
    fs::remove_file(&path).unwrap();
    assert!(follower.refresh(&[path]) && follower.runs().is_empty());
}

#[test]
fn runs_belong_by_their_folder() {
    let home = TempDir::new().unwrap();
    let root = home.path().canonicalize().unwrap().join("repo");
    append(&root.join("linked/.git"), "gitdir: /elsewhere/.git/worktrees/linked");
    append(&root.join("module/.git"), "gitdir: ../.git/modules/module");
    for (start, (id, suffix)) in (0..).zip([
        ("root", ""),
        ("sub", "/src/a b"),
        ("module", "/module"),
        ("sibling", "-two"),
        ("linked", "/linked/src"),
        ("own", "/.claude/worktrees/x"),
    ]) {
        Session::new(id, &format!("{}{suffix}", root.display()), start).prompt("Hi").save(home.path());
    }
    let runs = Follower::recent(&Homes::under(home.path()), &root, Timestamp::MIN).runs();
    assert_eq!(runs.iter().map(|run| &*run.id).collect::<Vec<_>>(), ["module", "sub", "root"]);
    for name in ["codex/main", "opencode/main", "pi/main"] {
        assert_eq!(Follower::recent(&install(name).1, Path::new("/rep"), Timestamp::MIN).runs(), [], "{name}");
    }
}

#[test]
fn bad_lines_lose_nothing_else() {
    let home = TempDir::new().unwrap();
    let mut session = Session::new("one", "/repo", 0);
    let path = session.run("first", 0, "").save(home.path());
    append(&path, b"{\"type\":\"novel\",\"message\":7}\n\r\nnot json\n{\"type\":\"user\",\"mess\xff\n");
    append(&path, "[".repeat(100_000) + "\n");
    append(&path, session.run("cut", 1, "half of X").take().replace('X', "\\ud83d").replace('\n', "\r\n"));
    session.run("large", 0, &"x".repeat(3 << 20)).save(home.path());
    append(&path, "{\"type\":\"assistant\",\"mess");
    for run in [followed(&Homes::under(home.path())).runs().remove(0), read(&path).remove(0)] {
        assert_eq!(
            (commands(&run), run.damaged),
            (["first → 0", "cut → 1", "large → 0"].map(String::from).to_vec(), 3)
        );
        let outputs: Vec<_> = run.commands().map(|(_, _, call)| run.load(&call.output).unwrap()).collect();
        assert!(outputs[1].starts_with("half of \u{fffd}") && outputs[2].len() == 3 << 20);
    }
}

#[test]
fn a_rewritten_file_is_read_afresh() {
    let home = TempDir::new().unwrap();
    let path = Session::new("one", "/repo", 0).run("old", 0, &"a".repeat(999)).save(home.path());
    let mut follower = followed(&Homes::under(home.path()));
    let old = follower.runs().remove(0);
    for (command, length) in [("longer", 2000), ("shorter", 1)] {
        fs::write(&path, Session::new("one", "/repo", 0).run(command, 0, &"b".repeat(length)).take()).unwrap();
        assert!(follower.refresh(std::slice::from_ref(&path)));
        assert_eq!(commands(&follower.runs()[0]), [format!("{command} → 0")]);
        assert!(old.load(&old.commands().next().unwrap().2.output).is_err());
    }
}

#[test]
fn a_long_file_shows_its_tail_first_and_an_old_one_only_when_opened() {
    let home = TempDir::new().unwrap();
    let mut session = Session::new("one", "/repo", 0);
    session.prompt("Start");
    for number in 0..300 {
        session.run(&format!("step {number}"), 0, &"x".repeat(5000));
    }
    let path = session.call("Bash", serde_json::json!({"command": "last"})).save(home.path());
    let homes = Homes::under(home.path());
    let mut follower = Follower::new(&homes, Path::new("/repo"), Timestamp::MIN);
    follower.refresh_all();
    let tail = follower.runs().remove(0);
    assert_eq!((tail.coverage, tail.title.as_str(), tail.state), (Coverage::Tail, "Start", State::Running));
    catch_up(&mut follower);
    let whole = follower.runs().remove(0);
    assert_eq!((whole.coverage, whole.events.len()), (Coverage::Whole, 302));
    assert!(tail.events.iter().all(|event| whole.events.find(event.id) == Some(event)));

    File::open(&path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    let mut follower = Follower::recent(&homes, Path::new("/repo"), Timestamp::from_second(1).unwrap());
    assert_eq!(follower.runs(), []);
    catch_up(&mut follower);
    assert!(follower.runs()[0].events.len() < 20 && follower.runs()[0].state == State::Gone);
    follower.open("one");
    catch_up(&mut follower);
    assert_eq!(follower.runs()[0].events, whole.events);
}

#[test]
fn database_rows_are_followed_as_they_change() {
    let (_folder, homes) = install("opencode/running");
    let path = homes.opencode.clone().unwrap();
    let mut follower = followed(&homes);
    assert!(!follower.refresh(&[]));
    let writer = rusqlite::Connection::open(&path).unwrap();
    writer.execute_batch("UPDATE part SET data = json_set(data, '$.state.status', 'completed', '$.state.metadata.exit', 7) WHERE data LIKE '%callID%'").unwrap();
    assert!(follower.refresh(&[]));
    assert_eq!(commands(&follower.runs()[0]), ["echo started; sleep 40 → 7"]);
    writer.execute_batch("DELETE FROM message WHERE data LIKE '%\"user\"%'").unwrap();
    follower.refresh(&[]);
    assert_eq!(follower.runs()[0].events.len(), 1);
}

#[test]
fn what_cannot_be_read_is_a_fault_that_names_it() {
    let home = TempDir::new().unwrap();
    let homes = Homes::under(home.path());
    append(homes.opencode.as_ref().unwrap(), "not a database, though long enough to be taken for one");
    let path = Session::new("one", "/repo", 0).prompt("Hi").save(home.path());
    fs::create_dir(path.with_file_name("folder.jsonl")).unwrap();
    let follower = followed(&homes);
    let names: Vec<_> = follower.faults().iter().map(|fault| fault.file.rsplit('/').next().unwrap()).collect();
    assert_eq!((names, follower.runs().len(), follower.has_backlog()), (vec!["folder.jsonl", "opencode.db"], 1, false));
    fs::write(&path, "{\"name\": \"package\"}\n").unwrap();
    assert!(signoff::hosts::read(&path).unwrap_err().cause.contains("no record"));
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_file_reads_the_same_wherever_its_writes_were_cut(
        name in prop::sample::select(vec!["claude/edge", "codex/edge", "codex/edge-direct", "codex/legacy", "pi/edge"]),
        cuts in prop::collection::vec(any::<prop::sample::Index>(), 1..12),
    ) {
        let (_folder, homes) = install(name);
        let whole = followed(&homes).runs().remove(0);
        let bytes = fs::read(&whole.source).unwrap();
        let mut cuts: Vec<_> = cuts.iter().map(|cut| cut.index(bytes.len())).chain([0, bytes.len()]).collect();
        cuts.sort();
        fs::remove_file(&whole.source).unwrap();
        let mut follower = followed(&homes);
        for pair in cuts.windows(2) {
            append(&whole.source, &bytes[pair[0]..pair[1]]);
            follower.refresh(std::slice::from_ref(&whole.source));
        }
        prop_assert_eq!(follower.runs(), [whole]);
    }
}

#[test]
fn growth_is_noticed_without_a_file_event() {
    let home = TempDir::new().unwrap();
    let mut session = Session::new("one", "/repo", 0);
    session.prompt("Hello").save(home.path());
    let mut follower = followed(&Homes::under(home.path()));
    session.say("Hello again").save(home.path());
    assert!(follower.refresh(&[]));
    assert_eq!(follower.runs()[0].events.len(), 2);
}
