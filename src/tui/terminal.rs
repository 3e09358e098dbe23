//! Taking over the terminal, and giving it back whatever happens.

use std::io::{self, Write, stdout};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::event::{DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture};
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode};
use crossterm::{cursor, execute};
use ratatui::backend::CrosstermBackend;
use regex::bytes::{Captures, Regex};

use crate::base::text::{inert, one_line};
use crate::project::preferences::{Colours, Notification};

static IS_TAKEN: AtomicBool = AtomicBool::new(false);
static IS_RETITLED: AtomicBool = AtomicBool::new(false);

/// Terminals cut or drop a longer title or notification.
const LONGEST_MESSAGE: usize = 240;

/// Restores the terminal when dropped.
pub struct Screen(Option<ratatui::Terminal<CrosstermBackend<Frames>>>);

/// A whole frame goes out in one write.
struct Frames {
    bytes: Vec<u8>,
    has_sixteen_colours: bool,
}

impl Write for Frames {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        let frame = std::mem::take(&mut self.bytes);
        stdout().write_all(&if self.has_sixteen_colours { in_basic_codes(&frame) } else { frame })?;
        stdout().flush()
    }
}

/// crossterm spells even the first sixteen colours as a 256-colour terminal does.
fn in_basic_codes(frame: &[u8]) -> Vec<u8> {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [r"\x1b\[[0-9;]*m", r"([34])8;5;([0-9]+)"].map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
    });
    let basic = |colour: &Captures| {
        let [layer, number] = [1, 2].map(|part| String::from_utf8_lossy(&colour[part]).parse::<u32>().unwrap_or(0));
        (layer * 10 + number % 8 + if number < 8 { 0 } else { 60 }).to_string()
    };
    PATTERNS[0]
        .replace_all(frame, |style: &Captures| PATTERNS[1].replace_all(&style[0], basic).into_owned())
        .into_owned()
}

impl Screen {
    /// A panic on any thread restores the terminal, reports, and ends the process: a workbench whose
    /// engine has died would go on showing old facts as present ones.
    pub fn restore_on_panic() {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
            std::process::exit(2);
        }));
    }

    pub fn take() -> io::Result<Self> {
        Self::take_as(Colours::Exact)
    }

    pub(super) fn take_as(colours: Colours) -> io::Result<Self> {
        let frames = Frames { bytes: Vec::new(), has_sixteen_colours: colours == Colours::Sixteen };
        let screen = Self(Some(ratatui::Terminal::new(CrosstermBackend::new(frames))?));
        IS_TAKEN.store(true, Ordering::SeqCst);
        enable_raw_mode()?;
        execute!(stdout(), EnterAlternateScreen, EnableMouseCapture, EnableBracketedPaste)?;
        Ok(screen)
    }

    /// So that the terminal selects text as usual.
    pub(super) fn release_mouse(&self) -> io::Result<()> {
        execute!(stdout(), DisableMouseCapture)
    }

    pub(super) fn draw(&mut self, draw: impl FnOnce(&mut ratatui::Frame)) -> io::Result<()> {
        self.0.as_mut().map_or(Ok(()), |terminal| terminal.draw(draw).map(drop))
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // Once the terminal is gone, ratatui's own drop would panic trying to say so there.
        std::mem::forget(self.0.take_if(|terminal| terminal.show_cursor().is_err()));
        restore();
    }
}

fn restore() {
    if IS_RETITLED.swap(false, Ordering::SeqCst) {
        // A terminal that keeps no stack of titles is at least left without ours.
        send("\x1b]2;\x1b\\\x1b[23;2t").ok();
    }
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        execute!(stdout(), DisableBracketedPaste, DisableMouseCapture, LeaveAlternateScreen, cursor::Show).ok();
        disable_raw_mode().ok();
    }
}

/// By OSC 52, which also works over SSH. A terminal that does not know it ignores it.
pub(super) fn copy(text: &str) -> io::Result<()> {
    execute!(stdout(), crossterm::clipboard::CopyToClipboard::to_clipboard_from(text))
}

pub(super) fn set_title(text: &str) -> io::Result<()> {
    let keep_the_old = if IS_RETITLED.swap(true, Ordering::SeqCst) { "" } else { "\x1b[22;2t" };
    send(&format!("{keep_the_old}\x1b]2;{}\x1b\\", message(text)))
}

pub(super) fn is_retitled() -> bool {
    IS_RETITLED.load(Ordering::SeqCst)
}

pub(super) fn ring() -> io::Result<()> {
    send("\x07")
}

/// Our name comes first, so that no text can pass for one of the sequence's own commands.
pub(super) fn notify(how: Notification, text: &str) -> io::Result<()> {
    match how {
        Notification::Osc9 => send(&format!("\x1b]9;signoff: {}\x1b\\", message(text))),
        Notification::Osc777 => send(&format!("\x1b]777;notify;signoff;{}\x1b\\", message(text).replace(';', ","))),
        Notification::Off => Ok(()),
    }
}

fn message(text: &str) -> String {
    one_line(&inert(text)).chars().take(LONGEST_MESSAGE).collect()
}

fn send(sequence: &str) -> io::Result<()> {
    stdout().write_all(sequence.as_bytes()).and_then(|()| stdout().flush())
}
