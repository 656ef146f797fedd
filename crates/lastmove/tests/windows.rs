//! Sparse games in constant memory: the search, and the checker's shorter window.

use crate::common::budget;
use lastmove::{Budget, ErrorKind, Format, Game, Proof, Quantity, TableFormat};
use serde_json::{Value, json};

fn certificate(rules: &str, budget: &Budget) -> Value {
    let proof = Game::parse(rules)
        .unwrap()
        .prove(Quantity::Values, budget)
        .unwrap();
    serde_json::from_str(&proof.write(Format::Certificate).unwrap()).unwrap()
}

fn verdict(certificate: &Value) -> Result<Proof, ErrorKind> {
    Proof::check(&certificate.to_string(), &budget()).map_err(|error| error.kind())
}

fn patient() -> Budget {
    Budget::default().time(None)
}

#[test]
#[ignore = "takes long; .ci/run runs it"]
fn a_period_is_found_and_checked_in_less_memory_than_its_table() {
    let found = certificate("0.354", &patient().memory(12_000_000));
    assert_eq!(found["proof"]["theorem"], "segments");
    assert_eq!(
        [&found["claim"]["period"], &found["claim"]["preperiod"]],
        ["1180", "10061916"]
    );
    assert!(
        verdict(&found)
            .unwrap()
            .write(Format::Text)
            .unwrap()
            .contains("near options")
    );
}

#[test]
fn the_shorter_window_accepts_the_true_cycle_only() {
    for (rules, near) in [
        ("0.16", 40_000),
        ("0.56", 40_000),
        ("0.127", 60_000),
        ("0.356", 9000),
    ] {
        let mut whole = certificate(rules, &patient());
        let figure = |key: &str| {
            whole["claim"][key]
                .as_str()
                .unwrap()
                .parse::<u64>()
                .unwrap()
        };
        let (period, preperiod, hints) = (
            figure("period"),
            figure("preperiod"),
            whole["proof"].clone(),
        );
        let mut with = |period: u64, preperiod: u64, change: &dyn Fn(&mut Value)| {
            (whole["claim"]["period"], whole["claim"]["preperiod"]) =
                (json!(period.to_string()), json!(preperiod.to_string()));
            whole["proof"] = json!({
                "theorem": "window", "period": period.to_string(), "preperiod": preperiod.to_string(),
                "near": near.to_string(), "largest": hints["largest"], "sparse": hints["sparse"],
            });
            change(&mut whole["proof"]);
            verdict(&whole).map(drop)
        };
        assert_eq!(with(period, preperiod, &|_| ()), Ok(()), "{rules}");
        for (period, preperiod) in [
            (2 * period, preperiod),
            (period + 1, preperiod),
            (period, preperiod - 1),
            (period, preperiod + 1),
            (period, 0),
            (0, 0),
        ] {
            assert_eq!(
                with(period, preperiod, &|_| ()),
                Err(ErrorKind::Refuted),
                "{rules} {period} {preperiod}"
            );
        }
        let changes: [&dyn Fn(&mut Value); 3] = [
            &|proof| proof["near"] = json!("20"),
            &|proof| drop(proof["sparse"]["rare"].as_array_mut().unwrap().pop()),
            &|proof| proof["largest"] = json!(3),
        ];
        changes.into_iter().for_each(|change| {
            assert_eq!(with(period, preperiod, change), Err(ErrorKind::Refuted))
        });
        assert_eq!(with(u64::MAX, u64::MAX, &|_| ()), Err(ErrorKind::Undecided));
    }
}

fn summary(rules: &str, to: &str, budget: &Budget) -> Result<String, String> {
    let mut out = Vec::new();
    let written =
        Game::parse(rules)
            .unwrap()
            .write_table(to, None, TableFormat::Summary, budget, &mut out);
    written
        .map(|_| String::from_utf8(out).unwrap())
        .map_err(|error| error.to_string())
}

#[test]
fn totals_do_not_depend_on_the_memory() {
    for rules in ["0.106", "0.161", "0.16"] {
        assert_eq!(
            summary(rules, "3*10^6", &patient().memory(800_000)),
            summary(rules, "3*10^6", &patient())
        );
    }
}

#[test]
fn a_game_that_repeats_is_totalled_by_arithmetic() {
    // Each period of Kayles from heap 72 on adds up to 47, and only heap 0 loses.
    let sum = |to: &str| {
        let totals: Value =
            serde_json::from_str(&summary("kayles", to, &patient()).unwrap()).unwrap();
        assert_eq!(totals["losing"], "1");
        totals["sum"].as_str().unwrap().parse::<u64>().unwrap()
    };
    assert_eq!(sum("12*10^15+100"), sum("100") + 47 * 10u64.pow(15));
}

#[test]
fn a_heap_that_the_window_leaves_unsettled_is_computed_again_or_stops_the_table() {
    // The mask that suits this game's first heaps leaves heap 719,259 unsettled.
    let stopped = summary("0.5242", "10^6", &patient().memory(300_000)).unwrap_err();
    assert!(stopped.contains("heap 719259 may be rare"), "{stopped}");
    let (sender, reports) = std::sync::mpsc::channel();
    let watched = patient()
        .memory(800_000)
        .on_progress(move |done, _| sender.send(done).unwrap());
    assert_eq!(
        summary("0.5242", "790000", &watched),
        summary("0.5242", "790000", &patient())
    );
    let done: Vec<u64> = reports.try_iter().collect();
    assert!(done.chunk_by(|a, b| a == b).any(|same| same.len() > 5));
    let search = Game::parse("0.5242")
        .unwrap()
        .prove(Quantity::Values, &patient().memory(800_000));
    assert_eq!(search.unwrap_err().kind(), ErrorKind::Memory);
}
