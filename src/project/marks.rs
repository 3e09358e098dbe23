//! The changed files as they were when evidence was made, kept so that stale evidence can say what changed.

use serde::{Deserialize, Serialize};

use super::Layout;
use super::records::read_versioned;
use super::shared_file::json_text;
use super::summary::CodeMark;
use crate::base::digest::Digest;
use crate::base::fault::Fault;

#[derive(Serialize, Deserialize)]
struct Kept {
    version: u32,
    code: CodeMark,
}

pub fn path(layout: &Layout, change: &Digest) -> String {
    layout.state_path(&format!("local/marks/{}.json", change.short()))
}

pub fn keep(layout: &Layout, change: &Digest, code: CodeMark) -> Result<(), Fault> {
    layout.writer()?.write(&path(layout, change), &json_text(&Kept { version: 1, code }))
}

/// It only explains, so one that is gone or damaged is no fault.
pub fn load(layout: &Layout, change: &Digest) -> Option<CodeMark> {
    let path = Some(path(layout, change)).filter(|path| layout.is_file(path))?;
    read_versioned::<Kept>(&layout.root.join(path)).ok()?.map(|kept| kept.code)
}
