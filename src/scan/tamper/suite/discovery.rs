//! Which files hold tests, and where each test and group of tests is declared.

use super::blocks::{Blocks, Lines};
use super::macros;
use crate::base::paths::file_name;
use crate::scan::tamper::wildcard::fits;
use crate::source::words::{all_words, word_length};
use crate::source::{Function, Language, Outline, folders, is_test_path};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Test,
    /// A `describe` block, or a set-up function: a skip there holds for the tests around it.
    Group,
    Helper,
}

#[derive(Clone, Debug)]
pub struct Declared {
    pub role: Role,
    pub name: String,
    /// Where the name stands.
    pub line: u32,
    /// Attributes included.
    pub lines: Lines,
}

const TEST_CALLS: &str = "it test specify scenario example xit xtest xspecify xscenario xexample fit ftest fspecify \
                          fscenario should xshould It XIt PIt FIt Specify testWidgets";
const GROUP_CALLS: &str = "describe group context suite feature xdescribe xcontext xfeature fdescribe fcontext Describe Context \
                           When XDescribe PDescribe FDescribe XContext PContext FContext";
const TEST_MACROS: &str = "TEST TEST_F TEST_P TYPED_TEST TYPED_TEST_P TEST_CASE TEST_CASE_METHOD TEMPLATE_TEST_CASE \
                           SCENARIO BOOST_AUTO_TEST_CASE BOOST_FIXTURE_TEST_CASE START_TEST Test TEST_METHOD";
const TEST_ATTRIBUTES: &str = "test rstest test_case quickcheck wasm_bindgen_test Test ParameterizedTest RepeatedTest \
                               TestFactory Property Fact Theory TestCase TestCaseSource TestMethod DataTestMethod \
                               SkippableFact";

/// Whether the path is that of a test or of its helpers.
pub fn is_test_file(path: &str) -> bool {
    is_test_path(path)
        || folders(path).any(|folder| fits("*Tests *Test *.Specs integration_tests unittest*", folder))
        || fits(
            "*.bats *_test.exs test.js test.mjs test.ts tests.js test_* test-* *.cy.js *.cy.ts *_unittest.cc *Spec.kt *IT.java",
            file_name(path),
        )
        || fits(
            "*_test.js *_test.ts *_spec.js *-test.js *.e2e-spec.ts *_tests.cpp *Test.cpp *Tests.cpp",
            file_name(path),
        )
}

/// Whether runners that go by the file's name would pick this one up.
pub fn is_collected(path: &str) -> bool {
    match Language::of(path) {
        Some(Language::Python) => fits("test* *_test.py", file_name(path)),
        Some(Language::Go) => path.ends_with("_test.go") && !file_name(path).starts_with('_'),
        Some(Language::Ruby) => fits("test_* *_test.rb *_spec.rb", file_name(path)),
        _ => true,
    }
}

pub fn may_hold_tests(path: &str, outline: &Outline) -> bool {
    is_test_file(path)
        || match outline.language() {
            Language::Rust => ["test]", "test(", "(test"].iter().any(|mark| outline.text().contains(mark)),
            _ => outline.text().contains("import.meta.vitest"),
        }
}

/// In order of first line.
pub fn declarations(blocks: &Blocks, is_read: impl Fn(u32) -> bool) -> Vec<Declared> {
    let mut last_line = 0;
    let functions = blocks.outline.functions().iter();
    // One declaration to a line keeps the work on minified code linear.
    let functions =
        functions.filter(|function| std::mem::replace(&mut last_line, *function.lines.start()) != last_line);
    let mut found: Vec<_> = functions.filter_map(|function| of_function(blocks, function)).collect();
    found.extend((1..=blocks.line_count()).filter_map(|line| of_call(blocks, line)));
    found.retain(|one| one.role == Role::Test || is_read(one.line));
    found.sort_by_key(|declared| *declared.lines.start());
    found.extend(macros::declarations(blocks, &found, is_read));
    found.sort_by_key(|declared| *declared.lines.start());
    found
}

fn of_function(blocks: &Blocks, function: &Function) -> Option<Declared> {
    let (outline, name, line) = (blocks.outline, function.name.trim_matches('`'), *function.lines.start());
    let start = blocks.header_start(line);
    let header = outline.code().get(blocks.offset(start)..function.offset)?;
    let has_attribute =
        || header.contains(['@', '[']) && all_words(header).any(|(_, word)| fits(TEST_ATTRIBUTES, word));
    let is_test = match outline.language() {
        Language::Python => name.starts_with("test") && !header.contains("fixture"),
        Language::Ruby => name.starts_with("test_"),
        Language::Go => fits("Test* Fuzz*", name) && name != "TestMain",
        Language::C | Language::Cpp if fits(TEST_MACROS, name) || fits("*TEST* *_CASE", name) => return None,
        Language::C | Language::Cpp => fits("test* *_test", name),
        Language::Php => {
            let is_tagged = (start.saturating_sub(4)..start).any(|line| outline.line(line).contains("* @test"));
            (name.starts_with("test") || is_tagged || has_attribute()) && !header.contains("private")
        }
        Language::Swift => (name.starts_with("test") && !header.contains("private")) || has_attribute(),
        Language::Java if header.trim() == "public void" && name.starts_with("test") => {
            !outline.text().get(..4096).unwrap_or(outline.text()).contains(".Test;")
        }
        Language::Rust => {
            let is_named_test = |(_, word)| fits("test *_test test_* rstest proptest quickcheck", word);
            header.contains("#[")
                && all_words(&header.replace("cfg(test", "").replace("(test,", "")).any(is_named_test)
                && !header.contains("not(test")
        }
        Language::Java | Language::Kotlin | Language::CSharp => has_attribute(),
        _ => false,
    };
    let role = match is_test {
        true => Role::Test,
        false if fits("setUp* setup* SetUp before*", name) => Role::Group,
        false => Role::Helper,
    };
    Some(Declared { role, name: name.to_owned(), line, lines: start..=*function.lines.end() })
}

