//! The commands of a survey, and their options.

use super::Proved;
use super::values::{count, param, seconds, size, sizes, varied};
use clap::{Args, Subcommand, ValueEnum};
use lastmove::front::Shard;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Subcommand)]
pub enum SurveyTask {
    /// The octal codes 0.d… of up to so many digits
    #[command(
        after_help = "Example:\n  lastmove survey octal --digits 3 --time 0.1 --output octal.jsonl"
    )]
    Octal {
        /// How many digits follow the point, at most
        #[arg(long, value_name = "D")]
        digits: u32,
        #[command(flatten)]
        run: SurveyArgs,
    },
    /// The subtraction sets with moves up to a largest
    #[command(
        after_help = "Example:\n  lastmove survey subtraction --largest 30 --size 3 --output sets.jsonl"
    )]
    Subtraction {
        /// No move takes more
        #[arg(long, value_name = "N", value_parser = count::<u32>)]
        largest: u32,
        /// How many moves a set has, such as 3 or 2..4 [default: any]
        #[arg(long, value_name = "RANGE", value_parser = sizes)]
        size: Option<[u32; 2]>,
        /// Add these amounts to each set, such as k or "k, k+1", and prove it for all k
        #[arg(long, value_name = "AMOUNTS")]
        with: Option<String>,
        #[command(flatten)]
        run: SurveyArgs,
    },
    /// Rules over ranges of their parameters
    #[command(
        after_help = "Example:\n  lastmove survey rules \"param k; take 1, k, k+3\" --vary k=2..50 --output k.jsonl"
    )]
    Rules {
        /// Rule text, or @FILE
        rules: String,
        /// A parameter and the whole numbers that it runs over
        #[arg(long, value_name = "NAME=LOW..HIGH", required = true, value_parser = varied)]
        vary: Vec<(String, [i64; 2])>,
        /// A parameter that stays as it is. One that gets no value is left open
        #[arg(long = "param", value_name = "NAME=VALUE", value_parser = param)]
        params: Vec<(String, String)>,
        #[command(flatten)]
        run: SurveyArgs,
    },
    /// Counts, record periods and open games
    #[command(after_help = "Example:\n  lastmove survey report octal.jsonl --format csv")]
    Report {
        /// The results of a survey, or - for standard input; merge those of several shards first
        file: PathBuf,
        /// csv has a row for each game
        #[arg(long, value_enum, ignore_case = true, default_value = "text")]
        format: ReportFormat,
    },
    /// Join the results of all shards
    #[command(after_help = "Example:\n  lastmove survey merge part-*.jsonl --output all.jsonl")]
    Merge {
        /// The results of each shard
        #[arg(required = true)]
        files: Vec<PathBuf>,
        /// A new file, or - for standard output
        #[arg(long, value_name = "FILE")]
        output: PathBuf,
    },
}

#[derive(Args)]
pub struct SurveyArgs {
    /// Gets one line of JSON for each game. Games that it already has are skipped. - is standard output
    #[arg(long, value_name = "FILE")]
    pub output: PathBuf,
    /// A game that has no such thing gets its nim-values, or else its outcomes. A quotient implies --misere
    #[arg(long, value_enum, ignore_case = true, default_value = "values")]
    pub of: Proved,
    /// Play each game so that whoever cannot move wins
    #[arg(long)]
    pub misere: bool,
    /// Do only part I of N, counted from 1
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    pub shard: Shard,
    /// The search's budget for each game
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = seconds, allow_negative_numbers = true)]
    pub time: Duration,
    /// What the tables of each game may take
    #[arg(long, value_name = "SIZE", default_value = "1GiB", value_parser = size)]
    pub memory: u64,
    /// How many games at a time [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub threads: Option<u16>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ReportFormat {
    Text,
    Json,
    Csv,
}
