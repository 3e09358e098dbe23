//! A program in a pseudo-terminal, and its screen.

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use super::Project;

pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    keys: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    /// Every byte that the program has written.
    pub raw: Vec<u8>,
}

impl Project {
    pub fn in_terminal(&self, program: &str, words: &str) -> CommandBuilder {
        let mut command = CommandBuilder::new(program);
        command.args(shlex::split(words).unwrap());
        command.cwd(&self.root);
        command.env_clear();
        self.environment().iter().for_each(|(name, value)| command.env(name, value));
        command
    }
}

impl Terminal {
    pub fn run(
        project: &Project,
        program: &str,
        words: &str,
        variables: &[(&str, &str)],
        (cols, rows): (u16, u16),
    ) -> Self {
        let pair = native_pty_system().openpty(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        let mut command = project.in_terminal(program, words);
        variables.iter().for_each(|(name, value)| command.env(name, value));
        let (child, mut reader, (sender, output)) =
            (pair.slave.spawn_command(command).unwrap(), pair.master.try_clone_reader().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let mut bytes = [0; 1 << 15];
            while reader
                .read(&mut bytes)
                .is_ok_and(|length| length > 0 && sender.send(bytes[..length].to_vec()).is_ok())
            {}
        });
        Self {
            child,
            keys: pair.master.take_writer().unwrap(),
            master: pair.master,
            output,
            parser: vt100::Parser::new(rows.try_into().unwrap(), cols.try_into().unwrap(), 0),
            raw: Vec::new(),
        }
    }

    pub fn send(&mut self, keys: &str) -> &mut Self {
        self.keys.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Sends keys, and waits for what they bring on screen.
    pub fn press(&mut self, keys: &str, then: &str) -> &mut Self {
        self.send(keys).wait_for(then)
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    pub fn text(&self) -> String {
        self.screen().rows(0, self.screen().size().1.get()).map(|row| row.trim_end().to_owned() + "\n").collect()
    }

    pub fn wait_for(&mut self, needle: &str) -> &mut Self {
        self.wait_until(needle, |terminal| terminal.text().contains(needle))
    }

    pub fn wait_without(&mut self, needle: &str) -> &mut Self {
        self.wait_until(&format!("no {needle}"), |terminal| !terminal.text().contains(needle))
    }

    /// It is asked only between frames, of which the program's last bytes hide the cursor.
    pub fn wait_until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        let is_mid_frame =
            |terminal: &Self| terminal.screen().alternate_screen() && !terminal.raw.ends_with(b"\x1b[?25l");
        while is_mid_frame(self) || !holds(self) {
            assert!(Instant::now() < deadline && self.read(), "waited in vain for {what}:\n{}", self.text());
        }
        self
    }

    /// False once the program has closed the terminal.
    fn read(&mut self) -> bool {
        match self.output.recv_timeout(Duration::from_millis(50)) {
            Ok(bytes) => {
                self.parser.process(&bytes);
                self.raw.extend(bytes);
                true
            }
            Err(silence) => silence == RecvTimeoutError::Timeout,
        }
    }

    pub fn wait_for_exit(&mut self) -> u32 {
        let deadline = Instant::now() + PATIENCE;
        while self.read() {
            assert!(Instant::now() < deadline, "it did not end:\n{}", self.text());
        }
        self.child.wait().unwrap().exit_code()
    }

    pub fn signal(&self, signal: rustix::process::Signal) {
        let pid = rustix::process::Pid::from_raw(self.child.process_id().unwrap() as i32).unwrap();
        rustix::process::kill_process(pid, signal).unwrap();
    }

    pub fn resize(&mut self, cols: u16, rows: u16) {
        self.parser.screen_mut().set_size(rows.try_into().unwrap(), cols.try_into().unwrap());
        self.master.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
    }

    /// As a shell needs it: the main screen, a cursor, no mouse reports, and lines that echo.
    pub fn is_restored(&self) -> bool {
        let (screen, modes) = (self.screen(), format!("{:?}", self.master.get_termios().unwrap().local_flags));
        let is_plain = screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None && !screen.bracketed_paste();
        !screen.alternate_screen() && !screen.hide_cursor() && is_plain && modes.contains("ICANON")
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
