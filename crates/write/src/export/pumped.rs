//! The exports of pumped tables.

use super::exports::{Exports, Offered};
use super::lean::LeanParts;
use super::lookup::Lookup;
use lastmove_base::pace::Pace;
use lastmove_check::models::pumped::Sheet;
use lastmove_check::{HeapTheorem, Pumped, PumpingProof};
use lastmove_rules::heaps::HeapGame;

impl Exports<PumpingProof> for Pumped {
    fn lean(
        &self,
        _: &PumpingProof,
        _: &HeapGame,
        _: &HeapTheorem,
        _: &Pace,
    ) -> Offered<LeanParts> {
        Err("it has tables, and no formula")
    }

    fn lookup(&self, _: &PumpingProof, _: &HeapGame, _: &HeapTheorem, _: &Pace) -> Option<Lookup> {
        let classes = self.classes.iter().map(|(own, sheet)| {
            let [k, step, column, row, slope] =
                [own.k, own.step, own.column, own.row, own.slope].map(i64::from);
            (
                [k, step, column, row, slope, own.offset.into()],
                sheet.table[..((row + slope + 1) * k) as usize].into(),
            )
        });
        let singles = self.singles.iter().map(|(&k, Sheet { cycle, table })| {
            (
                [
                    k.into(),
                    0,
                    cycle.preperiod as i64,
                    0,
                    0,
                    cycle.period as i64,
                ],
                table[..cycle.end() as usize].into(),
            )
        });
        Some(Lookup::Sheets(classes.chain(singles).collect()))
    }
}
