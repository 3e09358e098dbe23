//! Reading one named file: any host's transcript or headless output, or a Markdown report.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use super::claude::sessions;
use super::follow::nested;
use super::json::{Json, fields};
use super::lines::Reader;
use super::model::{Host, Run};
use super::report::Report;
use crate::base::fault::Fault;
use crate::base::{files, text};

/// How many lines are tried before a file is taken for no host's.
const LINES_TRIED: usize = 200;

#[derive(Clone, Debug)]
pub enum Document {
    /// The file's own run, then its sub-agents. Never empty. States are as written: nothing is `Gone`.
    Transcript(Vec<Arc<Run>>),
    Report(Report),
}

pub fn read(path: &Path) -> Result<Document, Fault> {
    let name = path.to_string_lossy();
    let unreadable = |error| Fault::unreadable(&*name, error);
    let (file, _) = files::open(path).map_err(unreadable)?;
    if let Some(host) = recognise(&file).map_err(unreadable)? {
        let mut runs = read_lines(host, path).map_err(unreadable)?;
        if host == Host::Claude {
            runs.extend(claude_children(path));
        }
        return Ok(Document::Transcript(nested(runs.into_iter().map(Arc::new).collect())));
    }
    let bytes = files::read(path).map_err(unreadable)?;
    let markdown = text::decode(&bytes);
    let is_named_json = path.extension().is_some_and(|extension| extension == "jsonl" || extension == "json");
    if is_named_json || markdown.trim_start().starts_with('{') || markdown.contains('\0') {
        let remedy = "Name a transcript of Claude Code, Codex, opencode or Pi, or a Markdown report.";
        return Err(Fault::new(name, "holds no record of a known agent host", remedy));
    }
    Ok(Document::Report(Report::parse(&markdown)))
}

fields!(Marks {
    #[serde(rename = "type")]
    kind,
    #[serde(rename = "sessionId")]
    claude_session,
    #[serde(rename = "session_id")]
    claude_stream,
    message,
});

fn recognise(file: &File) -> io::Result<Option<Host>> {
    for line in BufReader::new(file.take(8 * files::READ_LIMIT)).split(b'\n').take(LINES_TRIED) {
        let line = line?;
        let line = text::decode(&line);
        // A report may quote a record, but only after a heading or inside a fence.
        if line.starts_with(['#', '`']) {
            break;
        }
        let marks: Marks = Json(line.trim()).fields();
        return Ok(Some(match marks.kind.word() {
            "user" | "assistant" if marks.message.is_set() => Host::Claude,
            kind if !kind.is_empty() && marks.claude_session.or(marks.claude_stream).is_set() => Host::Claude,
            _ => continue,
        }));
    }
    Ok(None)
}

fn read_lines(host: Host, path: &Path) -> io::Result<Vec<Run>> {
    let (file, _) = files::open(path)?;
    let mut reader = Reader::new(host, path);
    reader.read(&file, u64::MAX)?;
    reader.finish(&file)?;
    let mut runs = reader.log.snapshot();
    if host == Host::Claude {
        runs.iter_mut().take(1).for_each(sessions::describe);
    }
    Ok(runs)
}

fn claude_children(session: &Path) -> Vec<Run> {
    let entries = fs::read_dir(session.with_extension("").join("subagents")).into_iter().flatten().flatten();
    let paths = entries.map(|entry| entry.path()).filter(|path| path.extension().is_some_and(|end| end == "jsonl"));
    paths.filter_map(|path| read_lines(Host::Claude, &path).ok()).flatten().collect()
}
