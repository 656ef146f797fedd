//! One function for each command: it turns the options into a call of the library, and the result into text.

use crate::args::{
    Cli, Command, ContestArgs, GameArgs, Lang, Length, Player, PlotFormat, Proved, RowFormat,
    Saving, TestFormat,
};
use crate::guard::{self, Allowed};
use crate::output::{self, Destination};
use crate::{
    Failure, SUCCESS, UNCERTAIN, checkpoint, input, man, play, progress, serve, survey, tests,
    voice, warn,
};
use clap::CommandFactory;
use lastmove::{
    Budget, CountOptions, Format, Game, Language, Proof, ProveOptions, Quantity, TableFormat, front,
};
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::Duration;

/// For the commands that search, which might otherwise never end. A table takes as long as it needs.
const USUAL_TIME: Duration = Duration::from_secs(10);

/// What a command leaves to be printed, and its exit status.
pub struct Printout {
    pub status: u8,
    pub text: String,
}

/// Hands a command to its function. Only a table, a game in play and the server write to `out` as they go.
pub fn run(command: Command, out: &mut dyn Write) -> Result<Printout, Failure> {
    let text = match command {
        Command::Solve {
            game,
            position,
            all_moves,
            json,
            saving,
        } => {
            return solve(&game, &position, all_moves, json, saving);
        }
        Command::Prove {
            game,
            position,
            won,
            lost,
            claim,
            of,
            to,
            start,
            format,
            saving,
        } => {
            let options = prove_options(of, to.as_deref(), start);
            let claims: [(_, AddClaim); 3] = [
                (claim, ProveOptions::claim),
                (won, ProveOptions::won),
                (lost, ProveOptions::lost),
            ];
            let claim = claims
                .into_iter()
                .find_map(|(text, add)| Some((text?, add)));
            prove(&game, options, &position, claim, format, saving)?
        }
        Command::Check {
            file,
            steps,
            memory,
            saving,
        } => check(&file, steps, memory, saving)?,
        Command::Code {
            game,
            lang,
            contest,
            conjecture,
        } => code(&game, lang, contest, conjecture)?,
        Command::Judge {
            game,
            contest,
            conjecture,
        } => judge(&game, contest, conjecture)?,
        Command::Tests {
            game,
            contest,
            output,
            format,
            seed,
        } => write_tests(&game, contest, &output, format, seed)?,
        Command::Table {
            game,
            from,
            to,
            length,
            of,
            format,
            summary,
            saving,
        } => {
            let format = table_format(format, summary);
            let rows = Rows {
                from,
                to,
                of,
                format,
            };
            write_table(&game, &length, &rows, saving, out)?;
            String::new()
        }
        Command::Count {
            game,
            from,
            to,
            length,
            heaps,
            sorted,
            json,
        } => {
            let options = CountOptions::to(&to).from(&from).heaps(heaps, sorted);
            count(&game, &length, &options, json)?
        }
        Command::Play {
            game: args,
            position,
            second,
        } => {
            play::play(
                &args.game()?,
                &position.join(" "),
                !second,
                &args.limits(),
                out,
            )?;
            String::new()
        }
        Command::Plot {
            game,
            to,
            length,
            output,
            format,
        } => {
            write_plot(&game, &length, &to, &output, format)?;
            String::new()
        }
        Command::Survey { task } => survey::run(task)?,
        Command::Completions { shell } => completion_script(shell),
        Command::Man { directory } => {
            man::write(&directory)?;
            String::new()
        }
        Command::Serve { port } => {
            serve::serve(port, out)?;
            String::new()
        }
        Command::Games => list_classics(),
    };
    Ok(Printout {
        status: SUCCESS,
        text,
    })
}

/// Reports the game's patterns and, if there are `position_words`, who wins that position.
fn solve(
    args: &GameArgs,
    position_words: &[String],
    all_moves: bool,
    json: bool,
    saving: Saving,
) -> Result<Printout, Failure> {
    let (game, position) = game_and_position(args, position_words)?;
    let budget = args.saving_budget(&saving);
    let solution = checkpoint::with(saving, &game, budget, |budget| match &position {
        Some(position) if all_moves => Ok(game.solve_all_moves(position, budget)?),
        _ => Ok(game.solve(position.as_deref(), budget)?),
    })?;
    let text = if json {
        solution.to_json()
    } else {
        solution.to_string()
    };
    Ok(Printout {
        status: if solution.is_certain() {
            SUCCESS
        } else {
            UNCERTAIN
        },
        text: text + "\n",
    })
}

/// Whether the shell has split rules that lack their quotes, so that their later words seem to be a position.
fn are_rules_in_pieces(rules: &str, position_words: &[String]) -> bool {
    if rules.contains(' ') || position_words.is_empty() {
        return false;
    }
    Game::parse(&format!("{rules} {}", position_words.join(" "))).is_ok()
}

