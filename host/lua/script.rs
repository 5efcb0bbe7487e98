//! What a VM is made from.

use std::sync::Arc;

/// What an addition of Method fields adds to. It is no one script, since each record of fields is found by its class.
pub const FIELDS: &str = "fields";

/// The modules of one revision, and then the additions to them, in the order in which those apply.
pub type Scripts = Arc<[Script]>;

pub struct Script {
    /// The file that its errors name.
    pub file: String,
    /// Its name for `require`.
    pub module: String,
    pub source: String,
    /// The module whose table its entries join, if it is an addition.
    pub adds_to: Option<String>,
    /// It is a copy of a stock script, and is not known to be of this release.
    pub may_be_old: bool,
    /// It is this release's own text, so its steps need no counting.
    pub is_stock: bool,
}

impl Script {
    pub fn module(file: &str, module: String, source: &str) -> Self {
        Self {
            file: file.into(),
            module,
            source: source.into(),
            adds_to: None,
            may_be_old: false,
            is_stock: false,
        }
    }

    pub fn addition(file: &str, to: &str, source: &str) -> Self {
        Self { adds_to: Some(to.into()), ..Self::module(file, String::new(), source) }
    }

    /// The line on which it seems to define a name.
    pub fn line_of(&self, name: &str) -> u32 {
        let forms = [format!("{name} ="), format!("\"{name}\"] ="), format!(".{name}(")];
        let defines = |line: &str| {
            let starts_a_word =
                |at: usize| !line[..at].ends_with(|it: char| it.is_alphanumeric() || it == '_');
            let is_at = |form: &String| {
                line.match_indices(form).any(|(at, _)| form.starts_with('.') || starts_a_word(at))
            };
            !line.trim_start().starts_with("--") && forms.iter().any(is_at)
        };
        self.source.lines().position(defines).map_or(1, |line| line as u32 + 1)
    }
}
