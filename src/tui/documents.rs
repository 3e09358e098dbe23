//! File contents for the detail panes, read and highlighted off the drawing thread. The newest request wins.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::highlight::{Highlighter, Stretches};
use super::phrase::Phrase;
use super::theme::Role;
use crate::engine::{FileDiff, Reader};
use crate::git::{Edit, FileChange, Version};

const KEPT: usize = 6;
/// Most files arrive within this, which spares the eye a blank frame.
const BRIEF_WAIT: Duration = Duration::from_millis(4);
const COLOUR_UPDATES: Duration = Duration::from_millis(60);

#[derive(Clone, Debug, PartialEq)]
pub enum Wanted {
    /// Against the base, or against a reviewed copy.
    Diff(FileChange, Option<std::path::PathBuf>),
    /// The version only tells one content of the path from the next.
    File(String, Option<Version>),
}

#[derive(Default)]
pub struct Side {
    text: String,
    starts: Vec<usize>,
    colours: Vec<OnceLock<Stretches>>,
}

#[derive(Default)]
pub struct Document {
    pub old: Side,
    pub new: Side,
    pub edits: Vec<Edit>,
    is_doubtful: bool,
}

/// The document, or why there is nothing to show.
pub type Loaded = Result<Arc<Document>, String>;

pub struct Documents {
    requests: Sender<Wanted>,
    arrivals: Receiver<(Wanted, Loaded)>,
    to_colour: Sender<(String, Arc<Document>)>,
    shelf: RefCell<Shelf>,
}

#[derive(Default)]
struct Shelf {
    loaded: VecDeque<(Wanted, Loaded)>,
    requested: Option<Wanted>,
    being_coloured: Option<Wanted>,
}

impl Side {
    fn new(text: String) -> Self {
        let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
        let starts: Vec<_> = std::iter::once(0).chain(ends).filter(|start| *start < text.len()).collect();
        Self { colours: starts.iter().map(|_| OnceLock::new()).collect(), starts, text }
    }

    pub fn line_count(&self) -> usize {
        self.starts.len()
    }

    pub fn line(&self, at: usize) -> &str {
        self.whole_line(at).trim_end_matches('\n')
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn lines(&self, lines: std::ops::Range<usize>) -> String {
        lines.filter(|at| *at < self.line_count()).map(|at| self.whole_line(at)).collect()
    }

    fn whole_line(&self, at: usize) -> &str {
        &self.text[self.starts[at]..self.starts.get(at + 1).copied().unwrap_or(self.text.len())]
    }

    /// At most `limit` bytes of a line, in colour as far as that is known yet.
    pub fn phrase(&self, at: usize, limit: usize) -> Phrase {
        let line = &self.line(at)[..self.line(at).floor_char_boundary(limit)];
        let (mut phrase, mut start) = (Phrase::default(), 0);
        for (end, role) in self.colours[at].get().into_iter().flatten() {
            let end = line.len().min(*end as usize);
            phrase = phrase.and(*role, &line[std::mem::replace(&mut start, end)..end]);
        }
        phrase.and(Role::Text, &line[start..])
    }
}

impl Documents {
    pub fn start(reader: Reader, wake: impl Fn() + Clone + Send + 'static) -> Self {
        let ((requests, wanted), (arrived, arrivals), (to_colour, uncoloured)) =
            (mpsc::channel(), mpsc::channel(), mpsc::channel());
        let wake_for_colours = wake.clone();
        std::thread::spawn(move || {
            while let Some(wanted) = newest::<Wanted>(&wanted) {
                let loaded = load(&reader, &wanted);
                arrived.send((wanted, loaded)).ok();
                wake();
            }
        });
        std::thread::spawn(move || colour_all(&uncoloured, wake_for_colours));
        Self { requests, arrivals, to_colour, shelf: RefCell::default() }
    }

    /// What was read in the middle of a save must not stand for its version later.
    pub fn forget_doubtful(&self) {
        let Shelf { loaded, being_coloured, .. } = &mut *self.shelf.borrow_mut();
        loaded.retain(|(_, loaded)| loaded.as_ref().is_ok_and(|document| !document.is_doubtful));
        being_coloured.take_if(|wanted| loaded.iter().all(|(kept, _)| kept != wanted));
    }

    /// `None` while it is on its way; the screen is woken when it has come.
    pub fn get(&self, wanted: Wanted) -> Option<Loaded> {
        let shelf = &mut *self.shelf.borrow_mut();
        shelf.loaded.extend(self.arrivals.try_iter());
        let find = |loaded: &VecDeque<(Wanted, Loaded)>| loaded.iter().position(|(known, _)| *known == wanted);
        if find(&shelf.loaded).is_none() && shelf.requested.replace(wanted.clone()).as_ref() != Some(&wanted) {
            self.requests.send(wanted.clone()).ok();
            shelf.loaded.extend(self.arrivals.recv_timeout(BRIEF_WAIT));
        }
        let (wanted, loaded) = shelf.loaded.remove(find(&shelf.loaded)?)?;
        shelf.requested = None;
        if let Ok(document) = &loaded
            && shelf.being_coloured.replace(wanted.clone()).as_ref() != Some(&wanted)
        {
            let path = match &wanted {
                Wanted::Diff(change, _) => change.path.text().into_owned(),
                Wanted::File(path, _) => path.clone(),
            };
            self.to_colour.send((path, Arc::clone(document))).ok();
        }
        shelf.loaded.push_back((wanted, loaded.clone()));
        shelf.loaded.drain(..shelf.loaded.len().saturating_sub(KEPT));
        Some(loaded)
    }
}

fn newest<T>(requests: &Receiver<T>) -> Option<T> {
    let first = requests.recv().ok()?;
    Some(requests.try_iter().last().unwrap_or(first))
}

fn load(reader: &Reader, wanted: &Wanted) -> Loaded {
    let read = match wanted {
        Wanted::Diff(change, copy) => reader.diff(change, copy.as_deref()),
        Wanted::File(path, version) => reader.file(path, *version),
    };
    let FileDiff { old, new, edits, is_doubtful } =
        read.map_err(|fault| format!("The file {}.", fault.cause))?.ok_or("A binary file.")?;
    Ok(Arc::new(Document { old: Side::new(old), new: Side::new(new), edits, is_doubtful }))
}

fn colour_all(requests: &Receiver<(String, Arc<Document>)>, wake: impl Fn()) {
    let mut interruption = None;
    while let Some((path, document)) = interruption.take().or_else(|| newest(requests)) {
        // Of the old side only removed lines are shown, so it ends with the last of them.
        let old_lines = document.edits.iter().rfind(|edit| !edit.old.is_empty()).map_or(0, |edit| edit.old.end);
        let sides = [(&document.new, document.new.line_count()), (&document.old, old_lines)];
        let unfinished =
            sides.into_iter().filter(|(side, lines)| *lines > 0 && side.colours[lines - 1].get().is_none());
        let mut jobs: Vec<_> =
            unfinished.filter_map(|(side, lines)| Some((side, lines, Highlighter::for_path(&path)?))).collect();
        let mut shown = Instant::now();
        for at in 0..jobs.iter().map(|job| job.1).max().unwrap_or(0) {
            for (side, _, highlighter) in jobs.iter_mut().filter(|job| at < job.1) {
                side.colours[at].set(highlighter.line(side.whole_line(at))).ok();
            }
            interruption = requests.try_iter().last();
            if interruption.is_some() {
                break;
            }
            if shown.elapsed() > COLOUR_UPDATES {
                shown = Instant::now();
                wake();
            }
        }
        if !jobs.is_empty() {
            wake();
        }
    }
}