/// `it('…', …)`, `test.each(…)('…', …)`, `t.Run("…", …)`, `it "…" do`, `TEST(Suite, Name)` and Kotest's `"…" {`.
fn of_call(blocks: &Blocks, line: u32) -> Option<Declared> {
    let (outline, code) = (blocks.outline, blocks.code(line));
    let language = outline.language();
    let code = code.strip_prefix("await ").or(code.strip_prefix("var _ = ")).unwrap_or(code);
    let mut length = word_length(code.as_bytes());
    while code[length..].starts_with('.') {
        length += 1 + word_length(&code.as_bytes()[length + 1..]);
    }
    let (callee, rest) = code.split_at(length);
    // ExUnit's tags stand above the call.
    let start = || if language == Language::Elixir { blocks.header_start(line) } else { line };
    let declared =
        |role, name: &str| Some(Declared { role, name: name.to_owned(), line, lines: start()..=blocks.end(line) });
    match language {
        Language::Python | Language::Rust | Language::Java | Language::CSharp => return None,
        Language::C | Language::Cpp if fits(TEST_MACROS, callee) && rest.trim_start().starts_with('(') => {
            let arguments = outline.line(line).split_once('(')?.1.split(')').next()?;
            return declared(Role::Test, title(blocks, line).unwrap_or(&arguments.replace(' ', "").replace(',', ".")));
        }
        Language::Shell if code.starts_with("@test ") => return declared(Role::Test, title(blocks, line)?),
        Language::C | Language::Cpp | Language::Shell => return None,
        Language::Kotlin if code.starts_with('"') && code.ends_with('{') && !code.contains("->") => {
            return declared(Role::Test, title(blocks, line)?);
        }
        _ => {}
    }
    let mut parts =
        callee.split('.').skip_while(|part| fits("t tt tap Deno RSpec QUnit s suite", part) && callee.contains('.'));
    let head = parts.next()?;
    let modifiers: Vec<_> = parts.collect();
    let is_modifier = |part: &&str| {
        fits(
            "only skip* todo each for concurrent serial sequential parallel fail* fixme runIf if describe ignore",
            part,
        )
    };
    let is_called = rest.starts_with(['(', '`'])
        || (matches!(language, Language::Ruby | Language::Elixir) && rest.starts_with(' '));
    let role = match head {
        _ if !is_called || !modifiers.iter().all(is_modifier) || rest.trim_start().starts_with('=') => return None,
        _ if fits(GROUP_CALLS, head) || modifiers.contains(&"describe") => Role::Group,
        "ignore" if language == Language::Scala => Role::Test,
        "Run" if language == Language::Go => Role::Test,
        "should" if language != Language::Kotlin && !code.ends_with(" do") => return None,
        _ if fits(TEST_CALLS, head) => Role::Test,
        _ => return None,
    };
    // Playwright's `test.skip(condition, 'why')` declares nothing.
    let has_body =
        blocks.end(line) > line || rest.contains(['{', '>']) || rest.matches(',').count() > 0 && modifiers.is_empty();
    match title(blocks, line) {
        Some(title) if has_body => declared(role, title),
        None if has_body && (role == Role::Group || language == Language::Ruby) => {
            declared(role, outline.line(line).trim())
        }
        _ => None,
    }
}

/// The string that a call is given first, after any table of cases.
fn title<'a>(blocks: &Blocks<'a>, line: u32) -> Option<&'a str> {
    const REACH: usize = 4096;
    let (start, end) = (blocks.offset(line), blocks.offset(blocks.end(line) + 1));
    let code = &blocks.outline.code()[start..end];
    let code = &code[..code.floor_char_boundary(REACH)];
    let has_table = fits("*.each* *.for(* *If(*", blocks.code(line).split(['\'', '"']).next()?);
    let from = if has_table { code.find(")(").or(code.find("`("))? + 1 } else { 0 };
    let open = from + code[from..].find(['\'', '"', '`'])?;
    let before = code[from..open].trim_ascii();
    if before.contains(['{', '>', '=']) || before.matches('(').count() > 1 || before.contains(" do") {
        return None;
    }
    let close = open + 1 + code[open + 1..].find(&code[open..=open])?;
    blocks.outline.text().get(start + open + 1..start + close)
}
