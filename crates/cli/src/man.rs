//! The `man` command, which makes manual pages of the help text.

use crate::Failure;
use crate::args::Cli;
use crate::output::{self, Destination};
use clap::{Command, CommandFactory};
use clap_mangen::Man;
use std::path::Path;

/// Writes all the pages into a folder, or none unless all can be written. For `-` they follow each other on standard output.
pub fn write(directory: &Path) -> Result<(), Failure> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let pages = pages(&command);
    if output::is_dash(directory) {
        return Ok(Destination::whole(directory)?
            .write(|out| pages.iter().try_for_each(|page| page.render(out)))?);
    }
    std::fs::create_dir_all(directory).map_err(|error| {
        Failure::Input(format!(
            "cannot make the directory {}: {error}",
            directory.display()
        ))
    })?;
    let mut targets = Vec::new();
    for page in &pages {
        targets.push(Destination::whole(&directory.join(page.get_filename()))?);
    }
    for (target, page) in targets.into_iter().zip(&pages) {
        target.write(|out| page.render(out))?;
    }
    Ok(())
}

/// The page of a command, and then those of all the commands under it that are not hidden.
fn pages(command: &Command) -> Vec<Man> {
    let mut all = vec![Man::new(command.clone())];
    for subcommand in command.get_subcommands() {
        if !subcommand.is_hide_set() {
            all.extend(pages(subcommand));
        }
    }
    all
}
