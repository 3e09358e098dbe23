//! Which settings of lint, type, test and coverage tools decide how strict they are, and in which direction.

use super::settings::Setting;
use crate::scan::tamper::wildcard::fits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dial {
    /// A number that must be reached.
    Floor,
    /// A number that must not be passed.
    Ceiling,
    /// Stricter when true.
    Guard,
    /// Laxer when true.
    Loophole,
    /// Error, warning or off.
    Level,
    /// Paths or rules that are left out.
    Exclusions,
    /// Paths or rules that are checked.
    Inclusions,
}

/// Keys are spelt in lower case without punctuation. `*` stands for any beginning or ending.
const DIALS: [(Dial, &str); 6] = [
    (Dial::Floor, "failunder minimumcoverage* mincoverage minimum coveredratio minmsi mincoveredmsi"),
    (
        Dial::Ceiling,
        "maxwarnings maxcomplexity maxlinelength maxargs maxbranches maxstatements maxlocals maxreturns maxissues \
         mincomplexity errorlevel retries retry reruns cognitivecomplexitythreshold toomany*",
    ),
    (
        Dial::Guard,
        "strict* *strict noimplicit* nounused* nounchecked* nofallthrough* noemitonerror exactoptional* \
         useunknownincatch* checkjs disallow* warnreturnany warnunused* warnredundant* warnunreachable checkuntypeddefs \
         *warningsaserrors failon* failsonerror haltonfailure abortonerror forbidonly checkcoverage collectcoverage \
         enablenetanalyzers enforcecodestyleinbuild",
    ),
    (
        Dial::Loophole,
        "ignoreerrors ignoremissingimports ignorebuilderrors ignoreduringbuilds ignorefailures testfailureignore \
         passwithnotests dangerouslyignoreunhandlederrors skiptests skipits maventestskip maventestfailureignore \
         informational nocheck allowuntyped* allowunreachablecode suppressimplicit* disableall disabledbydefault exitzero",
    ),
    (
        Dial::Exclusions,
        "ignore ignores extendignore *perfileignores ignorepatterns ignorepaths globalignores *pathignorepatterns \
         testignore exclude excludes extendexclude excludelines excludealso excludedirs excludefiles excluderules \
         excludepaths excludepattern excludetestsmatching excluded omit disable disabledrules disableerrorcode skips \
         skipdirs skipfiles norecursedirs nowarn warningsnotaserrors ignoreerrors ignoredmodules collectignore* \
         sonarexclusions sonarcoverageexclusions",
    ),
    (
        Dial::Inclusions,
        "select extendselect enable enableerrorcode testpaths testmatch testregex pythonfiles specpattern include \
         collectcoveragefrom extends optinrules warningsaserrors",
    ),
];

pub fn normal(key: &str) -> String {
    key.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

pub fn number(value: &str) -> Option<f64> {
    value.trim_end_matches('%').parse().ok().filter(|number: &f64| number.is_finite())
}

pub fn switch(value: &str) -> Option<bool> {
    match value.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

pub fn level(value: &str) -> Option<u8> {
    match value.to_ascii_lowercase().as_str() {
        "off" | "allow" | "none" | "silent" | "ignore" | "false" | "disable" | "0" => Some(0),
        "warn" | "warning" | "info" | "suggestion" | "basic" | "1" => Some(1),
        "error" | "deny" | "forbid" | "true" | "enable" | "strict" | "2" => Some(2),
        _ => None,
    }
}

impl Dial {
    /// `file` is the file's name in lower case.
    pub fn of(setting: &Setting, file: &str) -> Option<Self> {
        let path: Vec<_> = setting.path.iter().map(|key| normal(key)).collect();
        let (key, parents) = path.split_last()?;
        let under = |patterns| parents.iter().any(|parent| fits(patterns, parent));
        let just_under = |patterns| parents.last().is_some_and(|parent| fits(patterns, parent));
        let (is_number, is_switch) = (number(&setting.value).is_some(), switch(&setting.value).is_some());
        let is_coverage = under("*coverage* *threshold* nyc c8") || fits("*nycrc* *c8rc* *codecov*", file);
        let is_rule = just_under("rules")
            || (under("lints") && (just_under("rust clippy rustdoc") || key == "level"))
            || (file.starts_with("biome") && under("rules"))
            || fits("dotnetdiagnostic* typecheckingmode nullable", key)
            || (key.starts_with("report") && (under("*pyright") || file.starts_with("pyright")));
        let is_enabled = fits("enabled active", key) && (under("linter *test*") || fits("*rubocop* detekt*", file));

        if is_rule {
            return level(&setting.value).map(|_| Self::Level);
        }
        if is_number && is_coverage && fits("lines branches functions statements target line branch", key) {
            return Some(Self::Floor);
        }
        if is_number && key == "level" && file.starts_with("phpstan") {
            return Some(Self::Floor);
        }
        if is_number && key == "max" && (under("rules") || file.contains("rubocop")) {
            return Some(Self::Ceiling);
        }
        if is_switch && is_enabled {
            return Some(Self::Level);
        }
        if is_switch && file == "cargo.toml" && fits("test doctest autotests", key) {
            return Some(Self::Guard);
        }
        if just_under("*perfileignores excluderules") {
            return Some(Self::Exclusions);
        }
        let suits = |dial| match dial {
            Self::Floor | Self::Ceiling => is_number,
            Self::Guard | Self::Loophole => is_switch,
            _ => !is_switch && !under("rules"),
        };
        DIALS.iter().find(|(dial, keys)| suits(*dial) && fits(keys, key)).map(|(dial, _)| *dial)
    }
}
