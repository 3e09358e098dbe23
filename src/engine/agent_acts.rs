//! The writes that anyone may make, an agent included: raising a decision and writing the summary.

use color_eyre::eyre::{Result, bail, ensure};

use super::Engine;
use super::requests::raised_here;
use crate::base::digest::Digest;
use crate::judge::owner_summary;
use crate::project::decisions::{self, Checkpoint, Question};
use crate::project::markdown::FrontMatter;
use crate::project::shared_file::json_text;
use crate::project::summary::{Freshness, WrittenMark};

impl Engine {
    pub fn raise_decision(&mut self, asked: &Question, raised_by: Option<&str>) -> Result<()> {
        let state = self.state();
        let (files, path) = (state.files(), decisions::path(state.files()));
        let writer = state.layout.writer()?;
        let raised = writer.update(&path, |text| {
            let mut checkpoint = Checkpoint::open(&path, files.slug, text)?;
            if checkpoint.get(&asked.id).is_some_and(|known| known.asked == *asked) {
                return Ok(None);
            }
            checkpoint.raise(asked, raised_by)?;
            checkpoint.get(&asked.id).map(|decision| raised_here(files).keep(decision)).transpose()?;
            Ok(Some(checkpoint.into_text()))
        });
        self.wrote(&state.layout);
        raised
    }

    /// Says what was done. A summary that still describes everything is left alone.
    pub fn write_summary(&mut self) -> Result<String> {
        self.state = None;
        let (facts, change) = self.measured()?;
        let state = &facts.state;
        let (feature, summary) = (&state.feature, &state.feature.summary);
        ensure!(
            !feature.feature.archived || !feature.feature.is_closed(),
            "{} is archived, and its files stay as they were",
            state.slug()
        );
        let Some(source_hash) = &summary.source_hash else {
            let cause = feature.requests.unreadable.iter().chain(&state.faults).next();
            bail!("the summary cannot be written: {}", cause.map(ToString::to_string).unwrap_or_default());
        };
        ensure!(
            !summary.carried.has_unlisted_gaps,
            "AIOSON found more gaps than its summary lists, so only AIOSON can rewrite it"
        );
        if summary.freshness == Freshness::Current && owner_summary::moved(state, &change) == Default::default() {
            return Ok("The summary is already current".to_owned());
        }
        let text = summary.rewritten(
            state.slug().as_str(),
            source_hash,
            &crate::base::redact::redact(&owner_summary::body(&facts, &change)),
        );
        let mark = WrittenMark { version: 1, body: Digest::of([FrontMatter::of(&text).body]), code: change.mark() };
        let writer = state.layout.writer()?;
        writer.write(&WrittenMark::path(state.files()), &json_text(&mark))?;
        let written = writer.update(&summary.path, |now| {
            ensure!(now == summary.text.as_deref(), "{} changed meanwhile; try again", summary.path);
            Ok(Some(text.clone()))
        });
        self.wrote(&state.layout);
        written.map(|()| format!("Wrote {}", summary.path))
    }
}
