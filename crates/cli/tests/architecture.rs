//! What `docs/developers/architecture.md` says of the sources' shape.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const CRATES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// Each source file of a crate: the path of its module, and its text.
fn modules(name: &str) -> Vec<(Vec<String>, String)> {
    let root = Path::new(CRATES).join(name).join("src");
    let (mut open, mut found) = (vec![root.clone()], Vec::new());
    while let Some(path) = open.pop() {
        if path.is_dir() {
            open.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else {
            let module: PathBuf = path.strip_prefix(&root).unwrap().with_extension("");
            let names = module.iter().map(|name| name.to_str().unwrap().to_owned());
            found.push((
                names
                    .filter(|name| name != "mod" && name != "lib")
                    .collect(),
                std::fs::read_to_string(path).unwrap(),
            ));
        }
    }
    found
}

/// A folder counts as one module towards those outside it. What a folder's files take from its own root is left out.
#[test]
fn no_modules_import_each_other() {
    let mut cycles = Vec::new();
    for name in ["check", "kernels", "cli"] {
        let all = modules(name);
        let mut edges = BTreeSet::new();
        for (module, text) in &all {
            for (start, base) in [
                ("crate::", &module[..0]),
                ("super::", &module[..module.len().saturating_sub(1)]),
            ] {
                for path in text
                    .split(&format!("use {start}"))
                    .skip(1)
                    .map(|rest| rest.split(';').next().unwrap())
                {
                    let (stem, leaves) = path.split_once('{').unwrap_or(("", path));
                    for leaf in leaves.split([',', '}']) {
                        let whole = format!("{stem}{}", leaf.trim());
                        let target = Vec::from_iter(
                            base.iter()
                                .cloned()
                                .chain(whole.split("::").map(String::from)),
                        );
                        let fork = module.iter().zip(&target).position(|(a, b)| a != b);
                        if let Some(fork) = fork
                            .filter(|&fork| all.iter().any(|(other, _)| *other == target[..=fork]))
                        {
                            edges.insert((module[..=fork].join("::"), target[..=fork].join("::")));
                        }
                    }
                }
            }
        }
        assert!(!edges.is_empty());
        // An import is in no cycle if none that is left comes after it, or none before it.
        while let Some(free) = edges
            .iter()
            .find(|(importer, imported)| {
                edges.iter().all(|(from, _)| from != imported)
                    || edges.iter().all(|(_, to)| to != importer)
            })
            .cloned()
        {
            edges.remove(&free);
        }
        cycles.extend(
            edges
                .iter()
                .map(|(from, to)| format!("{name}: {from} uses {to}")),
        );
    }
    assert!(cycles.is_empty(), "{}", cycles.join("\n"));
}

#[test]
fn the_manual_lists_each_file_of_the_checker_with_its_size() {
    let page =
        std::fs::read_to_string(Path::new(CRATES).join("../docs/trust/theorems.md")).unwrap();
    let (all, mut listed) = (modules("check"), BTreeSet::new());
    for row in page
        .split("## What each theorem rests on")
        .nth(1)
        .unwrap()
        .lines()
        .filter(|row| row.contains("| `"))
    {
        let mut lines = 0;
        for name in row.split('`').skip(1).step_by(2) {
            let stem = name
                .trim_end_matches(".rs")
                .trim_end_matches("/mod")
                .replace("lib", "");
            let is_meant = |module: &[String]| {
                module.join("/") == stem
                    || (name == stem && module.join("/").starts_with(&format!("{stem}/")))
            };
            let files = Vec::from_iter(all.iter().filter(|(module, _)| is_meant(module)));
            assert!(!files.is_empty(), "{name}");
            lines += files
                .iter()
                .map(|(_, text)| text.lines().count())
                .sum::<usize>();
            listed.extend(files);
        }
        let said: usize = row
            .rsplit('|')
            .nth(1)
            .unwrap()
            .trim()
            .replace(',', "")
            .parse()
            .unwrap();
        assert!(said.abs_diff(lines) <= 50, "{lines} lines for {row}");
    }
    assert_eq!(listed.len(), all.len());
}
