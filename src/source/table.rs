//! One row per language: how it writes comments and strings, functions and declarations.

use super::Language;
use super::functions::Style;
use super::lexer::Form::{Block, Custom, Line, Nested, Quoted};
use super::lexer::{Form, Lexicon, Quote, prefixed, script, scripting};
use super::names::Variables;

pub(super) struct Syntax {
    pub lexicon: Lexicon,
    /// Lines that start with `#` are for a preprocessor.
    pub directives: bool,
    pub functions: Style,
    /// Keywords that a new name follows, besides those of functions.
    pub declarers: &'static [&'static str],
    pub variables: Variables,
}

impl Language {
    pub(super) fn syntax(self) -> &'static Syntax {
        match self {
            Self::JavaScript | Self::Tsx | Self::Astro => &JSX,
            Self::TypeScript | Self::Html | Self::Svelte | Self::Vue => &TYPESCRIPT,
            Self::C | Self::Cpp | Self::ObjectiveC => &C,
            Self::CSharp => &CSHARP,
            Self::Css => &CSS,
            Self::Dart => &DART,
            Self::Dockerfile => &DOCKERFILE,
            Self::Elixir => &ELIXIR,
            Self::Go => &GO,
            Self::Java => &JAVA,
            Self::Kotlin => &KOTLIN,
            Self::Php => &PHP,
            Self::Python => &PYTHON,
            Self::Ruby => &RUBY,
            Self::Rust => &RUST,
            Self::Scala => &SCALA,
            Self::Scss => &SCSS,
            Self::Shell => &SHELL,
            Self::Sql => &SQL,
            Self::Swift => &SWIFT,
            Self::Toml => &TOML,
            Self::Yaml => &YAML,
        }
    }
}

/// A language of which only comments and strings are read. The first form that fits wins.
const fn lexed(forms: &'static [Form]) -> Syntax {
    let lexicon = Lexicon::new(forms);
    Syntax { lexicon, directives: false, functions: Style::None, declarers: &[], variables: Variables::Declared }
}

const SLASHES: Form = Line("//");
const STARS: Form = Block("/*", "*/");
const NESTED_STARS: Form = Nested("/*", "*/");
const HASH: Form = Line("#");
const CHAR: Form = Custom(b'\'', prefixed::character);
const DOUBLE: Quote = Quote::of(b'"');
const SINGLE: Quote = Quote::of(b'\'');
const BACKTICK: Quote = Quote::of(b'`');

static JSX: Syntax = Syntax {
    functions: Style::Script,
    declarers: &["class", "interface", "enum", "namespace", "module", "type", "const", "let", "var"],
    ..lexed(SCRIPT_FORMS)
};

/// Without JSX, since `<T>x` is a cast.
static TYPESCRIPT: Syntax = Syntax { lexicon: Lexicon::new(SCRIPT_FORMS.split_at(1).1), ..JSX };

const SCRIPT_FORMS: &[Form] = &[
    Custom(b'<', script::element),
    Quoted(DOUBLE),
    Quoted(SINGLE),
    SLASHES,
    STARS,
    Quoted(BACKTICK.multiline().hole("${")),
    Custom(b'/', script::regex),
];

static PYTHON: Syntax = Syntax {
    functions: Style::Indented(&["def"]),
    declarers: &["class"],
    variables: Variables::Assigned,
    ..lexed(&[HASH, Custom(b'"', prefixed::python), Custom(b'\'', prefixed::python)])
};

static RUST: Syntax = Syntax {
    functions: Style::Keyword(&["fn"]),
    declarers: &["struct", "enum", "union", "trait", "type", "mod", "const", "static", "let"],
    ..lexed(&[SLASHES, NESTED_STARS, Custom(b'"', prefixed::rust), CHAR])
};

static GO: Syntax = Syntax {
    functions: Style::Keyword(&["func"]),
    declarers: &["type", "const", "var"],
    variables: Variables::Short,
    ..lexed(&[SLASHES, STARS, Quoted(DOUBLE), Quoted(BACKTICK.multiline().raw()), CHAR])
};

static JAVA: Syntax = Syntax {
    functions: Style::Typed,
    declarers: &["class", "interface", "enum", "record"],
    variables: Variables::Typed,
    ..lexed(&[SLASHES, STARS, Quoted(DOUBLE.triple()), Quoted(DOUBLE), CHAR])
};

const JVM_FORMS: &[Form] = &[
    SLASHES,
    NESTED_STARS,
    Quoted(DOUBLE.triple().raw().hole("${")),
    Quoted(DOUBLE.hole("${")),
    Quoted(BACKTICK.raw()),
    CHAR,
];

static KOTLIN: Syntax = Syntax {
    functions: Style::Keyword(&["fun", "constructor"]),
    declarers: &["class", "interface", "object", "typealias", "val", "var"],
    ..lexed(JVM_FORMS)
};

