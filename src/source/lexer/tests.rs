use proptest::prelude::*;

use crate::source::words::all_words;
use crate::source::{Outline, arbitrary};

/// In each sample every `yes` must be read as code, and no `no`.
#[track_caller]
fn check(path: &str, samples: &[&str]) {
    for sample in samples {
        for text in [format!("{sample}\nyes"), format!("{sample}\nyes").replace('\n', "\r\n")] {
            let outline = Outline::new(path, &text).unwrap();
            let count = |text, wanted| all_words(text).filter(|(_, word)| *word == wanted).count();
            let found = (count(outline.code(), "yes"), count(outline.code(), "no"));
            assert_eq!(found, (count(&text, "yes"), 0), "{path}:\n{text}\nwas read as\n{}", outline.code());
        }
    }
}

#[test]
fn javascript_regexes_and_templates() {
    check("a.js", &["a = /[/'] no/g; yes", "a / yes / b", "f(a) / yes / b", "a++ / yes / b", "return /* no */ /`no/"]);
    check(
        "a.js",
        &["`no ${yes + `no ${{ a: yes }.a}`} \\${no}`", "'no \\\n no' + yes", "'no", "if (a) /no'/.test(yes)"],
    );
    check("a.ts", &["a! / yes / b", "a = <T>yes; 'no'", "`${/no'/.test(yes)}`", "#!/bin/no"]);
}

#[test]
fn jsx_text_is_not_code() {
    check(
        "a.jsx",
        &["a = <p yes='no\\'>no's // no {yes && <b>no</b>} <br/> no</p>; yes", "a = <>no</>", "a <b && yes"],
    );
    check("a.tsx", &["f = <T,>(yes) => 1", "let f: <T>(yes: T) => T", "(<A<B> yes /* no */>(no)</A>)"]);
}

#[test]
fn python_strings() {
    check(
        "a.py",
        &["f'no {yes!r:#>{yes}} {{no}} {a[\"no\"]}' # no", "'''no\n'no' '''", "r'\\' no'", "'{no}'", "rf'\\{yes}'"],
    );
}

#[test]
fn rust_strings_lifetimes_and_comments() {
    check(
        "a.rs",
        &["r#\"no \" no}\"#", "r\"no\\\" yes", "&'a yes<'b>", "'\"' yes '\\'' yes 'é' '\\u{22}'", "/* /* no */ no */"],
    );
}

#[test]
fn the_c_family() {
    check("a.cpp", &["R\"x(no )\" no)x\" yes", "1'000 + yes + '\"'", "#error can't\nyes"]);
    check(
        "a.cs",
        &["@\"no\\\" + yes", "@\"no \"\" no\"", "$\"{yes:no} {{no}}\"", "\"\"\"\nno \"\" no\n\"\"\"", "$@\"{yes}\\\""],
    );
    check("a.java", &["\"\"\"\nno \" no\n\"\"\""]);
    check("a.go", &["`no\\` + yes + '`'"]);
    check("a.kt", &["\"no ${yes(\"no\")}\"", "\"\"\"no\\\"\"\"\" + yes", "fun `no's`(yes)"]);
    check("a.swift", &["\"no \\(yes(\"no\")) no\"", "#\"no \" \\(no)\"#", "\"\"\"\nno\n\"\"\""]);
    check("a.dart", &["r'${no}\\' + '${yes}'"]);
}

#[test]
fn ruby_and_elixir() {
    check(
        "a.rb",
        &["f(<<~A, <<-'B', yes)\n no's\n A\n no\n B", "%w[no [no] no] + yes", "a % yes", "a <<yes", "$' + yes + ?\""],
    );
    check(
        "a.rb",
        &["split /no'/", "a / yes / b", "\"#{yes} # no\"", "=begin\nno\n=end", "def /(yes)", "a.b? ? yes : 'no'"],
    );
    check("a.rb", &["yes << %(no's #{yes})"]);
    check("a.ex", &["~r/no\"/ <> yes", "~S\"\"\"\n#{no}\n\"\"\"", "?\" + yes"]);
}

#[test]
fn php_tags_and_heredocs() {
    check(
        "a.php",
        &[
            "no's <?php yes // no ?> no <?= yes",
            "<?php f(<<<'A'\n no'\n A, yes); #[yes] # no",
            "<?php \"{$a[\"no\"]} no\"",
        ],
    );
}

#[test]
fn pages_hold_scripts() {
    check("a.html", &["no's <!-- <script>no</script> --> <a title='no>' onclick=\"yes('no')\">{no}</a><script>"]);
    check(
        "a.html",
        &["<script type='text/template'>no</script><style>no{}</style><SCRIPT>yes // no</SCRIPT>no<script>"],
    );
    check("a.vue", &["<a @click='no'>{{ no }}</a><script lang='ts'>a = <T>yes"]);
    check("a.svelte", &["{#if yes}no's{/if} no <a on:click={() => yes}>no</a><script>"]);
    check("a.astro", &["---\nyes\n---\nno {a.map(() => <b>no's {yes}</b>)} no<script>"]);
}

#[test]
fn styles_sql_and_tooling() {
    check("a.scss", &["a { b: url(//no); yes: 1 } // no"]);
    check("a.sql", &["'no''no\\' yes -- no"]);
    check("a.sh", &["$# yes \\' 'no\\' \"$(yes \"no\")\" # no", "cat <<-'A' | yes\n\tno'\n\tA", "$((a << b))"]);
    check("a.yml", &["a: it's yes#yes # no\nb: 'no''no'"]);
    check("a.toml", &["a = '''\nno\n''' # no\nyes = 'no\\'"]);
    check("Dockerfile", &["# no\nRUN yes \"no\""]);
}

#[test]
fn deep_nesting_uses_no_stack() {
    for opener in ["`${", "<a>{", "(", "function a() {"] {
        let text = opener.repeat(50_000);
        assert_eq!(Outline::new("a.jsx", &text).unwrap().functions(), []);
    }
}

proptest! {
    #![proptest_config(arbitrary::config())]

    #[test]
    fn any_text_keeps_its_offsets_and_lines(text in arbitrary::code()) {
        for extension in arbitrary::EXTENSIONS.split(' ') {
            let outline = Outline::new(&format!("a.{extension}"), &text).unwrap();
            let mut end = 0;
            for span in outline.spans() {
                prop_assert!([end, span.range.start, span.content.start, span.content.end, span.range.end].is_sorted());
                end = span.range.end;
            }
            prop_assert!(outline.code().match_indices('\n').eq(text.match_indices('\n')));
            let lines = outline.line_starts().len() as u32;
            prop_assert!(outline.logic_lines(1..=lines) <= lines);
            for range in outline.functions().iter().map(|function| &function.lines).chain(outline.test_regions()) {
                prop_assert!([1, *range.start(), *range.end(), lines].is_sorted());
            }
            prop_assert!(outline.names().iter().all(|name| text[name.offset..].contains(name.text)));
        }
    }
}
