use std::fs;
use std::os::unix::fs::PermissionsExt;

use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use serde_json::json;
use signoff::hosts::Homes;
use signoff::hosts::search::Index;
use tempfile::TempDir;

use crate::support::{Session, followed, install, seeded};

fn update(index: &mut Index, homes: &Homes) {
    while index.update(&followed(homes).runs()).unwrap() > 0 {}
}

fn snippets(index: &Index, typed: &str) -> Vec<String> {
    index.search(typed, 50).unwrap().into_iter().map(|hit| hit.snippet).collect()
}

#[test]
fn every_host_s_hits_open_at_their_event_and_line() {
    for name in ["claude/main", "codex/forked-agent", "opencode/main", "opencode2/main", "pi/main"] {
        let (_folder, homes) = install(name);
        let mut index = Index::in_memory().unwrap();
        update(&mut index, &homes);
        let runs = followed(&homes).runs();
        let hits = index.search("ARGUMENTS valid", 50).unwrap();
        assert!(hits.len() >= 3, "{name}");
        for hit in hits {
            let run = runs.iter().find(|run| run.id == hit.run).unwrap();
            let event = run.events.find(hit.event).unwrap();
            let text = run.load(if hit.is_output { &event.call().unwrap().output } else { &event.body }).unwrap();
            assert_eq!(text.lines().nth(hit.line - 1).unwrap().trim(), hit.snippet, "{name}");
            assert_eq!(
                hit.matches.iter().map(|range| &hit.snippet[range.clone()]).collect::<Vec<_>>(),
                ["arguments", "validated"]
            );
        }
    }
}

#[test]
fn growth_is_appended_and_a_replaced_file_is_forgotten() {
    let home = TempDir::new().unwrap();
    let (homes, path) = (Homes::under(home.path()), home.path().join("cache/search.db"));
    let mut session = Session::new("one", "/repo", 0);
    let transcript = session
        .prompt("kettle one")
        .say("kettle two")
        .call("Bash", json!({"command": "kettle three"}))
        .save(home.path());
    update(&mut Index::open(&path).unwrap(), &homes);
    session.answer(1, &format!("{}\x1b[31mkettle\x1b[0m four", "filler\n".repeat(2000))).save(home.path());
    let mut index = Index::open(&path).unwrap();
    update(&mut index, &homes);
    assert_eq!(snippets(&index, "kettle"), ["kettle four", "kettle three", "kettle two", "kettle one"]);
    assert_eq!(index.search("four", 1).unwrap()[0].line, 2001);
    assert_eq!((snippets(&index, "\"two kettle\"").len(), snippets(&index, "two kettle").len()), (0, 1));

    fs::write(transcript, Session::new("one", "/repo", 0).prompt("kettle anew").take()).unwrap();
    update(&mut index, &homes);
    assert_eq!(snippets(&index, "kettle"), ["kettle anew"]);
}

#[test]
fn the_index_is_private_holds_no_secret_and_survives_corruption() {
    let home = TempDir::new().unwrap();
    let path = home.path().join("cache/search.db");
    crate::support::append(&path, "this is no database, and everybody may read it");
    Session::new("one", "/repo", 0).run("env", 0, "DEPLOY_TOKEN=zebra9quartz").save(home.path());
    let mut index = Index::open(&path).unwrap();
    update(&mut index, &Homes::under(home.path()));
    assert_eq!(snippets(&index, "deploy"), ["DEPLOY_TOKEN=[redacted]"]);
    for entry in fs::read_dir(path.parent().unwrap()).unwrap().flatten() {
        assert_eq!(entry.metadata().unwrap().permissions().mode() & 0o077, 0);
        assert!(!String::from_utf8_lossy(&fs::read(entry.path()).unwrap()).contains("zebra9"));
    }
}

#[test]
fn any_typed_text_is_a_query() {
    let (_folder, homes) = install("pi/main");
    let mut index = Index::in_memory().unwrap();
    update(&mut index, &homes);
    assert_eq!(snippets(&index, "lint OR nothing"), [""; 0]);
    let typed = "(lint|NEAR|AND|NOT|text:|[\"'*^(){}:;+\\\\\u{0}\n -]|\\PC){0,12}";
    let answers = |typed: String| index.search(&typed, 5).map(drop).map_err(|fault| TestCaseError::fail(fault.cause));
    TestRunner::new(seeded(500)).run(&typed, answers).unwrap();
}

#[test]
fn the_last_word_may_be_unfinished_however_many_words_start_so() {
    let home = TempDir::new().unwrap();
    let mut session = Session::new("one", "/repo", 0);
    (0..100).for_each(|number| _ = session.say(&format!("order{number:03} taken")));
    session.say("orderly queue").say("Çaydanlık red-kettles").save(home.path());
    let mut index = Index::in_memory().unwrap();
    update(&mut index, &Homes::under(home.path()));
    assert_eq!((snippets(&index, "ORD").len(), snippets(&index, "taken order09").len()), (50, 10));
    assert_eq!(snippets(&index, "queue ord"), ["orderly queue"]);
    assert_eq!(snippets(&index, "taken ord").len(), 50);
    for typed in ["çayd", "kettles cayd", "red-kett", "red \"red kett"] {
        assert_eq!(snippets(&index, typed), ["Çaydanlık red-kettles"], "{typed}");
    }
    assert!(snippets(&index, "kett red").is_empty());
}
