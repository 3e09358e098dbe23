//! What a detail pane shows: any number of lines, of which only those on screen are ever built.

pub mod diff;
pub mod evidence;
pub mod feature;
pub mod finding;
pub mod markdown;
pub mod rules;
pub mod sheet;

use std::borrow::Cow;
use std::ops::Range;

use super::phrase::Phrase;

/// What a line of a page stands for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Spot {
    #[default]
    Nothing,
    /// A line of the file as it is now, from 1. A removed line stands where it was.
    Line(u32),
    /// Unchanged lines that are folded away, from 0.
    Fold(Range<usize>),
}

pub trait Page {
    fn line_count(&self) -> usize;

    /// `shift` is how far long lines are scrolled to the right.
    fn line(&self, at: usize, width: usize, shift: usize) -> Phrase;

    /// For searching, and for finding the reader's place again after an update.
    fn words(&self, at: usize) -> Cow<'_, str>;

    fn spot(&self, _at: usize) -> Spot {
        Spot::Nothing
    }

    /// Somewhere worth jumping to, such as the start of a change.
    fn is_stop(&self, _at: usize) -> bool {
        false
    }

    /// Whether its lines can be acted on. Without a cursor, keys scroll.
    fn has_cursor(&self) -> bool {
        false
    }
}

pub struct Detail {
    pub title: Phrase,
    pub page: Box<dyn Page>,
    /// The line to open at.
    pub start: usize,
    /// Opens at its end, and stays there as it grows until the reader scrolls.
    pub follows_tail: bool,
}

impl Detail {
    pub fn new(title: Phrase, page: impl Page + 'static) -> Self {
        Self { title, page: Box::new(page), start: 0, follows_tail: false }
    }
}
