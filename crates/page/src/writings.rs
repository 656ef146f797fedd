//! The answers that need the writer of proofs, plots and programs, as JSON.

use crate::about::{About, Direction, Question};
use crate::faults::{claim_warnings, fault};
use lastmove::front::plot_with_dots;
use lastmove::{Budget, Error, Format, Proof, ProveOptions, Quantity};
use serde_json::{Value, json};

/// A plot on the page can be zoomed, so it has many more dots of their own than one in a file.
const DOTS: usize = 100_000;

/// The answer to a question, or an object with the key `error`. `None` if it needs no writer.
pub fn written_answer(question: Question, about: &About, budget: &Budget) -> Option<Value> {
    let reply = match question {
        Question::Proof => explained_proof(about, budget),
        Question::Why => proof_for_position(about, budget),
        Question::Claim => test_claim(about, budget),
        Question::Plot => plot(about, budget),
        Question::Program => program(about, budget),
        Question::Check => check(about, budget),
        _ => return None,
    };
    Some(reply.unwrap_or_else(|error| json!({"error": fault(&error, question, about)})))
}

/// The proof of a certificate. It is a question of its own, so that the theorem is shown while its explanation is looked for.
fn explained_proof(about: &About, budget: &Budget) -> Result<Value, Error> {
    proof_files(
        &Proof::check(&about.certificate, budget)?.explained(budget)?,
        budget,
    )
}

fn proof_for_position(about: &About, budget: &Budget) -> Result<Value, Error> {
    let options = ProveOptions::of(Quantity::Outcomes).position(&about.position);
    proof_files(&about.game()?.prove_with(&options, budget)?, budget)
}

/// A proof in each form that the page offers.
fn proof_files(proof: &Proof, budget: &Budget) -> Result<Value, Error> {
    let written = |format| proof.write_within(format, budget);
    Ok(json!({
        "html": written(Format::Html)?,
        "latex": written(Format::Latex)?,
        "markdown": written(Format::Markdown)?,
        "certificate": written(Format::Certificate)?,
        "lean": written(Format::Lean).ok(),
    }))
}

/// The reader's claim as a theorem. One that is false is an error, with its counter-example.
fn test_claim(about: &About, budget: &Budget) -> Result<Value, Error> {
    let mut outcomes = ProveOptions::of(Quantity::Outcomes);
    if about.at_start {
        outcomes = outcomes.at_start();
    }
    let options = match about.direction {
        Direction::Exactly => outcomes.claim(&about.claim),
        Direction::Won => outcomes.won(&about.claim),
        Direction::Lost => outcomes.lost(&about.claim),
    };
    let proof = about.game()?.prove_with(&options, budget)?;
    Ok(json!({"statement": proof.statement(), "warnings": claim_warnings(about)}))
}

fn plot(about: &About, budget: &Budget) -> Result<Value, Error> {
    Ok(json!(plot_with_dots(
        &about.game()?,
        &about.to,
        DOTS,
        budget
    )?))
}

fn program(about: &About, budget: &Budget) -> Result<Value, Error> {
    let form = &about.program;
    let program = about
        .game()?
        .program(form.language(), &form.contest()?, budget)?;
    Ok(json!({"program": program.source, "warnings": program.warning.as_slice()}))
}

fn check(about: &About, budget: &Budget) -> Result<Value, Error> {
    let proof = Proof::check(&about.certificate, budget)?;
    Ok(json!({"rules": proof.rules(), "statement": proof.statement()}))
}
