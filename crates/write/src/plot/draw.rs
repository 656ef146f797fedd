//! Draws a plot as SVG or PNG. Points differ in shape and darkness, so that colour is never needed.
//!
//! Lengths are given in the pixels of an SVG image. A PNG image multiplies them all by a scale.

use super::measured::Measured;
use super::{Plot, Points};
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use std::ops::Range;

const FONT: &str = "sans-serif";
const INK: RGBColor = RGBColor(20, 33, 61);
const FAINT: RGBColor = RGBColor(90, 98, 115);
const SHADE: RGBColor = RGBColor(243, 236, 220);
const CROSS: RGBColor = RGBColor(196, 78, 0);
/// From bins that hold few points to bins that hold many.
const BINS: [RGBColor; 3] = [RGBColor(150, 175, 215), RGBColor(70, 110, 175), INK];
/// The usual width. What must fit across a plot is given for this, and shrinks with a narrower one.
const WIDTH: u32 = 900;

/// A plane is as high as it is wide, so it is kept narrower to fit a screen.
const PLANE_WIDTH: u32 = 700;
/// Its title takes this much more room than its upright axis.
const PLANE_EXTRA_HEIGHT: u32 = 20;
const HEIGHT: u32 = 440;
/// Outcomes have only two rows.
const OUTCOMES_HEIGHT: u32 = 260;
/// A PNG image has so many pixels each way for one of SVG, so that its text is sharp.
#[cfg(not(target_arch = "wasm32"))]
const PNG_SCALE: u32 = 2;
/// How many characters of the title fit the usual width.
const TITLE_LENGTH: usize = 72;
/// How many labels fit along the usual width, if they have up to five digits.
const SHORT_LABELS: usize = 12;
/// How many fit if they are longer.
const LONG_LABELS: usize = 6;
/// How many labels fit up the usual height.
const UPRIGHT_LABELS: usize = 9;
/// The radii of a row of dots add up to about this, which leaves gaps between them at the usual width.
const DOT_RADII: usize = 300;
/// With fewer rows than this, a row is high enough to spare a gap.
const ROWS_WITH_GAPS: usize = 70;
/// That gap, above and below, as a part of the row's height.
const ROW_GAP: f64 = 0.15;

type Drawn<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;
type Chart<'a, B> = ChartContext<'a, B, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// The size at which a plot is drawn.
#[derive(Clone, Copy)]
struct Canvas {
    /// Before scaling.
    width: u32,
    scale: u32,
}

impl Canvas {
    /// A length in the image's own pixels.
    fn px(self, length: u32) -> i32 {
        (length * self.scale) as i32
    }

    fn font(self, size: u32, colour: &RGBColor) -> TextStyle<'static> {
        (FONT, size * self.scale).into_font().color(colour)
    }

    /// How many fit across this plot, if so many fit the usual width.
    fn fitting(self, usual: usize) -> usize {
        usual * self.width as usize / WIDTH as usize
    }
}

/// The range of an axis that shows so many whole numbers from 0, with some room at both ends.
fn axis_range(numbers: usize) -> Range<f64> {
    let numbers = numbers as f64;
    let room = 0.5f64.max(numbers / 100.0);
    -room..numbers - 1.0 + room
}

/// The label at a place on an axis. Only 0 and the positive whole numbers have one.
fn whole_label(place: &f64) -> String {
    if place.fract() == 0.0 && *place >= 0.0 {
        // Without `abs`, −0 would print its sign.
        format!("{:.0}", place.abs())
    } else {
        String::new()
    }
}

fn coordinates(&[x, y]: &[usize; 2]) -> (f64, f64) {
    (x as f64, y as f64)
}

/// The index in [`BINS`] of a bin's colour, unless it is empty. Each colour stands for four times as many points as the
/// one before, and the last for the `fullest` bin.
fn darkness(count: u32, fullest: u32) -> Option<usize> {
    if count == 0 {
        return None;
    }
    let sixteenths = f64::from(count) / f64::from(fullest) * 16.0;
    Some(sixteenths.log(4.0).round().clamp(0.0, 2.0) as usize)
}

