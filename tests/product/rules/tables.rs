//! Tables as spreadsheets save them and people type them.

use rust_xlsxwriter::{Format, Workbook, Worksheet};

use super::*;

const CLEAN: &str = include_str!("../../data/guard.csv");
const AS_TYPED: &str = include_str!("../../data/guard_as_typed.csv");

/// The stock project with another table, and these lines added to its PlanMethod.
fn open(name: &str, bytes: impl AsRef<[u8]>, settings: &str) -> hotwit::Result<Project> {
    let plan = format!(
        "return {{ kind = 'rules', think_interval_s = 0, hit = 'hit', table = '{name}',\n{settings} }}"
    );
    let files = [
        (format!("methods/guard/{name}"), bytes.as_ref()),
        (GUARD_PLAN.into(), plan.as_bytes()),
        ("methods/guard/evaluate.lua".into(), b"return {}"),
        ("presets/guard/fierce.json".into(), b"{}"),
    ];
    stock().with_files(files)
}

/// All that bears on behaviour.
fn meaning(project: hotwit::Result<Project>) -> Vec<String> {
    let rules = project.unwrap().rules("guard", &[], &<_>::default()).unwrap();
    rules.iter().map(|rule| format!("{} {} {rule} {:?}", rule.unit, rule.monster, rule.terms())).collect()
}

fn problems(text: &str) -> Vec<String> {
    let problems = open("rules.csv", text, "").unwrap_err().into_problems();
    problems.iter().map(|it| it.to_string().replace("methods/guard/rules.csv:", "")).collect()
}

fn cells() -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(CLEAN.as_bytes());
    reader.records().map(|row| row.unwrap().iter().map(String::from).collect()).collect()
}

fn written(separator: u8, rows: impl IntoIterator<Item = Vec<String>>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().delimiter(separator).flexible(true).from_writer(Vec::new());
    rows.into_iter().for_each(|row| writer.write_record(row).unwrap());
    writer.into_inner().unwrap()
}

fn fill(sheet: &mut Worksheet, top: u32) {
    for (row, cells) in (top..).zip(cells()) {
        for (column, cell) in (1..).zip(cells) {
            match cell.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number).unwrap(),
                Err(_) => sheet.write(row, column, cell).unwrap(),
            };
        }
    }
}

#[test]
fn both_spellings_of_the_sample_take_a_guard_through_its_phases_and_round_again() {
    for text in [CLEAN, AS_TYPED] {
        let mut gate = Gate::of(&open("rules.csv", text, "").unwrap());
        gate.wait(1).event(hit(RAIDER, 1)).wait(2000);
        let mut phases: Vec<_> =
            gate.asked.iter().map(|(frame, it)| (it.args["skill"].as_id().unwrap(), frame / 40)).collect();
        phases.dedup_by_key(|(skill, _)| *skill);
        assert_eq!(phases, [(8120, 0), (8121, 15), (8122, 30), (8120, 45)]);
    }
}

#[test]
fn a_new_attacker_in_mid_cast_does_not_leave_the_sample_stuck() {
    let mut gate = Gate::of(&open("rules.csv", CLEAN, "").unwrap());
    gate.set(raider(3, 6.0)).event(hit(RAIDER, 1)).wait(700).slow = &["cast"];
    gate.wait(130).remove(RAIDER).event(hit(3, 1)).news();
    gate.slow = &[];
    let news = gate.wait(700).news();
    assert!(news.starts_with("cast 8120") && news.ends_with("cast 8121"), "{news}");
}

