//! Reading code. Checkers work on one [`Outline`] per file, so a new language is a row in `table`.
//!
//! There is no parser: `lexer` finds comments and strings, `tokens` pairs the brackets in what is left, and
//! the rest recognises shapes in those tokens. Half-written code therefore reads as well as it can.

mod calls;
mod functions;
mod inline_tests;
mod language;
pub mod launch;
mod lexer;
mod lines;
mod names;
mod outline;
mod paths;
pub mod shell;
mod table;
mod tokens;
pub mod words;

pub use calls::{Call, Receiver};
pub use functions::Function;
pub use language::Language;
pub use lexer::{Span, SpanKind};
pub use names::Name;
pub use outline::Outline;
pub use paths::{folders, has_infix, is_test_path, is_under};

#[cfg(test)]
pub(crate) mod arbitrary;
