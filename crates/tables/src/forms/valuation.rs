//! Canonical forms as the values of a search, and how they are stored in a checkpoint.

use super::dyadic::Dyadic;
use super::plain::Plain;
use super::{Form, Forms, Record};
use crate::search::valuation::Valuation;
use lastmove_base::checkpoint::{decode, encode};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Int, Side};
use serde::{Deserialize, Serialize};

/// One form in a checkpoint. Its number is its place there.
#[derive(Serialize, Deserialize)]
enum Stored {
    /// The integers are in decimal.
    Plain {
        numerator: String,
        places: usize,
        ups: String,
        star: u32,
    },
    Options([Vec<Form>; 2]),
}

impl Stored {
    fn of(record: &Record) -> Stored {
        match &record.plain {
            Some(Plain { number, ups, star }) => Stored::Plain {
                numerator: number.numerator.to_string(),
                places: number.places,
                ups: ups.to_string(),
                star: *star,
            },
            None => {
                let options = record.options.clone().unwrap_or_default();
                Stored::Options(options.map(|side| side.to_vec()))
            }
        }
    }
}

impl Forms {
    /// Adds a form from a checkpoint. `None` if it is damaged, or its options are not there already.
    fn restore(&mut self, stored: Stored) -> Option<Form> {
        match stored {
            Stored::Plain {
                numerator,
                places,
                ups,
                star,
            } => {
                let number = Dyadic::new(numerator.parse::<Int>().ok()?, places);
                Some(self.of_plain(Plain {
                    number,
                    ups: ups.parse().ok()?,
                    star,
                }))
            }
            Stored::Options(options) => {
                let are_known = |side: &Vec<Form>| {
                    !side.is_empty()
                        && side
                            .iter()
                            .all(|option| (option.0 as usize) < self.records.len())
                };
                if !options.iter().all(are_known) {
                    return None;
                }
                Some(self.of_other(options))
            }
        }
    }
}

impl Valuation for Forms {
    type Value = Form;
    /// Left's options, and Right's.
    type Seen = [Vec<Form>; 2];

    const NAME: &'static str = "forms";
    const NEEDS_BOTH_SIDES: bool = true;

    fn note(&self, seen: &mut Self::Seen, mover: Side, _: i64, option: Form) -> Result<()> {
        seen[mover as usize].push(option);
        Ok(())
    }

    fn of_options(&mut self, seen: Self::Seen, pace: &Pace) -> Result<Form> {
        self.with_options(seen, pace)
    }

    fn add(&mut self, a: Form, b: Form, pace: &Pace) -> Result<Form> {
        self.sum(a, b, pace)
    }

    fn times(&mut self, value: Form, copies: &Int, pace: &Pace) -> Result<Form> {
        self.multiple(value, copies, pace)
    }

    fn dictionary(&self) -> Vec<u8> {
        let stored: Vec<Stored> = self.records.iter().map(Stored::of).collect();
        encode(&stored)
    }

    fn adopt(&mut self, dictionary: &[u8]) -> bool {
        let Some(forms) = decode::<Vec<Stored>>(dictionary) else {
            return false;
        };
        (0..)
            .zip(forms)
            .all(|(number, stored)| self.restore(stored) == Some(Form(number)))
    }
}