#[test]
fn every_way_of_saving_the_table_means_the_same() {
    let clean = meaning(open("rules.csv", CLEAN, ""));
    let each_cell = |change: fn(usize, String) -> String| {
        cells()
            .into_iter()
            .map(move |row| row.into_iter().enumerate().map(|(column, cell)| change(column, cell)).collect())
    };
    let with_decimals = |_, cell: String| if cell.parse::<f64>().is_ok() { cell + ".0" } else { cell };
    let with_commas = |_, cell: String| if cell.parse::<f64>().is_ok() { cell + ",00" } else { cell };
    let full_width = |_, cell: String| {
        let wide =
            |letter: char| char::from_u32(letter as u32 + 0xfee0).filter(|_| letter.is_ascii_graphic());
        cell.chars().map(|letter| wide(letter).unwrap_or(letter)).collect()
    };
    let shuffled =
        cells().into_iter().map(|row| ["Owner".into()].into_iter().chain(row.into_iter().rev()).collect());
    let utf16: Vec<u8> =
        "\u{feff}".encode_utf16().chain(AS_TYPED[3..].encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let ways = [
        ("rules.csv", AS_TYPED.into()),
        ("rules.csv", utf16),
        ("rules.csv", CLEAN.replace('\n', "\r").into()),
        ("rules.csv", CLEAN.replace('"', "").into()),
        ("rules.csv", CLEAN.replace(",\"", ", \"").replace("8004", "\n\n,,,Phase two\n8004").into()),
        ("rules.csv", [&b"sep=;\nUnit table, v2\n"[..], &written(b';', each_cell(with_commas))].concat()),
        ("rules.csv", written(b',', each_cell(with_decimals))),
        ("rules.csv", written(b',', each_cell(full_width))),
        (
            "rules.csv",
            written(
                b',',
                each_cell(
                    |column, cell| if column == 3 && cell != "note" { cell + ",\n\"x\"" } else { cell },
                ),
            ),
        ),
        ("RULES.TSV", written(b'\t', each_cell(|_, cell| format!(" {} ", cell.to_uppercase())))),
        ("rules.csv", written(b',', shuffled)),
        (
            "rules.csv",
            CLEAN
                .replace("{14}", "{ in_combat }")
                .replace("{13,", "{faction_count ")
                .replace("2,0}", "> 0}")
                .into(),
        ),
    ];
    for (name, bytes) in ways {
        assert_eq!(meaning(open(name, &bytes, "")), clean, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn another_encoding_needs_the_field_and_the_message_names_it() {
    let gbk = encoding_rs::GBK.encode(&AS_TYPED[3..]).0;
    assert!(
        open("rules.csv", &gbk, "").unwrap_err().to_string().contains("the PlanMethod's `encoding` field")
    );
    assert_eq!(meaning(open("rules.csv", &gbk, "encoding = 'GBK'")), meaning(open("rules.csv", CLEAN, "")));
    assert!(
        open("rules.csv", CLEAN, "encoding = 'klingon'")
            .unwrap_err()
            .to_string()
            .contains("plan.lua:2: unknown encoding")
    );
}

#[test]
fn a_workbook_is_read_from_the_sheet_that_has_rules() {
    let (clean, mut workbook) = (meaning(open("rules.csv", CLEAN, "")), Workbook::new());
    workbook.add_worksheet().write(0, 0, "Read me").unwrap().write(1_000_000, 16_000, "stray").unwrap();
    let sheet = workbook.add_worksheet().set_name("AI").unwrap();
    fill(sheet.write(0, 0, "城门守卫").unwrap(), 2);
    sheet.write_with_format(3, 11, 1.0, &Format::new().set_num_format("0%")).unwrap();
    sheet.merge_range(3, 2, 10, 2, "1", &Format::new()).unwrap();
    assert_eq!(meaning(open("rules.xlsx", workbook.save_to_buffer().unwrap(), "")), clean);

    let copy = workbook.add_worksheet().set_name("Old").unwrap();
    fill(copy, 0);
    copy.write_with_format(2, 9, 45000.0, &Format::new().set_num_format("yyyy-mm-dd")).unwrap();
    let bytes = workbook.save_to_buffer().unwrap();
    let refusal = |settings| open("rules.xlsx", &bytes, settings).unwrap_err().to_string();
    assert!(refusal("").contains("`AI`, `Old` all have rules; name one in the PlanMethod's `sheet`"));
    assert!(
        refusal("sheet = 'Old'")
            .contains("rules.xlsx:3: row 3, column J (interval): the spreadsheet has made this cell a date")
    );
    assert_eq!(meaning(open("rules.xlsx", &bytes, "sheet = 'AI'")), clean);
    assert!(
        open("rules.xlsx", &bytes[..bytes.len() / 2], "")
            .unwrap_err()
            .to_string()
            .contains("cannot be read as an .xlsx")
    );
}

#[test]
fn rows_can_be_written_in_the_method() {
    let row = "rows = { { unit = 9, monster = 1, conditions = '{11,0}', actions = '{2,0,5}', interval = 'once', active = true } }";
    assert_eq!(Gate::of(&open("rules.csv", CLEAN, row).unwrap()).wait(9).news(), "say 5");
    let twice = open("rules.csv", CLEAN, &row.replace("unit = 9", "unit = 8002")).unwrap_err().to_string();
    assert_eq!(
        twice,
        "methods/guard/plan.lua:2: unit: duplicate unit 8002; row 3 of methods/guard/rules.csv has it too"
    );
}

#[test]
fn all_problems_come_at_once_with_their_rows_and_columns() {
    let text = "Title\r\n\r\nunit,monster,note,conditions,actions,interval,chance,active\r\n\
        1,1,\"two\r\nlines\",\"{13,400,0.100,-100,1,2,0}\",{7 0}\r\n\r\n\
        1,1,,{24}&{hp_percnt < 3},\"{1,0,5,1,9}\",\"2,000\",150,maybe\r\n\
        ,,,{14},{2 0 1\r\n";
    let expected = [
        "4: row 4, column D (conditions): in {13,400,0.100,-100,1,2,0}, faction_count has 6 parameters; \
         expected {13,x1,x2,z1,z2,faction,cmp,n}. `0.100` may be `0,100`",
        "7: row 6, column A (unit): duplicate unit 1; row 4 of methods/guard/rules.csv has it too",
        "7: row 6, column D (conditions): in {24}, unknown condition `24`; the highest id is 23",
        "7: row 6, column D (conditions): in {hp_percnt < 3}, unknown condition `hp_percnt`; did you mean `hp_percent`?",
        "7: row 6, column E (actions): in {1,0,5,1,9}, target_type: `9` is not one of 0 current_target, 1 self, ",
        "7: row 6, column F (interval): `2,000` may be 2000, or 2 and a fraction",
        "7: row 6, column G (chance): it is 150; expected 0 to 100",
        "7: row 6, column H (active): it is `maybe`; expected 1 or 0",
        "8: row 7, column A (unit): it is blank",
        "8: row 7, column B (monster): it is blank",
        "8: row 7, column E (actions): `{2 0 1` has no closing `}`",
    ];
    let found = problems(text);
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    found.iter().zip(expected).for_each(|(found, expected)| assert!(found.starts_with(expected), "{found}"));
}

#[test]
fn what_is_ambiguous_about_the_whole_table_is_refused() {
    for (text, expected) in [
        ("", "1: there is no header"),
        (
            "unit,monster,conditions,actions\n1,1,{11 15.000},{7 0}\n",
            "2: row 2, column C (conditions): in {11 15.000}, ms: `15.000` may be 15000",
        ),
        (
            "unit,monster,conditions,actions\n#REF!,1,{14},{7 0}\n",
            "2: row 2, column A (unit): `#REF!` is a spreadsheet's error",
        ),
        ("unit,monster,conditions\n", "1: row 1: the header has no `actions` column"),
        (
            "unit,monster,conditons,actions\n",
            "1: row 1, column C: `conditons` is not a known column; did you mean `conditions`?",
        ),
        ("unit,monster,conditions,actions,条件\n", "1: row 1, column E: column C is `conditions` too"),
        (
            "unit,monster,conditions,actions,interval (s)\n",
            "1: row 1, column E: intervals are in milliseconds",
        ),
        (
            "unit,monster,conditions,actions,note\n1,1,{14},{7 0},\"oops\n2,1,{14},{7 0}\n",
            "2: row 2, column E: this cell runs on",
        ),
    ] {
        assert!(problems(text)[0].starts_with(expected), "{:?}", problems(text));
    }
    let many: String = (0..50_001).map(|unit| format!("{unit},{unit},{{14}},{{7 0}}\n")).collect();
    assert!(
        problems(&format!("unit,monster,conditions,actions\n{many}"))[0].contains("more than 50000 rows")
    );
}

#[test]
fn labels_that_nothing_has_and_units_that_can_never_be_on_are_warned_of() {
    let rows = [
        "{14};{11,0,a}&{12,0,typo}",
        "{14};{7,0};;;;a;0",
        "{14};{11,0,c};;;;b;0",
        "{14};{11,0,b};;;;c;0",
        "{14};{7,0};;;;;0",
    ];
    let project = open("rules.csv", table(&rows).replace("chance", "chanse"), "").unwrap();
    let warnings: Vec<_> = project.warnings().iter().map(|it| &it.message).collect();
    let expected = [
        "row 1, column G: `chanse` is not a known column; did you mean `chance`?",
        "row 2, column D (actions): label typo is switched, but no unit of monster 1 has it",
        "row 4, column I (active): unit 3 can never be on: it is off at birth, and no unit that can be on switches label b on",
        "row 5, column I (active): unit 4 can never be on: it is off at birth, and no unit that can be on switches label c on",
        "row 6, column I (active): unit 5 can never be on: it is off at birth, and it has no label to be switched on by",
    ];
    assert_eq!(warnings, expected);
}

#[test]
fn deleting_a_row_that_is_tunable_is_only_a_warning() {
    let project = stock().with_files([(TABLE, CLEAN)]).unwrap();
    assert!(
        project
            .warnings()
            .iter()
            .any(|it| it.message == "`plan.units.9003.interval_ms` is ignored: the table has no unit 9003")
    );
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        cases: 12,
        rng_seed: proptest::test_runner::RngSeed::Fixed(6),
        failure_persistence: None,
        ..<_>::default()
    })]

    #[test]
    fn any_cells_are_read_or_refused_with_a_place(cells in proptest::collection::vec("[{}0-9,，. &~<a-c\"\n-]{0,24}", 300)) {
        let rows = cells.chunks(3).enumerate().map(|(unit, row)| [&[unit.to_string(), "1".into()], row].concat());
        let header = ["unit", "monster", "conditions", "actions", "interval"].map(String::from).into();
        let problems = open("rules.csv", written(b',', [header].into_iter().chain(rows)), "").unwrap_err().into_problems();
        proptest::prop_assert!(problems.iter().all(|it| it.message.starts_with("row ") && it.line > Some(1)), "{problems:?}");
    }
}

/// A workbook of one unit, whose chance is written by `fill`.
fn with_chance(fill: impl FnOnce(&mut Worksheet)) -> Workbook {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, ["unit", "monster", "conditions", "actions", "chance", "priority"]).unwrap();
    sheet.write_row(1, 0, ["1", "1", "{in_combat}", "{say,0,1}"]).unwrap();
    fill(sheet);
    workbook
}

