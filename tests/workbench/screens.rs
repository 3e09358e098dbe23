//! Each view and the main dialogs, at both sizes.

use crate::support::Project;

#[test]
fn the_screens_are_as_recorded() {
    let shop = Project::tea_shop();
    let steps = [
        ("inbox", "", "Wrapped orders"),
        ("answer", "\r", "Answer DEC-02"),
        ("changes", "\x032/charge.js\r", "percent = 0"),
        ("checks", "3jjjj", "Delivers     CAP-code-charge"),
        ("transcripts", "4", "AC-code-01"),
        ("findings", "5", "capability_delivery_files_missing"),
        ("summary", "6", "Executive summary"),
        ("verdict", "7", "for the agent"),
    ];
    for (columns, rows) in [(140, 40), (80, 24)] {
        let mut screen = shop.open_sized((columns, rows));
        for (name, keys, then) in steps {
            screen
                .press(keys, then)
                .wait_for(if name == "answer" { "cancel" } else { "quit" })
                .wait_without("Enter keeps it");
            insta::assert_snapshot!(format!("{name}-{columns}x{rows}"), screen.text());
        }
    }
}