/// Gives plotters the font for PNG files, once. In WebAssembly, plotters takes no font.
#[cfg(not(target_arch = "wasm32"))]
fn register_font() {
    static REGISTERED: std::sync::Once = std::sync::Once::new();
    REGISTERED.call_once(|| {
        assert!(
            plotters::style::register_font(FONT, FontStyle::Normal, dejavu::sans::regular())
                .is_ok()
        );
    });
}

impl Plot {
    /// An SVG image.
    ///
    /// ```
    /// # use lastmove::*;
    /// assert!(Game::parse("kayles")?.plot("99", &Budget::default())?.svg().contains("<svg"));
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn svg(&self) -> String {
        let mut svg = String::new();
        let backend = Measured(SVGBackend::with_string(&mut svg, self.pixels(1)));
        self.draw(backend.into_drawing_area(), 1)
            .expect("drawing in memory succeeds");
        svg
    }

    /// The bytes of a PNG file. Not in WebAssembly, which has no font to draw its text with.
    ///
    /// ```
    /// # use lastmove::*;
    /// assert!(Game::parse("kayles")?.plot("99", &Budget::default())?.png().starts_with(b"\x89PNG"));
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    #[cfg(not(target_arch = "wasm32"))]
    pub fn png(&self) -> Vec<u8> {
        register_font();
        let (width, height) = self.pixels(PNG_SCALE);
        let mut pixels = vec![0; 3 * (width * height) as usize];
        let backend = BitMapBackend::with_buffer(&mut pixels, (width, height));
        self.draw(backend.into_drawing_area(), PNG_SCALE)
            .expect("drawing in memory succeeds");
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&pixels))
            .expect("the sizes agree");
        file
    }

    /// The width and the height of the image.
    fn pixels(&self, scale: u32) -> (u32, u32) {
        let width = if self.plane { PLANE_WIDTH } else { WIDTH };
        let height = if self.plane {
            width + PLANE_EXTRA_HEIGHT
        } else if self.levels.is_some() {
            OUTCOMES_HEIGHT
        } else {
            HEIGHT
        };
        (scale * width, scale * height)
    }

    /// Draws the whole plot.
    fn draw<B: DrawingBackend>(&self, area: DrawingArea<B, Shift>, scale: u32) -> Drawn<B> {
        let (pixels_across, _) = area.dim_in_pixel();
        let canvas = Canvas {
            width: pixels_across / scale,
            scale,
        };
        area.fill(&WHITE)?;
        self.draw_captions(&area, canvas)?;

        let [columns, rows] = self.size;
        // The upright labels get room for at least three digits, and for more if they have them.
        let more_digits = rows.max(999).ilog10();
        let mut chart = ChartBuilder::on(&area)
            .margin_top(canvas.px(68))
            .margin_right(canvas.px(40))
            .margin_left(canvas.px(12))
            .x_label_area_size(canvas.px(50))
            .y_label_area_size(canvas.px(42 + 8 * more_digits))
            .build_cartesian_2d(axis_range(columns), axis_range(rows))?;
        if self.preperiod > 0 {
            let corners = [
                (axis_range(columns).start, axis_range(rows).start),
                (self.preperiod as f64 - 0.5, axis_range(rows).end),
            ];
            chart.draw_series([Rectangle::new(corners, SHADE.filled())])?;
        }
        self.draw_axes(&mut chart, canvas)?;
        self.draw_marks(&mut chart, canvas)?;
        area.present()
    }

    /// Draws the title and the notes above the chart, and the key to any bins below it.
    fn draw_captions<B: DrawingBackend>(
        &self,
        area: &DrawingArea<B, Shift>,
        canvas: Canvas,
    ) -> Drawn<B> {
        let length = canvas.fitting(TITLE_LENGTH);
        let mut title: String = self.title.chars().take(length).collect();
        if title.len() < self.title.len() {
            title.push('…');
        }
        let left = canvas.px(16);
        area.draw_text(&title, &canvas.font(21, &INK), (left, canvas.px(12)))?;
        area.draw_text(
            &self.notes.join(".  "),
            &canvas.font(15, &FAINT),
            (left, canvas.px(40)),
        )?;
        if let Points::Bins { .. } = self.marks {
            let (_, height) = area.dim_in_pixel();
            let place = (left, height as i32 - canvas.px(22));
            area.draw_text(
                "Darker bins hold more positions",
                &canvas.font(14, &FAINT),
                place,
            )?;
        }
        Ok(())
    }

    /// The label at a place on the upright axis: an outcome in words, or a number.
    fn upright_label(&self, place: &f64) -> String {
        match (whole_label(place).as_str(), self.levels) {
            ("0", Some([level, _])) | ("1", Some([_, level])) => level.into(),
            ("", _) => String::new(),
            _ => (*place as i64 + self.lowest).to_string(),
        }
    }

    fn draw_axes<B: DrawingBackend>(&self, chart: &mut Chart<B>, canvas: Canvas) -> Drawn<B> {
        let [columns, rows] = self.size;
        let usual_labels = if columns > 100_000 {
            LONG_LABELS
        } else {
            SHORT_LABELS
        };
        chart
            .configure_mesh()
            .disable_mesh()
            .x_labels(columns.min(canvas.fitting(usual_labels).max(2)))
            .y_labels(rows.min(UPRIGHT_LABELS))
            .x_label_formatter(&whole_label)
            .y_label_formatter(&|place| self.upright_label(place))
            .x_desc(&self.axes[0])
            .y_desc(&self.axes[1])
            .axis_style(FAINT.stroke_width(canvas.scale))
            .label_style(canvas.font(15, &FAINT))
            .axis_desc_style(canvas.font(17, &INK))
            .draw()
    }

    /// Draws the dots or the bins, and over them a cross for each rare heap.
    fn draw_marks<B: DrawingBackend>(&self, chart: &mut Chart<B>, canvas: Canvas) -> Drawn<B> {
        match &self.marks {
            Points::Dots(dots) => {
                let radius =
                    canvas.px((canvas.fitting(DOT_RADII) / self.size[0]).clamp(2, 6) as u32);
                let circle = |dot| Circle::new(coordinates(dot), radius, INK.filled());
                chart.draw_series(dots.iter().map(circle))?;
            }
            Points::Bins {
                bin,
                columns,
                counts,
            } => {
                let fullest = counts.iter().copied().max().unwrap_or(1);
                for (row, counts) in counts.chunks(*columns).enumerate() {
                    chart.draw_series(self.row_of_bins(row, counts, *bin, fullest))?;
                }
            }
        }
        let style = CROSS.stroke_width(canvas.scale + 1);
        let cross = |heap| Cross::new(coordinates(heap), canvas.px(4), style);
        chart.draw_series(self.rare.iter().map(cross))?;
        Ok(())
    }

    /// The rectangles for one row of bins. Neighbours of the same colour make one rectangle.
    fn row_of_bins(
        &self,
        row: usize,
        counts: &[u32],
        [bin_width, bin_height]: [usize; 2],
        fullest: u32,
    ) -> Vec<Rectangle<(f64, f64)>> {
        // Rows that are single values keep a gap between them.
        let gap = if bin_height == 1 && self.size[1] < ROWS_WITH_GAPS {
            ROW_GAP
        } else {
            0.0
        };
        let foot = (row * bin_height) as f64 - 0.5;
        let bottom = foot + gap;
        let top = foot + bin_height as f64 - gap;
        let left_edge = |column: usize| (column * bin_width).min(self.size[0]) as f64 - 0.5;
        let mut rectangles = Vec::new();
        let mut column = 0;
        for run in
            counts.chunk_by(|&left, &right| darkness(left, fullest) == darkness(right, fullest))
        {
            if let Some(colour) = darkness(run[0], fullest) {
                let corners = [
                    (left_edge(column), bottom),
                    (left_edge(column + run.len()), top),
                ];
                rectangles.push(Rectangle::new(corners, BINS[colour].filled()));
            }
            column += run.len();
        }
        rectangles
    }
}
