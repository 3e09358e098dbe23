use proptest::prelude::*;

use super::*;
use crate::source::arbitrary;

const ALL: &str = "enforcement: file-size function-size no-native-dialogs source-code-language";

fn rule_set(documents: &[(Surface, &str, &str)]) -> RuleSet {
    let parse = |&(surface, name, front): &(Surface, &str, &str)| {
        RuleDoc::parse(surface, &format!("{name}.md"), &format!("---\n{front}\n---\n"), &mut Vec::new())
    };
    RuleSet::new(&RuleDocs { documents: documents.iter().map(parse).collect(), faults: Vec::new() })
}

fn check(front: &str, path: &str, text: &str) -> Vec<Finding> {
    rule_set(&[(Surface::Rule, "r", front)]).check(path, &Outline::new(path, text).unwrap())
}

/// Each finding as `line severity scope|token`.
fn names(path: &str, text: &str) -> Vec<String> {
    let show =
        |f: Finding| format!("{} {:?} {}", f.line.unwrap(), f.severity, f.key.unwrap().splitn(3, '|').last().unwrap());
    check("enforcement: source-code-language", path, text).into_iter().map(show).collect()
}

fn dialog_lines(path: &str, text: &str) -> Vec<u32> {
    check("enforcement: no-native-dialogs", path, text).iter().filter_map(|finding| finding.line).collect()
}

#[test]
fn a_doc_names_the_key_while_a_rule_binds_and_sets_the_limit() {
    let doc = (Surface::Doc, "style", "enforcement: function-size\nmax_function_lines: 1");
    let rule = (Surface::Rule, "limits", "enforcement: function-size\nmax_function_lines: 2");
    let outline = Outline::new("a.go", "func Long() {\n a()\n b()\n}\nfunc Short() {\n a()\n}").unwrap();

    let both = rule_set(&[doc, rule, (Surface::Rule, "prose", "max_function_lines: 1")]);
    let [finding] = &both.check("a.go", &outline)[..] else { panic!("one function is over 2") };
    assert_eq!(finding.key.as_deref(), Some("style|FUNCTION_SIZE|file:a.go|Long"));
    assert_eq!(
        (finding.severity, finding.size, &*finding.message),
        (Severity::High, Some(3), "`Long` has 3 lines, limit 2")
    );
    assert_eq!((both.declaring(finding).len(), both.enforced().count(), both.prose_only().count()), (2, 2, 1));

    let advised: Vec<_> = rule_set(&[doc]).check("a.go", &outline).iter().map(|finding| finding.severity).collect();
    assert_eq!(advised, [Severity::Med; 2]);
}

#[test]
fn limits_have_defaults_and_paths_narrow_nothing() {
    let limits: Vec<_> = rule_set(&[(Surface::Skill, "s", ALL)]).armed().iter().map(|armed| armed.limit).collect();
    assert_eq!(limits, [Some(500), Some(60), None, None]);
    assert!(rule_set(&[(Surface::Rule, "prose", "")]).is_empty());
    assert_eq!(check("enforcement: no-native-dialogs\npaths: [web/**]", "cli/a.js", "alert(1)").len(), 1);
}

#[test]
fn a_file_of_any_size_is_measured() {
    let sizes =
        |lines| check(ALL, "a.ts", &"// c\nexport const v = 0;\n".repeat(lines)).pop().and_then(|found| found.size);
    assert_eq!([500, 501, 30_000].map(sizes), [None, Some(501), Some(30_000)]);
}

#[test]
fn inline_tests_count_towards_neither_size() {
    let front = format!("{ALL}\nmax_file_lines: 2\nmax_function_lines: 2");
    let text = "fn one() {\n 1\n}\n#[cfg(test)]\nmod tests {\n fn a() {\n  b();\n  c();\n }\n}\n";
    assert_eq!(check(&front, "lib.rs", text), []);
    assert_eq!(check(&front, "lib.rs", &text.replace("(test)", "(unix)")).len(), 2);
}