static SCALA: Syntax = Syntax {
    functions: Style::Keyword(&["def"]),
    declarers: &["class", "trait", "object", "enum", "type", "val", "var"],
    ..lexed(JVM_FORMS)
};

static C: Syntax = Syntax {
    directives: true,
    functions: Style::Typed,
    declarers: &["class", "struct", "enum", "union", "namespace", "interface"],
    variables: Variables::Typed,
    ..lexed(&[SLASHES, STARS, Custom(b'"', prefixed::cpp), CHAR])
};

static CSHARP: Syntax = Syntax {
    directives: true,
    functions: Style::Typed,
    declarers: &["class", "struct", "enum", "interface", "record", "namespace"],
    variables: Variables::Typed,
    ..lexed(&[SLASHES, STARS, Custom(b'"', prefixed::csharp), CHAR])
};

static SWIFT: Syntax = Syntax {
    functions: Style::Keyword(&["func", "init", "subscript"]),
    declarers: &["class", "struct", "enum", "protocol", "actor", "typealias", "let", "var"],
    ..lexed(&[SLASHES, NESTED_STARS, Custom(b'"', prefixed::swift)])
};

static DART: Syntax = Syntax {
    functions: Style::Typed,
    declarers: &["class", "enum", "mixin", "typedef"],
    variables: Variables::Typed,
    ..lexed(&[SLASHES, NESTED_STARS, Custom(b'"', prefixed::dart), Custom(b'\'', prefixed::dart)])
};

static PHP: Syntax = Syntax {
    functions: Style::Keyword(&["function"]),
    declarers: &["class", "interface", "trait", "enum", "const"],
    variables: Variables::Sigiled,
    ..lexed(&[
        STARS,
        Custom(b'/', scripting::php_comment),
        Custom(b'#', scripting::php_comment),
        Custom(b'?', scripting::php_close),
        Custom(b'<', scripting::php_heredoc),
        Quoted(DOUBLE.multiline().hole("{$")),
        Quoted(SINGLE.multiline()),
    ])
};

static RUBY: Syntax = Syntax {
    functions: Style::Indented(&["def"]),
    declarers: &["class", "module"],
    variables: Variables::Assigned,
    ..lexed(&[
        HASH,
        Quoted(DOUBLE.multiline().hole("#{")),
        Quoted(SINGLE.multiline()),
        Custom(b'`', scripting::ruby_command),
        Custom(b'=', scripting::ruby_block_comment),
        Custom(b'_', scripting::ruby_data),
        Custom(b'$', scripting::quoted_mark),
        Custom(b'?', scripting::quoted_mark),
        Custom(b'<', scripting::ruby_heredoc),
        Custom(b'/', scripting::ruby_regex),
        Custom(b'%', scripting::ruby_percent),
    ])
};

static ELIXIR: Syntax = Syntax {
    functions: Style::Indented(&["def", "defp", "defmacro", "defmacrop"]),
    declarers: &["defmodule", "defprotocol"],
    variables: Variables::Assigned,
    ..lexed(&[
        HASH,
        Quoted(DOUBLE.triple().hole("#{")),
        Quoted(DOUBLE.multiline().hole("#{")),
        Quoted(SINGLE.triple()),
        Quoted(SINGLE),
        Custom(b'?', scripting::quoted_mark),
        Custom(b'~', scripting::elixir_sigil),
    ])
};

static CSS: Syntax = lexed(&[STARS, Quoted(DOUBLE), Quoted(SINGLE), Custom(b'(', prefixed::css_url)]);

static SCSS: Syntax = lexed(&[STARS, SLASHES, Quoted(DOUBLE), Quoted(SINGLE), Custom(b'(', prefixed::css_url)]);

static SQL: Syntax = lexed(&[Line("--"), STARS, Quoted(SINGLE.multiline().doubled()), Quoted(DOUBLE.doubled())]);

static SHELL: Syntax = lexed(&[
    Custom(b'#', scripting::spaced_comment),
    Custom(b'\\', scripting::escaped),
    Custom(b'<', scripting::shell_heredoc),
    Custom(b'\'', prefixed::shell),
    Quoted(DOUBLE.multiline().hole("$(")),
]);

static DOCKERFILE: Syntax = lexed(&[Custom(b'#', scripting::spaced_comment), Quoted(DOUBLE), Quoted(SINGLE.raw())]);

/// Block scalars stay code: in CI files they hold the commands.
static YAML: Syntax =
    lexed(&[Custom(b'#', scripting::spaced_comment), Custom(b'"', prefixed::yaml), Custom(b'\'', prefixed::yaml)]);

static TOML: Syntax =
    lexed(&[HASH, Quoted(DOUBLE.triple()), Quoted(DOUBLE), Quoted(SINGLE.triple().raw()), Quoted(SINGLE.raw())]);
