//! The exports of pumped tables.

use super::exports::{Exports, Offered};
use super::lean::LeanParts;
use super::lookup::Lookup;
use lastmove_base::pace::Pace;
use lastmove_check::models::pumped::MemberTable;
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
        if !self.drifts.is_empty() {
            return None;
        }
        let mut sheets = Vec::new();
        for (class, sheet) in &self.classes {
            let [k, step, column, row, slope] =
                [class.k, class.step, class.column, class.row, class.slope].map(i64::from);
            let numbers = [k, step, column, row, slope, class.offset.into()];
            let heaps = (row + slope + 1) * k;
            sheets.push((numbers, sheet.table[..heaps as usize].into()));
        }
        for (&k, MemberTable { cycle, table }) in &self.singles {
            let preperiod = cycle.preperiod as i64;
            let period = cycle.period as i64;
            let numbers = [k.into(), 0, preperiod, 0, 0, period];
            sheets.push((numbers, table[..cycle.end() as usize].into()));
        }
        Some(Lookup::Sheets(sheets))
    }
}
