//! A feature's decision checkpoint: the questions that agents raise and people answer.

use color_eyre::eyre::{Result, bail};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::features::{FeatureFiles, Slug};
use super::layout::parse_json;
use super::markdown::label;
use super::shared_file::json_text;
use crate::base::clock;
use crate::base::digest::Digest;
use crate::base::fault::Fault;
use crate::base::keyword::keywords;

keywords! {
    #[derive(Default)]
    pub enum Class { #[default] Blocking = "blocking-decision", Inferable = "required-inferable", Optional = "optional-contextual" }
}

keywords! {
    #[derive(Default)]
    pub enum Status { #[default] Pending = "pending", Included = "included", Deferred = "deferred", Rejected = "rejected" }
}

/// What is asked. An answer holds for exactly this.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    pub id: String,
    #[serde(default)]
    pub classification: Class,
    #[serde(default, deserialize_with = "or_empty")]
    pub question: String,
    pub evidence: String,
    pub omission_consequence: String,
    pub recommendation: String,
    #[serde(default, deserialize_with = "or_empty")]
    pub options: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decision {
    #[serde(flatten)]
    pub asked: Question,
    #[serde(default)]
    pub status: Status,
    pub raised_by: Option<String>,
    #[serde(default, deserialize_with = "clock::lenient")]
    pub raised_at: Option<Timestamp>,
    #[serde(default, deserialize_with = "clock::lenient")]
    pub updated_at: Option<Timestamp>,
    pub resolution: Option<Resolution>,
    #[serde(default)]
    pub superseded_resolutions: Vec<Resolution>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resolution {
    pub choice: String,
    pub by: Option<String>,
    #[serde(default, deserialize_with = "clock::lenient")]
    pub at: Option<Timestamp>,
}

fn or_empty<'de, D: serde::Deserializer<'de>, T: Deserialize<'de> + Default>(deserializer: D) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

impl Question {
    pub fn digest(&self) -> Digest {
        let parts = [&self.id, &self.question, &self.evidence, &self.omission_consequence, &self.recommendation];
        Digest::of(parts.into_iter().chain(&self.options).map(String::as_str).chain([self.classification.word()]))
    }

    /// The answers to offer, and which is recommended. A recommendation that names no option is an answer itself.
    pub fn answers(&self) -> (Vec<String>, usize) {
        let words = |text: &str| format!("-{}-", label(text));
        let advice = words(&self.recommendation);
        let is_negated = |before: &str| {
            ["not", "no", "never", "don", "avoid", "without", "nao", "sem"]
                .iter()
                .any(|word| before.split('-').any(|said| said == *word))
        };
        let is_named = |option: &String| {
            words(option) != "--" && advice.find(&words(option)).is_some_and(|at| !is_negated(&advice[..at]))
        };
        let named: Vec<_> =
            self.options.iter().enumerate().filter(|(_, option)| is_named(option)).map(|(at, _)| at).collect();
        let exact =
            self.options.iter().position(|option| option.trim().eq_ignore_ascii_case(self.recommendation.trim()));
        match (exact, &named[..]) {
            (Some(at), _) | (None, &[at]) => (self.options.clone(), at),
            _ => (std::iter::once(&self.recommendation).chain(&self.options).cloned().collect(), 0),
        }
    }

    /// Older files have no question, only the evidence.
    pub fn title(&self) -> &str {
        if self.question.trim().is_empty() { &self.evidence } else { &self.question }
    }
}

impl Decision {
    pub fn is_pending(&self) -> bool {
        self.status == Status::Pending
    }

    pub fn blocks(&self) -> bool {
        self.is_pending() && self.asked.classification == Class::Blocking
    }

    pub fn choice(&self) -> Option<&str> {
        self.resolution.as_ref().map(|resolution| resolution.choice.as_str())
    }
}

pub fn path(files: FeatureFiles) -> String {
    files.in_dossier("decision-checkpoint.json")
}

pub fn load(files: FeatureFiles) -> Result<Vec<Decision>, Fault> {
    let path = path(files);
    files.layout.read_text(&path)?.map_or(Ok(Vec::new()), |text| parse(&path, &text))
}

pub fn parse(path: &str, text: &str) -> Result<Vec<Decision>, Fault> {
    #[derive(Deserialize)]
    struct File {
        items: Vec<Decision>,
    }
    let items = parse_json::<File>(path, text)?.items;
    let mut ids = std::collections::HashSet::new();
    match items.iter().find(|item| !ids.insert(&item.asked.id)) {
        Some(repeated) => Err(Fault::malformed(path, format!("lists {} twice", repeated.asked.id))),
        None => Ok(items),
    }
}

/// A checkpoint being edited. It stays raw JSON so that unknown keys and their order survive.
pub struct Checkpoint {
    file: Value,
    decisions: Vec<Decision>,
    path: String,
}

impl Checkpoint {
    pub fn open(path: &str, slug: &Slug, text: Option<&str>) -> Result<Self, Fault> {
        let empty = json!({"schema_version": "feature-decision-checkpoint/v1", "feature_slug": slug, "status": "clear", "items": []});
        let file = text.map_or(Ok(empty), |text| parse_json::<Map<_, _>>(path, text).map(Value::Object))?;
        Ok(Self { file, decisions: text.map_or(Ok(Vec::new()), |text| parse(path, text))?, path: path.to_owned() })
    }

    pub fn get(&self, id: &str) -> Option<&Decision> {
        self.decisions.iter().find(|decision| decision.asked.id == id)
    }

    /// Adds the question, or updates a known id. An answer to a different question no longer holds.
    pub fn raise(&mut self, asked: &Question, raised_by: Option<&str>) -> Result<()> {
        if self.get(&asked.id).is_some_and(|known| known.asked == *asked) {
            return Ok(());
        }
        let now = clock::now_text();
        self.edit(&asked.id, |item| {
            let is_new = item.is_empty();
            supersede(item);
            item.extend(object(json!(asked)));
            item.insert("status".into(), json!(Status::Pending));
            if is_new {
                item.extend(object(json!({"owner": "human", "raised_by": raised_by, "raised_at": now})));
            }
            item.insert("updated_at".into(), json!(now));
        })
    }

    pub fn resolve(&mut self, id: &str, status: Status, choice: &str, by: &str, at: &str) -> Result<()> {
        if choice.trim().is_empty() {
            bail!("the answer is empty");
        }
        self.edit(id, |item| {
            supersede(item);
            item.extend(object(json!({"status": status, "resolution": {"choice": choice, "by": by, "at": at}})));
        })
    }

    pub fn reopen(&mut self, id: &str) -> Result<()> {
        self.edit(id, |item| {
            supersede(item);
            item.insert("status".into(), json!(Status::Pending));
        })
    }

    pub fn into_text(mut self) -> String {
        self.file["status"] = json!(if self.decisions.iter().any(Decision::blocks) { "pending" } else { "clear" });
        json_text(&self.file)
    }

    fn edit(&mut self, id: &str, change: impl FnOnce(&mut Map<String, Value>)) -> Result<()> {
        let at = self.decisions.iter().position(|decision| decision.asked.id == id);
        let items = self.file["items"].as_array_mut().expect("it parsed as a list of items");
        let at = at.unwrap_or_else(|| {
            items.push(json!({}));
            items.len() - 1
        });
        change(items[at].as_object_mut().expect("each item parsed as an object"));
        self.decisions = parse(&self.path, &self.file.to_string())?;
        Ok(())
    }
}

/// Moves an item's answer, if it has one, into its history.
fn supersede(item: &mut Map<String, Value>) {
    let Some(Value::Object(mut answer)) = item.shift_remove("resolution") else { return };
    answer.extend(object(json!({"answered": item.get("question"), "superseded_at": clock::now_text()})));
    if let Value::Array(history) = item.entry("superseded_resolutions").or_insert(json!([])) {
        history.push(Value::Object(answer));
    }
}

fn object(value: Value) -> Map<String, Value> {
    if let Value::Object(object) = value { object } else { Map::new() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn recommended(recommendation: &str, options: &[&str]) -> String {
        let asked: Question = serde_json::from_value(json!({
            "id": "D", "evidence": "e", "omission_consequence": "c", "recommendation": recommendation, "options": options,
        }))
        .unwrap();
        let (answers, at) = asked.answers();
        answers[at].clone()
    }

    #[test]
    fn an_option_is_recommended_only_when_the_advice_plainly_names_it() {
        assert_eq!(recommended("Discount the goods only", &["whole order", "Goods only"]), "Goods only");
        assert_eq!(recommended("No stacking", &["stacking", "no stacking"]), "no stacking");
        for unclear in ["Do not stack codes", "One code, or stack codes later", "Ask finance"] {
            assert_eq!(recommended(unclear, &["one code", "stack codes"]), unclear);
        }
    }
}
