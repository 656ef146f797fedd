//! Puts a problem's test files into a folder.

use crate::Failure;
use crate::output::Destination;
use lastmove::TestFile;
use std::path::Path;

fn is_test(path: &Path) -> bool {
    let is_number = path
        .file_stem()
        .is_some_and(|stem| stem.as_encoded_bytes().iter().all(u8::is_ascii_digit));
    is_number
        && path
            .extension()
            .is_some_and(|ending| ending == "in" || ending == "out")
}

/// The folder is looked at before the work, and made after it. No test that is there is replaced.
pub fn write(
    directory: &Path,
    work: impl FnOnce() -> Result<Vec<TestFile>, Failure>,
) -> Result<String, Failure> {
    let refuse =
        |why: &dyn std::fmt::Display| Failure::Input(format!("{}: {why}", directory.display()));
    if directory.exists() {
        let entries = directory
            .read_dir()
            .map_err(|error| refuse(&error))?
            .flatten();
        if let Some(entry) = entries
            .filter(|entry| is_test(&entry.path()))
            .min_by_key(|entry| entry.file_name())
        {
            return Err(refuse(&format!(
                "it has {} already; remove its tests, or name another folder",
                entry.file_name().display()
            )));
        }
    } else if let Some(file) = directory
        .ancestors()
        .skip(1)
        .find(|above| above.exists())
        .filter(|above| !above.is_dir())
    {
        return Err(refuse(&format!(
            "{} is no folder; name another",
            file.display()
        )));
    }
    let tests = work()?;
    std::fs::create_dir_all(directory).map_err(|error| refuse(&error))?;
    for (number, test) in (1..).zip(&tests) {
        for (ending, text) in [("in", &test.input), ("out", &test.output)] {
            Destination::whole(&directory.join(format!("{number:02}.{ending}")))?
                .write(|file| file.write_all(text.as_bytes()))?;
        }
    }
    let cases: usize = tests.iter().map(|test| test.cases).sum();
    let wins: usize = tests.iter().map(|test| test.first_wins).sum();
    Ok(format!(
        "{} tests in {}, with {cases} cases; the first player wins {wins}.\n",
        tests.len(),
        directory.display()
    ))
}
