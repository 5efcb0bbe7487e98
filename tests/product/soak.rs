//! The soak's own checks, at a small size.

use serde_json::json;

use crate::fixture::hotwit_json;

#[test]
fn one_of_each_of_the_soaks_saves_loses_no_agent_and_no_end() {
    let folder = tempfile::tempdir().unwrap();
    let (status, soak) = hotwit_json(
        folder.path(),
        &["bench", "soak", "--agents", "40", "--reloads", "17", "--spawns", "3000"],
    );
    assert_eq!(status, 0, "{soak}");
    assert_eq!(soak["saves"], json!({ "runs": 9, "refused": 5, "fails_in_play": 2, "hangs_in_play": 1 }));
    assert!(soak["churn"]["operates_compared"].as_u64() > Some(100), "{soak}");
    assert_eq!(soak["starts"], soak["ends"]);
    assert!(soak["starts"].as_array().unwrap().iter().all(|count| count.as_u64() >= Some(40)), "{soak}");
}
