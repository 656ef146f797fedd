//! Canonical forms as text, in the notation of CGSuite: `-3`, `1/2`, `*2`, `^*`, `{1|0}`, `{2||1|0}`, `+-1`, `Tiny(1)`.

use super::dyadic::Dyadic;
use super::plain::Plain;
use super::{Form, Forms, SIDES};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::Side;

/// A longer text is left out.
pub const MAX_TEXT: usize = 10_000;

/// A form's text without its outer braces, and how many bars divide it. A name has none.
struct Notated {
    text: String,
    bars: usize,
}

impl Notated {
    fn named(text: String) -> Notated {
        Notated { text, bars: 0 }
    }

    fn braced(self) -> String {
        if self.bars > 0 {
            format!("{{{}}}", self.text)
        } else {
            self.text
        }
    }
}

impl Forms {
    /// `None` if it is longer than [`MAX_TEXT`].
    pub fn text(&mut self, form: Form, pace: &Pace) -> Result<Option<String>> {
        Ok(self
            .written(form, pace)?
            .map(Notated::braced)
            .filter(|text| text.len() <= MAX_TEXT))
    }

    fn written(&mut self, form: Form, pace: &Pace) -> Result<Option<Notated>> {
        if let Some(plain) = self.plain(form) {
            return Ok(Some(Notated::named(plain.to_string())));
        }
        self.deeper(pace, |forms| {
            let negative = forms.negative(form, pace)?;
            if let Some(name) = forms.name(form, ["^", "Tiny"], pace)?.or(forms.name(
                negative,
                ["v", "Miny"],
                pace,
            )?) {
                return Ok(Some(Notated::named(name)));
            }
            let Some(left) = forms.listed(form, Side::Left, pace)? else {
                return Ok(None);
            };
            if negative == form {
                let text = match forms.options(form, Side::Left)[..] {
                    // `+-1^` would be ±1 plus up.
                    [only] if forms.plain(only).is_some_and(Plain::is_compound) => {
                        format!("+-({})", left.text)
                    }
                    [_] if left.bars == 0 => format!("+-{}", left.text),
                    _ => format!("+-{{{}}}", left.text),
                };
                return Ok(Some(Notated::named(text)));
            }
            let Some(right) = forms.listed(form, Side::Right, pace)? else {
                return Ok(None);
            };
            let bars = left.bars.max(right.bars) + 1;
            Ok(Some(Notated {
                text: left.text + &"|".repeat(bars) + &right.text,
                bars,
            }))
        })
    }

    /// One option stands without its braces. Of several, the plain ones come first, and then the shorter.
    fn listed(&mut self, form: Form, side: Side, pace: &Pace) -> Result<Option<Notated>> {
        let (mut all, mut length) = (Vec::new(), 0);
        for &option in self.options(form, side).iter() {
            let Some(own) = self
                .written(option, pace)?
                .filter(|own| length + own.text.len() <= MAX_TEXT)
            else {
                return Ok(None);
            };
            length += own.text.len();
            all.push((self.plain(option).cloned(), own));
        }
        if all.len() == 1 {
            return Ok(all.pop().map(|(_, own)| own));
        }
        all.sort_by_key(|(plain, own)| {
            (
                plain.is_none(),
                plain.clone(),
                own.text.len(),
                own.text.clone(),
            )
        });
        Ok(Some(Notated::named(
            Vec::from_iter(all.into_iter().map(|(_, own)| own.braced())).join(","),
        )))
    }

    /// For a positive infinitesimal that has one, perhaps plus star.
    fn name(&mut self, form: Form, [up, tiny]: [&str; 2], pace: &Pace) -> Result<Option<String>> {
        let star = self.of_plain(Plain::default().shifted(0, 1));
        let [left, right] = SIDES.map(|side| self.options(form, side));
        if let Some((count, is_starred)) = self.first_powers(form, star) {
            return Ok(Some(format!(
                "{up}[{count}]{}",
                if is_starred { "*" } else { "" }
            )));
        }
        let [reply] = right[..] else { return Ok(None) };
        // The n-th power of up is {0 | * − s}, and with star {0, * | −s}, where s is the sum of the powers before it.
        let negative = self.negative(reply, pace)?;
        match (self.first_powers(negative, star), &left[..]) {
            (Some((count, true)), [Form::ZERO]) => return Ok(Some(format!("{up}<{}>", count + 1))),
            (Some((count, false)), &[Form::ZERO, other]) if other == star => {
                return Ok(Some(format!("{up}<{}>*", count + 1)));
            }
            _ => {}
        }
        // Tiny G is {0 || 0 | −G}, for a G whose stops are positive.
        let threat = SIDES.map(|side| self.options(negative, side));
        match (&left[..], &threat[0][..], &threat[1][..]) {
            ([Form::ZERO], &[cost], [Form::ZERO])
                if self.record(cost).stops[1] > Dyadic::default() =>
            {
                Ok(self.text(cost, pace)?.map(|cost| format!("{tiny}({cost})")))
            }
            _ => Ok(None),
        }
    }

    /// How many of the first powers of up it is the sum of, and whether it has a star too. That sum is {s | *}, or with star
    /// {0, s | 0}, where s has one power less.
    fn first_powers(&mut self, mut form: Form, star: Form) -> Option<(usize, bool)> {
        let is_starred = self.options(form, Side::Right)[..] == [Form::ZERO];
        let up = self.of_plain(Plain::default().shifted(1, is_starred.into()));
        for count in 1.. {
            if form == up {
                return Some((count, is_starred));
            }
            form = match SIDES
                .map(|side| self.options(form, side))
                .each_ref()
                .map(|options| &options[..])
            {
                [&[Form::ZERO, less], [Form::ZERO]] if is_starred => less,
                [&[less], &[reply]] if !is_starred && reply == star => less,
                _ => break,
            };
        }
        None
    }
}
