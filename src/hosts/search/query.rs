//! From typed text to hits.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::Serialize;

use crate::base::text::fold;
use crate::hosts::model::{EventId, RunId};

/// Marks around matches. Indexed text is inert, so it never holds them itself.
const OPEN: char = '\u{1}';
const CLOSE: char = '\u{2}';
const MOST_TERMS: usize = 16;
const SHORTEST_PREFIX: usize = 3;
const MOST_COMPLETIONS: usize = 64;
const FEW_PASSAGES: usize = 100;
const CONTEXT_BEFORE: usize = 60;
const CONTEXT_AFTER: usize = 140;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Hit {
    pub run: RunId,
    /// Open it by `Events::position`: a command that ended long after it began may be filed under its end.
    pub event: EventId,
    /// Whether the match is in a call's output and not in the event's body.
    pub is_output: bool,
    /// The line of the first match in that text, from 1.
    pub line: usize,
    pub at: Timestamp,
    /// Part of that line, inert and redacted.
    pub snippet: String,
    /// Byte ranges of `snippet`.
    pub matches: Vec<Range<usize>>,
}

pub fn search(index: &Connection, typed: &str, limit: usize) -> rusqlite::Result<Vec<Hit>> {
    let typed = typed.replace(char::is_control, " ");
    let terms = typed
        .split('"')
        .enumerate()
        .flat_map(|(number, piece)| if number % 2 == 1 { vec![piece] } else { piece.split_whitespace().collect() });
    let terms: Vec<_> = terms.filter(|term| term.contains(char::is_alphanumeric)).take(MOST_TERMS).collect();
    let Some((last, whole)) = terms.split_last() else { return Ok(Vec::new()) };
    // Quoted, a term is only ever words, never an operator.
    let whole: String = whole.iter().map(|term| format!("\"{term}\" AND ")).collect();
    let mut hits = matching(index, &format!("{whole}\"{last}\""), limit)?;
    let unfinished = &typed[typed.trim_end_matches(char::is_alphanumeric).len()..];
    if let Some(lead) = last.strip_suffix(unfinished)
        && hits.len() < limit
        && unfinished.chars().count() >= SHORTEST_PREFIX
    {
        // A prefix query reads every occurrence before it gives the first, while named words stop at the limit.
        let start = unfinished.to_lowercase();
        let mut words = completions(index, &start)?;
        // Searching for the rest again costs as much as the whole query did.
        if let Some(rest) = whole.strip_suffix(" AND ").filter(|_| words.len() == MOST_COMPLETIONS) {
            words = completions_beside(index, rest, &start)?.unwrap_or(words);
        }
        let spellings: Vec<_> = words.iter().map(|word| format!("\"{lead}{word}\"")).collect();
        if !words.is_empty() {
            hits.extend(matching(index, &format!("{whole}({})", spellings.join(" OR ")), limit)?);
        }
        if hits.len() < limit && (words.len() == MOST_COMPLETIONS || !unfinished.is_ascii()) {
            hits.extend(matching(index, &format!("{whole}\"{last}\"*"), limit)?);
        }
    }
    let mut seen = HashSet::new();
    hits.retain(|hit| seen.insert((hit.run.clone(), hit.event, hit.is_output)));
    hits.truncate(limit);
    hits.sort_by_key(|hit| Reverse(hit.at));
    Ok(hits)
}

/// The first longer words of the index that start so. Only ASCII is sure to be spelled there as it is here.
fn completions(index: &Connection, start: &str) -> rusqlite::Result<Vec<String>> {
    index.execute_batch("CREATE VIRTUAL TABLE IF NOT EXISTS temp.vocabulary USING fts5vocab(main, words, instance)")?;
    let mut first_from = index.prepare_cached("SELECT term FROM vocabulary WHERE term >= ? LIMIT 1")?;
    let mut words = Vec::new();
    while words.len() < MOST_COMPLETIONS {
        let just_after = format!("{} ", words.last().map_or(start, String::as_str));
        match first_from.query_row([just_after], |row| row.get::<_, String>(0)).optional()? {
            Some(word) if word.starts_with(start) => words.push(word),
            _ => break,
        }
    }
    Ok(words)
}

/// The same, from only the passages that `rest` finds. `None` if those are too many to read.
fn completions_beside(index: &Connection, rest: &str, start: &str) -> rusqlite::Result<Option<Vec<String>>> {
    let mut statement = index.prepare_cached("SELECT text FROM words WHERE words MATCH ? LIMIT ?")?;
    let texts = statement.query_map(params![rest, FEW_PASSAGES as i64], |row| row.get(0))?;
    let texts: Vec<_> = texts.map(|text| text.map(|text: String| fold(&text))).collect::<Result<_, _>>()?;
    let words = texts.iter().flat_map(|text| text.split(|c: char| !c.is_alphanumeric()));
    let longer: BTreeSet<_> = words.filter(|word| word.len() > start.len() && word.starts_with(start)).collect();
    Ok((texts.len() < FEW_PASSAGES).then(|| longer.into_iter().take(MOST_COMPLETIONS).map(str::to_owned).collect()))
}

fn matching(index: &Connection, query: &str, limit: usize) -> rusqlite::Result<Vec<Hit>> {
    // Ranking would score every match; rowid order stops at the limit.
    let mut statement = index.prepare_cached(
        "SELECT runs.name, event, is_output, line, at, highlight(words, 0, char(1), char(2))
         FROM words JOIN passages ON passages.id = words.rowid JOIN runs ON runs.id = passages.run
         WHERE words MATCH ? ORDER BY words.rowid DESC LIMIT ?",
    )?;
    statement.query_map(params![query, i64::try_from(limit).unwrap_or(i64::MAX)], hit)?.collect()
}

fn hit(row: &Row<'_>) -> rusqlite::Result<Hit> {
    let marked: String = row.get(5)?;
    let (before, after) = marked.split_at(marked.find(OPEN).unwrap_or(0));
    let lead = before.rsplit('\n').next().unwrap_or_default().trim_start();
    let rest = after.lines().next().unwrap_or_default();
    let (from, to) =
        (lead.ceil_char_boundary(lead.len().saturating_sub(CONTEXT_BEFORE)), rest.floor_char_boundary(CONTEXT_AFTER));
    let mut snippet = format!("{}{}", if from > 0 { "…" } else { "" }, &lead[from..]);
    let mut matches = Vec::new();
    for piece in rest[..to].split(OPEN).skip(1) {
        let (matched, between) = piece.split_once(CLOSE).unwrap_or((piece, ""));
        matches.push(snippet.len()..snippet.len() + matched.len());
        snippet.extend([matched, between]);
    }
    snippet.extend((to < rest.len()).then_some('…'));
    Ok(Hit {
        run: row.get::<_, String>(0)?.into(),
        event: EventId(row.get::<_, i64>(1)?.cast_unsigned()),
        is_output: row.get(2)?,
        line: row.get::<_, u32>(3)? as usize + before.matches('\n').count(),
        at: Timestamp::from_millisecond(row.get(4)?).unwrap_or_default(),
        snippet,
        matches,
    })
}
