//! The `man` command.

use crate::Failure;
use crate::args::Cli;
use crate::output::{self, Destination};
use clap::{Command, CommandFactory};
use clap_mangen::Man;
use std::path::Path;

/// Writes no page unless all can be written. For `-` they follow each other on standard output.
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
    let targets = pages
        .iter()
        .map(|page| Destination::whole(&directory.join(page.get_filename())));
    for (target, page) in targets
        .collect::<Result<Vec<_>, _>>()?
        .into_iter()
        .zip(&pages)
    {
        target.write(|out| page.render(out))?;
    }
    Ok(())
}

fn pages(command: &Command) -> Vec<Man> {
    let below = command
        .get_subcommands()
        .filter(|command| !command.is_hide_set())
        .flat_map(pages);
    [Man::new(command.clone())]
        .into_iter()
        .chain(below)
        .collect()
}
