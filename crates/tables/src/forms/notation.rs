//! Canonical forms as text, in the notation of CGSuite: `-3`, `1/2`, `*2`, `^*`, `{1|0}`, `{2||1|0}`, `+-1`, `Tiny(1)`.

use super::dyadic::Dyadic;
use super::plain::Plain;
use super::{Form, Forms, SIDES};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::Side;

/// A longer text is left out: nobody would read it, and it can grow exponentially with the depth of a form.
pub const MAX_TEXT: usize = 10_000;

/// A form's text without its outer braces, and how many bars divide it. A name has none.
struct Notated {
    text: String,
    bars: usize,
}

impl Notated {
    /// A text that needs no braces.
    fn named(text: String) -> Notated {
        Notated { text, bars: 0 }
    }

    /// The text as it stands alone: in braces, if it has bars.
    fn braced(self) -> String {
        if self.bars > 0 {
            format!("{{{}}}", self.text)
        } else {
            self.text
        }
    }
}

impl Forms {
    /// The form as text. `None` if that is longer than [`MAX_TEXT`].
    pub fn text(&mut self, form: Form, pace: &Pace) -> Result<Option<String>> {
        Ok(self
            .written(form, pace)?
            .map(Notated::braced)
            .filter(|text| text.len() <= MAX_TEXT))
    }

    /// The form's text without its outer braces. `None` if a part of it is too long.
    fn written(&mut self, form: Form, pace: &Pace) -> Result<Option<Notated>> {
        if let Some(plain) = self.plain(form) {
            return Ok(Some(Notated::named(plain.to_string())));
        }
        self.deeper(pace, |forms| forms.written_from_options(form, pace))
    }

    /// Writes a form that is not plain: by its name, as a switch `+-`, or as its options with bars between them.
    fn written_from_options(&mut self, form: Form, pace: &Pace) -> Result<Option<Notated>> {
        let negative = self.negative(form, pace)?;
        let positive_name = self.name(form, "^", "Tiny", pace)?;
        let negative_name = self.name(negative, "v", "Miny", pace)?;
        if let Some(name) = positive_name.or(negative_name) {
            return Ok(Some(Notated::named(name)));
        }
        let Some(left) = self.listed(form, Side::Left, pace)? else {
            return Ok(None);
        };
        if negative == form {
            let text = match self.options(form, Side::Left)[..] {
                // `+-1^` would be ±1 plus up.
                [only] if self.plain(only).is_some_and(Plain::is_compound) => {
                    format!("+-({})", left.text)
                }
                [_] if left.bars == 0 => format!("+-{}", left.text),
                _ => format!("+-{{{}}}", left.text),
            };
            return Ok(Some(Notated::named(text)));
        }
        let Some(right) = self.listed(form, Side::Right, pace)? else {
            return Ok(None);
        };
        let bars = left.bars.max(right.bars) + 1;
        let text = left.text + &"|".repeat(bars) + &right.text;
        Ok(Some(Notated { text, bars }))
    }

    /// Writes a side's options. One stands without its braces. Of several, the plain ones come first, and then the shorter.
    fn listed(&mut self, form: Form, side: Side, pace: &Pace) -> Result<Option<Notated>> {
        let mut options = Vec::new();
        let mut length = 0;
        for &option in self.options(form, side).iter() {
            let Some(written) = self.written(option, pace)? else {
                return Ok(None);
            };
            length += written.text.len();
            if length > MAX_TEXT {
                return Ok(None);
            }
            options.push((self.plain(option).cloned(), written));
        }
        if options.len() == 1 {
            return Ok(options.pop().map(|(_, written)| written));
        }
        options.sort_by_key(|(plain, Notated { text, .. })| {
            (plain.is_none(), plain.clone(), text.len(), text.clone())
        });
        let texts: Vec<String> = options
            .into_iter()
            .map(|(_, written)| written.braced())
            .collect();
        Ok(Some(Notated::named(texts.join(","))))
    }

    /// The name of a positive infinitesimal that has one, perhaps plus star. It is spelt with the words `up` and `tiny`.
    fn name(&mut self, form: Form, up: &str, tiny: &str, pace: &Pace) -> Result<Option<String>> {
        let star = self.of_plain(Plain::default().shifted(0, 1));
        let [left, right] = SIDES.map(|side| self.options(form, side));
        if let Some((count, is_starred)) = self.first_powers(form, star) {
            let suffix = if is_starred { "*" } else { "" };
            return Ok(Some(format!("{up}[{count}]{suffix}")));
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
                if *self.stop(cost, Side::Right) > Dyadic::default() =>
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
            let [left, right] = SIDES.map(|side| self.options(form, side));
            form = match (&left[..], &right[..]) {
                (&[Form::ZERO, less], [Form::ZERO]) if is_starred => less,
                (&[less], &[reply]) if !is_starred && reply == star => less,
                _ => break,
            };
        }
        None
    }
}
