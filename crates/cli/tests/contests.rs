//! The files that `tests` writes.

use crate::common::*;
use std::fs;

#[test]
fn test_files_agree_with_judge_and_are_not_overwritten() {
    let directory = tempfile::tempdir().unwrap();
    let folder = directory.path().join("new");
    let problem = [
        "param k; take 1..k",
        "--input",
        "t (n k)*t",
        "--max",
        "1000",
        "--limit",
        "t=20",
    ];
    let write = |seed| {
        run(
            &[
                &[
                    "tests",
                    "--output",
                    folder.to_str().unwrap(),
                    "--seed",
                    seed,
                ],
                &problem[..],
            ]
            .concat(),
            b"",
        )
    };
    assert_eq!(write("1").0, 0);
    let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
    let input = read("10.in");
    assert_eq!(
        run(&[&["judge"], &problem[..]].concat(), input.as_bytes()).1,
        read("10.out")
    );

    let (status, _, errors) = write("2");
    assert!(status == 2 && errors.contains("01.in"), "{errors}");
    assert_eq!(read("10.in"), input);
}
