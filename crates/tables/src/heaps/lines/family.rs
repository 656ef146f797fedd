//! Numbers the parallel lines of one direction.
//!
//! A line is named by the point at which its last moving coordinate can fall no further, though the others may be negative
//! there. Later coordinates are left out of the name: once they change, no line so far is met again.

pub struct Pencil {
    step: Vec<usize>,
    /// The last coordinate that the step changes.
    last: usize,
    /// The most steps that this coordinate has room for.
    longest: usize,
    /// How many values each coordinate of a name can have.
    extents: Vec<usize>,
}

impl Pencil {
    pub fn new(step: Vec<usize>, sizes: &[u64]) -> Option<Pencil> {
        let last = step.iter().rposition(|&step| step > 0)?;
        let size = |place: usize| {
            usize::try_from(sizes[place])
                .ok()
                .filter(|&size| size < 1 << 31)
        };
        let longest = (size(last)? - 1) / step[last];
        let extent = |place: usize| size(place)?.checked_add(longest.checked_mul(step[place])?);
        let extents: Vec<usize> = (0..last)
            .map(extent)
            .chain([Some(step[last])])
            .collect::<Option<_>>()?;
        extents
            .iter()
            .try_fold(1 << 16, |count: usize, &extent| count.checked_mul(extent))?;
        Some(Pencil {
            step,
            last,
            longest,
            extents,
        })
    }

    pub fn count(&self) -> usize {
        self.extents.iter().product()
    }

    pub fn longest(&self) -> usize {
        self.longest
    }

    /// The step, if the lines lie inside a row. Position x is then on line `x % step`.
    pub fn within_row(&self) -> Option<usize> {
        (self.last == 0).then_some(self.step[0])
    }

    /// Whether the row that starts at this point meets no line that has been met before.
    pub fn starts_afresh(&self, point: &[i64]) -> bool {
        point[..=self.last]
            .iter()
            .all(|&coordinate| coordinate == 0)
    }

    /// The line through the start of a row. Unless it lies inside the row, the next positions are on the next lines.
    #[inline]
    pub fn first_line(&self, point: &[i64]) -> usize {
        let (own, step) = (point[self.last] as usize, self.step[self.last]);
        let (steps, rest) = if step == 1 {
            (own, 0)
        } else {
            (own / step, own % step)
        };
        let name = |place: usize| point[place] as usize + (self.longest - steps) * self.step[place];
        (0..self.last).rfold(rest, |line, place| line * self.extents[place] + name(place))
    }

    pub fn has_move(&self, point: &[i64], at: usize) -> bool {
        at >= self.step[0]
            && point
                .iter()
                .zip(&self.step)
                .skip(1)
                .all(|(&own, &step)| own as usize >= step)
    }
}
