//! The server's guards, over a real socket. The page itself is tested in a browser, in `crates/page/www/test`.

use crate::common;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

struct Server {
    _process: common::Running,
    address: String,
}

impl Server {
    fn start() -> Server {
        let mut process =
            common::Running(common::command(&["serve", "--port", "0"]).spawn().unwrap());
        let line = BufReader::new(process.0.stdout.as_mut().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        Server {
            address: line.split('/').nth(2).unwrap().into(),
            _process: process,
        }
    }

    fn post(&self, question: &str, headers: &str, body: &serde_json::Value) -> String {
        let (mut socket, body, mut reply) = (
            TcpStream::connect(&self.address).unwrap(),
            body.to_string(),
            String::new(),
        );
        let fixed = format!(
            "Connection: close\r\nContent-Type: application/json\r\nContent-Length: {}",
            body.len()
        );
        socket
            .write_all(
                format!("POST /page/{question} HTTP/1.1\r\n{headers}\r\n{fixed}\r\n\r\n{body}")
                    .as_bytes(),
            )
            .unwrap();
        socket.read_to_string(&mut reply).unwrap();
        reply
    }

    fn ask(&self, question: &str, body: serde_json::Value) -> String {
        self.post(question, &format!("Host: {}", self.address), &body)
    }
}

#[test]
fn only_its_own_page_is_answered() {
    let server = Server::start();
    let (address, port) = (&server.address, server.address.split(':').nth(1).unwrap());
    assert!(address.starts_with("127.0.0.1:"));
    for (headers, status) in [
        (format!("Host: {address}\r\nOrigin: http://{address}"), 200),
        (format!("Host: LocalHost:{port}"), 200),
        (format!("Host: example.org:{port}"), 403),
        (format!("Host: 127.0.0.1.example.org:{port}"), 403),
        (
            format!("Host: {address}\r\nOrigin: http://example.org"),
            403,
        ),
        (
            format!("Host: {address}\r\nOrigin: http://localhost:1"),
            403,
        ),
        (format!("Host: {address}\r\nOrigin: null"), 403),
        ("Accept: */*".into(), 403),
    ] {
        let reply = server.post("read", &headers, &serde_json::json!({"rules": "nim"}));
        assert!(
            reply.starts_with(&format!("HTTP/1.1 {status}")),
            "{headers}: {reply}"
        );
    }
}

#[test]
fn no_file_is_read_and_requests_have_limits() {
    let (server, file) = (Server::start(), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&file, "2, 3").unwrap();
    let name = format!("@{}", file.path().display());
    for (question, about) in [
        ("read", serde_json::json!({"rules": name})),
        (
            "turn",
            serde_json::json!({"rules": "nim", "position": name}),
        ),
        ("claim", serde_json::json!({"rules": "nim", "claim": name})),
    ] {
        assert!(
            server
                .ask(question, about)
                .contains("'@' has no meaning here")
        );
    }
    assert!(
        server
            .ask("read", serde_json::json!({"rules": " ".repeat(128 << 10)}))
            .starts_with("HTTP/1.1 413")
    );
    assert!(
        server
            .ask("plot", serde_json::json!({"rules": "stones", "to": "10^9"}))
            .contains("the limit is 256 MiB")
    );
    assert!(
        server
            .ask("theorem", serde_json::json!({"rules": "0.6"}))
            .contains("the time ran out")
    );
}
