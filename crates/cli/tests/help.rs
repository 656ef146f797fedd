//! Help, completions, man pages and colour.

use crate::common::*;

#[test]
fn the_rules_in_the_help_can_be_read() {
    let help = run(&["--help"], b"").1;
    let table = help
        .split_once("Rules:\n")
        .unwrap()
        .1
        .split("\n\n")
        .nth(1)
        .unwrap();
    assert!(table.lines().count() >= 10, "{table}");
    for row in table.lines() {
        let rules = row.trim().split_once("  ").unwrap().0;
        assert!(lastmove::Game::parse(rules).is_ok(), "{rules}");
    }
}

#[test]
fn each_command_has_an_example_a_man_page_and_completions() {
    let directory = tempfile::tempdir().unwrap();
    assert_eq!(run(&["man", directory.path().to_str().unwrap()], b"").0, 0);
    let scripts =
        ["bash", "zsh", "fish", "powershell"].map(|shell| run(&["completions", shell], b"").1);
    let (mut waiting, mut count) = (vec![Vec::<String>::new()], 0);
    while let Some(path) = waiting.pop() {
        let help = texts(command(&[]).args(&path).arg("--help").output().unwrap()).1;
        let example = help
            .split_once("Example:")
            .unwrap_or_else(|| panic!("{path:?} has no example"))
            .1;
        assert!(
            example.contains(&format!("lastmove {}", path.join(" "))),
            "{path:?}"
        );
        assert!(
            directory
                .path()
                .join([&["lastmove".into()], &path[..]].concat().join("-") + ".1")
                .exists(),
            "{path:?}"
        );
        assert!(
            path.iter()
                .all(|word| scripts.iter().all(|script| script.contains(word)))
        );
        let listed = help
            .split_once("Commands:\n")
            .map_or("", |(_, rest)| rest.split("\n\n").next().unwrap());
        let names = listed
            .lines()
            .filter(|line| !line.starts_with("   "))
            .filter_map(|line| line.split_whitespace().next());
        waiting.extend(
            names
                .filter(|&name| name != "help")
                .map(|name| [&path[..], &[name.into()]].concat()),
        );
        count += 1;
    }
    assert!(count >= 20);
}

#[test]
fn colour_obeys_pipes_and_no_color() {
    let coloured = |arguments: &[&str], variables: &[&str]| {
        let output = command(arguments)
            .env_clear()
            .envs(variables.iter().map(|name| (name, "1")))
            .output()
            .unwrap();
        output.stdout.contains(&0x1b) || output.stderr.contains(&0x1b)
    };
    for arguments in [&["--help"][..], &["slove"]] {
        assert!(coloured(arguments, &["CLICOLOR_FORCE"]));
        assert!(!coloured(arguments, &[]) && !coloured(arguments, &["CLICOLOR_FORCE", "NO_COLOR"]));
    }
}
