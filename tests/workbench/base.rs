//! Where the work began, and what it is a fingerprint of.

use crate::support::Project;

fn base(project: &Project) -> (String, String) {
    let base = &project.ask("status").1["base"];
    (base["commit"].as_str().unwrap_or_default().to_owned(), base["found"].as_str().unwrap().to_owned())
}

#[test]
fn on_the_default_branch_it_stays_where_the_workbench_first_found_it() {
    let project = Project::empty();
    let first = project.commit();
    assert_eq!(base(&project), (first.clone(), "unanchored".into()));
    assert!(project.blockers("release").contains(&"base".to_owned()));
    project.open().wait_for("first seen");
    project.commit();
    assert_eq!(base(&project), (first, "first seen".into()));
}

#[test]
fn unpushed_commits_are_part_of_the_change_and_pushing_moves_nothing() {
    let project = Project::empty();
    let pushed = project.commit();
    let remote = project.beside("remote.git").display().to_string();
    [format!("init -q --bare {remote}"), format!("remote add origin {remote}"), "push -q -u origin main".into()]
        .iter()
        .for_each(|words| drop(project.git(words)));
    project.commit();
    assert_eq!(base(&project), (pushed.clone(), "last pushed".into()));
    project.open().wait_for("first seen");
    project.git("push -q");
    assert_eq!(base(&project).0, pushed);
}

#[test]
fn a_feature_on_the_default_branch_begins_before_its_first_file() {
    let project = Project::empty();
    project.commit();
    let before = project.commit();
    project.write(".aioson/context/prd-cart.md", "# Cart\n");
    project.commit();
    project.commit();
    assert_eq!(
        (base(&project), &project.ask("status").1["feature"]),
        ((before, "feature start".into()), &"cart".into())
    );
}

#[test]
fn only_a_person_sets_it() {
    let project = Project::on_branch(&[]);
    let (fork, later) = (base(&project), project.commit());
    assert_eq!((project.ask("base HEAD").0, base(&project)), (2, fork.clone()));
    assert_eq!((project.as_person("base HEAD").0, base(&project)), (0, (later, "set by you".into())));
    assert_eq!((project.as_person("base --reset").0, base(&project)), (0, fork));
}

#[test]
fn the_fingerprint_follows_content_and_not_commits_or_state() {
    let project = Project::on_branch(&[("a.js", "one")]);
    let fingerprint = || project.ask("status").1["fingerprint"].as_str().unwrap().to_owned();
    let original = fingerprint();
    project.write("a.js", "two");
    let edited = fingerprint();
    project.raise("D1", "Why?");
    project.commit();
    assert!(edited != original && fingerprint() == edited);
    project.write("a.js", "one");
    assert_eq!(fingerprint(), original);
}

#[test]
fn an_unknown_feature_is_an_error_that_lists_the_known_ones() {
    let (exit, answer) = Project::tea_shop().ask("gate --feature nope");
    assert_eq!((exit, &answer["clear"]), (2, &false.into()));
    assert!(answer["error"].as_str().unwrap().contains("gift-wrap, discount-codes"), "{answer}");
}

#[test]
fn a_conflict_blocks_and_what_a_merge_brings_in_is_not_this_changes() {
    let project = Project::on_branch(&[("a.js", "one();\n")]);
    for (branch, text) in [("main", "theirs();\n"), ("work", "ours();\n")] {
        project.git(&format!("checkout -q {branch}"));
        project.write("a.js", text);
        project.write(&format!("{branch}.js"), "// TODO later\n");
        project.commit();
    }
    assert!(!project.command("git", "merge main").output().unwrap().status.success());
    assert_eq!(project.blockers("dev"), ["conflict"]);
    assert_eq!(crate::support::column(&project.ask("audit").1["findings"], "file"), ["work.js"]);
}
