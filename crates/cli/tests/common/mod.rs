//! Starts the command as a process.

use signal_hook::consts::SIGINT;
use std::io::Write;
use std::process::{Child, Command, Output, Stdio};
use std::sync::{Arc, Once};

pub fn command(arguments: &[&str]) -> Command {
    // A shell's background job starts with SIGINT ignored, and a child inherits that unless the signal has a handler.
    static HANDLED: Once = Once::new();
    HANDLED.call_once(|| {
        drop(signal_hook::flag::register_conditional_default(
            SIGINT,
            Arc::new(true.into()),
        ))
    });
    let mut command = Command::new(env!("CARGO_BIN_EXE_lastmove"));
    command.env("LASTMOVE_CLOCK", "steps");
    command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

pub fn texts(output: Output) -> (i32, String, String) {
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

pub fn run(arguments: &[&str], input: &[u8]) -> (i32, String, String) {
    let mut child = command(arguments).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    texts(child.wait_with_output().unwrap())
}

/// A process that does not outlive its test.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

pub fn signal(child: &Child, name: &str) {
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -{name} {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
}