/// The library's form of `--of`, `--to` and `--start`.
fn prove_options(of: Proved, last_heap: Option<&str>, at_start: bool) -> ProveOptions {
    let mut options = ProveOptions::of(match of {
        Proved::Outcomes => Quantity::Outcomes,
        Proved::Values => Quantity::Values,
        Proved::Quotient => Quantity::Quotient,
        Proved::Canonical => Quantity::Canonical,
    });
    if let Some(last_heap) = last_heap {
        options = options.up_to(last_heap);
    }
    if at_start {
        options = options.at_start();
    }
    options
}

/// The game, and the position that follows its rules on the command line.
fn game_and_position(
    args: &GameArgs,
    position_words: &[String],
) -> Result<(Game, Option<String>), Failure> {
    let game = match args.game() {
        Ok(game) => game,
        Err(_) if are_rules_in_pieces(&args.rules, position_words) => {
            return Err(Failure::Input(
                "the rules are in pieces; put them in quotes, as in \"take 2, 3, 5\"".into(),
            ));
        }
        Err(failure) => return Err(failure),
    };
    if position_words.is_empty() {
        return Ok((game, None));
    }
    Ok((
        game,
        Some(input::position(&position_words.join(" "), args.memory)?),
    ))
}

/// Puts one kind of claim into the options.
type AddClaim = fn(ProveOptions, &str) -> ProveOptions;

/// Proves who wins the position, or the user's claim, or else the game's pattern. It returns the proof in this format.
fn prove(
    args: &GameArgs,
    mut options: ProveOptions,
    position_words: &[String],
    claim: Option<(String, AddClaim)>,
    format: Format,
    saving: Saving,
) -> Result<String, Failure> {
    let (game, position) = game_and_position(args, position_words)?;
    if let Some(position) = position {
        options = options.position(&position);
    }
    if let Some((claim, add)) = claim {
        let claim = input::argument(&claim)?;
        warn(&game.claim_warnings(&claim));
        options = add(options, &claim);
    }
    let budget = args.saving_budget(&saving);
    let proof = checkpoint::with(saving, &game, budget, |budget| {
        Ok(game.prove_with(&options, budget)?)
    })?;
    Ok(proof.write_within(format, &args.budget())?)
}

/// Verifies the certificate in a file, and returns what it proves.
fn check(file: &Path, steps: Option<u64>, memory: u64, saving: Saving) -> Result<String, Failure> {
    let mut budget = voice::budget().memory(memory);
    if let Some(steps) = steps {
        budget = budget.steps(steps);
    }
    let certificate = input::file(file)?;
    let is_saving = saving.checkpoint.is_some();
    let allowed = Allowed {
        time: None,
        memory: Some(memory),
        is_saving,
    };
    let budget = guard::watch(budget, allowed, true);
    let verify = |budget: &Budget| Ok(format!("{}\n", Proof::check(&certificate, budget)?));
    if !is_saving {
        return verify(&budget);
    }
    let game = front::game_of_certificate(&certificate)?;
    checkpoint::with(saving, &game, budget, verify)
}

/// The source of a program to submit to a contest.
fn code(
    args: &GameArgs,
    lang: Lang,
    contest: ContestArgs,
    conjecture: bool,
) -> Result<String, Failure> {
    let language = match lang {
        Lang::Cpp => Language::Cpp,
        Lang::Python => Language::Python,
        Lang::Rust => Language::Rust,
        Lang::Java => Language::Java,
    };
    let game = args.game()?;
    let contest = contest.contest().conjecture(conjecture);
    let program = game.program(language, &contest, &args.budget())?;
    progress::clear();
    warn(program.warning.as_slice());
    Ok(program.source)
}

/// The answers to the contest input that comes on standard input.
fn judge(args: &GameArgs, contest: ContestArgs, conjecture: bool) -> Result<String, Failure> {
    let contest = contest.contest().conjecture(conjecture);
    let game = args.game()?;
    let cases = input::standard(args.memory)?;
    let judged = game.judge_with(&cases, &contest, &args.budget())?;
    progress::clear();
    if let Some(caveat) = judged.conjecture {
        warn(&[format!("the answers are not proved. {caveat}")]);
    }
    Ok(judged.output)
}

/// Writes a contest's test files into a folder, and returns what to tell the user.
fn write_tests(
    args: &GameArgs,
    contest: ContestArgs,
    folder: &Path,
    format: TestFormat,
    seed: u64,
) -> Result<String, Failure> {
    let game = args.game()?;
    tests::write(folder, format, || {
        Ok(game.tests(&contest.contest(), seed, &args.budget())?)
    })
}

/// Which rows a table has, and how they are written.
struct Rows {
    from: String,
    to: String,
    of: Option<Quantity>,
    format: TableFormat,
}

