use proptest::prelude::*;

use super::*;
use crate::source::arbitrary;

fn audit(path: &str, text: &str) -> FileAudit {
    check(path, &Outline::new(path, text).unwrap())
}

/// Each sample must give exactly these findings.
#[track_caller]
fn expect(path: &str, samples: &[&str], expected: &[(Category, Severity)]) {
    for sample in samples {
        let found: Vec<_> = audit(path, sample).findings.iter().map(|found| (found.category, found.severity)).collect();
        assert_eq!(found, expected, "{path}: {sample}");
    }
}

fn repeated(files: &[(&str, &str)]) -> Vec<Finding> {
    let mut duplicates = Duplicates::default();
    files.iter().for_each(|&(path, text)| duplicates.add(&path.into(), &audit(path, text).literals));
    duplicates.findings().into_iter().cloned().collect()
}

const HIGH: &[(Category, Severity)] = &[(ANTI_PATTERN, Severity::High)];
const MED: &[(Category, Severity)] = &[(ANTI_PATTERN, Severity::Med)];
const UNFINISHED: &[(Category, Severity)] = &[(TODO, Severity::Med)];

#[test]
fn risky_code_is_high() {
    expect("a.mts", &["eval(s); eval(t)", "`${window.eval(s)}`", "new Function(s)", "z.coerce\n  .boolean()"], HIGH);
    expect("a.tsx", &["el.innerHTML = s", "el.innerHTML += s", "x = <p dangerouslySetInnerHTML={h} />"], HIGH);
    expect("a.vue", &["<p>eval(s)</p><script>eval(s)</script>"], HIGH);
    expect("a.py", &["eval(s)", "f'{eval(s)}'", "class A:\n  def eval(self):\n    return eval(s)"], HIGH);
}

#[test]
fn lookalikes_are_not() {
    expect("a.js", &["'eval(x)' // new Function(x)", "`eval(x)` /*\neval(x) */", "page.$eval(a); redis.eval(a)"], &[]);
    expect("a.js", &["el.innerHTML === s", "const innerHTML = s", "class A { eval(s) {} }", "z.boolean()"], &[]);
    expect(
        "a.py",
        &["ast.literal_eval(s); model.eval()", "from m import a, eval\neval(s)", "def f(eval):\n  eval(s)"],
        &[],
    );
    expect("a.rb", &["eval(s)"], &[]);
}

#[test]
fn any_and_console_have_their_excuses() {
    expect("a.ts", &["let a: any, b: any[]", "console.log(a)", "window.console.debug(a)"], MED);
    expect(
        "a.ts",
        &["let a: any // any-ok", "let a: anything", "x = { a: any(B) }", "console.error(a); my.console.log(a)"],
        &[],
    );
    expect("a.js", &["x = { a: any }"], &[]);
    ["scripts/a.js", "a.config.js", "x/examples/a.js"].iter().for_each(|path| expect(path, &["console.log(a)"], &[]));
}

#[test]
fn markers_count_in_comments_only() {
    expect(
        "a.tsx",
        &["// TODO FIXME", "a /* HACK */", "// Not implemented", "// sorting is not implemented yet"],
        UNFINISHED,
    );
    expect("a.sql", &["-- XXX: slow"], UNFINISHED);
    expect(
        "a.tsx",
        &["x = <input placeholder='Name' />", "x = 'TODO'; TODO", "x = <p>TODO</p>", "// todo, TODOS"],
        &[],
    );
    expect(
        "a.js",
        &["// as XXX-XXXX", "// Status.TODO or 'TODO'", "// throws if it is not implemented by the host"],
        &[],
    );
}

