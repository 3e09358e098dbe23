//! A comparison's tally, and the project's grade.

use super::listing;
use crate::base::clock;
use crate::judge::evidence::grade::{Grade, Quality};
use crate::judge::evidence::tallies::Compared;
use crate::tui::action::Action;
use crate::tui::pages::Detail;
use crate::tui::pages::sheet::Sheet;
use crate::tui::phrase::{Phrase, plain, say};
use crate::tui::theme::Role;
use crate::tui::views::Context;

pub fn comparison(context: &Context, compared: &Compared, width: usize) -> Detail {
    let mut sheet = Sheet::new(width);
    sheet.text(Role::Strong, &compared.outcome()).gap().field("When", clock::ago(compared.at, context.now));
    for (label, value) in compared.figures() {
        sheet.field(label, value);
    }
    for criterion in &compared.tally.criteria {
        sheet.heading(&criterion.headline()).text(Role::Text, &criterion.lines().join("\n"));
        for (judge, judgment) in compared.judgments.iter().filter(|(_, judgment)| judgment.criterion == criterion.name)
        {
            let is_flip = judgment.reversed.as_ref().is_some_and(|reversed| *reversed != judgment.preferred);
            let said =
                if is_flip { "flipped with the order".to_owned() } else { format!("prefers {}", judgment.preferred) };
            let reason =
                if is_flip || judgment.reason.is_empty() { String::new() } else { format!(": {}", judgment.reason) };
            sheet.hang(
                say(Role::Faint, "· "),
                say(Role::Faint, format!("{judge} ({}) {said}{reason}", judgment.provenance)),
            );
        }
    }
    Detail::new(say(Role::Strong, compared.title()), sheet)
}

pub fn quality(grade: &Grade) -> Phrase {
    let role = match grade.quality {
        Quality::Unknown => Role::Faint,
        Quality::Shaky => Role::Bad,
        Quality::Decent => Role::Warning,
        Quality::Strong => Role::Good,
    };
    say(role, grade.label())
}

pub fn grade(context: &Context, grade: &Grade, width: usize) -> Detail {
    let mut sheet = Sheet::new(width);
    sheet.styled_field("Grade", quality(grade).on(Role::Strong)).field("Confidence", grade.confidence.word());
    match grade.scores.last() {
        Some(_) if grade.scores.len() == 1 => &mut sheet,
        Some(last) => {
            let line = say(Role::Accent, grade.trend_line(width.saturating_sub(26)));
            sheet.styled_field("Trend", line.and(Role::Faint, format!("  latest {last}")))
        }
        None => sheet
            .gap()
            .text(Role::Text, &format!("It needs a scored review. Press {} to give one.", context.key(Action::Score))),
    };
    let terms = grade.evidence.iter().map(|term| {
        (
            say(if term.points < 0.0 { Role::Bad } else { Role::Good }, format!("{:>+6}  ", term.points)),
            plain(&term.what),
        )
    });
    listing(&mut sheet, "Evidence", terms);
    listing(&mut sheet, "Gaps", grade.gaps.iter().map(|gap| (say(Role::Faint, "○ "), plain(&gap.what))));
    Detail::new(say(Role::Strong, "Project grade"), sheet)
}
