//! One reply of a model as server-sent events, in each of the three protocols that the hosts speak.

use serde_json::{Value, json};

pub enum Reply {
    Text(String),
    /// A string for arguments is the input of a free-form tool.
    Call(String, Value),
}

#[derive(Clone, Copy)]
pub enum Protocol {
    Messages,
    Responses,
    Chat,
}

/// The tools that a request offers the model.
pub fn tool_names(request: &Value) -> Vec<&str> {
    let inline = request["input"].as_array().into_iter().flatten().map(|item| &item["tools"]);
    let mut tools: Vec<_> = inline.chain([&request["tools"]]).filter_map(Value::as_array).flatten().collect();
    tools.extend(tools.clone().into_iter().filter_map(|space| space["tools"].as_array()).flatten());
    tools.into_iter().filter_map(|tool| tool["name"].as_str().or(tool["function"]["name"].as_str())).collect()
}

/// Those that a verifier must not have: they edit, start agents, or are the person's own.
pub fn unfit_tools(request: &Value) -> Vec<&'static str> {
    let named = ["edit", "write", "multiedit", "patch", "agent", "task", "subagent", "spawn_agent", "execute"];
    let (offered, text) = (tool_names(request), request.to_string());
    let named = named.into_iter().filter(|unfit| offered.iter().any(|tool| tool.eq_ignore_ascii_case(unfit)));
    // Some hosts describe tools inside that of the one which calls them.
    let described = ["### `apply_patch`", "\"name\":\"apply_patch\"", crate::personal::TOOL];
    named.chain(described.into_iter().filter(|unfit| text.contains(unfit))).collect()
}

pub fn shell_call(request: &Value, command: &str) -> Reply {
    let offered = tool_names(request);
    let name = ["Bash", "bash", "shell", "exec_command", "exec"].into_iter().find(|name| offered.contains(name));
    let name = name.unwrap_or_else(|| panic!("no shell among {offered:?}"));
    let arguments = match name {
        "exec_command" => json!({"cmd": command}),
        "exec" => json!(format!("text(await tools.exec_command({}));", json!({"cmd": command}))),
        _ => json!({"command": command, "description": "Run it"}),
    };
    Reply::Call(name.to_owned(), arguments)
}

impl Protocol {
    pub fn at(path: &str) -> Option<Self> {
        match path {
            "/v1/messages" => Some(Self::Messages),
            "/v1/responses" => Some(Self::Responses),
            "/v1/chat/completions" => Some(Self::Chat),
            _ => None,
        }
    }

    /// `turn` keeps the ids of one conversation apart.
    pub fn stream(self, request: &Value, reply: &Reply, turn: usize) -> String {
        let named = |event: &Value| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap());
        match self {
            Self::Messages => messages(&request["model"], reply, turn).iter().map(named).collect(),
            Self::Responses => responses(reply, turn).iter().map(named).collect(),
            Self::Chat => {
                chat(&request["model"], reply, turn).map(|chunk| format!("data: {chunk}\n\n")).concat()
                    + "data: [DONE]\n\n"
            }
        }
    }
}

fn messages(model: &Value, reply: &Reply, turn: usize) -> [Value; 6] {
    let (block, delta, stop) = match reply {
        Reply::Text(text) => {
            (json!({"type": "text", "text": ""}), json!({"type": "text_delta", "text": text}), "end_turn")
        }
        Reply::Call(name, arguments) => (
            json!({"type": "tool_use", "id": format!("toolu_{turn}"), "name": name, "input": {}}),
            json!({"type": "input_json_delta", "partial_json": arguments.to_string()}),
            "tool_use",
        ),
    };
    let usage = json!({"input_tokens": 100, "output_tokens": 10});
    let message = json!({"id": format!("msg_{turn}"), "type": "message", "role": "assistant", "model": model, "content": [], "usage": usage});
    [
        json!({"type": "message_start", "message": message}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}),
        json!({"type": "message_stop"}),
    ]
}

fn responses(reply: &Reply, turn: usize) -> [Value; 3] {
    let (id, call) = (format!("resp_{turn}"), format!("call_{turn}"));
    let item = match reply {
        Reply::Text(text) => {
            json!({"type": "message", "id": format!("msg_{turn}"), "role": "assistant", "content": [{"type": "output_text", "text": text}]})
        }
        Reply::Call(name, Value::String(input)) => {
            json!({"type": "custom_tool_call", "call_id": call, "name": name, "input": input})
        }
        Reply::Call(name, arguments) => {
            let (space, name) =
                name.rsplit_once('.').map_or((None, name.as_str()), |(space, name)| (Some(space), name));
            json!({"type": "function_call", "call_id": call, "namespace": space, "name": name, "arguments": arguments.to_string()})
        }
    };
    let usage = json!({"input_tokens": 100, "output_tokens": 10, "total_tokens": 110});
    [
        json!({"type": "response.created", "response": {"id": id}}),
        json!({"type": "response.output_item.done", "item": item}),
        json!({"type": "response.completed", "response": {"id": id, "usage": usage}}),
    ]
}

fn chat(model: &Value, reply: &Reply, turn: usize) -> [Value; 2] {
    let (delta, finish) = match reply {
        Reply::Text(text) => (json!({"role": "assistant", "content": text}), "stop"),
        Reply::Call(name, arguments) => {
            let function = json!({"name": name, "arguments": arguments.to_string()});
            let call = json!({"index": 0, "id": format!("call_{turn}"), "type": "function", "function": function});
            (json!({"role": "assistant", "tool_calls": [call]}), "tool_calls")
        }
    };
    let usage = json!({"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110});
    [(delta, None, None), (json!({}), Some(finish), Some(usage))].map(|(delta, finish, usage)| {
        let choice = json!({"index": 0, "delta": delta, "finish_reason": finish});
        json!({"id": format!("chat_{turn}"), "object": "chat.completion.chunk", "created": 0, "model": model, "choices": [choice], "usage": usage})
    })
}
