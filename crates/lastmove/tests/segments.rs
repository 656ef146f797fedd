//! Long periods: the search that looks ahead, and the check in segments between waypoints.

use crate::common::budget;
use lastmove::{Budget, Entries, Format, Game, Quantity};
use lastmove_check::journal::{Bundle, Journal, Passage};
use lastmove_check::{Certificate, HeapTheorem, Limits, Rejection, Subject};
use serde_json::{Value, json};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A periodic game, with all that a certificate in segments needs.
struct Known {
    whole: Value,
    values: Vec<u8>,
    reach: usize,
    period: usize,
    preperiod: usize,
}

impl Known {
    fn new(code: &str) -> Known {
        let (game, budget) = (Game::parse(code).unwrap(), budget().time(None));
        let whole = game
            .prove(Quantity::Values, &budget)
            .unwrap()
            .write(Format::Certificate)
            .unwrap();
        let whole: Value = serde_json::from_str(&whole).unwrap();
        let [period, preperiod]: [usize; 2] = ["period", "preperiod"]
            .map(|key| whole["claim"][key].as_str().unwrap().parse().unwrap());
        let table = game
            .table(
                &(preperiod + 3 * period + 100_000).to_string(),
                None,
                &budget,
            )
            .unwrap();
        let Entries::U8(values) = table.entries else {
            panic!("{code} has wide values")
        };
        let last_rare = whole["proof"]["sparse"]["rare"]
            .as_array()
            .unwrap()
            .last()
            .unwrap()
            .as_u64()
            .unwrap();
        Known {
            whole,
            values,
            reach: last_rare as usize + code.len() - 2 + 1,
            period,
            preperiod,
        }
    }

    fn certificate(&self, period: usize, preperiod: usize, length: usize, near: usize) -> Value {
        let origin = (2 * self.reach + 1).next_multiple_of(512);
        let text = |end: usize| -> String {
            self.values[end - self.reach..end]
                .iter()
                .map(|&v| char::from(48 + v))
                .collect()
        };
        let waypoints: Vec<String> = (origin + length..preperiod + period + self.reach)
            .step_by(length)
            .map(text)
            .collect();
        let (mut certificate, hints) = (self.whole.clone(), &self.whole["proof"]);
        let [period, preperiod, near, origin, length] =
            [period, preperiod, near, origin, length].map(|x| x.to_string());
        certificate["claim"] = json!({"kind": "periodic", "of": "values", "period": period, "preperiod": preperiod, "saltus": "0"});
        certificate["proof"] = json!({
            "theorem": "segments", "origin": origin, "length": length, "waypoints": waypoints,
            "window": {"period": period, "preperiod": preperiod, "near": near, "largest": hints["largest"], "sparse": hints["sparse"]},
        });
        certificate
    }
}

fn verdict(certificate: &Value, limits: Limits) -> Result<HeapTheorem, Rejection> {
    HeapTheorem::check(Certificate::parse(&certificate.to_string())?, limits)
}

fn fails(certificate: &Value) -> String {
    match verdict(certificate, Limits::default()) {
        Err(Rejection::Unproved(why)) => why,
        other => panic!("{other:?}"),
    }
}

/// In the last, the heap's parity counts.
const GAMES: [(&str, usize); 3] = [("0.56", 8000), ("0.7367", 30_000), ("0.3172", 4000)];

#[test]
fn segments_give_the_table_and_the_cycles_that_a_whole_table_gives() {
    for (code, near) in GAMES {
        let known = Known::new(code);
        let whole = verdict(&known.whole, Limits::default()).unwrap();
        for (length, threads, keep_table) in [(1024, 3, true), (4608, 1, false), (20_480, 2, true)]
        {
            let certificate = known.certificate(known.period, known.preperiod, length, near);
            let verified = verdict(
                &certificate,
                Limits {
                    threads,
                    keep_table,
                    ..Limits::default()
                },
            )
            .unwrap();
            let heaps = (0..known.values.len()).filter(|_| keep_table);
            assert!(
                heaps
                    .into_iter()
                    .all(|n| verified.model().value(&[n.into()]).unwrap().0
                        == known.values[n].into())
            );
            let outcomes = |verified: &HeapTheorem| match verified.established() {
                lastmove_check::Established::Octal(_, model)
                | lastmove_check::Established::Segments(_, model) => model.least(Subject::Outcomes),
                _ => None,
            };
            assert!(
                outcomes(&verified) == outcomes(&whole)
                    || (!keep_table && outcomes(&verified).is_none()),
                "{code}"
            );
        }
    }
}

