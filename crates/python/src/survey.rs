//! Surveys. Python describes one by the JSON that its records hold, and may compute those records in any process.

use crate::work::{Allowed, InputError, raise, run, wait};
use lastmove::front::{Record, Report, Survey};
use lastmove_cli::output::Destination;
use lastmove_cli::results;
use pyo3::prelude::*;
use std::path::PathBuf;

fn parse_survey(survey: &str) -> PyResult<Survey> {
    serde_json::from_str(survey)
        .map_err(|error| InputError::new_err(format!("this is no survey: {error}")))
}

/// The warnings about the spelling of a survey's rules.
#[pyfunction]
pub fn survey_warnings(py: Python, survey: &str) -> PyResult<Vec<String>> {
    let survey = parse_survey(survey)?;
    run(py, Allowed::default(), |_| Ok(survey.family.warnings()))
}

/// Works on the games with these indices, and gives their lines for the file of results.
#[pyfunction]
pub fn records(py: Python, survey: &str, indices: Vec<u64>, limits: Allowed) -> PyResult<String> {
    let survey = parse_survey(survey)?;
    run(py, limits, |budget| {
        let Report { survey, games, .. } = Report::new(survey)?;
        indices
            .into_iter()
            .map(|index| Ok(Record::new(&survey, &games, index, budget)?.to_line()))
            .collect()
    })
}

/// A file of results, which is this process's until it is closed.
#[pyclass(module = "lastmove._native")]
pub struct Results(Option<results::Results>);

impl Results {
    /// The results, unless they have been closed.
    fn open(&mut self) -> PyResult<&mut results::Results> {
        self.0
            .as_mut()
            .ok_or_else(|| InputError::new_err("the results are closed"))
    }
}

#[pymethods]
impl Results {
    /// Opens or makes the file for this survey.
    #[new]
    fn new(py: Python, path: PathBuf, survey: &str) -> PyResult<Results> {
        let survey = parse_survey(survey)?;
        let target = wait(py, move || Destination::open(&path))?
            .map_err(|error| InputError::new_err(error.to_string()))?;
        let opened = run(py, Allowed::default(), |_| {
            Ok(results::Results::open(target, survey))
        })?;
        Ok(Results(Some(opened.map_err(raise)?)))
    }

    /// The indices of the games that have no record yet.
    fn missing(&mut self) -> PyResult<Vec<u64>> {
        Ok(self.open()?.report.missing().collect())
    }

    /// Works on all the missing games, in this process.
    fn fill(&mut self, py: Python, limits: Allowed) -> PyResult<()> {
        let results = self.open()?;
        let threads = limits.threads();
        run(py, limits, |budget| {
            Ok(results.fill(budget, threads, &|_, _| ()))
        })?
        .map_err(raise)
    }

    /// Adds the lines that [`records`] gave.
    fn append(&mut self, py: Python, lines: &str) -> PyResult<()> {
        let records = lines
            .lines()
            .map(Record::parse)
            .collect::<Result<Vec<_>, _>>()
            .map_err(raise)?;
        let results = self.open()?;
        py.detach(|| results.append(&records, lines)).map_err(raise)
    }

    /// Records a game as unknown, for this reason.
    fn give_up(&mut self, py: Python, index: u64, why: &str) -> PyResult<()> {
        let results = self.open()?;
        let Report { survey, games, .. } = &results.report;
        let record = run(py, Allowed::default(), |_| {
            Record::given_up(survey, games, index, why)
        })?;
        let line = record.to_line();
        results.append(&[record], &line).map_err(raise)
    }

    /// The report on the results so far, as JSON and as text.
    fn report(&mut self) -> PyResult<(String, String)> {
        let report = &self.open()?.report;
        Ok((report.to_json(), report.to_string()))
    }

    /// Waits until all lines are on the disk, and gives the file up. Closing again does nothing.
    fn close(&mut self, py: Python) -> PyResult<()> {
        let Some(mut results) = self.0.take() else {
            return Ok(());
        };
        py.detach(|| results.finish()).map_err(raise)
    }
}
