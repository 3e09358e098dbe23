//! `evidence add`: other tools' reports become records. One bad file imports nothing.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use color_eyre::eyre::{Result, ensure};
use jiff::Timestamp;

use crate::base::fault::Fault;
use crate::base::text::count;
use crate::base::{files, text};
use crate::engine::{Engine, Person};
use crate::git::RawPath;
use crate::judge::evidence::edited_after;
use crate::judge::facts::{Change, Facts};
use crate::project::evidence::import::{self, Report};
use crate::project::evidence::{Alert, Candidate, Comparison, Evidence, Judgment, Results};
use crate::project::records::{Deed, Provenance};
use crate::project::terms::Seal;

impl Engine {
    /// One line for each record made. What a file calls `human` counts as that only if a person vouches for it.
    pub fn import(&mut self, paths: &[PathBuf], voucher: Option<Person>) -> Result<Vec<String>> {
        let (facts, seal) = self.sealed()?;
        let (mut all, change) = (Vec::new(), facts.change.as_deref().expect("what has a seal has a change"));
        for path in paths.iter().collect::<BTreeSet<_>>() {
            let source = shown(&facts.state.layout.root, path);
            let (reports, edited) = (read(&source, path)?, edited_since(&facts, change, path));
            for report in reports {
                match report {
                    Report::Analysis(mut analysis) => {
                        analysis
                            .alerts
                            .iter_mut()
                            .for_each(|alert| place(alert, &facts.state.layout.root, change, &edited));
                        merge(&mut all, Evidence::Analysis(analysis));
                    }
                    Report::Results(results) => {
                        let seal = edited.is_empty().then(|| seal.clone());
                        merge(&mut all, Evidence::Results(Results { source: source.clone(), seal, ..*results }));
                    }
                    Report::Responses(responses) => all.push(Evidence::Responses { seal: seal.clone(), responses }),
                    Report::Judgments(judgments) => all.push(comparison(&seal, &source, judgments)),
                }
            }
        }
        let is_opinion = |evidence: &Evidence| matches!(evidence, Evidence::Responses { .. } | Evidence::Comparison(_));
        ensure!(voucher.is_none() || all.iter().any(is_opinion), "only responses and judgments can be vouched for");
        let record = |evidence: Evidence| self.record_import(voucher.filter(|_| is_opinion(&evidence)), evidence);
        all.into_iter().map(record).collect()
    }

    pub(super) fn record_import(&mut self, voucher: Option<Person>, mut evidence: Evidence) -> Result<String> {
        if let Evidence::Results(results @ Results { doubt: None, .. }) = &mut evidence
            && results.names().next().is_none()
        {
            results.doubt = Some("no test ran".to_owned());
        }
        let done = describe(&evidence, voucher.is_some());
        self.record(voucher, Deed::Evidence { evidence })?;
        Ok(done)
    }
}

fn read(source: &str, path: &Path) -> Result<Vec<Report>, Fault> {
    let bytes = files::read(path).map_err(|error| {
        Fault::new(source, format!("cannot be read ({error})"), "Name the report files themselves.")
    })?;
    import::read(source, &text::decode(&bytes))
}

/// Project-relative, or else only its name: a record may be committed, and should not tell of the person's folders.
fn shown(root: &Path, path: &Path) -> String {
    let inside = path.canonicalize().ok().and_then(|real| Some(real.strip_prefix(root).ok()?.to_owned()));
    inside.as_deref().or(path.file_name().map(Path::new)).unwrap_or(path).to_string_lossy().into_owned()
}

/// The changed files that were edited after the report was written. Other reports are not code.
fn edited_since<'a>(facts: &'a Facts, change: &'a Change, report: &Path) -> BTreeSet<&'a str> {
    let written = report.metadata().and_then(|file| file.modified()).ok().and_then(|time| time.try_into().ok());
    let newer = edited_after(change, written.unwrap_or(Timestamp::MIN));
    newer.filter(|path| read(path, &facts.state.layout.root.join(path)).is_err()).collect()
}

/// The files of one import are one run, so that a pass in one never hides a failure in another.
fn merge(all: &mut Vec<Evidence>, new: Evidence) {
    for known in all.iter_mut() {
        match (known, &new) {
            (Evidence::Results(known), Evidence::Results(new)) if known.is_part_with(new) => {
                if !known.source.ends_with(MORE) {
                    known.source += MORE;
                }
                return known.absorb(new.clone());
            }
            (Evidence::Analysis(known), Evidence::Analysis(new)) if known.tool == new.tool => {
                return known.alerts.extend_from_slice(&new.alerts);
            }
            _ => {}
        }
    }
    all.push(new);
}

const MORE: &str = " and others";

/// The report may come from another checkout, so the longest end of its path that is a project file is taken.
fn place(alert: &mut Alert, root: &Path, change: &Change, edited: &BTreeSet<&str>) {
    let Some(stated) = alert.file.take() else { return };
    let path =
        Path::new(&stated).strip_prefix(root).map_or(stated.as_str(), |inside| inside.to_str().unwrap_or_default());
    let path = path.trim_start_matches("./");
    let is_foreign = path.starts_with(['/', '.']) || path.contains(':');
    let ends = path.match_indices('/').map(|(at, _)| &path[at + 1..]).filter(|_| is_foreign);
    let found = [path].into_iter().chain(ends).find_map(|end| Some((end, change.listing.version(&RawPath::new(end))?)));
    match found {
        Some((path, version)) => {
            alert.blob = (!edited.contains(path)).then(|| version.id.to_string());
            alert.file = Some(path.to_owned());
        }
        None => {
            let line = alert.line.take().map(|line| format!(":{line}")).unwrap_or_default();
            alert.message = format!("{}{line} {}", path.rsplit('/').next().unwrap_or_default(), alert.message);
        }
    }
}

fn comparison(seal: &Seal, source: &str, judgments: Vec<Judgment>) -> Evidence {
    let names: BTreeSet<_> = judgments.iter().flat_map(|one| [Some(&one.a), one.b.as_ref()]).flatten().collect();
    let candidate = |name: &String| Candidate { name: name.clone(), content: None, is_failing: false };
    let candidates = names.into_iter().map(candidate).collect();
    Evidence::Comparison(Comparison { seal: seal.clone(), candidates, judge: source.to_owned(), judgments })
}

fn describe(evidence: &Evidence, is_vouched: bool) -> String {
    let opinions = |noun: &str, stated: Vec<Provenance>| {
        let claimed = stated.iter().filter(|stated| **stated == Provenance::Human && !is_vouched).count();
        let caveat = format!("; {claimed} said to be human count as imported, unless a person vouches for them");
        format!("{}{}", count(stated.len(), noun), if claimed > 0 { &caveat } else { "" })
    };
    match evidence {
        Evidence::Results(results) => {
            let doubt = results.doubt.as_ref().map(|doubt| format!("; inconclusive: {doubt}")).unwrap_or_default();
            let stale = if results.seal.is_none() { "; stale: the code was edited after it ran" } else { "" };
            format!("{}: {}{doubt}{stale}", results.title(), results.tally())
        }
        Evidence::Analysis(analysis) => format!("{}: {}", analysis.tool, count(analysis.alerts.len(), "finding")),
        Evidence::Responses { responses, .. } => {
            opinions("response", responses.iter().map(|one| one.provenance).collect())
        }
        Evidence::Comparison(all) => opinions("judgment", all.judgments.iter().map(|one| one.provenance).collect()),
        _ => String::new(),
    }
}
