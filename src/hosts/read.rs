//! Reading one named file: any host's transcript, database or headless output, or a Markdown report.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Arc;

use super::claude::sessions;
use super::follow::nested;
use super::json::{Json, fields};
use super::launched;
use super::lines::Reader;
use super::log::Log;
use super::model::{Host, Run};
use super::opencode;
use super::opencode::database::{self, Database, Listing, Session, Start};
use super::report::Report;
use crate::base::fault::Fault;
use crate::base::{files, text};

/// How many lines are tried before a file is taken for no host's.
const LINES_TRIED: usize = 200;

#[derive(Clone, Debug)]
pub enum Document {
    /// The file's own run, then its sub-agents; of a database, every run, the newest first.
    /// Never empty. States are as written: nothing is `Gone`.
    Transcript(Vec<Arc<Run>>),
    Report(Report),
}

pub fn read(path: &Path) -> Result<Document, Fault> {
    let name = path.to_string_lossy();
    let unreadable = |error| Fault::unreadable(&*name, error);
    let (file, _) = files::open(path).map_err(unreadable)?;
    let transcript = |runs: Vec<Run>| Ok(Document::Transcript(nested(runs.into_iter().map(Arc::new).collect())));
    let mut magic = [0; 16];
    if file.read_exact_at(&mut magic, 0).is_ok() && magic == *b"SQLite format 3\0" {
        let runs = read_database(path)?;
        if !runs.is_empty() {
            return transcript(runs);
        }
    } else if let Some(host) = recognise(&file).map_err(unreadable)?.or(launched::host_of(path)) {
        let mut runs = read_lines(host, path).map_err(unreadable)?;
        runs.extend(runs.first().map(children).unwrap_or_default());
        return transcript(runs);
    }
    let bytes = files::read(path).map_err(unreadable)?;
    let markdown = text::decode(&bytes);
    if let Some(log) = opencode::export(path, &markdown) {
        return transcript(vec![log.snapshot()]);
    }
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
    #[serde(rename = "sessionID")]
    opencode_session,
    #[serde(rename = "agentId")]
    agent,
    #[serde(rename = "parentId")]
    pi_parent,
    message,
    payload,
    cwd,
});

fn recognise(file: &File) -> io::Result<Option<Host>> {
    for line in BufReader::new(file.take(8 * files::READ_LIMIT)).split(b'\n').take(LINES_TRIED) {
        let line = line?;
        let line = text::decode(&line);
        // A report may quote a record, but only after a heading or inside a fence.
        if line.starts_with(['#', '`']) {
            break;
        }
        let marks: Marks = Json(line.trim_end()).fields();
        return Ok(Some(match marks.kind.word() {
            "" => continue,
            "thread.started" | "turn.started" | "item.started" | "item.completed" => Host::Codex,
            "session_meta" | "event_msg" | "response_item" if marks.payload.is_set() => Host::Codex,
            "session" if marks.cwd.is_set() => Host::Pi,
            "message" if marks.pi_parent.is_set() => Host::Pi,
            _ if marks.opencode_session.is_set() => Host::Opencode,
            _ if marks.claude_session.or(marks.claude_stream).is_set() => Host::Claude,
            "user" if marks.agent.is_set() => Host::Pi,
            "user" | "assistant" if marks.message.is_set() => Host::Claude,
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
    let mut run = reader.log.snapshot();
    if host == Host::Claude {
        sessions::describe(&mut run);
    }
    Ok(std::iter::once(run).chain(reader.log.children.iter().map(Log::snapshot)).collect())
}

fn read_database(path: &Path) -> Result<Vec<Run>, Fault> {
    let database = Database::open(path)?;
    let read = |listing: &Listing| Session::new(&database, Start::First).read(&database, listing);
    database.sessions().and_then(|all| all.iter().map(read).collect()).map_err(|error| database::fault(path, error))
}

/// The sub-agents of `parent`. Codex and Pi keep them beside it, and only their heads say whose they are.
fn children(parent: &Run) -> Vec<Run> {
    let folder = match parent.host {
        Host::Claude => parent.source.with_extension("").join("subagents"),
        Host::Codex | Host::Pi => parent.source.with_file_name("."),
        Host::Opencode => return Vec::new(),
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<_> = entries.filter(|path| path.extension().is_some_and(|end| end == "jsonl")).collect();
    // Names start with the time, so a parent sorts before its children.
    paths.sort();
    let mut family = HashSet::from([parent.id.clone()]);
    paths.retain(|path| {
        let mut head = Reader::new(parent.host, path);
        parent.host == Host::Claude
            || (path.file_name() > parent.source.file_name()
                && files::open(path).and_then(|(file, _)| head.read_head(&file)).is_ok()
                && head.log.run.parent.is_some_and(|id| family.contains(&id))
                && family.insert(head.log.run.id))
    });
    paths.iter().filter_map(|path| read_lines(parent.host, path).ok()).flatten().collect()
}
