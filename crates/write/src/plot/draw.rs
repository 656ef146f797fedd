//! Draws a plot as SVG or PNG. Points differ in shape and darkness, so that colour is never needed.

use super::measured::Measured;
use super::{Plot, Points};
use plotters::coord::Shift;
use plotters::prelude::*;

const FONT: &str = "sans-serif";
const INK: RGBColor = RGBColor(20, 33, 61);
const FAINT: RGBColor = RGBColor(90, 98, 115);
const SHADE: RGBColor = RGBColor(243, 236, 220);
const CROSS: RGBColor = RGBColor(196, 78, 0);
/// From bins that hold few points to bins that hold many.
const BINS: [RGBColor; 3] = [RGBColor(150, 175, 215), RGBColor(70, 110, 175), INK];
const TITLE_LENGTH: usize = 72;
const WIDTH: u32 = 900;
const LEAST_WIDTH: u32 = 280;

/// For PNG files. In WebAssembly, plotters takes no font.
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

/// The SVG image at about this width, or its usual one if that is less. Its text keeps its size.
pub fn svg_within(plot: &Plot, width: u32) -> String {
    let mut svg = String::new();
    plot.draw(
        Measured(SVGBackend::with_string(&mut svg, plot.pixels(1, width))).into_drawing_area(),
        1,
    )
    .expect("drawing in memory succeeds");
    svg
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
        svg_within(self, WIDTH)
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
        let (width, height) = self.pixels(2, WIDTH);
        let (mut pixels, mut file) = (vec![0; 3 * (width * height) as usize], Vec::new());
        self.draw(
            BitMapBackend::with_buffer(&mut pixels, (width, height)).into_drawing_area(),
            2,
        )
        .expect("drawing in memory succeeds");
        let mut encoder = png::Encoder::new(&mut file, width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&pixels))
            .expect("the sizes agree");
        file
    }

    fn pixels(&self, scale: u32, room: u32) -> (u32, u32) {
        let width = room.clamp(LEAST_WIDTH, if self.plane { 700 } else { WIDTH });
        let height = match self.plane {
            true => width + 20,
            false => [440, 260][usize::from(self.outcomes)],
        };
        (scale * width, scale * height)
    }

    fn draw<B: DrawingBackend>(
        &self,
        area: DrawingArea<B, Shift>,
        scale: u32,
    ) -> Result<(), DrawingAreaErrorKind<B::ErrorType>> {
        let (text, px) = (
            |size: u32, colour| (FONT, size * scale).into_font().color(colour),
            |n: u32| (n * scale) as i32,
        );
        area.fill(&WHITE)?;
        let (across, down) = area.dim_in_pixel();
        let share = |whole: usize| whole * (across / scale) as usize / WIDTH as usize;
        let length = share(TITLE_LENGTH);
        let title: String = self
            .title
            .chars()
            .take(length)
            .chain(self.title.chars().nth(length).map(|_| '…'))
            .collect();
        area.draw_text(&title, &text(21, &INK), (px(16), px(12)))?;
        area.draw_text(&self.notes.join(".  "), &text(15, &FAINT), (px(16), px(40)))?;

        if let Points::Bins { .. } = self.marks {
            area.draw_text(
                "Darker bins hold more positions",
                &text(14, &FAINT),
                (px(16), down as i32 - px(22)),
            )?;
        }

        let [width, height] = self.size.map(|size| size as f64);
        let span = |size: f64| -(0.5f64.max(size / 100.0))..size - 1.0 + 0.5f64.max(size / 100.0);
        let mut chart = ChartBuilder::on(&area)
            .margin_top(px(68))
            .margin_right(px(40))
            .margin_left(px(12))
            .x_label_area_size(px(50))
            .y_label_area_size(px(42 + 8 * self.size[1].max(999).ilog10()))
            .build_cartesian_2d(span(width), span(height))?;
        if self.preperiod > 0 {
            let corners = [
                (span(width).start, span(height).start),
                (self.preperiod as f64 - 0.5, span(height).end),
            ];
            chart.draw_series([Rectangle::new(corners, SHADE.filled())])?;
        }
        let whole = |x: &f64| {
            if x.fract() == 0.0 && *x >= 0.0 {
                format!("{:.0}", x.abs())
            } else {
                String::new()
            }
        };
        let upright = |y: &f64| match whole(y).as_str() {
            "0" if self.outcomes => "loses".into(),
            "1" if self.outcomes => "wins".into(),
            "" => String::new(),
            _ => (*y as i64 + self.lowest).to_string(),
        };
        chart
            .configure_mesh()
            .disable_mesh()
            .x_labels(self.size[0].min(share(if width > 1e5 { 6 } else { 12 }).max(2)))
            .y_labels(self.size[1].min(9))
            .x_label_formatter(&whole)
            .y_label_formatter(&upright)
            .x_desc(&self.axes[0])
            .y_desc(&self.axes[1])
            .axis_style(FAINT.stroke_width(scale))
            .label_style(text(15, &FAINT))
            .axis_desc_style(text(17, &INK))
            .draw()?;

        let at = |&[x, y]: &[usize; 2]| (x as f64, y as f64);
        match &self.marks {
            Points::Dots(dots) => {
                let radius = px((share(300) / self.size[0]).clamp(2, 6) as u32);
                chart.draw_series(
                    dots.iter()
                        .map(|dot| Circle::new(at(dot), radius, INK.filled())),
                )?;
            }
            Points::Bins {
                bin,
                columns,
                counts,
            } => {
                let most = f64::from(counts.iter().copied().max().unwrap_or(1));
                let level = |count: &u32| {
                    (*count > 0).then(|| {
                        (f64::from(*count) / most * 16.0)
                            .log(4.0)
                            .round()
                            .clamp(0.0, 2.0) as usize
                    })
                };
                // Rows that are single values keep a gap between them.
                let gap = if bin[1] == 1 && self.size[1] < 70 {
                    0.15
                } else {
                    0.0
                };
                for (row, counts) in counts.chunks(*columns).enumerate() {
                    let (mut column, low) = (0, (row * bin[1]) as f64 - 0.5);
                    chart.draw_series(counts.chunk_by(|a, b| level(a) == level(b)).filter_map(
                        |run| {
                            column += run.len();
                            let [from, to] = [column - run.len(), column]
                                .map(|column| (column * bin[0]).min(self.size[0]) as f64 - 0.5);
                            Some(Rectangle::new(
                                [(from, low + gap), (to, low + bin[1] as f64 - gap)],
                                BINS[level(&run[0])?].filled(),
                            ))
                        },
                    ))?;
                }
            }
        }
        chart.draw_series(
            self.rare
                .iter()
                .map(|heap| Cross::new(at(heap), px(4), CROSS.stroke_width(scale + 1))),
        )?;
        area.present()
    }
}