/// The library's form of `--format`, which `--summary` overrides.
fn table_format(format: RowFormat, summary: bool) -> TableFormat {
    if summary {
        return TableFormat::Summary;
    }
    match format {
        RowFormat::Text => TableFormat::Text,
        RowFormat::Csv => TableFormat::Csv,
        RowFormat::Bfile => TableFormat::Bfile,
    }
}

/// Writes the rows of a table as they are computed.
fn write_table(
    args: &GameArgs,
    length: &Length,
    rows: &Rows,
    saving: Saving,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let game = args.game_with(length)?;
    // A bar would get in the way of rows that go to the terminal.
    let show_bar = matches!(rows.format, TableFormat::Summary) || !io::stdout().is_terminal();
    let budget = args.watched(args.time, Some(&saving), show_bar);
    checkpoint::with(saving, &game, budget, |budget| {
        let written =
            game.write_table_from(&rows.from, &rows.to, rows.of, rows.format, budget, out)?;
        Ok(written?)
    })
}

/// Says how many positions the player to move wins and loses.
fn count(
    args: &GameArgs,
    length: &Length,
    options: &CountOptions,
    json: bool,
) -> Result<String, Failure> {
    let count = args.game_with(length)?.count(options, &args.budget())?;
    let text = if json {
        count.to_json()
    } else {
        count.to_string()
    };
    Ok(text + "\n")
}

/// Plots the heaps up to `to` into a file.
fn write_plot(
    args: &GameArgs,
    length: &Length,
    to: &str,
    path: &Path,
    format: Option<PlotFormat>,
) -> Result<(), Failure> {
    let format = match format {
        Some(format) => format,
        None => plot_format_of(path)?,
    };
    let game = args.game_with(length)?;
    let destination = Destination::whole(path)?;
    let plot = game.plot(to, &args.watched(args.time, None, true))?;
    progress::clear();
    destination.write(|file| match format {
        PlotFormat::Svg => file.write_all(plot.svg().as_bytes()),
        PlotFormat::Png => file.write_all(&plot.png()),
    })?;
    Ok(())
}

/// The format that the ending of a path calls for. A stream gets SVG.
fn plot_format_of(path: &Path) -> Result<PlotFormat, Failure> {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    if ending == "png" {
        return Ok(PlotFormat::Png);
    }
    if ending == "svg" || output::is_stream(path) {
        return Ok(PlotFormat::Svg);
    }
    Err(Failure::Input(format!(
        "{} must end in .svg or .png, which says what to write; or add --format",
        path.display()
    )))
}

fn completion_script(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "lastmove", &mut script);
    input::text(&script).into_owned()
}

/// Two lines for each built-in game: its name with the comment that opens its file, and its rules.
fn list_classics() -> String {
    let mut list = String::new();
    for (name, file) in lastmove::classics() {
        let (comment, rules) = file.split_once('\n').unwrap_or_default();
        let about = comment.trim_start_matches("# ");
        let rules = rules.trim().replace('\n', "; ");
        list += &format!("{name:14} {about}\n{:14}   {rules}\n", "");
    }
    list
}

impl GameArgs {
    /// Reads the rules with their parameters, and prints the warnings about their spelling.
    fn game(&self) -> Result<Game, Failure> {
        let params: Vec<(&str, &str)> = self
            .params
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
            .collect();
        let game = Game::parse_with(&input::argument(&self.rules)?, &params)?;
        warn(game.warnings());
        if self.first == Player::Right {
            return Ok(game.right_first());
        }
        Ok(game)
    }

    /// As [`GameArgs::game`], for lists of the length that `--length` gives.
    fn game_with(&self, length: &Length) -> Result<Game, Failure> {
        let game = self.game()?;
        match length.length {
            Some(length) => Ok(game.with_length(length)?),
            None => Ok(game),
        }
    }

    /// The limits that the user gave, with no guard to watch over them.
    fn limits(&self) -> Budget {
        let mut budget = voice::budget().memory(self.memory);
        if let Some(threads) = self.threads {
            budget = budget.threads(threads.into());
        }
        if self.time.is_some() {
            budget = budget.time(self.time);
        }
        budget
    }

    /// The budget of a command that searches.
    fn budget(&self) -> Budget {
        self.watched(Some(self.time.unwrap_or(USUAL_TIME)), None, true)
    }

    /// The budget of a command that searches, and may save a checkpoint.
    fn saving_budget(&self, saving: &Saving) -> Budget {
        self.watched(Some(self.time.unwrap_or(USUAL_TIME)), Some(saving), true)
    }

    /// The user's limits with this time, and with a guard that starts to watch over them now.
    fn watched(&self, time: Option<Duration>, saving: Option<&Saving>, show_bar: bool) -> Budget {
        let allowed = Allowed {
            time,
            memory: Some(self.memory),
            is_saving: saving.is_some_and(|saving| saving.checkpoint.is_some()),
        };
        guard::watch(self.limits().time(time), allowed, show_bar)
    }
}
