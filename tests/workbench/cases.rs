//! Small repositories with the right answer: recorded from AIOSON 1.60, or corrected where it is wrong.

use serde_json::Value;

use crate::support::{Project, files_under, fixture};

/// Sorted, with only the keys that the expected objects have.
fn projected(list: &Value, like: &Value) -> Vec<String> {
    let keys: Vec<_> = like[0].as_object().into_iter().flat_map(|object| object.keys()).collect();
    let own = list.as_array().unwrap().iter().filter(|item| item["owner"].is_null());
    let mut rows: Vec<_> =
        own.map(|item| Value::from_iter(keys.iter().map(|key| item[key].clone())).to_string()).collect();
    rows.sort();
    rows
}

fn check(folder: &str, cases: usize) {
    let expectations: Vec<_> =
        files_under(&fixture(folder)).into_iter().filter(|path| path.ends_with("expected.json")).collect();
    assert_eq!(expectations.len(), cases);
    for path in expectations {
        let expected: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        let words: Vec<_> = expected["args"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
        let (exit, answer) = Project::from_layers(path.parent().unwrap(), |text| text).ask(&words.join(" "));
        let case = path.display();
        assert_eq!(exit, expected["exit"], "{case}");
        for (key, right) in expected.as_object().unwrap() {
            match key.as_str() {
                "findings" | "agents" => assert_eq!(projected(&answer[key], right), projected(right, right), "{case}"),
                "accepted_debt" | "divergence" | "status" | "pending" | "state" | "acknowledged" | "source_hash" => {
                    assert_eq!(answer[key], *right, "{case}")
                }
                _ => {}
            }
        }
    }
}

#[test]
fn rules() {
    check("cases/rules", 17);
}

#[test]
fn audit() {
    check("cases/audit", 7);
}

#[test]
fn plan() {
    check("cases/plan", 6);
}

#[test]
fn drift() {
    check("cases/drift", 13);
    check("tea-shop", 1);
}

#[test]
fn decisions() {
    check("cases/decisions", 5);
}

#[test]
fn summary() {
    check("cases/summary", 6);
}
