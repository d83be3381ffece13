//! The server side of the Messages API, as far as the client needs it.

use std::fmt::Write as _;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use serde_json::{Value, json};

/// A request that waits for the model's answer.
pub struct Turn {
    pub request: Value,
    connection: TcpStream,
}

/// Starts a server on loopback. Gives its URL, and the turns of the conversation as they arrive.
pub fn serve() -> (String, Receiver<Turn>) {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let (sender, turns) = mpsc::channel();
    thread::spawn(move || {
        for connection in listener.incoming() {
            let sender = sender.clone();
            // The client opens connections ahead of need, so none may hold up the next.
            thread::spawn(move || receive(connection?, &sender));
        }
    });
    (url, turns)
}

/// A name that no other message or tool call has.
pub fn fresh_id(prefix: &str) -> String {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    format!("{prefix}_{:06}", COUNT.fetch_add(1, Ordering::Relaxed))
}

impl Turn {
    /// Answers with text, which ends the agent's run.
    pub fn say(self, text: &str) -> io::Result<()> {
        self.answer(&json!({"type": "text", "text": ""}), &json!({"type": "text_delta", "text": text}), "end_turn")
    }

    /// Answers with a call of `tool`.
    pub fn call(self, id: &str, tool: &str, input: &Value) -> io::Result<()> {
        let block = json!({"type": "tool_use", "id": id, "name": tool, "input": {}});
        self.answer(&block, &json!({"type": "input_json_delta", "partial_json": input.to_string()}), "tool_use")
    }

    fn answer(self, block: &Value, delta: &Value, stop_reason: &str) -> io::Result<()> {
        let usage = json!({"input_tokens": 1, "output_tokens": 1});
        let events = [
            json!({"type": "message_start", "message": {
                "id": fresh_id("msg"), "type": "message", "role": "assistant", "model": self.request["model"],
                "content": [], "usage": usage,
            }}),
            json!({"type": "content_block_start", "index": 0, "content_block": block}),
            json!({"type": "content_block_delta", "index": 0, "delta": delta}),
            json!({"type": "content_block_stop", "index": 0}),
            json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}),
            json!({"type": "message_stop"}),
        ];
        let mut body = String::new();
        for event in events {
            writeln!(body, "event: {}\ndata: {event}\n", event["type"].as_str().unwrap()).unwrap();
        }
        respond(self.connection, "200 OK", &body)
    }
}

fn receive(connection: TcpStream, turns: &Sender<Turn>) -> io::Result<()> {
    let mut reader = BufReader::new(&connection);
    let head: Vec<String> = reader
        .by_ref()
        .lines()
        .take_while(|line| !line.as_ref().is_ok_and(String::is_empty))
        .collect::<Result<_, _>>()?;
    let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length:")?.trim().parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body)?;
    if head.first().and_then(|line| line.split([' ', '?']).nth(1)) != Some("/v1/messages") {
        return respond(connection, "404 Not Found", "");
    }
    let turn = Turn { request: serde_json::from_slice(&body)?, connection };
    // Requests for a title or a summary offer no tools, and are no part of the conversation.
    if turn.request["tools"].as_array().is_none_or(Vec::is_empty) {
        return turn.say("Done.");
    }
    turns.send(turn).map_err(|_| io::ErrorKind::BrokenPipe.into())
}

fn respond(mut connection: TcpStream, status: &str, body: &str) -> io::Result<()> {
    let headers = format!("content-type: text/event-stream\r\ncontent-length: {}\r\nconnection: close", body.len());
    write!(connection, "HTTP/1.1 {status}\r\n{headers}\r\n\r\n{body}")
}