#[test]
fn stubs_count() {
    expect("a.rs", &["todo!()", "unimplemented!(\"x\")", "panic!(\"not implemented\")"], UNFINISHED);
    expect("a.go", &["panic(\"not implemented\")"], UNFINISHED);
    expect("a.js", &["throw new Error(\n  'Not Implemented')", "throw Error(`${a} not implemented`)"], UNFINISHED);
    expect("a.py", &["raise ValueError('not implemented')"], UNFINISHED);
    expect("a.kt", &["fun a() = TODO()"], UNFINISHED);
    expect("a.py", &["raise NotImplementedError", "raise A()\nb = {501: 'Not Implemented'}"], &[]);
    expect("a.rs", &["if todo!=1 {}"], &[]);
}

#[test]
fn unused_imports_are_named_at_their_own_line() {
    let text = "import a, {\n  $,\n  b as c, // b\n  type D,\n} from 'm';\nconst { e, f: g = 1 } = require('m');\n$(e); /** {D} */";
    let found: Vec<_> =
        audit("a.ts", text).findings.into_iter().map(|found| (found.line.unwrap(), found.token)).collect();
    assert_eq!(found, [(3, "c".to_owned()), (6, "g".to_owned())]);
    expect("a.astro", &["---\nimport type { Props, A as _A } from 'm'\n---"], &[]);
    expect("a.d.ts", &["import { a } from 'm'"], &[]);
    expect("a.js", &["export { a } from 'm'", "`import { a } from 'm'`"], &[]);
    expect("a.vue", &["<my-card/><script>import { MyCard, count } from 'm'; $count</script>"], &[]);
}

#[test]
fn a_literal_repeated_across_files_is_reported_at_its_first_use() {
    let b = "'payment declined'\n'used only twice'\n'https://example.invalid'\n'https://example.invalid'";
    let a = "'used only twice'\n\"payment declined\"; 'payment declined'\n'https://example.invalid'";
    let thrice = "'same file thrice'\n".repeat(3);
    let [finding] = &repeated(&[("b.py", b), ("a.py", a), ("c.py", &thrice)])[..] else { panic!("one is repeated") };
    assert_eq!((finding.file.as_deref(), finding.line), (Some("a.py"), Some(2)));
    assert_eq!(finding.message, "\"payment declined\" is written 3 times in 2 files");
}

#[test]
fn module_paths_and_the_code_between_strings_are_no_literals() {
    for (extension, text) in [
        ("js", "import a from '../common/module'; require('../common/module'); import('../common/module')"),
        ("js", "f('a', somethingRatherLong, 'b')"),
        ("go", "package a\nimport (\n\t\"encoding/base64\"\n)\nfunc a() {}"),
        ("css", "a { font-family: 'Helvetica Neue' }"),
        ("d.ts", "declare const a: 'streetAddress'"),
        ("ts", "type A = 'streetAddress' | 'postalAddress'"),
        ("py", "__all__ = [\n  'KroneckerDelta',\n]"),
        ("c", "#include \"shared/module.h\""),
        ("py", "def a():\n  '''Does the thing.'''"),
        ("rs", "#[cfg(feature = \"long-feature-name\")]"),
    ] {
        let paths = ["a", "b", "c"].map(|name| format!("{name}.{extension}"));
        assert_eq!(repeated(&paths.each_ref().map(|path| (&**path, text))), [], "{text}");
    }
}

#[test]
fn tokens_survive_moved_lines_and_tell_findings_apart() {
    let tokens = |text: &str| audit("a.js", text).findings.into_iter().map(|found| found.token).collect::<Vec<_>>();
    let before = tokens("eval(a)\neval(b)\nx = 1 // TODO: one");
    assert_eq!(before, tokens("\r\n\r\n  eval(a)\r\n\teval(b)\r\nx = 2 // TODO: one\r\n"));
    assert_ne!(before[0], before[1]);
}

proptest! {
    #![proptest_config(arbitrary::config())]

    #[test]
    fn any_text_gives_findings_on_its_own_lines(text in arbitrary::code()) {
        for extension in arbitrary::EXTENSIONS.split(' ') {
            for finding in audit(&format!("a.{extension}"), &text).findings {
                prop_assert!((1..=text.lines().count() as u32).contains(&finding.line.unwrap()));
            }
        }
    }
}