#[test]
#[ignore = "takes long; .ci/run runs it"]
fn wrong_segments_are_rejected() {
    for (code, near) in GAMES {
        let known = Known::new(code);
        let (period, preperiod) = (known.period, known.preperiod);
        for (period, preperiod, why) in [
            (2 * period, preperiod, "period is not the least"),
            (period + 1, preperiod, "does not repeat"),
            (period, preperiod - 1, "does not repeat"),
            (period, preperiod + 1, "preperiod is not the least"),
            (period, 0, "starts too early"),
            (0, preperiod, "at least 1"),
        ] {
            assert!(
                fails(&known.certificate(period, preperiod, 1024, near)).contains(why),
                "{code}: {why}"
            );
        }
        fn waypoints(proof: &mut Value) -> &mut Vec<Value> {
            proof["waypoints"].as_array_mut().unwrap()
        }
        let respell = |proof: &mut Value, index: usize, change: &dyn Fn(&mut Vec<u8>)| {
            let mut values: Vec<u8> = proof["waypoints"][index]
                .as_str()
                .unwrap()
                .chars()
                .map(|c| c as u8)
                .collect();
            change(&mut values);
            proof["waypoints"][index] = values
                .into_iter()
                .map(char::from)
                .collect::<String>()
                .into();
        };
        let changes: [&dyn Fn(&mut Value); 11] = [
            // No move reaches the oldest value of a waypoint, so only the arrival can tell.
            &|proof| {
                respell(proof, 1, &|values| {
                    values[0] = *values.iter().find(|&&v| v != values[0]).unwrap()
                })
            },
            &|proof| respell(proof, 0, &|values| values.reverse()),
            &|proof| respell(proof, 0, &|values| values.truncate(5)),
            &|proof| drop(waypoints(proof).remove(1)),
            &|proof| drop(waypoints(proof).pop()),
            &|proof| waypoints(proof).swap(0, 1),
            &|proof| proof["length"] = json!("1536"),
            &|proof| proof["origin"] = json!("0"),
            &|proof| {
                proof["window"]["sparse"]["rare"]
                    .as_array_mut()
                    .unwrap()
                    .drain(1..2)
                    .for_each(drop)
            },
            &|proof| proof["window"]["largest"] = json!(3),
            &|proof| proof["window"]["sparse"]["mask"] = json!(0),
        ];
        for change in changes {
            let mut certificate = known.certificate(period, preperiod, 1024, near);
            change(&mut certificate["proof"]);
            fails(&certificate);
        }
    }
}

#[test]
fn a_segment_misses_no_witness() {
    // The least bound on near parts is the same for the lanes as for the window, which finds its witnesses in another way.
    // These games need witnesses beyond their rare heaps.
    for (code, enough) in [GAMES[2], ("0.3564", 6000)] {
        let known = Known::new(code);
        let holds = |near: usize, in_segments: bool| {
            let mut certificate = known.certificate(known.period, known.preperiod, 1024, near);
            if !in_segments {
                certificate["proof"] = certificate["proof"]["window"].clone();
                certificate["proof"]["theorem"] = json!("window");
            }
            verdict(&certificate, Limits::default()).is_ok()
        };
        let bounds: Vec<usize> = (known.reach..enough).collect();
        let least = bounds[bounds.partition_point(|&near| !holds(near, false))];
        assert!(
            least > known.reach && holds(least, true) && !holds(least - 1, true),
            "{code}: {least}"
        );
    }
}

#[derive(Default)]
struct Notes {
    bundles: Mutex<Option<Vec<Bundle>>>,
    passage: Mutex<Option<Passage>>,
    done: AtomicU64,
}

impl Journal for Notes {
    fn recall_bundles(&self) -> Option<Vec<Bundle>> {
        self.bundles.lock().unwrap().clone()
    }

    fn recall_passage(&self) -> Option<Passage> {
        self.passage.lock().unwrap().clone()
    }

    fn note_bundles(&self, bundles: &[Bundle], done: u64, _: u64) {
        *self.bundles.lock().unwrap() = Some(bundles.to_vec());
        assert!(self.done.swap(done, Relaxed) < done);
    }

    fn note_passage(&self, passage: &dyn Fn() -> Passage, done: u64, _: u64) {
        *self.passage.lock().unwrap() = Some(passage());
        assert!(self.done.swap(done, Relaxed) < done);
    }
}

/// Checks again and again, and stops each check once it has noted something. Gives the number of checks, and the last verdict.
fn in_stages(certificate: &Value, threads: usize) -> (usize, Result<HeapTheorem, Rejection>) {
    let notes = Notes::default();
    for count in 1.. {
        let before = notes.done.load(Relaxed);
        let limits = Limits {
            journal: Some(&notes),
            interrupted: &|| notes.done.load(Relaxed) > before,
            threads,
            ..Limits::default()
        };
        match verdict(certificate, limits) {
            Err(Rejection::Limit(_)) => assert!(notes.done.load(Relaxed) > before),
            last => return (count, last),
        }
    }
    unreachable!()
}

