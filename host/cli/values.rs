//! The options that pick presets, set values and name moments.

use hotwit::{Value, Values};

#[derive(clap::Args)]
pub struct Sets {
    /// Set one value, such as plan.switch_margin=0.2; may be repeated
    #[arg(long = "set", value_name = "PATH=VALUE", value_parser = assignment)]
    assignments: Vec<(String, Value)>,
}

impl Sets {
    pub fn values(&self) -> Values {
        self.assignments.iter().cloned().collect()
    }
}

#[derive(clap::Args)]
pub struct Layers {
    /// Use a preset; may be repeated, and later ones win
    #[arg(long = "preset", value_name = "NAME", value_delimiter = ',')]
    pub presets: Vec<String>,
    #[command(flatten)]
    pub sets: Sets,
}

/// A value is JSON, a number as people type it (`.5`), or else text.
fn assignment(text: &str) -> Result<(String, Value), &'static str> {
    let (path, value) = text.split_once('=').ok_or("expected PATH=VALUE, such as plan.switch_margin=0.2")?;
    let value = value.trim();
    let number = value.parse::<f64>().ok().filter(|number| number.is_finite());
    let value =
        number.map(Value::from).or_else(|| serde_json::from_str(value).ok()).unwrap_or_else(|| value.into());
    Ok((path.trim().into(), value))
}

/// A moment of a run: as seconds, or as a story gives it.
pub fn time_s(text: &str) -> Result<f64, &'static str> {
    let text = text.trim().trim_end_matches('s');
    let (minutes, seconds) = text.split_once(':').unwrap_or(("0", text));
    let seconds = seconds.parse::<f64>().ok().filter(|it| it.is_finite() && *it >= 0.0);
    let time_s = minutes
        .parse::<u32>()
        .ok()
        .zip(seconds)
        .map(|(minutes, seconds)| 60.0 * f64::from(minutes) + seconds);
    time_s.ok_or("expected seconds, or a time such as 1:05.5")
}
