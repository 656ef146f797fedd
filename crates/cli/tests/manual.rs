//! The README, the changelog and the manual: their examples print what is shown, and their links lead somewhere.
//!
//! A `console` block holds commands after `$ `, each followed by its output. A line of `…` stands for any lines. A command may
//! start with `echo TEXT | `, and may end with ` > FILE`. Later examples of the same page can read that file.

use crate::common::{command, texts};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

/// The README, the changelog, and then each page under `docs` in sorted order.
fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut pages = vec![root.join("README.md"), root.join("CHANGELOG.md")];
    add_pages(&root.join("docs"), &mut pages);
    pages
}

fn add_pages(folder: &Path, pages: &mut Vec<PathBuf>) {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    for path in paths {
        if path.is_dir() {
            add_pages(&path, pages);
        } else if path.extension().is_some_and(|extension| extension == "md") {
            pages.push(path);
        }
    }
}

fn read(page: &Path) -> String {
    fs::read_to_string(page).unwrap().replace('\r', "")
}

/// One command of a `console` block.
struct Example<'a> {
    /// What `echo` sends to the command.
    input: &'a str,
    command_line: &'a str,
    /// Where `>` sends the output.
    output_file: Option<&'a str>,
    shown: &'a str,
}

impl<'a> Example<'a> {
    /// Reads the text between one `$ ` and the next.
    fn parse(text: &'a str) -> Example<'a> {
        let (mut command_line, shown) = text.split_once('\n').unwrap_or((text, ""));
        let mut input = "";
        if let Some(pipeline) = command_line.strip_prefix("echo ") {
            (input, command_line) = pipeline.split_once(" | ").expect("`echo` feeds a command");
        }
        let mut output_file = None;
        // A `>` before a closing quote is a comparison in the rules.
        let redirection = command_line
            .rsplit_once(" > ")
            .filter(|(_, file)| !file.contains('"'));
        if let Some((before, file)) = redirection {
            command_line = before;
            output_file = Some(file);
        }
        Example {
            input,
            command_line,
            output_file,
            shown,
        }
    }

    /// Runs the command in this folder. The error is what it printed, if the page shows something else.
    fn run(&self, folder: &Path) -> Result<(), String> {
        let words = shlex::split(self.command_line).unwrap();
        let arguments: Vec<&str> = words[1..].iter().map(String::as_str).collect();
        let mut child = command(&arguments).current_dir(folder).spawn().unwrap();
        child
            .stdin
            .take()
            .unwrap()
            .write_all(self.input.as_bytes())
            .unwrap();
        let (status, output, errors) = texts(child.wait_with_output().unwrap());

        if let Some(file) = self.output_file {
            fs::write(folder.join(file), output).unwrap();
            return if status == 0 { Ok(()) } else { Err(errors) };
        }
        let printed = output + &errors;
        if is_excerpt(self.shown, &printed) {
            Ok(())
        } else {
            Err(printed)
        }
    }
}

fn examples(page: &str) -> Vec<Example<'_>> {
    let mut examples = Vec::new();
    for after_fence in page.split("```console").skip(1) {
        let (block, _) = after_fence.split_once("```").expect("each block is closed");
        examples.extend(block.split("\n$ ").skip(1).map(Example::parse));
    }
    examples
}

/// Whether `shown` is `printed`, with `…` in the place of whatever is left out.
fn is_excerpt(shown: &str, printed: &str) -> bool {
    let pieces = shown
        .split("…\n")
        .flat_map(|piece| piece.split("\n…"))
        .map(str::trim);
    let mut rest = printed;
    for (index, piece) in pieces.enumerate() {
        let Some(start) = rest.find(piece) else {
            return false;
        };
        if index == 0 && start > 0 {
            return false;
        }
        rest = &rest[start + piece.len()..];
    }
    rest.trim().is_empty() || shown.trim_end().ends_with('…')
}

#[test]
fn the_manuals_examples_run() {
    let mut count = 0;
    let mut failures = Vec::new();
    for page in pages() {
        let folder = tempfile::tempdir().unwrap();
        let text = read(&page);
        for example in examples(&text) {
            count += 1;
            if let Err(printed) = example.run(folder.path()) {
                failures.push(format!(
                    "{}: {} printed\n{printed}",
                    page.display(),
                    example.command_line
                ));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(count >= 70, "only {count} examples were found");
}

/// A page without its fenced blocks.
fn prose(page: &Path) -> String {
    read(page).split("```").step_by(2).collect()
}

/// The target of each `[text](target)` and `![text](target)` that is not inside code.
fn link_targets(page: &Path) -> Vec<String> {
    let without_code: String = prose(page).split('`').step_by(2).collect();
    let mut targets = Vec::new();
    for after_text in without_code.split("](").skip(1) {
        let (target, _) = after_text.split_once(')').expect("each link is closed");
        targets.push(target.to_string());
    }
    targets
}

/// The anchor that GitHub gives a heading: in lower case, with hyphens for spaces, and without other punctuation.
fn anchor_of(heading: &str) -> String {
    let mut anchor = heading
        .trim_start_matches('#')
        .trim()
        .to_lowercase()
        .replace(' ', "-");
    anchor.retain(|character| character.is_alphanumeric() || matches!(character, '-' | '_'));
    anchor
}

fn has_anchor(page: &Path, anchor: &str) -> bool {
    prose(page)
        .lines()
        .any(|line| line.starts_with('#') && anchor_of(line) == anchor)
}

fn resolves(page: &Path, target: &str) -> bool {
    let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
    let linked = if file.is_empty() {
        page.to_path_buf()
    } else {
        page.parent().unwrap().join(file)
    };
    linked.exists() && (anchor.is_empty() || has_anchor(&linked, anchor))
}

#[test]
fn the_manuals_links_resolve() {
    let mut count = 0;
    let mut broken = Vec::new();
    for page in pages() {
        for target in link_targets(&page) {
            if target.contains("://") {
                continue;
            }
            count += 1;
            if !resolves(&page, &target) {
                broken.push(format!("{}: {target}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
    assert!(count >= 300, "only {count} links were found");
}
