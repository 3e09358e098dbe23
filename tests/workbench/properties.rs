//! The state folder's parsers and stores, on generated input.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use signoff::git::line_edits;
use signoff::judge::review::Placed;
use signoff::project::decisions::{self, Checkpoint, Class, Question, Status};
use signoff::project::markdown::{Cell, Document, FrontMatter, Reading, TableShape};
use signoff::project::review::Comment;
use signoff::project::spec::paths_in;

const SHAPE: TableShape<2> = TableShape { name: "Plan", section: &["plan"], columns: [&["cap"], &["files"]] };

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_table_reads_back_whatever_its_cells_and_line_ends(rows in prop::collection::vec(["[a-zé`*|,( ]{0,9}"; 2], 0..5), end in "\r?\n") {
        let written = rows.iter().map(|[cap, files]| format!("| {} | x | {} |{end}", files.replace('|', "\\|"), cap.replace('|', "\\|")));
        let text = format!("## 2. PLAN{end}{end}| Files | Note | CAP |{end}|---|:---:|---|{end}{}", written.collect::<String>());
        let table = Document::new(&text, Reading::Intended).table(&SHAPE).unwrap();
        prop_assert_eq!(table.rows, rows.iter().map(|row| row.clone().map(|cell| Cell(cell.trim().to_owned()))).collect::<Vec<_>>());
    }

    #[test]
    fn planned_paths_are_never_empty_or_patterns(cell in "([a-c./é*?`(), ;:\\\\]|<br>|create:|\\(new\\)){0,20}") {
        for planned in paths_in(&Cell(cell), &|_| false) {
            prop_assert!(!planned.path.is_empty() && !planned.path.contains(['*', '?', '`', '\\']));
        }
    }

    #[test]
    fn setting_a_key_changes_nothing_else(text in "(---\r?\n|[ab]: [a-c\"]{0,3}\r?\n|é|\n){0,8}", value in "[a-z:\"\n -]{0,9}") {
        let (before, written) = (FrontMatter::of(&text), FrontMatter::of(&text).with(&[("a", &value)]));
        let (after, expected) = (FrontMatter::of(&written), signoff::base::text::one_line(&value));
        prop_assert_eq!((after.get("a").unwrap_or_default(), after.get("b"), after.body), (expected.as_str(), before.get("b"), before.body));
    }

    #[test]
    fn a_checkpoint_loses_no_answer_and_its_status_follows_its_items(steps in prop::collection::vec((0..3u8, "[ab]", "\\PC{1,4}x"), 1..12)) {
        let (slug, mut text, mut answers) = ("cart".parse().unwrap(), None::<String>, 0);
        for (step, id, words) in steps {
            let mut checkpoint = Checkpoint::open("file", &slug, text.as_deref()).unwrap();
            if step == 0 || checkpoint.get(&id).is_none() {
                let [question, evidence, omission_consequence, recommendation] = [(); 4].map(|()| words.clone());
                checkpoint.raise(&Question { id, classification: Class::Blocking, question, evidence, omission_consequence, recommendation, options: vec![] }, None).unwrap();
            } else if step == 1 {
                checkpoint.resolve(&id, Status::Included, &words, "Robin", "").unwrap();
                answers += 1;
            } else {
                checkpoint.reopen(&id).unwrap();
            }
            let written = text.insert(checkpoint.into_text());
            let items = decisions::parse("file", written).unwrap();
            prop_assert_eq!(items.iter().map(|item| item.superseded_resolutions.len() + item.resolution.iter().len()).sum::<usize>(), answers);
            prop_assert_eq!(written.contains("\n  \"status\": \"pending\""), items.iter().any(|item| item.is_pending()));
        }
    }

    #[test]
    fn a_comment_stays_on_its_line_wherever_others_come_and_go(kept in prop::collection::vec((any::<bool>(), 0..3usize), 12), line in 0..12usize) {
        let copy: String = (0..12).map(|at| format!("line {at}\n")).collect();
        let edited = kept.iter().enumerate().map(|(at, (stays, added))| "new\n".repeat(*added) + &if *stays || at == line { format!("line {at}\n") } else { String::new() });
        let (text, quote) = (edited.collect::<String>(), format!("line {line}"));
        let comment = Comment { at: Default::default(), path: String::new(), copy: Default::default(), lines: line..line + 1, quote: quote.clone(), text: String::new(), is_sent: false };
        let placed = Placed::new(&comment, "a", &text, &line_edits(&copy, &text));
        prop_assert_eq!((text.lines().nth(placed.lines.start), placed.lines.len(), placed.is_outdated), (Some(quote.as_str()), 1, false));
    }
}
