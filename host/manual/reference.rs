//! The Method reference, as Markdown.

use super::catalog::{Catalog, Class, Place};
use super::one_line;
use crate::methods::declarations::Declarations;
use crate::methods::field::{Field, Type};

const HEAD: &str = "# Method reference

`hotwit reference` prints this page from the fields that the scripts declare.

A mind is a folder in `methods/` with seven files. Each returns a plain table.

- A field that is left out takes its default. A list or a table of named entries is then empty.
- `extends = \"MIND\"` in any of the seven starts from that mind's file of the same name. Tables merge by key, a list is
  replaced whole, and `name = false` takes a named entry away. If `plan.lua` extends a mind, a file that is absent comes
  from that mind too.
- A PATH is the file's name and then its keys, joined by dots: `plan.think_interval_s`. It never reaches into a list.";

const INPUTS: &str = "## Inputs

An input is what a condition, a consideration, an argument or a Review reads. These come from the game's file and from
the scripts' `state`:

| Input | Reads |
|---|---|
| `self.PROPERTY` | The agent's own property. |
| `target.PROPERTY` | The target's property, as the agent remembers it. |
| `truth.PROPERTY` | The target's property, as it really is. Only a Review's `measure` may read it. |
| `GLOBAL` | One of the game's globals, under its own name. |
| `vars.NAME` | A variable that a script declares in `state.vars`. |

These are defined in `scripts/inputs.lua`, or by a planner kind:";

const CURVES: &str = "## Curves

A consideration maps its input to 0 at `from` and 1 at `to`, and its curve then bends that. These are defined in
`scripts/curves.lua`:";

pub fn reference(declarations: &Declarations) -> String {
    let catalog = Catalog::new(declarations);
    let mut blocks = vec![HEAD.to_owned(), contents(&catalog)];
    for class in &catalog.classes {
        if class.is_root && class.place == Place::Game {
            blocks.extend([INPUTS.into(), inputs(declarations), CURVES.into(), curves(declarations)]);
        }
        blocks.extend(section(declarations, &catalog, class));
    }
    blocks.join("\n\n") + "\n"
}

fn table<const N: usize>(head: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows =
        rows.map(|row| format!("\n| {} |", row.map(|cell| one_line(&cell).replace('|', "\\|")).join(" | ")));
    format!("| {} |\n|{}", head.join(" | "), "---|".repeat(N)) + &rows.collect::<String>()
}

fn link(class: &str) -> String {
    format!("[{class}](#{})", class.to_lowercase())
}

fn file(place: Place<'_>) -> String {
    match place {
        Place::Method(method) => format!("`{method}.lua`"),
        Place::Planner(kind) => format!("`plan.lua` with `kind = \"{kind}\"`"),
        Place::Game => "`games/NAME.lua`".into(),
        Place::Scenario => "`scenarios/NAME.lua`".into(),
    }
}

fn contents(catalog: &Catalog<'_>) -> String {
    let roots = catalog.classes.iter().filter(|class| class.is_root);
    let files = table(["File", "Returns"], roots.map(|class| [file(class.place), link(&class.name)]));
    format!("{files}\n\nFields of several files name an [input](#inputs) or a [curve](#curves).")
}

fn section(declarations: &Declarations, catalog: &Catalog<'_>, class: &Class<'_>) -> Vec<String> {
    let mut blocks = vec![format!("{} {}", if class.is_root { "##" } else { "###" }, class.name)];
    match class.place {
        _ if !class.is_root => {}
        Place::Planner(kind) => blocks.push(one_line(&format!(
            "{}. {} It has the fields of {} as well.",
            file(class.place),
            declarations.planners[kind].help,
            link("PlanMethod")
        ))),
        place => blocks.push(one_line(&format!("{}. {}", file(place), class.field.help))),
    }
    blocks.extend(
        class.field.of.iter().map(|of| format!("Each key is a name, and holds one {}.", holds(catalog, of))),
    );
    blocks.extend(
        class.field.shorthand.iter().map(|key| format!("A plain value stands for `{{ {key} = ... }}`.")),
    );
    blocks.extend(class.field.or_value.then(|| "A plain value may stand in place of the table.".into()));
    if !class.fields.is_empty() {
        let rows = class.fields.iter().map(|(name, field)| {
            let (unit, help) = (field.unit.clone(), field.help.clone());
            [format!("`{name}`"), holds(catalog, field), default(field), range(field), unit, help]
        });
        blocks.push(table(["Field", "Type", "Default", "Range", "Unit", "Meaning"], rows));
    }
    blocks
}

fn holds(catalog: &Catalog<'_>, field: &Field) -> String {
    let item = || field.entry().map_or("anything".into(), |of| holds(catalog, of));
    let plain = match field.holds {
        Type::Number => "number".into(),
        Type::Integer => "whole number".into(),
        Type::Boolean => "boolean".into(),
        Type::Text => "text".into(),
        Type::Value => "number, text or boolean".into(),
        Type::Data => "any data".into(),
        Type::Choice => {
            field.options.iter().map(|option| format!("`\"{option}\"`")).collect::<Vec<_>>().join(", ")
        }
        Type::Name => field.from.map_or("name".into(), |from| format!("name ({})", from.noun())),
        Type::Input => "[input](#inputs)".into(),
        Type::Path => if field.tunable { "tunable PATH" } else { "PATH" }.into(),
        Type::List if field.or_one => format!("{}, or a list of them", item()),
        Type::List => format!("list of {}", item()),
        Type::Map => format!("{} by {}", item(), field.keys.map_or("name", |keys| keys.noun())),
        Type::Record => return link(catalog.name_of(field)),
    };
    if field.takes_fields() { format!("{plain}, or {}", link(catalog.name_of(field))) } else { plain }
}

fn default(field: &Field) -> String {
    match field.holds {
        _ if field.is_required() => "required".into(),
        _ if !field.default.is_nil() => format!("`{}`", field.default),
        _ if field.optional => "none".into(),
        _ => "`{}`".into(),
    }
}

fn range(field: &Field) -> String {
    let length = if field.holds == Type::List { "length " } else { "" };
    let rules = [
        field.range().map(|range| format!("{length}{range}")),
        field.at_least.as_ref().map(|other| format!("at least `{other}`")),
        field.differs_from.as_ref().map(|other| format!("not `{other}`")),
    ];
    rules.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

fn inputs(declarations: &Declarations) -> String {
    let rows = declarations.inputs.iter().filter(|(_, input)| !input.is_private).map(|(name, input)| {
        let each = input.each.map_or(String::new(), |each| format!("`*` is any {}.", each.noun()));
        let only = input.planner.as_ref().map_or(String::new(), |kind| format!("For `{kind}` minds: "));
        let params: Vec<_> = input.params.keys().map(|name| format!("`{name}`")).collect();
        let args =
            if params.is_empty() { String::new() } else { format!("Its `args`: {}.", params.join(", ")) };
        [format!("`{name}`"), input.sort.to_string(), format!("{only}{} {each} {args}", input.help)]
    });
    table(["Input", "Gives", "Meaning"], rows)
}

fn curves(declarations: &Declarations) -> String {
    let rows = declarations.curves.iter().map(|(name, curve)| [format!("`{name}`"), curve.help.clone()]);
    table(["Curve", "Shape"], rows)
}
