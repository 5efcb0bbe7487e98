//! What the compiler of scripts must leave as it was written, and the maths that it gives them.

use crate::fixture::*;
use crate::sandbox::{said, with_code};

/// What some code gives, in the turn of a cat that has just remembered the events `a` and `b`.
pub fn result_of(code: &str) -> String {
    let code = format!(
        "host.remember('event', 'a', 1, 2) host.remember('event', 'b', 1, 3)
        host.warn(tostring((function() {code} end)())) return true"
    );
    said(&Scene::with(&with_code(&cat_project(), &code), [cat()]))[0].into()
}

#[test]
fn a_memorys_fields_mean_the_same_under_any_name_and_in_any_scope() {
    for (code, expected) in [
        ("local n = 0 for _, it in ipairs(agent.memory) do n += it.importance + it.age_s end return n", "5"),
        ("local memory = { age_s = 4 } memory.age_s = memory.age_s + 1 return memory.age_s", "5"),
        (
            "local it = agent.memory[1] it.age_s = it.importance * 2; return it['age_s'] .. it.kind .. it.name",
            "4eventa",
        ),
        ("local it = agent.memory[1] it = agent.memory[2] return it.importance + it.age_s", "3"),
        ("local it = agent.memory[1] do local it = { age_s = 7 } return it.age_s end", "7"),
        ("local it = agent.memory[2] local it = { age_s = it.importance } return it.age_s", "3"),
        ("local it = agent.memory[1] local function f(it) return it.age_s end return f({ age_s = 6 })", "6"),
        ("local it = { age_s = 0 } repeat local it = { age_s = 9 } until it.age_s == 9 return it.age_s", "0"),
        ("local it = agent.memory[1] local function f() it = { age_s = 8 } end f() return it.age_s", "8"),
        (
            "local self, t = agent.memory[1], { age_s = 2 } function t:f() return self.age_s end return t:f()",
            "2",
        ),
        ("local it, type, rawget, buffer = agent.memory[2] return it.importance + it.age_s", "3"),
        ("local it = setmetatable({}, { __index = function() return 8 end }) return it.age_s", "8"),
        ("local it = nil return it and it.age_s", "nil"),
        (
            "local it = agent.memory[1] it.age_s += 2 it.age_s, it.salience = it.age_s + 1, 0 return it.age_s",
            "3",
        ),
    ] {
        assert_eq!(result_of(code), expected, "{code}");
    }
}

/// Among this many arguments, each of the system's functions differs from `libm`'s somewhere.
#[test]
fn scripts_have_the_maths_of_libm() {
    type Function = fn(f64) -> f64;
    let functions: [(&str, Function); 8] = [
        ("math.sin(x)", libm::sin),
        ("math.cosh(x)", libm::cosh),
        ("math.exp(x)", libm::exp),
        ("math.log10(x)", libm::log10),
        ("math.atan2(x, 0.7)", |x| libm::atan2(x, 0.7)),
        ("x ^ 1.7", |x| libm::pow(x, 1.7)),
        ("1.7 ^ x", |x| libm::pow(1.7, x)),
        ("math.lerp(0.1, x, 0.3)", |x| 0.1 + (x - 0.1) * 0.3),
    ];
    for (lua, rust) in functions {
        let code = format!(
            "local bits, sum = buffer.create(8), 0
            for nth = 1, 2000 do
              local x = nth / 97
              buffer.writef64(bits, 0, {lua})
              sum += buffer.readu32(bits, 0)
            end
            return sum"
        );
        let sum: u64 = (1..=2000).map(|nth| rust(f64::from(nth) / 97.0).to_bits() & 0xffff_ffff).sum();
        assert_eq!(result_of(&code), sum.to_string(), "{lua}");
    }
}

#[test]
fn lists_that_change_places_keep_their_rows() {
    let code = "local lists = agent.lists
        if agent.data.is_done then host.warn(tostring(#lists.gone_timers)) return true end
        table.insert(lists.timers, host.new_row('timers'))
        lists.timers, lists.gone_timers, agent.data.is_done = lists.gone_timers, lists.timers, true
        return true";
    let wolf = hotwit::Entity::new(1).kind("monster").mind("guard").prop("monster", 201);
    let mut scene = Scene::with(&with_code(&hotwit::Project::stock().unwrap(), code), [wolf]);
    scene.tick(&hotwit::Frame::new(DT));
    assert_eq!(said(&scene), ["1"]);
}
