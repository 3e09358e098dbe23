//! A model on loopback that plays a script, one step for each request.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::wire::{self, Reply};

#[derive(Clone, Debug)]
pub enum Step {
    /// Calls the host's shell tool, whatever it is named.
    Shell(String),
    /// Calls this tool with these arguments.
    Call(String, Value),
    /// Ends the turn with this text.
    Say(String),
    /// HTTP 400, from here on.
    Fail,
}

pub fn shell(command: &str) -> Step {
    Step::Shell(command.to_owned())
}

pub fn say(text: &str) -> Step {
    Step::Say(text.to_owned())
}

#[derive(Default)]
struct Stage {
    script: VecDeque<Step>,
    /// For the requests that hold this text, such as a sub-agent's.
    aside: Option<(&'static str, VecDeque<Step>)>,
    requests: Vec<Value>,
}

pub struct Model {
    pub url: String,
    stage: Arc<Mutex<Stage>>,
}

impl Model {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let model = Self { url: format!("http://{}", listener.local_addr().unwrap()), stage: Arc::default() };
        let stage = Arc::clone(&model.stage);
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let stage = Arc::clone(&stage);
                std::thread::spawn(move || serve(&stream, &stage));
            }
        });
        model
    }

    pub fn play(&self, script: impl IntoIterator<Item = Step>) {
        self.stage.lock().unwrap().script.extend(script);
    }

    pub fn play_when(&self, text: &'static str, script: impl IntoIterator<Item = Step>) {
        self.stage.lock().unwrap().aside = Some((text, script.into_iter().collect()));
    }

    /// The body of each request that offered tools. The others ask for a title or the like, and take no step.
    pub fn requests(&self) -> Vec<Value> {
        self.stage.lock().unwrap().requests.clone()
    }
}

fn serve(mut stream: &TcpStream, stage: &Mutex<Stage>) -> io::Result<()> {
    let (path, request) = read_request(stream)?;
    let (status, kind, body) = match wire::Protocol::at(&path) {
        None => ("404 Not Found", "application/json", "{}".to_owned()),
        Some(protocol) => match next_reply(&mut stage.lock().unwrap(), &request) {
            Some((reply, turn)) => ("200 OK", "text/event-stream", protocol.stream(&request, &reply, turn)),
            None => {
                let error = json!({"type": "error", "error": {"type": "invalid_request_error", "message": "scripted"}});
                ("400 Bad Request", "application/json", error.to_string())
            }
        },
    };
    let length = body.len();
    write!(
        stream,
        "HTTP/1.1 {status}\r\ncontent-type: {kind}\r\ncontent-length: {length}\r\nconnection: close\r\n\r\n{body}"
    )
}

fn next_reply(stage: &mut Stage, request: &Value) -> Option<(Reply, usize)> {
    if wire::tool_names(request).is_empty() {
        return Some((Reply::Text("A title".to_owned()), 0));
    }
    stage.requests.push(request.clone());
    let aside = stage.aside.as_mut().filter(|(text, _)| request.to_string().contains(text));
    let script = aside.map_or(&mut stage.script, |(_, script)| script);
    let reply = match script.pop_front().unwrap_or_else(|| say("The script has ended.")) {
        Step::Shell(command) => wire::shell_call(request, &command),
        Step::Call(tool, arguments) => Reply::Call(tool, arguments),
        Step::Say(text) => Reply::Text(text),
        Step::Fail => {
            script.push_front(Step::Fail);
            return None;
        }
    };
    Some((reply, stage.requests.len()))
}

fn read_request(stream: &TcpStream) -> io::Result<(String, Value)> {
    let mut reader = BufReader::new(stream);
    let head: Vec<_> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length:")?.trim().parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body)?;
    let path = head.first().and_then(|line| line.split([' ', '?']).nth(1)).unwrap_or_default();
    Ok((path.to_owned(), serde_json::from_slice(&body).unwrap_or_default()))
}