#[test]
fn only_calls_to_the_global_are_dialogs() {
    let text = "if (confirm('a')) alert(1)\nglobalThis.prompt()\nwindow?.alert(`${1}`)\n(window as any).alert(1)\n\
                x = ok ? confirm(a) : b\nf({ alert: 1 }, confirm)\nmodal.confirm()\n'alert(1)' // alert(1)\n`\nprompt(x)`";
    assert_eq!(dialog_lines("a.ts", &text.replace(")\n(", ");\n(")), [1, 2, 3, 4, 5]);
    assert_eq!(dialog_lines("a.ts", "class A {\n alert(t) {}\n}\ninterface B {\n confirm(t: string): void\n}"), [0; 0]);
    assert_eq!(dialog_lines("a.html", "<p>alert(1)</p>\n<a onclick=\"return confirm('x')\">"), [2]);
    assert_eq!(dialog_lines("a.py", "confirm(1)"), [0; 0]);
    let key = check(ALL, "a.test.js", "alert(1)").remove(0).key.unwrap();
    assert_eq!(
        key,
        "r|NATIVE_DIALOG|file:a.test.js|native `alert()` dialog — build it from the project's design system instead"
    );
}

#[test]
fn a_name_of_the_files_own_excuses_only_bare_calls() {
    for binding in [
        "import { confirm } from './modal'",
        "import a, { ask as confirm } from './modal'",
        "import confirm from './modal'",
        "const { a, confirm } = useModal()",
        "const [confirm, other] = useModal()",
        "function confirm(text) {}",
        "const A = ({ confirm }: Props) => 1",
        "function a(b, confirm: Ask): void {}",
    ] {
        assert_eq!(dialog_lines("a.ts", &format!("{binding};\nconfirm(1);\nwindow.confirm(1)")), [3], "{binding}");
    }
}

#[test]
fn folders_files_and_names_each_have_their_token() {
    assert_eq!(
        names(
            "Meu-Servidor/Café-menu/lista_arquivos.test.ts",
            "class Configuracao {}\nlet criarUsuário, x;\nlet criarUsuário"
        ),
        [
            "1 High dir:Meu-Servidor|servidor",
            "1 Med dir:Café-menu|cafe-menu",
            "1 High file:Meu-Servidor/Café-menu/lista_arquivos.test.ts|arquivos",
            "1 Med file:Meu-Servidor/Café-menu/lista_arquivos.test.ts|Configuracao",
            "2 High file:Meu-Servidor/Café-menu/lista_arquivos.test.ts|criarUsuário",
        ]
    );
    assert_eq!(names("a.js", "const dataDeNascimento = 1"), ["1 Med file:a.js|dataDeNascimento"]);
    assert_eq!(names("a.php", "<?php $SENHA2 = 1;"), ["1 High file:a.php|SENHA2"]);
}

#[test]
fn every_kind_of_variable_is_read_and_none_is_cut() {
    for (path, text) in [("a.rs", "let mut senha = 1;"), ("a.go", "senha, err := f()"), ("a.py", "senha = 1")] {
        assert_eq!(names(path, text), [format!("1 High file:{path}|senha")]);
    }
    assert_eq!(names("a.py", &(0..9).map(|n| format!("def criar_{n}(): pass\n")).collect::<String>()).len(), 9);
}

#[test]
fn english_lookalikes_comments_and_docstrings_pass() {
    let english = "TagRemover dosHeader imageDosHeader whatToDoNext canDoUndo initSemLock getComPort modulo indices \
                   errors memento ambassador Laravel λ de_DE serdeDeValue";
    for name in english.split(' ') {
        assert_eq!(names("a.js", &format!("const {name} = 1")), [""; 0]);
    }
    assert_eq!(names("a.py", "'''\ndef salvar():\n'''\nx = 1 # class Usuario"), [""; 0]);
}

proptest! {
    #![proptest_config(arbitrary::config())]

    #[test]
    fn any_text_gives_findings_that_their_own_keys_forgive(text in arbitrary::code()) {
        let rules = rule_set(&[(Surface::Rule, "r", &format!("{ALL}\nmax_file_lines: 1\nmax_function_lines: 1"))]);
        for extension in arbitrary::EXTENSIONS.split(' ') {
            let path = format!("a.{extension}");
            let findings = rules.check(&path, &Outline::new(&path, &text).unwrap());
            let keys: Vec<_> = findings.iter().filter_map(|finding| finding.key.clone()).collect();
            prop_assert_eq!(debt::forgiven(&findings, &keys), vec![true; findings.len()]);
        }
    }
}
