//! The scripts that a VM is made from, and what they declare.

use std::sync::Arc;

use mlua::Function;

use super::convert::{Purpose, from_lua};
use super::{Sandbox, internal};
use crate::{Problem, Value};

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

/// A VM in which the scripts have run.
pub struct Modules {
    pub sandbox: Sandbox,
    pub require: Function,
    pub scripts: Scripts,
}

impl Modules {
    /// The file of a module, or of an addition.
    pub fn file_of(&self, module: &str) -> String {
        let script = self.scripts.iter().find(|script| script.module == module);
        script
            .map_or_else(|| format!("scripts/{}.lua", module.replace('.', "/")), |script| script.file.clone())
    }

    pub fn additions_to<'a>(&'a self, module: &'a str) -> impl Iterator<Item = &'a Script> {
        self.scripts.iter().filter(move |script| script.adds_to.as_deref() == Some(module))
    }

    /// The names of the scripts in a folder.
    pub fn in_folder(&self, folder: &str) -> Vec<String> {
        let names =
            self.scripts.iter().filter_map(|script| script.module.strip_prefix(folder)?.strip_prefix('.'));
        names.filter(|name| !name.contains('.')).map(String::from).collect()
    }

    /// What a script returns, or one key of that, with `true` for each function.
    pub fn declared(&self, module: &str, key: Option<&str>) -> Result<Value, Problem> {
        let file = self.file_of(module);
        let mut value = self.sandbox.call(&self.require, module, &file)?;
        if let (mlua::Value::Table(table), Some(key)) = (&value, key) {
            value = table.raw_get(key).map_err(internal)?;
        }
        let (value, flaws) = from_lua(&value, Purpose::Declaration);
        flaws.first().map_or(Ok(value), |flaw| Err(Problem::at(&file, 1, flaw.to_string())))
    }

    /// Calls one function of a script with plain data, outside any agent's turn.
    #[cfg(feature = "tuning")]
    pub fn call(&self, module: &str, function: &str, args: &[Value]) -> Result<Value, Problem> {
        let file = self.file_of(module);
        let module = self.sandbox.call(&self.require, module, &file)?;
        let found = module.as_table().and_then(|module| module.raw_get::<Function>(function).ok());
        let found = found
            .ok_or_else(|| Problem::at(&file, 1, format!("this script needs a `{function}` function")))?;
        let result = self.sandbox.call(&found, args.iter().collect::<mlua::Variadic<_>>(), &file)?;
        let (value, flaws) = from_lua(&result, Purpose::Method);
        flaws.first().map_or(Ok(value), |flaw| {
            Err(Problem::at(&file, 1, format!("in what `{function}` gives, {flaw}")))
        })
    }

    /// What a consideration's curve makes of a number from 0 to 1.
    #[cfg(feature = "editor")]
    pub fn bend(&self, consideration: &Value, x: f64) -> Result<f64, Problem> {
        const CURVES: &str = "scripts/curves.lua";
        let curves = self.sandbox.call(&self.require, "curves", CURVES)?;
        let curve =
            curves.as_table().and_then(|all| all.raw_get::<mlua::Table>(&consideration["curve"]).ok());
        let Some(bend) = curve.and_then(|curve| curve.raw_get::<Function>("bend").ok()) else { return Ok(x) };
        let (y, _) = from_lua(&self.sandbox.call(&bend, (x, consideration), CURVES)?, Purpose::Method);
        Ok(y.as_number().unwrap_or(0.0).clamp(0.0, 1.0))
    }
}
