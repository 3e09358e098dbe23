use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::project::rule_docs::RuleDocs;
use crate::scan::finding::Severity;
use crate::scan::rules::{RuleSet, debt};

fn rules(surface: Surface, front: &str) -> (RuleSet, Vec<Fault>) {
    let mut faults = Vec::new();
    let document = RuleDoc::parse(surface, ".signoff/rules/house.md", &format!("---\n{front}\n---\n"), &mut faults);
    let set = RuleSet::new(&RuleDocs { documents: vec![document], faults: Vec::new() });
    faults.extend_from_slice(set.faults());
    (set, faults)
}

fn check(set: &RuleSet, path: &str, text: &str) -> Vec<Finding> {
    set.check(path, &Outline::new(path, text).unwrap())
}

fn lines(front: &str, path: &str, text: &str) -> Vec<u32> {
    let (set, faults) = rules(Surface::Rule, front);
    assert_eq!(faults, []);
    check(&set, path, text).iter().filter_map(|finding| finding.line).collect()
}

#[test]
fn a_pattern_is_found_in_the_code_of_every_language() {
    let wrong: Vec<_> = [
        ("js", "console.log($$$)", "a.js", "// console.log(1)\nconsole . log(1, 2); f('console.log(3)')"),
        ("js", "try { $$$ } catch ($E) {}", "a.js", "try { a() } catch (e) { b() }\ntry { a() } catch (e) {}"),
        ("js", "$A === $A", "a.js", "a === b;\na.b === a.b;"),
        ("ts", "$A as any", "a.ts", "a as B;\nf(a as any);"),
        ("TypeScript", "<img src={$A} />", "a.tsx", "const a = <b />;\nconst c = <img src={d} />;"),
        ("js", "console.log($$$)", "a.vue", "<p>console.log(1)</p><script setup>\nconsole.log('é')</script>"),
        ("ts", "$A as any", "a.svelte", "<script>a as any</script>\n<script lang='ts'>f(a as any)</script>"),
        ("js", "go($A)", "a.html", "<script type='text/plain'>go(1)</script>\n<a title='go(2)' onclick='go(3)'>"),
        ("ts", "go($A)", "a.astro", "---\ngo(1)\n---\n<p>go(2)</p>"),
        ("python", "print($$$)", "a.py", "log.print(1)\nprint(1, 2)"),
        ("python", "from $M import *", "a.py", "from a import b\nfrom a import *"),
        ("rust", "$A.unwrap()", "a.rs", "fn f() { a.unwrap_or(1);\nlet b = a.unwrap(); }"),
        ("rust", "#[allow($$$)]", "a.rs", "#[test]\n#[allow(unused)]\nfn f() {}"),
        ("go", "fmt.Println($A)", "a.go", "package a\nfunc f() { fmt.Println(1) }"),
        ("java", "System.out.println($$$)", "A.java", "class A {\nvoid f() { System.out.println(1); } }"),
        ("kotlin", "$A!!", "a.kt", "val a = b\nval c = d!!"),
        ("c", "gets($A)", "a.c", "void f() {\nif (gets(line)) {} }"),
        ("c, c++", "gets($A)", "a.h", "void f() {\ngets(line); }"),
        ("cpp", "using namespace std;", "a.cpp", "using namespace mine;\nusing namespace std;"),
        ("c#", "Thread.Sleep($A)", "A.cs", "class A {\nvoid F() { Thread.Sleep(1); } }"),
        ("ruby", "binding.pry", "a.rb", "def f\n  binding.pry\nend"),
        ("php", "var_dump($$$)", "a.php", "<p>var_dump(1)</p>\n<?php var_dump($a); ?>"),
        ("swift", "try! $A", "a.swift", "let a = try? b\nlet c = try! d"),
    ]
    .into_iter()
    .filter_map(|(language, pattern, path, text)| {
        let (set, faults) = rules(Surface::Rule, &format!("forbid: {pattern}\nforbid_language: {language}"));
        let found: Vec<_> = check(&set, path, text).iter().filter_map(|finding| finding.line).collect();
        (found != [2]).then(|| format!("{pattern} {found:?} {faults:?}"))
    })
    .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn every_way_to_write_patterns_arms_the_rule() {
    for forbid in
        ["f({a: $A})", "'f({a: $A})'", "\"f({a: $A})\"", "\n  - g()\n  - f({a: $A})", "|\n  f({\n    a: $A\n  })"]
    {
        assert_eq!(lines(&format!("forbid: {forbid}\r\nforbid_language: js"), "a.js", "f({a: 1})"), [1], "{forbid}");
    }
}

#[test]
fn paths_and_language_choose_the_files() {
    let front =
        "forbid: f()\nforbid_language: [js]\nforbid_paths: src/ # ours\nforbid_except:\n  - *.test.js\n  - src/cli";
    let read = ["src/a/b.js", "lib/a.js", "src/a.test.js", "src/cli/a.js", "src/a.ts"]
        .map(|path| lines(front, path, "f()").len());
    assert_eq!(read, [1, 0, 0, 0, 0]);
}

#[test]
fn a_finding_has_the_authority_and_key_of_its_document() {
    let front = "forbid: eval($A)\nforbid_language: py\nforbid_message: Parse it instead";
    let (set, _) = rules(Surface::Rule, front);
    let found = check(&set, "a.py", "eval(a | b)\neval(a  |  b)");
    let key = "house|FORBIDDEN_PATTERN|file:a.py|eval(a | b)";
    assert_eq!((found[0].severity, &*found[0].message), (Severity::High, "Parse it instead"));
    assert_eq!(found[1].key.as_deref(), Some(key));
    assert_eq!(debt::forgiven(&found, &[key.into()]), [true, false]);
    assert!(set.binds(&found[0]) && !set.is_empty() && set.enforced().count() == 1);

    let (set, _) = rules(Surface::Doc, front);
    let found = check(&set, "a.py", "eval(a)");
    assert!(found[0].severity == Severity::Med && !set.binds(&found[0]));
}

#[test]
fn a_mistake_is_a_fault_that_names_it() {
    for (front, cause) in [
        ("forbid: f(\nforbid_language: js", "`f(`, which is no pattern"),
        ("forbid: f(); g()\nforbid_language: js", "is no pattern"),
        ("forbid: $$$\nforbid_language: js", "is no pattern"),
        ("forbid: f()\nforbid_language: haskell", "`haskell`, which is no known language"),
        ("forbid: f()", "in no language"),
        ("forbid:\nforbid_language: js", "forbids no pattern"),
        ("forbids: f()\nforbid_language: js", "forbids no pattern"),
        ("forbid: f()\nforbid_language: js\nforbid_paths: src/*.{js,ts}", "may use only"),
    ] {
        let (set, faults) = rules(Surface::Rule, front);
        assert!(set.is_empty() && faults.len() == 1 && faults[0].cause.contains(cause), "{front}: {faults:?}");
    }
    let (set, faults) = rules(Surface::Rule, "forbid:\n- f(\n- g()\nforbid_language: js cobol");
    assert_eq!((faults.len(), check(&set, "a.js", "g()").len()), (2, 1));
}

#[test]
fn deep_nesting_does_not_overflow() {
    let nest = |depth| format!("{}a{}", "[".repeat(depth), "]".repeat(depth));
    let text = format!("{0} === {0};\n{1} === {1};", nest(20_000), nest(240));
    assert_eq!(lines("forbid: $A === $A\nforbid_language: js", "a.js", &text), [2]);
    assert_eq!(
        lines(&format!("forbid: f({})\nforbid_language: js", nest(240)), "a.js", &format!("f({})", nest(240))),
        [1]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_pattern_either_arms_or_faults(pattern in "(\\$A|\\$\\$\\$|f|é|[(){}.,;:'\"#|<> -]){0,8}", language in 0..LANGUAGES.len()) {
        let (set, faults) = rules(Surface::Rule, &format!("forbid: {pattern}\nforbid_language: {}", LANGUAGES[language].0[0]));
        prop_assert_eq!(set.is_empty(), !faults.is_empty());
        for extension in "js ts tsx py rs go java kt c h cs rb php swift".split(' ') {
            check(&set, &format!("a.{extension}"), &format!("f(é.f, {{}}); {pattern}"));
        }
    }
}
