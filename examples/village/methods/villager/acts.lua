---@type Acts
return {
  idle = { lasts_s = 2 },
  hoe = { operates = "walk_furrow" },
  approach = { operates = "walk_to_target", done_when = { near = { input = "target.distance_m", below = 2 } } },
  use = { operates = { "walk_to_target", "use" }, uses = true },
  report = { operates = { "run_to_target", "cry_thief" }, tells = { about = "thief", range_m = 8, event = "report" } },
  flee = { operates = "run_to_safety" },
}
