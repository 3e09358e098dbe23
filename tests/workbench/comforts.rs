//! Preferences, alerts, themes, the mouse and the clipboard.

use vt100::Color;

use crate::support::{NO_DIALOGS, Project, SIGNOFF, Terminal};

const CONFIG: &str = "../home/.config/signoff/config.toml";

fn open_with(project: &Project, words: &str, variables: &[(&str, &str)]) -> Terminal {
    let mut screen = Terminal::run(project, SIGNOFF, words, variables, (140, 40));
    screen.wait_for("NOT READY");
    screen
}

fn sent(screen: &Terminal, sequence: &str) -> usize {
    String::from_utf8_lossy(&screen.raw).matches(sequence).count()
}

fn paper(screen: &Terminal) -> Color {
    screen.screen().cell(0, 0).unwrap().bgcolor()
}

fn click(screen: &mut Terminal, text: &str) {
    let shown = screen.wait_for(text).text();
    let (row, line) = shown.lines().enumerate().find(|(_, line)| line.contains(text)).unwrap();
    let column = line[..line.find(text).unwrap()].chars().count();
    screen.send(&format!("\x1b[<0;{};{}M", column + 1, row + 1));
}

#[test]
fn each_new_item_alerts_once_and_its_text_stays_data() {
    let project = Project::on_branch(&[]);
    let line = r#"printf '%s|%s\n' "$SIGNOFF_WORKTREE" "$SIGNOFF_TITLE" >> told"#;
    project.write(CONFIG, &format!("[alerts]\ncommand = '''{line}'''\n"));
    project.add_worktree("side");
    project.raise("D0", "There already?");
    let told = || std::fs::read_to_string(project.home.join(".config/signoff/told")).unwrap_or_default();
    let mut screen = project.open();
    screen.wait_for("Worktrees 2");
    let question = "Keep $(touch spliced) and `touch spliced`; 'or' \x1b]9;not\x07?";
    project.raise_in("side", "D1", question);
    screen.wait_for("Inbox 2").wait_until("the command", |_| !told().is_empty());
    project.write("../side/a.js", "more();\n");
    screen.press("\x12", "Read again");
    project.raise("D2", "Last?");
    screen.wait_for("Last?").wait_until("the second command", |_| told().contains("Last?"));
    assert_eq!(told(), format!("side|{}\nshop|Last?\n", question.replace(['\x1b', '\x07'], "\u{fffd}")));
    assert!(!project.home.join(".config/signoff/spliced").exists());
    assert_eq!(["\x07", "\x1b]9;", "\x1b]2;(3) signoff: shop"].map(|sequence| sent(&screen, sequence)), [2, 2, 1]);
    screen.send("q").wait_for_exit();
    assert_eq!(sent(&screen, "\x1b[22;2t"), sent(&screen, "\x1b[23;2t"), "the title is given back");
}

#[test]
fn alerts_can_be_turned_off_and_a_failing_command_is_reported() {
    let project = Project::on_branch(&[]);
    let settings = "bell = false\ntitle = false\nnotification = 'off'\ncommand = 'grep -o decision >&2; exit 7'";
    project.write(CONFIG, &format!("mouse = false\n[alerts]\n{settings}"));
    let mut screen = project.open();
    project.raise("D1", "Quietly?");
    screen.wait_for("Your alert command ended with exit 7. decision");
    assert_eq!([sent(&screen, "\x07"), sent(&screen, "\x1b]")], [0, 0]);
    assert_eq!(screen.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::None);
}

#[test]
fn rebound_keys_act_and_show_and_a_mistake_spoils_nothing_else() {
    let project = Project::on_branch(&[]);
    project.write(CONFIG, "\u{feff}theme = 'dawm'\r\n[keys]\r\ndefer = ['D', 'ctrl-l']\r\nquit = 'Q'\r\n");
    project.raise("D1", "Later?");
    let mut screen = project.open();
    screen.wait_for("config.toml: `dawm` is no theme").wait_for("D defer").wait_for("Q quit");
    screen.press("qd?/defer\r", "Keys  /defer").wait_for("D ctrl-l").wait_without("Answer the decision");
    screen.press("\x03\x03D", "Defer D1");
    assert_eq!(screen.send("\x03Q").wait_for_exit(), 0);
}

