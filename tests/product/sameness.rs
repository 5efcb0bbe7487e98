//! What Luau leaves to addresses or to the processor has one meaning in a team's scripts.

use hotwit::Project;

use crate::compiled::result_of;
use crate::fixture::*;
use crate::sandbox::with_code;

/// Code, and what it gives on every machine.
pub const CASES: &[(&str, &str)] = &[
    (
        "local s = '' for k in { z = 1, b = 1, [2] = 1, m = 1, [-1] = 1, a = 1 } do s ..= k end return s",
        "-12abmz",
    ),
    ("local s = '' for k, v in({ z = 1, b = 2, m = 3 })do s ..= k .. v end return s", "b2m3z1"),
    ("local s = '' for k in next, { z = 1, b = 1, m = 1, a = 1 } do s ..= k end return s", "abmz"),
    ("local s = '' for k in next, { z = 1, b = 1, m = 1, a = 1 }, 'b' do s ..= k end return s", "mz"),
    (
        "local t, s = { z = 1, b = 1, m = 1, a = 1 }, '' local k = next(t)
        while k do s ..= k t[k] = nil k = next(t, k) end return s .. tostring(next(t))",
        "abmznil",
    ),
    ("local s = '' for k, v in { [true] = 1, [false] = 2, a = 3 } do s ..= v end return s", "321"),
    (
        "local s = '' for it in { [agent.memory[2]] = 1, [agent.memory[1]] = 1 } do s ..= it.name end return s",
        "ab",
    ),
    ("return next({ [{}] = 1, [{}] = 2 }) ~= nil", "true"),
    ("local s = '' for word in ('b a'):gmatch('%a') do s ..= word end return s", "ba"),
    (
        "local own = setmetatable({}, { __iter = function() return ipairs({ 7 }) end })
        for _, it in own do return it end",
        "7",
    ),
    ("return bit32.band(4000000007 * 2654435761, 0xffffffff)", "1770190848"),
    ("return bit32.bor(math.huge, 0 / 0, -1e300) + bit32.bor(-1) + bit32.bor(3e9 + 0.5)", "7294967295"),
    ("local b = buffer.create(4) buffer.writeu32(b, 0, 2 ^ 63 + 4096) return buffer.readu32(b, 0)", "4096"),
    (
        "return ('abc'):sub(2, math.huge) .. string.sub('abc', -math.huge, 1) .. #{ ('abc'):byte(1, 1e10) }",
        "bca3",
    ),
    ("return math.ldexp(1, 1e10) .. ' ' .. math.ldexp(1e300, -1)", "inf 5e+299"),
    ("return ('%f %.1f %g %5.2e'):format(0 / 0, -(0 / 0), 1e21, 12345.678)", "nan nan 1e+21 1.23e+04"),
    ("return pcall(string.format, '%%%s%d', 1e300, 1e300)", "false"),
    ("return tostring(tonumber('0.1') + tonumber('1e-320') + tonumber('0x10'))", "16.1"),
];

#[test]
fn each_case_has_one_result() {
    for (code, expected) in CASES {
        assert_eq!(result_of(code), *expected, "{code}");
    }
}

#[test]
fn keys_that_have_no_order_are_refused_where_it_would_count() {
    for code in [
        "for key in { [{}] = 1, [{}] = 2 } do end",
        "for key in next, { [print] = 1 } do end",
        "local name = next({ [{}] = 1, [{}] = 2 }).name",
    ] {
        let project = with_code(&cat_project(), code);
        let errors = Scene::with(&project, [cat()]).errors;
        assert!(errors[0].message.contains("no fixed order"), "{code}: {errors:?}");
        assert_eq!(errors[0].line, line_of(&project, "scripts/loop.lua", code), "{code}");
    }
}

#[test]
fn a_method_goes_through_a_table_in_order_too() {
    let first =
        "local first = next({ z = 1, m = 1, hunt = 1, q = 1, r = 1 })\nassert(first == 'hunt')\nreturn {";
    edited(&cat_project(), PLAN, "return {", first).unwrap();
}

/// Whoever ejects one gets the team's order in it, which has no place for keys that are tables.
#[test]
fn every_stock_script_plays_the_same_as_a_teams_own() {
    let stock = Project::stock().unwrap();
    let scripts = stock.files().filter(|file| file.starts_with("scripts/"));
    let copies: Vec<_> = scripts
        .flat_map(|file| {
            let text = stock.file(file).unwrap();
            [(file.to_owned(), format!("{text}-- Ours.\n")), (format!("{file}.base"), text.to_owned())]
        })
        .collect();
    let own = stock.with_files(copies).unwrap();
    for sample in hotwit::games::SAMPLES {
        let [theirs, ours] = [&stock, &own].map(|it| crate::rollback::under_way(it, sample.name, 8.0).1);
        let doings = |host: &hotwit::Host| host.agents().map(|id| host.activity(id)).collect::<Vec<_>>();
        assert_eq!(doings(&theirs), doings(&ours), "{}", sample.name);
    }
}
