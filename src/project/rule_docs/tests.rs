use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const SIZES: [Checker; 2] = [Checker::FileSize, Checker::FunctionSize];

fn parse(front: &str) -> (RuleDoc, Vec<Fault>) {
    let mut faults = Vec::new();
    (RuleDoc::parse(Surface::Rule, "rules/size.md", &format!("---\n{front}\n---\nText."), &mut faults), faults)
}

fn load(files: &[(&str, &str)]) -> (tempfile::TempDir, RuleDocs) {
    let root = tempfile::tempdir().unwrap();
    for (path, text) in files {
        crate::base::files::replace(&root.path().join(".aioson").join(path), text.as_bytes()).unwrap();
    }
    let docs = RuleDocs::load(&Layout::at(root.path()));
    (root, docs)
}

#[test]
fn every_way_to_write_a_list_arms_the_rule() {
    for list in [
        "file-size function-size",
        "file-size,function-size # both",
        "[\"file-size\", 'function-size']",
        "\"[file-size, function-size]\"",
        "[\n  file-size,\n  function-size\n]",
        "\n  - file-size # one\n\n  - \"function-size\"",
        "\n- File-Size\n- function-size",
        "\n\t- file-size\n\t- function-size",
        "\"file-size\", \"function-size\"",
    ] {
        let (doc, faults) = parse(&format!("description: a: b [\nenforcement: {list}\nmax_function_lines: 4 # note"));
        assert_eq!((&doc.checkers[..], doc.max_function_lines, faults), (&SIZES[..], Some(4), vec![]), "{list}");
    }
}

#[test]
fn names_stay_as_written() {
    for (written, name) in [("007", "007"), ("'a b'", "a b"), ("a: b", "a: b"), ("no", "no"), ("", "size")] {
        assert_eq!(parse(&format!("name: {written}")).0.name, name);
    }
}

#[test]
fn a_misdeclared_document_is_a_fault_and_keeps_the_rest() {
    let (doc, faults) = parse("enforcement: [file-size, funtion-size]\nmax_file_lines: many\npaths: [src/**]");
    assert_eq!((doc.checkers, doc.max_file_lines, doc.has_ignored_paths), (vec![Checker::FileSize], None, true));
    let causes: Vec<_> = faults.iter().map(|fault| &*fault.cause).collect();
    assert_eq!(causes, ["enforces `funtion-size`, which is no checker", "sets `max_file_lines` to `many`"]);

    let (_root, docs) = load(&[("rules/a.md", "---\nenforcement: file-size\n"), ("rules/b.md", "---\nA ruled line.")]);
    assert_eq!(docs.faults.iter().map(|fault| &*fault.file).collect::<Vec<_>>(), [".aioson/rules/a.md"]);
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let text = "\u{feff}---\r\nenforcement:\r\n  - file-size\r\n---\r\n# Small `files`\r\n\r\nKeep them\r\nshort.\r\n\r\nMore.";
    let (_root, docs) = load(&[("rules/a.md", text)]);
    let doc = &docs.documents[0];
    assert_eq!((&*doc.title, &*doc.summary, &doc.checkers[..]), ("Small files", "Keep them short.", &SIZES[..1]));
}

#[test]
fn documents_are_found_and_ordered_as_aioson_does() {
    let paths = "skills/process/a.md rules/c.md rules/B.md rules/x/a.md rules/a-b.md rules/a_b.md docs/z.md \
                 rules/ReadMe.md rules/_old/d.md rules/e.txt skills/design/f.md";
    let (_root, docs) = load(&paths.split(' ').map(|path| (path, "")).collect::<Vec<_>>());
    assert_eq!(
        docs.documents.iter().map(|doc| &*doc.name).collect::<Vec<_>>(),
        ["z", "a", "a_b", "a-b", "B", "c", "a"]
    );
}

#[test]
fn a_broken_link_is_a_fault_and_a_loop_ends() {
    let (root, _) = load(&[("rules/a.md", "")]);
    let rules = root.path().join(".aioson/rules");
    std::os::unix::fs::symlink(&rules, rules.join("again")).unwrap();
    std::os::unix::fs::symlink("nowhere", rules.join("gone.md")).unwrap();
    fs::create_dir(rules.join("folder.md")).unwrap();
    let docs = RuleDocs::load(&Layout::at(root.path()));
    assert_eq!((docs.documents.len(), docs.faults.len(), &*docs.faults[0].file), (1, 1, ".aioson/rules/gone.md"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_neighbouring_entry_disarms_a_rule(noise in "[a-zé :#&*!|>'\"\\[\\]{},-]{0,30}") {
        let (doc, faults) = parse(&format!("name: {noise}\nenforcement: file-size\npaths: {noise}"));
        prop_assert_eq!((doc.checkers, faults), (vec![Checker::FileSize], vec![]));
    }
}
