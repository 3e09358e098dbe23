//! Marking files reviewed, commenting, and sending the review back to the agent.

use std::collections::HashMap;
use std::ops::Range;

use color_eyre::eyre::{Result, ensure};
use jiff::Timestamp;

use super::reader::{Reader, plain_text};
use super::{Dirty, Engine};
use crate::base::files;
use crate::git::{Contents, FileChange, RawPath, Version, line_edits};
use crate::judge::facts::{Change, State};
use crate::judge::review::{self, Placed, Point};
use crate::judge::standing::Standing;
use crate::project::feedback::Batch;
use crate::project::review::{Comment, Mark};

/// Lines quoted on each side of a finding.
const QUOTED_AROUND: usize = 2;

/// A comment, on the text that was on screen when it was begun.
#[derive(Clone, Debug)]
pub struct NewComment {
    pub path: String,
    pub seen: std::sync::Arc<str>,
    pub lines: Range<usize>,
    pub quote: String,
}

/// Where each comment was last found, and in which version of its file.
#[derive(Default)]
pub(super) struct Placer(HashMap<Timestamp, (Option<Version>, Placed)>);

impl Placer {
    pub fn place_all(&mut self, contents: &Contents, state: &State, change: &Change) -> Vec<Placed> {
        let known = std::mem::take(&mut self.0);
        let place = |comment: &Comment| {
            let copy =
                || files::read(&state.review_store.copy_path(&comment.copy)).ok().and_then(|bytes| plain_text(&bytes));
            let path = present_path(change, &comment.path, copy);
            let version = change.listing.version(&path);
            let unmoved = known
                .get(&comment.at)
                .filter(|(then, placed)| *then == version && placed.comment == *comment && placed.path == path.text());
            let placed = unmoved.map(|(_, placed)| placed.clone()).unwrap_or_else(|| {
                let text =
                    version.and_then(|version| plain_text(&contents.on_disk(&path, version).ok()?)).unwrap_or_default();
                Placed::new(comment, &path.text(), &text, &line_edits(&copy().unwrap_or_default(), &text))
            });
            self.0.insert(comment.at, (version, placed.clone()));
            placed
        };
        state.review.comments.iter().map(place).collect()
    }
}

/// A file that is gone may have been renamed: since the base, or, if it was new, to one with the same content.
fn present_path(change: &Change, path: &str, copy: impl Fn() -> Option<String>) -> RawPath {
    let own = RawPath::new(path);
    if change.listing.version(&own).is_some() {
        return own;
    }
    let mut changes = change.files.iter().map(|file| &file.change);
    let renamed = changes.clone().find(|change| change.renamed_from.as_ref() == Some(&own));
    let same = || {
        let copy = copy().filter(|copy| !copy.is_empty())?;
        changes.find(|change| {
            change.before.is_none() && change.after.is_some_and(|version| version.holds(copy.as_bytes()))
        })
    };
    renamed.or_else(same).map_or(own.clone(), |change| change.path.clone())
}

impl Engine {
    /// Marks exactly the version that was on screen, or clears the mark.
    pub fn set_reviewed(&mut self, seen: &FileChange, is_reviewed: bool) -> Result<()> {
        let (state, path) = (self.state(), seen.path.text().into_owned());
        let text = self.reader()?.diff(seen, None).ok().flatten().filter(|_| is_reviewed).map(|diff| diff.new);
        self.invalidate(Dirty { paths: vec![seen.path.clone()], outside: false });
        ensure!(
            !is_reviewed || self.measured()?.1.listing.version(&seen.path) == seen.after,
            "{path} changed while you were reading it"
        );
        self.state = None;
        Ok(state.review_store.update(text.as_deref(), |review, copy| match is_reviewed {
            true => drop(review.marks.insert(path, Mark { version: review::version_name(seen.after), copy })),
            false => drop(review.marks.remove(&path)),
        })?)
    }

    pub fn add_comment(&mut self, NewComment { path, seen, lines, quote }: NewComment, text: String) -> Result<()> {
        ensure!(!text.is_empty(), "the comment is empty");
        let store = self.state().review_store.clone();
        self.state = None;
        Ok(store.update(Some(&seen), |review, copy| {
            review.comments.extend(copy.map(|copy| Comment {
                at: Timestamp::now(),
                path,
                copy,
                lines,
                quote,
                text,
                is_sent: false,
            }));
        })?)
    }

    /// An empty text deletes it. New words make it open again.
    pub fn reword_comment(&mut self, at: Timestamp, text: String) -> Result<()> {
        let store = self.state().review_store.clone();
        self.state = None;
        Ok(store.update(None, |review, _| {
            for comment in review.comments.iter_mut().filter(|comment| comment.at == at && comment.text != text) {
                (comment.text, comment.is_sent) = (text.clone(), false);
            }
            review.comments.retain(|comment| !comment.text.is_empty());
        })?)
    }

    /// Stores one batch for the agent, and gives its Markdown.
    pub fn send_back(&mut self, comments: &[Placed], findings: &[Standing]) -> Result<String> {
        ensure!(!comments.is_empty() || !findings.is_empty(), "nothing is ticked");
        let (state, reader) = (self.state(), self.reader()?);
        let points: Vec<_> =
            comments.iter().map(Placed::point).chain(findings.iter().map(|found| point(&reader, found))).collect();
        let batch = Batch::new(review::send_back(state.slug().as_str(), &points));
        batch.store(state.files(), &state.layout.writer()?)?;
        self.wrote(&state.layout);
        state.review_store.update(None, |review, _| {
            let sent =
                review.comments.iter_mut().filter(|comment| comments.iter().any(|placed| placed.comment == **comment));
            sent.for_each(|comment| comment.is_sent = true);
        })?;
        Ok(batch.markdown)
    }
}

fn point(reader: &Reader, found: &Standing) -> Point {
    let finding = &found.finding;
    let quote = finding.file.as_ref().zip(finding.line).and_then(|(path, line)| {
        let (text, first) = (reader.text(path).ok()??, (line as usize).saturating_sub(QUOTED_AROUND + 1));
        let lines = text.lines().take(line as usize + QUOTED_AROUND).skip(first);
        Some(lines.map(|line| &line[..line.floor_char_boundary(400)]).collect::<Vec<_>>().join("\n"))
    });
    let place = Some(found.place()).filter(|place| !place.is_empty()).unwrap_or_else(|| finding.scan.to_string());
    Point {
        place,
        quote: quote.unwrap_or_default(),
        text: format!("{} ({} {})", crate::base::text::one_line(&finding.message), finding.scan, finding.category.0),
    }
}
