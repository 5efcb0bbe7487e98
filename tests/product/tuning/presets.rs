//! `preset list`, `diff` and `bake`.

use serde_json::json;

use super::commands::done;
use super::stand_in::{HUNT, REST};
use crate::fixture::{PLAN, cat_folder, hotwit_json};

#[test]
fn presets_are_listed_compared_and_baked_with_their_parents() {
    let folder = cat_folder();
    let at = folder.path();
    std::fs::create_dir_all(at.join("presets/cat")).unwrap();
    for (name, preset) in [
        ("calm", json!({ "about": "慢", "values": { REST: 0.5, "plan.gone": 1 } })),
        ("keen", json!({ "parent": "calm", "values": { HUNT: 1.5 } })),
        ("own", json!({ "values": { HUNT: 0.5, REST: 0.5 } })),
    ] {
        std::fs::write(at.join(format!("presets/cat/{name}.json")), preset.to_string()).unwrap();
    }
    let listed = &done(at, "preset list")["presets"];
    assert_eq!(
        (&listed[0]["about"], &listed[1]["parent"], &listed[2]["name"]),
        (&json!("慢"), &json!("calm"), &json!("own"))
    );
    assert_eq!(
        done(at, "preset diff cat own keen")["changes"],
        json!([{ "path": HUNT, "from": 0.5, "to": 1.5 }])
    );
    assert_eq!(done(at, "preset diff cat keen")["changes"].as_array().unwrap().len(), 2);

    let before = std::fs::read_to_string(at.join(PLAN)).unwrap();
    for refused in [["preset", "bake", "cat", "../keen"], ["preset", "diff", "cat", "kene"]] {
        assert_eq!(hotwit_json(at, &refused).0, 1);
    }
    assert_eq!(done(at, "preset bake cat keen"), json!({ "files": [PLAN], "shifted": ["calm"] }));
    let baked = before.replace("weight = 1,", "weight = 1.5,").replace("weight = 0.2", "weight = 0.5");
    assert_eq!(std::fs::read_to_string(at.join(PLAN)).unwrap(), baked);
    assert_eq!(done(at, "preset diff cat keen")["changes"], json!([]));
}
