//! How long the host's ticks take.

use std::fmt::{self, Display};
use std::time::Duration;

use serde::Serialize;

#[derive(Clone, Copy, Serialize)]
pub struct TickMs {
    pub median: f64,
    pub p99: f64,
    /// The time that the game allows for a whole frame.
    #[serde(skip)]
    frame: f64,
}

impl TickMs {
    /// There must have been at least one tick.
    pub fn of(ticks: &mut [Duration], dt_s: f64) -> Self {
        let [median, p99] = [0.5, 0.99].map(|share| milliseconds(percentile(ticks, share)));
        Self { median, p99, frame: dt_s * 1e3 }
    }
}

impl Display for TickMs {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { median, p99, frame } = self;
        write!(
            out,
            "{median:.2} ms at the median and {p99:.2} ms at the 99th percentile, of a {frame:.0} ms frame"
        )
    }
}

/// The time that this share of the others do not exceed.
pub fn percentile(times: &mut [Duration], share: f64) -> Duration {
    times.sort_unstable();
    times[((times.len() - 1) as f64 * share).round() as usize]
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}