#[test]
fn a_theme_shows_while_it_is_picked_and_is_remembered() {
    let project = Project::on_branch(&[]);
    project.write(CONFIG, "# mine\nmouse = true\n");
    project.write("../home/.config/signoff/themes/mine.toml", "inherits = 'dawn'\n[palette]\npaper = '#fffefd'\n");
    project.write("../home/.config/signoff/themes/torn.toml", "inherits = 'dusk'\n[roles]\nbad = 'rouge'\n");
    let (mut screen, own) = (project.open(), Color::Rgb(255, 254, 253));
    let usual = paper(&screen);
    screen.send("Tmine").wait_until("the preview", |screen| paper(screen) == own);
    screen.send("\x03").wait_until("the earlier theme", |screen| paper(screen) == usual);
    screen.press("Ttorn\r", "in `bad`, `rouge` is no colour");
    assert_eq!(project.read(CONFIG), "# mine\nmouse = true\n");
    screen.send("Tmine\rq").wait_for_exit();
    assert_eq!(
        (paper(&project.open()), project.read(CONFIG)),
        (own, "# mine\nmouse = true\ntheme = \"mine\"\n".into())
    );
}

#[test]
fn it_keeps_to_the_colours_and_characters_that_the_terminal_has() {
    let shop = Project::tea_shop();
    let colours = |variables: &[(&str, &str)]| {
        let screen = open_with(&shop, "--theme ember", variables);
        let cells = (0..40).flat_map(|row| (0..140).map(move |column| (row, column)));
        let cells = cells.map(|(row, column)| screen.screen().cell(row, column).unwrap());
        cells.flat_map(|cell| [cell.fgcolor(), cell.bgcolor()]).filter(|one| *one != Color::Default).collect::<Vec<_>>()
    };
    assert_eq!(colours(&[("NO_COLOR", "1")]), []);
    for (term, range) in [("xterm", 0..=15), ("xterm-256color", 16..=255)] {
        let used = colours(&[("COLORTERM", ""), ("TERM", term)]);
        assert!(
            !used.is_empty() && used.iter().all(|one| matches!(one, Color::Idx(at) if range.contains(at))),
            "{term}"
        );
    }
    let mut screen = open_with(&shop, "--ascii", &[("COLORTERM", ""), ("TERM", "xterm")]);
    screen.wait_for(">? Decide").press("2jj3456", "Executive summary").press("78?", "Keys");
    assert!(screen.raw.is_ascii() && sent(&screen, "8;5;") == 0);
}

#[test]
fn a_paste_keeps_its_lines_and_an_item_can_be_copied() {
    let project = Project::on_branch(&[]);
    project.raise("D1", "日本語 ok?");
    let mut screen = project.open();
    screen.wait_for("日本語").press("y", "Copied");
    // "Decide 日本語" in base 64.
    assert_eq!(sent(&screen, "\x1b]52;c;RGVjaWRlIOaXpeacrOiq"), 1);
    screen.press("\r\x1b[200~first\rsecond\r\n\tthird\r\x1b[201~", "third").press("\r", "Nothing needs you");
    let stored = project.read(".signoff/context/features/work/decision-checkpoint.json");
    assert!(stored.contains(r"first\nsecond\n\tthird"), "{stored}");
}

#[test]
fn the_mouse_works_tabs_hints_and_dialogs_and_ticks_can_be_filtered() {
    let project = Project::on_branch(&[(".signoff/rules/dialogs.md", NO_DIALOGS)]);
    ["apple.js", "pear.js", "plum.js"].iter().for_each(|path| project.write(path, "alert(1);\n"));
    let mut screen = project.open();
    click(&mut screen, "Worktrees");
    screen.wait_for("the only worktree");
    click(&mut screen, "commands");
    screen.press("rule viol", "│ rule viol ");
    click(&mut screen, "Record rule violations");
    screen.wait_for("0 of 3 ticked");
    click(&mut screen, "] pear.js");
    screen
        .wait_for("1 of 3 ticked")
        .press("/aplejs\r", "/aplejs")
        .wait_without("] plum.js")
        .press("a", "2 of 3 ticked");
    project.raise("D1", "Clicked?");
    screen.press("\x03\x031g", "Clicked?").press("g\r", "Answer D1");
    click(&mut screen, "Something else:");
    screen.wait_for("▌Something else:");
}

#[test]
fn a_dialog_too_tall_for_the_screen_scrolls_to_its_last_line() {
    let commands: String = (10..50).map(|number| format!("c{number} = 'echo {number}'\n")).collect();
    let project = Project::on_branch(&[(".signoff/config/signoff.toml", &format!("[commands]\n{commands}"))]);
    let mut screen = project.open_sized((80, 24));
    let shown = screen.press("3", "run all").press("R", "$ echo 10").wait_for("pagedown page down").text();
    let hidden = 40 - shown.matches("$ echo").count();
    let more = |scrolled: usize| format!("↓ {} more", hidden - scrolled);
    screen.wait_for(&more(0)).press("j", &more(1)).press("\x1b[<65;40;10M", &more(4));
    screen.press("\x1b[6~\x1b[6~", "$ echo 49").wait_for(&format!("↑ {hidden} above"));
}
