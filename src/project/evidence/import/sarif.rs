//! SARIF 2.1, as linters and security scanners write it.

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::{Analysis, MOST_FINDINGS, Parsed, limit, name};
use crate::project::evidence::{Alert, Level};

/// On the scale of CVSS.
const HIGH_SECURITY_SEVERITY: f64 = 7.0;

/// Each alert's file is as the tool named it, which may be an absolute path.
pub(super) fn read(log: Value) -> Parsed<Vec<Analysis>> {
    if let Some(version) = log["version"].as_str().filter(|version| !version.starts_with("2.")) {
        return Err(format!("is SARIF {version}, and only 2.1 is read"));
    }
    let runs = list(&log["runs"]);
    limit(runs.iter().map(|run| list(&run["results"]).len()).sum(), MOST_FINDINGS, "results")?;
    if runs.is_empty() {
        return Err("has no run".to_owned());
    }
    let analysis = |run: &Value| {
        let tool = name(run["tool"]["driver"]["name"].as_str().ok_or("has a run that names no tool")?);
        // Importing it would clear the tool's earlier findings as if they had been fixed.
        let has_failed = list(&run["invocations"]).iter().any(|call| call["executionSuccessful"] == false);
        if !run["results"].is_array() || (has_failed && list(&run["results"]).is_empty()) {
            return Err(format!("says that {tool} did not complete its analysis"));
        }
        let alerts = list(&run["results"]).iter().filter(|result| is_problem(result)).map(|result| alert(run, result));
        Ok(Analysis { tool, alerts: alerts.collect() })
    };
    runs.iter().map(analysis).collect()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn at<'a>(values: &'a Value, index: &Value) -> &'a Value {
    index.as_u64().map_or(&Value::Null, |index| &values[index as usize])
}

fn is_problem(result: &Value) -> bool {
    let holds = |suppression: &Value| matches!(suppression["status"].as_str(), None | Some("accepted"));
    !matches!(result["kind"].as_str(), Some("pass" | "notApplicable" | "informational"))
        && result["baselineState"] != "absent"
        && !list(&result["suppressions"]).iter().any(holds)
}

fn alert(run: &Value, result: &Value) -> Alert {
    let (tool, id) = (&run["tool"], result["ruleId"].as_str().or(result["rule"]["id"].as_str()));
    let mut rules =
        [&tool["driver"]].into_iter().chain(list(&tool["extensions"])).flat_map(|part| list(&part["rules"]));
    let rule = rules.find(|rule| id.is_some() && rule["id"].as_str() == id);
    let rule = rule.unwrap_or(at(&tool["driver"]["rules"], &result["ruleIndex"]));
    let security = &rule["properties"]["security-severity"];
    let security = security.as_f64().or_else(|| security.as_str()?.parse().ok());
    let level = match result["level"].as_str().or(rule["defaultConfiguration"]["level"].as_str()) {
        _ if security >= Some(HIGH_SECURITY_SEVERITY) => Level::Error,
        Some("none") => Level::Note,
        level => level.and_then(|level| level.parse().ok()).unwrap_or(Level::Warning),
    };
    let place = &result["locations"][0]["physicalLocation"];
    let artifact = &place["artifactLocation"];
    let uri = artifact["uri"].as_str().or(at(&run["artifacts"], &artifact["index"])["location"]["uri"].as_str());
    let root = artifact["uriBaseId"].as_str().and_then(|base| run["originalUriBaseIds"][base]["uri"].as_str());
    Alert {
        rule: name(id.or(rule["id"].as_str()).unwrap_or_default()),
        level,
        message: message(&result["message"], rule),
        file: uri
            .map(|uri| path(root.filter(|_| !uri.starts_with('/') && !uri.contains(':')).unwrap_or_default(), uri)),
        line: place["region"]["startLine"].as_u64().and_then(|line| line.try_into().ok()).filter(|line| *line > 0),
        blob: None,
    }
}

fn message(message: &Value, rule: &Value) -> String {
    let listed = message["id"].as_str().and_then(|id| rule["messageStrings"][id]["text"].as_str());
    let text =
        message["text"].as_str().or(listed).or(rule["shortDescription"]["text"].as_str()).unwrap_or("no message");
    let arguments = list(&message["arguments"]).iter().filter_map(Value::as_str).enumerate();
    arguments.fold(name(text), |text, (at, argument)| name(&text.replace(&format!("{{{at}}}"), argument)))
}

fn path(root: &str, uri: &str) -> String {
    let whole = format!("{root}{uri}");
    let path = percent_decode_str(whole.strip_prefix("file://").or(whole.strip_prefix("file:")).unwrap_or(&whole));
    path.decode_utf8_lossy().replace('\\', "/")
}