fn read(mut workbook: Workbook) -> hotwit::Result<Project> {
    open("rules.xlsx", workbook.save_to_buffer().unwrap(), "")
}

#[test]
fn a_cell_reads_as_the_spreadsheet_shows_it() {
    let typed = |chance: &str| {
        meaning(open(
            "rules.csv",
            format!("unit,monster,conditions,actions,chance\n1,1,{{14}},\"{{2,0,1}}\",{chance}"),
            "",
        ))
    };
    for (number, format, shown) in [
        (0.5, "0%", "50"),
        (0.5, r"0\ %", "50"),
        (0.5, r#"0" "%"#, "50"),
        (0.5, r"0.0%;[Red]\-0.0%", "50"),
        (50.0, r#"0"%""#, "50"),
        (50.0, r"0\%", "50"),
        (50.0, "0_%", "50"),
        (0.12125, "0.000%", "12.1250"),
        (12.125, "General", "12.125"),
    ] {
        let format = Format::new().set_num_format(format);
        let workbook = with_chance(|sheet| _ = sheet.write_with_format(1, 4, number, &format).unwrap());
        assert_eq!(meaning(read(workbook)), typed(shown), "{number} as {shown}");
    }
    read(with_chance(|sheet| _ = sheet.write(1, 5, 12.125).unwrap())).unwrap();
}

#[test]
fn a_formula_with_no_saved_value_is_refused_but_in_a_pack() {
    use base64::prelude::{BASE64_STANDARD, Engine};

    let with_result = |result: &str| {
        with_chance(|sheet| {
            _ = sheet.set_formula_result_default(result).write_formula(1, 4, "=25+25").unwrap()
        })
    };
    for placeholder in ["", "0"] {
        let refusal = read(with_result(placeholder)).unwrap_err().to_string();
        assert!(refusal.contains("row 2, column E (chance): this formula has no saved value"), "{refusal}");
    }

    let packed = read(with_result("50")).unwrap().pack();
    let mut pack: serde_json::Value =
        serde_json::from_reader(flate2::read::GzDecoder::new(&packed[..])).unwrap();
    pack["files"]["methods/guard/rules.xlsx"]["base64"] =
        BASE64_STANDARD.encode(with_result("").save_to_buffer().unwrap()).into();
    let mut repacked = flate2::write::GzEncoder::new(Vec::new(), <_>::default());
    serde_json::to_writer(&mut repacked, &pack).unwrap();
    let project = Project::unpack(&repacked.finish().unwrap()).unwrap();
    assert!(project.warnings().iter().any(|it| it.message.contains("column E: it is taken as blank")));
}

#[test]
fn a_hidden_sheet_is_not_a_candidate() {
    let mut workbook = with_chance(|_| {});
    workbook
        .add_worksheet()
        .set_hidden(true)
        .write_row(0, 0, ["unit", "monster", "conditions", "actions"])
        .unwrap();
    assert_eq!(meaning(read(workbook)).len(), 1);
}

#[test]
fn the_tables_that_hotwit_writes_have_a_byte_order_mark() {
    let folder = tempfile::tempdir().unwrap();
    hotwit(folder.path(), &["new", "."]);
    hotwit(folder.path(), &["new-mind", "imp", "--kind", "rules"]);
    for mind in ["guard", "imp"] {
        assert!(
            std::fs::read(folder.path().join(format!("methods/{mind}/rules.csv")))
                .unwrap()
                .starts_with("\u{feff}".as_bytes())
        );
    }
}
