//! Proofs, given to LaTeX. `.ci/run` installs it and runs the ignored test.

use crate::common::budget;
use lastmove::{Format, Game, Quantity};
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

pub fn run(command: &mut Command) -> String {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(
        output.status.success(),
        "{command:?}\n{printed}\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    printed
}

#[test]
#[ignore = "needs pdflatex"]
fn latex_compiles() {
    let prove = |rules: &str, of| Game::parse(rules).unwrap().prove(of, &budget()).unwrap();
    let outcomes = [
        "stones",
        "position my_heap; take 2^1, 5 % 3; misere",
        "left take 1, 3; right take 2, 3",
        "take 3, 12, 37, 49",
        "wythoff",
        "param a, b; take a..b; misere",
        "param k; take 1, 2, k",
        "param k where k in primes; take 2, 3, k",
        "take 1..10^200",
        "position a, b; symmetric; move (k, a-k) for k in 1..a-1",
        "take digits(n, 2)",
    ];
    let values = ["stones", "kayles", "0.156", "lasker", "mark", "take 5..50"];
    let claim = Game::parse("stones")
        .unwrap()
        .prove_claim("n % 7 < 2 and not (n > 10^60 and n % 7 == 3)", &budget())
        .unwrap();
    for proof in outcomes
        .map(|rules| prove(rules, Quantity::Outcomes))
        .into_iter()
        .chain(values.map(|rules| prove(rules, Quantity::Values)))
        .chain([claim])
    {
        std::fs::write(
            folder("latex").join("proof.tex"),
            proof.write(Format::Latex).unwrap(),
        )
        .unwrap();
        let log = run(Command::new("pdflatex")
            .args(["-halt-on-error", "-interaction=nonstopmode", "proof.tex"])
            .current_dir(folder("latex")));
        assert!(log.contains("Output written"), "{proof}");
    }
}