#[test]
fn a_check_that_is_stopped_after_each_stage_comes_to_the_same_end() {
    let known = Known::new("0.56");
    for (preperiod, is_true) in [(known.preperiod, true), (known.preperiod - 1, false)] {
        let certificate = known.certificate(known.period, preperiod, 1024, 8000);
        let (count, last) = in_stages(&certificate, 1);
        assert_eq!((count >= 3, last.is_ok()), (true, is_true));
    }
}

/// The certificate of 0.1005 by the shorter window alone, which takes three rounds. Its true cycle is 194 from 1,294,723.
fn in_one_window(period: u64, preperiod: u64, near: u64) -> Value {
    let mut certificate: Value =
        serde_json::from_str(include_str!("../../../records/0.1005.json")).unwrap();
    certificate["proof"] = certificate["proof"]["window"].take();
    certificate["proof"]["theorem"] = "window".into();
    certificate["proof"]["near"] = near.to_string().into();
    for part in ["claim", "proof"] {
        certificate[part]["period"] = period.to_string().into();
        certificate[part]["preperiod"] = preperiod.to_string().into();
    }
    certificate
}

#[test]
fn the_shorter_window_gives_one_verdict_on_any_threads_and_in_stages() {
    for (period, preperiod, near, why) in [
        (194, 1_294_723, 12_288, None),
        (194, 1_294_722, 12_288, Some("does not repeat")),
        (194, 1_294_724, 12_288, Some("preperiod is not the least")),
        (388, 1_294_723, 12_288, Some("the period is not the least")),
        (194, 1_294_723, 693, Some("no move to some smaller value")),
    ] {
        let certificate = in_one_window(period, preperiod, near);
        let (count, staged) = in_stages(&certificate, 2);
        assert!(count >= 3 || near == 693);
        let limits = Limits {
            threads: if why.is_some() { 1 } else { 3 },
            ..Limits::default()
        };
        for verdict in [staged, verdict(&certificate, limits)] {
            match (verdict, why) {
                (Ok(_), None) => {}
                (Err(Rejection::Unproved(said)), Some(why)) if said.contains(why) => {}
                (other, _) => panic!("{why:?}: {other:?}"),
            }
        }
    }
}

#[test]
#[ignore = "takes long; .ci/run runs it"]
fn a_look_ahead_finds_the_published_periods() {
    let budget = Budget::default().time(None).memory(100_000_000);
    // The figures of the nim-values are Flammenkamp's. Those of the outcomes are from a whole table.
    for (code, values, outcomes) in [
        ("0.354", ["1180", "10061916"], ["1", "4"]),
        (
            "0.104",
            ["11770282", "197769598"],
            ["11770282", "197769315"],
        ),
    ] {
        let solution = Game::parse(code).unwrap().solve(None, &budget).unwrap();
        let cycle =
            |pattern: lastmove::Pattern| [pattern.period.unwrap(), pattern.preperiod.unwrap()];
        assert!(
            solution
                .proof()
                .unwrap()
                .write(Format::Certificate)
                .unwrap()
                .contains(r#""theorem":"segments""#)
        );
        assert_eq!(
            [cycle(solution.values.unwrap()), cycle(solution.outcomes)],
            [values, outcomes]
        );
    }
}

#[test]
fn the_records_claim_what_the_manual_says_and_the_short_ones_pass() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let manual = std::fs::read_to_string(root.join("docs/results/records.md"))
        .unwrap()
        .replace([',', '*'], "");
    let mut checked = 0;
    for path in std::fs::read_dir(root.join("records"))
        .unwrap()
        .map(|file| file.unwrap().path())
        .filter(|path| path.is_file())
    {
        let (code, text) = (
            path.file_stem().unwrap().to_str().unwrap(),
            std::fs::read_to_string(&path).unwrap(),
        );
        let (record, certificate) = (
            serde_json::from_str::<Value>(&text).unwrap(),
            Certificate::parse(&text).unwrap(),
        );
        assert_eq!(
            record["game"],
            serde_json::from_str::<Value>(&Game::parse(code).unwrap().to_json()).unwrap()
        );
        let [period, preperiod] =
            ["period", "preperiod"].map(|key| record["claim"][key].as_str().unwrap());
        let wordings = [
            format!("| {code} | {period} | {preperiod} |"),
            format!("{code} have the least period {period} from heap {preperiod} on"),
        ];
        assert!(
            wordings.iter().any(|wording| manual.contains(wording)),
            "{code}"
        );
        if period.len().max(preperiod.len()) <= 7 {
            HeapTheorem::check(certificate, Limits::default()).unwrap();
            checked += 1;
        }
    }
    assert!(checked >= 2);
}
