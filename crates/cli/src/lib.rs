//! The `lastmove` command: arguments, files and progress. The game logic is all in the library.
//!
//! This is a library so that the Python package can bring the command. It is no supported API.

#![forbid(unsafe_code)]

mod args;
mod checkpoint;
mod guard;
mod input;
mod man;
pub mod output;
mod play;
mod progress;
pub mod results;
mod serve;
mod signals;
mod survey;
mod tests;
mod voice;

use args::{Cli, Command, GameArgs, Lang, Player, PlotFormat, Proved, Saving};
use clap::{CommandFactory, Parser};
use guard::Allowed;
use lastmove::front;
use lastmove::{
    Budget, CountOptions, ErrorKind, Game, Language, Proof, ProveOptions, Quantity, TableFormat,
};
use std::ffi::OsString;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::time::Duration;

const REFUTED: u8 = 1;
const BAD_INPUT: u8 = 2;
const UNCERTAIN: u8 = 3;

/// For the commands that search. A table takes as long as it needs.
const USUAL_TIME: Duration = Duration::from_secs(10);

pub enum Failure {
    Library(lastmove::Error),
    Input(String),
    Output(io::Error),
    /// The work did not come to its end, for this reason.
    Stopped(String),
}

impl From<lastmove::Error> for Failure {
    fn from(error: lastmove::Error) -> Failure {
        Failure::Library(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Output(error)
    }
}

/// Enough for the deepest rules and certificates, whatever a platform gives its threads.
pub const STACK: usize = 64 << 20;

/// Runs the command, whose name is the first argument, and returns its exit status.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let command = Cli::parse_from(arguments).command;
    let thread = std::thread::Builder::new()
        .stack_size(STACK)
        .spawn(|| report(command));
    thread
        .expect("a thread can be started")
        .join()
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn report(command: Command) -> u8 {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let result = run(command, &mut out);
    progress::clear();
    let (status, complaint) = match result {
        Ok((status, text)) => finish(
            status,
            out.write_all(text.as_bytes()).and_then(|()| out.flush()),
        ),
        Err(Failure::Output(error)) => finish(0, Err(error)),
        Err(Failure::Input(message)) => (BAD_INPUT, Some(format!("error: {message}"))),
        Err(Failure::Stopped(message)) => (UNCERTAIN, Some(message)),
        Err(Failure::Library(error)) => match error.kind() {
            ErrorKind::Refuted => finish(
                REFUTED,
                writeln!(out, "{}", voice::say(&error)).and_then(|()| out.flush()),
            ),
            ErrorKind::Input => (BAD_INPUT, Some(format!("error: {}", voice::say(&error)))),
            _ => (UNCERTAIN, Some(voice::say(&error))),
        },
    };
    // Rows written before a stop come before its reason. If either stream is closed, the status still tells.
    let _ = out.flush();
    complaint.inspect(|complaint| drop(writeln!(io::stderr(), "{complaint}")));
    status
}

/// A reader that has seen enough is no failure.
fn finish(status: u8, written: io::Result<()>) -> (u8, Option<String>) {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => (
            UNCERTAIN,
            Some(format!("error: cannot write the output: {error}")),
        ),
        _ => (status, None),
    }
}

fn warn(warnings: &[String]) {
    for warning in warnings {
        // A closed stream is no reason to stop.
        let _ = writeln!(io::stderr(), "warning: {warning}");
    }
}

impl GameArgs {
    fn game(&self) -> Result<Game, Failure> {
        let params: Vec<(&str, &str)> = self
            .params
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
            .collect();
        let game = Game::parse_with(&input::argument(&self.rules)?, &params)?;
        warn(game.warnings());
        Ok(if self.first == Player::Right {
            game.right_first()
        } else {
            game
        })
    }

    fn game_with(&self, length: &args::Length) -> Result<Game, Failure> {
        let game = self.game()?;
        match length.length {
            Some(length) => Ok(game.with_length(length)?),
            None => Ok(game),
        }
    }

    fn limits(&self) -> Budget {
        let budget = voice::budget().memory(self.memory);
        let budget = self
            .threads
            .iter()
            .fold(budget, |budget, &threads| budget.threads(threads.into()));
        self.time
            .iter()
            .fold(budget, |budget, &time| budget.time(Some(time)))
    }

    fn budget(&self) -> Budget {
        self.watched(Some(self.time.unwrap_or(USUAL_TIME)), None, true)
    }

    fn saving_budget(&self, saving: &Saving) -> Budget {
        self.watched(Some(self.time.unwrap_or(USUAL_TIME)), Some(saving), true)
    }

    fn watched(&self, time: Option<Duration>, saving: Option<&Saving>, show_bar: bool) -> Budget {
        let is_saving = saving.is_some_and(|saving| saving.checkpoint.is_some());
        guard::watch(
            self.limits().time(time),
            Allowed {
                time,
                memory: Some(self.memory),
                is_saving,
            },
            show_bar,
        )
    }
}

