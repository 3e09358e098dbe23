//! Indexing transcripts in the background, between the questions put to the index.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};

use crate::base::fault::Fault;
use crate::engine::open_index;
use crate::hosts::search::Hit;
use crate::judge::agents::Agents;

const HITS: usize = 200;

pub struct Found {
    pub hits: Vec<Hit>,
    /// Some transcripts are not in the index yet.
    pub is_partial: bool,
}

/// One asked of a partial index is answered again when the index is whole.
pub(super) type Question = (String, Box<dyn Fn(Result<Found, Fault>) + Send>);

pub(super) enum Note {
    Agents(Arc<Agents>),
    Ask(Question),
}

pub(super) fn start(path: PathBuf) -> Sender<Note> {
    let (sender, notes) = mpsc::channel();
    std::thread::spawn(move || {
        let (mut index, mut runs, mut question, mut is_behind) = (None, Vec::new(), None::<Question>, false);
        loop {
            let first = if is_behind { None } else { Some(notes.recv()) };
            if matches!(first, Some(Err(_))) {
                return;
            }
            let mut was_asked = false;
            for note in first.into_iter().flatten().chain(notes.try_iter()) {
                match note {
                    Note::Agents(agents) => {
                        (runs, is_behind) = (agents.runs().cloned().collect(), agents.runs().next().is_some())
                    }
                    Note::Ask(newest) => (question, was_asked) = (Some(newest), true),
                }
            }
            if !is_behind && question.is_none() {
                continue;
            }
            // A question is answered at once from what is there, and indexing goes on afterwards.
            let index = index.get_or_insert_with(|| open_index(&path));
            if is_behind && !was_asked {
                is_behind = index.as_mut().is_ok_and(|index| index.update(&runs).is_ok_and(|left| left > 0));
            }
            if let Some((typed, answer)) = question.as_ref().filter(|_| was_asked || !is_behind) {
                let hits = index.as_ref().map_err(Fault::clone).and_then(|index| index.search(typed, HITS));
                answer(hits.map(|hits| Found { hits, is_partial: is_behind }));
            }
            question.take_if(|_| !is_behind);
        }
    });
    sender
}
