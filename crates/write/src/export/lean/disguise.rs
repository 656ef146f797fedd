//! The Lean proof that a game on numbers is Nim in disguise. Its premises are those of [the checker's lemma](NimProof).

use super::LeanParts;
use super::linear::is_linear;
use super::moves::{Mover, Opening};
use super::notation::{prop, term, terms};
use super::written::WrittenGame;
use crate::templates::{Template, template};
use lastmove_check::Relation::{Eq, Le, Lt};
use lastmove_check::argument::Case;

use lastmove_check::lemmas::nim::local::LocalGame;
use lastmove_check::lemmas::nim::{Counted, Lowering, NimProof, goal};
use lastmove_check::{Clause, Cond, Expr, LemmaTheorem, Limits, ListClause, Meter, Side};
use minijinja::context;

/// What the arithmetic unfolds in each premise, beside the lemma's own definitions.
const ON_LISTS: [&str; 4] = ["heaps", "List.cons.injEq", "and_true", "and_false"];

/// The position that a rule leaves, with these values for its `for`s.
fn target(local: &LocalGame, rule: usize, values: &[Expr]) -> Option<Vec<Expr>> {
    let rule = local.rules.moves.get(rule)?;
    let mut names = Vec::new();
    for clause in &rule.clauses {
        if let ListClause::Plain(Clause::For(name, _)) = clause {
            names.push(name.as_str());
        }
    }
    let numbers = rule.numbers.iter();
    Some(
        numbers
            .map(|number| number.substitute(&names, values))
            .collect(),
    )
}

/// The case in which just the lowering's heaps are to fall. `sizes` names the size that each heap is to have.
fn lowering_case(
    local: &LocalGame,
    lowering: &Lowering,
    heaps: &[Expr],
    sizes: &[Expr],
) -> Option<Case> {
    let mut conditions = Vec::from_iter(lowering.when.clone());
    for (index, (size, heap)) in sizes.iter().zip(heaps).enumerate() {
        let relation = if lowering.at.contains(&index) { Lt } else { Eq };
        conditions.push(size.clone().is(relation, heap.clone()));
    }
    let case = Case {
        when: Cond::all(conditions),
        to: vec![target(local, lowering.rule, &lowering.values)?],
        by: Vec::new(),
    };
    let goals = Vec::from_iter((0..lowering.at.len()).map(goal));
    let chosen = Vec::from_iter(lowering.at.iter().map(|&at| sizes[at].clone()));
    Some(case.substitute(&Vec::from_iter(goals.iter().map(String::as_str)), &chosen))
}

/// The case in which there is a move to this position, and it leaves no heap above 1.
fn climbing_case(game: &WrittenGame, mover: &Mover, heaps: &[Expr], to: Vec<Expr>) -> Option<Case> {
    let is_small = |heap: &Expr| heap.substitute(&game.names(), &to).is(Le, Expr::int(1));
    Some(Case {
        when: Cond::all(heaps.iter().map(is_small).chain([mover.shows_move(&to)?])),
        to: vec![to],
        by: Vec::new(),
    })
}

/// The files with the lemma for this kind of Nim, and the definitions in them that the arithmetic unfolds.
fn lemma_for(proof: &NimProof, is_misere: bool) -> (Vec<Template>, &'static [&'static str]) {
    let disguise = template!("lean/Disguise.lean");
    match (proof.width, is_misere) {
        (1, false) => (
            vec![disguise, template!("lean/DisguiseNormal.lean")],
            &["OneOf"],
        ),
        (1, true) => (
            vec![disguise, template!("lean/DisguiseMisere.lean")],
            &["OneOf", "bigs"],
        ),
        _ => (vec![template!("lean/Moore.lean")], &["Falls"]),
    }
}

/// `None` if the rules are beyond Lean's arithmetic.
pub fn lean(game: &WrittenGame, theorem: &LemmaTheorem, proof: &NimProof) -> Option<LeanParts> {
    let Counted::Numbers(heaps) = &proof.counted else {
        return None;
    };
    let rules = theorem.game();
    let mover = Mover::of(game, Side::Left)?;
    let is_same_game = game.names() == rules.names() && !game.is_partizan();
    if !is_same_game || !mover.is_exact || !heaps.iter().all(is_linear) {
        return None;
    }

    let meter = Meter::new(Limits::default());
    let local = LocalGame::new(rules, &proof.counted, proof.width, &meter).ok()?;
    let sizes = Vec::from_iter((0..heaps.len()).map(|at| Expr::Name(format!("#size{at}"))));
    let mut lowerings = Vec::new();
    for lowering in &proof.lowerings {
        lowerings.push(lowering_case(&local, lowering, heaps, &sizes)?);
    }
    let mut climbs = Vec::new();
    for climb in &proof.climbs {
        let to = target(&local, climb.rule, &climb.values)?;
        climbs.push(climbing_case(game, &mover, heaps, to)?);
    }
    let mut fallen = Vec::new();
    for heap in heaps {
        let after = heap.substitute(&game.names(), &game.there());
        fallen.push(format!(
            "(if {} < {} then 1 else 0)",
            term(&after)?,
            term(heap)?
        ));
    }

    let (lemma, definitions) = lemma_for(proof, game.is_misere);
    let (here, heaps) = (terms(&game.here())?.join(" "), terms(heaps)?);
    let losing = match proof.width {
        1 => prop(&theorem.coverage(Side::Left).losing()?)?,
        width => format!("Balanced {} [{}]", width + 1, heaps.join(", ")),
    };
    let opening = Opening {
        game,
        players: vec![(&mover, losing)],
        is_about_wins: false,
        ranks: proof.descent.terms.clone(),
        definitions: format!(
            "def heaps ({here} : Int) : List Int := [{}]\n\n",
            heaps.join(", ")
        ),
        unfolded: ON_LISTS
            .iter()
            .chain(definitions)
            .map(|&name| name.into())
            .collect(),
    };
    let (text, shared) = opening.written()?;
    let values = context! {
        modulus => (proof.width > 1).then_some(proof.width + 1),
        goals => terms(&sizes)?,
        lowerings => mover.by_cases(&lowerings, true)?,
        climbs => mover.by_cases(&climbs, true)?,
        heaps,
        fallen,
        ..shared
    };
    let text = text + &template!("lean/disguise.lean.txt").fill(values);
    Some(LeanParts::on_numbers(text, rules.convention, lemma))
}
