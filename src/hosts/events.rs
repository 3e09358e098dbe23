//! A list of events whose clones share storage, so that an append copies one chunk at most.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::model::{Event, EventId};

const CHUNK: usize = 128;

/// In order of id.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Events {
    /// None is empty, and all but the last are full.
    chunks: Vec<Arc<Vec<Event>>>,
}

impl PartialEq for Events {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.chunks.iter().zip(&other.chunks).all(|(a, b)| Arc::ptr_eq(a, b) || a == b)
    }
}

impl Events {
    pub fn len(&self) -> usize {
        self.chunks.last().map_or(0, |last| (self.chunks.len() - 1) * CHUNK + last.len())
    }

    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    pub fn get(&self, index: usize) -> Option<&Event> {
        self.chunks.get(index / CHUNK)?.get(index % CHUNK)
    }

    pub fn last(&self) -> Option<&Event> {
        self.chunks.last()?.last()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Event> {
        self.chunks.iter().flat_map(|chunk| chunk.iter())
    }

    /// The index of the event with this id, or else of the first one after it.
    pub fn position(&self, id: EventId) -> usize {
        let chunk = self.chunks.partition_point(|chunk| chunk.last().is_some_and(|event| event.id < id));
        self.chunks
            .get(chunk)
            .map_or(self.len(), |events| chunk * CHUNK + events.partition_point(|event| event.id < id))
    }

    pub fn find(&self, id: EventId) -> Option<&Event> {
        self.get(self.position(id)).filter(|event| event.id == id)
    }

    pub(super) fn get_mut(&mut self, index: usize) -> Option<&mut Event> {
        Arc::make_mut(self.chunks.get_mut(index / CHUNK)?).get_mut(index % CHUNK)
    }

    pub(super) fn push(&mut self, event: Event) {
        match self.chunks.last_mut().filter(|last| last.len() < CHUNK) {
            Some(last) => Arc::make_mut(last).push(event),
            None => self.chunks.push(Arc::new(vec![event])),
        }
    }
}