/// The exit status and what to print. Only a table is written as it comes.
fn run(command: Command, out: &mut dyn Write) -> Result<(u8, String), Failure> {
    let text = match command {
        Command::Solve {
            game: args,
            position,
            all_moves,
            json,
            saving,
        } => {
            let whole = format!("{} {}", args.rules, position.join(" "));
            let game = args.game().map_err(|failure| {
                match !args.rules.contains(' ') && Game::parse(&whole).is_ok() {
                    true if !position.is_empty() => Failure::Input(
                        "the rules are in pieces; put them in quotes, as in \"take 2, 3, 5\""
                            .into(),
                    ),
                    _ => failure,
                }
            })?;
            let position = (!position.is_empty())
                .then(|| input::position(&position.join(" "), args.memory))
                .transpose()?;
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
            return Ok((
                if solution.is_certain() { 0 } else { UNCERTAIN },
                text + "\n",
            ));
        }
        Command::Prove {
            game: args,
            claim,
            of,
            to,
            start,
            format,
            saving,
        } => {
            let game = args.game()?;
            let options = ProveOptions::of(match of {
                Proved::Outcomes => Quantity::Outcomes,
                Proved::Values => Quantity::Values,
                Proved::Quotient => Quantity::Quotient,
                Proved::Canonical => Quantity::Canonical,
            });
            let mut options = to.iter().fold(options, |options, last| options.up_to(last));
            if let Some(claim) = claim.as_deref().map(input::argument).transpose()? {
                warn(&game.claim_warnings(&claim));
                options = options.claim(&claim);
            }
            let options = if start { options.at_start() } else { options };
            let budget = args.saving_budget(&saving);
            let proof = checkpoint::with(saving, &game, budget, |budget| {
                Ok(game.prove_with(&options, budget)?)
            })?;
            proof.write_within(format, &args.budget())?
        }
        Command::Check {
            file,
            steps,
            memory,
            saving,
        } => {
            let budget = steps
                .into_iter()
                .fold(voice::budget().memory(memory), Budget::steps);
            let certificate = input::file(&file)?;
            let check = |budget: &Budget| Ok(format!("{}\n", Proof::check(&certificate, budget)?));
            let allowed = Allowed {
                time: None,
                memory: Some(memory),
                is_saving: saving.checkpoint.is_some(),
            };
            let budget = guard::watch(budget, allowed, true);
            match saving.checkpoint {
                Some(_) => checkpoint::with(
                    saving,
                    &front::game_of_certificate(&certificate)?,
                    budget,
                    check,
                )?,
                None => check(&budget)?,
            }
        }
        Command::Code {
            game: args,
            lang,
            contest,
            conjecture,
        } => {
            let language = match lang {
                Lang::Cpp => Language::Cpp,
                Lang::Python => Language::Python,
                Lang::Rust => Language::Rust,
            };
            let program = args.game()?.program(
                language,
                &contest.contest().conjecture(conjecture),
                &args.budget(),
            )?;
            progress::clear();
            warn(program.warning.as_slice());
            program.source
        }
        Command::Judge {
            game: args,
            contest,
            conjecture,
        } => {
            let contest = contest.contest().conjecture(conjecture);
            let judged = args.game()?.judge_with(
                &input::standard(args.memory)?,
                &contest,
                &args.budget(),
            )?;
            progress::clear();
            warn(
                judged
                    .conjecture
                    .map(|caveat| format!("the answers are not proved. {caveat}"))
                    .as_slice(),
            );
            judged.output
        }
        Command::Tests {
            game: args,
            contest,
            output,
            seed,
        } => {
            let game = args.game()?;
            tests::write(&output, || {
                Ok(game.tests(&contest.contest(), seed, &args.budget())?)
            })?
        }
        Command::Table {
            game: args,
            from,
            to,
            length,
            of,
            format,
            summary,
            saving,
        } => {
            let format = match format {
                _ if summary => TableFormat::Summary,
                args::RowFormat::Text => TableFormat::Text,
                args::RowFormat::Csv => TableFormat::Csv,
                args::RowFormat::Bfile => TableFormat::Bfile,
            };
            let game = args.game_with(&length)?;
            let budget = args.watched(
                args.time,
                Some(&saving),
                summary || !io::stdout().is_terminal(),
            );
            checkpoint::with(saving, &game, budget, |budget| {
                Ok(game.write_table_from(&from, &to, of, format, budget, out)??)
            })?;
            String::new()
        }
        Command::Count {
            game: args,
            from,
            to,
            length,
            heaps,
            sorted,
            json,
        } => {
            let count = args.game_with(&length)?.count(
                &CountOptions::to(&to).from(&from).heaps(heaps, sorted),
                &args.budget(),
            )?;
            (if json {
                count.to_json()
            } else {
                count.to_string()
            }) + "\n"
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
            game: args,
            to,
            length,
            output: path,
            format,
        } => {
            let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
            let format = match format {
                Some(format) => format,
                None if ending == "png" => PlotFormat::Png,
                None if ending == "svg" || output::is_stream(&path) => PlotFormat::Svg,
                None => {
                    return Err(Failure::Input(format!(
                        "{} must end in .svg or .png, which says what to write; or add --format",
                        path.display()
                    )));
                }
            };
            let (game, target) = (args.game_with(&length)?, output::Destination::whole(&path)?);
            let plot = game.plot(&to, &args.watched(args.time, None, true))?;
            progress::clear();
            target.write(|file| match format {
                PlotFormat::Svg => file.write_all(plot.svg().as_bytes()),
                PlotFormat::Png => file.write_all(&plot.png()),
            })?;
            String::new()
        }
        Command::Survey { task } => survey::run(task)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "lastmove", &mut script);
            input::text(&script)
        }
        Command::Man { directory } => man::write(&directory).map(|()| String::new())?,
        Command::Serve { port } => serve::serve(port, out).map(|()| String::new())?,
        Command::Games => {
            let entry = |(name, file): (&str, &str)| {
                let (about, rules) = file.split_once('\n').unwrap_or_default();
                format!(
                    "{name:14} {}\n{:14}   {}\n",
                    about.trim_start_matches("# "),
                    "",
                    rules.trim().replace('\n', "; ")
                )
            };
            lastmove::classics().map(entry).collect()
        }
    };
    Ok((0, text))
}
