//! One changed file, as the detectors that compare its two sides see it.

use crate::git::Edit;

#[derive(Clone, Copy, Debug)]
pub struct Delta<'a> {
    /// For a deleted file, where it was.
    pub path: &'a str,
    pub renamed_from: Option<&'a str>,
    /// `None` for an added file.
    pub old: Option<Side<'a>>,
    /// `None` for a deleted file.
    pub new: Option<Side<'a>>,
    /// Empty unless both sides that exist are text.
    pub edits: &'a [Edit],
}

#[derive(Clone, Copy, Debug)]
pub struct Side<'a> {
    /// Empty for a file that is too large to read.
    pub bytes: &'a [u8],
    /// With LF line ends. `None` for a binary or oversized file, a link or a submodule.
    pub text: Option<&'a str>,
    /// git's: `0o100644`, `0o100755`, `0o120000` for a link, `0o160000` for a submodule.
    pub mode: u32,
}
