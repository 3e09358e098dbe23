//! Ignoring the files that a check writes, so that they no longer void it.

use color_eyre::eyre::{Result, bail, ensure};

use super::Engine;
use crate::base::text::listed;
use crate::git::RawPath;
use crate::judge::facts::Facts;

impl Engine {
    /// Adds to `.gitignore` the untracked files that changed while a void check ran.
    pub fn ignore_written(&mut self, paths: &[String]) -> Result<String> {
        let (Facts { state, .. }, change) = self.measured()?;
        ensure!(!paths.is_empty(), "no check is void, so there is nothing to ignore");
        let (tracked, untracked): (Vec<_>, Vec<_>) =
            paths.iter().partition(|path| change.listing.is_tracked(&RawPath::new(path)));
        if untracked.is_empty() {
            bail!(
                "git tracks {}, so it cannot be ignored; `git rm --cached` it, or keep the check from writing it",
                listed(&tracked)
            );
        }
        let lines: Vec<_> = untracked.iter().map(|path| ignore_line(path)).collect();
        state.layout.writer()?.update(".gitignore", |text| {
            let text = text.unwrap_or_default();
            let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
            let new = lines.iter().filter(|line| !text.lines().any(|old| old == *line));
            let new: String = new.map(|line| format!("{line}{ending}")).collect();
            let gap = if text.is_empty() || text.ends_with('\n') { "" } else { ending };
            Ok((!new.is_empty()).then(|| format!("{text}{gap}{new}")))
        })?;
        self.measured_afresh()?;
        let rest =
            if tracked.is_empty() { String::new() } else { format!(" Git tracks {}, which stays.", listed(&tracked)) };
        Ok(format!("Added {} to .gitignore; run the check again.{rest}", listed(&untracked)))
    }
}

/// Matches exactly this path.
fn ignore_line(path: &str) -> String {
    let escaped =
        |c: char| if "\\*?[ ".contains(c) { format!("\\{c}") } else { c.to_string().replace(['\n', '\r'], "?") };
    format!("/{}", path.chars().map(escaped).collect::<String>())
}
