//! One finding, with the code that it is about.

use super::sheet::Sheet;
use super::{Detail, evidence};
use crate::git::RawPath;
use crate::judge::standing::Standing;
use crate::scan::finding::Scan;
use crate::tui::documents::Wanted;
use crate::tui::phrase::say;
use crate::tui::theme::Role;
use crate::tui::views::{Context, marks};

const LINES_BEFORE: usize = 3;
const LINES_AFTER: usize = 120;

pub fn page(context: &Context, found: &Standing, width: usize) -> Option<Detail> {
    let (finding, mut sheet) = (&found.finding, Sheet::new(width));
    sheet.hang(marks::finding(found), say(Role::Strong, &finding.message));
    let effect = match finding.scan {
        _ if !found.blocking => "does not block",
        Scan::Tamper => "blocks release",
        _ => "blocks dev",
    };
    sheet
        .field("Kind", format!("{} · {} · {effect}", finding.category.0, finding.severity))
        .field("Origin", origin(context, found))
        .field("Accepted by", found.accepted.as_deref().unwrap_or_default());
    for document in context.state.rules.set.declaring(finding).iter().filter(|_| finding.key.is_some()) {
        sheet.styled_field(
            "Rule",
            say(Role::Text, &document.name)
                .and(Role::Faint, format!("  {}", document.summary))
                .clipped(width.saturating_sub(13)),
        );
    }
    match (&finding.file, finding.line) {
        (Some(path), line) if finding.scan == Scan::Tamper || line.is_none() => {
            evidence::diff_of(&mut sheet, context, path, line.unwrap_or(1))?
        }
        (Some(path), Some(line)) => {
            let version = context.change().and_then(|change| change.listing.version(&RawPath::new(path)));
            match context.documents.get(Wanted::File(path.clone(), version))? {
                Ok(document) => sheet.gap().excerpt(&document.new, line as usize, LINES_BEFORE, LINES_AFTER),
                Err(why) => sheet.gap().text(Role::Faint, &why),
            };
        }
        _ => {}
    }
    let title = Some(found.place()).filter(|place| !place.is_empty()).unwrap_or_else(|| finding.scan.to_string());
    Some(Detail::new(say(Role::Strong, title), sheet))
}

fn origin(context: &Context, found: &Standing) -> String {
    let growth = found
        .grew_from
        .zip(found.finding.size)
        .map(|(was, now)| format!("; it grew from {was} to {now} lines"))
        .unwrap_or_default();
    match found.finding.owner {
        Some(stage) => format!("a gap that the {stage} stage must fix"),
        None if found.finding.category.0.starts_with("openspec_") => "held to OpenSpec's format".to_owned(),
        None if found.finding.scan == Scan::Drift => {
            format!("measured against {}", context.state.feature.spec.plan.path)
        }
        None if found.is_stale => "imported before this file's last edit; run the tool and import it again".to_owned(),
        None if found.finding.scan == Scan::Imported => "imported from another tool".to_owned(),
        None if found.is_debt && found.introduced => {
            "introduced by this change, and accepted as debt by the baseline".to_owned()
        }
        None if found.is_debt => format!("accepted as debt by the baseline{growth}"),
        None if found.introduced => "introduced by this change".to_owned(),
        None => format!("there before this change{growth}"),
    }
}
