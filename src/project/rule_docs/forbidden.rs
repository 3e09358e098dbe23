//! The structural patterns that a document forbids. AIOSON ignores these keys.

use super::front_matter::FrontMatter;
use crate::base::fault::Fault;

/// As written. `scan::rules` compiles it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Forbidden {
    pub patterns: Vec<String>,
    pub languages: Vec<String>,
    /// None means every file.
    pub paths: Vec<String>,
    pub except: Vec<String>,
    pub message: Option<String>,
}

impl Forbidden {
    pub(super) fn read(path: &str, front: &FrontMatter) -> Result<Option<Self>, Fault> {
        let (patterns, languages) = (front.code("forbid"), front.words("forbid_language"));
        let remedy = "Put a pattern after `forbid:`, or one on each line below it after `- `.";
        match patterns {
            None if languages.is_empty() => Ok(None),
            Some(patterns) if !patterns.is_empty() => Ok(Some(Self {
                patterns,
                languages: languages.iter().map(|language| language.to_lowercase()).collect(),
                paths: front.words("forbid_paths"),
                except: front.words("forbid_except"),
                message: front.scalar("forbid_message"),
            })),
            _ => Err(Fault::new(path, "forbids no pattern", remedy)),
        }
    }

    /// Whether this finds all that `other` does, going by what is written.
    pub fn covers(&self, other: &Self) -> bool {
        let has_all = |these: &[String], those: &[String]| those.iter().all(|item| these.contains(item));
        has_all(&self.patterns, &other.patterns)
            && has_all(&self.languages, &other.languages)
            && has_all(&other.except, &self.except)
            && (self.paths.is_empty() || (!other.paths.is_empty() && has_all(&self.paths, &other.paths)))
    }
}
