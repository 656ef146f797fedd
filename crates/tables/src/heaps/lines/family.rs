//! Numbers the parallel lines of one direction.
//!
//! A line is named by the point at which its last moving coordinate can fall no further, though the others may be negative
//! there. Later coordinates are left out of the name: once they change, no line so far is met again.

/// All lines of one direction that cross the box.
pub struct LineFamily {
    step: Vec<usize>,
    /// The last coordinate that the step changes.
    last: usize,
    /// The most steps that this coordinate has room for.
    longest: usize,
    /// How many values each coordinate of a name can have.
    extents: Vec<usize>,
}

/// A family with more lines is refused, so that its count can be multiplied by a line's size without overflow.
const MAX_LINES: usize = usize::MAX >> 16;

impl LineFamily {
    /// The lines with this step in a box of these sizes. `None` if the step is zero, or they are too many to number.
    pub fn new(step: Vec<usize>, sizes: &[u64]) -> Option<LineFamily> {
        let last = step.iter().rposition(|&step| step > 0)?;
        let size = |place: usize| {
            usize::try_from(sizes[place])
                .ok()
                .filter(|&size| size < 1 << 31)
        };
        let longest = (size(last)? - 1) / step[last];
        let mut extents = Vec::new();
        for (place, &stride) in step[..last].iter().enumerate() {
            extents.push(size(place)?.checked_add(longest.checked_mul(stride)?)?);
        }
        extents.push(step[last]);
        let count = extents
            .iter()
            .try_fold(1usize, |count, &extent| count.checked_mul(extent))?;
        if count > MAX_LINES {
            return None;
        }
        Some(LineFamily {
            step,
            last,
            longest,
            extents,
        })
    }

    /// How many lines are numbered.
    pub fn count(&self) -> usize {
        self.extents.iter().product()
    }

    /// The most options that a position has along its line.
    pub fn longest(&self) -> usize {
        self.longest
    }

    /// The step, if the lines lie inside a row. Position x is then on line `x % step`.
    pub fn within_row(&self) -> Option<usize> {
        if self.last == 0 {
            Some(self.step[0])
        } else {
            None
        }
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
        let coordinate = point[self.last] as usize;
        let step = self.step[self.last];
        let (steps, rest) = if step == 1 {
            (coordinate, 0)
        } else {
            (coordinate / step, coordinate % step)
        };
        let name = |place: usize| point[place] as usize + (self.longest - steps) * self.step[place];
        (0..self.last).rfold(rest, |line, place| line * self.extents[place] + name(place))
    }

    /// Whether the position with first coordinate `at`, in the row of `point`, can take a step along its line.
    pub fn has_move(&self, point: &[i64], at: usize) -> bool {
        at >= self.step[0]
            && point
                .iter()
                .zip(&self.step)
                .skip(1)
                .all(|(&coordinate, &step)| coordinate as usize >= step)
    }
}
