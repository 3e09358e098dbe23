//! The parts of a report that our prompt adds to checks and a verdict: requirements, advisories, routes and a score.

use std::sync::LazyLock;

use regex::Regex;

use crate::hosts::report::wording::pattern;
use crate::project::markdown::{Document, Reading, label};
use crate::project::verifiers::{Coverage, Route};

static SCORE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?um)^[*_#\- ]*score[*_]*:[*_ ]*([0-9]{1,3})\b(?: */ *(\d+))?"));
static ROUTE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?um)^[*_\- ]*route[*_]*:[*_` ]*(\w+).*\n?"));
static COVERAGE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?u)(?:^|[:|—–]|\s-)\W*(not[ _-]implemented|out[ _-]of[ _-]scope|unmet|not met|partly met|unverified|met)\b",
    )
});

pub struct Extras<'a> {
    markdown: &'a str,
    document: Document<'a>,
}

impl<'a> Extras<'a> {
    pub fn of(markdown: &'a str) -> Self {
        Self { markdown, document: Document::new(markdown, Reading::Intended) }
    }

    pub fn score(&self) -> Option<u8> {
        let found = SCORE.captures_iter(self.markdown).last()?;
        let is_of_100 = found.get(2).is_none_or(|scale| scale.as_str() == "100");
        found[1].parse().ok().filter(|score| is_of_100 && *score <= 100)
    }

    pub fn advisories(&self) -> impl Iterator<Item = &'a str> {
        let lines = self.document.section(&["advisories"]).unwrap_or_default().iter();
        let items = lines.filter_map(|line| line.strip_prefix("- ").or(line.strip_prefix("* ")));
        items.map(str::trim).filter(|item| !matches!(label(item).as_str(), "none" | "n-a") && !SCORE.is_match(item))
    }

    /// What its list or table of requirements says of one, and on what evidence.
    pub fn coverage(&self, id: &str) -> Option<(Coverage, String)> {
        let lines = self.document.section(&["requirements", "requirement-coverage"])?;
        lines.iter().find_map(|line| {
            let line = line.replace(['*', '`'], "");
            let line = line.trim_start_matches(['-', '|', '[', ' ']);
            let rest = line.get(id.len()..).filter(|_| position_of(line, id) == Some(0))?;
            let found = COVERAGE.captures(rest)?;
            let coverage = label(&found[1].replace('_', " ")).replace('-', " ").parse().unwrap_or(Coverage::Unmet);
            let evidence = rest[found.get(0)?.end()..].trim_start_matches(['.', ',', ':', '|', '—', '–', '-', ' ']);
            Some((coverage, evidence.trim_end_matches(['|', ' ']).to_owned()))
        })
    }
}

/// A failed check's route, and its remarks without that line.
pub fn route(remarks: &str) -> (Route, String) {
    let route = match ROUTE.captures(remarks).map(|found| found[1].to_lowercase()).as_deref() {
        Some("cause") => Route::Cause,
        Some("direction") => Route::Direction,
        _ => Route::Plan,
    };
    (route, ROUTE.replace(remarks, "").trim().to_owned())
}

/// Where `text` has `id` as a whole word, in any case: `AC-1` is not in `AC-10` or `AC-1.2`.
pub fn position_of(text: &str, id: &str) -> Option<usize> {
    let (text, id) = (text.to_ascii_lowercase(), id.to_ascii_lowercase());
    let goes_on = |rest: &str| rest.strip_prefix(['-', '.', '_']).unwrap_or(rest).starts_with(char::is_alphanumeric);
    let is_whole = |at: &usize| !text[..*at].ends_with(char::is_alphanumeric) && !goes_on(&text[at + id.len()..]);
    text.match_indices(&id).map(|(at, _)| at).find(is_whole)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requirements_are_read_from_a_list_or_a_table() {
        let extras = Extras::of(concat!(
            "## Requirements\n- AC-10: unmet. See above\n- **AC-1** (limit is met): ✅ Met — check 2\n",
            "| `AC-2` | not implemented | no route |\n- AC-3: not met\n- AC-4: probably fine\n",
            "## Advisories\n- None.\n- Slow start\n\n**Score:** 85/100\n",
        ));
        assert_eq!(extras.coverage("AC-1"), Some((Coverage::Met, "check 2".into())));
        assert_eq!(extras.coverage("AC-2"), Some((Coverage::NotImplemented, "no route".into())));
        assert_eq!(extras.coverage("AC-3").unwrap().0, Coverage::Unmet);
        assert_eq!(extras.coverage("AC-4"), None);
        assert_eq!(extras.advisories().collect::<Vec<_>>(), ["Slow start"]);
        assert_eq!([extras.score(), Extras::of("Score: 8/10").score()], [Some(85), None]);
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]
        #[test]
        fn only_the_word_met_covers_a_requirement(id in "\\PC{1,6}", rest in "[^mM\n]{0,30}") {
            let report = format!("## Requirements\n- {id}{rest}\n");
            proptest::prop_assume!(!id.contains(['m', 'M']));
            proptest::prop_assert!(Extras::of(&report).coverage(&id).is_none_or(|said| said.0 != Coverage::Met));
        }
    }
}
