//! What a detail pane shows: any number of lines, of which only those on screen are ever built.

pub mod ansi;
pub mod check;
mod claim;
pub mod diff;
pub mod evidence;
pub mod feature;
pub mod finding;
pub mod markdown;
pub mod notes;
pub mod rules;
pub mod sheet;
pub mod stages;
pub mod tier;
pub mod transcript;
pub mod verdict;
pub mod verifier_plan;
pub mod verifiers;
mod words;

use crate::hosts::EventId;
use std::borrow::Cow;
use std::ops::Range;

use super::phrase::Phrase;

/// What a line of a page stands for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Spot {
    #[default]
    Nothing,
    /// A line of the file as it is now, from 1.
    Line(u32),
    /// A line of the old side, and the line that now stands where it was.
    Removed {
        old: u32,
        place: u32,
    },
    /// Unchanged lines that are folded away, from 0.
    Fold(Range<usize>),
    /// A finding's identity and line.
    Finding(String, u32),
    Comment(jiff::Timestamp),
    /// A spot in the diff of this file.
    Elsewhere(String, Box<Spot>),
    /// With a line, from 1, of its output if the flag is set and else of its body.
    Event(EventId, Option<(bool, usize)>),
}

impl Spot {
    pub fn line(&self) -> Option<u32> {
        match self {
            Self::Line(line) | Self::Removed { place: line, .. } | Self::Finding(_, line) => Some(*line),
            _ => None,
        }
    }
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

    /// Where a line of the page that this one replaces is now, if it knows better than a comparison of words.
    fn find_again(&self, _old: &dyn Page, _at: usize) -> Option<usize> {
        None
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
    /// A reader at its end stays there as it grows.
    pub follows_tail: bool,
    pub opens_at_tail: bool,
}

impl Detail {
    pub fn new(title: Phrase, page: impl Page + 'static) -> Self {
        Self { title, page: Box::new(page), start: 0, follows_tail: false, opens_at_tail: false }
    }
}
