//! The lines of AIOSON's own wording that enter the hash. They can only be read back from its summary.

use serde::Deserialize;

use crate::base::fault::Fault;
use crate::project::features::FeatureFiles;
use crate::project::markdown::FrontMatter;

const GAP_HEADINGS: [&str; 2] = ["## Gaps the tools found", "## Lacunas que as ferramentas encontraram"];
const VISUAL_HEADINGS: [&str; 2] = ["## Visual quality", "## Qualidade visual"];
const GLOSSARY: &str = "skills/process/decision-presentation/references/jargon-map.pt-BR.yaml";

#[derive(Clone, Debug, Default)]
pub struct Carried {
    pub gaps: Vec<String>,
    /// AIOSON lists 20 gaps and counts the rest, so the hash cannot be recomputed.
    pub has_unlisted_gaps: bool,
    pub(super) visual: Option<Visual>,
    /// The summary's body with glossary translations undone.
    pub plain_body: String,
}

#[derive(Clone, Debug)]
pub(super) struct Visual {
    pub summary: Option<String>,
    pub implementation: Option<String>,
}

impl Carried {
    pub(super) fn read(files: FeatureFiles, body: &str) -> Result<Self, Fault> {
        let glossary = if body.is_empty() { Vec::new() } else { glossary(files)? };
        let plain_body = glossary
            .iter()
            .rev()
            .fold(body.to_owned(), |body, (term, translation)| body.replace(&format!("{translation} ({term})"), term));
        let mut gaps: Vec<_> = lines_under(&plain_body, &GAP_HEADINGS)
            .filter_map(|line| line.strip_prefix("- "))
            .map(str::to_owned)
            .collect();
        let has_unlisted_gaps = gaps.pop_if(|last| last.starts_with("… +")).is_some();

        let exists = |path: String| files.layout.exists(&path);
        let (measured, compared) =
            (exists(files.in_dossier("visual-evidence.json")), exists(files.in_dossier("visual-implementation.json")));
        let lines: Vec<_> =
            lines_under(&plain_body, &VISUAL_HEADINGS).map(|line| line.strip_prefix("- ").unwrap_or(line)).collect();
        let visual = (measured || compared || exists(files.in_briefing("prototype.html"))).then(|| Visual {
            summary: lines.first().filter(|_| measured).map(|line| line.trim_end_matches(" (stale)").to_owned()),
            implementation: lines
                .get(1)
                .filter(|_| compared)
                .and_then(|line| line.split(" — REGRESSED").next())
                .map(str::to_owned),
        });
        Ok(Self { gaps, has_unlisted_gaps, visual, plain_body })
    }

    /// The sections that a rewritten summary must keep for its hash to hold.
    pub fn sections(&self) -> String {
        let mut text = String::new();
        if let Some(Visual { summary, implementation }) =
            self.visual.as_ref().filter(|visual| visual.summary.is_some() || visual.implementation.is_some())
        {
            let second = implementation.as_ref().map(|line| format!("- {line}\n")).unwrap_or_default();
            text += &format!(
                "{}\n\n- {}\n{second}\n",
                VISUAL_HEADINGS[0],
                summary.as_deref().unwrap_or("The prototype was not measured.")
            );
        }
        if !self.gaps.is_empty() {
            let lines: String = self.gaps.iter().map(|gap| format!("- {gap}\n")).collect();
            text += &format!("{}\n\n{lines}\n", GAP_HEADINGS[0]);
        }
        text
    }
}

/// The lines that are not blank under the last of these headings.
fn lines_under<'body>(body: &'body str, headings: &[&str]) -> impl Iterator<Item = &'body str> + use<'body> {
    let lines: Vec<_> = body.lines().map(str::trim_end).collect();
    let start = lines.iter().rposition(|line| headings.contains(line)).map_or(lines.len(), |at| at + 1);
    lines.into_iter().skip(start).take_while(|line| !line.starts_with("## ")).filter(|line| !line.is_empty())
}

/// Each term with its translation, in file order, if the project speaks Portuguese.
fn glossary(files: FeatureFiles) -> Result<Vec<(String, String)>, Fault> {
    #[derive(Deserialize)]
    struct Glossary {
        terms: serde_json::Map<String, serde_json::Value>,
    }
    let layout = files.layout;
    let context = layout.read_text(&layout.context_path("project.context.md"))?.unwrap_or_default();
    let front = FrontMatter::of(&context);
    let language = front.get("interaction_language").or(front.get("conversation_language"));
    let path = layout.state_path(GLOSSARY);
    let is_portuguese = language.is_some_and(|language| language.eq_ignore_ascii_case("pt-BR"));
    let Some(text) = is_portuguese.then(|| layout.read_text(&path)).transpose()?.flatten() else {
        return Ok(Vec::new());
    };
    let glossary: Glossary =
        serde_saphyr::from_str(&text).map_err(|_| Fault::malformed(path, "is not a YAML map of `terms`"))?;
    let translated =
        |(term, entry): (String, serde_json::Value)| Some((term, entry["translation"].as_str()?.to_owned()));
    Ok(glossary.terms.into_iter().filter_map(translated).collect())
}
